/* Literal text gathers until the next step, and becomes part of it. */
#include "lib/print/builder.h"

#include "lib/print/floats.h"

struct print_builder {
    ctfconv_arena *arena;
    GArray *steps;
    GString *literal;
    size_t room;
};

print_builder *print_builder_new(ctfconv_arena *arena)
{
    print_builder *builder = g_new(print_builder, 1);
    /* A step may use more than it prints. That is counted once, since the next one reuses it. */
    size_t scratch = PRINT_LITERAL_SIZE + FLOATS_ROOM + TIMES_ROOM;
    *builder = (print_builder){arena, g_array_new(false, false, sizeof(print_step)),
                               g_string_new(NULL), scratch};
    return builder;
}

static print_step *step_at(const print_builder *builder, print_mark mark)
{
    return &g_array_index(builder->steps, print_step, mark);
}

static print_step *last_step(const print_builder *builder)
{
    return builder->steps->len ? step_at(builder, builder->steps->len - 1) : NULL;
}

/* The result is valid until the next step is added. */
static print_step *add_step(print_builder *builder, print_action action, unsigned style)
{
    const char *text = builder->literal->str;
    size_t left = builder->literal->len;
    do {
        print_step step = {.literal_length = (uint8_t)MIN(left, PRINT_LITERAL_SIZE),
                           .style = (uint8_t)style};
        memcpy(step.literal, text, step.literal_length);
        text += step.literal_length;
        left -= step.literal_length;
        step.action = (uint8_t)(left ? PRINT_LITERAL : action);
        g_array_append_val(builder->steps, step);
    } while (left);
    builder->room += builder->literal->len + DIGITS_ROOM;
    g_string_truncate(builder->literal, 0);
    return step_at(builder, builder->steps->len - 1);
}

const print_program *print_builder_finish(print_builder *builder)
{
    add_step(builder, PRINT_END, 0);
    size_t size = builder->steps->len * sizeof(print_step);
    print_program *program = ctfconv_arena_allocate(builder->arena, sizeof *program + size);
    program->room = builder->room;
    memcpy(program->steps, builder->steps->data, size);
    g_array_unref(builder->steps);
    g_string_free(builder->literal, true);
    g_free(builder);
    return program;
}

void print_literal(print_builder *builder, const char *text)
{
    g_string_append(builder->literal, text);
}

void print_escaped(print_builder *builder, const char *text, escape_style style)
{
    g_autofree char *escaped = escape_string(text, style);
    print_literal(builder, escaped);
}

void print_add(print_builder *builder, print_action action, unsigned style)
{
    add_step(builder, action, style);
}

void print_time(print_builder *builder, times_style style)
{
    add_step(builder, PRINT_TIME, 0)->time = style;
}

void print_timestamp(print_builder *builder, times_form form, const char *quote)
{
    if (form == TIMES_FORM_RELATIVE) {
        print_add(builder, PRINT_ELAPSED, 0);
    } else if (form == TIMES_FORM_ISO) {
        print_literal(builder, quote);
        print_time(builder, (times_style){TIMES_ISO, true});
        print_literal(builder, "Z");
        print_literal(builder, quote);
    } else {
        print_time(builder, (times_style){TIMES_NANOSECONDS, true});
    }
}

void print_bits(print_builder *builder, print_action action, unsigned width, char ten)
{
    add_step(builder, action, (unsigned)ten)->mask = low_bits(width);
}

void print_float(print_builder *builder, const ctfconv_type *type, bool is_exact)
{
    add_step(builder, PRINT_FLOAT,
             (type->size == 32 ? PRINT_FLOAT_SINGLE : 0) | (is_exact ? PRINT_FLOAT_EXACT : 0));
}

void print_binary_literal(print_builder *builder, const void *bytes, size_t size)
{
    g_string_append_len(builder->literal, bytes, (gssize)size);
}

void print_varint(print_builder *builder, unsigned length_distance, uint8_t tag_if_huge)
{
    add_step(builder, PRINT_VARINT, length_distance)->mask = tag_if_huge;
}

