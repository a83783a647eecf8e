/* The top-level blocks: trace, env, clock, stream, event and callsite. */
#include "formats/ctf/tsdl/parser.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

static bool take_trace(tsdl_parser *parser, const tsdl_type *block)
{
    typedef struct {
        uint64_t major, minor, word_size;
        int byte_order;
        const char *uuid;
        ctf_field *packet_header;
    } properties;
    static const tsdl_attribute attributes[] = {
        {"major", tsdl_read_unsigned, offsetof(properties, major), true},
        {"minor", tsdl_read_unsigned, offsetof(properties, minor), true},
        {"byte_order", tsdl_read_byte_order, offsetof(properties, byte_order)},
        {"word_size", tsdl_read_unsigned, offsetof(properties, word_size)},
        {"uuid", tsdl_read_uuid, offsetof(properties, uuid)},
        {"packet.header", tsdl_read_scope, offsetof(properties, packet_header)},
        {0},
    };
    properties given = {0};
    if (parser->has_trace)
        return tsdl_fail(parser, block->place, "there is already a `trace` block");
    if (!tsdl_read_attributes(parser, block, attributes, &given, NULL))
        return false;
    /* Traces from before 1.8 say 0.1. */
    bool is_known =
        (given.major == 1 && given.minor == 8) || (given.major == 0 && given.minor == 1);
    if (!is_known && !parser->is_draft)
        return tsdl_fail(parser, block->place,
                         "CTF %" PRIu64 ".%" PRIu64 " is not a known version of TSDL", given.major,
                         given.minor);
    if (given.byte_order == CTF_NATIVE && !parser->is_draft)
        return tsdl_fail(parser, block->place, "the trace needs a `byte_order`, le or be");

    parser->has_trace = true;
    parser->layout->has_sizes_in_bytes = parser->is_draft;
    parser->layout->byte_order = (ctf_byte_order)given.byte_order;
    parser->layout->packet_header =
        parser->is_draft ? tsdl_make_draft_packet_header(parser) : given.packet_header;
    parser->layout->trace->uid = parser->layout->identity = given.uuid;
    parser->layout->has_uuid = given.uuid && uuid_parse(given.uuid, parser->layout->uuid) == 0;
    return true;
}

static bool take_environment(tsdl_parser *parser, const tsdl_type *block)
{
    ctfconv_trace *trace = parser->layout->trace;
    for (const tsdl_statement *entry = block->body; entry; entry = entry->next) {
        if (!entry->value)
            return tsdl_fail(parser, entry->place,
                             "an entry of `env` must be NAME = a number or a string");
        if (trace->environment->len == CTF_MAX_ENVIRONMENT)
            return tsdl_fail(parser, entry->place, "`env` has more than the limit of %d entries",
                             CTF_MAX_ENVIRONMENT);
        ctfconv_trace_set(parser->layout->arena, trace, entry->name, entry->value->text,
                          (int64_t)tsdl_bits(entry->value));
    }
    return true;
}

static bool read_number(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    if (!attribute->value || attribute->value->kind != TSDL_NUMBER)
        return tsdl_fail(parser, attribute->place, "`%s` must be a number", attribute->name);
    *(tsdl_value *)result = *attribute->value;
    return true;
}

/* An offset in cycles can be anywhere from -2^64 to 2^64. */
static bool set_offset(ctfconv_clock *clock, int64_t seconds, tsdl_value cycles)
{
    if (!cycles.is_negative)
        return ctfconv_clock_shift(clock, seconds, cycles.magnitude);
    uint64_t rest = cycles.magnitude % clock->frequency;
    return !__builtin_sub_overflow(seconds, cycles.magnitude / clock->frequency + (rest > 0),
                                   &seconds) &&
           ctfconv_clock_shift(clock, seconds, rest ? clock->frequency - rest : 0);
}

