/* For messages whose values aren't on a tape. */
#include "lib/print/template.h"

#include "lib/print/digits.h"

const char *printf_padded_copy(ctfconv_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(ctfconv_arena_allocate(arena, size + CTFCONV_PADDING), text, size);
}

printf_piece *printf_split(ctfconv_arena *arena, const char *format)
{
    g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(printf_piece));
    g_autoptr(GString) text = g_string_new(NULL);
    for (bool is_last = false; !is_last;) {
        const char *percent = strchrnul(format, '%');
        g_string_append_len(text, format, percent - format);
        is_last = !*percent;
        format = percent + !is_last;
        printf_piece piece = {.conversion = printf_parse(&format)};
        if (!is_last && !printf_takes_value(&piece.conversion)) {
            g_string_append_len(text, percent,
                                piece.conversion.letter == '%' ? 1 : format - percent);
            continue;
        }
        piece.text = printf_padded_copy(arena, text->str);
        piece.is_common = printf_is_common(&piece.conversion);
        piece.length = text->len;
        piece.spelling = ctfconv_arena_copy(arena, percent, (size_t)(format - percent));
        g_array_append_val(pieces, piece);
        g_string_truncate(text, 0);
    }
    return ctfconv_arena_copy(arena, pieces->data, pieces->len * sizeof(printf_piece));
}

static void append(ctfconv_buffer *to, printf_conversion conversion, const uint64_t *stars,
                   ctfconv_slot value, size_t length)
{
    ctfconv_slot values[4];
    int count = printf_stars(&conversion);
    for (int i = 0; i < count; i++)
        values[i].bits = stars[i];
    values[count] = value;
    values[count + 1].bits = length;
    conversion.slots = (unsigned)count + (conversion.kind == CTFCONV_STRING ? 2 : 1);
    char *out = ctfconv_buffer_reserve(to, printf_room(&conversion, values));
    to->length = (size_t)(printf_convert(out, &conversion, values) - to->data);
}

void printf_append_number(ctfconv_buffer *to, const printf_conversion *conversion,
                          const uint64_t *stars, uint64_t value)
{
    if (conversion->letter != 'n')
        append(to, *conversion, stars, (ctfconv_slot){value}, 0);
}

void printf_append_escaped(ctfconv_buffer *to, const char *text, size_t length, escape_style style)
{
    char *out = ctfconv_buffer_reserve(to, length * ESCAPE_GROWTH + SCAN_WIDTH);
    to->length = (size_t)(escape_copy(out, text, length, style) - to->data);
}

void printf_append_text(ctfconv_buffer *to, const printf_conversion *conversion,
                        const uint64_t *stars, const char *text, size_t length)
{
    if (printf_is_plain(conversion)) {
        printf_append_escaped(to, text, length, conversion->escape);
        return;
    }
    printf_conversion of_text = *conversion;
    of_text.kind = CTFCONV_STRING;
    append(to, of_text, stars, (ctfconv_slot){.bytes = text}, length);
}

void printf_append_hex(ctfconv_buffer *to, const char *prefix, uint64_t value)
{
    char *out = ctfconv_buffer_reserve(to, strlen(prefix) + DIGITS_ROOM);
    to->length = (size_t)(digits_hex(stpcpy(out, prefix), value, 'a') - to->data);
}
