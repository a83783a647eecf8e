/* Writes a trace's metadata. It must agree with encode.c on bodies, and lane.h on all else. */
#ifndef CTF_WRITE_DESCRIBE_H
#define CTF_WRITE_DESCRIBE_H

#include "formats/ctf/write/plan.h"

typedef struct {
    GString *text;
    const ctfconv_trace *trace;
    const char *uuid;
    ctfconv_arena *arena;
    GHashTable *clock_names; /* ctfconv_clock -> a name that is valid, and its alone */
    GHashTable *aliases;     /* the names of the types that have been defined */
} ctf_description;

/* One version's way to say each thing. They are called in this order. */
typedef struct {
    void (*trace)(const ctf_description *self);
    void (*clock)(const ctf_description *self, const ctfconv_clock *clock);
    void (*stream)(const ctf_description *self, const ctfconv_stream_class *class,
                   const ctf_plan *plan);
    void (*event)(const ctf_description *self, const ctfconv_event_class *class,
                  const ctf_plan *plan);
} ctf_describer;

extern const ctf_describer ctf_tsdl_describer, ctf_json_describer;

/*
 * The caller frees the result. It has the event classes that are in `declared` or were used. The
 * UUID is derived from the rest of the text and from `digest`, so that only the same input gives
 * the same one.
 */
char *ctf_describe(const ctfconv_trace *trace, unsigned version, uint64_t digest,
                   GHashTable *declared);

/* A UUID that depends only on the text. */
void ctf_derive_uuid(const char *text, char uuid[UUID_STR_LEN]);

#endif
