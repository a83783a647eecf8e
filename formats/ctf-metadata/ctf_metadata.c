/* Prints each trace's metadata as text, without parsing it. */
#include "lib/print/escape.h"

#include <ctfconv/format.h>

static void *open_output(ctfconv_output_setup *setup, GError **error)
{
    for (guint i = 0; i < setup->traces->len; i++) {
        const ctfconv_trace *trace = setup->traces->pdata[i];
        if (!trace->metadata) {
            g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: it has no CTF metadata",
                        trace->path);
            return NULL;
        }
    }
    return setup;
}

static bool finish(void *output, ctfconv_buffer *last, GError **error G_GNUC_UNUSED)
{
    const ctfconv_output_setup *setup = output;
    for (guint i = 0; i < setup->traces->len; i++) {
        const ctfconv_trace *trace = setup->traces->pdata[i];
        g_autofree char *text =
            escape_string(trace->metadata, setup->is_terminal ? ESCAPE_TERMINAL : ESCAPE_NOTHING);
        ctfconv_buffer_append(last, text, strlen(text));
        ctfconv_buffer_append(last, "\n", 1);
    }
    return true;
}

const ctfconv_format ctf_metadata_format = {
    .name = "ctf-metadata",
    .summary = "the metadata of each CTF trace, as text",
    .output = &(const ctfconv_output){.only_metadata = true, .open = open_output, .finish = finish},
};
