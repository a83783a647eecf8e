/*
 * The input's packets are joined while their context stays the same. A loss gets a packet of its
 * own, since CTF tells of one by a counter that differs from the packet before.
 */
#include "formats/ctf/write/stream.h"

#include "formats/ctf/write/lane.h"
#include "lib/io/folder.h"

enum { MOST_LANES = 8 }; /* open at once */

struct ctf_stream_writer {
    const ctfconv_stream *stream;
    ctf_trace_folder *folder;
    printer *encoder;
    const ctfconv_event_class *context_class;
    GPtrArray *lanes; /* the first is the stream's own, and has its losses */

    /* Of the input's latest packet. */
    ctfconv_buffer context; /* empty before the first */
    uint64_t packet_number, packet_end;
    bool tells_of_loss;

    /* Losses that no packet tells of yet, and when they were, in cycles. */
    uint64_t lost_events, lost_packets, loss_begin, loss_end;
};

static ctf_lane *add_lane(ctf_stream_writer *self, uint64_t id)
{
    const char *name = io_safe_name(self->stream->name, self->folder->file_names);
    ctf_lane *lane =
        ctf_lane_new(self->folder->path, name, self->stream->class, id, &self->context);
    g_ptr_array_add(self->lanes, lane);
    return lane;
}

ctf_stream_writer *ctf_stream_writer_new(const ctfconv_stream *stream, uint64_t id,
                                         ctf_trace_folder *folder, printer *encoder,
                                         const ctfconv_event_class *context_class)
{
    ctf_stream_writer *self = g_new(ctf_stream_writer, 1);
    *self = (ctf_stream_writer){stream, folder, encoder, context_class,
                                g_ptr_array_new_with_free_func((GDestroyNotify)ctf_lane_free)};
    add_lane(self, id);
    return self;
}

void ctf_stream_writer_free(ctf_stream_writer *self)
{
    g_ptr_array_unref(self->lanes);
    g_free(self->context.data);
    g_free(self);
}

static uint64_t cycles_or(ctfconv_instant instant, uint64_t otherwise)
{
    return instant.time == CTFCONV_NO_TIME ? otherwise : instant.cycles;
}

static bool flush_lane(ctf_stream_writer *self, guint index, uint64_t end, GError **error)
{
    ctf_lane *lane = self->lanes->pdata[index];
    bool is_written = lane->held_count == 0 || ctf_lane_flush(lane, end, error);
    self->folder->digest += lane->digest;
    return is_written;
}

static bool flush_lanes(ctf_stream_writer *self, uint64_t end, GError **error)
{
    for (guint i = 0; i < self->lanes->len; i++) {
        if (!flush_lane(self, i, i == 0 ? end : 0, error))
            return false;
    }
    return true;
}

static ctfconv_buffer encode_context(const ctf_stream_writer *self, const ctfconv_slot *values)
{
    const ctfconv_event *event = &(ctfconv_event){.class = self->context_class, .values = values};
    ctfconv_chunk chunk = {.events = &event, .event_count = 1};
    printer_encode(self->encoder, &chunk);
    return chunk.encoded;
}

static bool enter_packet(ctf_stream_writer *self, const ctfconv_event *first, GError **error)
{
    const ctfconv_packet *packet = first->packet;
    ctfconv_buffer context = encode_context(self, packet->context);
    bool is_same = context.length == self->context.length &&
                   memcmp(context.data, self->context.data, context.length) == 0;
    bool ends_here = !is_same || self->tells_of_loss || self->lost_events || self->lost_packets;
    bool is_written =
        !ends_here || flush_lanes(self, MIN(self->packet_end, first->at.cycles), error);
    g_free(self->context.data);
    self->context = context;

    ctf_lane *own = self->lanes->pdata[0];
    if (own->held_count == 0)
        own->wanted_begin = cycles_or(packet->begin, UINT64_MAX);
    self->packet_number = packet->number;
    self->packet_end = cycles_or(packet->end, 0);
    self->tells_of_loss = false;
    return is_written;
}

