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
enum { MOST_SPENT_WEIGHT = 1536 << 10 };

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
    player *losers;      /* node n has the children 2n and 2n + 1; node 0 holds the winner */
    int64_t horizon;     /* no later event is taken in this round */
    bool is_stalled;     /* the winner is awaited */
    size_t spent_weight; /* of the chunk being filled */
};

merge *merge_new(feeder *from, bool is_unmerged)
{
    return g_memdup2(&(merge){.feeder = from, .is_unmerged = is_unmerged}, sizeof(merge));
}

/* Plays all the matches below a node, and returns their winner. */
static player play(merge *self, const int64_t *times, size_t node)
{
    if (node >= self->leaves)
        return (player){times[node - self->leaves], node - self->leaves};
    player left = play(self, times, 2 * node), right = play(self, times, 2 * node + 1);
    self->losers[node] = left.time <= right.time ? right : left;
    return left.time <= right.time ? left : right;
}

/* A stream that has nothing in hand starts before all time, so that it is asked first. */
void merge_resume(merge *self, size_t stream_count, int64_t horizon)
{
    size_t leaves = 1;
    while (leaves < stream_count)
        leaves *= 2;
    g_autofree int64_t *times = g_new(int64_t, leaves);
    self->cursors = g_renew(cursor, self->cursors, leaves);
    for (size_t i = 0; i < leaves; i++) {
        player each = i < self->leaves ? self->losers[i] : (player){KEY_ENDED, i};
        times[each.stream] = each.time == KEY_ENDED ? INT64_MIN : each.time;
        if (i >= self->leaves)
            self->cursors[i] = (cursor){0};
    }
    self->leaves = leaves;
    self->stream_count = stream_count;
    self->horizon = MIN(horizon, CTFCONV_LAST_TIME);
    self->is_stalled = false;
    self->losers = g_renew(player, self->losers, leaves);
    self->losers[0] = play(self, times, 1);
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
    int64_t horizon = self->horizon;

    while (count < MERGE_CHUNK_EVENTS && winner.time <= horizon &&
           cursors[winner.stream].next != cursors[winner.stream].end) {
        cursor *from = &cursors[winner.stream];
        events[count++] = from->next++;
        __builtin_prefetch(&from->next[3].at);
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
static void refill(merge *self, feeder_hand *hand, ctfconv_chunk *chunk, GPtrArray *spent)
{
    player winner = self->losers[0];
    cursor *to = &self->cursors[winner.stream];
    if (to->batch) {
        g_ptr_array_add(spent, to->batch);
        self->spent_weight += batch_weight(to->batch);
    }
    to->batch =
        winner.stream < self->stream_count ? feeder_next(self->feeder, hand, winner.stream) : NULL;
    to->next = to->end = NULL;
    if (!to->batch) {
        self->is_stalled =
            winner.stream < self->stream_count && feeder_awaits(self->feeder, winner.stream);
        winner.time = self->is_stalled ? winner.time : KEY_ENDED;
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

static bool can_go_on(const merge *self)
{
    return self->losers[0].time <= self->horizon && !self->is_stalled;
}

/* Another thread may have filled the last chunk. Fetched one by one, each event would be a wait. */
static void warm_cache(const merge *self)
{
    for (size_t i = 0; !self->is_unmerged && i < MIN(self->stream_count, MERGE_CHUNK_EVENTS); i++) {
        const cursor *each = &self->cursors[i];
        __builtin_prefetch(&self->losers[i], 1);
        for (ptrdiff_t ahead = 1; each->next && ahead < 4; ahead++)
            __builtin_prefetch(&each->next[ahead].at);
    }
}

bool merge_fill(merge *self, feeder_hand *hand, ctfconv_chunk *chunk, GPtrArray *spent)
{
    self->spent_weight = 0;
    warm_cache(self);
    while (can_go_on(self) && self->spent_weight < MOST_SPENT_WEIGHT) {
        (self->is_unmerged ? take_run : take_events)(self, chunk);
        if (chunk->event_count == MERGE_CHUNK_EVENTS || !can_go_on(self))
            break;
        refill(self, hand, chunk, spent);
    }
    return can_go_on(self);
}
