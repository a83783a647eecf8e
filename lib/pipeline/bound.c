/* Reads [-]SEC[.NS], HH:MM[:SS[.NS]] and YYYY-MM-DD[ HH:MM[:SS[.NS]]]. */
#include "lib/pipeline/bound.h"

#include <ctfconv/error.h>
#include <string.h>
#include <time.h>

#define FRACTION "(?:\\.(?<fraction>\\d{1,9}))?"
#define DATE "(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)"
#define CLOCK "(?<hour>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d|60)" FRACTION ")?"
#define SECONDS "(?<sign>-?)(?<seconds>\\d{1,18})" FRACTION

static const char pattern[] = "^\\s*(?:" SECONDS "|" CLOCK "|" DATE "(?: " CLOCK ")?)\\s*$";

static bool has(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text && *text;
}

static int64_t number(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static int64_t fraction(const GMatchInfo *match)
{
    g_autofree char *text = g_match_info_fetch_named(match, "fraction");
    int64_t nanoseconds = number(match, "fraction");
    for (size_t digits = text ? strlen(text) : 0; digits < 9; digits++)
        nanoseconds *= 10;
    return nanoseconds;
}

/* Times beyond the range are as good as its ends. */
static int64_t join(int64_t seconds, int64_t nanoseconds)
{
    int64_t time;
    if (__builtin_mul_overflow(seconds, CTFCONV_SECOND, &time) ||
        __builtin_add_overflow(time, nanoseconds, &time))
        return seconds < 0 ? INT64_MIN : INT64_MAX;
    return time;
}

/* The time at which the clock face shows `self->nanoseconds` on that day. */
static void anchor_to_day(bound *self, struct tm day)
{
    int seconds = (int)(self->nanoseconds / CTFCONV_SECOND);
    day.tm_hour = seconds / 3600;
    day.tm_min = seconds / 60 % 60;
    day.tm_sec = seconds % 60;
    day.tm_isdst = -1;
    self->nanoseconds =
        join((self->is_utc ? timegm : mktime)(&day), self->nanoseconds % CTFCONV_SECOND);
    self->kind = BOUND_ABSOLUTE;
}

static bool read_match(bound *self, const GMatchInfo *match)
{
    if (has(match, "seconds")) {
        int64_t sign = has(match, "sign") ? -1 : 1;
        self->kind = BOUND_ABSOLUTE;
        self->nanoseconds = join(sign * number(match, "seconds"), sign * fraction(match));
        return true;
    }
    self->kind = BOUND_TIME_OF_DAY;
    self->nanoseconds =
        join(number(match, "hour") * 3600 + number(match, "minute") * 60 + number(match, "second"),
             fraction(match));
    if (!has(match, "year"))
        return true;
    int year = (int)number(match, "year"), month = (int)number(match, "month"),
        day = (int)number(match, "day");
    anchor_to_day(self, (struct tm){.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day});
    return g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year);
}

bool bound_parse(bound *self, const char *option, const char *text, bool is_utc, GError **error)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DUPNAMES | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    self->is_utc = is_utc;
    if (g_regex_match(regex, text, 0, &match) && read_match(self, match))
        return true;
    return ctfconv_fail(
        error, CTFCONV_ERROR_OPTION,
        "--%s: \"%s\" is not a time; use SEC[.NS], HH:MM[:SS[.NS]] or YYYY-MM-DD[ HH:MM[:SS[.NS]]]",
        option, text);
}

void bound_anchor(bound *self, int64_t start)
{
    if (self->kind != BOUND_TIME_OF_DAY)
        return;
    time_t seconds = (time_t)(start / CTFCONV_SECOND);
    struct tm day = {0};
    (self->is_utc ? gmtime_r : localtime_r)(&seconds, &day);
    anchor_to_day(self, day);
}
