/* QEMU's trace-events files, which declare each event: `[PROPERTY]... NAME(ARGUMENTS) [FORMAT]`. */
#ifndef SIMPLETRACE_DECLARATIONS_H
#define SIMPLETRACE_DECLARATIONS_H

#include "lib/io/file.h"

typedef struct {
    const char *name;
    const ctfconv_member *arguments; /* each an integer or a string */
    size_t argument_count;
    const char *format; /* for printf; NULL if it uses an unknown macro */
    bool is_disabled;
    const char *path; /* where it was declared */
    unsigned line;
} simpletrace_declaration;

/* Adds a file's declarations, made in `arena`, to a list. A `tcg` line gives two. */
bool simpletrace_read_declarations(ctfconv_file *file, ctfconv_arena *arena,
                                   GPtrArray *declarations, GError **error);

#endif
