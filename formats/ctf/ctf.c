/* The Common Trace Format. */
#include "formats/ctf/read/input.h"
#include "formats/ctf/write/output.h"

const ctfconv_format ctf_format = {
    .name = "ctf",
    .summary = "Common Trace Format 1.6 to 2: LTTng, barectf, Zephyr, DPDK, perf",
    .input = &ctf_input,
    .output = &ctf_output,
};
