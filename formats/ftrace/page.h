/*
 * A page is a 64-bit time, a `long` with the size of its entries and two flags, and the entries.
 * Each of those starts with a word that has five bits of type and 27 of elapsed time.
 */
#ifndef FTRACE_PAGE_H
#define FTRACE_PAGE_H

#include "lib/io/bytes.h"

typedef struct {
    bool big_endian;
    unsigned long_size;
    size_t page_size;
} ftrace_layout;

static inline bool ftrace_is_page_size(uint64_t size)
{
    return size >= 64 && size <= 64 << 20;
}

typedef struct {
    uint64_t time;
    size_t start, end; /* of its entries */
    bool follows_loss, has_lost_count;
} ftrace_page;

/* False if the header makes no sense. */
static inline bool ftrace_read_page(ftrace_layout layout, const uint8_t *bytes, ftrace_page *page)
{
    uint64_t commit = load_sized(bytes + 8, layout.long_size, layout.big_endian);
    size_t start = 8 + layout.long_size;
    *page =
        (ftrace_page){load_64(bytes, layout.big_endian), start,
                      start + (size_t)(commit & low_bits(30)), commit >> 31 & 1, commit >> 30 & 1};
    /* A 64-bit kernel extends the top flag as if it were a sign. */
    return page->end <= layout.page_size &&
           (commit >> 32 == 0 || (commit >> 32 == UINT32_MAX && page->follows_loss));
}

/* The payload of an event. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} ftrace_record;

/*
 * Reads the entry at `at`, and applies it to `*time`. Returns its size, which is more than `room`
 * if it doesn't fit. Sets `record` if it is an event, and otherwise leaves it.
 */
HOT uint64_t ftrace_read_entry(const uint8_t *at, size_t room, bool big_endian, uint64_t *time,
                               ftrace_record *record)
{
    enum { LONG_EVENT = 0, LONGEST_SHORT_EVENT = 28, PADDING, EXTEND, STAMP, DELTA_BITS = 27 };
    uint32_t word = load_32(at, big_endian), type = big_endian ? word >> DELTA_BITS : word & 31;
    uint64_t delta = big_endian ? word & low_bits(DELTA_BITS) : word >> 5;
    *time += delta;
    if (G_LIKELY(type - 1 < LONGEST_SHORT_EVENT)) {
        *record = (ftrace_record){at + 4, 4 * (size_t)type};
        return 4 + record->size;
    }

    uint64_t next = load_32(at + 4, big_endian), size = (next + 7) & ~UINT64_C(3);
    if (type == LONG_EVENT) {
        *record = (ftrace_record){at + 8, (size_t)size - 8};
        return next > 4 ? size : UINT64_MAX;
    }
    if (type == PADDING)
        return delta ? size : room;
    *time =
        (type == EXTEND ? *time : ((*time - delta) & ~low_bits(59)) + delta) + (next << DELTA_BITS);
    return 8;
}

#endif
