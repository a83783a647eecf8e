/* The options that apply whatever the formats are. The files that act on them read them. */
#include <ctfconv/conversion.h>

const ctfconv_option *ctfconv_options(void)
{
    static const ctfconv_option options[] = {
        {"input-format", 'i', "FORMAT", "the inputs' format (default: detect each one's)",
         "Input and output"},
        {"output-format", 'o', "FORMAT", "the output's format (default: text)"},
        {"output", 'w', "PATH", "write there, not to standard output"},
        {"force", 0, NULL, "replace a folder that holds an earlier output"},
        {"follow", 0, NULL, "keep reading a log or a CTF folder as it grows, until Ctrl-C"},
        {"jobs", 'j', "N", "threads to use (default: one for each processor)"},
        {"event", 0, "GLOB", "keep only the events with such a name; may be repeated", "Selecting"},
        {"exclude-event", 0, "GLOB", "leave out the events with such a name; may be repeated"},
        {"where", 0, "TEST",
         "keep only the events for which it holds, as in 'comm ~ \"kworker*\" && ret < 0'"},
        {"limit", 0, "N", "stop after N events"},
        {"shard", 0, "I/N", "keep the Ith of N slices of time, from 1"},
        {"begin", 'b', "TIME", "leave out the events before TIME"},
        {"end", 'e', "TIME", "leave out the events after TIME"},
        {"timerange", 't', "BEGIN,END", "both of those"},
        {"stream-intersection", 0, NULL, "keep the time when all of a trace's streams were active"},
        {"input-offset", 0, "INPUT=TIME",
         "shift one input's clock, and take it to be comparable with the others", "Clocks"},
        {"clock-offset", 0, "SEC", "add seconds to every clock"},
        {"clock-offset-ns", 0, "NS", "add nanoseconds to every clock"},
        {"clock-force-correlate", 0, NULL, "take every clock to count from the Unix epoch"},
        {"clock-gmt", 0, NULL, "read and print times in UTC, not local time"},
        {"debug-info", 0, NULL, "add the binary, function and source line of LTTng-UST's addresses",
         "Naming addresses"},
        {"debug-info-dir", 0, "FOLDER",
         "where separate debugging information is (default: /usr/lib/debug)"},
        {"debug-info-full-path", 0, NULL, "show the whole paths of binaries and sources"},
        {"debug-info-target-prefix", 0, "FOLDER", "look for the binaries below FOLDER"},
        {"strict", 0, NULL, "stop at the first damage, with status 1", "Damage and messages"},
        {"fail-on-loss", 0, NULL, "count what the tracer itself lost as damage"},
        {"quiet", 'q', NULL, "report only damage and errors"},
        {"verbose", 'v', NULL, "say what was read, and list every warning"},
        {0},
    };
    return options;
}
