/* Turns the declared options into popt's tables, and what popt finds into settings. */
#include "converter/options.h"

#include <popt.h>
#include <stdio.h>
#include <stdlib.h>

static const ctfconv_option own_options[] = {
    {"progress", 0, "WHEN", "show a progress bar: auto (the default), never or always"},
    {"list-formats", 0, NULL, "list the formats, and exit"},
    {"help", 'h', NULL, "show this help, and exit"},
    {"version", 'V', NULL, "show the version, and exit"},
    {0},
};

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *options; /* popt's value for an option is its index here, plus one */
    GArray *groups;
} tables;

static void add_group(tables *self, const char *title, const ctfconv_option *options)
{
    size_t count = 0;
    while (options && options[count].name)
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
    struct poptOption group = {.argInfo = POPT_ARG_INCLUDE_TABLE, .arg = table, .descrip = title};
    g_array_append_val(self->groups, group);
}

static void add_groups(tables *self, const ctfconv_format *const *formats)
{
    add_group(self, "Conversion:", ctfconv_options());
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

static options_result parse(poptContext popt, const tables *known,
                            const ctfconv_format *const *formats, ctfconv_settings *settings)
{
    int found;
    while ((found = poptGetNextOpt(popt)) > 0) {
        const ctfconv_option *option = known->options->pdata[found - 1];
        char *value = poptGetOptArg(popt);
        ctfconv_settings_add(settings, option->name, value);
        free(value);
    }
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

options_result options_read(int argc, const char **argv, const ctfconv_format *const *formats,
                            ctfconv_settings *settings, GStrv *inputs)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    g_autoptr(GArray) groups = g_array_new(true, true, sizeof(struct poptOption));
    tables known = {arena, ctfconv_arena_list(arena), groups};
    add_groups(&known, formats);

    poptContext popt = poptGetContext(
        NULL, argc, argv, &g_array_index(groups, struct poptOption, 0), POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(popt, "[OPTION]... INPUT...");
    options_result result = parse(popt, &known, formats, settings);
    *inputs = g_strdupv((char **)poptGetArgs(popt));
    poptFreeContext(popt);
    return result;
}
