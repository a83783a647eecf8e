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
        .times = times_style_from(conversion->settings),
    };
}

static bool is_shown(const report *self, ctfconv_notice_kind kind)
{
    if (kind == CTFCONV_NOTICE_DETAIL)
        return self->is_verbose;
    return kind == CTFCONV_NOTICE_DAMAGE || !self->is_quiet;
}

static G_GNUC_PRINTF(2, 3) void say(const report *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = escape_string(text, ESCAPE_LINE);
    if (self->conversion->on_message)
        self->conversion->on_message(line, self->conversion->message_data);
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
    g_autofree char *path = g_canonicalize_filename(stream->path, NULL);
    say(self,
        "%s in trace \"%s\" (%s%s) within stream \"%s\" (stream class ID: %" PRIu64
        ", stream ID: %" PRIu64 ").",
        line->str, trace->name, trace->uid ? "UID: " : "no UID", trace->uid ? trace->uid : "", path,
        stream->class->id, stream->id);
}

void report_notices(report *self, GPtrArray *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        const ctfconv_notice *notice = notices->pdata[i];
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

void report_finish(report *self)
{
    for (ctfconv_notice_kind kind = CTFCONV_NOTICE_WARNING; kind <= CTFCONV_NOTICE_DAMAGE; kind++) {
        uint64_t notices = self->notices[kind], total = self->totals[kind];
        if (notices <= MOST_LISTED || self->is_verbose || !is_shown(self, kind))
            continue;
        if (kind == CTFCONV_NOTICE_WARNING)
            say(self, "%" PRIu64 " warnings in all; -v lists them", notices);
        else if (kind == CTFCONV_NOTICE_DAMAGE)
            say(self,
                "%" PRIu64 " damaged places in all, and %" PRIu64 " bytes skipped; -v lists them",
                notices, total);
        else
            say(self, "the tracer lost %" PRIu64 " %s in all, in %" PRIu64 " places; -v lists them",
                total, lost_things(kind, total), notices);
    }
}
