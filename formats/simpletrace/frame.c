/* Reads a log in order, since it may be a pipe, and finds its way again after damage. */
#include "formats/simpletrace/log.h"

#include <inttypes.h>

enum { SPAN_EVENTS = IO_INFLOW_SIZE / 24 };

typedef struct {
    simpletrace_log *log;
    simpletrace_span *span;
    size_t size, at; /* in the span's bytes */
} framing;

typedef enum { GO_ON, STOP } progress;

void simpletrace_free_span(ctfconv_span *span)
{
    simpletrace_span *self = (simpletrace_span *)span;
    g_ptr_array_unref(self->notices);
    g_free(self->bytes);
    g_free(self);
}

static simpletrace_shape parse_at(const framing *self, size_t at, simpletrace_record *record)
{
    return simpletrace_parse(self->log->header.layout, self->span->bytes + at, self->size - at,
                             record);
}

static void pass_over(framing *self, const char *cause)
{
    simpletrace_gap *gap = &self->log->gap;
    const uint8_t *bytes = self->span->bytes + self->at;
    /* All of version 1's records have one size, so it never loses its place. */
    size_t size =
        MIN(self->log->header.layout.version == SIMPLETRACE_1 ? 64u : 1u, self->size - self->at);
    if (!gap->cause)
        *gap = (simpletrace_gap){cause, self->log->inflow.offset + self->at, bytes[0]};
    if (bytes[0] != gap->filler || memcmp(bytes, bytes + 1, size - 1) != 0)
        gap->filler = -1;
    self->at += size;
}

static void close_gap(framing *self, bool is_at_end)
{
    simpletrace_log *log = self->log;
    uint64_t size = log->inflow.offset + self->at - log->gap.offset;
    bool is_unused = is_at_end && size >= IO_LEAST_UNUSED &&
                     (log->gap.filler == 0x00 || log->gap.filler == 0xFF);
    if (log->gap.cause && !is_unused)
        ctfconv_notify_damage(self->span->notices, log->file->path, log->gap.offset, size,
                              log->gap.cause);
    log->gap.cause = NULL;
}

/* Version 1 stamps its record 0, and its count can be nonsense. */
static void note_drop(framing *self, const simpletrace_record *record)
{
    simpletrace_log *log = self->log;
    const uint8_t *count_at =
        record->arguments + (log->header.layout.version == SIMPLETRACE_RFC ? 8 : 0);
    uint64_t count = load_64(count_at, log->header.layout.big_endian);
    ctfconv_instant end = {0, record->time};
    if (!record->time || !ctfconv_clock_time(log->public.class->clock, record->time, &end.time))
        end = CTFCONV_NO_INSTANT;
    bool is_credible = log->header.layout.version != SIMPLETRACE_1 || count <= INT32_MAX;
    ctfconv_notify_loss(self->span->notices, CTFCONV_NOTICE_LOST_EVENTS, &log->public,
                        is_credible ? count : 0, log->last, end)
        ->has_record = true;
}

static void add_event(framing *self, const simpletrace_kind *kind, const simpletrace_record *record)
{
    self->span->events[self->span->count++] = (simpletrace_event){kind, *record};
    self->at += record->size;
}

/* A record that the declarations don't vouch for is believed if the log goes on well after it. */
static progress take_doubtful(framing *self, const simpletrace_record *record)
{
    simpletrace_log *log = self->log;
    size_t end = self->at + record->size;
    simpletrace_record next;
    simpletrace_shape following = parse_at(self, end, &next);
    if (following == SIMPLETRACE_SHORT && !log->inflow.has_ended &&
        !(log->inflow.is_idle && end == self->size))
        return STOP;
    bool has_declarations = simpletrace_catalogue_has_declarations(log->catalogue);
    bool is_followed = following < SIMPLETRACE_SHORT || end == self->size;
    bool is_believed = log->gap.cause ? is_followed && !has_declarations
                                      : following != SIMPLETRACE_BAD || !has_declarations;
    /* A notice may be due, and those start a span. */
    if (is_believed && self->span->count > 0 &&
        (log->gap.cause || simpletrace_catalogue_would_blame(log->catalogue, record)))
        return STOP;

    g_autofree char *fault = NULL;
    const simpletrace_kind *kind =
        is_believed ? simpletrace_catalogue_keep(log->catalogue, record, &fault) : NULL;
    if (!kind) {
        pass_over(self, "this record's id, length and arguments don't agree");
        return GO_ON;
    }
    close_gap(self, false);
    if (fault)
        ctfconv_notify_damage(self->span->notices, log->file->path, log->inflow.offset + self->at,
                              0, fault);
    add_event(self, kind, record);
    return GO_ON;
}

