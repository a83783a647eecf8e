/* The tracks, each of which is described when it is first needed, and the slices open on them. */
#ifndef PERFETTO_TRACKS_H
#define PERFETTO_TRACKS_H

#include "formats/perfetto/pairs.h"

/* Perfetto takes no deeper slices than 255. */
enum { PERFETTO_MOST_DEPTH = 250 };

typedef struct {
    const perfetto_pair *pair;
    const void *opener; /* the caller's own */
} perfetto_slice;

typedef struct {
    uint64_t uuid;
    int64_t latest; /* the time of its last begin or end */
    perfetto_slice *open;
    size_t room; /* of that, in bytes */
    unsigned depth;
    uint64_t too_deep; /* slices that were made instants, and haven't ended */
} perfetto_track;

typedef struct perfetto_tracks perfetto_tracks;

/* It lives as long as `arena`. */
perfetto_tracks *perfetto_tracks_new(ctfconv_arena *arena);

typedef struct {
    uint32_t id, process;     /* the second is 0 if it is unknown */
    const ctfconv_slot *name; /* a string, or NULL */
} perfetto_thread;

/* These append to `to` whatever descriptions are new. The second always makes a new track. */
perfetto_track *perfetto_thread_track(perfetto_tracks *self, perfetto_thread thread,
                                      ctfconv_buffer *to);
perfetto_track *perfetto_named_track(perfetto_tracks *self, const char *name, ctfconv_buffer *to);
perfetto_track *perfetto_lane(perfetto_tracks *self, const perfetto_track *parent,
                              const perfetto_pair *pair, ctfconv_buffer *to);

#endif
