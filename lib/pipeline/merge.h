/* Merges the streams by time, a chunk at a time. One stream's events keep their order. */
#ifndef PIPELINE_MERGE_H
#define PIPELINE_MERGE_H

#include "lib/pipeline/feeder.h"

enum { MERGE_CHUNK_EVENTS = 4096 };

typedef struct merge merge;

/* If `is_unmerged`, streams come whole, one after another. */
merge *merge_new(feeder *from, bool is_unmerged);
void merge_free(merge *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(merge, merge_free)

/* Starts a round, which takes no event that is later than `horizon`. */
void merge_resume(merge *self, size_t stream_count, int64_t horizon);

/*
 * Fills an empty chunk that has room for MERGE_CHUNK_EVENTS, and says whether its round has more.
 * Adds to `spent` the batches that no later chunk needs. One thread at a time calls this.
 */
bool merge_fill(merge *self, feeder_hand *hand, ctfconv_chunk *chunk, GPtrArray *spent);

#endif
