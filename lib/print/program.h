/*
 * A print program turns the events of one class into text. It is a flat list of steps, each of
 * which prints some literal text and then does one thing, mostly with the next slots of the tape.
 *
 * builder.h makes programs and printer.h runs them; only those two look inside.
 */
#ifndef PRINT_PROGRAM_H
#define PRINT_PROGRAM_H

#include "lib/model/range_map.h"
#include "lib/print/conversion.h"
#include "lib/print/times.h"

#include <ctfconv/events.h>

enum { PRINT_LITERAL_SIZE = 48, PRINT_MAX_DEPTH = 128, PRINT_MOST_WORDS = 4 };

typedef enum {
    PRINT_END,
    PRINT_LITERAL,

    /* These take a value from the tape. */
    PRINT_DECIMAL,        /* `style` is whether it is signed */
    PRINT_HEX,            /* of the bits in `mask`; `style` is the digit ten */
    PRINT_OCTAL,          /* of the bits in `mask` */
    PRINT_POINTER,        /* as glibc's %p */
    PRINT_BINARY,         /* `style` is the width */
    PRINT_FLOAT,          /* `style` is a set of print_float_flags */
    PRINT_STRING,         /* `style` is an escape_style */
    PRINT_BLOB,           /* `style` is the character before each byte, or 0 */
    PRINT_CONVERSION,     /* one of printf's, with the values that it takes */
    PRINT_COMMON_INTEGER, /* one for which printf_is_common() holds */
    PRINT_COMMON_STRING,
    PRINT_SKIP, /* passes over `jump` slots */

    PRINT_LABELS, /* of the next slot, which it leaves */
    PRINT_REWIND, /* goes back one slot */
    PRINT_SEEK,   /* goes to slot number `jump`; `style` is a print_tape */
    PRINT_CHOMP,  /* takes back a line feed, if that came last */

    /* These call back into the format that made the step. */
    PRINT_FETCH,  /* the steps that follow take their values from the hook */
    PRINT_APPEND, /* the hook prints */

    /*
     * The steps between these two take their values from the packet's context. Their text is kept,
     * and for the packet's next events the first prints that and jumps past the second.
     */
    PRINT_PACKET_BEGIN,
    PRINT_PACKET_END,

    /* These print the event's own properties. */
    PRINT_TIME,
    PRINT_DELTA,
    PRINT_MICROSECONDS_DELTA,
    PRINT_CYCLES,
    PRINT_CYCLES_DELTA,
    PRINT_ELAPSED,
    PRINT_STREAM_NAME, /* `style` is an escape_style */

    /* These are for binary formats. Their integers are little-endian. */
    /* Takes `style` integers, and prints `sizes` bytes of each. The last has `jump` spare bits. */
    PRINT_WORDS,
    PRINT_RAW,   /* takes a blob */
    PRINT_WHOLE, /* notes that the last byte has no spare bits */
    PRINT_HOLE,  /* prints 32 zero bits, as the hole numbered `jump` */
    PRINT_FILL,  /* fills that hole from the slot that is `style` ahead */
    PRINT_SEAL,  /* fills that hole with how many bits follow it, less the last byte's spare ones */

    PRINT_DOUBLE, /* takes a float, and prints a double's bytes; `style` is whether it is single */

    /* These are for protocol buffers. */
    PRINT_SEAL_VARINT, /* fills that hole with how many bytes follow it */
    /*
     * Takes an integer. If `style` isn't 0, adds its length to the byte that is so far before it.
     * If its top bit is set and `mask` isn't 0, that replaces the byte just before it.
     */
    PRINT_VARINT,

    /* These are for tables. */
    PRINT_GUARD,    /* prints an apostrophe if the next string would be a formula */
    PRINT_NOTE_END, /* sets the event's first note to the length of the chunk's text so far */
    PRINT_MARK,     /* the same as PRINT_HOLE, but it prints nothing */
    PRINT_REQUOTE,  /* doubles each quotation mark since then */

    /* These go to the step that is `jump` away. */
    PRINT_ARRAY,  /* takes the count; jumps if it is 0 */
    PRINT_INDEX,  /* prints the element's index, and never jumps */
    PRINT_REPEAT, /* if elements remain, prints `style` (unless it is 0) and jumps back */
    PRINT_CHOICE, /* takes an index, and jumps by `jumps[index]` */
    PRINT_TEST,   /* the same, where the index is whether the slot isn't zero */

    PRINT_JUMP,
} print_action;

typedef enum { PRINT_IN_EVENT, PRINT_IN_PACKET, PRINT_IN_NOTES } print_tape;

typedef enum { PRINT_FLOAT_SINGLE = 1, PRINT_FLOAT_EXACT = 2 } print_float_flags;

/* It can be read for SCAN_WIDTH bytes past its end. */
typedef struct {
    const char *text;
    size_t length;
} print_piece;

/* The labels of an enumeration, or the flags of a bit map, rendered beforehand. */
typedef struct {
    const ctfconv_type *type;
    const range_map *map;               /* NULL for a bit map */
    const print_piece *each;            /* for a mapping; at RANGE_MAP_NONE, for no mapping */
    size_t before, after;               /* how much of each of those surrounds the label itself */
    print_piece open, separator, close; /* around and between several */
} print_labels;

enum { PRINT_FETCHED_SLOTS = 4 };

/* A format embeds this in whatever its callback needs. Many threads call one at once. */
typedef struct print_hook print_hook;
struct print_hook {
    void (*fetch)(const print_hook *self, const ctfconv_event *event,
                  ctfconv_slot values[PRINT_FETCHED_SLOTS]);
    void (*append)(const print_hook *self, const ctfconv_event *event, ctfconv_buffer *to);
};

typedef struct {
    char literal[PRINT_LITERAL_SIZE];
    uint8_t literal_length;
    uint8_t action;
    uint8_t style;
    int32_t jump;
    union {
        uint64_t mask;
        uint8_t sizes[PRINT_MOST_WORDS];
        times_style time;
        const print_labels *labels;
        const int32_t *jumps;
        const printf_conversion *conversion;
        const print_hook *hook;
    };
} print_step;

typedef struct {
    /* Enough output for every step to run once, apart from the bytes of strings and blobs. */
    size_t room;
    print_step steps[];
} print_program;

#endif
