/* Shell patterns: `*`, `?`, `[a-z]`, `[!a-z]`, and a backslash before any of those. */
#ifndef SELECT_GLOB_H
#define SELECT_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* Unlike fnmatch() and glib, it takes text with no NUL at its end, which need not be UTF-8. */
bool glob_matches(const char *pattern, const char *text, size_t length);

bool glob_is_literal(const char *pattern);

#endif
