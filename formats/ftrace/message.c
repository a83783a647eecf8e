/* Pairs conversions with arguments. Numbers are fetched for the engine's own steps to print. */
#include "formats/ftrace/message.h"

#include "formats/ftrace/format.h"
#include "formats/ftrace/piece.h"
#include "formats/ftrace/printk.h"

typedef struct {
    ftrace_compiler compiler;
    print_builder *builder;
    size_t member; /* of the payload, that the tape is at; or SIZE_MAX */
} composer;

typedef struct {
    print_hook hook;
    const ftrace_expression *star, *value;

} number;

static void fetch_number(const print_hook *hook, const ctfconv_event *event, ctfconv_slot *values)
{
    const number *self = (const number *)hook;
    ftrace_record record = ftrace_record_of(event);
    if (self->star)
        values++->bits = ftrace_evaluate(self->star, record);
    values->bits = ftrace_evaluate(self->value, record);
}

/* trace-cmd extends no sign, and doesn't pad a dynamic string that has no bytes. */
static bool is_as_on_tape(const printf_conversion *conversion, enum tep_print_arg_type how,
                          const struct tep_format_field *field, const ctfconv_type *type)
{
    bool is_dynamic = ftrace_place_of(field).placement >= FTRACE_DYNAMIC;
    if (conversion->letter != 's')
        return type->kind == CTFCONV_INTEGER && how == TEP_PRINT_FIELD &&
               (!type->is_signed || type->size >= conversion->size);
    return type->kind == CTFCONV_STRING &&
           (is_dynamic ? how == TEP_PRINT_STRING && !conversion->width
                       : how == TEP_PRINT_FIELD && field->flags & TEP_FIELD_IS_ARRAY);
}

/* If a conversion would print a field as the tape has it, has the engine take it from there. */
static bool add_member(composer *self, printf_conversion conversion,
                       const struct tep_print_arg *argument)
{
    const ftrace_kind *kind = self->compiler.kind;

    const struct tep_format_field *wanted = ftrace_field_of(kind->parsed, argument),
                                  *field = kind->parsed->format.fields;
    size_t index = 0;
    for (; field && field != wanted; field = field->next)
        index++;
    if (!field || printf_stars(&conversion))
        return false;

    const ctfconv_type *type = kind->class->payload->members[index].type;
    if (!is_as_on_tape(&conversion, argument->type, field, type))
        return false;
    if (index != self->member)
        print_seek_member(self->builder, kind->class, CTFCONV_PAYLOAD, index);
    conversion.escape = self->compiler.escape;
    print_converted(self->builder, conversion, type);
    self->member = index + 1;
    return true;
}

static void add_number(composer *self, ftrace_piece piece, const struct tep_print_arg *argument)
{
    number *fetcher = ctfconv_arena_new0(self->compiler.arena, number, 1);
    *fetcher =
        (number){{fetch_number}, piece.star, ftrace_compile_expression(&self->compiler, argument)};
    print_call(self->builder, &fetcher->hook);
    print_converted(self->builder, piece.conversion,
                    &(ctfconv_type){.kind = CTFCONV_INTEGER, .size = 64});
    self->member = SIZE_MAX;
}

/* Takes its arguments from `*next`. Returns how much of the following text belongs to it. */
static size_t add_conversion(composer *self, const printf_piece *written,
                             const struct tep_print_arg **next)
{
    const ftrace_compiler *compiler = &self->compiler;
    ftrace_piece piece = {.conversion = written->conversion};
    int stars = printf_stars(&piece.conversion);
    if (stars && *next) {
        piece.star = ftrace_compile_expression(compiler, *next);
        *next = (*next)->next;
    }
    const struct tep_print_arg *argument = *next;
    if (!argument || stars > 1) {
        print_escaped(self->builder, written->spelling, compiler->escape);
        return 0;
    }
    *next = argument->next;

    char letter = piece.conversion.letter;
    size_t extension = letter == 'p' ? ftrace_extension_length(written[1].text) : 0;
    if (extension) {
        piece.text = ctfconv_arena_copy(compiler->arena, written[1].text, extension);
        print_call(self->builder, &ftrace_compile_pointer(compiler, piece, argument)->hook);
        return extension;
    }
    /* trace-cmd gives a pointer no width. */
    if (letter == 'p')
        piece =
            (ftrace_piece){.conversion = {.letter = 'p', .size = 64, .precision = PRINTF_ABSENT}};
    if (letter == 'n' || (letter != 'c' && add_member(self, piece.conversion, argument)))
        return 0;
    if (letter == 's' || letter == 'c')
        print_call(self->builder, &ftrace_compile_string(compiler, piece, argument)->hook);
    else
        add_number(self, piece, argument);
    return 0;
}

