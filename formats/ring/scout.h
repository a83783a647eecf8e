/*
 * An entry only says how many ticks have passed, and the rate of ticks shows at the next time
 * stamp. So a scout walks ahead of the decoding, and cuts a file into stretches that each have
 * one rule for turning ticks into time.
 */
#ifndef RING_SCOUT_H
#define RING_SCOUT_H

#include "formats/ring/entry.h"
#include "lib/io/file.h"

/* The time is `time` at `ticks`, and changes by `gain` in `period` ticks. */
typedef struct {
    uint64_t ticks;
    int64_t time, gain;
    uint64_t period;
} ring_rule;

/* It starts at an entry, and has only sound ones. */
typedef struct {
    uint64_t offset, end;
    uint64_t ticks; /* before its first entry */
    ring_rule rule;
    char *damage; /* what follows it, or NULL; the taker frees it */
    uint64_t skipped;
} ring_stretch;

typedef struct ring_scout ring_scout;

/* `frequency` is 0 if it isn't known. */
ring_scout *ring_scout_new(io_file *file, ring_layout layout, uint64_t frequency);
void ring_scout_free(ring_scout *self);

/* False at the file's end. A stretch is no longer than some tens of pages. */
bool ring_scout_next(ring_scout *self, ring_stretch *stretch);

/*
 * Nothing states the size of a page, and reading with too large a one would skip entries unseen.
 * This is a smaller size than the layout's, if pages of it start with time stamps; or else 0.
 */
size_t ring_guess_page_size(io_file *file, ring_layout layout);

/* Rounded down. It is CTFCONV_LAST_TIME or its negative if it is out of range. */
int64_t ring_time(const ring_rule *rule, uint64_t ticks);

#endif
