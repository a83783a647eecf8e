/* A circular buffer that was dumped as it lay starts in the middle of its story. */
#ifndef IO_ROTATION_H
#define IO_ROTATION_H

#include "lib/io/file.h"

/* Gives when a page begins, from its first IO_PAGE_START bytes; false if it doesn't tell. */
enum { IO_PAGE_START = 16 };
typedef bool (*io_page_dater)(const void *layout, const uint8_t *start, uint64_t *time);

/* Follows the times of pages or packets in the order of their file. It starts zeroed. */
typedef struct {
    uint64_t count, first, last, descents;
    uint64_t oldest; /* the offset at the descent */
} io_rotation;

static inline void io_rotation_add(io_rotation *self, uint64_t offset, uint64_t time)
{
    self->first = self->count++ ? self->first : time;
    if (time < self->last) {
        self->descents++;
        self->oldest = offset;
    }
    self->last = time;
}

/* Whether they would ascend if what is from `oldest` on came first. */
static inline bool io_is_rotated(const io_rotation *self)
{
    return self->descents == 1 && self->last <= self->first;
}

/* The offset of the page to start from: the range's own, unless its pages are rotated. */
uint64_t io_find_oldest_page(io_range pages, size_t page_size, io_page_dater date,
                             const void *layout);

#endif
