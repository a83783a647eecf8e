/* What a trace.dat and a folder have in common. */
#include "formats/ftrace/recording.h"

#include "lib/io/text.h"

#include <inttypes.h>

char *ftrace_load_text(const ftrace_recording *self, io_range text, GError **error)
{
    return self->is_folder && text.file ? io_load_text(text.file, FTRACE_LARGEST_TEXT, error)
                                        : io_range_load(text, FTRACE_LARGEST_TEXT, error);
}

/* A property of a field in a format file, or 0. */
static uint64_t number_after(const char *text, const char *field, const char *property)
{
    const char *line = strstr(text, field), *found = line ? strstr(line, property) : NULL;
    return found ? g_ascii_strtoull(found + strlen(property), NULL, 10) : 0;
}

bool ftrace_read_headers(ftrace_recording *self, io_range page, io_range event, GError **error)
{
    g_autofree char *of_page = ftrace_load_text(self, page, error);
    g_autofree char *of_event = of_page ? ftrace_load_text(self, event, error) : NULL;
    if (!of_event)
        return false;
    if (strstr(of_event, "len") && !strstr(of_event, "type_len"))
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                            "%s: its entries have the layout of Linux 2.6.30 or older, which "
                            "ctfconv doesn't read",
                            self->path);

    uint64_t long_size = number_after(of_page, " commit;", "size:"),
             start = number_after(of_page, " data;", "offset:"),
             size = start + number_after(of_page, " data;", "size:");
    if ((long_size != 4 && long_size != 8) || start != 8 + long_size || !ftrace_is_page_size(size))
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                            "%s: offset %" PRIu64 ": this doesn't describe the header of a page",
                            page.file->path, page.offset);
    self->layout.long_size = (unsigned)long_size;
    self->layout.page_size = (size_t)size;
    return true;
}

void ftrace_add_format(ftrace_recording *self, const char *system, io_range text, const char *start,
                       size_t start_size)
{
    g_autofree char *head = g_strndup(start, start_size);
    uint64_t id = number_after(head, "name:", "ID:");
    if (id == 0 || id > UINT16_MAX) {
        ctfconv_notify_damage(self->notices, text.file->path, text.offset, text.size,
                              "this format has no id");
        return;
    }
    const char *name = strstr(head, "name:") + strlen("name:");
    name += strspn(name, " ");
    ftrace_format_file format = {
        system, ctfconv_arena_copy(self->arena, name, strcspn(name, "\r\n")), text};
    g_hash_table_insert(self->formats, GUINT_TO_POINTER(id),
                        ctfconv_arena_copy(self->arena, &format, sizeof format));
}

void ftrace_add_cpu(ftrace_recording *self, ftrace_cpu cpu)
{
    if (cpu.data.size)
        g_ptr_array_add(self->cpus, ctfconv_arena_copy(self->arena, &cpu, sizeof cpu));
}

void ftrace_choose_clock(ftrace_recording *self, io_range list)
{
    g_autofree char *text = ftrace_load_text(self, list, NULL);
    const char *chosen = text ? strchr(text, '[') : NULL;
    if (chosen)
        self->clock = ctfconv_arena_copy(self->arena, chosen + 1, strcspn(chosen + 1, "] \n"));
}

void ftrace_survive(const ftrace_recording *self, GError **error)
{
    if (*error)
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", (*error)->message);
    g_clear_error(error);
}

ctfconv_file *ftrace_unpack_block(const ftrace_recording *self, io_cursor *at)
{
    uint64_t start = at->offset, packed_size = io_cursor_number(at, 4),
             size = io_cursor_number(at, 4);
    io_range range = io_cursor_take(at, packed_size);
    if (!range.file)
        return NULL;

    g_autoptr(GByteArray) plain = g_byte_array_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_strdup_printf("%s: block at offset %" PRIu64, self->path, start);
    if (io_decompress_into(self->codec, range, plain, FTRACE_LARGEST_TEXT, &error) &&
        plain->len == size)
        return io_file_new_memory(name, g_steal_pointer(&plain));
    g_set_error(at->error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: %s", name,
                error ? error->message : "decompressed, it isn't of the size that it states");
    return NULL;
}
