/* A log is one stream. Framing checks its records, and decoding unpacks their arguments. */
#ifndef SIMPLETRACE_LOG_H
#define SIMPLETRACE_LOG_H

#include "formats/simpletrace/catalogue.h"
#include "lib/io/inflow.h"

/* Bytes that were passed over in search of a record. */
typedef struct {
    const char *cause; /* NULL if there are none */
    uint64_t offset;
    int filler; /* what all of them are, or -1 */
} simpletrace_gap;

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    simpletrace_header header;
    ctfconv_file *file;
    const GPtrArray *declarations; /* or NULL */

    /* These are framing's alone. */
    simpletrace_catalogue *catalogue;
    io_inflow inflow;
    simpletrace_gap gap;
    ctfconv_instant last;
} simpletrace_log;

typedef struct {
    const simpletrace_kind *kind;
    simpletrace_record record;
} simpletrace_event;

typedef struct {
    ctfconv_span public;
    const simpletrace_log *log;
    GPtrArray *notices; /* these come before the events */
    uint8_t *bytes;
    size_t size; /* of those that it took from the log */
    size_t next, count;
    simpletrace_event events[];
} simpletrace_span;

/* These fit an input's `frame`, `decode` and `free_span`. */
ctfconv_span *simpletrace_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool simpletrace_decode(ctfconv_span *span, ctfconv_batch *batch);
void simpletrace_free_span(ctfconv_span *span);

#endif
