/* The fields that are written for the model's types. */
#ifndef CTF_WRITE_PLAN_H
#define CTF_WRITE_PLAN_H

#include "formats/ctf/layout.h"

typedef struct ctf_node ctf_node;

struct ctf_node {
    const ctfconv_type *type; /* NULL for a length or selector that the writer adds */
    const char *name;         /* as the metadata declares it; NULL for a scope or an element */
    const char *true_name;    /* the model's, if readers will see another; else NULL */
    ctf_node *parent;
    ctf_scope scope;
    GPtrArray *children; /* its members, or its element; or NULL */

    const ctf_node *source; /* holds its length or selector */
    const ctf_node *start;  /* where a path to that can begin, in TSDL; NULL for its scope's top */

    /* Of an added field, which is an unsigned integer of 32 bits. */
    const ctf_node *serves;
    unsigned hole; /* its number in the print program, from 1 */
};

typedef struct {
    ctfconv_arena *arena;
    unsigned version;
    ctf_node *scopes[CTF_SCOPE_COUNT];    /* NULL where the class has none */
    GHashTable *members[CTF_SCOPE_COUNT]; /* type -> node, for those of structures */
    GHashTable *common_names;             /* those at the top of the common context; or NULL */
    unsigned hole_count;
} ctf_plan;

/* These fill the scopes of a stream class, and then those of one of its event classes. */
void ctf_plan_stream(ctf_plan *plan, const ctfconv_stream_class *class);
void ctf_plan_event(ctf_plan *plan, const ctfconv_event_class *class);

/* Of a number, in bits. */
static inline unsigned ctf_stored_size(const ctfconv_type *type)
{
    return type->kind == CTFCONV_BOOLEAN ? 8 : type->size;
}

static inline ctf_node *ctf_node_child(const ctf_node *node, size_t index)
{
    return node->children->pdata[index];
}

/* Whether the metadata has a variant's option: one that no value selects is left out. */
static inline bool ctf_node_has_option(const ctf_node *variant, size_t index)
{
    g_assert(variant->source);
    return !variant->source->type || variant->type->mappings[index].range_count > 0;
}

#endif
