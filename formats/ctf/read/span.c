/*
 * Decodes a span, a batch at a time. Each batch reads its own window of the file, from where the
 * one before it stopped. So a packet of any size takes no more memory than its largest event.
 */
#include "formats/ctf/read/span.h"

#include "formats/ctf/read/unpack.h"

enum { MAX_EVENT_SIZE = 256 << 20 }; /* in bytes */

/* The filling of one batch. Its bytes are a copy of the open packet's head, then the window. */
typedef struct {
    ctf_span *span;
    ctfconv_batch *batch;
    uint64_t offset; /* of the window in the file */
    size_t size;
    const uint8_t *window;
    ctf_machine machine;
    ctf_head head;
} filling;

ctf_span *ctf_span_new(ctf_layout *layout, const ctfconv_stream *stream, ctf_span_home *home)
{
    home->open_spans++;
    ctf_span *span = g_new(ctf_span, 1);
    *span = (ctf_span){.public.time = CTFCONV_NO_TIME,
                       .home = home,
                       .layout = layout,
                       .stream = stream,
                       .notices = ctfconv_notices_new()};
    return span;
}

ctf_span *ctf_span_resume(ctf_span_home *home, ctf_layout *layout)
{
    ctf_span *span = g_steal_pointer(&home->waiting);
    home->open_spans++;
    span->is_waiting = false;
    span->layout = layout;
    span->end = layout ? span->file->size : 0;
    return span;
}

void ctf_span_free(ctfconv_span *span)
{
    ctf_span *self = (ctf_span *)span;
    self->home->open_spans--;
    if (self->is_waiting) {
        self->home->waiting = self;
        return;
    }
    g_ptr_array_unref(self->notices);
    g_free(self->head);
    g_free(self->packed);
    g_clear_pointer(&self->unpacked, io_file_free_memory);
    g_free(self);
}

static uint64_t bytes_left(const ctf_span *span)
{
    return span->file->size - span->offset;
}

static void aim_at_window(filling *self)
{
    self->machine.base = (uintptr_t)self->window + (uintptr_t)(self->span->offset - self->offset);
    self->machine.limit = (self->offset + self->size - self->span->offset) * 8;
}

/* Puts the packet and its context on the tape, and moves to the next event. */
static ctf_result open_packet(filling *self, const ctfconv_packet **opened)
{
    ctf_span *span = self->span;
    ctf_machine *machine = &self->machine;
    bool is_resumed = span->position > 0;
    ctfconv_packet *packet = ctfconv_batch_take(self->batch, sizeof *packet);
    if (!packet)
        return CTF_NO_TAPE;

    aim_at_window(self);
    if (is_resumed) {
        machine->base = (uintptr_t)memcpy(self->batch->bytes, span->head, span->head_size);
        machine->limit = (uint64_t)span->head_size * 8;
    } else {
        span->clock_before_head = span->clock;
    }
    machine->registers[CTF_ROLE_CLOCK] = span->clock_before_head;
    machine->tape = self->batch->tape;
    machine->tape_end = self->batch->tape_end;
    ctf_result result = ctf_head_read(&self->head, machine, span->layout, bytes_left(span));
    if (result != CTF_DONE)
        return result;
    /* Framing saw this head too, but the file may have changed since. */
    if (self->head.stream->class != span->stream->class)
        return CTF_BAD_STREAM_CLASS;

    if (span->unpacked) {
        self->head.size = span->end;
        self->head.content_bits = span->end * 8;
        self->head.is_exact = false;
    }

    if (span->end < span->file->size && self->head.size > span->end - span->offset) {
        self->head.size = span->end - span->offset;

        self->head.content_bits = MIN(self->head.content_bits, self->head.size * 8);
    }

    *packet = (ctfconv_packet){span->stream, self->batch->tape, span->packet_number,
                               ctf_head_instant(&self->head, CTF_ROLE_CLOCK),
                               ctf_head_instant(&self->head, CTF_ROLE_END_TIME)};
    *opened = packet;
    if (is_resumed) {
        aim_at_window(self);
        machine->position = span->position;
        machine->registers[CTF_ROLE_CLOCK] = span->clock;
    }
    machine->limit = MIN(machine->limit, self->head.content_bits);
    return CTF_DONE;
}

