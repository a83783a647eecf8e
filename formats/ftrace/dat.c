/*
 * trace-cmd's file. Version 6 has its parts in a row. Version 7 has the same parts as sections,
 * which may be compressed, and a chain of lists of options that says where they are.
 */
#include "formats/ftrace/input.h"
#include "formats/ftrace/recording.h"

enum {
    OPTION_END = 0,
    OPTION_DATE = 1,
    OPTION_BUFFER = 3,
    OPTION_CLOCK = 4,
    OPTION_UNAME = 5,
    OPTION_OFFSET = 7,
    OPTION_CPU_COUNT = 8,
    OPTION_GUEST_TIMING = 12,
    OPTION_TSC = 14,
    OPTION_FIRST_PART = 16,
    OPTION_LATENCY = 22,
};

enum { PART_COUNT = 6, LABEL_SIZE = 10, FORMAT_START = 512 };

#define LATENCY "this holds a latency tracer's text, not events; trace-cmd report prints it"

typedef struct {
    ftrace_recording *recording;
    ctfconv_file *file;
    bool has_sections, has_clock_option;
    uint64_t parts[PART_COUNT]; /* the offsets of their sections */
    GArray *buffers;            /* of io_range: the bodies of those options */
} container;

static io_cursor cursor_over(const container *self, io_range range, GError **error)
{
    return io_cursor_over(range, self->recording->layout.big_endian, error);
}

static io_cursor cursor_at(const container *self, uint64_t offset, GError **error)
{
    io_cursor at = cursor_over(self, (io_range){self->file, 0, self->file->size}, error);
    io_cursor_take(&at, offset);
    return at;
}

static io_range take_sized(io_cursor *at, size_t size_of_size)
{
    return io_cursor_take(at, io_cursor_number(at, size_of_size));
}

/* Passes over the bytes, if they are next. */
static bool accept(io_cursor *at, const char *bytes, size_t size)
{
    size_t found = size;
    const uint8_t *next = io_cursor_peek(at, &found);
    return found == size && memcmp(next, bytes, size) == 0 && io_cursor_take(at, size).file;
}

static io_range take_labelled(io_cursor *at, const char *label)
{
    if (!accept(at, label, strlen(label) + 1))
        io_cursor_fail(at, "\"%s\" should be here", label);
    return take_sized(at, 8);
}

static void read_headers(ftrace_recording *self, io_cursor *at)
{
    io_range page = take_labelled(at, "header_page"), event = take_labelled(at, "header_event");
    if (io_cursor_is_good(at))
        ftrace_read_headers(self, page, event, at->error);
}

static void read_formats(ftrace_recording *self, io_cursor *at, const char *system)
{
    for (uint64_t left = io_cursor_number(at, 4); left > 0 && io_cursor_is_good(at); left--) {
        uint64_t size = io_cursor_number(at, 8);
        size_t start_size = (size_t)MIN(size, FORMAT_START);
        const char *start = (const char *)io_cursor_peek(at, &start_size);
        io_range text = io_cursor_take(at, size);
        if (text.size)
            ftrace_add_format(self, system, text, start, start_size);
    }
}

static void read_own_formats(ftrace_recording *self, io_cursor *at)
{
    read_formats(self, at, "ftrace");
}

static void read_systems(ftrace_recording *self, io_cursor *at)
{
    for (uint64_t left = io_cursor_number(at, 4); left > 0 && io_cursor_is_good(at); left--)
        read_formats(self, at, io_cursor_string(at, self->arena));
}

static void read_kallsyms(ftrace_recording *self, io_cursor *at)
{
    self->kallsyms = take_sized(at, 4);
}

static void read_printk_formats(ftrace_recording *self, io_cursor *at)
{
    self->printk_formats = take_sized(at, 4);
}

static void read_tasks(ftrace_recording *self, io_cursor *at)
{
    self->tasks = take_sized(at, 8);
}

static void (*const part_readers[PART_COUNT])(ftrace_recording *, io_cursor *) = {
    read_headers, read_own_formats, read_systems, read_kallsyms, read_printk_formats, read_tasks,
};

static unsigned read_cpu_number(io_cursor *at)
{
    uint64_t number = io_cursor_number(at, 4);
    return number < FTRACE_MOST_CPUS ||
                   io_cursor_fail(at, "more CPUs than the limit of %d", FTRACE_MOST_CPUS - 1)
               ? (unsigned)number
               : 0;
}

static void add_offset(ftrace_recording *self, io_cursor *at, int64_t unit)
{
    int64_t amount = g_ascii_strtoll(io_cursor_string(at, self->arena), NULL, 0);
    if (__builtin_mul_overflow(amount, unit, &amount) ||
        __builtin_add_overflow(amount, self->timing.offset, &amount))
        io_cursor_fail(at, "this offset of the times is out of range");
    else
        self->timing.offset = amount;
}

