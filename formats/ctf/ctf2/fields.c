/* Makes fields of field classes. Every reader here is given the field itself for its result. */
#include "formats/ctf/ctf2/parser.h"

#include "lib/model/range_map.h"

#include <stddef.h>
#include <string.h>

static bool read_size(ctf2_parser *parser, json_object *value, void *result)
{
    ctf_field *field = result;
    uint64_t size;
    if (!ctf2_read_unsigned(parser, value, &size))
        return false;
    if (size == 0 || size > CTF_MAX_BITS)
        return ctf2_fail(parser, "this must be from 1 to %d bits", CTF_MAX_BITS);
    if (field->type.kind == CTFCONV_FLOAT && size != 16 && size != 32 && size != 64 &&
        (size < 128 || size % 32))
        return ctf2_fail(parser, "no IEEE 754 number has this length");
    field->size = (uint32_t)size;
    field->exponent_size = size == 16 ? 5 : size == 32 ? 8 : 11;
    return true;
}

static bool read_byte_order(ctf2_parser *parser, json_object *value, void *result)
{
    int is_big;
    if (!ctf2_choose(parser, value, (const char *const[]){"little-endian", "big-endian", NULL},
                     &is_big))
        return false;
    ((ctf_field *)result)->byte_order = is_big ? CTF_BIG_ENDIAN : CTF_LITTLE_ENDIAN;
    return true;
}

static bool read_bit_order(ctf2_parser *parser, json_object *value, void *result)
{
    ctf_field *field = result;
    int is_last_first;
    if (!ctf2_choose(parser, value, (const char *const[]){"first-to-last", "last-to-first", NULL},
                     &is_last_first))
        return false;
    field->is_reversed = is_last_first != (field->byte_order == CTF_BIG_ENDIAN);
    return true;
}

static bool read_alignment(ctf2_parser *parser, json_object *value, void *result)
{
    uint64_t alignment;
    if (!ctf2_read_unsigned(parser, value, &alignment))
        return false;
    ((ctf_field *)result)->alignment = (uint32_t)alignment;
    return (__builtin_popcountll(alignment) == 1 && alignment <= CTF_MAX_ALIGNMENT) ||
           ctf2_fail(parser, "this must be a power of two, up to 2^30");
}

static bool read_base(ctf2_parser *parser, json_object *value, void *result)
{
    uint64_t base;
    if (!ctf2_read_unsigned(parser, value, &base))
        return false;
    ((ctf_field *)result)->type.base = (uint8_t)base;
    return base == 2 || base == 8 || base == 10 || base == 16 ||
           ctf2_fail(parser, "this must be 2, 8, 10 or 16");
}

static bool read_mappings(ctf2_parser *parser, json_object *value, void *result)
{
    return ctf2_read_mappings(parser, value, result);
}

static bool read_roles(ctf2_parser *parser, json_object *value, void *result)
{
    ctf_field *field = result;
    if (!ctf2_expect(parser, value, json_type_array))
        return false;
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        int index;
        if (!ctf2_choose(parser, json_object_array_get_idx(value, i), ctf2_roles + 1, &index))
            return false;
        ctf_role role = (ctf_role)index + 1;
        if ((role == CTF_ROLE_UUID) != (field->type.kind == CTFCONV_BLOB) || field->size > 64)
            return ctf2_fail(parser, "this kind of field can't have the role `%s`",
                             ctf2_roles[role]);
        if (!field->role)
            field->role = role;
        else if (role != field->role)
            field->more_roles |= (uint16_t)(1u << role);
    }
    return true;
}

static bool read_encoding(ctf2_parser *parser, json_object *value, void *result)
{
    ctf_field *field = result;
    int index;
    if (!ctf2_choose(
            parser, value,
            (const char *const[]){"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", NULL},
            &index))
        return false;
    field->unit_size = (uint8_t)((index + 1) / 2 * 2);
    field->byte_order = index % 2 ? CTF_LITTLE_ENDIAN : CTF_BIG_ENDIAN;
    return true;
}

static bool read_length(ctf2_parser *parser, json_object *value, void *result)
{
    ctfconv_type *type = result;
    type->has_fixed_length = true;
    return ctf2_read_unsigned(parser, value, &type->length);
}

static bool read_origin(ctf2_parser *parser, json_object *value, void *result)
{
    return ctf2_choose(parser, value, ctf2_origins, result);
}

static bool read_path(ctf2_parser *parser, json_object *value, void *result)
{
    ctf2_location *location = result;
    if (!ctf2_expect(parser, value, json_type_array))
        return false;
    location->length = json_object_array_length(value);
    location->path = ctfconv_arena_new0(parser->layout->arena, const char *, location->length);
    for (size_t i = 0; i < location->length; i++) {
        json_object *step = json_object_array_get_idx(value, i);
        if (step && !ctf2_read_text(parser, step, &location->path[i]))
            return false;
    }
    return (location->length > 0 && location->path[location->length - 1]) ||
           ctf2_fail(parser, "this must end with a name");
}

