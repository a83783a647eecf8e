/* Reads the command line, with whatever options the library and its formats declare. */
#ifndef CONVERTER_OPTIONS_H
#define CONVERTER_OPTIONS_H

#include <ctfconv/conversion.h>

typedef enum {
    OPTIONS_CONVERT,
    OPTIONS_ANSWERED, /* the help, the version or the list of formats was printed */
    OPTIONS_MISUSED,  /* a message was printed */
} options_result;

/* For OPTIONS_CONVERT, fills `settings` and sets `*inputs`, which the caller frees. */
options_result options_read(int argc, const char **argv, const ctfconv_format *const *formats,
                            ctfconv_settings *settings, GStrv *inputs);

#endif
