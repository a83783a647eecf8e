/* Opens what the user named, each with its format, as one set of streams on one timeline. */
#ifndef PIPELINE_INPUTS_H
#define PIPELINE_INPUTS_H

#include <ctfconv/conversion.h>

typedef struct {
    ctfconv_stream *stream;
    const ctfconv_input *input;
} input_stream;

typedef struct {
    ctfconv_arena *arena; /* owns all of this, and closes the inputs */
    ctfconv_files *files;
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

#endif
