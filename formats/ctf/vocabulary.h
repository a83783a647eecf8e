/* The words of CTF 2's metadata that both the reader and the writer need. */
#ifndef CTF_VOCABULARY_H
#define CTF_VOCABULARY_H

#include "formats/ctf/layout.h"

/* Each of these lists ends with NULL. */
extern const char *const ctf2_origins[];    /* by ctf_scope */
extern const char *const ctf2_roles[];      /* by ctf_role */
extern const char *const ctf2_log_levels[]; /* by level */
/* The namespaces of an event class's attributes "log-level" and "emf-uri". */
extern const char *const ctf2_level_namespaces[];

#endif
