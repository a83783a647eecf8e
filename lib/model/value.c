/* Walks the tape by the types. What is done for every event of a conversion uses path.h instead. */
#include "lib/model/path.h"

#include <ctfconv/value.h>

#define ABSENT ((ctfconv_value){0})

ctfconv_value ctfconv_event_scope(const ctfconv_event *event, ctfconv_scope scope)
{
    const ctfconv_slot *slots =
        scope == CTFCONV_PACKET_CONTEXT ? event->packet->context : event->values;
    for (ctfconv_scope earlier = CTFCONV_COMMON_CONTEXT; earlier < scope; earlier++)
        slots = model_pass_over(ctfconv_event_class_scope(event->class, earlier), 1, slots);
    return (ctfconv_value){ctfconv_event_class_scope(event->class, scope), slots};
}

ctfconv_value ctfconv_event_field(const ctfconv_event *event, const char *name)
{
    for (ctfconv_scope scope = CTFCONV_SCOPE_COUNT; scope-- > 0;) {
        model_place place = model_find_member(event->class, scope, name);
        if (place.type)
            return ctfconv_value_part(ctfconv_event_scope(event, scope), place.member);
    }
    return ABSENT;
}

ctfconv_value ctfconv_value_member(ctfconv_value value, const char *name)
{
    size_t index = value.type ? model_member_index(value.type, name) : SIZE_MAX;
    if (ctfconv_value_is(value, CTFCONV_VARIANT, CTFCONV_VARIANT))
        index = index == value.slots->bits ? 0 : SIZE_MAX;
    return ctfconv_value_part(value, index);
}

ctfconv_value ctfconv_value_part(ctfconv_value value, size_t index)
{
    const ctfconv_type *type = value.type;
    if (index >= ctfconv_value_count(value))
        return ABSENT;
    if (type->element)
        return (ctfconv_value){type->element,
                               model_pass_over(type->element, index, value.slots + 1)};
    if (type->kind == CTFCONV_VARIANT)
        return (ctfconv_value){type->members[value.slots->bits].type, value.slots + 1};
    for (size_t i = 0; i < index; i++)
        value.slots = model_pass_over(type->members[i].type, 1, value.slots);
    return (ctfconv_value){type->members[index].type, value.slots};
}

const ctfconv_slot *ctfconv_value_end(ctfconv_value value)
{
    return model_pass_over(value.type, 1, value.slots);
}

double ctfconv_value_real(ctfconv_value value)
{
    if (!ctfconv_value_is(value, CTFCONV_INTEGER, CTFCONV_FLOAT))
        return 0;
    uint64_t bits = value.slots->bits;
    if (value.type->kind == CTFCONV_FLOAT)
        return ctfconv_float_from_bits(bits, value.type->size == 32);
    return value.type->is_signed ? (double)(int64_t)bits : (double)bits;
}

const char *ctfconv_value_label(ctfconv_value value)
{
    for (size_t i = 0; ctfconv_value_is(value, CTFCONV_ENUMERATION, CTFCONV_ENUMERATION) &&
                       i < value.type->mapping_count;
         i++) {
        if (ctfconv_mapping_contains(&value.type->mappings[i], value.slots->bits))
            return value.type->mappings[i].label;
    }
    return NULL;
}
