/* The table of formats. A new one is a folder here, and its name in the two lists below. */
#include <ctfconv/format.h>

extern const ctfconv_format ctf_format, simpletrace_format, ring_format, ftrace_format, log_format,
    lttng_live_format, text_format, json_format, csv_format, perfetto_format, stats_format,
    ctf_metadata_format, dummy_format;

const ctfconv_format *const *ctfconv_builtin_formats(void)
{
    static const ctfconv_format *const formats[] = {
        &ctf_format,        &simpletrace_format,  &ring_format,  &ftrace_format, &log_format,
        &lttng_live_format, &text_format,         &json_format,  &csv_format,    &perfetto_format,
        &stats_format,      &ctf_metadata_format, &dummy_format, NULL,
    };
    return formats;
}
