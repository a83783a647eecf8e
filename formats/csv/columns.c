/* Structures, variants and short arrays are flattened. Any other array is one cell of JSON. */
#include "formats/csv/columns.h"

#include "lib/model/lookup.h"
#include "lib/print/json.h"

enum { MOST_ARRAY_COLUMNS = 16, JSON_MARK = 1 };

typedef struct {
    print_builder *builder;
    const csv_style *style;
    ctfconv_arena *arena;
    GString *header;
    GHashTable *taken;
} row;

/* Given the columns of each element. */
static bool is_spread(const ctfconv_type *array, size_t each)
{
    return array->has_fixed_length && array->length <= MOST_ARRAY_COLUMNS &&
           array->length * each > 0 && array->length * each <= MOST_ARRAY_COLUMNS;
}

static size_t count_columns(const ctfconv_type *type)
{
    if (type->kind < CTFCONV_STRUCTURE)
        return 1 + (type->kind <= CTFCONV_BIT_MAP && type->mapping_count);
    if (type->element) {
        size_t each = count_columns(type->element);
        return type->kind == CTFCONV_OPTIONAL ? each
               : is_spread(type, each)        ? (size_t)type->length * each
                                              : 1;
    }
    size_t count = 0;
    for (size_t i = 0; i < type->member_count; i++)
        count += count_columns(type->members[i].type);
    return count;
}

static const char *guarded(const row *self, const char *text)
{
    return self->style->guards && escape_is_formula(text, strlen(text))
               ? ctfconv_arena_printf(self->arena, "'%s", text)
               : text;
}

static void begin_column(const row *self, const char *name)
{
    while (g_hash_table_contains(self->taken, name))
        name = ctfconv_arena_printf(self->arena, "%s_", name);
    g_autofree char *escaped = escape_string(guarded(self, name), self->style->escape);
    const char *comma = g_hash_table_size(self->taken) ? "," : "";
    const char *quote =
        name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.[]")] ? "\"" : "";
    g_string_append_printf(self->header, "%s%s%s%s", comma, quote, escaped, quote);
    g_hash_table_add(self->taken, (void *)name);
    print_literal(self->builder, comma);
}

static void put_blanks(const row *self, size_t count)
{
    while (count-- > 0)
        print_literal(self->builder, ",");
}

static void put_labels(const row *self, const ctfconv_type *type)
{
    ctfconv_arena *lasting = print_builder_arena(self->builder);
    ctfconv_type *copy = ctfconv_arena_copy(lasting, type, sizeof *type);
    ctfconv_mapping *mappings =
        ctfconv_arena_copy(lasting, type->mappings, type->mapping_count * sizeof *mappings);
    for (size_t i = 0; i < type->mapping_count; i++)
        mappings[i].label = ctfconv_arena_string(lasting, guarded(self, mappings[i].label));
    copy->mappings = mappings;
    print_labels_of(self->builder, copy,
                    &(print_label_style){self->style->escape, "", "\"", "\"", "\"", "|", "\""});
}

static void put_cell(const row *self, const ctfconv_type *type)
{
    print_builder *builder = self->builder;
    if (type->kind == CTFCONV_STRING) {
        print_literal(builder, "\"");
        if (self->style->guards)
            print_add(builder, PRINT_GUARD, 0);
        print_add(builder, PRINT_STRING, self->style->escape);
        print_literal(builder, "\"");
    } else if (type->kind == CTFCONV_BLOB) {
        /* Bare digits would be read as a number. */
        print_literal(builder, "0x");
        print_add(builder, PRINT_BLOB, 0);
    } else if (type->kind == CTFCONV_ARRAY) {
        print_literal(builder, "\"");
        print_hole(builder, PRINT_MARK, JSON_MARK, 0);
        print_json_value(builder, type);
        if (type->element->kind != CTFCONV_INTEGER)
            print_hole(builder, PRINT_REQUOTE, JSON_MARK, 0);
        print_literal(builder, "\"");
    } else if (type->kind <= CTFCONV_BIT_MAP) {
        print_add(builder, PRINT_DECIMAL, type->is_signed);
    } else {
        print_json_value(builder, type);
    }
}

static void put_value(const row *self, const ctfconv_type *type, const char *name);

