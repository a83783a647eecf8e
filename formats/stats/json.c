/* The summary for programs: one object. */
#include "formats/stats/tally.h"
#include "lib/print/escape.h"

#include <inttypes.h>

static void put_text(ctfconv_buffer *to, const char *before, const char *text)
{
    g_autofree char *escaped = escape_string(text, ESCAPE_JSON);
    ctfconv_buffer_printf(to, "%s\"%s\"", before, escaped);
}

static void put_trace(const stats_tally *self, const ctfconv_trace *trace, ctfconv_buffer *to)
{
    put_text(to, "{\"path\":", trace->path);
    put_text(to, ",\"producer\":", stats_producer(self, trace));
    ctfconv_buffer_printf(to, ",\"environment\":{");
    for (guint i = 0; i < trace->environment->len; i++) {
        const ctfconv_attribute *entry = trace->environment->pdata[i];
        put_text(to, i ? "," : "", entry->name);
        if (entry->text)
            put_text(to, ":", entry->text);
        else
            ctfconv_buffer_printf(to, ":%" PRId64, entry->number);
    }
    ctfconv_buffer_printf(to, "}}");
}

static void put_counts(const stats_stream *counts, ctfconv_buffer *to)
{
    ctfconv_buffer_printf(to,
                          "\"events\":%" PRIu64 ",\"lost_events\":%" PRIu64
                          ",\"lost_packets\":%" PRIu64 ",\"losses\":%" PRIu64,
                          counts->events, counts->lost_events, counts->lost_packets,
                          counts->losses);
}

static void put_times(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to)
{
    if (!stats_has_times(self)) {
        ctfconv_buffer_printf(to, ",\"begin\":null,\"end\":null,\"duration\":null,\"rate\":null");
        return;
    }
    ctfconv_buffer_printf(to,
                          ",\"begin\":%" PRId64 ",\"end\":%" PRId64 ",\"duration\":%" PRIu64
                          ",\"rate\":{\"begin\":%" PRId64 ",\"period\":%" PRIu64 ",\"events\":[",
                          self->span.begin, self->span.end,
                          (uint64_t)self->span.end - (uint64_t)self->span.begin, rate->begin,
                          rate->period);
    for (size_t i = 0; i < rate->count; i++)
        ctfconv_buffer_printf(to, "%s%" PRIu64, i ? "," : "", rate->events[i]);
    ctfconv_buffer_printf(to, "]}");
}

void stats_print_json(const stats_tally *self, const stats_rate *rate, ctfconv_buffer *to)
{
    ctfconv_buffer_printf(to, "{");
    put_counts(&self->total, to);
    ctfconv_buffer_printf(to, ",\"damaged_places\":%" PRIu64 ",\"skipped_bytes\":%" PRIu64,
                          self->damaged_places, self->skipped_bytes);
    put_times(self, rate, to);
    ctfconv_buffer_printf(to, ",\"traces\":[");
    for (guint i = 0; i < self->setup->traces->len; i++) {
        ctfconv_buffer_append(to, ",", i > 0);
        put_trace(self, self->setup->traces->pdata[i], to);
    }
    ctfconv_buffer_printf(to, "],\"names\":[");
    for (guint i = 0; i < self->kinds->len; i++) {
        const stats_kind *kind = self->kinds->pdata[i];
        char share[G_ASCII_DTOSTR_BUF_SIZE];
        put_text(to, i ? ",{\"name\":" : "{\"name\":", kind->name);
        ctfconv_buffer_printf(to, ",\"events\":%" PRIu64 ",\"share\":%s}", kind->events,
                              g_ascii_formatd(share, sizeof share, "%.6g",
                                              (double)kind->events / (double)self->total.events));
    }
    ctfconv_buffer_printf(to, "],\"streams\":[");
    for (guint i = 0; i < self->setup->streams->len; i++) {
        const ctfconv_stream *stream = self->setup->streams->pdata[i];
        put_text(to, i ? ",{\"name\":" : "{\"name\":", stream->name);
        put_text(to, ",\"trace\":", stream->class->trace->path);
        ctfconv_buffer_printf(to, ",");
        put_counts(&self->streams[i], to);
        ctfconv_buffer_printf(to, "}");
    }
    ctfconv_buffer_printf(to, "]}\n");
}
