/* What the kernel said of itself, worked out as it is needed. Any thread may ask. */
#ifndef FTRACE_KERNEL_H
#define FTRACE_KERNEL_H

#include "formats/ftrace/recording.h"
#include "lib/print/template.h"
#include "lib/symbols/cache.h"
#include "lib/symbols/table.h"

typedef struct {
    const ftrace_recording *recording;
    ftrace_layout layout;
    ctfconv_stream_class *stream_class;
    symbols_table *tasks, *printk_formats;
    symbols_cache *kinds;     /* id -> ftrace_kind */
    symbols_cache *templates; /* address -> the pieces of a format of trace_printk() */

    pthread_mutex_t lock; /* for loading these */
    symbols_table *functions;
} ftrace_kernel;

/* It lives as long as the recording. */
ftrace_kernel *ftrace_kernel_new(const ftrace_recording *recording,
                                 ctfconv_stream_class *stream_class);

/* kallsyms is large, and few conversions need it. */
symbols_table *ftrace_functions(ftrace_kernel *self);
/* What `%ps` prints, or with an offset, `%pS`. */
void ftrace_append_function(ftrace_kernel *self, ctfconv_buffer *to, uint64_t address,
                            bool has_offset, escape_style escape);

/* The name of a task; never NULL. */
const symbol *ftrace_task(const ftrace_kernel *self, uint64_t pid);

/* A string of printk_formats, with its backslashes and without a final "\n". */
bool ftrace_find_string(const ftrace_kernel *self, uint64_t address, symbol *found);

#endif
