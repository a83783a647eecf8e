/*
 * A recording is one of the relay's sessions for each kind of tracer. Packets wait in memory until
 * the metadata that was announced with them has been read.
 */
#include "formats/ctf/live/viewer.h"

#include "formats/ctf/live/growing.h"

/* A stream fetches about this much at a time, or its share of the budget. */
enum { MOST_FETCHED = 4 << 20, BUDGET = 16 << 20 };

typedef struct {
    uint64_t id;
    ctf_growing_trace *growing;
    uint64_t metadata_stream;
    bool has_metadata_stream;
    GByteArray *metadata;
    guint described; /* how much of that */
} trace;

typedef struct {
    uint64_t id;
    trace *trace;
    const char *path;
    ctf_stream *stream; /* or NULL */
    ctfconv_file *lent; /* the packets that it is reading; or NULL */

    GByteArray *fetched;
    relay_index index; /* of a packet that is partly fetched; else its size is 0 */
    /* In cycles: no event is still to come before these, from the relay and from us. */
    uint64_t fetched_until, lent_until;
    bool is_over;
    bool is_fresh; /* the merge has had no round with the lent packets */
} channel;

struct ctf_viewer {
    ctfconv_arena *arena;
    io_socket *relay;
    const char *host, *name;
    GHashTable *attached, *traces_by_id;     /* by the relay's ids */
    GPtrArray *sessions, *traces, *channels; /* those that go on */
    uint32_t timer;
    int64_t horizon; /* of the last round */
};

static void free_channel(void *data)
{
    channel *self = data;
    g_clear_pointer(&self->lent, io_file_free_memory);
    g_clear_pointer(&self->fetched, g_byte_array_unref);
}

static trace *find_trace(ctf_viewer *self, const relay_stream *described)
{
    trace *found = g_hash_table_lookup(self->traces_by_id, &described->trace);
    if (found)
        return found;
    const char *domain = strstr(described->path, "/ust/") ?: g_strrstr(described->path, "/kernel");
    const char *below = domain ? domain + 1 : described->path;
    g_autofree char *path =
        g_strdup_printf("%s/host/%s/%s/%s", self->relay->name, self->host, self->name, below);
    found = ctfconv_arena_new0(self->arena, trace, 1);
    *found = (trace){described->trace, ctf_growing_new(self->arena, path, below),
                     .metadata = ctfconv_arena_adopt(self->arena, g_byte_array_new(),
                                                     (GDestroyNotify)g_byte_array_unref)};
    g_hash_table_add(self->traces_by_id, found);
    g_ptr_array_add(self->traces, found);
    return found;
}

static void add_streams(ctf_viewer *self, const GArray *streams)
{
    for (guint i = 0; i < streams->len; i++) {
        const relay_stream *described = &g_array_index(streams, relay_stream, i);
        trace *parent = find_trace(self, described);
        if (described->is_metadata) {
            parent->metadata_stream = described->id;
            parent->has_metadata_stream = true;
            continue;
        }
        channel added = {
            described->id, parent,
            ctfconv_arena_printf(self->arena, "%s/%s", parent->growing->path, described->name),
            .fetched = g_byte_array_new()};
        g_ptr_array_add(self->channels,
                        ctfconv_arena_adopt(self->arena,
                                            ctfconv_arena_copy(self->arena, &added, sizeof added),
                                            free_channel));
    }
}

/* Returns why the last of the recording's sessions couldn't be attached to, if one couldn't. */
static const char *attach_to_new(ctf_viewer *self)
{
    const char *refusal = NULL;
    g_autoptr(GArray) sessions = relay_list_sessions(self->relay),
                      streams = g_array_new(false, false, sizeof(relay_stream));
    for (guint i = 0; i < sessions->len; i++) {
        const relay_session *each = &g_array_index(sessions, relay_session, i);
        if (!g_str_equal(each->host, self->host) || !g_str_equal(each->name, self->name) ||
            g_hash_table_contains(self->attached, &each->id))
            continue;
        uint64_t *id = ctfconv_arena_copy(self->arena, &each->id, sizeof *id);
        const char *objection = relay_attach(self->relay, *id, streams);
        g_hash_table_add(self->attached, id);
        if (!objection)
            g_ptr_array_add(self->sessions, id);
        self->timer = objection ? self->timer : each->timer;
        refusal = objection ?: refusal;
    }
    add_streams(self, streams);
    return refusal;
}

ctf_viewer *ctf_viewer_new(ctfconv_arena *arena, io_socket *relay, const char *host,
                           const char *name, GError **error)
{
    ctf_viewer *self = ctfconv_arena_new0(arena, ctf_viewer, 1);
    *self = (ctf_viewer){arena,
                         relay,
                         ctfconv_arena_string(arena, host),
                         ctfconv_arena_string(arena, name),
                         ctfconv_arena_table(arena, g_int64_hash, g_int64_equal),
                         ctfconv_arena_table(arena, g_int64_hash, g_int64_equal),
                         ctfconv_arena_list(arena),
                         ctfconv_arena_list(arena),
                         ctfconv_arena_list(arena)};
    const char *refusal = attach_to_new(self);
    if (!relay->error && !refusal && self->sessions->len)
        return self;
    if (relay->error)
        g_set_error_literal(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, relay->error->message);
    else
        g_set_error(
            error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: the session %s of %s can't be read: %s",
            relay->name, name, host,
            refusal ?: "the relay has none such; without /host/..., this lists those that it has");
    return NULL;
}

static void fetch_metadata(ctf_viewer *self, trace *of)
{
    if (of->has_metadata_stream)
        of->has_metadata_stream =
            relay_get_metadata(self->relay, of->metadata_stream, of->metadata);
}

