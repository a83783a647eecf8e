/* Finds one value among an event's, by a route that is worked out once for its class. */
#ifndef MODEL_PATH_H
#define MODEL_PATH_H

#include "lib/model/lookup.h"

/* One turn of a route: a member's or an option's name, or else an element's index. */
typedef struct {
    const char *name;
    uint64_t index;
} model_turn;

typedef struct model_step model_step;

typedef struct {
    const ctfconv_type *type; /* of the value; NULL if the class has none there */
    bool is_in_packet;
    size_t slot;             /* where the steps start */
    const model_step *steps; /* NULL if the value is simply at that slot */
} model_path;

/* From a member on. An optional along the way stands for its element. */
model_path model_path_new(ctfconv_arena *arena, const ctfconv_event_class *class, model_place from,
                          const model_turn *turns, size_t turn_count);

const ctfconv_slot *model_follow_steps(const model_step *steps, const ctfconv_slot *tape);
/* Where the slot after so many values is. A NULL type takes no room. */
const ctfconv_slot *model_pass_over(const ctfconv_type *type, uint64_t count,
                                    const ctfconv_slot *tape);

/* NULL if this event lacks the value: an element, an option or an optional isn't there. */
static inline const ctfconv_slot *model_follow(const model_path *path, const ctfconv_event *event)
{
    const ctfconv_slot *tape =
        (path->is_in_packet ? event->packet->context : event->values) + path->slot;
    return G_LIKELY(!path->steps) ? tape : model_follow_steps(path->steps, tape);
}

#endif
