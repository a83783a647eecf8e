/* Writes a folder that appears whole or not at all. */
#ifndef IO_FOLDER_H
#define IO_FOLDER_H

#include <ctfconv/format.h>

typedef struct io_folder io_folder;

/*
 * A folder that isn't empty is replaced only if `is_forced`, `may_replace` it, and it has no input.
 */
io_folder *io_folder_open(const char *path, bool is_forced, bool (*may_replace)(const char *),
                          const ctfconv_files *inputs, GError **error);
/* Unless it was finished, leaves the path as it was. */
void io_folder_free(io_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(io_folder, io_folder_free)

/* The hidden folder to write into. */
const char *io_folder_draft(const io_folder *folder);
/* Makes a message about a file in the draft name it as the user would. */
void io_folder_rename_in_error(const io_folder *folder, GError *error);
bool io_folder_finish(io_folder *folder, GError **error);

/* Puts a folder's entries in its place. */
bool io_lift_folder(const char *path, GError **error);

/* Adds to a file, making it and its folder if need be. It keeps no descriptor open. */
bool io_append(const char *path, const void *data, size_t size, GError **error);

/* Whether there is a regular file that begins so. */
bool io_path_starts_with(const char *path, const char *start);

#endif
