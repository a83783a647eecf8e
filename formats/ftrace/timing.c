/* The arithmetic is trace-cmd's, overflows and all, so that the times are the same. */
#include "formats/ftrace/timing.h"

typedef struct {
    uint64_t time, offset, scale, scale_bits;
} sample;

static int compare_samples(const void *left, const void *right)
{
    const sample *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

static GArray *read_samples(io_cursor *at)
{
    GArray *samples = g_array_new(false, true, sizeof(sample));
    for (uint64_t left = io_cursor_number(at, 4); left > 0 && io_cursor_is_good(at); left--)
        g_array_append_vals(samples, &(sample){io_cursor_number(at, 8)}, 1);
    for (guint i = 0; i < samples->len; i++)
        g_array_index(samples, sample, i).offset = io_cursor_number(at, 8);
    for (guint i = 0; i < samples->len; i++)
        g_array_index(samples, sample, i).scale = io_cursor_number(at, 8);
    return samples;
}

static void put_in_order(GArray *samples)
{
    g_array_sort(samples, compare_samples);
    sample *all = (void *)samples->data;
    guint kept = 0;
    for (guint i = 0; i < samples->len; i++) {
        if (kept == 0 || all[i].time != all[kept - 1].time)
            all[kept++] = all[i];
    }
    g_array_set_size(samples, kept);
}

void ftrace_read_guest_timing(ftrace_timing *self, ctfconv_arena *arena, io_cursor *at)
{
    GPtrArray *cpus = ctfconv_arena_list(arena);
    io_cursor_take(at, 8); /* the id of the host's recording */
    self->interpolates = io_cursor_number(at, 4) & 1;
    for (uint64_t left = io_cursor_number(at, 4); left > 0 && io_cursor_is_good(at); left--)
        g_ptr_array_add(
            cpus, ctfconv_arena_adopt(arena, read_samples(at), (GDestroyNotify)g_array_unref));
    bool has_scale_bits = at->offset < at->end;
    for (guint cpu = 0; cpu < cpus->len; cpu++) {
        GArray *samples = cpus->pdata[cpu];
        for (guint i = 0; has_scale_bits && i < samples->len; i++)
            g_array_index(samples, sample, i).scale_bits = io_cursor_number(at, 8) & 63;
        put_in_order(samples);
    }
    if (io_cursor_is_good(at))
        self->guest = cpus;
}

static uint64_t to_host(const GArray *samples, bool interpolates, uint64_t time)
{
    const sample *from = (const void *)samples->data;
    if (samples->len < 2)
        return time + (samples->len ? from->offset : 0);
    for (guint count = samples->len - 1; count > 1; count -= count / 2)
        from += from[count / 2].time <= time ? count / 2 : 0;

    uint64_t offset = from->offset, period = from[1].time - from->time;
    if (interpolates && period <= INT64_MAX)
        offset +=
            (uint64_t)((int64_t)((time - from->time) * (from[1].offset - offset) + period / 2) /
                       (int64_t)period);
    return (time * from->scale >> from->scale_bits) + offset;
}

uint64_t ftrace_correct_time(const ftrace_timing *self, unsigned cpu, uint64_t time)
{
    if (self->guest && cpu < self->guest->len)
        time = to_host(self->guest->pdata[cpu], self->interpolates, time);
    if (self->multiplier)
        time = ((time & UINT32_MAX) * self->multiplier >> self->shift) +
               ((time >> 32) * self->multiplier << (32 - self->shift));
    return time;
}
