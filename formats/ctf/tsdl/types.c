/* Named types, and what a declarator does to a type. */
#include "formats/ctf/tsdl/parser.h"

#include <string.h>

bool tsdl_check_name(tsdl_parser *parser, const tsdl_declarator *declarator)
{
    const char *name = declarator->name;
    if (!name)
        return tsdl_fail(parser, declarator->place, "a name is missing");
    if (tsdl_is_keyword(name) && !parser->is_draft)
        return tsdl_fail(parser, declarator->place, "`%s` is a keyword; write `_%s`", name, name);
    return true;
}

static bool is_within_limits(tsdl_parser *parser, size_t more_fields, tsdl_place place)
{
    if (parser->layout->field_count + more_fields <= CTF_MAX_FIELDS)
        return true;
    return tsdl_fail(parser, place, "the types expand to more than the limit of %d fields",
                     CTF_MAX_FIELDS);
}

ctf_field *tsdl_close(tsdl_parser *parser, ctf_field *field, tsdl_place place)
{
    ctf_field_close(field);
    if (field->depth > CTF_MAX_DEPTH)
        return tsdl_fail_null(parser, place, "types are nested deeper than the limit of %d",
                              CTF_MAX_DEPTH);
    return is_within_limits(parser, 0, place) ? field : NULL;
}

static ctf_field *copy(tsdl_parser *parser, const ctf_field *field, tsdl_place place)
{
    return is_within_limits(parser, field->weight, place) ? ctf_field_copy(parser->layout, field)
                                                          : NULL;
}

static bool add_name(tsdl_parser *parser, const char *name, ctf_field *field, tsdl_place place)
{
    tsdl_scope *scope = parser->scope;
    if (!scope->types)
        scope->types = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_insert(scope->types, g_strdup(name), field))
        return tsdl_fail(parser, place, "the type `%s` is already defined", name);
    return tsdl_check_references(parser, field);
}

/* `const` changes nothing, unless a name was defined with it. */
const ctf_field *tsdl_find_type(const tsdl_parser *parser, const char *name)
{
    for (const tsdl_scope *scope = parser->scope; scope; scope = scope->outer) {
        const ctf_field *field = scope->types ? g_hash_table_lookup(scope->types, name) : NULL;
        if (field)
            return field;
    }
    g_autoptr(GString) plain = g_string_new(name);
    bool was_const =
        g_string_replace(plain, "const ", "", 0) + g_string_replace(plain, " const", "", 0) > 0;
    return was_const ? tsdl_find_type(parser, plain->str) : NULL;
}

/* A pointer is only what a typealias made it, so its stars are part of the type's name. */
static ctf_field *make_named(tsdl_parser *parser, const tsdl_type *type, unsigned stars)
{
    g_autoptr(GString) name = g_string_new(type->name);
    while (stars-- > 0)
        g_string_append(name, " *");
    if (strcmp(name->str, "string") == 0)
        return tsdl_make_braced(parser, type);

    const ctf_field *original = tsdl_find_type(parser, name->str);
    if (!original)
        return tsdl_fail_null(parser, type->place, "the type `%s` is not defined", name->str);
    return copy(parser, original, type->place);
}

static ctf_field *make_specified(tsdl_parser *parser, const tsdl_type *type, unsigned stars)
{
    if (type->kind == TSDL_NAMED)
        return make_named(parser, type, stars);
    if (stars > 0)
        return tsdl_fail_null(parser, type->place,
                              "a pointer needs a typealias that gives its layout");
    if (type->kind == TSDL_BRACED)
        return tsdl_make_braced(parser, type);
    return type->kind == TSDL_ENUM ? tsdl_make_enumeration(parser, type)
                                   : tsdl_make_compound(parser, type);
}

/* `align(N)` and `<tag>`. */
static bool apply_suffixes(tsdl_parser *parser, const tsdl_type *type, ctf_field *field)
{
    uint32_t alignment = 1;
    tsdl_statement attribute = {.name = "align", .value = type->alignment};
    if (type->alignment && !tsdl_read_alignment(parser, &attribute, &alignment))
        return false;
    field->alignment = MAX(field->alignment, alignment);
    if (type->tag && field->type.kind != CTFCONV_VARIANT)
        return tsdl_fail(parser, type->place, "only a variant can have a tag");
    return !type->tag || tsdl_refer(parser, field, type->tag);
}

