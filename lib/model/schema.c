/* Making and querying a schema. */
#include <ctfconv/events.h>
#include <string.h>

ctfconv_trace *ctfconv_trace_new(ctfconv_arena *arena)
{
    ctfconv_trace *trace = ctfconv_arena_new0(arena, ctfconv_trace, 1);
    trace->name = "";
    trace->environment = ctfconv_arena_list(arena);
    trace->clocks = ctfconv_arena_list(arena);
    trace->stream_classes = ctfconv_arena_list(arena);
    return trace;
}

ctfconv_clock *ctfconv_clock_new(ctfconv_arena *arena, ctfconv_trace *trace, const char *name)
{
    ctfconv_clock *clock = ctfconv_arena_new0(arena, ctfconv_clock, 1);
    clock->name = ctfconv_arena_string(arena, name);
    clock->frequency = CTFCONV_SECOND;
    g_ptr_array_add(trace->clocks, clock);
    return clock;
}

bool ctfconv_clock_shift(ctfconv_clock *clock, int64_t seconds, uint64_t cycles)
{
    ctfconv_clock whole = {.frequency = clock->frequency};
    int64_t total, offset;
    if (__builtin_add_overflow(cycles, clock->offset_cycles, &cycles) ||
        __builtin_add_overflow(seconds, clock->offset_seconds, &total) ||
        __builtin_add_overflow(total, cycles / clock->frequency, &total) ||
        __builtin_mul_overflow(total, CTFCONV_SECOND, &whole.offset) ||
        !ctfconv_clock_time(&whole, cycles % clock->frequency, &offset))
        return false;
    clock->offset_seconds = total;
    clock->offset_cycles = cycles % clock->frequency;
    clock->offset = offset;
    return true;
}

ctfconv_stream_class *ctfconv_stream_class_new(ctfconv_arena *arena, ctfconv_trace *trace,
                                               uint64_t id)
{
    ctfconv_stream_class *class = ctfconv_arena_new0(arena, ctfconv_stream_class, 1);
    class->trace = trace;
    class->id = id;
    class->event_classes = ctfconv_arena_list(arena);
    g_ptr_array_add(trace->stream_classes, class);
    return class;
}

ctfconv_event_class *ctfconv_event_class_new(ctfconv_arena *arena,
                                             ctfconv_stream_class *stream_class, uint64_t id)
{
    ctfconv_event_class *class = ctfconv_arena_new0(arena, ctfconv_event_class, 1);
    class->stream_class = stream_class;
    class->id = id;
    class->log_level = CTFCONV_NO_LOG_LEVEL;
    g_ptr_array_add(stream_class->event_classes, class);
    return class;
}

void ctfconv_stream_set_path(ctfconv_arena *arena, ctfconv_stream *stream, const char *path)
{
    char *padded = ctfconv_arena_allocate(arena, strlen(path) + CTFCONV_PADDING);
    const char *end = stpcpy(padded, path), *slash = strrchr(padded, '/');
    stream->path = padded;
    stream->name = slash ? slash + 1 : padded;
    stream->name_length = (size_t)(end - stream->name);
}

const ctfconv_attribute *ctfconv_trace_get(const ctfconv_trace *trace, const char *name)
{
    for (guint i = 0; i < trace->environment->len; i++) {
        const ctfconv_attribute *entry = trace->environment->pdata[i];
        if (strcmp(entry->name, name) == 0)
            return entry;
    }
    return NULL;
}

const char *ctfconv_trace_get_text(const ctfconv_trace *trace, const char *name)
{
    const ctfconv_attribute *entry = ctfconv_trace_get(trace, name);
    return entry ? entry->text : NULL;
}

void ctfconv_trace_set(ctfconv_arena *arena, ctfconv_trace *trace, const char *name,
                       const char *text, int64_t number)
{
    ctfconv_attribute *entry = (ctfconv_attribute *)ctfconv_trace_get(trace, name);
    if (!entry) {
        entry = ctfconv_arena_new0(arena, ctfconv_attribute, 1);
        entry->name = ctfconv_arena_string(arena, name);
        g_ptr_array_add(trace->environment, entry);
    }
    entry->text = ctfconv_arena_string(arena, text);
    entry->number = number;
}

bool ctfconv_mapping_contains(const ctfconv_mapping *mapping, uint64_t value)
{
    /* Distances from the lower end compare alike for signed and unsigned numbers. */
    for (size_t i = 0; i < mapping->range_count; i++) {
        ctfconv_range range = mapping->ranges[i];
        if (value - range.lower <= range.upper - range.lower)
            return true;
    }
    return false;
}

bool ctfconv_mapping_has_bit(const ctfconv_mapping *flag, uint64_t bits)
{
    for (size_t i = 0; i < flag->range_count; i++) {
        ctfconv_range range = flag->ranges[i];
        if (range.lower < 64 && bits >> range.lower << (63 - (MIN(range.upper, 63) - range.lower)))
            return true;
    }
    return false;
}

const ctfconv_type *ctfconv_event_class_scope(const ctfconv_event_class *class, ctfconv_scope scope)
{
    const ctfconv_type *scopes[] = {class->stream_class->packet_context,
                                    class->stream_class->common_context, class->specific_context,
                                    class->payload};
    return scopes[scope];
}
