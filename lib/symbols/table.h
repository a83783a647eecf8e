/* The kernel's three lists that give numbers a text. Any thread may search a table. */
#ifndef SYMBOLS_TABLE_H
#define SYMBOLS_TABLE_H

#include <ctfconv/events.h>

typedef enum {
    SYMBOLS_KALLSYMS, /* ffffffff81000000 T name [module] */
    SYMBOLS_FORMATS,  /* 0xffffffff81a00010 : "text\n"; the escapes stay, and the quotes go */
    SYMBOLS_TASKS,    /* 1234 name */
} symbols_syntax;

typedef struct {
    uint64_t number;
    const char *text; /* it ends with a NUL, and CTFCONV_PADDING applies */
    size_t length;
} symbol;

typedef struct symbols_table symbols_table;

/* Takes the text, to which CTFCONV_PADDING must apply. NULL makes an empty table. */
symbols_table *symbols_table_new(char *text, symbols_syntax syntax);
void symbols_table_free(symbols_table *table);

/* The number of the first line that meant nothing, or 0. */
size_t symbols_first_bad_line(const symbols_table *table);

/* These give NULL if there is none. The last symbol has no end, so nothing is within it. */
const symbol *symbols_at(symbols_table *table, uint64_t number);
const symbol *symbols_around(symbols_table *table, uint64_t number);
/* This one looks at every symbol. */
const symbol *symbols_named(const symbols_table *table, const char *name);

/* A format without its backslashes. The first returns the end, and the caller frees the second. */
char *symbols_unescape_into(char *out, const char *text, size_t length);
char *symbols_unescape(const char *text, size_t length);

#endif
