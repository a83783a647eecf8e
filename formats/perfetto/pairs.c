/* An event begins a slice only if the one that would end it can turn up. */
#include "formats/perfetto/pairs.h"

#include "lib/model/nearest.h"

struct perfetto_pairs {
    ctfconv_arena *arena;
    GHashTable *known; /* name -> whether it is selected */
    bool knows_all;
    GHashTable *by_begin; /* the user's own */
    GHashTable *by_end;
};

static bool can_turn_up(const perfetto_pairs *self, const char *name)
{
    return !self->knows_all || g_hash_table_contains(self->known, name);
}

static perfetto_pair *add_pair(perfetto_pairs *self, const char *end, const char *name,
                               unsigned lane)
{
    perfetto_pair *pair = g_hash_table_lookup(self->by_end, end);
    if (!pair) {
        pair = ctfconv_arena_copy(self->arena,
                                  &(perfetto_pair){ctfconv_arena_string(self->arena, name), lane},
                                  sizeof *pair);
        g_hash_table_insert(self->by_end, ctfconv_arena_string(self->arena, end), pair);
    }
    return pair;
}

/* Names have colons of their own. Where none are known, the middle colon divides. */
static bool add_rule(perfetto_pairs *self, const char *rule, unsigned lane, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(rule, ":", 0);
    guint count = g_strv_length(parts), split = 1;
    g_autofree char *unknown = NULL;
    for (const char *colon = strchr(rule, ':'); colon; colon = strchr(colon + 1, ':'), split++) {
        char *begin = ctfconv_arena_copy(self->arena, rule, (size_t)(colon - rule));
        bool has_begin = can_turn_up(self, begin), has_end = can_turn_up(self, colon + 1);
        if (has_begin && has_end && (self->knows_all || split == count / 2)) {
            g_hash_table_insert(self->by_begin, begin, add_pair(self, colon + 1, begin, lane));
            return true;
        }
        if (has_begin || has_end || (!unknown && split == count / 2)) {
            g_free(unknown);
            unknown = g_strdup(has_begin ? colon + 1 : begin);
        }
    }
    if (!unknown)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--slice: \"%s\" is not BEGIN:END", rule);
    g_autofree char *suggestion = model_suggest(unknown, self->known);
    return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--slice: no event is named \"%s\"%s", unknown,
                        suggestion);
}

perfetto_pairs *perfetto_pairs_new(ctfconv_arena *arena, const ctfconv_output_setup *setup,
                                   GError **error)
{
    perfetto_pairs *self = ctfconv_arena_new0(arena, perfetto_pairs, 1);
    *self = (perfetto_pairs){arena, setup->event_names, setup->has_all_names,
                             ctfconv_arena_names(arena), ctfconv_arena_names(arena)};
    const char *const *rules = ctfconv_settings_get_all(setup->settings, "slice");
    for (unsigned i = 0; rules[i]; i++) {
        if (!add_rule(self, rules[i], i + 1, error))
            return NULL;
    }
    return self;
}

/* Where a name has the word: last, after a separator; or after the prefix of a system call. */
static const char *find_word(const char *name, const char *word)
{
    static const char *const prefixes[] = {"syscall_", "compat_syscall_", "sys_"};
    size_t length = strlen(word);
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        const char *rest = g_str_has_prefix(name, prefixes[i]) ? name + strlen(prefixes[i]) : "";
        if (g_str_has_prefix(rest, word) && rest[length] == '_')
            return rest;
    }
    const char *last = g_str_has_suffix(name, word) ? name + strlen(name) - length : name;
    return last > name && strchr("_.:", last[-1]) ? last : NULL;
}

static const char *const words[][2] = {
    {"entry", "exit"}, {"enter", "exit"}, {"start", "end"}, {"begin", "end"}};

static const perfetto_pair *find_usual_pair(perfetto_pairs *self, const char *event)
{
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = find_word(event, words[i][0]);
        if (!word)
            continue;
        int before = (int)(word - event);
        const char *after = word + strlen(words[i][0]);
        g_autofree char *end = g_strdup_printf("%.*s%s%s", before, event, words[i][1], after),
                        *name = g_strdup_printf("%.*s%s", before - 1, event, after);
        perfetto_pair *pair =
            g_hash_table_lookup(self->known, end) ? add_pair(self, end, name, 0) : NULL;
        if (!pair || pair->lane)
            return NULL;
        pair->is_system_call = *after || g_str_equal(name, "sys");
        return pair;
    }
    return NULL;
}

perfetto_role perfetto_role_of(perfetto_pairs *self, const char *event)
{
    /* An end can turn up before any begin has made their pair. */
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        const char *word = find_word(event, words[i][1]);
        g_autofree char *begin = word ? g_strdup_printf("%.*s%s%s", (int)(word - event), event,
                                                        words[i][0], word + strlen(words[i][1]))
                                      : NULL;
        if (begin && g_hash_table_contains(self->known, begin))
            find_usual_pair(self, begin);
    }
    perfetto_role role = {g_hash_table_lookup(self->by_begin, event),
                          g_hash_table_lookup(self->by_end, event)};
    role.begins = role.begins || role.ends ? role.begins : find_usual_pair(self, event);
    return role;
}
