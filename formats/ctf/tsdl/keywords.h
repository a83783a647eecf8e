/* TSDL's reserved words. */
#ifndef CTF_TSDL_KEYWORDS_H
#define CTF_TSDL_KEYWORDS_H

#include <stdbool.h>

/* Whether no field can have this name. */
bool tsdl_is_keyword(const char *word);
/* These are keywords too, but a typealias can define them. */
bool tsdl_is_c_type_word(const char *word);

/* How an absolute path into each ctf_scope begins. */
extern const char *const tsdl_scope_prefixes[];

#endif
