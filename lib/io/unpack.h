/* Makes an archive look like a folder, and a compressed file like a plain one (see tree.h). */
#ifndef IO_UNPACK_H
#define IO_UNPACK_H

#include "lib/io/file.h"

/* By the start of a file. */
bool io_is_packed(const uint8_t *start, size_t size);

/*
 * Returns the path that stands for a packed file from now on: its own for an archive, and mostly
 * its own less the suffix for a compressed file. What is damaged becomes notices.
 */
const char *io_unpack(ctfconv_files *files, ctfconv_file *file, GPtrArray *notices, GError **error);

#endif
