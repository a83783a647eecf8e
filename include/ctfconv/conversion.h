/* Runs a conversion: from inputs, through the merge, to one output. */
#ifndef CTFCONV_CONVERSION_H
#define CTFCONV_CONVERSION_H

#include <ctfconv/format.h>
#include <stdatomic.h>

#pragma GCC visibility push(default)

typedef enum {
    CTFCONV_COMPLETE, /* everything in the input was converted */
    CTFCONV_DAMAGED,  /* all that was intact was converted, and messages said what wasn't */
    CTFCONV_FAILED,
} ctfconv_outcome;

typedef struct {
    uint64_t events;             /* that have been written */
    uint64_t bytes, total_bytes; /* of the input; the total is 0 if it is unknown */
} ctfconv_progress;

typedef enum {
    CTFCONV_GO_ON,
    CTFCONV_FINISH, /* end the input that is still arriving; if there is none, cancel */
    CTFCONV_CANCEL, /* end at once, and leave no output behind */
} ctfconv_request;

/* The caller owns all of it. */
typedef struct {
    const ctfconv_format *const *formats; /* ends with NULL; or NULL for the built-in ones */
    const char *const *inputs;            /* ends with NULL */
    const ctfconv_settings *settings;     /* for ctfconv_options() and the formats' own; or NULL */

    /* Optional: is given one line at a time, safe to show, from any thread but never from two. */
    void (*on_message)(const char *line, void *data);
    /* Optional: is called often, in the same way. */
    void (*on_progress)(const ctfconv_progress *progress, void *data);
    void *data;

    /* A ctfconv_request. Any thread may set it, and a signal handler too. */
    atomic_int request;
} ctfconv_conversion;

/* The options that apply whatever the formats are. */
const ctfconv_option *ctfconv_options(void);

/* Sets `error`, to a line that is safe to show, if and only if the outcome is CTFCONV_FAILED. */
ctfconv_outcome ctfconv_convert(ctfconv_conversion *conversion, GError **error);

#pragma GCC visibility pop

#endif
