/* Making the parts of a layout. */
#include "formats/ctf/layout.h"

ctf_layout *ctf_layout_new(void)
{
    ctfconv_arena *arena = ctfconv_arena_new();
    ctf_layout *layout = ctfconv_arena_new0(arena, ctf_layout, 1);
    layout->arena = arena;
    layout->magic = CTF_PACKET_MAGIC;
    layout->trace = ctfconv_trace_new(arena);
    layout->streams = ctfconv_arena_list(arena);
    pthread_mutex_init(&layout->lock, NULL);
    return layout;
}

void ctf_layout_free(ctf_layout *layout)
{
    pthread_mutex_destroy(&layout->lock);
    ctfconv_arena_free(layout->arena);
}

ctf_stream_layout *ctf_layout_add_stream(ctf_layout *layout, uint64_t id)
{
    ctf_stream_layout *stream = ctfconv_arena_new0(layout->arena, ctf_stream_layout, 1);
    stream->class = ctfconv_stream_class_new(layout->arena, layout->trace, id);
    stream->events = ctfconv_arena_list(layout->arena);
    g_ptr_array_add(layout->streams, stream);
    return stream;
}

ctf_event_layout *ctf_layout_add_event(ctf_layout *layout, ctf_stream_layout *stream, uint64_t id)
{
    ctf_event_layout *event = ctfconv_arena_new0(layout->arena, ctf_event_layout, 1);
    event->class = ctfconv_event_class_new(layout->arena, stream->class, id);
    g_ptr_array_add(stream->events, event);
    return event;
}

ctf_field *ctf_field_new(ctf_layout *layout, ctfconv_kind kind, ctf_storage storage)
{
    ctf_field *field = ctfconv_arena_new0(layout->arena, ctf_field, 1);
    field->type.kind = kind;
    field->type.base = 10;
    field->storage = storage;
    field->alignment = storage > CTF_BITS ? 8 : 1;
    field->weight = 1;
    layout->field_count++;
    return field;
}

ctf_field *ctf_field_copy(ctf_layout *layout, const ctf_field *original)
{
    ctf_field *copy = ctf_field_new(layout, original->type.kind, original->storage);
    *copy = *original;
    if (original->prefix)
        ctf_field_set_prefix(copy, ctf_field_copy(layout, original->prefix));
    if (original->type.element)
        copy->type.element = &ctf_field_copy(layout, ctf_child(original, 0))->type;
    if (original->type.member_count == 0)
        return copy;

    ctfconv_member *members =
        ctfconv_arena_new0(layout->arena, ctfconv_member, original->type.member_count);
    for (size_t i = 0; i < original->type.member_count; i++)
        members[i] = (ctfconv_member){original->type.members[i].name,
                                      &ctf_field_copy(layout, ctf_child(original, i))->type};
    copy->type.members = members;
    return copy;
}

void ctf_field_set_prefix(ctf_field *field, ctf_field *length)
{
    length->is_hidden = length->is_source = true;
    field->prefix = length;
    field->type.source = &length->type;
}

bool ctf_field_has_role(const ctf_field *field, ctf_role role)
{
    for (size_t i = 0; field && i < ctf_child_count(field); i++) {
        if (ctf_field_has_role(ctf_child(field, i), role))
            return true;
    }
    return field && (field->role == role || field->more_roles & 1u << role);
}

size_t ctf_field_find_member(const ctf_layout *layout, const ctf_field *compound, const char *name,
                             const char *(*other_name)(const ctf_field *member))
{
    if (!compound->by_name) {
        GHashTable *by_name = ctfconv_arena_names(layout->arena);
        for (size_t i = 0; i < compound->type.member_count; i++)
            g_hash_table_insert(by_name, (void *)compound->type.members[i].name,
                                GSIZE_TO_POINTER(i + 1));
        for (size_t i = 0; other_name && i < compound->type.member_count; i++)
            g_hash_table_insert(by_name, (void *)other_name(ctf_child(compound, i)),
                                GSIZE_TO_POINTER(i + 1));
        ctf_field_of(&compound->type)->by_name = by_name;
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(compound->by_name, name)) - 1;
}

ctf_field *ctf_field_last_rival(ctf_field *field)
{
    while (field->rival)
        field = field->rival;
    return field;
}

void ctf_field_close(ctf_field *field)
{
    bool takes_alignment =
        field->type.kind == CTFCONV_STRUCTURE || field->type.kind == CTFCONV_ARRAY;
    for (size_t i = 0; i < ctf_child_count(field); i++) {
        const ctf_field *child = ctf_child(field, i);
        field->depth = (uint8_t)MAX(field->depth, child->depth + 1);
        field->weight += child->weight;
        if (takes_alignment)
            field->alignment =
                MAX(field->alignment,
                    MAX(child->alignment, child->prefix ? child->prefix->alignment : 1));
    }
}

void ctf_field_set_size(ctf_field *field, uint32_t size)
{
    bool is_float = field->type.kind == CTFCONV_FLOAT;
    field->size = size;
    /* A double holds every value of a float whose two parts are no wider than its own. */
    if (size > 64 || (is_float && (field->exponent_size > 11 || size - field->exponent_size > 53)))
        field->type = (ctfconv_type){
            .kind = CTFCONV_BLOB, .has_fixed_length = true, .length = (size + 7) / 8};
    else if (is_float)
        field->type.size = size == 32 && field->exponent_size == 8 ? 32 : 64;
    else
        field->type.size = (uint8_t)size;
}