static bool read_location(ctf2_parser *parser, json_object *value, void *result)
{
    static const ctf2_property properties[] = {
        {"origin", read_origin, offsetof(ctf2_location, origin)},
        {"path", read_path, 0, true},
        {0}};
    ctf2_location *location = ctfconv_arena_new0(parser->layout->arena, ctf2_location, 1);
    location->origin = -1;
    ((ctf_field *)result)->declaration = location;
    return ctf2_read_object(parser, value, CTF2_LISTS(properties), location);
}

static bool read_presence(ctf2_parser *parser, json_object *value, void *result)
{
    ctf_field *field = result;
    ctfconv_mapping *present = ctfconv_arena_new0(parser->layout->arena, ctfconv_mapping, 1);
    field->type.mappings = present;
    field->type.mapping_count = 1;
    return ctf2_read_ranges(parser, value, present, (ctf2_location *)field->declaration);
}

/* A structure's member, or a variant's option. */
typedef struct {
    ctfconv_member member;
    json_object *ranges;
    const char *attributes;
} child;

static bool read_child(ctf2_parser *parser, json_object *value, ctf_field *parent, size_t index,
                       GHashTable *names)
{
    static const ctf2_property of_member[] = {
        {"name", ctf2_read_text, offsetof(child, member.name), true}, {0}};
    static const ctf2_property of_option[] = {
        {"name", ctf2_read_text, offsetof(child, member.name)},
        {"selector-field-ranges", ctf2_read_later, offsetof(child, ranges), true},
        {0}};
    static const ctf2_property of_both[] = {
        {"field-class", ctf2_read_field, offsetof(child, member.type), true},
        {"attributes", ctf2_read_attributes, offsetof(child, attributes)},
        {"extensions", ctf2_read_extensions},
        {0},
    };
    bool is_option = parent->type.kind == CTFCONV_VARIANT;
    child found = {0};
    if (!ctf2_read_object(parser, value, CTF2_LISTS(is_option ? of_option : of_member, of_both),
                          &found) ||
        (is_option &&
         !ctf2_read_ranges(parser, found.ranges, (ctfconv_mapping *)&parent->type.mappings[index],
                           (ctf2_location *)parent->declaration))) {
        g_prefix_error(&parser->error, "%s: ", found.member.name ? found.member.name : "?");
        return false;
    }
    if (found.member.name && !g_hash_table_add(names, (void *)found.member.name))
        return ctf2_fail(parser, "two have the name `%s`", found.member.name);
    if (!found.member.name)
        found.member.name = ctfconv_arena_printf(parser->layout->arena, "%zu", index);
    ((ctfconv_member *)parent->type.members)[index] = found.member;
    return true;
}

static bool read_children(ctf2_parser *parser, json_object *value, void *result)
{
    ctfconv_type *type = result;
    if (!ctf2_expect(parser, value, json_type_array))
        return false;
    type->member_count = json_object_array_length(value);
    type->members = ctfconv_arena_new0(parser->layout->arena, ctfconv_member, type->member_count);
    if (type->kind == CTFCONV_VARIANT) {
        type->mapping_count = type->member_count;
        type->mappings =
            ctfconv_arena_new0(parser->layout->arena, ctfconv_mapping, type->member_count);
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < type->member_count; i++) {
        if (!read_child(parser, json_object_array_get_idx(value, i), result, i, names))
            return false;
    }
    if (type->kind == CTFCONV_VARIANT && (type->member_count == 0 || range_map_has_overlap(type)))
        return ctf2_fail(parser, "there must be at least one, and no two for the same value");
    return true;
}

#define PROPERTIES(name, ...) static const ctf2_property name[] = {__VA_ARGS__, {0}}
#define ELEMENT offsetof(ctf_field, type.element)

PROPERTIES(any, {"type", ctf2_skip_text},
           {"attributes", ctf2_read_attributes, offsetof(ctf_field, type.attributes)},
           {"extensions", ctf2_read_extensions});
PROPERTIES(bits, {"length", read_size, 0, true}, {"byte-order", read_byte_order, 0, true},
           {"bit-order", read_bit_order}, {"alignment", read_alignment});
PROPERTIES(integer, {"preferred-display-base", read_base}, {"mappings", read_mappings});
PROPERTIES(roles, {"roles", read_roles});
PROPERTIES(flags, {"flags", read_mappings, 0, true});
PROPERTIES(text, {"encoding", read_encoding});
PROPERTIES(blob, {"media-type", ctf2_skip_text});
PROPERTIES(fixed, {"length", read_length, 0, true});
PROPERTIES(dynamic, {"length-field-location", read_location, 0, true});
PROPERTIES(aligned, {"minimum-alignment", read_alignment});
PROPERTIES(members, {"member-classes", read_children});
PROPERTIES(array, {"element-field-class", ctf2_read_field, ELEMENT, true});
PROPERTIES(selected, {"selector-field-location", read_location, 0, true});
PROPERTIES(optional, {"field-class", ctf2_read_field, ELEMENT, true},
           {"selector-field-ranges", read_presence});
