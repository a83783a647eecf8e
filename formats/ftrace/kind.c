/* Gives each field of a format its type. Offsets and sizes are trusted over the C declarations. */
#include "formats/ftrace/kind.h"

#include "formats/ftrace/format.h"
#include "formats/ftrace/message.h"

#define INTEGER(bits, sign, shown_in) \
    (&(const ctfconv_type){ \
        .kind = CTFCONV_INTEGER, .size = (bits), .base = (shown_in), .is_signed = (sign)})

static const ctfconv_type text_type = {.kind = CTFCONV_STRING};

static const ctfconv_member common_members[] = {
    {"pid", INTEGER(32, true, 10)},
    {"comm", &text_type},
    {"flags", INTEGER(8, false, 16)},
    {"preempt_count", INTEGER(8, false, 10)},
};

const ctfconv_type ftrace_common_context = {.kind = CTFCONV_STRUCTURE,
                                            .members = common_members,
                                            .member_count = G_N_ELEMENTS(common_members)};

typedef struct {
    ctfconv_arena *arena;
    ftrace_kind *kind;
    GArray *fields, *members;
} draft;

ftrace_field ftrace_place_of(const struct tep_format_field *field)
{
    ftrace_field place = {(uint32_t)field->offset, (uint32_t)field->size};
    if (field->flags & TEP_FIELD_IS_DYNAMIC && (field->size == 2 || field->size == 4))
        place.placement = field->flags & TEP_FIELD_IS_RELATIVE ? FTRACE_RELATIVE : FTRACE_DYNAMIC;
    else if (field->size == 0)
        place.placement = FTRACE_REST;
    return place;
}

/* An array whose length isn't a plain number has only its C type to tell its elements' size. */
static unsigned size_of_type(const char *type, unsigned long_size)
{
    static const struct {
        const char *word;
        unsigned size; /* 0 for a long's */
    } words[] = {
        {"struct", 1}, {"*", 0},  {"long long", 8}, {"long", 0},  {"size_t", 0}, {"64", 8},
        {"32", 4},     {"16", 2}, {"8", 1},         {"short", 2}, {"int", 4},
    };
    g_autofree char *element = g_strndup(type, strcspn(type, "["));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strstr(element, words[i].word))
            return words[i].size ?: long_size;
    }
    return 1;
}

static unsigned size_of_elements(const struct tep_format_field *field, unsigned long_size)
{
    const char *length = strchr(field->type, '[');
    bool is_counted =
        field->arraylen && length && length[1 + strspn(length + 1, G_CSET_DIGITS)] == ']';
    unsigned size = is_counted ? field->elementsize : size_of_type(field->type, long_size);
    bool divides =
        field->flags & TEP_FIELD_IS_DYNAMIC || (size && (unsigned)field->size % size == 0);
    return ftrace_is_number_size(size) && divides ? size : 1;
}

static bool is_address(const struct tep_format_field *field)
{
    static const char *const names[] = {
        "ip",      "parent_ip",  "call_site",      "caller",       "func", "addr",
        "address", "__probe_ip", "__probe_ret_ip", "__probe_func", NULL};
    return field->flags & TEP_FIELD_IS_POINTER || g_strv_contains(names, field->name);
}

static const ctfconv_type *type_of(const draft *self, const ftrace_field *field, unsigned base)
{
    if (field->kind == CTFCONV_STRING)
        return &text_type;
    ctfconv_type *types = ctfconv_arena_new0(self->arena, ctfconv_type, 2);
    types[0] = *INTEGER((uint8_t)(8 * field->number_size), field->is_signed, (uint8_t)base);
    types[1] = (ctfconv_type){.kind = CTFCONV_ARRAY, .element = types};
    types[1].has_fixed_length = field->placement == FTRACE_INLINE;
    types[1].length = types[1].has_fixed_length ? field->size / MAX(field->number_size, 1u) : 0;
    return &types[field->kind == CTFCONV_ARRAY];
}

static void add_place(const draft *self, ftrace_field field)
{
    g_array_append_val(self->fields, field);
    uint64_t end = (uint64_t)field.offset + (field.placement == FTRACE_REST ? 0 : field.size);
    self->kind->least_size = (size_t)MAX(self->kind->least_size, MIN(end, UINT32_MAX));
}

static void add_field(const draft *self, const struct tep_format_field *from, const char *name)
{
    ftrace_field field = ftrace_place_of(from);
    /* A stack has as many addresses as it has, whatever its format declares. */
    if (self->kind->role == FTRACE_STACK && g_str_equal(name, "caller"))
        field.placement = FTRACE_REST;
    field.is_signed = from->flags & TEP_FIELD_IS_SIGNED;
    unsigned base = is_address(from) ? 16 : 10;

    if (field.placement == FTRACE_INLINE && !(from->flags & TEP_FIELD_IS_ARRAY) &&
        ftrace_is_number_size(field.size)) {
        field.kind = CTFCONV_INTEGER;
        field.number_size = (uint8_t)field.size;
    } else {
        field.number_size = (uint8_t)size_of_elements(from, self->kind->kernel->layout.long_size);
        field.kind =
            field.number_size == 1 && ftrace_is_text(from) ? CTFCONV_STRING : CTFCONV_ARRAY;
        field.is_signed &= field.number_size > 1 || strstr(from->type, "s8");
    }
    add_place(self, field);
    ctfconv_member member = {name, type_of(self, &field, base)};
    g_array_append_val(self->members, member);
}

