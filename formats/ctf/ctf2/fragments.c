/*
 * The top-level objects: the preamble, aliases, and the classes of trace, clock, stream and event.
 */
#include "formats/ctf/ctf2/parser.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

/* Whatever any kind of fragment can say. */
typedef struct {
    const char *name_space, *name, *uid, *attributes;
    uint64_t version, id, stream_id;
    const char *clock_id;
    ctfconv_clock clock;
    int64_t offset_seconds;
    uint64_t offset_cycles, accuracy;
    ctf_field *aliased, *scopes[CTF_SCOPE_COUNT];
    json_object *source;
} fragment;

#define AT(member) offsetof(fragment, member)

static const ctf2_property of_any[] = {{"type", ctf2_skip_text},
                                       {"attributes", ctf2_read_attributes, AT(attributes)},
                                       {"extensions", ctf2_read_extensions},
                                       {0}};
static const ctf2_property of_named[] = {{"namespace", ctf2_read_text, AT(name_space)},
                                         {"name", ctf2_read_text, AT(name)},
                                         {"uid", ctf2_read_text, AT(uid)},
                                         {0}};

/* Things with the same namespace, name and UID are the same thing. NULL without a UID. */
static const char *identity_of(const ctf2_parser *parser, const fragment *given)
{
    return given->uid ? ctfconv_arena_printf(parser->layout->arena, "%s\n%s\n%s",
                                             given->name_space ?: "", given->name ?: "", given->uid)
                      : NULL;
}

static bool read_uuid(ctf2_parser *parser, json_object *value, void *result G_GNUC_UNUSED)
{
    bool is_valid = json_object_is_type(value, json_type_array) &&
                    json_object_array_length(value) == sizeof(uuid_t);
    for (size_t i = 0; is_valid && i < sizeof(uuid_t); i++) {
        json_object *byte = json_object_array_get_idx(value, i);
        parser->layout->uuid[i] = (uint8_t)json_object_get_int(byte);
        is_valid = json_object_is_type(byte, json_type_int) &&
                   parser->layout->uuid[i] == json_object_get_int(byte);
    }
    parser->layout->has_uuid = true;
    return is_valid || ctf2_fail(parser, "this must be an array of 16 bytes");
}

static bool take_preamble(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {
        {"version", ctf2_read_unsigned, AT(version), true}, {"uuid", read_uuid}, {0}};
    parser->has_preamble = true;
    return ctf2_read_object(parser, given->source, CTF2_LISTS(of_any, properties), given) &&
           (given->version == 2 ||
            ctf2_fail(parser, "CTF %" PRIu64 " is not a known version", given->version));
}

static bool take_alias(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {{"name", ctf2_read_text, AT(name), true},
                                               {"field-class", ctf2_read_field, AT(aliased), true},
                                               {0}};
    return ctf2_read_object(parser, given->source, CTF2_LISTS(properties, of_any), given) &&
           (g_hash_table_insert(parser->aliases, (void *)given->name, given->aliased) ||
            ctf2_fail(parser, "there is already an alias named `%s`", given->name));
}

static bool read_environment(ctf2_parser *parser, json_object *value, void *result G_GNUC_UNUSED)
{
    if (!ctf2_expect(parser, value, json_type_object))
        return false;
    if (json_object_object_length(value) > CTF_MAX_ENVIRONMENT)
        return ctf2_fail(parser, "this has more than the limit of %d entries", CTF_MAX_ENVIRONMENT);
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(value)); entry;
         entry = lh_entry_next(entry)) {
        json_object *item = lh_entry_v(entry);
        if (!json_object_is_type(item, json_type_int) &&
            !json_object_is_type(item, json_type_string))
            return ctf2_fail(parser, "`%s` must be an integer or a string",
                             (char *)lh_entry_k(entry));
        /* A number too large for the model is kept as its digits. */
        bool is_number =
            json_object_is_type(item, json_type_int) && json_object_get_uint64(item) <= INT64_MAX;
        ctfconv_trace_set(parser->layout->arena, parser->layout->trace, lh_entry_k(entry),
                          is_number ? NULL : json_object_get_string(item),
                          is_number ? json_object_get_int64(item) : 0);
    }
    return true;
}

