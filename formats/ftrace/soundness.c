/* libtraceevent trusts its input, and can crash where it gives up. So this gives up first. */
#include "formats/ftrace/soundness.h"

#include <ctfconv/arena.h>
#include <string.h>

enum { MOST_NESTING = 1000 };

bool ftrace_has_sound_fields(const char *text, size_t size)
{
    static const char pattern[] =
        "\\Aname: [\\w.:-]+\nID: \\d+\nformat:\n"
        "(?:(?:\tfield(?: special)?:[\\w *]*+(?:\\(\\([\\w ()]*\\)\\)[\\w *]*+)?(?:\\[[\\w "
        "()+*/<>,-]*+\\][\\w ]*+)*+;"
        "\toffset:\\d{1,8};\tsize:\\d{1,8};(?:\tsigned:\\d;)?\n)*+\n?){2}\\z";
    static GRegex *compiled;
    compiled = compiled ?: g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *copy = g_strndup(text, size);
    return g_str_is_ascii(copy) &&
           g_regex_match_full(compiled, text, (gssize)size, 0, 0, NULL, NULL);
}

/* Passes over a literal that starts at `at`. NULL if it has no end. */
static const char *end_of_literal(const char *at)
{
    for (char quote = *at++; *at != quote; at += *at == '\\' && at[1] ? 2 : 1) {
        if (!*at)
            return NULL;
    }
    return at;
}

static size_t word_length(const char *at)
{
    return strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
}

/* The parser works out the constants in these, without looking for a divisor of zero. */
static bool opens_constants(const char *text, const char *opener)
{
    while (opener > text && opener[-1] == ' ')
        opener--;
    const char *name = opener;
    while (name > text && (g_ascii_isalnum(name[-1]) || name[-1] == '_'))
        name--;
    return g_str_has_prefix(name, "__print_hex") || g_str_has_prefix(name, "__print_array");
}

static bool is_safe_divisor(const char *text)
{
    return g_regex_match_simple("\\A *(?:[1-9]\\d{0,8}|sizeof\\([a-z0-9 ]+\\)) *[,)]", text,
                                G_REGEX_RAW, 0);
}

/* The parser takes for granted that what follows `->` is one of these. */
static GHashTable *list_fields(ctfconv_arena *arena, const char *start, const char *end)
{
    GHashTable *names = ctfconv_arena_names(arena);
    for (const char *at = start; (at = strstr(at, ";\toffset:")) && at < end; at++) {
        const char *last = at;
        if (last[-1] == ']')
            last = memrchr(start, '[', (size_t)(last - start));
        while (last[-1] == ' ')
            last--;
        const char *first = last;
        while (g_ascii_isalnum(first[-1]) || first[-1] == '_')
            first--;
        g_hash_table_add(names, ctfconv_arena_copy(arena, first, (size_t)(last - first)));
    }
    return names;
}

static bool names_field(GHashTable *fields, const char *at)
{
    at += strspn(at, " ");
    g_autofree char *name = g_strndup(at, word_length(at));
    return g_hash_table_contains(fields, name);
}

/* Brackets and quotes must pair up. The parser recurses for each bracket and each operator. */
static bool is_within_limits(const char *text, GHashTable *fields)
{
    static const char openers[] = "([{", closers[] = ")]}";
    struct {
        char closer;
        unsigned depth; /* of the parser, at the opener */
        bool has_constants;
    } open[MOST_NESTING + 1] = {{0}}, *innermost = open;
    unsigned depth = 0;
    for (const char *at = text, *opener; *at && depth < MOST_NESTING; at++) {
        if (*at == '"' || *at == '\'') {
            if (!(at = end_of_literal(at)))
                return false;
        } else if ((opener = strchr(openers, *at))) {
            (++innermost)->closer = closers[opener - openers];
            innermost->depth = ++depth;
            innermost->has_constants =
                *at == '{' || innermost[-1].has_constants || opens_constants(text, at);
        } else if (strchr(closers, *at)) {
            if (*at != innermost->closer)
                return false;
            depth = innermost--->depth;
        } else if ((strchr("/%", *at) && innermost->has_constants && !is_safe_divisor(at + 1)) ||
                   (g_str_has_prefix(at, "->") && !names_field(fields, at + 2)) ||
                   !(g_ascii_isprint(*at) || g_ascii_isspace(*at))) {
            return false;
        } else {
            depth =
                *at == ',' ? innermost->depth : depth + (strchr("+-*/%&|^<>=!~?:", *at) != NULL);
        }
    }
    return *text == '"' && innermost == open && depth < MOST_NESTING;
}

/* The part of C that the parser knows. */
static const char grammar[] =
    "\\A (?&text) (?: , (?&expression) )*+ ,? \\s* \\z"
    "(?(DEFINE)"
    "  (?<text> (?: \\s*+ \" (?: [^\"\\\\] | \\\\. )*+ \" )++ \\s*+ )"
    "  (?<word> \\s*+ \\w++ \\s*+ )"
    "  (?<expression> (?&operand) (?: (?&operator) (?&operand) | \\? (?&expression) : (?&operand)"
    "                               | \\[ (?&expression) \\] \\s*+ )*+ )"
    "  (?<operator> << | >> | && | \\|\\| | [<>=!]= | [-+*/%&|^<>] )"
    "  (?<operand> \\s*+ (?> [-+~!] (?&operand) | (?&text) | ' (?: [^'\\\\] | \\\\. )++ ' | "
    "(?&call)"
    "                      | (?: REC | \\( REC \\) ) \\s*+ -> (?&word)"
    "                      | \\( (?&type) \\) (?= \\s*+ [\\w(\"'] ) (?&operand)"
    "                      | \\( (?: (?&type) (?= \\) ) | (?&expression) ) \\) | (?! REC\\b ) "
    "\\w++ ) \\s*+ )"
    "  (?<type> (?! \\s*+ REC\\b ) (?&word)++ (?: \\* \\s*+ )?+ )"
    "  (?<table> (?: , \\s*+ \\{ (?&expression) , (?&operand) \\} \\s*+ )++ ,? \\s*+ )"
    "  (?<call> __print_flags \\s*+ \\( (?&expression) , (?&text) (?&table) \\)"
    "         | __print_symbolic \\s*+ \\( (?&expression) (?&table) \\)"
    "         | (?: __print_hex(?:_str)? | __builtin_expect ) \\s*+ \\( (?&expression) , "
    "(?&expression) \\)"
    "         | __print_array \\s*+ \\( (?&expression) , (?&expression) , (?&expression) \\)"
    "         | __get_\\w++ \\s*+ \\( (?&word) \\)"
    "         | sizeof \\s*+ \\( (?: (?&word)++ | \\s*+ REC -> (?&word) ) \\) )"
    ")";

bool ftrace_has_sound_print_format(const char *text, const char *format)
{
    static GRegex *compiled;
    compiled =
        compiled ?: g_regex_new(grammar, G_REGEX_RAW | G_REGEX_EXTENDED | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    return is_within_limits(format, list_fields(arena, text, format)) &&
           g_regex_match(compiled, format, 0, NULL);
}
