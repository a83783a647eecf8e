/* Decodes the fields that few traces have, and that the tape doesn't hold as they are stored. */
#include "formats/ctf/read/machine.h"

#include <math.h>

static uint64_t read_at(const ctf_machine *machine, uint64_t position, unsigned size,
                        const ctf_field *field)
{
    ctf_bits bits = ctf_bits_of(size, false, 0);
    return ctf_read_any(ctf_machine_at(machine, position), position % 8, &bits,
                        field->byte_order == CTF_BIG_ENDIAN);
}

/* Memory for a string or blob of `length` bytes, which is put on the tape. NULL if it is full. */
static char *put_bytes(ctf_machine *machine, size_t length)
{
    size_t slots = length / sizeof(ctfconv_slot) + 1;
    if (slots + 2 > (size_t)(machine->tape_end - machine->tape))
        return NULL;
    machine->tape_end -= slots;
    machine->tape++->bytes = (char *)machine->tape_end;
    machine->tape++->bits = length;
    return (char *)machine->tape_end;
}

/*
 * The blob has the number's bytes in its own order. Only the most significant one may be partial.
 */
static ctf_result read_wide(ctf_machine *machine, uint64_t position, const ctf_field *field)
{
    size_t length = (size_t)field->type.length,
           partial = field->byte_order == CTF_BIG_ENDIAN ? 0 : length - 1;
    char *bytes = put_bytes(machine, length);
    for (size_t i = 0; bytes && i < length; i++) {
        unsigned size = i == partial ? (field->size - 1) % 8 + 1 : 8;
        bytes[i] = (char)read_at(machine, position, size, field);
        position += size;
    }
    return bytes ? CTF_DONE : CTF_NO_TAPE;
}

/* A float of unusual proportions, as the double that has the same value. */
static double widen(uint64_t bits, const ctf_field *field)
{
    unsigned fraction_size = field->size - field->exponent_size - 1;
    uint64_t fraction = bits & low_bits(fraction_size), most = low_bits(field->exponent_size);
    uint64_t exponent = bits >> fraction_size & most;
    int least_power = 1 - (int)(most / 2) - (int)fraction_size;

    double magnitude = ldexp((double)fraction, least_power);
    if (exponent == most)
        magnitude = fraction ? NAN : INFINITY;
    else if (exponent > 0)
        magnitude = ldexp((double)(fraction | UINT64_C(1) << fraction_size),
                          least_power + (int)exponent - 1);
    return bits > low_bits(field->size - 1) ? -magnitude : magnitude;
}

static uint64_t reverse(uint64_t bits, unsigned size)
{
    uint64_t reversed = 0;
    for (; size > 0; size--, bits >>= 1)
        reversed = reversed << 1 | (bits & 1);
    return reversed;
}

/* Gives a number of `size` bits to the tape, and to the registers that want it. */
static void deliver(ctf_machine *machine, const ctf_field *field, uint64_t bits, unsigned size)
{
    uint64_t sign = ctf_bits_of(size, field->type.is_signed, 0).sign;
    ctfconv_slot value = {field->type.kind == CTFCONV_BOOLEAN ? bits != 0 : (bits ^ sign) - sign};
    if (field->type.kind == CTFCONV_FLOAT && field->type.size == 64 && size != 64)
        memcpy(&value, &(double){widen(bits, field)}, sizeof value);

    uint64_t *registers = machine->registers;
    for (ctf_role role = 1; field->role && role < CTF_ROLE_COUNT; role++) {
        if (ctf_field_has_role(field, role))
            registers[role] = role == CTF_ROLE_CLOCK
                                  ? ctf_advance_clock(registers[role], bits, low_bits(size))
                                  : bits;
    }
    registers[field->register_number] = value.bits;
    if (!field->is_hidden)
        *machine->tape++ = value;
}

/*
 * Seven bits to a byte, the lowest first. Beyond 64 there may only be zeros, or copies of the sign.
 */
static ctf_result read_variable(ctf_machine *machine, const ctf_field *field)
{
    uint64_t bits = 0;
    unsigned size = 0;
    for (uint8_t byte = 0x80; byte & 0x80; size = MIN(size + 7, 64)) {
        if (ctf_machine_advance(machine, 8) != CTF_DONE)
            return CTF_SHORT;
        byte = *ctf_machine_at(machine, machine->position - 8);
        bits |= size < 64 ? (uint64_t)(byte & 0x7F) << size : 0;
        unsigned fitting = MIN(64 - size, 7),
                 filler = field->type.is_signed && bits >> 63 ? 0x7F : 0;
        if ((byte & 0x7Fu) >> fitting != filler >> fitting)
            return CTF_WIDE_INTEGER;
    }
    deliver(machine, field, bits, size);
    return CTF_DONE;
}

