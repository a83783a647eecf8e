/* Decompresses bytes in memory. */
#ifndef IO_DECOMPRESS_H
#define IO_DECOMPRESS_H

#include <ctfconv/error.h>
#include <stdbool.h>

/* Appends what gzip, bzip2 or xz data holds, while `plain` stays within `limit` bytes. */
bool io_decompress(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);

#endif
