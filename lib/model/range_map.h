/* Finds which of a type's mappings holds a value, in logarithmic time. */
#ifndef MODEL_RANGE_MAP_H
#define MODEL_RANGE_MAP_H

#include <ctfconv/schema.h>

/* Answers other than the index of a mapping. */
enum { RANGE_MAP_NONE = -1, RANGE_MAP_SEVERAL = -2 };

enum { RANGE_MAP_SMALL = 32 };

/* The 64-bit numbers, cut into pieces within which the answer is the same. */
typedef struct {
    const uint64_t *starts; /* ascending, from 0 */
    const int32_t *answers;
    size_t count;
    int32_t small[RANGE_MAP_SMALL]; /* the answers for the commonest values */
} range_map;

const range_map *range_map_new(ctfconv_arena *arena, const ctfconv_type *type);

/* Whether any value is in two of the type's mappings. */
bool range_map_has_overlap(const ctfconv_type *type);

static inline int32_t range_map_search(const range_map *map, uint64_t value)
{
    size_t piece = 0;
    for (size_t left = map->count; left > 1; left -= left / 2)
        piece += map->starts[piece + left / 2] <= value ? left / 2 : 0;
    return map->answers[piece];
}

static inline int32_t range_map_find(const range_map *map, uint64_t value)
{
    return value < RANGE_MAP_SMALL ? map->small[value] : range_map_search(map, value);
}

#endif
