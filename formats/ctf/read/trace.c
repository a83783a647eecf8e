/* Sorts a trace's files into streams. */
#include "formats/ctf/read/trace.h"

#include "formats/ctf/read/start.h"
#include "formats/ctf/read/stream.h"
#include "lib/io/text.h"
#include "lib/io/tree.h"

#include <inttypes.h>

typedef struct {
    ctf_layout *layout;
    const ctfconv_input_setup *setup;
    ctf_scanner *scanner;
    GPtrArray *notices;
    GHashTable *by_id; /* "CLASS:ID" -> ctf_stream */
    uint64_t unnumbered;
} sorting;

/* Files that have the same ids, and times to order their packets by, are one stream. */
static void add_file(sorting *self, const ctf_cursor *first)
{
    const ctf_head *head = &first->head;
    bool has_id = ctf_head_has(head, CTF_ROLE_STREAM_ID);
    g_autofree char *key =
        g_strdup_printf("%" PRIu64 ":%" PRIu64, head->stream->class->id, head->stream_id);
    ctf_stream *stream =
        has_id && ctf_head_has(head, CTF_ROLE_CLOCK) ? g_hash_table_lookup(self->by_id, key) : NULL;
    if (stream) {
        ctf_stream_add_file(stream, first);
        return;
    }
    stream = ctf_stream_new(self->layout, first, has_id ? head->stream_id : self->unnumbered++);
    g_hash_table_insert(self->by_id, g_steal_pointer(&key), stream);
    g_ptr_array_add(self->setup->streams, stream);
}

static void open_file(sorting *self, io_file *file)
{
    ctf_cursor first = {.file = file};
    if (ctf_scanner_advance(self->scanner, &first, self->notices)) {
        ctf_choose_start(self->scanner, &first, self->notices);
        add_file(self, &first);
    }
}

/* Where packets have no magic number, only decoding tells a stream from a README. */
static bool is_stream(const sorting *self, io_file *file)
{
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    ctf_cursor first = {.file = file};
    return ctf_scanner_advance(self->scanner, &first, notices) &&
           (self->layout->role_sizes[CTF_ROLE_MAGIC] || ctf_stream_is_sound(self->layout, &first));
}

static void open_folder(sorting *self, const ctfconv_source *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = io_list_folder(folder->files, folder->path, &error),
                         texts = g_ptr_array_new();
    if (!names)
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
    bool has_binary = false;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, names->pdata[i], NULL);
        g_autoptr(GError) fault = NULL;
        if (g_str_equal(names->pdata[i], "metadata") || io_kind_of(folder->files, path) != IO_FILE)
            continue;
        io_file *file = io_files_add(folder->files, path, &fault);
        if (!file) {
            ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", fault->message);
        } else if (io_file_is_text(file) && !is_stream(self, file)) {
            g_ptr_array_add(texts, file);
        } else {
            has_binary |= file->size > 0;
            open_file(self, file);
        }
    }
    for (guint i = 0; i < texts->len; i++) {
        io_file *file = texts->pdata[i];
        if (has_binary)
            ctfconv_notify(self->notices, CTFCONV_NOTICE_WARNING,
                           "%s: this is text, not a stream, and is ignored", file->path);
        else
            open_file(self, file);
    }
}

/* As in babeltrace2: the host, then the path below the argument if there is only one. */
static void name_trace(const ctf_trace *trace)
{
    ctfconv_trace *model = trace->layout->trace;
    const ctfconv_source *first = trace->folders->pdata[0];
    const char *host = ctfconv_trace_get_text(model, "hostname"),
               *below = trace->folders->len == 1 ? first->below : "";
    model->name = ctfconv_arena_printf(trace->layout->arena, "%s%s%s", host ? host : "",
                                       host && *below ? "/" : "", below);
    model->path = first->path;
}

/* Returns how many streams it found. */
static guint open_streams(const ctf_trace *trace, const ctfconv_input_setup *setup,
                          GPtrArray *notices)
{
    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(trace->layout);
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    sorting self = {trace->layout, setup, scanner, notices, by_id};
    guint before = setup->streams->len;
    for (guint i = 0; i < trace->folders->len; i++)
        open_folder(&self, trace->folders->pdata[i]);
    return setup->streams->len - before;
}

/* Tries again, now that the layout asks less. If that finds streams, its notices replace the old.
 */
static guint reopen_streams(const ctf_trace *trace, const ctfconv_input_setup *setup,
                            GPtrArray *notices, const char *warning)
{
    g_autoptr(GPtrArray) newer = ctfconv_notices_new();
    guint count = open_streams(trace, setup, newer);
    if (count) {
        g_ptr_array_set_size(notices, 0);
        ctfconv_notices_move(notices, newer);
        ctfconv_notify(notices, CTFCONV_NOTICE_WARNING, "%s: %s", trace->layout->trace->path,
                       warning);
    }
    return count;
}

void ctf_trace_open(const ctf_trace *trace, const ctfconv_input_setup *setup)
{
    ctf_layout *layout = trace->layout;
    name_trace(trace);
    g_ptr_array_add(setup->traces, layout->trace);
    ctf_compile_layout(layout);

    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    guint count = open_streams(trace, setup, notices);
    /* Metadata that was generated again has a new UUID, and still describes the packets. */
    if (count == 0 && layout->has_uuid) {
        layout->has_uuid = false;
        count = reopen_streams(trace, setup, notices,
                               "no packet has the metadata's UUID; if that is another trace's "
                               "metadata, values may be wrong");
    }
    /* A tracer may copy the magic number as the four bytes that the specification prints. */
    if (count == 0 && layout->role_sizes[CTF_ROLE_MAGIC]) {
        layout->magic = GUINT32_SWAP_LE_BE(CTF_PACKET_MAGIC);
        count = reopen_streams(trace, setup, notices,
                               "every packet has its magic number reversed; if the metadata has "
                               "the wrong byte order, values are wrong");
    }
    ctfconv_notify(notices, CTFCONV_NOTICE_DETAIL, "%s: a CTF trace; streams: %u, folders: %u",
                   layout->trace->path, count, trace->folders->len);
    ctfconv_notices_move(setup->notices, notices);
}
