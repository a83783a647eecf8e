/* One end of a time range, as users type it. */
#ifndef PIPELINE_BOUND_H
#define PIPELINE_BOUND_H

#include <ctfconv/events.h>

typedef struct {
    enum {
        BOUND_NONE,
        BOUND_ABSOLUTE,
        BOUND_TIME_OF_DAY, /* on the day that the trace starts */
        BOUND_OFFSET,      /* from the trace's start */
    } kind;
    int64_t nanoseconds; /* from the clock's origin, or on the clock face */
    bool is_utc;
    int64_t zone; /* by how many seconds the clock face is then ahead */
} bound;

/* `option` is for the message. */
bool bound_parse(bound *self, const char *option, const char *text, bool is_utc, GError **error);

/* Makes it absolute, given when the trace starts. */
void bound_anchor(bound *self, int64_t start);

#endif
