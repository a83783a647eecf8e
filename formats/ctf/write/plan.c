/*
 * CTF keeps an array's length, and a variant's selector, in an earlier field. The input's own field
 * serves if this version can name it and use it. Otherwise one is added, just before the member.
 */
#include "formats/ctf/write/plan.h"

#include "formats/ctf/write/names.h"
#include "lib/model/range_map.h"

#include <string.h>

/* A structure whose members are being planned. */
typedef struct {
    ctf_plan *plan;
    ctf_node *structure;
    GHashTable *names;
    const char *member; /* the name of the one being planned */

} holder;

static bool encloses(const ctf_node *compound, const ctf_node *node)
{
    while (node && node != compound)
        node = node->parent;
    return node;
}

/*
 * NULL unless a path through structures alone leads to it. Sets `*start` to the nearest structure
 * that both are in, or NULL if it is in an earlier scope.
 */
static const ctf_node *find_source(const ctf_plan *plan, const ctf_node *node,
                                   const ctf_node **start)
{
    const ctf_node *found = NULL;
    for (ctf_scope scope = node->scope + 1; !found && scope-- > 0;)
        found = plan->scopes[scope] ? g_hash_table_lookup(plan->members[scope], node->type->source)
                                    : NULL;
    for (*start = found ? found->parent : NULL; *start; *start = (*start)->parent) {
        if ((*start)->type->kind != CTFCONV_STRUCTURE)
            return NULL;
        if (encloses(*start, node))
            break;
    }
    return found;
}

/* Whether a relative path from `start` might be taken for a member of a nearer compound. */
static bool is_shadowed(const ctf_node *node, const ctf_node *start, const ctf_node *source)
{
    while (source->parent != start)
        source = source->parent;
    for (const ctf_node *nearer = node->parent; nearer != start; nearer = nearer->parent) {
        for (size_t i = 0; i < nearer->type->member_count; i++) {
            if (g_str_has_suffix(source->name, nearer->type->members[i].name))
                return true;
        }
    }
    return false;
}

static bool has_absolute_path(const ctf_node *node)
{
    while ((node = node->parent)) {
        if (node->type->kind != CTFCONV_STRUCTURE)
            return false;
    }
    return true;
}

/* In TSDL an option is selected by the label that has its name. NULL if there is none. */
static const char *label_of_option(const ctfconv_type *variant, size_t index)
{
    const ctfconv_mapping *option = &variant->mappings[index];
    for (size_t i = 0; i < variant->source->mapping_count; i++) {
        const ctfconv_mapping *label =
            &variant->source->mappings[(index + i) % variant->source->mapping_count];
        if (ctf_name_declares(label->label, variant->members[index].name) &&
            label->range_count == option->range_count &&
            memcmp(label->ranges, option->ranges, option->range_count * sizeof *option->ranges) ==
                0)
            return label->label;
    }
    return NULL;
}

static bool can_select(const ctf_plan *plan, const ctfconv_type *type)
{
    if (type->kind == CTFCONV_OPTIONAL)
        return plan->version == 2;
    if (range_map_has_overlap(type))
        return false;
    for (size_t i = 0; plan->version == 1 && i < type->member_count; i++) {
        if (type->mappings[i].range_count && !label_of_option(type, i))
            return false;
    }
    return true;
}

static bool is_selected(const ctfconv_type *type)
{
    return type->kind == CTFCONV_VARIANT || type->kind == CTFCONV_OPTIONAL;
}

static bool keep_source(const ctf_plan *plan, ctf_node *node)
{
    const ctf_node *start = NULL,
                   *source = node->type->source ? find_source(plan, node, &start) : NULL;
    if (!source || (is_selected(node->type) && !can_select(plan, node->type)))
        return false;
    if (start && is_shadowed(node, start, source))
        start = NULL;
    if (plan->version == 1 && !start && !has_absolute_path(source))
        return false;
    /* babeltrace2 takes only a plain name for a tag. */
    if (plan->version == 1 && is_selected(node->type) && source->parent != start)
        return false;
    node->source = source;
    node->start = start;
    return true;
}

static ctf_node *make_node(const ctf_plan *plan, const ctfconv_type *type, ctf_node *parent)
{
    ctf_node *node = ctfconv_arena_new0(plan->arena, ctf_node, 1);
    *node = (ctf_node){.type = type, .parent = parent, .scope = parent ? parent->scope : 0};
    return node;
}

static const char *declared_name(const ctf_plan *plan, const char *name)
{
    return plan->version == 1 ? ctf_name_escape(plan->arena, name) : name;
}

/* Some outputs show an event's two contexts as one, so a name in the first is avoided too. */
static bool is_taken(const holder *in, const char *name)
{
    GHashTable *common =
        in->structure->scope == CTF_SPECIFIC_CONTEXT ? in->plan->common_names : NULL;
    return g_hash_table_contains(in->names, name) ||
           (common && g_hash_table_contains(common, name));
}

