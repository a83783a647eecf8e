/*
 * The schema: what a trace's values mean. How they lay in a file is the input's own business.
 *
 *     trace (environment, clocks) -> stream class -> event class -> types
 *
 * The input that made a schema owns it, and keeps it until it is closed. It may add event classes
 * while it reads, but it never changes one.
 */
#ifndef CTFCONV_SCHEMA_H
#define CTFCONV_SCHEMA_H

#include <ctfconv/arena.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/*
 * Each comment says what a value of that kind puts on the tape (see events.h). Those that
 * hold integers come first, and compounds last.
 */
typedef enum {
    CTFCONV_INTEGER,     /* the number, sign-extended if it is signed */
    CTFCONV_ENUMERATION, /* the same */
    CTFCONV_BIT_MAP,     /* the bits */
    CTFCONV_BOOLEAN,     /* 0 or 1 */
    CTFCONV_FLOAT,       /* the IEEE 754 bits of a 32-bit or 64-bit number */
    CTFCONV_STRING,      /* a pointer, then a length; the bytes need not be valid UTF-8 */
    CTFCONV_BLOB,        /* a pointer, then a length */
    CTFCONV_STRUCTURE,   /* each member; one unused slot if it has none */
    CTFCONV_ARRAY,       /* the count, then each element */
    CTFCONV_VARIANT,     /* the index of a member, then that member */
    CTFCONV_OPTIONAL,    /* 0; or 1, then the element */
} ctfconv_kind;

/* Both ends are included. They are signed if the integer that they apply to is. */
typedef struct {
    uint64_t lower, upper;
} ctfconv_range;

typedef struct {
    const char *label;
    const ctfconv_range *ranges;
    size_t range_count;
} ctfconv_mapping;

typedef struct ctfconv_type ctfconv_type;

typedef struct {
    const char *name;
    const ctfconv_type *type;
} ctfconv_member;

struct ctfconv_type {
    ctfconv_kind kind;
    uint8_t size;        /* of a number, in bits */
    uint8_t base;        /* in which an integer is shown: 2, 8, 10 or 16 */
    bool is_signed;      /* of an integer, or of a variant's selector */
    bool is_clock_value; /* an integer that is a reading of the stream's clock */

    /*
     * An enumeration's labels. A bit map's flags, by name, with ranges of bit numbers. For a
     * variant, the selector values of each member; for an optional, those for which it is present.
     */
    const ctfconv_mapping *mappings;
    size_t mapping_count;

    const ctfconv_member *members; /* of a structure or variant */
    size_t member_count;

    const ctfconv_type *element; /* of an array or optional */
    /* The elements of an array, or the room of a string or blob, where that never varies. */
    bool has_fixed_length;
    uint64_t length;
    /* The earlier field that holds this one's length or selector, if there is one. */
    const ctfconv_type *source;

    /* What the producer added for its own use, as a JSON object; or NULL. Classes have this too. */
    const char *attributes;
};

#define CTFCONV_SECOND INT64_C(1000000000)

/* Times are nanoseconds from a clock's origin, from 1677 to 2262 if that is the Unix epoch. */
#define CTFCONV_NO_TIME INT64_MIN
#define CTFCONV_LAST_TIME (INT64_MAX - 2)

typedef struct {
    const char *name;
    const char *description; /* or NULL */
    const char *uid;         /* or NULL; clocks with the same one are comparable */
    bool from_epoch;
    uint64_t frequency;
    uint64_t precision; /* in cycles */
    /* The time of cycle 0. Only ctfconv_clock_shift() changes these. */
    int64_t offset_seconds;
    uint64_t offset_cycles;
    int64_t offset;
} ctfconv_clock;

/* Moves a clock's cycle 0. False if that leaves the range of times. */
bool ctfconv_clock_shift(ctfconv_clock *clock, int64_t seconds, uint64_t cycles);

/* False if the time is out of range. It rounds as babeltrace2 does, which is through doubles. */
static inline bool ctfconv_clock_time(const ctfconv_clock *clock, uint64_t cycles, int64_t *time)
{
    if (clock->frequency != CTFCONV_SECOND) {
        double product = 1e9 * (double)cycles;
        double elapsed = product / (double)clock->frequency;
        if (elapsed >= 0x1p63)
            return false;
        cycles = (uint64_t)(int64_t)elapsed;
    }
    return !__builtin_add_overflow(clock->offset, cycles, time) && *time <= CTFCONV_LAST_TIME;
}

/* An entry of a trace's environment. */
typedef struct {
    const char *name;
    const char *text; /* NULL if the value is `number` */
    int64_t number;
} ctfconv_attribute;

