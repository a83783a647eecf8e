/* Keeps the options that a user gave, and reads their values. */
#include <ctfconv/error.h>
#include <ctfconv/settings.h>
#include <inttypes.h>

struct ctfconv_settings {
    GHashTable *values; /* name -> GPtrArray of strings that ends with NULL */
};

ctfconv_settings *ctfconv_settings_new(void)
{
    ctfconv_settings *settings = g_new(ctfconv_settings, 1);
    settings->values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    return settings;
}

void ctfconv_settings_free(ctfconv_settings *settings)
{
    g_hash_table_unref(settings->values);
    g_free(settings);
}

void ctfconv_settings_add(ctfconv_settings *settings, const char *name, const char *value)
{
    GPtrArray *values = g_hash_table_lookup(settings->values, name);
    if (!values) {
        values = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(values, NULL);
        g_hash_table_insert(settings->values, g_strdup(name), values);
    }
    g_ptr_array_insert(values, (int)values->len - 1, g_strdup(value ? value : ""));
}

bool ctfconv_settings_has(const ctfconv_settings *settings, const char *name)
{
    return g_hash_table_contains(settings->values, name);
}

const char *ctfconv_settings_get(const ctfconv_settings *settings, const char *name)
{
    const GPtrArray *values = g_hash_table_lookup(settings->values, name);
    return values ? values->pdata[values->len - 2] : NULL;
}

const char *const *ctfconv_settings_get_all(const ctfconv_settings *settings, const char *name)
{
    static const char *const none[] = {NULL};
    const GPtrArray *values = g_hash_table_lookup(settings->values, name);
    return values ? (const char *const *)values->pdata : none;
}

bool ctfconv_settings_get_integer(const ctfconv_settings *settings, const char *name, int64_t least,
                                  int64_t most, int64_t *result, GError **error)
{
    const char *value = ctfconv_settings_get(settings, name);
    gint64 number = *result;
    if (value && !g_ascii_string_to_signed(value, 10, least, most, &number, NULL))
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                            "--%s: \"%s\" is not a whole number from %" PRId64 " to %" PRId64, name,
                            value, least, most);
    *result = number;
    return true;
}

static bool find_word(const char *name, const char *value, const char *const *words,
                      unsigned *index, GError **error)
{
    for (unsigned i = 0; words[i]; i++) {
        if (g_str_equal(words[i], value)) {
            *index = i;
            return true;
        }
    }
    g_autofree char *known = g_strjoinv(", ", (char **)words);
    return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--%s: \"%s\" is not one of: %s", name, value,
                        known);
}

bool ctfconv_settings_get_choice(const ctfconv_settings *settings, const char *name,
                                 const char *const *words, unsigned *result, GError **error)
{
    const char *value = ctfconv_settings_get(settings, name);
    return !value || find_word(name, value, words, result, error);
}

bool ctfconv_settings_get_set(const ctfconv_settings *settings, const char *name,
                              const char *const *words, unsigned *result, GError **error)
{
    if (ctfconv_settings_has(settings, name))
        *result = 0;
    for (const char *const *list = ctfconv_settings_get_all(settings, name); *list; list++) {
        g_auto(GStrv) items = g_strsplit(*list, ",", -1);
        for (char **item = items; *item; item++) {
            unsigned index;
            if (!find_word(name, g_strstrip(*item), words, &index, error))
                return false;
            *result |= 1u << index;
        }
    }
    return true;
}
