/* The interpreter of print programs. */
#include "lib/print/printer.h"

#include "lib/print/floats.h"

#include <pthread.h>

struct printer {
    print_compiler compile;
    const void *style;
    pthread_mutex_t lock; /* for compiling */
    ctfconv_arena *arena;
    floats_table floats;
};

typedef struct {
    uint64_t index, count;
} array_walk;

enum { PACKET_TEXTS = 256, AHEAD = 8 };

typedef struct {
    const ctfconv_packet *packet;
    size_t length;
    char text[DIGITS_ROOM - 8];
} packet_text;

/* What lasts through a chunk but is seldom needed. */
typedef struct {
    ctfconv_chunk *chunk;
    const char *end; /* of the chunk's buffer */
    const floats_table *floats;
    ctfconv_instant previous;
    ctfconv_slot *notes; /* of the current event */
    times_cache times;
    array_walk arrays[PRINT_MAX_DEPTH];
    size_t packet_start; /* where the packet's text began, in the chunk's buffer */
    packet_text packets[PACKET_TEXTS];
    size_t *holes; /* where each is in the chunk's buffer */
    size_t hole_count;
    unsigned spare_bits;
    ctfconv_slot fetched[PRINT_FETCHED_SLOTS];
} context;

printer *printer_new(print_compiler compile, const void *style, size_t style_size)
{
    printer *self = g_new(printer, 1);
    self->compile = compile;
    self->arena = ctfconv_arena_new();
    self->style = ctfconv_arena_copy(self->arena, style, style_size);
    pthread_mutex_init(&self->lock, NULL);
    floats_table_init(&self->floats);
    return self;
}

const void *printer_style(const printer *self)
{
    return self->style;
}

void printer_free(void *self)
{
    printer *owner = self;
    pthread_mutex_destroy(&owner->lock);
    ctfconv_arena_free(owner->arena);
    g_free(owner);
}

static const print_program *compile_class(printer *self, const ctfconv_event_class *class)
{
    pthread_mutex_lock(&self->lock);
    if (!ctfconv_event_class_memo(class, CTFCONV_MEMO_PRINTER)) {
        print_builder *builder = print_builder_new(self->arena);
        self->compile(builder, class, self->style);
        ctfconv_event_class_set_memo(class, CTFCONV_MEMO_PRINTER,
                                     (void *)print_builder_finish(builder));
    }
    pthread_mutex_unlock(&self->lock);
    return ctfconv_event_class_memo(class, CTFCONV_MEMO_PRINTER);
}

static char *grow(context *run, const char *out, size_t size)
{
    ctfconv_buffer *buffer = &run->chunk->encoded;
    buffer->length = (size_t)(out - buffer->data);
    char *moved = ctfconv_buffer_reserve(buffer, size);
    run->end = buffer->data + buffer->capacity;
    return moved;
}

/* Returns where `out` is, once there is room for `size` bytes from it. */
HOT char *reserve(context *run, char *out, size_t size)
{
    return G_LIKELY(size <= (size_t)(run->end - out)) ? out : grow(run, out, size);
}

HOT char *put_piece(char *out, print_piece piece)
{
    return scan_copy(out, piece.text, piece.length);
}

/* Looks at every mapping: for a bit map, or where ranges overlap. */
static char *put_several_labels(char *out, const print_labels *labels, uint64_t value)
{
    char *start = out;
    size_t matches = 0;
    ptrdiff_t last = RANGE_MAP_NONE;
    for (size_t i = 0; i < labels->type->mapping_count; i++) {
        if (!(labels->map ? ctfconv_mapping_contains
                          : ctfconv_mapping_has_bit)(&labels->type->mappings[i], value))
            continue;
        print_piece whole = labels->each[last = (ptrdiff_t)i];
        out = put_piece(out, matches++ ? labels->separator : labels->open);
        out = put_piece(out, (print_piece){whole.text + labels->before,
                                           whole.length - labels->before - labels->after});
    }
    return matches > 1 ? put_piece(out, labels->close) : put_piece(start, labels->each[last]);
}

HOT char *put_labels(char *out, const print_labels *labels, uint64_t value)
{
    int32_t found = labels->map ? range_map_find(labels->map, value) : RANGE_MAP_SEVERAL;
    return found == RANGE_MAP_SEVERAL ? put_several_labels(out, labels, value)
                                      : put_piece(out, labels->each[found]);
}

HOT char *put_float(char *out, uint64_t bits, unsigned flags, const floats_table *table)
{
    double value = ctfconv_float_from_bits(bits, flags & PRINT_FLOAT_SINGLE);
    return flags & PRINT_FLOAT_EXACT ? floats_exact(out, value, table)
                                     : floats_general(out, value, table);
}

