/* Reads seconds, a time of day, a date and time as in ISO 8601, and an offset with a unit. */
#include "lib/pipeline/bound.h"

#include <ctfconv/error.h>
#include <string.h>
#include <time.h>

#define FRACTION "(?:[.,](?<fraction>\\d{1,9})\\d*)?"
#define DATE "(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)"
#define CLOCK "(?<hour>[01]?\\d|2[0-3]):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d|60)" FRACTION ")?"
#define COMPACT \
    "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)T(?<hour>[01]\\d|2[0-3])(?<minute>[0-5]\\d)(?<" \
    "second>[0-5]\\d)" FRACTION
#define ZONE \
    " ?(?<zone>Z|(?<zone_sign>[-+])(?<zone_hours>[01]\\d|2[0-3])(?::?(?<zone_minutes>[0-5]\\d))?)" \
    "?"
#define AMOUNT "(?<sign>[-+]?)(?<amount>\\d{1,19})(?:\\.(?<fraction>\\d{1,9}))? ?(?<unit>[a-zµμ]*)"

static const char pattern[] =
    "^\\s*(?:" AMOUNT "|(?:" CLOCK "|" DATE "(?:[ T]" CLOCK ")?|" COMPACT ")" ZONE ")\\s*$";

static const struct {
    const char *name;
    int64_t nanoseconds;
} units[] = {
    {"", CTFCONV_SECOND},
    {"ns", 1},
    {"us", 1000},
    {"µs", 1000},
    {"μs", 1000},
    {"ms", 1000000},
    {"s", CTFCONV_SECOND},
    {"m", 60 * CTFCONV_SECOND},
    {"min", 60 * CTFCONV_SECOND},
    {"h", 3600 * CTFCONV_SECOND},
};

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
static int64_t join(int64_t count, int64_t unit, int64_t nanoseconds)
{
    int64_t time;
    if (__builtin_mul_overflow(count, unit, &time) ||
        __builtin_add_overflow(time, nanoseconds, &time))
        return count < 0 ? INT64_MIN : INT64_MAX;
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
    self->nanoseconds = join((int64_t)(self->is_utc ? timegm : mktime)(&day) - self->zone,
                             CTFCONV_SECOND, self->nanoseconds % CTFCONV_SECOND);
    self->kind = BOUND_ABSOLUTE;
}

static bool is(const GMatchInfo *match, const char *group, const char *value)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return g_strcmp0(text, value) == 0;
}

static bool read_amount(bound *self, const GMatchInfo *match)
{
    int64_t sign = is(match, "sign", "-") ? -1 : 1;
    self->kind = is(match, "sign", "+") ? BOUND_OFFSET : BOUND_ABSOLUTE;
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        int64_t unit = units[i].nanoseconds;
        if (!is(match, "unit", units[i].name))
            continue;
        int64_t part = unit < CTFCONV_SECOND ? fraction(match) / (CTFCONV_SECOND / unit)
                                             : fraction(match) * (unit / CTFCONV_SECOND);
        self->nanoseconds = join(sign * number(match, "amount"), unit, sign * part);

        return true;
    }
    return false;
}

static bool read_match(bound *self, const GMatchInfo *match)
{
    if (has(match, "amount"))
        return read_amount(self, match);
    self->is_utc |= has(match, "zone");
    self->zone = (is(match, "zone_sign", "-") ? -60 : 60) *
                 (60 * number(match, "zone_hours") + number(match, "zone_minutes"));
    self->kind = BOUND_TIME_OF_DAY;
    self->nanoseconds =
        join(number(match, "hour") * 3600 + number(match, "minute") * 60 + number(match, "second"),
             CTFCONV_SECOND, fraction(match));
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
    *self = (bound){.is_utc = is_utc};
    if (g_regex_match(regex, text, 0, &match) && read_match(self, match))
        return true;
    return ctfconv_fail(error, CTFCONV_ERROR_OPTION,
                        "--%s: \"%s\" is not a time; use SEC[.NS], HH:MM[:SS[.NS]], "
                        "2027-01-02T12:57:12.5Z or +200ms",
                        option, text);
}

void bound_anchor(bound *self, int64_t start)
{
    if (self->kind == BOUND_OFFSET)
        *self = (bound){BOUND_ABSOLUTE, join(self->nanoseconds, 1, start)};
    if (self->kind != BOUND_TIME_OF_DAY)
        return;
    time_t seconds = (time_t)(start / CTFCONV_SECOND + self->zone);
    struct tm day = {0};
    (self->is_utc ? gmtime_r : localtime_r)(&seconds, &day);
    anchor_to_day(self, day);
}
