/* Prints times. All but the nanoseconds is kept from one time to the next. */
#ifndef PRINT_TIMES_H
#define PRINT_TIMES_H

#include "lib/print/digits.h"

#include <ctfconv/schema.h>
#include <ctfconv/settings.h>

typedef enum {
    TIMES_OF_DAY,      /* 12:57:12.996490727; as TIMES_SECONDS before 1970 */
    TIMES_WITH_DATE,   /* 2027-01-02 12:57:12.996490727; likewise */
    TIMES_ISO,         /* 2027-01-02T12:57:12.996490727 */
    TIMES_SECONDS,     /* 1798894632.996490727 */
    TIMES_UPTIME,      /* the same, with room for five digits of seconds */
    TIMES_NANOSECONDS, /* 1798894632996490727 */
} times_layout;

typedef struct {
    times_layout layout;
    bool is_utc;
} times_style;

/* What --clock-date, --clock-seconds and --clock-gmt ask for. */
times_style times_style_from(const ctfconv_settings *settings);

/* How the outputs that are meant for programs give a time. */
typedef enum { TIMES_FORM_NS, TIMES_FORM_ISO, TIMES_FORM_RELATIVE } times_form;

#define TIMES_FORM_OPTION \
    { \
        "time", 0, "FORM", "ns (the default), iso, or relative: nanoseconds since the first event" \
    }

bool times_read_form(const ctfconv_settings *settings, times_form *form, GError **error);

enum { TIMES_ROOM = DIGITS_ROOM + 8 };

/* Starts zeroed, and serves one style. */
typedef struct {
    uint64_t start, span; /* the times that begin with `text` */
    size_t length;
    char text[32];
} times_cache;

char *times_print_uncached(char *out, int64_t time, times_style style, times_cache *cache);

/* Returns the end of the text, and may use TIMES_ROOM bytes. */
HOT char *times_print(char *out, int64_t time, times_style style, times_cache *cache)
{
    uint64_t nanoseconds = (uint64_t)time - cache->start;
    if (G_UNLIKELY(nanoseconds >= cache->span))
        return times_print_uncached(out, time, style, cache);
    memcpy(out, cache->text, sizeof cache->text);
    return digits_nine(out + cache->length, (uint32_t)nanoseconds);
}

/* As seconds with nine decimals. */
HOT char *times_print_duration(char *out, uint64_t nanoseconds)
{
    if (G_LIKELY(nanoseconds < CTFCONV_SECOND))
        *out++ = '0';
    else
        out = digits_unsigned(out, nanoseconds / CTFCONV_SECOND);
    *out++ = '.';
    return digits_nine(
        out, (uint32_t)(nanoseconds < CTFCONV_SECOND ? nanoseconds : nanoseconds % CTFCONV_SECOND));
}

/* For messages. The caller frees the result. */
char *times_to_string(int64_t time, times_style style);

#endif
