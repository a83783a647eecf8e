/*
 * Compiles scopes to decode programs. Neighbouring numbers become one block with one bounds check.
 */
#include "formats/ctf/read/program.h"

enum { LONGEST_BLOCK = 1 << 20 }; /* in bits */

typedef struct {
    ctf_layout *layout;
    GArray *steps;
    size_t slots;
    uint32_t pending; /* the alignment that the next step must make */
    uint32_t known;   /* an alignment that the position has, or had at the open block's start */

    ctf_byte_order order; /* the one noted last, or CTF_NATIVE if that isn't known */

    /* The open block is the last step. */
    bool has_block;
    GArray *block;
} compiler;

static ctf_step *step_at(const compiler *self, guint index)
{
    return &g_array_index(self->steps, ctf_step, index);
}

static ctf_step *last_step(const compiler *self)
{
    return step_at(self, self->steps->len - 1);
}

/* The alignment that is left of `alignment` after `bits` more. */
static uint32_t alignment_after(uint32_t alignment, uint64_t bits)
{
    return 1u << __builtin_ctzll(alignment | bits);
}

static void close_block(compiler *self)
{
    if (!self->has_block)
        return;
    ctf_step *step = last_step(self);
    step->count = self->block->len;
    uint32_t offsets = self->known;
    for (guint i = 0; i < step->count; i++)
        offsets |= g_array_index(self->block, ctf_bits, i).offset;
    if (offsets % 8 == 0) {
        step->action = step->big_endian ? CTF_STEP_BYTES_BIG : CTF_STEP_BYTES_LITTLE;
        for (guint i = 0; i < step->count; i++)
            g_array_index(self->block, ctf_bits, i).offset /= 8;
    }
    g_array_set_size(self->block, self->block->len + CTF_BLOCK_GROUP);
    step->block = ctfconv_arena_copy(self->layout->arena, self->block->data,
                                     self->block->len * sizeof(ctf_bits));
    g_array_set_size(self->block, 0);
    self->known = alignment_after(self->known, step->length);
    self->has_block = false;
}

/* The result is valid until the next step is added. */
static ctf_step *add_step(compiler *self, ctf_action action)
{
    close_block(self);
    ctf_step step = {.action = (uint8_t)action, .alignment_mask = self->pending - 1};
    g_array_append_val(self->steps, step);
    self->known = MAX(self->known, self->pending);
    self->pending = 1;
    self->slots += 2;
    return last_step(self);
}

/* From the step at `from` to the one that will be added next. */
static int32_t distance_to_next(compiler *self, guint from)
{
    close_block(self);
    return (int32_t)(self->steps->len - from);
}

/* Makes the pending alignment inside a block of this order, and returns the block's step. */
static ctf_step *enter_block(compiler *self, bool big_endian)
{
    ctf_step *open = self->has_block ? last_step(self) : NULL;
    if (open && open->big_endian == big_endian && self->pending <= self->known &&
        open->length + self->pending < LONGEST_BLOCK) {
        open->length = (open->length + self->pending - 1) & ~(uint64_t)(self->pending - 1);
        self->pending = 1;
        return open;
    }
    open = add_step(self, big_endian ? CTF_STEP_BLOCK_BIG : CTF_STEP_BLOCK_LITTLE);
    open->big_endian = big_endian;
    self->has_block = true;
    return open;
}

static void add_to_block(compiler *self, unsigned size, bool is_signed, bool big_endian)
{
    ctf_step *step = enter_block(self, big_endian);
    ctf_bits bits = ctf_bits_of(size, is_signed, (uint32_t)step->length);
    g_array_append_val(self->block, bits);
    step->length += size;
    self->slots++;
}

static void add_gap(compiler *self, uint32_t bits)
{
    if (bits)
        enter_block(self, self->has_block && last_step(self)->big_endian)->length += bits;
}

static bool is_big_endian(const ctf_field *field)
{
    return field->byte_order == CTF_BIG_ENDIAN;
}

/* Whether the tape holds its bits as they are stored. */
static bool is_common(const ctf_field *field)
{
    ctfconv_kind kind = field->type.kind;
    if (field->storage == CTF_VARIABLE || field->unit_size || field->is_reversed ||
        field->more_roles)
        return false;
    if (kind == CTFCONV_FLOAT)
        return field->size == field->type.size &&
               field->exponent_size == (field->size == 32 ? 8 : 11);
    return field->storage != CTF_BITS ||
           (kind != CTFCONV_BLOB && (kind != CTFCONV_BOOLEAN || field->size == 1));
}

