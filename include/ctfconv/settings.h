/* Options, which the conversion and its formats declare, and the values that a user gave them. */
#ifndef CTFCONV_SETTINGS_H
#define CTFCONV_SETTINGS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* A list of options ends with one that has no name. */
typedef struct {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* as the help shows it; NULL for a flag */
    const char *help;
    const char *heading; /* or NULL: in the help, it starts a group of that name */
} ctfconv_option;

typedef struct ctfconv_settings ctfconv_settings;

ctfconv_settings *ctfconv_settings_new(void);
void ctfconv_settings_free(ctfconv_settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ctfconv_settings, ctfconv_settings_free)

/* Copies its arguments. `value` is NULL for a flag. An option may be given many times. */
void ctfconv_settings_add(ctfconv_settings *settings, const char *name, const char *value);

bool ctfconv_settings_has(const ctfconv_settings *settings, const char *name);
/* The last value given, or NULL. */
const char *ctfconv_settings_get(const ctfconv_settings *settings, const char *name);
/* Every value given, then NULL. */
const char *const *ctfconv_settings_get_all(const ctfconv_settings *settings, const char *name);

/* These leave `*result` as it is if the option wasn't given. A list of words ends with NULL. */
bool ctfconv_settings_get_integer(const ctfconv_settings *settings, const char *name, int64_t least,
                                  int64_t most, int64_t *result, GError **error);
/* The index of the value among `words`. */
bool ctfconv_settings_get_choice(const ctfconv_settings *settings, const char *name,
                                 const char *const *words, unsigned *result, GError **error);
/* A bit for each of `words` that the values, which are lists with commas, name. */
bool ctfconv_settings_get_set(const ctfconv_settings *settings, const char *name,
                              const char *const *words, unsigned *result, GError **error);

#pragma GCC visibility pop

#endif
