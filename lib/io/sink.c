/* A regular file is written under a hidden name beside it, and renamed when it is complete. */
#include "lib/io/sink.h"

#include "lib/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A pipe's usual 64 KiB would wake its reader several times for each chunk. */
enum { PIPE_SIZE = 1 << 20 };

struct io_sink {
    char *name; /* for messages */
    int descriptor;
    char *draft, *target; /* NULL unless the output is a regular file */
};

bool io_fail_to_write(const char *name, GError **error)
{
    return ctfconv_fail(error, errno == EPIPE ? CTFCONV_ERROR_CLOSED_PIPE : CTFCONV_ERROR_OUTPUT,
                        "%s: cannot write: %s", name, g_strerror(errno));
}

/* `old` is the status of the file to replace, or NULL. */
static int open_draft(io_sink *sink, const struct stat *old)
{
    /* A symbolic link stays, and leads to the new file. */
    sink->target = old ? realpath(sink->name, NULL) : g_strdup(sink->name);
    if (!sink->target || (old && access(sink->target, W_OK) != 0))
        return -1;
    g_autofree char *folder = g_path_get_dirname(sink->target);
    g_autofree char *draft = g_build_filename(folder, IO_DRAFT_PREFIX "XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0)
        return -1;
    if (old)
        fchmod(descriptor, old->st_mode & 0777);
    sink->draft = g_steal_pointer(&draft);
    return descriptor;
}

static bool open_path(io_sink *sink, const ctfconv_files *inputs, GError **error)
{
    struct stat status;
    bool exists = stat(sink->name, &status) == 0;
    if (exists && io_files_include(inputs, &status))
        return ctfconv_fail(error, CTFCONV_ERROR_OUTPUT,
                            "%s: this file is part of the input; write somewhere else", sink->name);
    if (exists && !S_ISREG(status.st_mode))
        sink->descriptor = open(sink->name, O_WRONLY | O_CLOEXEC);
    else
        sink->descriptor = open_draft(sink, exists ? &status : NULL);
    return sink->descriptor >= 0 || io_fail_to_write(sink->name, error);
}

/* A copy can be closed, which is when some file systems report a failure. */
static bool open_standard(io_sink *sink, GError **error)
{
    sink->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    return sink->descriptor >= 0 || io_fail_to_write(sink->name, error);
}

io_sink *io_sink_open(const char *path, const ctfconv_files *inputs, GError **error)
{
    bool is_standard = !path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
    io_sink *sink = g_new0(io_sink, 1);
    sink->name = g_strdup(is_standard ? "standard output" : path);
    sink->descriptor = -1;
    if (!(is_standard ? open_standard(sink, error) : open_path(sink, inputs, error))) {
        io_sink_free(sink);
        return NULL;
    }
#ifdef F_SETPIPE_SZ
    fcntl(sink->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return sink;
}

void io_sink_free(io_sink *sink)
{
    if (sink->descriptor >= 0)
        close(sink->descriptor);
    if (sink->draft)
        unlink(sink->draft);
    g_free(sink->draft);
    g_free(sink->target);
    g_free(sink->name);
    g_free(sink);
}

bool io_sink_is_terminal(const io_sink *sink)
{
    return isatty(sink->descriptor);
}

bool io_sink_is_heard(const io_sink *sink, GError **error)
{
    GPollFD polled = {sink->descriptor};
    if (g_poll(&polled, 1, 0) <= 0 || !(polled.revents & G_IO_ERR))
        return true;
    errno = EPIPE;
    return io_fail_to_write(sink->name, error);
}

bool io_write_all(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) /* the descriptor came in non-blocking mode */
            g_poll(&(GPollFD){.fd = descriptor, .events = G_IO_OUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool io_sink_write(io_sink *sink, const void *data, size_t size, GError **error)
{
    return io_write_all(sink->descriptor, data, size) || io_fail_to_write(sink->name, error);
}

bool io_sink_publish(io_sink *sink, GError **error)
{
    if (sink->draft && rename(sink->draft, sink->target) != 0)
        return io_fail_to_write(sink->name, error);
    g_clear_pointer(&sink->draft, g_free);
    return true;
}

bool io_sink_finish(io_sink *sink, GError **error)
{
    int descriptor = sink->descriptor;
    sink->descriptor = -1;
    return close(descriptor) == 0 ? io_sink_publish(sink, error)
                                  : io_fail_to_write(sink->name, error);
}
