/* An event is a TrackEvent with its fields as arguments; a sched_switch is one of ftrace's. */
#include "formats/perfetto/packets.h"

#include "formats/perfetto/proto.h"

enum { OF_EVENTS, OF_ARGUMENTS };

typedef struct {
    print_builder *builder;
    perfetto_names *names;
    ctfconv_buffer literal; /* not yet given to the builder */
    unsigned depth;         /* of messages, which is also the number of the next one's hole */
} writer;

static void flush(writer *self)
{
    print_binary_literal(self->builder, self->literal.data, self->literal.length);
    self->literal.length = 0;
}

static print_builder *flushed(writer *self)
{
    flush(self);
    return self->builder;
}

static void open_message(writer *self, unsigned field)
{
    proto_tag(&self->literal, field, WIRE_SIZED);
    print_hole(flushed(self), PRINT_HOLE, self->depth++, 0);
}

static void close_message(writer *self)
{
    print_hole(flushed(self), PRINT_SEAL_VARINT, --self->depth, 0);
}

static void put_number(writer *self, unsigned field)
{
    proto_tag(&self->literal, field, WIRE_VARINT);
    print_varint(flushed(self), 0, 0);
}

static void put_text(writer *self, unsigned field, print_action action, unsigned style)
{
    open_message(self, field);
    print_add(self->builder, action, style);
    close_message(self);
}

static uint64_t intern(const writer *self, unsigned kind, const char *name)
{
    GHashTable *numbers = self->names->numbers[kind];
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    if (number)
        return number;
    g_hash_table_insert(numbers, g_strdup(name),
                        GUINT_TO_POINTER(number = g_hash_table_size(numbers) + 1));
    ctfconv_buffer *to = self->names->unwritten;
    size_t packet = proto_open_packet(to, STATE_IS_NEEDED), data = proto_open(to, PACKET_INTERNED),
           entry = proto_open(to, kind == OF_EVENTS ? INTERNED_EVENT_NAME : INTERNED_ARGUMENT_NAME);
    proto_number(to, ENTRY_ID, number);
    proto_text(to, ENTRY_TEXT, name, strlen(name));
    proto_close(to, entry);
    proto_close(to, data);
    proto_close(to, packet);
    return number;
}

static void put_name(writer *self, const char *name)
{
    if (name)
        proto_number(&self->literal, ARGUMENT_NAME_ID, intern(self, OF_ARGUMENTS, name));
}

/*
 * It is short enough for a length of one byte. An unsigned number with the top bit would show as
 * negative.
 */
static void put_integer(writer *self, unsigned field, const char *name, const ctfconv_type *type)
{
    proto_tag(&self->literal, field, WIRE_SIZED);
    size_t length_at = self->literal.length;
    proto_varint(&self->literal, 0);
    put_name(self, name);
    unsigned kind = type->kind == CTFCONV_BOOLEAN ? ARGUMENT_BOOLEAN
                    : type->is_signed             ? ARGUMENT_SIGNED
                    : type->base == 16            ? ARGUMENT_POINTER
                                                  : ARGUMENT_UNSIGNED;
    proto_tag(&self->literal, kind, WIRE_VARINT);
    unsigned distance = (unsigned)(self->literal.length - length_at);
    self->literal.data[length_at] = (char)(distance - 1);
    print_varint(flushed(self), distance,
                 kind == ARGUMENT_UNSIGNED && type->size == 64 ? ARGUMENT_POINTER << 3 : 0);
}

static void put_argument(writer *self, unsigned field, const char *name, const ctfconv_type *type);

/*
 * As in JSON, a variant is a structure of its one option. An optional that is absent is left out.
 */
static void put_choice(writer *self, unsigned field, const char *name, const ctfconv_type *type)
{
    size_t count = type->element ? 2 : type->member_count;
    print_mark choice = print_choice_begin(flushed(self), count);
    for (size_t i = 0; i < count; i++) {
        print_option_begin(flushed(self), choice, i);
        if (!type->element)
            put_argument(self, ARGUMENT_MEMBER, type->members[i].name, type->members[i].type);
        else if (i == 1)
            put_argument(self, field, name, type->element);
    }
    print_choice_end(flushed(self), choice, count);
}