/* No step jumps to just after an integer, so the next one can join it. */
void print_bytes(print_builder *builder, unsigned size)
{
    print_step *last = last_step(builder);
    if (!last || last->action != PRINT_WORDS || last->style == PRINT_MOST_WORDS ||
        builder->literal->len)
        last = add_step(builder, PRINT_WORDS, 0);
    last->sizes[last->style++] = (uint8_t)((size + 7) / 8);
    last->jump = (int32_t)(-size % 8);
}

void print_hole(print_builder *builder, print_action action, unsigned hole, unsigned style)
{
    add_step(builder, action, style)->jump = (int32_t)hole;
}

void print_conversion(print_builder *builder, const printf_conversion *conversion)
{
    print_action action = !printf_is_common(conversion)        ? PRINT_CONVERSION
                          : conversion->kind == CTFCONV_STRING ? PRINT_COMMON_STRING
                                                               : PRINT_COMMON_INTEGER;
    add_step(builder, action, 0)->conversion =
        ctfconv_arena_copy(builder->arena, conversion, sizeof *conversion);
}

static print_piece make_piece(print_builder *builder, const char *text)
{
    size_t length = strlen(text);
    char *copy = ctfconv_arena_allocate(builder->arena, length + SCAN_WIDTH);
    builder->room += length;
    return (print_piece){memcpy(copy, text, length + 1), length};
}

void print_labels_of(print_builder *builder, const ctfconv_type *type,
                     const print_label_style *style)
{
    print_piece *each =
        ctfconv_arena_new0(builder->arena, print_piece, type->mapping_count + 1) + 1;
    each[RANGE_MAP_NONE] = make_piece(builder, style->none);
    for (size_t i = 0; i < type->mapping_count; i++) {
        g_autofree char *escaped = escape_string(type->mappings[i].label, style->escape);
        g_autofree char *label = g_strconcat(style->before, escaped, style->after, NULL);
        each[i] = make_piece(builder, label);
        builder->room += strlen(style->separator);
    }
    print_labels *labels = ctfconv_arena_new0(builder->arena, print_labels, 1);
    *labels =
        (print_labels){type,
                       type->kind == CTFCONV_BIT_MAP ? NULL : range_map_new(builder->arena, type),
                       each,
                       strlen(style->before),
                       strlen(style->after),
                       make_piece(builder, style->open),
                       make_piece(builder, style->separator),
                       make_piece(builder, style->close)};
    add_step(builder, PRINT_LABELS, 0)->labels = labels;
}

/* From `from` to the step that will be added next. */
static int32_t distance_to_next(const print_builder *builder, print_mark from)
{
    return (int32_t)(builder->steps->len - from);
}

print_mark print_packet_begin(print_builder *builder)
{
    add_step(builder, PRINT_PACKET_BEGIN, 0);
    return builder->steps->len - 1;
}

void print_packet_end(print_builder *builder, print_mark packet)
{
    /* If all that it prints is literal, no step is needed. */
    if (packet + 1 == builder->steps->len) {
        const print_step *begin = step_at(builder, packet);
        g_string_prepend_len(builder->literal, begin->literal, begin->literal_length);
        g_array_set_size(builder->steps, packet);
        return;
    }
    add_step(builder, PRINT_PACKET_END, 0);
    step_at(builder, packet)->jump = distance_to_next(builder, packet);
}

print_mark print_array_begin(print_builder *builder)
{
    add_step(builder, PRINT_ARRAY, 0);
    return builder->steps->len - 1;
}

void print_array_end(print_builder *builder, print_mark array, char separator)
{
    print_step *repeat = add_step(builder, PRINT_REPEAT, (unsigned)separator);
    step_at(builder, array)->jump = distance_to_next(builder, array);
    repeat->jump = 2 - distance_to_next(builder, array);
}

print_mark print_choice_begin(print_builder *builder, size_t option_count)
{
    add_step(builder, PRINT_CHOICE, 0)->jumps =
        ctfconv_arena_new0(builder->arena, int32_t, option_count + 1);
    return builder->steps->len - 1;
}

