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

#define MONITOR_INITIALIZER \
    { \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER \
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
