/* What is half written when the user asks to finish is left, since nothing is wrong with it. */
#include "lib/io/inflow.h"

#include "lib/io/growth.h"

io_inflow io_inflow_new(ctfconv_arena *arena, ctfconv_stream *stream, ctfconv_file *file,
                        uint64_t offset)
{
    stream->size = file->size == CTFCONV_UNKNOWN_SIZE || io_file_may_grow(file) ? 0 : file->size;
    io_file_watch(file);
    return (io_inflow){
        stream, file,
        ctfconv_arena_adopt(arena, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref), offset,
        true};
}

uint8_t *io_inflow_take(io_inflow *self, size_t *size, GPtrArray *notices)
{
    /* What came before a lull is delivered now, not when enough has followed it. */
    self->is_pausing = self->is_idle && !self->is_pausing && io_file_may_grow(self->file);
    if (self->is_pausing)
        return NULL;
    size_t kept = self->rest->len;
    size_t wanted = self->has_ended ? 0
                                    : MAX(IO_INFLOW_SIZE - MIN(kept, IO_INFLOW_SIZE),
                                          kept * !self->has_advanced),
           count = wanted;
    g_autofree uint8_t *bytes = g_malloc(kept + wanted + CTFCONV_PADDING);
    if (kept)
        memcpy(bytes, self->rest->data, kept);

    g_autoptr(GError) error = NULL;
    if (wanted &&
        !io_file_read_arrived(self->file, self->offset + kept, bytes + kept, &count, &error)) {
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
        count = 0;
    }
    bool was_open = !self->has_ended, was_idle = self->is_idle;
    self->is_idle = count < wanted;
    self->has_ended |=
        self->is_idle && !io_file_may_grow(self->file) && !io_file_was_left(self->file);
    self->stream->is_awaited =
        self->file->size == CTFCONV_UNKNOWN_SIZE && io_file_may_grow(self->file);
    *size = kept + count;
    bool is_news =
        count > 0 || (was_open && self->has_ended) || (kept && (self->has_advanced || !was_idle));
    return is_news ? g_steal_pointer(&bytes) : NULL;
}

void io_inflow_give_back(io_inflow *self, const uint8_t *bytes, size_t used, size_t size)
{
    self->has_advanced = used > 0;
    self->offset += used;
    g_byte_array_set_size(self->rest, 0);
    g_byte_array_append(self->rest, bytes + used, (guint)(size - used));
}
