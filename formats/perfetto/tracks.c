/* Tracks are numbered from 1 as they turn up, so that an event names its own in few bytes. */
#include "formats/perfetto/tracks.h"

#include "formats/perfetto/proto.h"

typedef enum { KEY_THREAD, KEY_PROCESS, KEY_LANE } key_kind;

typedef struct {
    uint64_t key;
    perfetto_track track;
} entry;

struct perfetto_tracks {
    ctfconv_arena *arena;
    GHashTable *by_key;
    uint64_t count;
};

static guint hash_key(const void *key)
{
    return (guint)(*(const uint64_t *)key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

perfetto_tracks *perfetto_tracks_new(ctfconv_arena *arena)
{
    perfetto_tracks *self = ctfconv_arena_new0(arena, perfetto_tracks, 1);
    *self = (perfetto_tracks){arena, ctfconv_arena_table(arena, hash_key, g_int64_equal)};
    return self;
}

/* A description that is being written. */
typedef struct {
    perfetto_track *track;
    ctfconv_buffer *to; /* NULL if the track had one already */
    size_t packet, descriptor;
} description;

static description describe(perfetto_tracks *self, perfetto_track *track, ctfconv_buffer *to)
{
    track->uuid = ++self->count;
    size_t packet = proto_open_packet(to, 0), descriptor = proto_open(to, PACKET_TRACK);
    proto_number(to, TRACK_UUID, track->uuid);
    return (description){track, to, packet, descriptor};
}

static perfetto_track *finish(description self)
{
    proto_close(self.to, self.descriptor);
    proto_close(self.to, self.packet);
    return self.track;
}

static description find(perfetto_tracks *self, key_kind kind, uint64_t number, ctfconv_buffer *to)
{
    uint64_t key = number << 2 | kind;
    entry *found = g_hash_table_lookup(self->by_key, &key);
    if (found)
        return (description){&found->track};
    found = ctfconv_arena_copy(self->arena, &(entry){key}, sizeof *found);
    g_hash_table_add(self->by_key, found);
    return describe(self, &found->track, to);
}

/* The first thread that turns up gives its process a name. */
static void add_process(perfetto_tracks *self, perfetto_thread thread, ctfconv_buffer *to)
{
    description made = find(self, KEY_PROCESS, thread.process, to);
    if (!made.to)
        return;
    size_t process = proto_open(to, TRACK_PROCESS);
    proto_number(to, PROCESS_ID, thread.process);
    if (thread.name)
        proto_text(to, PROCESS_NAME, thread.name[0].bytes, (size_t)thread.name[1].bits);
    proto_close(to, process);
    finish(made);
}

perfetto_track *perfetto_thread_track(perfetto_tracks *self, perfetto_thread thread,
                                      ctfconv_buffer *to)
{
    description made = find(self, KEY_THREAD, thread.id, to);
    if (!made.to)
        return made.track;
    thread.process = thread.process ?: thread.id;
    size_t inner = proto_open(to, TRACK_THREAD);
    proto_number(to, THREAD_PROCESS, thread.process);
    proto_number(to, THREAD_ID, thread.id);
    if (thread.name)
        proto_text(to, THREAD_NAME, thread.name[0].bytes, (size_t)thread.name[1].bits);
    proto_close(to, inner);
    finish(made);
    add_process(self, thread, to);
    return made.track;
}

perfetto_track *perfetto_named_track(perfetto_tracks *self, const char *name, ctfconv_buffer *to)
{
    description made = describe(self, ctfconv_arena_new0(self->arena, perfetto_track, 1), to);

    proto_text(to, TRACK_NAME, name, strlen(name));
    return finish(made);
}

perfetto_track *perfetto_lane(perfetto_tracks *self, const perfetto_track *parent,
                              const perfetto_pair *pair, ctfconv_buffer *to)
{
    description made = find(self, KEY_LANE, parent->uuid << 24 | pair->lane, to);
    if (!made.to)
        return made.track;
    proto_text(to, TRACK_NAME, pair->name, strlen(pair->name));
    proto_number(to, TRACK_PARENT, parent->uuid);
    return finish(made);
}
