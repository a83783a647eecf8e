/* Sorts a trace's files into streams. */
#include "formats/ctf/read/trace.h"

#include "formats/ctf/read/start.h"

#include "lib/io/text.h"
#include "lib/io/tree.h"

#include <inttypes.h>

typedef struct {
    ctf_trace *trace;
    const ctfconv_input_setup *setup;
    ctf_scanner *scanner;
    GPtrArray *notices;
} sorting;

/* Files that have the same ids, and times to order their packets by, are one stream. */
ctf_stream *ctf_trace_add_file(ctf_trace *trace, const ctf_cursor *first,
                               const ctfconv_input_setup *setup)
{
    const ctf_head *head = &first->head;
    bool has_id = ctf_head_has(head, CTF_ROLE_STREAM_ID);
    char *key = ctfconv_arena_printf(trace->layout->arena, "%" PRIu64 ":%" PRIu64,
                                     head->stream->class->id, head->stream_id);
    ctf_stream *stream = has_id && ctf_head_has(head, CTF_ROLE_CLOCK)
                             ? g_hash_table_lookup(trace->streams, key)
                             : NULL;
    if (stream) {
        ctf_stream_add_file(stream, trace->layout, first);
        return stream;
    }
    stream = ctf_stream_new(trace->layout, first, has_id ? head->stream_id : trace->unnumbered++);
    g_hash_table_insert(trace->streams, key, stream);
    g_ptr_array_add(setup->streams, stream);
    return stream;
}

static void open_file(sorting *self, ctfconv_file *file)
{
    ctf_cursor first = {.file = file};
    if (ctf_scanner_advance(self->scanner, &first, self->notices)) {
        ctf_choose_start(self->scanner, &first, self->notices);
        ctf_trace_add_file(self->trace, &first, self->setup);
    }
}

/* Where packets have no magic number, only decoding tells a stream from a README. */
bool ctf_is_stray_text(ctf_layout *layout, ctfconv_file *file)
{
    if (!io_file_is_text(file))
        return false;
    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(layout);
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    ctf_cursor first = {.file = file};
    return !ctf_scanner_advance(scanner, &first, notices) ||
           (!layout->role_sizes[CTF_ROLE_MAGIC] && !ctf_stream_is_sound(layout, &first));
}

static void open_folder(sorting *self, const ctfconv_source *folder)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = ctfconv_files_list(folder->files, folder->path, &error),
                         texts = g_ptr_array_new();
    if (!names)
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
    bool has_binary = false;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder->path, names->pdata[i], NULL);
        g_autoptr(GError) fault = NULL;
        if (g_str_equal(names->pdata[i], "metadata") || io_kind_of(folder->files, path) != IO_FILE)
            continue;
        ctfconv_file *file = ctfconv_files_add(folder->files, path, &fault);
        if (!file) {
            ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", fault->message);
        } else if (ctf_is_stray_text(self->trace->layout, file)) {
            g_ptr_array_add(texts, file);
        } else {
            has_binary |= file->size > 0;
            open_file(self, file);
        }
    }
    for (guint i = 0; i < texts->len; i++) {
        ctfconv_file *file = texts->pdata[i];
        if (has_binary)
            ctfconv_notify(self->notices, CTFCONV_NOTICE_WARNING,
                           "%s: this is text, not a stream, and is ignored", file->path);
        else
            open_file(self, file);
    }
}

/* As in babeltrace2: the host, then the path below the argument. */
void ctf_name_trace(const ctf_layout *layout, const char *path, const char *below)
{
    const char *host = ctfconv_trace_get_text(layout->trace, "hostname");
    layout->trace->name = ctfconv_arena_printf(layout->arena, "%s%s%s", host ? host : "",
                                               host && *below ? "/" : "", below);
    layout->trace->path = path;
}

/* Returns how many streams it found. */
static guint open_streams(ctf_trace *trace, const ctfconv_input_setup *setup, GPtrArray *notices)
{
    g_autoptr(ctf_scanner) scanner = ctf_scanner_new(trace->layout);
    sorting self = {trace, setup, scanner, notices};
    guint before = setup->streams->len;
    for (guint i = 0; i < trace->folders->len; i++)
        open_folder(&self, trace->folders->pdata[i]);
    return setup->streams->len - before;
}

/*
 * Tries again, now that the layout asks less. If that finds streams, its notices replace the old.
 */
static guint reopen_streams(ctf_trace *trace, const ctfconv_input_setup *setup, GPtrArray *notices,
                            const char *warning)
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

void ctf_trace_open(ctf_trace *trace, const ctfconv_input_setup *setup)
{
    ctf_layout *layout = trace->layout;
    const ctfconv_source *first = trace->folders->pdata[0];
    ctf_name_trace(layout, first->path, trace->folders->len == 1 ? first->below : "");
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
