/* Compiles a printf format to part of a print program. */
#ifndef PRINT_MESSAGE_H
#define PRINT_MESSAGE_H

#include "lib/print/builder.h"

/*
 * The format takes the members of `arguments` in order; those left over are passed by. A conversion
 * that has no member, or means nothing here, is printed as it stands. `%n` prints nothing.
 */
void print_message(print_builder *builder, const char *format, const ctfconv_type *arguments,
                   bool is_terminal);

/* Whether a conversion takes a value, besides any for its width and precision. */
bool print_takes_value(const printf_conversion *conversion);

#endif
