/* Decides which events are wanted. Any thread may ask once it is settled. */
#ifndef PIPELINE_SELECTION_H
#define PIPELINE_SELECTION_H

#include "lib/pipeline/inputs.h"

typedef struct selection selection;

selection *selection_new(const ctfconv_settings *settings, GError **error);
void selection_free(selection *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(selection, selection_free)

/* Whether the user left anything out; and after how many events to stop. */
bool selection_is_active(const selection *self);
uint64_t selection_limit(const selection *self);

/*
 * Works out what depends on the inputs, and sets the setup's names. Comes before the output opens.
 */
bool selection_bind(selection *self, const inputs *opened, ctfconv_output_setup *setup,
                    GError **error);

/* Whether it must be told when the trace starts. */
bool selection_needs_start(const selection *self);
/* `start` is CTFCONV_NO_TIME if it isn't needed, or there are no events. */
bool selection_settle(selection *self, int64_t start, GError **error);

ctfconv_period selection_period(const selection *self, const ctfconv_stream *stream);
/* Removes the unwanted events and losses from a batch. */
void selection_apply(const selection *self, const ctfconv_stream *stream, ctfconv_batch *batch);

/*
 * A transform must see the events that come before the wanted ones. The second call removes them.
 */
void selection_defer(selection *self);
void selection_catch_up(const selection *self, ctfconv_chunk *chunk);

#endif
