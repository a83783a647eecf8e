/*
 * Finds the field that holds a length or a selector. A path names only the members of structures.
 * It passes through an array or a variant to the part that is being decoded. Past a variant that is
 * already decoded it leads into every option, and those fields share a register.
 */
#include "formats/ctf/ctf2/parser.h"

#include <string.h>

typedef struct {
    ctf2_parser *parser;
    ctf_field *const *scopes;
    ctf_scope scope;
    bool has_clock;

    /* Of the field whose source is being found. */
    const ctf_level *inside;
    const ctf_field *asker;
    GPtrArray *sources;
} walk;

/* False unless every way from `field` ends at an earlier one. */
static bool follow(walk *self, ctf_field *field, const char *const *path, size_t length)
{
    const ctf_level *open = ctf_level_of(self->inside, field);
    ctfconv_kind kind = field->type.kind;
    if (field == self->asker || (kind == CTFCONV_ARRAY && !open))
        return false;
    if (kind > CTFCONV_STRUCTURE) {
        for (size_t i = open ? open->child : 0;
             i < (open ? open->child + 1 : ctf_child_count(field)); i++) {
            if (!follow(self, ctf_child(field, i), path, length))
                return false;
        }
        return true;
    }
    if (length == 0) {
        g_ptr_array_add(self->sources, field);
        return true;
    }
    size_t index = ctf_field_find_member(self->parser->layout, field, *path, NULL);
    return index < (open ? open->child + 1 : field->type.member_count) &&
           follow(self, ctf_child(field, index), path + 1, length - 1);
}

static const ctf_level *nearest_structure(const ctf_level *level)
{
    while (level && level->field->type.kind != CTFCONV_STRUCTURE)
        level = level->outer;
    return level;
}

static bool find_sources(walk *self, const ctf2_location *location)
{
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    const ctf_level *start = location->origin < 0 ? nearest_structure(self->inside) : NULL;
    for (size_t i = 0; i < location->length; i++) {
        if (location->path[i])
            g_ptr_array_add(path, (void *)location->path[i]);
        else if (path->len > 0)
            g_ptr_array_set_size(path, (int)path->len - 1);
        else if (!start || !(start = nearest_structure(start->outer)))
            return false;
    }
    ctf_field *from = start ? (ctf_field *)start->field
                      : location->origin >= 0 && location->origin <= (int)self->scope
                          ? self->scopes[location->origin]
                          : NULL;
    return from && follow(self, from, (const char *const *)path->pdata, path->len);
}

/* `first` is the first of the sources, which must all be alike. */
static bool can_serve(const ctfconv_type *source, const ctfconv_type *first,
                      const ctfconv_type *asker)
{
    bool is_integer = source->kind == CTFCONV_INTEGER || source->kind == CTFCONV_ENUMERATION;
    if (asker->kind == CTFCONV_OPTIONAL && asker->mapping_count == 0)
        return source->kind == CTFCONV_BOOLEAN;
    return is_integer && source->is_signed == (asker->kind >= CTFCONV_VARIANT && first->is_signed);
}

static bool resolve(walk *self, ctf_field *field, const ctf2_location *location)
{
    static const ctfconv_range only_true = {1, 1};
    static const ctfconv_mapping when_true = {"", &only_true, 1};
    const char *name = location->path[location->length - 1];
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    self->asker = field;
    self->sources = sources;
    if (!find_sources(self, location))
        return ctf2_fail(self->parser, "the location of `%s` leads to no earlier field", name);

    ctf_field *first = sources->pdata[0];
    for (guint i = 0; i < sources->len; i++) {
        ctf_field *source = sources->pdata[i];
        if (!can_serve(&source->type, &first->type, &field->type))
            return ctf2_fail(self->parser, "`%s` is not of a type that can be this %s", name,
                             field->type.kind >= CTFCONV_VARIANT ? "selector" : "length");
        source->is_source = true;
        if (ctf_field_last_rival(source) != ctf_field_last_rival(first))
            ctf_field_last_rival(source)->rival = ctf_field_last_rival(first);
    }
    field->type.source = &first->type;
    field->type.is_signed = first->type.is_signed;
    if (first->type.kind == CTFCONV_BOOLEAN) {
        field->type.mappings = &when_true;
        field->type.mapping_count = 1;
    }
    return ctf2_check_signs(self->parser, location, first->type.is_signed);
}

static bool belongs_in(ctf_role role, ctf_scope scope)
{
    if (role == CTF_ROLE_CLOCK)
        return scope == CTF_PACKET_CONTEXT || scope == CTF_EVENT_HEADER;
    return scope == (role <= CTF_ROLE_STREAM_ID ? CTF_PACKET_HEADER
                     : role < CTF_ROLE_CLOCK    ? CTF_PACKET_CONTEXT
                                                : CTF_EVENT_HEADER);
}

static bool check_role(const walk *self, const ctf_field *field, ctf_role role)
{
    const char *fault = NULL;
    if (!belongs_in(role, self->scope))
        fault = "has no place in this scope";
    else if (role == CTF_ROLE_MAGIC &&
             (field->size != 32 || field != ctf_child(self->scopes[CTF_PACKET_HEADER], 0)))
        fault = "must have 32 bits, and come first";
    else if (role == CTF_ROLE_UUID &&
             (field->type.length != sizeof(uuid_t) || !self->parser->layout->has_uuid))
        fault = "must have 16 bytes, and needs a `uuid` in the preamble";
    else if ((role == CTF_ROLE_CLOCK || role == CTF_ROLE_END_TIME) && !self->has_clock)
        fault = "needs a `default-clock-class-id`";
    return !fault ||
           ctf2_fail(self->parser, "a field with the role `%s` %s", ctf2_roles[role], fault);
}

static bool complete(const walk *self, ctf_field *field, const ctf_level *outer)
{
    for (ctf_role role = 1; field->role && role < CTF_ROLE_COUNT; role++) {
        if (ctf_field_has_role(field, role) && !check_role(self, field, role))
            return false;
    }
    walk asking = *self;
    asking.inside = outer;
    if (field->declaration && !resolve(&asking, field, field->declaration))
        return false;
    for (ctf_level here = {outer, field, 0}; here.child < ctf_child_count(field); here.child++) {
        if (!complete(self, ctf_child(field, here.child), &here))
            return false;
    }
    return true;
}

bool ctf2_complete_scope(ctf2_parser *parser, ctf_field *const *scopes, ctf_scope which,
                         bool has_clock)
{
    if (!scopes[which])
        return true;
    walk self = {parser, scopes, which, has_clock};
    bool is_valid = scopes[which]->type.kind == CTFCONV_STRUCTURE
                        ? complete(&self, scopes[which], NULL)
                        : ctf2_fail(parser, "this must be a structure");
    g_prefix_error(&parser->error, "%s: ", ctf2_origins[which]);
    return is_valid;
}
