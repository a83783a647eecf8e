/* Processes share what is worked out for a binary, which is kept by link-time address. */
#include "lib/transform/memory_map.h"

#include "lib/print/template.h"

#include <inttypes.h>

struct memory_maps {
    ctfconv_arena *arena;
    const char *debug_folder, *prefix;
    bool shows_paths;
    GHashTable *processes; /* "TRACE PROCESS" -> GArray */
    GHashTable *binaries;  /* all that tells one apart -> symbols_cache */
    GStringChunk *texts;
    ctfconv_slot nothing[MEMORY_NAME_SLOTS];
};

typedef struct {
    const memory_maps *maps;
    memory_region region; /* but for its place */
    symbols_binary *binary;
} namer;

static void set_text(ctfconv_arena *arena, ctfconv_slot *slots, const char *text)
{
    slots[0].bytes = printf_padded_copy(arena, text);
    slots[1].bits = strlen(text);
}

memory_maps *memory_maps_new(ctfconv_arena *arena, const ctfconv_settings *settings)
{
    memory_maps *self = ctfconv_arena_new0(arena, memory_maps, 1);
    *self = (memory_maps){
        arena,
        ctfconv_settings_get(settings, "debug-info-dir") ?: "/usr/lib/debug",
        ctfconv_settings_get(settings, "debug-info-target-prefix") ?: "",
        ctfconv_settings_has(settings, "debug-info-full-path"),
        ctfconv_arena_adopt(
            arena,
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
            (GDestroyNotify)g_hash_table_unref),
        ctfconv_arena_names(arena),
        ctfconv_arena_adopt(arena, g_string_chunk_new(1024), (GDestroyNotify)g_string_chunk_free),
    };
    for (size_t i = 0; i < MEMORY_NAME_SLOTS; i += 2)
        set_text(arena, self->nothing + i, "");
    return self;
}

GArray *memory_of(memory_maps *self, const ctfconv_trace *trace, uint64_t process)
{
    g_autofree char *key = g_strdup_printf("%p %" PRIu64, (const void *)trace, process);
    GArray *regions = g_hash_table_lookup(self->processes, key);
    if (!regions)
        g_hash_table_insert(self->processes, g_steal_pointer(&key),
                            regions = g_array_new(false, false, sizeof(memory_region)));
    return regions;
}

const char *memory_keep(memory_maps *self, const char *text, size_t length)
{
    g_autofree char *copy = g_strndup(text, length);
    return g_string_chunk_insert_const(self->texts, copy);
}

static const char *shown(const memory_maps *self, const char *path)
{
    return self->shows_paths || !strchr(path, '/') ? path : strrchr(path, '/') + 1;
}

static const void *make_names(void *data, ctfconv_arena *arena, uint64_t address)
{
    const namer *self = data;
    if (!self->binary && self->region.needs_its_file)
        return NULL;
    symbols_place place =
        self->binary ? symbols_binary_find(self->binary, address) : (symbols_place){0};
    g_autofree char *binary =
                        g_strdup_printf("%s%c%#" PRIx64, shown(self->maps, self->region.name.path),
                                        self->region.is_position_independent ? '+' : '@', address),
                    *function = place.function
                                    ? g_strdup_printf("%s+%#" PRIx64, place.function, place.offset)
                                    : NULL,
                    *source = place.file ? g_strdup_printf("%s:%d", shown(self->maps, place.file),
                                                           place.line)
                                         : NULL;
    ctfconv_slot *slots = ctfconv_arena_new0(arena, ctfconv_slot, MEMORY_NAME_SLOTS);
    set_text(arena, slots, binary);
    set_text(arena, slots + 2, function ?: "");
    set_text(arena, slots + 4, source ?: "");
    return slots;
}

static symbols_cache *find_names(memory_maps *self, memory_region region)
{
    const symbols_binary_name *name = &region.name;
    g_autofree char *key = g_strdup_printf("%d %d %p %p %p %" PRIu32,
                                           region.is_position_independent, region.needs_its_file,
                                           (const void *)name->path, (const void *)name->build_id,
                                           (const void *)name->debug_link, name->link_checksum);
    symbols_cache *names = g_hash_table_lookup(self->binaries, key);
    if (names)
        return names;
    if (*self->prefix)
        region.name.path = ctfconv_arena_adopt(
            self->arena, g_build_filename(self->prefix, name->path, NULL), g_free);
    namer made = {self, region, symbols_binary_open(self->arena, name, self->debug_folder)};
    names = symbols_cache_new(self->arena, make_names,
                              ctfconv_arena_copy(self->arena, &made, sizeof made));
    g_hash_table_insert(self->binaries, ctfconv_arena_string(self->arena, key), names);
    return names;
}

/* The region that is found moves to the front, where the next address mostly is. */
const ctfconv_slot *memory_name(memory_maps *self, GArray *regions, uint64_t address)
{
    memory_region *first = (void *)regions->data;
    guint found = 0;
    while (found < regions->len && address - first[found].base >= first[found].size)
        found++;
    if (found == regions->len)
        return self->nothing;
    if (found > 0) {
        memory_region other = *first;
        *first = first[found];
        first[found] = other;
    }
    if (first->last_name && first->last_address == address)
        return first->last_name;
    if (G_UNLIKELY(!first->names))
        first->names = find_names(self, *first);
    const ctfconv_slot *name = symbols_cache_find(
        first->names, address - (first->is_position_independent ? first->base : 0));
    if (!name)
        return self->nothing;
    first->last_address = address;
    return first->last_name = name;
}
