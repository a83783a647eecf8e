/* Makes fields of integers, floats, strings and enumerations. */
#include "formats/ctf/tsdl/parser.h"

#include <stddef.h>
#include <string.h>

typedef struct {
    uint64_t size, exponent, mantissa;
    uint32_t alignment;
    int is_signed, byte_order, base, is_text;
    const char *clock;
} properties;

#define AT(member) offsetof(properties, member)

static bool read_clock_name(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    const char *path = attribute->value && attribute->value->text ? attribute->value->text : "";
    g_auto(GStrv) words = g_strsplit(path, ".", 4);
    if (g_strv_length(words) != 3 || strcmp(words[0], "clock") != 0 ||
        strcmp(words[2], "value") != 0)
        return tsdl_fail(parser, attribute->place, "`map` must be clock.NAME.value");
    *(const char **)result = ctfconv_arena_string(parser->layout->arena, words[1]);
    return true;
}

static ctf_field *make_number(tsdl_parser *parser, const tsdl_type *type, ctfconv_kind kind,
                              const properties *given)
{
    if (given->size == 0 || given->size > CTF_MAX_BITS)
        return tsdl_fail_null(parser, type->place, "the size of a number must be from 1 to %d bits",
                              CTF_MAX_BITS);
    ctf_field *field = ctf_field_new(parser->layout, kind, CTF_BITS);
    field->alignment = given->alignment ? given->alignment : given->size % 8 ? 1 : 8;
    field->byte_order = (ctf_byte_order)given->byte_order;
    field->exponent_size = (uint8_t)given->exponent;
    field->type.is_signed = given->is_signed;
    field->type.base = (uint8_t)given->base;
    ctf_field_set_size(field, (uint32_t)given->size);

    tsdl_declaration *declaration = tsdl_redeclare(parser, field, type->place);
    declaration->clock = given->clock;
    declaration->is_character = given->is_text && field->size == 8 && field->alignment == 8;
    return field;
}

/* The lexer then knows the same text when it comes again. */
static ctf_field *remember(tsdl_parser *parser, const tsdl_type *type, ctf_field *integer)
{
    enum { LONGEST = 200, MOST = 1000 };
    const char *start = parser->text->start + type->place,
               *end = memchr(start, '}', strnlen(start, LONGEST));
    if (integer && end && g_hash_table_size(parser->integers) < MOST)
        g_hash_table_insert(parser->integers, g_strndup(start, (size_t)(end + 1 - start)),
                            ctf_field_copy(parser->layout, integer));
    return integer;
}

static ctf_field *make_integer(tsdl_parser *parser, const tsdl_type *type)
{
    static const tsdl_attribute attributes[] = {
        {"size", tsdl_read_unsigned, AT(size), true},
        {"align", tsdl_read_alignment, AT(alignment)},
        {"signed", tsdl_read_boolean, AT(is_signed)},
        {"encoding", tsdl_read_encoding, AT(is_text)},
        {"base", tsdl_read_base, AT(base)},
        {"byte_order", tsdl_read_byte_order, AT(byte_order)},
        {"map", read_clock_name, AT(clock)},
        {0},
    };
    if (type->known) {
        ctf_field *field = ctf_field_copy(parser->layout, type->known);
        tsdl_redeclare(parser, field, type->place);
        return field;
    }
    properties given = {.base = 10};
    return tsdl_read_attributes(parser, type, attributes, &given, NULL)
               ? remember(parser, type, make_number(parser, type, CTFCONV_INTEGER, &given))
               : NULL;
}

/* `mant_dig` counts the implied leading digit, and so makes up for the sign. */
static ctf_field *make_float(tsdl_parser *parser, const tsdl_type *type)
{
    static const tsdl_attribute attributes[] = {
        {"exp_dig", tsdl_read_unsigned, AT(exponent), true},
        {"mant_dig", tsdl_read_unsigned, AT(mantissa), true},
        {"align", tsdl_read_alignment, AT(alignment)},
        {"byte_order", tsdl_read_byte_order, AT(byte_order)},
        {0},
    };
    properties given = {.base = 10};
    if (!tsdl_read_attributes(parser, type, attributes, &given, NULL))
        return NULL;
    if (given.exponent < 2 || given.exponent > 64 || given.mantissa < 2 ||
        given.mantissa > CTF_MAX_BITS)
        return tsdl_fail_null(parser, type->place,
                              "no IEEE 754 number has this `exp_dig` and `mant_dig`");
    given.size = given.exponent + given.mantissa;
    return make_number(parser, type, CTFCONV_FLOAT, &given);
}

