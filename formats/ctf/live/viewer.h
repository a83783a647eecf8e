/* Reads the traces of one recording session from a relay daemon. */
#ifndef CTF_LIVE_VIEWER_H
#define CTF_LIVE_VIEWER_H

#include "formats/ctf/live/relay.h"

typedef struct ctf_viewer ctf_viewer;

/* It lives as long as `arena`. NULL if there is no such session to attach to. */
ctf_viewer *ctf_viewer_new(ctfconv_arena *arena, io_socket *relay, const char *host,
                           const char *name, GError **error);

/* As an input's `refresh` and `horizon`. */
bool ctf_viewer_refresh(ctf_viewer *self, ctfconv_input_setup *setup);
int64_t ctf_viewer_horizon(ctf_viewer *self);

#endif
