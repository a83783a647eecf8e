/* A file is mostly read from its first packet. This finds the exceptions. */
#ifndef CTF_READ_START_H
#define CTF_READ_START_H

#include "formats/ctf/read/scanner.h"

/*
 * Moves a cursor from a file's first packet to its oldest, if the file is a circular buffer; or to
 * its second, if the first is alone in naming another stream class.
 */
void ctf_choose_start(ctf_scanner *scanner, ctf_cursor *first, GPtrArray *notices);

#endif
