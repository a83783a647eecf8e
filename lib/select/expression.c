/*
 *     either:   both ("||" both)*
 *     both:     test ("&&" test)*
 *     test:     "!" test  |  "(" either ")"  |  operand [operator operand]
 *     operand:  name ("." name | "[" index "]")*  |  "$name"  |  string  |  number
 */
#include "lib/select/expression.h"

#include <ctfconv/error.h>
#include <errno.h>

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum { MOST_TESTS = 4000, MOST_DEPTH = 100 };

typedef struct {
    ctfconv_arena *arena;
    const char *text, *at;
    unsigned tests, depth;
    GError **error;
} parser;

static bool expect(parser *self, bool is_there, const char *what)
{
    if (is_there)
        return true;
    return *self->at
               ? ctfconv_fail(self->error, CTFCONV_ERROR_OPTION,
                              "--where: column %td: %s should be at \"%.20s\"",
                              self->at - self->text + 1, what, self->at)
               : ctfconv_fail(self->error, CTFCONV_ERROR_OPTION,
                              "--where: %s should follow the end of \"%s\"", what, self->text);
}

static bool accept(parser *self, const char *token)
{
    self->at += strspn(self->at, " \t\r\n");
    bool is_there = g_str_has_prefix(self->at, token);
    self->at += is_there ? strlen(token) : 0;
    return is_there;
}

/* A backslash before anything else stays, for a pattern's sake. */
static const char *read_quoted(parser *self, bool is_pattern)
{
    char quote = *self->at++;
    g_autoptr(GString) text = g_string_new(NULL);
    for (; *self->at && *self->at != quote; self->at++) {
        char next = self->at[1];
        bool is_escape =
            *self->at == '\\' && (next == quote || next == 'n' || next == 't' || next == '\\');
        g_string_append(text, is_escape && next == '\\' && is_pattern ? "\\" : "");
        self->at += is_escape;
        g_string_append_c(text, !is_escape    ? *self->at
                                : next == 'n' ? '\n'
                                : next == 't' ? '\t'
                                              : next);
    }
    if (!expect(self, *self->at, "a closing quote"))
        return NULL;
    self->at++;
    return ctfconv_arena_string(self->arena, text->str);
}

static const char *read_name(parser *self)
{
    if (*self->at == '`')
        return read_quoted(self, false);
    size_t length = strspn(self->at, WORD);
    if (!expect(self, length, "a field, a number or a string"))
        return NULL;
    self->at += length;
    return ctfconv_arena_copy(self->arena, self->at - length, length);
}

static bool read_field(parser *self, operand *field)
{
    g_autoptr(GArray) turns = g_array_new(false, false, sizeof(model_turn));
    for (char separator = '.'; separator == '.' || separator == '['; separator = *self->at++) {
        model_turn turn = {0};
        if (separator == '[') {
            if (!expect(self, g_ascii_isdigit(*self->at), "an index"))
                return false;
            turn.index = g_ascii_strtoull(self->at, (char **)&self->at, 10);
        }
        if (separator == '.' ? !(turn.name = read_name(self))
                             : !expect(self, accept(self, "]"), "\"]\""))
            return false;
        g_array_append_val(turns, turn);
    }
    self->at--;
    field->turns = ctfconv_arena_copy(self->arena, turns->data, turns->len * sizeof(model_turn));
    field->turn_count = turns->len;
    return true;
}

static bool read_number(parser *self, operand *number)
{
    bool is_negative = *self->at == '-';
    const char *digits = self->at + is_negative;
    char *end, base = g_ascii_tolower(digits[digits[0] == '0']);
    errno = 0;
    uint64_t size = base == 'b' || base == 'o'
                        ? g_ascii_strtoull(digits + 2, &end, base == 'b' ? 2 : 8)
                        : g_ascii_strtoull(digits, &end, base == 'x' ? 16 : 10);
    number->type = (ctfconv_type){CTFCONV_INTEGER, 64, .is_signed = is_negative};
    number->value->bits = is_negative ? -size : size;
    if (errno || (is_negative && size > UINT64_C(1) << 63) || *end == '.' ||
        g_ascii_tolower(*end) == 'e') {
        double value = g_ascii_strtod(self->at, &end);
        number->type.kind = CTFCONV_FLOAT;
        memcpy(&number->value->bits, &value, sizeof value);
    }
    if (!expect(self, end > digits && !strspn(end, WORD "."), "a number"))
        return false;
    self->at = end;
    return true;
}

