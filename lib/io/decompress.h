/* Decompresses bytes in memory. These append to `plain`, while it stays within `limit` bytes. */
#ifndef IO_DECOMPRESS_H
#define IO_DECOMPRESS_H

#include <ctfconv/error.h>
#include <stdbool.h>

/* For bzip2 and xz. */
bool io_decompress(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);
/* For zlib's format and for gzip, whose checksum libarchive would ignore. */
bool io_inflate(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);
bool io_unzstd(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error);

typedef bool (*io_decompressor)(const void *data, size_t size, GByteArray *plain, size_t limit,
                                GError **error);

#endif