static ctf_field *make_string(tsdl_parser *parser, const tsdl_type *type)
{
    static const tsdl_attribute attributes[] = {{"encoding", tsdl_read_encoding, AT(is_text)}, {0}};
    if (!tsdl_read_attributes(parser, type, attributes, &(properties){0}, NULL))
        return NULL;
    ctf_field *field = ctf_field_new(parser->layout, CTFCONV_STRING, CTF_TERMINATED);
    tsdl_redeclare(parser, field, type->place);
    return field;
}

ctf_field *tsdl_make_braced(tsdl_parser *parser, const tsdl_type *type)
{
    static const struct {
        const char *keyword;
        ctf_field *(*make)(tsdl_parser *, const tsdl_type *);
    } makers[] = {
        {"integer", make_integer}, {"string", make_string}, {"floating_point", make_float}};
    for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
        if (strcmp(makers[i].keyword, type->name) == 0)
            return makers[i].make(parser, type);
    }
    if (parser->is_draft)
        return tsdl_make_draft_type(parser, type);
    return tsdl_fail_null(parser, type->place, "`%s { }` is not a kind of type", type->name);
}

/* `*range` comes in as the previous enumerator's. */
static bool read_range(tsdl_parser *parser, const tsdl_enumerator *enumerator, bool is_signed,
                       ctfconv_range *range)
{
    const tsdl_value *lower = enumerator->lower, *upper = enumerator->upper;
    if (!lower) {
        range->lower = ++range->upper;
        return true;
    }
    if (lower->kind != TSDL_NUMBER || upper->kind != TSDL_NUMBER)
        return tsdl_fail(parser, lower->place, "the value of `%s` must be a number",
                         enumerator->label);
    *range = (ctfconv_range){tsdl_bits(lower), tsdl_bits(upper)};
    if (is_signed ? (int64_t)range->lower > (int64_t)range->upper : range->lower > range->upper)
        return tsdl_fail(parser, lower->place, "the range of `%s` ends before it begins",
                         enumerator->label);
    return true;
}

/* A label that is given several times has one mapping, with several ranges. */
static bool read_mappings(tsdl_parser *parser, const tsdl_enumerator *first, ctfconv_type *type)
{
    ctfconv_arena *arena = parser->layout->arena;
    size_t count = 0;
    for (const tsdl_enumerator *each = first; each; each = each->next)
        count++;
    ctfconv_mapping *mappings = ctfconv_arena_new0(arena, ctfconv_mapping, count);
    type->mappings = mappings;

    g_autoptr(GHashTable) by_label = g_hash_table_new(g_str_hash, g_str_equal);
    for (const tsdl_enumerator *each = first; each; each = each->next) {
        ctfconv_mapping *mapping = g_hash_table_lookup(by_label, each->label);
        if (!mapping) {
            mapping = &mappings[type->mapping_count++];
            mapping->label = ctfconv_arena_string(arena, each->label);
            g_hash_table_insert(by_label, (void *)mapping->label, mapping);
        }
        mapping->range_count++;
    }
    for (size_t i = 0; i < type->mapping_count; i++) {
        mappings[i].ranges = ctfconv_arena_new0(arena, ctfconv_range, mappings[i].range_count);
        mappings[i].range_count = 0;
    }

    ctfconv_range range = {0, UINT64_MAX};
    for (const tsdl_enumerator *each = first; each; each = each->next) {
        if (!read_range(parser, each, type->is_signed, &range))
            return false;
        ctfconv_mapping *mapping = g_hash_table_lookup(by_label, each->label);
        ((ctfconv_range *)mapping->ranges)[mapping->range_count++] = range;
    }
    return true;
}

ctf_field *tsdl_make_enumeration(tsdl_parser *parser, const tsdl_type *type)
{
    /* CTF 1.6 leaves an undeclared container to the C compiler. */
    bool is_left_to_c = parser->is_draft && type->container->kind == TSDL_NAMED &&
                        strcmp(type->container->name, "int") == 0 && !tsdl_find_type(parser, "int");
    ctf_field *field = is_left_to_c
                           ? make_number(parser, type, CTFCONV_INTEGER,
                                         &(properties){.size = 32, .is_signed = true, .base = 10})
                           : tsdl_make_field(parser, type->container);
    if (!field || field->type.kind != CTFCONV_INTEGER)
        return tsdl_fail_null(parser, type->place,
                              "an enumeration must be stored in an integer of up to 64 bits");
    field->type.kind = CTFCONV_ENUMERATION;
    return read_mappings(parser, type->enumerators, &field->type) ? field : NULL;
}
