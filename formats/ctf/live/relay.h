/*
 * The commands of LTTng's live protocol, as doc/live-reading-protocol.txt and lttng-viewer-abi.h in
 * lttng-tools describe them. After the first failure, every command gives nothing.
 */
#ifndef CTF_LIVE_RELAY_H
#define CTF_LIVE_RELAY_H

#include "lib/io/socket.h"

typedef struct {
    uint64_t id;
    uint32_t timer, clients, streams; /* the first in microseconds; 0 if it isn't live */
    char host[64 + 1], name[255 + 1];
} relay_session;

typedef struct {
    uint64_t id, trace;
    bool is_metadata;
    char path[4096 + 1], name[255 + 1];
} relay_stream;

typedef enum { RELAY_PACKET, RELAY_NOT_YET, RELAY_QUIET, RELAY_OVER, RELAY_FAULT } relay_news;

typedef struct {
    relay_news news;
    uint64_t offset, size; /* of a packet, in bytes */
    uint64_t end;          /* of that or of the quiet, in cycles */
    bool needs_metadata;
} relay_index;

void relay_greet(io_socket *relay);

/* Of relay_session. */
GArray *relay_list_sessions(io_socket *relay);

/*
 * Both add relay_streams. The first returns NULL, or why not; the second whether the session goes
 * on.
 */
const char *relay_attach(io_socket *relay, uint64_t session, GArray *streams);
bool relay_get_new_streams(io_socket *relay, uint64_t session, GArray *streams);

/* Appends all that is new. False once the stream is gone. */
bool relay_get_metadata(io_socket *relay, uint64_t stream, GByteArray *metadata);

relay_index relay_get_next_index(io_socket *relay, uint64_t stream);
/* Appends what is left of a packet, as far as the relay gives it, and takes that off the index. */
relay_news relay_get_packet(io_socket *relay, uint64_t stream, relay_index *index,
                            GByteArray *bytes);

#endif
