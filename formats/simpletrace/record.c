/* Takes one record apart. */
#include "formats/simpletrace/record.h"

#define RFC_RECORD_MAGIC UINT64_C(0xA1B2C3D4)

enum {
    V1_SIZE = 64,
    FIXED_SIZE = 24,
    KIND_SIZE = 8,
    MAPPING_SIZE = 20,
    RFC_FIXED_SIZE = 32,
    LONGEST_NAME = 1024
};

static simpletrace_shape parse_mapping(const uint8_t *bytes, size_t size, bool big_endian,
                                       simpletrace_record *record)
{
    if (size < MAPPING_SIZE)
        return SIMPLETRACE_SHORT;
    uint32_t length = load_32(bytes + 16, big_endian);
    *record = (simpletrace_record){load_64(bytes + 8, big_endian), 0, bytes + MAPPING_SIZE, length,
                                   MAPPING_SIZE + length};
    if (length == 0 || length > LONGEST_NAME || record->id >= SIMPLETRACE_MAX_ID)
        return SIMPLETRACE_BAD;
    if (size < record->size)
        return SIMPLETRACE_SHORT;
    return memchr(record->arguments, '\0', length) ? SIMPLETRACE_BAD : SIMPLETRACE_MAPPING;
}

/* Its length, or one beyond `size` if it doesn't end within that. 0 if it is no record. */
static uint64_t measure_rfc(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint64_t count = load_64(bytes + 24, big_endian), length = RFC_FIXED_SIZE;
    if (load_64(bytes, big_endian) != RFC_RECORD_MAGIC || count > SIMPLETRACE_MAX_ARGUMENTS)
        return 0;
    for (; count > 0 && length <= size; count--)
        length += 8 + (length + 8 <= size
                           ? MIN(load_64(bytes + length, big_endian), SIMPLETRACE_MAX_RECORD)
                           : 0);
    return length;
}

simpletrace_shape simpletrace_parse(simpletrace_layout layout, const uint8_t *bytes, size_t size,
                                    simpletrace_record *record)
{
    /* Where things are. A length or a pid at 0 is absent, but for the draft's length. */
    static const struct {
        uint8_t id, length, pid, arguments;
    } places[] = {
        [SIMPLETRACE_1] = {0, 0, 0, 16},
        [SIMPLETRACE_2] = {0, 16, 0, FIXED_SIZE},
        [SIMPLETRACE_3] = {0, 16, 20, FIXED_SIZE},
        [SIMPLETRACE_4] = {KIND_SIZE, KIND_SIZE + 16, KIND_SIZE + 20, KIND_SIZE + FIXED_SIZE},
        [SIMPLETRACE_DRAFT] = {8, 0, 0, FIXED_SIZE},
        [SIMPLETRACE_RFC] = {8, 0, 0, RFC_FIXED_SIZE},
    };
    simpletrace_version version = layout.version;
    bool big_endian = layout.big_endian;
    if (version == SIMPLETRACE_4 && size >= KIND_SIZE && load_64(bytes, big_endian) != 1)
        return load_64(bytes, big_endian) == 0 ? parse_mapping(bytes, size, big_endian, record)
                                               : SIMPLETRACE_BAD;
    size_t fixed = places[version].arguments;
    if (size < fixed)
        return SIMPLETRACE_SHORT;

    uint64_t length =
        version == SIMPLETRACE_1 ? V1_SIZE
        : version == SIMPLETRACE_RFC
            ? measure_rfc(bytes, size, big_endian)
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
