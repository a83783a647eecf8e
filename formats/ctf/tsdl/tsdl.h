/* The front end for TSDL, the metadata language of CTF 1. */
#ifndef CTF_TSDL_TSDL_H
#define CTF_TSDL_TSDL_H

#include "formats/ctf/layout.h"

/* Fills an empty layout. A NUL follows `text`. An error says "PATH:LINE:COLUMN: cause". */
bool tsdl_parse(ctf_layout *layout, const char *path, const char *text, size_t size,
                GPtrArray *notices, GError **error);

#endif
