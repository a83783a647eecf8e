/* A plugin is only ever opened by its whole path, so no search can lead to the current folder. */
#include "lib/print/escape.h"

#include <ctfconv/plugin.h>
#include <gmodule.h>

static const ctfconv_format *find_named(const GPtrArray *formats, guint count, const char *name)
{
    for (guint i = 0; i < count; i++) {
        if (g_str_equal(((const ctfconv_format *)formats->pdata[i])->name, name))
            return formats->pdata[i];
    }
    return NULL;
}

static bool is_complete(const ctfconv_format *format)
{
    const ctfconv_input *input = format->input;
    return format->name && format->summary &&
           (!input ||
            (input->open && input->close && input->frame && input->decode && input->free_span));
}

/* Returns what is wrong with it, or NULL. The caller frees that. */
static char *load_plugin(const char *path, GPtrArray *formats, guint builtin_count)
{
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);
    if (!module)
        return g_strdup(g_module_error());
    g_module_make_resident(module);
    const ctfconv_plugin *plugin;
    if (!g_module_symbol(module, "ctfconv_this_plugin", (void **)&plugin))
        return g_strdup("it has no CTFCONV_PLUGIN");
    if (plugin->interface_version != CTFCONV_INTERFACE_VERSION)
        return g_strdup_printf(
            "it has interface version %u, and this ctfconv has %d; build it again",
            plugin->interface_version, CTFCONV_INTERFACE_VERSION);
    for (const ctfconv_format *const *format = plugin->formats; *format; format++) {
        if (!is_complete(*format))
            return g_strdup(
                "a format lacks its name, its summary, or a function that every input needs");
        if (find_named(formats, builtin_count, (*format)->name))
            return g_strdup_printf("the format %s is built in", (*format)->name);
    }
    for (const ctfconv_format *const *format = plugin->formats; *format; format++) {
        if (!find_named(formats, formats->len, (*format)->name))
            g_ptr_array_add(formats, (void *)*format);
    }
    return NULL;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool find_plugins(const char *folder, GPtrArray *paths, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    GPtrArray *found = g_ptr_array_new();
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_str_has_suffix(name, ".so"))
            g_ptr_array_add(found, g_build_filename(whole, name, NULL));
    }
    g_ptr_array_sort(found, compare_paths);
    g_ptr_array_extend_and_steal(paths, found);
    return entries;
}

const ctfconv_format **ctfconv_load_formats(const char *const *folders, GPtrArray *notices,
                                            GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (g_autoptr(GError) fault = NULL; *folders; folders++) {
        if (**folders && !find_plugins(*folders, paths, &fault)) {
            g_autofree char *line = escape_string(fault->message, ESCAPE_LINE);
            g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION, "cannot look for plugins: %s",
                        line);
            return NULL;
        }
    }
    find_plugins(PLUGIN_FOLDER, paths, NULL);

    GPtrArray *formats = g_ptr_array_new();
    for (const ctfconv_format *const *format = ctfconv_builtin_formats(); *format; format++)
        g_ptr_array_add(formats, (void *)*format);
    for (guint i = 0, builtin_count = formats->len; i < paths->len; i++) {
        g_autofree char *fault = load_plugin(paths->pdata[i], formats, builtin_count);
        g_autofree char *line = fault ? g_strdup_printf("%s: this plugin is ignored: %s",
                                                        (const char *)paths->pdata[i], fault)
                                      : NULL;
        g_autofree char *safe = fault ? escape_string(line, ESCAPE_LINE) : NULL;
        if (fault)
            ctfconv_notify(notices, CTFCONV_NOTICE_WARNING, "%s", safe);
    }
    g_ptr_array_add(formats, NULL);
    return (const ctfconv_format **)g_ptr_array_free(formats, false);
}
