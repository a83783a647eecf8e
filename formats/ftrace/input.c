/* Makes a trace of each recording, and a stream of each CPU of its buffers. */
#include "formats/ftrace/input.h"

#include "formats/ftrace/kind.h"
#include "formats/ftrace/stream.h"

/* Only a recording with instances has the second member. */
static const ctfconv_type *packet_context(bool has_instances)
{
    static const ctfconv_type cpu = {.kind = CTFCONV_INTEGER, .size = 32, .base = 10},
                              name = {.kind = CTFCONV_STRING};
    static const ctfconv_member members[] = {{"cpu_id", &cpu}, {"instance", &name}};
    static const ctfconv_type contexts[] = {
        {.kind = CTFCONV_STRUCTURE, .members = members, .member_count = 1},
        {.kind = CTFCONV_STRUCTURE, .members = members, .member_count = 2},
    };
    return &contexts[has_instances];
}

static ctfconv_trace *make_trace(const ftrace_recording *recording)
{
    ctfconv_arena *arena = recording->arena;
    ctfconv_trace *trace = ctfconv_trace_new(arena);
    trace->path = recording->path;
    trace->name = ctfconv_arena_adopt(arena, g_path_get_basename(recording->path), g_free);
    ctfconv_trace_set(arena, trace, "tracer_name", "ftrace", 0);
    ctfconv_trace_set(arena, trace, "trace_clock",
                      recording->timing.multiplier ? "tsc2nsec" : recording->clock ?: "local", 0);
    ctfconv_trace_set(arena, trace, "cpu_count", NULL, recording->cpu_count);
    if (recording->longest_instance)
        ctfconv_trace_set(arena, trace, "longest_instance", NULL,
                          (int64_t)recording->longest_instance);
    if (recording->uname)
        ctfconv_trace_set(arena, trace, "uname", recording->uname, 0);
    return trace;
}

static ctfconv_stream_class *make_stream_class(const ftrace_recording *recording,
                                               ctfconv_trace *trace, GError **error)
{
    ctfconv_clock *clock =
        ctfconv_clock_new(recording->arena, trace, ctfconv_trace_get_text(trace, "trace_clock"));
    clock->from_epoch = recording->timing.has_date;
    int64_t offset = recording->timing.offset, rest = offset % CTFCONV_SECOND;
    if (!ctfconv_clock_shift(clock, offset / CTFCONV_SECOND - (rest < 0),
                             (uint64_t)(rest + (rest < 0 ? CTFCONV_SECOND : 0)))) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: the offset of its times is out of range", recording->path);
        return NULL;
    }
    ctfconv_stream_class *class = ctfconv_stream_class_new(recording->arena, trace, 0);
    class->clock = clock;
    class->packet_context = packet_context(recording->longest_instance > 0);
    class->common_context = &ftrace_common_context;
    return class;
}

static ftrace_stream *make_stream(ftrace_kernel *kernel, const ftrace_cpu *cpu, uint64_t buffer)
{
    const ftrace_recording *recording = kernel->recording;
    ctfconv_arena *arena = recording->arena;
    g_autofree char *name =
        g_strdup_printf("%s%scpu%u", cpu->instance, *cpu->instance ? "-" : "", cpu->number);
    ctfconv_slot context[] = {{cpu->number},
                              {.bytes = printf_padded_copy(arena, cpu->instance)},
                              {strlen(cpu->instance)}};

    ftrace_stream *stream = ctfconv_arena_new0(arena, ftrace_stream, 1);
    *stream = (ftrace_stream){
        .public = {kernel->stream_class, buffer * FTRACE_MOST_CPUS + cpu->number,
                   printf_padded_copy(arena, name), strlen(name), cpu->data.file->path},
        .packet = {&stream->public, ctfconv_arena_copy(arena, context, sizeof context),
                   .begin = CTFCONV_NO_INSTANT, .end = CTFCONV_NO_INSTANT},
        .kernel = kernel,
        .cpu = cpu,
        .layout = recording->layout,
        .timing = recording->timing,
        .narrowed = CTFCONV_ALL_TIME,
    };
    stream->public.size = cpu->data.size;
    stream->layout.page_size = cpu->page_size ?: stream->layout.page_size;
    /* The comparisons with a host are of the top buffer's clock. */
    if (*cpu->instance)
        stream->timing.guest = NULL;
    return stream;
}

static bool open_recording(const ctfconv_input_setup *setup, ctfconv_arena *arena,
                           const ctfconv_source *source, GError **error)
{
    ftrace_recording *recording = ctfconv_arena_new0(arena, ftrace_recording, 1);
    *recording = (ftrace_recording){
        .arena = arena,
        .notices = setup->notices,
        .path = source->path,
        .files = setup->files,
        .formats = ctfconv_arena_table(arena, NULL, NULL),
        .cpus = ctfconv_arena_list(arena),
    };
    if (!(source->file ? ftrace_read_dat(recording, source->file, error)
                       : ftrace_read_folder(recording, error)))
        return false;
    ctfconv_trace *trace = make_trace(recording);
    ctfconv_stream_class *class = make_stream_class(recording, trace, error);
    if (!class)
        return false;
    g_ptr_array_add(setup->traces, trace);

    /* Equal times go to the top buffer, then to the instances in their order. */
    ftrace_kernel *kernel = ftrace_kernel_new(recording, class);
    const char *instance = "";
    for (guint i = 0, instances = 0; i < recording->cpus->len; i++) {
        const ftrace_cpu *cpu = recording->cpus->pdata[i];
        instances += *cpu->instance && cpu->instance != instance;
        instance = cpu->instance;
        g_ptr_array_add(setup->streams, make_stream(kernel, cpu, *instance ? instances : 0));
    }
    return true;
}

void *ftrace_open(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    for (guint i = 0; i < setup->sources->len; i++) {
        if (!open_recording(setup, arena, setup->sources->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&arena);
}

/* A field's name is the last word of its declaration, less any length. */
static void list_fields(const char *format, ctfconv_names *names)
{
    const char *payload = strstr(format, "\n\n");
    for (const char *at = payload; at && (at = strstr(at, "\tfield:"));) {
        const char *end = at += strcspn(at, ";\n");
        if (end[-1] == ']')
            end = memrchr(payload, '[', (size_t)(end - payload)) ?: end;
        const char *start = end;
        while (g_ascii_isalnum(start[-1]) || start[-1] == '_')
            start--;
        g_hash_table_add(names->fields,
                         ctfconv_arena_copy(names->arena, start, (size_t)(end - start)));
    }
}

void ftrace_list_names(ctfconv_stream *stream, ctfconv_names *names)
{
    const ftrace_recording *recording = ((const ftrace_stream *)stream)->kernel->recording;
    GHashTableIter each;
    g_hash_table_iter_init(&each, recording->formats);
    for (const ftrace_format_file *file; g_hash_table_iter_next(&each, NULL, (void **)&file);) {
        g_hash_table_add(names->events, (void *)file->name);
        g_autofree char *text =
            names->fields ? ftrace_load_text(recording, file->text, NULL) : NULL;
        if (text)
            list_fields(text, names);
    }
    if (names->fields)
        g_hash_table_add(names->fields, "message");
}
