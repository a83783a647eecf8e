/* The folders and files that inputs see: the disk's, and those that were unpacked from archives. */
#ifndef IO_TREE_H
#define IO_TREE_H

#include "lib/io/file.h"

typedef enum { IO_NOTHING, IO_FILE, IO_FOLDER, IO_SPECIAL } io_kind;

io_kind io_kind_of(const ctfconv_files *files, const char *path);
/* Whether a folder has a regular file of this name. */
bool io_folder_has(const ctfconv_files *files, const char *folder, const char *name);

/* From now on, nothing is at this path. */
void io_ignore(ctfconv_files *files, const char *path);

/* It is the same for all the paths that lead to one thing. The caller frees it. */
char *io_identity_of(const ctfconv_files *files, const char *path);

#endif
