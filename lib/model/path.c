/*
 * Most values are a fixed number of slots in. Only what follows an array or a choice takes steps.
 */
#include "lib/model/path.h"

typedef enum { STEP_END, STEP_SLOTS, STEP_VALUE, STEP_ELEMENT, STEP_OPTION } step_kind;

struct model_step {
    step_kind kind;
    uint64_t count;           /* of slots; or the index of an element or option */
    const ctfconv_type *type; /* of the value or the elements to pass over */
};

static size_t slots_of_simple(const ctfconv_type *type)
{
    return 1 + (type->kind >= CTFCONV_STRING);
}

/* How many slots every value of a type takes, or 0 if that varies. */
static size_t count_slots(const ctfconv_type *type)
{
    if (type->kind != CTFCONV_STRUCTURE)
        return type->kind < CTFCONV_STRUCTURE ? slots_of_simple(type) : 0;
    size_t count = type->member_count == 0;
    for (size_t i = 0, more; i < type->member_count; i++, count += more) {
        if (!(more = count_slots(type->members[i].type)))
            return 0;
    }
    return count;
}

const ctfconv_slot *model_pass_over(const ctfconv_type *type, uint64_t count,
                                    const ctfconv_slot *tape)
{
    if (!type || type->kind < CTFCONV_STRUCTURE)
        return type ? tape + count * slots_of_simple(type) : tape;
    for (; count > 0; count--) {
        if (type->element)
            tape = model_pass_over(type->element, tape->bits, tape + 1);
        else if (type->kind == CTFCONV_VARIANT)
            tape = model_pass_over(type->members[tape->bits].type, 1, tape + 1);
        else
            tape += type->member_count == 0;
        for (size_t i = 0; type->kind == CTFCONV_STRUCTURE && i < type->member_count; i++) {
            const ctfconv_type *member = type->members[i].type;
            tape = member->kind < CTFCONV_STRUCTURE ? tape + slots_of_simple(member)
                                                    : model_pass_over(member, 1, tape);
        }
    }
    return tape;
}

const ctfconv_slot *model_follow_steps(const model_step *steps, const ctfconv_slot *tape)
{
    for (const model_step *step = steps; tape && step->kind != STEP_END; step++) {
        if (step->kind == STEP_SLOTS)
            tape += step->count;
        else if (step->kind == STEP_VALUE)
            tape = model_pass_over(step->type, 1, tape);
        else if (step->kind == STEP_ELEMENT)
            tape = step->count < tape->bits ? model_pass_over(step->type, step->count, tape + 1)
                                            : NULL;
        else
            tape = step->count == tape->bits ? tape + 1 : NULL;
    }
    return tape;
}

typedef struct {
    model_path path;
    GArray *steps;
} route;

static void add_step(route *self, step_kind kind, uint64_t count, const ctfconv_type *type)
{
    if (kind == STEP_SLOTS && self->steps->len == 0)
        self->path.slot += (size_t)count;
    else
        g_array_append_vals(self->steps, &(model_step){kind, count, type}, 1);
}

static void skip(route *self, const ctfconv_type *type)
{
    size_t count = count_slots(type);
    add_step(self, count ? STEP_SLOTS : STEP_VALUE, count, type);
}

static const ctfconv_type *enter_member(route *self, const ctfconv_type *type, size_t index)
{
    if (type->kind == CTFCONV_VARIANT)
        add_step(self, STEP_OPTION, index, NULL);
    for (size_t i = 0; type->kind == CTFCONV_STRUCTURE && i < index; i++)
        skip(self, type->members[i].type);
    for (type = type->members[index].type; type->kind == CTFCONV_OPTIONAL; type = type->element)
        add_step(self, STEP_OPTION, true, NULL);
    return type;
}

static const ctfconv_type *take_turn(route *self, const ctfconv_type *type, model_turn turn)
{
    size_t member = turn.name ? model_member_index(type, turn.name) : SIZE_MAX;
    if (member != SIZE_MAX)
        return enter_member(self, type, member);
    if (turn.name || type->kind != CTFCONV_ARRAY)
        return NULL;
    add_step(self, STEP_ELEMENT, turn.index, type->element);
    for (type = type->element; type->kind == CTFCONV_OPTIONAL; type = type->element)
        add_step(self, STEP_OPTION, true, NULL);
    return type;
}

model_path model_path_new(ctfconv_arena *arena, const ctfconv_event_class *class, model_place from,
                          const model_turn *turns, size_t turn_count)
{
    if (!from.type)
        return (model_path){0};
    g_autoptr(GArray) steps = g_array_new(true, false, sizeof(model_step));
    route self = {{.is_in_packet = from.scope == CTFCONV_PACKET_CONTEXT}, steps};
    for (ctfconv_scope earlier = CTFCONV_COMMON_CONTEXT; earlier < from.scope; earlier++) {
        if (ctfconv_event_class_scope(class, earlier))
            skip(&self, ctfconv_event_class_scope(class, earlier));
    }
    self.path.type = enter_member(&self, ctfconv_event_class_scope(class, from.scope), from.member);
    for (size_t i = 0; self.path.type && i < turn_count; i++)
        self.path.type = take_turn(&self, self.path.type, turns[i]);
    if (steps->len)
        self.path.steps =
            ctfconv_arena_copy(arena, steps->data, (steps->len + 1) * sizeof(model_step));
    return self.path;
}
