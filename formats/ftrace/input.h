/* The functions of the input. Its state is an arena. */
#ifndef FTRACE_INPUT_H
#define FTRACE_INPUT_H

#include <ctfconv/format.h>

#define FTRACE_MAGIC "\x17\x08\x44tracing"
#define FTRACE_HEADER_PAGE "events/header_page"

void *ftrace_open(const ctfconv_input_setup *setup, GError **error);
ctfconv_span *ftrace_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool ftrace_decode(ctfconv_span *span, ctfconv_batch *batch);
void ftrace_free_span(ctfconv_span *span);
bool ftrace_measure(ctfconv_stream *stream, ctfconv_period *period);
void ftrace_list_names(ctfconv_stream *stream, ctfconv_names *names);

#endif
