/* A conversion from start to end: formats, inputs, output, pipeline. */
#include "lib/pipeline/conversion.h"

#include "lib/io/folder.h"
#include "lib/pipeline/rounds.h"
#include "lib/print/escape.h"

#include <inttypes.h>
#include <sched.h>

enum { MOST_THREADS = 1024 };

typedef struct {
    const ctfconv_conversion *conversion;               /* with no member left NULL */
    const ctfconv_format *input_format, *output_format; /* the first is NULL to detect it */
    void *output_state;                                 /* if the output is open already */
    int64_t threads;
    selection *selection;
    debug_info *transform; /* or NULL */
    inputs *inputs;
    report report;
    uint64_t event_count;
} plan;

/* Leaves `*found` as it is if `name` is NULL. */
static bool find_format(const ctfconv_format *const *formats, const char *name, bool is_input,
                        const ctfconv_format **found, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (; name && *formats; formats++) {
        if (is_input ? !(*formats)->input : !(*formats)->output)
            continue;
        if (g_str_equal((*formats)->name, name)) {
            *found = *formats;
            return true;
        }
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*formats)->name);
    }
    return !name ||
           ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--%s-format: \"%s\" is not one of: %s",
                        is_input ? "input" : "output", name, known->str);
}

static int available_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}

static bool read_options(plan *self, GError **error)
{
    const ctfconv_settings *settings = self->conversion->settings;
    const ctfconv_format *const *formats = self->conversion->formats;
    self->threads = available_processors();
    return find_format(formats, ctfconv_settings_get(settings, "input-format"), true,
                       &self->input_format, error) &&
           (self->output_format ||
            find_format(formats, ctfconv_settings_get(settings, "output-format") ?: "text", false,
                        &self->output_format, error)) &&
           ctfconv_settings_get_integer(settings, "jobs", 1, MOST_THREADS, &self->threads, error) &&
           (self->selection = selection_new(settings, error)) &&
           (!debug_info_is_wanted(settings) || (self->transform = debug_info_new(settings, error)));
}

static bool open_inputs(plan *self, GError **error)
{
    bool is_open = inputs_open(self->inputs, self->conversion, self->input_format,
                               self->output_format->output->only_metadata, error);
    report_notices(&self->report, self->inputs->notices);
    return is_open && report_check(&self->report, error);
}

static bool pump_events(plan *self, pipeline *line, ctfconv_output_setup *setup, GError **error)
{
    bool has_size = !self->inputs->is_live;
    for (guint i = 0; i < setup->streams->len; i++) {
        const ctfconv_stream *stream = setup->streams->pdata[i];
        has_size &= stream->size > 0;
        line->progress.total_bytes = has_size ? line->progress.total_bytes + stream->size : 0;
    }
    if (!rounds_run(line, self->inputs, setup, error))
        return false;

    self->event_count = line->progress.events;
    if (self->event_count == 0 && selection_is_active(self->selection) &&
        selection_limit(self->selection) > 0)
        ctfconv_notify(self->inputs->notices, CTFCONV_NOTICE_WARNING,
                       "the selection matches no event");
    if (self->threads == 1 && line->time > 10000)
        ctfconv_notify(self->inputs->notices, CTFCONV_NOTICE_DETAIL,
                       "%" PRId64 "%% of the work is serial: framing, merging and writing",
                       100 - 100 * line->parallel_time / line->time);
    ctfconv_notify(self->inputs->notices, CTFCONV_NOTICE_DETAIL,
                   "converted %" PRIu64 " events from %u streams to %s", self->event_count,
                   self->inputs->streams->len, self->output_format->name);
    report_notices(&self->report, self->inputs->notices);
    return true;
}

static bool begin_output(const plan *self, io_sink *sink, const ctfconv_buffer *heading,
                         GError **error)
{
    return !sink || ((!self->inputs->is_live || io_sink_publish(sink, error)) &&
                     io_sink_write(sink, heading->data, heading->length, error));
}

static bool finish_output(const pipeline *line, GError **error)
{
    ctfconv_buffer last = {0};
    bool is_finished =
        (!line->output->finish || line->output->finish(line->output_state, &last, error)) &&
        (!line->sink || io_sink_write(line->sink, last.data, last.length, error));
    g_free(last.data);
    return is_finished;
}

