/*
 * CTF 2's metadata, a fragment to a line. Plain numbers and strings are aliases, to keep it short.
 */
#include "formats/ctf/text.h"
#include "formats/ctf/vocabulary.h"
#include "formats/ctf/write/describe.h"
#include "formats/ctf/write/lane.h"
#include "formats/ctf/write/names.h"
#include "lib/print/escape.h"

#include <inttypes.h>

/* A fragment is gathered apart, since the aliases that it uses must come before it. */
typedef struct {
    const ctf_description *description;
    GString *text;
} fragment;

#define STRUCTURE "{\"type\":\"structure\",\"minimum-alignment\":8,\"member-classes\":["
#define put(...) g_string_append_printf(self->text, __VA_ARGS__)

static fragment begin_fragment(const ctf_description *description, const char *type)
{
    fragment self = {description, g_string_new(NULL)};
    g_string_printf(self.text, "%c{\"type\":\"%s\"", CTF_RECORD_SEPARATOR, type);
    return self;
}

static void end_object(const fragment *self, const char *attributes)
{
    if (attributes)
        put(",\"attributes\":%s", attributes);
    put("}");
}

static void end_fragment(const fragment *self, const char *attributes)
{
    end_object(self, attributes);
    g_string_append_c(g_string_append(self->description->text, self->text->str), '\n');
    g_string_free(self->text, true);
}

static void put_string(const fragment *self, const char *before, const char *text)
{
    g_autofree char *escaped = escape_string(text, ESCAPE_JSON);
    put("%s\"%s\"", before, escaped);
}

static void put_property(const fragment *self, const char *name, const char *text)
{
    if (!text)
        return;
    put(",\"%s\"", name);
    put_string(self, ":", text);
}

static void put_ranges(const fragment *self, const ctfconv_mapping *mapping, bool is_signed)
{
    for (size_t i = 0; i < mapping->range_count; i++)
        put(is_signed ? "%c[%" PRId64 ",%" PRId64 "]" : "%c[%" PRIu64 ",%" PRIu64 "]",
            i ? ',' : '[', mapping->ranges[i].lower, mapping->ranges[i].upper);
    put("]");
}

/* It leaves the object open. */
static void put_scalar(const fragment *self, const ctfconv_type *type)
{
    static const char *const kinds[] = {
        [CTFCONV_BIT_MAP] = "bit-array",
        [CTFCONV_BOOLEAN] = "boolean",
        [CTFCONV_FLOAT] = "floating-point-number",
    };
    if (type->kind == CTFCONV_STRING) {
        put("{\"type\":\"null-terminated-string\"");
        return;
    }
    bool is_integer = type->kind <= CTFCONV_ENUMERATION;
    const char *kind = is_integer ? (type->is_signed ? "signed-integer" : "unsigned-integer")
                       : type->mapping_count ? "bit-map"
                                             : kinds[type->kind];
    put("{\"type\":\"fixed-length-%s\",\"length\":%u,\"byte-order\":\"little-endian\","
        "\"alignment\":8",
        kind, ctf_stored_size(type));
    if (is_integer && type->base != 10)
        put(",\"preferred-display-base\":%u", type->base);
    for (size_t i = 0; i < type->mapping_count; i++) {
        put_string(self,
                   i            ? ","
                   : is_integer ? ",\"mappings\":{"
                                : ",\"flags\":{",
                   type->mappings[i].label);
        put(":");
        put_ranges(self, &type->mappings[i], type->is_signed);
    }
    put("%s", type->mapping_count ? "}" : "");
}

/* It is defined on first use, with a name such as "u32" or "s8/16". */
static void put_alias(const fragment *self, const ctfconv_type *type)
{
    static const char *const stems[] = {
        [CTFCONV_INTEGER] = "u",
        [CTFCONV_BIT_MAP] = "bits",
        [CTFCONV_BOOLEAN] = "boolean",
        [CTFCONV_FLOAT] = "float",
    };
    const ctf_description *description = self->description;
    char name[32] = "string";
    if (type->kind != CTFCONV_STRING)
        g_snprintf(name, sizeof name,
                   type->kind == CTFCONV_INTEGER && type->base != 10 ? "%s%u/%u" : "%s%u",
                   type->is_signed ? "s" : stems[type->kind], ctf_stored_size(type), type->base);
    if (!g_hash_table_contains(description->aliases, name)) {
        g_hash_table_add(description->aliases, ctfconv_arena_string(description->arena, name));
        fragment alias = begin_fragment(description, "field-class-alias");
        put_property(&alias, "name", name);
        g_string_append(alias.text, ",\"field-class\":");
        put_scalar(&alias, type);
        end_object(&alias, NULL);
        end_fragment(&alias, NULL);
    }
    put("\"%s\"", name);
}

/* A path names only the members of structures. Returns what goes before the next name. */
static const char *put_path(const fragment *self, const ctf_node *to)
{
    const char *before = to->parent ? put_path(self, to->parent) : "[";
    if (!to->parent || to->parent->type->kind != CTFCONV_STRUCTURE)
        return before;
    put_string(self, before, to->name);
    return ",";
}

