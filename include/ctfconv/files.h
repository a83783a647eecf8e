/*
 * How an input reads. These are the disk's files and those within archives alike, and there can be
 * any number of them. Every error names its file.
 */
#ifndef CTFCONV_FILES_H
#define CTFCONV_FILES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

#define CTFCONV_UNKNOWN_SIZE UINT64_MAX

/* It opens files on demand, within the process's limit on descriptors. */
typedef struct ctfconv_files ctfconv_files;

typedef struct {
    const char *path;
    uint64_t size; /* when it was added; CTFCONV_UNKNOWN_SIZE for a pipe */
} ctfconv_file;

/* These two are for an input's `score`, `open` and `refresh`. */

/* "-" is standard input. The result lives as long as `files`. */
ctfconv_file *ctfconv_files_add(ctfconv_files *files, const char *path, GError **error);
/* The names in a folder that don't start with a dot, in byte order. The caller frees the list. */
GPtrArray *ctfconv_files_list(const ctfconv_files *files, const char *path, GError **error);

/* Any thread may call the rest. */

/*
 * Reads `*size` bytes, or sets that to the fewer that come before the end. A pipe must be read in
 * order, but what its source's `peek` has can be read again.
 */
bool ctfconv_file_read_up_to(ctfconv_file *file, uint64_t offset, void *buffer, size_t *size,
                             GError **error);
/* Reads exactly `size` bytes: a file that has shrunk is an error. */
bool ctfconv_file_read(ctfconv_file *file, uint64_t offset, void *buffer, size_t size,
                       GError **error);
/* The whole file, followed by a NUL. One of more than `limit` bytes is refused. */
GBytes *ctfconv_file_load(ctfconv_file *file, size_t limit, GError **error);

#pragma GCC visibility pop

#endif
