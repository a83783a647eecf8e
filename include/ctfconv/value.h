/*
 * Reads an event's fields. A value lasts as long as its event. Every function takes an absent
 * value, or one of another kind than it expects, and then gives an absent value, 0 or NULL.
 */
#ifndef CTFCONV_VALUE_H
#define CTFCONV_VALUE_H

#include <ctfconv/events.h>

#pragma GCC visibility push(default)

typedef struct {
    const ctfconv_type *type; /* NULL if the value is absent */
    const ctfconv_slot *slots;
} ctfconv_value;

/* A structure, if the event's class has that scope. */
ctfconv_value ctfconv_event_scope(const ctfconv_event *event, ctfconv_scope scope);
/* The payload's member of that name, else a context's, else the packet's. */
ctfconv_value ctfconv_event_field(const ctfconv_event *event, const char *name);

/* Of a structure; or a variant's option, if that is the selected one. */
ctfconv_value ctfconv_value_member(ctfconv_value value, const char *name);

/* The parts of a structure or an array. A variant has one, and an optional one or none. */
size_t ctfconv_value_count(ctfconv_value value);
ctfconv_value ctfconv_value_part(ctfconv_value value, size_t index);
/* The same, given the part before that one, which saves counting from the first. */
ctfconv_value ctfconv_value_next(ctfconv_value value, size_t index, ctfconv_value before);

/* Of an integer, an enumeration, a bit map or a boolean. Cast it if the type isn't signed. */
int64_t ctfconv_value_integer(ctfconv_value value);
/* Of a float, or of any of those. */
double ctfconv_value_real(ctfconv_value value);
/* The first label that an enumeration has for its value. */
const char *ctfconv_value_label(ctfconv_value value);
/* Of a string or a blob. No NUL follows them, and they need not be valid UTF-8. */
const char *ctfconv_value_bytes(ctfconv_value value, size_t *length);

#pragma GCC visibility pop

#endif
