/*
 * The pipeline's one lock, and the condition that anything under it has changed. These are
 * pthread's, because ThreadSanitizer can't see through GMutex.
 */
#ifndef PIPELINE_MONITOR_H
#define PIPELINE_MONITOR_H

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
} monitor;

/* It is only held for a moment, so to spin for it is cheaper than to sleep. */
#ifdef PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP
#define MONITOR_LOCK PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP
#else
#define MONITOR_LOCK PTHREAD_MUTEX_INITIALIZER
#endif

#define MONITOR_INITIALIZER \
    { \
        MONITOR_LOCK, PTHREAD_COND_INITIALIZER \
    }

static inline void monitor_enter(monitor *self)
{
    pthread_mutex_lock(&self->lock);
}

static inline void monitor_leave(monitor *self)
{
    pthread_mutex_unlock(&self->lock);
}

static inline void monitor_wait(monitor *self)
{
    pthread_cond_wait(&self->changed, &self->lock);
}

static inline void monitor_announce(monitor *self)
{
    pthread_cond_broadcast(&self->changed);
}

#endif
