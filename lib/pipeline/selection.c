/* The options that select by time. Those that select by content are the filter's. */
#include "lib/pipeline/selection.h"

#include "lib/pipeline/bound.h"
#include "lib/pipeline/extent.h"
#include "lib/select/filter.h"

#include <string.h>

struct selection {
    bound begin, end;
    bool wants_intersection;
    bool is_deferred; /* until after the merge */
    const ctfconv_output_setup *setup;
    filter *filter;
    int64_t limit;
    guint64 shard, shard_count; /* the first is from 1; both are 0 for no shards */
    ctfconv_period extent;      /* of the inputs, if there are shards */
    GHashTable *intersections;  /* trace -> ctfconv_period */
};

static bool parse_range(selection *self, const char *range, bool is_utc, GError **error)
{
    size_t length = strlen(range);
    bool has_brackets = range[0] == '[' && range[length - 1] == ']';
    g_autofree char *inside = has_brackets ? g_strndup(range + 1, length - 2) : g_strdup(range);
    g_auto(GStrv) ends = g_strsplit(inside, ",", -1);
    if (g_strv_length(ends) != 2)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                            "--timerange: \"%s\" is not BEGIN,END or [BEGIN,END]", range);
    return bound_parse(&self->begin, "timerange", ends[0], is_utc, error) &&
           bound_parse(&self->end, "timerange", ends[1], is_utc, error);
}

static bool parse_bounds(selection *self, const ctfconv_settings *settings, GError **error)
{
    const char *begin = ctfconv_settings_get(settings, "begin"),
               *end = ctfconv_settings_get(settings, "end");
    const char *range = ctfconv_settings_get(settings, "timerange");
    bool is_utc = ctfconv_settings_has(settings, "clock-gmt");
    if (range && (begin || end))
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                            "--timerange can't be combined with --begin or --end");
    if (range)
        return parse_range(self, range, is_utc, error);
    return (!begin || bound_parse(&self->begin, "begin", begin, is_utc, error)) &&
           (!end || bound_parse(&self->end, "end", end, is_utc, error));
}

static bool parse_shard(selection *self, const char *text, GError **error)
{
    g_auto(GStrv) numbers = g_strsplit(text ?: "", "/", 2);
    return !text ||
           (g_strv_length(numbers) == 2 &&
            g_ascii_string_to_unsigned(numbers[1], 10, 1, INT32_MAX, &self->shard_count, NULL) &&
            g_ascii_string_to_unsigned(numbers[0], 10, 1, self->shard_count, &self->shard, NULL)) ||
           ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                        "--shard: \"%s\" is not I/N, with I from 1 to N", text);
}

selection *selection_new(const ctfconv_settings *settings, GError **error)
{
    g_autoptr(selection) self = g_new0(selection, 1);
    self->begin.nanoseconds = INT64_MIN;
    self->end.nanoseconds = INT64_MAX;
    self->wants_intersection = ctfconv_settings_has(settings, "stream-intersection");
    self->intersections = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->limit = INT64_MAX;
    return parse_bounds(self, settings, error) &&
                   parse_shard(self, ctfconv_settings_get(settings, "shard"), error) &&
                   ctfconv_settings_get_integer(settings, "limit", 0, INT64_MAX, &self->limit,
                                                error) &&
                   (self->filter = filter_new(settings, error))
               ? g_steal_pointer(&self)
               : NULL;
}

void selection_free(selection *self)
{
    g_clear_pointer(&self->filter, filter_free);
    g_hash_table_unref(self->intersections);
    g_free(self);
}

static ctfconv_period intersect(ctfconv_period a, ctfconv_period b)
{
    return (ctfconv_period){MAX(a.begin, b.begin), MIN(a.end, b.end)};
}

static bool find_intersections(selection *self, const inputs *opened, GError **error)
{
    for (guint i = 0; i < opened->streams->len; i++) {
        const input_stream *entry = opened->streams->pdata[i];
        const ctfconv_trace *trace = entry->stream->class->trace;
        ctfconv_period period;
        if (!entry->input->measure || !entry->input->measure(entry->stream, &period))
            return ctfconv_fail(
                error, CTFCONV_ERROR_INPUT,
                "%s: --stream-intersection needs packets that have begin and end times",
                entry->stream->path);
        const ctfconv_period *others = g_hash_table_lookup(self->intersections, trace);
        period = others ? intersect(period, *others) : period;
        g_hash_table_insert(self->intersections, (void *)trace, g_memdup2(&period, sizeof period));
    }
    for (guint i = 0; i < opened->traces->len; i++) {
        const ctfconv_trace *trace = opened->traces->pdata[i];
        const ctfconv_period *shared = g_hash_table_lookup(self->intersections, trace);
        if (!shared || shared->begin > shared->end)
            return ctfconv_fail(
                error, CTFCONV_ERROR_INPUT, "%s: --stream-intersection: %s", trace->path,
                shared ? "its streams were never all active at once" : "it has no streams");
    }
    return true;
}

bool selection_is_active(const selection *self)
{
    return self->begin.kind || self->end.kind || self->wants_intersection ||
           filter_is_active(self->filter);
}

uint64_t selection_limit(const selection *self)
{
    return (uint64_t)self->limit;
}

static bool bind_names(const selection *self, const inputs *opened, ctfconv_output_setup *setup,
                       GError **error)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new();
    ctfconv_names names = inputs_list_names(opened, filter_has_fields(self->filter), classes);
    if (!filter_check(self->filter, classes, &names, opened->notices, error))
        return false;
    setup->event_names = names.events;
    setup->has_all_names = !names.is_open_ended;
    GHashTableIter each;
    g_hash_table_iter_init(&each, names.events);
    for (void *name; filter_is_active(self->filter) && g_hash_table_iter_next(&each, &name, NULL);)
        g_hash_table_iter_replace(&each, filter_takes_name(self->filter, name) ? name : NULL);
    for (guint i = 0; filter_has_fields(self->filter) && i < classes->len; i++) {
        const ctfconv_event_class *class = classes->pdata[i];
        if (class->name && !filter_may_take(self->filter, class))
            g_hash_table_insert(names.events, (void *)class->name, NULL);
    }
    return true;
}

