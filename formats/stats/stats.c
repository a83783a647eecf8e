/* The summary of a trace. */
#include "formats/stats/tally.h"

static const ctfconv_option options[] = {
    {"stats-format", 0, "FORMAT", "text (the default) or json"},
    {0},
};

static bool is_json(const ctfconv_settings *settings, unsigned *answer, GError **error)
{
    static const char *const words[] = {"text", "json", NULL};
    *answer = false;
    return ctfconv_settings_get_choice(settings, "stats-format", words, answer, error);
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    return is_json(setup->settings, &(unsigned){0}, error) ? stats_tally_new(setup) : NULL;
}

static void close_output(void *self)
{
    ctfconv_arena_free(((stats_tally *)self)->arena);
}

/* The thread that merged a chunk still has its events in its cache. */
static void prepare(void *self, ctfconv_chunk *chunk)
{
    stats_tally_add(self, chunk);
}

static bool finish(void *data, ctfconv_buffer *last, GError **error)
{
    stats_tally *self = data;
    unsigned wants_json;
    if (!is_json(self->setup->settings, &wants_json, error))
        return false;
    stats_rate rate = stats_tally_finish(self);
    (wants_json ? stats_print_json : stats_print_text)(self, &rate, last);
    return true;
}

const ctfconv_format stats_format = {
    .name = "stats",
    .summary = "a summary: producer, time span, streams, counts, losses and rate",
    .output = &(const ctfconv_output){.options = options,
                                      .open = open_output,
                                      .close = close_output,
                                      .grow = stats_tally_grow,
                                      .prepare = prepare,
                                      .finish = finish},
};
