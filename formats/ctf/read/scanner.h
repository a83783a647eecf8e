/* Finds the packets of a stream file by their heads, and finds its way again after damage. */
#ifndef CTF_READ_SCANNER_H
#define CTF_READ_SCANNER_H

#include "formats/ctf/read/doubt.h"
#include "lib/io/file.h"

/* What shows of a packet once the next one has been looked for. */
typedef struct {
    uint64_t end; /* sooner than its head says, if the next packet or the file's end is */
    ctf_doubt doubt;
} ctf_departure;

/* A place in a file, and the packet that starts there. */
typedef struct {
    ctfconv_file *file;
    uint64_t offset;
    ctf_head head;
    uint64_t usual_size; /* that of the packet before */
    ctf_departure left;  /* of that packet */
    uint64_t leaps_from; /* a leap from before this offset has failed */

    /* In a rotated file, `newer` comes after the last packet, and the packets end at `oldest`. */
    uint64_t newer, oldest;
} ctf_cursor;

/* Working memory, which is worth keeping from one packet to the next. */
typedef struct ctf_scanner ctf_scanner;

ctf_scanner *ctf_scanner_new(const ctf_layout *layout);
void ctf_scanner_free(ctf_scanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ctf_scanner, ctf_scanner_free)

/*
 * Moves to the first packet of a cursor that has only its file, or else to the next one. False if
 * there is none.
 */
bool ctf_scanner_advance(ctf_scanner *scanner, ctf_cursor *cursor, GPtrArray *notices);

/*
 * Moves a cursor from a small packet to one that is many further on, if that one is later in time
 * and still ends before `limit`.
 */
bool ctf_scanner_leap(ctf_scanner *scanner, ctf_cursor *cursor, int64_t limit);

/* Moves a cursor to the first packet after an offset. False if there is none. */
bool ctf_scanner_seek(ctf_scanner *scanner, ctf_cursor *cursor, uint64_t offset);

/* Where the last whole packet of a growing file ends, looking from the one at `offset`. */
uint64_t ctf_scanner_find_whole(ctf_scanner *scanner, ctfconv_file *file, uint64_t offset);

#endif
