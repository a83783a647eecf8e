/* Nearness is the number of bytes to add, drop or change, whatever their case. */
#include "lib/model/nearest.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST = 200 };

/* A name that only lacks its provider, as in "provider:name", is as near as can be. */
static size_t distance(const char *typed, const char *name)
{
    size_t row[LONGEST + 1], length = strnlen(typed, LONGEST);
    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (size_t n = 0; name[n] && n < LONGEST; n++) {
        size_t diagonal = row[0];
        row[0] = name[n] == ':' || name[n] == '.' ? 0 : diagonal + 1;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (g_ascii_tolower(typed[i - 1]) != g_ascii_tolower(name[n]));
            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

char *model_suggest(const char *typed, GHashTable *names)
{
    const char *best = NULL;
    size_t least = SIZE_MAX;
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        size_t found = distance(typed, name);
        if (found < least || (found == least && g_strcmp0(name, best) < 0)) {
            best = name;
            least = found;
        }
    }
    return best ? g_strdup_printf("; did you mean \"%s\"?", best) : g_strdup("");
}
