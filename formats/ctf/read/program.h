/*
 * A decode program reads some scopes of a packet or an event, and puts their values on the tape.
 * It is a flat list of steps. Each aligns the position and then does one thing. Values that the
 * reader itself needs (lengths, tags, fields with a role) are kept in registers too.
 */
#ifndef CTF_READ_PROGRAM_H
#define CTF_READ_PROGRAM_H

#include "formats/ctf/layout.h"
#include "formats/ctf/read/bits.h"
#include "lib/model/range_map.h"

typedef enum {
    CTF_STEP_END,
    CTF_STEP_BLOCK_LITTLE, /* `count` narrow fields at known offsets, in `length` bits */
    CTF_STEP_BLOCK_BIG,
    CTF_STEP_BYTES_LITTLE, /* the same, where each field starts at a byte */
    CTF_STEP_BYTES_BIG,
    CTF_STEP_SCALAR,     /* one field, which goes to `target` and `role` too */
    CTF_STEP_TAG,        /* likewise, and it does the next step too, which is its variant */
    CTF_STEP_CLOCK,      /* likewise, but it advances the clock */
    CTF_STEP_TERMINATED, /* a string, up to its NUL */
    CTF_STEP_TEXT,       /* counted bytes, of which the string is those before any NUL */
    CTF_STEP_BLOB,       /* counted bytes; their position goes to `role` */
    CTF_STEP_ELEMENTS,   /* a counted array of narrow fields, `stride` bits apart */
    CTF_STEP_ARRAY,      /* any other counted array; jumps if it is empty */
    CTF_STEP_REPEAT,     /* jumps back if elements remain */
    CTF_STEP_VARIANT,    /* jumps to the option that `source` selects */
    CTF_STEP_JUMP,
    CTF_STEP_MARK_TAPE,   /* what is put on the tape from here... */
    CTF_STEP_REWIND_TAPE, /* ...is taken off again here */
    CTF_STEP_RARE,        /* decodes `field` by a slow path */
    CTF_STEP_CHECK_ORDER, /* that the byte order doesn't change inside a byte */
} ctf_action;

typedef struct {
    const ctfconv_type *type;
    const range_map *map;
    bool is_optional; /* then its type's one mapping is option 1, and any other value option 0 */
    int32_t jumps[];  /* to each option */
} ctf_options;

typedef struct {
    uint8_t action;
    bool big_endian;
    bool is_kept; /* on the tape */
    uint8_t role;
    bool is_last; /* the program ends after it */
    uint64_t alignment_mask;
    uint32_t target, source; /* registers; what is counted has `length` items if `source` is 0 */
    int32_t jump;
    union {
        uint32_t count, stride;
    };
    uint64_t length;
    union {
        ctf_bits bits;
        const ctf_bits *block;
        const ctf_field *field;
        struct {
            ctfconv_range first; /* some of the values that select the first option */
            const ctf_options *options;
        };
    };
} ctf_step;

/* A block's fields are read this many at a time, so some slots after its own are overwritten. */
enum { CTF_BLOCK_GROUP = 4 };

struct ctf_program {
    size_t slots; /* enough for every step to run once, apart from the elements of arrays */
    ctf_step steps[];
};

/* Compiles the programs that every packet and event needs. */
void ctf_compile_layout(ctf_layout *layout);

/* The program for all that follows an event's header. Any thread may call this. */
const ctf_program *ctf_compile_event(ctf_layout *layout, const ctf_stream_layout *stream,
                                     ctf_event_layout *event);

#endif
