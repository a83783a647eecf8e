/*
 * Reads the fields of a binary file's header, one after another. After the first failure every
 * read gives zero or nothing, so a caller need only check once.
 */
#ifndef IO_CURSOR_H
#define IO_CURSOR_H

#include "lib/io/file.h"

typedef struct {
    ctfconv_file *file;
    uint64_t offset, end;
    bool big_endian;
    GError **error; /* not NULL; cursors may share one */

    uint64_t window_offset;
    size_t window_size;
    uint8_t window[8192];
} io_cursor;

io_cursor io_cursor_over(io_range range, bool big_endian, GError **error);

/* Names the file and the cursor's offset. Only the first failure counts. It is false. */
bool io_cursor_fail(io_cursor *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool io_cursor_is_good(const io_cursor *self)
{
    return !*self->error;
}

/* Up to `*size` bytes, no more than a window, which are valid until the next call. */
const uint8_t *io_cursor_peek(io_cursor *self, size_t *size);
/* Passes over bytes. */
io_range io_cursor_take(io_cursor *self, uint64_t size);
/* Of 1, 2, 4 or 8 bytes. */
uint64_t io_cursor_number(io_cursor *self, size_t size);
/* One that ends with a NUL. */
const char *io_cursor_string(io_cursor *self, ctfconv_arena *arena);

/* The bytes, followed by CTFCONV_PADDING zeros. The caller frees them. */
char *io_range_load(io_range range, size_t limit, GError **error);

#endif
