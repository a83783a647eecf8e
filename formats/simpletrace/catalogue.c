/* Version 4 maps ids to names. Before it, an id is a position in the trace-events file. */
#include "formats/simpletrace/catalogue.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    const simpletrace_declaration *declaration; /* or NULL */
    const simpletrace_kind *declared, *kept;    /* made on first use */
    bool has_matched, has_been_blamed;
} entry;

struct simpletrace_catalogue {
    ctfconv_arena *arena;
    simpletrace_layout layout;
    bool needs_mappings;
    ctfconv_stream_class *stream_class;
    GHashTable *by_name; /* NULL without declarations */
    GPtrArray *by_id;    /* of entry, with gaps */
    GHashTable *by_signature;
    entry drop;
};

static const ctfconv_type hex_word = {.kind = CTFCONV_INTEGER, .size = 64, .base = 16};
static const ctfconv_type number = {.kind = CTFCONV_INTEGER, .size = 64, .base = 10};
static const ctfconv_type blob = {.kind = CTFCONV_BLOB};

static entry *set_entry(simpletrace_catalogue *self, uint64_t id, const char *name,
                        const simpletrace_declaration *declaration)
{
    if (id >= self->by_id->len)
        g_ptr_array_set_size(self->by_id, (int)id + 1);
    entry *added = ctfconv_arena_new0(self->arena, entry, 1);
    *added = (entry){name, declaration};
    return self->by_id->pdata[id] = added;
}

/*
 * Up to QEMU 0.15, `disable` meant "off at first", stood on nearly every line, and was numbered.
 * From 1.0 to 2.0 it wasn't numbered, and since then it is again.
 */
static bool numbers_disabled(simpletrace_version version, const GPtrArray *declarations)
{
    guint disabled = 0;
    for (guint i = 0; i < declarations->len; i++)
        disabled += ((const simpletrace_declaration *)declarations->pdata[i])->is_disabled;
    if (version == SIMPLETRACE_3 || version == SIMPLETRACE_4)
        return true;
    return version != SIMPLETRACE_2 && 2 * disabled > declarations->len;
}

static void add_declarations(simpletrace_catalogue *self, const GPtrArray *declarations)
{
    self->by_name = ctfconv_arena_names(self->arena);
    bool counts_all = numbers_disabled(self->layout.version, declarations);
    for (guint i = 0, id = 0; i < declarations->len; i++) {
        const simpletrace_declaration *declaration = declarations->pdata[i];
        if (!g_hash_table_contains(self->by_name, declaration->name))
            g_hash_table_insert(self->by_name, (void *)declaration->name, (void *)declaration);
        if (!self->needs_mappings && (counts_all || !declaration->is_disabled))
            set_entry(self, id++, declaration->name, declaration);
    }
}

simpletrace_catalogue *simpletrace_catalogue_new(ctfconv_arena *arena,
                                                 const simpletrace_header *header,
                                                 const GPtrArray *declarations,
                                                 ctfconv_stream_class *stream_class)
{
    static const ctfconv_member counts[] = {{"num_events_dropped", &number}, {"count", &number}};
    static const simpletrace_declaration drops[] = {{"Dropped_Event", &counts[0], 1},
                                                    {"dropped", &counts[1], 1}};
    const simpletrace_declaration *drop = &drops[header->layout.version == SIMPLETRACE_1];
    simpletrace_catalogue *self = ctfconv_arena_new0(arena, simpletrace_catalogue, 1);
    *self = (simpletrace_catalogue){
        .arena = arena,
        .layout = header->layout,
        .needs_mappings = simpletrace_names_events(header),
        .stream_class = stream_class,
        .by_id = ctfconv_arena_list(arena),
        .by_signature = ctfconv_arena_names(arena),
        .drop = {drop->name, drop, .has_matched = true},
    };
    if (declarations)
        add_declarations(self, declarations);
    return self;
}

bool simpletrace_catalogue_has_declarations(const simpletrace_catalogue *self)
{
    return self->by_name;
}

static entry *entry_of(simpletrace_catalogue *self, uint64_t id)
{
    return id < self->by_id->len          ? self->by_id->pdata[id]
           : id == SIMPLETRACE_DROPPED_ID ? &self->drop
                                          : NULL;
}

