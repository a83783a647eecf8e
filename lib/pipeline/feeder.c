/*
 * Each stream has a queue of tasks, one for each span. The last may not be framed yet. A task is
 * running, or finished, or in the set of those that any thread may run.
 */
#include "lib/pipeline/feeder.h"

#include "lib/model/batch.h"

enum {
    AHEAD_BUDGET = 1 << 20,  /* for batches that wait for the merge, for each thread */
    MERGE_BUDGET = 12 << 20, /* for the one batch of each stream that the merge is in */
    HEAVIEST_BATCH = 128 << 10,
    LIGHTEST_BATCH = 8 << 10,
};

typedef struct {
    const input_stream *source;

    GQueue tasks;
    bool is_dry; /* its last task found nothing to frame */
    uint64_t tasks_made;
    ctfconv_batch *unselected; /* the one that feeder_find_start() took */
} feed;

typedef struct {
    feed *feed;
    uint64_t number;
    int64_t time;            /* how far it has come */
    ctfconv_span *span;      /* NULL before framing, and once finished */
    GSequenceIter *runnable; /* its place in the set, or NULL */
    bool is_finished;
    GQueue batches;
} task;

struct feeder {
    monitor *monitor;
    const selection *selection; /* NULL while the start is being found */
    GPtrArray *feeds;
    bool is_unmerged;
    GSequence *runnable; /* the most urgent first */
    unsigned threads;
    size_t batch_weight, waiting_weight, ahead_budget;
    GPtrArray *spare_batches;
    uint64_t bytes_read;
};

static int compare_urgency(const void *left, const void *right, void *self)
{
    const task *a = left, *b = right;
    if (a->time != b->time && !((const feeder *)self)->is_unmerged)
        return a->time < b->time ? -1 : 1;
    if (a->feed != b->feed)
        return a->feed->source->stream->number < b->feed->source->stream->number ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static void offer(feeder *self, task *job)
{
    job->runnable = g_sequence_insert_sorted(self->runnable, job, compare_urgency, self);
}

static void add_task(feeder *self, feed *to, int64_t time)
{
    task *job = g_new(task, 1);
    *job = (task){.feed = to, .number = to->tasks_made++, .time = time};
    g_queue_push_tail(&to->tasks, job);
    offer(self, job);
}

static void free_task(void *data)
{
    task *job = data;
    if (job->span)
        job->feed->source->input->free_span(job->span);
    g_queue_clear_full(&job->batches, (GDestroyNotify)batch_free);
    g_free(job);
}

static void free_feed(void *data)
{
    feed *self = data;
    g_queue_clear_full(&self->tasks, free_task);
    g_clear_pointer(&self->unselected, batch_free);
    g_free(self);
}

feeder *feeder_new(const selection *wanted, bool is_unmerged, unsigned threads, monitor *shared)
{
    feeder *self = g_new(feeder, 1);
    *self = (feeder){
        .monitor = shared,
        .selection = wanted,
        .feeds = g_ptr_array_new_with_free_func(free_feed),
        .is_unmerged = is_unmerged,
        .threads = threads,
        .runnable = g_sequence_new(NULL),
        .spare_batches = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free),
    };
    return self;
}

void feeder_free(feeder *self)
{
    g_ptr_array_unref(self->feeds);
    g_ptr_array_unref(self->spare_batches);
    g_sequence_free(self->runnable);
    g_free(self);
}

void feeder_resume(feeder *self, const GPtrArray *streams)
{
    self->batch_weight = CLAMP(MERGE_BUDGET / MAX(streams->len, 1), LIGHTEST_BATCH, HEAVIEST_BATCH);
    self->ahead_budget =
        MIN(AHEAD_BUDGET * MIN(self->threads, 12) + self->batch_weight * streams->len / 2,
            MERGE_BUDGET);
    for (guint i = 0; i < streams->len; i++) {
        if (i == self->feeds->len)
            g_ptr_array_add(self->feeds,
                            g_memdup2(&(feed){streams->pdata[i], .is_dry = true}, sizeof(feed)));
        feed *each = self->feeds->pdata[i];
        const task *last = g_queue_peek_tail(&each->tasks);
        if (!each->is_dry)
            continue;
        if (last && last->batches.length == 0)
            free_task(g_queue_pop_tail(&each->tasks));
        each->is_dry = false;
        add_task(self, each, CTFCONV_NO_TIME);
    }
}

uint64_t feeder_bytes_read(const feeder *self)
{
    return self->bytes_read;
}

void feeder_recycle(feeder *self, feeder_hand *hand, ctfconv_batch *batch)
{
    batch_reset(batch);
    if (hand->count < G_N_ELEMENTS(hand->batches))
        hand->batches[hand->count++] = batch;
    else
        g_ptr_array_add(self->spare_batches, batch);
}

void feeder_empty_hand(feeder *self, feeder_hand *hand)
{
    while (hand->count)
        g_ptr_array_add(self->spare_batches, hand->batches[--hand->count]);
}

static ctfconv_batch *find_spare(feeder *self, feeder_hand *hand)
{
    GPtrArray *spare = self->spare_batches;
    if (hand->count)
        return hand->batches[--hand->count];
    return spare->len ? g_ptr_array_steal_index(spare, spare->len - 1)
                      : batch_new(self->batch_weight);
}