/* The columns of the options that weren't chosen are empty. */
static void put_choice(const row *self, const ctfconv_type *type, const char *name)
{
    size_t count = type->element ? 2 : type->member_count, before = 0, after = count_columns(type);
    print_mark choice = print_choice_begin(self->builder, count);
    for (size_t i = 0; i < count; i++) {
        const ctfconv_type *option = !type->element ? type->members[i].type
                                     : i            ? type->element
                                                    : NULL;
        size_t own = option ? count_columns(option) : 0;
        print_option_begin(self->builder, choice, i);
        put_blanks(self, before);
        if (option)
            put_value(self, option,
                      type->element ? name
                                    : ctfconv_arena_printf(self->arena, "%s.%s", name,
                                                           type->members[i].name));
        put_blanks(self, after -= own);
        before += own;
    }
    print_choice_end(self->builder, choice, count);
}

static void put_value(const row *self, const ctfconv_type *type, const char *name)
{
    if (type->kind == CTFCONV_VARIANT || type->kind == CTFCONV_OPTIONAL) {
        put_choice(self, type, name);
    } else if (type->kind == CTFCONV_STRUCTURE) {
        if (type->member_count == 0)
            print_skip(self->builder, type);
        for (size_t i = 0; i < type->member_count; i++)
            put_value(self, type->members[i].type,
                      ctfconv_arena_printf(self->arena, "%s.%s", name, type->members[i].name));
    } else if (type->kind == CTFCONV_ARRAY && is_spread(type, count_columns(type->element))) {
        print_skip(self->builder, &(ctfconv_type){.kind = CTFCONV_INTEGER});
        for (unsigned i = 0; i < type->length; i++)
            put_value(self, type->element, ctfconv_arena_printf(self->arena, "%s[%u]", name, i));
    } else {
        begin_column(self, name);
        if (type->kind <= CTFCONV_BIT_MAP && type->mapping_count) {
            put_labels(self, type);
            begin_column(self, ctfconv_arena_printf(self->arena, "%s.value", name));
        }
        put_cell(self, type);
    }
}

/* A plain name means the same field as in --where: the innermost scope's. */
static void put_scope(const row *self, const ctfconv_event_class *class, ctfconv_scope scope)
{
    const ctfconv_type *type = ctfconv_event_class_scope(class, scope);
    if (type && type->member_count == 0)
        print_skip(self->builder, type);
    for (size_t i = 0; type && i < type->member_count; i++) {
        const char *name = type->members[i].name;
        bool is_hidden = g_str_equal(name, "ts") || g_str_equal(name, "stream") ||
                         model_is_hidden(class, scope, name);
        put_value(self, type->members[i].type,
                  is_hidden
                      ? ctfconv_arena_printf(self->arena, "%s.%s", model_scope_name(scope), name)
                      : name);
    }
}

static void fetch_stream_name(const print_hook *self G_GNUC_UNUSED, const ctfconv_event *event,
                              ctfconv_slot *values)
{
    values[0].bytes = event->packet->stream->name;
    values[1].bits = event->packet->stream->name_length;
}

char *csv_compile_row(print_builder *builder, const ctfconv_event_class *class,
                      const csv_style *style)
{
    static const print_hook stream_name = {fetch_stream_name};
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    row self = {builder, style, arena, g_string_new(NULL), ctfconv_arena_names(arena)};
    begin_column(&self, "ts");
    if (class->stream_class->clock)
        print_timestamp(builder, style->time, "");

    begin_column(&self, "stream");
    print_mark packet = print_packet_begin(builder);
    print_call(builder, &stream_name);
    put_cell(&self, &(ctfconv_type){.kind = CTFCONV_STRING});
    if (class->stream_class->packet_context)
        print_seek_member(builder, class, CTFCONV_PACKET_CONTEXT, 0);
    put_scope(&self, class, CTFCONV_PACKET_CONTEXT);
    print_packet_end(builder, packet);

    for (ctfconv_scope scope = CTFCONV_COMMON_CONTEXT; scope < CTFCONV_SCOPE_COUNT; scope++)
        put_scope(&self, class, scope);
    print_literal(builder, "\r\n");
    return g_string_free(g_string_append(self.header, "\r\n"), false);
}