bool simpletrace_catalogue_knows(simpletrace_catalogue *self, uint64_t id)
{
    return entry_of(self, id);
}

void simpletrace_catalogue_map(simpletrace_catalogue *self, const simpletrace_record *mapping)
{
    g_autofree char *name = g_strndup((const char *)mapping->arguments, mapping->argument_size);
    const entry *old = entry_of(self, mapping->id);
    if (!old || !g_str_equal(old->name, name))
        set_entry(self, mapping->id, ctfconv_arena_string(self->arena, name),
                  self->by_name ? g_hash_table_lookup(self->by_name, name) : NULL);
}

/* Version 1 stores a string's address. */
static const ctfconv_type *make_payload(simpletrace_catalogue *self,
                                        const simpletrace_declaration *declaration, bool is_widened)
{
    size_t count = declaration->argument_count;
    ctfconv_member *members = ctfconv_arena_new0(self->arena, ctfconv_member, count);
    ctfconv_type *types = ctfconv_arena_new0(self->arena, ctfconv_type, count + 1);
    for (size_t i = 0; i < count; i++) {
        const ctfconv_type *declared = declaration->arguments[i].type;
        types[i] = declared->kind == CTFCONV_STRING && self->layout.version == SIMPLETRACE_1
                       ? hex_word
                       : *declared;
        types[i].size = is_widened ? 64 : types[i].size;
        members[i] = (ctfconv_member){declaration->arguments[i].name, &types[i]};
    }
    types[count] =
        (ctfconv_type){.kind = CTFCONV_STRUCTURE, .members = members, .member_count = count};
    return &types[count];
}

static simpletrace_kind *make_kind(simpletrace_catalogue *self,
                                   const simpletrace_declaration *declaration)
{
    simpletrace_kind *kind = ctfconv_arena_new0(self->arena, simpletrace_kind, 1);
    for (int reading = 0; reading < SIMPLETRACE_READINGS; reading++) {
        ctfconv_event_class *class = ctfconv_event_class_new(
            self->arena, self->stream_class, self->stream_class->event_classes->len);
        class->name = declaration->name;
        class->format = declaration->format;
        class->payload = make_payload(self, declaration, reading == SIMPLETRACE_WIDENED);
        class->word_size = reading == SIMPLETRACE_NARROW_HOST ? 32 : 0;
        kind->classes[reading] = class;
    }
    kind->arguments = kind->classes[SIMPLETRACE_AS_DECLARED]->payload->members;
    kind->argument_count = declaration->argument_count;
    kind->is_drop = declaration == self->drop.declaration;
    simpletrace_group *group =
        ctfconv_arena_new0(self->arena, simpletrace_group, kind->argument_count + 1);
    simpletrace_range *range =
        ctfconv_arena_new0(self->arena, simpletrace_range, kind->argument_count);
    kind->groups = group;
    kind->ranges = range;
    for (size_t i = 0; i < kind->argument_count; i++) {
        const ctfconv_type *type = kind->arguments[i].type;
        if (type->kind != CTFCONV_INTEGER || self->layout.version == SIMPLETRACE_RFC) {
            group++->sized = type;
        } else {
            group->words++;
            *range++ = (simpletrace_range){(uint64_t)type->is_signed << (type->size - 1),
                                           ~low_bits(type->size)};
        }
    }
    const simpletrace_group *first = kind->groups;
    bool has_string = group == first + 1 && first->sized->kind == CTFCONV_STRING &&
                      self->layout.version != SIMPLETRACE_RFC;
    kind->usual_size = group == first || has_string ? 8 * kind->argument_count - 4 * has_string
                                                    : UINT64_C(1) << 32;
    kind->count_at = 8 * first->words;
    kind->count_mask = has_string ? UINT32_MAX : 0;
    return kind;
}

