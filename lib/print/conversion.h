/* One conversion of a printf format, such as `%-08.3llx`: reading it, and applying it to values. */
#ifndef PRINT_CONVERSION_H
#define PRINT_CONVERSION_H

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
    int width, precision;

    /* These depend on the value, and are set by whoever pairs the two. */
    ctfconv_kind kind;
    bool is_signed, is_single;
    escape_style escape;
    unsigned slots; /* with those of a width and precision */
} printf_conversion;

/* `*format` is just after a `%`, and moves past the conversion. `long` has 64 bits. */
printf_conversion printf_parse(const char **format);

/* How many values it takes for its width and precision. */
static inline int printf_stars(const printf_conversion *conversion)
{
    return (conversion->width == PRINTF_FROM_VALUE) + (conversion->precision == PRINTF_FROM_VALUE);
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

#endif
