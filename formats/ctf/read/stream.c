/* Cuts a stream into spans, and notices what the tracer lost between its packets. */
#include "formats/ctf/read/stream.h"

#include "formats/ctf/read/quirks.h"
#include "lib/model/batch.h"

/* A span takes packets until it has this many bytes. */
enum { SPAN_SIZE = 256 << 10 };

typedef struct {
    ctf_cursor cursor;
    unsigned rank; /* of its path */
} part;

struct ctf_stream {
    ctfconv_stream public;
    ctf_layout *layout;
    GQueue parts;        /* the files that have packets left; the one with the next packet first */
    ctf_cursor previous; /* the packet taken last; it has no file before the first */
    uint64_t packet_count;
    uint64_t clock;
    GPtrArray *notices;    /* for the next span */
    bool has_noted_losses; /* those before the next packet */
    ctf_span_home home;
    ctf_span *resumed; /* the next span, if it is one that had been waiting */
};

static void clear_stream(void *data)
{
    ctf_stream *stream = data;
    g_queue_clear_full(&stream->parts, g_free);
    ctf_stream_go_on(stream, NULL);
    if (stream->resumed)
        ctf_span_free(&stream->resumed->public);
    g_ptr_array_unref(stream->notices);
}

ctf_stream *ctf_stream_new(ctf_layout *layout, const ctf_cursor *first, uint64_t id)
{
    const ctf_stream_layout *class = first->head.stream;
    ctf_stream *stream = ctfconv_arena_adopt(
        layout->arena, ctfconv_arena_new0(layout->arena, ctf_stream, 1), clear_stream);
    stream->public.class = class->class;
    stream->public.id = id;
    /* Unless each packet sets the whole clock, its times depend on the events before it. */
    stream->public.is_sequential = class->class->clock && class->role_sizes[CTF_ROLE_CLOCK] < 64;
    ctfconv_stream_set_path(layout->arena, &stream->public, first->file->path);

    stream->notices = ctfconv_notices_new();
    ctf_stream_add_file(stream, layout, first);
    return stream;
}

static int compare_parts(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    const part *a = left, *b = right;
    if (a->cursor.head.begin != b->cursor.head.begin)
        return a->cursor.head.begin < b->cursor.head.begin ? -1 : 1;
    if (a->cursor.head.sequence != b->cursor.head.sequence)
        return a->cursor.head.sequence < b->cursor.head.sequence ? -1 : 1;
    return a->rank < b->rank ? -1 : 1;
}

void ctf_stream_add_file(ctf_stream *stream, ctf_layout *layout, const ctf_cursor *first)
{
    part added = {*first, stream->parts.length};
    stream->layout = layout;
    stream->public.size += first->file->size;
    g_queue_insert_sorted(&stream->parts, g_memdup2(&added, sizeof added), compare_parts, NULL);
}

bool ctf_stream_is_idle(const ctf_stream *stream)
{
    return stream->parts.length == 0 && stream->home.open_spans == 0;
}

void ctf_stream_expect_more(ctf_stream *stream)
{
    const uint8_t *sizes =
        ctf_layout_find_stream(stream->layout, stream->public.class->id)->role_sizes;
    stream->home.is_endless = !sizes[CTF_ROLE_PACKET_SIZE] && !sizes[CTF_ROLE_CONTENT_SIZE];
}

bool ctf_stream_go_on(ctf_stream *stream, ctf_layout *layout)
{
    if (stream->home.waiting)
        stream->resumed = ctf_span_resume(&stream->home, layout);
    return stream->home.is_endless;
}

static const ctf_cursor *peek_packet(ctf_stream *self)
{
    const part *first = g_queue_peek_head(&self->parts);
    return first ? &first->cursor : NULL;
}

/* Returns what the scanner then knows of the packet that it left. */
static ctf_departure pass_packet(ctf_stream *self, ctf_scanner *scanner)
{
    part *first = g_queue_peek_head(&self->parts);
    bool has_more = ctf_scanner_advance(scanner, &first->cursor, self->notices);
    ctf_departure left = first->cursor.left;
    if (!has_more)
        g_free(g_queue_pop_head(&self->parts));
    else if (self->parts.length > 1 &&
             compare_parts(first, g_queue_peek_nth(&self->parts, 1), NULL) > 0)
        g_queue_insert_sorted(&self->parts, g_queue_pop_head(&self->parts), compare_parts, NULL);
    return left;
}

