/* Walks the entries of pages, and puts their fields on the tape. */
#include "formats/ftrace/input.h"
#include "formats/ftrace/printk.h"
#include "formats/ftrace/stream.h"

typedef struct {
    ftrace_span *span;
    ctfconv_batch *batch;
    const ftrace_stream *stream;
    const ctfconv_packet *packet; /* for the next event */
    uint64_t pid;
    const symbol *task; /* of that pid */
} decoding;

typedef enum {
    DONE,
    FULL,   /* the batch must end first */
    MISFIT, /* the record can't hold the fields of its format */
} outcome;

HOT uint64_t read_number(const uint8_t *at, const ftrace_field *field, bool big_endian)
{
    return narrow_bits(load_sized(at, field->number_size, big_endian), 8u * field->number_size,
                       field->is_signed);
}

/* Puts a string, or an array whose elements must not pass `end`. */
HOT outcome put_run(ctfconv_slot **tape, const ctfconv_slot *end, const ftrace_field *field,
                    ftrace_record record, bool big_endian)
{
    ftrace_record run;
    if (!ftrace_locate(field, record, big_endian, &run))
        return MISFIT;
    if (field->kind == CTFCONV_STRING) {
        (*tape)++->bytes = (const char *)run.bytes;
        (*tape)++->bits = scan_length((const char *)run.bytes, run.size);
        return DONE;
    }
    size_t count = run.size / field->number_size;
    if ((ptrdiff_t)count > end - *tape)
        return FULL;
    (*tape)++->bits = count;
    for (size_t i = 0; i < count; i++)
        (*tape)++->bits = read_number(run.bytes + i * field->number_size, field, big_endian);
    return DONE;
}

static outcome put_message(decoding *self, const ftrace_kind *kind, ftrace_record record,
                           ctfconv_slot *slots)
{
    ctfconv_buffer *message = &self->span->message;
    message->length = 0;
    ctfconv_buffer_reserve(message, 0);
    ftrace_append_printk(kind, record, (ftrace_printk_style){ESCAPE_NOTHING}, message);
    if (message->length / sizeof *slots + 3 > (size_t)(self->batch->tape_end - slots))
        return FULL;
    slots[0].bytes =
        memcpy(ctfconv_batch_take(self->batch, message->length), message->data, message->length);
    slots[1].bits = message->length;
    return DONE;
}

/* A stack's record may have room for more addresses than it holds. */
static ftrace_record trim_stack(const ftrace_kind *kind, ftrace_record record, bool big_endian)
{
    const ftrace_field *count = kind->payload, *callers = count + 1;
    if (kind->fields + kind->field_count == callers + 1 && count->kind == CTFCONV_INTEGER &&
        callers->placement == FTRACE_REST) {
        uint32_t depth = (uint32_t)read_number(record.bytes + count->offset, count, big_endian);
        uint64_t size = callers->offset + (uint64_t)depth * callers->number_size;
        record.size = (size_t)CLAMP(size, kind->least_size, record.size);
    }
    return record;
}

HOT outcome put_event(decoding *self, const ftrace_kind *kind, ftrace_record record,
                      ctfconv_instant at, bool big_endian)
{
    ctfconv_batch *batch = self->batch;
    /* That is enough for all but the elements of arrays, and the text of a message. */
    size_t reserved = FTRACE_RECORD_SLOTS + 6 + 2 * kind->field_count;
    if (batch->event_count == batch->event_capacity ||
        reserved > (size_t)(batch->tape_end - batch->tape))
        return FULL;
    if (G_UNLIKELY(record.size < kind->least_size))
        return MISFIT;

    ctfconv_slot *tape = batch->tape;
    tape++->bytes = (const char *)record.bytes;
    tape++->bits = record.size;
    uint64_t pid = read_number(record.bytes + kind->pid.offset, &kind->pid, big_endian);
    if (pid != self->pid)
        self->task = ftrace_task(self->stream->kernel, self->pid = pid);
    tape++->bits = pid;
    tape++->bytes = self->task->text;
    tape++->bits = self->task->length;

    if (G_UNLIKELY(kind->role == FTRACE_STACK))
        record = trim_stack(kind, record, big_endian);
    const ftrace_field *field = kind->fields, *end = field + kind->field_count;
    for (outcome result; field != end; field++) {
        if (G_LIKELY(field->kind == CTFCONV_INTEGER))
            tape++->bits = read_number(record.bytes + field->offset, field, big_endian);
        else if ((result = put_run(&tape, batch->tape_end - reserved, field, record, big_endian)))
            return result;
    }
    if (G_UNLIKELY(kind->role >= FTRACE_BPRINT)) {
        if (put_message(self, kind, record, tape))
            return FULL;
        tape += 2;
    }

    batch->events[batch->event_count++] =
        (ctfconv_event){kind->class, self->packet, batch->tape + FTRACE_RECORD_SLOTS, at};
    batch->tape = tape + (kind->payload == end); /* an empty payload has a slot */
    self->packet = &self->stream->packet;
    return DONE;
}

