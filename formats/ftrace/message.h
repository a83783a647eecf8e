/* Compiles a `print fmt` to what `trace-cmd report -N` prints for it. */
#ifndef FTRACE_MESSAGE_H
#define FTRACE_MESSAGE_H

#include "lib/print/message.h"

/* The message is that of a ftrace_kind. */
void ftrace_compile_message(const struct ctfconv_message *message, print_builder *builder,
                            bool is_terminal);

#endif
