/* The tracer's own events tell what each process has loaded. */
#include "lib/transform/debug_info.h"
#include <ctfconv/value.h>

#include "lib/model/path.h"
#include "lib/transform/memory_map.h"

#define MEMBER "debug_info"

typedef struct kind kind;

typedef struct {
    debug_info *owner;
    const ctfconv_event *event;
    GArray *regions;
} news;

struct kind {
    const ctfconv_type *context; /* as the input made it; NULL if the class gets no member */
    model_path address, process;
    void (*learn)(const news *self); /* or NULL */
};

enum { RECENT_PROCESSES = 64, LONGEST_BUILD_ID = 256 };

typedef struct {
    const ctfconv_trace *trace;
    uint64_t id;
    GArray *regions;
} process;

struct debug_info {
    ctfconv_arena *arena;
    memory_maps *maps;
    GHashTable *contexts; /* stream class -> its first one */
    process recent[RECENT_PROCESSES];
};

bool debug_info_is_wanted(const ctfconv_settings *settings)
{
    return ctfconv_settings_has(settings, "debug-info") ||
           ctfconv_settings_has(settings, "debug-info-dir") ||
           ctfconv_settings_has(settings, "debug-info-full-path") ||
           ctfconv_settings_has(settings, "debug-info-target-prefix");
}

debug_info *debug_info_new(const ctfconv_settings *settings G_GNUC_UNUSED,
                           GError **error G_GNUC_UNUSED)
{
#ifdef HAVE_LIBDW
    ctfconv_arena *arena = ctfconv_arena_new();
    debug_info *self = ctfconv_arena_new0(arena, debug_info, 1);
    self->arena = arena;
    self->maps = memory_maps_new(arena, settings);
    self->contexts = ctfconv_arena_table(arena, NULL, NULL);
    return self;
#else
    g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION,
                "--debug-info: ctfconv was built without libdw");
    return NULL;
#endif
}

void debug_info_free(debug_info *self)
{
    ctfconv_arena_free(self->arena);
}

static bool has_integer(const ctfconv_event_class *class, const char *name)
{
    const ctfconv_type *type = model_find_member(class, CTFCONV_COMMON_CONTEXT, name).type;
    return type && type->kind == CTFCONV_INTEGER;
}

static void extend_class(debug_info *self, ctfconv_stream_class *class)
{
    static const ctfconv_type text = {.kind = CTFCONV_STRING};
    static const ctfconv_member texts[] = {{"bin", &text}, {"func", &text}, {"src", &text}};
    static const ctfconv_type added = {
        .kind = CTFCONV_STRUCTURE, .members = texts, .member_count = G_N_ELEMENTS(texts)};
    const ctfconv_event_class any = {class};
    const ctfconv_type *old = class->common_context;
    if (!has_integer(&any, "ip") || !has_integer(&any, "vpid") ||
        model_find_member(&any, CTFCONV_COMMON_CONTEXT, MEMBER).type)
        return;
    ctfconv_member *members =
        ctfconv_arena_new0(self->arena, ctfconv_member, old->member_count + 1);
    memcpy(members, old->members, old->member_count * sizeof *members);
    members[old->member_count] = (ctfconv_member){MEMBER, &added};
    ctfconv_type *context = ctfconv_arena_copy(self->arena, old, sizeof *old);
    context->members = members;
    context->member_count++;
    class->common_context = context;
    g_hash_table_insert(self->contexts, class, (void *)old);
}

bool debug_info_extend(debug_info *self, const GPtrArray *traces)
{
    for (guint t = 0; t < traces->len; t++) {
        const GPtrArray *classes = ((const ctfconv_trace *)traces->pdata[t])->stream_classes;
        for (guint i = 0; i < classes->len; i++)
            extend_class(self, classes->pdata[i]);
    }
    return g_hash_table_size(self->contexts) > 0;
}

/* These events are few, so their fields are found by name. */
static ctfconv_value field_of(const news *self, const char *name)
{
    return ctfconv_value_member(ctfconv_event_scope(self->event, CTFCONV_PAYLOAD), name);
}

static uint64_t number_of(const news *self, const char *name)
{
    return (uint64_t)ctfconv_value_integer(field_of(self, name));
}

static const char *text_of(const news *self, const char *name)
{
    size_t length;
    const char *text = ctfconv_value_bytes(field_of(self, name), &length);
    return text ? memory_keep(self->owner->maps, text, length) : NULL;
}

/* The one at the event's `baddr`, or NULL. */
static memory_region *region_of(const news *self)
{
    uint64_t base = number_of(self, "baddr");
    for (guint i = 0; i < self->regions->len; i++) {
        if (g_array_index(self->regions, memory_region, i).base == base)
            return &g_array_index(self->regions, memory_region, i);
    }
    return NULL;
}

static void learn_start(const news *self)
{
    g_array_set_size(self->regions, 0);
}

static void learn_load(const news *self)
{
    memory_region region = {number_of(self, "baddr"),
                            number_of(self, "memsz"),
                            !field_of(self, "is_pic").type || number_of(self, "is_pic"),
                            {text_of(self, "path")}};
    if (region.size && region.name.path && !region_of(self))
        g_array_append_val(self->regions, region);
}