/* A notice can only start a batch, so after events this leaves it for the next and is FULL. */
static outcome note_damage(decoding *self, size_t offset, uint64_t skipped, const char *cause)
{
    if (self->batch->event_count)
        return FULL;
    io_range pages = self->span->pages;
    ctfconv_notify_damage(self->batch->notices, pages.file->path, pages.offset + offset, skipped,
                          cause);
    return DONE;
}

HOT const ftrace_kind *kind_of(const ftrace_stream *stream, ftrace_record record, bool big_endian)
{
    return symbols_cache_find(stream->kernel->kinds, load_sized(record.bytes, 2, big_endian));
}

/* The bytes of the entries that have no format; 0 unless the rest of the page is in good order. */
static size_t measure_unknown(const ftrace_stream *stream, const uint8_t *at, size_t room)
{
    size_t unknown = 0;
    for (uint64_t size, time = 0; room > 0; at += size, room -= (size_t)size) {
        ftrace_record record = {0};
        if ((size = ftrace_read_entry(at, room, stream->layout.big_endian, &time, &record)) > room)
            return 0;
        const ftrace_kind *kind =
            record.bytes ? kind_of(stream, record, stream->layout.big_endian) : NULL;
        unknown += record.bytes && !kind ? (size_t)size : 0;
        if (kind && record.size < kind->least_size)
            return 0;
    }
    return unknown;
}

/* Says whether the entries after it can be trusted. The batch has no events. */
static bool survive_unknown(decoding *self, const uint8_t *page, size_t end, ftrace_record record)
{
    ftrace_span *span = self->span;
    size_t skipped = measure_unknown(self->stream, page + span->entry, end - span->entry);
    g_autofree char *cause =
        g_strdup_printf("the event id %u has no format that can be read",
                        (unsigned)load_sized(record.bytes, 2, self->stream->layout.big_endian));
    note_damage(self, span->entry, skipped ?: end - span->entry, cause);
    return span->has_unknown_ids = skipped > 0;
}

/* `page` holds the entries up to `end`. If it `is_cut`, more were meant to follow. */
HOT outcome put_entries(decoding *self, const uint8_t *page, size_t end, bool is_cut,
                        bool big_endian)
{
    ftrace_span *span = self->span;
    const char *cause = "this page is cut short";
    for (uint64_t size; span->entry < end; span->entry += (size_t)size) {
        ftrace_record record = {0};
        uint64_t time = span->time;
        size = ftrace_read_entry(page + span->entry, end - span->entry, big_endian, &time, &record);
        if (G_UNLIKELY(size > end - span->entry)) {
            cause = is_cut ? cause : "this entry reaches past its page's last";
            break;
        }
        const ftrace_kind *kind = record.bytes ? kind_of(self->stream, record, big_endian) : NULL;
        if (G_LIKELY(kind)) {
            ctfconv_instant at;
            bool has_time = ftrace_instant(self->stream, time, &at);
            outcome result = has_time ? put_event(self, kind, record, at, big_endian) : MISFIT;
            if (G_UNLIKELY(result == FULL))
                return FULL;
            if (G_UNLIKELY(result == MISFIT)) {
                cause = has_time ? "this entry doesn't fit its format"
                                 : "this entry's time is out of range";
                break;
            }
        } else if (record.bytes && !span->has_unknown_ids) {
            if (self->batch->event_count)
                return FULL;
            if (!survive_unknown(self, page, end, record))
                return DONE;
        } else if (!record.bytes) {
            /* trace-cmd tells of a loss only if an event starts the page. */
            self->packet = &self->stream->packet;
        }
        span->time = time;
    }
    return span->entry < end || is_cut ? note_damage(self, span->entry, end - span->entry, cause)
                                       : DONE;
}

