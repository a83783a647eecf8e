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

/* What an input was opened with. */
typedef struct {
    const ctfconv_input *input;
    const ctfconv_settings *settings;
    const GPtrArray *sources;
} input_opening;

typedef struct {
    ctfconv_arena *arena; /* owns all of this, and closes the inputs */
    ctfconv_files *files;
    GPtrArray *openings; /* of input_opening */
    GHashTable *roots;   /* what the user named -> the path that its files are at or below */
    GPtrArray *traces;
    GPtrArray *streams; /* of input_stream, in the order that settles equal times */
    GPtrArray *notices; /* of the opening */
} inputs;

inputs *inputs_new(const atomic_bool *cancelled);
void inputs_free(inputs *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(inputs, inputs_free)

/* `forced` is the format of every input, or NULL to detect each one's. */
bool inputs_open(inputs *self, const ctfconv_conversion *conversion, const ctfconv_format *forced,
                 bool only_metadata, GError **error);

/* Adds the classes that exist so far, and returns the names of all that may. Comes before any
 * framing. */
ctfconv_names inputs_list_names(const inputs *self, bool wants_fields, GPtrArray *classes);

#endif
