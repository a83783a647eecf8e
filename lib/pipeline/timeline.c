/* Shifts clocks, and checks that they are comparable. */
#include "lib/pipeline/timeline.h"

#define MOST_SECONDS (INT64_MAX / CTFCONV_SECOND)

/* The nanoseconds become whole cycles, so a slow clock rounds them, as in babeltrace2. */
static bool shift(ctfconv_clock *clock, int64_t seconds, int64_t nanoseconds)
{
    int64_t rest = nanoseconds % CTFCONV_SECOND;
    seconds += nanoseconds / CTFCONV_SECOND - (rest < 0);
    rest += rest < 0 ? CTFCONV_SECOND : 0;
    uint64_t cycles = clock->frequency == CTFCONV_SECOND
                          ? (uint64_t)rest
                          : (uint64_t)((double)rest * (double)clock->frequency / 1e9);
    return ctfconv_clock_shift(clock, seconds, cycles);
}

bool timeline_adjust(inputs *opened, const ctfconv_settings *settings, GError **error)
{
    int64_t seconds = 0, nanoseconds = 0;
    if (!ctfconv_settings_get_integer(settings, "clock-offset", -MOST_SECONDS, MOST_SECONDS,
                                      &seconds, error) ||
        !ctfconv_settings_get_integer(settings, "clock-offset-ns", INT64_MIN, INT64_MAX,
                                      &nanoseconds, error))
        return false;

    for (guint t = 0; t < opened->traces->len; t++) {
        const ctfconv_trace *trace = opened->traces->pdata[t];
        for (guint c = 0; c < trace->clocks->len; c++) {
            ctfconv_clock *clock = trace->clocks->pdata[c];
            clock->from_epoch |= ctfconv_settings_has(settings, "clock-force-correlate");
            if (!shift(clock, seconds, nanoseconds))
                return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                                    "%s: the clock offset leaves the years 1677 to 2262",
                                    trace->path);
        }
    }
    return true;
}

static bool are_comparable(const ctfconv_clock *a, const ctfconv_clock *b)
{
    if (a->from_epoch || b->from_epoch)
        return a->from_epoch && b->from_epoch;
    return g_strcmp0(a->uid, b->uid) == 0;
}

bool timeline_check(const inputs *opened, GError **error)
{
    for (guint i = 1; i < opened->streams->len; i++) {
        const ctfconv_stream *a = ((input_stream *)opened->streams->pdata[0])->stream;
        const ctfconv_stream *b = ((input_stream *)opened->streams->pdata[i])->stream;
        const ctfconv_clock *a_clock = a->class->clock, *b_clock = b->class->clock;
        if (!a_clock != !b_clock)
            return ctfconv_fail(
                error, CTFCONV_ERROR_INPUT,
                "%s: it has no clock, so it can't be merged with %s; convert them separately",
                (a_clock ? b : a)->path, (a_clock ? a : b)->path);
        if (a_clock && !are_comparable(a_clock, b_clock))
            return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                                "%s: its clock can't be compared with that of %s; "
                                "--clock-force-correlate merges them anyway",
                                b->path, a->path);
    }
    return true;
}
