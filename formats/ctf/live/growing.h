/* A trace whose metadata and packets come a piece at a time. No thread runs while it is changed. */
#ifndef CTF_LIVE_GROWING_H
#define CTF_LIVE_GROWING_H

#include "formats/ctf/read/trace.h"

typedef struct {
    ctfconv_arena *arena; /* it keeps every layout, since classes and spans point into them */
    const char *path, *below;
    ctf_trace trace;   /* its layout is the newest, or NULL before the first */
    GError *objection; /* to the newest metadata, which may only be half written */
} ctf_growing_trace;

/* It lives as long as `arena`. */
ctf_growing_trace *ctf_growing_new(ctfconv_arena *arena, const char *path, const char *below);

/*
 * Takes all the metadata that there is so far. While there is an objection, hold the packets back.
 */
void ctf_growing_describe(ctf_growing_trace *self, ctfconv_file *metadata,
                          ctfconv_input_setup *setup);

/* Reports the objection, once no more metadata will come. */
void ctf_growing_finish(ctf_growing_trace *self, GPtrArray *notices);

/*
 * Adds the packets of a file, from an offset to its size. `*stream` is NULL at first. Change the
 * file again only while that stream is idle.
 */
void ctf_growing_add(ctf_growing_trace *self, ctf_stream **stream, ctfconv_file *file,
                     uint64_t offset, ctfconv_input_setup *setup);

#endif
