/* Suggestions are only gathered once something is wrong. */
#include "lib/select/check.h"

#include "lib/model/nearest.h"
#include "lib/select/glob.h"

#define FAIL(...) ctfconv_fail(error, CTFCONV_ERROR_OPTION, __VA_ARGS__)

static gboolean is_matched(void *name, void *value G_GNUC_UNUSED, void *pattern)
{
    return glob_matches(pattern, name, strlen(name));
}

bool check_event_names(const char *option, const char *const *values, const ctfconv_names *names,
                       GPtrArray *notices, GError **error)
{
    for (; *values; values++) {
        g_auto(GStrv) patterns = g_strsplit(*values, ",", 0);
        for (char **pattern = patterns; *pattern && !g_hash_table_contains(names->events, *values);
             pattern++) {
            if (!*g_strstrip(*pattern) || g_hash_table_find(names->events, is_matched, *pattern))
                continue;
            if (!glob_is_literal(*pattern)) {
                ctfconv_notify(notices, CTFCONV_NOTICE_WARNING,
                               "--%s: no event's name matches \"%s\"", option, *pattern);
                continue;
            }
            g_autofree char *suggestion = model_suggest(*pattern, names->events);
            return FAIL("--%s: no event is named \"%s\"%s", option, *pattern, suggestion);
        }
    }
    return true;
}

typedef struct {
    const GPtrArray *classes;
    const ctfconv_names *names;
    ctfconv_arena *arena;
} checker;

static void list_paths(const checker *self, const ctfconv_type *type, const char *path,
                       GHashTable *paths)
{
    for (; type && type->element; type = type->element)
        path =
            type->kind == CTFCONV_ARRAY ? ctfconv_arena_printf(self->arena, "%s[0]", path) : path;
    for (size_t i = 0; type && i < type->member_count; i++) {
        char *inner = ctfconv_arena_printf(self->arena, "%s%s%s", path, *path ? "." : "",
                                           type->members[i].name);
        if (g_hash_table_add(paths, inner) || type->members[i].type->kind >= CTFCONV_STRUCTURE)
            list_paths(self, type->members[i].type, inner, paths);
    }
}

static void add_key(void *key, void *value G_GNUC_UNUSED, void *table)
{
    g_hash_table_add(table, key);
}

static bool refuse_field(const checker *self, const operand *field, bool may_be_text,
                         GError **error)
{
    GHashTable *paths = ctfconv_arena_names(self->arena);
    g_hash_table_foreach(self->names->fields, add_key, paths);
    for (guint i = 0; i < self->classes->len; i++) {
        for (ctfconv_scope scope = 0; scope < CTFCONV_SCOPE_COUNT; scope++)
            list_paths(self, ctfconv_event_class_scope(self->classes->pdata[i], scope), "", paths);
    }
    g_autofree char *suggestion = model_suggest(field->text, paths);
    return FAIL("--where: no event has a field \"%s\"%s%s", field->text,
                may_be_text ? " (text needs quotes)" : "", suggestion);
}

static bool refuse_label(const checker *self, const operand *field, const char *label,
                         GError **error)
{
    GHashTable *labels = ctfconv_arena_names(self->arena);
    for (guint i = 0; i < self->classes->len; i++) {
        const ctfconv_type *type =
            condition_find_field(self->arena, field, self->classes->pdata[i]).type;
        for (size_t m = 0; type && type->kind <= CTFCONV_BIT_MAP && m < type->mapping_count; m++)
            g_hash_table_add(labels, (void *)type->mappings[m].label);
    }
    g_autofree char *suggestion = model_suggest(label, labels);
    return FAIL("--where: %s has no label \"%s\"%s", field->text, label, suggestion);
}

/* Of a class that doesn't exist yet, only the names of its payload are known. */
static bool is_foreseen(const checker *self, const operand *field)
{
    if (field->kind != OPERAND_FIELD || !field->turns)
        return false;
    bool has_prefix =
        field->turn_count > 1 && field->turns[1].name && g_str_equal(field->turns->name, "fields");
    return g_hash_table_contains(self->names->fields, field->turns[has_prefix].name) &&
           (field->turn_count == 1u + has_prefix || !field->turns[1 + has_prefix].name);
}

static bool is_known(const checker *self, const operand *each)
{
    bool is_found = each->kind != OPERAND_FIELD || !each->turns || is_foreseen(self, each);
    for (guint i = 0; !is_found && i < self->classes->len; i++)
        is_found = condition_find_field(self->arena, each, self->classes->pdata[i]).type;
    return is_found;
}

static bool check_test(const checker *self, const expression *test, GError **error)
{
    if (test->kind >= TEST_NOT)
        return check_test(self, test->parts[0], error) &&
               (!test->parts[1] || check_test(self, test->parts[1], error));
    condition_fit fit = FIT_NO_FIELD;
    for (guint i = 0; fit != FIT_WELL && i < self->classes->len; i++) {
        condition_fit found = condition_check(self->arena, test, self->classes->pdata[i]);
        fit = MAX(fit, found);
        ctfconv_arena_clear(self->arena);
    }
    const operand *left = &test->operands[0], *right = &test->operands[1];
    if (fit == FIT_WELL)
        return true;
    if (fit == FIT_NO_LABEL)
        return left->kind == OPERAND_TEXT ? refuse_label(self, right, left->text, error)
                                          : refuse_label(self, left, right->text, error);
    if (!is_known(self, left) || !is_known(self, right))
        return refuse_field(self, is_known(self, left) ? right : left, is_known(self, left), error);
    if (is_foreseen(self, left) || is_foreseen(self, right) || self->classes->len == 0)
        return true;
    return fit == FIT_NO_TYPE
               ? FAIL("--where: in no event do the types of %s and %s suit their comparison",
                      left->text, right->text)
               : FAIL("--where: no event has both %s and %s", left->text, right->text);
}

bool check_expression(const expression *whole, const GPtrArray *classes, const ctfconv_names *names,
                      GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    return check_test(&(checker){classes, names, arena}, whole, error);
}
