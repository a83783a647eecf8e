/*
 * Turns what the user named into sources: searches folders, unpacks archives, and detects formats.
 */
#ifndef PIPELINE_SEARCH_H
#define PIPELINE_SEARCH_H

#include <ctfconv/conversion.h>

typedef struct {
    const ctfconv_conversion *conversion;
    const ctfconv_format *forced; /* or NULL */
    ctfconv_arena *arena;
    ctfconv_files *files;
    GPtrArray *notices;
    GHashTable *sources_of; /* ctfconv_format -> a list of ctfconv_source */
    bool follows;
} search;

/* Adds at least one source. Returns the path that its streams are at or below, or NULL. */
const char *search_input(const search *self, const char *path, GError **error);

#endif
