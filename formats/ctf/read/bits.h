/*
 * Reads fields of any width at any bit. Little-endian fields fill a byte from its low bit, and
 * big-endian ones from its high bit. These functions read up to 9 bytes from the field's first.
 */
#ifndef CTF_READ_BITS_H
#define CTF_READ_BITS_H

#include "lib/io/bytes.h"

/* The widest field that one 64-bit load covers wherever it starts. */
enum { CTF_NARROW_BITS = 57 };

typedef struct {
    uint64_t mask, sign; /* the field's bits, and its sign bit if it has one */
    uint32_t offset;     /* from the start of its block, in bits or bytes as the block says */
    uint32_t size;
} ctf_bits;

static inline ctf_bits ctf_bits_of(unsigned size, bool is_signed, uint32_t offset)
{
    return (ctf_bits){low_bits(size), is_signed && size ? UINT64_C(1) << (size - 1) : 0, offset,
                      size};
}

HOT uint64_t ctf_bits_finish(uint64_t word, const ctf_bits *field, bool big_endian)
{
    uint64_t value = (big_endian ? word >> (-field->size & 63) : word) & field->mask;
    return (value ^ field->sign) - field->sign;
}

/* For a field that ends within 8 bytes. `shift` is the number of bits before it in the first. */
HOT uint64_t ctf_read_narrow(const uint8_t *bytes, unsigned shift, const ctf_bits *field,
                             bool big_endian)
{
    uint64_t word = load_64(bytes, big_endian);
    return ctf_bits_finish(big_endian ? word << shift : word >> shift, field, big_endian);
}

HOT uint64_t ctf_read_any(const uint8_t *bytes, unsigned shift, const ctf_bits *field,
                          bool big_endian)
{
    if (G_LIKELY(shift + field->size <= 64))
        return big_endian ? ctf_read_narrow(bytes, shift, field, true)
                          : ctf_read_narrow(bytes, shift, field, false);
    uint64_t word = load_64(bytes, big_endian), ninth = bytes[8];
    word =
        big_endian ? word << shift | ninth >> (8 - shift) : word >> shift | ninth << (64 - shift);
    return ctf_bits_finish(word, field, big_endian);
}

/* A clock after a reading of its low bits. If those went down, it has wrapped once. */
HOT uint64_t ctf_advance_clock(uint64_t clock, uint64_t reading, uint64_t mask)
{
    return clock + ((reading - clock) & mask);
}

#endif
