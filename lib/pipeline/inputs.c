/* Opens inputs, and puts their streams in order. */
#include "lib/pipeline/inputs.h"
#include <stdlib.h>

#include "lib/io/growth.h"
#include "lib/pipeline/search.h"

#include <string.h>

enum { USUAL_PAUSE = 100 };

inputs *inputs_new(const atomic_int *request)
{
    ctfconv_arena *arena = ctfconv_arena_new();
    inputs *self = ctfconv_arena_new0(arena, inputs, 1);
    self->arena = arena;
    self->files = ctfconv_arena_adopt(arena, io_files_new(request), (GDestroyNotify)io_files_free);
    self->openings = ctfconv_arena_list(arena);
    self->roots = ctfconv_arena_names(arena);
    self->traces = ctfconv_arena_list(arena);
    self->streams = ctfconv_arena_list(arena);
    self->event_names = ctfconv_arena_names(arena);
    self->clocks = ctfconv_arena_table(arena, NULL, NULL);
    self->notices =
        ctfconv_arena_adopt(arena, ctfconv_notices_new(), (GDestroyNotify)g_ptr_array_unref);
    return self;
}

void inputs_free(inputs *self)
{
    g_free(self->listing.data);
    ctfconv_arena_free(self->arena);
}

static void add_streams(inputs *self, const ctfconv_input *input, const GPtrArray *streams)
{
    for (guint i = 0; i < streams->len; i++) {
        input_stream entry = {streams->pdata[i], input, .place = i};
        g_ptr_array_add(self->streams, ctfconv_arena_copy(self->arena, &entry, sizeof entry));
    }
}

static ctfconv_input_setup setup_for(inputs *self, const input_opening *opening, GPtrArray *streams)
{
    return (ctfconv_input_setup){
        opening->settings,        opening->sources,   self->files,
        .traces = self->traces,   .streams = streams, .notices = self->notices,
        .listing = &self->listing};
}

static bool follow(input_opening *opening, const char *format, GError **error)
{
    opening->input = opening->input->follower ?: opening->input;
    for (guint i = 0; !opening->input->refresh && i < opening->sources->len; i++) {
        const ctfconv_source *source = opening->sources->pdata[i];
        if (!opening->input->header_size)
            return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                                "%s: --follow: the %s format can only be read once it is complete",
                                source->path, format);
        if (source->file)
            io_file_follow(source->file);
    }
    return true;
}

static bool open_format(inputs *self, input_opening opening, bool only_metadata, GError **error)
{
    g_autoptr(GPtrArray) streams = g_ptr_array_new();
    ctfconv_input_setup setup = setup_for(self, &opening, streams);
    setup.only_metadata = only_metadata;
    if (!(opening.state = opening.input->open(&setup, error)))
        return false;
    ctfconv_arena_adopt(self->arena, opening.state, opening.input->close);
    self->is_live |= opening.goes_on = opening.input->refresh;
    g_ptr_array_add(self->openings, ctfconv_arena_copy(self->arena, &opening, sizeof opening));
    add_streams(self, opening.input, streams);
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

static void number_streams(inputs *self, guint first)
{
    if (first < self->streams->len)
        qsort(self->streams->pdata + first, self->streams->len - first, sizeof(void *),
              compare_streams);
    for (guint i = first; i < self->streams->len; i++)
        ((input_stream *)self->streams->pdata[i])->stream->number = i;
}

bool inputs_open(inputs *self, const ctfconv_conversion *conversion, const ctfconv_format *forced,
                 bool only_metadata, GError **error)
{
    g_autoptr(GHashTable) sources_of = g_hash_table_new(NULL, NULL);
    bool follows = self->is_live =
        ctfconv_settings_has(conversion->settings, "follow") && !only_metadata;
    search finder = {conversion,    forced,     self->arena, self->files,
                     self->notices, sources_of, follows};
    for (const char *const *path = conversion->inputs; *path; path++) {
        const char *root = search_input(&finder, *path, error);
        if (!root)
            return false;
        g_hash_table_insert(self->roots, (void *)*path, (void *)root);
    }

    for (const ctfconv_format *const *format = conversion->formats; *format; format++) {
        input_opening opening = {(*format)->input, conversion->settings,
                                 g_hash_table_lookup(sources_of, *format)};
        if (opening.sources && ((follows && !follow(&opening, (*format)->name, error)) ||
                                !open_format(self, opening, only_metadata, error)))
            return false;
    }
    number_streams(self, 0);
    inputs_refresh(self);
    return true;
}

bool inputs_refresh(inputs *self)
{
    guint known = self->streams->len;
    bool has_new_classes = false;
    self->pause = USUAL_PAUSE;
    for (guint i = 0; i < self->openings->len; i++) {
        input_opening *opening = self->openings->pdata[i];
        if (!opening->goes_on)
            continue;
        g_autoptr(GPtrArray) streams = g_ptr_array_new();
        ctfconv_input_setup setup = setup_for(self, opening, streams);
        setup.is_last = io_files_are_ending(self->files);
        setup.pause = self->pause;
        opening->goes_on = opening->input->refresh(opening->state, &setup) && !setup.is_last;
        add_streams(self, opening->input, streams);
        has_new_classes |= setup.has_new_classes;
        self->pause = setup.pause;
    }
    number_streams(self, known);
    return has_new_classes || self->streams->len > known;
}

bool inputs_may_grow(const inputs *self)
{
    bool may_grow = io_files_may_grow(self->files);
    for (guint i = 0; i < self->openings->len; i++)
        may_grow |= ((const input_opening *)self->openings->pdata[i])->goes_on;
    return may_grow;
}

int64_t inputs_horizon(const inputs *self)
{
    int64_t earliest = INT64_MAX;
    for (guint i = 0; i < self->openings->len; i++) {
        const input_opening *opening = self->openings->pdata[i];
        int64_t time = opening->goes_on && opening->input->horizon
                           ? opening->input->horizon(opening->state)
                           : INT64_MAX;
        earliest = MIN(earliest, time);
    }
    return earliest;
}

ctfconv_names inputs_list_names(const inputs *self, bool wants_fields, GPtrArray *classes)
{
    ctfconv_names names = {self->arena, self->event_names,
                           wants_fields ? ctfconv_arena_names(self->arena) : NULL};
    for (guint i = 0; i < self->openings->len; i++)
        names.is_open_ended |=
            ((const input_opening *)self->openings->pdata[i])->input->refresh != NULL;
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
