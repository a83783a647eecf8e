/* The Common Trace Format. */
#include "formats/ctf/read/input.h"
#include "formats/ctf/write/output.h"

const ctfconv_format ctf_format = {
    .name = "ctf",
    .summary = "Common Trace Format 1.8: LTTng, barectf, Zephyr, DPDK, perf",
    .input = &ctf_input,
    .output = &ctf_output,
};
