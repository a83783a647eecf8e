/* Shifts clocks, and checks that they are comparable. */
#include "lib/pipeline/timeline.h"

#include "lib/pipeline/bound.h"

#define MOST_SECONDS (INT64_MAX / CTFCONV_SECOND)
#define OUT_OF_RANGE "leaves the years 1677 to 2262"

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

static bool is_at_or_below(const char *path, const char *root)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL),
                    *top = g_canonicalize_filename(root, NULL);
    return g_str_has_prefix(whole, top) && strchr("/", whole[strlen(top)]);
}

/* Adds the clocks of the streams that an input gave. A file can stand for its folder. */
static void find_clocks(const inputs *opened, const char *named, GHashTable *clocks)
{
    const char *root = g_hash_table_lookup(opened->roots, named);
    g_autofree char *folder = g_path_get_dirname(root ?: ".");
    for (int tries = root ? 2 : 1; tries > 0 && g_hash_table_size(clocks) == 0;
         tries--, root = folder) {
        for (guint i = 0; i < opened->streams->len; i++) {
            const ctfconv_stream *stream =
                ((const input_stream *)opened->streams->pdata[i])->stream;
            if (stream->class->clock && is_at_or_below(stream->path, root ?: named))
                g_hash_table_add(clocks, (void *)stream->class->clock);
        }
    }
}

static bool offset_input(const inputs *opened, const char *value, bool is_utc, GHashTable *shifted,
                         GError **error)
{
    const char *equals = strrchr(value, '=');
    bound offset = {BOUND_TIME_OF_DAY};
    if (equals && !bound_parse(&offset, "input-offset", equals + 1, is_utc, error))
        return false;
    if (offset.kind == BOUND_TIME_OF_DAY)
        return ctfconv_fail(
            error, CTFCONV_ERROR_OPTION,
            "--input-offset: \"%s\" is not like INPUT=-1.5s or INPUT=2027-01-02T12:57:12Z", value);
    g_autofree char *named = g_strndup(value, (size_t)(equals - value));
    g_autoptr(GHashTable) clocks = g_hash_table_new(NULL, NULL);
    find_clocks(opened, named, clocks);
    if (g_hash_table_size(clocks) == 0 &&
        !(opened->is_live && g_hash_table_contains(opened->roots, named)))
        return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                            "--input-offset: \"%s\" is not an input that has a clock", named);
    GHashTableIter each;
    g_hash_table_iter_init(&each, clocks);
    for (void *clock; g_hash_table_iter_next(&each, &clock, NULL);
         g_hash_table_add(shifted, clock)) {
        if (!g_hash_table_lookup(opened->clocks, clock) && !shift(clock, 0, offset.nanoseconds))
            return ctfconv_fail(error, CTFCONV_ERROR_OPTION, "--input-offset: %s " OUT_OF_RANGE,
                                value);
    }
    return true;
}

/* A clock that was given an offset takes on the origin of the first that wasn't. */
static bool offset_inputs(const inputs *opened, const ctfconv_settings *settings, GError **error)
{
    g_autoptr(GHashTable) shifted = g_hash_table_new(NULL, NULL);
    for (const char *const *value = ctfconv_settings_get_all(settings, "input-offset"); *value;
         value++) {
        if (!offset_input(opened, *value, ctfconv_settings_has(settings, "clock-gmt"), shifted,
                          error))
            return false;
    }
    const ctfconv_clock *model = NULL;
    for (guint i = 0; !model && i < opened->streams->len; i++) {
        const ctfconv_clock *clock =
            ((const input_stream *)opened->streams->pdata[i])->stream->class->clock;
        model = g_hash_table_contains(shifted, clock) ? NULL : clock;
    }
    for (guint i = 0; i < opened->streams->len; i++) {
        input_stream *entry = opened->streams->pdata[i];
        ctfconv_clock *clock = (ctfconv_clock *)entry->stream->class->clock;
        if ((entry->has_offset = clock && g_hash_table_contains(shifted, clock))) {
            g_hash_table_insert(opened->clocks, clock, clock);
            clock->from_epoch = !model || model->from_epoch;
            clock->uid = clock->from_epoch ? clock->uid : model->uid;
        }
    }
    return true;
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
            if (g_hash_table_contains(opened->clocks, clock))
                continue;
            g_hash_table_insert(opened->clocks, clock, NULL);
            clock->from_epoch |= ctfconv_settings_has(settings, "clock-force-correlate");
            if (!shift(clock, seconds, nanoseconds))
                return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                                    "%s: the clock offset " OUT_OF_RANGE, trace->path);
        }
    }
    return offset_inputs(opened, settings, error);
}

/* Two clocks that say nothing of their origin are one machine's only if one tracer read both. */
static bool are_comparable(const input_stream *a, const input_stream *b)
{
    const ctfconv_clock *a_clock = a->stream->class->clock, *b_clock = b->stream->class->clock;
    if (a_clock->from_epoch || b_clock->from_epoch)
        return a_clock->from_epoch && b_clock->from_epoch;
    if (a_clock->uid || b_clock->uid)
        return g_strcmp0(a_clock->uid, b_clock->uid) == 0;
    return a->input == b->input &&
           (a->stream->class->trace->ctf_version || g_str_equal(a_clock->name, b_clock->name));
}

bool timeline_check(const inputs *opened, GError **error)
{
    const input_stream *first = NULL;
    for (guint i = 0; i < opened->streams->len; i++) {
        const input_stream *next = opened->streams->pdata[i];
        first = first ?: next;
        const ctfconv_stream *a = first->stream, *b = next->stream;
        if (!a->class->clock != !b->class->clock)
            return ctfconv_fail(
                error, CTFCONV_ERROR_INPUT,
                "%s: it has no clock, so it can't be merged with %s; convert them separately",
                (a->class->clock ? b : a)->path, (a->class->clock ? a : b)->path);
        if (a->class->clock && !first->has_offset && !next->has_offset &&
            !are_comparable(first, next))
            return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                                "%s: its clock can't be compared with that of %s; --input-offset "
                                "INPUT=TIME lines them up, "
                                "and --clock-force-correlate merges them as they are",
                                b->path, a->path);
        first = first->has_offset ? next : first;
    }
    return true;
}