/* Whether it is a number that only goes to the tape, and that one load covers. */
static bool is_plain(const ctf_field *field, uint32_t alignment)
{
    return field->storage == CTF_BITS && is_common(field) && !field->role && !field->is_source &&
           (field->size <= CTF_NARROW_BITS || alignment >= 8);
}

/* An alignment that the next field is sure to have. */
static uint32_t next_alignment(const compiler *self)
{
    uint32_t known =
        self->has_block ? alignment_after(self->known, last_step(self)->length) : self->known;
    return MAX(known, self->pending);
}

/* The order of a field that may end inside a byte is noted, for the check of the next. */
static void check_order(compiler *self, const ctf_field *field)
{
    bool is_whole = next_alignment(self) >= 8 && field->size % 8 == 0;
    if (!self->layout->may_mix_orders || is_whole || self->order == field->byte_order)
        return;
    add_step(self, CTF_STEP_CHECK_ORDER)->big_endian = is_big_endian(field);
    self->order = field->byte_order;
}

static void compile_bits(compiler *self, const ctf_field *field)
{
    check_order(self, field);
    if (is_plain(field, next_alignment(self))) {
        add_to_block(self, field->size, field->type.is_signed, is_big_endian(field));
        return;
    }

    if (!is_common(field)) {
        add_step(self, CTF_STEP_RARE)->field = field;
    } else {
        ctf_step *step =
            add_step(self, field->role == CTF_ROLE_CLOCK ? CTF_STEP_CLOCK : CTF_STEP_SCALAR);
        step->big_endian = is_big_endian(field);
        step->is_kept = !field->is_hidden;
        step->role = field->role;
        step->target = field->register_number;
        step->bits = ctf_bits_of(field->size, field->type.is_signed, 0);
    }
    self->known = alignment_after(self->known, field->size);
}

static ctf_step *add_counted(compiler *self, ctf_action action, const ctf_field *field)
{
    ctf_step *step = add_step(self, action);
    step->length = field->type.length;
    step->source = field->type.source ? ctf_field_of(field->type.source)->register_number : 0;
    step->role = field->role;
    return step;
}

static void compile_field(compiler *self, const ctf_field *field);

static void compile_array(compiler *self, const ctf_field *field)
{
    const ctf_field *element = ctf_child(field, 0);
    bool is_whole = element->alignment >= 8 && element->size % 8 == 0;
    if (is_plain(element, element->alignment) && (is_whole || !self->layout->may_mix_orders)) {
        ctf_step *step = add_counted(self, CTF_STEP_ELEMENTS, field);
        step->big_endian = is_big_endian(element);
        step->bits = ctf_bits_of(element->size, element->type.is_signed, 0);
        step->stride = (element->size + element->alignment - 1) & ~(element->alignment - 1);
        self->known = alignment_after(element->alignment, element->size);
        return;
    }
    add_counted(self, CTF_STEP_ARRAY, field);
    guint array = self->steps->len - 1;
    self->known = 1;
    self->order = CTF_NATIVE;
    compile_field(self, element);
    add_step(self, CTF_STEP_REPEAT);
    last_step(self)->jump = 2 - distance_to_next(self, array);
    step_at(self, array)->jump = distance_to_next(self, array);
    self->known = 1;
    self->order = CTF_NATIVE;
}

static void compile_option(compiler *self, const ctf_field *field, size_t index)
{
    if (field->type.kind == CTFCONV_VARIANT || index == 1) {
        compile_field(self, ctf_child(field, index));
    } else if (field->takes_room) {
        add_step(self, CTF_STEP_MARK_TAPE);
        compile_field(self, ctf_child(field, 0));
        add_step(self, CTF_STEP_REWIND_TAPE);
    }
}

