/* Pairs each conversion with its values. The plainest become the engine's own quick steps. */
#include "lib/print/message.h"

typedef struct {
    print_builder *builder;
    const ctfconv_member *next, *end;
    bool is_terminal;
} pairing;

bool print_takes_value(const printf_conversion *conversion)
{
    return conversion->letter && strchr("diuoxXcspneEfFgGaA", conversion->letter);
}

static bool is_integer(const ctfconv_type *type)
{
    return type->kind <= CTFCONV_BOOLEAN;
}

static void put_text(const pairing *self, const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length);
    print_escaped(self->builder, copy, self->is_terminal ? ESCAPE_TERMINAL : ESCAPE_NOTHING);
}

/* False if it needs the general step. */
static bool put_plain(print_builder *builder, const printf_conversion *conversion,
                      const ctfconv_type *type)
{
    char letter = conversion->letter;
    if (conversion->width != 0 || conversion->precision != PRINTF_ABSENT || conversion->sign ||
        conversion->is_alternate)
        return false;
    bool fits_signed = type->size + !type->is_signed <= (int)conversion->size;
    bool fits_unsigned = !type->is_signed && type->size <= conversion->size;

    if (type->kind == CTFCONV_STRING)
        print_add(builder, PRINT_STRING, conversion->escape);
    else if (is_integer(type) && (letter == 'x' || letter == 'X'))
        print_bits(builder, PRINT_HEX, conversion->size, letter == 'x' ? 'a' : 'A');
    else if (is_integer(type) &&
             (letter == 'u' ? fits_unsigned : (letter == 'd' || letter == 'i') && fits_signed))
        print_add(builder, PRINT_DECIMAL, type->is_signed);
    else
        return false;
    return true;
}

/* False, having taken nothing, if the members don't suit it. */
static bool put_conversion(pairing *self, printf_conversion conversion)
{
    int stars = printf_stars(&conversion);
    if (!print_takes_value(&conversion) || self->end - self->next <= stars)
        return false;
    const ctfconv_type *type = self->next[stars].type;
    for (int i = 0; i <= stars; i++) {
        if (!is_integer(self->next[i].type) && (i < stars || type->kind > CTFCONV_STRING))
            return false;
    }
    conversion.kind = type->kind;
    conversion.is_signed = type->is_signed;
    conversion.is_single = type->size == 32;
    conversion.escape = self->is_terminal ? ESCAPE_LINE : ESCAPE_NOTHING;
    conversion.slots = (unsigned)stars + (type->kind == CTFCONV_STRING ? 2 : 1);

    for (int i = 0; i <= stars && conversion.letter == 'n'; i++)
        print_skip(self->builder, self->next[i].type);
    if (conversion.letter != 'n' && !put_plain(self->builder, &conversion, type))
        print_conversion(self->builder, &conversion);
    self->next += stars + 1;
    return true;
}

void print_message(print_builder *builder, const char *format, const ctfconv_type *arguments,
                   bool is_terminal)
{
    pairing self = {builder, arguments->members, arguments->members + arguments->member_count,
                    is_terminal};
    for (const char *percent; (percent = strchr(format, '%'));) {
        put_text(&self, format, (size_t)(percent - format));
        format = percent + 1;
        printf_conversion conversion = printf_parse(&format);
        if (conversion.letter == '%')
            print_literal(builder, "%");
        else if (!put_conversion(&self, conversion))
            put_text(&self, percent, (size_t)(format - percent));
    }
    put_text(&self, format, strlen(format));
    for (; self.next != self.end; self.next++)
        print_skip(builder, self.next->type);
}
