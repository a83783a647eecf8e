/*
 * --debug-info: gives the events of LTTng-UST that have `ip` and `vpid` one more member of their
 * context, with the binary, the function and the source line. It runs in order, after the merge.
 */
#ifndef TRANSFORM_DEBUG_INFO_H
#define TRANSFORM_DEBUG_INFO_H

#include <ctfconv/format.h>

typedef struct debug_info debug_info;

bool debug_info_is_wanted(const ctfconv_settings *settings);
debug_info *debug_info_new(const ctfconv_settings *settings, GError **error);
void debug_info_free(debug_info *self);

/*
 * Adds the member to the stream classes that lack it. From then on their events only match the
 * schema once they have been through the call below. Says whether any class has it.
 */
bool debug_info_extend(debug_info *self, const GPtrArray *traces);

/* Gives the chunk's events new values, which live in `arena`. */
void debug_info_apply(debug_info *self, ctfconv_chunk *chunk, ctfconv_arena *arena);

#endif
