/* The callbacks that libarchive wants. */
#ifdef HAVE_LIBARCHIVE

#include "lib/io/reader.h"

#include <errno.h>
#include <stdio.h>

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
    io_reader *self = data;
    size_t size = (size_t)MIN(sizeof self->block, self->range.size - self->position);
    g_autoptr(GError) error = NULL;
    if (!ctfconv_file_read(self->range.file, self->range.offset + self->position, self->block, size,
                           &error)) {
        archive_set_error(archive, EIO, "%s", error->message);
        return ARCHIVE_FATAL;
    }
    self->position += size;
    *block = self->block;
    return (la_ssize_t)size;
}

static la_int64_t seek(struct archive *archive G_GNUC_UNUSED, void *data, la_int64_t offset,
                       int whence)
{
    io_reader *self = data;
    uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self->position : self->range.size;
    self->position = MIN(base + (uint64_t)offset, self->range.size);
    return (la_int64_t)self->position;
}

static la_int64_t skip(struct archive *archive, void *data, la_int64_t size)
{
    la_int64_t start = (la_int64_t)((const io_reader *)data)->position;
    return seek(archive, data, size, SEEK_CUR) - start;
}

io_reader *io_reader_new(io_range range)
{
    io_reader *self = g_new(io_reader, 1);
    self->archive = archive_read_new();
    self->range = range;
    self->position = 0;
    return self;
}

void io_reader_free(io_reader *self)
{
    archive_read_free(self->archive);
    g_free(self);
}

bool io_reader_open(io_reader *self)
{
    archive_read_set_seek_callback(self->archive, seek);
    return archive_read_open2(self->archive, self, NULL, read_block, skip, NULL) == ARCHIVE_OK;
}

const char *io_reader_fault(const io_reader *self)
{
    return archive_error_string(self->archive) ?: "the data is bad";
}

#endif
