/* The inside of a ctfconv_files, for this folder alone. */
#ifndef IO_FILES_H
#define IO_FILES_H

#include "lib/io/file.h"

#include <pthread.h>

struct ctfconv_files {
    const atomic_int *request;
    ctfconv_arena *arena;
    GPtrArray *all;     /* the files on disk */
    GPtrArray *watched; /* those that are read as they arrive */

    pthread_mutex_t lock; /* for the descriptors */
    GQueue idle;          /* open but not being read; the least recently used first */
    size_t most_idle;

    GHashTable *unpacked; /* path -> what it stands for, in place of the disk; see tree.c */
    ctfconv_file *spool;  /* NULL until something is unpacked */
    uint64_t allowance;   /* how large that may grow */
};

typedef struct {
    ctfconv_file public;
    ctfconv_files *files;
    dev_t device;
    ino_t inode;
    int descriptor; /* or -1 */
    unsigned readers;
    GList idle_link;

    GByteArray *memory; /* of a file that is only that */
    io_range whole;     /* of one that is part of another */

    /* Of a pipe, which stays open. */
    uint8_t *start; /* its first bytes */
    uint64_t consumed;

    /* See growth.h. */
    bool may_grow, was_left;
    uint64_t read_while_ending;
} io_open_file;

bool io_fail_at(const ctfconv_file *file, uint64_t offset, const char *cause, GError **error);
/* The size that it has now. */
bool io_file_measure(io_open_file *file, uint64_t *size, GError **error);
/* Like read(), but it fails with EAGAIN once it has waited `patience` milliseconds. */
ssize_t io_read_pipe(io_open_file *file, uint64_t offset, char *buffer, size_t size, int patience);

/* A file whose bytes are some of another's. */
ctfconv_file *io_files_add_part(ctfconv_files *files, const char *path, io_range range);
bool io_file_is_part(const ctfconv_file *file);
/* Takes a descriptor, and keeps it open. The file is empty until its `size` is changed. */
ctfconv_file *io_files_add_open(ctfconv_files *files, const char *path, int descriptor);
int io_file_descriptor(const ctfconv_file *file);

/* The file that was unpacked to this path, or NULL. */
ctfconv_file *io_find_unpacked(const ctfconv_files *files, const char *path);
/* These make a path stand for a file, or for a folder. */
void io_mount_file(ctfconv_files *files, const char *path, ctfconv_file *file);
void io_mount_folder(ctfconv_files *files, const char *path);

#endif