PROPERTIES(variant, {"options", read_children, 0, true});

static const struct field_class {
    const char *name;
    ctfconv_kind kind;
    ctf_storage storage;
    const ctf2_property *lists[5];
    bool is_signed;
} field_classes[] = {
    {"structure", CTFCONV_STRUCTURE, CTF_COMPOUND, {members, any, aligned}},
    {"fixed-length-unsigned-integer", CTFCONV_INTEGER, CTF_BITS, {bits, any, integer, roles}},
    {"fixed-length-signed-integer", CTFCONV_INTEGER, CTF_BITS, {bits, any, integer}, true},
    {"variable-length-unsigned-integer", CTFCONV_INTEGER, CTF_VARIABLE, {any, integer, roles}},
    {"variable-length-signed-integer", CTFCONV_INTEGER, CTF_VARIABLE, {any, integer}, true},
    {"fixed-length-bit-array", CTFCONV_BIT_MAP, CTF_BITS, {bits, any}},
    {"fixed-length-bit-map", CTFCONV_BIT_MAP, CTF_BITS, {bits, any, flags}},
    {"fixed-length-boolean", CTFCONV_BOOLEAN, CTF_BITS, {bits, any}},
    {"fixed-length-floating-point-number", CTFCONV_FLOAT, CTF_BITS, {bits, any}},
    {"null-terminated-string", CTFCONV_STRING, CTF_TERMINATED, {any, text}},
    {"static-length-string", CTFCONV_STRING, CTF_COUNTED, {fixed, any, text}},
    {"dynamic-length-string", CTFCONV_STRING, CTF_COUNTED, {dynamic, any, text}},
    {"static-length-blob", CTFCONV_BLOB, CTF_COUNTED, {fixed, any, blob, roles}},
    {"dynamic-length-blob", CTFCONV_BLOB, CTF_COUNTED, {dynamic, any, blob}},
    {"static-length-array", CTFCONV_ARRAY, CTF_COMPOUND, {fixed, array, any, aligned}},
    {"dynamic-length-array", CTFCONV_ARRAY, CTF_COMPOUND, {dynamic, array, any, aligned}},
    {"optional", CTFCONV_OPTIONAL, CTF_COMPOUND, {selected, optional, any}},
    {"variant", CTFCONV_VARIANT, CTF_COMPOUND, {selected, variant, any}},
};

static bool make_field(ctf2_parser *parser, json_object *object, const struct field_class *class,
                       ctf_field **result)
{
    ctf_field *field = *result = ctf_field_new(parser->layout, class->kind, class->storage);
    field->type.is_signed = class->is_signed;
    field->type.base = class->kind == CTFCONV_BIT_MAP ? 16 : 10;
    if (!ctf2_read_object(parser, object, class->lists, field))
        return false;
    if (class->storage == CTF_BITS)
        ctf_field_set_size(field, field->size);
    /* As a clock's reading it may be short, so it counts as less than a whole one. */
    if (class->storage == CTF_VARIABLE) {
        field->size = 63;
        field->type.size = 64;
    }
    ctf_field_close(field);
    return field->depth <= CTF_MAX_DEPTH ||
           ctf2_fail(parser, "types are nested deeper than the limit of %d", CTF_MAX_DEPTH);
}

bool ctf2_read_field(ctf2_parser *parser, json_object *value, void *result)
{
    bool is_alias = json_object_is_type(value, json_type_string);
    const ctf_field *original =
        is_alias ? g_hash_table_lookup(parser->aliases, json_object_get_string(value)) : NULL;
    if (parser->layout->field_count + (original ? original->weight : 1) > CTF_MAX_FIELDS)
        return ctf2_fail(parser, "the types expand to more than the limit of %d fields",
                         CTF_MAX_FIELDS);
    if (is_alias && !original)
        return ctf2_fail(parser, "no alias is named `%s`", json_object_get_string(value));
    if (is_alias) {
        *(ctf_field **)result = ctf_field_copy(parser->layout, original);
        return true;
    }

    const char *type = json_object_get_string(json_object_object_get(value, "type"));
    if (!type)
        return ctf2_fail(parser, "this must be an alias, or an object with a `type`");
    for (size_t i = 0; i < G_N_ELEMENTS(field_classes); i++) {
        if (strcmp(field_classes[i].name, type) == 0)
            return make_field(parser, value, &field_classes[i], result);
    }
    return ctf2_fail(parser, "the type `%s` is unknown", type);
}
