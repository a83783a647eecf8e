/* Opens inputs, and puts their streams in order. */
#include "lib/pipeline/inputs.h"

#include "lib/io/file.h"
#include "lib/pipeline/search.h"

#include <string.h>

inputs *inputs_new(const atomic_bool *cancelled)
{
    ctfconv_arena *arena = ctfconv_arena_new();
    inputs *self = ctfconv_arena_new0(arena, inputs, 1);
    self->arena = arena;
    self->files =
        ctfconv_arena_adopt(arena, io_files_new(cancelled), (GDestroyNotify)io_files_free);
    self->openings = ctfconv_arena_list(arena);
    self->roots = ctfconv_arena_names(arena);
    self->traces = ctfconv_arena_list(arena);
    self->streams = ctfconv_arena_list(arena);
    self->notices =
        ctfconv_arena_adopt(arena, ctfconv_notices_new(), (GDestroyNotify)g_ptr_array_unref);
    return self;
}

void inputs_free(inputs *self)
{
    ctfconv_arena_free(self->arena);
}

static bool open_format(inputs *self, const ctfconv_input *input, ctfconv_input_setup setup,
                        GError **error)
{
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    setup.streams = streams;
    void *state = input->open(&setup, error);
    if (!state)
        return false;
    ctfconv_arena_adopt(self->arena, state, input->close);
    input_opening opening = {input, setup.settings, setup.sources};
    g_ptr_array_add(self->openings, ctfconv_arena_copy(self->arena, &opening, sizeof opening));
    for (guint i = 0; i < streams->len; i++) {
        input_stream *entry = ctfconv_arena_new0(self->arena, input_stream, 1);
        *entry = (input_stream){streams->pdata[i], input, i};
        g_ptr_array_add(self->streams, entry);
    }
    return true;
}

/* What is present comes before what is absent. */
static int compare_optional(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !a - !b;
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* This is babeltrace2's order, in which that of the arguments plays no part. */
static int compare_streams(const void *left, const void *right)
{
    const ctfconv_stream *a = (*(input_stream *const *)left)->stream;
    const ctfconv_stream *b = (*(input_stream *const *)right)->stream;
    const ctfconv_trace *a_trace = a->class->trace, *b_trace = b->class->trace;
    return compare_optional(a_trace->name_space, b_trace->name_space)
               ?: strcmp(a_trace->name, b_trace->name)
               ?: compare_optional(a_trace->uid, b_trace->uid)
               ?: compare_numbers(a->class->id, b->class->id)
               ?: compare_numbers(a->id, b->id)
               ?: strcmp(a->path, b->path);
}

bool inputs_open(inputs *self, const ctfconv_conversion *conversion, const ctfconv_format *forced,
                 bool only_metadata, GError **error)
{
    g_autoptr(GHashTable) sources_of = g_hash_table_new(NULL, NULL);
    search finder = {conversion, forced, self->arena, self->files, self->notices, sources_of};
    for (const char *const *path = conversion->inputs; *path; path++) {
        const char *root = search_input(&finder, *path, error);
        if (!root)
            return false;
        g_hash_table_insert(self->roots, (void *)*path, (void *)root);
    }

    for (const ctfconv_format *const *format = conversion->formats; *format; format++) {
        ctfconv_input_setup setup = {
            .settings = conversion->settings,
            .sources = g_hash_table_lookup(sources_of, *format),
            .files = self->files,
            .only_metadata = only_metadata,
            .traces = self->traces,
            .notices = self->notices,
        };
        if (setup.sources && !open_format(self, (*format)->input, setup, error))
            return false;
    }
    g_ptr_array_sort(self->streams, compare_streams);
    for (guint i = 0; i < self->streams->len; i++)
        ((input_stream *)self->streams->pdata[i])->stream->number = i;
    return true;
}

ctfconv_names inputs_list_names(const inputs *self, bool wants_fields, GPtrArray *classes)
{
    ctfconv_names names = {self->arena, ctfconv_arena_names(self->arena),
                           wants_fields ? ctfconv_arena_names(self->arena) : NULL};
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->streams->len; i++) {
        const input_stream *entry = self->streams->pdata[i];
        if (!entry->input->list_names || !g_hash_table_add(listed, (void *)entry->stream->class))
            continue;
        entry->input->list_names(entry->stream, &names);
        /* This stands for the contexts of the classes to come. */
        ctfconv_event_class contexts = {.stream_class = entry->stream->class};
        g_ptr_array_add(classes, ctfconv_arena_copy(self->arena, &contexts, sizeof contexts));
    }
    for (guint t = 0; t < self->traces->len; t++) {
        const GPtrArray *parents = ((const ctfconv_trace *)self->traces->pdata[t])->stream_classes;
        for (guint s = 0; s < parents->len; s++) {
            GPtrArray *own = ((const ctfconv_stream_class *)parents->pdata[s])->event_classes;
            g_ptr_array_extend(classes, own, NULL, NULL);
            for (guint e = 0; e < own->len; e++)
                g_hash_table_add(names.events, (void *)ctfconv_event_class_name(own->pdata[e]));
        }
    }
    return names;
}
