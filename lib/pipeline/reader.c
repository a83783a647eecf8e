/*
 * A conversion runs on a thread of its own. Its output lends each chunk to the caller, and waits.
 */
#include "lib/pipeline/conversion.h"
#include "lib/pipeline/monitor.h"

#include <ctfconv/reader.h>

struct ctfconv_reader {
    ctfconv_conversion *conversion;
    pthread_t thread;
    const ctfconv_event **next, **end; /* the caller's alone */

    monitor monitor;
    const ctfconv_chunk *lent; /* or NULL */
    bool is_closed, has_ended;
    ctfconv_outcome outcome;
    GError *error;
};

static bool lend(void *data, ctfconv_chunk *chunk, GError **error)
{
    ctfconv_reader *self = data;
    monitor_enter(&self->monitor);
    self->lent = chunk;
    monitor_announce(&self->monitor);
    while (self->lent && !self->is_closed)
        monitor_wait(&self->monitor);
    bool is_closed = self->is_closed;
    monitor_leave(&self->monitor);
    return !is_closed || ctfconv_fail(error, CTFCONV_ERROR_CLOSED_PIPE, "the reader was closed");
}

/* A class must outlive the last event, so the inputs stay open as long as the reader does. */
static bool linger(void *data, ctfconv_buffer *last G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    ctfconv_reader *self = data;
    monitor_enter(&self->monitor);
    self->has_ended = true;
    monitor_announce(&self->monitor);
    while (!self->is_closed)
        monitor_wait(&self->monitor);
    monitor_leave(&self->monitor);
    return true;
}

static void *convert(void *data)
{
    static const ctfconv_output lender = {.commit = lend, .finish = linger};
    ctfconv_reader *self = data;
    self->outcome = conversion_run(self->conversion, &lender, self, &self->error);
    linger(self, NULL, NULL);
    return NULL;
}

/* Gives back the chunk that it has, if it has one. False at the end. */
static bool borrow(ctfconv_reader *self, bool has_one)
{
    monitor_enter(&self->monitor);
    self->lent = has_one ? NULL : self->lent;
    monitor_announce(&self->monitor);
    while (!self->lent && !self->has_ended)
        monitor_wait(&self->monitor);
    const ctfconv_chunk *chunk = self->lent;
    monitor_leave(&self->monitor);
    if (chunk) {
        self->next = chunk->events;
        self->end = chunk->events + chunk->event_count;
    }
    return chunk;
}

ctfconv_reader *ctfconv_reader_open(ctfconv_conversion *conversion, GError **error)
{
    ctfconv_reader *self = g_new(ctfconv_reader, 1);
    *self = (ctfconv_reader){conversion, .monitor = MONITOR_INITIALIZER};
    int failure = pthread_create(&self->thread, NULL, convert, self);
    if (failure) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "cannot start a thread: %s",
                    g_strerror(failure));
        g_free(self);
        return NULL;
    }
    if (borrow(self, false) || !self->error)
        return self;
    ctfconv_reader_close(self, error);
    return NULL;
}

const ctfconv_event *ctfconv_reader_next(ctfconv_reader *reader)
{
    while (G_UNLIKELY(reader->next == reader->end)) {
        if (!borrow(reader, true))
            return NULL;
    }
    /* Another processor decoded them. */
    __builtin_prefetch(reader->next[MIN(16, reader->end - reader->next - 1)]);
    __builtin_prefetch(reader->next[MIN(8, reader->end - reader->next - 1)]->values);
    return *reader->next++;
}

ctfconv_outcome ctfconv_reader_close(ctfconv_reader *reader, GError **error)
{
    g_autofree ctfconv_reader *self = reader;
    monitor_enter(&self->monitor);
    self->is_closed = true;
    monitor_announce(&self->monitor);
    monitor_leave(&self->monitor);
    pthread_join(self->thread, NULL);
    if (self->error)
        g_propagate_error(error, self->error);
    return self->outcome;
}
