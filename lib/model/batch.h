/* The life of a batch, which is the pipeline's business. Inputs only fill them. */
#ifndef MODEL_BATCH_H
#define MODEL_BATCH_H

#include <ctfconv/format.h>

/* Its parts have the proportions that usual events need, and take about `weight` bytes. */
ctfconv_batch *batch_new(size_t weight);
void batch_free(ctfconv_batch *batch);

/* Empties it. One that grew for a large event goes back to its first size. */
void batch_reset(ctfconv_batch *batch);

/* The bytes that it takes now. */
size_t batch_weight(const ctfconv_batch *batch);

/*
 * Decodes a span, only to widen a period to the times of its events. False if it has damage; if
 * `period` is NULL, it stops there.
 */
bool batch_survey(bool (*decode)(ctfconv_span *, ctfconv_batch *), ctfconv_span *span,
                  ctfconv_period *period);

#endif
