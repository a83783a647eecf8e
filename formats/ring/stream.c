/* Gathers stretches into spans, and puts their entries on the tape. */
#include "formats/ring/stream.h"

enum { SPAN_BYTES = 128 << 10 };

typedef struct {
    ctfconv_span public;
    const ring_stream *stream;
    GArray *stretches; /* only the last has damage; each shrinks as it is decoded */
    guint current;
    ctfconv_buffer message;
} ring_span;

ctfconv_span *ring_frame(ctfconv_stream *stream, ctfconv_period wanted G_GNUC_UNUSED)
{
    ring_stream *self = (ring_stream *)stream;
    if (!self->has_next)
        return NULL;
    ring_span *span = g_new(ring_span, 1);
    *span = (ring_span){{ring_time(&self->next.rule, self->next.ticks)},
                        self,
                        g_array_new(false, false, sizeof(ring_stretch))};
    uint64_t start = self->next.offset;
    for (bool is_last = false; self->has_next && !is_last;) {
        ring_stretch taken = self->next;
        g_array_append_val(span->stretches, taken);
        self->has_next = ring_scout_next(self->scout, &self->next);
        is_last = taken.damage || taken.end - start >= SPAN_BYTES || self->next.offset < taken.end;
    }
    return &span->public;
}

static ring_stretch *last_stretch(const ring_span *self)
{
    return &g_array_index(self->stretches, ring_stretch, self->stretches->len - 1);
}

void ring_free_span(ctfconv_span *span)
{
    ring_span *self = (ring_span *)span;
    g_free(last_stretch(self)->damage);
    g_array_unref(self->stretches);
    g_free(self->message.data);
    g_free(self);
}

static void note_unknown_format(ring_trace *trace, ctfconv_batch *batch)
{
    if (!trace->has_unknown_format && !atomic_exchange(&trace->has_unknown_format, true))
        ctfconv_notify(batch->notices, CTFCONV_NOTICE_WARNING,
                       "%s: some formats are unknown, so their messages are empty; name the "
                       "program with --elf, or a list with --formats",
                       trace->path);
}

/* The tape has room for the numbers. False if it has none for the text. */
HOT bool put_format(ring_span *self, ctfconv_batch *batch, const uint8_t *words, size_t count,
                    bool big_endian)
{
    ring_trace *trace = self->stream->trace;
    ctfconv_slot *tape = batch->tape;
    tape[2].bits = load_64(words, big_endian);
    tape[3].bits = count;
    for (size_t i = 0; i < count; i++)
        tape[4 + i].bits = load_64(words + 8 + 8 * i, big_endian);

    ctfconv_buffer *message = &self->message;
    message->length = 0;
    if (!ring_render(trace->messages, tape[2].bits, tape + 4, count, message))
        note_unknown_format(trace, batch);
    if (message->length / sizeof *tape + 5 + count > (size_t)(batch->tape_end - tape))
        return false;
    tape[0].bytes =
        memcpy(ctfconv_batch_take(batch, message->length), message->data, message->length);
    tape[1].bits = message->length;
    batch->tape += 4 + count;
    return true;
}

/* False if the batch has no room for it. */
HOT bool put_event(ring_span *self, ctfconv_batch *batch, const ring_entry *entry,
                   const uint8_t *words, int64_t time)
{
    const ring_trace *trace = self->stream->trace;
    bool big_endian = self->stream->layout.big_endian;
    size_t slots = 4 + (entry->type == CTFCONV_RING_ASCII_FORMAT ? (size_t)entry->data : 0);
    if (batch->event_count == batch->event_capacity ||
        slots > (size_t)(batch->tape_end - batch->tape))
        return false;

    ctfconv_event *event = &batch->events[batch->event_count];
    *event =
        (ctfconv_event){trace->ascii_format, &self->stream->packet, batch->tape,
                        .at.cycles = (uint64_t)MAX(time, trace->origin) - (uint64_t)trace->origin};
    if (!ctfconv_clock_time(self->stream->public.class->clock, event->at.cycles, &event->at.time))
        event->at.time = CTFCONV_LAST_TIME;
    if (entry->type == CTFCONV_RING_SMALL_BLOB) {
        event->class = trace->small_blob;
        batch->tape++->bytes = (const char *)words;
        batch->tape++->bits = entry->data;
    } else if (entry->type == CTFCONV_RING_LARGE_BLOB) {
        event->class = trace->large_blob;
        batch->tape++->bits = entry->data;
        batch->tape++->bits = load_64(words, big_endian);
        batch->tape++->bits = load_64(words + 8, big_endian);
    } else if (!put_format(self, batch, words, entry->data, big_endian)) {
        return false;
    }
    batch->event_count++;
    return true;
}

