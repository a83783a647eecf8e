/* A span is a run of packets that lie end to end in one file. */
#ifndef CTF_READ_SPAN_H
#define CTF_READ_SPAN_H

#include "formats/ctf/read/scanner.h"

typedef struct ctf_span ctf_span;

/* What a stream and its spans share. */
typedef struct {
    atomic_uint open_spans;
    bool is_endless;   /* its one packet lasts as long as its file, which may grow */
    ctf_span *waiting; /* at the end of that, once it has been let go; or NULL */
} ctf_span_home;

struct ctf_span {
    ctfconv_span public;
    ctf_span_home *home;
    bool is_waiting;
    ctf_layout *layout;
    const ctfconv_stream *stream;
    uint64_t *stream_clock; /* carries the clock to the next span, if the stream is sequential */
    GPtrArray *notices;     /* for the next batch */

    ctfconv_file *file;
    uint64_t offset, end; /* of the packet that it has come to, and of the last one */
    uint64_t packet_number;
    bool ends_in_doubt; /* bytes may be missing from its last packet */

    /* A packed packet is a span by itself. If it is compressed, `file` becomes a copy in memory. */
    ctf_head *packed; /* until it has been checked */
    ctfconv_file *unpacked;

    /* Where the previous batch stopped. */
    uint64_t position; /* in that packet, in bits; 0 if its head is still to be read */
    uint64_t clock, clock_before_head;
    uint8_t *head; /* the bytes of its head, which each batch decodes for itself */
    size_t head_size;
    size_t appetite; /* how many bytes filled that batch, or 0 */
};

/* It has no packets yet. */
ctf_span *ctf_span_new(ctf_layout *layout, const ctfconv_stream *stream, ctf_span_home *home);
/* The one that was waiting, which now reaches as far as its file. */
ctf_span *ctf_span_resume(ctf_span_home *home, ctf_layout *layout);

/* These two fit an input's `decode` and `free_span`. */
bool ctf_span_decode(ctfconv_span *span, ctfconv_batch *batch);
void ctf_span_free(ctfconv_span *span);

#endif
