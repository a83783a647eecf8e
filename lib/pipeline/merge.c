/*
 * The streams play a knock-out tournament. Each node of its tree remembers who lost there, so when
 * the winner moves to its next event it replays only its own matches: log(streams) comparisons,
 * none of them a branch.
 */
#include "lib/pipeline/merge.h"

#include "lib/io/bytes.h"
#include "lib/model/batch.h"

#include <inttypes.h>

/* A chunk ends early once the batches that it keeps alive weigh this much. */
enum { MOST_SPENT_WEIGHT = 768 << 10 };

/* The time of a stream that has ended. */
#define KEY_ENDED (CTFCONV_LAST_TIME + 1)

typedef struct {
    int64_t time;
    size_t stream;
} player;

typedef struct {
    const ctfconv_event *next, *end;
    ctfconv_batch *batch;
    bool has_stepped_back;
} cursor;

struct merge {
    feeder *feeder;
    size_t leaves; /* a power of two */
    size_t stream_count;
    bool is_unmerged;
    cursor *cursors;
    player *losers; /* node n has the children 2n and 2n + 1; node 0 holds the winner */
    ctfconv_instant first, last;
    size_t spent_weight; /* of the chunk being filled */
};

merge *merge_new(feeder *from, size_t stream_count, bool is_unmerged)
{
    size_t leaves = 1;
    while (leaves < stream_count)
        leaves *= 2;
    merge *self = g_new(merge, 1);
    *self = (merge){
        .feeder = from,
        .leaves = leaves,
        .stream_count = stream_count,
        .is_unmerged = is_unmerged,
        .cursors = g_new0(cursor, leaves),
        .losers = g_new(player, leaves),
        .first = CTFCONV_NO_INSTANT,
        .last = CTFCONV_NO_INSTANT,
    };
    /* Every stream starts before all time, so each match goes to the left. */
    self->losers[0] = (player){INT64_MIN, 0};
    for (size_t node = 1; node < leaves; node++) {
        size_t leaf = 2 * node + 1;
        while (leaf < leaves)
            leaf *= 2;
        self->losers[node] = (player){INT64_MIN, leaf - leaves};
    }
    return self;
}

void merge_free(merge *self)
{
    for (size_t i = 0; i < self->leaves; i++)
        g_clear_pointer(&self->cursors[i].batch, batch_free);
    g_free(self->cursors);
    g_free(self->losers);
    g_free(self);
}

/* Returns the new winner, once the old one has a new time. */
HOT player replay(player *losers, size_t leaves, player rising)
{
    for (size_t node = (leaves + rising.stream) / 2; node > 0; node /= 2) {
        player waiting = losers[node];
        int64_t swaps = -(int64_t)(waiting.time < rising.time + (waiting.stream < rising.stream));
        int64_t times = (waiting.time ^ rising.time) & swaps;
        size_t streams = (waiting.stream ^ rising.stream) & (size_t)swaps;
        losers[node] = (player){waiting.time ^ times, waiting.stream ^ streams};
        rising = (player){rising.time ^ times, rising.stream ^ streams};
    }
    return rising;
}

static void note_step_back(ctfconv_chunk *chunk, cursor *in, int64_t before)
{
    if (in->has_stepped_back || in->next->packet->stream->is_unordered)
        return;
    in->has_stepped_back = true;
    ctfconv_notify(chunk->notices, CTFCONV_NOTICE_WARNING,
                   "%s: its clock steps back by %" PRIu64 " ns; its events keep their order",
                   in->next->packet->stream->path, (uint64_t)before - (uint64_t)in->next->at.time);
}

/* Moves events to the chunk until it is full, or the winner has none in hand. */
static void take_events(merge *self, ctfconv_chunk *chunk)
{
    player *losers = self->losers, winner = losers[0];
    cursor *cursors = self->cursors;
    const ctfconv_event **events = chunk->events;
    size_t count = chunk->event_count, leaves = self->leaves;

    while (count < MERGE_CHUNK_EVENTS &&
           cursors[winner.stream].next != cursors[winner.stream].end) {
        cursor *from = &cursors[winner.stream];
        events[count++] = from->next++;
        if (G_UNLIKELY(from->next == from->end))
            break;
        if (G_UNLIKELY(from->next->at.time < winner.time))
            note_step_back(chunk, from, winner.time);
        winner.time = from->next->at.time;
        winner = replay(losers, leaves, winner);
    }
    losers[0] = winner;
    chunk->event_count = count;
}

/* The same, where the winner stays the winner until it ends. */
static void take_run(merge *self, ctfconv_chunk *chunk)
{
    cursor *from = &self->cursors[self->losers[0].stream];
    while (chunk->event_count < MERGE_CHUNK_EVENTS && from->next != from->end)
        chunk->events[chunk->event_count++] = from->next++;
}

/* Gives the winner its stream's next batch, which may be empty. */
static void refill(merge *self, ctfconv_chunk *chunk, GPtrArray *spent)
{
    player winner = self->losers[0];
    cursor *to = &self->cursors[winner.stream];
    if (to->batch) {
        g_ptr_array_add(spent, to->batch);
        self->spent_weight += batch_weight(to->batch);
    }
    to->batch =
        winner.stream < self->stream_count ? feeder_next(self->feeder, winner.stream) : NULL;
    to->next = to->end = NULL;
    if (!to->batch) {
        winner.time = KEY_ENDED;
    } else {
        for (guint i = 0; i < to->batch->notices->len; i++)
            ((ctfconv_notice *)to->batch->notices->pdata[i])->position = chunk->event_count;
        ctfconv_notices_move(chunk->notices, to->batch->notices);
        if (!to->batch->event_count)
            return;
        to->next = to->batch->events;
        to->end = to->next + to->batch->event_count;
        if (self->is_unmerged)
            return;
        if (to->next->at.time < winner.time)
            note_step_back(chunk, to, winner.time);
        winner.time = to->next->at.time;
    }
    self->losers[0] = replay(self->losers, self->leaves, winner);
}

bool merge_fill(merge *self, ctfconv_chunk *chunk, GPtrArray *spent)
{
    self->spent_weight = 0;
    while (self->losers[0].time != KEY_ENDED && self->spent_weight < MOST_SPENT_WEIGHT) {
        (self->is_unmerged ? take_run : take_events)(self, chunk);
        if (chunk->event_count == MERGE_CHUNK_EVENTS)
            break;
        refill(self, chunk, spent);
    }

    chunk->previous = self->last;
    if (chunk->event_count) {
        if (self->first.time == CTFCONV_NO_TIME)
            self->first = chunk->events[0]->at;
        self->last = chunk->events[chunk->event_count - 1]->at;
    }
    chunk->first = self->first;
    return self->losers[0].time != KEY_ENDED;
}
