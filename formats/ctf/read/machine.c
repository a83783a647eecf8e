/* The interpreter of decode programs. */
#include "formats/ctf/read/machine.h"

#include "lib/io/scan.h"

#include <inttypes.h>
#include <stdatomic.h>

typedef struct {
    uint64_t left;
    union {
        uint64_t start;     /* of the element being read */
        ctfconv_slot *tape; /* to rewind to */
    };
} array_walk;

HOT uint64_t count_of(const ctf_machine *self, const ctf_step *step)
{
    return step->source ? self->registers[step->source] : step->length;
}

/* Whether `count` slots can be filled, with enough left for the rest of the program. */
HOT bool has_tape(const ctf_machine *self, const ctf_program *program, uint64_t count)
{
    size_t room = (size_t)(self->tape_end - self->tape);
    return G_LIKELY(room >= program->slots && room - program->slots >= count);
}

HOT uint64_t narrow_at(const ctf_machine *self, uint64_t position, const ctf_bits *field,
                       bool big_endian)
{
    return ctf_read_narrow(ctf_machine_at(self, position), position % 8, field, big_endian);
}

HOT ctf_result read_block(ctf_machine *self, const ctf_step *step, bool big_endian, bool in_bytes)
{
    uint64_t start = self->position;
    if (ctf_machine_advance(self, step->length) != CTF_DONE)
        return CTF_SHORT;
    /* Whole groups make the end of this loop easier to predict. */
    const ctf_bits *field = step->block;
    ctfconv_slot *slot = self->tape;
    self->tape += step->count;
    do {
#pragma GCC unroll 4
        for (int i = 0; i < CTF_BLOCK_GROUP; i++, field++)
            slot++->bits = in_bytes ? ctf_read_narrow(ctf_machine_at(self, start) + field->offset,
                                                      0, field, big_endian)
                                    : narrow_at(self, start + field->offset, field, big_endian);
    } while (slot < self->tape);
    return CTF_DONE;
}

HOT ctf_result read_scalar(ctf_machine *self, const ctf_step *step, bool is_clock)
{
    uint64_t start = self->position;
    if (ctf_machine_advance(self, step->bits.size) != CTF_DONE)
        return CTF_SHORT;
    uint64_t value =
        ctf_read_any(ctf_machine_at(self, start), start % 8, &step->bits, step->big_endian);
    uint64_t *registers = self->registers;
    if (is_clock)
        registers[CTF_ROLE_CLOCK] =
            ctf_advance_clock(registers[CTF_ROLE_CLOCK], value, step->bits.mask);
    else
        registers[step->role] = value;
    registers[step->target] = value;
    self->tape->bits = value;
    self->tape += step->is_kept;
    return CTF_DONE;
}

HOT void put_bytes(ctf_machine *self, const char *bytes, size_t length)
{
    self->tape++->bytes = bytes;
    self->tape++->bits = length;
}

HOT ctf_result read_terminated(ctf_machine *self)
{
    if (ctf_machine_advance(self, 8) != CTF_DONE)
        return CTF_SHORT;
    const char *text = (const char *)ctf_machine_at(self, self->position - 8);
    size_t length = scan_length(text, (size_t)((self->limit - self->position) / 8 + 1));
    put_bytes(self, text, length);
    return ctf_machine_advance(self, (uint64_t)length * 8);
}

HOT ctf_result read_counted(ctf_machine *self, const ctf_step *step, bool is_text)
{
    uint64_t start = self->position, count = count_of(self, step);
    if (ctf_machine_advance(self, ctf_bits_in(count, 8)) != CTF_DONE)
        return CTF_SHORT;
    const char *bytes = (const char *)ctf_machine_at(self, start);
    put_bytes(self, bytes, is_text ? scan_length(bytes, (size_t)count) : (size_t)count);
    if (!is_text)
        self->registers[step->role] = start;
    return CTF_DONE;
}

HOT ctf_result read_elements(ctf_machine *self, const ctf_step *step, const ctf_program *program)
{
    uint64_t position = self->position, count = count_of(self, step);
    if (ctf_machine_advance(self, count ? ctf_bits_in(count - 1, step->stride) + step->bits.size
                                        : 0) != CTF_DONE)
        return CTF_SHORT;
    if (!has_tape(self, program, count))
        return CTF_NO_TAPE;
    self->tape++->bits = count;
    ctf_bits field = step->bits;
    for (uint64_t stride = step->stride; count > 0; count--, position += stride)
        self->tape++->bits = step->big_endian ? narrow_at(self, position, &field, true)
                                              : narrow_at(self, position, &field, false);
    return CTF_DONE;
}

