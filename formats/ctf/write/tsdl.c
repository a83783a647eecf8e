/* CTF 1.8's metadata. It uses no named types, so that no field's name can be taken for one. */
#include "formats/ctf/tsdl/keywords.h"
#include "formats/ctf/write/describe.h"
#include "formats/ctf/write/lane.h"
#include "formats/ctf/write/names.h"

#include <inttypes.h>

#define put(...) g_string_append_printf(self->text, __VA_ARGS__)
#define UNSIGNED(size) "integer { size = " #size "; align = 8; }"

/* An octal escape has a fixed length, so what follows can't be taken for part of it. */
static void put_string(const ctf_description *self, const char *text)
{
    g_string_append_c(self->text, '"');
    for (; *text; text++) {
        if (g_ascii_iscntrl(*text))
            put("\\%03o", (unsigned)*text);
        else if (*text == '"' || *text == '\\')
            put("\\%c", *text);
        else
            g_string_append_c(self->text, *text);
    }
    g_string_append_c(self->text, '"');
}

static void put_attribute(const ctf_description *self, const char *name, const char *text)
{
    if (!text)
        return;
    put("\t%s = ", name);
    put_string(self, text);
    put(";\n");
}

static void put_indent(const ctf_description *self, int depth)
{
    while (depth-- > 0)
        g_string_append_c(self->text, '\t');
}

static void put_number(const ctf_description *self, uint64_t value, bool is_signed)
{
    put(is_signed ? "%" PRId64 : "%" PRIu64, value);
}

static void put_integer(const ctf_description *self, const ctfconv_type *type)
{
    put("integer { size = %u; align = 8; signed = %s; base = %u; }", ctf_stored_size(type),
        type->is_signed ? "true" : "false", type->base);
}

static void put_enumeration(const ctf_description *self, const ctfconv_type *type, int depth)
{
    put("enum : ");
    put_integer(self, type);
    put(" {\n");
    for (size_t i = 0; i < type->mapping_count; i++) {
        for (size_t r = 0; r < type->mappings[i].range_count; r++) {
            ctfconv_range range = type->mappings[i].ranges[r];
            put_indent(self, depth + 1);
            put_string(self, type->mappings[i].label);
            put(" = ");
            put_number(self, range.lower, type->is_signed);
            if (range.upper != range.lower) {
                put(" ... ");
                put_number(self, range.upper, type->is_signed);
            }
            put(",\n");
        }
    }
    put_indent(self, depth);
    put("}");
}

static void put_added(const ctf_description *self, const ctf_node *served)
{
    if (served->type->kind == CTFCONV_OPTIONAL) {
        put("enum : " UNSIGNED(32) " { none, some }");
    } else if (served->type->kind == CTFCONV_VARIANT) {
        put("enum : " UNSIGNED(32) " {");
        for (guint i = 0; i < served->children->len; i++)
            put(" \"%s\",", ctf_node_child(served, i)->name);
        put(" }");
    } else {
        put(UNSIGNED(32));
    }
}

static void put_path(const ctf_description *self, const ctf_node *to, const ctf_node *start)
{
    g_assert(to->parent);
    if (!to->parent->parent && !start) {
        put("%s", tsdl_scope_prefixes[to->scope]);
    } else if (to->parent != start) {
        put_path(self, to->parent, start);
        put(".");
    }
    put("%s", to->name);
}

static void put_members(const ctf_description *self, const ctf_node *compound, int depth);
static void put_field(const ctf_description *self, const ctf_node *node, const char *name,
                      int depth);

static void put_compound(const ctf_description *self, const ctf_node *node, int depth)
{
    bool is_structure = node->type->kind == CTFCONV_STRUCTURE;
    put(is_structure ? "struct {\n" : "variant <");
    if (!is_structure) {
        put_path(self, node->source, node->start);
        put("> {\n");
    }
    if (node->type->kind == CTFCONV_OPTIONAL) {
        put_indent(self, depth + 1);
        put("struct { } none;\n");
        put_field(self, ctf_node_child(node, 0), "some", depth + 1);
    } else {
        put_members(self, node, depth + 1);
    }
    put_indent(self, depth);
    put(is_structure ? "} align(8)" : "}");
}

