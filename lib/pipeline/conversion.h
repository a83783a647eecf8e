/* What ctfconv_convert() and the reader share. */
#ifndef PIPELINE_CONVERSION_H
#define PIPELINE_CONVERSION_H

#include <ctfconv/conversion.h>

/*
 * `taker` is NULL, or an open output that is given the events in place of the settings' own. It
 * writes no file, and may stop early with CTFCONV_ERROR_CLOSED_PIPE, which is then no failure.
 */
ctfconv_outcome conversion_run(ctfconv_conversion *conversion, const ctfconv_output *taker,
                               void *state, GError **error);

#endif
