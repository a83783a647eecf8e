/* The two pieces of C in a declaration: types, and a format. */
#ifndef SIMPLETRACE_C_SYNTAX_H
#define SIMPLETRACE_C_SYNTAX_H

#include <ctfconv/schema.h>

/* What QEMU records for an argument of this type. `long` and any unknown type have 64 bits. */
ctfconv_type simpletrace_type_of(const char *text);

typedef struct {
    GString *text;
    bool has_unknown_macro;
} simpletrace_format_text;

/*
 * Appends the value of string literals and macros, from `*at` up to a comma or the end. False, with
 * `*at` at the fault, if they aren't that.
 */
bool simpletrace_read_format(const char **at, simpletrace_format_text *format);

#endif
