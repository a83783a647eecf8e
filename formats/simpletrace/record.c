/* The records that are rare. record.h has the others, since framing goes through them in order. */
#include "formats/simpletrace/record.h"

#define RFC_RECORD_MAGIC UINT64_C(0xA1B2C3D4)

enum { MAPPING_SIZE = 20, LONGEST_NAME = 1024 };

simpletrace_shape simpletrace_parse_mapping(const uint8_t *bytes, size_t size, bool big_endian,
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

uint64_t simpletrace_measure_rfc(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint64_t count = load_64(bytes + 24, big_endian), length = SIMPLETRACE_RFC_FIXED_SIZE;
    if (load_64(bytes, big_endian) != RFC_RECORD_MAGIC || count > SIMPLETRACE_MAX_ARGUMENTS)
        return 0;
    for (; count > 0 && length <= size; count--)
        length += 8 + (length + 8 <= size
                           ? MIN(load_64(bytes + length, big_endian), SIMPLETRACE_MAX_RECORD)
                           : 0);
    return length;
}
