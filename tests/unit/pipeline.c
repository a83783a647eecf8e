/* The pipeline, between an input and an output that are made here through the public interface. */
#include "tests/unit/suites.h"

#include <ctfconv/conversion.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_STREAMS = 37, EVENTS = 6000 };

/* What the output writes for an event. In this order, they must ascend. */
typedef struct {
    int64_t time;
    uint64_t stream, index;
} record;

typedef struct {
    ctfconv_stream public;
    ctfconv_packet packet;
    uint64_t framed;
} made_stream;

typedef struct {
    ctfconv_span public;
    made_stream *stream;
    uint64_t next, end;
} made_span;

static void *open_input(const ctfconv_input_setup *setup, GError **error)
{
    int64_t count = 0;
    ck_assert(
        ctfconv_settings_get_integer(setup->settings, "streams", 0, MOST_STREAMS, &count, error));
    ctfconv_arena *arena = ctfconv_arena_new();
    ctfconv_trace *trace = ctfconv_trace_new(arena);
    ctfconv_stream_class *class = ctfconv_stream_class_new(arena, trace, 0);
    class->clock = ctfconv_clock_new(arena, trace, "clock");
    g_ptr_array_add(setup->traces, trace);
    while (count-- > 0) {
        made_stream *stream = ctfconv_arena_new0(arena, made_stream, 1);
        stream->public = (ctfconv_stream){
            .class = class, .id = (uint64_t)count, .is_sequential = count % 3 == 0};
        ctfconv_stream_set_path(arena, &stream->public, "made");
        stream->packet.stream = &stream->public;
        g_ptr_array_add(setup->streams, stream);
    }
    return arena;
}

static ctfconv_span *frame(ctfconv_stream *public, ctfconv_period wanted G_GNUC_UNUSED)
{
    made_stream *stream = (made_stream *)public;
    if (stream->framed == EVENTS)
        return NULL;
    made_span span = {{CTFCONV_NO_TIME},
                      stream,
                      stream->framed,
                      MIN(EVENTS, stream->framed + 1 + stream->framed * 7 % 2500)};
    stream->framed = span.end;
    return g_memdup2(&span, sizeof span);
}

/* Streams tick at different rates, and often at the same time. */
static bool decode(ctfconv_span *public, ctfconv_batch *batch)
{
    made_span *span = (made_span *)public;
    for (; span->next < span->end && batch->event_count < batch->event_capacity; span->next++) {
        int64_t time = (int64_t)(span->next * (span->stream->public.id % 5) / 2);
        batch->events[batch->event_count++] =
            (ctfconv_event){NULL, &span->stream->packet, batch->tape, {time}};
        batch->tape++->bits = span->next;
    }
    return span->next < span->end;
}

static void encode(void *output G_GNUC_UNUSED, ctfconv_chunk *chunk)
{
    for (size_t i = 0; i < chunk->event_count; i++) {
        const ctfconv_event *event = chunk->events[i];
        record made = {event->at.time, event->packet->stream->id, event->values->bits};
        ctfconv_buffer_append(&chunk->encoded, &made, sizeof made);
    }
}

static const ctfconv_format made_format = {
    .name = "made",
    .input = &(const ctfconv_input){.open = open_input,
                                    .close = (GDestroyNotify)ctfconv_arena_free,
                                    .frame = frame,
                                    .decode = decode,
                                    .free_span = (void (*)(ctfconv_span *))g_free},
    .output = &(const ctfconv_output){.encode = encode},
};

static ctfconv_outcome convert(int streams, int threads, const char *path, bool is_cancelled)
{
    g_autoptr(ctfconv_settings) settings = ctfconv_settings_new();
    g_autofree char *stream_text = g_strdup_printf("%d", streams),
                    *thread_text = g_strdup_printf("%d", threads);
    ctfconv_settings_add(settings, "streams", stream_text);
    ctfconv_settings_add(settings, "jobs", thread_text);
    ctfconv_settings_add(settings, "input-format", "made");
    ctfconv_settings_add(settings, "output-format", "made");
    ctfconv_settings_add(settings, "output", path);
    ctfconv_conversion conversion = {
        .formats = (const ctfconv_format *[]){&made_format, NULL},
        .inputs = (const char *[]){".", NULL},
        .settings = settings,
        .request = is_cancelled ? CTFCONV_CANCEL : CTFCONV_GO_ON,
    };
    return ctfconv_convert(&conversion, NULL);
}

static bool ascends(record a, record b)
{
    return a.time != b.time       ? a.time < b.time
           : a.stream != b.stream ? a.stream < b.stream
                                  : a.index < b.index;
}

START_TEST(every_event_comes_out_once_by_time_and_then_by_stream)
{
    static const int stream_counts[] = {0, 1, 2, 5, MOST_STREAMS}, thread_counts[] = {1, 2, 7};
    int streams = stream_counts[_i / 3];
    g_autofree char *path = NULL, *contents = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    ck_assert_int_eq(convert(streams, thread_counts[_i % 3], path, false), CTFCONV_COMPLETE);

    gsize size;
    ck_assert(g_file_get_contents(path, &contents, &size, NULL));
    g_unlink(path);
    ck_assert_uint_eq(size, (size_t)streams * EVENTS * sizeof(record));
    const record *records = (const record *)contents;
    for (size_t i = 1; i < size / sizeof(record); i++) {
        if (!ascends(records[i - 1], records[i]))
            ck_abort_msg("event %zu is out of order", i);
    }
}
END_TEST

START_TEST(a_cancelled_conversion_leaves_nothing_behind)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL),
                    *path = g_build_filename(folder, "out", NULL);
    ck_assert_int_eq(convert(3, 2, path, true), CTFCONV_FAILED);
    ck_assert_int_eq(g_rmdir(folder), 0);
}
END_TEST

void add_pipeline_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_event_comes_out_once_by_time_and_then_by_stream, 0, 15);
    tcase_add_test(tests, a_cancelled_conversion_leaves_nothing_behind);
}
