/*
 * Reads input files at any offset, from any thread. A file is opened when it is read, and closed
 * when descriptors run short, so there can be any number of them.
 */
#ifndef IO_FILE_H
#define IO_FILE_H

#include <ctfconv/conversion.h>
#include <sys/stat.h>

enum { IO_PEEK_SIZE = 4096 };

/* Waiting for a pipe ends once there is a request, which is a conversion's. */
ctfconv_files *io_files_new(const atomic_int *request);
void io_files_free(ctfconv_files *files);

/* Says that the file which was added last is no input after all. */
void io_files_disown(ctfconv_files *files, const ctfconv_file *file);
/* Takes the bytes. The result can be read like any file. */
ctfconv_file *io_file_new_memory(const char *name, GByteArray *bytes);
void io_file_free_memory(ctfconv_file *file);
/* Whether the file that has this status was added, under any name. */
bool io_files_include(const ctfconv_files *files, const struct stat *status);

/* Some bytes of a file. */
typedef struct {
    ctfconv_file *file; /* NULL for no bytes */
    uint64_t offset, size;
} io_range;

/* A tail of at least this many bytes, all 0x00 or all 0xFF, was set aside and never used. */
enum { IO_LEAST_UNUSED = 64 };
/* The size of a range without such a tail. */
uint64_t io_range_used(io_range range);
bool io_file_is_unused_from(ctfconv_file *file, uint64_t offset);

static inline bool io_starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

/* There is at least one. Bytes that each equal the one before them all equal the first. */
static inline bool io_is_all_zero(const uint8_t *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

#endif
