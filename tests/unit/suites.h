/* The unit tests' cases, and what they share. */
#ifndef TESTS_SUITES_H
#define TESTS_SUITES_H

#include <check.h>
#include <glib.h>
#include <stdint.h>

/* Each adds its file's tests. */
void add_bits_tests(TCase *tests);
void add_escape_tests(TCase *tests);
void add_number_tests(TCase *tests);
void add_pipeline_tests(TCase *tests);
void add_printf_tests(TCase *tests);
void add_reader_tests(TCase *tests);
void add_select_tests(TCase *tests);
void add_range_map_tests(TCase *tests);
void add_time_tests(TCase *tests);
void add_tsdl_tests(TCase *tests);

static inline uint64_t random_bits(GRand *random)
{
    uint64_t high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}

/* Every magnitude is as likely as any other. */
static inline uint64_t random_number(GRand *random)
{
    uint64_t bits = random_bits(random);
    return bits >> g_rand_int_range(random, 0, 64);
}

/* Unlike ck_assert_str_eq(), this costs nothing while it holds, so it suits long loops. */
#define assert_text(start, end, expected) \
    do { \
        *(end) = '\0'; \
        if (!g_str_equal(start, expected)) \
            ck_abort_msg("printed %s, not %s", start, expected); \
    } while (0)

#endif