/* Of the members that were added since the last call. */
static const ctfconv_type *make_structure(const draft *self)
{
    ctfconv_type *type = ctfconv_arena_new0(self->arena, ctfconv_type, 1);
    *type = (ctfconv_type){
        .kind = CTFCONV_STRUCTURE,
        .members = ctfconv_arena_copy(self->arena, self->members->data,
                                      self->members->len * sizeof(ctfconv_member)),
        .member_count = self->members->len,
    };
    g_array_set_size(self->members, 0);
    return type;
}

static bool add_common_field(const draft *self, const char *name, int size, bool is_signed)
{
    const struct tep_format_field *field = tep_find_common_field(self->kind->parsed, name);
    if (field && field->size == size)
        add_place(self, (ftrace_field){(uint32_t)field->offset, (uint32_t)size, FTRACE_INLINE,
                                       CTFCONV_INTEGER, (uint8_t)size, is_signed});
    return field && field->size == size;
}

/* Some kernels have more common fields, such as the depth of the big kernel lock. */
static const ctfconv_type *make_specific_context(const draft *self)
{
    static const char *const usual[] = {"common_type",          "common_pid",     "common_flags",
                                        "common_preempt_count", "common_padding", NULL};
    for (const struct tep_format_field *field = self->kind->parsed->format.common_fields; field;
         field = field->next) {
        if (!g_strv_contains(usual, field->name))
            add_field(self, field,
                      field->name + (g_str_has_prefix(field->name, "common_") ? 7 : 0));
    }
    return self->members->len ? make_structure(self) : NULL;
}

static bool has_fields(const struct tep_event *parsed, const char *const *names, int long_size)
{
    const struct tep_format_field *field = parsed->format.fields;
    for (; field && *names && g_str_equal(field->name, *names); field = field->next, names++) {
        bool is_arguments = g_str_equal(*names, "buf");
        if (field->size != (is_arguments ? 0 : long_size) ||
            (!is_arguments && field->flags & (TEP_FIELD_IS_ARRAY | TEP_FIELD_IS_DYNAMIC)))
            return false;
    }
    return !field && !*names;
}

static ftrace_role role_of(const struct tep_event *parsed, int long_size)
{
    static const char *const bprint[] = {"ip", "fmt", "buf", NULL}, *const bputs[] = {"ip", "str",
                                                                                      NULL};
    if (!g_str_equal(parsed->system, "ftrace"))
        return FTRACE_ORDINARY;
    if (g_str_equal(parsed->name, "kernel_stack"))
        return FTRACE_STACK;
    return has_fields(parsed, bprint, long_size)  ? FTRACE_BPRINT
           : has_fields(parsed, bputs, long_size) ? FTRACE_BPUTS
                                                  : FTRACE_ORDINARY;
}

/* Which thread meets a class first is chance, so the list is kept in the order of ids. */
static ctfconv_event_class *add_class(ctfconv_arena *arena, ctfconv_stream_class *parent,
                                      uint64_t id)
{
    ctfconv_event_class *class = ctfconv_event_class_new(arena, parent, id);
    ctfconv_event_class **all = (ctfconv_event_class **)parent->event_classes->pdata;
    for (guint i = parent->event_classes->len - 1; i > 0 && all[i - 1]->id > id; i--) {
        all[i] = all[i - 1];
        all[i - 1] = class;
    }
    return class;
}

const void *ftrace_make_kind(void *kernel, ctfconv_arena *arena, uint64_t id)
{
    ftrace_kernel *owner = kernel;
    struct tep_event *parsed = ftrace_parse_format(owner->recording, arena, id);
    if (!parsed)
        return NULL;
    ftrace_kind *kind = ctfconv_arena_new0(arena, ftrace_kind, 1);
    *kind = (ftrace_kind){{ftrace_compile_message},
                          owner,
                          parsed,
                          .role = role_of(parsed, (int)owner->layout.long_size)};
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(ftrace_field)),
                      members = g_array_new(false, false, sizeof(ctfconv_member));
    draft self = {arena, kind, fields, members};
    if (!add_common_field(&self, "common_pid", 4, true) ||
        !add_common_field(&self, "common_flags", 1, false) ||
        !add_common_field(&self, "common_preempt_count", 1, false))
        return NULL;

    ctfconv_event_class *class = add_class(arena, owner->stream_class, id);
    class->name = parsed->name;
    class->message = &kind->message;
    class->specific_context = make_specific_context(&self);
    guint context_count = fields->len;
    for (const struct tep_format_field *field = parsed->format.fields; field; field = field->next)
        add_field(&self, field, field->name);
    if (kind->role >= FTRACE_BPRINT)
        g_array_append_vals(members, &(ctfconv_member){"message", &text_type}, 1);
    class->payload = make_structure(&self);

    const ftrace_field *all = ctfconv_arena_copy(arena, fields->data, fields->len * sizeof *all);
    kind->class = class;
    kind->pid = all[0];
    kind->fields = all + 1;
    kind->field_count = fields->len - 1;
    kind->payload = all + context_count;
    return kind;
}
