/*
 * A table remembers the last number that each name was given, so that many equal names stay cheap.
 */
#include "lib/io/names.h"

enum { LONGEST_FILE_NAME = 120 };

const char *io_unique_name(ctfconv_arena *arena, const char *wanted, char separator,
                           GHashTable *taken)
{
    char *stem = ctfconv_arena_string(arena, wanted), *name = stem;
    unsigned number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem)), 1);
    while (g_hash_table_contains(taken, name))
        name = ctfconv_arena_printf(arena, "%s%c%u", stem, separator, ++number);
    g_hash_table_insert(taken, name, NULL);
    g_hash_table_insert(taken, stem, GUINT_TO_POINTER(number));
    return name;
}

static guint hash_name(const void *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_str_hash(lower);
}

static gboolean are_same_name(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

io_file_names io_file_names_new(ctfconv_arena *arena)
{
    return (io_file_names){arena, ctfconv_arena_table(arena, hash_name, are_same_name)};
}

const char *io_safe_name(const char *text, io_file_names folder)
{
    g_autofree char *stem = g_strndup(*text ? text : "_", LONGEST_FILE_NAME);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.", '_');
    if (*stem == '.' || *stem == '-')
        *stem = '_';
    return io_unique_name(folder.arena, stem, '-', folder.taken);
}
