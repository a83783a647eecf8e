/* Builds a range map by sweeping over the ends of the ranges. */
#include "lib/model/range_map.h"

typedef struct {
    uint64_t value;
    int64_t mapping;
    int step; /* +1 where a range begins, -1 just after its end */
} edge;

static void add_edges(GArray *edges, uint64_t lower, uint64_t upper, size_t mapping)
{
    edge opening = {lower, (int64_t)mapping, +1}, closing = {upper + 1, (int64_t)mapping, -1};
    g_array_append_val(edges, opening);
    if (upper != UINT64_MAX)
        g_array_append_val(edges, closing);
}

static int compare_edges(const void *left, const void *right)
{
    const edge *a = left, *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

static GArray *sorted_edges(const ctfconv_type *type)
{
    GArray *edges = g_array_new(false, false, sizeof(edge));
    for (size_t i = 0; i < type->mapping_count; i++) {
        for (size_t r = 0; r < type->mappings[i].range_count; r++) {
            ctfconv_range range = type->mappings[i].ranges[r];
            /* Seen as unsigned, a signed range that crosses zero is two ranges. */
            if (range.lower > range.upper) {
                add_edges(edges, range.lower, UINT64_MAX, i);
                range.lower = 0;
            }
            add_edges(edges, range.lower, range.upper, i);
        }
    }
    g_array_sort(edges, compare_edges);
    return edges;
}

const range_map *range_map_new(ctfconv_arena *arena, const ctfconv_type *type)
{
    g_autoptr(GArray) edges = sorted_edges(type);
    uint64_t *starts = ctfconv_arena_new0(arena, uint64_t, edges->len + 1);
    int32_t *answers = ctfconv_arena_new0(arena, int32_t, edges->len + 1);
    size_t last = 0;
    answers[0] = RANGE_MAP_NONE;

    /* While one range is open, the sum of the open ranges' mappings is its mapping. */
    int64_t open = 0, sum = 0;
    for (guint i = 0; i < edges->len; i++) {
        edge here = g_array_index(edges, edge, i);
        open += here.step;
        sum += here.step * here.mapping;
        if (here.value != starts[last])
            starts[++last] = here.value;
        answers[last] = open == 0 ? RANGE_MAP_NONE : open == 1 ? (int32_t)sum : RANGE_MAP_SEVERAL;
    }

    range_map *map = ctfconv_arena_new0(arena, range_map, 1);
    *map = (range_map){.starts = starts, .answers = answers, .count = last + 1};
    for (unsigned value = 0; value < RANGE_MAP_SMALL; value++)
        map->small[value] = range_map_search(map, value);
    return map;
}

bool range_map_has_overlap(const ctfconv_type *type)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    const range_map *map = range_map_new(arena, type);
    for (size_t piece = 0; piece < map->count; piece++) {
        size_t holders = 0;
        for (size_t i = 0; map->answers[piece] == RANGE_MAP_SEVERAL && i < type->mapping_count; i++)
            holders += ctfconv_mapping_contains(&type->mappings[i], map->starts[piece]);
        if (holders > 1)
            return true;
    }
    return false;
}
