/* The output that does nothing with the events, and the smallest that an output can be. */
#include <ctfconv/format.h>

const ctfconv_format dummy_format = {
    .name = "dummy",
    .summary = "nothing: decodes and merges every event, to check or time an input",
    .output = &(const ctfconv_output){0},
};
