/*
 * babeltrace2's line, to the byte:
 *
 *     [TIME] (+DELTA) HOST:PROCESS:(PID) NAME: {packet}, {common context}, {context}, {payload}
 */
#include "formats/text/style.h"

#include <inttypes.h>

#define BOLD "\033[1m"
#define MEMBER_COLOUR "\033[36m"
#define TIME_COLOUR BOLD BOLD "\033[33m"
#define EVENT_COLOUR BOLD BOLD "\033[35m"
#define UNKNOWN_COLOUR BOLD BOLD "\033[31m"
#define RESET TEXT_RESET

typedef struct {
    print_builder *builder;
    const text_style *style;
    bool has_header_names;
    bool needs_comma;  /* before the next part of the line */
    bool has_origin;   /* part of HOST:PROCESS:(PID) has been printed */
    bool names_values; /* in the scope being printed */
} line;

static void put(const line *self, const char *text)
{
    print_literal(self->builder, text);
}

static void put_colour(const line *self, const char *colour)
{
    if (self->style->has_colour)
        put(self, colour);
}

static void put_trace_text(const line *self, const char *text)
{
    print_escaped(self->builder, text, self->style->is_terminal ? ESCAPE_LINE : ESCAPE_NOTHING);
}

static void put_coloured(const line *self, const char *colour, const char *text)
{
    put_colour(self, colour);
    put_trace_text(self, text);
    put_colour(self, RESET);
}

static void put_name(const line *self, const char *colour, const char *name)
{
    put_coloured(self, colour, name);
    put(self, " = ");
}

static escape_style string_style(const line *self)
{
    return self->style->is_terminal ? ESCAPE_C_TERMINAL : ESCAPE_C;
}

/* In base 8 or 16, a negative number is sign-extended to a whole number of digits. */
static void put_integer(const line *self, const ctfconv_type *type)
{
    if (type->base == 16) {
        put(self, "0x");
        print_bits(self->builder, PRINT_HEX, (type->size + 3u) / 4 * 4, 'A');
    } else if (type->base == 8) {
        put(self, "0");
        print_bits(self->builder, PRINT_OCTAL, (type->size + 2u) / 3 * 3, 0);
    } else if (type->base == 2) {
        put(self, "0b");
        print_add(self->builder, PRINT_BINARY, type->size);
    } else {
        print_add(self->builder, PRINT_DECIMAL, type->is_signed);
    }
}

static void put_scalar(const line *self, const ctfconv_type *type)
{
    put_colour(self, BOLD);
    if (type->kind == CTFCONV_FLOAT) {
        print_float(self->builder, type, false);
    } else if (type->kind == CTFCONV_BOOLEAN) {
        print_boolean(self->builder);
    } else if (type->kind == CTFCONV_STRING) {
        put(self, "\"");
        print_add(self->builder, PRINT_STRING, string_style(self));
        put(self, "\"");
    } else {
        put_integer(self, type);
    }
    put_colour(self, RESET);
}

static void put_labels(const line *self, const ctfconv_type *type, const char *none)
{
    g_autoptr(ctfconv_arena) texts = ctfconv_arena_new();
    bool are_flags = type->kind == CTFCONV_BIT_MAP;
    const char *opening = self->style->has_colour ? BOLD "\"" : "\"",
               *closing = self->style->has_colour ? "\"" RESET : "\"";
    print_label_style labels = {
        .escape = string_style(self),
        .none = none,
        .open = ctfconv_arena_printf(texts, "%s{ %s", are_flags ? " " : "", opening),
        .separator = ctfconv_arena_printf(texts, "%s, %s", closing, opening),
        .close = ctfconv_arena_printf(texts, "%s }", closing),
    };
    labels.before = are_flags ? labels.open : opening;
    labels.after = are_flags ? labels.close : closing;
    print_labels_of(self->builder, type, &labels);
}

static void put_enumeration(const line *self, const ctfconv_type *type)
{
    put(self, "( ");
    put_labels(self, type,
               self->style->has_colour ? UNKNOWN_COLOUR "<unknown>" RESET : "<unknown>");
    put(self, " : container = ");
    put_scalar(self, type);
    put(self, " )");
}