static gunichar unit_at(const ctf_machine *machine, const ctf_field *field, uint64_t start,
                        size_t index)
{
    unsigned size = field->unit_size * 8u;
    return (gunichar)read_at(machine, start + index * size, size, field);
}

/* The tape gets UTF-8, with U+FFFD for what is no character. */
static ctf_result put_recoded(ctf_machine *machine, const ctf_field *field, uint64_t start,
                              size_t count)
{
    char *text = put_bytes(machine, 4 * count), *out = text;
    if (!text)
        return CTF_NO_TAPE;
    for (size_t i = 0; i < count; i++) {
        gunichar unit = unit_at(machine, field, start, i),
                 next = i + 1 < count ? unit_at(machine, field, start, i + 1) : 0;
        if (field->unit_size == 2 && unit >> 10 == 0xD800 >> 10 && next >> 10 == 0xDC00 >> 10) {
            unit = 0x10000 + ((unit & 0x3FF) << 10 | (next & 0x3FF));
            i++;
        }
        out += g_unichar_to_utf8(g_unichar_validate(unit) ? unit : 0xFFFD, out);
    }
    machine->tape[-1].bits = (uint64_t)(out - text);
    return CTF_DONE;
}

static ctf_result read_units(ctf_machine *machine, const ctf_field *field)
{
    uint64_t start = machine->position, end = UINT64_MAX;
    if (field->storage == CTF_COUNTED) {
        const ctf_field *source = ctf_field_of(field->type.source);
        if (ctf_machine_advance(machine,
                                ctf_bits_in(source ? machine->registers[source->register_number]
                                                   : field->type.length,
                                            8)) != CTF_DONE)
            return CTF_SHORT;
        end = machine->position;
    }
    size_t count = 0;
    for (uint64_t next; (next = start + (uint64_t)(count + 1) * field->unit_size * 8) <= end;
         count++) {
        if (field->storage == CTF_TERMINATED &&
            ctf_machine_advance(machine, next - machine->position) != CTF_DONE)
            return CTF_SHORT;
        if (unit_at(machine, field, start, count) == 0)
            break;
    }
    return put_recoded(machine, field, start, count);
}

ctf_result ctf_machine_read_rare(ctf_machine *machine, const ctf_field *field)
{
    if (field->storage != CTF_BITS)
        return field->storage == CTF_VARIABLE ? read_variable(machine, field)
                                              : read_units(machine, field);
    uint64_t start = machine->position;
    if (ctf_machine_advance(machine, field->size) != CTF_DONE)
        return CTF_SHORT;
    if (field->type.kind == CTFCONV_BLOB)
        return read_wide(machine, start, field);
    uint64_t bits = read_at(machine, start, field->size, field);
    deliver(machine, field, field->is_reversed ? reverse(bits, field->size) : bits, field->size);
    return CTF_DONE;
}

ctf_result ctf_machine_find_rare_class(ctf_machine *machine, const ctf_stream_layout *stream,
                                       ctf_event_layout **found)
{
    uint64_t id = machine->registers[CTF_ROLE_EVENT_CLASS];
    bool is_extended = stream->extended_id && id == stream->extended_id;
    machine->detail = is_extended ? machine->registers[CTF_ROLE_EXTENDED_CLASS] : id;
    if (!(*found = ctf_layout_find_event(stream, machine->detail)))
        return CTF_BAD_EVENT_CLASS;
    if (!is_extended || !(*found)->incomplete)
        return CTF_DONE;

    /* The class for incomplete events reads these bits for itself. */
    const ctf_field *bits = (*found)->incomplete->missing_bits;
    uint64_t start = machine->position;
    if (ctf_machine_advance(machine, bits->type.member_count) != CTF_DONE)
        return CTF_SHORT;
    for (uint64_t position = start; position < machine->position; position++) {
        if (read_at(machine, position, 1, bits)) {
            *found = (*found)->incomplete;
            machine->position = start;
        }
    }
    return CTF_DONE;
}
