/* LTTng live: net://HOST[:PORT]/host/TARGET/SESSION is read, and net://HOST[:PORT] lists those. */
#include "formats/ctf/live/viewer.h"
#include "formats/ctf/read/stream.h"
#include "lib/print/escape.h"

#include <inttypes.h>

#define URL \
    "\\A(?<relay>net(?<family>[46]?)://(?:\\[(?<host>[^]]+)\\]|(?<host>[^][:/" \
    "]+))(?::(?<port>\\d{1,5}))?)" \
    "(?:/?|/host/(?<target>[^/]+)/(?<session>[^/]+)/?)\\z"

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *viewers;
} live;

static int score(const ctfconv_source *source, const ctfconv_settings *settings G_GNUC_UNUSED)
{
    return source->is_url && g_str_has_prefix(source->path, "net") ? 100 : 0;
}

/* These are babeltrace2's lines. The sessions of one recording count as one. */
static void list_sessions(io_socket *relay, ctfconv_buffer *to)
{
    g_autoptr(GArray) sessions = relay_list_sessions(relay);
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    relay_session *all = (void *)sessions->data;
    for (guint i = 0; i < sessions->len; i++) {
        g_autofree char *key = g_strdup_printf("%s/%s", all[i].host, all[i].name);
        relay_session *first = g_hash_table_lookup(firsts, key);
        if (first) {
            first->streams += all[i].streams;
            first->clients = MAX(first->clients, all[i].clients);
            all[i].timer = 0;
        } else if (all[i].timer) {
            g_hash_table_insert(firsts, g_steal_pointer(&key), &all[i]);
        }
    }
    ctfconv_buffer_reserve(to, 0);
    for (guint i = 0; i < sessions->len; i++) {
        g_autofree char *host = escape_string(all[i].host, ESCAPE_LINE),
                        *name = escape_string(all[i].name, ESCAPE_LINE);
        if (all[i].timer)
            ctfconv_buffer_printf(to,
                                  "%s/host/%s/%s (timer = %" PRIu32 ", %" PRIu32
                                  " stream(s), %" PRIu32 " client(s) connected)\n",
                                  relay->name, host, name, all[i].timer, all[i].streams,
                                  all[i].clients);
    }
}

static char *part(const live *self, const GMatchInfo *match, const char *name)
{
    return ctfconv_arena_adopt(self->arena, g_match_info_fetch_named(match, name) ?: g_strdup(""),
                               g_free);
}

static bool open_url(live *self, const ctfconv_input_setup *setup, const char *url, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(URL, G_REGEX_DUPNAMES | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, url, 0, &match))
        return ctfconv_fail(
            error, CTFCONV_ERROR_INPUT,
            "%s: this is not net://HOST[:PORT] or net://HOST[:PORT]/host/TARGET/SESSION", url);
    const char *port = part(self, match, "port"), *session = part(self, match, "session");
    io_socket *relay = io_socket_new(self->arena, setup->files, part(self, match, "relay"));
    io_socket_connect(relay, part(self, match, "host"), *port ? port : "5344",
                      *part(self, match, "family"));
    relay_greet(relay);
    if (!*session) {
        list_sessions(relay, setup->listing);
        return !relay->error ||
               ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s", relay->error->message);
    }
    ctf_viewer *viewer =
        ctf_viewer_new(self->arena, relay, part(self, match, "target"), session, error);
    g_ptr_array_add(self->viewers, viewer);
    return viewer;
}

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    live self = {arena, ctfconv_arena_list(arena)};
    for (guint i = 0; i < setup->sources->len; i++) {
        if (!open_url(&self, setup, ((const ctfconv_source *)setup->sources->pdata[i])->path,
                      error))
            return NULL;
    }
    return ctfconv_arena_copy(g_steal_pointer(&arena), &self, sizeof self);
}

static void close_input(void *self)
{
    ctfconv_arena_free(((live *)self)->arena);
}

static bool refresh(void *input, ctfconv_input_setup *setup)
{
    const live *self = input;
    bool goes_on = false;
    for (guint i = 0; i < self->viewers->len; i++)
        goes_on |= ctf_viewer_refresh(self->viewers->pdata[i], setup);
    return goes_on;
}

static int64_t horizon(void *input)
{
    const live *self = input;
    int64_t earliest = INT64_MAX;
    for (guint i = 0; i < self->viewers->len; i++) {
        int64_t time = ctf_viewer_horizon(self->viewers->pdata[i]);
        earliest = MIN(earliest, time);
    }
    return earliest;
}

const ctfconv_format lttng_live_format = {
    .name = "lttng-live",
    .summary = "an LTTng session, from its relay daemon while it records",
    .input =
        &(const ctfconv_input){
            .score = score,
            .open = open_input,
            .close = close_input,
            .refresh = refresh,
            .horizon = horizon,
            .frame = ctf_stream_frame,
            .decode = ctf_span_decode,
            .free_span = ctf_span_free,
        },
};
