/* Makes packets, and the index that lets a reader find them. */
#include "formats/ctf/write/lane.h"

#include "formats/ctf/layout.h"
#include "formats/ctf/write/encode.h"
#include "lib/io/folder.h"

#include <stdlib.h>

enum {
    PACKET_BODIES = 256 << 10, /* a packet ends once it has this many bytes of them */
    WINDOW_BODIES = 64 << 10,  /* this many are held back */
    LONGEST_HEADER = 2 + 8 + 8,
    LONGEST_HEAD = 4 + 8 * 8,
};

ctf_lane *ctf_lane_new(const char *folder, const char *name, const ctfconv_stream_class *class,
                       uint64_t id, const ctfconv_buffer *context)
{
    ctf_lane *lane = g_new(ctf_lane, 1);
    *lane = (ctf_lane){
        .path = g_build_filename(folder, name, NULL),
        .index_path = g_strdup_printf("%s/index/%s.idx", folder, name),
        .class = class,
        .id = id,
        .context = context,
        .wanted_begin = UINT64_MAX,
    };
    return lane;
}

void ctf_lane_free(ctf_lane *lane)
{
    g_free(lane->path);
    g_free(lane->index_path);
    g_free(lane->held);
    g_free(lane->bodies.data);
    g_free(lane->packet.data);
    g_free(lane);
}

size_t ctf_lane_add(ctf_lane *lane, const ctfconv_event *const *events, size_t count,
                    const char **bodies)
{
    if (lane->held_count + count > lane->held_capacity) {
        lane->held_capacity = 2 * (lane->held_count + count);
        lane->held = g_renew(ctf_held_event, lane->held, lane->held_capacity);
    }
    ctf_held_event *held = lane->held + lane->held_count;
    uint64_t latest = lane->held_count ? held[-1].cycles : 0, floor = lane->floor;
    size_t taken = 0, size = 0, start = lane->bodies.length;
    bool is_disordered = false;
    for (; taken < count && size < PACKET_BODIES; taken++) {
        const ctfconv_event *event = events[taken];
        if (event->at.cycles < floor || event->packet != events[0]->packet)
            break;
        is_disordered |= event->at.cycles < latest;
        latest = event->at.cycles;
        held[taken] = (ctf_held_event){latest, event->class->id, start + size};
        size += ctf_body_size(*bodies + size);
    }
    lane->is_disordered |= is_disordered;
    lane->held_count += taken;
    ctfconv_buffer_append(&lane->bodies, *bodies, size);
    *bodies += size;
    return taken;
}

static int compare_held(const void *left, const void *right)
{
    const ctf_held_event *a = left, *b = right;
    if (a->cycles != b->cycles)
        return a->cycles < b->cycles ? -1 : 1;
    return a->body < b->body ? -1 : 1;
}

/* Sorts the held events, and their bodies with them. */
static void put_in_order(ctf_lane *lane)
{
    qsort(lane->held, lane->held_count, sizeof *lane->held, compare_held);
    ctfconv_buffer sorted = lane->packet;
    sorted.length = 0;
    for (size_t i = 0; i < lane->held_count; i++) {
        const char *body = lane->bodies.data + lane->held[i].body;
        lane->held[i].body = sorted.length;
        ctfconv_buffer_append(&sorted, body, ctf_body_size(body));
    }
    lane->packet = lane->bodies;
    lane->bodies = sorted;
    lane->is_disordered = false;
}

HOT char *put(char *out, uint64_t value, size_t size)
{
    store_64(out, value, false);
    return out + size;
}

/* Both buffers have room for a little too much. */
HOT char *put_body(char *out, const char *body)
{
    size_t size = ctf_body_size(body) - CTF_BODY_PREFIX, done = 0;
    do {
        memcpy(out + done, body + CTF_BODY_PREFIX + done, CTFCONV_PADDING);
        done += CTFCONV_PADDING;
    } while (done < size);
    return out + size;
}