/*
 * The batch's bytes are whole pages, from `start` to `end`. False if it is full, or they run out.
 */
static bool put_stretch(ring_span *self, ctfconv_batch *batch, ring_stretch *stretch,
                        uint64_t start, uint64_t end)
{
    ring_layout layout = self->stream->layout;
    for (uint64_t page_end = 0; stretch->offset < stretch->end;) {
        if (stretch->offset >= page_end) {
            if (stretch->offset >= end)
                return false;
            page_end =
                MIN(stretch->offset - stretch->offset % layout.page_size + layout.page_size, end);
        }
        const uint8_t *at = batch->bytes + (stretch->offset - start);
        size_t room = (size_t)(page_end - stretch->offset);
        ring_entry entry = ring_read_entry(at, room, room, layout.big_endian);
        /* The scout found none, so the file has changed since. */
        if (G_UNLIKELY(entry.fault))
            return true;
        if (entry.type >= CTFCONV_RING_LARGE_BLOB &&
            !put_event(self, batch, &entry, at + 8,
                       ring_time(&stretch->rule, stretch->ticks + entry.ticks)))
            return false;
        stretch->ticks += entry.ticks;
        stretch->offset += entry.size;
    }
    return true;
}

static bool fill(ring_span *self, ctfconv_batch *batch, GError **error)
{
    ring_stretch *stretches = (void *)self->stretches->data;
    size_t page_size = self->stream->layout.page_size;
    uint64_t start = stretches[self->current].offset / page_size * page_size;
    /* Messages make these events heavier than most. */
    size_t size = MAX(batch->byte_capacity / page_size * 3 / 4, 1) * page_size;
    ctfconv_batch_reserve_bytes(batch, size);
    if (!ctfconv_file_read_up_to(self->stream->file, start, batch->bytes, &size, error))
        return false;
    while (self->current < self->stretches->len &&
           put_stretch(self, batch, &stretches[self->current], start, start + size))
        self->current++;
    /* With no events, and with bytes to spare, the tape was too short. */
    if (!batch->event_count && self->current < self->stretches->len &&
        stretches[self->current].offset < start + size)
        return ctfconv_batch_grow_tape(batch) && fill(self, batch, error);
    return true;
}

bool ring_decode(ctfconv_span *span, ctfconv_batch *batch)
{
    ring_span *self = (ring_span *)span;
    const ring_stretch *last = last_stretch(self);
    if (self->current == self->stretches->len) {
        ctfconv_notify_damage(batch->notices, self->stream->file->path, last->end, last->skipped,
                              last->damage);
        return false;
    }
    g_autoptr(GError) error = NULL;
    ctfconv_buffer_reserve(&self->message, 0);
    uint64_t start = g_array_index(self->stretches, ring_stretch, self->current).offset;
    if (fill(self, batch, &error)) {
        bool has_more = self->current < self->stretches->len;
        batch->advance =
            (has_more ? g_array_index(self->stretches, ring_stretch, self->current).offset
                      : last->end) -
            start;
        return has_more || last->damage;
    }
    ctfconv_notify(batch->notices, CTFCONV_NOTICE_DAMAGE, "%s",
                   error ? error->message : "an entry has more values than the limit");
    return false;
}
