/* The life of a batch, which is the pipeline's business. Inputs only fill them. */
#ifndef MODEL_BATCH_H
#define MODEL_BATCH_H

#include <ctfconv/events.h>

/* Its parts have the proportions that usual events need, and take about `weight` bytes. */
ctfconv_batch *batch_new(size_t weight);
void batch_free(ctfconv_batch *batch);

/* Empties it. One that grew for a large event goes back to its first size. */
void batch_reset(ctfconv_batch *batch);

/* The bytes that it takes now. */
size_t batch_weight(const ctfconv_batch *batch);

#endif
