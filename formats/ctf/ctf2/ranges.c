/* Sets of integer ranges, and the labels and flags that are made of them. */
#include "formats/ctf/ctf2/parser.h"

#include <stdlib.h>
#include <string.h>

static bool read_range(ctf2_parser *parser, json_object *pair, ctfconv_range *range,
                       ctf2_location *signs)
{
    if (!json_object_is_type(pair, json_type_array) || json_object_array_length(pair) != 2)
        return ctf2_fail(parser, "a range must be an array of two integers");
    uint64_t ends[2];
    bool is_negative[2];
    for (size_t i = 0; i < 2; i++) {
        json_object *end = json_object_array_get_idx(pair, i);
        if (!ctf2_expect(parser, end, json_type_int))
            return false;
        is_negative[i] = json_object_get_int64(end) < 0;
        ends[i] =
            is_negative[i] ? (uint64_t)json_object_get_int64(end) : json_object_get_uint64(end);
        signs->has_negative |= is_negative[i];
        signs->has_huge |= !is_negative[i] && ends[i] > INT64_MAX;
    }
    *range = (ctfconv_range){ends[0], ends[1]};
    return (is_negative[0] == is_negative[1] ? ends[0] <= ends[1] : is_negative[0]) ||
           ctf2_fail(parser, "a range ends before it begins");
}

bool ctf2_read_ranges(ctf2_parser *parser, json_object *value, ctfconv_mapping *mapping,
                      ctf2_location *signs)
{
    if (!ctf2_expect(parser, value, json_type_array))
        return false;
    mapping->range_count = json_object_array_length(value);
    ctfconv_range *ranges =
        ctfconv_arena_new0(parser->layout->arena, ctfconv_range, mapping->range_count);
    mapping->ranges = ranges;
    for (size_t i = 0; i < mapping->range_count; i++) {
        if (!read_range(parser, json_object_array_get_idx(value, i), &ranges[i], signs))
            return false;
    }
    return mapping->range_count > 0 || ctf2_fail(parser, "there must be at least one range");
}

bool ctf2_check_signs(ctf2_parser *parser, const ctf2_location *signs, bool is_signed)
{
    return !(is_signed ? signs->has_huge : signs->has_negative) ||
           ctf2_fail(parser, "a range is outside what its %s integer can hold",
                     is_signed ? "signed" : "unsigned");
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(((const ctfconv_mapping *)a)->label, ((const ctfconv_mapping *)b)->label);
}

static bool check_flags(ctf2_parser *parser, ctfconv_mapping *flags, size_t count, uint32_t size)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t r = 0; r < flags[i].range_count; r++) {
            if (flags[i].ranges[r].upper >= size)
                return ctf2_fail(parser, "the flag `%s` has a bit that the field lacks",
                                 flags[i].label);
        }
    }
    qsort(flags, count, sizeof *flags, compare_labels);
    return count > 0 || ctf2_fail(parser, "there must be at least one flag");
}

bool ctf2_read_mappings(ctf2_parser *parser, json_object *value, ctf_field *field)
{
    if (!ctf2_expect(parser, value, json_type_object))
        return false;
    ctfconv_arena *arena = parser->layout->arena;
    ctfconv_mapping *mappings =
        ctfconv_arena_new0(arena, ctfconv_mapping, (size_t)json_object_object_length(value));
    ctf2_location signs = {0};
    size_t count = 0;
    for (const struct lh_entry *entry = lh_table_head(json_object_get_object(value)); entry;
         entry = lh_entry_next(entry), count++) {
        mappings[count].label = ctfconv_arena_string(arena, lh_entry_k(entry));
        if (!ctf2_read_ranges(parser, lh_entry_v(entry), &mappings[count], &signs))
            return false;
    }
    field->type.mappings = mappings;
    field->type.mapping_count = count;
    if (field->type.kind == CTFCONV_INTEGER && count > 0)
        field->type.kind = CTFCONV_ENUMERATION;
    return ctf2_check_signs(parser, &signs, field->type.is_signed) &&
           (field->type.kind != CTFCONV_BIT_MAP ||
            check_flags(parser, mappings, count, field->size));
}
