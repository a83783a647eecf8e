/* A stream that can't say is read through, in a second opening of its input. */
#include "lib/pipeline/extent.h"

#include "lib/model/batch.h"

static void include(ctfconv_period *whole, ctfconv_period part)
{
    *whole = (ctfconv_period){MIN(whole->begin, part.begin), MAX(whole->end, part.end)};
}

static void read_through(const input_stream *original, ctfconv_stream *twin, ctfconv_period *whole)
{
    const ctfconv_input *input = original->input;
    /* Only the original's clock has been shifted. */
    *(ctfconv_clock *)twin->class->clock = *original->stream->class->clock;
    for (ctfconv_span *span; (span = input->frame(twin, CTFCONV_ALL_TIME)); input->free_span(span))
        batch_survey(input->decode, span, whole);
}

static bool read_twins(const inputs *opened, const input_opening *opening,
                       const GPtrArray *unmeasured, ctfconv_period *whole, GError **error)
{
    g_autoptr(GPtrArray) traces = g_ptr_array_new(), twins = g_ptr_array_new(),
                         notices = ctfconv_notices_new();
    ctfconv_input_setup setup = {opening->settings, opening->sources, opened->files,
                                 .traces = traces,  .streams = twins, .notices = notices};
    void *state = opening->input->open(&setup, error);
    for (guint i = 0; state && i < unmeasured->len; i++) {
        const input_stream *entry = unmeasured->pdata[i];
        if (entry->place < twins->len)
            read_through(entry, twins->pdata[entry->place], whole);
    }
    if (state)
        opening->input->close(state);
    return state;
}

bool extent_find(const inputs *opened, ctfconv_period *whole, GError **error)
{
    *whole = CTFCONV_NO_PERIOD;
    for (guint o = 0; o < opened->openings->len; o++) {
        const input_opening *opening = opened->openings->pdata[o];
        g_autoptr(GPtrArray) unmeasured = g_ptr_array_new();
        for (guint i = 0; i < opened->streams->len; i++) {
            input_stream *entry = opened->streams->pdata[i];
            ctfconv_period period;
            if (entry->input != opening->input)
                continue;
            if (entry->input->measure && entry->input->measure(entry->stream, &period))
                include(whole, period);
            else
                g_ptr_array_add(unmeasured, entry);
        }
        if (unmeasured->len && !read_twins(opened, opening, unmeasured, whole, error))
            return false;
    }
    return true;
}
