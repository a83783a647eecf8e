/* What each style does with the characters that it can't copy blindly. */
#include "lib/print/escape.h"

#define FOUR(byte) byte, byte, byte, byte
#define ALL(byte) \
    { \
        FOUR(byte), FOUR(byte), FOUR(byte), FOUR(byte) \
    }

enum { DELETE = 0x7F, LAST_CONTROL = 0x9F, HIGH_BIT = -128 };

/*
 * Bytes from 0x80 up are negative, and so below any limit unless their high bit is flipped. The
 * places left over in a list hold NUL.
 */
const escape_filter escape_filters[] = {
    [ESCAPE_NOTHING] = {.limit = ALL(HIGH_BIT)},
    [ESCAPE_NUL] = {.limit = ALL(HIGH_BIT)},
    [ESCAPE_TERMINAL] = {.limit = ALL(' '), .listed = {ALL(DELETE)}},
    [ESCAPE_LINE] = {.limit = ALL(' '), .listed = {ALL(DELETE)}},
    [ESCAPE_C] = {.flip = ALL(HIGH_BIT),
                  .limit = ALL(HIGH_BIT + ' '),
                  .listed = {ALL(DELETE), ALL('\\'), ALL('"'), ALL('\''), ALL('?')}},
    [ESCAPE_C_TERMINAL] = {.limit = ALL(' '),
                           .listed = {ALL(DELETE), ALL('\\'), ALL('"'), ALL('\''), ALL('?')}},
    [ESCAPE_JSON] = {.limit = ALL(' '), .listed = {ALL(DELETE), ALL('\\'), ALL('"')}},
    [ESCAPE_UNICODE] = {.limit = ALL(0)},
    [ESCAPE_CSV] = {.listed = {ALL('"')}},
    [ESCAPE_CSV_TERMINAL] = {.limit = ALL(' '), .listed = {ALL(DELETE), ALL('"')}},
};

/* What follows the backslash, for the characters that have a short escape. */
static const char c_letters[256] = {
    ['\a'] = 'a', ['\b'] = 'b', ['\t'] = 't',  ['\n'] = 'n', ['\v'] = 'v',  ['\f'] = 'f',
    ['\r'] = 'r', [0x1B] = 'e', ['\\'] = '\\', ['"'] = '"',  ['\''] = '\'', ['?'] = '?',
};
static const char json_letters[256] = {
    ['\b'] = 'b', ['\t'] = 't',  ['\n'] = 'n', ['\f'] = 'f',
    ['\r'] = 'r', ['\\'] = '\\', ['"'] = '"',
};

static char *put_escape(char *out, uint8_t code, bool is_json)
{
    static const char hex[] = "0123456789abcdef";
    char letter = (is_json ? json_letters : c_letters)[code];
    *out++ = '\\';
    if (letter) {
        *out++ = letter;
        return out;
    }
    out = stpcpy(out, is_json ? "u00" : "x");
    *out++ = hex[code >> 4];
    *out++ = hex[code & 15];
    return out;
}

char *escape_character(char *out, const char **text, const char *end, escape_style style)
{
    const char *start = (*text)++;
    uint8_t byte = (uint8_t)*start;
    if (style == ESCAPE_NOTHING || (style == ESCAPE_TERMINAL && (byte == '\t' || byte == '\n'))) {
        *out = *start;
        return out + 1;
    }
    if (style == ESCAPE_NUL)
        return stpcpy(out, "\xC0\x80");
    bool keeps_controls = style == ESCAPE_UNICODE || style == ESCAPE_CSV;
    if ((style >= ESCAPE_CSV && byte == '"') || (keeps_controls && byte == 0))
        return stpcpy(out, byte ? "\"\"" : "\uFFFD");
    if (byte <= DELETE)
        return put_escape(out, byte, style == ESCAPE_JSON);

    gunichar character = g_utf8_get_char_validated(start, end - start);
    bool is_valid = g_unichar_validate(character);
    if (is_valid && (character > LAST_CONTROL || keeps_controls)) {
        *text = g_utf8_next_char(start);
        memcpy(out, start, 4);
        return out + (*text - start);
    }
    if (style != ESCAPE_JSON && !keeps_controls)
        return put_escape(out, byte, false);
    if (!is_valid)
        return stpcpy(out, "\uFFFD");
    *text = g_utf8_next_char(start);
    return put_escape(out, (uint8_t)character, true);
}

char *escape_string(const char *text, escape_style style)
{
    size_t length = strlen(text);
    g_autofree char *padded = g_malloc0(length + SCAN_WIDTH);
    memcpy(padded, text, length + 1);
    char *escaped = g_malloc(length * ESCAPE_GROWTH + SCAN_WIDTH);
    *escape_copy(escaped, padded, length, style) = '\0';
    return escaped;
}
