/* Compiles the packet that stands for an event. */
#ifndef PERFETTO_PACKETS_H
#define PERFETTO_PACKETS_H

#include "lib/model/path.h"
#include "lib/print/builder.h"

/* What is worked out for each event in order, and kept beside it. */
typedef enum {
    NOTE_TIME,
    NOTE_TRACK, /* for a switch, the CPU */
    NOTE_FORM,
    NOTE_COUNT,
} perfetto_note;

typedef enum {
    FORM_INSTANT,
    FORM_BEGIN,
    FORM_END,
    FORM_END_RENAMED, /* its arguments would replace some of the begin's */
    FORM_COUNT,
} perfetto_form;

/* Names are written once, and then go by their numbers. */
typedef struct {
    GHashTable *numbers[2];    /* of events and of arguments */
    ctfconv_buffer *unwritten; /* where to put those that are new */
} perfetto_names;

/* The members of a sched_switch, in the order of Perfetto's message. */
enum { SWITCH_PREVIOUS_ID = 1, SWITCH_NEXT_NAME = 4, SWITCH_NEXT_ID = 5, SWITCH_FIELDS = 7 };

/* Finds them. False unless the class is a sched_switch that has them all, and a CPU. */
bool perfetto_find_switch(const ctfconv_event_class *class, model_place places[SWITCH_FIELDS]);

/* Whether an argument of an end has the name of one of its begin. */
bool perfetto_would_replace(const ctfconv_event_class *end, const ctfconv_event_class *begin);

/* `slice` is the name of the slices that the class begins, or NULL. */
void perfetto_compile(print_builder *builder, const ctfconv_event_class *class, const char *slice,
                      bool may_end, perfetto_names *names);

#endif
