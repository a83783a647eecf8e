/* Writes the output: to standard output, or to a file that appears whole or not at all. */
#ifndef IO_SINK_H
#define IO_SINK_H

#include <ctfconv/format.h>

typedef struct io_sink io_sink;

/* `path` is NULL or "-" for standard output. It must not be one of `inputs`. */
io_sink *io_sink_open(const char *path, const ctfconv_files *inputs, GError **error);
/* Unless it was finished, leaves the path as it was. */
void io_sink_free(io_sink *sink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(io_sink, io_sink_free)

bool io_sink_is_terminal(const io_sink *sink);
bool io_sink_write(io_sink *sink, const void *data, size_t size, GError **error);
/* Fails as a write would, if it is a pipe whose reader has gone. */
bool io_sink_is_heard(const io_sink *sink, GError **error);
/* Gives a file its name before it is finished, so that it can be watched. */
bool io_sink_publish(io_sink *sink, GError **error);
bool io_sink_finish(io_sink *sink, GError **error);

/* How the hidden name of an unfinished output begins. */
#define IO_DRAFT_PREFIX ".ctfconv-"

/* False, with errno set, unless all of it was written. */
bool io_write_all(int descriptor, const void *data, size_t size);
/* Sets the error from errno, and is false. */
bool io_fail_to_write(const char *name, GError **error);

#endif
