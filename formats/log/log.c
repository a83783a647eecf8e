/* Lines of text, such as dmesg prints, as the events that babeltrace2 makes of them. */
#include "formats/log/lines.h"
#include "formats/log/stamp.h"
#include "lib/io/growth.h"

#define BYTE_ORDER_MARK "\uFEFF"

static const ctfconv_option options[] = {
    {"no-timestamps", 0, NULL, "leave the time at the start of a line in its text"},
    {0},
};

static log_stamp find_first_stamp(const char *start, const char *end, char ending)
{
    log_stamp stamp = {0};
    for (const char *line = start; line && !stamp.length; line = line ? line + 1 : NULL) {
        stamp = log_read_stamp(line, end);
        line = memchr(line, ending, (size_t)(end - line));
    }
    return stamp;
}

/* Whether the log has a clock shows in its first lines, so one at least is waited for. */
static bool read_start(ctfconv_file *file, char *start, size_t *size, GError **error)
{
    *size = 0;
    for (size_t least = 1; *size < IO_PEEK_SIZE && !memchr(start, '\n', *size); least = *size + 1) {
        *size = IO_PEEK_SIZE;
        if (!io_file_read_start(file, start, least, size, error))
            return false;
        if (*size < least)
            break;
    }
    return !(*size > 1 && (io_starts_with((uint8_t *)start, *size, "\xFF\xFE") ||
                           io_starts_with((uint8_t *)start, *size, "\xFE\xFF"))) ||
           ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: this is UTF-16; save it as UTF-8",
                        file->path);
}

static ctfconv_event_class *make_schema(const ctfconv_input_setup *setup, ctfconv_arena *arena,
                                        const ctfconv_stream *stream, log_stamp first)
{
    static const ctfconv_type text = {.kind = CTFCONV_STRING};
    static const ctfconv_member member = {"str", &text};
    static const ctfconv_type payload = {
        .kind = CTFCONV_STRUCTURE, .members = &member, .member_count = 1};
    ctfconv_trace *trace = ctfconv_trace_new(arena);
    trace->name = stream->name;
    trace->path = stream->path;
    ctfconv_trace_set(arena, trace, "tracer_name", "log", 0);
    g_ptr_array_add(setup->traces, trace);

    ctfconv_stream_class *parent = ctfconv_stream_class_new(arena, trace, 0);
    if (first.length && !ctfconv_settings_has(setup->settings, "no-timestamps")) {
        ctfconv_clock *clock =
            ctfconv_clock_new(arena, trace, first.is_date ? "realtime" : "uptime");
        clock->from_epoch = first.is_date;
        parent->clock = clock;
    }
    ctfconv_event_class *class = ctfconv_event_class_new(arena, parent, 0);
    class->name = "string";
    class->payload = &payload;
    class->format = "%s";
    return class;
}

static bool open_log(const ctfconv_input_setup *setup, ctfconv_arena *arena,
                     const ctfconv_source *source, GError **error)
{
    char start[IO_PEEK_SIZE];
    size_t size;
    if (!source->file)
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: this is a folder; name the log itself",
                            source->path);
    if (!read_start(source->file, start, &size, error))
        return false;
    size_t skipped =
        io_starts_with((uint8_t *)start, size, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char ending = !memchr(start, '\n', size) && size && memchr(start, '\r', size - 1) ? '\r' : '\n';
    log_stamp first = find_first_stamp(start + skipped, start + size, ending);

    log_stream *self = ctfconv_arena_new0(arena, log_stream, 1);
    ctfconv_stream_set_path(arena, &self->public, source->path);
    self->class = make_schema(setup, arena, &self->public, first);
    self->public.class = self->class->stream_class;
    /* The kernel's CPUs store their lines a little out of order. */
    self->public.is_unordered = true;
    self->packet =
        (ctfconv_packet){&self->public, .begin = CTFCONV_NO_INSTANT, .end = CTFCONV_NO_INSTANT};
    self->inflow = io_inflow_new(arena, &self->public, source->file, skipped);
    self->cycles = first.nanoseconds;
    self->ending = ending;
    g_ptr_array_add(setup->streams, self);
    return true;
}

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    for (guint i = 0; i < setup->sources->len; i++) {
        if (!open_log(setup, arena, setup->sources->pdata[i], error))
            return NULL;
    }
    return g_steal_pointer(&arena);
}

const ctfconv_format log_format = {
    .name = "log",
    .summary = "lines of text, as from dmesg",
    .input =
        &(const ctfconv_input){
            .options = options,
            .header_size = 1,
            .open = open_input,
            .close = (GDestroyNotify)ctfconv_arena_free,
            .frame = log_frame,
            .decode = log_decode,
            .free_span = log_free_span,
        },
};
