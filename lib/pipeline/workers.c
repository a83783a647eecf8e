/*
 * No thread has a role. Each does the first of these that it can: commit the oldest chunk; merge a
 * chunk and then encode it, while its events are still in the cache; decode ahead of another
 * thread's merge. When it is the output that is slow, decoding ahead would only fill the cache.
 */
#include "lib/pipeline/workers.h"
#include "lib/io/growth.h"

#include "lib/model/batch.h"

enum {
    MOST_CHUNKS = 24,         /* on their way at once; more threads than this would only wait */
    HEAVIEST_SPARE = 2 << 20, /* a buffer that grew past this isn't kept */
};

typedef struct worker worker;

typedef struct {
    worker *owner;
    ctfconv_chunk chunk;
    GPtrArray *spent;     /* batches to recycle once it is committed */
    ctfconv_arena *arena; /* for what a transform adds */
    bool is_encoded;
    const ctfconv_event *events[MERGE_CHUNK_EVENTS];
} parcel;

/* All but `line`'s constants are under its monitor. */
typedef struct {
    pipeline *line;
    GQueue travelling; /* of parcel, in output order */
    unsigned most_travelling;
    bool is_merging, is_committing, has_merged_all;
    GError *error;
} crew;

/* Memory goes back to the thread that used it last, since that has it in its cache. */
struct worker {
    crew *crew;
    pthread_t thread;
    GQueue spare_parcels;
    feeder_hand hand;
};

static parcel *parcel_new(worker *owner)
{
    parcel *self = g_new0(parcel, 1);
    self->owner = owner;
    self->chunk.events = self->events;
    self->chunk.notices = ctfconv_notices_new();
    self->spent = g_ptr_array_new_with_free_func((GDestroyNotify)batch_free);
    self->arena = ctfconv_arena_new();
    return self;
}

static void parcel_free(void *data)
{
    parcel *self = data;
    g_ptr_array_unref(self->chunk.notices);
    g_ptr_array_unref(self->spent);
    ctfconv_arena_free(self->arena);
    g_free(self->chunk.prepared.data);
    g_free(self->chunk.encoded.data);
    g_free(self);
}

static void recycle(crew *self, parcel *used)
{
    while (used->spent->len)
        feeder_recycle(self->line->feeder, &used->owner->hand,
                       g_ptr_array_steal_index(used->spent, used->spent->len - 1));
    used->chunk.event_count = used->chunk.prepared.length = used->chunk.encoded.length = 0;
    ctfconv_arena_clear(used->arena);
    used->is_encoded = false;
    if (used->chunk.encoded.capacity > HEAVIEST_SPARE)
        parcel_free(used);
    else
        g_queue_push_head(&used->owner->spare_parcels, used);
}

/* Ends a chunk where --limit or --strict ends the conversion, and says whether either does. */
static bool cut_short(pipeline *line, ctfconv_chunk *chunk)
{
    bool is_last = chunk->event_count >= line->allowance;
    chunk->event_count = (size_t)MIN(chunk->event_count, line->allowance);
    line->allowance -= chunk->event_count;
    for (guint i = 0; i < chunk->notices->len; i++) {
        const ctfconv_notice *notice = chunk->notices->pdata[i];
        bool is_beyond = is_last && notice->position >= chunk->event_count;
        if (is_beyond || report_stops_at(line->report, notice)) {
            chunk->event_count = MIN(chunk->event_count, notice->position);
            g_ptr_array_set_size(chunk->notices, (gint)i + !is_beyond);
            line->allowance = 0;
            return true;
        }
    }
    return is_last;
}

/* All that must be done in order before a chunk is encoded. Says whether more follow. */
static bool fill(pipeline *line, parcel *next)
{
    ctfconv_chunk *chunk = &next->chunk;
    bool has_more = merge_fill(line->merge, &next->owner->hand, chunk, next->spent);
    if (line->transform) {
        debug_info_apply(line->transform, chunk, next->arena);
        selection_catch_up(line->selection, chunk);
    }
    has_more &= !cut_short(line, chunk);

    chunk->previous = line->last;
    if (chunk->event_count) {
        line->first = line->first.time == CTFCONV_NO_TIME ? chunk->events[0]->at : line->first;
        line->last = chunk->events[chunk->event_count - 1]->at;
    }
    chunk->first = line->first;
    if (line->output->prepare)
        line->output->prepare(line->output_state, chunk);
    return has_more;
}

