/* The errors that end a conversion. Trouble that it survives is a notice (see events.h). */
#ifndef CTFCONV_ERROR_H
#define CTFCONV_ERROR_H

#include <glib.h>

#pragma GCC visibility push(default)

#define CTFCONV_ERROR (ctfconv_error_quark())

typedef enum {
    CTFCONV_ERROR_OPTION,      /* an option's value is bad */
    CTFCONV_ERROR_INPUT,       /* the input can't be understood */
    CTFCONV_ERROR_OUTPUT,      /* the output can't be written */
    CTFCONV_ERROR_CLOSED_PIPE, /* the output's reader has gone */
    CTFCONV_ERROR_CANCELLED,
} ctfconv_error_code;

GQuark ctfconv_error_quark(void);

/* Sets `error` and is false, for `return ctfconv_fail(...)`. */
#define ctfconv_fail(error, code, ...) (g_set_error(error, CTFCONV_ERROR, code, __VA_ARGS__), false)

#pragma GCC visibility pop

#endif
