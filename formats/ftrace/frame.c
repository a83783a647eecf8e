/* Each page, and each compressed block, can be read alone. So framing only counts them. */
#include "formats/ftrace/input.h"
#include "formats/ftrace/stream.h"
#include "lib/io/rotation.h"
#include "lib/model/batch.h"

enum { SPAN_BYTES = 256 << 10 };

static io_cursor cursor_at(const ftrace_stream *self, uint64_t offset, GError **error)
{
    return io_cursor_over((io_range){self->cpu->data.file, offset, self->end - offset},
                          self->layout.big_endian, error);
}

/* Where the page or block begins that is `count` after the one at `offset`, or else the end. */
static uint64_t advance(const ftrace_stream *self, uint64_t offset, uint64_t count)
{
    if (!self->cpu->is_compressed)
        return MIN(offset + count * self->layout.page_size, self->end);
    for (uint8_t size[4]; count > 0 && offset < self->end; count--) {
        bool is_read = ctfconv_file_read(self->cpu->data.file, offset, size, sizeof size, NULL);
        offset = is_read ? offset + 8 + load_32(size, self->layout.big_endian) : self->end;
    }
    return MIN(offset, self->end);
}

static bool date_page(const void *layout, const uint8_t *start, uint64_t *time)
{
    ftrace_page page;
    bool is_sound = ftrace_read_page(*(const ftrace_layout *)layout, start, &page);
    *time = page.time;
    return is_sound && page.end > page.start;
}

/* When a page or block begins; CTFCONV_NO_TIME if it is damaged. */
static int64_t time_at(const ftrace_stream *self, uint64_t offset)
{
    g_autoptr(GError) error = NULL;
    ctfconv_file *file = self->cpu->data.file, *unpacked = NULL;
    if (self->cpu->is_compressed) {
        io_cursor at = cursor_at(self, offset, &error);
        file = unpacked = ftrace_unpack_block(self->kernel->recording, &at);
        offset = 0;
    }
    uint8_t header[IO_PAGE_START];
    uint64_t time;
    ctfconv_instant start;
    bool is_known = file && ctfconv_file_read(file, offset, header, sizeof header, NULL) &&
                    date_page(&self->layout, header, &time) && ftrace_instant(self, time, &start);
    g_clear_pointer(&unpacked, io_file_free_memory);
    return is_known ? start.time : CTFCONV_NO_TIME;
}

/* The last page or block from `offset` on that begins before `time`. Strides double, then halve. */
static uint64_t find_last_before(const ftrace_stream *self, uint64_t offset, int64_t time)
{
    bool is_growing = true;
    for (uint64_t stride = 1; stride > 0; stride = is_growing ? 2 * stride : stride / 2) {
        uint64_t probe = advance(self, offset, stride);
        int64_t found = probe < self->end ? time_at(self, probe) : CTFCONV_NO_TIME;
        if (found != CTFCONV_NO_TIME && found < time)
            offset = probe;
        else
            is_growing = false;
    }
    return offset;
}

static void find_extent(ftrace_stream *self)
{
    self->has_begun = true;
    io_range data = self->cpu->data;
    uint64_t present = data.file->size - MIN(data.offset, data.file->size);
    self->is_cut = data.size > present;
    data.size = MIN(data.size, present);
    self->next = data.offset;
    self->end = data.offset + data.size;
    if (self->cpu->is_compressed)
        return;
    size_t page_size = self->layout.page_size;
    self->end = advance(self, self->next, (io_range_used(data) + page_size - 1) / page_size);
    data.size = self->end - data.offset;
    /* trace-cmd only ever has pages in the order that it read them. */
    if (self->kernel->recording->is_folder)
        self->next = io_find_oldest_page(data, page_size, date_page, &self->layout);
    self->newer = (io_range){data.file, data.offset, self->next - data.offset};
}

static void narrow_extent(ftrace_stream *self, ctfconv_period wanted)
{
    self->narrowed = wanted;
    if (wanted.begin > INT64_MIN)
        self->next = find_last_before(self, self->next, wanted.begin);
    if (wanted.end < INT64_MAX) {
        uint64_t end = advance(self, find_last_before(self, self->next, wanted.end + 1), 1);
        self->is_cut &= end == self->end;
        self->end = end;
    }
}

ctfconv_span *ftrace_frame(ctfconv_stream *stream, ctfconv_period wanted)
{
    ftrace_stream *self = (ftrace_stream *)stream;
    const ftrace_cpu *cpu = self->cpu;
    if (!self->has_begun)
        find_extent(self);
    if (wanted.begin != self->narrowed.begin || wanted.end != self->narrowed.end)
        narrow_extent(self, wanted);
    if (self->next == self->end && self->newer.size) {
        self->next = self->newer.offset;
        self->end = self->next + self->newer.size;
        self->newer.size = 0;
        narrow_extent(self, wanted);
    }
    if (self->next == self->end && !self->is_cut)
        return NULL;

    uint64_t start = self->next;
    self->next =
        advance(self, start, cpu->is_compressed ? 1 : MAX(SPAN_BYTES / self->layout.page_size, 1));
    ftrace_span *span = g_new(ftrace_span, 1);
    *span =
        (ftrace_span){.public.time = cpu->is_compressed ? CTFCONV_NO_TIME : time_at(self, start),
                      .stream = self,
                      .notices = ctfconv_notices_new(),
                      .pages = {cpu->data.file, start, self->next - start}};
    if (start == self->end) {
        uint64_t size = cpu->data.file->size;
        g_autofree char *cause =
            g_strdup_printf("the file ends before the pages of %s do", stream->name);
        ctfconv_notify_damage(span->notices, stream->path, size,
                              cpu->data.offset + cpu->data.size - MAX(size, cpu->data.offset),
                              cause);
        self->is_cut = false;
    }
    return &span->public;
}

void ftrace_free_span(ctfconv_span *span)
{
    ftrace_span *self = (ftrace_span *)span;
    g_ptr_array_unref(self->notices);
    g_clear_pointer(&self->unpacked, io_file_free_memory);
    g_free(self->message.data);
    g_free(self);
}

static void survey(ftrace_stream copy, int64_t time, ctfconv_period *period)
{
    for (ctfconv_span *span; (span = ftrace_frame(&copy.public, (ctfconv_period){time, time}));
         ftrace_free_span(span))
        batch_survey(ftrace_decode, span, period);
}

/* The first page and the last are read, through copies of the stream. */
bool ftrace_measure(ctfconv_stream *stream, ctfconv_period *period)
{
    *period = CTFCONV_NO_PERIOD;
    survey(*(const ftrace_stream *)stream, INT64_MIN, period);
    survey(*(const ftrace_stream *)stream, INT64_MAX, period);
    return true;
}
