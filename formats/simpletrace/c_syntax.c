/* Only as much of C as trace-events files use. */
#include "formats/simpletrace/c_syntax.h"

#include <string.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

/* Where a type has several of these words, the one that comes first here decides. */
static const struct {
    const char *word;
    uint8_t size;
    bool is_signed;
} type_words[] = {
    {"uint32_t", 32, false}, {"uint64_t", 64, false}, {"uint8_t", 8, false},
    {"uint16_t", 16, false}, {"char", 8, true},       {"short", 16, true},
    {"long", 64, true},      {"int", 32, true},       {"unsigned", 32, false},
    {"signed", 32, true},    {"bool", 8, false},      {"_Bool", 8, false},
    {"int8_t", 8, true},     {"int16_t", 16, true},   {"int32_t", 32, true},
    {"int64_t", 64, true},   {"ssize_t", 64, true},   {"intptr_t", 64, true},
    {"ptrdiff_t", 64, true}, {"off_t", 64, true},     {"double", 64, true},
    {"float", 64, true}, /* QEMU casts these to integers */
};

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++) {
        if ((at == text || !strchr(WORD_CHARACTERS, at[-1])) &&
            strspn(at, WORD_CHARACTERS) == strlen(word))
            return true;
    }
    return false;
}

ctfconv_type simpletrace_type_of(const char *text)
{
    const char *star = strchr(text, '*');
    const char *unqualified =
        g_str_has_prefix(text, "const") ? text + 5 + strspn(text + 5, " \t") : text;
    if (star && !strchr(star + 1, '*') && g_str_has_prefix(unqualified, "char") &&
        unqualified + 4 + strspn(unqualified + 4, " \t") == star)
        return (ctfconv_type){.kind = CTFCONV_STRING};

    ctfconv_type type = {.kind = CTFCONV_INTEGER, .size = 64, .base = star ? 16 : 10};
    for (size_t i = 0; !star && i < G_N_ELEMENTS(type_words); i++) {
        if (has_word(text, type_words[i].word)) {
            type.size = type_words[i].size;
            type.is_signed = type_words[i].is_signed && !has_word(text, "unsigned");
            break;
        }
    }
    return type;
}

/* PRIx64 and the like, with glibc's values, and QEMU's own. */
static void expand_macro(const char *name, simpletrace_format_text *format)
{
    const char *suffix = strstr(name, "PRI");
    if (suffix && suffix[3] && strchr("diouxX", suffix[3])) {
        bool is_narrow = g_strv_contains((const char *const[]){"8", "16", "32", NULL}, suffix + 4);
        g_string_append_printf(format->text, "%s%c", is_narrow ? "" : "ll", suffix[3]);
    } else if (g_str_has_suffix(name, "_FMT_plx")) {
        g_string_append(format->text, "%016llx");
    } else {
        format->has_unknown_macro = true;
    }
}

static bool read_literal(const char **at, GString *text)
{
    const char *start = *at + 1, *end = start;
    while (*end && *end != '"')
        end += end[0] == '\\' && end[1] ? 2 : 1;
    if (!*end)
        return false;
    g_autofree char *escaped = g_strndup(start, (size_t)(end - start)),
                    *value = g_strcompress(escaped);
    g_string_append(text, value);
    *at = end + 1;
    return true;
}

bool simpletrace_read_format(const char **at, simpletrace_format_text *format)
{
    while (*(*at += strspn(*at, " \t")) && **at != ',' && **at != '#') {
        size_t length = strspn(*at, WORD_CHARACTERS);
        if (length) {
            g_autofree char *name = g_strndup(*at, length);
            expand_macro(name, format);
            *at += length;
        } else if (**at != '"' || !read_literal(at, format->text)) {
            return false;
        }
    }
    return true;
}
