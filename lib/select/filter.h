/* --event, --exclude-event and --where. Any thread may apply a filter. */
#ifndef SELECT_FILTER_H
#define SELECT_FILTER_H

#include <ctfconv/format.h>

typedef struct filter filter;

filter *filter_new(const ctfconv_settings *settings, GError **error);
void filter_free(filter *self);

/* Whether any of those options was given; and whether --where was. */
bool filter_is_active(const filter *self);
bool filter_has_fields(const filter *self);

/* Refuses a name that no class has. `classes` are those that exist already. */
bool filter_check(const filter *self, const GPtrArray *classes, const ctfconv_names *names,
                  GPtrArray *notices, GError **error);

bool filter_takes_name(const filter *self, const char *name);
/* False if it takes none of the class's events. */
bool filter_may_take(filter *self, const ctfconv_event_class *class);
bool filter_takes(filter *self, const ctfconv_event *event);
void filter_apply(filter *self, ctfconv_batch *batch);

#endif
