/* Turns text from a trace into names that the metadata can declare. */
#ifndef CTF_WRITE_NAMES_H
#define CTF_WRITE_NAMES_H

#include <ctfconv/arena.h>
#include <stdbool.h>

/* A name that is valid in this version of CTF, and that isn't yet taken. It takes it.
 * `taken` is from ctfconv_arena_names(), and remembers the number that each name got last. */
const char *ctf_name_take(ctfconv_arena *arena, unsigned version, const char *text,
                          GHashTable *taken);

/* In TSDL, how to declare a member so that readers, which drop one underscore, get this name. */
const char *ctf_name_escape(ctfconv_arena *arena, const char *name);
/* In TSDL, whether a member that is declared as `declared` is read as `name`. */
bool ctf_name_declares(const char *declared, const char *name);

#endif
