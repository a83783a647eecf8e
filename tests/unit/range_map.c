/* The range map, against a look at every range. */
#include "lib/model/range_map.h"
#include "tests/unit/suites.h"

START_TEST(signed_ranges_that_overlap_are_found_or_called_several)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 300; round++) {
        g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
        ctfconv_range ranges[8];
        ctfconv_mapping mappings[8];
        ctfconv_type type = {.mappings = mappings, .mapping_count = (size_t)round % 9};
        for (size_t i = 0; i < type.mapping_count; i++) {
            int64_t lower = g_rand_int_range(random, -60, 60);
            ranges[i] = (ctfconv_range){(uint64_t)lower,
                                        (uint64_t)(lower + g_rand_int_range(random, 0, 20))};
            mappings[i] = (ctfconv_mapping){"", &ranges[i], 1};
        }
        const range_map *map = range_map_new(arena, &type);

        for (int64_t value = -90; value < 90; value++) {
            int32_t expected = RANGE_MAP_NONE;
            for (size_t i = 0; i < type.mapping_count; i++) {
                if (value >= (int64_t)ranges[i].lower && value <= (int64_t)ranges[i].upper)
                    expected = expected == RANGE_MAP_NONE ? (int32_t)i : RANGE_MAP_SEVERAL;
            }
            ck_assert_int_eq(range_map_find(map, (uint64_t)value), expected);
        }
    }
}
END_TEST

void add_range_map_tests(TCase *tests)
{
    tcase_add_test(tests, signed_ranges_that_overlap_are_found_or_called_several);
}
