/* Puts the arguments of records, which framing has checked, on the tape. */
#include "formats/simpletrace/log.h"
#include "lib/io/scan.h"

/* Mends the values, if they are a 32-bit host's. */
static simpletrace_reading reread(const simpletrace_kind *kind, ctfconv_slot *values,
                                  simpletrace_version version)
{
    for (size_t i = 0; i < kind->argument_count; i++) {
        const ctfconv_type *type = kind->arguments[i].type;
        if (version != SIMPLETRACE_1 ||
            (uint32_t)narrow_bits(values[i].bits, type->size, type->is_signed) != values[i].bits)
            return SIMPLETRACE_WIDENED;
    }
    for (size_t i = 0; i < kind->argument_count; i++)
        values[i].bits = narrow_bits(values[i].bits, kind->arguments[i].type->size,
                                     kind->arguments[i].type->is_signed);
    return SIMPLETRACE_NARROW_HOST;
}

/* The batch has room for the values, and the strings' bytes. Returns the event's class. */
HOT const ctfconv_event_class *unpack(simpletrace_layout layout, const simpletrace_event *event,
                                      ctfconv_batch *batch)
{
    const simpletrace_kind *kind = event->kind;
    const uint8_t *at = event->record.arguments, *end = at + event->record.argument_size;
    ctfconv_slot *values = batch->tape, *tape = values;
    uint64_t misfits = 0;
    tape->bits = 0;

    const simpletrace_range *range = kind->ranges;
    for (const simpletrace_group *group = kind->groups;; group++) {
        for (uint32_t left = group->words; left > 0; left--, at += 8, range++) {
            uint64_t value = tape++->bits = load_64(at, layout.big_endian);
            misfits |= (value + range->bias) & range->excess;
        }
        const ctfconv_type *type = group->sized;
        if (!type)
            break;
        size_t size = 0;
        const uint8_t *data = simpletrace_next_argument(layout, type->kind, &at, end, &size);
        if (G_UNLIKELY(type->kind == CTFCONV_INTEGER)) {
            uint64_t value = tape++->bits = narrow_bits(load_sized(data, size, layout.big_endian),
                                                        8 * (unsigned)size, type->is_signed);
            misfits |= value ^ narrow_bits(value, type->size, type->is_signed);
        } else {
            tape++->bytes =
                scan_copy(ctfconv_batch_take(batch, size + SCAN_WIDTH), (const char *)data, size) -
                size;
            tape++->bits = size;
        }
    }
    batch->tape = tape + (tape == values);
    return kind->classes[G_LIKELY(!misfits) ? SIMPLETRACE_AS_DECLARED
                                            : reread(kind, values, layout.version)];
}

static bool has_room(const ctfconv_batch *batch, const simpletrace_event *event)
{
    size_t slots =
        3 + 5 * event->kind->argument_count + event->record.argument_size / sizeof(ctfconv_slot);
    return batch->event_count < batch->event_capacity &&
           slots <= (size_t)(batch->tape_end - batch->tape);
}

bool simpletrace_decode(ctfconv_span *span, ctfconv_batch *batch)
{
    simpletrace_span *self = (simpletrace_span *)span;
    const simpletrace_log *log = self->log;
    const ctfconv_stream_class *stream_class = log->public.class;
    ctfconv_notices_move(batch->notices, self->notices);
    batch->advance = self->next ? 0 : self->size;
    while (self->next < self->count && !has_room(batch, &self->events[self->next]) &&
           ctfconv_batch_grow_tape(batch))
        continue;

    for (; self->next < self->count && has_room(batch, &self->events[self->next]); self->next++) {
        const simpletrace_event *event = &self->events[self->next];
        ctfconv_event *decoded = &batch->events[batch->event_count++];
        *decoded = (ctfconv_event){
            .packet = &log->packet, .values = batch->tape, .at.cycles = event->record.time};
        if (!ctfconv_clock_time(stream_class->clock, event->record.time, &decoded->at.time))
            decoded->at.time = CTFCONV_LAST_TIME;
        if (stream_class->common_context)
            batch->tape++->bits = event->record.pid | log->header.pid;
        decoded->class = unpack(log->header.layout, event, batch);
    }
    return self->next < self->count;
}
