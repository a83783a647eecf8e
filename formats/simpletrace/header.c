/*
 * A header is three u64: all ones, a magic number, the version. Version 1 says 0 there, and fills
 * 64 bytes. The first proposal has four: its own magic number, the pid, a version, a time.
 */
#include "formats/simpletrace/header.h"

#include <inttypes.h>

#define MAGIC UINT64_C(0xF2B177CB0AA429B4)
#define RFC_MAGIC UINT64_C(0xAA0011FF)

enum { UNKNOWN_VERSION = SIMPLETRACE_RFC + 1 };

/* Whether `magic` is at this offset, and in which order. */
static bool find_magic(const ctfconv_source *source, size_t offset, uint64_t magic,
                       bool *big_endian)
{
    if (source->peek_size < offset + 8)
        return false;
    *big_endian = load_64(source->peek + offset, true) == magic;
    return load_64(source->peek + offset, *big_endian) == magic;
}

bool simpletrace_has_header(const ctfconv_source *source)
{
    bool order;
    return find_magic(source, 0, RFC_MAGIC, &order) ||
           (find_magic(source, 0, UINT64_MAX, &order) && find_magic(source, 8, MAGIC, &order));
}

/* How many records follow each other from the start. */
static unsigned count_records(const ctfconv_source *source, simpletrace_layout layout)
{
    unsigned count = 0;
    simpletrace_record record;
    for (size_t at = 0; simpletrace_parse(layout, source->peek + at, source->peek_size - at,
                                          &record) < SIMPLETRACE_SHORT;
         at += record.size)
        count++;
    return count;
}

/* SystemTap writes the records of version 3 or 4. */
static simpletrace_layout guess_layout(const ctfconv_source *source, unsigned version)
{
    bool is_known = version != UNKNOWN_VERSION;
    simpletrace_layout best = {is_known ? version : SIMPLETRACE_4, HOST_IS_BIG_ENDIAN};
    for (int i = 0; i < (is_known ? 2 : 4); i++) {
        simpletrace_layout other = {is_known ? version
                                    : i < 2  ? SIMPLETRACE_4
                                             : SIMPLETRACE_3,
                                    i % 2};
        if (count_records(source, other) > count_records(source, best))
            best = other;
    }
    return best;
}

static bool read_version(const ctfconv_source *source, simpletrace_layout *layout, GError **error)
{
    uint64_t number = load_64(source->peek + 16, layout->big_endian);
    if (number == 1 || number > 4)
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                            "%s: offset 16: version %" PRIu64
                            " of simpletrace is unknown; --simpletrace-version reads it as another",
                            source->path, number);
    layout->version = number ? (simpletrace_version)(number - 1) : SIMPLETRACE_1;
    return true;
}

bool simpletrace_read_header(const ctfconv_source *source, const ctfconv_settings *settings,
                             simpletrace_header *header, GError **error)
{
    static const char *const versions[] = {"1", "2", "3", "4", "draft", NULL};
    static const size_t sizes[] = {64, 24, 24, 24, 24, 32, [UNKNOWN_VERSION] = 24};
    unsigned version = UNKNOWN_VERSION;
    if (!ctfconv_settings_get_choice(settings, "simpletrace-version", versions, &version, error))
        return false;
    *header = (simpletrace_header){.is_systemtap = ctfconv_settings_has(settings, "no-header")};
    simpletrace_layout *layout = &header->layout;

    if (version == SIMPLETRACE_DRAFT && !header->is_systemtap) {
        size_t skipped = MIN(sizes[version], source->peek_size);
        *layout = guess_layout(&(ctfconv_source){.peek = source->peek + skipped,
                                                 .peek_size = source->peek_size - skipped},
                               version);
    } else if (find_magic(source, 0, RFC_MAGIC, &layout->big_endian)) {
        layout->version = SIMPLETRACE_RFC;
        header->pid = (uint32_t)load_64(source->peek + 8, layout->big_endian);
    } else if (simpletrace_has_header(source) &&
               find_magic(source, 8, MAGIC, &layout->big_endian)) {
        layout->version = version;
        if (version == UNKNOWN_VERSION && source->peek_size >= sizes[version] &&
            !read_version(source, layout, error))
            return false;
    } else if (header->is_systemtap) {
        *layout = guess_layout(source, version);
        return true;
    } else {
        return ctfconv_fail(
            error, CTFCONV_ERROR_INPUT, "%s: offset 0: %s", source->path,
            source->peek_size
                ? "there is no simpletrace header; for a log from SystemTap, use --no-header"
                : "the log is empty");
    }
    header->size = sizes[layout->version];
    return source->peek_size >= header->size ||
           ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                        "%s: offset %zu: the log ends inside its header", source->path,
                        source->peek_size);
}
