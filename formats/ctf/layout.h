/*
 * A layout says how a CTF trace lies in its files, whatever dialect its metadata was written in.
 * It is the trace's schema, with the facts about bits and bytes added to each part.
 *
 * A front end fills one in and calls ctf_layout_finish(). Types are expanded: each field of each
 * scope has a node of its own.
 */
#ifndef CTF_LAYOUT_H
#define CTF_LAYOUT_H

#include <ctfconv/error.h>
#include <ctfconv/events.h>
#include <pthread.h>
#include <uuid.h>

#define CTF_PACKET_MAGIC UINT32_C(0xC1FC1FC1)

/* Limits on metadata. */
enum {
    CTF_MAX_METADATA = 256 << 20, /* bytes */
    CTF_MAX_FIELDS = 1 << 21,     /* once every named type is expanded */
    CTF_MAX_DEPTH = 100,          /* of types within types */
    CTF_MAX_ENVIRONMENT = 4096,   /* entries */
    CTF_MAX_CHECKSUM = 20,        /* bytes */
    CTF_MAX_BITS = 1 << 20,       /* of one number */
    CTF_MAX_ALIGNMENT = 1 << 30,  /* bits */
};

/* The scopes, in the order in which they are stored. */
typedef enum {
    CTF_PACKET_HEADER,
    CTF_PACKET_CONTEXT,
    CTF_EVENT_HEADER,
    CTF_COMMON_CONTEXT,
    CTF_SPECIFIC_CONTEXT,
    CTF_PAYLOAD,
    CTF_SCOPE_COUNT,
} ctf_scope;

/* What a field tells the reader. A role is also the number of the register that holds its value. */
typedef enum {
    CTF_ROLE_NONE,
    CTF_ROLE_MAGIC,
    CTF_ROLE_UUID, /* the register holds its position */
    CTF_ROLE_STREAM_CLASS,
    CTF_ROLE_STREAM_ID,
    CTF_ROLE_PACKET_SIZE,
    CTF_ROLE_CONTENT_SIZE,
    CTF_ROLE_END_TIME,
    CTF_ROLE_DISCARDED,
    CTF_ROLE_SEQUENCE,
    CTF_ROLE_CLOCK, /* in a packet context, the begin time */
    CTF_ROLE_EVENT_CLASS,
    CTF_ROLE_EXTENDED_CLASS, /* the id in an extended header of CTF 1.6 */
    /* Fields with these roles stay in the schema, as babeltrace2 shows them. */
    CTF_ROLE_COMPRESSION,
    CTF_ROLE_ENCRYPTION,
    CTF_ROLE_CHECKSUM_SCHEME,
    CTF_ROLE_CHECKSUM,   /* if it is a blob, the register holds its position */
    CTF_ROLE_BYTE_ORDER, /* no field's: the order that was read last */
    CTF_ROLE_COUNT,
} ctf_role;

typedef enum {
    CTF_COMPOUND,   /* its members or elements */
    CTF_BITS,       /* `size` bits; a number too wide for the model is a blob */
    CTF_VARIABLE,   /* LEB128 */
    CTF_TERMINATED, /* bytes up to a NUL */
    CTF_COUNTED,    /* as many bytes as its length says */
} ctf_storage;

typedef enum { CTF_NATIVE, CTF_LITTLE_ENDIAN, CTF_BIG_ENDIAN } ctf_byte_order;

typedef struct ctf_field {
    ctfconv_type type; /* first, so that the types that it points to are fields too */
    ctf_storage storage : 8;
    ctf_byte_order byte_order : 8;
    ctf_role role : 8;
    uint16_t more_roles;   /* a bit for each further one */
    uint8_t exponent_size; /* of a float, in bits */
    uint8_t unit_size;     /* of a string in UTF-16 or UTF-32, in bytes; else 0 */
    bool is_reversed;      /* its bits come in the other order than its bytes */
    bool takes_room;       /* an optional whose element is stored even when it is absent */
    uint32_t size;         /* in bits */
    uint32_t alignment;    /* in bits, from the start of the packet */
    uint32_t gap_before;   /* bits of padding; these two come from GNU bit fields */
    uint32_t gap_after;

    bool is_source;           /* a later field needs its value */
    bool is_hidden;           /* the schema leaves it out, so it isn't put on the tape */
    uint32_t register_number; /* of a source */
    struct ctf_field
        *rival; /* a source that is decoded instead of this one, and shares its register */
    struct ctf_field *prefix; /* a length that is stored just before it, and isn't in the schema */

    uint8_t depth;           /* of the deepest type within it */
    uint32_t weight;         /* the number of fields within it, and itself */
    const void *declaration; /* the front end's own */
    GHashTable *by_name;     /* its members' numbers, from 1; made when first needed */
} ctf_field;

