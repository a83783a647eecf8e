/* The readers of bit fields, against one that takes a bit at a time. */
#include "formats/ctf/read/bits.h"
#include "tests/unit/suites.h"

static uint64_t read_slowly(const uint8_t *bytes, unsigned shift, unsigned size, bool is_signed,
                            bool big_endian)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) {
        unsigned at = shift + i;
        uint64_t bit = bytes[at / 8] >> (big_endian ? 7 - at % 8 : at % 8) & 1;
        value |= bit << (big_endian ? size - 1 - i : i);
    }
    return is_signed && value >> (size - 1) ? value | ~low_bits(size) : value;
}

START_TEST(every_width_is_read_at_every_bit_in_both_orders)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned round = 0; round < 64 * 8 * 4 * 50; round++) {
        unsigned size = round % 64 + 1, shift = round / 64 % 8;
        bool is_signed = round / 512 % 2, big_endian = round / 1024 % 2;
        uint64_t words[] = {random_bits(random), random_bits(random)};
        const uint8_t *bytes = (const uint8_t *)words;

        ctf_bits field = ctf_bits_of(size, is_signed, 0);
        uint64_t expected = read_slowly(bytes, shift, size, is_signed, big_endian);
        if (ctf_read_any(bytes, shift, &field, big_endian) != expected ||
            (size <= CTF_NARROW_BITS &&
             ctf_read_narrow(bytes, shift, &field, big_endian) != expected))
            ck_abort_msg("size %u, shift %u, signed %d, big %d", size, shift, is_signed,
                         big_endian);
    }
}
END_TEST

START_TEST(a_short_clock_reading_wraps_only_when_it_goes_down)
{
    ck_assert_uint_eq(ctf_advance_clock(0x1280, 0x90, 0xFF), 0x1290);
    ck_assert_uint_eq(ctf_advance_clock(0x1280, 0x80, 0xFF), 0x1280);
    ck_assert_uint_eq(ctf_advance_clock(0x1280, 0x7F, 0xFF), 0x137F);
    ck_assert_uint_eq(ctf_advance_clock(0x1280, 5, UINT64_MAX), 5);
}
END_TEST

void add_bits_tests(TCase *tests)
{
    tcase_add_test(tests, every_width_is_read_at_every_bit_in_both_orders);
    tcase_add_test(tests, a_short_clock_reading_wraps_only_when_it_goes_down);
}
