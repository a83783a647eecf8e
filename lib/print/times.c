/* Works out the part of a time that changes once a second. */
#include "lib/print/times.h"

#include <time.h>

times_style times_style_from(const ctfconv_settings *settings)
{
    times_style style = {TIMES_OF_DAY, ctfconv_settings_has(settings, "clock-gmt")};
    if (ctfconv_settings_has(settings, "clock-seconds"))
        style.layout = TIMES_SECONDS;
    else if (ctfconv_settings_has(settings, "clock-date"))
        style.layout = TIMES_WITH_DATE;
    return style;
}

bool times_read_form(const ctfconv_settings *settings, times_form *form, GError **error)
{
    static const char *const words[] = {"ns", "iso", "relative", NULL};
    unsigned chosen = TIMES_FORM_NS;
    bool is_known = ctfconv_settings_get_choice(settings, "time", words, &chosen, error);
    *form = chosen;
    return is_known;
}

static char *print_seconds(char *out, int64_t seconds, times_style style)
{
    static const char *const calendar_formats[] = {
        [TIMES_OF_DAY] = "%H:%M:%S.",
        [TIMES_WITH_DATE] = "%Y-%m-%d %H:%M:%S.",
        [TIMES_ISO] = "%Y-%m-%dT%H:%M:%S.",
    };
    for (int64_t power = 10000; style.layout == TIMES_UPTIME && power > MAX(seconds, 1);
         power /= 10)
        *out++ = ' ';
    if (style.layout >= TIMES_SECONDS) {
        out = digits_unsigned(out, (uint64_t)seconds);
        return style.layout == TIMES_NANOSECONDS ? out : stpcpy(out, ".");
    }
    time_t whole = (time_t)seconds;
    struct tm calendar = {0};
    (style.is_utc ? gmtime_r : localtime_r)(&whole, &calendar);
    return out + strftime(out, TIMES_ROOM, calendar_formats[style.layout], &calendar);
}

char *times_print_uncached(char *out, int64_t time, times_style style, times_cache *cache)
{
    if (style.layout == TIMES_NANOSECONDS && time < CTFCONV_SECOND)
        return digits_decimal(out, (uint64_t)time, true);
    if (style.layout != TIMES_ISO && time < 0)
        return times_print_duration(stpcpy(out, "-"), -(uint64_t)time);

    int64_t seconds = time / CTFCONV_SECOND - (time % CTFCONV_SECOND < 0);
    char *end = print_seconds(out, seconds, style);
    *cache = (times_cache){.start = (uint64_t)seconds * CTFCONV_SECOND,
                           .span = CTFCONV_SECOND,
                           .length = (size_t)(end - out)};
    memcpy(cache->text, out, cache->length);
    return digits_nine(end, (uint32_t)((uint64_t)time - cache->start));
}

char *times_to_string(int64_t time, times_style style)
{
    char text[TIMES_ROOM];
    const char *end = times_print(text, time, style, &(times_cache){0});
    return g_strndup(text, (size_t)(end - text));
}
