/*
 * RFC 4180 tables, one for each kind of event. A chunk's events are sorted by table before they are
 * printed, so each table's rows are one run of bytes when they are committed.
 */
#include "formats/csv/columns.h"
#include "lib/io/folder.h"
#include "lib/io/names.h"
#include "lib/io/sink.h"
#include "lib/print/printer.h"

#define SUFFIX ".csv"

enum { FLUSH_SIZE = 256 << 10, HELD_BUDGET = 16 << 20 };

typedef struct {
    const char *name, *header;
    guint number;
    const char *path; /* NULL before its first row */
    ctfconv_buffer held;
} table;

typedef struct {
    ctfconv_arena *arena;
    const char *folder; /* NULL for one table, in the user's file */
    csv_style style;
    printer *printer;
    GHashTable *by_shape; /* name and header -> table; only compiling uses it */

    GPtrArray *begun; /* the tables that have rows */
    io_file_names file_names;
    size_t held_capacity;
} output;

/* Classes with the same name and columns, as those of two traces, share a table. */
static void compile(print_builder *builder, const ctfconv_event_class *class, const void *style)
{
    output *self = *(output *const *)style;
    ctfconv_arena *arena = print_builder_arena(builder);
    g_autofree char *header = csv_compile_row(builder, class, &self->style);
    print_add(builder, PRINT_NOTE_END, 0);

    const char *name = ctfconv_event_class_name(class);
    char *shape = ctfconv_arena_printf(arena, "%s%s", header, name);
    table *home = g_hash_table_lookup(self->by_shape, shape);
    if (!home) {
        table made = {name, ctfconv_arena_string(arena, header), g_hash_table_size(self->by_shape)};
        g_hash_table_insert(self->by_shape, shape,
                            home = ctfconv_arena_copy(arena, &made, sizeof made));
    }
    ctfconv_event_class_set_memo(class, CTFCONV_MEMO_OUTPUT, home);
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    csv_style style = {.escape = setup->is_terminal ? ESCAPE_CSV_TERMINAL : ESCAPE_CSV,
                       .guards = !ctfconv_settings_has(setup->settings, "allow-formulas")};
    if (!times_read_form(setup->settings, &style.time, error))
        return NULL;
    ctfconv_arena *arena = ctfconv_arena_new();
    output *self = ctfconv_arena_new0(arena, output, 1);
    *self =
        (output){arena,
                 setup->folder,
                 style,
                 ctfconv_arena_adopt(arena, printer_new(compile, &self, sizeof self), printer_free),
                 ctfconv_arena_names(arena),
                 ctfconv_arena_list(arena),
                 io_file_names_new(arena)};
    return self;
}

static void close_output(void *data)
{
    output *self = data;
    for (guint i = 0; i < self->begun->len; i++)
        g_free(((table *)self->begun->pdata[i])->held.data);
    ctfconv_arena_free(self->arena);
}

HOT table *table_of(const output *self, const ctfconv_event *event)
{
    if (G_UNLIKELY(!ctfconv_event_class_memo(event->class, CTFCONV_MEMO_OUTPUT)))
        printer_prepare(self->printer, event->class);
    return ctfconv_event_class_memo(event->class, CTFCONV_MEMO_OUTPUT);
}

/* The rows of one table in a chunk. */
typedef struct {
    table *table; /* NULL ends a list */
    size_t end;   /* counted in events, and once they are printed in bytes */
} run;

/* Tables come in the order of their first events, since their numbers depend on the threads. */
static GArray *sort_by_table(const output *self, ctfconv_chunk *chunk)
{
    GArray *runs = g_array_new(true, true, sizeof(run));
    g_autoptr(GArray) places = g_array_new(false, true, sizeof(guint)); /* in `runs`, from 1 */
    g_autofree guint *run_of = g_new(guint, chunk->event_count);
    for (size_t i = 0; i < chunk->event_count; i++) {
        table *home = table_of(self, chunk->events[i]);
        if (G_UNLIKELY(home->number >= places->len))
            g_array_set_size(places, 2 * home->number + 16);
        guint *place = &g_array_index(places, guint, home->number);
        if (G_UNLIKELY(!*place))
            *place = g_array_append_vals(runs, &(run){home}, 1)->len;
        g_array_index(runs, run, run_of[i] = *place - 1).end++;
    }
    run *first = (void *)runs->data;
    for (size_t i = 0, start = 0; i < runs->len; i++) {
        start += first[i].end;
        first[i].end = start - first[i].end;
    }
    g_autofree const ctfconv_event **unsorted =
        g_memdup2(chunk->events, chunk->event_count * sizeof *unsorted);
    for (size_t i = 0; i < chunk->event_count; i++)
        chunk->events[first[run_of[i]].end++] = unsorted[i];
    return runs;
}

