/*
 * Finds the field that holds a sequence's length or a variant's tag. It must come earlier, and must
 * surely have been decoded: so a path enters an array or a variant only on the way to the field
 * that asks.
 */
#include "formats/ctf/tsdl/parser.h"

#include <string.h>

typedef struct {
    tsdl_parser *parser;
    ctf_field *const *scopes; /* NULL for a type on its own */
    ctf_scope scope;
} walk;

bool tsdl_refer(tsdl_parser *parser, ctf_field *field, const tsdl_value *path)
{
    if (path->kind != TSDL_PATH)
        return tsdl_fail(parser, path->place, "a tag must be the name of a field");
    tsdl_declaration *declaration = tsdl_redeclare(parser, field, path->place);
    declaration->reference = ctfconv_arena_string(parser->layout->arena, path->text);
    declaration->reference_place = path->place;
    declaration->anchor = 0;

    /*
     * A name means the nearest field where it is written, even if a typedef carries it elsewhere.
     */
    g_autofree char *first = g_strndup(path->text, strcspn(path->text, "."));
    for (const tsdl_scope *scope = parser->scope; scope && !declaration->anchor;
         scope = scope->outer) {
        if (scope->identity && g_hash_table_contains(scope->members, first))
            declaration->anchor = scope->identity;
    }
    return true;
}

/* The members that are built into CTF 1.6 have none. */
static const char *declared_name(const ctf_field *member)
{
    return tsdl_declared(member)->name ?: "";
}

/* NULL if the path leads nowhere from there. */
static ctf_field *follow(const walk *self, const ctf_field *from, const char *path,
                         const ctf_level *inside)
{
    const ctf_level *open = ctf_level_of(inside, from);
    if (open && from->type.element)
        return follow(self, ctf_child(from, 0), path, inside);
    if (!open && from->type.kind != CTFCONV_STRUCTURE)
        return NULL;

    size_t length = strcspn(path, ".");
    bool is_last = path[length] == '\0';
    size_t first = open && from->type.kind == CTFCONV_VARIANT ? open->child : 0;
    size_t count = open ? open->child + !is_last : from->type.member_count;
    g_autofree char *word = g_strndup(path, length);
    size_t index = ctf_field_find_member(self->parser->layout, from, word, declared_name);
    ctf_field *member = index >= first && index < count ? ctf_child(from, index) : NULL;
    return member && !is_last ? follow(self, member, path + length + 1, inside) : member;
}

static ctf_field *find_source(const walk *self, const tsdl_declaration *asking,
                              const ctf_level *inside)
{
    const char *path = asking->reference;
    for (ctf_scope scope = 0; self->scopes && scope <= self->scope; scope++) {
        if (self->scopes[scope] && g_str_has_prefix(path, tsdl_scope_prefixes[scope]))
            return follow(self, self->scopes[scope], path + strlen(tsdl_scope_prefixes[scope]),
                          inside);
    }
    ctf_field *found = NULL;
    for (const ctf_level *each = inside; each && !found; each = each->outer) {
        uint32_t identity = tsdl_declared(each->field)->identity;
        if (identity && (!asking->anchor || asking->anchor == identity))
            found = follow(self, each->field, path, inside);
    }
    for (ctf_scope scope = self->scope; self->scopes && !found && scope-- > 0;)
        found = self->scopes[scope] ? follow(self, self->scopes[scope], path, NULL) : NULL;
    return found;
}

static bool take_length_from_environment(tsdl_parser *parser, ctf_field *field, const char *name)
{
    const ctfconv_attribute *entry = ctfconv_trace_get(parser->layout->trace, name);
    if (!entry || entry->text || entry->number < 0)
        return tsdl_fail(parser, tsdl_declared(field)->reference_place,
                         "`env` has no number named `%s` that can be a length", name);
    field->type.has_fixed_length = true;
    field->type.length = (uint64_t)entry->number;
    return true;
}

/* An option is chosen by the label that has its name. Either may lack the other. */
static bool match_options(tsdl_parser *parser, ctf_field *variant, const ctfconv_type *tag)
{
    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < tag->mapping_count; i++)
        g_hash_table_insert(by_label, (void *)tag->mappings[i].label, (void *)&tag->mappings[i]);

    ctfconv_mapping *mappings =
        ctfconv_arena_new0(parser->layout->arena, ctfconv_mapping, variant->type.member_count);
    bool any_matches = false;
    for (size_t i = 0; i < variant->type.member_count; i++) {
        const char *declared = tsdl_declared(ctf_child(variant, i))->name,
                   *shown = variant->type.members[i].name;
        const ctfconv_mapping *label =
            g_hash_table_lookup(by_label, declared) ?: g_hash_table_lookup(by_label, shown);
        mappings[i] = label ? *label : (ctfconv_mapping){.label = shown};
        any_matches |= label != NULL;
    }
    variant->type.mappings = mappings;
    variant->type.mapping_count = variant->type.member_count;
    variant->type.is_signed = tag->is_signed;
    return any_matches || tsdl_fail(parser, tsdl_declared(variant)->reference_place,
                                    "no label of this tag names an option of the variant");
}

static bool resolve_field(const walk *self, ctf_field *field, const ctf_level *inside)
{
    const tsdl_declaration *asking = tsdl_declared(field);
    bool is_variant = field->type.kind == CTFCONV_VARIANT;
    if (!asking->reference)
        return !is_variant || (!self->scopes && !inside) ||
               tsdl_fail(self->parser, asking->place, "this variant has no <tag>");
    if (self->scopes && !is_variant && g_str_has_prefix(asking->reference, "env."))
        return take_length_from_environment(self->parser, field,
                                            asking->reference + strlen("env."));

    ctf_field *source = find_source(self, asking, inside);
    if (!source)
        return !self->scopes || tsdl_fail(self->parser, asking->reference_place,
                                          "no earlier field is named `%s`", asking->reference);
    bool is_enumeration = source->type.kind == CTFCONV_ENUMERATION;
    if (is_variant && !is_enumeration)
        return tsdl_fail(self->parser, asking->reference_place,
                         "the tag `%s` must be an enumeration", asking->reference);
    if (!is_variant &&
        ((!is_enumeration && source->type.kind != CTFCONV_INTEGER) || source->type.is_signed))
        return tsdl_fail(self->parser, asking->reference_place,
                         "the length `%s` must be an unsigned integer", asking->reference);

    if (self->scopes) {
        source->is_source = true;
        field->type.source = &source->type;
    }
    return !is_variant || match_options(self->parser, field, &source->type);
}

static bool resolve_tree(const walk *self, ctf_field *field, const ctf_level *outer)
{
    if (!resolve_field(self, field, outer))
        return false;
    for (ctf_level here = {outer, field, 0}; here.child < ctf_child_count(field); here.child++) {
        if (!resolve_tree(self, ctf_child(field, here.child), &here))
            return false;
    }
    return true;
}

bool tsdl_resolve(tsdl_parser *parser, ctf_field *const *scopes, ctf_scope which)
{
    return !scopes[which] || resolve_tree(&(walk){parser, scopes, which}, scopes[which], NULL);
}

bool tsdl_check_references(tsdl_parser *parser, ctf_field *field)
{
    return resolve_tree(&(walk){.parser = parser}, field, NULL);
}
