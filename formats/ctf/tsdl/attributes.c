/* Reads the `name = value;` statements of a block or a type, as a table directs. */
#include "formats/ctf/tsdl/parser.h"

#include <string.h>

static bool read_statement(tsdl_parser *parser, const tsdl_statement *statement,
                           const tsdl_attribute *attributes, void *results, unsigned *given)
{
    /* In CTF 1.6 a block can be within another. It is read as an attribute with its name. */
    bool is_block = parser->is_draft && statement->kind == TSDL_DECLARATION &&
                    statement->type->kind == TSDL_BRACED;
    if (is_block)
        return read_statement(parser,
                              &(tsdl_statement){NULL, statement->place, TSDL_ASSIGNMENT,
                                                statement->type->name, .type = statement->type},
                              attributes, results, given);
    if (statement->kind != TSDL_ASSIGNMENT)
        return tsdl_define(parser, statement);
    for (unsigned i = 0; attributes[i].name; i++) {
        if (strcmp(attributes[i].name, statement->name) != 0)
            continue;
        if (*given & 1u << i)
            return tsdl_fail(parser, statement->place, "`%s` is given twice", statement->name);
        *given |= 1u << i;
        return attributes[i].read(parser, statement, (char *)results + attributes[i].offset);
    }
    tsdl_warn_unknown(parser, statement);
    return true;
}

bool tsdl_read_attributes(tsdl_parser *parser, const tsdl_type *braced,
                          const tsdl_attribute *attributes, void *results, unsigned *given)
{
    unsigned found = 0;
    tsdl_scope scope = {0};
    tsdl_enter_scope(parser, &scope);
    const tsdl_statement *statement = braced->body;
    while (statement && read_statement(parser, statement, attributes, results, &found))
        statement = statement->next;
    tsdl_leave_scope(parser);
    if (statement)
        return false;

    for (unsigned i = 0; attributes[i].name; i++) {
        if (attributes[i].is_required && !(found & 1u << i))
            return tsdl_fail(parser, braced->place, "this `%s` has no `%s`", braced->name,
                             attributes[i].name);
    }
    if (given)
        *given = found;
    return true;
}

static bool must_be(tsdl_parser *parser, const tsdl_statement *attribute, const char *what)
{
    return tsdl_fail(parser, attribute->value ? attribute->value->place : attribute->place,
                     "`%s` must be %s", attribute->name, what);
}

static bool is_number(const tsdl_value *value)
{
    return value && value->kind == TSDL_NUMBER;
}

bool tsdl_read_unsigned(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    if (!is_number(attribute->value) || attribute->value->is_negative)
        return must_be(parser, attribute, "a number that isn't negative");
    *(uint64_t *)result = attribute->value->magnitude;
    return true;
}

bool tsdl_read_signed(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    const tsdl_value *value = attribute->value;
    if (!is_number(value) || value->magnitude > (uint64_t)INT64_MAX + value->is_negative)
        return must_be(parser, attribute, "a signed 64-bit number");
    *(int64_t *)result = (int64_t)tsdl_bits(value);
    return true;
}

bool tsdl_read_alignment(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    const tsdl_value *value = attribute->value;
    if (!is_number(value) || value->is_negative || __builtin_popcountll(value->magnitude) != 1 ||
        value->magnitude > CTF_MAX_ALIGNMENT)
        return must_be(parser, attribute, "a power of two, up to 2^30");
    *(uint32_t *)result = (uint32_t)value->magnitude;
    return true;
}

/* A list of these ends with one that has no word. */
typedef struct {
    const char *word;
    int meaning;
} choice;

static bool read_choice(tsdl_parser *parser, const tsdl_statement *attribute, const choice *choices,
                        int *result)
{
    const tsdl_value *value = attribute->value;
    char digits[3] = "";
    if (is_number(value) && !value->is_negative && value->magnitude < 100) {
        digits[0] = (char)('0' + value->magnitude / 10);
        digits[1] = (char)('0' + value->magnitude % 10);
    }
    const char *word = value && value->text ? value->text : digits + (digits[0] == '0');
    for (const choice *each = choices; each->word; each++) {
        if (strcmp(each->word, word) == 0) {
            *result = each->meaning;
            return true;
        }
    }
    g_autoptr(GString) words = g_string_new("one of:");
    for (const choice *each = choices; each->word; each++)
        g_string_append_printf(words, "%s %s", each == choices ? "" : ",", each->word);
    return must_be(parser, attribute, words->str);
}

bool tsdl_read_boolean(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const choice choices[] = {
        {"0", false},   {"1", true}, {"false", false}, {"true", true}, {"FALSE", false},
        {"TRUE", true}, {0}};
    if (attribute->value && attribute->value->kind == TSDL_STRING)
        return must_be(parser, attribute, "true or false, without quotes");
    return read_choice(parser, attribute, choices, result);
}

bool tsdl_read_byte_order(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const choice choices[] = {{"le", CTF_LITTLE_ENDIAN},
                                     {"be", CTF_BIG_ENDIAN},
                                     {"network", CTF_BIG_ENDIAN},
                                     {"native", CTF_NATIVE},
                                     {0}};
    return read_choice(parser, attribute, choices, result);
}

bool tsdl_read_base(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const choice choices[] = {
        {"10", 10},  {"decimal", 10}, {"dec", 10}, {"d", 10},
        {"i", 10},   {"u", 10},       {"16", 16},  {"hexadecimal", 16},
        {"hex", 16}, {"x", 16},       {"X", 16},   {"p", 16},
        {"8", 8},    {"octal", 8},    {"oct", 8},  {"o", 8},
        {"2", 2},    {"binary", 2},   {"b", 2},    {0},
    };
    return read_choice(parser, attribute, choices, result);
}

bool tsdl_read_encoding(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const choice choices[] = {
        {"none", false}, {"UTF8", true},  {"utf8", true},  {"UTF-8", true},
        {"utf-8", true}, {"ASCII", true}, {"ascii", true}, {0}};
    return read_choice(parser, attribute, choices, result);
}

bool tsdl_read_text(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    if (!attribute->value || !attribute->value->text)
        return must_be(parser, attribute, "a string");
    *(const char **)result = ctfconv_arena_string(parser->layout->arena, attribute->value->text);
    return true;
}

bool tsdl_read_uuid(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    uuid_t uuid;
    if (!attribute->value || !attribute->value->text ||
        uuid_parse(attribute->value->text, uuid) != 0)
        return must_be(parser, attribute,
                       "a string such as \"01234567-89ab-cdef-0123-456789abcdef\"");
    char *text = ctfconv_arena_allocate(parser->layout->arena, UUID_STR_LEN);
    uuid_unparse_lower(uuid, text);
    *(const char **)result = text;
    return true;
}

bool tsdl_read_type(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    const tsdl_value *name = attribute->value;
    if (name && (name->kind != TSDL_PATH || !parser->is_draft))
        return must_be(parser, attribute, "a type, assigned with `:=`");
    *(ctf_field **)result = tsdl_make_field(
        parser, name ? &(tsdl_type){name->place, TSDL_NAMED, name->text} : attribute->type);
    return *(ctf_field **)result;
}

bool tsdl_read_scope(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    return tsdl_read_type(parser, attribute, result) &&
           ((*(ctf_field **)result)->type.kind == CTFCONV_STRUCTURE ||
            must_be(parser, attribute, "a structure"));
}
