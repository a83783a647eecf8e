/* The file is unlinked at once, so it goes with the process, however that ends. */
#include "lib/io/spool.h"

#include "lib/io/files.h"
#include "lib/io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool fail(GError **error)
{
    return ctfconv_fail(error, CTFCONV_ERROR_OUTPUT,
                        "cannot unpack it in %s: %s; TMPDIR can name another folder",
                        g_get_tmp_dir(), g_strerror(errno));
}

io_range io_spool_begin(ctfconv_files *files, GError **error)
{
    if (!files->spool) {
        g_autofree char *path = g_build_filename(g_get_tmp_dir(), IO_DRAFT_PREFIX "XXXXXX", NULL);
        int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (descriptor < 0) {
            fail(error);
            return (io_range){0};
        }
        unlink(path);
        files->spool = io_files_add_open(files, "the temporary file", descriptor);
        files->allowance += UINT64_C(1) << 30;
    }
    return (io_range){files->spool, files->spool->size};
}

bool io_spool_has_room(const ctfconv_files *files, uint64_t size, GError **error)
{
    return size <= files->allowance - files->spool->size ||
           ctfconv_fail(error, CTFCONV_ERROR_OUTPUT,
                        "unpacked, it is larger than the limit of 1 GiB plus %d times its own "
                        "size; unpack it yourself",
                        IO_MOST_EXPANSION);
}

/* A run of zeros takes no room on the disk. */
bool io_spool_append(void *files, const void *data, size_t size, GError **error)
{
    ctfconv_files *self = files;
    if (*self->request != CTFCONV_GO_ON)
        return ctfconv_fail(error, CTFCONV_ERROR_CANCELLED, "interrupted");
    if (!io_spool_has_room(self, size, error))
        return false;
    int descriptor = io_file_descriptor(self->spool);
    off_t end = (off_t)(self->spool->size += size);
    if (size > 0 && io_is_all_zero(data, size))
        return (ftruncate(descriptor, end) == 0 && lseek(descriptor, end, SEEK_SET) == end) ||
               fail(error);
    return io_write_all(descriptor, data, size) || fail(error);
}

ctfconv_file *io_spool_finish(ctfconv_files *files, const char *path, io_range begun)
{
    begun.size = files->spool->size - begun.offset;
    return io_files_add_part(files, path, begun);
}

ctfconv_file *io_spool_pipe(ctfconv_files *files, ctfconv_file *pipe, GError **error)
{
    io_range begun = io_spool_begin(files, error);
    bool is_copied = begun.file;
    uint8_t block[1 << 16];
    for (size_t size = sizeof block; is_copied && size == sizeof block;) {
        if (!ctfconv_file_read_up_to(pipe, files->spool->size - begun.offset, block, &size, error))
            return NULL;
        files->allowance += (uint64_t)size * (IO_MOST_EXPANSION + 1);
        is_copied = io_spool_append(files, block, size, error);
    }
    if (!is_copied)
        g_prefix_error(error, "%s: ", pipe->path);
    return is_copied ? io_spool_finish(files, pipe->path, begun) : NULL;
}
