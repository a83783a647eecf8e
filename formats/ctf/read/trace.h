/* A trace is one or more folders that share a layout: rotated chunks, or snapshots. */
#ifndef CTF_READ_TRACE_H
#define CTF_READ_TRACE_H

#include "formats/ctf/read/stream.h"

typedef struct {
    ctf_layout *layout;
    GPtrArray *folders;  /* of ctfconv_source, in the order of their paths */
    GHashTable *streams; /* "CLASS:ID" -> ctf_stream */
    uint64_t unnumbered;
} ctf_trace;

/* Names the trace, and adds it and its streams to the setup. */
void ctf_trace_open(ctf_trace *trace, const ctfconv_input_setup *setup);

/* The rest are the steps of that, for a trace that comes a piece at a time. */
void ctf_name_trace(const ctf_layout *layout, const char *path, const char *below);
bool ctf_is_stray_text(ctf_layout *layout, ctfconv_file *file);
/* Returns the stream that the file joins or starts. */
ctf_stream *ctf_trace_add_file(ctf_trace *trace, const ctf_cursor *first,
                               const ctfconv_input_setup *setup);

#endif
