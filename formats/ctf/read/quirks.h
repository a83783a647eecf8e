/* Known faults of tracers. */
#ifndef CTF_READ_QUIRKS_H
#define CTF_READ_QUIRKS_H

#include <ctfconv/schema.h>

/* Whether its events can be later than their packet's end time. */
bool ctf_may_overrun_packets(const ctfconv_trace *trace);

#endif