void print_option_begin(print_builder *builder, print_mark choice, size_t option)
{
    if (option > 0)
        add_step(builder, PRINT_JUMP, 0);
    ((int32_t *)step_at(builder, choice)->jumps)[option] = distance_to_next(builder, choice);
}

void print_choice_end(print_builder *builder, print_mark choice, size_t option_count)
{
    /* Each option ends with a jump, which is the step before the next option's first. */
    print_option_begin(builder, choice, option_count);
    for (size_t option = 1; option <= option_count; option++) {
        print_mark jump = choice + (print_mark)step_at(builder, choice)->jumps[option] - 1;
        step_at(builder, jump)->jump = distance_to_next(builder, jump);
    }
}

void print_either(print_builder *builder, const char *if_zero, const char *otherwise)
{
    print_mark choice = print_choice_begin(builder, 2);
    step_at(builder, choice)->action = PRINT_TEST;
    print_option_begin(builder, choice, 0);
    print_literal(builder, if_zero);
    print_option_begin(builder, choice, 1);
    print_literal(builder, otherwise);
    print_choice_end(builder, choice, 2);
}

void print_boolean(print_builder *builder)
{
    print_either(builder, "false", "true");
}

/* No step jumps to just after a skip or a seek, so the next skip can join it. */
static void skip_slots(print_builder *builder, int32_t count)
{
    print_step *last = last_step(builder);
    if (last && (last->action == PRINT_SKIP || last->action == PRINT_SEEK))
        last->jump += count;
    else
        add_step(builder, PRINT_SKIP, 0)->jump = count;
}

void print_skip(print_builder *builder, const ctfconv_type *type)
{
    if (type->kind == CTFCONV_ARRAY) {
        print_mark array = print_array_begin(builder);
        print_skip(builder, type->element);
        print_array_end(builder, array, 0);
    } else if (type->kind == CTFCONV_OPTIONAL) {
        print_mark choice = print_choice_begin(builder, 2);
        print_option_begin(builder, choice, 0);
        print_option_begin(builder, choice, 1);
        print_skip(builder, type->element);
        print_choice_end(builder, choice, 2);
    } else if (type->kind == CTFCONV_VARIANT) {
        print_mark choice = print_choice_begin(builder, type->member_count);
        for (size_t i = 0; i < type->member_count; i++) {
            print_option_begin(builder, choice, i);
            print_skip(builder, type->members[i].type);
        }
        print_choice_end(builder, choice, type->member_count);
    } else if (type->member_count > 0) {
        for (size_t i = 0; i < type->member_count; i++)
            print_skip(builder, type->members[i].type);
    } else {
        skip_slots(builder, type->kind == CTFCONV_STRING || type->kind == CTFCONV_BLOB ? 2 : 1);
    }
}

void print_seek_member(print_builder *builder, const ctfconv_event_class *class,
                       ctfconv_scope scope, size_t member)
{
    add_step(builder, PRINT_SEEK,
             scope == CTFCONV_PACKET_CONTEXT ? PRINT_IN_PACKET : PRINT_IN_EVENT);
    for (ctfconv_scope earlier = CTFCONV_COMMON_CONTEXT; earlier < scope; earlier++) {
        if (ctfconv_event_class_scope(class, earlier))
            print_skip(builder, ctfconv_event_class_scope(class, earlier));
    }
    for (size_t i = 0; i < member; i++)
        print_skip(builder, ctfconv_event_class_scope(class, scope)->members[i].type);
}

void print_seek_note(print_builder *builder, unsigned slot)
{
    add_step(builder, PRINT_SEEK, PRINT_IN_NOTES)->jump = (int32_t)slot;
}

void print_call(print_builder *builder, const print_hook *hook)
{
    add_step(builder, hook->fetch ? PRINT_FETCH : PRINT_APPEND, 0)->hook = hook;
}

ctfconv_arena *print_builder_arena(const print_builder *builder)
{
    return builder->arena;
}
