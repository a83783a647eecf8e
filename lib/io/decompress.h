/* Decompresses bytes in memory. These append to `plain`, while it stays within `limit` bytes. */
#ifndef IO_DECOMPRESS_H
#define IO_DECOMPRESS_H

#include <ctfconv/error.h>
#include <stdbool.h>

/* For bzip2 and xz. */
bool io_decompress(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);
/* For gzip, whose checksum libarchive would ignore. */
bool io_inflate(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);

#endif
