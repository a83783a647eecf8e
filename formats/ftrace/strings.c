/* What `%s` can take: text, __print_flags(), __print_symbolic(), __print_hex() and their like. */
#include "formats/ftrace/format.h"
#include "formats/ftrace/piece.h"

typedef ftrace_piece piece;

HOT void put_text(const piece *self, ftrace_record record, const char *text, size_t length,
                  ctfconv_buffer *to)
{
    uint64_t star = self->star ? ftrace_evaluate(self->star, record) : 0;
    printf_append_text(to, &self->conversion, (uint64_t[]){star, star}, text, length);
}

static void put_nothing(const piece *self G_GNUC_UNUSED, ftrace_record record G_GNUC_UNUSED,
                        ctfconv_buffer *to G_GNUC_UNUSED)
{
}

static void put_constant(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    put_text(self, record, self->text, self->length, to);
}

static void put_character(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    char text[CTFCONV_PADDING] = {(char)ftrace_evaluate(self->value, record)};
    put_text(self, record, text, *text != '\0', to);
}

static void put_field(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    const char *text = (const char *)found.bytes;
    if (found.size || self->field.placement < FTRACE_DYNAMIC)
        put_text(self, record, text, scan_length(text, found.size), to);
}

static void put_pointed_to(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    uint64_t address = ftrace_evaluate(self->value, record);
    symbol found;
    if (ftrace_find_string(self->kind->kernel, address, &found))
        printf_append_escaped(to, found.text, found.length, self->conversion.escape);
    else
        printf_append_hex(to, "", address);
}

static void put_choice(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    const piece *branch = self->branches[ftrace_evaluate(self->value, record) != 0];
    branch->put(branch, record, to);
}

/* A label that takes no padding was escaped when it was compiled. */
HOT void put_label(const piece *self, ftrace_record record, const ftrace_label *label,
                   ctfconv_buffer *to)
{
    if (G_LIKELY(printf_is_plain(&self->conversion)))
        printf_append_padded(to, label->text, label->length);
    else
        put_text(self, record, label->text, label->length, to);
}

static void put_symbolic(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    uint64_t value = ftrace_evaluate(self->value, record);
    const ftrace_label *label = self->labels;
    while (label->text && label->value != value)
        label++;
    if (label->text)
        put_label(self, record, label, to);
    else
        printf_append_hex(to, "0x", value);
}

/* A label whose value has the top bit, or is unknown, names the absence of further flags. */
static void put_flags(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    uint64_t left = ftrace_evaluate(self->value, record);
    const ftrace_label *label = self->labels;
    size_t separator = 0;
    for (; left && label->text; label++) {
        if (label->value & ~left || (int64_t)label->value <= 0)
            continue;
        printf_append_padded(to, self->text, separator);
        put_label(self, record, label, to);
        separator = self->length;
        left &= ~label->value;
    }
    if (left) {
        printf_append_padded(to, self->text, separator);
        printf_append_hex(to, "0x", left);
    } else if (label->next_none) {
        put_label(self, record, label->next_none, to);
    }
}

/* As many elements as an expression says, from the field's start on, but only within the record. */
static ftrace_record elements_of(const piece *self, ftrace_record record, uint64_t element_size)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    uint64_t room = (uint64_t)(record.bytes + record.size - found.bytes);
    found.size = (size_t)(MIN((uint32_t)ftrace_evaluate(self->value, record), room / element_size) *
                          element_size);
    return found;
}

static void put_hex(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_append_bytes(to, elements_of(self, record, 1), self->text, 'a');
}

static void put_array(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    static const printf_conversion decimal = {
        .letter = 'u', .size = 64, .precision = PRINTF_ABSENT};
    uint64_t stated = ftrace_evaluate(self->size, record);
    size_t size = ftrace_is_number_size(stated) ? (size_t)stated : 1;
    ftrace_record array = elements_of(self, record, size);
    for (size_t at = 0; at < array.size; at += size) {
        ctfconv_buffer_append(to, " ", at > 0);
        printf_append_number(
            to, &decimal, NULL,
            load_sized(array.bytes + at, size, self->kind->kernel->layout.big_endian));
    }
}

/* A byte of a mask, counted from the least significant. */
static const uint8_t *byte_of(const piece *self, ftrace_record mask, size_t index)
{
    return mask.bytes + (self->kind->kernel->layout.big_endian ? mask.size - 1 - index : index);
}

/* 00000000,0000000f */
static void put_bit_mask(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record mask = ftrace_bytes_of(self, record);
    for (size_t i = mask.size; i-- > 0;) {
        ftrace_append_bytes(to, (ftrace_record){byte_of(self, mask, i), 1}, "", 'a');
        ctfconv_buffer_append(to, ",", i > 0 && i % 4 == 0);
    }
}

/* 0-3,6 */
static void put_cpu_mask(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record mask = ftrace_bytes_of(self, record);
    const char *separator = "";
    for (size_t bit = 0, run = 0; bit <= 8 * mask.size; bit++) {
        if (bit < 8 * mask.size && *byte_of(self, mask, bit / 8) >> bit % 8 & 1) {
            run++;
        } else if (run) {
            ctfconv_buffer_printf(to, "%s%zu", separator, bit - run);
            if (run > 1)
                ctfconv_buffer_printf(to, "-%zu", bit - 1);
            separator = ",";
            run = 0;
        }
    }
}

