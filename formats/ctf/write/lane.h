/*
 * A lane is one stream file, in which time never goes back. It holds its latest events for a while,
 * so that one that comes a little late still gets its place.
 *
 *     packet:  u32 magic, u64 stream class, u64 stream, [u64 begin, u64 end,] u64 content size,
 *              u64 size, u64 number, u64 events lost, the input's context, events
 *     event:   u16 id, [u32 low bits of the time,] body
 *              or u16 65535, u64 id, [u64 time,] body
 *
 * The times are there if the stream has a clock.
 */
#ifndef CTF_WRITE_LANE_H
#define CTF_WRITE_LANE_H

#include <ctfconv/events.h>

enum { CTF_EXTENDED_ID = 0xFFFF };

typedef struct {
    uint64_t cycles, id;
    size_t body; /* its offset */
} ctf_held_event;

typedef struct {
    char *path, *index_path;
    const ctfconv_stream_class *class;
    uint64_t id;
    const ctfconv_buffer *context; /* a body; the lane is flushed before it changes */

    uint64_t floor;        /* no event can be earlier: the last packet's end */
    uint64_t wanted_begin; /* of the next packet, if that isn't after its first event */
    uint64_t packet_number, lost_events; /* for the next packet */
    uint64_t written;                    /* bytes */
    uint64_t digest;                     /* of what was written, to tell traces apart */

    ctf_held_event *held;
    size_t held_count, held_capacity;
    bool is_disordered;
    ctfconv_buffer bodies, packet;
} ctf_lane;

ctf_lane *ctf_lane_new(const char *folder, const char *name, const ctfconv_stream_class *class,
                       uint64_t id, const ctfconv_buffer *context);
void ctf_lane_free(ctf_lane *lane);

/*
 * Takes events, up to one that is too early or is of another packet than the first, and moves
 * `*bodies` past theirs. Returns how many.
 */
size_t ctf_lane_add(ctf_lane *lane, const ctfconv_event *const *events, size_t count,
                    const char **bodies);

/* Writes a packet, if it holds enough. */
bool ctf_lane_drain(ctf_lane *lane, GError **error);
/*
 * Writes all that it holds, in a packet that lasts until `end` at least, even if that is nothing.
 */
bool ctf_lane_flush(ctf_lane *lane, uint64_t end, GError **error);

#endif
