/* Damage that is met here is left for framing to report. */
#include "formats/ctf/read/start.h"

#include "lib/io/rotation.h"

/* Where packets are small, the last one is looked for this far from the end. */
enum { TAIL_SIZE = 16 << 10 };

static bool has_whole_time(const ctf_head *head)
{
    return head->stream->role_sizes[CTF_ROLE_CLOCK] == 64;
}

/* A short counter that wraps is still going up. */
static uint64_t next_number(const ctf_head *head, const ctf_head *before, uint64_t number)
{
    unsigned size = head->stream->role_sizes[CTF_ROLE_SEQUENCE];
    return size ? number + narrow_bits(head->sequence - before->sequence, size, true) : number;
}

static bool ends_later_than_it_starts(ctf_scanner *scanner, const ctf_cursor *first,
                                      GPtrArray *ignored)
{
    ctf_cursor cursor = *first;
    if (first->head.size > TAIL_SIZE || first->file->size - first->offset < 2 * TAIL_SIZE ||
        !ctf_scanner_seek(scanner, &cursor, first->file->size - TAIL_SIZE))
        return false;
    ctf_head last = cursor.head;
    while (ctf_scanner_advance(scanner, &cursor, ignored))
        last = cursor.head;
    return has_whole_time(&last) ? last.begin > first->head.begin
                                 : last.sequence > first->head.sequence;
}

/* Where there are both times and numbers, they must agree: a clock can be set back. */
static void turn_to_oldest(ctf_scanner *scanner, ctf_cursor *first, GPtrArray *ignored)
{
    const ctf_head *head = &first->head;
    if ((!has_whole_time(head) && !ctf_head_has(head, CTF_ROLE_SEQUENCE)) ||
        ends_later_than_it_starts(scanner, first, ignored))
        return;
    io_rotation times = {0}, numbers = {0};
    ctf_cursor cursor = *first, oldest = *first;
    ctf_head before = *head;
    uint64_t number = UINT64_C(1) << 63;
    do {
        io_rotation_add(&times, cursor.offset, cursor.head.begin);
        io_rotation_add(&numbers, cursor.offset,
                        number = next_number(&cursor.head, &before, number));
        if (cursor.offset == (has_whole_time(head) ? times : numbers).oldest)
            oldest = cursor;
        before = cursor.head;
        g_ptr_array_set_size(ignored, 0);
    } while (ctf_scanner_advance(scanner, &cursor, ignored));

    bool are_numbered = numbers.descents || numbers.first != numbers.last;
    bool numbers_agree = io_is_rotated(&numbers) && numbers.oldest == oldest.offset;
    if (has_whole_time(head) ? io_is_rotated(&times) && (!are_numbered || numbers_agree)
                             : numbers_agree) {
        oldest.newer = first->offset;
        oldest.oldest = oldest.offset;
        *first = oldest;
    }
}

static void skip_odd_first(ctf_scanner *scanner, ctf_cursor *first, GPtrArray *notices)
{
    ctf_cursor second = {first->file}, third = {first->file};
    if (first->head.size < first->file->size - first->offset &&
        ctf_scanner_seek(scanner, &second, first->offset + first->head.size - 1) &&
        second.head.stream != first->head.stream &&
        ctf_scanner_seek(scanner, &third, second.offset + second.head.size - 1) &&
        third.head.stream == second.head.stream) {
        ctfconv_notify_damage(notices, first->file->path, first->offset,
                              second.offset - first->offset,
                              "this packet is of another stream class than those after it");
        *first = second;
    }
}

void ctf_choose_start(ctf_scanner *scanner, ctf_cursor *first, GPtrArray *notices)
{
    g_autoptr(GPtrArray) ignored = ctfconv_notices_new();
    if (first->head.stream->class->trace->stream_classes->len > 1)
        skip_odd_first(scanner, first, notices);
    turn_to_oldest(scanner, first, ignored);
}
