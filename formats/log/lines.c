/* A line that has no time of its own has that of the line before. */
#include "formats/log/lines.h"

#include "formats/log/stamp.h"

/* A longer line becomes several events. */
enum { LONGEST_LINE = 16 << 20 };

typedef struct {
    ctfconv_span public;
    const log_stream *stream;
    GPtrArray *notices;
    char *bytes;
    const char *next, *end;
    uint64_t cycles;
} log_span;

static void find_last_time(log_stream *self, const char *start, const char *end)
{
    for (const char *line = end; line > start; line--) {
        const char *feed = memrchr(start, self->ending, (size_t)(line - 1 - start));
        line = feed ? feed + 1 : start;
        log_stamp stamp = log_read_stamp(line, end);
        if (stamp.length) {
            self->cycles = stamp.nanoseconds;
            return;
        }
        line++;
    }
}

ctfconv_span *log_frame(ctfconv_stream *stream, ctfconv_period wanted G_GNUC_UNUSED)
{
    log_stream *self = (log_stream *)stream;
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    size_t size;
    char *bytes = (char *)io_inflow_take(&self->inflow, &size, notices);
    if (!bytes)
        return NULL;
    const char *feed = memrchr(bytes, self->ending, size);
    bool takes_all = self->inflow.has_ended || (!feed && size >= LONGEST_LINE);
    const char *end = takes_all ? bytes + size : feed ? feed + 1 : bytes;
    io_inflow_give_back(&self->inflow, (const uint8_t *)bytes, (size_t)(end - bytes), size);

    log_span span = {{CTFCONV_NO_TIME}, self, g_steal_pointer(&notices), bytes, bytes, end,
                     self->cycles};
    if (stream->class->clock)
        find_last_time(self, bytes, end);
    return g_memdup2(&span, sizeof span);
}

void log_free_span(ctfconv_span *span)
{
    log_span *self = (log_span *)span;
    g_ptr_array_unref(self->notices);
    g_free(self->bytes);
    g_free(self);
}

static bool is_blank(const char *line, const char *end)
{
    while (line < end && g_ascii_isspace(*line))
        line++;
    return line == end;
}

/* False if the batch has no room for it. */
static bool put_line(log_span *self, ctfconv_batch *batch, const char *line, const char *end)
{
    const ctfconv_clock *clock = self->stream->public.class->clock;
    log_stamp stamp = clock ? log_read_stamp(line, end) : (log_stamp){0};
    size_t length = (size_t)(end - line) - stamp.length;
    if (batch->event_count == batch->event_capacity ||
        length / sizeof(ctfconv_slot) + 3 > (size_t)(batch->tape_end - batch->tape))
        return false;
    self->cycles = stamp.length ? stamp.nanoseconds : self->cycles;
    ctfconv_event *event = &batch->events[batch->event_count++];
    *event = (ctfconv_event){
        self->stream->class, &self->stream->packet, batch->tape, {CTFCONV_NO_TIME, self->cycles}};
    if (clock && !ctfconv_clock_time(clock, self->cycles, &event->at.time))
        event->at.time = CTFCONV_LAST_TIME;
    batch->tape++->bytes = memcpy(ctfconv_batch_take(batch, length), line + stamp.length, length);
    batch->tape++->bits = length;
    return true;
}

bool log_decode(ctfconv_span *span, ctfconv_batch *batch)
{
    log_span *self = (log_span *)span;
    ctfconv_notices_move(batch->notices, self->notices);
    while (self->next < self->end) {
        const char *line = self->next,
                   *end =
                       memchr(line, self->stream->ending, (size_t)(self->end - line)) ?: self->end;
        const char *next = end + (end < self->end);
        while (end > line && end[-1] == '\r')
            end--;
        if (is_blank(line, end) || put_line(self, batch, line, end)) {
            self->next = next;
            batch->advance += (uint64_t)(next - line);
        } else if (batch->event_count || !ctfconv_batch_grow_tape(batch)) {
            break;
        }
    }
    return self->next < self->end;
}
