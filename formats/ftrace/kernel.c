/* The tables of names. */
#include "formats/ftrace/kernel.h"

#include "formats/ftrace/kind.h"

static symbols_table *load_table(const ftrace_recording *recording, io_range text,
                                 symbols_syntax syntax)
{
    GError *error = NULL;
    symbols_table *table = symbols_table_new(ftrace_load_text(recording, text, &error), syntax);
    ftrace_survive(recording, &error);
    return ctfconv_arena_adopt(recording->arena, table, (GDestroyNotify)symbols_table_free);
}

static const void *make_template(void *self, ctfconv_arena *arena, uint64_t address)
{
    symbol found;
    if (!ftrace_find_string(self, address, &found))
        return NULL;
    g_autofree char *format = symbols_unescape(found.text, found.length);
    return printf_split(arena, format);
}

static void clear_kernel(void *data)
{
    ftrace_kernel *self = data;
    g_clear_pointer(&self->functions, symbols_table_free);
    pthread_mutex_destroy(&self->lock);
}

ftrace_kernel *ftrace_kernel_new(const ftrace_recording *recording,
                                 ctfconv_stream_class *stream_class)
{
    ftrace_kernel *self = ctfconv_arena_new0(recording->arena, ftrace_kernel, 1);
    self->recording = recording;
    self->layout = recording->layout;
    self->stream_class = stream_class;
    self->tasks = load_table(recording, recording->tasks, SYMBOLS_TASKS);
    self->printk_formats = load_table(recording, recording->printk_formats, SYMBOLS_FORMATS);
    self->kinds = symbols_cache_new(recording->arena, ftrace_make_kind, self);
    self->templates = symbols_cache_new(recording->arena, make_template, self);
    pthread_mutex_init(&self->lock, NULL);
    return ctfconv_arena_adopt(recording->arena, self, clear_kernel);
}

symbols_table *ftrace_functions(ftrace_kernel *self)
{
    if (G_UNLIKELY(!__atomic_load_n(&self->functions, __ATOMIC_ACQUIRE))) {
        pthread_mutex_lock(&self->lock);
        if (!self->functions) {
            char *text = ftrace_load_text(self->recording, self->recording->kallsyms, NULL);
            __atomic_store_n(&self->functions, symbols_table_new(text, SYMBOLS_KALLSYMS),
                             __ATOMIC_RELEASE);
        }
        pthread_mutex_unlock(&self->lock);
    }
    return self->functions;
}

void ftrace_append_function(ftrace_kernel *self, ctfconv_buffer *to, uint64_t address,
                            bool has_offset, escape_style escape)
{
    const symbol *function = symbols_around(ftrace_functions(self), address);
    if (function)
        printf_append_escaped(to, function->text, function->length, escape);
    if (!function || has_offset)
        printf_append_hex(to, function ? "+0x" : "0x", address - (function ? function->number : 0));
}

const symbol *ftrace_task(const ftrace_kernel *self, uint64_t pid)
{
    static const char idle_name[8 + CTFCONV_PADDING] = "<idle>",
                                    no_name[8 + CTFCONV_PADDING] = "<...>";
    static const symbol idle = {0, idle_name, 6}, unknown = {0, no_name, 5};
    return pid == 0 ? &idle : symbols_at(self->tasks, pid) ?: &unknown;
}

bool ftrace_find_string(const ftrace_kernel *self, uint64_t address, symbol *found)
{
    const symbol *entry = symbols_at(self->printk_formats, address);
    if (entry) {
        *found = *entry;
        found->length -= g_str_has_suffix(entry->text, "\\n") ? 2 : 0;
    }
    return entry;
}
