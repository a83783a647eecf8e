/* Finds out when the inputs begin and end, before they are read. */
#ifndef PIPELINE_EXTENT_H
#define PIPELINE_EXTENT_H

#include "lib/pipeline/inputs.h"

/*
 * It is about that of the events, and always the same. If there are none, it ends before it begins.
 */
bool extent_find(const inputs *opened, ctfconv_period *whole, GError **error);

#endif
