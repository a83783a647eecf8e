/* Runs the unit tests. */
#include "tests/unit/suites.h"

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    add_bits_tests(tests);
    add_escape_tests(tests);
    add_number_tests(tests);
    add_pipeline_tests(tests);
    add_printf_tests(tests);
    add_reader_tests(tests);
    add_select_tests(tests);
    add_range_map_tests(tests);
    add_time_tests(tests);
    add_tsdl_tests(tests);

    Suite *suite = suite_create("ctfconv");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures > 0;
}
