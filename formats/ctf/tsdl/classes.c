/* Makes the stream and event classes, once every block has been read. */
#include "formats/ctf/tsdl/parser.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    ctf_stream_layout *layout;
    ctf_field *scopes[CTF_SCOPE_COUNT]; /* those of an event are the latest one's */
    GHashTable *event_ids;
    const tsdl_class *without_id;
} stream_entry;

static void free_entry(void *data)
{
    stream_entry *entry = data;
    g_hash_table_unref(entry->event_ids);
    g_free(entry);
}

static bool complete_scopes(tsdl_parser *parser, stream_entry *stream, const tsdl_class *class,
                            ctf_scope first, ctf_scope last)
{
    for (ctf_scope scope = first; scope <= last; scope++) {
        stream->scopes[scope] = class->scopes[scope];
        if (!tsdl_resolve(parser, stream->scopes, scope) ||
            !tsdl_interpret(parser, stream->scopes[scope], scope, &stream->layout->class->clock))
            return false;
    }
    return true;
}

static bool add_stream(tsdl_parser *parser, GHashTable *streams, const tsdl_class *class)
{
    if (parser->streams->len > 1 && !class->has_id)
        return tsdl_fail(parser, class->place, "one of several streams needs an `id`");
    if (parser->streams->len > 1 &&
        !ctf_field_has_role(parser->layout->packet_header, CTF_ROLE_STREAM_CLASS))
        return tsdl_fail(parser, class->place,
                         "there are several streams, but `packet.header` has no `stream_id`");

    ctf_stream_layout *layout = ctf_layout_add_stream(parser->layout, class->id);
    layout->packet_context = class->scopes[CTF_PACKET_CONTEXT];
    layout->event_header = class->scopes[CTF_EVENT_HEADER];
    layout->common_context = class->scopes[CTF_COMMON_CONTEXT];

    stream_entry *entry = g_new(stream_entry, 1);
    *entry = (stream_entry){
        layout, {parser->layout->packet_header}, g_hash_table_new(g_int64_hash, g_int64_equal)};
    if (!g_hash_table_insert(streams, &layout->class->id, entry))
        return tsdl_fail(parser, class->place, "there is already a stream with the id %" PRIu64,
                         class->id);
    if (!complete_scopes(parser, entry, class, CTF_PACKET_CONTEXT, CTF_COMMON_CONTEXT))
        return false;
    if (class->header_type)
        tsdl_add_draft_header(parser, layout, class->header_type);
    return true;
}

static bool check_event_id(tsdl_parser *parser, stream_entry *stream, const tsdl_class *class)
{
    bool has_others = g_hash_table_size(stream->event_ids) > 0;
    if (!class->has_id)
        stream->without_id = class;
    if (has_others && stream->without_id)
        return tsdl_fail(parser, stream->without_id->place,
                         "one of a stream's several events needs an `id`");
    if (!g_hash_table_add(stream->event_ids, (void *)&class->id))
        return tsdl_fail(parser, class->place,
                         "this stream already has an event with the id %" PRIu64, class->id);
    if (g_hash_table_size(stream->event_ids) == 2 &&
        !ctf_field_has_role(stream->layout->event_header, CTF_ROLE_EVENT_CLASS))
        return tsdl_fail(parser, class->place,
                         "this stream has several events, but its `event.header` has no `id`");
    return true;
}

static bool add_event(tsdl_parser *parser, GHashTable *streams, const tsdl_class *class)
{
    if (!class->has_stream_id && parser->streams->len > 1)
        return tsdl_fail(parser, class->place,
                         "there are several streams, so this event needs a `stream_id`");
    const tsdl_class *only = parser->streams->pdata[0];
    stream_entry *stream =
        g_hash_table_lookup(streams, class->has_stream_id ? &class->stream_id : &only->id);
    if (!stream)
        return tsdl_fail(parser, class->place, "no stream has the id %" PRIu64, class->stream_id);
    if (!check_event_id(parser, stream, class))
        return false;

    ctf_event_layout *layout = ctf_layout_add_event(parser->layout, stream->layout, class->id);
    layout->specific_context = class->scopes[CTF_SPECIFIC_CONTEXT];
    layout->payload = class->scopes[CTF_PAYLOAD];
    layout->class->name = class->name;
    layout->class->emf_uri = class->emf_uri;
    layout->class->log_level = (int)CLAMP(class->log_level, CTFCONV_NO_LOG_LEVEL, INT32_MAX);
    if (!complete_scopes(parser, stream, class, CTF_SPECIFIC_CONTEXT, CTF_PAYLOAD))
        return false;
    if (stream->layout->extended_id && layout->payload && layout->payload->type.member_count)
        tsdl_add_incomplete_class(parser, stream->layout, layout);
    return true;
}

/* LTTng's `monotonic` counts from the epoch, whether or not it says so. */
static void apply_lttng_conventions(tsdl_parser *parser)
{
    ctfconv_trace *trace = parser->layout->trace;
    if (!g_str_has_prefix(ctfconv_trace_get_text(trace, "tracer_name") ?: "", "lttng"))
        return;
    trace->name_space = "lttng.org,2009";
    ctfconv_clock *monotonic = g_hash_table_lookup(parser->clocks, "monotonic");
    if (monotonic)
        monotonic->from_epoch = true;
}

bool tsdl_make_classes(tsdl_parser *parser)
{
    if (!parser->has_trace)
        return tsdl_fail(parser, (tsdl_place)parser->text->size,
                         "the metadata has no `trace` block");
    apply_lttng_conventions(parser);

    ctf_field *scopes[CTF_SCOPE_COUNT] = {parser->layout->packet_header};
    const ctfconv_clock *unused = NULL;
    if (!tsdl_resolve(parser, scopes, CTF_PACKET_HEADER) ||
        !tsdl_interpret(parser, scopes[0], CTF_PACKET_HEADER, &unused))
        return false;

    if (parser->streams->len == 0)
        g_ptr_array_add(parser->streams, g_new0(tsdl_class, 1));
    g_autoptr(GHashTable) streams =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_entry);
    for (guint i = 0; i < parser->streams->len; i++) {
        if (!add_stream(parser, streams, parser->streams->pdata[i]))
            return false;
    }
    for (guint i = 0; i < parser->events->len; i++) {
        if (!add_event(parser, streams, parser->events->pdata[i]))
            return false;
    }
    return true;
}
