/*
 * Ring entries as Linus Torvalds sketched them: finding the files, their formats and their schema.
 */
#include "formats/ring/stream.h"
#include "lib/io/text.h"
#include "lib/io/tree.h"

#define FORMAT_LIST "printk_formats"

enum { LARGEST_PAGE = 16 << 20, LARGEST_LIST = 256 << 20 };

static const ctfconv_option options[] = {
    {"elf", 0, "FILE", "the traced program, which has the formats and the constant strings"},
    {"formats", 0, "FILE", "a list of the formats (default: " FORMAT_LIST " beside the pages)"},
    {"page-size", 0, "BYTES", "the size of a page (default: 4096)"},
    {"byte-order", 0, "le|be", "that of the traced machine (default: the one that fits)"},
    {"tsc-hz", 0, "HZ", "ticks in a second, for where the time stamps don't tell"},
    {0},
};

typedef struct {
    const ctfconv_input_setup *setup;
    ctfconv_arena *arena;
    ring_layout layout;
    int64_t frequency;
    const symbols_program *program;
    GHashTable *traces; /* a folder's path -> ring_trace */
} opening;

static bool is_cpu(const char *name, guint64 *number)
{
    return g_str_has_prefix(name, "cpu") &&
           g_ascii_string_to_unsigned(name + 3, 10, 0, UINT32_MAX, number, NULL);
}

static int score(const ctfconv_source *source, const ctfconv_settings *settings G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) names =
        source->file ? NULL : ctfconv_files_list(source->files, source->path, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        if (is_cpu(names->pdata[i], NULL) &&
            io_folder_has(source->files, source->path, names->pdata[i]))
            return CTFCONV_SURE;
    }
    return 0;
}

static bool read_options(opening *self, GError **error)
{
    static const char *const orders[] = {"le", "be", NULL};
    const ctfconv_settings *settings = self->setup->settings;
    int64_t page_size = 4096;
    unsigned order = HOST_IS_BIG_ENDIAN;
    if (!ctfconv_settings_get_integer(settings, "page-size", 16, LARGEST_PAGE, &page_size, error) ||
        !ctfconv_settings_get_choice(settings, "byte-order", orders, &order, error) ||
        !ctfconv_settings_get_integer(settings, "tsc-hz", 1, INT64_MAX, &self->frequency, error))
        return false;
    if (page_size % 8)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--page-size: it must be a multiple of 8");
    self->layout = (ring_layout){order, (size_t)page_size};

    const char *path = ctfconv_settings_get(settings, "elf");
    ctfconv_file *file = path ? ctfconv_files_add(self->setup->files, path, error) : NULL;
    return !path || (file && (self->program = symbols_program_open(self->arena, file, error)));
}

/*
 * Leaves `*list` NULL if there is none. A program that was named counts for more than a stray list.
 */
static bool find_list(const opening *self, const char *folder, symbols_table **list, GError **error)
{
    g_autofree char *beside = g_build_filename(folder, FORMAT_LIST, NULL);
    const char *path = ctfconv_settings_get(self->setup->settings, "formats");
    if (!path && (self->program || io_kind_of(self->setup->files, beside) != IO_FILE))
        return true;
    ctfconv_file *file = ctfconv_files_add(self->setup->files, path ?: beside, error);
    char *text = file ? io_load_text(file, LARGEST_LIST, error) : NULL;
    if (!text)
        return false;
    *list = ctfconv_arena_adopt(self->arena, symbols_table_new(text, SYMBOLS_FORMATS),
                                (GDestroyNotify)symbols_table_free);
    if (symbols_first_bad_line(*list))
        ctfconv_notify(self->setup->notices, CTFCONV_NOTICE_WARNING,
                       "%s:%zu:1: this line isn't like 0x1234 : \"format\", and is ignored",
                       file->path, symbols_first_bad_line(*list));
    return true;
}

#define UNSIGNED(bits, shown_in) \
    (&(const ctfconv_type){.kind = CTFCONV_INTEGER, .size = (bits), .base = (shown_in)})
#define STRUCTURE(list) \
    { \
        .kind = CTFCONV_STRUCTURE, .members = (list), .member_count = G_N_ELEMENTS(list) \
    }

static const ctfconv_member context_members[] = {{"cpu_id", UNSIGNED(32, 10)}};
static const ctfconv_member large_members[] = {
    {"length", UNSIGNED(32, 10)}, {"address", UNSIGNED(64, 16)}, {"free", UNSIGNED(64, 16)}};
static const ctfconv_member small_members[] = {
    {"data", &(const ctfconv_type){.kind = CTFCONV_BLOB}}};
static const ctfconv_member format_members[] = {
    {"message", &(const ctfconv_type){.kind = CTFCONV_STRING}},
    {"format", UNSIGNED(64, 16)},
    {"args", &(const ctfconv_type){.kind = CTFCONV_ARRAY, .element = UNSIGNED(64, 10)}},
};

static ctfconv_event_class *add_class(const opening *self, ctfconv_stream_class *parent,
                                      ctfconv_ring_type type, const char *name,
                                      const ctfconv_type *payload)
{
    ctfconv_event_class *class = ctfconv_event_class_new(self->arena, parent, type);
    class->name = name;
    class->payload = payload;
    class->format = type == CTFCONV_RING_ASCII_FORMAT ? "%s" : NULL;
    return class;
}