/* The output goes to `sink` or, if that is NULL, into `folder`. */
static bool run_output(plan *self, io_sink *sink, const char *folder, GError **error)
{
    const ctfconv_output *output = self->output_format->output;
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    pipeline line = {.selection = self->selection,
                     .transform = self->transform,
                     .output = output,
                     .output_state = self->output_state,
                     .files = self->inputs->files,
                     .sink = sink,
                     .report = &self->report,
                     .conversion = self->conversion,
                     .threads = (unsigned)self->threads,
                     .allowance = selection_limit(self->selection)};
    /* A limit counts the events that come first in time, and a transform learns in that order. */
    bool is_merged = !output->is_unmerged || line.allowance < INT64_MAX || self->transform ||
                     self->inputs->is_live;
    ctfconv_output_setup setup = {self->conversion->settings,
                                  self->inputs->traces,
                                  streams,
                                  sink && io_sink_is_terminal(sink),
                                  folder,
                                  is_merged,
                                  self->inputs->is_live};
    if (self->transform)
        selection_defer(self->selection);
    if (!rounds_bind(&line, self->inputs, &setup, error) ||
        (output->open && !(line.output_state = output->open(&setup, error))))
        return false;
    report_notices(&self->report, self->inputs->notices);
    bool is_written = begin_output(self, sink, &setup.heading, error) &&
                      pump_events(self, &line, &setup, error) && finish_output(&line, error);
    g_free(setup.heading.data);
    if (output->close)
        output->close(line.output_state);
    return is_written;
}

static bool write_output(plan *self, GError **error)
{
    const ctfconv_settings *settings = self->conversion->settings;
    const ctfconv_output *output = self->output_format->output;
    const char *path = ctfconv_settings_get(settings, "output");
    bool is_standard = !path || g_str_equal(path, "-");
    const ctfconv_buffer *listing = &self->inputs->listing;
    if (self->output_state)
        return run_output(self, NULL, NULL, error);
    if (listing->data || !output->may_replace ||
        (output->file_suffix && (is_standard || (g_str_has_suffix(path, output->file_suffix) &&
                                                 !g_file_test(path, G_FILE_TEST_IS_DIR))))) {
        g_autoptr(io_sink) sink = io_sink_open(path, self->inputs->files, error);
        return sink &&
               (listing->data ? io_sink_write(sink, listing->data, listing->length, error)
                              : run_output(self, sink, NULL, error)) &&
               io_sink_finish(sink, error);
    }
    if (is_standard)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "-o %s writes a folder; name it with -w",
                            self->output_format->name);
    g_autoptr(io_folder) folder = io_folder_open(path, ctfconv_settings_has(settings, "force"),
                                                 output->may_replace, self->inputs->files, error);
    if (folder && run_output(self, NULL, io_folder_draft(folder), error) &&
        io_folder_finish(folder, error))
        return true;
    if (folder)
        io_folder_rename_in_error(folder, *error);
    return false;
}

ctfconv_outcome conversion_run(ctfconv_conversion *conversion, const ctfconv_output *taker,
                               void *state, GError **error)
{
    g_autoptr(ctfconv_settings) none = ctfconv_settings_new();
    const ctfconv_conversion whole = {conversion->formats ?: ctfconv_builtin_formats(),
                                      conversion->inputs,
                                      conversion->settings ?: none,
                                      conversion->on_message,
                                      conversion->on_progress,
                                      conversion->data};
    const ctfconv_format taken = {"the caller", .output = taker};
    g_autoptr(inputs) opened = inputs_new(&conversion->request);
    g_autoptr(GError) failure = NULL;
    plan self = {
        &whole, NULL, taker ? &taken : NULL, state, .inputs = opened, .report = report_new(&whole)};
    bool is_done = (read_options(&self, &failure) && open_inputs(&self, &failure) &&
                    write_output(&self, &failure)) ||
                   (taker && failure->code == CTFCONV_ERROR_CLOSED_PIPE);
    g_clear_pointer(&self.selection, selection_free);
    g_clear_pointer(&self.transform, debug_info_free);

    if (!is_done) {
        g_autofree char *line = escape_string(failure->message, ESCAPE_LINE);
        g_set_error_literal(error, failure->domain, failure->code, line);
        return CTFCONV_FAILED;
    }
    report_finish(&self.report, self.event_count, opened->is_live);
    return report_has_damage(&self.report) ? CTFCONV_DAMAGED : CTFCONV_COMPLETE;
}

ctfconv_outcome ctfconv_convert(ctfconv_conversion *conversion, GError **error)
{
    return conversion_run(conversion, NULL, NULL, error);
}
