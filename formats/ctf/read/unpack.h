/* Checks and unpacks the content of a packet. Both apply to the bytes that follow its head. */
#ifndef CTF_READ_UNPACK_H
#define CTF_READ_UNPACK_H

#include "formats/ctf/read/scanner.h"

enum { CTF_MAX_UNPACKED = 256 << 20 }; /* the bytes of such a packet, before and after */

/*
 * If the packet is compressed, sets `*unpacked` to a file in memory with its head and its plain
 * content. An error's message is only the cause.
 */
bool ctf_unpack(const ctf_cursor *packet, ctfconv_file **unpacked, GError **error);

#endif
