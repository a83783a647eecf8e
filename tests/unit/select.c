/* Globs against fnmatch(), and varints against their definition. */
#include "lib/print/digits.h"
#include "lib/select/glob.h"
#include "tests/unit/suites.h"

#include <fnmatch.h>

static char *random_text(GRand *random, const char *const *pieces, int count)
{
    GString *text = g_string_new(NULL);
    for (int left = g_rand_int_range(random, 0, 7); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, false);
}

START_TEST(globs_match_as_in_the_shell)
{
    static const char *const pieces[] = {"a", "b",    "c",    "]",     "*",    "?",
                                         "*", "[ab]", "[!a]", "[a-b]", "[]a]", "\\*"};
    g_autoptr(GRand) random = g_rand_new_with_seed(10);
    for (int i = 0; i < 100000; i++) {
        g_autofree char *pattern = random_text(random, pieces, G_N_ELEMENTS(pieces)),
                        *text = random_text(random, pieces, 5);
        if (glob_matches(pattern, text, strlen(text)) != (fnmatch(pattern, text, 0) == 0))
            ck_abort_msg("%s and %s", pattern, text);
    }
}
END_TEST

START_TEST(varints_have_seven_bits_to_a_byte)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int i = 0; i < 100000; i++) {
        uint64_t value = random_number(random);
        char text[DIGITS_ROOM];
        const char *at = text, *end = digits_varint(text, value);
        for (bool has_more = true; has_more; value >>= 7) {
            has_more = value > 0x7F;
            if ((uint8_t)*at++ != ((value & 0x7F) | (has_more ? 0x80 : 0)) ||
                (at != end) != has_more)
                ck_abort_msg("a byte of round %d is wrong", i);
        }
    }
}
END_TEST

void add_select_tests(TCase *tests)
{
    tcase_add_test(tests, globs_match_as_in_the_shell);
    tcase_add_test(tests, varints_have_seven_bits_to_a_byte);
}
