/* Writes one input stream: to one lane, and to further ones if some events come too late for it. */
#ifndef CTF_WRITE_STREAM_H
#define CTF_WRITE_STREAM_H

#include "formats/ctf/write/encode.h"
#include "lib/io/names.h"

/* What the streams of one trace share. */
typedef struct {
    const ctfconv_trace *trace;
    const char *path;
    io_file_names file_names;
    uint64_t next_id; /* above that of every input stream */
    uint64_t digest;  /* of all that was written */
} ctf_trace_folder;

typedef struct ctf_stream_writer ctf_stream_writer;

/* `context_class` has the id CTF_CONTEXT_CLASS_ID. */
ctf_stream_writer *ctf_stream_writer_new(const ctfconv_stream *stream, uint64_t id,
                                         ctf_trace_folder *folder, printer *encoder,
                                         const ctfconv_event_class *context_class);
void ctf_stream_writer_free(ctf_stream_writer *self);

/* Takes some of these events, from the first; and moves `*bodies` past theirs. 0 is an error. */
size_t ctf_stream_writer_add(ctf_stream_writer *self, const ctfconv_event *const *events,
                             size_t count, const char **bodies, GError **error);
void ctf_stream_writer_note_loss(ctf_stream_writer *self, const ctfconv_notice *loss);
bool ctf_stream_writer_finish(ctf_stream_writer *self, GError **error);

#endif
