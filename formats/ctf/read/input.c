/* Finds the folders, reads their metadata, and joins those that are one trace. */
#include "formats/ctf/read/input.h"
#include "formats/ctf/live/follow.h"

#include "formats/ctf/metadata.h"
#include "formats/ctf/read/stream.h"
#include "formats/ctf/read/trace.h"
#include "lib/io/tree.h"

typedef struct {
    const ctfconv_input_setup *setup;
    ctfconv_arena *arena; /* the input's whole state */
    GPtrArray *traces;    /* of ctf_trace */
    GHashTable *by_identity;
    /* Neighbouring folders often have the same metadata. */
    GBytes *last_text;
    ctf_trace *last_trace;
} opening;

/* Such a file stands for its folder. */
static bool is_metadata_file(const ctfconv_source *source)
{
    g_autofree char *name = g_path_get_basename(source->path);
    return source->file && g_str_equal(name, "metadata");
}

static int score(const ctfconv_source *source, const ctfconv_settings *settings G_GNUC_UNUSED)
{
    return is_metadata_file(source) ||
                   (!source->file && io_folder_has(source->files, source->path, "metadata"))
               ? 80
               : 0;
}

static void clear_trace(void *data)
{
    ctf_layout_free(((ctf_trace *)data)->layout);
}

static size_t count_classes(const ctf_layout *layout)
{
    size_t count = layout->streams->len;
    for (guint i = 0; i < layout->streams->len; i++)
        count += ((const ctf_stream_layout *)layout->streams->pdata[i])->events->len;
    return count;
}

/* Takes the layout. Of those with one identity, the fullest serves for all. */
static ctf_trace *trace_for(opening *self, ctf_layout *layout)
{
    const char *identity = layout->identity;
    ctf_trace *trace = identity ? g_hash_table_lookup(self->by_identity, identity) : NULL;
    if (trace) {
        bool is_fuller = count_classes(layout) > count_classes(trace->layout);
        ctf_layout_free(is_fuller ? trace->layout : layout);
        trace->layout = is_fuller ? layout : trace->layout;
        return trace;
    }
    trace = ctfconv_arena_new0(self->arena, ctf_trace, 1);
    *trace = (ctf_trace){layout, ctfconv_arena_list(self->arena), ctfconv_arena_names(self->arena)};
    g_ptr_array_add(self->traces, ctfconv_arena_adopt(self->arena, trace, clear_trace));
    if (identity)
        g_hash_table_insert(self->by_identity, g_strdup(identity), trace);
    return trace;
}

static void add_description(opening *self, const ctfconv_source *folder, GBytes *text)
{
    ctfconv_trace *trace = ctfconv_trace_new(self->arena);
    trace->path = folder->path;
    trace->metadata =
        ctfconv_arena_copy(self->arena, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_ptr_array_add(self->setup->traces, trace);
}

static bool read_metadata(opening *self, const ctfconv_source *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder->path, "metadata", NULL);
    ctfconv_file *file = ctfconv_files_add(self->setup->files, path, error);
    g_autoptr(GBytes) text = file ? ctf_metadata_load(file, error) : NULL;
    if (!text)
        return false;
    if (self->setup->only_metadata) {
        add_description(self, folder, text);
        return true;
    }

    if (!self->last_trace || !self->last_trace->layout->identity ||
        !g_bytes_equal(text, self->last_text)) {
        ctf_layout *layout =
            ctf_metadata_parse(self->setup->files, path, text, self->setup->notices, error);
        if (!layout)
            return false;
        self->last_trace = trace_for(self, layout);
        g_bytes_unref(self->last_text);
        self->last_text = g_steal_pointer(&text);
    }
    g_ptr_array_add(self->last_trace->folders, (void *)folder);
    return true;
}

static int compare_folders(const void *a, const void *b)
{
    return strcmp((*(ctfconv_source *const *)a)->path, (*(ctfconv_source *const *)b)->path);
}

/* A folder that was named twice counts once. */
static bool find_folders(const opening *self, GPtrArray *folders, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->setup->sources->len; i++) {
        ctfconv_source *folder =
            ctfconv_arena_copy(self->arena, self->setup->sources->pdata[i], sizeof *folder);
        if (!score(folder, NULL))
            return ctfconv_fail(
                error, CTFCONV_ERROR_INPUT,
                "%s: no CTF trace is here; one is a folder with a file named `metadata`",
                folder->path);
        if (folder->file)
            folder->path =
                ctfconv_arena_adopt(self->arena, g_path_get_dirname(folder->path), g_free);
        if (g_hash_table_add(seen, io_identity_of(folder->files, folder->path)))
            g_ptr_array_add(folders, folder);
    }
    g_ptr_array_sort(folders, compare_folders);
    return true;
}

/* Bad metadata costs only its own folder. It is an error if no other is left. */
static bool read_folders(opening *self, const GPtrArray *folders, GError **error)
{
    for (guint i = 0, failures = 0; i < folders->len; i++) {
        g_autoptr(GError) failure = NULL;
        if (read_metadata(self, folders->pdata[i], &failure))
            continue;
        if (++failures == folders->len)
            return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s", failure->message);
        ctfconv_notify(self->setup->notices, CTFCONV_NOTICE_DAMAGE, "%s", failure->message);
    }
    return true;
}

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    g_autoptr(GHashTable) by_identity =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    opening self = {.setup = setup,
                    .arena = arena,
                    .traces = ctfconv_arena_list(arena),
                    .by_identity = by_identity};
    bool is_read = find_folders(&self, folders, error) && read_folders(&self, folders, error);
    g_bytes_unref(self.last_text);
    if (!is_read)
        return NULL;
    for (guint i = 0; i < self.traces->len; i++)
        ctf_trace_open(self.traces->pdata[i], setup);
    return g_steal_pointer(&arena);
}

const ctfconv_input ctf_input = {
    .follower = &ctf_follower,
    .score = score,
    .open = open_input,
    .close = (GDestroyNotify)ctfconv_arena_free,
    .frame = ctf_stream_frame,
    .decode = ctf_span_decode,
    .free_span = ctf_span_free,
    .measure = ctf_stream_measure,
};
