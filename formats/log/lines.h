/* A log is one stream, cut into runs of whole lines. */
#ifndef LOG_LINES_H
#define LOG_LINES_H

#include "lib/io/inflow.h"

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    const ctfconv_event_class *class;
    char ending; /* of its lines: a carriage return only if it starts with no line feed */

    /* These are framing's alone. */
    io_inflow inflow;
    uint64_t cycles; /* of the last line that had a time */
} log_stream;

/* These fit an input's `frame`, `decode` and `free_span`. */
ctfconv_span *log_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool log_decode(ctfconv_span *span, ctfconv_batch *batch);
void log_free_span(ctfconv_span *span);

#endif
