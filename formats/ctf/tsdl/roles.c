/* In TSDL, a field's name and its clock say what it means to the reader. */
#include "formats/ctf/tsdl/parser.h"
#include "lib/model/lookup.h"

#include <string.h>

typedef struct {
    ctf_scope scope;
    const char *name;
    ctf_role role;
} convention;

/* These hold for a scope's own members and, in an event header, at any depth. */
static const convention conventions[] = {
    {CTF_PACKET_HEADER, "magic", CTF_ROLE_MAGIC},
    {CTF_PACKET_HEADER, "uuid", CTF_ROLE_UUID},
    {CTF_PACKET_HEADER, "stream_id", CTF_ROLE_STREAM_CLASS},
    {CTF_PACKET_HEADER, "stream_instance_id", CTF_ROLE_STREAM_ID},
    {CTF_PACKET_CONTEXT, "packet_size", CTF_ROLE_PACKET_SIZE},
    {CTF_PACKET_CONTEXT, "content_size", CTF_ROLE_CONTENT_SIZE},
    {CTF_PACKET_CONTEXT, "timestamp_begin", CTF_ROLE_CLOCK},
    {CTF_PACKET_CONTEXT, "timestamp_end", CTF_ROLE_END_TIME},
    {CTF_PACKET_CONTEXT, "events_discarded", CTF_ROLE_DISCARDED},
    {CTF_PACKET_CONTEXT, "packet_seq_num", CTF_ROLE_SEQUENCE},
    {CTF_PACKET_CONTEXT, "compression_scheme", CTF_ROLE_COMPRESSION},
    {CTF_PACKET_CONTEXT, "encryption_scheme", CTF_ROLE_ENCRYPTION},
    {CTF_PACKET_CONTEXT, "checksum_scheme", CTF_ROLE_CHECKSUM_SCHEME},
    {CTF_PACKET_CONTEXT, "checksum", CTF_ROLE_CHECKSUM},
    {CTF_EVENT_HEADER, "id", CTF_ROLE_EVENT_CLASS},
    {CTF_EVENT_HEADER, "timestamp", CTF_ROLE_CLOCK},
};

typedef struct {
    tsdl_parser *parser;
    const ctf_field *root;
    ctf_scope scope;
    const ctfconv_clock **clock;
} walk;

static bool is_unsigned(const ctf_field *field)
{
    return (field->type.kind == CTFCONV_INTEGER || field->type.kind == CTFCONV_ENUMERATION) &&
           !field->type.is_signed;
}

/* Makes an array of bytes a blob, if it has from `least` to `most`. */
static bool make_blob(ctf_field *field, uint64_t least, uint64_t most)
{
    const ctf_field *byte = ctf_field_of(field->type.element);
    bool has_bytes = byte ? byte->storage == CTF_BITS && byte->size == 8 && byte->alignment == 8
                          : field->storage == CTF_COUNTED;
    if (!has_bytes || !field->type.has_fixed_length || field->type.length < least ||
        field->type.length > most)
        return false;
    field->type.kind = CTFCONV_BLOB;
    field->type.element = NULL;
    field->storage = CTF_COUNTED;
    return true;
}

/* Other readers give these names no meaning, so one that can't have its role is only a field. */
static bool suits_packing(const walk *self, ctf_field *field)
{
    if (field->role != CTF_ROLE_CHECKSUM)
        return is_unsigned(field);
    return model_member_index(&self->root->type, "checksum_scheme") != SIZE_MAX &&
           (is_unsigned(field) || make_blob(field, 1, CTF_MAX_CHECKSUM));
}

static bool check_role(const walk *self, ctf_field *field, const char *name)
{
    tsdl_place place = tsdl_declared(field)->place;
    if (field->role == CTF_ROLE_UUID)
        return make_blob(field, sizeof(uuid_t), sizeof(uuid_t)) ||
               tsdl_fail(self->parser, place, "`uuid` must be an array of 16 bytes");
    if (field->role >= CTF_ROLE_COMPRESSION) {
        field->role = suits_packing(self, field) ? field->role : CTF_ROLE_NONE;
        return true;
    }
    if (!is_unsigned(field))
        return tsdl_fail(self->parser, place, "`%s` must be an unsigned integer of up to 64 bits",
                         name);
    if (field->role == CTF_ROLE_MAGIC && (field->size != 32 || field != ctf_child(self->root, 0)))
        return tsdl_fail(self->parser, place, "`magic` must have 32 bits, and come first");
    return true;
}

