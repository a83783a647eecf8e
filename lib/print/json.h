/* Compiles values to steps that print them as JSON. */
#ifndef PRINT_JSON_H
#define PRINT_JSON_H

#include "lib/print/builder.h"

void print_json_value(print_builder *builder, const ctfconv_type *type);
/* One object with the members of both structures, either of which may be NULL. */
void print_json_object(print_builder *builder, const ctfconv_type *first,
                       const ctfconv_type *second);

/* A string that is known now, and one that a step prints. */
void print_json_text(print_builder *builder, const char *text);
void print_json_quoted(print_builder *builder, print_action action, unsigned style);

#endif
