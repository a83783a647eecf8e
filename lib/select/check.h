/* Catches a mistyped name before it selects nothing, or everything. */
#ifndef SELECT_CHECK_H
#define SELECT_CHECK_H

#include "lib/select/condition.h"

#include <ctfconv/format.h>

/* A plain name that no event has is an error, and a pattern that none matches a warning. */
bool check_event_names(const char *option, const char *const *values, const ctfconv_names *names,
                       GPtrArray *notices, GError **error);

/* Each test must make sense for some class. */
bool check_expression(const expression *whole, const GPtrArray *classes, const ctfconv_names *names,
                      GError **error);

#endif
