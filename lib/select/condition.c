/* Each node is a function with its operands. What doesn't depend on the event is folded away. */
#include "lib/select/condition.h"
#include <ctfconv/value.h>

#include "lib/select/glob.h"

typedef struct {
    model_path path;
    const ctfconv_slot *constant; /* or NULL */
} side;

typedef struct {
    condition public;
    test_kind kind;
    const condition *parts[2];
    side left, right;
    ctfconv_mapping values; /* those that have a matching label */
} node;

static bool is_true(const condition *self G_GNUC_UNUSED, const ctfconv_event *event G_GNUC_UNUSED)
{
    return true;
}

static bool is_false(const condition *self G_GNUC_UNUSED, const ctfconv_event *event G_GNUC_UNUSED)
{
    return false;
}

const condition condition_always = {is_true}, condition_never = {is_false};

static bool holds_logically(const condition *public, const ctfconv_event *event)
{
    const node *self = (const node *)public;
    bool first = self->parts[0]->holds(self->parts[0], event);
    if (self->kind == TEST_NOT)
        return !first;
    return first == (self->kind == TEST_OR) ? first : self->parts[1]->holds(self->parts[1], event);
}

#define ORDER(a, b) \
    ((a) < (b) ? TEST_LESS : (a) > (b) ? TEST_GREATER : (a) == (b) ? TEST_EQUAL : TEST_UNORDERED)

static test_kind compare(const ctfconv_type *a_type, const ctfconv_slot *a,
                         const ctfconv_type *b_type, const ctfconv_slot *b)
{
    if (a_type->kind <= CTFCONV_BOOLEAN && b_type->kind <= CTFCONV_BOOLEAN) {
        int a_sign = -(a_type->is_signed && (int64_t)a->bits < 0),
            b_sign = -(b_type->is_signed && (int64_t)b->bits < 0);
        return a_sign != b_sign ? ORDER(a_sign, b_sign) : ORDER(a->bits, b->bits);
    }
    if (a_type->kind == CTFCONV_STRING) {
        int order = memcmp(a[0].bytes, b[0].bytes, (size_t)MIN(a[1].bits, b[1].bits));
        return order ? ORDER(order, 0) : ORDER(a[1].bits, b[1].bits);
    }
    double a_real = ctfconv_value_real((ctfconv_value){a_type, a}),
           b_real = ctfconv_value_real((ctfconv_value){b_type, b});
    return ORDER(a_real, b_real);
}

static const ctfconv_slot *value_of(const side *self, const ctfconv_event *event)
{
    return self->constant ?: model_follow(&self->path, event);
}

static bool holds_between(const condition *public, const ctfconv_event *event)
{
    const node *self = (const node *)public;
    const ctfconv_slot *left = value_of(&self->left, event), *right = value_of(&self->right, event);
    if (!left || !right)
        return false;
    if (self->kind < TEST_MATCHES)
        return self->kind & compare(self->left.path.type, left, self->right.path.type, right);
    if (self->kind == TEST_SHARES_BITS)
        return left->bits & right->bits;
    return glob_matches(right->bytes, left[0].bytes, (size_t)left[1].bits) ==
           (self->kind == TEST_MATCHES);
}

static bool holds_by_label(const condition *public, const ctfconv_event *event)
{
    const node *self = (const node *)public;
    const ctfconv_slot *value = value_of(&self->left, event);
    return value && (self->left.path.type->kind == CTFCONV_BIT_MAP
                         ? ctfconv_mapping_has_bit
                         : ctfconv_mapping_contains)(&self->values, value->bits) ==
                        (self->kind == TEST_EQUAL || self->kind == TEST_MATCHES);
}

/* A number that isn't zero; a string or an array that isn't empty; anything else that is there. */
static bool holds_if_set(const condition *public, const ctfconv_event *event)
{
    const side *self = &((const node *)public)->left;
    const ctfconv_type *type = self->path.type;
    const ctfconv_slot *value = value_of(self, event);
    if (!value || type->kind == CTFCONV_STRUCTURE || type->kind == CTFCONV_VARIANT)
        return value;
    return type->kind == CTFCONV_FLOAT
               ? ctfconv_value_real((ctfconv_value){type, value}) != 0
               : value[type->kind == CTFCONV_STRING || type->kind == CTFCONV_BLOB].bits != 0;
}

model_path condition_find_field(ctfconv_arena *arena, const operand *field,
                                const ctfconv_event_class *class)
{

    for (size_t skipped = 0; skipped < MIN(2, field->turn_count) && field->turns[skipped].name;
         skipped++) {
        for (ctfconv_scope scope = CTFCONV_SCOPE_COUNT; scope-- > 0;) {
            if (skipped && !g_str_equal(field->turns->name, model_scope_name(scope)))
                continue;
            model_path path = model_path_new(
                arena, class, model_find_member(class, scope, field->turns[skipped].name),
                field->turns + skipped + 1, field->turn_count - skipped - 1);
            if (path.type)
                return path;
        }
    }
    return (model_path){0};
}

