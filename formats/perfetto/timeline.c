/*
 * An event is on its thread's track. Failing that it is on its CPU's, and failing that its
 * stream's.
 */
#include "formats/perfetto/timeline.h"

#include "formats/perfetto/packets.h"
#include "formats/perfetto/proto.h"
#include "formats/perfetto/tracks.h"

#include <inttypes.h>

/* Events without a clock are a microsecond apart. */
enum { UNTIMED_STEP = 1000 };

typedef struct kind {
    const ctfconv_event_class *class;
    perfetto_role role;
    model_path cpu, thread, process, thread_name;
    model_path next_thread, next_name; /* of a sched_switch */
    const struct kind *last_opener;    /* of the last slice that it ended */
    perfetto_form ending;              /* of that slice */
} kind;

typedef struct {
    const char *name;
    perfetto_track *idle;    /* for what has no thread */
    perfetto_track *running; /* as the last sched_switch said; or NULL */
} processor;

/* What the last event of a stream showed, which the next mostly shares. */
typedef struct {
    uint64_t cpu, thread;
    processor *processor;
    perfetto_track *thread_track;
} recent;

struct perfetto_timeline {
    ctfconv_arena *arena;
    const ctfconv_output_setup *setup;
    printer *printer;
    perfetto_pairs *pairs;
    perfetto_tracks *tracks;
    perfetto_names names;
    GHashTable *processors; /* the name of its track -> processor */
    recent *streams;
    size_t stream_room;
    int64_t untimed;
    ctfconv_buffer *to; /* of the chunk that is being prepared */
};

static void compile(print_builder *builder, const ctfconv_event_class *class, const void *style)
{
    perfetto_timeline *self = *(perfetto_timeline *const *)style;
    const kind *known = ctfconv_event_class_memo(class, CTFCONV_MEMO_OUTPUT);
    self->names.unwritten = self->to;
    perfetto_compile(builder, class, known->role.begins ? known->role.begins->name : NULL,
                     known->role.ends, &self->names);
}

perfetto_timeline *perfetto_timeline_new(const ctfconv_output_setup *setup, GError **error)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    perfetto_timeline *self = ctfconv_arena_new0(arena, perfetto_timeline, 1);
    if (!(self->pairs = perfetto_pairs_new(arena, setup, error)))
        return NULL;
    self->setup = setup;
    self->printer =
        ctfconv_arena_adopt(arena, printer_new(compile, &self, sizeof self), printer_free);
    self->tracks = perfetto_tracks_new(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(self->names.numbers); i++)
        self->names.numbers[i] =
            ctfconv_arena_adopt(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                (GDestroyNotify)g_hash_table_unref);
    self->processors = ctfconv_arena_names(arena);
    self->arena = g_steal_pointer(&arena);
    perfetto_grow(self);
    return self;
}

void perfetto_grow(void *timeline)
{
    perfetto_timeline *self = timeline;
    self->streams = ctfconv_arena_widen(self->arena, self->streams, &self->stream_room,
                                        self->setup->streams->len * sizeof *self->streams);
}

void perfetto_timeline_free(void *self)
{
    ctfconv_arena_free(((perfetto_timeline *)self)->arena);
}

static model_path path_of(const perfetto_timeline *self, const ctfconv_event_class *class,
                          model_place place)
{
    return model_path_new(self->arena, class, place, NULL, 0);
}

/* Classes are compiled here, in order, so that the numbers of names never depend on the threads. */
static kind *make_kind(perfetto_timeline *self, const ctfconv_event_class *class)
{
    kind *made = ctfconv_arena_new0(self->arena, kind, 1);
    *made = (kind){class,
                   perfetto_role_of(self->pairs, ctfconv_event_class_name(class)),
                   path_of(self, class, model_find_role(class, MODEL_CPU)),
                   path_of(self, class, model_find_role(class, MODEL_THREAD_ID)),
                   path_of(self, class, model_find_role(class, MODEL_PROCESS_ID)),
                   path_of(self, class, model_find_role(class, MODEL_THREAD_NAME))};
    model_place places[SWITCH_FIELDS];
    if (perfetto_find_switch(class, places)) {
        made->next_thread = path_of(self, class, places[SWITCH_NEXT_ID]);
        made->next_name = path_of(self, class, places[SWITCH_NEXT_NAME]);
    }
    ctfconv_event_class_set_memo(class, CTFCONV_MEMO_OUTPUT, made);
    printer_prepare(self->printer, class);
    return made;
}

