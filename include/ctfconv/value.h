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

/* Whether it is there, and its kind is one of those from `first` to `last`. */
static inline bool ctfconv_value_is(ctfconv_value value, ctfconv_kind first, ctfconv_kind last)
{
    return value.type && value.type->kind >= first && value.type->kind <= last;
}

/* A structure, if the event's class has that scope. */
ctfconv_value ctfconv_event_scope(const ctfconv_event *event, ctfconv_scope scope);
/* The payload's member of that name, else a context's, else the packet's. */
ctfconv_value ctfconv_event_field(const ctfconv_event *event, const char *name);

/* Of a structure; or a variant's option, if that is the selected one. */
ctfconv_value ctfconv_value_member(ctfconv_value value, const char *name);

/* The parts of a structure or an array. A variant has one, and an optional one or none. */
static inline size_t ctfconv_value_count(ctfconv_value value)
{
    if (!ctfconv_value_is(value, CTFCONV_STRUCTURE, CTFCONV_OPTIONAL))
        return 0;
    return value.type->element                   ? (size_t)value.slots->bits
           : value.type->kind == CTFCONV_VARIANT ? 1
                                                 : value.type->member_count;
}

ctfconv_value ctfconv_value_part(ctfconv_value value, size_t index);
/* The slot after its own. */
const ctfconv_slot *ctfconv_value_end(ctfconv_value value);

/* As ctfconv_value_part(), given the part before that one, which saves counting from the first. */
static inline ctfconv_value ctfconv_value_next(ctfconv_value value, size_t index,
                                               ctfconv_value before)
{
    if (index == 0 || index >= ctfconv_value_count(value))
        return ctfconv_value_part(value, index);
    return (ctfconv_value){value.type->element ? value.type->element
                                               : value.type->members[index].type,
                           ctfconv_value_is(before, CTFCONV_INTEGER, CTFCONV_BLOB)
                               ? before.slots + 1 + (before.type->kind >= CTFCONV_STRING)
                               : ctfconv_value_end(before)};
}

/* Of an integer, an enumeration, a bit map or a boolean. Cast it if the type isn't signed. */
static inline int64_t ctfconv_value_integer(ctfconv_value value)
{
    return ctfconv_value_is(value, CTFCONV_INTEGER, CTFCONV_BOOLEAN) ? (int64_t)value.slots->bits
                                                                     : 0;
}

/* Of a float, or of any of those. */
double ctfconv_value_real(ctfconv_value value);
/* The first label that an enumeration has for its value. */
const char *ctfconv_value_label(ctfconv_value value);

/* Of a string or a blob. No NUL follows them, and they need not be valid UTF-8. */
static inline const char *ctfconv_value_bytes(ctfconv_value value, size_t *length)
{
    bool has_bytes = ctfconv_value_is(value, CTFCONV_STRING, CTFCONV_BLOB);
    *length = has_bytes ? (size_t)value.slots[1].bits : 0;
    return has_bytes ? value.slots[0].bytes : NULL;
}

#pragma GCC visibility pop

#endif
