/* Finds the fields that mean the same in every producer's events, whatever it calls them. */
#ifndef MODEL_LOOKUP_H
#define MODEL_LOOKUP_H

#include <ctfconv/events.h>

/* A member of one of a class's scopes. */
typedef struct {
    const ctfconv_type *type; /* NULL if there is no such member */
    ctfconv_scope scope;
    size_t member;
} model_place;

typedef enum {
    MODEL_CPU,
    MODEL_THREAD_ID,
    MODEL_PROCESS_ID,
    /* These are strings, and the others integers. */
    MODEL_THREAD_NAME,
    MODEL_INSTANCE, /* which of ftrace's buffers */
} model_role;

/* Of a structure or a variant; or SIZE_MAX. */
size_t model_member_index(const ctfconv_type *type, const char *name);
model_place model_find_member(const ctfconv_event_class *class, ctfconv_scope scope,
                              const char *name);
/* Whether a later scope has a member of this name, which the plain name then means. */
bool model_is_hidden(const ctfconv_event_class *class, ctfconv_scope scope, const char *name);
/* "packet", "context" or "fields", as in JSON. */
const char *model_scope_name(ctfconv_scope scope);
/* It is among the contexts. */
model_place model_find_role(const ctfconv_event_class *class, model_role role);

#endif
