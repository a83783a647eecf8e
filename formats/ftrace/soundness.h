/* Whether the text of a format file has the shape of the kernel's. Calls never overlap. */
#ifndef FTRACE_SOUNDNESS_H
#define FTRACE_SOUNDNESS_H

#include <stdbool.h>
#include <stddef.h>

/* The first `size` bytes: all before the `print fmt`. */
bool ftrace_has_sound_fields(const char *text, size_t size);
/* What follows that label, at `format`, in a text whose fields are sound. */
bool ftrace_has_sound_print_format(const char *text, const char *format);

#endif
