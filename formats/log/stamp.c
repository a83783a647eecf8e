/* A line has no NUL at its end, so sscanf() won't do. */
#include "formats/log/stamp.h"
#include "lib/io/bytes.h"

typedef struct {
    const char *at, *end;
    bool is_good;
} reader;

static bool accept(reader *self, char byte)
{
    bool is_there = self->at < self->end && *self->at == byte;
    self->at += is_there;
    return is_there;
}

/* Text that was copied from a web page has no-break spaces. */
static bool accept_blank(reader *self)
{
    bool is_wide = self->end - self->at > 1 && memcmp(self->at, "\u00A0", 2) == 0;
    self->at += 2 * is_wide;
    return is_wide || accept(self, ' ');
}

/* dmesg can colour the time, and a serial line can put its carriage return after its line feed. */
static void pass_controls(reader *self)
{
    for (reader ahead = *self; accept(&ahead, '\r') || accept(&ahead, '\033');
         self->at = ahead.at) {
        if (ahead.at[-1] == '\r')
            continue;
        while (ahead.at < ahead.end &&
               (g_ascii_isdigit(*ahead.at) || *ahead.at == '[' || *ahead.at == ';'))
            ahead.at++;
        if (!accept(&ahead, 'm'))
            return;
    }
}

HOT uint64_t read_number(reader *self, uint64_t most)
{
    const char *start = self->at;
    uint64_t number = 0;
    for (; self->at < self->end && g_ascii_isdigit(*self->at) && number <= most; self->at++)
        number = 10 * number + (uint64_t)(*self->at - '0');
    self->is_good &= self->at > start && number <= most;
    return number;
}

static uint64_t read_after(reader *self, char separator, uint64_t most)
{
    self->is_good &= accept(self, separator);
    return read_number(self, most);
}

/* Returns seconds since 1970. */
static uint64_t read_date(reader *self, uint64_t year)
{
    enum { JULIAN_1970 = 719163 };
    GDateMonth month = (GDateMonth)read_after(self, '-', 12);
    GDateDay day = (GDateDay)read_after(self, '-', 31);
    uint64_t seconds = 3600 * read_after(self, ' ', 23);
    seconds += 60 * read_after(self, ':', 59);
    seconds += read_after(self, ':', 60);
    if (!(self->is_good &=
          year >= 1970 && year < 2262 && g_date_valid_dmy(day, month, (GDateYear)year)))
        return 0;
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, day, month, (GDateYear)year);
    return (uint64_t)(g_date_get_julian(&date) - JULIAN_1970) * 86400 + seconds;
}

log_stamp log_read_stamp(const char *line, const char *end)
{
    reader self = {line, end, true};
    pass_controls(&self);
    if (!accept(&self, '['))
        return (log_stamp){0};
    while (accept_blank(&self))
        continue;
    uint64_t seconds = read_number(&self, 9000000000);
    bool is_date = self.at < end && *self.at == '-';
    seconds = is_date ? read_date(&self, seconds) : seconds;

    const char *point = self.at;
    uint64_t fraction = read_after(&self, '.', CTFCONV_SECOND - 1);
    for (ptrdiff_t digits = self.at - point - 1; digits < 9; digits++)
        fraction *= 10;
    if (!self.is_good || self.at - point > 10 || !accept(&self, ']'))
        return (log_stamp){0};
    accept_blank(&self);
    pass_controls(&self);
    return (log_stamp){(size_t)(self.at - line), seconds * CTFCONV_SECOND + fraction, is_date};
}
