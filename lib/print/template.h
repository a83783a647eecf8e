/* A printf format, taken apart once so that it can be applied many times. */
#ifndef PRINT_TEMPLATE_H
#define PRINT_TEMPLATE_H

#include "lib/print/conversion.h"

/* Some text, and then a conversion that takes a value. */
typedef struct {
    const char *text; /* it ends with a NUL, and CTFCONV_PADDING applies */
    size_t length;
    printf_conversion conversion; /* its letter is 0 in the last piece */
    const char *spelling;         /* of the conversion */
    bool is_common;               /* as printf_is_common() says, of an integer */
} printf_piece;

/* A conversion that means nothing here stays in the text. */
printf_piece *printf_split(ctfconv_arena *arena, const char *format);

/* A copy to which CTFCONV_PADDING applies. */
const char *printf_padded_copy(ctfconv_arena *arena, const char *text);

/* These append to a buffer. `stars` are the width and precision that the conversion takes. */
void printf_append_number(ctfconv_buffer *to, const printf_conversion *conversion,
                          const uint64_t *stars, uint64_t value);
/* CTFCONV_PADDING applies to the text. */
void printf_append_text(ctfconv_buffer *to, const printf_conversion *conversion,
                        const uint64_t *stars, const char *text, size_t length);
void printf_append_escaped(ctfconv_buffer *to, const char *text, size_t length, escape_style style);
/* `prefix` is the caller's own text. */
void printf_append_hex(ctfconv_buffer *to, const char *prefix, uint64_t value);

/* Text that needs no escapes, and to which CTFCONV_PADDING applies. */
HOT void printf_append_padded(ctfconv_buffer *to, const char *text, size_t length)
{
    scan_copy(ctfconv_buffer_reserve(to, length + SCAN_WIDTH), text, length);
    to->length += length;
}

/* The same as printf_append_number(), and quicker for most. */
HOT void printf_append_by(ctfconv_buffer *to, const printf_piece *piece, const uint64_t *stars,
                          uint64_t value)
{
    if (G_LIKELY(piece->is_common))
        to->length = (size_t)(printf_common_integer(ctfconv_buffer_reserve(to, DIGITS_ROOM),
                                                    &piece->conversion, value) -
                              to->data);
    else
        printf_append_number(to, &piece->conversion, stars, value);
}

#endif