static void put_location(const fragment *self, const char *what, const ctf_node *source)
{
    put(",\"%s-field-location\":{\"origin\":\"%s\",\"path\":", what, ctf2_origins[source->scope]);
    put_path(self, source);
    put("]}");
}

/* An added selector holds the index of an option, or 1 for an optional that is present. */
static void put_selecting(const fragment *self, const ctf_node *node, size_t index)
{
    uint64_t value = index + (node->type->kind == CTFCONV_OPTIONAL);
    if (node->source->type && node->source->type->kind == CTFCONV_BOOLEAN)
        return;
    put(",\"selector-field-ranges\":");
    put_ranges(self,
               node->source->type ? &node->type->mappings[index]
                                  : &(ctfconv_mapping){NULL, &(ctfconv_range){value, value}, 1},
               node->source->type && node->type->is_signed);
}

static void put_class(const fragment *self, const ctf_node *node);

static void put_children(const fragment *self, const ctf_node *compound, const char *before)
{
    bool are_options = compound->type->kind == CTFCONV_VARIANT;
    for (guint i = 0; i < compound->children->len; i++) {
        if (are_options && !ctf_node_has_option(compound, i))
            continue;
        put("%s{\"name\"", before);
        before = ",";
        put_string(self, ":", ctf_node_child(compound, i)->name);
        put(",\"field-class\":");
        put_class(self, ctf_node_child(compound, i));
        if (are_options)
            put_selecting(self, compound, i);
        put("}");
    }
}

static void put_counted(const fragment *self, const ctf_node *node)
{
    put("{\"type\":\"%s-length-%s\"", node->source ? "dynamic" : "static",
        node->children ? "array" : "blob");
    if (node->source)
        put_location(self, "length", node->source);
    else
        put(",\"length\":%" PRIu64, node->type->length);
    if (node->children) {
        put(",\"element-field-class\":");
        put_class(self, ctf_node_child(node, 0));
    }
}

static void put_class(const fragment *self, const ctf_node *node)
{
    static const ctfconv_type added = {.kind = CTFCONV_INTEGER, .size = 32, .base = 10};
    const ctfconv_type *type = node->type ? node->type : &added;
    if (type->kind <= CTFCONV_STRING && !type->mapping_count && !type->attributes) {
        put_alias(self, type);
        return;
    }
    if (type->kind <= CTFCONV_STRING) {
        put_scalar(self, type);
    } else if (type->kind == CTFCONV_STRUCTURE) {
        put(STRUCTURE);
        put_children(self, node, "");
        put("]");
    } else if (type->kind == CTFCONV_VARIANT) {
        put("{\"type\":\"variant\",\"options\":[");
        put_children(self, node, "");
        put("]");
        put_location(self, "selector", node->source);
    } else if (type->kind == CTFCONV_OPTIONAL) {
        put("{\"type\":\"optional\",\"field-class\":");
        put_class(self, ctf_node_child(node, 0));
        put_selecting(self, node, 0);
        put_location(self, "selector", node->source);
    } else {
        put_counted(self, node);
    }
    end_object(self, type->attributes);
}

static void put_scope(const fragment *self, const char *name, const ctf_node *scope)
{
    if (!scope)
        return;
    put(",\"%s-field-class\":", name);
    put_class(self, scope);
}

/* A member that is the writer's own. */
static void put_own(const fragment *self, const char *before, const char *name, uint8_t size,
                    ctf_role role)
{
    put("%s{\"name\":\"%s\",\"field-class\":", before, name);
    put_scalar(self, &(ctfconv_type){.kind = CTFCONV_INTEGER, .size = size, .base = 10});
    put(",\"roles\":[\"%s\"]}}", ctf2_roles[role]);
}

static void put_trace(const ctf_description *description)
{
    fragment own = begin_fragment(description, "preamble"), *self = &own;
    put(",\"version\":2");
    end_fragment(self, NULL);

    const ctfconv_trace *trace = description->trace;
    own = begin_fragment(description, "trace-class");
    put_property(self, "uid", description->uuid);
    put_property(self, "namespace", trace->name_space);
    put(",\"environment\":{");
    for (guint i = 0; i < trace->environment->len; i++) {
        const ctfconv_attribute *entry = trace->environment->pdata[i];
        put_string(self, i ? "," : "", entry->name);
        if (entry->text)
            put_string(self, ":", entry->text);
        else
            put(":%" PRId64, entry->number);
    }
    put("},\"packet-header-field-class\":" STRUCTURE);
    put_own(self, "", "magic", 32, CTF_ROLE_MAGIC);
    put_own(self, ",", "stream_id", 64, CTF_ROLE_STREAM_CLASS);
    put_own(self, ",", "stream_instance_id", 64, CTF_ROLE_STREAM_ID);
    put("]}");
    end_fragment(self, trace->attributes);
}

