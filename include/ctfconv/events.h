/*
 * Events, and what they travel in: an input fills batches, and an output is given chunks.
 *
 * An event's values lie on a tape of 64-bit slots, in field order: common context, specific
 * context, payload. schema.h says what each kind of value puts there.
 */
#ifndef CTFCONV_EVENTS_H
#define CTFCONV_EVENTS_H

#include <ctfconv/schema.h>
#include <string.h>

#pragma GCC visibility push(default)

/*
 * This many bytes can be read past the end of a tape, of any string on it, and of a batch's bytes.
 */
#define CTFCONV_PADDING 32

typedef union {
    uint64_t bits;
    const char *bytes;
} ctfconv_slot;

/* The value of a float on the tape. */
static inline double ctfconv_float_from_bits(uint64_t bits, bool is_single)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return is_single ? single.value : wide.value;
}

typedef struct {
    int64_t time;    /* CTFCONV_NO_TIME if unknown */
    uint64_t cycles; /* the clock's own reading, since the conversion to a time loses bits */
} ctfconv_instant;

#define CTFCONV_NO_INSTANT ((ctfconv_instant){CTFCONV_NO_TIME, 0})

/* Both ends are included. */
typedef struct {
    int64_t begin, end;
} ctfconv_period;

#define CTFCONV_ALL_TIME ((ctfconv_period){INT64_MIN, INT64_MAX})
#define CTFCONV_NO_PERIOD ((ctfconv_period){INT64_MAX, INT64_MIN})

/* An input embeds this in its own state for the stream. */
typedef struct {
    const ctfconv_stream_class *class;
    uint64_t id;
    const char *name; /* the last part of the path; CTFCONV_PADDING applies */
    size_t name_length;
    const char *path; /* for messages */
    /* Set if a span can only be framed once the one before it has been decoded. */
    bool is_sequential;
    bool is_unordered; /* its producer is known to store some events late */
    bool is_awaited;   /* set while its end is only for now, and the merge must wait for the rest */
    uint64_t size;     /* of its input in bytes, to show progress; 0 if unknown */
    size_t number;     /* its place among all streams; the pipeline sets this */
} ctfconv_stream;

/* Sets a stream's path and name. */
void ctfconv_stream_set_path(ctfconv_arena *arena, ctfconv_stream *stream, const char *path);

typedef struct {
    const ctfconv_stream *stream;
    const ctfconv_slot *context;
    uint64_t number; /* the same for the events of one packet, and another for the next packet's */
    ctfconv_instant begin, end; /* as the producer gave them; events can lie outside */
    /* Set if this is a copy of the packet, for just the event that follows a loss. */
    bool follows_loss;
    uint64_t lost_events; /* of that loss; 0 if unknown */
} ctfconv_packet;

typedef struct {
    const ctfconv_event_class *class;
    const ctfconv_packet *packet;
    const ctfconv_slot *values;
    ctfconv_instant at;
} ctfconv_event;

typedef enum {
    CTFCONV_NOTICE_DETAIL,       /* only for those who ask */
    CTFCONV_NOTICE_WARNING,      /* odd, but nothing is missing */
    CTFCONV_NOTICE_LOST_EVENTS,  /* by the tracer */
    CTFCONV_NOTICE_LOST_PACKETS, /* by the tracer */
    CTFCONV_NOTICE_DAMAGE,       /* part of the input can't be converted */
} ctfconv_notice_kind;

/* Trouble that a conversion survives. Notices travel in order with the events. */
typedef struct {
    ctfconv_notice_kind kind;
    char *message;                /* "FILE: PLACE: cause"; NULL for a loss */
    const ctfconv_stream *stream; /* of a loss */
    uint64_t count;               /* events or packets lost, or bytes skipped; 0 if unknown */
    ctfconv_instant begin, end;   /* of a loss */
    bool has_record; /* its batch's first event is only the tracer's record of this loss */
    size_t position; /* in a chunk, the number of events before it */
} ctfconv_notice;

/* A list that owns its notices. */
GPtrArray *ctfconv_notices_new(void);
void ctfconv_notices_move(GPtrArray *to, GPtrArray *from);
ctfconv_notice *ctfconv_notify(GPtrArray *notices, ctfconv_notice_kind kind, const char *format,
                               ...) G_GNUC_PRINTF(3, 4);
/* Damage at a place in a binary file, which cost `skipped` bytes. */
void ctfconv_notify_damage(GPtrArray *notices, const char *path, uint64_t offset, uint64_t skipped,
                           const char *cause);
ctfconv_notice *ctfconv_notify_loss(GPtrArray *notices, ctfconv_notice_kind kind,
                                    const ctfconv_stream *stream, uint64_t count,
                                    ctfconv_instant begin, ctfconv_instant end);

/*
 * Consecutive events of one stream, few enough to stay in cache. The batch owns all that they
 * point to: packets and values on its tape, and strings in its bytes or on its tape.
 */
typedef struct {
    GPtrArray *notices; /* these come before the events */

    ctfconv_event *events;
    size_t event_count, event_capacity;

    ctfconv_slot *tape, *tape_end; /* the free part: values grow from the front */
    ctfconv_slot *tape_memory;
    size_t tape_capacity;

    uint8_t *bytes; /* for the input that the events are decoded from */
    size_t byte_capacity;
    uint64_t advance; /* by how many bytes of its stream's size it came further */
} ctfconv_batch;

/* The most slots that one event can have. */
#define CTFCONV_MAX_SLOTS (1u << 25)

/* Drops the batch's events and doubles its tape. False at CTFCONV_MAX_SLOTS. */
bool ctfconv_batch_grow_tape(ctfconv_batch *batch);
/* Drops the batch's events, and makes room for `size` bytes. What was there is lost. */
void ctfconv_batch_reserve_bytes(ctfconv_batch *batch, size_t size);

/* Memory from the far end of the tape, or NULL if there is no room. */
static inline void *ctfconv_batch_take(ctfconv_batch *batch, size_t size)
{
    size_t slots = (size + sizeof(ctfconv_slot) - 1) / sizeof(ctfconv_slot);
    if (slots > (size_t)(batch->tape_end - batch->tape))
        return NULL;
    batch->tape_end -= slots;
    return batch->tape_end;
}

/* Bytes on their way out. */
typedef struct {
    char *data;
    size_t length, capacity;
} ctfconv_buffer;

void ctfconv_buffer_grow(ctfconv_buffer *buffer, size_t size);

/* Makes room for `size` more bytes, and returns where they go. */
static inline char *ctfconv_buffer_reserve(ctfconv_buffer *buffer, size_t size)
{
    if (G_UNLIKELY(size >= buffer->capacity - buffer->length))
        ctfconv_buffer_grow(buffer, size);
    return buffer->data + buffer->length;
}

static inline void ctfconv_buffer_append(ctfconv_buffer *buffer, const void *data, size_t size)
{
    memcpy(ctfconv_buffer_reserve(buffer, size), data, size);
    buffer->length += size;
}
void ctfconv_buffer_printf(ctfconv_buffer *buffer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Consecutive events of the output. Where chunks end never depends on the threads. */
typedef struct {
    const ctfconv_event **events;
    size_t event_count;
    GPtrArray *notices;
    ctfconv_instant first;    /* of the output's first event */
    ctfconv_instant previous; /* of the event before this chunk */
    /* These are empty until the output fills them. The first is for prepare() to tell encode(). */
    ctfconv_buffer prepared, encoded;
} ctfconv_chunk;

#pragma GCC visibility pop

#endif
