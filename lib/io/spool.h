/* One temporary file with no name holds all that is unpacked, or read from a pipe to be kept. */
#ifndef IO_SPOOL_H
#define IO_SPOOL_H

#include "lib/io/file.h"

/* A file with all that a pipe gives. */
ctfconv_file *io_spool_pipe(ctfconv_files *files, ctfconv_file *pipe, GError **error);

/* The rest is for this folder. Its errors are CTFCONV_ERROR_OUTPUT, or a cancellation. */

/* The spool may hold 1 GiB, and this many times the size of the user's own packed files. */
enum { IO_MOST_EXPANSION = 200 };

/* An empty range at the spool's end. It has no file if there is an error. */
io_range io_spool_begin(ctfconv_files *files, GError **error);
/* Whether the limit allows this many more bytes. */
bool io_spool_has_room(const ctfconv_files *files, uint64_t size, GError **error);
/* An io_consumer for the files. */
bool io_spool_append(void *files, const void *data, size_t size, GError **error);
/* What was appended since the range was begun. */
ctfconv_file *io_spool_finish(ctfconv_files *files, const char *path, io_range begun);

#endif
