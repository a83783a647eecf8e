/* Makes names that are each given out once: for files, and for a format's fields. */
#ifndef IO_NAMES_H
#define IO_NAMES_H

#include <ctfconv/arena.h>

/*
 * `wanted` if that isn't taken, or else with the separator and a number from 2 up. It takes the
 * name. The table of names has strings for keys, and its values are this function's.
 */
const char *io_unique_name(ctfconv_arena *arena, const char *wanted, char separator,
                           GHashTable *taken);

/*
 * The names in one folder, in which case makes no difference: on some file systems it makes none.
 */
typedef struct {
    ctfconv_arena *arena;
    GHashTable *taken;
} io_file_names;

io_file_names io_file_names_new(ctfconv_arena *arena);
/* Text from a trace as the name of a file, which can't be hidden, be a path, or be another's. */
const char *io_safe_name(const char *text, io_file_names folder);

#endif
