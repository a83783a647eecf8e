/*
 * Perfetto's protocol buffers. timeline.c places each event, with the help of pairs.c and tracks.c,
 * and packets.c compiles what is then written for it.
 */
#include "formats/perfetto/proto.h"
#include "formats/perfetto/timeline.h"

static const ctfconv_option options[] = {
    {"slice", 0, "BEGIN:END", "these two events begin and end a slice; may be repeated"},
    {0},
};

/* The meaning of a task's state depends on it, and has been the same since 4.14. */
static char *find_kernel_release(const GPtrArray *traces)
{
    for (guint i = 0; i < traces->len; i++) {
        const char *release = ctfconv_trace_get_text(traces->pdata[i], "kernel_release");
        g_auto(GStrv) uname =
            g_strsplit(ctfconv_trace_get_text(traces->pdata[i], "uname") ?: "", " ", 0);
        if (release || g_strv_length(uname) > 2)
            return g_strdup(release ?: uname[2]);
    }
    return g_strdup("4.14");
}

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    if (setup->is_terminal) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_OPTION,
                    "-o perfetto is binary; name a file with -w");
        return NULL;
    }
    perfetto_timeline *timeline = perfetto_timeline_new(setup, error);
    if (!timeline)
        return NULL;
    g_autofree char *release = find_kernel_release(setup->traces);
    ctfconv_buffer *to = &setup->heading;
    size_t packet = proto_open_packet(to, STATE_IS_CLEARED), system = proto_open(to, PACKET_SYSTEM),
           names = proto_open(to, SYSTEM_UTSNAME);
    proto_text(to, UTSNAME_SYSTEM, "Linux", strlen("Linux"));
    proto_text(to, UTSNAME_RELEASE, release, strlen(release));
    proto_close(to, names);
    proto_close(to, system);
    proto_close(to, packet);
    return timeline;
}

const ctfconv_format perfetto_format = {
    .name = "perfetto",
    .summary = "a timeline for ui.perfetto.dev",
    .output = &(const ctfconv_output){.options = options,
                                      .open = open_output,
                                      .close = perfetto_timeline_free,
                                      .grow = perfetto_grow,
                                      .prepare = perfetto_prepare,
                                      .encode = perfetto_encode},
};
