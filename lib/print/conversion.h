/* One conversion of a printf format, such as `%-08.3llx`: reading it, and applying it to values. */
#ifndef PRINT_CONVERSION_H
#define PRINT_CONVERSION_H

#include "lib/print/digits.h"
#include "lib/print/escape.h"

#include <ctfconv/events.h>

/* A larger width or precision counts as this. */
enum { PRINTF_MOST_WIDTH = 1024 };

/* Other values of a width or precision. */
enum { PRINTF_ABSENT = -1, PRINTF_FROM_VALUE = -2 };

typedef struct {
    char letter; /* 0 if the format ends first */
    bool is_left, has_zeros, is_alternate;
    char sign;     /* before a number that isn't negative; or 0 */
    unsigned size; /* of the integer that it takes, in bits */
    bool is_long;  /* that is a `long` or its like, which the size takes to have 64 */
    int width, precision;

    /* These depend on the value, and are set by whoever pairs the two. */
    ctfconv_kind kind;
    bool is_signed, is_single;
    escape_style escape;
    unsigned slots; /* with those of a width and precision */
} printf_conversion;

/* `*format` is just after a `%`, and moves past the conversion. `long` has 64 bits. */
printf_conversion printf_parse(const char **format);

/* Whether it takes a value, besides any for its width and precision. */
static inline bool printf_takes_value(const printf_conversion *conversion)
{
    return conversion->letter && strchr("diuoxXcspneEfFgGaA", conversion->letter);
}

/* How many values it takes for its width and precision. */
static inline int printf_stars(const printf_conversion *conversion)
{
    return (conversion->width == PRINTF_FROM_VALUE) + (conversion->precision == PRINTF_FROM_VALUE);
}

static inline bool printf_is_plain(const printf_conversion *conversion)
{
    return conversion->width == 0 && conversion->precision == PRINTF_ABSENT;
}

/* How many bytes printf_convert() may use. */
static inline size_t printf_room(const printf_conversion *conversion, const ctfconv_slot *values)
{
    size_t length =
        conversion->kind == CTFCONV_STRING ? (size_t)values[conversion->slots - 1].bits : 0;
    return 3 * PRINTF_MOST_WIDTH + length * ESCAPE_GROWTH;
}

/* Prints as glibc does, and returns the end of the text. */
char *printf_convert(char *out, const printf_conversion *conversion, const ctfconv_slot *values);

/* The conversions that most formats are made of have a shorter way, with the same result. */
enum { PRINTF_COMMON_WIDTH = 32 };

static inline bool printf_is_common(const printf_conversion *self)
{
    bool is_integer = self->kind <= CTFCONV_BOOLEAN && self->letter &&
                      strchr(self->is_alternate ? "xX" : "diuxXp", self->letter);
    return (is_integer || self->kind == CTFCONV_STRING) && self->precision == PRINTF_ABSENT &&
           (unsigned)self->width <= PRINTF_COMMON_WIDTH && !self->sign &&
           !(self->letter == 'p' && self->has_zeros);
}

/* Pads the text from `start` to `end` to `width`. It may use twice the common width. */
HOT char *printf_common_pad(char *start, char *end, ptrdiff_t width, bool is_left, char fill)
{
    char text[PRINTF_COMMON_WIDTH];
    if (end - start >= width)
        return end;
    if (is_left) {
        memset(end, ' ', sizeof text);
    } else {
        memcpy(text, start, sizeof text);
        memset(start, fill, sizeof text);
        memcpy(start + (width - (end - start)), text, sizeof text);
    }
    return start + width;
}

HOT char *printf_common_integer(char *out, const printf_conversion *self, uint64_t value)
{
    char letter = self->letter, *end;
    size_t prefix = 0; /* that zeros go after */
    if (letter == 'p') {
        end = digits_pointer(out, value);
    } else if ((letter | 0x20) == 'x') {
        value &= low_bits(self->size);
        out[0] = '0';
        out[1] = letter;
        prefix = self->is_alternate && value ? 2 : 0;
        end = digits_hex(out + prefix, value, letter == 'x' ? 'a' : 'A');
    } else {
        value = narrow_bits(value, self->size, letter != 'u');
        prefix = letter != 'u' && (int64_t)value < 0;
        end = digits_decimal(out, value, letter != 'u');
    }
    prefix = self->has_zeros ? prefix : 0;
    return printf_common_pad(out + prefix, end, self->width - (ptrdiff_t)prefix, self->is_left,
                             self->has_zeros ? '0' : ' ');
}

HOT char *printf_common_string(char *out, const printf_conversion *self, const char *text,
                               size_t length)
{
    return printf_common_pad(out, escape_copy(out, text, length, self->escape), self->width,
                             self->is_left, ' ');
}

#endif
