/* doc/outputs.md says what each kind of value becomes. */
#include "lib/print/json.h"

void print_json_text(print_builder *builder, const char *text)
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

void print_json_object(print_builder *builder, const ctfconv_type *first,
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
            print_json_value(builder, type->members[i].type);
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
    print_json_value(builder, type->element);
    print_array_end(builder, array, ',');
    print_literal(builder, "]");
}

static void put_variant(print_builder *builder, const ctfconv_type *type)
{
    print_literal(builder, "{");
    print_mark choice = print_choice_begin(builder, type->member_count);
    for (size_t i = 0; i < type->member_count; i++) {
        print_option_begin(builder, choice, i);
        print_json_text(builder, type->members[i].name);
        print_literal(builder, ":");
        print_json_value(builder, type->members[i].type);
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
    print_json_value(builder, type->element);
    print_choice_end(builder, choice, 2);
}

void print_json_quoted(print_builder *builder, print_action action, unsigned style)
{
    print_literal(builder, "\"");
    print_add(builder, action, style);
    print_literal(builder, "\"");
}

void print_json_value(print_builder *builder, const ctfconv_type *type)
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
        print_json_quoted(builder, PRINT_STRING, ESCAPE_JSON);
        break;
    case CTFCONV_BLOB:
        print_json_quoted(builder, PRINT_BLOB, 0);
        break;
    case CTFCONV_STRUCTURE:
        print_json_object(builder, type, NULL);
        break;
    case CTFCONV_ARRAY:
        put_array(builder, type);
        break;
    case CTFCONV_VARIANT:
        put_variant(builder, type);
        break;
    }
}