static void close_packet(filling *self)
{
    ctf_span *span = self->span;
    span->offset += self->head.size;
    span->position = span->head_size = 0;
    span->packet_number++;
}

static void keep_place(filling *self)
{
    ctf_span *span = self->span;
    if (span->position == 0) {
        span->head_size = (size_t)((self->head.bits + 7) / 8);
        span->head = g_realloc(span->head, span->head_size + 1);
        memcpy(span->head, ctf_machine_at(&self->machine, 0), span->head_size);
    }
    span->position = self->machine.position;
}

/* Gives up the rest of the packet. */
static void skip_packet(filling *self, const char *cause)
{
    ctf_span *span = self->span;
    uint64_t at = self->machine.position / 8,
             end = MIN((self->head.content_bits + 7) / 8, bytes_left(span));
    if (io_file_is_unused_from(span->file, span->offset + (self->machine.position + 7) / 8))
        span->end = span->offset;
    else
        ctfconv_notify_damage(span->notices, span->file->path, span->offset + at, end - at, cause);
    close_packet(self);
}

/* Deals with the reason why no more events could be read. CTF_DONE if the packet is over. */
static ctf_result settle(filling *self, ctf_result result)
{
    ctf_span *span = self->span;
    const ctf_head *head = &self->head;
    bool lacks_room = result == CTF_NO_TAPE || result == CTF_NO_EVENT_ROOM ||
                      self->machine.limit < head->content_bits;
    if (!lacks_room && !head->is_exact && head->content_bits - self->machine.position < 8)
        result = CTF_DONE; /* those bits only pad the last byte */

    span->is_waiting =
        span->home->is_endless &&
        (result == CTF_DONE || (result == CTF_SHORT && self->machine.detail > head->content_bits));
    if (span->is_waiting) {
        keep_place(self);
        return CTF_SHORT;
    }
    if (result == CTF_DONE) {
        if (head->size > bytes_left(span))
            ctfconv_notify_damage(span->notices, span->file->path, span->file->size, 0,
                                  "the file ends inside the padding of a packet");
        close_packet(self);
    } else if (result > CTF_NO_EVENT_ROOM) {
        g_autofree char *cause = ctf_machine_describe(&self->machine, result);
        skip_packet(self, cause);
    } else if (result == CTF_SHORT &&
               self->machine.detail > MIN(head->content_bits, bytes_left(span) * 8)) {
        skip_packet(self, head->content_bits >= bytes_left(span) * 8
                              ? "the file ends inside this event"
                              : "this event runs past the end of its packet");
    } else {
        keep_place(self);
        return result;
    }
    return CTF_DONE;
}

/* Returns what it ran out of, or CTF_DONE if it stopped between packets. */
static ctf_result fill(filling *self)
{
    ctf_span *span = self->span;
    while (span->offset < MIN(span->end, self->offset + self->size + (span->position > 0)) &&
           span->notices->len == 0) {
        const ctfconv_packet *packet = NULL;
        ctf_result result = open_packet(self, &packet);
        if (result != CTF_DONE)
            return result;
        size_t first = self->batch->event_count;
        uint64_t clock = self->machine.registers[CTF_ROLE_CLOCK];
        result = ctf_machine_run_events(&self->machine, span->layout, self->head.stream, packet,
                                        self->head.content_bits, self->batch);
        self->batch->tape = self->machine.tape;
        self->batch->tape_end = self->machine.tape_end;
        span->clock = self->machine.registers[CTF_ROLE_CLOCK];
        if (span->ends_in_doubt && span->offset + self->head.size >= span->end)
            result = ctf_check_doubted(&self->head, self->batch, first, clock, result);
        if ((result = settle(self, result)) != CTF_DONE)
            return result;
    }
    return CTF_DONE;
}

