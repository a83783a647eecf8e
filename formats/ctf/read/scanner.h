/* Finds the packets of a stream file by their heads, and finds its way again after damage. */
#ifndef CTF_READ_SCANNER_H
#define CTF_READ_SCANNER_H

#include "formats/ctf/read/head.h"
#include "lib/io/file.h"

/* A place in a file, and the packet that starts there. */
typedef struct {
    io_file *file;
    uint64_t offset;
    ctf_head head;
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

#endif
