/* The strings in an ELF program, by their link-time addresses. */
#ifndef SYMBOLS_PROGRAM_H
#define SYMBOLS_PROGRAM_H

#include "lib/io/file.h"

typedef struct symbols_program symbols_program;

/* It lives as long as `arena`. */
symbols_program *symbols_program_open(ctfconv_arena *arena, ctfconv_file *file, GError **error);

/*
 * The string at an address, or NULL; the caller frees it. If it `must_be_constant`, one that the
 * program could have changed doesn't count. Any thread may ask.
 */
char *symbols_program_string(const symbols_program *program, uint64_t address,
                             bool must_be_constant);

#endif
