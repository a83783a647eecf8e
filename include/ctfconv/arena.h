/* Memory for things that are made piecemeal and freed together, such as a schema. */
#ifndef CTFCONV_ARENA_H
#define CTFCONV_ARENA_H

#include <glib.h>

#pragma GCC visibility push(default)

/* An arena takes no lock: one thread uses it at a time. */
typedef struct ctfconv_arena ctfconv_arena;

ctfconv_arena *ctfconv_arena_new(void);
void ctfconv_arena_free(ctfconv_arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ctfconv_arena, ctfconv_arena_free)

/* Frees all that was allocated, and keeps the arena. */
void ctfconv_arena_clear(ctfconv_arena *arena);

/* Zeroed memory, aligned for 64-bit values. */
void *ctfconv_arena_allocate(ctfconv_arena *arena, size_t size) __attribute__((returns_nonnull));
#define ctfconv_arena_new0(arena, type, count) \
    ((type *)ctfconv_arena_allocate(arena, sizeof(type) * (count)))

/* A copy that is followed by a NUL. */
void *ctfconv_arena_copy(ctfconv_arena *arena, const void *data, size_t size);
/* `memory`, which has `*room` bytes or is NULL; or a copy of it that has room for `size`. */
void *ctfconv_arena_widen(ctfconv_arena *arena, void *memory, size_t *room, size_t size);
/* NULL stays NULL. */
char *ctfconv_arena_string(ctfconv_arena *arena, const char *text);
char *ctfconv_arena_printf(ctfconv_arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Has `destroy` called on `object` when the arena's memory goes. Returns `object`. */
void *ctfconv_arena_adopt(ctfconv_arena *arena, void *object, GDestroyNotify destroy);
/* An empty array that lives as long as the arena's memory. */
GPtrArray *ctfconv_arena_list(ctfconv_arena *arena);
/* The same for a table, which owns neither keys nor values; and for one whose keys are strings. */
GHashTable *ctfconv_arena_table(ctfconv_arena *arena, GHashFunc hash, GEqualFunc are_equal);
GHashTable *ctfconv_arena_names(ctfconv_arena *arena);

#pragma GCC visibility pop

#endif
