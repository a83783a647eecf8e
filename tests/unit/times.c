/* Printing times, and converting clocks. */
#include "lib/print/times.h"
#include "tests/unit/suites.h"

#include <inttypes.h>

START_TEST(cached_times_print_as_the_calendar_says)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    times_cache dates = {0}, numbers = {0};
    int64_t time = 0;
    for (int i = 0; i < 20000; i++) {
        time = i % 50 ? time + g_rand_int_range(random, 0, 300000000)
                      : (int64_t)(random_number(random) >> 3);
        g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time / CTFCONV_SECOND);
        g_autofree char *whole = g_date_time_format(moment, "%F %T");
        g_autofree char *date = g_strdup_printf("%s.%09" PRId64, whole, time % CTFCONV_SECOND);
        g_autofree char *number = g_strdup_printf("%" PRId64, time);
        char out[TIMES_ROOM];
        assert_text(out, times_print(out, time, (times_style){TIMES_WITH_DATE, true}, &dates),
                    date);
        assert_text(out, times_print(out, time, (times_style){TIMES_NANOSECONDS, true}, &numbers),
                    number);
    }
}
END_TEST

START_TEST(a_time_before_1970_keeps_its_sign)
{
    g_autofree char *plain = times_to_string(-500000000, (times_style){TIMES_OF_DAY, true});
    g_autofree char *iso = times_to_string(-500000000, (times_style){TIMES_ISO, true});
    ck_assert_str_eq(plain, "-0.500000000");
    ck_assert_str_eq(iso, "1969-12-31T23:59:59.500000000");
}
END_TEST

START_TEST(a_clock_refuses_times_past_2262)
{
    ctfconv_clock clock = {.frequency = 1000};
    int64_t time = 0;
    ck_assert(ctfconv_clock_shift(&clock, -3, 1250));
    ck_assert(ctfconv_clock_time(&clock, 2000, &time));
    ck_assert_int_eq(time, 250000000);
    ck_assert(!ctfconv_clock_time(&clock, UINT64_C(1) << 44, &time));
    ck_assert(!ctfconv_clock_shift(&clock, 10000000000, 0));
}
END_TEST

void add_time_tests(TCase *tests)
{
    tcase_add_test(tests, cached_times_print_as_the_calendar_says);
    tcase_add_test(tests, a_time_before_1970_keeps_its_sign);
    tcase_add_test(tests, a_clock_refuses_times_past_2262);
}