static char *put_blob(char *out, const char *bytes, size_t length, char before)
{
    for (size_t i = 0; i < length; i++) {
        *out = before;
        out = digits_byte(out + (before != 0), (uint8_t)bytes[i], 'a');
    }
    return out;
}

/* A clock that steps back gives a negative delta. */
HOT char *put_delta(char *out, int64_t time, int64_t previous)
{
    if (G_UNLIKELY(previous == CTFCONV_NO_TIME))
        return stpcpy(out, "+?.?????????");
    uint64_t delta = (uint64_t)time - (uint64_t)previous;
    *out = time < previous ? '-' : '+';
    return times_print_duration(out + 1, time < previous ? -delta : delta);
}

HOT char *put_microseconds_delta(char *out, int64_t time, int64_t previous)
{
    uint64_t delta = previous == CTFCONV_NO_TIME ? 0 : (uint64_t)time - (uint64_t)previous;
    if (time < previous) {
        *out++ = '-';
        delta = -delta;
    }
    out = digits_decimal(out, delta / 1000, false);
    *out = '.';
    memcpy(out + 1, digits_triples[delta % 1000], 4);
    return out + 4;
}

/* Between clocks, the difference means nothing; it wraps, as in babeltrace2. */
static char *put_cycles_delta(char *out, ctfconv_instant at, ctfconv_instant previous)
{
    if (previous.time == CTFCONV_NO_TIME)
        return stpcpy(out, "+????????????");
    uint64_t delta = at.cycles - previous.cycles;
    *out = at.time < previous.time ? '-' : '+';
    return digits_padded(out + 1, at.time < previous.time ? -delta : delta, 12);
}

HOT char *put_string(context *run, char *out, const char *text, size_t length, escape_style style,
                     size_t room)
{
    out = reserve(run, out, room + length * ESCAPE_GROWTH);
    return escape_copy(out, text, length, style);
}

HOT packet_text *packet_text_of(context *run, const ctfconv_packet *packet)
{
    return &run->packets[(uint32_t)(uintptr_t)packet * UINT32_C(0x9E3779B1) >> 24];
}

static void keep_packet_text(context *run, const ctfconv_packet *packet, const char *end)
{
    packet_text *kept = packet_text_of(run, packet);
    const char *start = run->chunk->encoded.data + run->packet_start;
    if ((size_t)(end - start) > sizeof kept->text)
        return;
    kept->packet = packet;
    kept->length = (size_t)(end - start);
    memcpy(kept->text, start, sizeof kept->text);
}

HOT size_t offset_of(const context *run, const char *out)
{
    return (size_t)(out - run->chunk->encoded.data);
}

HOT void mark(context *run, const char *out, size_t hole)
{
    if (G_UNLIKELY(hole >= run->hole_count))
        run->holes = g_renew(size_t, run->holes, run->hole_count = 2 * hole);
    run->holes[hole] = offset_of(run, out);
}

HOT char *put_hole(context *run, char *out, size_t hole)
{
    mark(run, out, hole);
    run->spare_bits = 0;
    store_64(out, 0, false);
    return out + 4;
}

HOT void fill_hole(context *run, const print_step *step, uint64_t value)
{
    uint32_t bytes = GUINT32_TO_LE((uint32_t)value);
    memcpy(run->chunk->encoded.data + run->holes[step->jump], &bytes, sizeof bytes);
}

/* It reads slots that aren't its own, which the tape's padding allows, and prints none of them. */
HOT char *put_words(char *out, const uint8_t *sizes, const ctfconv_slot *tape)
{
#pragma GCC unroll 4
    for (int i = 0; i < PRINT_MOST_WORDS; out += sizes[i++])
        store_64(out, tape[i].bits, false);
    return out;
}

HOT char *put_varint(char *out, const print_step *step, uint64_t value)
{
    if (step->mask && value >> 63)
        out[-1] = (char)step->mask;
    char *end = digits_varint(out, value);
    if (step->style)
        out[-step->style] = (char)(out[-step->style] + (end - out));
    return end;
}

HOT char *put_double(char *out, uint64_t bits, bool is_single)
{
    double value = ctfconv_float_from_bits(bits, is_single);
    memcpy(&bits, &value, sizeof bits);
    store_64(out, bits, false);
    return out + sizeof bits;
}

static char *requote(context *run, char *out, size_t from, size_t room)
{
    size_t length = offset_of(run, out) - from, quotes = 0;
    out = reserve(run, out, room + length);
    for (const char *at = out - length; at < out; at++)
        quotes += *at == '"';
    for (char *old = out, *new = out + quotes; new != old;) {
        if ((*--new = *--old) == '"')
            *--new = '"';
    }
    return out + quotes;
}