/* Snapshots of one buffer have packets in common. */
static bool is_repeat(const ctf_cursor *a, const ctf_cursor *b)
{
    return a->file && a->file != b->file && a->head.size == b->head.size &&
           a->head.begin == b->head.begin && a->head.end == b->head.end &&
           a->head.sequence == b->head.sequence;
}

/* The first packet only sets the counters, and one that falls is ignored. */
static void note_losses(ctf_stream *self, const ctf_head *next)
{
    const ctf_head *last = &self->previous.head;
    bool lost_events = next->discarded > last->discarded;
    bool lost_packets = next->sequence > last->sequence && next->sequence - last->sequence > 1;
    if (!self->previous.file || !(lost_events || lost_packets))
        return;

    ctfconv_instant begin = ctf_head_instant(next, CTF_ROLE_CLOCK),
                    from = ctf_head_instant(last, CTF_ROLE_END_TIME);
    if (from.time == CTFCONV_NO_TIME && ctf_head_has(last, CTF_ROLE_END_TIME))
        from = begin;
    if (lost_events)
        ctfconv_notify_loss(self->notices, CTFCONV_NOTICE_LOST_EVENTS, &self->public,
                            next->discarded - last->discarded, from,
                            ctf_head_instant(next, CTF_ROLE_END_TIME));
    if (lost_packets)
        ctfconv_notify_loss(self->notices, CTFCONV_NOTICE_LOST_PACKETS, &self->public,
                            next->sequence - last->sequence - 1, from, begin);
}

static int64_t begin_time(const ctf_cursor *packet)
{
    return packet && packet->file ? ctf_head_instant(&packet->head, CTF_ROLE_CLOCK).time
                                  : CTFCONV_NO_TIME;
}

/* Some tracers put events outside a packet's own times, but none beyond its neighbours' begins. */
static int64_t limit_of(const ctf_cursor *packet, const ctf_cursor *after)
{
    int64_t next = begin_time(after), end = ctf_head_instant(&packet->head, CTF_ROLE_END_TIME).time;
    return next != CTFCONV_NO_TIME && next >= begin_time(packet) ? MAX(next, end) : INT64_MAX;
}

static bool is_unwanted(const ctf_cursor *before, const ctf_cursor *packet, const ctf_cursor *after,
                        ctfconv_period wanted)
{
    return (wanted.begin > INT64_MIN && limit_of(packet, after) < wanted.begin) ||
           (wanted.end < INT64_MAX && MIN(begin_time(before), begin_time(packet)) > wanted.end);
}

static bool can_extend(const ctf_span *span, const ctf_cursor *packet)
{
    return !span->file || (packet->file == span->file && packet->offset == span->end &&
                           span->end - span->offset < SPAN_SIZE && !span->packed &&
                           !span->ends_in_doubt && !ctf_head_is_packed(&packet->head));
}

static void extend(ctf_span *span, const ctf_cursor *packet, uint64_t number)
{
    if (!span->file) {
        span->public.time = begin_time(packet);
        span->file = packet->file;
        span->offset = packet->offset;
        span->packet_number = number;
        span->packed = ctf_head_is_packed(&packet->head)
                           ? g_memdup2(&packet->head, sizeof packet->head)
                           : NULL;
    }
    span->end = MIN(packet->offset + packet->head.size, packet->file->size);
}

/* Returns false, and leaves the packet, if it must start another span. */
static bool take_packet(ctf_stream *self, ctf_scanner *scanner, ctf_span *span,
                        ctfconv_period wanted)
{
    ctf_cursor packet = *peek_packet(self), before = self->previous;
    if (!can_extend(span, &packet))
        return false;
    if (is_repeat(&before, &packet)) {
        pass_packet(self, scanner);
        return true;
    }
    if (!self->has_noted_losses)
        note_losses(self, &packet.head);
    self->has_noted_losses = span->file && self->notices->len > 0;
    if (self->has_noted_losses)
        return false;

    ctfconv_notices_move(span->notices, self->notices);
    ctf_departure left = pass_packet(self, scanner);
    self->previous = packet;
    if (left.doubt != CTF_DISTRUSTED &&
        (self->public.is_sequential || !is_unwanted(&before, &packet, peek_packet(self), wanted))) {
        extend(span, &packet, self->packet_count);
        span->end = left.end;
        span->ends_in_doubt = left.doubt;
        span->public.limit = MAX(span->public.limit, limit_of(&packet, peek_packet(self)));
        span->public.has_limit = !self->public.is_sequential;
    }
    self->packet_count++;
    return true;
}