static void put_contents(writer *self, const ctfconv_type *type)
{
    static const print_label_style labels = {ESCAPE_UNICODE, "", "", "", "", "|", ""};
    if (type->kind <= CTFCONV_BIT_MAP) {
        open_message(self, ARGUMENT_MEMBER);
        put_name(self, "label");
        open_message(self, ARGUMENT_STRING);
        print_labels_of(self->builder, type, &labels);
        close_message(self);
        close_message(self);
        put_integer(self, ARGUMENT_MEMBER, "value", type);
    } else if (type->kind == CTFCONV_FLOAT) {
        proto_tag(&self->literal, ARGUMENT_DOUBLE, WIRE_DOUBLE);
        print_add(flushed(self), PRINT_DOUBLE, type->size == 32);
    } else if (type->kind == CTFCONV_STRING) {
        put_text(self, ARGUMENT_STRING, PRINT_STRING, ESCAPE_UNICODE);
    } else if (type->kind == CTFCONV_BLOB) {
        put_text(self, ARGUMENT_STRING, PRINT_BLOB, 0);
    } else if (type->kind == CTFCONV_ARRAY) {
        print_mark array = print_array_begin(flushed(self));
        put_argument(self, ARGUMENT_ELEMENT, NULL, type->element);
        print_array_end(flushed(self), array, 0);
    } else if (type->kind == CTFCONV_VARIANT) {
        put_choice(self, 0, NULL, type);
    } else if (type->member_count == 0) {
        print_skip(flushed(self), type);
    } else {
        for (size_t i = 0; i < type->member_count; i++)
            put_argument(self, ARGUMENT_MEMBER, type->members[i].name, type->members[i].type);
    }
}

static void put_argument(writer *self, unsigned field, const char *name, const ctfconv_type *type)
{
    if (type->kind == CTFCONV_OPTIONAL) {
        put_choice(self, field, name, type);
    } else if (type->kind <= CTFCONV_BOOLEAN && !type->mapping_count) {
        put_integer(self, field, name, type);
    } else {
        open_message(self, field);
        put_name(self, name);
        put_contents(self, type);
        close_message(self);
    }
}

static bool names_the_track(const ctfconv_event_class *class, ctfconv_scope scope, size_t member)
{
    for (model_role role = MODEL_THREAD_ID; role <= MODEL_THREAD_NAME; role++) {
        model_place place = model_find_role(class, role);
        if (place.type && place.scope == scope && place.member == member)
            return true;
    }
    return false;
}

bool perfetto_would_replace(const ctfconv_event_class *end, const ctfconv_event_class *begin)
{
    for (ctfconv_scope scope = CTFCONV_SPECIFIC_CONTEXT; scope < CTFCONV_SCOPE_COUNT; scope++) {
        const ctfconv_type *type = ctfconv_event_class_scope(end, scope);
        for (size_t i = 0; type && i < type->member_count; i++) {
            if (model_is_hidden(begin, CTFCONV_PACKET_CONTEXT, type->members[i].name) &&
                !names_the_track(end, scope, i))
                return true;
        }
    }
    return false;
}

static void put_arguments(writer *self, const ctfconv_event_class *class, const char *prefix,
                          bool has_contexts)
{
    ctfconv_scope first = has_contexts ? CTFCONV_COMMON_CONTEXT : CTFCONV_SPECIFIC_CONTEXT;
    print_seek_member(flushed(self), class, first, 0);
    for (ctfconv_scope scope = first; scope < CTFCONV_SCOPE_COUNT; scope++) {
        const ctfconv_type *type = ctfconv_event_class_scope(class, scope);
        if (type && type->member_count == 0)
            print_skip(self->builder, type);
        for (size_t i = 0; type && i < type->member_count; i++) {
            const ctfconv_member *member = &type->members[i];
            g_autofree char *name =
                g_strconcat(prefix, model_is_hidden(class, scope, member->name) ? "context_" : "",
                            member->name, NULL);
            if (names_the_track(class, scope, i))
                print_skip(flushed(self), member->type);
            else
                put_argument(self, EVENT_ARGUMENT, name, member->type);
        }
    }
}

/* An end has no name, and the common context is the begin's. */
static void put_form(writer *self, const ctfconv_event_class *class, perfetto_form form,
                     const char *slice)
{
    proto_number(&self->literal, EVENT_TYPE,
                 form == FORM_INSTANT ? EVENT_IS_INSTANT
                 : form == FORM_BEGIN ? EVENT_BEGINS
                                      : EVENT_ENDS);
    if (form < FORM_END)
        proto_number(
            &self->literal, EVENT_NAME_ID,
            intern(self, OF_EVENTS, form == FORM_BEGIN ? slice : ctfconv_event_class_name(class)));
    put_arguments(self, class, form == FORM_END_RENAMED ? "end_" : "", form < FORM_END);
}

