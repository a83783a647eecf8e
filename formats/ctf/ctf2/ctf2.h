/* The front end for CTF 2's metadata, a sequence of JSON objects. */
#ifndef CTF_CTF2_CTF2_H
#define CTF_CTF2_CTF2_H

#include "formats/ctf/layout.h"
#include "formats/ctf/text.h"

/* Fills an empty layout. An error says "PATH:LINE:COLUMN: cause", at the fragment that has it. */
bool ctf2_parse(ctf_layout *layout, const ctf_text *text, GError **error);

#endif
