/* Tells a tracer's faults from the version in the trace's environment. */
#include "formats/ctf/read/quirks.h"

static int64_t number_of(const ctfconv_trace *trace, const char *name)
{
    const ctfconv_attribute *entry = ctfconv_trace_get(trace, name);
    return entry ? entry->number : 0;
}

bool ctf_may_overrun_packets(const ctfconv_trace *trace)
{
    const char *tracer = ctfconv_trace_get_text(trace, "tracer_name") ?: "";
    int64_t major = number_of(trace, "tracer_major"), minor = number_of(trace, "tracer_minor");
    int64_t patch = number_of(trace, "tracer_patch") ?: number_of(trace, "tracer_patchlevel");

    bool is_before_2_11 = major < 2 || (major == 2 && minor < 11);
    bool has_backport = major == 2 && ((minor == 9 && patch >= 13) || (minor == 10 && patch >= 10));
    return is_before_2_11 && (g_str_equal(tracer, "lttng-ust") ||
                              (g_str_equal(tracer, "lttng-modules") && !has_backport));
}