static void fetch_packets(ctf_viewer *self, channel *from, GPtrArray *notices)
{
    size_t share = MIN(MOST_FETCHED, BUDGET / self->channels->len + 1);
    for (relay_news news = RELAY_PACKET; news == RELAY_PACKET && !from->is_over &&
                                         (from->fetched->len < share || from->index.size);) {
        if (!from->index.size)
            from->index = relay_get_next_index(self->relay, from->id);
        if (from->index.needs_metadata)
            fetch_metadata(self, from->trace);
        news = from->index.size
                   ? relay_get_packet(self->relay, from->id, &from->index, from->fetched)
                   : from->index.news;
        if (news == RELAY_PACKET || news == RELAY_QUIET)
            from->fetched_until = MAX(from->fetched_until, from->index.end);
        if (news == RELAY_FAULT && !self->relay->error)
            ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE,
                           "%s: the relay can't give the rest of this stream", from->path);
        from->is_over = news >= RELAY_OVER || self->relay->error;
    }
}

static void describe(trace *self, ctfconv_input_setup *setup)
{
    if (self->metadata->len == self->described)
        return;
    g_autofree char *path = g_strconcat(self->growing->path, "/metadata", NULL);
    ctfconv_file *file = io_file_new_memory(path, g_byte_array_ref(self->metadata));
    ctf_growing_describe(self->growing, file, setup);
    io_file_free_memory(file);
    self->described = self->metadata->len;
}

static bool is_busy(const channel *self)
{
    return self->stream && !ctf_stream_is_idle(self->stream);
}

/* Says whether it has nothing left to lend. */
static bool lend_packets(channel *self, bool is_last, ctfconv_input_setup *setup)
{
    ctf_growing_trace *growing = self->trace->growing;
    bool is_described = growing->trace.layout && !growing->objection;
    if (self->fetched->len && is_described && !is_busy(self) &&
        (!self->index.size || self->is_over)) {
        g_clear_pointer(&self->lent, io_file_free_memory);
        self->lent = io_file_new_memory(self->path, self->fetched);
        self->fetched = g_byte_array_new();
        ctf_growing_add(growing, &self->stream, self->lent, 0, setup);
        self->is_fresh = true;
    }
    if (self->fetched->len && !is_described &&
        (is_last || (self->is_over && !self->trace->has_metadata_stream))) {
        ctf_growing_finish(growing, setup->notices);
        ctfconv_notify_damage(setup->notices, self->path, 0, self->fetched->len,
                              "no metadata came for these packets");
        g_byte_array_set_size(self->fetched, 0);
    }
    self->lent_until = self->fetched->len ? self->lent_until : self->fetched_until;
    return self->fetched->len == 0;
}

static void find_streams(ctf_viewer *self, GPtrArray *notices)
{
    g_autoptr(GArray) streams = g_array_new(false, false, sizeof(relay_stream));
    for (guint i = self->sessions->len; i-- > 0;) {
        if (!relay_get_new_streams(self->relay, *(const uint64_t *)self->sessions->pdata[i],
                                   streams))
            g_ptr_array_remove_index(self->sessions, i);
    }
    add_streams(self, streams);
    const char *refusal = self->sessions->len ? attach_to_new(self) : NULL;
    if (refusal && !self->relay->error)
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s: part of the session can't be read: %s",
                       self->relay->name, refusal);
}

bool ctf_viewer_refresh(ctf_viewer *self, ctfconv_input_setup *setup)
{
    bool was_connected = !self->relay->error;
    find_streams(self, setup->notices);
    for (guint i = 0; i < self->channels->len; i++) {
        if (!is_busy(self->channels->pdata[i]))
            fetch_packets(self, self->channels->pdata[i], setup->notices);
    }
    for (guint i = 0; i < self->traces->len; i++) {
        fetch_metadata(self, self->traces->pdata[i]);
        describe(self->traces->pdata[i], setup);
    }
    if (was_connected && self->relay->error)
        ctfconv_notify(setup->notices, CTFCONV_NOTICE_DAMAGE, "%s", self->relay->error->message);

    guint kept = 0;
    for (guint i = 0; i < self->channels->len; i++) {
        channel *each = self->channels->pdata[i];
        if (lend_packets(each, setup->is_last || self->sessions->len == 0, setup) &&
            each->is_over && !is_busy(each))
            free_channel(each);
        else
            self->channels->pdata[kept++] = each;
    }
    g_ptr_array_set_size(self->channels, (gint)kept);
    setup->pause = MIN(setup->pause, (int)MAX(self->timer / 10000, 10));
    return self->sessions->len || self->channels->len;
}

static int64_t horizon_of(const channel *self)
{
    const ctf_layout *layout = self->trace->growing->trace.layout;
    int64_t time = CTFCONV_NO_TIME;
    bool is_known =
        !layout || (layout->trace->clocks->len &&
                    ctfconv_clock_time(layout->trace->clocks->pdata[0], self->lent_until, &time));
    return is_known && (!self->is_over || self->fetched->len) ? time : INT64_MAX;
}

int64_t ctf_viewer_horizon(ctf_viewer *self)
{
    int64_t horizon = INT64_MAX;
    for (guint i = 0; i < self->channels->len; i++) {
        channel *each = self->channels->pdata[i];
        int64_t time = horizon_of(each);
        /* Events that are later than the relay said would wait for themselves. */
        if (each->is_fresh || !is_busy(each) || time > self->horizon)
            horizon = MIN(horizon, time);
        each->is_fresh = false;
    }
    return self->horizon = horizon;
}