static uint64_t number_at(const model_path *path, const ctfconv_event *event)
{
    return path->type ? model_follow(path, event)->bits : 0;
}

/* A stream without CPUs counts as one. */
static processor *find_processor(perfetto_timeline *self, const kind *known,
                                 const ctfconv_event *event)
{
    const ctfconv_stream *stream = event->packet->stream;
    recent *last = &self->streams[stream->number];
    uint64_t cpu = number_at(&known->cpu, event);
    if (G_LIKELY(last->processor && last->cpu == cpu))
        return last->processor;
    g_autofree char *place =
        known->cpu.type ? g_strdup_printf("CPU %" PRIu64, cpu) : g_strdup(stream->name);
    g_autofree char *name = self->setup->traces->len > 1
                                ? g_strdup_printf("%s of %s", place, stream->class->trace->path)
                                : g_strdup(place);
    if (!(last->processor = g_hash_table_lookup(self->processors, name))) {
        last->processor = ctfconv_arena_new0(self->arena, processor, 1);
        last->processor->name = ctfconv_arena_string(self->arena, name);
        g_hash_table_insert(self->processors, (void *)last->processor->name, last->processor);
    }
    last->cpu = cpu;
    return last->processor;
}

static bool is_thread(uint64_t id)
{
    return id > 0 && id <= INT32_MAX;
}

static perfetto_track *find_track(perfetto_timeline *self, const kind *known,
                                  const ctfconv_event *event)
{
    recent *last = &self->streams[event->packet->stream->number];
    uint64_t id = number_at(&known->thread, event);
    if (!is_thread(id)) {
        processor *on = find_processor(self, known, event);
        if (on->running && !known->thread.type)
            return on->running;
        return on->idle ?: (on->idle = perfetto_named_track(self->tracks, on->name, self->to));
    }
    if (last->thread != id) {
        uint64_t process = number_at(&known->process, event);
        perfetto_thread thread = {(uint32_t)id, is_thread(process) ? (uint32_t)process : 0,
                                  known->thread_name.type ? model_follow(&known->thread_name, event)
                                                          : NULL};
        last->thread = id;
        last->thread_track = perfetto_thread_track(self->tracks, thread, self->to);
    }
    return last->thread_track;
}

static void note_switch(perfetto_timeline *self, const kind *known, const ctfconv_event *event)
{
    uint64_t id = number_at(&known->next_thread, event);
    perfetto_thread next = {(uint32_t)id, .name = model_follow(&known->next_name, event)};
    /* Events that name their own thread also know its process. */
    if (!known->thread.type)
        find_processor(self, known, event)->running =
            is_thread(id) ? perfetto_thread_track(self->tracks, next, self->to) : NULL;
}

/* Ends slices that no event ends. */
static void end_down_to(perfetto_timeline *self, perfetto_track *track, unsigned depth,
                        int64_t time)
{
    for (; track->depth > depth; track->depth--) {
        size_t packet = proto_open_packet(self->to, 0);
        proto_number(self->to, PACKET_TIME, (uint64_t)(track->latest = time));
        size_t event = proto_open(self->to, PACKET_EVENT);
        proto_number(self->to, EVENT_TRACK, track->uuid);
        proto_number(self->to, EVENT_TYPE, EVENT_ENDS);
        proto_close(self->to, event);
        proto_close(self->to, packet);
    }
}

