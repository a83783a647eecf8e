/* The memory of a batch. */
#include "lib/model/batch.h"

#include <string.h>

/* What an event is expected to need. */
enum { BYTES_PER_EVENT = 32, SLOTS_PER_EVENT = 8 };

#define EVENT_WEIGHT \
    (sizeof(ctfconv_event) + BYTES_PER_EVENT + SLOTS_PER_EVENT * sizeof(ctfconv_slot))

static void drop_events(ctfconv_batch *batch)
{
    batch->event_count = 0;
    batch->tape = batch->tape_memory;
    batch->tape_end = batch->tape_memory + batch->tape_capacity;
}

/* Replaces `memory` with `size` bytes and their padding. */
static void *replace(void *memory, size_t size)
{
    g_free(memory);
    char *fresh = g_malloc(size + CTFCONV_PADDING);
    memset(fresh + size, 0, CTFCONV_PADDING);
    return fresh;
}

static void resize(ctfconv_batch *batch, size_t slots, size_t bytes)
{
    if (slots != batch->tape_capacity)
        batch->tape_memory = replace(batch->tape_memory, slots * sizeof(ctfconv_slot));
    if (bytes != batch->byte_capacity)
        batch->bytes = replace(batch->bytes, bytes);
    batch->tape_capacity = slots;
    batch->byte_capacity = bytes;
    drop_events(batch);
}

ctfconv_batch *batch_new(size_t weight)
{
    ctfconv_batch *batch = g_new0(ctfconv_batch, 1);
    batch->notices = ctfconv_notices_new();
    batch->event_capacity = weight / EVENT_WEIGHT;
    batch->events = g_new(ctfconv_event, batch->event_capacity);
    batch_reset(batch);
    return batch;
}

void batch_free(ctfconv_batch *batch)
{
    g_ptr_array_unref(batch->notices);
    g_free(batch->events);
    g_free(batch->tape_memory);
    g_free(batch->bytes);
    g_free(batch);
}

void batch_reset(ctfconv_batch *batch)
{
    g_ptr_array_set_size(batch->notices, 0);
    batch->advance = 0;
    resize(batch, batch->event_capacity * SLOTS_PER_EVENT, batch->event_capacity * BYTES_PER_EVENT);
}

size_t batch_weight(const ctfconv_batch *batch)
{
    return batch->event_capacity * sizeof(ctfconv_event) +
           batch->tape_capacity * sizeof(ctfconv_slot) + batch->byte_capacity;
}

bool ctfconv_batch_grow_tape(ctfconv_batch *batch)
{
    bool can_grow = batch->tape_capacity < CTFCONV_MAX_SLOTS;
    resize(batch, MIN(2 * batch->tape_capacity, CTFCONV_MAX_SLOTS), batch->byte_capacity);
    return can_grow;
}

void ctfconv_batch_reserve_bytes(ctfconv_batch *batch, size_t size)
{
    resize(batch, batch->tape_capacity, MAX(size, batch->byte_capacity));
}

bool batch_survey(bool (*decode)(ctfconv_span *, ctfconv_batch *), ctfconv_span *span,
                  ctfconv_period *period)
{
    ctfconv_batch *batch = batch_new(64 << 10);
    bool is_sound = true;
    for (bool has_more = true; has_more && (is_sound || period); batch_reset(batch)) {
        has_more = decode(span, batch);
        for (guint i = 0; i < batch->notices->len; i++)
            is_sound &=
                ((const ctfconv_notice *)batch->notices->pdata[i])->kind != CTFCONV_NOTICE_DAMAGE;
        for (size_t i = 0; period && i < batch->event_count; i++) {
            int64_t time = batch->events[i].at.time;
            *period = (ctfconv_period){MIN(period->begin, time), MAX(period->end, time)};
        }
    }
    batch_free(batch);
    return is_sound;
}