void ctf_stream_writer_note_loss(ctf_stream_writer *self, const ctfconv_notice *loss)
{
    if (!self->lost_events && !self->lost_packets)
        self->loss_begin = cycles_or(loss->begin, 0);
    self->loss_end = cycles_or(loss->end, 0);
    /* A counter can't say "some". */
    *(loss->kind == CTFCONV_NOTICE_LOST_EVENTS ? &self->lost_events : &self->lost_packets) +=
        MAX(loss->count, 1);
}

/* Ends the packet before the losses, by the time `next`; a reader needs one even if it is empty. */
static bool count_losses(ctf_stream_writer *self, uint64_t next, GError **error)
{
    ctf_lane *own = self->lanes->pdata[0];
    uint64_t begin = own->wanted_begin, end = self->loss_begin  ? MIN(self->loss_begin, next)
                                              : own->held_count ? 0
                                                                : next;
    if ((own->held_count > 0 || own->written == 0) && !ctf_lane_flush(own, end, error))
        return false;
    own->wanted_begin = begin;
    own->lost_events += self->lost_events;
    own->packet_number += self->lost_packets;
    self->lost_events = self->lost_packets = 0;
    self->tells_of_loss = true;
    return true;
}

static ctf_lane *lane_for(ctf_stream_writer *self, uint64_t cycles, GError **error)
{
    for (guint i = 0; i < self->lanes->len; i++) {
        if (cycles >= ((ctf_lane *)self->lanes->pdata[i])->floor)
            return self->lanes->pdata[i];
    }
    if (self->lanes->len == MOST_LANES) {
        if (!flush_lane(self, 1, 0, error))
            return NULL;
        g_ptr_array_remove_index(self->lanes, 1);
    }
    return add_lane(self, self->folder->next_id++);
}

size_t ctf_stream_writer_add(ctf_stream_writer *self, const ctfconv_event *const *events,
                             size_t count, const char **bodies, GError **error)
{
    const ctfconv_event *first = events[0];
    bool is_new = self->context.length == 0 || first->packet->number != self->packet_number;
    if ((is_new && !enter_packet(self, first, error)) ||
        ((self->lost_events || self->lost_packets) && !count_losses(self, first->at.cycles, error)))
        return 0;
    ctf_lane *lane = lane_for(self, first->at.cycles, error);
    if (!lane)
        return 0;
    /* The event after a late one is most likely on time. */
    size_t taken = ctf_lane_add(lane, events, lane == self->lanes->pdata[0] ? count : 1, bodies);
    return ctf_lane_drain(lane, error) ? taken : 0;
}

/* Appends the values of a type, all zero or empty. False if it has options to choose from. */
static bool make_blank(const ctfconv_type *type, GArray *tape, ctfconv_arena *arena)
{
    ctfconv_slot length = {type->kind == CTFCONV_STRING ? 0 : type->length};
    if (type->kind == CTFCONV_STRING || type->kind == CTFCONV_BLOB)
        g_array_append_vals(tape,
                            &(ctfconv_slot){.bytes = ctfconv_arena_allocate(
                                                arena, (size_t)length.bits + CTFCONV_PADDING)},
                            1);
    if (type->member_count == 0)
        g_array_append_val(tape, length);
    bool is_made = type->kind <= CTFCONV_ARRAY && type->length < (1 << 16);
    for (size_t i = 0; is_made && i < (type->element ? type->length : type->member_count); i++)
        is_made = make_blank(type->element ? type->element : type->members[i].type, tape, arena);
    return is_made;
}

/* A stream may have lost every event that it had, and so have shown no packet. */
static bool find_context(ctf_stream_writer *self)
{
    const ctfconv_type *type = self->stream->class->packet_context;
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    g_autoptr(GArray) tape = g_array_new(false, false, sizeof(ctfconv_slot));
    if (self->context.length == 0 && (!type || make_blank(type, tape, arena)))
        self->context = encode_context(
            self, (const void *)g_array_set_size(tape, tape->len + CTFCONV_PADDING)->data);
    return self->context.length > 0;
}

bool ctf_stream_writer_finish(ctf_stream_writer *self, GError **error)
{
    if ((self->lost_events || self->lost_packets) && find_context(self)) {
        if (!count_losses(self, self->loss_end, error) ||
            !ctf_lane_flush(self->lanes->pdata[0], self->loss_end, error))
            return false;
    }
    return flush_lanes(self, self->packet_end, error);
}