static void read_tsc(ftrace_timing *timing, io_cursor *at)
{
    uint32_t multiplier = (uint32_t)io_cursor_number(at, 4),
             shift = (uint32_t)io_cursor_number(at, 4);
    if (shift <= 32 || io_cursor_fail(at, "this shift of the times is out of range")) {
        timing->multiplier = multiplier;
        timing->shift = shift;
    }
}

/* An option that is damaged spoils no other. */
static void read_option(container *self, uint64_t id, io_range body)
{
    ftrace_recording *recording = self->recording;
    GError *error = NULL;
    io_cursor at = cursor_over(self, body, &error);
    if (id == OPTION_DATE || id == OPTION_OFFSET)
        add_offset(recording, &at, id == OPTION_DATE ? 1000 : 1);
    else if (id == OPTION_BUFFER)
        g_array_append_val(self->buffers, body);
    else if (id == OPTION_CLOCK)
        ftrace_choose_clock(recording, body);
    else if (id == OPTION_UNAME)
        recording->uname = io_cursor_string(&at, recording->arena);
    else if (id == OPTION_CPU_COUNT)
        recording->cpu_count = read_cpu_number(&at) ?: recording->cpu_count;
    else if (id == OPTION_GUEST_TIMING)
        ftrace_read_guest_timing(&recording->timing, recording->arena, &at);
    else if (id == OPTION_TSC)
        read_tsc(&recording->timing, &at);
    else if (id == OPTION_LATENCY)
        io_cursor_fail(&at, LATENCY);
    else if (id - OPTION_FIRST_PART < PART_COUNT)
        self->parts[id - OPTION_FIRST_PART] = io_cursor_number(&at, 8);
    recording->timing.has_date |= id == OPTION_DATE;
    self->has_clock_option |= id == OPTION_CLOCK;
    ftrace_survive(recording, &error);
}

/* Stops after the id of the end. */
static void read_options(container *self, io_cursor *at)
{
    for (uint64_t id; (id = io_cursor_number(at, 2)) != OPTION_END;) {
        io_range body = take_sized(at, 4);
        if (body.file)
            read_option(self, id, body);
    }
}

static void read_cpu(container *self, io_cursor *at, ftrace_cpu cpu)
{
    cpu.data.file = self->file;
    cpu.data.offset = io_cursor_number(at, 8);
    cpu.data.size = io_cursor_number(at, 8);
    if (cpu.data.offset > INT64_MAX || cpu.data.size > INT64_MAX)
        io_cursor_fail(at, "the place of CPU %u's pages is out of range", cpu.number);
    /* A count of the blocks comes first, which the size leaves out. */
    cpu.data.offset += cpu.is_compressed ? 4 : 0;
    if (io_cursor_is_good(at))
        ftrace_add_cpu(self->recording, cpu);
}

static void read_cpu_table(container *self, io_cursor *at, const char *instance)
{
    if (!accept(at, "flyrecord", LABEL_SIZE))
        io_cursor_fail(at, "%s",
                       accept(at, "latency  ", LABEL_SIZE) ? LATENCY
                                                           : "the table of CPUs should be here");
    for (unsigned i = 0; i < self->recording->cpu_count && io_cursor_is_good(at); i++)
        read_cpu(self, at, (ftrace_cpu){instance, i});
}

/* Passes over a section's header, and says whether its body is compressed. */
static bool enter_section(const container *self, io_cursor *at, uint64_t id)
{
    if (io_cursor_number(at, 2) != id)
        io_cursor_fail(at, "no section of the expected kind starts here");
    bool is_compressed = io_cursor_number(at, 2) & 1;
    io_cursor_take(at, 4 + 8); /* its name and its size */
    return is_compressed &&
           (self->recording->codec ||
            io_cursor_fail(at, "this section is compressed, and the file says that none is"));
}

static io_cursor open_section(const container *self, uint64_t offset, uint64_t id, GError **error)
{
    io_cursor at = cursor_at(self, offset, error);
    ctfconv_file *plain =
        enter_section(self, &at, id) ? ftrace_unpack_block(self->recording, &at) : NULL;
    if (!plain)
        return at;
    ctfconv_arena_adopt(self->recording->arena, plain, (GDestroyNotify)io_file_free_memory);
    return cursor_over(self, (io_range){plain, 0, plain->size}, error);
}

