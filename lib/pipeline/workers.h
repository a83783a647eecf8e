/* The threads that carry the events from the merge to the output. */
#ifndef PIPELINE_WORKERS_H
#define PIPELINE_WORKERS_H

#include "lib/io/sink.h"
#include "lib/pipeline/merge.h"
#include "lib/pipeline/report.h"

typedef struct {
    monitor *monitor;
    feeder *feeder;
    merge *merge;
    const ctfconv_output *output;
    void *output_state;
    io_sink *sink; /* NULL if the output writes a folder */
    report *report;
    const ctfconv_conversion *conversion;
    uint64_t allowance;        /* how many more events may be merged */
    ctfconv_progress progress; /* as of the last chunk that was committed */
} pipeline;

/* Returns when every chunk is committed, or on the first error. The caller is one of the threads.
 */
bool workers_run(pipeline *line, unsigned threads, GError **error);

#endif
