/* Names the places in a program or library, from DWARF or else from its symbols. */
#ifndef SYMBOLS_BINARY_H
#define SYMBOLS_BINARY_H

#include <ctfconv/arena.h>
#include <stdbool.h>
#include <stdint.h>

/* What a trace knows of one. */
typedef struct {
    const char *path;
    const char *build_id;   /* in hexadecimal; or NULL */
    const char *debug_link; /* or NULL */
    uint32_t link_checksum;
} symbols_binary_name;

typedef struct {
    const char *function; /* or NULL */
    uint64_t offset;      /* within that */
    const char *file;     /* or NULL */
    int line;
} symbols_place;

typedef struct symbols_binary symbols_binary;

/*
 * It lives as long as `arena`. NULL if the file is missing, or isn't the one with that build id.
 * Separate debugging information is looked for as GDB does, in `debug_folder` too.
 */
symbols_binary *symbols_binary_open(ctfconv_arena *arena, const symbols_binary_name *name,
                                    const char *debug_folder);

/* For a link-time address. The texts live as long as the binary. */
symbols_place symbols_binary_find(symbols_binary *self, uint64_t address);

#endif
