/* A bump allocator whose blocks grow with its use. */
#include <ctfconv/arena.h>
#include <stdint.h>
#include <string.h>

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 256 * 1024 };

typedef struct block {
    struct block *older;
    size_t size;
    uint64_t memory[];
} block;

typedef struct adopted {
    struct adopted *older;
    void *object;
    GDestroyNotify destroy;
} adopted;

struct ctfconv_arena {
    block *newest;
    size_t used; /* of the newest block */
    adopted *adopted;
};

ctfconv_arena *ctfconv_arena_new(void)
{
    return g_new0(ctfconv_arena, 1);
}

void ctfconv_arena_clear(ctfconv_arena *arena)
{
    for (; arena->adopted; arena->adopted = arena->adopted->older)
        arena->adopted->destroy(arena->adopted->object);
    while (arena->newest && arena->newest->older) {
        block *older = arena->newest->older;
        arena->newest->older = older->older;
        g_free(older);
    }
    arena->used = 0;
}

void ctfconv_arena_free(ctfconv_arena *arena)
{
    ctfconv_arena_clear(arena);
    g_free(arena->newest);
    g_free(arena);
}

static void add_block(ctfconv_arena *arena, size_t needed)
{
    size_t size = arena->newest ? MIN(2 * arena->newest->size, LARGEST_BLOCK) : FIRST_BLOCK;
    size = MAX(size, needed);
    block *added = g_malloc(sizeof(block) + size);
    added->older = arena->newest;
    added->size = size;
    arena->newest = added;
    arena->used = 0;
}

void *ctfconv_arena_allocate(ctfconv_arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (!arena->newest || size > arena->newest->size - arena->used)
        add_block(arena, size);
    char *memory = (char *)arena->newest->memory + arena->used;
    arena->used += size;
    memset(memory, 0, size);
    return memory;
}

void *ctfconv_arena_copy(ctfconv_arena *arena, const void *data, size_t size)
{
    void *copy = ctfconv_arena_allocate(arena, size + 1);
    return size ? memcpy(copy, data, size) : copy;
}

void *ctfconv_arena_widen(ctfconv_arena *arena, void *memory, size_t *room, size_t size)
{
    size_t old = *room;
    if (memory && size <= old)
        return memory;
    void *wider = ctfconv_arena_allocate(arena, *room = MAX(size, 2 * old));
    return memory ? memcpy(wider, memory, old) : wider;
}

char *ctfconv_arena_string(ctfconv_arena *arena, const char *text)
{
    return text ? ctfconv_arena_copy(arena, text, strlen(text)) : NULL;
}

char *ctfconv_arena_printf(ctfconv_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ctfconv_arena_string(arena, text);
}

void *ctfconv_arena_adopt(ctfconv_arena *arena, void *object, GDestroyNotify destroy)
{
    adopted *entry = ctfconv_arena_new0(arena, adopted, 1);
    *entry = (adopted){arena->adopted, object, destroy};
    arena->adopted = entry;
    return object;
}

GPtrArray *ctfconv_arena_list(ctfconv_arena *arena)
{
    return ctfconv_arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *ctfconv_arena_table(ctfconv_arena *arena, GHashFunc hash, GEqualFunc are_equal)
{
    return ctfconv_arena_adopt(arena, g_hash_table_new(hash, are_equal),
                               (GDestroyNotify)g_hash_table_unref);
}

GHashTable *ctfconv_arena_names(ctfconv_arena *arena)
{
    return ctfconv_arena_table(arena, g_str_hash, g_str_equal);
}
