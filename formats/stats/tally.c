/* Counts in one pass, without knowing how long the trace is. */
#include "formats/stats/tally.h"

#include <inttypes.h>

stats_tally *stats_tally_new(const ctfconv_output_setup *setup)
{
    ctfconv_arena *arena = ctfconv_arena_new();
    stats_tally *self = ctfconv_arena_new0(arena, stats_tally, 1);
    *self = (stats_tally){setup, arena, ctfconv_arena_names(arena), ctfconv_arena_list(arena),
                          .span = CTFCONV_NO_PERIOD};
    stats_tally_grow(self);
    return self;
}

void stats_tally_grow(void *tally)
{
    stats_tally *self = tally;
    self->streams = ctfconv_arena_widen(self->arena, self->streams, &self->stream_room,
                                        self->setup->streams->len * sizeof *self->streams);
}

static stats_kind *find_kind(stats_tally *self, const ctfconv_event_class *class)
{
    const char *name = ctfconv_event_class_name(class);
    stats_kind *kind = g_hash_table_lookup(self->by_name, name);
    if (!kind) {
        kind = ctfconv_arena_copy(self->arena, &(stats_kind){name}, sizeof *kind);
        g_hash_table_insert(self->by_name, (void *)name, kind);
        g_ptr_array_add(self->kinds, kind);
    }
    ctfconv_event_class_set_memo(class, CTFCONV_MEMO_OUTPUT, kind);
    return kind;
}

static size_t place_of(int64_t bin)
{
    return (size_t)((uint64_t)bin % STATS_BINS);
}

static uint64_t count_bins(ctfconv_period span, unsigned shift)
{
    return (uint64_t)(span.end >> shift) - (uint64_t)(span.begin >> shift) + 1;
}

static void widen(stats_tally *self, ctfconv_period span)
{
    unsigned shift = self->shift;
    while (count_bins(span, shift) > STATS_BINS)
        shift++;
    if (shift != self->shift && stats_has_times(self)) {
        uint64_t bins[STATS_BINS] = {0};
        for (int64_t bin = self->span.begin >> self->shift; bin <= self->span.end >> self->shift;
             bin++)
            bins[place_of(bin >> (shift - self->shift))] += self->bins[place_of(bin)];
        memcpy(self->bins, bins, sizeof bins);
    }
    self->span = span;
    self->shift = shift;
}

static void add_notice(stats_tally *self, const ctfconv_notice *notice)
{
    if (notice->kind == CTFCONV_NOTICE_DAMAGE) {
        self->damaged_places++;
        self->skipped_bytes += notice->count;
    } else if (notice->stream) {
        stats_stream *stream = &self->streams[notice->stream->number];
        *(notice->kind == CTFCONV_NOTICE_LOST_EVENTS ? &stream->lost_events
                                                     : &stream->lost_packets) += notice->count;
        stream->losses++;
    }
}

/* Most chunks lie within one bin. */
static void add_times(stats_tally *self, const ctfconv_chunk *chunk, ctfconv_period span)
{
    widen(self, (ctfconv_period){MIN(span.begin, self->span.begin), MAX(span.end, self->span.end)});
    if (count_bins(span, self->shift) == 1)
        self->bins[place_of(span.begin >> self->shift)] += chunk->event_count;
    for (size_t i = 0; count_bins(span, self->shift) > 1 && i < chunk->event_count; i++)
        self->bins[place_of(chunk->events[i]->at.time >> self->shift)]++;
}

void stats_tally_add(stats_tally *self, const ctfconv_chunk *chunk)
{
    ctfconv_period span = CTFCONV_NO_PERIOD;
    for (size_t i = 0; i < chunk->event_count; i++) {
        const ctfconv_event *event = chunk->events[i];
        stats_kind *kind = ctfconv_event_class_memo(event->class, CTFCONV_MEMO_OUTPUT)
                               ?: find_kind(self, event->class);
        kind->events++;
        self->streams[event->packet->stream->number].events++;
        span = (ctfconv_period){MIN(span.begin, event->at.time), MAX(span.end, event->at.time)};
    }
    if (chunk->event_count && span.begin != CTFCONV_NO_TIME)
        add_times(self, chunk, span);
    for (guint i = 0; i < chunk->notices->len; i++)
        add_notice(self, chunk->notices->pdata[i]);
}

static int compare_kinds(const void *left, const void *right)
{
    const stats_kind *a = *(stats_kind *const *)left, *b = *(stats_kind *const *)right;
    return a->events != b->events ? (a->events > b->events ? -1 : 1) : strcmp(a->name, b->name);
}

stats_rate stats_tally_finish(stats_tally *self)
{
    g_ptr_array_sort(self->kinds, compare_kinds);
    for (const stats_stream *each = self->streams;
         each != self->streams + self->setup->streams->len; each++) {
        self->total.events += each->events;
        self->total.lost_events += each->lost_events;
        self->total.lost_packets += each->lost_packets;
        self->total.losses += each->losses;
    }
    if (!stats_has_times(self))
        return (stats_rate){0};
    size_t bins = (size_t)count_bins(self->span, self->shift),
           joined = (bins - 1) / STATS_COLUMNS + 1;
    int64_t first = self->span.begin >> self->shift;
    stats_rate rate = {(int64_t)((uint64_t)first << self->shift), (uint64_t)joined << self->shift,
                       (bins - 1) / joined + 1};
    for (size_t i = 0; i < bins; i++)
        rate.events[i / joined] += self->bins[place_of(first + (int64_t)i)];
    return rate;
}

const char *stats_producer(const stats_tally *self, const ctfconv_trace *trace)
{
    const char *name = ctfconv_trace_get_text(trace, "tracer_name") ?: "unknown";
    const ctfconv_attribute *major = ctfconv_trace_get(trace, "tracer_major"),
                            *minor = ctfconv_trace_get(trace, "tracer_minor");
    return major && minor && !major->text && !minor->text
               ? ctfconv_arena_printf(self->arena, "%s %" PRId64 ".%" PRId64, name, major->number,
                                      minor->number)
               : name;
}