static ring_trace *make_trace(const opening *self, const char *path, symbols_table *list)
{
    static const ctfconv_type context = STRUCTURE(context_members),
                              large = STRUCTURE(large_members), small = STRUCTURE(small_members),
                              format = STRUCTURE(format_members);
    ctfconv_trace *trace = ctfconv_trace_new(self->arena);
    trace->path = path;
    trace->name = ctfconv_arena_adopt(self->arena, g_path_get_basename(path), g_free);
    ctfconv_trace_set(self->arena, trace, "tracer_name", "ring", 0);
    g_ptr_array_add(self->setup->traces, trace);
    ctfconv_clock *clock = ctfconv_clock_new(self->arena, trace, "realtime");
    clock->from_epoch = true;
    ctfconv_stream_class *class = ctfconv_stream_class_new(self->arena, trace, 0);
    class->clock = clock;
    class->packet_context = &context;

    ring_trace *made = ctfconv_arena_new0(self->arena, ring_trace, 1);
    made->path = path;

    made->messages = ring_messages_new(self->arena, self->program, list);
    made->large_blob = add_class(self, class, CTFCONV_RING_LARGE_BLOB, "large_blob", &large);
    made->small_blob = add_class(self, class, CTFCONV_RING_SMALL_BLOB, "small_blob", &small);
    made->ascii_format = add_class(self, class, CTFCONV_RING_ASCII_FORMAT, "ascii_format", &format);
    return made;
}

/* The files of one folder are one trace, however they were named. */
static ring_trace *find_trace(const opening *self, const char *file, GError **error)
{
    char *folder = ctfconv_arena_adopt(self->arena, g_path_get_dirname(file), g_free);
    ring_trace *trace = g_hash_table_lookup(self->traces, folder);
    symbols_table *list = NULL;
    if (!trace && find_list(self, folder, &list, error))
        g_hash_table_insert(self->traces, folder, trace = make_trace(self, folder, list));
    return trace;
}

/* Events before the first time stamp can be from before 1970, and cycles have no sign. */
static void reach_back_to(ring_trace *trace, int64_t time)
{
    const ctfconv_trace *schema = trace->ascii_format->stream_class->trace;
    int64_t seconds = time / CTFCONV_SECOND - 1 - trace->origin / CTFCONV_SECOND;
    if (time < trace->origin && ctfconv_clock_shift(schema->clocks->pdata[0], seconds, 0))
        trace->origin += seconds * CTFCONV_SECOND;
}

static void clear_stream(void *data)
{
    ring_stream *stream = data;
    if (stream->has_next)
        g_free(stream->next.damage);
    ring_scout_free(stream->scout);
}

static bool check_page_size(const opening *self, ctfconv_file *file, ring_layout layout,
                            GError **error)
{
    size_t guess = ctfconv_settings_has(self->setup->settings, "page-size")
                       ? 0
                       : ring_guess_page_size(file, layout);

    return guess == 0 ||
           ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                        "%s: its pages seem to have %zu bytes, not %zu; say which with --page-size",
                        file->path, guess, self->layout.page_size);
}

static bool add_stream(const opening *self, ctfconv_file *file, GError **error)
{
    ring_trace *trace = find_trace(self, file->path, error);
    ring_layout layout = self->layout;
    layout.big_endian ^= !ctfconv_settings_has(self->setup->settings, "byte-order") &&
                         ring_has_other_order(file, layout);
    if (!trace || !check_page_size(self, file, layout, error))
        return false;
    ring_stream *stream = ctfconv_arena_new0(self->arena, ring_stream, 1);
    guint64 cpu = 0;
    ctfconv_stream_set_path(self->arena, &stream->public, file->path);
    stream->public.class = trace->ascii_format->stream_class;
    stream->public.id = stream->cpu.bits = is_cpu(stream->public.name, &cpu) ? cpu : 0;
    stream->packet = (ctfconv_packet){&stream->public, &stream->cpu, .begin = CTFCONV_NO_INSTANT,
                                      .end = CTFCONV_NO_INSTANT};
    stream->trace = trace;
    stream->file = file;
    stream->public.size = file->size;
    stream->scout = ring_scout_new(file, stream->layout = layout, (uint64_t)self->frequency);
    stream->has_next = ring_scout_next(stream->scout, &stream->next);
    reach_back_to(trace, ring_time(&stream->next.rule, 0));
    g_ptr_array_add(self->setup->streams, ctfconv_arena_adopt(self->arena, stream, clear_stream));
    return true;
}

static bool add_folder(const opening *self, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = ctfconv_files_list(self->setup->files, folder, error);
    guint before = self->setup->streams->len;
    for (guint i = 0; names && i < names->len; i++) {
        if (!is_cpu(names->pdata[i], NULL) ||
            !io_folder_has(self->setup->files, folder, names->pdata[i]))
            continue;
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        ctfconv_file *file = ctfconv_files_add(self->setup->files, path, error);
        if (!file || !add_stream(self, file, error))
            return false;
    }
    return names && (self->setup->streams->len > before ||
                     ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                                  "%s: it has no files named cpu0, cpu1 and so on", folder));
}

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    opening self = {setup, arena, .traces = ctfconv_arena_names(arena)};
    bool is_open = read_options(&self, error);
    for (guint i = 0; is_open && i < setup->sources->len; i++) {
        const ctfconv_source *source = setup->sources->pdata[i];
        is_open = source->file ? add_stream(&self, source->file, error)
                               : add_folder(&self, source->path, error);
    }
    return is_open ? g_steal_pointer(&arena) : NULL;
}

const ctfconv_format ring_format = {
    .name = "ring",
    .summary = "pages of ring entries, as ctfconv/ring-writer.h makes them",
    .input =
        &(const ctfconv_input){
            .options = options,
            .score = score,
            .open = open_input,
            .close = (GDestroyNotify)ctfconv_arena_free,
            .frame = ring_frame,
            .decode = ring_decode,
            .free_span = ring_free_span,
        },
};