static side make_side(ctfconv_arena *arena, const operand *source, const ctfconv_event_class *class)
{
    static const ctfconv_type text = {.kind = CTFCONV_STRING};
    if (source->kind == OPERAND_FIELD)
        return (side){source->turns ? condition_find_field(arena, source, class) : (model_path){0}};
    if (source->kind != OPERAND_EVENT_NAME)
        return (side){{&source->type}, source->value};
    ctfconv_slot name[] = {{.bytes = class->name ?: ""}, {strlen(class->name ?: "")}};
    return (side){{&text}, ctfconv_arena_copy(arena, name, sizeof name)};
}

static ctfconv_mapping find_values(ctfconv_arena *arena, const ctfconv_type *type,
                                   const char *label, bool is_pattern)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(ctfconv_range));
    for (const ctfconv_mapping *each = type->mappings; each != type->mappings + type->mapping_count;
         each++) {
        if (is_pattern ? glob_matches(label, each->label, strlen(each->label))
                       : g_str_equal(label, each->label))
            g_array_append_vals(ranges, each->ranges, (guint)each->range_count);
    }
    return (ctfconv_mapping){
        label, ctfconv_arena_copy(arena, ranges->data, ranges->len * sizeof(ctfconv_range)),
        ranges->len};
}

static bool do_types_suit(test_kind kind, const ctfconv_type *left, const ctfconv_type *right)
{
    if (kind == TEST_SHARES_BITS)
        return left->kind <= CTFCONV_BOOLEAN && right->kind <= CTFCONV_BOOLEAN;
    return (left->kind == CTFCONV_STRING && right->kind == CTFCONV_STRING) ||
           (kind < TEST_MATCHES && left->kind <= CTFCONV_FLOAT && right->kind <= CTFCONV_FLOAT);
}

/*
 * Leaves the node's function NULL if it can never hold. A bare word that is no field may be a
 * label.
 */
static condition_fit make_test(ctfconv_arena *arena, const expression *test,
                               const ctfconv_event_class *class, node *made)
{
    bool is_pattern = test->kind == TEST_MATCHES || test->kind == TEST_MISMATCHES;
    bool is_equality = test->kind == TEST_EQUAL || test->kind == TEST_UNEQUAL;
    bool is_swapped = is_equality && test->operands[0].kind == OPERAND_TEXT;
    const operand *second = &test->operands[!is_swapped];
    *made = (node){.kind = test->kind,
                   .left = make_side(arena, &test->operands[is_swapped], class),
                   .right = make_side(arena, second, class)};
    const ctfconv_type *left = made->left.path.type, *right = made->right.path.type;
    if (left && left->kind <= CTFCONV_BIT_MAP && left->mapping_count &&
        (is_pattern || is_equality) && (!right || second->kind == OPERAND_TEXT)) {
        made->values = find_values(arena, left, second->text, is_pattern);
        made->public.holds = right || made->values.range_count ? holds_by_label : NULL;
        return made->values.range_count || is_pattern ? FIT_WELL : FIT_NO_LABEL;
    }
    if (!left || (!right && test->kind != TEST_IS_SET))
        return FIT_NO_FIELD;
    made->public.holds = !right                                   ? holds_if_set
                         : do_types_suit(test->kind, left, right) ? holds_between
                                                                  : NULL;
    return made->public.holds ? FIT_WELL : FIT_NO_TYPE;
}

condition_fit condition_check(ctfconv_arena *arena, const expression *test,
                              const ctfconv_event_class *class)
{
    node made;
    return make_test(arena, test, class, &made);
}

static const condition *constant(bool value)
{
    return value ? &condition_always : &condition_never;
}

const condition *condition_compile(ctfconv_arena *arena, const expression *source,
                                   const ctfconv_event_class *class)
{
    node made = {{holds_logically}, source->kind};
    if (source->kind < TEST_NOT) {
        make_test(arena, source, class, &made);
        if (!made.public.holds ||
            (made.left.constant && (made.right.constant || source->kind == TEST_IS_SET)))
            return constant(made.public.holds &&
                            made.public.holds(&made.public, &(ctfconv_event){0}));
        return ctfconv_arena_copy(arena, &made, sizeof made);
    }

    const condition *first = made.parts[0] = condition_compile(arena, source->parts[0], class);
    if (source->kind == TEST_NOT)
        return first == &condition_always || first == &condition_never
                   ? constant(first == &condition_never)
                   : ctfconv_arena_copy(arena, &made, sizeof made);
    const condition *deciding = constant(source->kind == TEST_OR),
                    *neutral = constant(source->kind != TEST_OR);
    const condition *second = made.parts[1] =
        first == deciding ? first : condition_compile(arena, source->parts[1], class);
    if (first == neutral || second == deciding)
        return second;
    return second == neutral ? first : ctfconv_arena_copy(arena, &made, sizeof made);
}