static void read_buffer(container *self, io_cursor *at)
{
    ftrace_recording *recording = self->recording;
    io_cursor data = cursor_at(self, io_cursor_number(at, 8), at->error);
    ftrace_cpu cpu = {.instance = io_cursor_string(at, recording->arena)};
    recording->longest_instance = MAX(recording->longest_instance, strlen(cpu.instance));
    if (!self->has_sections) {
        read_cpu_table(self, &data, cpu.instance);
        return;
    }

    const char *clock = io_cursor_string(at, recording->arena);
    if (recording->clock && !g_str_equal(clock, recording->clock) && *cpu.instance)
        ctfconv_notify(recording->notices, CTFCONV_NOTICE_WARNING,
                       "%s: the instance %s has the clock %s, but is merged as if it were %s",
                       recording->path, cpu.instance, clock, recording->clock);
    recording->clock = recording->clock ?: clock;
    cpu.is_compressed = enter_section(self, &data, OPTION_BUFFER);
    cpu.page_size = (size_t)io_cursor_number(at, 4);
    if (!ftrace_is_page_size(cpu.page_size))
        io_cursor_fail(at, "%zu is no size of a page", cpu.page_size);
    for (unsigned left = read_cpu_number(at); left > 0 && io_cursor_is_good(at); left--) {
        cpu.number = read_cpu_number(at);
        read_cpu(self, at, cpu);
    }
}

static bool read_row(container *self, io_cursor *at)
{
    for (size_t i = 0; i < PART_COUNT; i++)
        part_readers[i](self->recording, at);
    self->recording->cpu_count = read_cpu_number(at);
    if (accept(at, "options  ", LABEL_SIZE))
        read_options(self, at);
    read_cpu_table(self, at, "");
    if (!io_cursor_is_good(at))
        return false;
    /* Some releases announce the clock and leave it out. */
    if (self->has_clock_option)
        ftrace_choose_clock(self->recording, take_sized(at, 8));
    g_clear_error(at->error);
    return true;
}

static bool read_sections(container *self, io_cursor *at)
{
    ftrace_recording *recording = self->recording;
    const char *method = io_cursor_string(at, recording->arena);
    recording->codec = g_str_equal(method, "zstd")   ? IO_ZSTD
                       : g_str_equal(method, "zlib") ? IO_GZIP
                                                     : IO_PLAIN;
    if (!recording->codec && !g_str_equal(method, "none"))
        return io_cursor_fail(at, "the compression \"%s\" is not none, zstd or zlib", method);
    io_cursor_string(at, recording->arena); /* its version */

    for (uint64_t next = io_cursor_number(at, 8), last = 0; next > last;) {
        io_cursor list = open_section(self, last = next, OPTION_END, at->error);
        read_options(self, &list);
        io_cursor_take(&list, 4);
        next = io_cursor_number(&list, 8);
    }
    if (self->buffers->len == 0) {
        return io_cursor_fail(at, "this lists no buffer of events");
    }

    for (size_t i = 0; i < PART_COUNT; i++) {
        ftrace_survive(recording, at->error);
        if (!self->parts[i] && i > 0)
            continue;
        io_cursor part = open_section(self, self->parts[i], OPTION_FIRST_PART + i, at->error);
        part_readers[i](recording, &part);
        if (!recording->layout.page_size)
            return false;
    }
    ftrace_survive(recording, at->error);
    return true;
}

static bool read_container(container *self, GError **error)
{
    ftrace_recording *recording = self->recording;
    io_cursor at = cursor_at(self, 0, error);
    if (!accept(&at, FTRACE_MAGIC, strlen(FTRACE_MAGIC)))
        return io_cursor_fail(&at, "this is not a trace.dat file");
    const char *version = io_cursor_string(&at, recording->arena);
    self->has_sections = g_str_equal(version, "7");
    if (!self->has_sections && !g_str_equal(version, "6"))
        return io_cursor_fail(&at, "its version is \"%s\", not 6 or 7", version);
    at.big_endian = recording->layout.big_endian = io_cursor_number(&at, 1);
    io_cursor_take(&at, 1 + 4); /* user space's sizes of a long and of a page */
    if (!(self->has_sections ? read_sections : read_row)(self, &at))
        return false;

    for (guint i = 0; i < self->buffers->len; i++) {
        at = cursor_over(self, g_array_index(self->buffers, io_range, i), error);
        read_buffer(self, &at);
        ftrace_survive(recording, error);
    }
    return true;
}

bool ftrace_read_dat(ftrace_recording *self, ctfconv_file *file, GError **error)
{
    g_autoptr(GArray) buffers = g_array_new(false, false, sizeof(io_range));
    GError *failure = NULL;
    if (read_container(&(container){self, file, .buffers = buffers}, &failure))
        return true;
    g_propagate_error(error, failure);
    return false;
}
