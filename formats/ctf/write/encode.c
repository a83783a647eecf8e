/* Compiles a plan to a print program. */
#include "formats/ctf/write/encode.h"

#include "formats/ctf/write/plan.h"

typedef struct {
    print_builder *builder;
    bool has_spare_bits; /* some field so far doesn't fill its last byte */
} compiler;

/* For a field that is aligned, and that isn't an integer. */
static void note_whole(const compiler *self)
{
    if (self->has_spare_bits)
        print_add(self->builder, PRINT_WHOLE, 0);
}

/* A variant has no alignment of its own, and nor has an array of them. */
static bool is_aligned(const ctfconv_type *type)
{
    return type->kind == CTFCONV_ARRAY ? is_aligned(type->element) : type->kind < CTFCONV_ARRAY;
}

static void put_node(compiler *self, const ctf_node *node);

static void put_choice(compiler *self, const ctf_node *node)
{
    bool is_optional = node->type->kind == CTFCONV_OPTIONAL;
    size_t count = is_optional ? 2 : node->children->len;
    print_mark choice = print_choice_begin(self->builder, count);
    for (size_t i = 0; i < count; i++) {
        print_option_begin(self->builder, choice, i);
        if (is_optional ? i == 1 : ctf_node_has_option(node, i))
            put_node(self, ctf_node_child(node, i - is_optional));
    }
    print_choice_end(self->builder, choice, count);
}

static void put_compound(compiler *self, const ctf_node *node)
{
    if (node->type->kind == CTFCONV_ARRAY) {
        print_mark array = print_array_begin(self->builder);
        put_node(self, ctf_node_child(node, 0));
        print_array_end(self->builder, array, 0);
    } else if (node->type->kind != CTFCONV_STRUCTURE) {
        put_choice(self, node);
    } else if (node->children->len == 0) {
        print_skip(self->builder, node->type);
    } else {
        for (guint i = 0; i < node->children->len; i++)
            put_node(self, ctf_node_child(node, i));
    }
}

static void put_node(compiler *self, const ctf_node *node)
{
    const ctfconv_type *type = node->type;
    if (!type) {
        print_hole(self->builder, PRINT_HOLE, node->hole, 0);
        return;
    }
    if (type->kind <= CTFCONV_FLOAT) {
        print_bytes(self->builder, ctf_stored_size(type));
        return;
    }
    if (is_aligned(type))
        note_whole(self);
    if (node->source && !node->source->type)
        print_hole(self->builder, PRINT_FILL, node->source->hole, type->kind == CTFCONV_BLOB);

    if (type->kind == CTFCONV_STRING) {
        print_add(self->builder, PRINT_STRING, ESCAPE_NUL);
        print_binary_literal(self->builder, "", 1);
    } else if (type->kind == CTFCONV_BLOB) {
        print_add(self->builder, PRINT_RAW, 0);
    } else {
        put_compound(self, node);
    }
}

static bool has_spare_bits(const ctf_node *node)
{
    for (guint i = 0; node && node->children && i < node->children->len; i++) {
        if (has_spare_bits(ctf_node_child(node, i)))
            return true;
    }
    return node && node->type && node->type->kind <= CTFCONV_FLOAT &&
           ctf_stored_size(node->type) % 8;
}

static void compile(print_builder *builder, const ctfconv_event_class *class, const void *version)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    ctf_plan plan = {arena, *(const unsigned *)version};
    ctf_plan_stream(&plan, class->stream_class);
    bool is_context = class->id == CTF_CONTEXT_CLASS_ID && !class->name;
    if (!is_context)
        ctf_plan_event(&plan, class);

    ctf_scope first = is_context ? CTF_PACKET_CONTEXT : CTF_COMMON_CONTEXT,
              last = is_context ? CTF_PACKET_CONTEXT : CTF_PAYLOAD;
    compiler self = {builder};
    for (ctf_scope scope = first; scope <= last; scope++)
        self.has_spare_bits |= has_spare_bits(plan.scopes[scope]);
    print_hole(builder, PRINT_HOLE, 0, 0);
    for (ctf_scope scope = first; scope <= last; scope++) {
        if (plan.scopes[scope])
            put_node(&self, plan.scopes[scope]);
    }
    print_hole(builder, PRINT_SEAL, 0, 0);
}

printer *ctf_encoder_new(unsigned version)
{
    return printer_new(compile, &version, sizeof version);
}
