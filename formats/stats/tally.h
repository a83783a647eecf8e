/* What the summary counts. */
#ifndef STATS_TALLY_H
#define STATS_TALLY_H

#include <ctfconv/format.h>

enum { STATS_BINS = 1024, STATS_COLUMNS = 60 };

typedef struct {
    const char *name;
    uint64_t events;
} stats_kind;

typedef struct {
    uint64_t events;
    uint64_t lost_events, lost_packets, losses; /* the last counts places, with a number or not */
} stats_stream;

typedef struct {
    const ctfconv_output_setup *setup;
    ctfconv_arena *arena;
    GHashTable *by_name;
    GPtrArray *kinds;      /* of stats_kind */
    stats_stream *streams; /* by their numbers */
    size_t stream_room;
    stats_stream total; /* only once it is finished */
    uint64_t damaged_places, skipped_bytes;

    /*
     * A time's bin is its bits from `shift` up, modulo their number. They widen as the span does.
     */
    ctfconv_period span;
    unsigned shift;
    uint64_t bins[STATS_BINS];
} stats_tally;

/* The events in equal periods, which cover the span. */
typedef struct {
    int64_t begin;
    uint64_t period;
    size_t count;
    uint64_t events[STATS_COLUMNS];
} stats_rate;

stats_tally *stats_tally_new(const ctfconv_output_setup *setup);
void stats_tally_grow(void *tally);
void stats_tally_add(stats_tally *self, const ctfconv_chunk *chunk);
/* Adds up the streams, and puts the commonest kinds first. */
stats_rate stats_tally_finish(stats_tally *self);

static inline bool stats_has_times(const stats_tally *self)
{
    return self->span.begin <= self->span.end;
}

/* Such as "lttng-ust 2.13", or "unknown". It lives as long as the tally. */
const char *stats_producer(const stats_tally *self, const ctfconv_trace *trace);

/* text.c and json.c. */
void stats_print_text(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to);
void stats_print_json(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to);

#endif
