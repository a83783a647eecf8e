/*
 * QEMU's two texts. Any input can be printed in them.
 *
 *     simpletrace.py:   NAME DELTA pid=N argument=0xHEX string=text
 *     the log backend:  NAME MESSAGE
 */
#include "formats/text/style.h"

#include "lib/print/message.h"

typedef struct {
    print_builder *builder;
    escape_style escape;
    unsigned word_size;
    bool is_decimal;
} line;

static void put_members(const line *self, const ctfconv_type *structure, const char *separator);

static void put_value(const line *self, const ctfconv_type *type)
{
    print_builder *builder = self->builder;
    if (type->kind <= CTFCONV_BOOLEAN && self->is_decimal) {
        print_add(builder, PRINT_DECIMAL, type->is_signed);
    } else if (type->kind <= CTFCONV_BOOLEAN) {
        print_literal(builder, "0x");
        print_bits(builder, PRINT_HEX, self->word_size, 'a');
    } else if (type->kind == CTFCONV_FLOAT) {
        print_float(builder, type, false);
    } else if (type->kind == CTFCONV_STRING) {
        print_add(builder, PRINT_STRING, self->escape);
    } else if (type->kind == CTFCONV_BLOB) {
        print_add(builder, PRINT_BLOB, 0);
    } else if (type->kind == CTFCONV_STRUCTURE) {
        print_literal(builder, "{");
        put_members(self, type, "");
        print_literal(builder, "}");
    } else if (type->kind == CTFCONV_ARRAY) {
        print_literal(builder, "[");
        print_mark array = print_array_begin(builder);
        put_value(self, type->element);
        print_array_end(builder, array, ',');
        print_literal(builder, "]");
    } else {
        size_t count = type->element ? 2 : type->member_count;
        print_mark choice = print_choice_begin(builder, count);
        for (size_t i = 0; i < count; i++) {
            print_option_begin(builder, choice, i);
            if (!type->element || i == 1)
                put_value(self, type->element ? type->element : type->members[i].type);
        }
        print_choice_end(builder, choice, count);
    }
}

/* `separator` goes before the first member, and a blank before the others. */
static void put_members(const line *self, const ctfconv_type *structure, const char *separator)
{
    if (structure && structure->member_count == 0)
        print_skip(self->builder, structure);
    for (size_t i = 0; structure && i < structure->member_count; i++, separator = " ") {
        print_literal(self->builder, separator);
        print_escaped(self->builder, structure->members[i].name, self->escape);
        print_literal(self->builder, "=");
        put_value(self, structure->members[i].type);
    }
}

static line line_of(print_builder *builder, const ctfconv_event_class *class, bool is_terminal)
{
    return (line){builder, is_terminal ? ESCAPE_LINE : ESCAPE_NOTHING, class->word_size ?: 64};
}

static line begin_line(print_builder *builder, const ctfconv_event_class *class,
                       const text_style *style)
{
    line self = line_of(builder, class, style->is_terminal);
    print_escaped(builder, ctfconv_event_class_name(class), self.escape);
    print_literal(builder, " ");
    return self;
}

void text_compile_simpletrace(print_builder *builder, const ctfconv_event_class *class,
                              const void *style)
{
    line self = begin_line(builder, class, style);
    print_add(builder, PRINT_MICROSECONDS_DELTA, 0);
    self.is_decimal = true;
    put_members(&self, class->stream_class->common_context, " ");
    put_members(&self, class->specific_context, " ");
    self.is_decimal = false;
    put_members(&self, class->payload, " ");
    print_literal(builder, "\n");
}

void text_put_message(print_builder *builder, const ctfconv_event_class *class, bool is_terminal,
                      bool is_decimal)
{
    line self = line_of(builder, class, is_terminal);
    self.is_decimal = is_decimal;
    if (!print_message_of(builder, class, is_terminal)) {
        print_seek_member(builder, class, CTFCONV_PAYLOAD, 0);
        put_members(&self, class->payload, "");
    }
}

void text_compile_qemu_log(print_builder *builder, const ctfconv_event_class *class,
                           const void *style)
{
    begin_line(builder, class, style);
    text_put_message(builder, class, ((const text_style *)style)->is_terminal, false);
    print_literal(builder, "\n");
}
