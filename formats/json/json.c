/* JSON Lines: {"ts":...,"name":...,"stream":...,"packet":{...},"context":{...},"fields":{...}} */
#include "lib/print/printer.h"

#include <ctfconv/format.h>

enum { TIME_NS, TIME_ISO, TIME_RELATIVE };

static void put_value(print_builder *builder, const ctfconv_type *type);

static void put_quoted(print_builder *builder, const char *text)
{
    print_literal(builder, "\"");
    print_escaped(builder, text, ESCAPE_JSON);
    print_literal(builder, "\"");
}

/* A parser would drop one of two members with the same key, so the later key gets underscores. */
static void put_key(print_builder *builder, const char *name, GHashTable *taken)
{
    GString *key = g_string_new(NULL);
    g_autofree char *escaped = escape_string(name, ESCAPE_JSON);
    for (g_string_assign(key, escaped); g_hash_table_contains(taken, key->str);)
        g_string_append_c(key, '_');
    print_literal(builder, g_hash_table_size(taken) ? ",\"" : "\"");
    print_literal(builder, key->str);
    print_literal(builder, "\":");
    g_hash_table_add(taken, g_string_free(key, false));
}

/* One object with the members of both structures, either of which may be NULL. */
static void put_object(print_builder *builder, const ctfconv_type *first,
                       const ctfconv_type *second)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const ctfconv_type *structures[] = {first, second};
    print_literal(builder, "{");
    for (size_t s = 0; s < G_N_ELEMENTS(structures); s++) {
        const ctfconv_type *type = structures[s];
        if (type && type->member_count == 0)
            print_skip(builder, type);
        for (size_t i = 0; type && i < type->member_count; i++) {
            put_key(builder, type->members[i].name, taken);
            put_value(builder, type->members[i].type);
        }
    }
    print_literal(builder, "}");
}

static void put_integer(print_builder *builder, const ctfconv_type *type)
{
    static const print_label_style labels = {
        .escape = ESCAPE_JSON,
        .none = "null",
        .before = "\"",
        .after = "\"",
        .open = "\"",
        .separator = "|",
        .close = "\"",
    };
    if (type->mapping_count == 0) {
        print_add(builder, PRINT_DECIMAL, type->is_signed);
        return;
    }
    print_literal(builder, "{\"label\":");
    print_labels_of(builder, type, &labels);
    print_literal(builder, ",\"value\":");
    print_add(builder, PRINT_DECIMAL, type->is_signed);
    print_literal(builder, "}");
}

static void put_array(print_builder *builder, const ctfconv_type *type)
{
    print_literal(builder, "[");
    print_mark array = print_array_begin(builder);
    put_value(builder, type->element);
    print_array_end(builder, array, ',');
    print_literal(builder, "]");
}

static void put_variant(print_builder *builder, const ctfconv_type *type)
{
    print_literal(builder, "{");
    print_mark choice = print_choice_begin(builder, type->member_count);
    for (size_t i = 0; i < type->member_count; i++) {
        print_option_begin(builder, choice, i);
        put_quoted(builder, type->members[i].name);
        print_literal(builder, ":");
        put_value(builder, type->members[i].type);
    }
    print_choice_end(builder, choice, type->member_count);
    print_literal(builder, "}");
}

static void put_optional(print_builder *builder, const ctfconv_type *type)
{
    print_mark choice = print_choice_begin(builder, 2);
    print_option_begin(builder, choice, 0);
    print_literal(builder, "null");
    print_option_begin(builder, choice, 1);
    put_value(builder, type->element);
    print_choice_end(builder, choice, 2);
}

static void put_in_quotes(print_builder *builder, print_action action, unsigned style)
{
    print_literal(builder, "\"");
    print_add(builder, action, style);
    print_literal(builder, "\"");
}

static void put_value(print_builder *builder, const ctfconv_type *type)
{
    switch (type->kind) {
    case CTFCONV_INTEGER:
    case CTFCONV_ENUMERATION:
    case CTFCONV_BIT_MAP:
        put_integer(builder, type);
        break;
    case CTFCONV_BOOLEAN:
        print_boolean(builder);
        break;
    case CTFCONV_OPTIONAL:
        put_optional(builder, type);
        break;
    case CTFCONV_FLOAT:
        print_float(builder, type, true);
        break;
    case CTFCONV_STRING:
        put_in_quotes(builder, PRINT_STRING, ESCAPE_JSON);
        break;
    case CTFCONV_BLOB:
        put_in_quotes(builder, PRINT_BLOB, 0);
        break;
    case CTFCONV_STRUCTURE:
        put_object(builder, type, NULL);
        break;
    case CTFCONV_ARRAY:
        put_array(builder, type);
        break;
    case CTFCONV_VARIANT:
        put_variant(builder, type);
        break;
    }
}

static void put_time(print_builder *builder, unsigned time)
{
    if (time == TIME_RELATIVE) {
        print_add(builder, PRINT_ELAPSED, 0);
    } else if (time == TIME_ISO) {
        print_literal(builder, "\"");
        print_time(builder, (times_style){TIMES_ISO, true});
        print_literal(builder, "Z\"");
    } else {
        print_time(builder, (times_style){TIMES_NANOSECONDS, true});
    }
}

static void compile(print_builder *builder, const ctfconv_event_class *class, const void *time)
{
    const ctfconv_stream_class *stream_class = class->stream_class;
    print_literal(builder, "{\"ts\":");
    if (stream_class->clock)
        put_time(builder, *(const unsigned *)time);
    else
        print_literal(builder, "null");
    print_literal(builder, ",\"name\":");
    put_quoted(builder, class->name ?: "<unknown>");
    print_literal(builder, ",\"stream\":");

    print_mark packet = print_packet_begin(builder);
    put_in_quotes(builder, PRINT_STREAM_NAME, ESCAPE_JSON);
    print_literal(builder, ",\"packet\":");
    put_object(builder, stream_class->packet_context, NULL);
    print_packet_end(builder, packet);

    print_literal(builder, ",\"context\":");
    put_object(builder, stream_class->common_context, class->specific_context);
    print_literal(builder, ",\"fields\":");
    put_object(builder, class->payload, NULL);
    print_literal(builder, "}\n");
}

static const ctfconv_option options[] = {
    {"time", 0, "FORM", "ns (the default), iso, or relative: nanoseconds since the first event"},
    {0},
};

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    static const char *const forms[] = {"ns", "iso", "relative", NULL};
    unsigned time = TIME_NS;
    if (!ctfconv_settings_get_choice(setup->settings, "time", forms, &time, error))
        return NULL;
    return printer_new(compile, &time, sizeof time);
}

const ctfconv_format json_format = {
    .name = "json",
    .summary = "JSON Lines: an object for each event",
    .output = &(const ctfconv_output){.options = options,
                                      .open = open_output,
                                      .close = printer_free,
                                      .encode = printer_encode},
};