ctf_field *tsdl_make_array(tsdl_parser *parser, ctf_field *element, const tsdl_value *length)
{
    bool is_text = tsdl_declared(element)->is_character;
    ctf_field *array = is_text ? ctf_field_new(parser->layout, CTFCONV_STRING, CTF_COUNTED)
                               : ctf_field_new(parser->layout, CTFCONV_ARRAY, CTF_COMPOUND);
    array->type.element = is_text ? NULL : &element->type;
    tsdl_redeclare(parser, array, length->place);
    if (length->kind == TSDL_STRING || length->is_negative)
        return tsdl_fail_null(
            parser, length->place,
            "a length must be the name of a field, or a number that isn't negative");
    array->type.has_fixed_length = length->kind == TSDL_NUMBER;
    array->type.length = length->magnitude;
    const ctf_field *length_type =
        length->kind == TSDL_PATH && parser->is_draft ? tsdl_find_type(parser, length->text) : NULL;
    if (length_type ? !tsdl_give_length(parser, array, ctf_field_copy(parser->layout, length_type))
                    : length->kind == TSDL_PATH && !tsdl_refer(parser, array, length))
        return NULL;
    return tsdl_close(parser, array, length->place);
}

/* As in C, the first length is the outermost array's. */
static ctf_field *apply_lengths(tsdl_parser *parser, ctf_field *field, const tsdl_value *first)
{
    g_autoptr(GSList) reversed = NULL;
    for (const tsdl_value *length = first; length; length = length->next)
        reversed = g_slist_prepend(reversed, (void *)length);
    for (const GSList *each = reversed; each && field; each = each->next)
        field = tsdl_make_array(parser, field, each->data);
    return field;
}

static ctf_field *make_base(tsdl_parser *parser, const tsdl_type *type, unsigned stars)
{
    ctf_field *field = make_specified(parser, type, stars);
    if (!field || !apply_suffixes(parser, type, field))
        return NULL;
    bool names_itself = type->name && type->kind != TSDL_NAMED && type->kind != TSDL_BRACED;
    if (!names_itself)
        return field;
    return add_name(parser, type->name, field, type->place) ? copy(parser, field, type->place)
                                                            : NULL;
}

ctf_field *tsdl_make_field(tsdl_parser *parser, const tsdl_type *type)
{
    return make_base(parser, type, 0);
}

bool tsdl_declare(tsdl_parser *parser, const tsdl_statement *statement, tsdl_taker take, void *data)
{
    /*
     * A body is read once, since it may define names, and copied for each declarator but the last.
     */
    ctf_field *base = NULL;
    for (const tsdl_declarator *declarator = statement->declarators; declarator;
         declarator = declarator->next) {
        if (!base || declarator->stars || statement->type->kind == TSDL_NAMED)
            base = make_base(parser, statement->type, declarator->stars);
        ctf_field *field = base && declarator->next ? copy(parser, base, declarator->place) : base;
        field = apply_lengths(parser, field, declarator->lengths.first);
        if (!field || !take(parser, declarator, field, data))
            return false;
    }
    return true;
}

/* `start` is the words that begin the name, or NULL. */
static bool take_typedef(tsdl_parser *parser, const tsdl_declarator *declarator, ctf_field *field,
                         void *start)
{
    if (declarator->width)
        return tsdl_fail(parser, declarator->place, "only a member can be a bit field");
    if (start && !parser->is_draft)
        return tsdl_fail(parser, declarator->place,
                         "only a typealias can give a name of several words");
    g_autofree char *name =
        g_strconcat(start ? start : "", start ? " " : "", declarator->name, NULL);
    return tsdl_check_name(parser, declarator) && add_name(parser, name, field, declarator->place);
}

/* In CTF 1.6, `typedef A B C;` names `A` "B C" if "A B" is no type. */
static bool define_typedef(tsdl_parser *parser, tsdl_statement statement)
{
    tsdl_type type = *statement.type;
    g_autofree char *words =
        g_strdup(parser->is_draft && type.kind == TSDL_NAMED && !statement.name ? type.name : "");
    for (char *blank; (blank = strrchr(words, ' ')) && !tsdl_find_type(parser, words);
         type.name = words) {
        *blank = '\0';
        statement.name = statement.type->name + (blank + 1 - words);
    }
    statement.type = &type;
    return tsdl_declare(parser, &statement, take_typedef, (void *)statement.name);
}

static bool take_typealias(tsdl_parser *parser, const tsdl_declarator *declarator, ctf_field *field,
                           void *name)
{
    if (tsdl_is_keyword(name) && !tsdl_is_c_type_word(name))
        return tsdl_fail(parser, declarator->place, "`%s` is a keyword", (const char *)name);
    return add_name(parser, name, field, declarator->place);
}

bool tsdl_define(tsdl_parser *parser, const tsdl_statement *statement)
{
    if (statement->kind == TSDL_TYPEDEF)
        return define_typedef(parser, *statement);
    if (statement->kind == TSDL_TYPEALIAS)
        return tsdl_declare(parser, statement, take_typealias, (void *)statement->name);
    if (statement->kind == TSDL_ASSIGNMENT)
        return tsdl_fail(parser, statement->place, "no attribute can be set here");
    if (statement->declarators)
        return tsdl_fail(parser, statement->place,
                         "a field can only be declared in a structure or variant");
    return tsdl_make_field(parser, statement->type) != NULL;
}
