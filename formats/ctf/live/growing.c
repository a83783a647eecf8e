/* Longer metadata is parsed whole. Its layout then takes over the classes that exist already. */
#include "formats/ctf/live/growing.h"

#include "formats/ctf/metadata.h"

static void clear_trace(void *data)
{
    g_clear_error(&((ctf_growing_trace *)data)->objection);
}

ctf_growing_trace *ctf_growing_new(ctfconv_arena *arena, const char *path, const char *below)
{
    ctf_growing_trace *self = ctfconv_arena_new0(arena, ctf_growing_trace, 1);
    *self = (ctf_growing_trace){arena, ctfconv_arena_string(arena, path),
                                ctfconv_arena_string(arena, below)};
    return ctfconv_arena_adopt(arena, self, clear_trace);
}

/* Whether their values take the same slots, and mean the same. */
static bool are_alike(const ctfconv_type *a, const ctfconv_type *b)
{
    if (!a || !b)
        return a == b;
    bool is_alike = a->kind == b->kind && a->size == b->size && a->is_signed == b->is_signed &&
                    a->member_count == b->member_count &&
                    a->has_fixed_length == b->has_fixed_length && a->length == b->length &&
                    are_alike(a->element, b->element);
    for (size_t i = 0; is_alike && i < a->member_count; i++)
        is_alike = g_str_equal(a->members[i].name, b->members[i].name) &&
                   are_alike(a->members[i].type, b->members[i].type);
    return is_alike;
}

static bool only_adds(const ctf_layout *old, const ctf_layout *new)
{
    for (guint s = 0; s < old->streams->len; s++) {
        const ctf_stream_layout *was = old->streams->pdata[s],
                                *is = ctf_layout_find_stream(new, was->class->id);
        if (!is || !was->class->clock != !is->class->clock ||
            !are_alike(was->class->packet_context, is->class->packet_context) ||
            !are_alike((const ctfconv_type *)was->common_context, is->class->common_context))
            return false;
        for (guint e = 0; e < was->events->len; e++) {
            const ctfconv_event_class *class =
                ((const ctf_event_layout *)was->events->pdata[e])->class;
            const ctf_event_layout *again = ctf_layout_find_event(is, class->id);
            if (!again || !are_alike(class->specific_context, again->class->specific_context) ||
                !are_alike(class->payload, again->class->payload))
                return false;
        }
    }
    return true;
}

static const ctfconv_clock *adopt_clock(ctfconv_trace *trace, const ctfconv_clock *clock)
{
    for (guint i = 0; clock && i < trace->clocks->len; i++) {
        if (g_str_equal(((const ctfconv_clock *)trace->clocks->pdata[i])->name, clock->name))
            return trace->clocks->pdata[i];
    }
    if (clock)
        g_ptr_array_add(trace->clocks, (void *)clock);
    return clock;
}

static void take_over(const ctf_layout *old, ctf_stream_layout *stream)
{
    const ctf_stream_layout *was = ctf_layout_find_stream(old, stream->class->id);
    if (!was) {
        stream->class->trace = old->trace;
        stream->class->clock = adopt_clock(old->trace, stream->class->clock);
        g_ptr_array_add(old->trace->stream_classes, stream->class);
        return;
    }
    stream->class = was->class;
    for (guint i = 0; i < stream->events->len; i++) {
        ctf_event_layout *event = stream->events->pdata[i];
        const ctf_event_layout *known = ctf_layout_find_event(was, event->class->id);
        event->class->stream_class = was->class;
        if (known)
            event->class = known->class;
        else
            g_ptr_array_add(was->class->event_classes, event->class);
    }
}

void ctf_growing_describe(ctf_growing_trace *self, ctfconv_file *metadata,
                          ctfconv_input_setup *setup)
{
    g_clear_error(&self->objection);
    const ctf_layout *old = self->trace.layout;
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    g_autoptr(GBytes) text = ctf_metadata_load(metadata, &self->objection);
    g_autoptr(ctf_layout) layout =
        text ? ctf_metadata_parse(setup->files, metadata->path, text, notices, &self->objection)
             : NULL;
    if (!layout)
        return;
    /*
     * Metadata that ends before its streams do gets a stream class by default, which isn't the true
     * one.
     */
    const ctf_stream_layout *first = layout->streams->len ? layout->streams->pdata[0] : NULL;
    if (!old &&
        (!first || (!first->packet_context && !first->event_header && first->events->len == 0)))
        return;
    if (old && !only_adds(old, layout)) {
        g_set_error(&self->objection, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: this has changed what it declared before", metadata->path);
        return;
    }

    if (old) {
        for (guint i = 0; i < layout->streams->len; i++)
            take_over(old, layout->streams->pdata[i]);
        layout->trace = old->trace;
    } else {
        ctf_name_trace(layout, self->path, self->below);
        g_ptr_array_add(setup->traces, layout->trace);
        ctfconv_notices_move(setup->notices, notices);
        self->trace.streams = ctfconv_arena_names(self->arena);
    }
    ctf_compile_layout(layout);
    self->trace.layout =
        ctfconv_arena_adopt(self->arena, g_steal_pointer(&layout), (GDestroyNotify)ctf_layout_free);
    setup->has_new_classes = true;
}

void ctf_growing_finish(ctf_growing_trace *self, GPtrArray *notices)
{
    if (self->objection)
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s", self->objection->message);
    g_clear_error(&self->objection);
}

void ctf_growing_add(ctf_growing_trace *self, ctf_stream **stream, ctfconv_file *file,
                     uint64_t offset, ctfconv_input_setup *setup)
{
    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(self->trace.layout);
    ctf_cursor first = {file, offset};
    first.head.stream =
        *stream ? ctf_layout_find_stream(self->trace.layout, ((ctfconv_stream *)*stream)->class->id)
                : NULL;
    if (!ctf_scanner_advance(scanner, &first, setup->notices))
        return;
    if (*stream)
        ctf_stream_add_file(*stream, self->trace.layout, &first);
    else
        *stream = ctf_trace_add_file(&self->trace, &first, setup);
    ((ctfconv_stream *)*stream)->size = 0;
}
