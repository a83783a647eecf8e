/* Copies strings, escaping what can't stand as it is where they are going. */
#ifndef PRINT_ESCAPE_H
#define PRINT_ESCAPE_H

#include "lib/io/scan.h"

typedef enum {
    ESCAPE_NOTHING,
    ESCAPE_NUL,        /* it becomes C0 80, as in Java's UTF-8, so that a NUL can end the string */
    ESCAPE_TERMINAL,   /* only what a terminal would obey; tabs and line feeds stay */
    ESCAPE_LINE,       /* those two as well */
    ESCAPE_C,          /* babeltrace2's strings: bytes from 0x80 up pass unchecked */
    ESCAPE_C_TERMINAL, /* the same, less what a terminal would obey among those bytes */
    ESCAPE_JSON,       /* the result is valid UTF-8 */
    ESCAPE_UNICODE,    /* so is this one, and it has no NUL */
    ESCAPE_CSV,        /* the same, with quotation marks doubled */
    ESCAPE_CSV_TERMINAL,
} escape_style;

/* The most bytes that one byte can become. */
enum { ESCAPE_GROWTH = 6 };

/* The bytes that need a closer look: those below `limit` once flipped, and those listed. */
typedef struct {
    scan_vector flip, limit, listed[5];
} escape_filter;

extern const escape_filter escape_filters[];

/* Prints the character at `*text`, which the filter caught, and moves past it. */
char *escape_character(char *out, const char **text, const char *end, escape_style style);

/* Returns the end of the copy. It reads and writes up to SCAN_WIDTH bytes too far. */
HOT char *escape_copy(char *out, const char *text, size_t length, escape_style style)
{
    const escape_filter *filter = &escape_filters[style];
    for (const char *end = text + length;;) {
        scan_vector bytes = scan_load(text);
        memcpy(out, &bytes, sizeof bytes);
        size_t plain =
            scan_first(((bytes ^ filter->flip) < filter->limit) | (bytes == filter->listed[0]) |
                       (bytes == filter->listed[1]) | (bytes == filter->listed[2]) |
                       (bytes == filter->listed[3]) | (bytes == filter->listed[4]));
        if (plain >= (size_t)(end - text))
            return out + (end - text);
        out += plain;
        text += plain;
        if (plain < SCAN_WIDTH) {
            const char *rest = text; /* so that `text` can stay in a register */
            out = escape_character(out, &rest, end, style);
            text = rest;
        }
    }
}

/* Whether a spreadsheet could run a cell's text. Some of them first drop the blanks before it. */
HOT bool escape_is_formula(const char *text, size_t length)
{
    size_t first = 0;
    while (first < length && text[first] == ' ')
        first++;
    if (first == length)
        return false;
    char byte = text[first];
    return byte == '=' || byte == '+' || byte == '-' || byte == '@' || byte == '\t' ||
           byte == '\r' || byte == '\n';
}

/* For set-up and messages. The caller frees the result. */
char *escape_string(const char *text, escape_style style);

#endif
