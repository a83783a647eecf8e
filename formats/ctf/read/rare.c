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

/* The blob has the number's bytes in its own order. Only the most significant one may be partial.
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
    return bits >> (field->size - 1) ? -magnitude : magnitude;
}

ctf_result ctf_machine_read_rare(ctf_machine *machine, const ctf_field *field)
{
    uint64_t start = machine->position;
    if (ctf_machine_advance(machine, field->size) != CTF_DONE)
        return CTF_SHORT;
    if (field->type.kind == CTFCONV_BLOB)
        return read_wide(machine, start, field);
    double value = widen(read_at(machine, start, field->size, field), field);
    memcpy(&machine->tape++->bits, &value, sizeof value);
    return CTF_DONE;
}