/* The batch has no events, and so has room for a packet. */
static void note_loss(decoding *self, const uint8_t *bytes, size_t size, const ftrace_page *page)
{
    const ftrace_stream *stream = self->stream;
    bool has_count = page->has_lost_count && page->end + stream->layout.long_size <= size;
    ctfconv_packet *packet = ctfconv_batch_take(self->batch, sizeof *packet);
    *packet = stream->packet;
    packet->lost_events = has_count ? load_sized(bytes + page->end, stream->layout.long_size,
                                                 stream->layout.big_endian)
                                    : 0;
    packet->follows_loss = !has_count || packet->lost_events;
    self->packet = packet;

    ctfconv_instant at;
    if (!self->span->entry && packet->follows_loss && ftrace_instant(stream, page->time, &at))
        ctfconv_notify_loss(self->batch->notices, CTFCONV_NOTICE_LOST_EVENTS, &stream->public,
                            packet->lost_events, at, at);
}

static outcome put_page(decoding *self, const uint8_t *bytes, size_t size)
{
    ftrace_span *span = self->span;
    ftrace_layout layout = self->stream->layout;
    ftrace_page page;
    if (size < 8 + layout.long_size)
        return note_damage(self, 0, size, "this page is cut short");
    if (!ftrace_read_page(layout, bytes, &page))
        return note_damage(self, 0, size, "no page starts here");
    if (page.time == 0 && page.end == page.start && !span->unpacked)
        return note_damage(self, 0, size, "this page is blank");

    if (page.follows_loss && span->entry <= page.start) {
        if (self->batch->event_count)
            return FULL;
        note_loss(self, bytes, size, &page);
    }
    if (!span->entry) {
        span->entry = page.start;
        span->time = page.time;
        span->has_unknown_ids = false;
    }
    size_t end = MIN(page.end, size);
    return layout.big_endian ? put_entries(self, bytes, end, end < page.end, true)
                             : put_entries(self, bytes, end, end < page.end, false);
}

static outcome put_pages(decoding *self, size_t size)
{
    ftrace_span *span = self->span;
    for (size_t done = 0, page_size; done < size; done += page_size) {
        page_size = MIN(self->stream->layout.page_size, size - done);
        self->packet = &self->stream->packet;
        if (put_page(self, self->batch->bytes + done, page_size) == FULL)
            return FULL;
        span->pages.offset += page_size;
        span->pages.size -= page_size;
        span->entry = 0;
    }
    return DONE;
}

static bool unpack(ftrace_span *self, GError **error)
{
    const ftrace_stream *stream = self->stream;
    if (!stream->cpu->is_compressed || self->unpacked || !self->pages.size)
        return true;
    io_cursor at = io_cursor_over(self->pages, stream->layout.big_endian, error);
    if ((self->unpacked = ftrace_unpack_block(stream->kernel->recording, &at)))
        self->pages = (io_range){self->unpacked, 0, self->unpacked->size};
    return self->unpacked;
}

static bool fill(ftrace_span *self, ctfconv_batch *batch, GError **error)
{
    size_t page_size = self->stream->layout.page_size;
    size_t size =
        (size_t)MIN(MAX(batch->byte_capacity / page_size, 1) * page_size, self->pages.size);
    ctfconv_batch_reserve_bytes(batch, size);
    if (!ctfconv_file_read(self->pages.file, self->pages.offset, batch->bytes, size, error))
        return false;

    decoding run = {self, batch, self->stream, .task = ftrace_task(self->stream->kernel, 0)};
    while (put_pages(&run, size) == FULL && batch->event_count == 0) {
        if (!ctfconv_batch_grow_tape(batch)) {
            note_damage(&run, self->entry, 0, "this event has more values than the limit");
            return false;
        }
        size = (size_t)MIN(page_size, self->pages.size);
        if (!ctfconv_file_read(self->pages.file, self->pages.offset, batch->bytes, size, error))
            return false;
    }
    return self->pages.size > 0;
}

bool ftrace_decode(ctfconv_span *span, ctfconv_batch *batch)
{
    ftrace_span *self = (ftrace_span *)span;
    g_autoptr(GError) error = NULL;
    ctfconv_notices_move(batch->notices, self->notices);
    uint64_t size = self->unpacked ? 0 : self->pages.size;
    bool has_more = unpack(self, &error) && fill(self, batch, &error);
    batch->advance = size - (self->unpacked ? 0 : self->pages.size);
    if (error)
        ctfconv_notify(batch->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message)->count =
            self->pages.size;
    return has_more;
}
