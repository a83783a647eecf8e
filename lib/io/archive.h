/* tar and zip. For this folder alone. */
#ifndef IO_ARCHIVE_H
#define IO_ARCHIVE_H

#include "lib/io/file.h"

bool io_is_archive(const uint8_t *start, size_t size);

/* Makes the file's path a folder. Errors don't name the file. */
bool io_mount_archive(ctfconv_files *files, ctfconv_file *file, GPtrArray *notices, GError **error);

#endif
