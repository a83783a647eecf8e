/* The types and the built-in headers of the CTF 1.6 proposal. */
#include "formats/ctf/tsdl/parser.h"

#include <stddef.h>
#include <string.h>

/* No id in a header is this large. Its low half counts too: babeltrace2 2.0 sees no more. */
#define INCOMPLETE_ID (UINT64_C(3) << 31)

/* Its version number says nothing. It has attributes of its own, and no `:=`. */
bool tsdl_is_draft(const ctf_text *text)
{
    return !strstr(text->start, ":=") &&
           (strstr(text->start, "word_size") || strstr(text->start, "header_type"));
}

typedef struct {
    ctf_field *element, *length_type;
    uint64_t number;
} properties;

#define AT(member) offsetof(properties, member)

static ctf_field *make_bit_field(tsdl_parser *parser, const tsdl_type *type)
{
    static const tsdl_attribute attributes[] = {{"unit_type", tsdl_read_type, AT(element), true},
                                                {"size", tsdl_read_unsigned, AT(number), true},
                                                {0}};
    properties given = {0};
    if (!tsdl_read_attributes(parser, type, attributes, &given, NULL))
        return NULL;
    if (given.number == 0 || given.number > given.element->type.size)
        return tsdl_fail_null(parser, type->place,
                              "a bit field must be an integer, and no wider than its type");
    tsdl_redeclare(parser, given.element, type->place)->width = (uint8_t)given.number;
    return given.element;
}

ctf_field *tsdl_make_draft_type(tsdl_parser *parser, const tsdl_type *type)
{
    static const tsdl_attribute of_array[] = {{"elem_type", tsdl_read_type, AT(element), true},
                                              {"length", tsdl_read_unsigned, AT(number), true},
                                              {0}};
    static const tsdl_attribute of_sequence[] = {
        {"elem_type", tsdl_read_type, AT(element), true},
        {"length_type", tsdl_read_type, AT(length_type), true},
        {0}};
    if (strcmp(type->name, "gcc_bitfield") == 0)
        return make_bit_field(parser, type);
    bool is_array = strcmp(type->name, "array") == 0;
    if (!is_array && strcmp(type->name, "sequence") != 0)
        return tsdl_fail_null(parser, type->place, "`%s { }` is not a kind of type", type->name);

    properties given = {0};
    if (!tsdl_read_attributes(parser, type, is_array ? of_array : of_sequence, &given, NULL))
        return NULL;
    ctf_field *array = tsdl_make_array(
        parser, given.element, &(tsdl_value){.place = type->place, .magnitude = given.number});
    return array && (is_array || tsdl_give_length(parser, array, given.length_type)) ? array : NULL;
}

bool tsdl_give_length(tsdl_parser *parser, ctf_field *array, ctf_field *length)
{
    if (length->type.kind != CTFCONV_INTEGER)
        return tsdl_fail(parser, tsdl_declared(array)->place,
                         "the type of a length must be an integer");
    array->type.has_fixed_length = false;
    ctf_field_set_prefix(array, length);
    return true;
}

/* Both `event_header_1` and `event_header_1_ext` give 1. */
static bool read_header_type(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const char *const names[] = {"event_header_1", "event_header_2", "event_header_1_ext",
                                        "event_header_2_ext"};
    int *type = result;
    for (int i = 0; i < 4 && attribute->value && attribute->value->text; i++) {
        if (strcmp(names[i], attribute->value->text) == 0 && (!*type || *type == i % 2 + 1)) {
            *type = i % 2 + 1;
            return true;
        }
    }
    return tsdl_fail(
        parser, attribute->place,
        "a stream's headers must be event_header_1 and its _ext, or event_header_2 and its _ext");
}

static bool read_block(tsdl_parser *parser, const tsdl_statement *block,
                       const tsdl_attribute *attributes, tsdl_class *stream)
{
    if (!block->type || block->type->kind != TSDL_BRACED)
        return tsdl_fail(parser, block->place, "`%s` must be a block", block->name);
    return tsdl_read_attributes(parser, block->type, attributes, stream, NULL);
}

bool tsdl_read_draft_event(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const tsdl_attribute attributes[] = {
        {"header_type", read_header_type, offsetof(tsdl_class, header_type), true},
        {"header_type_ext", read_header_type, offsetof(tsdl_class, header_type)},
        {"context_type", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_COMMON_CONTEXT])},
        {0},
    };
    return read_block(parser, attribute, attributes, result);
}

bool tsdl_read_draft_packet(tsdl_parser *parser, const tsdl_statement *attribute, void *result)
{
    static const tsdl_attribute attributes[] = {
        {"context_type", tsdl_read_scope, offsetof(tsdl_class, scopes[CTF_PACKET_CONTEXT])}, {0}};
    return read_block(parser, attribute, attributes, result);
}