/* Where options overlap, the first is taken. Negative if there is none. */
static int32_t find_option(const ctf_options *options, uint64_t selector)
{
    int32_t option = range_map_find(options->map, selector);
    if (options->is_optional)
        return option != RANGE_MAP_NONE;
    if (option == RANGE_MAP_SEVERAL) {
        for (option = 0; !ctfconv_mapping_contains(&options->type->mappings[option], selector);)
            option++;
    }
    return option;
}

/* Returns the first step of the selected option, or NULL if there is none. */
HOT const ctf_step *choose(ctf_machine *self, const ctf_step *step)
{
    uint64_t selector = self->registers[step->source];
    if (G_LIKELY(selector - step->first.lower <= step->first.upper - step->first.lower &&
                 step->count)) {
        self->tape++->bits = 0;
        return step + 1;
    }
    int32_t option = find_option(step->options, selector);
    self->tape++->bits = (uint64_t)option;
    self->detail = selector;
    return option < 0 ? NULL : step + step->options->jumps[option];
}

HOT ctf_result check_order(ctf_machine *self, ctf_byte_order order)
{
    uint64_t last = self->registers[CTF_ROLE_BYTE_ORDER];
    self->registers[CTF_ROLE_BYTE_ORDER] = order;
    return self->position % 8 == 0 || last == CTF_NATIVE || last == order ? CTF_DONE
                                                                          : CTF_MIXED_ORDERS;
}

/* The slow path gets a copy, so that the machine itself can stay in the processor's registers. */
HOT ctf_result read_rare(ctf_machine *self, const ctf_step *step, const ctf_program *program)
{
    ctf_machine copy = *self;
    ctf_result result = ctf_machine_read_rare(&copy, step->field);
    *self = copy;
    return result == CTF_DONE && !has_tape(self, program, 0) ? CTF_NO_TAPE : result;
}

HOT ctf_result run(ctf_machine *self, const ctf_program *program, array_walk *array)
{
    uint32_t empty_elements = 0;
    ctf_result result;
    if (!has_tape(self, program, 0))
        return CTF_NO_TAPE;

    for (const ctf_step *step = program->steps;;) {
        self->position = (self->position + step->alignment_mask) & ~step->alignment_mask;

        /* A step that goes on to the next one breaks, and one that may jump continues. */
        switch ((ctf_action)step->action) {
        case CTF_STEP_END:
            return CTF_DONE;
        case CTF_STEP_BLOCK_LITTLE:
            result = read_block(self, step, false, false);
            break;
        case CTF_STEP_BLOCK_BIG:
            result = read_block(self, step, true, false);
            break;
        case CTF_STEP_BYTES_LITTLE:
            result = read_block(self, step, false, true);
            break;
        case CTF_STEP_BYTES_BIG:
            result = read_block(self, step, true, true);
            break;
        case CTF_STEP_SCALAR:
            result = read_scalar(self, step, false);
            break;
        case CTF_STEP_CLOCK:
            result = read_scalar(self, step, true);
            break;
        case CTF_STEP_TERMINATED:
            result = read_terminated(self);
            break;
        case CTF_STEP_TEXT:
            result = read_counted(self, step, true);
            break;
        case CTF_STEP_BLOB:
            result = read_counted(self, step, false);
            break;
        case CTF_STEP_ELEMENTS:
            result = read_elements(self, step, program);
            break;
        case CTF_STEP_RARE:
            result = read_rare(self, step, program);
            break;
        case CTF_STEP_CHECK_ORDER:
            result = check_order(self, step->big_endian ? CTF_BIG_ENDIAN : CTF_LITTLE_ENDIAN);
            break;
        case CTF_STEP_MARK_TAPE:
            (++array)->tape = self->tape;
            result = CTF_DONE;
            break;
        case CTF_STEP_REWIND_TAPE:
            self->tape = (array--)->tape;
            result = CTF_DONE;
            break;
        case CTF_STEP_TAG:
            if (read_scalar(self, step++, false) != CTF_DONE)
                return CTF_SHORT;
            /* fall through */
        case CTF_STEP_VARIANT:
            if (!(step = choose(self, step)))
                return CTF_BAD_SELECTOR;
            continue;
        case CTF_STEP_ARRAY:
            if (ctf_machine_advance(self, 0) != CTF_DONE)
                return CTF_SHORT;
            *++array = (array_walk){count_of(self, step), {self->position}};
            self->tape++->bits = array->left;
            step += array->left ? 1 : step->jump;
            array -= !array->left;
            continue;
        case CTF_STEP_REPEAT:
            if (self->position == array->start && ++empty_elements > CTF_MAX_EMPTY_ELEMENTS)
                return CTF_TOO_MANY_ELEMENTS;
            if (!has_tape(self, program, 0))
                return CTF_NO_TAPE;
            *array = (array_walk){array->left - 1, {self->position}};
            step += array->left ? step->jump : 1;
            array -= !array->left;
            continue;
        case CTF_STEP_JUMP:
            step += step->jump;
            continue;
        default:
            __builtin_unreachable();
        }
        if (G_UNLIKELY(result != CTF_DONE) || step++->is_last)
            return result;
    }
}

