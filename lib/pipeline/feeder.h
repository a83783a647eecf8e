/*
 * Gives the merge each stream's batches, in order. A batch that isn't ready is decoded on the spot,
 * so that it is in the cache of the thread that prints it. Threads with nothing else to do decode
 * ahead, within a budget of memory.
 */
#ifndef PIPELINE_FEEDER_H
#define PIPELINE_FEEDER_H

#include "lib/pipeline/monitor.h"
#include "lib/pipeline/selection.h"

typedef struct feeder feeder;

/*
 * What belongs to one thread: chiefly the spare batches that it would rather reuse. It starts
 * zeroed.
 */
typedef struct {
    ctfconv_batch *batches[12];
    size_t count;
    int64_t parallel_time; /* microseconds that the thread spent on work that is in no order */
} feeder_hand;

feeder *feeder_new(const selection *wanted, bool is_unmerged, unsigned threads, monitor *shared);
void feeder_free(feeder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(feeder, feeder_free)

/* Starts a round: takes on the new streams, and asks those that had ended again. */
void feeder_resume(feeder *self, const GPtrArray *streams);

/*
 * The time of the first event, or CTFCONV_NO_TIME if that isn't known. This doesn't consult the
 * selection, and comes before the calls below.
 */
int64_t feeder_find_start(feeder *self);

/*
 * The next batch of a stream, which may have no events, or NULL at its end. One thread at a time
 * calls this, from outside the monitor.
 */
ctfconv_batch *feeder_next(feeder *self, feeder_hand *hand, size_t stream);
/* After that: whether the merge must wait for the stream's rest, in a later round. */
bool feeder_awaits(const feeder *self, size_t stream);

/* These are called from inside the monitor. */
uint64_t feeder_bytes_read(const feeder *self);
void feeder_recycle(feeder *self, feeder_hand *hand, ctfconv_batch *batch);
void feeder_empty_hand(feeder *self, feeder_hand *hand);
/*
 * Does the most urgent piece of work ahead, leaving the monitor meanwhile. False if there is none.
 */
bool feeder_work_ahead(feeder *self, feeder_hand *hand);

#endif
