/* What each process has loaded, and what its addresses are called. */
#ifndef TRANSFORM_MEMORY_MAP_H
#define TRANSFORM_MEMORY_MAP_H

#include "lib/symbols/binary.h"
#include "lib/symbols/cache.h"

#include <ctfconv/events.h>
#include <ctfconv/settings.h>

/* The strings `bin`, `func` and `src`, as they go on the tape. */
enum { MEMORY_NAME_SLOTS = 6 };

typedef struct memory_maps memory_maps;

typedef struct {
    uint64_t base, size;
    bool is_position_independent;
    symbols_binary_name name;
    bool needs_its_file;  /* otherwise the binary's name is given even without it */
    symbols_cache *names; /* NULL until it is needed; set it so after changing the above */
    /* The last address that had a name. It keeps that, as in babeltrace2, whatever is learnt. */
    uint64_t last_address;
    const ctfconv_slot *last_name;
} memory_region;

/* It lives as long as `arena`. */
memory_maps *memory_maps_new(ctfconv_arena *arena, const ctfconv_settings *settings);

/* A process's regions, which the caller may change. */
GArray *memory_of(memory_maps *self, const ctfconv_trace *trace, uint64_t process);
/* A copy that lasts. */
const char *memory_keep(memory_maps *self, const char *text, size_t length);

/* The strings are empty for what is unknown. */
const ctfconv_slot *memory_name(memory_maps *self, GArray *regions, uint64_t address);

#endif
