/* The number printers, against the C library. */
#include "lib/print/digits.h"
#include "lib/print/floats.h"
#include "tests/unit/suites.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 200000 };

#define assert_prints(call, ...) \
    do { \
        char out[FLOATS_ROOM], expected[FLOATS_ROOM]; \
        snprintf(expected, sizeof expected, __VA_ARGS__); \
        assert_text(out, call, expected); \
    } while (0)

static void check_integer(uint64_t value)
{
    assert_prints(digits_decimal(out, value, false), "%" PRIu64, value);
    assert_prints(digits_decimal(out, -value, true), "%" PRId64, (int64_t)-value);
    assert_prints(digits_hex(out, value, 'A'), "%" PRIX64, value);
    assert_prints(digits_hex(out, value, 'a'), "%" PRIx64, value);
    assert_prints(digits_octal(out, value), "%" PRIo64, value);
    assert_prints(digits_padded(out, value, 12), "%012" PRIu64, value);
    assert_prints(digits_nine(out, value % 1000000000), "%09" PRIu64, value % 1000000000);
}

START_TEST(integers_print_as_printf_does)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (uint64_t power = 1, i = 0; i < 20; power *= 10, i++) {
        check_integer(power - 1);
        check_integer(power);
    }
    check_integer(UINT64_MAX);
    check_integer(UINT64_C(1) << 63);
    for (uint64_t i = 0; i < ROUNDS; i++)
        check_integer(i < 20000 ? i : random_number(random));
}
END_TEST

START_TEST(binary_has_exactly_the_width_asked_for)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (unsigned round = 0; round < 6400; round++) {
        unsigned width = round % 64 + 1;
        uint64_t value = random_bits(random);
        char out[DIGITS_ROOM], expected[65] = "";
        for (unsigned i = 0; i < width; i++)
            expected[i] = (char)('0' + (value >> (width - 1 - i) & 1));
        assert_text(out, digits_binary(out, value, width), expected);
    }
}
END_TEST

static size_t significant_digits(const char *text)
{
    g_autoptr(GString) digits = g_string_new(NULL);
    for (; *text && *text != 'e'; text++) {
        if (g_ascii_isdigit(*text) && (digits->len || *text != '0'))
            g_string_append_c(digits, *text);
    }
    while (digits->len && digits->str[digits->len - 1] == '0')
        g_string_truncate(digits, digits->len - 1);
    return digits->len;
}

static void check_double(double value, const floats_table *table)
{
    assert_prints(floats_general(out, value, table), "%g", value);
    if (!isfinite(value))
        return;
    char text[FLOATS_ROOM];
    *floats_exact(text, value, table) = '\0';
    double back = strtod(text, NULL);
    if (back != value || !signbit(back) != !signbit(value) || !strpbrk(text, ".e") ||
        significant_digits(text) > 17)
        ck_abort_msg("%a was printed as %s", value, text);
}

START_TEST(doubles_print_as_percent_g_and_read_back_exactly)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    floats_table table;
    floats_table_init(&table);
    const double edges[] = {0.0,           -0.0,    INFINITY, -INFINITY, NAN,      -NAN,
                            DBL_MAX,       DBL_MIN, 5e-324,   999999.5,  99999.95, 0.0001,
                            0.00009999995, 1e15,    1e16,     1e23};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        check_double(edges[i], &table);
    for (int power = -1074; power < 1024; power++) {
        check_double(ldexp(1, power), &table);
        check_double(nextafter(ldexp(1, power), 0), &table);
    }
    for (int i = 0; i < ROUNDS; i++) {
        union {
            uint64_t bits;
            double wide;
            float single;
        } any = {random_bits(random)};
        check_double(any.wide, &table);
        check_double(any.single, &table);
        /* These often lie exactly halfway between two ways of rounding. */
        check_double(ldexp(g_rand_int_range(random, 0, 20000000), -g_rand_int_range(random, 0, 12)),
                     &table);
    }
}
END_TEST

START_TEST(exact_doubles_are_short_and_always_look_like_floats)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0.1, "0.1"},    {-1, "-1.0"},        {1500, "1500.0"},
        {1e22, "1e+22"}, {2.5e-7, "2.5e-07"}, {0.00123, "0.00123"},
        {-0.0, "-0.0"},  {NAN, "\"NaN\""},    {-INFINITY, "\"-Infinity\""},
    };
    floats_table table;
    floats_table_init(&table);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_prints(floats_exact(out, cases[i].value, &table), "%s", cases[i].text);
}
END_TEST

void add_number_tests(TCase *tests)
{
    tcase_add_test(tests, integers_print_as_printf_does);
    tcase_add_test(tests, binary_has_exactly_the_width_asked_for);
    tcase_add_test(tests, doubles_print_as_percent_g_and_read_back_exactly);
    tcase_add_test(tests, exact_doubles_are_short_and_always_look_like_floats);
}
