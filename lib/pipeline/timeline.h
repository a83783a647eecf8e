/* Brings the inputs' clocks onto one timeline. */
#ifndef PIPELINE_TIMELINE_H
#define PIPELINE_TIMELINE_H

#include "lib/pipeline/inputs.h"

/*
 * Applies --clock-offset, --clock-offset-ns, --clock-force-correlate and --input-offset, once to
 * each clock.
 */
bool timeline_adjust(inputs *opened, const ctfconv_settings *settings, GError **error);

/* Fails unless the times of all streams can be compared. */
bool timeline_check(const inputs *opened, GError **error);

#endif
