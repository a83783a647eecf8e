/* Reads a file of records once, in order, though it may be a pipe or still be growing. */
#ifndef IO_INFLOW_H
#define IO_INFLOW_H

#include "lib/io/file.h"

/* About this many bytes are taken at a time. For a longer record they double until it fits. */
enum { IO_INFLOW_SIZE = 60 << 10 };

typedef struct {
    ctfconv_stream *stream;
    ctfconv_file *file;
    GByteArray *rest;  /* read but not yet used */
    uint64_t offset;   /* of that */
    bool has_advanced; /* last time; if not, more bytes are needed */
    bool has_ended;    /* what was taken last reaches the end */
    bool is_idle;      /* it reaches as far as has arrived */
    bool is_pausing;
} io_inflow;

/* Sets the stream's size. It lives as long as `arena`. */
io_inflow io_inflow_new(ctfconv_arena *arena, ctfconv_stream *stream, ctfconv_file *file,
                        uint64_t offset);

/*
 * The next bytes, to which CTFCONV_PADDING applies; the caller frees them. NULL if there is nothing
 * new, for now or for good. A failure to read is a notice, and the end.
 */
uint8_t *io_inflow_take(io_inflow *self, size_t *size, GPtrArray *notices);
/* Says how many of those were used. The others come again. */
void io_inflow_give_back(io_inflow *self, const uint8_t *bytes, size_t used, size_t size);

#endif
