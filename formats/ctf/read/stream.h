/* A stream is the packets of one or more files, in order of their begin times. */
#ifndef CTF_READ_STREAM_H
#define CTF_READ_STREAM_H

#include "formats/ctf/read/span.h"

typedef struct ctf_stream ctf_stream;

/* It lives in the layout's arena. `first` is at a file's first packet. */
ctf_stream *ctf_stream_new(ctf_layout *layout, const ctf_cursor *first, uint64_t id);
/* Files are added in the order of their paths. */
void ctf_stream_add_file(ctf_stream *stream, const ctf_cursor *first);

/* Whether a file decodes without damage, from the cursor on. */
bool ctf_stream_is_sound(ctf_layout *layout, const ctf_cursor *first);

/* These two fit an input's `frame` and `measure`. */
ctfconv_span *ctf_stream_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool ctf_stream_measure(ctfconv_stream *stream, ctfconv_period *period);

#endif
