/* The text output: its options. */
#include "formats/text/style.h"

static const ctfconv_option options[] = {
    {"style", 0, "TOOL",
     "whose text to print: babeltrace (the default), simpletrace, qemu-log or trace-cmd"},
    {"names", 'n', "NAME,...",
     "the names to print: payload, context, scope, header, all, none (default: payload,context)"},
    {"fields", 'f', "FIELD,...",
     "what to print before the event's name: trace, trace:hostname, trace:domain, trace:procname, "
     "trace:vpid, loglevel, emf, all, none (default: trace:hostname,trace:procname,trace:vpid)"},
    {"no-delta", 0, NULL, "leave out the time since the previous event"},
    {"clock-cycles", 0, NULL, "print times as the clock's raw value"},
    {"clock-seconds", 0, NULL, "print times as SEC.NS"},
    {"clock-date", 0, NULL, "print the date too"},
    {"color", 0, "WHEN", "auto (the default), never or always"},
    {0},
};

static bool read_names(const ctfconv_settings *settings, unsigned *names, GError **error)
{
    static const char *const words[] = {"payload", "context", "scope", "header", "all",
                                        "none",    "args",    "arg",   "ctx",    NULL};
    enum { ALL = 1 << 4, ARGS = 3 << 6, CTX = 1 << 8 };
    *names = TEXT_NAME_PAYLOAD | TEXT_NAME_CONTEXT;
    if (!ctfconv_settings_get_set(settings, "names", words, names, error))
        return false;
    *names |= (*names & ALL ? ALL - 1 : 0) | (*names & ARGS ? TEXT_NAME_PAYLOAD : 0) |
              (*names & CTX ? TEXT_NAME_CONTEXT : 0);
    return true;
}

/* babeltrace2 takes "callsite" too, and prints nothing for it. */
static bool read_fields(const ctfconv_settings *settings, unsigned *fields, GError **error)
{
    static const char *const words[] = {"trace",
                                        "trace:hostname",
                                        "trace:domain",
                                        "trace:procname",
                                        "trace:vpid",
                                        "loglevel",
                                        "emf",
                                        "all",
                                        "none",
                                        "callsite",
                                        NULL};
    enum { ALL = 1 << 7 };
    *fields = TEXT_FIELD_HOSTNAME | TEXT_FIELD_PROCNAME | TEXT_FIELD_VPID;
    if (!ctfconv_settings_get_set(settings, "fields", words, fields, error))
        return false;
    *fields |= *fields & ALL ? ALL - 1 : 0;
    return true;
}

static bool read_colour(const ctfconv_output_setup *setup, bool *has_colour, GError **error)
{
    enum { AUTO, NEVER, ALWAYS };
    static const char *const words[] = {"auto", "never", "always", NULL};
    unsigned when = AUTO;
    if (!ctfconv_settings_get_choice(setup->settings, "color", words, &when, error))
        return false;
    const char *terminal = g_getenv("TERM") ?: "dumb", *refusal = g_getenv("NO_COLOR") ?: "";
    *has_colour = when == AUTO ? setup->is_terminal && !g_str_equal(terminal, "dumb") && !*refusal
                               : when == ALWAYS;
    return true;
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    enum { BABELTRACE, SIMPLETRACE, QEMU_LOG, TRACE_CMD };
    static const char *const tools[] = {"babeltrace", "simpletrace", "qemu-log", "trace-cmd", NULL};
    static const print_compiler compilers[] = {text_compile_babeltrace, text_compile_simpletrace,
                                               text_compile_qemu_log, text_compile_trace_cmd};
    unsigned tool = BABELTRACE;
    text_style style = {
        .times = times_style_from(setup->settings),
        .has_cycles = ctfconv_settings_has(setup->settings, "clock-cycles"),
        .has_delta = !ctfconv_settings_has(setup->settings, "no-delta"),
        .is_terminal = setup->is_terminal,
    };
    if (!ctfconv_settings_get_choice(setup->settings, "style", tools, &tool, error) ||
        !read_names(setup->settings, &style.names, error) ||
        !read_fields(setup->settings, &style.fields, error) ||
        !read_colour(setup, &style.has_colour, error))
        return NULL;
    style.has_colour &= tool == BABELTRACE;
    setup->takes_loss_records = tool == SIMPLETRACE;
    if (tool == TRACE_CMD)
        text_head_trace_cmd(setup);
    return printer_new(compilers[tool], &style, sizeof style);
}

/* babeltrace2 ends coloured text with one more reset. */
static bool finish(void *output, ctfconv_buffer *last, GError **error G_GNUC_UNUSED)
{
    const text_style *style = printer_style(output);
    if (style->has_colour)
        ctfconv_buffer_append(last, TEXT_RESET, strlen(TEXT_RESET));
    return true;
}

const ctfconv_format text_format = {
    .name = "text",
    .summary = "a line for each event, as babeltrace2, QEMU or trace-cmd prints it",
    .output = &(const ctfconv_output){.options = options,
                                      .open = open_output,
                                      .close = printer_free,
                                      .encode = printer_encode,
                                      .finish = finish},
};
