/* A kind of event: its format file, as a class and as the places of its fields in a record. */
#ifndef FTRACE_KIND_H
#define FTRACE_KIND_H

#include "formats/ftrace/kernel.h"
#include "lib/print/message.h"

#include <event-parse.h>

typedef enum {
    FTRACE_INLINE,
    FTRACE_REST,     /* from its offset to the record's end */
    FTRACE_DYNAMIC,  /* a word at its offset has a size, and an offset in the record */
    FTRACE_RELATIVE, /* the same, with an offset from the end of that word */
} ftrace_placement;

typedef struct {
    uint32_t offset, size;
    uint8_t placement;
    uint8_t kind;        /* an integer, a string, or an array of integers */
    uint8_t number_size; /* in bytes */
    bool is_signed;
} ftrace_field;

typedef enum {
    FTRACE_ORDINARY,
    FTRACE_STACK,  /* its first field counts the addresses in its last */
    FTRACE_BPRINT, /* an address, a format's address and the arguments; it gains a message */
    FTRACE_BPUTS,  /* the same without arguments */
} ftrace_role;

typedef struct {
    struct ctfconv_message message;
    ftrace_kernel *kernel;
    struct tep_event *parsed;
    const ctfconv_event_class *class;
    ftrace_role role;

    ftrace_field pid;
    const ftrace_field *fields; /* all that follow the task's name on the tape */
    size_t field_count;
    const ftrace_field *payload; /* the last of those */
    size_t least_size;           /* of a record */
} ftrace_kind;

/* A symbols_resolver for a kernel. It gives NULL if the id has no format that can be read. */
const void *ftrace_make_kind(void *kernel, ctfconv_arena *arena, uint64_t id);

extern const ctfconv_type ftrace_common_context;

static inline bool ftrace_is_number_size(uint64_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

/* All of a field but what kind of value it is. */
ftrace_field ftrace_place_of(const struct tep_format_field *field);

/* The bytes of a field. False, with no bytes, if they aren't all within the record. */
HOT bool ftrace_locate(const ftrace_field *field, ftrace_record record, bool big_endian,
                       ftrace_record *found)
{
    uint64_t offset = field->offset, size = field->size;
    if (field->placement == FTRACE_REST) {
        size = record.size - MIN(offset, record.size);
    } else if (field->placement != FTRACE_INLINE && offset + size <= record.size) {
        uint64_t word = load_sized(record.bytes + offset, field->size, big_endian);
        offset = (word & UINT16_MAX) + (field->placement == FTRACE_RELATIVE ? offset + size : 0);
        /* The first such fields had only an offset. */
        size = field->size == 2 ? record.size - MIN(offset, record.size) : word >> 16;
    }
    bool fits = offset + size <= record.size;
    *found = fits ? (ftrace_record){record.bytes + offset, (size_t)size}
                  : (ftrace_record){record.bytes, 0};
    return fits;
}

/* A message is printed from the record itself, which is in the slots before the event's values. */
enum { FTRACE_RECORD_SLOTS = 2 };

HOT ftrace_record ftrace_record_of(const ctfconv_event *event)
{
    return (ftrace_record){(const uint8_t *)event->values[-2].bytes,
                           (size_t)event->values[-1].bits};
}

#endif
