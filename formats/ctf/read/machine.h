/* The machine that runs decode programs over part of a packet. */
#ifndef CTF_READ_MACHINE_H
#define CTF_READ_MACHINE_H

#include "formats/ctf/read/program.h"

/* The most elements of one event that may take no bits. */
enum { CTF_MAX_EMPTY_ELEMENTS = 1 << 16 };

typedef enum {
    CTF_DONE,
    /* It can go on with more room. */
    CTF_SHORT, /* of bytes; `detail` is the position that it needs to reach */
    CTF_NO_TAPE,
    CTF_NO_EVENT_ROOM,
    /* The data is bad. `detail` is the value at fault, where there is one. */
    CTF_BAD_MAGIC,
    CTF_BAD_UUID,
    CTF_BAD_STREAM_CLASS,
    CTF_BAD_SIZES,
    CTF_BAD_EVENT_CLASS,
    CTF_BAD_SELECTOR,
    CTF_BAD_TIME,
    CTF_MIXED_ORDERS,
    CTF_WIDE_INTEGER,
    CTF_EMPTY_EVENT,
    CTF_TOO_MANY_ELEMENTS,
    CTF_UNTIMELY,
} ctf_result;

typedef struct {
    uintptr_t base;           /* where the packet's first byte would be in memory */
    uint64_t position, limit; /* in bits from the packet's start; CTFCONV_PADDING applies */
    ctfconv_slot *tape, *tape_end;
    uint64_t *registers;
    uint64_t detail;
} ctf_machine;

ctf_result ctf_machine_run(ctf_machine *machine, const ctf_program *program);

/*
 * Adds events to a batch until the position is `content_end`, or something stops it. It then leaves
 * the position, the clock and the tape as they were before the event that it couldn't finish.
 */
ctf_result ctf_machine_run_events(ctf_machine *machine, ctf_layout *layout,
                                  const ctf_stream_layout *stream, const ctfconv_packet *packet,
                                  uint64_t content_end, ctfconv_batch *batch);

/* What is wrong, for a result from CTF_BAD_MAGIC on. The caller frees it. */
char *ctf_machine_describe(const ctf_machine *machine, ctf_result result);

/* The slow path of CTF_STEP_RARE. */
ctf_result ctf_machine_read_rare(ctf_machine *machine, const ctf_field *field);
/* The slow path after a header, for an id that the stream's table lacks. */
ctf_result ctf_machine_find_rare_class(ctf_machine *machine, const ctf_stream_layout *stream,
                                       ctf_event_layout **found);

HOT const uint8_t *ctf_machine_at(const ctf_machine *machine, uint64_t position)
{
    return (const uint8_t *)(machine->base + (uintptr_t)(position / 8));
}

/* `count` items that are `stride` bits apart; or more than any file has, and still safe to add. */
HOT uint64_t ctf_bits_in(uint64_t count, uint64_t stride)
{
    const uint64_t endless = UINT64_C(1) << 62;
    uint64_t bits;
    return __builtin_mul_overflow(count, stride, &bits) || bits > endless ? endless : bits;
}

/* Moves past `bits`, which are below 2^63, unless they reach past the limit. */
HOT ctf_result ctf_machine_advance(ctf_machine *machine, uint64_t bits)
{
    machine->position += bits;
    if (G_LIKELY(machine->position <= machine->limit))
        return CTF_DONE;
    machine->detail = machine->position;
    return CTF_SHORT;
}

#endif
