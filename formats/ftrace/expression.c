/* Each node is a function with its operands. Constants are folded, and names are looked up once. */
#include "formats/ftrace/expression.h"

#include "formats/ftrace/format.h"

typedef ftrace_expression node;

static uint64_t give_constant(const node *self, ftrace_record record G_GNUC_UNUSED)
{
    return self->constant;
}

HOT uint64_t number_at(const node *self, ftrace_record record, uint64_t offset)
{
    size_t size = self->field.number_size;
    return offset <= record.size && size <= record.size - offset
               ? load_sized(record.bytes + offset, size, self->big_endian)
               : 0;
}

static uint64_t give_field(const node *self, ftrace_record record)
{
    return number_at(self, record, self->field.offset);
}

static uint64_t give_element(const node *self, ftrace_record record)
{
    uint64_t offset = self->field.offset;
    ftrace_record array;
    if (self->field.placement >= FTRACE_DYNAMIC) {
        ftrace_locate(&self->field, record, self->big_endian, &array);
        offset = (uint64_t)(array.bytes - record.bytes);
    }
    return number_at(self, record, offset + ftrace_evaluate(self->right, record) * self->constant);
}

static uint64_t give_size(const node *self, ftrace_record record)
{
    ftrace_record array;
    ftrace_locate(&self->field, record, self->big_endian, &array);
    return array.size;
}

static uint64_t give_choice(const node *self, ftrace_record record)
{
    return ftrace_evaluate(ftrace_evaluate(self->left, record) ? self->right : self->otherwise,
                           record);
}

/* clang-format off */
#define OPERATORS(each) \
    each(not, "!", !b)          each(complement, "~", ~b)     each(sum, "+", a + b) \
    each(difference, "-", a - b) each(product, "*", a * b)    each(quotient, "/", b ? a / b : 0) \
    each(remainder, "%", b ? a % b : 0) each(left, "<<", a << (b & 63)) each(right, ">>", a >> (b & 63)) \
    each(and, "&", a & b)       each(or, "|", a | b)          each(both, "&&", a && b) \
    each(either, "||", a || b)  each(equal, "==", a == b)     each(unequal, "!=", a != b) \
    each(less, "<", a < b)      each(at_most, "<=", a <= b)   each(greater, ">", a > b) \
    each(at_least, ">=", a >= b)
/* clang-format on */

#define DEFINE(name, spelling, value) \
    static uint64_t give_##name(const node *self, ftrace_record record) \
    { \
        G_GNUC_UNUSED uint64_t a = ftrace_evaluate(self->left, record); \
        uint64_t b = ftrace_evaluate(self->right, record); \
        return value; \
    }
OPERATORS(DEFINE)

#define LIST(name, spelling, value) {spelling, give_##name},
static const struct {
    const char *spelling;
    uint64_t (*evaluate)(const node *, ftrace_record);
} operators[] = {OPERATORS(LIST)};

static const node *make(const ftrace_compiler *compiler, node made)
{
    made.big_endian = compiler->kind->kernel->layout.big_endian;
    return ctfconv_arena_copy(compiler->arena, &made, sizeof made);
}

static const node *make_constant(const ftrace_compiler *compiler, uint64_t value)
{
    return make(compiler, (node){give_constant, .constant = value});
}

static const node *make_operation(const ftrace_compiler *compiler, node made)
{
    return made.left->evaluate == give_constant && made.right->evaluate == give_constant
               ? make_constant(compiler, ftrace_evaluate(&made, (ftrace_record){0}))
               : make(compiler, made);
}

static const node *make_reading(const ftrace_compiler *compiler, node made,
                                const struct tep_format_field *field, unsigned size)
{
    if (!field || !ftrace_is_number_size(size))
        return make_constant(compiler, 0);
    made.field = ftrace_place_of(field);
    made.field.number_size = (uint8_t)size;
    return make(compiler, made);
}

