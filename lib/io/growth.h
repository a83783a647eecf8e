/* Input that is still arriving: pipes, and the files that the user asked to follow. */
#ifndef IO_GROWTH_H
#define IO_GROWTH_H

#include "lib/io/file.h"

void io_file_follow(ctfconv_file *file);
/* Makes it one of the files that the calls at the end look at, if it may grow. */
void io_file_watch(ctfconv_file *file);
/* Whether more may come. Once the user has asked to finish, that ends with the next short read. */
bool io_file_may_grow(const ctfconv_file *file);
/* Whether that is what ended it, so that its last record may well be half written. */
bool io_file_was_left(const ctfconv_file *file);

/* Brings a followed file's size up to date. One that has shrunk is an error. */
bool io_file_update_size(ctfconv_file *file, uint64_t least, GError **error);

/* Reads up to `*size` bytes, as far as they are there or come at once. */
bool io_file_read_arrived(ctfconv_file *file, uint64_t offset, void *buffer, size_t *size,
                          GError **error);
/* The same from the start, but it waits for `least` bytes, or the end. */
bool io_file_read_start(ctfconv_file *file, void *buffer, size_t least, size_t *size,
                        GError **error);

bool io_files_may_grow(const ctfconv_files *files);
ctfconv_request io_files_request(const ctfconv_files *files);

static inline bool io_files_are_ending(const ctfconv_files *files)
{
    return io_files_request(files) != CTFCONV_GO_ON;
}

/* Waits that long, or until a pipe has something. */
void io_files_wait(const ctfconv_files *files, int milliseconds);

#endif
