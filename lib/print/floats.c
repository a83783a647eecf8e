/*
 * A double is multiplied by a power of ten, chosen so that the whole part of the product holds the
 * digits to print. With 128-bit powers the product's error is below 2^-60.
 */
#include "lib/print/floats.h"

#include "lib/print/digits.h"

#include <math.h>

#define HALF (UINT64_C(1) << 63)
/* A fraction nearer than this to a threshold could lie on either side of it. */
#define DOUBT (UINT64_C(1) << 16)

enum { LIMBS = 6, GENERAL_DIGITS = 6, EXACT_DIGITS = 16 };

/* 192 bits, the lowest first, times two to the `exponent`. The top limb is room to grow. */
typedef struct {
    uint32_t limbs[LIMBS + 1];
    int exponent;
} long_number;

static void multiply_long(long_number *number, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i <= LIMBS; i++, carry >>= 32) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
    }
}

static void divide_long_by_ten(long_number *number)
{
    multiply_long(number, 32);
    number->exponent -= 5;
    uint64_t rest = 0;
    for (int i = LIMBS; i >= 0; i--, rest %= 10) {
        rest = rest << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(rest / 10);
    }
}

/* Empties the top limb, which must not be zero, and returns the highest 128 bits. */
static floats_power normalise(long_number *number)
{
    uint32_t *limbs = number->limbs;
    int shift = 32 - __builtin_clz(limbs[LIMBS]);
    for (int i = 0; i < LIMBS; i++)
        limbs[i] = (uint32_t)(((uint64_t)limbs[i + 1] << 32 | limbs[i]) >> shift);
    limbs[LIMBS] = 0;
    number->exponent += shift;
    return (floats_power){(uint64_t)limbs[5] << 32 | limbs[4], (uint64_t)limbs[3] << 32 | limbs[2],
                          number->exponent + 64};
}

void floats_table_init(floats_table *table)
{
    floats_power *powers = table->powers - FLOATS_LEAST_POWER;
    long_number rising = {.limbs[LIMBS] = 1, .exponent = -32 * LIMBS};
    powers[0] = normalise(&rising);
    long_number falling = rising;
    for (int power = 1; power <= FLOATS_MOST_POWER; power++) {
        multiply_long(&rising, 10);
        powers[power] = normalise(&rising);
    }
    for (int power = -1; power >= FLOATS_LEAST_POWER; power--) {
        divide_long_by_ten(&falling);
        powers[power] = normalise(&falling);
    }
}

/* A number with 64 bits on each side of the point. */
typedef struct {
    uint64_t whole, fraction;
} fixed;

