/* Helps a user who has mistyped a name. */
#ifndef MODEL_NEAREST_H
#define MODEL_NEAREST_H

#include <glib.h>

/* `; did you mean "NAME"?` for the nearest key of the table, or nothing. The caller frees it. */
char *model_suggest(const char *typed, GHashTable *names);

#endif