static perfetto_form begin_slice(perfetto_timeline *self, perfetto_track *track, const kind *known,
                                 int64_t time)
{
    /* Some system calls have no exit, but none is within another. */
    for (unsigned i = 0; known->role.begins->is_system_call && i < track->depth; i++) {
        if (track->open[i].pair->is_system_call)
            end_down_to(self, track, i, time);
    }
    if (track->depth == PERFETTO_MOST_DEPTH) {
        track->too_deep++;
        return FORM_INSTANT;
    }
    track->open = ctfconv_arena_widen(self->arena, track->open, &track->room,
                                      (track->depth + 1) * sizeof *track->open);
    track->open[track->depth++] = (perfetto_slice){known->role.begins, known};
    return FORM_BEGIN;
}

static perfetto_form choose_ending(kind *known, const kind *opener)
{
    if (known->last_opener == opener)
        return known->ending;
    known->last_opener = opener;
    return known->ending =
               perfetto_would_replace(known->class, opener->class) ? FORM_END_RENAMED : FORM_END;
}

/* Slices must nest, so those within the one that ends, whose own ends were lost, end with it. */
static perfetto_form end_slice(perfetto_timeline *self, perfetto_track *track, kind *known,
                               int64_t time)
{
    unsigned depth = track->too_deep ? 0 : track->depth;
    track->too_deep -= track->too_deep > 0;
    while (depth > 0 && track->open[depth - 1].pair != known->role.ends)
        depth--;
    if (depth == 0)
        return FORM_INSTANT;
    /* An event that also begins a slice goes to that one. */
    end_down_to(self, track, depth - (known->role.begins != NULL), time);
    return known->role.begins ? FORM_INSTANT
                              : choose_ending(known, track->open[--track->depth].opener);
}

static void place_event(perfetto_timeline *self, const ctfconv_event *event, int64_t time,
                        ctfconv_slot *notes)
{
    kind *known = ctfconv_event_class_memo(event->class, CTFCONV_MEMO_OUTPUT)
                      ?: make_kind(self, event->class);
    notes[NOTE_TIME].bits = (uint64_t)time;
    if (G_UNLIKELY(known->next_thread.type)) {
        notes[NOTE_TRACK].bits = number_at(&known->cpu, event);
        note_switch(self, known, event);
        return;
    }
    perfetto_track *track = find_track(self, known, event);
    const perfetto_pair *pair = known->role.ends ?: known->role.begins;
    perfetto_form form = FORM_INSTANT;
    if (pair) {
        perfetto_track *parent = track;
        track = pair->lane ? perfetto_lane(self->tracks, parent, pair, self->to) : parent;
        /* Perfetto sorts by time, which must not undo the pairing. */
        time = MAX(time, track->latest);
        if (known->role.ends)
            form = end_slice(self, track, known, time);
        if (form == FORM_INSTANT && (pair = known->role.begins)) {
            track = pair->lane ? perfetto_lane(self->tracks, parent, pair, self->to) : parent;
            form = begin_slice(self, track, known, time);
        }
        if (form != FORM_INSTANT)
            notes[NOTE_TIME].bits = (uint64_t)(track->latest = MAX(time, track->latest));
    }
    notes[NOTE_TRACK].bits = track->uuid;
    notes[NOTE_FORM].bits = form;
}

/* Perfetto has no negative times, so a trace that starts with one is moved to start at 0. */
void perfetto_prepare(void *data, ctfconv_chunk *chunk)
{
    perfetto_timeline *self = data;
    ctfconv_slot *notes = (void *)ctfconv_buffer_reserve(
        &chunk->prepared, chunk->event_count * NOTE_COUNT * sizeof *notes);
    self->to = &chunk->encoded;
    for (size_t i = 0; i < chunk->event_count; i++, notes += NOTE_COUNT) {
        int64_t time = chunk->events[i]->at.time;
        if (G_UNLIKELY(time == CTFCONV_NO_TIME))
            time = self->untimed += UNTIMED_STEP;
        else if (__builtin_sub_overflow(time, MIN(chunk->first.time, 0), &time))
            time = CTFCONV_LAST_TIME;
        place_event(self, chunk->events[i], MAX(time, 0), notes);
    }
}

void perfetto_encode(void *self, ctfconv_chunk *chunk)
{
    printer_encode_noted(((perfetto_timeline *)self)->printer, chunk, NOTE_COUNT);
}