static bool read_operand(parser *self, operand *found, bool is_pattern)
{
    accept(self, "");
    const char *start = self->at;
    if (*start == '"' || *start == '\'') {
        const char *text = read_quoted(self, is_pattern);
        *found = (operand){OPERAND_TEXT, text, .type.kind = CTFCONV_STRING,
                           .value = {{.bytes = text}, {text ? strlen(text) : 0}}};
        return text;
    }
    found->kind = accept(self, "$name")                      ? OPERAND_EVENT_NAME
                  : *start == '-' || g_ascii_isdigit(*start) ? OPERAND_NUMBER
                                                             : OPERAND_FIELD;
    if (found->kind != OPERAND_EVENT_NAME &&
        !(found->kind == OPERAND_FIELD ? read_field : read_number)(self, found))
        return false;
    found->text = ctfconv_arena_copy(self->arena, start, (size_t)(self->at - start));
    if (g_str_equal(found->text, "true") || g_str_equal(found->text, "false"))
        *found = (operand){OPERAND_NUMBER, found->text, .type = {CTFCONV_INTEGER, 64},
                           .value = {{*start == 't'}}};
    return true;
}

static test_kind read_operator(parser *self)
{
    static const struct {
        const char *spelling;
        test_kind kind;
    } operators[] = {
        {"==", TEST_EQUAL},
        {"!=", TEST_UNEQUAL},
        {"<=", TEST_LESS | TEST_EQUAL},
        {">=", TEST_GREATER | TEST_EQUAL},
        {"!~", TEST_MISMATCHES},
        {"=", TEST_EQUAL},
        {"<", TEST_LESS},
        {">", TEST_GREATER},
        {"~", TEST_MATCHES},
        {"&", TEST_SHARES_BITS},
    };
    accept(self, "");
    for (size_t i = 0; i < G_N_ELEMENTS(operators) && !g_str_has_prefix(self->at, "&&"); i++) {
        if (accept(self, operators[i].spelling))
            return operators[i].kind;
    }
    return TEST_IS_SET;
}

static const expression *make(const parser *self, expression made)
{
    return ctfconv_arena_copy(self->arena, &made, sizeof made);
}

static const expression *read_list(parser *self, test_kind kind);

static const expression *read_test(parser *self)
{
    if (++self->tests > MOST_TESTS || self->depth > MOST_DEPTH) {
        g_set_error(
            self->error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION,
            "--where: it has more parts than the limit of %d, or more than %d within each other",
            MOST_TESTS, MOST_DEPTH);
        return NULL;
    }
    bool is_negated = accept(self, "!");
    if (is_negated || accept(self, "(")) {
        self->depth++;
        const expression *inner = is_negated ? read_test(self) : read_list(self, TEST_OR);
        self->depth--;
        if (inner && is_negated)
            return make(self, (expression){TEST_NOT, .parts = {inner}});
        return inner && expect(self, accept(self, ")"), "\")\"") ? inner : NULL;
    }
    expression *test = ctfconv_arena_new0(self->arena, expression, 1);
    if (!read_operand(self, &test->operands[0], false))
        return NULL;
    test->kind = read_operator(self);
    bool is_pattern = test->kind == TEST_MATCHES || test->kind == TEST_MISMATCHES;
    accept(self, "");
    return test->kind == TEST_IS_SET ||
                   (expect(self, !is_pattern || *self->at == '"' || *self->at == '\'',
                           "a pattern in quotes") &&
                    read_operand(self, &test->operands[1], is_pattern))
               ? test
               : NULL;
}

static const expression *read_list(parser *self, test_kind kind)
{
    const expression *first = kind == TEST_OR ? read_list(self, TEST_AND) : read_test(self);
    if (!first || !accept(self, kind == TEST_OR ? "||" : "&&"))
        return first;
    const expression *rest = read_list(self, kind);
    return rest ? make(self, (expression){kind, .parts = {first, rest}}) : NULL;
}

const expression *expression_parse(ctfconv_arena *arena, const char *text, GError **error)
{
    parser self = {arena, text, text, .error = error};
    const expression *whole = read_list(&self, TEST_OR);
    return whole && expect(&self, !*self.at, "\"&&\", \"||\" or a comparison") ? whole : NULL;
}
