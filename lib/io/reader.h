/* libarchive, reading from one of our files. For this folder alone. */
#ifndef IO_READER_H
#define IO_READER_H

#include "lib/io/file.h"

#include <archive.h>

typedef struct {
    struct archive *archive;
    io_range range;
    uint64_t position;
    uint8_t block[1 << 16];
} io_reader;

/* Choose its filters and formats, and then open it. */
io_reader *io_reader_new(io_range range);
void io_reader_free(io_reader *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(io_reader, io_reader_free)

bool io_reader_open(io_reader *self);
/* Of the last call that failed. */
const char *io_reader_fault(const io_reader *self);

#endif