/* An optional is a variant of nothing and its element. */
static void compile_variant(compiler *self, const ctf_field *field)
{
    const ctfconv_type *type = &field->type;
    bool is_optional = type->kind == CTFCONV_OPTIONAL;
    size_t count = is_optional ? 2 : type->member_count;
    ctf_options *options = ctfconv_arena_allocate(self->layout->arena,
                                                  sizeof *options + (count + 1) * sizeof(int32_t));
    *options = (ctf_options){type, range_map_new(self->layout->arena, type), is_optional};
    ctf_step *step = add_counted(self, CTF_STEP_VARIANT, field);
    step->options = options;
    step->count = is_optional ? 0 : (uint32_t)type->mappings[0].range_count;
    step->first = step->count ? type->mappings[0].ranges[0] : (ctfconv_range){0};

    /* Each option ends with a jump, which is the step before the next option's first. */
    guint variant = self->steps->len - 1;
    uint32_t known_before = self->known, known_after = CTF_MAX_ALIGNMENT;
    ctf_byte_order order_before = self->order;
    options->jumps[0] = 1;
    for (size_t i = 0; i < count; i++) {
        self->known = known_before;
        self->order = order_before;
        compile_option(self, field, i);
        add_step(self, CTF_STEP_JUMP);
        options->jumps[i + 1] = distance_to_next(self, variant);
        known_after = MIN(known_after, self->known);
    }
    for (size_t i = 1; i <= count; i++) {
        guint jump = variant + (guint)options->jumps[i] - 1;
        step_at(self, jump)->jump = distance_to_next(self, jump);
    }
    self->known = known_after;
    self->order = CTF_NATIVE;
}

static void compile_field(compiler *self, const ctf_field *field)
{
    if (field->prefix)
        compile_field(self, field->prefix);
    self->pending = MAX(self->pending, field->alignment);
    add_gap(self, field->gap_before);
    if (field->storage == CTF_BITS) {
        compile_bits(self, field);
    } else if (!is_common(field)) {
        add_step(self, CTF_STEP_RARE)->field = field;
        self->known = 8;
    } else if (field->storage != CTF_COMPOUND) {
        add_counted(self,
                    field->storage == CTF_TERMINATED     ? CTF_STEP_TERMINATED
                    : field->type.kind == CTFCONV_STRING ? CTF_STEP_TEXT
                                                         : CTF_STEP_BLOB,
                    field);
        self->known = 8;
    } else if (field->type.kind == CTFCONV_ARRAY) {
        compile_array(self, field);
    } else if (field->type.kind != CTFCONV_STRUCTURE) {
        compile_variant(self, field);
    } else if (field->type.member_count == 0) {
        add_to_block(self, 0, false, self->has_block && last_step(self)->big_endian);
    } else {
        for (size_t i = 0; i < field->type.member_count; i++)
            compile_field(self, ctf_child(field, i));
    }
    add_gap(self, field->gap_after);
}

/* Saves the machine some of its turns from one step to the next. */
static void fuse_steps(compiler *self)
{
    for (guint i = self->steps->len - 1; i-- > 0;) {
        ctf_step *step = step_at(self, i);
        if (step->action == CTF_STEP_JUMP && step[step->jump].action == CTF_STEP_END)
            step->action = CTF_STEP_END;
        if (step->action == CTF_STEP_SCALAR && step[1].action == CTF_STEP_VARIANT &&
            step[1].source == step->target && !step[1].alignment_mask)
            step->action = CTF_STEP_TAG;
        step->is_last = step[1].action == CTF_STEP_END;
    }
}

static const ctf_program *compile(ctf_layout *layout, ctf_field *const *scopes, size_t count)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(ctf_step));
    g_autoptr(GArray) block = g_array_new(false, true, sizeof(ctf_bits));
    compiler self = {.layout = layout,
                     .steps = steps,
                     .slots = CTF_BLOCK_GROUP,
                     .pending = 1,
                     .known = 1,
                     .block = block};
    for (size_t i = 0; i < count; i++) {
        if (scopes[i])
            compile_field(&self, scopes[i]);
    }
    add_step(&self, CTF_STEP_END);
    fuse_steps(&self);

    ctf_program *program =
        ctfconv_arena_allocate(layout->arena, sizeof *program + steps->len * sizeof(ctf_step));
    program->slots = self.slots;
    memcpy(program->steps, steps->data, steps->len * sizeof(ctf_step));
    return program;
}

void ctf_compile_layout(ctf_layout *layout)
{
    layout->header_program = compile(layout, &layout->packet_header, 1);
    for (guint i = 0; i < layout->streams->len; i++) {
        ctf_stream_layout *stream = layout->streams->pdata[i];
        stream->context_program = compile(layout, &stream->packet_context, 1);
        stream->header_program = compile(layout, &stream->event_header, 1);
    }
}

const ctf_program *ctf_compile_event(ctf_layout *layout, const ctf_stream_layout *stream,
                                     ctf_event_layout *event)
{
    ctf_field *scopes[] = {event->missing_bits, stream->common_context, event->specific_context,
                           event->payload};
    pthread_mutex_lock(&layout->lock);
    if (!event->program)
        event->program = compile(layout, scopes, G_N_ELEMENTS(scopes));
    pthread_mutex_unlock(&layout->lock);
    return event->program;
}
