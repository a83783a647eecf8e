/* Each class gets its condition when it first turns up. */
#include "lib/select/filter.h"

#include "lib/select/check.h"
#include "lib/select/glob.h"

#include <pthread.h>

struct filter {
    pthread_mutex_t lock; /* for the arena */
    ctfconv_arena *arena;
    const char *const *included, *const *excluded;
    const expression *where; /* or NULL */
};

filter *filter_new(const ctfconv_settings *settings, GError **error)
{
    filter *self = g_new(filter, 1);
    *self = (filter){PTHREAD_MUTEX_INITIALIZER, ctfconv_arena_new(),
                     ctfconv_settings_get_all(settings, "event"),
                     ctfconv_settings_get_all(settings, "exclude-event")};
    for (const char *const *text = ctfconv_settings_get_all(settings, "where"); *text; text++) {
        expression both = {TEST_AND,
                           .parts = {self->where, expression_parse(self->arena, *text, error)}};
        if (!both.parts[1]) {
            filter_free(self);
            return NULL;
        }
        self->where =
            self->where ? ctfconv_arena_copy(self->arena, &both, sizeof both) : both.parts[1];
    }
    return self;
}

void filter_free(filter *self)
{
    pthread_mutex_destroy(&self->lock);
    ctfconv_arena_free(self->arena);
    g_free(self);
}

bool filter_is_active(const filter *self)
{
    return *self->included || *self->excluded || self->where;
}

bool filter_has_fields(const filter *self)
{
    return self->where;
}

bool filter_check(const filter *self, const GPtrArray *classes, const ctfconv_names *names,
                  GPtrArray *notices, GError **error)
{
    return names->is_open_ended ||
           (check_event_names("event", self->included, names, notices, error) &&
            check_event_names("exclude-event", self->excluded, names, notices, error) &&
            (!self->where || check_expression(self->where, classes, names, error)));
}

/* A value may be a list with commas, unless a name has them. */
static bool is_listed(const char *const *values, const char *name)
{
    bool is_found = false;
    for (; *values && !is_found; values++) {
        g_auto(GStrv) patterns = g_strsplit(*values, ",", 0);
        is_found = g_str_equal(*values, name);
        for (char **pattern = patterns; *pattern; pattern++)
            is_found |= glob_matches(g_strstrip(*pattern), name, strlen(name));
    }
    return is_found;
}

bool filter_takes_name(const filter *self, const char *name)
{
    return (!*self->included || is_listed(self->included, name)) &&
           !is_listed(self->excluded, name);
}

G_GNUC_NO_INLINE static const condition *compile_class(filter *self,
                                                       const ctfconv_event_class *class)
{
    pthread_mutex_lock(&self->lock);
    const condition *made = ctfconv_event_class_memo(class, CTFCONV_MEMO_FILTER);
    if (!made) {
        made = !filter_takes_name(self, ctfconv_event_class_name(class)) ? &condition_never
               : self->where ? condition_compile(self->arena, self->where, class)
                             : &condition_always;
        ctfconv_event_class_set_memo(class, CTFCONV_MEMO_FILTER, (void *)made);
    }
    pthread_mutex_unlock(&self->lock);
    return made;
}

bool filter_may_take(filter *self, const ctfconv_event_class *class)
{
    return compile_class(self, class) != &condition_never;
}

bool filter_takes(filter *self, const ctfconv_event *event)
{
    const condition *test = ctfconv_event_class_memo(event->class, CTFCONV_MEMO_FILTER)
                                ?: compile_class(self, event->class);
    return test == &condition_always || (test != &condition_never && test->holds(test, event));
}

__attribute__((flatten)) void filter_apply(filter *self, ctfconv_batch *batch)
{
    size_t kept = 0;
    for (const ctfconv_event *event = batch->events, *end = event + batch->event_count;
         event != end; event++) {
        if (filter_takes(self, event))
            batch->events[kept++] = *event;
    }
    batch->event_count = kept;
}