static bool is_name(const simpletrace_record *mapping)
{
    for (size_t i = 0; i < mapping->argument_size; i++) {
        if (!g_ascii_isalnum(mapping->arguments[i]) && mapping->arguments[i] != '_')
            return false;
    }
    return mapping->argument_size > 2;
}

/* Takes the declared events that come next. They are nearly all, and this work is serial. */
static void take_usual(framing *self)
{
    simpletrace_layout layout = self->log->header.layout;
    simpletrace_catalogue *catalogue = self->log->catalogue;
    simpletrace_span *span = self->span;
    const uint8_t *at = span->bytes + self->at, *end = span->bytes + self->size;
    simpletrace_event *event = span->events + span->count;
    for (; event < span->events + SPAN_EVENTS; event++) {
        if (simpletrace_parse(layout, at, (size_t)(end - at), &event->record) != SIMPLETRACE_EVENT)
            break;
        const uint8_t *next = at + event->record.size;
        if (!(event->kind = simpletrace_catalogue_find(catalogue, &event->record)) ||
            event->kind->is_drop)
            break;
        at = next;
    }
    self->at = (size_t)(at - span->bytes);
    span->count = (size_t)(event - span->events);
}

static progress take_record(framing *self)
{
    simpletrace_log *log = self->log;
    simpletrace_record record;
    simpletrace_shape shape = parse_at(self, self->at, &record);
    const simpletrace_kind *kind =
        shape == SIMPLETRACE_EVENT ? simpletrace_catalogue_find(log->catalogue, &record) : NULL;
    if (shape == SIMPLETRACE_SHORT && !log->inflow.has_ended)
        return STOP;
    if (shape == SIMPLETRACE_EVENT && !kind)
        return take_doubtful(self, &record);
    /* A small number and a string after a zero look just like a mapping. */
    if (shape >= SIMPLETRACE_SHORT ||
        (shape == SIMPLETRACE_MAPPING && log->gap.cause &&
         (!is_name(&record) || simpletrace_catalogue_knows(log->catalogue, record.id)))) {
        pass_over(self, shape == SIMPLETRACE_SHORT ? "the log ends inside this record"
                                                   : "no record starts here");
        return GO_ON;
    }
    if (self->span->count > 0 && (kind || log->gap.cause))
        return STOP;

    close_gap(self, false);
    if (shape == SIMPLETRACE_MAPPING) {
        simpletrace_catalogue_map(log->catalogue, &record);
        self->at += record.size;
        return GO_ON;
    }
    if (kind->is_drop)
        note_drop(self, &record);
    add_event(self, kind, &record);
    return GO_ON;
}

ctfconv_span *simpletrace_frame(ctfconv_stream *stream, ctfconv_period wanted G_GNUC_UNUSED)
{
    simpletrace_log *log = (simpletrace_log *)stream;
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    framing self = {log};
    uint8_t *bytes = io_inflow_take(&log->inflow, &self.size, notices);
    if (!bytes && !(log->inflow.has_ended && log->gap.cause))
        return NULL;
    bytes = bytes ?: g_malloc(CTFCONV_PADDING);
    simpletrace_span *span = self.span =
        g_malloc(sizeof *span + SPAN_EVENTS * sizeof *span->events);
    *span = (simpletrace_span){{log->last.time}, log, g_steal_pointer(&notices), bytes};

    do {
        if (!log->gap.cause)
            take_usual(&self);
    } while (self.at < self.size && span->count < SPAN_EVENTS && take_record(&self) == GO_ON);
    if (log->inflow.has_ended && self.at == self.size && span->count == 0)
        close_gap(&self, true);

    if (span->count > 0) {
        log->last.cycles = span->events[span->count - 1].record.time;
        ctfconv_clock_time(stream->class->clock, log->last.cycles, &log->last.time);
    }
    io_inflow_give_back(&log->inflow, bytes, span->size = self.at, self.size);
    return &span->public;
}
