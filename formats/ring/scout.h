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
    double slope; /* the quotient of those two */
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
ring_scout *ring_scout_new(ctfconv_file *file, ring_layout layout, uint64_t frequency);
void ring_scout_free(ring_scout *self);

/* False at the file's end. A stretch is no longer than some tens of pages. */
bool ring_scout_next(ring_scout *self, ring_stretch *stretch);

/*
 * Nothing states the size of a page, and reading with too large a one would skip entries unseen.
 * This is a smaller size than the layout's, if pages of it start with time stamps; or else 0.
 */
size_t ring_guess_page_size(ctfconv_file *file, ring_layout layout);

/*
 * Rounded down; CTFCONV_LAST_TIME or its negative if it is out of range. The slope gives an
 * estimate, and what that leaves over is small enough to work out exactly.
 */
HOT int64_t ring_time(const ring_rule *rule, uint64_t ticks)
{
    int64_t elapsed = (int64_t)(ticks - rule->ticks), period = (int64_t)rule->period, time;
    double estimate = (double)elapsed * rule->slope;
    if (G_UNLIKELY(estimate > 9e18 || estimate < -9e18))
        return estimate < 0 ? -CTFCONV_LAST_TIME : CTFCONV_LAST_TIME;
    int64_t change = (int64_t)estimate;
    int64_t rest =
        (int64_t)((uint64_t)elapsed * (uint64_t)rule->gain - (uint64_t)change * (uint64_t)period);
    if (G_LIKELY(rest >= -period && rest < 2 * period))
        change += (rest >= period) - (rest < 0);
    else
        change = (int64_t)((uint64_t)change + (uint64_t)(rest / period - (rest % period < 0)));
    return __builtin_add_overflow(rule->time, change, &time)
               ? CTFCONV_LAST_TIME
               : CLAMP(time, -CTFCONV_LAST_TIME, CTFCONV_LAST_TIME);
}

/* Whether its first pages make more sense in the other byte order. */
bool ring_has_other_order(ctfconv_file *file, ring_layout layout);

#endif
