/* One CPU's file, and the runs of stretches that it is cut into. */
#ifndef RING_STREAM_H
#define RING_STREAM_H

#include "formats/ring/messages.h"
#include "formats/ring/scout.h"

/* What the CPUs of one folder share. */
typedef struct {
    const char *path;

    ring_messages *messages;
    const ctfconv_event_class *large_blob, *small_blob, *ascii_format;
    int64_t origin; /* the time of the clock's cycle 0, which no event is before */
    atomic_bool has_unknown_format;
} ring_trace;

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    ctfconv_slot cpu;
    ring_trace *trace;
    ring_layout layout;
    ctfconv_file *file;

    /* These are framing's alone. */
    ring_scout *scout;
    ring_stretch next;
    bool has_next;
} ring_stream;

/* These fit an input's `frame`, `decode` and `free_span`. */
ctfconv_span *ring_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool ring_decode(ctfconv_span *span, ctfconv_batch *batch);
void ring_free_span(ctfconv_span *span);

#endif