/* Old kernels left these names in their formats, in place of numbers. */
static uint64_t value_of_label(const char *text)
{
    static const char *const softirqs[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                           "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    if (g_ascii_isdigit(*text))
        return g_ascii_strtoull(text, NULL, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(softirqs); i++) {
        if (g_str_has_prefix(text, softirqs[i]) &&
            g_str_equal(text + strlen(softirqs[i]), "_SOFTIRQ"))
            return i;
    }
    return g_str_equal(text, "HRTIMER_NORESTART") ? 0
           : g_str_equal(text, "HRTIMER_RESTART") ? 1
                                                  : UINT64_MAX;
}

static const char *copy_escaped(ctfconv_arena *arena, const char *text, escape_style style)
{
    g_autofree char *escaped = escape_string(text, style);
    return printf_padded_copy(arena, escaped);
}

static const ftrace_label *make_labels(const ftrace_compiler *compiler, const piece *self,
                                       const struct tep_print_flag_sym *list)
{
    size_t count = 0;
    for (const struct tep_print_flag_sym *entry = list; entry; entry = entry->next)
        count++;
    ftrace_label *labels = ctfconv_arena_new0(compiler->arena, ftrace_label, count + 1);
    for (ftrace_label *label = labels; list; list = list->next, label++) {
        const char *text =
            copy_escaped(compiler->arena, list->str,
                         printf_is_plain(&self->conversion) ? compiler->escape : ESCAPE_NOTHING);
        *label = (ftrace_label){value_of_label(list->value), text, strlen(text)};
    }
    while (count-- > 0)
        labels[count].next_none =
            (int64_t)labels[count].value < 0 ? &labels[count] : labels[count + 1].next_none;
    return labels;
}

/* Makes `put` the piece's function, if the argument is a field. */
static void take_field(const ftrace_compiler *compiler, piece *self,
                       const struct tep_print_arg *argument,
                       void (*put)(const piece *, ftrace_record, ctfconv_buffer *))
{
    const struct tep_format_field *field = ftrace_field_of(compiler->kind->parsed, argument);
    if (!field)
        return;
    self->field = ftrace_place_of(field);
    self->put = put;
    if (put == put_field && argument->type == TEP_PRINT_FIELD &&
        !(field->flags & TEP_FIELD_IS_ARRAY) &&
        (unsigned)field->size == compiler->kind->kernel->layout.long_size) {
        self->put = put_pointed_to;
        self->value = ftrace_compile_expression(compiler, argument);
    }
}

static void take_argument(const ftrace_compiler *compiler, piece *self,
                          const struct tep_print_arg *argument)
{
    switch (argument->type) {
    case TEP_PRINT_ATOM:
        self->put = put_constant;
        self->text = printf_padded_copy(compiler->arena, argument->atom.atom);
        self->length = strlen(self->text);
        break;
    case TEP_PRINT_FIELD:
    case TEP_PRINT_STRING:
        take_field(compiler, self, argument, put_field);
        break;
    case TEP_PRINT_BITMASK:
        take_field(compiler, self, argument, put_bit_mask);
        break;
    case TEP_PRINT_CPUMASK:
        take_field(compiler, self, argument, put_cpu_mask);
        break;
    case TEP_PRINT_FLAGS:
        self->put = put_flags;
        self->value = ftrace_compile_expression(compiler, argument->flags.field);
        self->labels = make_labels(compiler, self, argument->flags.flags);
        self->text = copy_escaped(compiler->arena, argument->flags.delim ?: "", compiler->escape);
        self->length = strlen(self->text);
        break;
    case TEP_PRINT_SYMBOL:
        self->put = put_symbolic;
        self->value = ftrace_compile_expression(compiler, argument->symbol.field);
        self->labels = make_labels(compiler, self, argument->symbol.symbols);
        break;
    case TEP_PRINT_HEX:
    case TEP_PRINT_HEX_STR:
        take_field(compiler, self, ftrace_without_casts(argument->hex.field), put_hex);
        self->value = ftrace_compile_expression(compiler, argument->hex.size);
        self->text = argument->type == TEP_PRINT_HEX ? " " : "";
        break;
    case TEP_PRINT_INT_ARRAY:
        take_field(compiler, self, ftrace_without_casts(argument->int_array.field), put_array);
        self->value = ftrace_compile_expression(compiler, argument->int_array.count);
        self->size = ftrace_compile_expression(compiler, argument->int_array.el_size);
        break;
    default:
        break;
    }
}

const piece *ftrace_compile_string(const ftrace_compiler *compiler, piece self,
                                   const struct tep_print_arg *argument)
{
    self.put = put_nothing;
    /* The parser drops the quotes of a character. */
    bool is_quoted =
        argument && argument->type == TEP_PRINT_ATOM && strlen(argument->atom.atom) == 1;
    if (argument && ftrace_is_choice(argument)) {
        self.branches[true] = ftrace_compile_string(compiler, self, argument->op.right->op.left);
        self.branches[false] = ftrace_compile_string(compiler, self, argument->op.right->op.right);
        self.value = ftrace_compile_expression(compiler, argument->op.left);
        self.put = put_choice;
    } else if (self.conversion.letter == 'c' && !is_quoted) {
        self.value = ftrace_compile_expression(compiler, argument);
        self.put = put_character;
    } else if (argument) {
        take_argument(compiler, &self, argument);
    }
    return ftrace_piece_new(compiler, self);
}
