/* Turns text from a trace into names that the metadata can declare. */
#ifndef CTF_WRITE_NAMES_H
#define CTF_WRITE_NAMES_H

#include <ctfconv/arena.h>
#include <stdbool.h>

/* A name that is valid in this version of CTF, made as io_unique_name() does. */
const char *ctf_name_take(ctfconv_arena *arena, unsigned version, const char *text,
                          GHashTable *taken);

/* In TSDL, how to declare a member so that readers, which drop one underscore, get this name. */
const char *ctf_name_escape(ctfconv_arena *arena, const char *name);
/* In TSDL, whether a member that is declared as `declared` is read as `name`. */
bool ctf_name_declares(const char *declared, const char *name);

#endif
