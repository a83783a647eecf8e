/*
 * A file's size is set to where its last whole packet ends, so the decoder never sees half of one.
 */
#include "formats/ctf/live/follow.h"

#include "formats/ctf/live/growing.h"
#include "lib/io/growth.h"
#include "lib/io/tree.h"

typedef struct {
    ctfconv_file *file;
    ctf_stream *stream; /* or NULL */
    uint64_t taken;     /* how much of it the stream has */
    bool is_ignored;
} watched_file;

typedef struct {
    ctf_growing_trace *growing;
    ctfconv_file *metadata;
    uint64_t described; /* how much of that */
    GHashTable *files;  /* name -> watched_file */
    GPtrArray *order;
} watched_trace;

typedef struct {
    ctfconv_arena *arena;
    GHashTable *by_identity;
    GPtrArray *traces;
} follower;

static void add_trace(follower *self, const ctfconv_source *folder, const char *identity)
{
    g_autofree char *path = g_build_filename(folder->path, "metadata", NULL);
    watched_trace trace = {ctf_growing_new(self->arena, folder->path, folder->below),
                           ctfconv_files_add(folder->files, path, NULL), 0,
                           ctfconv_arena_names(self->arena), ctfconv_arena_list(self->arena)};
    if (!trace.metadata)
        return;
    g_ptr_array_add(self->traces, ctfconv_arena_copy(self->arena, &trace, sizeof trace));
    g_hash_table_add(self->by_identity, ctfconv_arena_string(self->arena, identity));
}

static void find_traces(follower *self, const ctfconv_source *folder, GHashTable *visited)
{
    char *identity = io_identity_of(folder->files, folder->path);
    if (!g_hash_table_add(visited, identity) || g_hash_table_contains(self->by_identity, identity))
        return;
    if (io_folder_has(folder->files, folder->path, "metadata")) {
        add_trace(self, folder, identity);
        return;
    }
    g_autoptr(GPtrArray) names = ctfconv_files_list(folder->files, folder->path, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, names->pdata[i], NULL),
                        *below = g_build_filename(folder->below, names->pdata[i], NULL);
        if (io_kind_of(folder->files, path) == IO_FOLDER)
            find_traces(self, &(ctfconv_source){path, below, folder->files}, visited);
    }
}

static void find_files(const follower *self, watched_trace *trace, ctfconv_files *files)
{
    g_autoptr(GPtrArray) names = ctfconv_files_list(files, trace->growing->path, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_equal(name, "metadata") || g_hash_table_contains(trace->files, name) ||
            !io_folder_has(files, trace->growing->path, name))
            continue;
        g_autofree char *path = g_build_filename(trace->growing->path, name, NULL);
        watched_file file = {ctfconv_files_add(files, path, NULL)};
        if (!file.file)
            continue;
        g_ptr_array_add(trace->order, ctfconv_arena_copy(self->arena, &file, sizeof file));
        g_hash_table_add(trace->files, ctfconv_arena_string(self->arena, name));
    }
}

static bool is_free(const watched_file *self)
{
    return !self->is_ignored && (!self->stream || ctf_stream_is_idle(self->stream));
}

/* A file can be looked at while its stream is busy, but its size must then stay as it is. */
static void measure(watched_file *self, GPtrArray *notices)
{
    g_autoptr(GError) error = NULL;
    if (is_free(self) && !io_file_update_size(self->file, self->taken, &error)) {
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
        self->is_ignored = true;
    }
}

static void take_packets(const watched_trace *trace, watched_file *self, ctfconv_input_setup *setup)
{
    ctf_layout *layout = trace->growing->trace.layout;
    if (!is_free(self) || self->file->size == self->taken)
        return;
    if (self->stream && ctf_stream_go_on(self->stream, layout)) {
        self->taken = self->file->size;
        return;
    }
    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(layout);
    self->file->size = ctf_scanner_find_whole(scanner, self->file, self->taken);
    if (self->file->size == self->taken || (!self->stream && ctf_is_stray_text(layout, self->file)))
        return;
    ctf_growing_add(trace->growing, &self->stream, self->file, self->taken, setup);
    if (self->stream)
        ctf_stream_expect_more(self->stream);
    self->taken = self->file->size;
}

/* The metadata is looked at last, so that it describes at least the packets that were seen. */
static void refresh_trace(const follower *self, watched_trace *trace, ctfconv_input_setup *setup)
{
    find_files(self, trace, setup->files);
    for (guint i = 0; i < trace->order->len; i++)
        measure(trace->order->pdata[i], setup->notices);
    if (io_file_update_size(trace->metadata, 0, NULL) &&
        trace->metadata->size != trace->described) {
        trace->described = trace->metadata->size;
        ctf_growing_describe(trace->growing, trace->metadata, setup);
    }
    for (guint i = 0;
         trace->growing->trace.layout && !trace->growing->objection && i < trace->order->len; i++)
        take_packets(trace, trace->order->pdata[i], setup);
    if (setup->is_last)
        ctf_growing_finish(trace->growing, setup->notices);
}

static bool refresh(void *input, ctfconv_input_setup *setup)
{
    follower *self = input;
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < setup->sources->len; i++) {
        ctfconv_source folder = *(const ctfconv_source *)setup->sources->pdata[i];
        g_autofree char *parent = g_path_get_dirname(folder.path);
        folder.path = folder.file ? parent : folder.path;
        find_traces(self, &folder, visited);
    }
    for (guint i = 0; i < self->traces->len; i++)
        refresh_trace(self, self->traces->pdata[i], setup);
    return true;
}

static void *open_input(const ctfconv_input_setup *setup G_GNUC_UNUSED,
                        GError **error G_GNUC_UNUSED)
{
    ctfconv_arena *arena = ctfconv_arena_new();
    follower self = {arena, ctfconv_arena_names(arena), ctfconv_arena_list(arena)};
    return ctfconv_arena_copy(arena, &self, sizeof self);
}

static void close_input(void *self)
{
    ctfconv_arena_free(((follower *)self)->arena);
}

const ctfconv_input ctf_follower = {
    .open = open_input,
    .close = close_input,
    .refresh = refresh,
    .frame = ctf_stream_frame,
    .decode = ctf_span_decode,
    .free_span = ctf_span_free,
};
