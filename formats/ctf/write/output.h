/*
 * The CTF output. Its parts, in the order of their work:
 *
 * - plan.c says which fields a scope has in a version of CTF, and what they are called.
 * - encode.c compiles a plan to a print program, which writes an event's body on any thread.
 * - stream.c takes the bodies in order, and lane.c gives them headers and makes packets of them.
 * - tsdl.c or json.c describes the plans, at the end.
 *
 * Everything is little-endian, and every field starts at a byte. So a body is the same wherever in
 * a packet it lies, and events can still be reordered once they are encoded.
 */
#ifndef CTF_WRITE_OUTPUT_H
#define CTF_WRITE_OUTPUT_H

#include <ctfconv/format.h>

extern const ctfconv_output ctf_output;

#endif
