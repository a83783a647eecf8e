/* Has libtraceevent parse a format file, and answers questions about its tree. */
#ifndef FTRACE_FORMAT_H
#define FTRACE_FORMAT_H

#include "formats/ftrace/recording.h"

#include <event-parse.h>

/*
 * NULL if the id has no format, or its fields can't be read. A `print fmt` that can't be read only
 * sets TEP_EVENT_FL_FAILED. The result lives as long as `arena`.
 */
struct tep_event *ftrace_parse_format(const ftrace_recording *recording, ctfconv_arena *arena,
                                      uint64_t id);

const struct tep_print_arg *ftrace_without_casts(const struct tep_print_arg *argument);
/* The field that an argument is, or is the dynamic array of; or NULL. */
const struct tep_format_field *ftrace_field_of(struct tep_event *event,
                                               const struct tep_print_arg *argument);
/* Whether it is `condition ? a : b`. Then `op.right` has `a` and `b` as its left and right. */
bool ftrace_is_choice(const struct tep_print_arg *argument);

/* Whether an array of bytes holds text. The kernel also keeps addresses and the like in `char`s. */
bool ftrace_is_text(const struct tep_format_field *field);

#endif