static bool take_trace(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {
        {"environment", read_environment},
        {"packet-header-field-class", ctf2_read_field, AT(scopes[CTF_PACKET_HEADER])},
        {0}};
    ctf_layout *layout = parser->layout;
    if (parser->has_trace_class || layout->streams->len > 0)
        return ctf2_fail(parser, "there can be only one, before any data stream class");
    parser->has_trace_class = true;
    if (!ctf2_read_object(parser, given->source, CTF2_LISTS(properties, of_named, of_any), given))
        return false;
    layout->packet_header = given->scopes[CTF_PACKET_HEADER];
    layout->identity = identity_of(parser, given);
    layout->trace->name_space = given->name_space;
    layout->trace->uid = given->uid;
    layout->trace->attributes = given->attributes;
    return ctf2_complete_scope(parser, given->scopes, CTF_PACKET_HEADER, false);
}

/* Clocks with the same origin are comparable, so that stands for the clock's own UID. */
static bool read_origin(ctf2_parser *parser, json_object *value, void *result)
{
    ctfconv_clock *clock = result;
    if (json_object_is_type(value, json_type_string)) {
        clock->from_epoch = true;
        return ctf2_choose(parser, value, (const char *const[]){"unix-epoch", NULL}, &(int){0});
    }
    fragment origin = {0};
    if (!ctf2_read_object(parser, value, CTF2_LISTS(of_named), &origin))
        return false;
    clock->uid = identity_of(parser, &origin);
    return (origin.name && origin.uid) || ctf2_fail(parser, "this needs a `name` and a `uid`");
}

static bool read_offset(ctf2_parser *parser, json_object *value, void *result)
{
    static const ctf2_property properties[] = {{"seconds", ctf2_read_signed, AT(offset_seconds)},
                                               {"cycles", ctf2_read_unsigned, AT(offset_cycles)},
                                               {0}};
    return ctf2_read_object(parser, value, CTF2_LISTS(properties), result);
}

static bool take_clock(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {
        {"id", ctf2_read_text, AT(clock_id), true},
        {"frequency", ctf2_read_unsigned, AT(clock.frequency), true},
        {"origin", read_origin, AT(clock)},
        {"offset-from-origin", read_offset},
        {"precision", ctf2_read_unsigned, AT(clock.precision)},
        {"accuracy", ctf2_read_unsigned, AT(accuracy)},
        {"description", ctf2_read_text, AT(clock.description)},
        {0},
    };
    if (!ctf2_read_object(parser, given->source, CTF2_LISTS(properties, of_named, of_any), given))
        return false;
    if (given->offset_cycles >= given->clock.frequency)
        return ctf2_fail(parser,
                         "its `frequency` must be above 0, and above the cycles of its offset");
    if (!ctfconv_clock_shift(&given->clock, given->offset_seconds, given->offset_cycles))
        return ctf2_fail(parser, "its offset is outside the years 1677 to 2262");

    ctfconv_clock *clock = ctfconv_clock_new(parser->layout->arena, parser->layout->trace, NULL);
    *clock = given->clock;
    clock->name = given->name ? given->name : given->clock_id;
    clock->uid = clock->uid ? clock->uid : given->uid;
    return g_hash_table_insert(parser->clocks, (void *)given->clock_id, clock) ||
           ctf2_fail(parser, "there is already one with the id `%s`", given->clock_id);
}

static bool complete_scopes(ctf2_parser *parser, fragment *given, const ctf_stream_layout *stream,
                            ctf_scope first, ctf_scope last)
{
    given->scopes[CTF_PACKET_HEADER] = parser->layout->packet_header;
    given->scopes[CTF_PACKET_CONTEXT] = stream->packet_context;
    given->scopes[CTF_EVENT_HEADER] = stream->event_header;
    given->scopes[CTF_COMMON_CONTEXT] = stream->common_context;
    for (ctf_scope scope = first; scope <= last; scope++) {
        if (!ctf2_complete_scope(parser, given->scopes, scope, stream->class->clock))
            return false;
    }
    return true;
}

