/* Decodes a packet's head, and makes sense of its sizes and times. */
#include "formats/ctf/read/head.h"

static ctf_result read_header(ctf_head *head, ctf_machine *machine, const ctf_layout *layout)
{
    const uint64_t *registers = machine->registers;
    const uint8_t *has = layout->role_sizes;
    ctfconv_slot *tape = machine->tape;
    ctf_result result = ctf_machine_run(machine, layout->header_program);
    machine->tape = tape;

    if (has[CTF_ROLE_MAGIC] && result != CTF_NO_TAPE && machine->limit >= 32 &&
        registers[CTF_ROLE_MAGIC] != layout->magic)
        return CTF_BAD_MAGIC;
    if (result != CTF_DONE)
        return result;
    if (has[CTF_ROLE_UUID] && layout->has_uuid &&
        memcmp(ctf_machine_at(machine, registers[CTF_ROLE_UUID]), layout->uuid, sizeof(uuid_t)) !=
            0)
        return CTF_BAD_UUID;

    machine->detail = registers[CTF_ROLE_STREAM_CLASS];
    head->stream = has[CTF_ROLE_STREAM_CLASS] ? ctf_layout_find_stream(layout, machine->detail)
                                              : layout->streams->pdata[0];
    return head->stream ? CTF_DONE : CTF_BAD_STREAM_CLASS;
}

static uint64_t in_bits(uint64_t size, uint64_t unit)
{
    return unit == 1 ? size : ctf_bits_in(size, unit);
}

/* Either size stands for the other if that is absent. */
static ctf_result settle_sizes(ctf_head *head, const uint64_t *registers, uint64_t unit,
                               uint64_t bytes_left)
{
    bool has_content = ctf_head_has(head, CTF_ROLE_CONTENT_SIZE),
         has_size = ctf_head_has(head, CTF_ROLE_PACKET_SIZE);
    uint64_t packet_bits =
        has_size ? in_bits(registers[CTF_ROLE_PACKET_SIZE], unit) : bytes_left * 8;
    head->content_bits =
        has_content ? in_bits(registers[CTF_ROLE_CONTENT_SIZE], unit) : packet_bits;
    if (has_content && !has_size)
        packet_bits = (head->content_bits + 7) / 8 * 8;
    head->size = packet_bits / 8;
    head->is_exact = has_content && unit == 1;
    return packet_bits % 8 || packet_bits == 0 || head->content_bits > packet_bits ||
                   head->bits > head->content_bits
               ? CTF_BAD_SIZES
               : CTF_DONE;
}

ctf_result ctf_head_read(ctf_head *head, ctf_machine *machine, const ctf_layout *layout,
                         uint64_t bytes_left)
{
    uint64_t *registers = machine->registers;
    uint64_t clock = registers[CTF_ROLE_CLOCK];
    memset(registers, 0, CTF_ROLE_COUNT * sizeof *registers);
    registers[CTF_ROLE_CLOCK] = clock;
    machine->position = 0;

    ctf_result result = read_header(head, machine, layout);
    if (result == CTF_DONE)
        result = ctf_machine_run(machine, head->stream->context_program);
    if (result != CTF_DONE)
        return result;

    head->bits = machine->position;
    head->begin = registers[CTF_ROLE_CLOCK];
    head->end = ctf_advance_clock(head->begin, registers[CTF_ROLE_END_TIME],
                                  low_bits(head->stream->role_sizes[CTF_ROLE_END_TIME]));
    head->stream_id = registers[CTF_ROLE_STREAM_ID];
    head->discarded = registers[CTF_ROLE_DISCARDED];
    head->sequence = registers[CTF_ROLE_SEQUENCE];
    head->compression = (uint8_t)MIN(registers[CTF_ROLE_COMPRESSION], UINT8_MAX);
    head->encryption = (uint8_t)MIN(registers[CTF_ROLE_ENCRYPTION], UINT8_MAX);
    head->checksum_scheme = (uint8_t)MIN(registers[CTF_ROLE_CHECKSUM_SCHEME], UINT8_MAX);
    head->checksum = registers[CTF_ROLE_CHECKSUM];
    return settle_sizes(head, registers, layout->has_sizes_in_bytes ? 8 : 1, bytes_left);
}

ctfconv_instant ctf_head_instant(const ctf_head *head, ctf_role which)
{
    ctfconv_instant instant = {.cycles = which == CTF_ROLE_CLOCK ? head->begin : head->end};
    /* A packet that lttng-crash recovered has the end time 0. */
    bool is_known = ctf_head_has(head, which) && head->stream->class->clock &&
                    instant.cycles >= head->begin &&
                    ctfconv_clock_time(head->stream->class->clock, instant.cycles, &instant.time);
    return is_known ? instant : CTFCONV_NO_INSTANT;
}
