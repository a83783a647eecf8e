/*
 * An input: a file of "SAMPLES\n", and then records of two little-endian 64-bit numbers, a time in
 * nanoseconds since 1970 and a signed reading.
 *
 *     cc -shared -fPIC -o samples.so samples.c $(pkg-config --cflags --libs ctfconv)
 *     ctfconv --plugin-path . -o json readings.bin
 */
#include <ctfconv/ctfconv.h>

#define MAGIC "SAMPLES\n"

enum { MAGIC_SIZE = 8, RECORD_SIZE = 16, SPAN_SIZE = 4096 * RECORD_SIZE };

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    const ctfconv_event_class *class;
    ctfconv_file *file;
    uint64_t framed; /* how much of that */
} stream;

typedef struct {
    ctfconv_span public;
    const stream *stream;
    uint64_t next, end;
} span;

static int score(const ctfconv_source *source, const ctfconv_settings *settings G_GNUC_UNUSED)
{
    return source->peek_size >= MAGIC_SIZE && memcmp(source->peek, MAGIC, MAGIC_SIZE) == 0 ? 100
                                                                                           : 0;
}

static ctfconv_event_class *make_schema(ctfconv_arena *arena, ctfconv_trace *trace)
{
    static const ctfconv_type number = {
        .kind = CTFCONV_INTEGER, .size = 64, .base = 10, .is_signed = true};
    static const ctfconv_member reading = {"reading", &number};
    static const ctfconv_type payload = {
        .kind = CTFCONV_STRUCTURE, .members = &reading, .member_count = 1};
    ctfconv_clock *clock = ctfconv_clock_new(arena, trace, "realtime");
    clock->from_epoch = true;
    ctfconv_stream_class *parent = ctfconv_stream_class_new(arena, trace, 0);
    parent->clock = clock;
    ctfconv_event_class *class = ctfconv_event_class_new(arena, parent, 0);
    class->name = "sample";
    class->payload = &payload;
    return class;
}

/* Each file is a trace with one stream. The arena that holds them is the input's whole state. */
static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    for (guint i = 0; i < setup->sources->len; i++) {
        const ctfconv_source *source = setup->sources->pdata[i];
        if (!score(source, NULL)) {
            g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: this is no file of samples",
                        source->path);
            return NULL;
        }
        ctfconv_trace *trace = ctfconv_trace_new(arena);
        trace->path = source->path;
        g_ptr_array_add(setup->traces, trace);

        stream *made = ctfconv_arena_new0(arena, stream, 1);
        *made = (stream){
            .packet = {&made->public, .begin = CTFCONV_NO_INSTANT, .end = CTFCONV_NO_INSTANT},
            .class = make_schema(arena, trace),
            .file = source->file,
            .framed = MAGIC_SIZE};
        made->public.class = made->class->stream_class;
        ctfconv_stream_set_path(arena, &made->public, source->path);
        g_ptr_array_add(setup->streams, made);
    }
    return g_steal_pointer(&arena);
}

/* This runs in order, so it only cuts. */
static ctfconv_span *frame(ctfconv_stream *public, ctfconv_period wanted G_GNUC_UNUSED)
{
    stream *self = (stream *)public;
    span next = {
        {CTFCONV_NO_TIME}, self, self->framed, MIN(self->framed + SPAN_SIZE, self->file->size)};
    self->framed = next.end;
    return next.next < next.end ? g_memdup2(&next, sizeof next) : NULL;
}

/*
 * This runs on any thread. An empty batch has a slot on its tape for each event that it can hold.
 */
static bool decode(ctfconv_span *public, ctfconv_batch *batch)
{
    span *self = (span *)public;
    const stream *from = self->stream;
    size_t size =
        (size_t)CLAMP(self->end - self->next, RECORD_SIZE, batch->event_capacity * RECORD_SIZE);
    size -= size % RECORD_SIZE;
    ctfconv_batch_reserve_bytes(batch, size);
    g_autoptr(GError) error = NULL;
    if (!ctfconv_file_read(from->file, self->next, batch->bytes, size, &error)) {
        ctfconv_notify(batch->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
        return false;
    }
    for (size_t at = 0; at < size; at += RECORD_SIZE) {
        uint64_t record[2];
        memcpy(record, batch->bytes + at, sizeof record);
        uint64_t time = MIN(GUINT64_FROM_LE(record[0]), CTFCONV_LAST_TIME);
        ctfconv_instant when = {.cycles = time};
        /* The user may have shifted the clock. */
        if (!ctfconv_clock_time(from->public.class->clock, time, &when.time))
            when.time = CTFCONV_LAST_TIME;
        batch->events[batch->event_count++] =
            (ctfconv_event){from->class, &from->packet, batch->tape, when};
        batch->tape++->bits = GUINT64_FROM_LE(record[1]);
    }
    return (self->next += size) < self->end;
}

static void free_span(ctfconv_span *self)
{
    g_free(self);
}

static const ctfconv_input input = {
    .score = score,
    .open = open_input,
    .close = (GDestroyNotify)ctfconv_arena_free,
    .frame = frame,
    .decode = decode,
    .free_span = free_span,
};

static const ctfconv_format format = {"samples", "readings with their times", .input = &input};

CTFCONV_PLUGIN(&format);
