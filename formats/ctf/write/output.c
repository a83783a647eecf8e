/* Gives each trace its folder, and hands each stream's events and losses to its writer. */
#include "formats/ctf/write/output.h"

#include "formats/ctf/metadata.h"
#include "formats/ctf/write/describe.h"
#include "formats/ctf/write/stream.h"
#include "lib/io/folder.h"
#include "lib/io/sink.h"

typedef struct {
    ctfconv_arena *arena;
    const ctfconv_output_setup *setup;
    unsigned version;
    printer *encoder;
    GHashTable *folders;         /* ctfconv_trace -> ctf_trace_folder */
    GHashTable *context_classes; /* ctfconv_stream_class -> ctfconv_event_class */
    GHashTable *declared;        /* the event classes that were declared before any was used */
    io_file_names folder_names;

    ctf_stream_writer **writers; /* by stream number; NULL before a stream, and after it */
    size_t writer_room, current;
} output;

static io_file_names new_safe_names(const output *self)
{
    io_file_names names = io_file_names_new(self->arena);
    io_safe_name("metadata", names);
    return names;
}

/* A live input may yet have more traces, and streams with higher ids. */
static void add_folder(output *self, const ctfconv_trace *trace)
{
    ctf_trace_folder *folder = ctfconv_arena_new0(self->arena, ctf_trace_folder, 1);
    *folder = (ctf_trace_folder){trace, self->setup->folder, new_safe_names(self),
                                 (uint64_t)self->setup->is_live << 32};
    io_safe_name("index", folder->file_names);
    if (self->setup->traces->len > 1 || self->setup->is_live) {
        g_autofree char *whole = g_canonicalize_filename(trace->path, NULL),
                        *last = g_path_get_basename(whole);
        const char *name =
            io_safe_name(strchr(trace->name, '/') ? trace->name : last, self->folder_names);
        folder->path = ctfconv_arena_printf(self->arena, "%s/%s", self->setup->folder, name);
    }
    g_hash_table_insert(self->folders, (void *)trace, folder);
}

static void add_classes(output *self, const ctfconv_stream_class *class)
{
    ctfconv_event_class context = {.stream_class = class, .id = CTF_CONTEXT_CLASS_ID};
    if (!g_hash_table_contains(self->context_classes, class))
        g_hash_table_insert(self->context_classes, (void *)class,
                            ctfconv_arena_copy(self->arena, &context, sizeof context));
    for (guint i = 0; i < class->event_classes->len; i++)
        g_hash_table_add(self->declared, class->event_classes->pdata[i]);
}

static void grow(void *data)
{
    output *self = data;
    const ctfconv_output_setup *setup = self->setup;
    for (guint t = 0; t < setup->traces->len; t++) {
        const ctfconv_trace *trace = setup->traces->pdata[t];
        if (!g_hash_table_contains(self->folders, trace))
            add_folder(self, trace);
        for (guint i = 0; i < trace->stream_classes->len; i++)
            add_classes(self, trace->stream_classes->pdata[i]);
    }
    self->writers = ctfconv_arena_widen(self->arena, self->writers, &self->writer_room,
                                        (setup->streams->len + 1) * sizeof(void *));
    for (guint i = 0; i < setup->streams->len; i++) {
        const ctfconv_stream *stream = setup->streams->pdata[i];
        ctf_trace_folder *folder = g_hash_table_lookup(self->folders, stream->class->trace);
        folder->next_id = MAX(folder->next_id, stream->id + 1);
    }
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    int64_t version = 1;
    for (guint i = 0; i < setup->traces->len; i++)
        version = MAX(version, ((const ctfconv_trace *)setup->traces->pdata[i])->ctf_version);
    if (!ctfconv_settings_get_integer(setup->settings, "ctf-version", 1, 2, &version, error))
        return NULL;

    ctfconv_arena *arena = ctfconv_arena_new();
    output *self = ctfconv_arena_new0(arena, output, 1);
    *self = (output){arena, setup, (unsigned)version,
                     ctfconv_arena_adopt(arena, ctf_encoder_new((unsigned)version), printer_free)};
    self->folders = ctfconv_arena_table(arena, NULL, NULL);
    self->context_classes = ctfconv_arena_table(arena, NULL, NULL);
    self->declared = ctfconv_arena_table(arena, NULL, NULL);
    self->folder_names = new_safe_names(self);
    grow(self);
    return self;
}

static void close_output(void *data)
{
    output *self = data;
    for (size_t i = 0; i < self->writer_room / sizeof(void *); i++)
        g_clear_pointer(&self->writers[i], ctf_stream_writer_free);
    ctfconv_arena_free(self->arena);
}

