/*
 * The Linux kernel's ring buffer. Its parts, in the order of their work:
 *
 * - dat.c or folder.c finds the pages and the texts that describe them (recording.h).
 * - input.c makes a stream of each CPU of each buffer, which frame.c cuts into runs of pages.
 * - decode.c walks their entries (page.h). kind.c makes a class of a format file when its id first
 *   turns up, and kernel.c holds what all classes share.
 * - message.c compiles a `print fmt`, for the outputs that want it: its numbers with expression.c,
 *   its strings with strings.c, and its `%p` extensions with pointers.c.
 */
#include "formats/ftrace/input.h"

#include "lib/io/tree.h"

static int score(const ctfconv_source *source, const ctfconv_settings *settings G_GNUC_UNUSED)
{
    bool is_one = source->file ? io_starts_with(source->peek, source->peek_size, FTRACE_MAGIC)
                               : io_folder_has(source->files, source->path, FTRACE_HEADER_PAGE);
    return is_one ? 100 : 0;
}

#ifndef HAVE_LIBTRACEEVENT
void *ftrace_open(const ctfconv_input_setup *setup, GError **error)
{
    g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                "%s: this is an ftrace recording, and ctfconv was built without libtraceevent",
                ((const ctfconv_source *)setup->sources->pdata[0])->path);
    return NULL;
}
#endif

const ctfconv_format ftrace_format = {
    .name = "ftrace",
    .summary = "the Linux kernel's traces: trace.dat, or a copy of tracefs",
    .input =
        &(const ctfconv_input){
            .score = score,
            .open = ftrace_open,
#ifdef HAVE_LIBTRACEEVENT
            .close = (GDestroyNotify)ctfconv_arena_free,
            .frame = ftrace_frame,
            .decode = ftrace_decode,
            .free_span = ftrace_free_span,
            .measure = ftrace_measure,
            .list_names = ftrace_list_names,
#endif
        },
};