/* Of an array, that of its innermost elements. */
static void put_type(const ctf_description *self, const ctf_node *node, int depth)
{
    const ctfconv_type *type = node->type;
    if (!type)
        put_added(self, node->serves);
    else if (type->kind == CTFCONV_ENUMERATION)
        put_enumeration(self, type, depth);
    else if (type->kind == CTFCONV_BOOLEAN)
        put("enum : " UNSIGNED(8) " { \"false\", \"true\" }");
    else if (type->kind < CTFCONV_BOOLEAN)
        put_integer(self, type);
    else if (type->kind == CTFCONV_FLOAT)
        put("floating_point { exp_dig = %d; mant_dig = %d; align = 8; }", type->size == 32 ? 8 : 11,
            type->size == 32 ? 24 : 53);
    else if (type->kind == CTFCONV_STRING)
        put("string");
    else if (type->kind == CTFCONV_BLOB)
        put("integer { size = 8; align = 8; base = 16; }");
    else if (type->kind == CTFCONV_ARRAY)
        put_type(self, ctf_node_child(node, 0), depth);
    else
        put_compound(self, node, depth);
}

static void put_field(const ctf_description *self, const ctf_node *node, const char *name,
                      int depth)
{
    if (node->true_name) {
        put_indent(self, depth);
        put("// ctfconv.name = ");
        put_string(self, node->true_name);
        put("\n");
    }
    put_indent(self, depth);
    put_type(self, node, depth);
    put(" %s", name);
    while (node && node->type &&
           (node->type->kind == CTFCONV_ARRAY || node->type->kind == CTFCONV_BLOB)) {
        put("[");
        if (node->source)
            put_path(self, node->source, node->start);
        else
            put_number(self, node->type->length, false);
        put("]");
        node = node->children ? ctf_node_child(node, 0) : NULL;
    }
    put(";\n");
}

static void put_members(const ctf_description *self, const ctf_node *compound, int depth)
{
    for (guint i = 0; i < compound->children->len; i++) {
        if (compound->type->kind == CTFCONV_STRUCTURE || ctf_node_has_option(compound, i))
            put_field(self, ctf_node_child(compound, i), ctf_node_child(compound, i)->name, depth);
    }
}

static void put_scope(const ctf_description *self, const char *name, const ctf_node *scope)
{
    if (!scope)
        return;
    put("\t%s := ", name);
    put_compound(self, scope, 1);
    put(";\n");
}

/* For a name that isn't a member's, from which readers drop no underscore. */
static const char *as_identifier(const ctf_description *self, const char *name)
{
    return name[0] == '_' && !tsdl_is_keyword(name) ? name : ctf_name_escape(self->arena, name);
}

static void put_trace(const ctf_description *self)
{
    put("/* CTF 1.8 */\n\n"
        "trace {\n"
        "\tmajor = 1;\n\tminor = 8;\n\tuuid = \"%s\";\n\tbyte_order = le;\n"
        "\tpacket.header := struct {\n"
        "\t\t" UNSIGNED(32) " magic;\n"
                            "\t\t" UNSIGNED(64) " stream_id;\n"
                                                "\t\t" UNSIGNED(64) " stream_instance_id;\n"
                                                                    "\t};\n};\n\n",
        self->uuid);
    if (self->trace->environment->len == 0)
        return;

    put("env {\n");
    GHashTable *taken = ctfconv_arena_names(self->arena);
    for (guint i = 0; i < self->trace->environment->len; i++) {
        const ctfconv_attribute *entry = self->trace->environment->pdata[i];
        const char *name = as_identifier(self, ctf_name_take(self->arena, 1, entry->name, taken));
        put_attribute(self, name, entry->text);
        if (!entry->text)
            put("\t%s = %" PRId64 ";\n", name, entry->number);
    }
    put("};\n\n");
}

