/* The summary for people. */
#include "formats/stats/tally.h"
#include "lib/print/escape.h"
#include "lib/print/times.h"

#include <inttypes.h>

static void put_name(ctfconv_buffer *to, const char *before, const char *name)
{
    g_autofree char *escaped = name ? escape_string(name, ESCAPE_LINE) : NULL;
    if (name)
        ctfconv_buffer_printf(to, "%s%s", before, escaped);
}

static void put_traces(const stats_tally *self, ctfconv_buffer *to)
{
    for (guint i = 0; i < self->setup->traces->len; i++) {
        const ctfconv_trace *trace = self->setup->traces->pdata[i];
        put_name(to, "trace     ", trace->path);
        put_name(to, "\nproducer  ", stats_producer(self, trace));
        put_name(to, ", on ", ctfconv_trace_get_text(trace, "hostname"));
        put_name(to, ", kernel ", ctfconv_trace_get_text(trace, "kernel_release"));
        put_name(to, ", on ", ctfconv_trace_get_text(trace, "uname"));
        ctfconv_buffer_printf(to, "\n");
    }
}

/*
 * The first and last periods are only partly within the span. A blank is a period with no events.
 */
static void put_rate(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    uint64_t most = 1;
    for (size_t i = 0; i < rate->count; i++)
        most = MAX(most, rate->events[i]);
    ctfconv_buffer_printf(to, "rate      ");
    for (size_t i = 0; i < rate->count; i++)
        ctfconv_buffer_printf(to, "%s", bars[(rate->events[i] * 8 + most - 1) / most]);
    double seconds = (double)((uint64_t)self->span.end - (uint64_t)self->span.begin) / 1e9;
    ctfconv_buffer_printf(
        to, "\n          %.0f events a second on average, and %.0f at most\n",
        (double)self->total.events / seconds,
        MAX((double)most * 1e9 / (double)rate->period, (double)self->total.events / seconds));
}

static void put_span(const stats_tally *self, ctfconv_buffer *to)
{
    const ctfconv_stream *first = self->setup->streams->pdata[0];
    times_style style = times_style_from(self->setup->settings);
    style.layout = first->class->clock->from_epoch && style.layout != TIMES_SECONDS
                       ? TIMES_WITH_DATE
                       : TIMES_SECONDS;
    g_autofree char *begin = times_to_string(self->span.begin, style),
                    *end = times_to_string(self->span.end, style);
    char duration[TIMES_ROOM];
    *times_print_duration(duration, (uint64_t)self->span.end - (uint64_t)self->span.begin) = '\0';
    ctfconv_buffer_printf(to, "begin     %s\nend       %s\nduration  %s s\n", begin, end, duration);
}

static void put_losses(const stats_stream *counts, ctfconv_buffer *to)
{
    ctfconv_buffer_printf(to, "%" PRIu64 " events and %" PRIu64 " packets, in %" PRIu64 " place%s",
                          counts->lost_events, counts->lost_packets, counts->losses,
                          counts->losses == 1 ? "" : "s");
}

static void put_share(const stats_tally *self, uint64_t events, const char *name,
                      ctfconv_buffer *to)
{
    ctfconv_buffer_printf(to, "%12" PRIu64 " %5.1f%%", events,
                          100.0 * (double)events / (double)MAX(self->total.events, 1));
    put_name(to, "  ", name);
}

void stats_print_text(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to)
{
    const GPtrArray *streams = self->setup->streams;
    put_traces(self, to);
    if (stats_has_times(self))
        put_span(self, to);
    ctfconv_buffer_printf(to, "events    %" PRIu64 "\nstreams   %u\nlost      %s",
                          self->total.events, streams->len, self->total.losses ? "" : "nothing");
    if (self->total.losses)
        put_losses(&self->total, to);
    ctfconv_buffer_printf(to, "\n");
    if (self->damaged_places)
        ctfconv_buffer_printf(to, "damaged   %" PRIu64 " bytes, in %" PRIu64 " place%s\n",
                              self->skipped_bytes, self->damaged_places,
                              self->damaged_places == 1 ? "" : "s");
    if (self->span.begin < self->span.end)
        put_rate(self, rate, to);

    ctfconv_buffer_printf(to, "\n      events  share  name\n");
    for (guint i = 0; i < self->kinds->len; i++) {
        const stats_kind *kind = self->kinds->pdata[i];
        put_share(self, kind->events, kind->name, to);
        ctfconv_buffer_printf(to, "\n");
    }
    ctfconv_buffer_printf(to, "\n      events  share  stream\n");
    for (guint i = 0; i < streams->len; i++) {
        const ctfconv_stream *stream = streams->pdata[i];
        put_share(self, self->streams[i].events, stream->name, to);
        put_name(to, " of ", self->setup->traces->len > 1 ? stream->class->trace->path : NULL);
        put_name(to, "; lost ", self->streams[i].losses ? "" : NULL);
        if (self->streams[i].losses)
            put_losses(&self->streams[i], to);
        ctfconv_buffer_printf(to, "\n");
    }
}
