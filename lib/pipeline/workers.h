/* The threads that carry the events from the merge to the output. */
#ifndef PIPELINE_WORKERS_H
#define PIPELINE_WORKERS_H

#include "lib/io/sink.h"
#include "lib/pipeline/merge.h"
#include "lib/pipeline/report.h"
#include "lib/transform/debug_info.h"

typedef struct {
    monitor *monitor;
    feeder *feeder;
    merge *merge;
    selection *selection;
    debug_info *transform; /* or NULL */
    const ctfconv_output *output;
    void *output_state;
    io_sink *sink; /* NULL if the output writes a folder */
    report *report;
    const ctfconv_conversion *conversion;
    const ctfconv_files *files; /* which know what the user has asked for since */
    unsigned threads;
    bool can_finish;             /* some input was still arriving */
    ctfconv_instant first, last; /* of the events so far */
    int64_t time, parallel_time; /* the first thread's, in microseconds */
    uint64_t allowance;          /* how many more events may be merged */
    ctfconv_progress progress;   /* as of the last chunk that was committed */
} pipeline;

/*
 * Runs a round, until its chunks are committed or there is an error. The caller is one of the
 * threads.
 */
bool workers_run(pipeline *line, GError **error);

/* False if the user has asked to end without finishing. */
bool pipeline_may_go_on(const pipeline *line, GError **error);

#endif
