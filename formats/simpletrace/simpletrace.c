/* The logs of QEMU's `simple` trace backend: opening them, and finding their declarations. */
#include "formats/simpletrace/log.h"
#include "lib/io/tree.h"

static const ctfconv_option options[] = {
    {"trace-events", 0, "FILE",
     "QEMU's declarations of its events; may be repeated (default: look beside the log, then in "
     "QEMU's data folder)"},
    {"no-header", 0, NULL, "the log is from SystemTap, and has no header"},
    {"simpletrace-version", 0, "VERSION", "read the log as 1, 2, 3, 4 or draft"},
    {0},
};

static int score(const ctfconv_source *source, const ctfconv_settings *settings)
{
    bool is_claimed = ctfconv_settings_has(settings, "no-header") ||
                      ctfconv_settings_has(settings, "simpletrace-version");
    return simpletrace_has_header(source) ? 100 : source->file && is_claimed ? 20 : 0;
}

static bool read_file(const ctfconv_input_setup *setup, ctfconv_arena *arena, const char *path,
                      GPtrArray *declarations, GError **error)
{
    ctfconv_file *file = ctfconv_files_add(setup->files, path, error);
    return file && simpletrace_read_declarations(file, arena, declarations, error);
}

static char *existing(const ctfconv_files *files, const char *folder, const char *name)
{
    return io_folder_has(files, folder, name) ? g_build_filename(folder, name, NULL) : NULL;
}

/* The installed QEMU may be another release, which shows only where the log names its events. */
static char *find_trace_events(const ctfconv_files *files, const simpletrace_log *log)
{
    g_autofree char *beside = g_path_get_dirname(log->file->path);
    char *found = NULL;
    if (log->file->size != CTFCONV_UNKNOWN_SIZE)
        found =
            existing(files, beside, "trace-events-all") ?: existing(files, beside, "trace-events");
    bool has_names = simpletrace_names_events(&log->header);
    for (const char *const *folder = g_get_system_data_dirs(); has_names && !found && *folder;
         folder++)
        found = existing(files, *folder, "qemu/trace-events-all");
    return found;
}

/* Leaves `*declarations` NULL if there are none. */
static bool find_declarations(const ctfconv_input_setup *setup, ctfconv_arena *arena,
                              const simpletrace_log *log, GPtrArray **declarations, GError **error)
{
    g_autofree char *path = find_trace_events(setup->files, log);
    if (!path) {
        ctfconv_notify(setup->notices, CTFCONV_NOTICE_WARNING,
                       "%s: no trace-events file was found, so arguments are kept as bytes; name "
                       "one with --trace-events",
                       log->file->path);
        return true;
    }
    ctfconv_notify(setup->notices, CTFCONV_NOTICE_WARNING, "%s: using the declarations in %s",
                   log->file->path, path);
    *declarations = ctfconv_arena_list(arena);
    return read_file(setup, arena, path, *declarations, error);
}

static ctfconv_stream_class *make_schema(const ctfconv_input_setup *setup, ctfconv_arena *arena,
                                         const simpletrace_log *log)
{
    static const ctfconv_type pid = {.kind = CTFCONV_INTEGER, .size = 32, .base = 10};
    static const ctfconv_member member = {"pid", &pid};
    static const ctfconv_type context = {
        .kind = CTFCONV_STRUCTURE, .members = &member, .member_count = 1};
    ctfconv_trace *trace = ctfconv_trace_new(arena);
    trace->name = log->public.name;
    trace->path = log->file->path;
    ctfconv_trace_set(arena, trace, "tracer_name", "qemu-simpletrace", 0);
    g_ptr_array_add(setup->traces, trace);

    ctfconv_clock *clock =
        ctfconv_clock_new(arena, trace, log->header.is_systemtap ? "realtime" : "monotonic");
    clock->from_epoch = log->header.is_systemtap;
    ctfconv_stream_class *class = ctfconv_stream_class_new(arena, trace, 0);
    class->clock = clock;
    simpletrace_version version = log->header.layout.version;
    class->common_context =
        version == SIMPLETRACE_3 || version == SIMPLETRACE_4 || version == SIMPLETRACE_RFC
            ? &context
            : NULL;
    return class;
}

static bool open_log(const ctfconv_input_setup *setup, ctfconv_arena *input,
                     const ctfconv_source *source, GPtrArray *declarations, GError **error)
{
    if (!source->file)
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                            "%s: no log with a header is in this folder; name the log itself",
                            source->path);
    /* Logs are framed at the same time, so each has an arena of its own. */
    ctfconv_arena *arena =
        ctfconv_arena_adopt(input, ctfconv_arena_new(), (GDestroyNotify)ctfconv_arena_free);
    simpletrace_log *log = ctfconv_arena_new0(arena, simpletrace_log, 1);
    log->file = source->file;
    if (!simpletrace_read_header(source, setup->settings, &log->header, error) ||
        (!declarations && !find_declarations(setup, arena, log, &declarations, error)))
        return false;

    ctfconv_stream_set_path(arena, &log->public, source->path);
    ctfconv_stream_class *class = make_schema(setup, arena, log);
    log->public.class = class;
    /* A thread reads the clock before it claims its place in the buffer. */
    log->public.is_unordered = true;
    log->packet = (ctfconv_packet){
        .stream = &log->public, .begin = CTFCONV_NO_INSTANT, .end = CTFCONV_NO_INSTANT};
    log->catalogue = simpletrace_catalogue_new(arena, &log->header, declarations, class);
    log->inflow = io_inflow_new(arena, &log->public, log->file, log->header.size);
    log->declarations = declarations;

    log->last = CTFCONV_NO_INSTANT;
    g_ptr_array_add(setup->streams, log);
    return true;
}

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    const char *const *named = ctfconv_settings_get_all(setup->settings, "trace-events");
    GPtrArray *declarations = *named ? ctfconv_arena_list(arena) : NULL;
    for (; *named; named++) {
        if (!read_file(setup, arena, *named, declarations, error))
            return NULL;
    }
    for (guint i = 0; i < setup->sources->len; i++) {
        if (!open_log(setup, arena, setup->sources->pdata[i], declarations, error))
            return NULL;
    }
    return g_steal_pointer(&arena);
}

static void list_names(ctfconv_stream *stream, ctfconv_names *names)
{
    const GPtrArray *declarations = ((const simpletrace_log *)stream)->declarations;
    names->is_open_ended |= !declarations;
    for (guint i = 0; declarations && i < declarations->len; i++) {
        const simpletrace_declaration *declaration = declarations->pdata[i];
        g_hash_table_add(names->events, (void *)declaration->name);
        for (size_t a = 0; names->fields && a < declaration->argument_count; a++)
            g_hash_table_add(names->fields, (void *)declaration->arguments[a].name);
    }
}

const ctfconv_format simpletrace_format = {
    .name = "simpletrace",
    .summary = "the logs of QEMU's simple trace backend, of every version",
    .input =
        &(const ctfconv_input){
            .options = options,
            .header_size = 32,
            .score = score,
            .open = open_input,
            .close = (GDestroyNotify)ctfconv_arena_free,
            .frame = simpletrace_frame,
            .decode = simpletrace_decode,
            .free_span = simpletrace_free_span,
            .list_names = list_names,
        },
};
