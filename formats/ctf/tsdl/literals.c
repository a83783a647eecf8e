/* Undoes the escapes of a string literal. They are C's, but one never takes more than a byte. */
#include "formats/ctf/tsdl/parser.h"

#include <string.h>

/* Reads up to `most_digits` digits, while their value stays within `most`. */
static gunichar read_digits(const char **text, int base, int most_digits, gunichar most)
{
    gunichar value = 0;
    for (int digit;
         most_digits-- > 0 && (digit = g_ascii_xdigit_value(**text)) >= 0 && digit < base;
         ++*text) {
        gunichar longer = value * (gunichar)base + (gunichar)digit;
        if (longer > most)
            break;
        value = longer;
    }
    return value;
}

/* `*text` is just after a backslash. */
static char *unescape(char *out, const char **text)
{
    static const char letters[] = "abfnrtv", controls[] = "\a\b\f\n\r\t\v";
    char first = **text;
    if (first >= '0' && first <= '7') {
        *out = (char)read_digits(text, 8, 3, 0xFF);
        return out + 1;
    }
    bool has_digits = g_ascii_isxdigit(*++*text);
    if (has_digits && (first == 'u' || first == 'U'))
        return out + g_unichar_to_utf8(read_digits(text, 16, first == 'u' ? 4 : 8, 0x10FFFF), out);
    const char *letter = strchr(letters, first);
    if (has_digits && (first == 'x' || first == 'X'))
        *out = (char)read_digits(text, 16, 3, 0xFF);
    else
        *out = (char)(letter ? controls[letter - letters] : first);
    return out + 1;
}

const char *tsdl_unquote(tsdl_parser *parser, const char *literal, size_t length)
{
    const char *text = literal + (*literal == 'L' ? 2 : 1), *end = literal + length - 1;
    char *characters = ctfconv_arena_allocate(parser->syntax, length), *out = characters;
    while (text < end) {
        char next = *text++;
        if (next == '\\')
            out = unescape(out, &text);
        else
            *out++ = next;
    }
    return characters;
}