static void add_format(composer *self, const char *escaped, const struct tep_print_arg *arguments)
{
    g_autofree char *format = symbols_unescape(escaped, strlen(escaped));
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    const printf_piece *piece = printf_split(arena, format);
    print_escaped(self->builder, piece->text, self->compiler.escape);
    for (; piece->conversion.letter; piece++)
        print_escaped(self->builder, piece[1].text + add_conversion(self, piece, &arguments),
                      self->compiler.escape);
}

static void put_printk(const ftrace_piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_append_printk(self->kind, record, (ftrace_printk_style){self->conversion.escape, true},
                         to);
}

static void put_raw_bytes(const ftrace_piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    const char *text = (const char *)found.bytes;
    size_t length = 0;
    while (length < found.size && (g_ascii_isprint(text[length]) || g_ascii_isspace(text[length])))
        length++;
    if (self->field.kind == CTFCONV_STRING && (length == found.size || !text[length])) {
        printf_append_escaped(to, text, length, self->conversion.escape);
    } else {
        ctfconv_buffer_printf(to, "ARRAY[");
        ftrace_append_bytes(to, found, ", ", 'a');
        ctfconv_buffer_printf(to, "]");
    }
}

static const char *raw_format_of(const struct tep_format_field *field)
{
    bool is_signed = field->flags & TEP_FIELD_IS_SIGNED, is_long = field->flags & TEP_FIELD_IS_LONG;
    if (field->flags & TEP_FIELD_IS_POINTER || (is_long && (!is_signed || field->size == 4)))
        return "0x%llx";
    return !is_signed         ? "%llu"
           : field->size == 1 ? "%hhd"
           : field->size == 2 ? "%2hd"
           : field->size == 4 ? "%d"
                              : "%lld";
}

static void add_raw_fields(composer *self)
{
    const ftrace_compiler *compiler = &self->compiler;
    print_builder *builder = self->builder;
    print_literal(builder, "[FAILED TO PARSE]");
    for (struct tep_format_field *field = compiler->kind->parsed->format.fields; field;
         field = field->next) {
        print_literal(builder, " ");
        print_escaped(builder, field->name, compiler->escape);
        print_literal(builder, "=");
        ftrace_piece piece = {.put = put_raw_bytes, .field = ftrace_place_of(field)};
        piece.field.kind = field->flags & TEP_FIELD_IS_STRING ? CTFCONV_STRING : CTFCONV_ARRAY;
        if (piece.field.placement == FTRACE_REST && piece.field.kind == CTFCONV_ARRAY)
            piece.field.placement = FTRACE_INLINE;
        struct tep_print_arg argument = {.type = TEP_PRINT_FIELD, .field.name = field->name};
        if (field->flags & TEP_FIELD_IS_ARRAY)
            print_call(builder, &ftrace_piece_new(compiler, piece)->hook);
        else
            add_format(self, raw_format_of(field), &argument);
    }
}

void ftrace_compile_message(const struct ctfconv_message *message, print_builder *builder,
                            bool is_terminal)
{
    const ftrace_kind *kind = (const ftrace_kind *)message;
    const struct tep_event *parsed = kind->parsed;
    composer self = {
        {print_builder_arena(builder), kind, is_terminal ? ESCAPE_TERMINAL : ESCAPE_NOTHING},
        builder,
        SIZE_MAX};
    if (parsed->flags & TEP_EVENT_FL_FAILED) {
        add_raw_fields(&self);
    } else if (kind->role == FTRACE_BPRINT) {
        struct tep_print_arg caller = {.type = TEP_PRINT_FIELD,
                                       .field.name = parsed->format.fields->name};
        add_format(&self, "%ps: ", &caller);
        print_call(builder,
                   &ftrace_piece_new(&self.compiler, (ftrace_piece){.put = put_printk})->hook);
    } else {
        add_format(&self, parsed->print_fmt.format, parsed->print_fmt.args);
    }
}
