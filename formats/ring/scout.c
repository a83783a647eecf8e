/* The walk leaves marks in a queue, and a stretch lies between two marks. */
#include "formats/ring/scout.h"

#include "lib/io/rotation.h"

enum {
    WALK_BYTES = 64 << 10,
    MOST_MARKS_CONSULTED = 64, /* stamps and damage, in search of an intact interval */
};

typedef enum { MARK_PAUSE, MARK_STAMP, MARK_DAMAGE, MARK_END } mark_kind;

typedef struct {
    mark_kind kind;
    uint64_t offset, resumption; /* where the stretch before it ends, and the next one starts */
    uint64_t ticks;
    int64_t time; /* of a stamp */
    char *damage;
} mark;

struct ring_scout {
    ctfconv_file *file;
    ring_layout layout;
    uint64_t frequency;

    /* The walk. */
    uint64_t offset, end, ticks;
    uint64_t newer_end; /* if the pages are rotated, those before this offset come last */
    size_t window_size;
    GArray *marks;
    guint taken; /* how many of those have been passed */

    /* The stretches. */
    mark last;
    ring_rule rule;
    bool needs_rule;
    mark stamp;         /* the last one; its kind is MARK_PAUSE before the first */
    bool is_broken;     /* damage has come since */
    ring_rule interval; /* the last intact one; its period is 0 before the first */
};

static int64_t time_of_stamp(const uint8_t *at, const ring_entry *entry, bool big_endian)
{
    return (int64_t)load_64(at + 8, big_endian) * CTFCONV_SECOND + entry->data;
}

static bool date_page(const void *layout, const uint8_t *start, uint64_t *time)
{
    bool big_endian = ((const ring_layout *)layout)->big_endian;
    ring_entry entry = ring_read_entry(start, IO_PAGE_START, IO_PAGE_START, big_endian);
    bool is_stamp = entry.type == CTFCONV_RING_TIME_STAMP && !entry.fault;
    *time = is_stamp ? (uint64_t)time_of_stamp(start, &entry, big_endian) : 0;
    return is_stamp;
}

ring_scout *ring_scout_new(ctfconv_file *file, ring_layout layout, uint64_t frequency)
{
    size_t page_size = layout.page_size;
    uint64_t used = io_range_used((io_range){file, 0, file->size});
    ring_scout *self = g_new(ring_scout, 1);
    *self = (ring_scout){
        .file = file,
        .layout = layout,
        .frequency = frequency,
        .end = MIN((used + page_size - 1) / page_size * page_size, file->size),
        .window_size = MAX(WALK_BYTES / page_size, 1) * page_size,
        .marks = g_array_new(false, false, sizeof(mark)),
        .needs_rule = true,
    };
    self->offset =
        io_find_oldest_page((io_range){file, 0, self->end}, page_size, date_page, &layout);
    self->newer_end = self->last.resumption = self->offset;
    return self;
}

void ring_scout_free(ring_scout *self)
{
    for (guint i = self->taken; i < self->marks->len; i++)
        g_free(g_array_index(self->marks, mark, i).damage);
    g_array_unref(self->marks);
    g_free(self);
}

static void add_mark(ring_scout *self, mark_kind kind, uint64_t offset, uint64_t resumption,
                     int64_t time, char *damage)
{
    g_array_append_vals(self->marks, &(mark){kind, offset, resumption, self->ticks, time, damage},
                        1);
}

static void add_damage(ring_scout *self, uint64_t offset, uint64_t resumption, const char *cause)
{
    add_mark(self, MARK_DAMAGE, offset, resumption, 0, g_strdup(cause));
}

