/* After a mismatch only the last star need take more, so the time is never exponential. */
#include "lib/select/glob.h"

#include <glib.h>
#include <string.h>

/* A byte that starts no character counts as one. */
static gunichar take_character(const char **at, const char *end)
{
    gunichar byte = (guchar) * *at,
             whole = byte < 0x80 ? byte : g_utf8_get_char_validated(*at, end ? end - *at : -1);
    *at += g_unichar_validate(whole) ? g_utf8_skip[byte] : 1;
    return g_unichar_validate(whole) ? whole : byte;
}

static gunichar take_literal(const char **pattern)
{
    *pattern += **pattern == '\\' && (*pattern)[1];
    return take_character(pattern, NULL);
}

/* Returns what follows the set, or NULL if it has no end. */
static const char *match_set(const char *set, gunichar character, bool *matches)
{
    bool is_inverted = *set == '!' || *set == '^';
    *matches = is_inverted;
    for (const char *first = set += is_inverted; *set && (*set != ']' || set == first);) {
        gunichar low = take_literal(&set), high = low;
        if (set[0] == '-' && set[1] && set[1] != ']') {
            set++;
            high = take_literal(&set);
        }
        *matches = character >= low && character <= high ? !is_inverted : *matches;
    }
    return *set ? set + 1 : NULL;
}

static bool match_one(const char **pattern, const char **text, const char *end)
{
    if (!**pattern)
        return false;
    gunichar character = take_character(text, end);
    bool matches = true;
    const char *next = **pattern == '?'   ? *pattern + 1
                       : **pattern == '[' ? match_set(*pattern + 1, character, &matches)
                                          : NULL;
    if (!next)
        return take_literal(pattern) == character;
    *pattern = next;
    return matches;
}

bool glob_matches(const char *pattern, const char *text, size_t length)
{
    const char *end = text + length, *after_star = NULL, *starred = NULL;
    while (text < end || *pattern == '*') {
        if (*pattern == '*') {
            if (!*++pattern)
                return true;
            after_star = pattern;
            starred = text;
        } else if (!match_one(&pattern, &text, end)) {
            if (!after_star)
                return false;
            take_character(&starred, end);
            pattern = after_star;
            text = starred;
        }
    }
    return !*pattern;
}

bool glob_is_literal(const char *pattern)
{
    return !strpbrk(pattern, "*?[\\");
}