static void put_bit_map(const line *self, const ctfconv_type *type)
{
    put_scalar(self, type);
    print_add(self->builder, PRINT_REWIND, 0);
    put_labels(self, type, "");
    print_skip(self->builder, type);
}

/* babeltrace2 leaves out readings of the clock, and what holds nothing else. */
static bool is_hidden(const ctfconv_type *type)
{
    if (type->element)
        return is_hidden(type->element);
    for (size_t i = 0; i < type->member_count; i++) {
        if (!is_hidden(type->members[i].type))
            return false;
    }
    return type->is_clock_value || type->member_count > 0;
}

static void put_value(const line *self, const ctfconv_type *type);

static void put_structure(const line *self, const ctfconv_type *type)
{
    const char *separator = " ";
    put(self, "{");
    if (type->member_count == 0)
        print_skip(self->builder, type);
    for (size_t i = 0; i < type->member_count; i++) {
        const ctfconv_member *member = &type->members[i];
        if (is_hidden(member->type)) {
            print_skip(self->builder, member->type);
            continue;
        }
        put(self, separator);
        separator = ", ";
        if (self->names_values)
            put_name(self, MEMBER_COLOUR, member->name);
        put_value(self, member->type);
    }
    put(self, " }");
}

static void put_array(const line *self, const ctfconv_type *type)
{
    put(self, "[");
    print_mark array = print_array_begin(self->builder);
    put(self, " ");
    if (self->names_values) {
        put(self, "[");
        print_add(self->builder, PRINT_INDEX, 0);
        put(self, "] = ");
    }
    put_value(self, type->element);
    print_array_end(self->builder, array, ',');
    put(self, " ]");
}

static void put_variant(const line *self, const ctfconv_type *type)
{
    put(self, "{ ");
    print_mark choice = print_choice_begin(self->builder, type->member_count);
    for (size_t i = 0; i < type->member_count; i++) {
        print_option_begin(self->builder, choice, i);
        put_value(self, type->members[i].type);
    }
    print_choice_end(self->builder, choice, type->member_count);
    put(self, " }");
}

static void put_optional(const line *self, const ctfconv_type *type)
{
    print_mark choice = print_choice_begin(self->builder, 2);
    print_option_begin(self->builder, choice, 0);
    put(self, "<none>");
    print_option_begin(self->builder, choice, 1);
    /* An optional that is all there is in another shares its braces, or its absence. */
    bool has_braces = type->element->kind != CTFCONV_OPTIONAL;
    put(self, has_braces ? "{ " : "");
    put_value(self, type->element);
    put(self, has_braces ? " }" : "");
    print_choice_end(self->builder, choice, 2);
}

static void put_blob(const line *self, const ctfconv_type *type G_GNUC_UNUSED)
{
    put(self, "{");
    print_add(self->builder, PRINT_BLOB, ' ');
    put(self, " }");
}

static void put_value(const line *self, const ctfconv_type *type)
{
    static void (*const by_kind[])(const line *, const ctfconv_type *) = {
        [CTFCONV_INTEGER] = put_scalar,    [CTFCONV_ENUMERATION] = put_enumeration,
        [CTFCONV_BIT_MAP] = put_bit_map,   [CTFCONV_BOOLEAN] = put_scalar,
        [CTFCONV_FLOAT] = put_scalar,      [CTFCONV_STRING] = put_scalar,
        [CTFCONV_BLOB] = put_blob,         [CTFCONV_STRUCTURE] = put_structure,
        [CTFCONV_ARRAY] = put_array,       [CTFCONV_VARIANT] = put_variant,
        [CTFCONV_OPTIONAL] = put_optional,
    };
    by_kind[type->kind](self, type);
}

static void put_scope(line *self, const char *name, const ctfconv_type *scope, text_names names)
{
    if (!scope)
        return;
    if (is_hidden(scope)) {
        print_skip(self->builder, scope);
        return;
    }
    put(self, self->needs_comma ? ", " : "");
    self->needs_comma = true;
    if (self->style->names & TEXT_NAME_SCOPE)
        put_name(self, BOLD, name);
    self->names_values = self->style->names & names;
    put_value(self, scope);
}

/* Starts a part of the header: with its name, or else with `opening`. */
static void begin_header_part(const line *self, const char *name, const char *opening)
{
    put(self, self->needs_comma ? ", " : "");
    if (self->has_header_names)
        put_name(self, BOLD, name);
    else
        put(self, opening);
}

