/* A copy of tracefs, in which each CPU's trace_pipe_raw holds the pages that were read from it. */
#include "formats/ftrace/input.h"
#include "formats/ftrace/recording.h"
#include "lib/io/tree.h"

enum { FORMAT_START = 512, PAGES_CONSULTED = 16 };

/* The whole of a file, or nothing if there is none. */
static io_range find(const ftrace_recording *self, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GError *error = NULL;
    ctfconv_file *file = io_kind_of(self->files, path) == IO_FILE
                             ? ctfconv_files_add(self->files, path, &error)
                             : NULL;
    ftrace_survive(self, &error);
    return (io_range){file, 0, file ? file->size : 0};
}

/* The paths of the folders in one. They live as long as the recording. */
static GPtrArray *list_folders(const ftrace_recording *self, const char *parent, const char *name)
{
    g_autofree char *folder = g_build_filename(parent, name, NULL);
    GError *error = NULL;
    g_autoptr(GPtrArray) names = io_kind_of(self->files, folder) == IO_FOLDER
                                     ? ctfconv_files_list(self->files, folder, &error)
                                     : NULL;
    ftrace_survive(self, &error);
    GPtrArray *paths = ctfconv_arena_list(self->arena);
    for (guint i = 0; names && i < names->len; i++) {
        char *path = ctfconv_arena_printf(self->arena, "%s/%s", folder, (char *)names->pdata[i]);
        if (io_kind_of(self->files, path) == IO_FOLDER)
            g_ptr_array_add(paths, path);
    }
    return paths;
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') + 1;
}

static void find_formats(ftrace_recording *self, const char *system)
{
    const GPtrArray *events = list_folders(self, system, NULL);
    for (guint i = 0; i < events->len; i++) {
        io_range text = find(self, events->pdata[i], "format");
        char start[FORMAT_START];
        size_t size = sizeof start;
        GError *error = NULL;
        if (text.size && ctfconv_file_read_up_to(text.file, 0, start, &size, &error))
            ftrace_add_format(self, last_part(system), text, start, size);
        ftrace_survive(self, &error);
    }
}

static void find_cpus(ftrace_recording *self, const char *buffer, const char *instance)
{
    const GPtrArray *cpus = list_folders(self, buffer, "per_cpu");
    for (guint i = 0; i < cpus->len; i++) {
        const char *name = last_part(cpus->pdata[i]);
        guint64 number;
        if (!g_str_has_prefix(name, "cpu") ||
            !g_ascii_string_to_unsigned(name + 3, 10, 0, FTRACE_MOST_CPUS - 1, &number, NULL))
            continue;
        io_range data = find(self, cpus->pdata[i], "trace_pipe_raw");
        ftrace_add_cpu(self, (ftrace_cpu){instance, (unsigned)number, data});
        self->cpu_count = MAX(self->cpu_count, (unsigned)number + 1);
        if (data.size)
            self->longest_instance = MAX(self->longest_instance, strlen(instance));
    }
}

/* Nothing states the byte order, but few headers of pages make sense in the wrong one. */
static unsigned count_sound_pages(const ftrace_recording *self, bool big_endian)
{
    ftrace_layout layout = self->layout;
    layout.big_endian = big_endian;
    unsigned count = 0;
    for (guint i = 0; i < self->cpus->len; i++) {
        ctfconv_file *file = ((const ftrace_cpu *)self->cpus->pdata[i])->data.file;
        uint8_t header[16];
        ftrace_page page;
        for (size_t n = 0; n < PAGES_CONSULTED && ctfconv_file_read(file, n * layout.page_size,
                                                                    header, sizeof header, NULL);
             n++)
            count += ftrace_read_page(layout, header, &page);
    }
    return count;
}

bool ftrace_read_folder(ftrace_recording *self, GError **error)
{
    self->is_folder = true;
    io_range header = find(self, self->path, FTRACE_HEADER_PAGE);
    if (!header.size)
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: %s is %s", self->path,
                            FTRACE_HEADER_PAGE,
                            header.file ? "empty; copy the files of tracefs with cat" : "missing");
    if (!ftrace_read_headers(self, header, find(self, self->path, "events/header_event"), error))
        return false;

    const GPtrArray *systems = list_folders(self, self->path, "events");
    for (guint i = 0; i < systems->len; i++)
        find_formats(self, systems->pdata[i]);
    self->kallsyms = find(self, self->path, "kallsyms");
    self->printk_formats = find(self, self->path, "printk_formats");
    self->tasks = find(self, self->path, "saved_cmdlines");
    ftrace_choose_clock(self, find(self, self->path, "trace_clock"));

    find_cpus(self, self->path, "");
    const GPtrArray *instances = list_folders(self, self->path, "instances");
    for (guint i = 0; i < instances->len; i++)
        find_cpus(self, instances->pdata[i], last_part(instances->pdata[i]));
    self->layout.big_endian = count_sound_pages(self, true) > count_sound_pages(self, false);
    return self->cpu_count ||
           ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: per_cpu/cpu0/trace_pipe_raw is missing",
                        self->path);
}
