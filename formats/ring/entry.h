/* An entry is a header of 64 bits, and as many more words as its type says. See doc/ring.md. */
#ifndef RING_ENTRY_H
#define RING_ENTRY_H

#include "lib/io/bytes.h"

#include <ctfconv/ring-writer.h>

typedef struct {
    bool big_endian;
    size_t page_size;
} ring_layout;

typedef struct {
    unsigned type;
    uint32_t data;
    uint64_t ticks; /* since the entry before */
    size_t size;
    const char *fault; /* or NULL */
} ring_entry;

/* `room` is what is left of the page, and `present` how much of that the file has. */
HOT ring_entry ring_read_entry(const uint8_t *at, size_t room, size_t present, bool big_endian)
{
    uint32_t word = load_32(at, big_endian);
    ring_entry self = {big_endian ? word & 31 : word >> CTFCONV_RING_DELTA_BITS,
                       load_32(at + 4, big_endian),
                       big_endian ? word >> 5 : word & low_bits(CTFCONV_RING_DELTA_BITS)};
    uint64_t size = 8;
    if (G_LIKELY(self.type == CTFCONV_RING_ASCII_FORMAT)) {
        size = 16 + 8 * (uint64_t)self.data;
    } else if (self.type == CTFCONV_RING_SMALL_BLOB) {
        size = ((uint64_t)self.data + 15) & ~UINT64_C(7);
        self.fault = self.data > CTFCONV_RING_LARGEST_BLOB
                         ? "this blob is too long to be a small one"
                         : NULL;
    } else if (self.type == CTFCONV_RING_LARGE_BLOB) {
        size = 24;
    } else if (self.type == CTFCONV_RING_TIME_STAMP) {
        size = 16;
        if (present >= size &&
            (self.data >= 1000000000 || load_64(at + 8, big_endian) > 9000000000))
            self.fault = "this time stamp is out of range";
    } else if (self.type == CTFCONV_RING_TSC_EXTEND) {
        self.ticks += (uint64_t)self.data << CTFCONV_RING_DELTA_BITS;
    } else if (self.type == CTFCONV_RING_END_OF_PAGE) {
        self.ticks = 0;
    } else {
        self.fault = "this entry's type is a reserved one";
    }

    if (G_UNLIKELY(size > present))
        self.fault =
            size > room && present >= 8
                ? "this entry reaches past its page; are --page-size and --byte-order right?"
                : "the file ends inside this entry";
    self.size = self.type == CTFCONV_RING_END_OF_PAGE ? present : (size_t)size;
    return self;
}

#endif