/*
 * Small packets are too many to look at each. What was lost among those that are passed goes
 * untold.
 */
static void leap_over_unwanted(ctf_stream *self, ctf_scanner *scanner, ctfconv_period wanted)
{
    part *first = g_queue_peek_head(&self->parts);
    ctf_cursor *cursor = &first->cursor;
    bool is_after = begin_time(&self->previous) > wanted.end && begin_time(cursor) > wanted.end;
    if (self->public.is_sequential || self->parts.length > 1 ||
        !(is_after || begin_time(cursor) < wanted.begin))
        return;
    while (ctf_scanner_leap(scanner, cursor, is_after ? INT64_MAX : wanted.begin))
        self->previous = *cursor;
}

ctfconv_span *ctf_stream_frame(ctfconv_stream *stream, ctfconv_period wanted)
{
    ctf_stream *self = (ctf_stream *)stream;
    if (self->resumed)
        return &g_steal_pointer(&self->resumed)->public;
    if (!peek_packet(self) && self->notices->len == 0)
        return NULL;
    ctf_span *span = ctf_span_new(self->layout, stream, &self->home);
    if (stream->is_sequential) {
        span->stream_clock = &self->clock;
        span->clock = self->clock;
    }
    ctfconv_notices_move(span->notices, self->notices);

    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(self->layout);
    for (bool goes_on = true; goes_on && peek_packet(self);) {
        if (!span->file)
            leap_over_unwanted(self, scanner, wanted);
        goes_on = take_packet(self, scanner, span, wanted);
    }
    return &span->public;
}

/* From a packet to `end`, as batch_survey() does. */
static bool survey(ctf_layout *layout, const ctfconv_stream *stream, const ctf_cursor *packet,
                   uint64_t end, ctfconv_period *period)
{
    ctf_span *span = ctf_span_new(layout, stream, &(ctf_span_home){0});
    extend(span, packet, 0);
    span->end = MIN(end, packet->file->size);
    span->clock = packet->head.begin;
    bool is_sound = batch_survey(ctf_span_decode, &span->public, period);
    ctf_span_free(&span->public);
    return is_sound;
}

bool ctf_stream_is_sound(ctf_layout *layout, const ctf_cursor *first)
{
    ctfconv_stream stream = {.class = first->head.stream->class};
    return survey(layout, &stream, first, UINT64_MAX, NULL);
}

bool ctf_stream_measure(ctfconv_stream *stream, ctfconv_period *period)
{
    ctf_stream *self = (ctf_stream *)stream;
    ctf_cursor last = *peek_packet(self);
    period->begin = begin_time(&last);
    if (period->begin == CTFCONV_NO_TIME || !ctf_head_has(&last.head, CTF_ROLE_END_TIME))
        return false;

    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(self->layout);
    g_autoptr(GPtrArray) ignored = ctfconv_notices_new(); /* framing will meet the same */
    for (const GList *each = self->parts.head; each; each = each->next) {
        ctf_cursor cursor = ((const part *)each->data)->cursor;
        do {
            while (ctf_scanner_leap(scanner, &cursor, INT64_MAX))
                continue;
            last = cursor.head.begin >= last.head.begin ? cursor : last;
        } while (ctf_scanner_advance(scanner, &cursor, ignored));
    }
    period->end = ctf_head_instant(&last.head, CTF_ROLE_END_TIME).time;
    if (period->end == CTFCONV_NO_TIME || ctf_may_overrun_packets(self->layout->trace)) {
        ctfconv_period events = {begin_time(&last), begin_time(&last)};
        survey(self->layout, stream, &last, last.offset + last.head.size, &events);
        period->end = events.end;
    }
    return true;
}
