/*
 * What a format implements, to be an input, an output or both.
 *
 *     bytes -frame-> spans -decode-> batches -merge-> chunks -encode-> -commit-> files
 *          in order        any thread                        any thread  in order
 */
#ifndef CTFCONV_FORMAT_H
#define CTFCONV_FORMAT_H

#include <ctfconv/error.h>
#include <ctfconv/events.h>
#include <ctfconv/files.h>
#include <ctfconv/settings.h>

#pragma GCC visibility push(default)

/* A file or folder that the user named, or that was found below one. It may be in an archive. */
typedef struct {
    const char *path;
    const char *below; /* the path from what the user named; empty for that itself */
    ctfconv_files *files;
    ctfconv_file *file;  /* NULL for a folder */
    const uint8_t *peek; /* a file's first bytes */
    size_t peek_size;
    bool is_url; /* then it has only its path */
} ctfconv_source;

typedef struct {
    const ctfconv_settings *settings;
    const GPtrArray *sources; /* all of this format, so that parts of one trace can be joined */
    ctfconv_files *files;
    bool only_metadata; /* give each trace its `metadata`, and open no stream */

    /* The input adds to these, and still owns the traces and streams. */
    GPtrArray *traces, *streams, *notices;
    /* What it puts here is written in place of a conversion: what a server offers, say. */
    ctfconv_buffer *listing;

    /* These are for `refresh`. */
    bool is_last;         /* the user has asked to finish */
    bool has_new_classes; /* the input sets this */
    int pause;            /* it may lower this: milliseconds to wait if nothing is new */
} ctfconv_input_setup;

/* A piece of a stream, with the state that it starts in. An input embeds this in its own. */
typedef struct {
    int64_t time; /* roughly when it begins, to decode the most urgent first; or CTFCONV_NO_TIME */
    bool has_limit;
    int64_t limit; /* none of its events is later; so the rest of it may be left undecoded */
} ctfconv_span;

/* What an input that makes its classes as they turn up knows of them beforehand. */
typedef struct {
    ctfconv_arena *arena;        /* for names that the input doesn't keep itself */
    GHashTable *events, *fields; /* sets of names; the second, of payloads, may be NULL */
    bool is_open_ended;          /* still others may turn up */
} ctfconv_names;

/* A search of a folder takes what gets at least this score. */
enum { CTFCONV_SURE = 60 };

typedef struct ctfconv_input {
    const ctfconv_option *options;
    /*
     * If not 0, it reads a file once, in order, and can start when this many bytes have come.
     * Otherwise a pipe is first copied, and a file can't be followed.
     */
    size_t header_size;
    const struct ctfconv_input *follower; /* or NULL: it takes this one's place with --follow */

    /* Optional: how sure it is that the source is of this format, from 0 (it isn't) to 100. */
    int (*score)(const ctfconv_source *source, const ctfconv_settings *settings);

    /* Returns the input's state, or NULL if nothing could be opened. */
    void *(*open)(const ctfconv_input_setup *setup, GError **error);
    void (*close)(void *input);

    /*
     * Cuts a stream's next span, cheaply, or returns NULL at the end of what has arrived. It may
     * pass over what lies outside `wanted`. Calls for one stream never overlap. Trouble becomes
     * notices of the span.
     */
    ctfconv_span *(*frame)(ctfconv_stream *stream, ctfconv_period wanted);
    /*
     * Fills an empty batch with the span's next notices and events, and says whether there are
     * more. Calls for one span never overlap, but those for different spans do.
     */
    bool (*decode)(ctfconv_span *span, ctfconv_batch *batch);
    void (*free_span)(ctfconv_span *span);

    /* Optional: when a stream was being recorded. Called before any framing. False if unknown. */
    bool (*measure)(ctfconv_stream *stream, ctfconv_period *period);
    /* Optional: adds the names of a stream's class. Called before any framing. */
    void (*list_names)(ctfconv_stream *stream, ctfconv_names *names);

    /*
     * A live input has this. It takes in what has arrived, perhaps new traces and streams, and says
     * whether more may come. No other call runs meanwhile.
     */
    bool (*refresh)(void *input, ctfconv_input_setup *setup);
    /* Optional, after that: no event that is earlier than this is still to arrive. */
    int64_t (*horizon)(void *input);
} ctfconv_input;

typedef struct {
    const ctfconv_settings *settings;
    const GPtrArray *traces, *streams;
    bool is_terminal;        /* where the encoded bytes go */
    const char *folder;      /* empty, for an output that writes a folder; or NULL */
    bool is_merged;          /* an output that is unmerged may still get the events by time */
    bool is_live;            /* more traces, classes and streams may come; see `grow` */
    GHashTable *event_names; /* of the events that may turn up -> whether each is selected */
    bool has_all_names;      /* no other can */

    /* The output sets this to be given, as events, the tracer's own records of its losses. */
    bool takes_loss_records;
    /* What the output appends here goes to the user's file first. */
    ctfconv_buffer heading;
} ctfconv_output_setup;

/* Every function is optional. */
typedef struct {
    const ctfconv_option *options;
    bool only_metadata; /* it describes traces, and takes no events */
    bool is_unmerged;   /* it would rather take each stream whole, one after another */

    /* An output that writes a folder has this: whether --force may replace the one at `path`. */
    bool (*may_replace)(const char *path);
    /* With this too, it writes one file if none is named, or one whose name ends so. */
    const char *file_suffix;

    /* Returns the output's state, or NULL on error. The setup outlives it. */
    void *(*open)(ctfconv_output_setup *setup, GError **error);
    void (*close)(void *output);

    /* Comes between two chunks, with none on its way, once the setup's lists have grown. */
    void (*grow)(void *output);

    /* Takes each chunk in order, before it is encoded. */
    void (*prepare)(void *output, ctfconv_chunk *chunk);
    /* Appends to `chunk->encoded`. Many threads call this at once. */
    void (*encode)(void *output, ctfconv_chunk *chunk);
    /* Takes each encoded chunk in order. The bytes that it leaves go to the user's file. */
    bool (*commit)(void *output, ctfconv_chunk *chunk, GError **error);
    /* Comes after the last chunk. What it appends to `last` goes to the user's file. */
    bool (*finish)(void *output, ctfconv_buffer *last, GError **error);
} ctfconv_output;

typedef struct {
    const char *name;
    const char *summary;
    const ctfconv_input *input;   /* or NULL */
    const ctfconv_output *output; /* or NULL */
} ctfconv_format;

/* The formats that come with ctfconv, then NULL. */
const ctfconv_format *const *ctfconv_builtin_formats(void);

#pragma GCC visibility pop

#endif
