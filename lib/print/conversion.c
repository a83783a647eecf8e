/* A format comes from a trace, so it is data: no part of it is ever given to the C library. */
#include "lib/print/conversion.h"

#include "lib/print/digits.h"
#include "lib/print/floats.h"

#include <math.h>
#include <stdio.h>

static int parse_amount(const char **format)
{
    if (**format == '*') {
        ++*format;
        return PRINTF_FROM_VALUE;
    }
    int amount = 0;
    for (; g_ascii_isdigit(**format); ++*format)
        amount = MIN(amount * 10 + (**format - '0'), PRINTF_MOST_WIDTH);
    return amount;
}

printf_conversion printf_parse(const char **format)
{
    printf_conversion self = {.size = 32, .precision = PRINTF_ABSENT};
    for (char flag; (flag = **format) && strchr("-0#+ '", flag); ++*format) {
        self.is_left |= flag == '-';
        self.has_zeros |= flag == '0';
        self.is_alternate |= flag == '#';
        if (flag == '+' || (flag == ' ' && !self.sign))
            self.sign = flag;
    }
    self.width = parse_amount(format);
    if (**format == '.') {
        ++*format;
        self.precision = parse_amount(format);
    }
    for (; **format && strchr("hlLqjzZt", **format); ++*format) {
        self.is_long = self.size == 32 && strchr("lzZt", **format);
        self.size = **format != 'h' ? 64 : self.size == 32 ? 16 : 8;
    }
    self.letter = **format;
    *format += self.letter != 0;
    return self;
}

/* Pads the text from `start` to `end`. Zeros, if they are allowed, go after `prefix` bytes. */
static char *pad(char *start, char *end, const printf_conversion *self, size_t prefix,
                 bool allows_zeros)
{
    size_t length = (size_t)(end - start);
    if (length >= (size_t)self->width)
        return end;
    size_t missing = (size_t)self->width - length;
    bool has_zeros = self->has_zeros && allows_zeros && !self->is_left;
    size_t at = self->is_left ? length : has_zeros ? prefix : 0;
    memmove(start + at + missing, start + at, length - at);
    memset(start + at, has_zeros ? '0' : ' ', missing);
    return end + missing;
}

static char *put_text(char *out, const printf_conversion *self, const char *text, size_t length)
{
    return pad(out, escape_copy(out, text, length, self->escape), self, 0, false);
}

static char *put_digits(char *out, char letter, uint64_t value)
{
    if (letter == 'x' || letter == 'X' || letter == 'p')
        return digits_hex(out, value, letter == 'X' ? 'A' : 'a');
    return letter == 'o' ? digits_octal(out, value) : digits_decimal(out, value, false);
}

static char *put_integer(char *out, const printf_conversion *self, uint64_t value)
{
    char *start = out, letter = self->letter;
    uint64_t mask = low_bits(letter == 'p' ? 64 : self->size);
    bool is_signed = letter == 'd' || letter == 'i',
         is_negative = is_signed && value >> (self->size - 1) & 1;
    value = (is_negative ? -value : value) & mask;

    if (is_negative || (is_signed && self->sign))
        *out++ = (char)(is_negative ? '-' : self->sign);
    if (letter == 'p' || (self->is_alternate && value && (letter == 'x' || letter == 'X')))
        out = stpcpy(out, letter == 'X' ? "0X" : "0x");
    char *digits = out;
    if (value || self->precision != 0)
        out = put_digits(out, letter, value);
    out = pad(digits, out,
              &(printf_conversion){.width = MAX(self->precision, 0), .has_zeros = true}, 0, true);
    if (letter == 'o' && self->is_alternate && (out == digits || *digits != '0'))
        out =
            pad(digits, out,
                &(printf_conversion){.width = (int)(out - digits) + 1, .has_zeros = true}, 0, true);
    return pad(start, out, self, (size_t)(digits - start), self->precision < 0);
}

static char *put_real(char *out, const printf_conversion *self, double value)
{
    char *start = out;
    if (signbit(value) || self->sign)
        *out++ = (char)(signbit(value) ? '-' : self->sign);
    char format[16], letter = g_ascii_tolower(self->letter);
    snprintf(format, sizeof format, "%%%s.%d%c", self->is_alternate ? "#" : "",
             self->precision < 0 ? 6 : self->precision,
             letter == 'e'   ? 'e'
             : letter == 'f' ? 'f'
                             : 'g');
    char *digits = g_ascii_formatd(out, 2 * PRINTF_MOST_WIDTH, format, fabs(value));
    for (; *out; out++)
        *out = (char)(g_ascii_isupper(self->letter) ? g_ascii_toupper(*out) : *out);
    return pad(start, out, self, (size_t)(digits - start), isfinite(value));
}

static double real_value(const printf_conversion *self, uint64_t bits)
{
    if (self->kind == CTFCONV_FLOAT)
        return ctfconv_float_from_bits(bits, self->is_single);
    return self->is_signed ? (double)(int64_t)bits : (double)bits;
}

static int amount_from(int32_t value)
{
    return (int)MIN(value < 0 ? -(int64_t)value : value, PRINTF_MOST_WIDTH);
}

char *printf_convert(char *out, const printf_conversion *conversion, const ctfconv_slot *values)
{
    static const char nil[SCAN_WIDTH * 2] = "(nil)";
    printf_conversion self = *conversion;
    if (self.width == PRINTF_FROM_VALUE) {
        self.is_left |= (int32_t)values->bits < 0;
        self.width = amount_from((int32_t)values++->bits);
    }
    if (self.precision == PRINTF_FROM_VALUE) {
        self.precision =
            (int32_t)values->bits < 0 ? PRINTF_ABSENT : amount_from((int32_t)values->bits);
        values++;
    }

    char letter = (char)(self.letter | 0x20); /* in lower case */
    if (self.kind == CTFCONV_STRING)
        return put_text(out, &self, values[0].bytes,
                        (size_t)MIN(values[1].bits, (uint64_t)(int64_t)self.precision));
    if (self.kind == CTFCONV_FLOAT || (letter >= 'e' && letter <= 'g') || letter == 'a')
        return put_real(out, &self, real_value(&self, values->bits));
    if (self.letter == 'c')
        return put_text(out, &self, (char[SCAN_WIDTH * 2]){(char)values->bits}, 1);
    /* Where only a string's address was recorded, that is what there is to print. */
    if (self.letter == 's') {
        self.letter = 'p';
        self.precision = PRINTF_ABSENT;
    }
    if (self.letter == 'p' && values->bits == 0)
        return put_text(out, &self, nil, strlen(nil));
    return put_integer(out, &self, values->bits);
}
