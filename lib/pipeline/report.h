/* Turns notices into lines for the user. Repeats are counted, not listed. */
#ifndef PIPELINE_REPORT_H
#define PIPELINE_REPORT_H

#include "lib/print/times.h"

#include <ctfconv/conversion.h>

enum { REPORT_KINDS = CTFCONV_NOTICE_DAMAGE + 1 };

typedef struct {
    const ctfconv_conversion *conversion;
    bool is_quiet, is_verbose, is_strict, fails_on_loss;
    times_style times;
    uint64_t notices[REPORT_KINDS];   /* how many there were */
    uint64_t totals[REPORT_KINDS];    /* the sum of their counts */
    uint64_t uncounted[REPORT_KINDS]; /* how many had none */
} report;

report report_new(const ctfconv_conversion *conversion);

/* Empties the list. */
void report_notices(report *self, GPtrArray *notices);

/* Whether the conversion must end at this notice. Any thread may ask. */
bool report_stops_at(const report *self, const ctfconv_notice *notice);
bool report_has_damage(const report *self);
/* False, once such a notice has been reported. */
bool report_check(const report *self, GError **error);

/* Sums up what was skipped or lost, and what wasn't listed. */
void report_finish(const report *self, uint64_t event_count, bool is_live);

#endif