static void walk_page(ring_scout *self, const uint8_t *page, size_t size)
{
    bool big_endian = self->layout.big_endian;
    if (size == self->layout.page_size && io_is_all_zero(page, size)) {
        add_damage(self, self->offset, self->offset + size, "this page is blank");
        return;
    }
    ring_entry entry = {.type = CTFCONV_RING_END_OF_PAGE};
    for (size_t at = 0; at < size; at += entry.size) {
        entry = ring_read_entry(page + at, self->layout.page_size - at, size - at, big_endian);
        if (G_UNLIKELY(entry.fault)) {
            add_damage(self, self->offset + at, self->offset + size, entry.fault);
            return;
        }
        self->ticks += entry.ticks;
        if (G_UNLIKELY(entry.type == CTFCONV_RING_TIME_STAMP))
            add_mark(self, MARK_STAMP, self->offset + at, self->offset + at + entry.size,
                     time_of_stamp(page + at, &entry, big_endian), NULL);
    }
    if (size < self->layout.page_size && entry.type != CTFCONV_RING_END_OF_PAGE)
        add_damage(self, self->offset + size, self->offset + size, "the file ends inside a page");
}

/* Adds a mark at least. */
static void walk(ring_scout *self)
{
    size_t size = (size_t)MIN(self->window_size, self->end - self->offset);
    g_autofree uint8_t *window = g_malloc(size + CTFCONV_PADDING);
    g_autoptr(GError) error = NULL;
    memset(window + size, 0, CTFCONV_PADDING);
    if (!ctfconv_file_read(self->file, self->offset, window, size, &error)) {
        add_damage(self, self->offset, self->end, strrchr(error->message, ':') + 2);
        self->offset = self->end;
    }
    for (size_t done = 0, page_size; !error && done < size; done += page_size) {
        page_size = MIN(self->layout.page_size, size - done);
        walk_page(self, window + done, page_size);
        self->offset += page_size;
    }
    uint64_t reached = self->offset;
    if (reached == self->end && self->newer_end) {
        self->end = self->newer_end;
        self->offset = self->newer_end = 0;
    }
    add_mark(self, size ? MARK_PAUSE : MARK_END, reached, self->offset, 0, NULL);
}

/*
 * The next mark from the one that is `*ahead`, pauses aside. Moves past it, unless it is the end.
 */
static mark look_ahead(ring_scout *self, guint *ahead)
{
    for (;; ++*ahead) {
        if (self->taken + *ahead == self->marks->len)
            walk(self);
        mark found = g_array_index(self->marks, mark, self->taken + *ahead);
        if (found.kind != MARK_PAUSE) {
            *ahead += found.kind != MARK_END;
            return found;
        }
    }
}

static ring_rule interval_between(mark from, mark to)
{
    return (ring_rule){from.ticks, from.time, to.time - from.time, to.ticks - from.ticks};
}

/* The first stamp and the first intact interval that lie ahead, as far as there are any. */
static ring_rule find_ahead(ring_scout *self, mark *first_stamp)
{
    mark previous = {0};
    for (guint ahead = 0, count = 0; count < MOST_MARKS_CONSULTED && previous.kind != MARK_END;
         count++) {
        mark next = look_ahead(self, &ahead);
        if (next.kind == MARK_STAMP && first_stamp->kind != MARK_STAMP)
            *first_stamp = next;
        if (next.kind == MARK_STAMP && previous.kind == MARK_STAMP && next.ticks != previous.ticks)
            return interval_between(previous, next);
        previous = next;
    }
    return (ring_rule){0};
}

static ring_rule choose_rule(ring_scout *self)
{
    mark next = look_ahead(self, &(guint){0}), anchor = self->stamp;
    if (next.kind == MARK_STAMP && anchor.kind == MARK_STAMP && !self->is_broken &&
        next.ticks != anchor.ticks)
        return self->interval = interval_between(anchor, next);

    /* Where a stamp comes next, no tick between here and there is hidden. */
    bool counts_back = next.kind == MARK_STAMP && (anchor.kind != MARK_STAMP || self->is_broken);
    ring_rule rate = self->interval;
    if (counts_back || !rate.period) {
        anchor = counts_back ? next : anchor;
        ring_rule ahead = find_ahead(self, &anchor);
        rate = ahead.period ? ahead : rate;
    }
    if (self->frequency || !rate.period)
        rate = (ring_rule){.gain = CTFCONV_SECOND, .period = self->frequency ?: CTFCONV_SECOND};
    return (ring_rule){anchor.ticks, anchor.time, rate.gain, rate.period};
}