static void put_event(writer *self, const ctfconv_event_class *class, const char *slice,
                      bool may_end)
{
    proto_number(&self->literal, PACKET_FLAGS, STATE_IS_NEEDED);
    put_number(self, PACKET_TIME);
    open_message(self, PACKET_EVENT);
    put_number(self, EVENT_TRACK);
    if (!slice && !may_end) {
        put_form(self, class, FORM_INSTANT, NULL);
    } else {
        print_mark choice = print_choice_begin(self->builder, FORM_COUNT);
        for (perfetto_form form = 0; form < FORM_COUNT; form++) {
            print_option_begin(flushed(self), choice, form);
            if (form == FORM_INSTANT || (form == FORM_BEGIN ? slice != NULL : may_end))
                put_form(self, class, form, slice);
        }
        print_choice_end(flushed(self), choice, FORM_COUNT);
    }
    close_message(self);
}

bool perfetto_find_switch(const ctfconv_event_class *class, model_place places[SWITCH_FIELDS])
{
    static const char *const names[SWITCH_FIELDS][2] = {
        {"prev_comm"}, {"prev_pid", "prev_tid"}, {"prev_prio"}, {"prev_state"},
        {"next_comm"}, {"next_pid", "next_tid"}, {"next_prio"},
    };
    const char *name = ctfconv_event_class_name(class);
    if (!(g_str_equal(name, "sched_switch") || g_str_equal(name, "sched:sched_switch")) ||
        !model_find_role(class, MODEL_CPU).type)
        return false;
    for (size_t i = 0; i < SWITCH_FIELDS; i++) {
        places[i] = model_find_member(class, CTFCONV_PAYLOAD, names[i][0]);
        if (!places[i].type && names[i][1])
            places[i] = model_find_member(class, CTFCONV_PAYLOAD, names[i][1]);
        if (!places[i].type || (i % SWITCH_NEXT_NAME == 0 ? places[i].type->kind != CTFCONV_STRING
                                                          : places[i].type->kind > CTFCONV_BIT_MAP))
            return false;
    }
    return true;
}

typedef struct {
    print_hook hook;
    model_path path;
} priority;

/* LTTng's priorities are 100 below the kernel's. */
static void fetch_priority(const print_hook *self, const ctfconv_event *event, ctfconv_slot *values)
{
    values->bits = model_follow(&((const priority *)self)->path, event)->bits + 100;
}

static void put_switch(writer *self, const ctfconv_event_class *class, const model_place *places)
{
    ctfconv_arena *arena = print_builder_arena(self->builder);
    open_message(self, PACKET_FTRACE);
    print_seek_note(self->builder, NOTE_TRACK);
    put_number(self, BUNDLE_CPU);
    open_message(self, BUNDLE_EVENT);
    print_seek_note(self->builder, NOTE_TIME);
    put_number(self, FTRACE_TIME);
    print_seek_member(self->builder, class, CTFCONV_PAYLOAD, places[SWITCH_PREVIOUS_ID].member);
    put_number(self, FTRACE_THREAD);
    open_message(self, FTRACE_SWITCH);
    for (unsigned i = 0; i < SWITCH_FIELDS; i++) {
        bool is_lowered =
            g_str_has_suffix(class->payload->members[places[i].member].name, "_prio") &&
            model_find_member(class, CTFCONV_PAYLOAD, "next_tid").type;
        priority raised = {{fetch_priority}, model_path_new(arena, class, places[i], NULL, 0)};
        if (is_lowered)
            print_call(self->builder, ctfconv_arena_copy(arena, &raised, sizeof raised));
        else
            print_seek_member(self->builder, class, CTFCONV_PAYLOAD, places[i].member);
        if (places[i].type->kind == CTFCONV_STRING)
            put_text(self, i + 1, PRINT_STRING, ESCAPE_UNICODE);
        else
            put_number(self, i + 1);
    }
    while (self->depth > 1)
        close_message(self);
}

void perfetto_compile(print_builder *builder, const ctfconv_event_class *class, const char *slice,
                      bool may_end, perfetto_names *names)
{
    writer self = {builder, names};
    model_place places[SWITCH_FIELDS];
    open_message(&self, TRACE_PACKET);
    print_seek_note(builder, NOTE_TIME);
    proto_number(&self.literal, PACKET_SEQUENCE, THE_SEQUENCE);
    if (perfetto_find_switch(class, places))
        put_switch(&self, class, places);
    else
        put_event(&self, class, slice, may_end);
    close_message(&self);
    g_free(self.literal.data);
}
