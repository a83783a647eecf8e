/* Reads the command line, with whatever options the library and its formats declare. */
#ifndef CONVERTER_OPTIONS_H
#define CONVERTER_OPTIONS_H

#include <ctfconv/conversion.h>

typedef enum {
    OPTIONS_CONVERT,
    OPTIONS_ANSWERED, /* the help, the version or the list of formats was printed */
    OPTIONS_MISUSED,  /* a message was printed */
    OPTIONS_FAILED,   /* likewise */
} options_result;

/* Sets the conversion's formats, inputs and settings, which live as long as `arena`. */
options_result options_read(int argc, const char **argv, ctfconv_arena *arena,
                            ctfconv_conversion *conversion);

#endif
