/* A sorted array, behind a cache of where each number was last found. */
#include "lib/symbols/table.h"

#include "lib/symbols/cache.h"

#include <stdatomic.h>
#include <string.h>

#define BLANKS " \t"

enum { HINT_BITS = 12 };

struct symbols_table {
    char *text;
    GArray *symbols; /* with a zeroed one after the last */
    size_t first_bad_line;
    atomic_uint hints[1 << HINT_BITS];
};

typedef enum { LINE_BAD, LINE_IGNORED, LINE_GOOD } verdict;

/* Returns what follows the digits, or NULL if there are none. strtoull() is three times slower. */
static char *read_number(char *at, unsigned base, uint64_t *number)
{
    const char *start = at;
    for (*number = 0; g_ascii_isxdigit(*at) && (base == 16 || g_ascii_isdigit(*at)); at++)
        *number = *number * base + (unsigned)((*at & 15) + (*at > '9' ? 9 : 0));
    return at == start ? NULL : at;
}

/* Absolute symbols, and Arm's marks of code and data, name no function. */
static verdict read_kallsyms(char *line, symbol *entry)
{
    char *at = read_number(line, 16, &entry->number);
    if (!at || at[0] != ' ' || !at[1] || at[2] != ' ')
        return LINE_BAD;
    entry->text = at + 3;
    at[3 + strcspn(at + 3, BLANKS)] = '\0';
    return at[1] == 'A' || at[1] == 'a' || at[3] == '$' ? LINE_IGNORED : LINE_GOOD;
}

static verdict read_format(char *line, symbol *entry)
{
    char *at =
        read_number(line + (g_ascii_strncasecmp(line, "0x", 2) == 0 ? 2 : 0), 16, &entry->number);
    if (!at || *(at += strspn(at, BLANKS)) != ':')
        return LINE_BAD;
    at = g_strchomp(at + 1 + strspn(at + 1, BLANKS));
    char *last = at + strlen(at) - 1;
    if (*at != '"' || last <= at || *last != '"')
        return LINE_BAD;
    *last = '\0';
    entry->text = at + 1;
    return LINE_GOOD;
}

static verdict read_task(char *line, symbol *entry)
{
    const char *at = read_number(line, 10, &entry->number);
    if (!at || *at != ' ')
        return LINE_BAD;
    entry->text = at + strspn(at, BLANKS);
    return *entry->text ? LINE_GOOD : LINE_IGNORED;
}

/* Of two with one number, the later line comes first. */
static bool precedes(const symbol *a, const symbol *b)
{
    return a->number != b->number ? a->number < b->number : a->text > b->text;
}

static int compare_symbols(const void *a, const void *b)
{
    return precedes(a, b) ? -1 : 1;
}

symbols_table *symbols_table_new(char *text, symbols_syntax syntax)
{
    static verdict (*const readers[])(char *, symbol *) = {read_kallsyms, read_format, read_task};
    symbols_table *table = g_new0(symbols_table, 1);
    table->text = text;
    table->symbols = g_array_new(true, false, sizeof(symbol));
    size_t number = 1;
    for (char *line; (line = strsep(&text, "\n")); number++) {
        symbol entry;
        line += strspn(line, BLANKS);
        verdict found = *line && *line != '#' ? readers[syntax](line, &entry) : LINE_IGNORED;
        if (found == LINE_BAD && !table->first_bad_line)
            table->first_bad_line = number;
        if (found == LINE_GOOD) {
            entry.length = strlen(entry.text);
            g_array_append_val(table->symbols, entry);
        }
    }
    g_array_sort(table->symbols, compare_symbols);
    return table;
}

void symbols_table_free(symbols_table *table)
{
    g_array_unref(table->symbols);
    g_free(table->text);
    g_free(table);
}

size_t symbols_first_bad_line(const symbols_table *table)
{
    return table->first_bad_line;
}

static bool covers(const symbol *entry, uint64_t number)
{
    return entry->number == number || (entry->number < number && number < entry[1].number);
}

/* Among aliases, trace-cmd names the one that a plain binary search meets first. So does this. */
const symbol *symbols_around(symbols_table *table, uint64_t number)
{
    const symbol *all = (const void *)table->symbols->data;
    atomic_uint *hint = &table->hints[symbols_hash(number, HINT_BITS)];
    unsigned hinted = atomic_load_explicit(hint, memory_order_relaxed);
    if (hinted && covers(&all[hinted - 1], number))
        return &all[hinted - 1];

    for (unsigned low = 0, high = table->symbols->len; low < high;) {
        unsigned middle = low + (high - low) / 2;
        const symbol *entry = &all[middle];
        if (covers(entry, number)) {
            bool has_alias =
                entry[1].number == entry->number || (middle && entry[-1].number == entry->number);
            atomic_store_explicit(hint, has_alias ? 0 : middle + 1, memory_order_relaxed);
            return entry;
        }
        if (number < entry->number)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

const symbol *symbols_at(symbols_table *table, uint64_t number)
{
    const symbol *entry = symbols_around(table, number);
    return entry && entry->number == number ? entry : NULL;
}

const symbol *symbols_named(const symbols_table *table, const char *name)
{
    for (guint i = 0; i < table->symbols->len; i++) {
        const symbol *entry = &g_array_index(table->symbols, symbol, i);
        if (g_str_equal(entry->text, name))
            return entry;
    }
    return NULL;
}

char *symbols_unescape_into(char *out, const char *text, size_t length)
{
    static const char controls[256] = {['n'] = '\n', ['t'] = '\t', ['r'] = '\r'};
    for (const char *end = text + length; text < end; text++) {
        bool is_escaped = *text == '\\' && text + 1 < end;
        text += is_escaped;
        *out++ = (char)(is_escaped ? controls[(uint8_t)*text] ?: *text : *text);
    }
    return out;
}

char *symbols_unescape(const char *text, size_t length)
{
    char *plain = g_malloc(length + 1);
    *symbols_unescape_into(plain, text, length) = '\0';
    return plain;
}