/* It leaves the list of runs in the chunk's `prepared`. */
static void encode(void *data, ctfconv_chunk *chunk)
{
    const output *self = data;
    g_autoptr(GArray) runs = sort_by_table(self, chunk);
    const ctfconv_slot *ends =
        (void *)ctfconv_buffer_reserve(&chunk->prepared, chunk->event_count * sizeof *ends);
    printer_encode_noted(self->printer, chunk, 1);
    for (run *each = (void *)runs->data; each->table; each++)
        each->end = (size_t)ends[each->end - 1].bits;
    ctfconv_buffer_append(&chunk->prepared, runs->data, (runs->len + 1) * sizeof(run));
}

static bool flush(table *self, GError **error)
{
    bool is_written =
        self->held.length == 0 || io_append(self->path, self->held.data, self->held.length, error);
    self->held.length = 0;
    return is_written;
}

static bool flush_all(output *self, GError **error)
{
    for (guint i = 0; i < self->begun->len; i++) {
        table *each = self->begun->pdata[i];
        if (!flush(each, error))
            return false;
        g_free(each->held.data);
        each->held = (ctfconv_buffer){0};
    }
    self->held_capacity = 0;
    return true;
}

static bool begin_table(output *self, table *next, GError **error)
{
    if (!self->folder && self->begun->len > 0)
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                            "-o csv: %s and %s need a table each; name a folder with -w, or select "
                            "one with --event",
                            ((const table *)self->begun->pdata[0])->name, next->name);
    next->path = ctfconv_arena_printf(self->arena, "%s/%s" SUFFIX, self->folder ?: "",
                                      io_safe_name(next->name, self->file_names));
    g_ptr_array_add(self->begun, next);
    ctfconv_buffer_append(&next->held, next->header, strlen(next->header));
    return true;
}

static bool commit(void *data, ctfconv_chunk *chunk, GError **error)
{
    output *self = data;
    size_t start = 0;
    for (const run *each = (void *)chunk->prepared.data; each->table; start = each++->end) {
        table *to = each->table;
        size_t capacity = to->held.capacity;
        if (!to->path && !begin_table(self, to, error))
            return false;
        ctfconv_buffer_append(&to->held, chunk->encoded.data + start, each->end - start);
        self->held_capacity += to->held.capacity - capacity;
        if (to->held.length >= FLUSH_SIZE && self->folder && !flush(to, error))
            return false;
    }
    if (self->folder)
        return self->held_capacity < HELD_BUDGET || flush_all(self, error);
    if (self->begun->len) {
        table *only = self->begun->pdata[0];
        ctfconv_buffer spent = {chunk->encoded.data, 0, chunk->encoded.capacity};
        chunk->encoded = only->held;
        only->held = spent;
    }
    return true;
}

static bool finish(void *self, ctfconv_buffer *last G_GNUC_UNUSED, GError **error)
{
    return flush_all(self, error);
}

/* Other tables may be all that someone has of their data. */
static bool holds_only_our_tables(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *entry = g_build_filename(path, name, NULL);
        if (!g_str_has_prefix(name, IO_DRAFT_PREFIX) &&
            !(g_str_has_suffix(name, SUFFIX) && io_path_starts_with(entry, "ts,stream")))
            return false;
    }
    return folder;
}

static const ctfconv_option options[] = {
    TIMES_FORM_OPTION,
    {"allow-formulas", 0, NULL, "put no ' before a string that a spreadsheet would run"},
    {0},
};

const ctfconv_format csv_format = {
    .name = "csv",
    .summary = "a table for each kind of event",
    .output = &(const ctfconv_output){.options = options,
                                      .may_replace = holds_only_our_tables,
                                      .file_suffix = SUFFIX,
                                      .open = open_output,
                                      .close = close_output,
                                      .encode = encode,
                                      .commit = commit,
                                      .finish = finish},
};
