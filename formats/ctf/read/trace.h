/* A trace is one or more folders that share a layout: rotated chunks, or snapshots. */
#ifndef CTF_READ_TRACE_H
#define CTF_READ_TRACE_H

#include "formats/ctf/layout.h"
#include <ctfconv/format.h>

typedef struct {
    ctf_layout *layout;
    GPtrArray *folders; /* of ctfconv_source, in the order of their paths */
} ctf_trace;

/* Names the trace, and adds it and its streams to the setup. */
void ctf_trace_open(const ctf_trace *trace, const ctfconv_input_setup *setup);

#endif