HOT char *put_appended(context *run, const char *out, const print_hook *hook,
                       const ctfconv_event *event)
{
    ctfconv_buffer *buffer = &run->chunk->encoded;
    buffer->length = offset_of(run, out);
    hook->append(hook, event, buffer);
    run->end = buffer->data + buffer->capacity;
    return buffer->data + buffer->length;
}

HOT char *run_program(context *run, char *out, const print_program *program,
                      const ctfconv_event *event)
{
    const ctfconv_slot *tape = event->values;
    array_walk *array = run->arrays;
    out = reserve(run, out, program->room);

    for (const print_step *step = program->steps;; step++) {
        memcpy(out, step->literal, SCAN_WIDTH);
        if (step->literal_length > SCAN_WIDTH)
            memcpy(out + SCAN_WIDTH, step->literal + SCAN_WIDTH, sizeof step->literal - SCAN_WIDTH);
        out += step->literal_length;

        switch ((print_action)step->action) {
        case PRINT_END:
            return out;
        case PRINT_LITERAL:
            break;
        case PRINT_DECIMAL:
            out = digits_decimal(out, tape++->bits, step->style);
            break;
        case PRINT_HEX:
            out = digits_hex(out, tape++->bits & step->mask, (char)step->style);
            break;
        case PRINT_OCTAL:
            out = digits_octal(out, tape++->bits & step->mask);
            break;
        case PRINT_POINTER:
            out = digits_pointer(out, tape++->bits);
            break;
        case PRINT_BINARY:
            out = digits_binary(out, tape++->bits, step->style);
            break;
        case PRINT_FLOAT:
            out = put_float(out, tape++->bits, step->style, run->floats);
            break;
        case PRINT_STRING:
            out = put_string(run, out, tape[0].bytes, (size_t)tape[1].bits, step->style,
                             program->room);
            tape += 2;
            break;
        case PRINT_BLOB:
            out = reserve(run, out, program->room + 3 * (size_t)tape[1].bits);
            out = put_blob(out, tape[0].bytes, (size_t)tape[1].bits, (char)step->style);
            tape += 2;
            break;
        case PRINT_CONVERSION:
            out = reserve(run, out, program->room + printf_room(step->conversion, tape));
            out = printf_convert(out, step->conversion, tape);
            tape += step->conversion->slots;
            break;
        case PRINT_COMMON_INTEGER:
            out = printf_common_integer(out, step->conversion, tape++->bits);
            break;
        case PRINT_COMMON_STRING:
            out = reserve(run, out, program->room + (size_t)tape[1].bits * ESCAPE_GROWTH);
            out = printf_common_string(out, step->conversion, tape[0].bytes, (size_t)tape[1].bits);
            tape += 2;
            break;
        case PRINT_REWIND:
            tape--;
            break;
        case PRINT_SKIP:
            tape += step->jump;
            break;
        case PRINT_SEEK:
            tape = (step->style == PRINT_IN_EVENT    ? event->values
                    : step->style == PRINT_IN_PACKET ? event->packet->context
                                                     : run->notes) +
                   step->jump;
            break;
        case PRINT_CHOMP:
            out -= out[-1] == '\n';
            break;
        case PRINT_FETCH:
            step->hook->fetch(step->hook, event, run->fetched);
            tape = run->fetched;
            break;
        case PRINT_APPEND:
            out = reserve(run, put_appended(run, out, step->hook, event), program->room);
            break;
        case PRINT_LABELS:
            out = put_labels(out, step->labels, tape->bits);
            break;
        case PRINT_PACKET_BEGIN: {
            const packet_text *kept = packet_text_of(run, event->packet);
            if (G_LIKELY(kept->packet == event->packet)) {
                memcpy(out, kept->text, sizeof kept->text);
                out += kept->length;
                step += step->jump - 1;
            } else {
                run->packet_start = offset_of(run, out);
                tape = event->packet->context;
            }
            break;
        }
        case PRINT_PACKET_END:
            keep_packet_text(run, event->packet, out);
            tape = event->values;
            break;
        case PRINT_TIME:
            out = times_print(out, event->at.time, step->time, &run->times);
            break;
        case PRINT_DELTA:
            out = put_delta(out, event->at.time, run->previous.time);
            break;
        case PRINT_MICROSECONDS_DELTA:
            out = put_microseconds_delta(out, event->at.time, run->previous.time);
            break;
        case PRINT_CYCLES:
            out = digits_padded(out, event->at.cycles, 20);
            break;
        case PRINT_CYCLES_DELTA:
            out = put_cycles_delta(out, event->at, run->previous);
            break;
        case PRINT_ELAPSED:
            out = digits_decimal(out, (uint64_t)event->at.time - (uint64_t)run->chunk->first.time,
                                 true);
            break;
        case PRINT_STREAM_NAME:
            out = put_string(run, out, event->packet->stream->name,
                             event->packet->stream->name_length, step->style, program->room);
            break;
        case PRINT_WORDS:
            out = put_words(out, step->sizes, tape);
            tape += step->style;
            run->spare_bits = (unsigned)step->jump;
            break;
        case PRINT_RAW:
            out = reserve(run, out, program->room + (size_t)tape[1].bits);
            out = mempcpy(out, tape[0].bytes, (size_t)tape[1].bits);
            tape += 2;
            break;
        case PRINT_WHOLE:
            run->spare_bits = 0;
            break;
        case PRINT_HOLE:
            out = put_hole(run, out, (size_t)step->jump);
            break;
        case PRINT_FILL:
            fill_hole(run, step, tape[step->style].bits);
            break;
        case PRINT_SEAL:
            fill_hole(run, step,
                      (offset_of(run, out) - run->holes[step->jump] - 4) * 8 - run->spare_bits);
            break;
        case PRINT_DOUBLE:
            out = put_double(out, tape++->bits, step->style);
            break;
        case PRINT_SEAL_VARINT:
            fill_hole(run, step,
                      digits_wide_varint(offset_of(run, out) - run->holes[step->jump] - 4));
            break;
        case PRINT_VARINT:
            out = put_varint(out, step, tape++->bits);
            break;
        case PRINT_GUARD:
            *out = '\'';
            out += escape_is_formula(tape[0].bytes, (size_t)tape[1].bits);
            break;
        case PRINT_NOTE_END:
            run->notes->bits = offset_of(run, out);
            break;
        case PRINT_MARK:
            mark(run, out, (size_t)step->jump);
            break;
        case PRINT_REQUOTE:
            out = requote(run, out, run->holes[step->jump], program->room);
            break;
        case PRINT_ARRAY:
            if (tape->bits)
                *++array = (array_walk){0, tape->bits};
            else
                step += step->jump - 1;
            tape++;
            break;
        case PRINT_INDEX:
            out = digits_decimal(out, array->index, false);
            break;
        case PRINT_REPEAT:
            if (++array->index == array->count) {
                array--;
                break;
            }
            *out = (char)step->style;
            out = reserve(run, out + (step->style != 0), program->room);
            step += step->jump - 1;
            break;
        case PRINT_CHOICE:
            step += step->jumps[tape++->bits] - 1;
            break;
        case PRINT_TEST:
            step += step->jumps[tape++->bits != 0] - 1;
            break;
        case PRINT_JUMP:
            step += step->jump - 1;
            break;
        default:
            __builtin_unreachable();
        }
    }
}

