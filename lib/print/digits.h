/*
 * Prints integers, eight digits at a time and almost without branches. Each function returns the
 * end of its text, and may overwrite up to DIGITS_ROOM bytes from `out`.
 */
#ifndef PRINT_DIGITS_H
#define PRINT_DIGITS_H

#include "lib/io/scan.h"

enum { DIGITS_ROOM = 72 };

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))
#define EIGHT_DIGITS UINT64_C(100000000)

/* For each number below 1000: its three digits, then how many of those are leading zeros. */
extern const uint8_t digits_triples[1000][4];

/*
 * The digits of a number below 10^8, the first in the lowest byte. It is halved three times, every
 * part at once; the multiplications and shifts divide each part by 100 and by 10.
 */
HOT uint64_t digits_split(uint32_t value)
{
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & UINT64_C(0x0000007F0000007F);
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & UINT64_C(0x000F000F000F000F);
    return tens | (twos - tens * 10) << 8;
}

/* "%08u" of a number below 10^8. */
HOT char *digits_eight(char *out, uint32_t value)
{
    store_64(out, digits_split(value) | EACH_BYTE('0'), false);
    return out + 8;
}

/* "%09u" of a number below 10^9. */
HOT char *digits_nine(char *out, uint32_t value)
{
    uint32_t thousands = value / 1000, millions = value / 1000000;
    memcpy(out, digits_triples[millions], 4);
    memcpy(out + 3, digits_triples[thousands - millions * 1000], 4);
    memcpy(out + 6, digits_triples[value - thousands * 1000], 4);
    return out + 9;
}

/* "%u" of a number below 10^8. */
HOT char *digits_short(char *out, uint32_t value)
{
    uint64_t digits = digits_split(value);
    unsigned zero_bits = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 56) & 56;
    store_64(out, (digits | EACH_BYTE('0')) >> zero_bits, false);
    return out + 8 - zero_bits / 8;
}

HOT char *digits_unsigned(char *out, uint64_t value)
{
    if (G_LIKELY(value < EIGHT_DIGITS))
        return digits_short(out, (uint32_t)value);
    uint64_t high = value / EIGHT_DIGITS;
    if (high < EIGHT_DIGITS) {
        out = digits_short(out, (uint32_t)high);
    } else {
        out = digits_short(out, (uint32_t)(high / EIGHT_DIGITS));
        out = digits_eight(out, (uint32_t)(high % EIGHT_DIGITS));
    }
    return digits_eight(out, (uint32_t)(value % EIGHT_DIGITS));
}

HOT char *digits_decimal(char *out, uint64_t value, bool is_signed)
{
    if (value < 1000) {
        size_t zeros = digits_triples[value][3];
        memcpy(out, (const char *)digits_triples + 4 * value + zeros, 4);
        return out + 3 - zeros;
    }
    uint64_t negative = value >> 63 & is_signed;
    *out = '-';
    return digits_unsigned(out + negative, (value ^ -negative) + negative);
}

/* All sixteen hexadecimal digits. `ten` is 'a' or 'A'. */
HOT void digits_sixteen(char *out, uint64_t value, char ten)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    halves bytes = {GUINT64_TO_BE(value)};
    scan_vector digits = scan_interleave((scan_vector)(bytes >> 4), (scan_vector)bytes) & 15;
    digits += '0' + ((digits > 9) & (signed char)(ten - '9' - 1));
    memcpy(out, &digits, sizeof digits);
}

HOT char *digits_hex(char *out, uint64_t value, char ten)
{
    unsigned zero_bits = (unsigned)__builtin_clzll(value | 1) & 60;
    digits_sixteen(out, value << zero_bits, ten);
    return out + 16 - zero_bits / 4;
}

/* "%02x" */
HOT char *digits_byte(char *out, uint8_t byte, char ten)
{
    digits_sixteen(out, (uint64_t)byte << 56, ten);
    return out + 2;
}

HOT char *digits_pointer(char *out, uint64_t value)
{
    memcpy(out, value ? "0x\0\0\0\0\0" : "(nil)\0\0", 8);
    return value ? digits_hex(out + 2, value, 'a') : out + 5;
}

HOT char *digits_octal(char *out, uint64_t value)
{
    for (int shift = (63 - __builtin_clzll(value | 1)) / 3 * 3; shift >= 0; shift -= 3)
        *out++ = (char)('0' + (value >> shift & 7));
    return out;
}

/* Exactly `width` digits, from 1 to 64. */
HOT char *digits_binary(char *out, uint64_t value, unsigned width)
{
    value <<= 64 - width;
    for (unsigned done = 0; done < width; done += 8, value <<= 8) {
        uint64_t bits = ((value >> 56) * UINT64_C(0x8040201008040201) >> 7) & EACH_BYTE(1);
        store_64(out + done, bits | EACH_BYTE('0'), false);
    }
    return out + width;
}

/* A number below 2^28, as a varint of exactly four bytes, the first in the lowest. */
HOT uint32_t digits_wide_varint(uint64_t value)
{
    return (uint32_t)((value & 0x7F) | (value << 1 & 0x7F00) | (value << 2 & 0x7F0000) |
                      (value << 3 & 0x7F000000) | 0x808080);
}

/* LEB128, as in protocol buffers. */
HOT char *digits_varint(char *out, uint64_t value)
{
    unsigned length = (unsigned)(70 - __builtin_clzll(value | 1)) / 7;
    uint64_t low = (value & 0xFFFFFFF) | (value << 4 & UINT64_C(0x0FFFFFFF00000000));
    low = (low & UINT64_C(0x00003FFF00003FFF)) | (low << 2 & UINT64_C(0x3FFF00003FFF0000));
    low = (low & UINT64_C(0x007F007F007F007F)) | (low << 1 & UINT64_C(0x7F007F007F007F00));
    store_64(out, low | EACH_BYTE(0x80), false);
    store_64(out + 8, value >> 56 | 0x180, false);
    out[length - 1] &= 0x7F;
    return out + length;
}

/* At least `width` digits, up to 24. */
static inline char *digits_padded(char *out, uint64_t value, size_t width)
{
    char digits[DIGITS_ROOM];
    size_t length = (size_t)(digits_unsigned(digits, value) - digits);
    memset(out, '0', 24);
    out += width > length ? width - length : 0;
    memcpy(out, digits, 24);
    return out + length;
}

#endif