static void encode(void *self, ctfconv_chunk *chunk)
{
    printer_encode(((output *)self)->encoder, chunk);
}

static bool finish_stream(output *self, size_t number, GError **error)
{
    bool is_finished =
        !self->writers[number] || ctf_stream_writer_finish(self->writers[number], error);
    g_clear_pointer(&self->writers[number], ctf_stream_writer_free);
    return is_finished;
}

/* Two streams with the same ids, which are neighbours, would be joined when they are read. */
static ctf_stream_writer *writer_for(output *self, const ctfconv_stream *stream, GError **error)
{
    ctf_stream_writer **writer = &self->writers[stream->number];
    if (*writer || (!self->setup->is_merged && !finish_stream(self, self->current, error)))
        return *writer;
    const ctfconv_stream *previous =
        stream->number ? self->setup->streams->pdata[stream->number - 1] : NULL;
    ctf_trace_folder *folder = g_hash_table_lookup(self->folders, stream->class->trace);
    bool is_twin = previous && previous->class == stream->class && previous->id == stream->id;
    self->current = stream->number;
    return *writer = ctf_stream_writer_new(
               stream, is_twin ? folder->next_id++ : stream->id, folder, self->encoder,
               g_hash_table_lookup(self->context_classes, stream->class));
}

static bool write_events(output *self, const ctfconv_event *const *events, size_t count,
                         const char **bodies, GError **error)
{
    for (size_t taken; count > 0; events += taken, count -= taken) {
        ctf_stream_writer *writer = writer_for(self, events[0]->packet->stream, error);
        if (!writer || !(taken = ctf_stream_writer_add(writer, events, count, bodies, error)))
            return false;
    }
    return true;
}

static bool commit(void *data, ctfconv_chunk *chunk, GError **error)
{
    output *self = data;
    const char *bodies = chunk->encoded.data;
    size_t done = 0;
    for (guint i = 0; i < chunk->notices->len; i++) {
        const ctfconv_notice *loss = chunk->notices->pdata[i];
        if (!loss->stream)
            continue;
        if (!write_events(self, chunk->events + done, loss->position - done, &bodies, error) ||
            !writer_for(self, loss->stream, error))
            return false;
        ctf_stream_writer_note_loss(self->writers[loss->stream->number], loss);
        done = loss->position;
    }
    return write_events(self, chunk->events + done, chunk->event_count - done, &bodies, error);
}

static bool finish(void *data, ctfconv_buffer *last G_GNUC_UNUSED, GError **error)
{
    output *self = data;
    bool is_written = true;
    for (guint i = 0; is_written && i < self->setup->streams->len; i++)
        is_written = finish_stream(self, i, error);
    for (guint i = 0; is_written && i < self->setup->traces->len; i++) {
        const ctf_trace_folder *folder =
            g_hash_table_lookup(self->folders, self->setup->traces->pdata[i]);
        g_autofree char *text =
            ctf_describe(folder->trace, self->version, folder->digest + i, self->declared);
        g_autofree char *path = g_build_filename(folder->path, "metadata", NULL);
        is_written = io_append(path, text, strlen(text), error) &&
                     (!self->setup->is_live || self->setup->traces->len > 1 ||
                      io_lift_folder(folder->path, error));
    }
    return is_written;
}

/* A trace, with no folder but its index; or folders that are all such, at any depth. */
static bool holds_only_traces(const char *path)
{
    g_autofree char *metadata = g_build_filename(path, "metadata", NULL);
    bool is_trace = ctf_metadata_is_at(metadata);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        bool is_folder =
            g_file_test(entry, G_FILE_TEST_IS_DIR) && !g_file_test(entry, G_FILE_TEST_IS_SYMLINK);
        if (g_str_has_prefix(name, IO_DRAFT_PREFIX) ||
            (is_trace && (!is_folder || g_str_equal(name, "index"))))
            continue;
        if (!is_folder || !holds_only_traces(entry))
            return false;
    }
    return folder;
}

static const ctfconv_option options[] = {
    {"ctf-version", 0, "1|2",
     "1 is CTF 1.8, which every reader opens (default: 2 if an input is CTF 2, else 1)"},
    {0},
};

const ctfconv_output ctf_output = {
    .options = options,
    .is_unmerged = true,
    .may_replace = holds_only_traces,
    .open = open_output,
    .close = close_output,
    .grow = grow,
    .encode = encode,
    .commit = commit,
    .finish = finish,
};
