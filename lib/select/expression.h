/* The text of --where as a tree, before it has met any class. */
#ifndef SELECT_EXPRESSION_H
#define SELECT_EXPRESSION_H

#include "lib/model/path.h"

typedef enum { OPERAND_FIELD, OPERAND_EVENT_NAME, OPERAND_TEXT, OPERAND_NUMBER } operand_kind;

typedef struct {
    operand_kind kind;
    const char *text;        /* as it was typed; a string's is without its quotes */
    const model_turn *turns; /* of a field; the first has a name */
    size_t turn_count;
    ctfconv_type type; /* of a number or a string, with its value as it would be on the tape */
    ctfconv_slot value[2];
} operand;

/* The first three are bits, which make up the others. */
typedef enum {
    TEST_LESS = 1,
    TEST_EQUAL = 2,
    TEST_GREATER = 4,
    TEST_UNORDERED = 8, /* only `!=` holds for a NaN */
    TEST_UNEQUAL = TEST_LESS | TEST_GREATER | TEST_UNORDERED,
    TEST_MATCHES = 16,
    TEST_MISMATCHES,
    TEST_SHARES_BITS,
    TEST_IS_SET, /* has only its first operand */
    /* These have parts, and no operands. */
    TEST_NOT,
    TEST_AND,
    TEST_OR,
} test_kind;

typedef struct expression {
    test_kind kind;
    operand operands[2];
    const struct expression *parts[2];
} expression;

/* It lives as long as `arena`. */
const expression *expression_parse(ctfconv_arena *arena, const char *text, GError **error);

#endif
