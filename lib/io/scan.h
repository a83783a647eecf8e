/* Looks at 16 bytes at a time. The compiler turns this into SSE2, NEON or plain code. */
#ifndef IO_SCAN_H
#define IO_SCAN_H

#include "lib/io/bytes.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { SCAN_WIDTH = 16 };

typedef signed char scan_vector __attribute__((vector_size(SCAN_WIDTH)));

HOT scan_vector scan_load(const void *from)
{
    scan_vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* The first eight bytes of each, in turn. */
HOT scan_vector scan_interleave(scan_vector a, scan_vector b)
{
#define SCAN_TURNS 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23
#ifdef __clang__
    return __builtin_shufflevector(a, b, SCAN_TURNS);
#else
    return __builtin_shuffle(a, b, (scan_vector){SCAN_TURNS});
#endif
}

/* The index of the first byte for which a comparison held, or SCAN_WIDTH. */
HOT size_t scan_first(scan_vector held)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)held) | 1u << SCAN_WIDTH);
#else
    uint64_t low = load_64(&held, false), high = load_64((const char *)&held + 8, false);
    return low ? __builtin_ctzll(low) / 8 : high ? 8 + __builtin_ctzll(high) / 8 : SCAN_WIDTH;
#endif
}

/* mempcpy() without the call. It reads and writes up to SCAN_WIDTH bytes too far. */
HOT char *scan_copy(char *out, const char *text, size_t length)
{
    size_t done = 0;
    do {
        memcpy(out + done, text + done, SCAN_WIDTH);
        done += SCAN_WIDTH;
    } while (done < length);
    return out + length;
}

/* strnlen() without the call. It reads up to SCAN_WIDTH bytes past `size`. */
HOT size_t scan_length(const char *text, size_t size)
{
    size_t length = 0, step;
    do {
        step = scan_first(scan_load(text + length) == 0);
        length += step;
    } while (step == SCAN_WIDTH && length < size);
    return MIN(length, size);
}

#endif
