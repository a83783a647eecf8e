/* The front end for TSDL, the metadata language of CTF 1.8 and of its drafts. */
#ifndef CTF_TSDL_TSDL_H
#define CTF_TSDL_TSDL_H

#include "formats/ctf/layout.h"
#include "formats/ctf/text.h"

/* Fills an empty layout.  An error says "PATH:LINE:COLUMN: cause". */
bool tsdl_parse(ctf_layout *layout, const ctf_text *text, GPtrArray *notices, GError **error);

#endif
