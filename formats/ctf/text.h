/* The text of a trace's metadata, as its front ends get it. */
#ifndef CTF_TEXT_H
#define CTF_TEXT_H

#include <stddef.h>

/* Each fragment of CTF 2's metadata begins with this. */
enum { CTF_RECORD_SEPARATOR = 0x1E };

typedef struct {
    const char *path;
    const char *start; /* a NUL follows it */
    size_t size;
} ctf_text;

/* "PATH:LINE:COLUMN", which the caller frees. Columns count characters, not bytes. */
char *ctf_text_place(const ctf_text *text, size_t offset);

#endif
