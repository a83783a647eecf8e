/* Tells a log's version and byte order from its first bytes. */
#ifndef SIMPLETRACE_HEADER_H
#define SIMPLETRACE_HEADER_H

#include "formats/simpletrace/record.h"

#include <ctfconv/format.h>

typedef struct {
    simpletrace_layout layout;
    size_t size;       /* where the records begin */
    uint32_t pid;      /* the first proposal has one for all events */
    bool is_systemtap; /* so it counts wall time, and an id needs no mapping */
} simpletrace_header;

/* Whether the log itself maps each id to a name. */
static inline bool simpletrace_names_events(const simpletrace_header *header)
{
    return header->layout.version == SIMPLETRACE_4 && !header->is_systemtap;
}

bool simpletrace_has_header(const ctfconv_source *source);

bool simpletrace_read_header(const ctfconv_source *source, const ctfconv_settings *settings,
                             simpletrace_header *header, GError **error);

#endif