/* It is aligned as the trace's own integer of that size is, or else to a byte. */
static ctf_field *make_unsigned(tsdl_parser *parser, unsigned size, ctf_role role)
{
    g_autofree char *name = g_strdup_printf("uint%u_t", size);
    const ctf_field *own = tsdl_find_type(parser, name);
    ctf_field *field = ctf_field_new(parser->layout, CTFCONV_INTEGER, CTF_BITS);
    ctf_field_set_size(field, size);
    field->alignment = size % 8 ? 1 : own ? own->alignment : 8;
    field->role = role;
    tsdl_redeclare(parser, field, 0);
    return field;
}

static ctf_field *make_structure(tsdl_parser *parser, ctf_field *const *fields, size_t count)
{
    ctf_field *compound = ctf_field_new(parser->layout, CTFCONV_STRUCTURE, CTF_COMPOUND);
    ctfconv_member *members = ctfconv_arena_new0(parser->layout->arena, ctfconv_member, count);
    for (size_t i = 0; i < count; i++)
        members[i] = (ctfconv_member){"", &fields[i]->type};
    compound->type.members = members;
    compound->type.member_count = count;
    tsdl_redeclare(parser, compound, 0);
    ctf_field_close(compound);
    return compound;
}

#define STRUCTURE(...) \
    make_structure(parser, (ctf_field *[]){__VA_ARGS__}, \
                   G_N_ELEMENTS(((ctf_field *[]){__VA_ARGS__})))

ctf_field *tsdl_make_draft_packet_header(tsdl_parser *parser)
{
    ctf_field *uuid = ctf_field_new(parser->layout, CTFCONV_BLOB, CTF_COUNTED);
    uuid->type.has_fixed_length = true;
    uuid->type.length = sizeof(uuid_t);
    uuid->role = CTF_ROLE_UUID;
    tsdl_redeclare(parser, uuid, 0);
    return STRUCTURE(make_unsigned(parser, 32, CTF_ROLE_MAGIC), uuid,
                     make_unsigned(parser, 32, CTF_ROLE_STREAM_CLASS));
}

/* An optional that is present where `selector` is `value`. */
static ctf_field *make_optional(tsdl_parser *parser, ctf_field *element, ctf_field *selector,
                                uint64_t value)
{
    ctfconv_arena *arena = parser->layout->arena;
    ctfconv_mapping present = {
        "", ctfconv_arena_copy(arena, &(ctfconv_range){value, value}, sizeof(ctfconv_range)), 1};
    ctf_field *optional = ctf_field_new(parser->layout, CTFCONV_OPTIONAL, CTF_COMPOUND);
    optional->type.element = &element->type;
    optional->type.source = &selector->type;
    optional->type.mappings = ctfconv_arena_copy(arena, &present, sizeof present);
    optional->type.mapping_count = 1;
    selector->is_source = true;
    return optional;
}

void tsdl_add_draft_header(tsdl_parser *parser, ctf_stream_layout *stream, int header_type)
{
    bool is_small = header_type == 1;
    ctf_field *id = make_unsigned(parser, is_small ? 5 : 16, CTF_ROLE_EVENT_CLASS),
              *time = make_unsigned(parser, is_small ? 27 : 32, CTF_ROLE_CLOCK);
    ctf_field *long_id = make_unsigned(parser, 32, CTF_ROLE_EXTENDED_CLASS),
              *long_time = make_unsigned(parser, 64, CTF_ROLE_CLOCK);
    stream->extended_id = is_small ? 31 : 65535;

    ctf_field *extension =
        STRUCTURE(is_small ? long_id : long_time, is_small ? long_time : long_id);
    extension->alignment = 1; /* it isn't realigned as a whole */
    stream->event_header = STRUCTURE(is_small ? id : time, is_small ? time : id,
                                     make_optional(parser, extension, id, stream->extended_id));
    stream->event_header->alignment = long_id->alignment;
    stream->class->clock = tsdl_default_clock(parser);
}

/* In it, each field is optional. */
void tsdl_add_incomplete_class(tsdl_parser *parser, ctf_stream_layout *stream,
                               ctf_event_layout *event)
{
    ctf_event_layout *twin =
        ctf_layout_add_event(parser->layout, stream, event->class->id + INCOMPLETE_ID);
    twin->class->name = event->class->name;
    twin->payload = ctf_field_copy(parser->layout, event->payload);
    event->incomplete = twin;

    size_t count = twin->payload->type.member_count;
    g_autofree ctf_field **bits = g_new(ctf_field *, count);
    for (size_t i = 0; i < count; i++) {
        bits[i] = make_unsigned(parser, 1, CTF_ROLE_NONE);
        bits[i]->is_hidden = true;
        ctf_field *optional = make_optional(parser, ctf_child(twin->payload, i), bits[i], 0);
        optional->takes_room = true;
        ((ctfconv_member *)twin->payload->type.members)[i].type = &optional->type;
    }
    twin->missing_bits = make_structure(parser, bits, count);
}
