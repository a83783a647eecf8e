/* Pairs each conversion with its values. The plainest become the engine's own quick steps. */
#include "lib/print/message.h"

#include "lib/print/template.h"

typedef struct {
    print_builder *builder;
    const ctfconv_member *next, *end;
    bool is_terminal;
} pairing;

static bool is_integer(const ctfconv_type *type)
{
    return type->kind <= CTFCONV_BOOLEAN;
}

/* False if it needs the general step. */
static bool put_plain(print_builder *builder, const printf_conversion *conversion,
                      const ctfconv_type *type)
{
    char letter = conversion->letter;
    if (!printf_is_plain(conversion) || conversion->sign || conversion->is_alternate)
        return false;
    bool fits_signed = type->size + !type->is_signed <= (int)conversion->size;
    bool fits_unsigned = !type->is_signed && type->size <= conversion->size;

    if (type->kind == CTFCONV_STRING)
        print_add(builder, PRINT_STRING, conversion->escape);
    else if (is_integer(type) && letter == 'p')
        print_add(builder, PRINT_POINTER, 0);
    else if (is_integer(type) && (letter == 'x' || letter == 'X'))
        print_bits(builder, PRINT_HEX, conversion->size, letter == 'x' ? 'a' : 'A');
    else if (is_integer(type) &&
             (letter == 'u' ? fits_unsigned : (letter == 'd' || letter == 'i') && fits_signed))
        print_add(builder, PRINT_DECIMAL, type->is_signed);
    else
        return false;
    return true;
}

void print_converted(print_builder *builder, printf_conversion conversion, const ctfconv_type *type)
{
    conversion.kind = type->kind;
    conversion.is_signed = type->is_signed;
    conversion.is_single = type->size == 32;
    conversion.slots = (unsigned)printf_stars(&conversion) + (type->kind == CTFCONV_STRING ? 2 : 1);
    if (!put_plain(builder, &conversion, type))
        print_conversion(builder, &conversion);
}

/* False, having taken nothing, if the members don't suit it. */
static bool put_conversion(pairing *self, printf_conversion conversion)
{
    int stars = printf_stars(&conversion);
    if (!conversion.letter || self->end - self->next <= stars)
        return false;
    const ctfconv_type *type = self->next[stars].type;
    for (int i = 0; i <= stars; i++) {
        if (!is_integer(self->next[i].type) && (i < stars || type->kind > CTFCONV_STRING))
            return false;
    }
    conversion.escape = self->is_terminal ? ESCAPE_LINE : ESCAPE_NOTHING;
    for (int i = 0; i <= stars && conversion.letter == 'n'; i++)
        print_skip(self->builder, self->next[i].type);
    if (conversion.letter != 'n')
        print_converted(self->builder, conversion, type);
    self->next += stars + 1;
    return true;
}

/*
 * The format takes the members of `arguments` in order; those left over are passed by. A conversion
 * that has no member, or means nothing here, is printed as it stands. `%n` prints nothing.
 */
static void print_message(print_builder *builder, const char *format, const ctfconv_type *arguments,
                          bool is_terminal)
{
    pairing self = {builder, arguments->members, arguments->members + arguments->member_count,
                    is_terminal};
    escape_style escape = is_terminal ? ESCAPE_TERMINAL : ESCAPE_NOTHING;
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    const printf_piece *piece = printf_split(arena, format);
    do {
        print_escaped(builder, piece->text, escape);
        if (!put_conversion(&self, piece->conversion))
            print_escaped(builder, piece->spelling, escape);
    } while (piece++->conversion.letter);
    for (; self.next != self.end; self.next++)
        print_skip(builder, self.next->type);
}

bool print_message_of(print_builder *builder, const ctfconv_event_class *class, bool is_terminal)
{
    if (class->message) {
        class->message->compile(class->message, builder, is_terminal);
    } else if (class->format) {
        print_seek_member(builder, class, CTFCONV_PAYLOAD, 0);
        print_message(builder, class->format, class->payload, is_terminal);
    }
    return class->message || class->format;
}