static void put_clock(const ctf_description *description, const ctfconv_clock *clock)
{
    fragment own = begin_fragment(description, "clock-class"), *self = &own;
    put_property(self, "id", g_hash_table_lookup(description->clock_names, clock));
    put_property(self, "name", clock->name);
    put_property(self, "uid", clock->uid);
    put_property(self, "description", clock->description);
    put_property(self, "origin", clock->from_epoch ? "unix-epoch" : NULL);
    put(",\"frequency\":%" PRIu64 ",\"precision\":%" PRIu64, clock->frequency, clock->precision);
    put(",\"offset-from-origin\":{\"seconds\":%" PRId64 ",\"cycles\":%" PRIu64 "}",
        clock->offset_seconds, clock->offset_cycles);
    end_fragment(self, NULL);
}

/* Only their roles matter, so the writer's own members give way to the input's names. */
static void put_packet_context(const fragment *self, bool has_clock, const ctf_node *context)
{
    static const struct {
        const char *name;
        ctf_role role;
    } members[] = {
        {"timestamp_begin", CTF_ROLE_CLOCK},     {"timestamp_end", CTF_ROLE_END_TIME},
        {"content_size", CTF_ROLE_CONTENT_SIZE}, {"packet_size", CTF_ROLE_PACKET_SIZE},
        {"packet_seq_num", CTF_ROLE_SEQUENCE},   {"events_discarded", CTF_ROLE_DISCARDED},
    };
    ctfconv_arena *arena = self->description->arena;
    GHashTable *taken = ctfconv_arena_names(arena);
    for (guint i = 0; context && i < context->children->len; i++)
        g_hash_table_insert(taken, (void *)ctf_node_child(context, i)->name, NULL);

    put(",\"packet-context-field-class\":" STRUCTURE);
    for (size_t first = has_clock ? 0 : 2, i = first; i < G_N_ELEMENTS(members); i++)
        put_own(self, i == first ? "" : ",", ctf_name_take(arena, 2, members[i].name, taken), 64,
                members[i].role);
    if (context)
        put_children(self, context, ",");
    put("]}");
}

static void put_event_header(const fragment *self, bool has_clock)
{
    put(",\"event-record-header-field-class\":" STRUCTURE);
    put_own(self, "", "id", 16, CTF_ROLE_EVENT_CLASS);
    put(",{\"name\":\"v\",\"field-class\":{\"type\":\"variant\",\"selector-field-location\":{"
        "\"path\":[\"id\"]},\"options\":[");
    put("{\"name\":\"compact\",\"selector-field-ranges\":[[0,%d]],\"field-class\":" STRUCTURE,
        CTF_EXTENDED_ID - 1);
    if (has_clock)
        put_own(self, "", "timestamp", 32, CTF_ROLE_CLOCK);
    put("]}},{\"name\":\"extended\",\"selector-field-ranges\":[[%d,%d]],\"field-class\":" STRUCTURE,
        CTF_EXTENDED_ID, CTF_EXTENDED_ID);
    put_own(self, "", "id", 64, CTF_ROLE_EVENT_CLASS);
    if (has_clock)
        put_own(self, ",", "timestamp", 64, CTF_ROLE_CLOCK);
    put("]}}]}}]}");
}

static void put_stream(const ctf_description *description, const ctfconv_stream_class *class,
                       const ctf_plan *plan)
{
    fragment own = begin_fragment(description, "data-stream-class"), *self = &own;
    put(",\"id\":%" PRIu64, class->id);
    put_property(self, "default-clock-class-id",
                 g_hash_table_lookup(description->clock_names, class->clock));
    put_packet_context(self, class->clock, plan->scopes[CTF_PACKET_CONTEXT]);
    put_event_header(self, class->clock);
    put_scope(self, "event-record-common-context", plan->scopes[CTF_COMMON_CONTEXT]);
    end_fragment(self, class->attributes);
}

/* A class that came with attributes has its level and URI among them. */
static void put_level_and_uri(const fragment *self, const ctfconv_event_class *class)
{
    bool has_level =
        class->log_level >= 0 && class->log_level < (int)g_strv_length((char **)ctf2_log_levels);
    if (class->attributes || (!has_level && !class->emf_uri))
        return;
    put(",\"attributes\":{\"%s\":{", ctf2_level_namespaces[0]);
    if (has_level)
        put_string(self, "\"log-level\":", ctf2_log_levels[class->log_level]);
    if (class->emf_uri)
        put_string(self, has_level ? ",\"emf-uri\":" : "\"emf-uri\":", class->emf_uri);
    put("}}");
}

static void put_event(const ctf_description *description, const ctfconv_event_class *class,
                      const ctf_plan *plan)
{
    fragment own = begin_fragment(description, "event-record-class"), *self = &own;
    put_property(self, "name", class->name);
    put(",\"id\":%" PRIu64 ",\"data-stream-class-id\":%" PRIu64, class->id,
        class->stream_class->id);
    put_scope(self, "specific-context", plan->scopes[CTF_SPECIFIC_CONTEXT]);
    put_scope(self, "payload", plan->scopes[CTF_PAYLOAD]);
    put_level_and_uri(self, class);
    end_fragment(self, class->attributes);
}

const ctf_describer ctf_json_describer = {put_trace, put_clock, put_stream, put_event};