static uint64_t next_byte(const ctf_span *span)
{
    return span->offset + span->position / 8;
}

static bool read_window(filling *self, size_t wanted)
{
    ctf_span *span = self->span;
    self->offset = next_byte(span);
    self->size = (size_t)MIN(wanted, span->end - self->offset);
    ctfconv_batch_reserve_bytes(self->batch, span->head_size + self->size);
    uint8_t *window = self->batch->bytes + span->head_size;
    self->window = window;

    g_autoptr(GError) error = NULL;
    if (ctfconv_file_read(span->file, self->offset, window, self->size, &error))
        return true;
    ctfconv_notify(span->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
    span->end = span->offset;
    return false;
}

/* For an event or a head that an empty batch couldn't hold. False if it must be given up. */
static bool make_room(filling *self, ctf_result lack, size_t *window)
{
    ctf_span *span = self->span;
    bool has_more = self->offset + self->size < span->end;
    if (lack == CTF_SHORT && has_more && *window < MAX_EVENT_SIZE &&
        self->machine.detail / 8 <= span->position / 8 + MAX_EVENT_SIZE) {
        *window *= 2;
        return true;
    }
    if (lack == CTF_NO_TAPE && ctfconv_batch_grow_tape(self->batch))
        return true;

    if (lack == CTF_NO_TAPE) {
        skip_packet(self, "this event has more values than the limit of 2^25");
    } else if (lack == CTF_SHORT && has_more) {
        skip_packet(self, "this event is larger than the limit of 256 MiB");
    } else {
        ctfconv_notify_damage(span->notices, span->file->path, span->offset,
                              span->end - span->offset, "the file changed while it was being read");
        span->end = span->offset;
    }
    return false;
}

static void decode_some(ctf_span *span, ctfconv_batch *batch)
{
    g_autofree uint64_t *registers = g_new0(uint64_t, span->layout->register_count);
    filling self = {.span = span, .batch = batch, .machine.registers = registers};
    size_t window = batch->byte_capacity - MIN(span->head_size, batch->byte_capacity / 2);
    window = span->appetite ? MIN(window, span->appetite) : window;
    window = MAX(window, span->head_size);

    uint64_t first_packet = span->offset;
    while (read_window(&self, window)) {
        ctf_result lack = fill(&self);
        if (lack == CTF_DONE || span->is_waiting || batch->event_count > 0 ||
            span->offset != first_packet) {
            /*
             * Bytes that a full batch leaves over must be read again, so next time it takes fewer.
             */
            size_t used = (size_t)(next_byte(span) - self.offset);
            span->appetite = lack == CTF_NO_TAPE || lack == CTF_NO_EVENT_ROOM
                                 ? used + 1
                                 : window + window / 8 + 1;
            return;
        }
        if (!make_room(&self, lack, &window))
            return;
    }
}

static void unpack(ctf_span *span)
{
    g_autofree ctf_head *head = g_steal_pointer(&span->packed);
    g_autoptr(GError) error = NULL;
    if (!ctf_unpack(&(ctf_cursor){span->file, span->offset, *head}, &span->unpacked, &error)) {
        ctfconv_notify_damage(span->notices, span->file->path, span->offset,
                              span->end - span->offset, error->message);
        span->end = span->offset;
    } else if (span->unpacked) {
        span->file = span->unpacked;
        span->offset = 0;
        span->end = span->file->size;
    }
}

bool ctf_span_decode(ctfconv_span *span, ctfconv_batch *batch)
{
    ctf_span *self = (ctf_span *)span;
    uint64_t start = next_byte(self), packed_size = self->packed ? self->end - start : 0;
    if (self->packed)
        unpack(self);
    ctfconv_notices_move(batch->notices, self->notices);
    if (self->offset < self->end)
        decode_some(self, batch);
    batch->advance = self->unpacked ? packed_size : MAX(next_byte(self), start) - start;
    if (self->stream_clock)
        *self->stream_clock = self->clock;
    return (self->offset < self->end && !self->is_waiting) || self->notices->len > 0;
}
