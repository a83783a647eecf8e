/* One CPU of one buffer, and the runs of pages that it is cut into. */
#ifndef FTRACE_STREAM_H
#define FTRACE_STREAM_H

#include "formats/ftrace/kernel.h"

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    ftrace_kernel *kernel;
    const ftrace_cpu *cpu;
    ftrace_layout layout;
    ftrace_timing timing;

    /* These are framing's alone. */
    uint64_t next, end;
    io_range newer;          /* what comes after those, if the pages are rotated */
    ctfconv_period narrowed; /* what those were last cut down to */
    bool has_begun, is_cut;
} ftrace_stream;

typedef struct {
    ctfconv_span public;
    const ftrace_stream *stream;
    GPtrArray *notices; /* these come before the next events */
    io_range pages;     /* those that are left; at first, a compressed stream's block */
    ctfconv_file *unpacked;

    /* The place in the first of those pages. */
    size_t entry; /* 0 before its header */
    uint64_t time;
    bool has_unknown_ids; /* which have been reported */

    ctfconv_buffer message;
} ftrace_span;

/* False if the time is out of range. */
HOT bool ftrace_instant(const ftrace_stream *self, uint64_t time, ctfconv_instant *at)
{
    at->cycles = G_LIKELY(ftrace_timing_is_plain(&self->timing))
                     ? time
                     : ftrace_correct_time(&self->timing, self->cpu->number, time);
    return ctfconv_clock_time(self->public.class->clock, at->cycles, &at->time);
}

#endif
