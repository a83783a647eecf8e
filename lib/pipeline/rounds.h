/*
 * Carries the events from the inputs to the output. Input that is still arriving goes in rounds:
 * each takes all that can be merged so far, and between them no other thread runs, so the schema
 * can grow.
 */
#ifndef PIPELINE_ROUNDS_H
#define PIPELINE_ROUNDS_H

#include "lib/pipeline/workers.h"

/*
 * Brings the clocks, the transform, the selection and the output's setup up to date with the
 * inputs.
 */
bool rounds_bind(const pipeline *line, inputs *opened, ctfconv_output_setup *setup, GError **error);

/* Gives the line its feeder and merge for as long as it runs. */
bool rounds_run(pipeline *line, inputs *opened, ctfconv_output_setup *setup, GError **error);

#endif
