/* Makes a print program. A format calls these in the order of its text, which is the tape's. */
#ifndef PRINT_BUILDER_H
#define PRINT_BUILDER_H

#include "lib/print/escape.h"
#include "lib/print/program.h"

typedef struct print_builder print_builder;

/* The program, and all that it points to, will live in `arena`. */
print_builder *print_builder_new(ctfconv_arena *arena);
/* Frees the builder. */
const print_program *print_builder_finish(print_builder *builder);

void print_literal(print_builder *builder, const char *text);
/* For names from a trace. */
void print_escaped(print_builder *builder, const char *text, escape_style style);

/* For the actions that have no function below. */
void print_add(print_builder *builder, print_action action, unsigned style);

void print_time(print_builder *builder, times_style style);
/* `quote` goes around a form that isn't a number. */
void print_timestamp(print_builder *builder, times_form form, const char *quote);

/* The low `width` bits of an integer, in base 8 or 16, without a prefix. */
void print_bits(print_builder *builder, print_action action, unsigned width, char ten);
void print_float(print_builder *builder, const ctfconv_type *type, bool is_exact);

/* One text if the next slot is zero, and another if it isn't. */
void print_either(print_builder *builder, const char *if_zero, const char *otherwise);
/* "true" or "false". */
void print_boolean(print_builder *builder);
void print_conversion(print_builder *builder, const printf_conversion *conversion);

void print_binary_literal(print_builder *builder, const void *bytes, size_t size);
/* See PRINT_VARINT. */
void print_varint(print_builder *builder, unsigned length_distance, uint8_t tag_if_huge);
void print_bytes(print_builder *builder, unsigned size);
/* For the actions that make or fill a hole. */
void print_hole(print_builder *builder, print_action action, unsigned hole, unsigned style);

/* Passes over a value without printing it. */
void print_skip(print_builder *builder, const ctfconv_type *type);
/* Goes to a member of a class's scope, from anywhere. */
void print_seek_member(print_builder *builder, const ctfconv_event_class *class,
                       ctfconv_scope scope, size_t member);

/* Goes to one of the slots that the output keeps beside the event; see printer_encode_noted(). */
void print_seek_note(print_builder *builder, unsigned slot);

/* Calls whichever function the hook has. The hook must last as long as the program. */
void print_call(print_builder *builder, const print_hook *hook);
/* Memory that lasts as long as the program. */
ctfconv_arena *print_builder_arena(const print_builder *builder);

/* How an enumeration's labels, or a bit map's flags, look. */
typedef struct {
    escape_style escape;
    const char *none;                     /* where no label matches */
    const char *before, *after;           /* around one label */
    const char *open, *separator, *close; /* around and between several */
} print_label_style;

void print_labels_of(print_builder *builder, const ctfconv_type *type,
                     const print_label_style *style);

/* A step that a later one jumps back to, or completes. */
typedef guint print_mark;

/* What comes between these two takes the packet's values, and must be the same for every class. */
print_mark print_packet_begin(print_builder *builder);
void print_packet_end(print_builder *builder, print_mark packet);

/* What comes between these two runs for each element. */
print_mark print_array_begin(print_builder *builder);
void print_array_end(print_builder *builder, print_mark array, char separator);

/* Each option comes between a call of print_option_begin() and the next call. */
print_mark print_choice_begin(print_builder *builder, size_t option_count);
void print_option_begin(print_builder *builder, print_mark choice, size_t option);
void print_choice_end(print_builder *builder, print_mark choice, size_t option_count);

#endif
