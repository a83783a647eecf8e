/*
 * Where bytes are missing from within a packet, nothing marks the place, and what follows it may
 * well decode. Only the events' times can tell.
 */
#ifndef CTF_READ_DOUBT_H
#define CTF_READ_DOUBT_H

#include "formats/ctf/read/head.h"

typedef enum {
    CTF_TRUSTED,
    CTF_DOUBTED,    /* damage or the file's end follows, or its events can be checked */
    CTF_DISTRUSTED, /* bytes are missing, and there is no telling where */
} ctf_doubt;

/* Whether bits that aren't a timestamp would seldom give a time within the packet's. */
bool ctf_can_vouch_for_events(const ctf_head *head);

/*
 * Looks at the batch's events from `first` on, before which the clock was at `clock`, and removes
 * those that can't be true. Returns why the decoding stopped, or why it should have.
 */
ctf_result ctf_check_doubted(const ctf_head *head, ctfconv_batch *batch, size_t first,
                             uint64_t clock, ctf_result result);

#endif