static void frame(feeder *self, task *job)
{
    const input_stream *source = job->feed->source;
    monitor_leave(self->monitor);
    ctfconv_period wanted =
        self->selection ? selection_period(self->selection, source->stream) : CTFCONV_ALL_TIME;
    ctfconv_span *span = source->input->frame(source->stream, wanted);
    monitor_enter(self->monitor);

    job->span = span;
    job->is_finished = job->feed->is_dry = !span;
    if (!span)
        return;
    job->time = MAX(job->time, span->time);
    if (!source->stream->is_sequential)
        add_task(self, job->feed, job->time);
}

static void decode(feeder *self, feeder_hand *hand, task *job)
{
    const input_stream *source = job->feed->source;
    ctfconv_batch *batch = find_spare(self, hand);
    monitor_leave(self->monitor);
    hand->parallel_time -= g_get_monotonic_time();
    bool has_more = source->input->decode(job->span, batch);
    int64_t reached =
        batch->event_count ? batch->events[batch->event_count - 1].at.time : job->time;
    if (!has_more)
        source->input->free_span(g_steal_pointer(&job->span));
    if (self->selection)
        selection_apply(self->selection, source->stream, batch);
    hand->parallel_time += g_get_monotonic_time();
    monitor_enter(self->monitor);

    g_queue_push_tail(&job->batches, batch);
    self->bytes_read += batch->advance;
    self->waiting_weight += batch_weight(batch);
    job->time = reached;
    job->is_finished = !has_more;
    if (!has_more && source->stream->is_sequential)
        add_task(self, job->feed, reached);
}

/* The spans that were framed to find the start were framed before anything was unwanted. */
static bool is_unwanted(const feeder *self, const task *job)
{
    return job->span->has_limit && self->selection &&
           job->span->limit < selection_period(self->selection, job->feed->source->stream).begin;
}

static void run(feeder *self, feeder_hand *hand, task *job)
{
    g_sequence_remove(g_steal_pointer(&job->runnable));
    if (job->span && is_unwanted(self, job))
        job->is_finished = true;
    else if (job->span)
        decode(self, hand, job);
    else
        frame(self, job);
    if (!job->is_finished)
        offer(self, job);
    monitor_announce(self->monitor);
}

bool feeder_work_ahead(feeder *self, feeder_hand *hand)
{
    if (self->waiting_weight >= self->ahead_budget || g_sequence_is_empty(self->runnable))
        return false;
    run(self, hand, g_sequence_get(g_sequence_get_begin_iter(self->runnable)));
    return true;
}

static ctfconv_batch *take_batch(feeder *self, feeder_hand *hand, feed *from)
{
    ctfconv_batch *batch = NULL;
    monitor_enter(self->monitor);
    for (task *job; !batch && (job = g_queue_peek_head(&from->tasks));) {
        if ((batch = g_queue_pop_head(&job->batches)))
            self->waiting_weight -= batch_weight(batch);
        else if (job->is_finished)
            free_task(g_queue_pop_head(&from->tasks));
        else if (job->runnable)
            run(self, hand, job);
        else if (!feeder_work_ahead(self, hand))
            monitor_wait(self->monitor);
    }
    monitor_leave(self->monitor);
    return batch;
}

bool feeder_awaits(const feeder *self, size_t stream)
{
    return ((const feed *)self->feeds->pdata[stream])->source->stream->is_awaited;
}

ctfconv_batch *feeder_next(feeder *self, feeder_hand *hand, size_t stream)
{
    feed *from = self->feeds->pdata[stream];
    ctfconv_batch *batch = g_steal_pointer(&from->unselected);
    if (!batch)
        return take_batch(self, hand, from);
    selection_apply(self->selection, from->source->stream, batch);
    return batch;
}

/* Puts a stream's batches aside, as far as its first event, which it returns. */
static const ctfconv_event *find_first_event(feeder *self, feed *from)
{
    feeder_hand *hand = &(feeder_hand){0};
    ctfconv_batch *first = from->unselected ?: take_batch(self, hand, from);
    if (!first)
        return NULL;
    /* The batches before it only have notices, and one batch can hold them all. */
    for (ctfconv_batch *next; !first->event_count && (next = take_batch(self, hand, from));
         first = next) {
        ctfconv_notices_move(first->notices, next->notices);
        ctfconv_notices_move(next->notices, first->notices);
        batch_free(first);
    }
    from->unselected = first;
    return first->event_count ? first->events : NULL;
}

int64_t feeder_find_start(feeder *self)
{
    const selection *wanted = g_steal_pointer(&self->selection);
    int64_t start = INT64_MAX;
    for (guint i = 0; i < self->feeds->len; i++) {
        const ctfconv_event *event = find_first_event(self, self->feeds->pdata[i]);
        if (event || feeder_awaits(self, i))
            start = MIN(start, event ? event->at.time : CTFCONV_NO_TIME);
    }
    self->selection = wanted;
    return start == INT64_MAX ? CTFCONV_NO_TIME : start;
}
