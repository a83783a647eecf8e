/* What a trace.dat says to do to the kernel's times. */
#ifndef FTRACE_TIMING_H
#define FTRACE_TIMING_H

#include "lib/io/cursor.h"

typedef struct {
    GPtrArray *guest; /* for each CPU, a GArray of its clock's comparisons with the host's */
    bool interpolates;
    uint32_t multiplier, shift; /* from the TSC to nanoseconds; 0 for none */
    int64_t offset;             /* becomes the clock's */
    bool has_date;
} ftrace_timing;

/* Reads the body of the option that a guest's recording has. */
void ftrace_read_guest_timing(ftrace_timing *self, ctfconv_arena *arena, io_cursor *at);

static inline bool ftrace_timing_is_plain(const ftrace_timing *self)
{
    return !self->guest && !self->multiplier;
}

/* All but the offset. */
uint64_t ftrace_correct_time(const ftrace_timing *self, unsigned cpu, uint64_t time);

#endif