bool selection_bind(selection *self, const inputs *opened, ctfconv_output_setup *setup,
                    GError **error)
{
    self->setup = setup;
    if (opened->is_live && (self->shard || self->wants_intersection))
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--%s needs a trace that is complete",
                            self->shard ? "shard" : "stream-intersection");
    bool has_bound = self->begin.kind || self->end.kind || self->shard;
    for (guint i = 0; has_bound && i < opened->streams->len; i++) {
        const ctfconv_stream *stream = ((input_stream *)opened->streams->pdata[i])->stream;
        if (!stream->class->clock)
            return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                                "%s: it has no clock, so no time range can be selected",
                                stream->path);
    }
    return bind_names(self, opened, setup, error) &&
           (!self->wants_intersection || find_intersections(self, opened, error)) &&
           (!self->shard || extent_find(opened, &self->extent, error));
}

bool selection_needs_start(const selection *self)
{
    return self->begin.kind > BOUND_ABSOLUTE || self->end.kind > BOUND_ABSOLUTE;
}

/* Where the slice after the first `count` begins. */
static int64_t start_of_slice(const selection *self, ctfconv_period whole, uint64_t count)
{
    uint64_t length = whole.end < whole.begin ? 0 : (uint64_t)whole.end - (uint64_t)whole.begin + 1;
    return (int64_t)((uint64_t)whole.begin + length / self->shard_count * count +
                     length % self->shard_count * count / self->shard_count);
}

/* The outer shards reach as far as the range does, in case the extent falls short. */
static void narrow_to_shard(selection *self)
{
    ctfconv_period whole =
        intersect(self->extent, (ctfconv_period){self->begin.nanoseconds, self->end.nanoseconds});
    if (self->shard > 1)
        self->begin.nanoseconds = start_of_slice(self, whole, self->shard - 1);
    if (self->shard < self->shard_count)
        self->end.nanoseconds =
            MIN(self->end.nanoseconds, start_of_slice(self, whole, self->shard) - 1);
}

bool selection_settle(selection *self, int64_t start, GError **error)
{
    if (start == CTFCONV_NO_TIME && selection_needs_start(self))
        return true;
    bound_anchor(&self->begin, start);
    bound_anchor(&self->end, start);
    if (self->begin.nanoseconds > self->end.nanoseconds)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "the time range begins after it ends");
    if (self->shard)
        narrow_to_shard(self);
    return true;
}

static ctfconv_period period_of(const selection *self, const ctfconv_stream *stream)
{
    ctfconv_period range = {self->begin.nanoseconds, self->end.nanoseconds};
    const ctfconv_period *shared = g_hash_table_lookup(self->intersections, stream->class->trace);
    return shared ? intersect(range, *shared) : range;
}

void selection_defer(selection *self)
{
    self->is_deferred = true;
}

ctfconv_period selection_period(const selection *self, const ctfconv_stream *stream)
{
    ctfconv_period period = period_of(self, stream);
    return (ctfconv_period){self->is_deferred ? INT64_MIN : period.begin, period.end};
}

static void drop_loss_record(ctfconv_batch *batch)
{
    for (guint i = 0; i < batch->notices->len && batch->event_count; i++) {
        if (((const ctfconv_notice *)batch->notices->pdata[i])->has_record)
            memmove(batch->events, batch->events + 1, --batch->event_count * sizeof *batch->events);
    }
}

static void keep_period(ctfconv_period wanted, ctfconv_batch *batch)
{
    if (wanted.begin == INT64_MIN && wanted.end == INT64_MAX)
        return;

    size_t kept = 0;
    for (size_t i = 0; i < batch->event_count; i++) {
        int64_t time = batch->events[i].at.time;
        if (time >= wanted.begin && time <= wanted.end)
            batch->events[kept++] = batch->events[i];
    }
    batch->event_count = kept;
}

static void keep_losses(ctfconv_period wanted, GPtrArray *notices)
{
    for (guint i = notices->len; i-- > 0;) {
        const ctfconv_notice *notice = notices->pdata[i];
        if (notice->end.time != CTFCONV_NO_TIME &&
            (notice->end.time < wanted.begin || notice->begin.time > wanted.end))
            g_ptr_array_remove_index(notices, i);
    }
}

void selection_apply(const selection *self, const ctfconv_stream *stream, ctfconv_batch *batch)
{
    if (!self->setup->takes_loss_records)
        drop_loss_record(batch);
    keep_period(selection_period(self, stream), batch);
    keep_losses(period_of(self, stream), batch->notices);
    if (filter_is_active(self->filter) && !self->is_deferred)
        filter_apply(self->filter, batch);
}

void selection_catch_up(const selection *self, ctfconv_chunk *chunk)
{
    if (!selection_is_active(self) && !self->shard)
        return;
    ctfconv_notice **notices = (void *)chunk->notices->pdata;
    size_t kept = 0;
    for (size_t i = 0, next = 0; i <= chunk->event_count; i++) {
        for (; next < chunk->notices->len && notices[next]->position == i; next++)
            notices[next]->position = kept;
        const ctfconv_event *event = i < chunk->event_count ? chunk->events[i] : NULL;
        if (event && event->at.time >= period_of(self, event->packet->stream).begin &&
            filter_takes(self->filter, event))
            chunk->events[kept++] = event;
    }
    chunk->event_count = kept;
}
