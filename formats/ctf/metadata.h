/* Reads a trace's `metadata` file. */
#ifndef CTF_METADATA_H
#define CTF_METADATA_H

#include "formats/ctf/layout.h"
#include "lib/io/file.h"

/* Whether the file at this path begins as metadata does. */
bool ctf_metadata_is_at(const char *path);

/* Its text, out of its packets if it has any, and followed by a NUL. */
GBytes *ctf_metadata_load(ctfconv_file *file, GError **error);

/* A finished layout. CTF 1.6 needs a look at the files beside `path`. */
ctf_layout *ctf_metadata_parse(ctfconv_files *files, const char *path, GBytes *bytes,
                               GPtrArray *notices, GError **error);

#endif