static inline ctf_field *ctf_field_of(const ctfconv_type *type)
{
    return (ctf_field *)type;
}

/* A field's children are its members, or its element. */
static inline size_t ctf_child_count(const ctf_field *field)
{
    return field->type.element ? 1 : field->type.member_count;
}

static inline ctf_field *ctf_child(const ctf_field *field, size_t index)
{
    return ctf_field_of(field->type.element ? field->type.element
                                            : field->type.members[index].type);
}

/* A compound that a walk over fields is inside, and which of its children the walk is at. */
typedef struct ctf_level {
    const struct ctf_level *outer;
    const ctf_field *field;
    size_t child;
} ctf_level;

/* NULL unless the walk is inside that field. */
static inline const ctf_level *ctf_level_of(const ctf_level *inside, const ctf_field *field)
{
    while (inside && inside->field != field)
        inside = inside->outer;
    return inside;
}

typedef struct ctf_program ctf_program;

typedef struct ctf_event_layout {
    ctfconv_event_class *class;
    ctf_field *specific_context, *payload; /* here and below, a scope may be NULL */
    _Atomic(const ctf_program *) program;  /* compiled on first use */

    /* In CTF 1.6, an extended header ends with a bit for each field, set if that is missing. */
    struct ctf_event_layout *incomplete; /* the class of such events, if this has any fields */
    ctf_field *missing_bits;             /* of that class */
} ctf_event_layout;

typedef struct {
    ctfconv_stream_class *class;
    ctf_field *packet_context, *event_header, *common_context;
    GPtrArray *events;    /* of ctf_event_layout; by id, once finished */
    uint64_t extended_id; /* in CTF 1.6, the id that announces an extended header; else 0 */

    /* ctf_layout_finish() sets these. */
    uint8_t role_sizes[CTF_ROLE_COUNT]; /* in the packet's header and context; 0 if absent */
    uint8_t timestamp_size;             /* of the narrowest in an event's header; or 0 */
    ctf_event_layout **by_id;           /* for the ids below `id_count` */
    size_t id_count;

    const ctf_program *context_program, *header_program;
} ctf_stream_layout;

typedef struct {
    ctfconv_arena *arena; /* owns all of it */
    ctfconv_trace *trace;
    const char *identity;      /* folders with the same one are one trace; or NULL */
    ctf_byte_order byte_order; /* what CTF_NATIVE stands for */
    bool has_sizes_in_bytes;
    uint32_t magic;
    bool has_uuid;
    uuid_t uuid;
    ctf_field *packet_header;
    GPtrArray *streams; /* of ctf_stream_layout; by id, once finished */
    size_t field_count;

    /* ctf_layout_finish() sets these. */
    uint8_t role_sizes[CTF_ROLE_COUNT]; /* in the packet's header */
    size_t register_count;
    bool may_mix_orders; /* fields of both byte orders might share a byte */

    const ctf_program *header_program;
    pthread_mutex_t lock; /* for the arena, once threads compile programs */
} ctf_layout;

ctf_layout *ctf_layout_new(void);
void ctf_layout_free(ctf_layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ctf_layout, ctf_layout_free)

ctf_stream_layout *ctf_layout_add_stream(ctf_layout *layout, uint64_t id);
ctf_event_layout *ctf_layout_add_event(ctf_layout *layout, ctf_stream_layout *stream, uint64_t id);

ctf_field *ctf_field_new(ctf_layout *layout, ctfconv_kind kind, ctf_storage storage);
/* A deep copy. What its fields' sources are is still to be worked out. */
ctf_field *ctf_field_copy(ctf_layout *layout, const ctf_field *original);
/* Makes `length` a sequence's own. */
void ctf_field_set_prefix(ctf_field *field, ctf_field *length);
/* Works out a compound's depth, weight and alignment from its children. */
void ctf_field_close(ctf_field *field);
/* Whether the field, which may be NULL, or one within it has this role. */
bool ctf_field_has_role(const ctf_field *field, ctf_role role);
/* A member's index, or SIZE_MAX. `other_name`, if given, says what else a member answers to. */
size_t ctf_field_find_member(const ctf_layout *layout, const ctf_field *compound, const char *name,
                             const char *(*other_name)(const ctf_field *member));
/* Fields that have the same rival, in the end, are decoded instead of each other. */
ctf_field *ctf_field_last_rival(ctf_field *field);
/* Says how a number of `size` bits appears in the model. */
void ctf_field_set_size(ctf_field *field, uint32_t size);

/* Completes the schema, and works out what decoding needs. Ids must be unique. */
void ctf_layout_finish(ctf_layout *layout);

/* These return NULL if there is no such class. */
ctf_stream_layout *ctf_layout_find_stream(const ctf_layout *layout, uint64_t id);
ctf_event_layout *ctf_layout_find_event(const ctf_stream_layout *stream, uint64_t id);

#endif