bool ring_scout_next(ring_scout *self, ring_stretch *stretch)
{
    if (self->last.kind == MARK_END)
        return false;
    if (self->needs_rule) {
        self->rule = choose_rule(self);
        self->rule.period = MIN(self->rule.period, INT64_MAX / 2);
        self->rule.slope = (double)self->rule.gain / (double)self->rule.period;
    }
    mark next = g_array_index(self->marks, mark, self->taken++);
    *stretch = (ring_stretch){self->last.resumption, next.offset,
                              self->last.ticks,      self->rule,
                              next.damage,           next.resumption - next.offset};
    self->last = next;
    self->needs_rule = next.kind != MARK_PAUSE;
    self->stamp = next.kind == MARK_STAMP ? next : self->stamp;
    self->is_broken = next.kind == MARK_DAMAGE || (self->is_broken && next.kind != MARK_STAMP);
    if (self->taken > self->marks->len / 2) {
        g_array_remove_range(self->marks, 0, self->taken);
        self->taken = 0;
    }
    return true;
}

/* The second page starts with the first stamp after an EndOfPage that isn't an earlier lap's. */
size_t ring_guess_page_size(ctfconv_file *file, ring_layout layout)
{
    size_t size = layout.page_size;
    bool big_endian = layout.big_endian;
    g_autofree uint8_t *bytes = g_malloc0(size + CTFCONV_PADDING);
    if (!ctfconv_file_read_up_to(file, 0, bytes, &size, NULL))
        return 0;
    int64_t latest = 0;
    bool has_ended = false;
    for (size_t at = 0; at < size;) {
        ring_entry entry = ring_read_entry(bytes + at, size - at, size - at, big_endian);
        bool is_stamp = entry.type == CTFCONV_RING_TIME_STAMP && !entry.fault;
        int64_t time = is_stamp ? time_of_stamp(bytes + at, &entry, big_endian) : latest;
        if ((at == 0 && !is_stamp) || (entry.fault && !has_ended))
            break;
        if (at > 0 && has_ended && is_stamp && time >= latest && file->size % at == 0)
            return at;
        latest = has_ended ? latest : time;
        has_ended |= entry.type == CTFCONV_RING_END_OF_PAGE;
        at += has_ended ? 8 : entry.size;
    }
    return 0;
}

/* A time stamp counts twice, since chance seldom puts its numbers in range. */
static size_t count_sound_entries(const uint8_t *bytes, size_t size, ring_layout layout)
{
    size_t count = 0;
    for (size_t at = 0, room; at < size;) {
        room = MIN(layout.page_size - at % layout.page_size, size - at);
        ring_entry entry = ring_read_entry(bytes + at, room, room, layout.big_endian);
        if (!entry.fault && entry.type != CTFCONV_RING_END_OF_PAGE)
            count += entry.type == CTFCONV_RING_TIME_STAMP ? 2 : 1;
        at += entry.fault ? room : entry.size;
    }
    return count;
}

/* Several pages are asked, so that damage to one can't decide it. */
bool ring_has_other_order(ctfconv_file *file, ring_layout layout)
{
    size_t size = (size_t)MIN(file->size, MAX(3 * layout.page_size, 32 << 10));
    g_autofree uint8_t *bytes = g_malloc0(size + CTFCONV_PADDING);
    return ctfconv_file_read(file, 0, bytes, size, NULL) &&
           count_sound_entries(bytes, size, (ring_layout){!layout.big_endian, layout.page_size}) >
               count_sound_entries(bytes, size, layout) + 1;
}
