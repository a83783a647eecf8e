/* Events end at a fault, or at a time that goes back or leaves the packet's. */
#include "formats/ctf/read/doubt.h"

#include "formats/ctf/read/quirks.h"
#include "lib/io/bytes.h"

/* Of a timestamp, beyond those that the packet's duration needs. */
enum { SPARE_BITS = 8 };

static bool has_true_bounds(const ctf_head *head)
{
    const uint8_t *sizes = head->stream->role_sizes;
    return sizes[CTF_ROLE_CLOCK] == 64 && sizes[CTF_ROLE_END_TIME] == 64 &&
           head->begin < head->end && !ctf_may_overrun_packets(head->stream->class->trace);
}

bool ctf_can_vouch_for_events(const ctf_head *head)
{
    unsigned size = head->stream->timestamp_size;
    return has_true_bounds(head) && size > SPARE_BITS &&
           head->end - head->begin <= low_bits(size - SPARE_BITS);
}

ctf_result ctf_check_doubted(const ctf_head *head, ctfconv_batch *batch, size_t first,
                             uint64_t clock, ctf_result result)
{
    size_t end = has_true_bounds(head) ? first : batch->event_count;
    for (; end < batch->event_count; clock = batch->events[end++].at.cycles) {
        if (batch->events[end].at.cycles < clock || batch->events[end].at.cycles > head->end) {
            result = CTF_UNTIMELY;
            break;
        }
    }
    /* The event before a fault has a true start, but its end may not be. */
    batch->event_count = end - (result > CTF_NO_EVENT_ROOM && end > first);
    return result;
}
