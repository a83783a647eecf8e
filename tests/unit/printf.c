/* printf's conversions, against the C library. */
#include "lib/print/conversion.h"
#include "tests/unit/suites.h"

#include <stdio.h>

static char *random_format(GRand *random, const char *flags, const char *ending)
{
    GString *format = g_string_new("%");
    for (; *flags; flags++) {
        if (g_rand_int_range(random, 0, 4) == 0)
            g_string_append_c(format, *flags);
    }
    if (g_rand_boolean(random))
        g_string_append_printf(format, "%d", g_rand_int_range(random, 1, 30));
    if (g_rand_boolean(random))
        g_string_append_printf(format, ".%d", g_rand_int_range(random, 0, 24));
    return g_string_free(g_string_append(format, ending), false);
}

static void check_conversion(const char *format, ctfconv_kind kind, const ctfconv_slot *values,
                             const char *expected)
{
    const char *rest = format + 1;
    printf_conversion conversion = printf_parse(&rest);
    conversion.kind = kind;
    char out[3 * PRINTF_MOST_WIDTH];
    *printf_convert(out, &conversion, values) = '\0';
    if (*rest || !g_str_equal(out, expected))
        ck_abort_msg("%s printed [%s], not [%s]", format, out, expected);
    if (!printf_is_common(&conversion))
        return;
    *(kind == CTFCONV_STRING
          ? printf_common_string(out, &conversion, values[0].bytes, (size_t)values[1].bits)
          : printf_common_integer(out, &conversion, values->bits)) = '\0';
    if (!g_str_equal(out, expected))
        ck_abort_msg("the short way for %s printed [%s], not [%s]", format, out, expected);
}

START_TEST(integer_conversions_print_as_printf_does)
{
    static const char *const endings[] = {"d",   "i",  "u",   "o",   "x",   "X",
                                          "hhd", "hx", "lld", "llu", "llo", "llx"};
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (unsigned i = 0; i < 100000; i++) {
        g_autofree char *format =
            random_format(random, "-0#+ ", endings[i % G_N_ELEMENTS(endings)]);
        uint64_t value = g_rand_boolean(random) ? random_number(random) : -random_number(random);
        g_autofree char *expected = strchr(format, 'l') ? g_strdup_printf(format, (long long)value)
                                                        : g_strdup_printf(format, (int)value);
        check_conversion(format, CTFCONV_INTEGER, &(ctfconv_slot){value}, expected);
    }
}
END_TEST

START_TEST(floats_and_strings_print_as_printf_does)
{
    static const char text[CTFCONV_PADDING * 2] = "a string of text";
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < 20000; i++) {
        g_autofree char *real =
            random_format(random, "-0#+ ", (const char *[]){"f", "e", "G"}[i % 3]);
        union {
            double value;
            ctfconv_slot slot;
        } number = {g_rand_double_range(random, -1e4, 1e4)};
        g_autofree char *real_text = g_strdup_printf(real, number.value);
        check_conversion(real, CTFCONV_FLOAT, &number.slot, real_text);

        g_autofree char *string = random_format(random, "-", "s"),
                        *string_text = g_strdup_printf(string, text);
        check_conversion(string, CTFCONV_STRING, (ctfconv_slot[]){{.bytes = text}, {strlen(text)}},
                         string_text);
    }
}
END_TEST

START_TEST(stars_pointers_and_characters_print_as_in_glibc)
{
    check_conversion("%0*x", CTFCONV_INTEGER, (ctfconv_slot[]){{4}, {0xAB}}, "00ab");
    check_conversion("%*.*d", CTFCONV_INTEGER, (ctfconv_slot[]){{(uint64_t)-5}, {3}, {7}}, "007  ");
    check_conversion("%7p", CTFCONV_INTEGER, (ctfconv_slot[]){{0}}, "  (nil)");
    check_conversion("%p", CTFCONV_INTEGER, (ctfconv_slot[]){{0x123456789A}}, "0x123456789a");
    check_conversion("%2c", CTFCONV_INTEGER, (ctfconv_slot[]){{0x141}}, " A");
}
END_TEST

void add_printf_tests(TCase *tests)
{
    tcase_add_test(tests, integer_conversions_print_as_printf_does);
    tcase_add_test(tests, floats_and_strings_print_as_printf_does);
    tcase_add_test(tests, stars_pointers_and_characters_print_as_in_glibc);
}