typedef struct {
    const char *name_space; /* or NULL */
    const char *name;       /* as shown to users */
    const char *uid;        /* or NULL */
    const char *path;       /* where it was found */
    const char *metadata;   /* its own description of itself, as text, if that was asked for */
    unsigned ctf_version;   /* 1 or 2 if it is a CTF trace; else 0 */
    const char *attributes;
    GPtrArray *environment;    /* of ctfconv_attribute */
    GPtrArray *clocks;         /* of ctfconv_clock */
    GPtrArray *stream_classes; /* of ctfconv_stream_class */
} ctfconv_trace;

/* Here and in an event class, a scope is a structure, or NULL if it isn't declared. */
typedef struct {
    const ctfconv_trace *trace;
    uint64_t id;
    const ctfconv_clock *clock; /* or NULL */
    const ctfconv_type *packet_context;
    const ctfconv_type *common_context;
    const char *attributes;
    GPtrArray *event_classes; /* of ctfconv_event_class; grows while streams are read */
} ctfconv_stream_class;

/* Who keeps something for each class. */
typedef enum {
    CTFCONV_MEMO_TRANSFORM,
    CTFCONV_MEMO_FILTER,
    CTFCONV_MEMO_PRINTER,
    CTFCONV_MEMO_OUTPUT,
    CTFCONV_MEMO_COUNT
} ctfconv_memo;

#define CTFCONV_NO_LOG_LEVEL (-1)

typedef struct {
    const ctfconv_stream_class *stream_class;
    uint64_t id;
    const char *name;    /* or NULL */
    int log_level;       /* LTTng's scale: 0 (emergency) to 14 (debug) */
    const char *emf_uri; /* or NULL */
    const ctfconv_type *specific_context;
    const ctfconv_type *payload;
    const char *attributes;
    /* How the producer itself would print the payload: a printf format, or NULL. */
    const char *format;
    const struct ctfconv_message *message; /* or in a way that no format can express; or NULL */
    unsigned word_size; /* if not 0, the producer kept only this many bits of each integer */
    void *memos[CTFCONV_MEMO_COUNT]; /* see ctfconv_event_class_memo() */
} ctfconv_event_class;

/* The parts of an event, in the order of its text. All but the first are on the event's tape. */
typedef enum {
    CTFCONV_PACKET_CONTEXT,
    CTFCONV_COMMON_CONTEXT,
    CTFCONV_SPECIFIC_CONTEXT,
    CTFCONV_PAYLOAD,
    CTFCONV_SCOPE_COUNT,
} ctfconv_scope;

/* NULL if the class doesn't declare it. */
const ctfconv_type *ctfconv_event_class_scope(const ctfconv_event_class *class,
                                              ctfconv_scope scope);

/* Each of these adds the new object to its parent. */
ctfconv_trace *ctfconv_trace_new(ctfconv_arena *arena);
ctfconv_clock *ctfconv_clock_new(ctfconv_arena *arena, ctfconv_trace *trace, const char *name);
ctfconv_stream_class *ctfconv_stream_class_new(ctfconv_arena *arena, ctfconv_trace *trace,
                                               uint64_t id);
ctfconv_event_class *ctfconv_event_class_new(ctfconv_arena *arena,
                                             ctfconv_stream_class *stream_class, uint64_t id);

/* Sets an entry of the environment: to `text` or, if that is NULL, to `number`. */
void ctfconv_trace_set(ctfconv_arena *arena, ctfconv_trace *trace, const char *name,
                       const char *text, int64_t number);
/* NULL if there is no such entry. */
const ctfconv_attribute *ctfconv_trace_get(const ctfconv_trace *trace, const char *name);
/* NULL if there is no such entry, or it is a number. */
const char *ctfconv_trace_get_text(const ctfconv_trace *trace, const char *name);

bool ctfconv_mapping_contains(const ctfconv_mapping *mapping, uint64_t value);
/* Whether any bit of a bit map's flag is set. */
bool ctfconv_mapping_has_bit(const ctfconv_mapping *flag, uint64_t bits);

static inline const char *ctfconv_event_class_name(const ctfconv_event_class *class)
{
    return class->name ? class->name : "<unknown>";
}

/* NULL at first. Any thread may get it or set it. */
static inline void *ctfconv_event_class_memo(const ctfconv_event_class *class, ctfconv_memo whose)
{
    return __atomic_load_n(&class->memos[whose], __ATOMIC_ACQUIRE);
}

static inline void ctfconv_event_class_set_memo(const ctfconv_event_class *class,
                                                ctfconv_memo whose, void *memo)
{
    __atomic_store_n(&((ctfconv_event_class *)class)->memos[whose], memo, __ATOMIC_RELEASE);
}

#pragma GCC visibility pop

#endif