static const char *clock_name(const ctf_description *self, const ctfconv_clock *clock)
{
    return as_identifier(self, g_hash_table_lookup(self->clock_names, clock));
}

static void put_clock(const ctf_description *self, const ctfconv_clock *clock)
{
    put("clock {\n");
    put_attribute(self, "name", clock_name(self, clock));
    char derived[UUID_STR_LEN];
    bool is_uuid = !clock->uid || uuid_parse(clock->uid, (uuid_t){0}) == 0;
    if (!is_uuid)
        ctf_derive_uuid(clock->uid, derived);
    put_attribute(self, "uuid", is_uuid ? clock->uid : derived);
    put_attribute(self, "description", clock->description);
    put("\tfreq = %" PRIu64 ";\n\tprecision = %" PRIu64 ";\n", clock->frequency, clock->precision);
    put("\toffset_s = %" PRId64 ";\n\toffset = %" PRIu64 ";\n", clock->offset_seconds,
        clock->offset_cycles);
    put("\tabsolute = %s;\n};\n\n", clock->from_epoch ? "true" : "false");
}

static void put_time(const ctf_description *self, const ctfconv_clock *clock, int depth, int size,
                     const char *name)
{
    if (!clock)
        return;
    put_indent(self, depth);
    put("integer { size = %d; align = 8; map = clock.%s.value; } %s;\n", size,
        clock_name(self, clock), name);
}

static void put_stream(const ctf_description *self, const ctfconv_stream_class *class,
                       const ctf_plan *plan)
{
    put("stream {\n\tid = %" PRIu64 ";\n\tpacket.context := struct {\n", class->id);
    put_time(self, class->clock, 2, 64, "timestamp_begin");
    put_time(self, class->clock, 2, 64, "timestamp_end");
    static const char *const counters[] = {"content_size", "packet_size", "packet_seq_num",
                                           "events_discarded"};
    for (size_t i = 0; i < G_N_ELEMENTS(counters); i++)
        put("\t\t" UNSIGNED(64) " %s;\n", counters[i]);
    if (plan->scopes[CTF_PACKET_CONTEXT])
        put_members(self, plan->scopes[CTF_PACKET_CONTEXT], 2);

    put("\t};\n\tevent.header := struct {\n");
    put("\t\tenum : " UNSIGNED(16) " { compact = 0 ... %d, extended = %d } id;\n",
        CTF_EXTENDED_ID - 1, CTF_EXTENDED_ID);
    put("\t\tvariant <id> {\n\t\t\tstruct {\n");
    put_time(self, class->clock, 4, 32, "timestamp");
    put("\t\t\t} compact;\n\t\t\tstruct {\n\t\t\t\t" UNSIGNED(64) " id;\n");
    put_time(self, class->clock, 4, 64, "timestamp");
    put("\t\t\t} extended;\n\t\t} v;\n\t} align(8);\n");
    put_scope(self, "event.context", plan->scopes[CTF_COMMON_CONTEXT]);
    put("};\n\n");
}

static void put_event(const ctf_description *self, const ctfconv_event_class *class,
                      const ctf_plan *plan)
{
    put("event {\n");
    put_attribute(self, "name", class->name ?: "<unknown>");
    put("\tid = %" PRIu64 ";\n\tstream_id = %" PRIu64 ";\n", class->id, class->stream_class->id);
    if (class->log_level != CTFCONV_NO_LOG_LEVEL)
        put("\tloglevel = %d;\n", class->log_level);
    put_attribute(self, "model.emf.uri", class->emf_uri);
    put_scope(self, "context", plan->scopes[CTF_SPECIFIC_CONTEXT]);
    put_scope(self, "fields", plan->scopes[CTF_PAYLOAD]);
    put("};\n\n");
}

const ctf_describer ctf_tsdl_describer = {put_trace, put_clock, put_stream, put_event};
