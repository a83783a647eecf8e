/* Making notices. */
#include <ctfconv/events.h>
#include <inttypes.h>

static void free_notice(void *data)
{
    ctfconv_notice *notice = data;
    g_free(notice->message);
    g_free(notice);
}

GPtrArray *ctfconv_notices_new(void)
{
    return g_ptr_array_new_with_free_func(free_notice);
}

static ctfconv_notice *add_notice(GPtrArray *notices, ctfconv_notice_kind kind)
{
    ctfconv_notice *notice = g_new0(ctfconv_notice, 1);
    notice->kind = kind;
    notice->begin = notice->end = CTFCONV_NO_INSTANT;
    g_ptr_array_add(notices, notice);
    return notice;
}

ctfconv_notice *ctfconv_notify(GPtrArray *notices, ctfconv_notice_kind kind, const char *format,
                               ...)
{
    ctfconv_notice *notice = add_notice(notices, kind);
    va_list arguments;
    va_start(arguments, format);
    notice->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return notice;
}

void ctfconv_notify_damage(GPtrArray *notices, const char *path, uint64_t offset, uint64_t skipped,
                           const char *cause)
{
    g_autofree char *cost =
        g_strdup_printf(" (%" PRIu64 " byte%s skipped)", skipped, skipped == 1 ? "" : "s");
    ctfconv_notice *notice =
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s: offset %" PRIu64 ": %s%s", path, offset,
                       cause, skipped ? cost : "");
    notice->count = skipped;
}

ctfconv_notice *ctfconv_notify_loss(GPtrArray *notices, ctfconv_notice_kind kind,
                                    const ctfconv_stream *stream, uint64_t count,
                                    ctfconv_instant begin, ctfconv_instant end)
{
    ctfconv_notice *notice = add_notice(notices, kind);
    notice->stream = stream;
    notice->count = count;
    notice->begin = begin;
    notice->end = end;
    return notice;
}

void ctfconv_notices_move(GPtrArray *to, GPtrArray *from)
{
    gsize count = 0;
    g_autofree void **moved = g_ptr_array_steal(from, &count);
    for (gsize i = 0; i < count; i++)
        g_ptr_array_add(to, moved[i]);
}