static bool is_integer_size(size_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/* Whether the arguments take exactly the record's bytes. In version 1, the rest must be zeros. */
static bool matches(simpletrace_layout layout, const simpletrace_kind *kind,
                    const simpletrace_record *record)
{
    uint32_t count =
        load_32(record->arguments + MIN(kind->count_at, record->argument_size), layout.big_endian);
    if (G_LIKELY(record->argument_size == kind->usual_size + (count & kind->count_mask)))
        return true;
    const uint8_t *at = record->arguments, *end = at + record->argument_size;
    for (const simpletrace_group *group = kind->groups;; group++) {
        if (8 * (size_t)group->words > (size_t)(end - at))
            return false;
        at += 8 * group->words;
        if (!group->sized)
            break;
        size_t size;
        if (!simpletrace_next_argument(layout, group->sized->kind, &at, end, &size) ||
            (group->sized->kind == CTFCONV_INTEGER && !is_integer_size(size)))
            return false;
    }
    while (layout.version == SIMPLETRACE_1 && at < end && (*at == 0 || kind->is_drop))
        at++;
    return at == end;
}

const simpletrace_kind *simpletrace_catalogue_find(simpletrace_catalogue *self,
                                                   const simpletrace_record *record)
{
    entry *found = entry_of(self, record->id);
    if (G_UNLIKELY(!found || !found->declaration))
        return NULL;
    if (G_UNLIKELY(!found->declared))
        found->declared = make_kind(self, found->declaration);
    if (G_UNLIKELY(!matches(self->layout, found->declared, record)))
        return NULL;
    found->has_matched = true;
    return found->declared;
}

/* The first proposal gives each argument's size, so each run of sizes has a kind of its own. */
static const simpletrace_kind *keep_sized(simpletrace_catalogue *self, const char *name,
                                          const simpletrace_record *record)
{
    g_autoptr(GString) signature = g_string_new(NULL);
    const uint8_t *at = record->arguments, *end = at + record->argument_size;
    for (size_t size; simpletrace_next_argument(self->layout, CTFCONV_BLOB, &at, end, &size);)
        g_string_append_c(signature, is_integer_size(size) ? 'i' : 'b');
    size_t count = signature->len;
    g_string_append_printf(signature, " %s", name);
    const simpletrace_kind *kind = g_hash_table_lookup(self->by_signature, signature->str);
    if (kind)
        return kind;

    ctfconv_member *arguments = ctfconv_arena_new0(self->arena, ctfconv_member, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] = (ctfconv_member){ctfconv_arena_printf(self->arena, "arg%zu", i),
                                        signature->str[i] == 'i' ? &number : &blob};
    kind = make_kind(self, &(simpletrace_declaration){name, arguments, count});
    g_hash_table_insert(self->by_signature, ctfconv_arena_string(self->arena, signature->str),
                        (void *)kind);
    return kind;
}

static char *describe_fault(const simpletrace_catalogue *self, const entry *found,
                            const simpletrace_record *record)
{
    const simpletrace_declaration *declaration = found->declaration;
    const char *doubt =
        self->layout.version == SIMPLETRACE_4 ? "" : ", and other events may be misnamed";
    if (!declaration)
        return g_strdup_printf(
            "%s is not in the trace-events file; its arguments are kept as bytes%s", found->name,
            doubt);
    return g_strdup_printf("%s has %" PRIu32 " bytes of arguments, which don't match the %zu that "
                           "%s:%u declares; they are kept as bytes%s",
                           found->name, record->argument_size, declaration->argument_count,
                           declaration->path, declaration->line, doubt);
}

bool simpletrace_catalogue_would_blame(simpletrace_catalogue *self,
                                       const simpletrace_record *record)
{
    const entry *found = entry_of(self, record->id);
    return self->by_name && (!found || !found->has_been_blamed);
}

const simpletrace_kind *simpletrace_catalogue_keep(simpletrace_catalogue *self,
                                                   const simpletrace_record *record, char **fault)
{
    static const ctfconv_member as_bytes = {"arguments", &blob};
    entry *found = entry_of(self, record->id);
    if (!found && !self->needs_mappings)
        found = set_entry(self, record->id,
                          ctfconv_arena_printf(self->arena, "event_%" PRIu64, record->id), NULL);
    if (!found || found->has_matched)
        return NULL;
    if (simpletrace_catalogue_would_blame(self, record))
        *fault = describe_fault(self, found, record);
    found->has_been_blamed = true;

    if (self->layout.version == SIMPLETRACE_RFC)
        return keep_sized(self, found->name, record);
    if (!found->kept)
        found->kept = make_kind(self, &(simpletrace_declaration){found->name, &as_bytes, 1});
    return found->kept;
}