static char *put_events(ctf_lane *lane, char *out, size_t count, uint64_t clock)
{
    bool has_clock = lane->class->clock;
    uint64_t digest = lane->digest;
    for (const ctf_held_event *event = lane->held; count-- > 0; clock = event++->cycles) {
        if (G_LIKELY(event->id < CTF_EXTENDED_ID && event->cycles - clock <= UINT32_MAX))
            out = put(out, event->id | event->cycles << 16, has_clock ? 6 : 2);
        else
            out = put(put(put(out, CTF_EXTENDED_ID, 2), event->id, 8), event->cycles,
                      has_clock ? 8 : 0);
        out = put_body(out, lane->bodies.data + event->body);
        digest = digest * 0x9E3779B97F4A7C15 + event->cycles + load_64(out - 8, false);
    }
    lane->digest = digest;
    return out;
}

/* LTTng's index, version 1.1, is big-endian. */
static bool write_index(const ctf_lane *lane, const uint64_t *entry, size_t count, GError **error)
{
    uint64_t words[16] = {UINT64_C(0xC1F1DCC1) << 32 | 1, UINT64_C(1) << 32 | count * 8};
    size_t header = lane->written == 0 ? 2 : 0;
    memcpy(words + header, entry, count * 8);
    for (size_t i = 0; i < header + count; i++)
        words[i] = GUINT64_TO_BE(words[i]);
    return io_append(lane->index_path, words, (header + count) * 8, error);
}

static void forget(ctf_lane *lane, size_t count)
{
    size_t size = count < lane->held_count ? lane->held[count].body : lane->bodies.length;
    lane->held_count -= count;
    for (size_t i = 0; i < lane->held_count; i++) {
        lane->held[i] = lane->held[count + i];
        lane->held[i].body -= size;
    }
    lane->bodies.length -= size;
    memmove(lane->bodies.data, lane->bodies.data + size, lane->bodies.length);
}

/* Of the first `count` held events. */
static bool write_packet(ctf_lane *lane, size_t count, uint64_t end, GError **error)
{
    bool has_clock = lane->class->clock;
    uint64_t begin = MAX(lane->floor, MIN(lane->wanted_begin, count ? lane->held[0].cycles : end));
    end = MAX(end, count ? lane->held[count - 1].cycles : begin);
    ctfconv_buffer_reserve(&lane->bodies, CTFCONV_PADDING);
    lane->packet.length = 0;
    char *start = ctfconv_buffer_reserve(
        &lane->packet, LONGEST_HEAD + lane->context->length + lane->bodies.length +
                           count * LONGEST_HEADER + CTFCONV_PADDING);

    char *out = put(put(put(start, CTF_PACKET_MAGIC, 4), lane->class->id, 8), lane->id, 8);
    char *sizes = has_clock ? put(put(out, begin, 8), end, 8) : out;
    out = put(put(put(put(sizes, 0, 8), 0, 8), lane->packet_number, 8), lane->lost_events, 8);
    out = put_events(lane, put_body(out, lane->context->data), count, begin);

    size_t size = (size_t)(out - start);
    uint32_t spare_bits = -ctf_body_bits(count ? lane->bodies.data + lane->held[count - 1].body
                                               : lane->context->data) %
                          8;
    uint64_t bits = (uint64_t)size * 8;
    put(put(sizes, bits - spare_bits, 8), bits, 8);
    uint64_t entry[] = {lane->written,   bits,     bits - spare_bits,
                        begin,           end,      lane->lost_events,
                        lane->class->id, lane->id, lane->packet_number};
    if (!io_append(lane->path, start, size, error) ||
        (has_clock && !write_index(lane, entry, G_N_ELEMENTS(entry), error)))
        return false;

    lane->written += size;
    lane->packet_number++;
    lane->floor = has_clock ? end : 0;
    lane->wanted_begin = UINT64_MAX;
    forget(lane, count);
    return true;
}

bool ctf_lane_drain(ctf_lane *lane, GError **error)
{
    while (lane->bodies.length >= PACKET_BODIES + WINDOW_BODIES) {
        if (lane->is_disordered)
            put_in_order(lane);
        size_t count = lane->held_count;
        while (lane->held[count - 1].body >= PACKET_BODIES)
            count--;
        if (!write_packet(lane, count, 0, error))
            return false;
    }
    return true;
}

bool ctf_lane_flush(ctf_lane *lane, uint64_t end, GError **error)
{
    if (lane->is_disordered)
        put_in_order(lane);
    return write_packet(lane, lane->held_count, end, error);
}
