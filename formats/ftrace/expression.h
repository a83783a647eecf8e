/* The integer expressions of a `print fmt`, with the meaning that trace-cmd gives them. */
#ifndef FTRACE_EXPRESSION_H
#define FTRACE_EXPRESSION_H

#include "formats/ftrace/kind.h"

/* What all the parts of a message are compiled with. */
typedef struct {
    ctfconv_arena *arena;
    const ftrace_kind *kind;
    escape_style escape;
} ftrace_compiler;

typedef struct ftrace_expression ftrace_expression;

struct ftrace_expression {
    uint64_t (*evaluate)(const ftrace_expression *self, ftrace_record record);
    const ftrace_expression *left, *right, *otherwise;
    uint64_t constant; /* a value, a mask or a stride */
    ftrace_field field;
    bool big_endian;
};

/* Arithmetic is unsigned, and no field has a sign. What has no value as a number is 0. */
const ftrace_expression *ftrace_compile_expression(const ftrace_compiler *compiler,
                                                   const struct tep_print_arg *argument);

static inline uint64_t ftrace_evaluate(const ftrace_expression *self, ftrace_record record)
{
    return self->evaluate(self, record);
}

#endif