static void merge_and_encode(crew *self, worker *me)
{
    pipeline *line = self->line;
    parcel *next = g_queue_pop_head(&me->spare_parcels) ?: parcel_new(me);
    g_queue_push_tail(&self->travelling, next);

    self->is_merging = true;
    monitor_announce(line->monitor);
    monitor_leave(line->monitor);
    bool has_more = fill(line, next);
    monitor_enter(line->monitor);
    self->is_merging = false;
    self->has_merged_all = !has_more;

    if (line->output->encode) {
        monitor_announce(line->monitor);
        monitor_leave(line->monitor);
        me->hand.parallel_time -= g_get_monotonic_time();
        line->output->encode(line->output_state, &next->chunk);
        me->hand.parallel_time += g_get_monotonic_time();
        monitor_enter(line->monitor);
    }
    next->is_encoded = true;
}

bool pipeline_may_go_on(const pipeline *line, GError **error)
{
    ctfconv_request request = io_files_request(line->files);
    return request == CTFCONV_GO_ON || (request == CTFCONV_FINISH && line->can_finish) ||
           ctfconv_fail(error, CTFCONV_ERROR_CANCELLED, "interrupted");
}

static bool deliver(pipeline *line, ctfconv_chunk *chunk, GError **error)
{
    const ctfconv_conversion *conversion = line->conversion;
    if (!pipeline_may_go_on(line, error) ||
        (line->output->commit && !line->output->commit(line->output_state, chunk, error)) ||
        (line->sink &&
         !io_sink_write(line->sink, chunk->encoded.data, chunk->encoded.length, error)))
        return false;
    report_notices(line->report, chunk->notices);
    line->progress.events += chunk->event_count;
    if (conversion->on_progress)
        conversion->on_progress(&line->progress, conversion->data);
    return report_check(line->report, error);
}

static void commit(crew *self, parcel *oldest)
{
    GError *error = NULL;
    self->is_committing = true;
    self->line->progress.bytes = feeder_bytes_read(self->line->feeder);
    monitor_leave(self->line->monitor);
    deliver(self->line, &oldest->chunk, &error);
    monitor_enter(self->line->monitor);
    self->is_committing = false;
    self->error = error;
    recycle(self, g_queue_pop_head(&self->travelling));
    monitor_announce(self->line->monitor);
}

static void *work(void *data)
{
    worker *me = data;
    crew *self = me->crew;
    monitor_enter(self->line->monitor);
    while (!self->error && !(self->has_merged_all && self->travelling.length == 0)) {
        parcel *oldest = g_queue_peek_head(&self->travelling);
        if (oldest && oldest->is_encoded && !self->is_committing)
            commit(self, oldest);
        else if (!self->is_merging && !self->has_merged_all &&
                 self->travelling.length < self->most_travelling)
            merge_and_encode(self, me);
        else if (!self->is_merging || !feeder_work_ahead(self->line->feeder, &me->hand))
            monitor_wait(self->line->monitor);
    }
    monitor_leave(self->line->monitor);
    return NULL;
}

bool workers_run(pipeline *line, GError **error)
{
    unsigned threads = line->threads;
    crew self = {.line = line, .most_travelling = MIN(2 * threads, MOST_CHUNKS)};
    worker workers[MOST_CHUNKS];
    for (unsigned i = 0; i < MOST_CHUNKS; i++)
        workers[i] = (worker){&self};
    unsigned count = 1;
    /* If the system grants fewer threads, those do all the work. */
    while (count < MIN(threads, MOST_CHUNKS) &&
           pthread_create(&workers[count].thread, NULL, work, &workers[count]) == 0)
        count++;
    int64_t start = g_get_monotonic_time();
    work(&workers[0]);
    line->time += g_get_monotonic_time() - start;
    line->parallel_time += workers[0].hand.parallel_time;
    for (unsigned i = 1; i < count; i++)
        pthread_join(workers[i].thread, NULL);

    g_queue_clear_full(&self.travelling, parcel_free);
    for (unsigned i = 0; i < count; i++) {
        g_queue_clear_full(&workers[i].spare_parcels, parcel_free);
        feeder_empty_hand(line->feeder, &workers[i].hand);
    }
    if (self.error)
        g_propagate_error(error, self.error);
    return !self.error;
}