ctf_result ctf_machine_run(ctf_machine *machine, const ctf_program *program)
{
    array_walk arrays[CTF_MAX_DEPTH + 1];
    arrays[0] = (array_walk){0};
    return run(machine, program, arrays);
}

HOT ctf_result read_event(ctf_machine *self, ctf_layout *layout, const ctf_stream_layout *stream,
                          ctfconv_event *event, array_walk *arrays)
{
    uint64_t start = self->position;
    ctfconv_slot *values = self->tape;
    ctf_result result = run(self, stream->header_program, arrays);
    if (result != CTF_DONE)
        return result;
    event->values = self->tape = values;

    uint64_t id = self->registers[CTF_ROLE_EVENT_CLASS];
    ctf_event_layout *found = G_LIKELY(id < stream->id_count) ? stream->by_id[id] : NULL;
    if (G_UNLIKELY(!found)) {
        ctf_machine copy = *self;
        ctf_event_layout *rare = NULL;
        result = ctf_machine_find_rare_class(&copy, stream, &rare);
        *self = copy;
        if (result != CTF_DONE)
            return result;
        found = rare;
    }
    event->class = found->class;
    event->at = (ctfconv_instant){CTFCONV_NO_TIME, self->registers[CTF_ROLE_CLOCK]};
    if (stream->class->clock &&
        G_UNLIKELY(!ctfconv_clock_time(stream->class->clock, event->at.cycles, &event->at.time)))
        return CTF_BAD_TIME;

    const ctf_program *program = atomic_load_explicit(&found->program, memory_order_acquire);
    result =
        run(self, G_LIKELY(program) ? program : ctf_compile_event(layout, stream, found), arrays);
    return result == CTF_DONE && G_UNLIKELY(self->position == start) ? CTF_EMPTY_EVENT : result;
}

ctf_result ctf_machine_run_events(ctf_machine *machine, ctf_layout *layout,
                                  const ctf_stream_layout *stream, const ctfconv_packet *packet,
                                  uint64_t content_end, ctfconv_batch *batch)
{
    array_walk arrays[CTF_MAX_DEPTH + 1];
    arrays[0] = (array_walk){0};
    ctf_machine self = *machine;
    ctfconv_event *event = batch->events + batch->event_count,
                  *end = batch->events + batch->event_capacity;
    ctf_result result = CTF_DONE;

    for (; self.position < content_end; event++) {
        uint64_t start = self.position, clock = self.registers[CTF_ROLE_CLOCK];
        ctfconv_slot *tape = self.tape;
        result =
            event == end ? CTF_NO_EVENT_ROOM : read_event(&self, layout, stream, event, arrays);
        if (G_UNLIKELY(result != CTF_DONE)) {
            self.position = start;
            self.registers[CTF_ROLE_CLOCK] = clock;
            self.tape = tape;
            break;
        }
        event->packet = packet;
    }
    batch->event_count = (size_t)(event - batch->events);
    *machine = self;
    return result;
}

char *ctf_machine_describe(const ctf_machine *machine, ctf_result result)
{
    static const struct {
        const char *text;
        bool has_detail;
    } causes[] = {
        [CTF_BAD_MAGIC] = {"no packet starts here: the magic number is wrong"},
        [CTF_BAD_UUID] = {"this packet has the UUID of another trace"},
        [CTF_BAD_STREAM_CLASS] = {"this packet has an unknown stream id", true},
        [CTF_BAD_SIZES] = {"the sizes of this packet are impossible"},
        [CTF_BAD_EVENT_CLASS] = {"the metadata has no event with this id", true},
        [CTF_BAD_SELECTOR] = {"a variant has no option for the value of its tag", true},
        [CTF_BAD_TIME] = {"the time of this event is past the limit, the year 2262"},
        [CTF_MIXED_ORDERS] = {"the byte order changes inside a byte"},
        [CTF_WIDE_INTEGER] = {"a variable-length integer has more than the limit of 64 bits"},
        [CTF_EMPTY_EVENT] = {"data remains, but the event that the metadata describes has no size"},
        [CTF_TOO_MANY_ELEMENTS] = {"this has more empty elements than the limit of 65536"},
        [CTF_UNTIMELY] = {"bytes are missing from this packet, somewhere before here"},
    };
    return causes[result].has_detail
               ? g_strdup_printf("%s: %" PRIu64, causes[result].text, machine->detail)
               : g_strdup(causes[result].text);
}
