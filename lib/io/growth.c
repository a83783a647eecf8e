/* Files are polled, which works on every file system. */
#include "lib/io/growth.h"

#include "lib/io/files.h"

#include <errno.h>

/* In milliseconds. A pipe that doesn't fill a buffer in a moment is idle. */
enum { MOMENT = 20, START_PAUSE = 50 };

/* What a pipe can hold, and so what may have been sent before the user asked to finish. */
enum { LAST_BYTES = 1 << 20 };

void io_file_follow(ctfconv_file *file)
{
    io_open_file *self = (io_open_file *)file;
    self->may_grow |= !self->start && !self->was_left && !io_file_is_part(file);
}

void io_file_watch(ctfconv_file *file)
{
    if (io_file_may_grow(file))
        g_ptr_array_add(((io_open_file *)file)->files->watched, file);
}

bool io_file_may_grow(const ctfconv_file *file)
{
    return ((const io_open_file *)file)->may_grow;
}

bool io_file_was_left(const ctfconv_file *file)
{
    return ((const io_open_file *)file)->was_left;
}

bool io_file_update_size(ctfconv_file *file, uint64_t least, GError **error)
{
    uint64_t size = file->size;
    if (!io_file_is_part(file) && !io_file_measure((io_open_file *)file, &size, error))
        return false;
    if (size < least)
        return io_fail_at(file, size, "the file shrank while it was being read", error);
    file->size = size;
    return true;
}

static bool read_pipe_briefly(io_open_file *self, uint64_t offset, char *buffer, size_t *size,
                              GError **error)
{
    size_t wanted = *size;
    int64_t deadline = g_get_monotonic_time() / 1000 + MOMENT;
    for (*size = 0; *size < wanted && (self->may_grow || offset + *size < self->consumed);) {
        int patience = (int)MAX(deadline - g_get_monotonic_time() / 1000, 0);
        ssize_t count =
            io_read_pipe(self, offset + *size, buffer + *size, wanted - *size, patience);
        if (count < 0)
            return errno == EAGAIN || errno == EINTR ||
                   io_fail_at(&self->public, offset + *size, g_strerror(errno), error);
        *size += (size_t)count;
    }
    return true;
}

bool io_file_read_arrived(ctfconv_file *file, uint64_t offset, void *buffer, size_t *size,
                          GError **error)
{
    io_open_file *self = (io_open_file *)file;
    bool is_last = self->may_grow && io_files_are_ending(self->files);
    size_t wanted = *size;
    bool is_read = self->start ? read_pipe_briefly(self, offset, buffer, size, error)
                               : (!self->may_grow || offset + wanted <= file->size ||
                                  io_file_update_size(file, file->size, error)) &&
                                     ctfconv_file_read_up_to(file, offset, buffer, size, error);
    self->read_while_ending += is_last && self->start ? *size : 0;
    self->was_left |=
        is_last && self->may_grow && (*size < wanted || self->read_while_ending > LAST_BYTES);
    self->may_grow &= is_read && !self->was_left;
    return is_read;
}

bool io_file_read_start(ctfconv_file *file, void *buffer, size_t least, size_t *size,
                        GError **error)
{
    for (size_t wanted = *size; io_file_read_arrived(file, 0, buffer, size, error);
         *size = wanted) {
        if (*size >= least || !io_file_may_grow(file))
            return true;
        io_files_wait(((io_open_file *)file)->files, START_PAUSE);
    }
    return false;
}

bool io_files_may_grow(const ctfconv_files *files)
{
    for (guint i = 0; i < files->watched->len; i++) {
        if (io_file_may_grow(files->watched->pdata[i]))
            return true;
    }
    return false;
}

ctfconv_request io_files_request(const ctfconv_files *files)
{
    return (ctfconv_request)*files->request;
}

void io_files_wait(const ctfconv_files *files, int milliseconds)
{
    g_autoptr(GArray) pipes = g_array_new(false, false, sizeof(GPollFD));
    for (guint i = 0; i < files->watched->len; i++) {
        const io_open_file *each = files->watched->pdata[i];
        if (each->start && each->may_grow)
            g_array_append_vals(pipes, &(GPollFD){each->descriptor, G_IO_IN}, 1);
    }
    if (!io_files_are_ending(files))
        g_poll((void *)pipes->data, pipes->len, milliseconds);
}
