/* Where the parts of a recording are, whether it is a trace.dat or a folder. */
#ifndef FTRACE_RECORDING_H
#define FTRACE_RECORDING_H

#include "formats/ftrace/page.h"
#include "formats/ftrace/timing.h"
#include "lib/io/cursor.h"
#include "lib/io/decompress.h"

enum { FTRACE_MOST_CPUS = 1 << 16, FTRACE_LARGEST_TEXT = 256 << 20 };

typedef struct {
    const char *system, *name;
    io_range text;
} ftrace_format_file;

/* One CPU's part of a buffer. */
typedef struct {
    const char *instance; /* empty for the top buffer */
    unsigned number;
    io_range data;      /* it may reach past the file's end */
    size_t page_size;   /* 0 for that of the layout */
    bool is_compressed; /* then `data` is a run of blocks */
} ftrace_cpu;

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *notices; /* for damage that spares the rest */
    const char *path;
    ctfconv_files *files;
    bool is_folder;

    ftrace_layout layout;
    io_codec codec;
    GHashTable *formats; /* id -> ftrace_format_file */
    io_range kallsyms, printk_formats, tasks;

    GPtrArray *cpus; /* of ftrace_cpu; the top buffer's first */
    unsigned cpu_count;
    size_t longest_instance;
    const char *clock, *uname; /* or NULL */
    ftrace_timing timing;
} ftrace_recording;

/* Each fills a recording that has its arena, notices, path, files and empty lists. */
bool ftrace_read_dat(ftrace_recording *self, ctfconv_file *file, GError **error);
bool ftrace_read_folder(ftrace_recording *self, GError **error);

/* The rest is for those two, and for reading what they found. */

/* CTFCONV_PADDING applies to the text. The caller frees it. */
char *ftrace_load_text(const ftrace_recording *self, io_range text, GError **error);
/* Sets the layout, but for its byte order. `event` may have no file. */
bool ftrace_read_headers(ftrace_recording *self, io_range page, io_range event, GError **error);
/* `start` is the beginning of the text, which names its id. */
void ftrace_add_format(ftrace_recording *self, const char *system, io_range text, const char *start,
                       size_t start_size);
void ftrace_add_cpu(ftrace_recording *self, ftrace_cpu cpu);
/* Of a list such as "local [global] counter". */
void ftrace_choose_clock(ftrace_recording *self, io_range list);
/* Turns a failure, if there is one, into damage. */
void ftrace_survive(const ftrace_recording *self, GError **error);

/* Reads two sizes and the compressed bytes. The result is for io_file_free_memory(), or NULL. */
ctfconv_file *ftrace_unpack_block(const ftrace_recording *self, io_cursor *at);

#endif
