/* Turns the declared options into popt's tables, and what popt finds into settings. */
#include "converter/options.h"
#include <ctfconv/plugin.h>

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>

static const ctfconv_option own_options[] = {
    {"progress", 0, "WHEN", "show a progress bar: auto (the default), never or always"},
    {"plugin-path", 0, "FOLDERS", "load the plugins there too; colons divide the folders"},
    {"list-formats", 0, NULL, "list the formats, and exit"},
    {"help", 'h', NULL, "show this help, and exit"},
    {"version", 'V', NULL, "show the version, and exit"},
    {0},
};

static const char usage[] =
    "[OPTION]... INPUT...\n"
    "Converts traces. An INPUT is a folder, a file, an archive, - or a net:// URL.\n"
    "\n"
    "Examples:\n"
    "  ctfconv trace/                             print it as babeltrace2 would\n"
    "  ctfconv -o stats trace.tar.gz              see what is in it\n"
    "  ctfconv --event 'sched_*' -o json trace/   select events, as JSON Lines\n"
    "  ctfconv -b +1s -e +2s -o ctf -w out trace/ keep only one second\n"
    "  ctfconv --style=simpletrace trace-1234     print a QEMU log\n"
    "  ctfconv --style=trace-cmd trace.dat        print a kernel trace";

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *options; /* popt's value for an option is its index here, plus one */
    GArray *groups;
} tables;

/* And a further one for each heading. */
static void add_group(tables *self, const char *title, const ctfconv_option *options)
{
    size_t count = 0;
    while (options && options[count].name && (count == 0 || !options[count].heading))
        count++;
    if (count == 0)
        return;
    struct poptOption *table = ctfconv_arena_new0(self->arena, struct poptOption, count + 1);
    for (size_t i = 0; i < count; i++) {
        const ctfconv_option *option = &options[i];
        g_ptr_array_add(self->options, (void *)option);
        table[i] = (struct poptOption){
            .longName = option->name,
            .shortName = option->letter,
            .argInfo = option->argument ? POPT_ARG_STRING : POPT_ARG_NONE,
            .val = (int)self->options->len,
            .descrip = option->help,
            .argDescrip = option->argument,
        };
    }
    struct poptOption group = {
        .argInfo = POPT_ARG_INCLUDE_TABLE,
        .arg = table,
        .descrip =
            options->heading ? ctfconv_arena_printf(self->arena, "%s:", options->heading) : title};
    g_array_append_val(self->groups, group);
    add_group(self, title, options + count);
}

static void add_groups(tables *self, const ctfconv_format *const *formats)
{
    add_group(self, NULL, ctfconv_options());
    for (; *formats; formats++) {
        const ctfconv_format *format = *formats;
        if (format->input)
            add_group(self, ctfconv_arena_printf(self->arena, "With -i %s:", format->name),
                      format->input->options);
        if (format->output)
            add_group(self, ctfconv_arena_printf(self->arena, "With -o %s:", format->name),
                      format->output->options);
    }
    add_group(self, "The program:", own_options);
}

static void list_formats(const ctfconv_format *const *formats)
{
    for (; *formats; formats++) {
        const ctfconv_format *format = *formats;
        printf("%-14s %-6s %-7s %s\n", format->name, format->input ? "input" : "",
               format->output ? "output" : "", format->summary);
    }
}

static void end(void *popt)
{
    poptFreeContext(popt);
}

/* It lives as long as the tables' arena. */
static poptContext begin(tables *self, int argc, const char **argv,
                         const ctfconv_format *const *formats)
{
    self->options = ctfconv_arena_list(self->arena);
    self->groups =
        ctfconv_arena_adopt(self->arena, g_array_new(true, true, sizeof(struct poptOption)),
                            (GDestroyNotify)g_array_unref);
    add_groups(self, formats);
    poptContext popt =
        poptGetContext(NULL, argc, argv, (void *)self->groups->data, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(popt, usage);
    return ctfconv_arena_adopt(self->arena, popt, end);
}

/* Returns popt's error, or -1 at the end. */
static int collect(poptContext popt, const tables *known, ctfconv_settings *settings)
{
    int found;
    while ((found = poptGetNextOpt(popt)) > 0) {
        const ctfconv_option *option = known->options->pdata[found - 1];
        char *value = poptGetOptArg(popt);
        ctfconv_settings_add(settings, option->name, value);
        free(value);
    }
    return found;
}

/* Plugins have options of their own, so a first pass goes on after those that it doesn't know. */
static const ctfconv_format **load_formats(tables *known, int argc, const char **argv)
{
    g_autoptr(ctfconv_settings) settings = ctfconv_settings_new();
    poptContext popt = begin(known, argc, argv, ctfconv_builtin_formats());
    while (collect(popt, known, settings) == POPT_ERROR_BADOPT)
        continue;
    g_autofree char *path =
        g_strjoinv(":", (char **)ctfconv_settings_get_all(settings, "plugin-path"));
    g_auto(GStrv) folders = g_strsplit(path, ":", 0);
    g_autoptr(GPtrArray) notices = ctfconv_notices_new();
    g_autoptr(GError) error = NULL;
    const ctfconv_format **formats =
        ctfconv_load_formats((const char *const *)folders, notices, &error);
    for (guint i = 0; i < notices->len; i++)
        fprintf(stderr, "ctfconv: %s\n", ((const ctfconv_notice *)notices->pdata[i])->message);
    if (error)
        fprintf(stderr, "ctfconv: %s\n", error->message);
    return formats;
}

static options_result parse(poptContext popt, const tables *known,
                            const ctfconv_format *const *formats, ctfconv_settings *settings)
{
    int found = collect(popt, known, settings);
    if (found < -1) {
        fprintf(stderr, "ctfconv: %s: %s; try --help\n", poptBadOption(popt, 0),
                poptStrerror(found));
        return OPTIONS_MISUSED;
    }

    if (ctfconv_settings_has(settings, "help")) {
        poptPrintHelp(popt, stdout, 0);
    } else if (ctfconv_settings_has(settings, "version")) {
        puts(PACKAGE_STRING);
    } else if (ctfconv_settings_has(settings, "list-formats")) {
        list_formats(formats);
    } else if (!poptPeekArg(popt)) {
        fputs("ctfconv: no input was named; try --help\n", stderr);
        return OPTIONS_MISUSED;
    } else {
        return OPTIONS_CONVERT;
    }
    return OPTIONS_ANSWERED;
}

options_result options_read(int argc, const char **argv, ctfconv_arena *arena,
                            ctfconv_conversion *conversion)
{
    tables known = {arena};
    conversion->formats = ctfconv_arena_adopt(arena, load_formats(&known, argc, argv), g_free);
    if (!conversion->formats)
        return OPTIONS_FAILED;
    ctfconv_settings *settings =
        ctfconv_arena_adopt(arena, ctfconv_settings_new(), (GDestroyNotify)ctfconv_settings_free);
    poptContext popt = begin(&known, argc, argv, conversion->formats);
    options_result result = parse(popt, &known, conversion->formats, settings);
    conversion->settings = settings;
    conversion->inputs = poptGetArgs(popt);
    return result;
}