/* A bare name that the kernel left in the format stands for its symbol's address. */
static uint64_t value_of_atom(const ftrace_compiler *compiler, const char *atom)
{
    uint64_t value = g_ascii_strtoull(atom, NULL, 0);
    const symbol *found = value || g_ascii_isdigit(*atom)
                              ? NULL
                              : symbols_named(ftrace_functions(compiler->kind->kernel), atom);
    return found ? found->number : value;
}

/* A cast cuts bits off, and never extends a sign. */
static const node *make_cast(const ftrace_compiler *compiler, const node *value, const char *type)
{
    static const struct {
        const char *name;
        unsigned size;
    } types[] = {{"u8", 8},   {"s8", 8},     {"char", 8}, {"u16", 16}, {"s16", 16},
                 {"u32", 32}, {"short", 16}, {"s32", 32}, {"int", 32}};
    type += g_str_has_prefix(type, "unsigned ") ? strlen("unsigned ") : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(type, types[i].name))
            return make_operation(
                compiler,
                (node){give_and, value, make_constant(compiler, low_bits(types[i].size))});
    }
    return value;
}

/* trace-cmd counts the index of a dynamic array in bytes. */
static const node *compile_element(const ftrace_compiler *compiler,
                                   const struct tep_print_arg_op *op)
{
    const struct tep_print_arg *array = ftrace_without_casts(op->left);
    const struct tep_format_field *field = ftrace_field_of(compiler->kind->parsed, array);
    if (!field || (array->type != TEP_PRINT_FIELD && array->type != TEP_PRINT_DYNAMIC_ARRAY))
        return make_constant(compiler, 0);
    bool is_dynamic = array->type == TEP_PRINT_DYNAMIC_ARRAY;
    unsigned size = field->elementsize ?: is_dynamic ? compiler->kind->kernel->layout.long_size : 0;
    const node *element =
        make_reading(compiler,
                     (node){give_element, .right = ftrace_compile_expression(compiler, op->right),
                            .constant = is_dynamic ? 1 : size},
                     field, size);
    if (op->left == array || !g_str_has_suffix(op->left->typecast.type, " *"))
        return element;
    g_autofree char *type = g_strndup(op->left->typecast.type, strlen(op->left->typecast.type) - 2);
    return make_cast(compiler, element, type);
}

static const node *compile_operation(const ftrace_compiler *compiler,
                                     const struct tep_print_arg *argument)
{
    const struct tep_print_arg_op *op = &argument->op;
    if (g_str_equal(op->op, "["))
        return compile_element(compiler, op);
    const node *left = ftrace_compile_expression(compiler, op->left);
    if (ftrace_is_choice(argument)) {
        const node *right = ftrace_compile_expression(compiler, op->right->op.left),
                   *otherwise = ftrace_compile_expression(compiler, op->right->op.right);
        if (left->evaluate == give_constant)
            return left->constant ? right : otherwise;
        return make(compiler, (node){give_choice, left, right, otherwise});
    }
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_str_equal(op->op, operators[i].spelling))
            return make_operation(compiler, (node){operators[i].evaluate, left,
                                                   ftrace_compile_expression(compiler, op->right)});
    }
    return make_constant(compiler, 0);
}

const node *ftrace_compile_expression(const ftrace_compiler *compiler,
                                      const struct tep_print_arg *argument)
{
    const struct tep_format_field *field = ftrace_field_of(compiler->kind->parsed, argument);
    switch (argument ? argument->type : TEP_PRINT_NULL) {
    case TEP_PRINT_ATOM:
        return make_constant(compiler, value_of_atom(compiler, argument->atom.atom));
    case TEP_PRINT_FIELD:
        return make_reading(compiler, (node){give_field}, field, field ? (unsigned)field->size : 0);
    case TEP_PRINT_DYNAMIC_ARRAY_LEN:
        return make_reading(compiler, (node){give_size}, field, 1);
    case TEP_PRINT_TYPE:
        return make_cast(compiler, ftrace_compile_expression(compiler, argument->typecast.item),
                         argument->typecast.type);
    case TEP_PRINT_OP:
        return compile_operation(compiler, argument);
    default:
        return make_constant(compiler, 0);
    }
}
