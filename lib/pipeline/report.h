/* Turns notices into lines for the user. Repeats are counted, not listed. */
#ifndef PIPELINE_REPORT_H
#define PIPELINE_REPORT_H

#include "lib/print/times.h"

#include <ctfconv/conversion.h>

enum { REPORT_KINDS = CTFCONV_NOTICE_DAMAGE + 1 };

typedef struct {
    const ctfconv_conversion *conversion;
    bool is_quiet, is_verbose;
    times_style times;
    uint64_t notices[REPORT_KINDS]; /* how many there were */
    uint64_t totals[REPORT_KINDS];  /* the sum of their counts */
} report;

report report_new(const ctfconv_conversion *conversion);

/* Empties the list. */
void report_notices(report *self, GPtrArray *notices);

/* Sums up what wasn't listed. */
void report_finish(report *self);

#endif
