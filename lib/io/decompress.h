/* Decompresses part of a file, a block at a time. */
#ifndef IO_DECOMPRESS_H
#define IO_DECOMPRESS_H

#include "lib/io/file.h"

/* IO_GZIP takes zlib's own format too. */
typedef enum { IO_PLAIN, IO_GZIP, IO_BZIP2, IO_XZ, IO_ZSTD } io_codec;

/* By the magic number at the start of a file. */
io_codec io_codec_of(const uint8_t *start, size_t size);

typedef bool (*io_consumer)(void *context, const void *data, size_t size, GError **error);

/* What comes before a fault is still handed on. Errors don't name the file. */
bool io_decompress(io_codec codec, io_range packed, io_consumer consume, void *context,
                   GError **error);

/* Appends to `plain`, while it stays within `limit` bytes. */
bool io_decompress_into(io_codec codec, io_range packed, GByteArray *plain, size_t limit,
                        GError **error);

#endif
