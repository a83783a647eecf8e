/* Compiles an event's message, which is its producer's own rendering, to part of a program. */
#ifndef PRINT_MESSAGE_H
#define PRINT_MESSAGE_H

#include "lib/print/builder.h"

/* An input embeds this, for a message that takes more than a printf format to describe. */
struct ctfconv_message {
    /* Its steps may leave the tape anywhere. Calls never overlap. */
    void (*compile)(const struct ctfconv_message *self, print_builder *builder, bool is_terminal);
};

/* False, having added nothing, if the class has no message. The tape is left anywhere. */
bool print_message_of(print_builder *builder, const ctfconv_event_class *class, bool is_terminal);

/* One conversion, of a number or a string that follows its width and precision on the tape. */
void print_converted(print_builder *builder, printf_conversion conversion,
                     const ctfconv_type *type);

#endif
