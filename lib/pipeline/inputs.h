/* Opens what the user named, each with its format, as one set of streams on one timeline. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include <ctfconv/conversion.h>

typedef struct {
    ctfconv_stream *stream;
    const ctfconv_input *input;
    bool has_offset; /* so the user vouches for its clock */
    guint place;     /* among the streams that its input gave */
} input_stream;

/* An open input, and what it was opened with. */
typedef struct {
    const ctfconv_input *input;
    const ctfconv_settings *settings;
    const GPtrArray *sources;
    void *state;
    bool goes_on; /* it is live, and more may come */
} input_opening;

typedef struct {
    ctfconv_arena *arena; /* owns all of this, and closes the inputs */
    ctfconv_files *files;
    GPtrArray *openings; /* of input_opening */
    GHashTable *roots;   /* what the user named -> the path that its files are at or below */
    GPtrArray *traces;
    GPtrArray *streams;     /* of input_stream, in the order that settles equal times */
    GPtrArray *notices;     /* of opening and refreshing */
    ctfconv_buffer listing; /* it has data if an input lists something, and has no events */
    GHashTable *event_names;
    GHashTable *clocks; /* those that have been adjusted -> whether by --input-offset */
    bool is_live;       /* something is followed, or comes from a server */
    int pause;          /* how many milliseconds to wait, if nothing is new */
} inputs;

inputs *inputs_new(const atomic_int *request);
void inputs_free(inputs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(inputs, inputs_free)

/* `forced` is the format of every input, or NULL to detect each one's. */
bool inputs_open(inputs *self, const ctfconv_conversion *conversion, const ctfconv_format *forced,
                 bool only_metadata, GError **error);

/* Whether more may arrive; and the time up to which the events that have can be merged. */
bool inputs_may_grow(const inputs *self);
int64_t inputs_horizon(const inputs *self);
/* Takes in what live inputs have got, and says whether there are new classes or streams. */
bool inputs_refresh(inputs *self);

/*
 * Adds the classes that exist so far, and returns the names of all that may. No framing may be
 * going on.
 */
ctfconv_names inputs_list_names(const inputs *self, bool wants_fields, GPtrArray *classes);

#endif
