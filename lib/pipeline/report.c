/* The wording of notices. */
#include "lib/pipeline/report.h"

#include "lib/print/escape.h"

#include <inttypes.h>

/* Of each kind, without --verbose. */
enum { MOST_LISTED = 10 };

report report_new(const ctfconv_conversion *conversion)
{
    return (report){
        .conversion = conversion,
        .is_quiet = ctfconv_settings_has(conversion->settings, "quiet"),
        .is_verbose = ctfconv_settings_has(conversion->settings, "verbose"),
        .is_strict = ctfconv_settings_has(conversion->settings, "strict"),
        .fails_on_loss = ctfconv_settings_has(conversion->settings, "fail-on-loss"),
        .times = times_style_from(conversion->settings),
    };
}

static bool is_damage(const report *self, ctfconv_notice_kind kind)
{
    return kind == CTFCONV_NOTICE_DAMAGE ||
           (self->fails_on_loss && kind >= CTFCONV_NOTICE_LOST_EVENTS);
}

bool report_stops_at(const report *self, const ctfconv_notice *notice)
{
    return self->is_strict && is_damage(self, notice->kind);
}

bool report_has_damage(const report *self)
{
    for (ctfconv_notice_kind kind = 0; kind <= CTFCONV_NOTICE_DAMAGE; kind++) {
        if (self->notices[kind] && is_damage(self, kind))
            return true;
    }
    return false;
}

bool report_check(const report *self, GError **error)
{
    return !self->is_strict || !report_has_damage(self) ||
           ctfconv_fail(error, CTFCONV_ERROR_INPUT, "stopped there, as --strict asks");
}

static bool is_shown(const report *self, ctfconv_notice_kind kind)
{
    if (kind == CTFCONV_NOTICE_DETAIL)
        return self->is_verbose;
    return is_damage(self, kind) || !self->is_quiet;
}

static G_GNUC_PRINTF(2, 3) void say(const report *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = escape_string(text, ESCAPE_LINE);
    if (self->conversion->on_message)
        self->conversion->on_message(line, self->conversion->data);
}

static const char *lost_things(ctfconv_notice_kind kind, uint64_t count)
{
    if (kind == CTFCONV_NOTICE_LOST_EVENTS)
        return count == 1 ? "event" : "events";
    return count == 1 ? "packet" : "packets";
}

/* These are babeltrace2's words, which scripts look for. */
static void say_loss(const report *self, const ctfconv_notice *loss)
{
    g_autoptr(GString) line = g_string_new("WARNING: Tracer ");
    if (loss->count)
        g_string_append_printf(line, "discarded %" PRIu64 " ", loss->count);
    else
        g_string_append(line, "may have discarded ");
    g_string_append(line, lost_things(loss->kind, loss->count));

    if (loss->begin.time == CTFCONV_NO_TIME || loss->end.time == CTFCONV_NO_TIME) {
        g_string_append(line, " (unknown time range)");
    } else {
        g_autofree char *begin = times_to_string(loss->begin.time, self->times);
        g_autofree char *end = times_to_string(loss->end.time, self->times);
        g_string_append_printf(line, " between [%s] and [%s]", begin, end);
    }

    const ctfconv_stream *stream = loss->stream;
    const ctfconv_trace *trace = stream->class->trace;
    g_autofree char *path = strstr(stream->path, "://")
                                ? g_strdup(stream->path)
                                : g_canonicalize_filename(stream->path, NULL);
    say(self,
        "%s in trace \"%s\" (%s%s) within stream \"%s\" (stream class ID: %" PRIu64
        ", stream ID: %" PRIu64 ").",
        line->str, trace->name, trace->uid ? "UID: " : "no UID", trace->uid ? trace->uid : "", path,
        stream->class->id, stream->id);
}

void report_notices(report *self, GPtrArray *notices)
{
    for (guint i = 0; i < notices->len && report_check(self, NULL); i++) {
        const ctfconv_notice *notice = notices->pdata[i];
        self->uncounted[notice->kind] += notice->count == 0;
        self->totals[notice->kind] += notice->count;
        if ((++self->notices[notice->kind] > MOST_LISTED && !self->is_verbose) ||
            !is_shown(self, notice->kind))
            continue;
        if (notice->message)
            say(self, "%s", notice->message);
        else
            say_loss(self, notice);
    }
    g_ptr_array_set_size(notices, 0);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void sum_up(const report *self, ctfconv_notice_kind kind, GString *line)
{
    uint64_t places = self->notices[kind], total = self->totals[kind];
    if (kind == CTFCONV_NOTICE_WARNING) {
        g_string_append_printf(line, "; %" PRIu64 " warnings", places);
    } else if (kind == CTFCONV_NOTICE_DAMAGE) {
        g_string_append_printf(line, "; %" PRIu64 " damaged place%s", places, plural(places));
        if (total)
            g_string_append_printf(line, ", and %" PRIu64 " byte%s skipped", total, plural(total));
    } else {
        g_string_append(line, "; the tracer lost ");
        if (total)
            g_string_append_printf(line, "%s%" PRIu64 " ", self->uncounted[kind] ? "over " : "",
                                   total);
        g_string_append_printf(line, "%s in %" PRIu64 " place%s", lost_things(kind, total), places,
                               plural(places));
    }
}

void report_finish(const report *self, uint64_t event_count, bool is_live)
{
    g_autoptr(GString) line = g_string_new(NULL);
    bool has_unlisted = false;
    uint64_t count = 0;
    for (ctfconv_notice_kind kind = CTFCONV_NOTICE_DAMAGE; kind >= CTFCONV_NOTICE_WARNING; kind--) {
        bool is_abridged = self->notices[kind] > MOST_LISTED && !self->is_verbose;
        if (is_shown(self, kind) &&
            (kind == CTFCONV_NOTICE_WARNING ? is_abridged : self->notices[kind] > 0)) {
            sum_up(self, kind, line);
            has_unlisted |= is_abridged;
            count += self->notices[kind];
        }
    }
    /* A lone message is its own summary, unless it may have ended an input early. */
    if (count > 1 || (is_live && self->notices[CTFCONV_NOTICE_DAMAGE]))
        say(self, "in all: %" PRIu64 " event%s converted%s%s", event_count, plural(event_count),
            line->str, has_unlisted ? "; -v lists them" : "");
}