static void put_time(line *self)
{
    begin_header_part(self, "timestamp", "[");
    put_colour(self, TIME_COLOUR);
    if (self->style->has_cycles)
        print_add(self->builder, PRINT_CYCLES, 0);
    else
        print_time(self->builder, self->style->times);
    put_colour(self, RESET);
    put(self, self->has_header_names ? "" : "] ");
    self->needs_comma = self->has_header_names;

    if (self->style->has_delta) {
        begin_header_part(self, "delta", "(");
        print_add(self->builder, self->style->has_cycles ? PRINT_CYCLES_DELTA : PRINT_DELTA, 0);
        put(self, self->has_header_names ? "" : ") ");
    }
}

static void put_origin_part(line *self, text_fields field, const char *name, const char *text)
{
    if (!text || !(self->style->fields & field))
        return;
    begin_header_part(self, name, self->has_origin ? ":" : "");
    put_trace_text(self, text);
    self->has_origin = true;
}

static char *describe_log_level(int level)
{
    static const char *const names[] = {
        "EMERG",        "ALERT",      "CRIT",           "ERR",           "WARNING",
        "NOTICE",       "INFO",       "DEBUG_SYSTEM",   "DEBUG_PROGRAM", "DEBUG_PROCESS",
        "DEBUG_MODULE", "DEBUG_UNIT", "DEBUG_FUNCTION", "DEBUG_LINE",    "DEBUG",
    };
    return (size_t)level < G_N_ELEMENTS(names)
               ? g_strdup_printf("TRACE_%s (%d)", names[level], level)
               : NULL;
}

static void put_origin(line *self, const ctfconv_event_class *class)
{
    const ctfconv_trace *trace = class->stream_class->trace;
    if (self->style->fields & TEXT_FIELD_TRACE) {
        begin_header_part(self, "trace", "");
        put_trace_text(self, trace->name);
        put(self, self->has_header_names ? ", " : "");
    }
    const ctfconv_attribute *pid = ctfconv_trace_get(trace, "vpid");
    g_autofree char *pid_text =
        pid && !pid->text ? g_strdup_printf("(%" PRId64 ")", pid->number) : NULL;
    g_autofree char *level = describe_log_level(class->log_level);
    put_origin_part(self, TEXT_FIELD_HOSTNAME, "trace:hostname",
                    ctfconv_trace_get_text(trace, "hostname"));
    put_origin_part(self, TEXT_FIELD_DOMAIN, "trace:domain",
                    ctfconv_trace_get_text(trace, "domain"));
    put_origin_part(self, TEXT_FIELD_PROCNAME, "trace:procname",
                    ctfconv_trace_get_text(trace, "procname"));
    put_origin_part(self, TEXT_FIELD_VPID, "trace:vpid", pid_text);
    put_origin_part(self, TEXT_FIELD_LOG_LEVEL, "loglevel", level);
    put_origin_part(self, TEXT_FIELD_EMF, "model.emf.uri", class->emf_uri);
    put(self, self->has_origin && !self->has_header_names ? " " : "");
}

void text_compile_babeltrace(print_builder *builder, const ctfconv_event_class *class,
                             const void *style)
{
    const ctfconv_stream_class *stream_class = class->stream_class;
    line self = {.builder = builder, .style = style};
    self.has_header_names = self.style->names & TEXT_NAME_HEADER;

    if (stream_class->clock)
        put_time(&self);
    put_origin(&self, class);
    begin_header_part(&self, "name", "");
    put_coloured(&self, class->name ? EVENT_COLOUR : UNKNOWN_COLOUR,
                 ctfconv_event_class_name(class));
    put(&self, self.has_header_names ? ", " : ": ");

    self.needs_comma = false;
    print_mark packet = print_packet_begin(builder);
    put_scope(&self, "stream.packet.context", stream_class->packet_context, TEXT_NAME_CONTEXT);
    print_packet_end(builder, packet);
    put_scope(&self, "stream.event.context", stream_class->common_context, TEXT_NAME_CONTEXT);
    put_scope(&self, "event.context", class->specific_context, TEXT_NAME_CONTEXT);
    put_scope(&self, "event.fields", class->payload, TEXT_NAME_PAYLOAD);
    put(&self, "\n");
}
