/* --follow for CTF: watches folders for new traces, metadata, files and packets. */
#ifndef CTF_LIVE_FOLLOW_H
#define CTF_LIVE_FOLLOW_H

#include <ctfconv/format.h>

extern const ctfconv_input ctf_follower;

#endif
