/* Prints chunks of events. It has each class compiled when it first meets it. */
#ifndef PRINT_PRINTER_H
#define PRINT_PRINTER_H

#include "lib/print/builder.h"

typedef struct printer printer;

/* Describes the text of a class's events. Calls never overlap. */
typedef void (*print_compiler)(print_builder *builder, const ctfconv_event_class *class,
                               const void *style);

/* The printer keeps a copy of `style`, which has `style_size` bytes, for the compiler. */
printer *printer_new(print_compiler compile, const void *style, size_t style_size);

const void *printer_style(const printer *self);

/* These two fit an output's `encode` and `close`. */
void printer_encode(void *self, ctfconv_chunk *chunk);
void printer_free(void *self);

/* The same, where each event has `count` slots of notes in the chunk's `prepared`. */
void printer_encode_noted(printer *self, ctfconv_chunk *chunk, size_t count);
/* Has a class compiled now, unless it has been. */
void printer_prepare(printer *self, const ctfconv_event_class *class);

#endif
