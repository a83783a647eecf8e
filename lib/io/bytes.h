/* Loads and stores of integers at any address, in either byte order. */
#ifndef IO_BYTES_H
#define IO_BYTES_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* For the small functions that per-event loops are made of. */
#define HOT static inline __attribute__((always_inline))

#define HOST_IS_BIG_ENDIAN (G_BYTE_ORDER == G_BIG_ENDIAN)

HOT uint64_t load_64(const void *from, bool big_endian)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap64(value);
}

HOT uint32_t load_32(const void *from, bool big_endian)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap32(value);
}

/* Of 1, 2, 4 or 8 bytes, without its sign. Eight can be read. */
HOT uint64_t load_sized(const void *from, size_t size, bool big_endian)
{
    unsigned unused = 64 - 8 * (unsigned)size;
    uint64_t word = load_64(from, big_endian);
    return (big_endian ? word : word << unused) >> unused;
}

/* The low `size` bits, from 1 to 64, extended as their sign says. */
HOT uint64_t narrow_bits(uint64_t value, unsigned size, bool is_signed)
{
    unsigned unused = 64 - size;
    return is_signed ? (uint64_t)((int64_t)(value << unused) >> unused) : value << unused >> unused;
}

HOT void store_64(void *to, uint64_t value, bool big_endian)
{
    value = big_endian == HOST_IS_BIG_ENDIAN ? value : __builtin_bswap64(value);
    memcpy(to, &value, sizeof value);
}

/* Ones in the low `count` bits, from none to 64. */
HOT uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

#endif