static bool take_stream(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {
        {"id", ctf2_read_unsigned, AT(id)},
        {"default-clock-class-id", ctf2_read_text, AT(clock_id)},
        {"packet-context-field-class", ctf2_read_field, AT(scopes[CTF_PACKET_CONTEXT])},
        {"event-record-header-field-class", ctf2_read_field, AT(scopes[CTF_EVENT_HEADER])},
        {"event-record-common-context-field-class", ctf2_read_field,
         AT(scopes[CTF_COMMON_CONTEXT])},
        {0},
    };
    if (!ctf2_read_object(parser, given->source, CTF2_LISTS(properties, of_named, of_any), given))
        return false;
    ctf_stream_layout *stream = ctf_layout_add_stream(parser->layout, given->id);
    stream->packet_context = given->scopes[CTF_PACKET_CONTEXT];
    stream->event_header = given->scopes[CTF_EVENT_HEADER];
    stream->common_context = given->scopes[CTF_COMMON_CONTEXT];
    stream->class->attributes = given->attributes;
    if (!g_hash_table_insert(parser->streams, &stream->class->id, stream))
        return ctf2_fail(parser, "there is already one with the id %" PRIu64, given->id);
    if (given->clock_id &&
        !(stream->class->clock = g_hash_table_lookup(parser->clocks, given->clock_id)))
        return ctf2_fail(parser, "no clock class has the id `%s`", given->clock_id);
    return complete_scopes(parser, given, stream, CTF_PACKET_CONTEXT, CTF_COMMON_CONTEXT);
}

static void take_level_and_uri(const ctf2_parser *parser, json_object *attributes,
                               ctfconv_event_class *class)
{
    for (const char *const *name_space = ctf2_level_namespaces; attributes && *name_space;
         name_space++) {
        json_object *own = json_object_object_get(attributes, *name_space);
        const char *level = json_object_get_string(json_object_object_get(own, "log-level"));
        const char *uri = json_object_get_string(json_object_object_get(own, "emf-uri"));
        for (int i = 0; level && ctf2_log_levels[i]; i++) {
            if (strcmp(ctf2_log_levels[i], level) == 0)
                class->log_level = i;
        }
        if (uri)
            class->emf_uri = ctfconv_arena_string(parser->layout->arena, uri);
    }
}

static bool take_event(ctf2_parser *parser, fragment *given)
{
    static const ctf2_property properties[] = {
        {"id", ctf2_read_unsigned, AT(id)},
        {"data-stream-class-id", ctf2_read_unsigned, AT(stream_id)},
        {"specific-context-field-class", ctf2_read_field, AT(scopes[CTF_SPECIFIC_CONTEXT])},
        {"payload-field-class", ctf2_read_field, AT(scopes[CTF_PAYLOAD])},
        {0},
    };
    if (!ctf2_read_object(parser, given->source, CTF2_LISTS(properties, of_named, of_any), given))
        return false;
    ctf_stream_layout *stream = g_hash_table_lookup(parser->streams, &given->stream_id);
    if (!stream)
        return ctf2_fail(parser, "no earlier data stream class has the id %" PRIu64,
                         given->stream_id);
    if (!g_hash_table_add(parser->events,
                          g_strdup_printf("%" PRIu64 ":%" PRIu64, given->stream_id, given->id)))
        return ctf2_fail(parser, "its data stream class already has one with the id %" PRIu64,
                         given->id);

    ctf_event_layout *event = ctf_layout_add_event(parser->layout, stream, given->id);
    event->specific_context = given->scopes[CTF_SPECIFIC_CONTEXT];
    event->payload = given->scopes[CTF_PAYLOAD];
    event->class->name = given->name;
    event->class->attributes = given->attributes;
    take_level_and_uri(parser, json_object_object_get(given->source, "attributes"), event->class);
    return complete_scopes(parser, given, stream, CTF_SPECIFIC_CONTEXT, CTF_PAYLOAD);
}

bool ctf2_take_fragment(ctf2_parser *parser, json_object *object)
{
    static const char *const types[] = {"preamble",    "field-class-alias", "trace-class",
                                        "clock-class", "data-stream-class", "event-record-class",
                                        NULL};
    static bool (*const takers[])(ctf2_parser *, fragment *) = {
        take_preamble, take_alias, take_trace, take_clock, take_stream, take_event};
    int type;
    if (!ctf2_choose(parser, json_object_object_get(object, "type"), types, &type)) {
        g_prefix_error(&parser->error, "a fragment's type: ");
        return false;
    }
    if ((takers[type] == take_preamble) == parser->has_preamble)
        return ctf2_fail(parser, "the first fragment, and no other, must be the preamble");
    bool is_valid = takers[type](parser, &(fragment){.source = object});
    g_prefix_error(&parser->error, "%s: ", types[type]);
    return is_valid;
}
