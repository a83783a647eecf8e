/* A packet's head is its header and its context. */
#ifndef CTF_READ_HEAD_H
#define CTF_READ_HEAD_H

#include "formats/ctf/read/machine.h"

enum { CTF_MAX_HEAD = 1 << 20 }; /* in bytes */

typedef struct {
    const ctf_stream_layout *stream;
    uint64_t bits;         /* of the head itself */
    uint64_t content_bits; /* where the events end */
    uint64_t size;         /* of the packet, in bytes */
    uint64_t begin, end;   /* in cycles */
    uint64_t stream_id, discarded, sequence;
    bool is_exact; /* its content's size is known to the bit, not only to the byte */
    uint8_t compression, encryption, checksum_scheme; /* 0 for none */
    uint64_t checksum;                                /* or its position, if it is a blob */
} ctf_head;

static inline bool ctf_head_has(const ctf_head *head, ctf_role role)
{
    return head->stream->role_sizes[role] > 0;
}

/* Whether its content must be checked or unpacked before it is decoded. */
static inline bool ctf_head_is_packed(const ctf_head *head)
{
    return head->compression || head->encryption || head->checksum_scheme;
}

/*
 * Reads and checks the head at the machine's base, and leaves its context's values at the start of
 * the tape. A packet with no size takes the `bytes_left` of its file.
 */
ctf_result ctf_head_read(ctf_head *head, ctf_machine *machine, const ctf_layout *layout,
                         uint64_t bytes_left);

/* Its begin or end time, if it has one. */
ctfconv_instant ctf_head_instant(const ctf_head *head, ctf_role which);

#endif
