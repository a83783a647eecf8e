/* Which events begin and end slices. */
#ifndef PERFETTO_PAIRS_H
#define PERFETTO_PAIRS_H

#include <ctfconv/format.h>

/* The events that one name ends. */
typedef struct {
    const char *name; /* of their slices */
    unsigned lane;    /* 0 for the thread's own track; else the number of a --slice */
    bool is_system_call;
} perfetto_pair;

typedef struct {
    const perfetto_pair *begins, *ends; /* either, both or neither */
} perfetto_role;

typedef struct perfetto_pairs perfetto_pairs;

/* It lives as long as `arena`. */
perfetto_pairs *perfetto_pairs_new(ctfconv_arena *arena, const ctfconv_output_setup *setup,
                                   GError **error);

perfetto_role perfetto_role_of(perfetto_pairs *self, const char *event);

#endif
