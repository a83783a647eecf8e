/* A stream is the packets of one or more files, in order of their begin times. */
#ifndef CTF_READ_STREAM_H
#define CTF_READ_STREAM_H

#include "formats/ctf/read/span.h"

typedef struct ctf_stream ctf_stream;

/* It lives in the layout's arena. `first` is at a file's first packet. */
ctf_stream *ctf_stream_new(ctf_layout *layout, const ctf_cursor *first, uint64_t id);
/* Files are added in the order of their paths. A later layout has all that an earlier one had. */
void ctf_stream_add_file(ctf_stream *stream, ctf_layout *layout, const ctf_cursor *first);

/* Whether it is done with all of its files. */
bool ctf_stream_is_idle(const ctf_stream *stream);
/*
 * Its file may grow. If that is one packet with no size, a half-written event is then waited for.
 */
void ctf_stream_expect_more(ctf_stream *stream);
/* Goes on with such a packet, now that it is longer. False if the stream has none. */
bool ctf_stream_go_on(ctf_stream *stream, ctf_layout *layout);

/* Whether a file decodes without damage, from the cursor on. */
bool ctf_stream_is_sound(ctf_layout *layout, const ctf_cursor *first);

/* These two fit an input's `frame` and `measure`. */
ctfconv_span *ctf_stream_frame(ctfconv_stream *stream, ctfconv_period wanted);
bool ctf_stream_measure(ctfconv_stream *stream, ctfconv_period *period);

#endif
