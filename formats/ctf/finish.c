/* What follows from a layout once a front end has filled it in. */
#include "formats/ctf/layout.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t next_register;
    uint8_t *role_sizes;
    uint32_t narrowest_clock;
    ctf_byte_order native;
    /* A bit for each byte order in which a field may start, or end, inside a byte. */
    unsigned starting_orders, ending_orders;
} survey;

static void survey_field(survey *found, ctf_field *field)
{
    if (!field)
        return;
    survey_field(found, field->prefix);
    if (field->byte_order == CTF_NATIVE)
        field->byte_order = found->native;
    if (field->is_source) {
        ctf_field *keeper = ctf_field_last_rival(field);
        keeper->register_number =
            keeper->register_number ? keeper->register_number : found->next_register++;
        field->register_number = keeper->register_number;
    }
    for (ctf_role role = 1; field->role && role < CTF_ROLE_COUNT; role++) {
        if (ctf_field_has_role(field, role))
            found->role_sizes[role] =
                (uint8_t)(field->storage == CTF_COUNTED ? field->type.length * 8 : field->size);
    }
    if (field->role && ctf_field_has_role(field, CTF_ROLE_CLOCK))
        found->narrowest_clock = MIN(found->narrowest_clock, field->size);
    if (field->storage == CTF_BITS && field->alignment < 8)
        found->starting_orders |= 1u << field->byte_order;
    if (field->storage == CTF_BITS && (field->alignment < 8 || field->size % 8))
        found->ending_orders |= 1u << field->byte_order;
    field->type.is_clock_value = field->role == CTF_ROLE_CLOCK;
    for (size_t i = 0; i < ctf_child_count(field); i++)
        survey_field(found, ctf_child(field, i));
}

/* A packet context's type, less the fields that have a role; NULL if that empties it. */
static const ctfconv_type *without_roles(ctfconv_arena *arena, ctf_field *field)
{
    field->is_hidden = field->role != CTF_ROLE_NONE && field->role < CTF_ROLE_COMPRESSION;
    if (field->type.kind != CTFCONV_STRUCTURE || field->type.member_count == 0)
        return field->is_hidden ? NULL : &field->type;

    ctfconv_member *members = ctfconv_arena_new0(arena, ctfconv_member, field->type.member_count);
    size_t count = 0;
    for (size_t i = 0; i < field->type.member_count; i++) {
        const ctfconv_type *shown = without_roles(arena, ctf_child(field, i));
        if (shown)
            members[count++] = (ctfconv_member){field->type.members[i].name, shown};
    }
    ctfconv_type structure = {.kind = CTFCONV_STRUCTURE, .members = members, .member_count = count};
    return count ? ctfconv_arena_copy(arena, &structure, sizeof structure) : NULL;
}

static int compare_ids(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_streams(const void *a, const void *b)
{
    return compare_ids((*(ctf_stream_layout *const *)a)->class->id,
                       (*(ctf_stream_layout *const *)b)->class->id);
}

static int compare_events(const void *a, const void *b)
{
    return compare_ids((*(ctf_event_layout *const *)a)->class->id,
                       (*(ctf_event_layout *const *)b)->class->id);
}

static void *search(const GPtrArray *sorted, const void *key, GCompareFunc compare)
{
    void **found =
        sorted->len ? bsearch(&key, sorted->pdata, sorted->len, sizeof(void *), compare) : NULL;
    return found ? *found : NULL;
}

ctf_stream_layout *ctf_layout_find_stream(const ctf_layout *layout, uint64_t id)
{
    return search(layout->streams, &(ctf_stream_layout){.class = &(ctfconv_stream_class){.id = id}},
                  compare_streams);
}

ctf_event_layout *ctf_layout_find_event(const ctf_stream_layout *stream, uint64_t id)
{
    return search(stream->events, &(ctf_event_layout){.class = &(ctfconv_event_class){.id = id}},
                  compare_events);
}

/* Ids are mostly small, and those index a table. Without ids, the only class has the id 0. */
static void index_events(ctfconv_arena *arena, ctf_stream_layout *stream, bool has_ids)
{
    g_ptr_array_sort(stream->events, compare_events);
    stream->id_count = 256 + 4 * (size_t)stream->events->len;
    stream->by_id = ctfconv_arena_new0(arena, ctf_event_layout *, stream->id_count);
    for (guint i = 0; i < stream->events->len; i++) {
        ctf_event_layout *event = stream->events->pdata[i];
        uint64_t id = has_ids || stream->events->len > 1 ? event->class->id : 0;
        if (id < stream->id_count && (id != stream->extended_id || id == 0))
            stream->by_id[id] = event;
    }
}

/* Classes that can't be in use at once share registers. */
static void finish_stream(ctf_layout *layout, ctf_stream_layout *stream, survey *found)
{
    memcpy(stream->role_sizes, layout->role_sizes, sizeof stream->role_sizes);
    found->role_sizes = stream->role_sizes;
    survey_field(found, stream->packet_context);

    uint8_t event_roles[CTF_ROLE_COUNT] = {0};
    found->role_sizes = event_roles;
    found->narrowest_clock = 64;
    survey_field(found, stream->event_header);
    stream->timestamp_size = event_roles[CTF_ROLE_CLOCK] ? (uint8_t)found->narrowest_clock : 0;
    survey_field(found, stream->common_context);
    index_events(layout->arena, stream, event_roles[CTF_ROLE_EVENT_CLASS]);
    stream->class->packet_context =
        stream->packet_context ? without_roles(layout->arena, stream->packet_context) : NULL;
    stream->class->common_context = (const ctfconv_type *)stream->common_context;

    uint32_t first_free = found->next_register;
    layout->register_count = MAX(layout->register_count, first_free);
    for (guint i = 0; i < stream->events->len; i++) {
        ctf_event_layout *event = stream->events->pdata[i];
        found->next_register = first_free;
        survey_field(found, event->missing_bits);
        survey_field(found, event->specific_context);
        survey_field(found, event->payload);
        layout->register_count = MAX(layout->register_count, found->next_register);
        event->class->specific_context = (const ctfconv_type *)event->specific_context;
        event->class->payload = (const ctfconv_type *)event->payload;
    }
    found->role_sizes = NULL;
}

void ctf_layout_finish(ctf_layout *layout)
{
    survey found = {.next_register = CTF_ROLE_COUNT,
                    .role_sizes = layout->role_sizes,
                    .native = layout->byte_order};
    survey_field(&found, layout->packet_header);
    uint32_t first_free = found.next_register;
    layout->register_count = first_free;

    g_ptr_array_sort(layout->streams, compare_streams);
    for (guint i = 0; i < layout->streams->len; i++) {
        found.next_register = first_free;
        finish_stream(layout, layout->streams->pdata[i], &found);
    }
    unsigned both = 1u << CTF_LITTLE_ENDIAN | 1u << CTF_BIG_ENDIAN;
    layout->may_mix_orders = found.starting_orders && found.ending_orders == both;
}
