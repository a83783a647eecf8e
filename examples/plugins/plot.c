/*
 * An output: a line with the seconds and one number for each event that has it, as gnuplot reads
 * them.
 *
 *     cc -shared -fPIC -o plot.so plot.c $(pkg-config --cflags --libs ctfconv)
 *     ctfconv --plugin-path . -o plot --plot-field celsius trace/
 */
#include <ctfconv/ctfconv.h>

static const ctfconv_option options[] = {
    {"plot-field", 0, "NAME", "the field to plot"},
    {0},
};

/* The state that it returns is only the field's name, which the settings own. */
static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    const char *name = ctfconv_settings_get(setup->settings, "plot-field");
    if (!name)
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION, "-o plot needs --plot-field");
    return (void *)name;
}

/* Many threads call this at once, each with a chunk of its own. The chunks are written in order. */
static void encode(void *name, ctfconv_chunk *chunk)
{
    for (size_t i = 0; i < chunk->event_count; i++) {
        const ctfconv_event *event = chunk->events[i];
        ctfconv_value field = ctfconv_event_field(event, name);
        double elapsed = (double)(int64_t)((uint64_t)event->at.time - (uint64_t)chunk->first.time);
        if (field.type)
            ctfconv_buffer_printf(&chunk->encoded, "%.9f %.15g\n", elapsed / 1e9,
                                  ctfconv_value_real(field));
    }
}

static const ctfconv_output output = {.options = options, .open = open_output, .encode = encode};

static const ctfconv_format format = {"plot", "one field against time", .output = &output};

CTFCONV_PLUGIN(&format);
