/* Escaping and scanning strings. */
#include "lib/print/escape.h"
#include "tests/unit/suites.h"

START_TEST(each_style_escapes_what_its_destination_would_misread)
{
    static const struct {
        escape_style style;
        const char *text, *escaped;
    } cases[] = {
        {ESCAPE_NOTHING, "a\033\n\xFF\"", "a\033\n\xFF\""},
        {ESCAPE_C, "\\\"'?\a\033\x01\x7F\xFF", "\\\\\\\"\\'\\?\\a\\e\\x01\\x7f\xFF"},
        {ESCAPE_C_TERMINAL, "é\xC2\x9B\xFF", "é\\xc2\\x9b\\xff"},
        {ESCAPE_TERMINAL, "\"\t\n\r\033[0m", "\"\t\n\\r\\e[0m"},
        {ESCAPE_LINE, "a\nb", "a\\nb"},
        {ESCAPE_JSON, "\"\\\n\033'€\xC2\x9B", "\\\"\\\\\\n\\u001b'€\\u009b"},
        {ESCAPE_JSON, "\xED\xA0\x80|\xE2\x82", "\uFFFD\uFFFD\uFFFD|\uFFFD\uFFFD"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *escaped = escape_string(cases[i].text, cases[i].style);
        ck_assert_str_eq(escaped, cases[i].escaped);
    }
}
END_TEST

START_TEST(a_long_string_is_escaped_as_its_bytes_are_alone)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 5000; round++) {
        char text[80] = "";
        g_autoptr(GString) expected = g_string_new(NULL);
        for (int i = 0; i < round % 70; i++) {
            text[i] =
                (char)(g_rand_int_range(random, 0, 8) ? 'a' : g_rand_int_range(random, 1, 256));
            g_autofree char *one = escape_string(&text[i], ESCAPE_C);
            g_string_append(expected, one);
        }
        g_autofree char *escaped = escape_string(text, ESCAPE_C),
                        *json = escape_string(text, ESCAPE_JSON);
        ck_assert_str_eq(escaped, expected->str);
        ck_assert(g_utf8_validate(json, -1, NULL));
    }
}
END_TEST

START_TEST(scanning_for_a_length_agrees_with_strnlen)
{
    for (size_t end = 0; end < 50; end++) {
        char text[50 + SCAN_WIDTH];
        memset(text, 'x', sizeof text);
        text[end] = '\0';
        for (size_t size = 0; size < 50; size++)
            ck_assert_uint_eq(scan_length(text, size), strnlen(text, size));
    }
}
END_TEST

void add_escape_tests(TCase *tests)
{
    tcase_add_test(tests, each_style_escapes_what_its_destination_would_misread);
    tcase_add_test(tests, a_long_string_is_escaped_as_its_bytes_are_alone);
    tcase_add_test(tests, scanning_for_a_length_agrees_with_strnlen);
}
