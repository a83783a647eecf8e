/* Reads go through a window, so that small ones cost no system call. */
#include "lib/io/cursor.h"

#include "lib/io/bytes.h"

#include <inttypes.h>

enum { LONGEST_STRING = 1024 };

io_cursor io_cursor_over(io_range range, bool big_endian, GError **error)
{
    return (io_cursor){range.file, range.offset, range.offset + range.size, big_endian, error};
}

bool io_cursor_fail(io_cursor *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return io_cursor_is_good(self) &&
           ctfconv_fail(self->error, CTFCONV_ERROR_INPUT, "%s: offset %" PRIu64 ": %s",
                        self->file->path, self->offset, cause);
}

const uint8_t *io_cursor_peek(io_cursor *self, size_t *size)
{
    *size = io_cursor_is_good(self) ? (size_t)MIN(*size, self->end - self->offset) : 0;
    if (*size == 0)
        return self->window;
    if (self->offset < self->window_offset ||
        self->offset + *size > self->window_offset + self->window_size) {
        self->window_offset = self->offset;
        self->window_size = (size_t)MIN(sizeof self->window, self->end - self->offset);
        if (!ctfconv_file_read(self->file, self->offset, self->window, self->window_size,
                               self->error))
            *size = 0;
    }
    return self->window + (self->offset - self->window_offset);
}

io_range io_cursor_take(io_cursor *self, uint64_t size)
{
    if (size > self->end - self->offset)
        io_cursor_fail(self, "%" PRIu64 " bytes should follow, but only %" PRIu64 " do", size,
                       self->end - self->offset);
    if (!io_cursor_is_good(self))
        return (io_range){0};
    self->offset += size;
    return (io_range){self->file, self->offset - size, size};
}

uint64_t io_cursor_number(io_cursor *self, size_t size)
{
    uint8_t bytes[8] = {0};
    size_t found = size;
    const uint8_t *at = io_cursor_peek(self, &found);
    memcpy(bytes, at, found);
    return io_cursor_take(self, size).file ? load_sized(bytes, size, self->big_endian) : 0;
}

const char *io_cursor_string(io_cursor *self, ctfconv_arena *arena)
{
    size_t size = LONGEST_STRING;
    const char *at = (const char *)io_cursor_peek(self, &size);
    size_t length = strnlen(at, size);
    if (length == size) {
        io_cursor_fail(self, "this name has no end");
        return "";
    }
    self->offset += length + 1;
    return ctfconv_arena_copy(arena, at, length);
}

char *io_range_load(io_range range, size_t limit, GError **error)
{
    if (range.size > limit) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: offset %" PRIu64 ": this text is larger than the limit of %zu MiB",
                    range.file->path, range.offset, limit >> 20);
        return NULL;
    }
    g_autofree char *text = g_malloc((size_t)range.size + CTFCONV_PADDING);
    memset(text + range.size, 0, CTFCONV_PADDING);
    return !range.file ||
                   ctfconv_file_read(range.file, range.offset, text, (size_t)range.size, error)
               ? g_steal_pointer(&text)
               : NULL;
}
