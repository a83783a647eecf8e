/*
 * Reads input files at any offset, from any thread. A file is opened when it is read, and closed
 * when descriptors run short, so there can be any number of them.
 */
#ifndef IO_FILE_H
#define IO_FILE_H

#include <ctfconv/format.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    uint64_t size; /* when it was added */
} io_file;

ctfconv_files *io_files_new(void);
void io_files_free(ctfconv_files *files);

/* The result lives as long as `files`. Errors, here and below, name the file. */
io_file *io_files_add(ctfconv_files *files, const char *path, GError **error);
/* Whether the file that has this status was added, under any name. */
bool io_files_include(const ctfconv_files *files, const struct stat *status);

/* Reads exactly `size` bytes: a file that has shrunk is an error. */
bool io_file_read(io_file *file, uint64_t offset, void *buffer, size_t size, GError **error);
/* The whole file, followed by a NUL. One of more than `limit` bytes is refused. */
GBytes *io_file_load(io_file *file, size_t limit, GError **error);

/* The names in a folder that don't start with a dot, in byte order. */
GPtrArray *io_list_folder(const char *path, GError **error);

#endif