static bool take_clock(tsdl_parser *parser, const tsdl_type *block)
{
    typedef struct {
        ctfconv_clock clock;
        int64_t seconds;
        tsdl_value cycles;
        int is_absolute;
    } properties;
    static const tsdl_attribute attributes[] = {
        {"name", tsdl_read_text, offsetof(properties, clock.name), true},
        {"uuid", tsdl_read_uuid, offsetof(properties, clock.uid)},
        {"description", tsdl_read_text, offsetof(properties, clock.description)},
        {"freq", tsdl_read_unsigned, offsetof(properties, clock.frequency)},
        {"precision", tsdl_read_unsigned, offsetof(properties, clock.precision)},
        {"offset_s", tsdl_read_signed, offsetof(properties, seconds)},
        {"offset", read_number, offsetof(properties, cycles)},
        {"absolute", tsdl_read_boolean, offsetof(properties, is_absolute)},
        {0},
    };
    properties given = {.clock.frequency = CTFCONV_SECOND};
    if (!tsdl_read_attributes(parser, block, attributes, &given, NULL))
        return false;
    if (given.clock.frequency == 0)
        return tsdl_fail(parser, block->place, "a clock's `freq` can't be 0");
    if (!set_offset(&given.clock, given.seconds, given.cycles))
        return tsdl_fail(parser, block->place,
                         "this clock's offset is outside the years 1677 to 2262");

    ctfconv_clock *clock = ctfconv_clock_new(parser->layout->arena, parser->layout->trace, NULL);
    *clock = given.clock;
    clock->from_epoch = given.is_absolute;
    return g_hash_table_insert(parser->clocks, (void *)clock->name, clock) ||
           tsdl_fail(parser, block->place, "there is already a clock named `%s`", clock->name);
}

/* The first attribute of a class is its id. For an event, the next two are its stream's. */
static bool take_class(tsdl_parser *parser, const tsdl_type *block,
                       const tsdl_attribute *attributes, GPtrArray *classes)
{
    tsdl_class *class = g_new(tsdl_class, 1);
    *class = (tsdl_class){.place = block->place, .log_level = CTFCONV_NO_LOG_LEVEL};
    g_ptr_array_add(classes, class);
    unsigned given = 0;
    bool is_valid = tsdl_read_attributes(parser, block, attributes, class, &given);
    class->has_id = given & 1;
    class->has_stream_id = given & (2 | 4);
    return is_valid;
}

static bool take_stream(tsdl_parser *parser, const tsdl_type *block)
{
    static const tsdl_attribute attributes[] = {
        {"id", tsdl_read_unsigned, offsetof(tsdl_class, id)},
        {"packet.context", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_PACKET_CONTEXT])},
        {"event.header", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_EVENT_HEADER])},
        {"event.context", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_COMMON_CONTEXT])},
        {"event", tsdl_read_draft_event},
        {"packet", tsdl_read_draft_packet},
        {0},
    };
    return take_class(parser, block, attributes, parser->streams);
}

static bool take_event(tsdl_parser *parser, const tsdl_type *block)
{
    static const tsdl_attribute attributes[] = {
        {"id", tsdl_read_unsigned, offsetof(tsdl_class, id)},
        {"stream_id", tsdl_read_unsigned, offsetof(tsdl_class, stream_id)},
        {"stream", tsdl_read_unsigned, offsetof(tsdl_class, stream_id)}, /* in 1.6 */
        {"name", tsdl_read_text, offsetof(tsdl_class, name)},
        {"fields", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_PAYLOAD])},
        {"context", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_SPECIFIC_CONTEXT])},
        {"loglevel", tsdl_read_signed, offsetof(tsdl_class, log_level)},
        {"model.emf.uri", tsdl_read_text, offsetof(tsdl_class, emf_uri)},
        /* These are from just before 1.8. The level's number gives its name. */
        {"loglevel.value", tsdl_read_signed, offsetof(tsdl_class, log_level)},
        {"loglevel.identifier", tsdl_read_text, offsetof(tsdl_class, log_level_name)},
        {0},
    };
    return take_class(parser, block, attributes, parser->events);
}

/* It is checked, but no output shows it. */
static bool take_callsite(tsdl_parser *parser, const tsdl_type *block)
{
    static const tsdl_attribute attributes[] = {
        {"name", tsdl_read_text},     {"func", tsdl_read_text},   {"file", tsdl_read_text},
        {"line", tsdl_read_unsigned}, {"ip", tsdl_read_unsigned}, {0},
    };
    ctfconv_slot ignored;
    return tsdl_read_attributes(parser, block, attributes, &ignored, NULL);
}

bool tsdl_take_statement(tsdl_parser *parser, const tsdl_statement *statement)
{
    static const struct {
        const char *keyword;
        bool (*take)(tsdl_parser *, const tsdl_type *);
    } blocks[] = {
        {"event", take_event},     {"stream", take_stream}, {"trace", take_trace},
        {"env", take_environment}, {"clock", take_clock},   {"callsite", take_callsite},
    };
    bool may_be_block = statement->kind == TSDL_DECLARATION && statement->type->kind == TSDL_BRACED;
    for (size_t i = 0; may_be_block && i < G_N_ELEMENTS(blocks); i++) {
        if (strcmp(blocks[i].keyword, statement->type->name) != 0)
            continue;
        if (statement->declarators)
            return tsdl_fail(parser, statement->declarators->place, "a `;` is missing before this");
        return blocks[i].take(parser, statement->type);
    }
    return tsdl_define(parser, statement);
}