HOT fixed multiply_wide(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    return (fixed){(uint64_t)((unsigned __int128)a * b >> 64), a * b};
#else
    uint64_t first = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t second = (uint32_t)a * (b >> 32) + (uint32_t)first;
    return (fixed){(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
#endif
}

/* A positive double is `mantissa` times two to the `exponent`. */
typedef struct {
    uint64_t mantissa;
    int exponent;
} binary;

HOT binary take_apart(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52 & 0x7FF);
    uint64_t fraction = bits & low_bits(52);
    return biased ? (binary){fraction | UINT64_C(1) << 52, biased - 1075}
                  : (binary){fraction, -1074};
}

/* The number times ten to the `power`, which must come to at least 1 and below 2^62. */
HOT fixed scale(binary number, int power, const floats_table *table)
{
    floats_power ten = table->powers[power - FLOATS_LEAST_POWER];
    int zeros = __builtin_clzll(number.mantissa);
    fixed top = multiply_wide(number.mantissa << zeros, ten.high);
    uint64_t carry = multiply_wide(number.mantissa << zeros, ten.low).whole;
    top.whole += __builtin_add_overflow(top.fraction, carry, &top.fraction);
    int shift = -(number.exponent - zeros + ten.exponent + 128);
    return (fixed){top.whole >> shift, top.whole << (64 - shift) | top.fraction >> shift};
}

/* The floor of the decimal logarithm of two to the `exponent`. */
HOT int decimal_exponent(int exponent)
{
    return exponent * 315653 >> 20;
}

/*
 * Prints `digits` times ten to the `power`, without trailing zeros, as "%g" would with this
 * precision. A whole number without an exponent gets ".0" if `needs_point`.
 */
HOT char *lay_out(char *out, uint64_t digits, int power, int precision, bool needs_point)
{
    char text[DIGITS_ROOM];
    int count = (int)(digits_unsigned(text, digits) - text);
    int point = count + power; /* digits before it */
    memset(text + count, '0', 24);
    while (text[count - 1] == '0')
        count--;

    if (point <= 0 && point > -4) {
        memcpy(out, "0.000000", 8); /* NOLINT(bugprone-not-null-terminated-result) */
        memcpy(out + 2 - point, text, 24);
        return out + 2 - point + count;
    }
    bool has_exponent = point <= 0 || point > precision;
    int before = has_exponent ? 1 : point;
    int after = MAX(count - before, needs_point && !has_exponent);
    memcpy(out, text, 16);
    out[before] = '.';
    memcpy(out + before + 1, text + before, 16);
    out += before + (after ? 1 + after : 0);
    if (!has_exponent)
        return out;
    *out++ = 'e';
    *out++ = point > 0 ? '+' : '-';
    int exponent = ABS(point - 1), is_short = exponent < 100;
    memcpy(out, (const char *)digits_triples + 4 * exponent + is_short, 4);
    return out + 3 - is_short;
}

HOT char *put_sign(char *out, double value)
{
    *out = '-';
    return out + (signbit(value) != 0);
}

char *floats_general(char *out, double value, const floats_table *table)
{
    char *start = out;
    out = put_sign(out, value);
    if (value == 0 || !isfinite(value))
        return stpcpy(out, value == 0 ? "0" : isnan(value) ? "nan" : "inf");

    binary number = take_apart(value);
    int highest_bit = number.exponent + 63 - __builtin_clzll(number.mantissa);
    int power = GENERAL_DIGITS - 1 - decimal_exponent(highest_bit);
    power -= scale(number, power, table).whole >= 1000000;
    fixed scaled = scale(number, power, table);

    if (scaled.fraction - (HALF - DOUBT) < 2 * DOUBT) {
        /* 5^27 is the last power of five to fit 64 bits, and so to give an exact product. */
        if (scaled.fraction != HALF || power < 0 || power > 27)
            return start + strlen(g_ascii_formatd(start, FLOATS_ROOM, "%g", value));
        scaled.fraction = scaled.whole & 1 ? HALF : 0; /* a tie goes to the even digit */
    }
    return lay_out(out, scaled.whole + (scaled.fraction >> 63), -power, GENERAL_DIGITS, false);
}

/*
 * Any number within half a step of a double reads back as that double. The power makes a step
 * come to between 1 and 10. So the nearest whole number always serves, and at most one multiple
 * of ten does, which is then the shortest.
 */
char *floats_exact(char *out, double value, const floats_table *table)
{
    if (!isfinite(value))
        return stpcpy(out, isnan(value) ? "\"NaN\"" : value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
    out = put_sign(out, value);
    if (value == 0)
        return stpcpy(out, "0.0");

    binary number = take_apart(value);
    if (number.mantissa == UINT64_C(1)
                               << 52) /* the step down from a power of two is half as long */
        number = (binary){number.mantissa << 1, number.exponent - 1};
    int power = -decimal_exponent(number.exponent);
    fixed scaled = scale(number, power, table);

    /* These have 59 bits after the point. */
    floats_power ten = table->powers[power - FLOATS_LEAST_POWER];
    uint64_t reach = (ten.high >> -(number.exponent + ten.exponent + 64 + 58)) - DOUBT;
    uint64_t last = scaled.whole % 10, above_ten = last << 59 | scaled.fraction >> 5;

    uint64_t digits = scaled.whole + (scaled.fraction >> 63);
    if (above_ten < reach)
        digits = scaled.whole - last;
    else if ((UINT64_C(10) << 59) - above_ten < reach)
        digits = scaled.whole - last + 10;
    return lay_out(out, digits, -power, EXACT_DIGITS, true);
}