static void learn_unload(const news *self)
{
    const memory_region *region = region_of(self);
    if (region)
        g_array_remove_index_fast(
            self->regions, (guint)(region - (const memory_region *)(void *)self->regions->data));
}

static void learn_build_id(const news *self)
{
    memory_region *region = region_of(self);
    ctfconv_value id = field_of(self, "build_id");
    size_t length;
    const char *blob = ctfconv_value_bytes(id, &length);
    if (!region || !id.type)
        return;
    g_autoptr(GString) digits = g_string_new(NULL);
    for (size_t i = 0; i < (blob ? length : MIN(ctfconv_value_count(id), LONGEST_BUILD_ID)); i++)
        g_string_append_printf(
            digits, "%02x",
            (uint8_t)(blob ? blob[i] : ctfconv_value_integer(ctfconv_value_part(id, i))));
    region->name.build_id = memory_keep(self->owner->maps, digits->str, digits->len);
    /* babeltrace2 heeds only the ids of a state dump, and names no binary that fails one. */
    region->needs_its_file |= g_str_has_prefix(self->event->class->name, "lttng_ust_statedump:");
    region->names = NULL;
}

static void learn_debug_link(const news *self)
{
    memory_region *region = region_of(self);
    if (!region)
        return;
    region->name.debug_link = text_of(self, "filename");
    region->name.link_checksum = (uint32_t)number_of(self, "crc");
    region->names = NULL;
}

static const kind *make_kind(debug_info *self, const ctfconv_event_class *class)
{
    static const struct {
        const char *ending;
        void (*learn)(const news *);
    } lessons[] = {
        {"statedump:start", learn_start},  {"statedump:bin_info", learn_load},
        {"dl:dlopen", learn_load},         {"lib:load", learn_load},
        {"lib:unload", learn_unload},      {":build_id", learn_build_id},
        {":debug_link", learn_debug_link},
    };
    kind *made = ctfconv_arena_new0(self->arena, kind, 1);
    made->context = g_hash_table_lookup(self->contexts, class->stream_class);
    made->address = model_path_new(self->arena, class,
                                   model_find_member(class, CTFCONV_COMMON_CONTEXT, "ip"), NULL, 0);
    made->process = model_path_new(
        self->arena, class, model_find_member(class, CTFCONV_COMMON_CONTEXT, "vpid"), NULL, 0);
    const char *name = ctfconv_event_class_name(class);
    for (size_t i = 0; i < G_N_ELEMENTS(lessons) && g_str_has_prefix(name, "lttng_ust_"); i++)
        made->learn = g_str_has_suffix(name, lessons[i].ending) ? lessons[i].learn : made->learn;
    ctfconv_event_class_set_memo(class, CTFCONV_MEMO_TRANSFORM, made);
    return made;
}

static GArray *find_regions(debug_info *self, const ctfconv_trace *trace, uint64_t id)
{
    process *recent = &self->recent[id % RECENT_PROCESSES];
    if (recent->trace != trace || recent->id != id)
        *recent = (process){trace, id, memory_of(self->maps, trace, id)};
    return recent->regions;
}

/* Returns the gap that it leaves for the member. */
static ctfconv_slot *widen(ctfconv_event *event, const ctfconv_type *context, ctfconv_arena *arena)
{
    const ctfconv_slot *old = event->values, *middle = model_pass_over(context, 1, old);
    const ctfconv_slot *end = model_pass_over(
        event->class->payload, 1, model_pass_over(event->class->specific_context, 1, middle));
    ctfconv_slot *values =
        ctfconv_arena_new0(arena, ctfconv_slot,
                           (size_t)(end - old) + MEMORY_NAME_SLOTS + CTFCONV_PADDING / sizeof *old);
    ctfconv_slot *gap = mempcpy(values, old, (size_t)(middle - old) * sizeof *old);
    memcpy(gap + MEMORY_NAME_SLOTS, middle, (size_t)(end - middle) * sizeof *old);
    event->values = values;
    return gap;
}

void debug_info_apply(debug_info *self, ctfconv_chunk *chunk, ctfconv_arena *arena)
{
    for (size_t i = 0; i < chunk->event_count; i++) {
        ctfconv_event *event = (ctfconv_event *)chunk->events[i];
        const kind *known = ctfconv_event_class_memo(event->class, CTFCONV_MEMO_TRANSFORM)
                                ?: make_kind(self, event->class);
        if (!known->context)
            continue;
        ctfconv_slot *gap = widen(event, known->context, arena);
        GArray *regions = find_regions(self, event->class->stream_class->trace,
                                       model_follow(&known->process, event)->bits);
        if (G_UNLIKELY(known->learn))
            known->learn(&(news){self, event, regions});
        memcpy(gap, memory_name(self->maps, regions, model_follow(&known->address, event)->bits),
               MEMORY_NAME_SLOTS * sizeof *gap);
    }
}