const ctfconv_clock *tsdl_default_clock(tsdl_parser *parser)
{
    ctfconv_trace *trace = parser->layout->trace;
    return trace->clocks->len ? trace->clocks->pdata[0]
                              : ctfconv_clock_new(parser->layout->arena, trace, "default");
}

static const ctfconv_clock *find_clock(const walk *self, const tsdl_declaration *declaration)
{
    tsdl_parser *parser = self->parser;
    if (declaration->clock)
        return g_hash_table_lookup(parser->clocks, declaration->clock)
                   ?: tsdl_fail_null(parser, declaration->place, "no clock is named `%s`",
                                     declaration->clock);
    if (parser->layout->trace->clocks->len > 1)
        return tsdl_fail_null(parser, declaration->place,
                              "there are several clocks, so `%s` needs a `map`", declaration->name);
    return tsdl_default_clock(parser);
}

static bool use_clock(const walk *self, const ctf_field *field)
{
    const ctfconv_clock *clock = find_clock(self, tsdl_declared(field));
    if (!clock)
        return false;
    if (*self->clock && *self->clock != clock)
        return tsdl_fail(self->parser, tsdl_declared(field)->place,
                         "a stream can't use both the clocks `%s` and `%s`", (*self->clock)->name,
                         clock->name);
    *self->clock = clock;
    return true;
}

/* `name` is NULL where no convention applies. */
static bool interpret_field(const walk *self, ctf_field *field, const char *name)
{

    for (size_t i = 0; name && i < G_N_ELEMENTS(conventions); i++) {
        if (conventions[i].scope == self->scope && strcmp(conventions[i].name, name) == 0)
            field->role = conventions[i].role;
    }
    if (self->parser->is_draft && self->scope == CTF_PACKET_CONTEXT &&
        g_strcmp0(name, "stream_packet_count") == 0)
        field->role = CTF_ROLE_SEQUENCE;
    /* An event header may have a structure named `id` or `timestamp`, with the real one inside. */
    if (self->scope == CTF_EVENT_HEADER && field->storage == CTF_COMPOUND)
        field->role = CTF_ROLE_NONE;
    /* Only a clock's low bits are stored, and those are the same with or without a sign. */
    if (self->scope == CTF_EVENT_HEADER && field->role == CTF_ROLE_CLOCK)
        field->type.is_signed = false;
    if (field->role && !check_role(self, field, name))
        return false;
    if (!field->role && tsdl_declared(field)->clock && is_unsigned(field) &&
        self->scope != CTF_PACKET_HEADER)
        field->role = CTF_ROLE_CLOCK;
    return (field->role != CTF_ROLE_CLOCK && field->role != CTF_ROLE_END_TIME) ||
           use_clock(self, field);
}

static bool interpret_tree(const walk *self, ctf_field *field, const char *name)
{
    if (!interpret_field(self, field, name))
        return false;
    bool names_count = self->scope == CTF_EVENT_HEADER
                           ? !field->type.element
                           : field == self->root && self->scope < CTF_EVENT_HEADER;
    for (size_t i = 0; i < ctf_child_count(field); i++) {
        ctf_field *child = ctf_child(field, i);
        bool name_counts = names_count && !tsdl_declared(child)->true_name;
        if (!interpret_tree(self, child, name_counts ? field->type.members[i].name : NULL))
            return false;
    }
    return true;
}

bool tsdl_interpret(tsdl_parser *parser, ctf_field *field, ctf_scope scope,
                    const ctfconv_clock **clock)
{
    return !field || interpret_tree(&(walk){parser, field, scope, clock}, field, NULL);
}