HOT const print_program *program_of(printer *self, const ctfconv_event *event)
{
    return ctfconv_event_class_memo(event->class, CTFCONV_MEMO_PRINTER)
               ?: compile_class(self, event->class);
}

void printer_encode_noted(printer *self, ctfconv_chunk *chunk, size_t count)
{
    char *out = ctfconv_buffer_reserve(&chunk->encoded, 0);
    context run = {.chunk = chunk,
                   .end = chunk->encoded.data + chunk->encoded.capacity,
                   .floats = &self->floats,
                   .previous = chunk->previous,
                   .notes = (void *)chunk->prepared.data,
                   .holes = g_new0(size_t, 1),
                   .hole_count = 1};

    const ctfconv_event **events = chunk->events;
    size_t last = chunk->event_count - 1;
    const print_program *next = chunk->event_count ? program_of(self, events[0]) : NULL;
    for (size_t i = 0; i != last + 1; i++) {
        /* The events to come may be in another processor's cache, or in none. */
        __builtin_prefetch(events[MIN(i + 2 * AHEAD, last)]);
        __builtin_prefetch(events[MIN(i + AHEAD, last)]->values);
        const ctfconv_event *event = events[i];
        const print_program *program = next;
        next = program_of(self, events[MIN(i + 1, last)]);
        out = run_program(&run, out, program, event);
        run.previous = event->at;
        if (count)
            run.notes += count;
    }
    chunk->encoded.length = offset_of(&run, out);
    g_free(run.holes);
}

void printer_encode(void *self, ctfconv_chunk *chunk)
{
    printer_encode_noted(self, chunk, 0);
}

void printer_prepare(printer *self, const ctfconv_event_class *class)
{
    compile_class(self, class);
}
