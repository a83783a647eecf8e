/* A finished trace is one round. */
#include "lib/pipeline/rounds.h"

#include "lib/io/growth.h"
#include "lib/pipeline/timeline.h"

typedef struct {
    pipeline *line;
    inputs *opened;
    ctfconv_output_setup *setup;
    bool is_settled; /* the selection is */
} runner;

/* Times that count from the first event must wait for one. */
static bool settle(runner *self, bool is_last, GError **error)
{
    selection *wanted = self->line->selection;
    int64_t start =
        selection_needs_start(wanted) ? feeder_find_start(self->line->feeder) : CTFCONV_NO_TIME;
    self->is_settled = is_last || start != CTFCONV_NO_TIME || !selection_needs_start(wanted);
    return !self->is_settled || selection_settle(wanted, start, error);
}

bool rounds_bind(const pipeline *line, inputs *opened, ctfconv_output_setup *setup, GError **error)
{
    GPtrArray *streams = (GPtrArray *)setup->streams;
    while (streams->len < opened->streams->len)
        g_ptr_array_add(streams, ((input_stream *)opened->streams->pdata[streams->len])->stream);
    if (line->transform && !debug_info_extend(line->transform, opened->traces) && !opened->is_live)
        ctfconv_notify(opened->notices, CTFCONV_NOTICE_WARNING,
                       "--debug-info: no event has the contexts that it needs; record with `lttng "
                       "add-context -u -t ip -t vpid`");
    return timeline_adjust(opened, line->conversion->settings, error) &&
           (!setup->is_merged || timeline_check(opened, error)) &&
           selection_bind(line->selection, opened, setup, error);
}

static bool take_in_news(runner *self, GError **error)
{
    pipeline *line = self->line;
    bool has_grown = inputs_refresh(self->opened);
    report_notices(line->report, self->opened->notices);
    if (!report_check(line->report, error) ||
        (has_grown && !rounds_bind(line, self->opened, self->setup, error)))
        return false;
    if (has_grown && line->output->grow)
        line->output->grow(line->output_state);
    return true;
}

static bool run(runner *self, GError **error)
{
    pipeline *line = self->line;
    for (;;) {
        bool is_last = !inputs_may_grow(self->opened);
        uint64_t before = feeder_bytes_read(line->feeder) + line->progress.events;
        feeder_resume(line->feeder, self->opened->streams);
        merge_resume(line->merge, self->opened->streams->len, inputs_horizon(self->opened));
        if ((!self->is_settled && !settle(self, is_last, error)) ||
            (self->is_settled && !workers_run(line, error)))
            return false;
        if (is_last || line->allowance == 0)
            return true;
        if (!pipeline_may_go_on(line, error) ||
            (line->sink && !io_sink_is_heard(line->sink, error)))
            return false;
        if (before == feeder_bytes_read(line->feeder) + line->progress.events &&
            inputs_may_grow(self->opened))
            io_files_wait(self->opened->files, self->opened->pause);
        if (!take_in_news(self, error))
            return false;
    }
}

bool rounds_run(pipeline *line, inputs *opened, ctfconv_output_setup *setup, GError **error)
{
    monitor shared = MONITOR_INITIALIZER;
    g_autoptr(feeder) source =
        feeder_new(line->selection, !setup->is_merged, line->threads, &shared);
    g_autoptr(merge) merged = merge_new(source, !setup->is_merged);
    line->monitor = &shared;
    line->feeder = source;
    line->merge = merged;
    line->can_finish = opened->is_live || inputs_may_grow(opened);
    line->first = line->last = CTFCONV_NO_INSTANT;
    bool is_done = run(&(runner){line, opened, setup}, error);
    line->monitor = NULL;
    return is_done;
}
