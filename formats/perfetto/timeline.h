/* Takes the events in order, and decides each one's track and whether it begins or ends a slice. */
#ifndef PERFETTO_TIMELINE_H
#define PERFETTO_TIMELINE_H

#include "lib/print/printer.h"

#include <ctfconv/format.h>

typedef struct perfetto_timeline perfetto_timeline;

perfetto_timeline *perfetto_timeline_new(const ctfconv_output_setup *setup, GError **error);
void perfetto_timeline_free(void *self);

/*
 * These fit an output's `grow`, `prepare` and `encode`. The second writes what a chunk refers to.
 */
void perfetto_grow(void *timeline);
void perfetto_prepare(void *data, ctfconv_chunk *chunk);
void perfetto_encode(void *self, ctfconv_chunk *chunk);

#endif
