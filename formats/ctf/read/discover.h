/* Finds the folders that hold CTF traces. */
#ifndef CTF_READ_DISCOVER_H
#define CTF_READ_DISCOVER_H

#include <ctfconv/format.h>

typedef struct {
    const char *path;
    const char *below; /* the path from the source that it was found under; may be empty */
    uint64_t device, inode;
} ctf_folder;

/* Whether a source is a `metadata` file, which then stands for its folder. */
bool ctf_is_metadata_file(const ctfconv_source *source);

/* Adds to `folders` a ctf_folder, in `arena`, for each one at or below the source. */
void ctf_discover(const ctfconv_source *source, ctfconv_arena *arena, GPtrArray *folders,
                  GPtrArray *notices);

#endif
