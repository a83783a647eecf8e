/* The CTF input. */
#ifndef CTF_READ_INPUT_H
#define CTF_READ_INPUT_H

#include <ctfconv/format.h>

extern const ctfconv_input ctf_input;

#endif
