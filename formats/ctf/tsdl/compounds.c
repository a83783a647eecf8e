/* Makes fields of structures and variants. */
#include "formats/ctf/tsdl/parser.h"

typedef struct {
    GPtrArray *fields;
    /* GNU bit fields share a unit, of the size of their type, for as long as they fit. */
    uint32_t unit_left;
    uint32_t gap;          /* before the first field */
    const char *true_name; /* of the next field, or NULL */
} gathering;

static void add_padding(gathering *members, uint32_t bits)
{
    if (members->fields->len == 0)
        members->gap += bits;
    else
        ((ctf_field *)members->fields->pdata[members->fields->len - 1])->gap_after += bits;
}

static bool narrow(tsdl_parser *parser, gathering *members, ctf_field *field,
                   const tsdl_value *width, bool is_padding)
{
    bool is_integer =
        field->type.kind == CTFCONV_INTEGER || field->type.kind == CTFCONV_ENUMERATION;
    if (!is_integer || width->kind != TSDL_NUMBER || width->is_negative ||
        width->magnitude > field->size || width->magnitude + is_padding == 0)
        return tsdl_fail(parser, width->place,
                         "a bit field must be an integer, and no wider than its type");
    uint32_t size = (uint32_t)width->magnitude;
    if (size == 0 || size > members->unit_left) {
        add_padding(members, members->unit_left);
        members->unit_left = size ? field->size : 0;
    } else {
        field->alignment = 1;
    }
    members->unit_left -= size;
    ctf_field_set_size(field, size);
    return true;
}

static bool take_member(tsdl_parser *parser, const tsdl_declarator *declarator, ctf_field *field,
                        void *data)
{
    gathering *members = data;
    /* In `unsigned int : 3`, the grammar takes `int` for the name. */
    bool is_padding =
        declarator->width && (!declarator->name || tsdl_is_c_type_word(declarator->name));
    tsdl_value declared_width = {.place = declarator->place,
                                 .magnitude = tsdl_declared(field)->width};
    const tsdl_value *width = declared_width.magnitude ? &declared_width : declarator->width;
    if (!width)
        members->unit_left = 0;
    else if (!narrow(parser, members, field, width, is_padding))
        return false;
    if (is_padding) {
        add_padding(members, field->size);
        return true;
    }

    if (!tsdl_check_name(parser, declarator))
        return false;
    tsdl_declaration *declaration = tsdl_redeclare(parser, field, declarator->place);
    declaration->name = ctfconv_arena_string(parser->layout->arena, declarator->name);
    declaration->true_name = g_steal_pointer(&members->true_name);
    declaration->is_character &= !width;
    /* The specification's own example of a packet context names its checksum's scheme so. */
    if (g_str_equal(declarator->name, "checksum") &&
        g_hash_table_contains(parser->scope->members, "checksum"))
        declaration->name = "checksum_scheme";
    if (!g_hash_table_add(parser->scope->members, (void *)declaration->name))
        return tsdl_fail(parser, declarator->place, "there is already a member named `%s`",
                         declarator->name);
    g_ptr_array_add(members->fields, field);
    return true;
}

/* A name loses one leading underscore, unless that would make it another member's. */
static const char *shown_name(const char *name, GHashTable *declared)
{
    const char *shorter = name;
    while (*shorter == '_' && g_hash_table_contains(declared, shorter + 1))
        shorter++;
    return *shorter == '_' ? name + 1 : name;
}

static void set_members(tsdl_parser *parser, ctf_field *compound, const gathering *gathered)
{
    ctfconv_member *members =
        ctfconv_arena_new0(parser->layout->arena, ctfconv_member, gathered->fields->len);
    for (guint i = 0; i < gathered->fields->len; i++) {
        const ctf_field *field = gathered->fields->pdata[i];
        const tsdl_declaration *declared = tsdl_declared(field);
        members[i] = (ctfconv_member){declared->true_name
                                          ?: shown_name(declared->name, parser->scope->members),
                                      &field->type};
    }
    compound->type.members = members;
    compound->type.member_count = gathered->fields->len;
    compound->gap_before = gathered->gap;
}

ctf_field *tsdl_make_compound(tsdl_parser *parser, const tsdl_type *type)
{
    bool is_structure = type->kind == TSDL_STRUCT;
    g_autoptr(GPtrArray) fields = g_ptr_array_new();
    gathering members = {.fields = fields};
    tsdl_scope scope = {.members = g_hash_table_new(g_str_hash, g_str_equal),
                        .identity = is_structure ? ++parser->structure_count : 0};

    tsdl_enter_scope(parser, &scope);
    const tsdl_statement *statement = type->body;
    for (; statement; statement = statement->next) {
        members.true_name =
            g_hash_table_lookup(parser->true_names, GUINT_TO_POINTER(statement->place));
        bool has_members = statement->kind == TSDL_DECLARATION && statement->declarators;
        if (!(has_members ? tsdl_declare(parser, statement, take_member, &members)
                          : tsdl_define(parser, statement)))
            break;
        members.unit_left *= is_structure;
    }
    ctf_field *compound = ctf_field_new(
        parser->layout, is_structure ? CTFCONV_STRUCTURE : CTFCONV_VARIANT, CTF_COMPOUND);
    tsdl_redeclare(parser, compound, type->place)->identity = scope.identity;
    set_members(parser, compound, &members);
    tsdl_leave_scope(parser);

    if (statement)
        return NULL;
    if (!is_structure && fields->len == 0)
        return tsdl_fail_null(parser, type->place, "a variant needs at least one option");
    return tsdl_close(parser, compound, type->place);
}
