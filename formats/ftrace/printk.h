/* The messages of trace_printk(), whose records hold a format's address and packed arguments. */
#ifndef FTRACE_PRINTK_H
#define FTRACE_PRINTK_H

#include "formats/ftrace/kind.h"

typedef struct {
    escape_style escape;
    bool is_trace_cmd; /* it takes a 32-bit kernel's `long` to have no sign, and tells of a missing
                          format */
} ftrace_printk_style;

/*
 * For a kind whose role is FTRACE_BPRINT or FTRACE_BPUTS. The format's final line feed is left out.
 */
void ftrace_append_printk(const ftrace_kind *kind, ftrace_record record, ftrace_printk_style style,
                          ctfconv_buffer *to);

#endif