static void add_source(holder *in, ctf_node *node)
{
    ctf_plan *plan = in->plan;
    const char *ending = is_selected(node->type) ? "selector" : "length";
    const char *name = ctfconv_arena_printf(plan->arena, "_%s_%s", in->member, ending);
    for (unsigned number = 2; is_taken(in, name); number++)
        name = ctfconv_arena_printf(plan->arena, "_%s_%u_%s", in->member, number, ending);

    ctf_node *added = make_node(plan, NULL, in->structure);
    added->name = declared_name(plan, ctf_name_take(plan->arena, plan->version, name, in->names));
    added->serves = node;
    added->hole = ++plan->hole_count;
    g_ptr_array_add(in->structure->children, added);
    node->source = added;
    node->start = in->structure;
}

/* All members' names are taken first, so that no added field can displace one. */
static const char **take_names(const ctf_plan *plan, const ctfconv_type *type, GHashTable *taken)
{
    const char **names = ctfconv_arena_new0(plan->arena, const char *, type->member_count);
    for (size_t i = 0; i < type->member_count; i++)
        names[i] = ctf_name_take(plan->arena, plan->version, type->members[i].name, taken);
    return names;
}

static ctf_node *make_member(const ctf_plan *plan, ctf_node *compound, size_t index,
                             const char *name)
{
    const ctfconv_member *member = &compound->type->members[index];
    ctf_node *node = make_node(plan, member->type, compound);
    node->name = declared_name(plan, name);
    node->true_name = g_str_equal(name, member->name) ? NULL : member->name;
    return node;
}

static void plan_node(holder *in, ctf_node *node);

static void plan_structure(ctf_plan *plan, ctf_node *node, GHashTable *taken)
{
    const char **names = take_names(plan, node->type, taken);
    node->children = ctfconv_arena_list(plan->arena);
    for (size_t i = 0; i < node->type->member_count; i++) {
        ctf_node *member = make_member(plan, node, i, names[i]);
        plan_node(&(holder){plan, node, taken, names[i]}, member);
        g_ptr_array_add(node->children, member);
        g_hash_table_insert(plan->members[node->scope], (void *)member->type, member);
    }
}

static void plan_options(holder *in, ctf_node *node)
{
    const ctf_plan *plan = in->plan;
    const char **names = take_names(plan, node->type, ctfconv_arena_names(plan->arena));
    for (size_t i = 0; i < node->type->member_count; i++) {
        ctf_node *option = make_member(plan, node, i, names[i]);
        if (ctf_node_has_option(node, i)) {
            if (plan->version == 1 && node->source->type)
                option->name = label_of_option(node->type, i);
            plan_node(in, option);
        }
        g_ptr_array_add(node->children, option);
    }
}

static void plan_node(holder *in, ctf_node *node)
{
    const ctfconv_type *type = node->type;
    if (type->kind == CTFCONV_STRUCTURE) {
        plan_structure(in->plan, node, ctfconv_arena_names(in->plan->arena));
        return;
    }
    bool is_counted =
        (type->kind == CTFCONV_ARRAY || type->kind == CTFCONV_BLOB) && !type->has_fixed_length;
    if ((is_counted || is_selected(type)) && !keep_source(in->plan, node))
        add_source(in, node);

    if (type->kind > CTFCONV_STRUCTURE)
        node->children = ctfconv_arena_list(in->plan->arena);
    if (type->kind == CTFCONV_VARIANT) {
        plan_options(in, node);
    } else if (type->element) {
        g_ptr_array_add(node->children, make_node(in->plan, type->element, node));
        plan_node(in, ctf_node_child(node, 0));
    }
}

static void plan_scope(ctf_plan *plan, ctf_scope scope, const ctfconv_type *type)
{
    /* In TSDL, these names have a meaning. */
    static const char *const reserved[] = {
        "timestamp_begin",    "timestamp_end",     "content_size",
        "packet_size",        "packet_seq_num",    "events_discarded",
        "compression_scheme", "encryption_scheme", "checksum_scheme",
    };
    plan->scopes[scope] = NULL;
    if (!type)
        return;
    GHashTable *taken = ctfconv_arena_names(plan->arena);
    for (size_t i = 0;
         scope == CTF_PACKET_CONTEXT && plan->version == 1 && i < G_N_ELEMENTS(reserved); i++)
        g_hash_table_insert(taken, (void *)reserved[i], NULL);
    ctf_node *top = make_node(plan, type, NULL);
    top->scope = scope;
    plan->scopes[scope] = top;
    plan->members[scope] = ctfconv_arena_table(plan->arena, NULL, NULL);
    plan_structure(plan, top, taken);
    if (scope == CTF_COMMON_CONTEXT)
        plan->common_names = taken;
}

void ctf_plan_stream(ctf_plan *plan, const ctfconv_stream_class *class)
{
    plan_scope(plan, CTF_PACKET_CONTEXT, class->packet_context);
    plan_scope(plan, CTF_COMMON_CONTEXT, class->common_context);
}

void ctf_plan_event(ctf_plan *plan, const ctfconv_event_class *class)
{
    plan_scope(plan, CTF_SPECIFIC_CONTEXT, class->specific_context);
    plan_scope(plan, CTF_PAYLOAD, class->payload);
}
