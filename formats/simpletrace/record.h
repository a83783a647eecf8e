/*
 * How the records of each version of the log lie. Nothing is padded, and integers are in the
 * writing host's byte order.
 *
 *     1      u64 id, u64 time, six u64
 *     2, 3   u64 id, u64 time, u32 length, u32 pid (unused in 2), arguments
 *     4      u64 1, then as in 3; or a mapping: u64 0, u64 id, u32 count, name
 *     draft  u32 length, u32 unused, u64 id, u64 time, arguments
 *     rfc    u64 magic, u64 id, u64 time, u64 count, then each argument as u64 size, bytes
 *
 * `length` counts the 24 fixed bytes too. An argument is a u64, or a string: u32 count, bytes.
 */
#ifndef SIMPLETRACE_RECORD_H
#define SIMPLETRACE_RECORD_H

#include "lib/io/bytes.h"

#include <ctfconv/schema.h>

/* In the order of the words that --simpletrace-version takes. The last is always detected. */
typedef enum {
    SIMPLETRACE_1,
    SIMPLETRACE_2,
    SIMPLETRACE_3,
    SIMPLETRACE_4,
    SIMPLETRACE_DRAFT,
    SIMPLETRACE_RFC
} simpletrace_version;

typedef struct {
    simpletrace_version version;
    bool big_endian;
} simpletrace_layout;

#define SIMPLETRACE_DROPPED_ID UINT64_C(0xFFFFFFFFFFFFFFFE)

enum {
    SIMPLETRACE_MAX_RECORD = 16 << 20, /* bytes */
    SIMPLETRACE_MAX_ID = 1 << 20,
    SIMPLETRACE_MAX_ARGUMENTS = 256, /* where the record counts them */
    SIMPLETRACE_RFC_FIXED_SIZE = 32,
};

typedef struct {
    uint64_t id, time;
    const uint8_t *arguments; /* a mapping's name */
    uint32_t argument_size;
    uint32_t size; /* of the whole record */
    uint32_t pid;
} simpletrace_record;

typedef enum {
    SIMPLETRACE_EVENT,
    SIMPLETRACE_MAPPING,
    SIMPLETRACE_SHORT, /* it may be a record, but there aren't enough bytes */
    SIMPLETRACE_BAD,
} simpletrace_shape;

simpletrace_shape simpletrace_parse_mapping(const uint8_t *bytes, size_t size, bool big_endian,
                                            simpletrace_record *record);
/* Its length, or one beyond `size` if it doesn't end within that. 0 if it is no record. */
uint64_t simpletrace_measure_rfc(const uint8_t *bytes, size_t size, bool big_endian);

/* Looks only at the record itself, not at what its id stands for. */
HOT simpletrace_shape simpletrace_parse(simpletrace_layout layout, const uint8_t *bytes,
                                        size_t size, simpletrace_record *record)
{
    enum { V1_SIZE = 64, FIXED_SIZE = 24, KIND_SIZE = 8 };
    /* Where things are. A length or a pid at 0 is absent, but for the draft's length. */
    static const struct {
        uint8_t id, length, pid, arguments;
    } places[] = {
        [SIMPLETRACE_1] = {0, 0, 0, 16},
        [SIMPLETRACE_2] = {0, 16, 0, FIXED_SIZE},
        [SIMPLETRACE_3] = {0, 16, 20, FIXED_SIZE},
        [SIMPLETRACE_4] = {KIND_SIZE, KIND_SIZE + 16, KIND_SIZE + 20, KIND_SIZE + FIXED_SIZE},
        [SIMPLETRACE_DRAFT] = {8, 0, 0, FIXED_SIZE},
        [SIMPLETRACE_RFC] = {8, 0, 0, SIMPLETRACE_RFC_FIXED_SIZE},
    };
    simpletrace_version version = layout.version;
    bool big_endian = layout.big_endian;
    if (version == SIMPLETRACE_4 && size >= KIND_SIZE && load_64(bytes, big_endian) != 1)
        return load_64(bytes, big_endian) == 0
                   ? simpletrace_parse_mapping(bytes, size, big_endian, record)
                   : SIMPLETRACE_BAD;
    size_t fixed = places[version].arguments;
    if (size < fixed)
        return SIMPLETRACE_SHORT;

    uint64_t length =
        version == SIMPLETRACE_1 ? V1_SIZE
        : version == SIMPLETRACE_RFC
            ? simpletrace_measure_rfc(bytes, size, big_endian)
            : load_32(bytes + places[version].length, big_endian) + (uint64_t)(fixed - FIXED_SIZE);
    *record = (simpletrace_record){
        .id = load_64(bytes + places[version].id, big_endian),
        .time = load_64(bytes + places[version].id + 8, big_endian),
        .arguments = bytes + fixed,
        .argument_size = (uint32_t)(length - fixed),
        .size = (uint32_t)length,
        .pid = places[version].pid ? load_32(bytes + places[version].pid, big_endian) : 0,
    };
    bool is_drop = record->id == SIMPLETRACE_DROPPED_ID;
    if (length < fixed || length > SIMPLETRACE_MAX_RECORD ||
        (record->id >= SIMPLETRACE_MAX_ID && !is_drop) || record->time > CTFCONV_LAST_TIME)
        return SIMPLETRACE_BAD;
    /* Otherwise any 64 zeros would be an event. */
    if (version == SIMPLETRACE_1 && record->time == 0 && record->id == 0 && size >= V1_SIZE &&
        memcmp(bytes, bytes + 1, V1_SIZE - 1) == 0)
        return SIMPLETRACE_BAD;
    return size < length ? SIMPLETRACE_SHORT : SIMPLETRACE_EVENT;
}

/* The next argument's bytes, which it moves past. NULL if they run past `end`. */
HOT const uint8_t *simpletrace_next_argument(simpletrace_layout layout, ctfconv_kind kind,
                                             const uint8_t **at, const uint8_t *end, size_t *size)
{
    size_t left = (size_t)(end - *at);
    size_t prefix = layout.version == SIMPLETRACE_RFC ? 8 : kind == CTFCONV_STRING ? 4 : 0;
    if (left < prefix)
        return NULL;
    uint64_t length = prefix == 8            ? load_64(*at, layout.big_endian)
                      : prefix == 4          ? load_32(*at, layout.big_endian)
                      : kind == CTFCONV_BLOB ? left
                                             : 8;
    if (length > left - prefix)
        return NULL;
    const uint8_t *data = *at + prefix;
    *size = (size_t)length;
    *at = data + length;
    return data;
}

#endif
