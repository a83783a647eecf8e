/* Numbers are big-endian, and nothing is padded. No count or length is taken on trust. */
#include "formats/ctf/live/relay.h"

#include "formats/ctf/layout.h"
#include "lib/io/bytes.h"

#include <inttypes.h>

enum {
    CONNECT = 1,
    LIST_SESSIONS,
    ATTACH,
    GET_NEXT_INDEX,
    GET_PACKET,
    GET_METADATA,
    GET_NEW_STREAMS,
    CREATE_SESSION
};
enum { MAJOR = 2, MINOR = 4, FOR_COMMANDS = 1, FROM_BEGINNING = 1, OK = 1, NEW_METADATA = 1 };
enum { MOST_LISTED = 1 << 16, LARGEST_PACKET = 256 << 20, PIECE = 1 << 20 };

/* A digit of `sizes` for each value says how many bytes it takes. */
static void send_command(io_socket *relay, uint32_t command, const char *sizes,
                         const uint64_t *values)
{
    uint8_t message[64];
    size_t length = 16;
    for (; *sizes; length += (size_t)(*sizes++ - '0'))
        store_64(message + length, *values++ << (64 - 8 * (*sizes - '0')), true);
    store_64(message, length - 16, true);
    store_64(message + 8, (uint64_t)command << 32, true);
    io_socket_send(relay, message, length);
}

static uint64_t receive(io_socket *relay, size_t size)
{
    uint8_t bytes[8] = {0};
    io_socket_receive(relay, bytes, size);
    return load_sized(bytes, size, true);
}

static uint32_t receive_count(io_socket *relay)
{
    uint32_t count = (uint32_t)receive(relay, 4);
    return count <= MOST_LISTED ||
                   io_socket_fail(relay, "it lists more than the limit of %d sessions or streams",
                                  MOST_LISTED)
               ? count
               : 0;
}

static void receive_bytes(io_socket *relay, uint64_t size, GByteArray *to)
{
    for (guint piece; size > 0 && !relay->error; size -= piece) {
        guint start = to->len;
        g_byte_array_set_size(to, start + (piece = (guint)MIN(size, PIECE)));
        if (!io_socket_receive(relay, to->data + start, piece))
            g_byte_array_set_size(to, start);
    }
}

void relay_greet(io_socket *relay)
{
    send_command(relay, CONNECT, "8444", (uint64_t[]){UINT64_MAX, MAJOR, MINOR, FOR_COMMANDS});
    receive(relay, 8);
    if (receive(relay, 4) != MAJOR)
        io_socket_fail(relay, "this is no relay daemon of LTTng 2");
    receive(relay, 8);
    send_command(relay, CREATE_SESSION, "", NULL);
    if (receive(relay, 4) != OK)
        io_socket_fail(relay, "the relay takes no viewer");
}

GArray *relay_list_sessions(io_socket *relay)
{
    GArray *sessions = g_array_new(false, false, sizeof(relay_session));
    send_command(relay, LIST_SESSIONS, "", NULL);
    for (uint32_t left = receive_count(relay); left > 0 && !relay->error; left--) {
        relay_session session = {receive(relay, 8)};
        session.timer = (uint32_t)receive(relay, 4);
        session.clients = (uint32_t)receive(relay, 4);
        session.streams = (uint32_t)receive(relay, 4);
        io_socket_receive(relay, session.host, sizeof session.host - 1);
        if (io_socket_receive(relay, session.name, sizeof session.name - 1))
            g_array_append_val(sessions, session);
    }
    return sessions;
}

static void receive_streams(io_socket *relay, uint32_t count, GArray *streams)
{
    for (; count > 0 && !relay->error; count--) {
        relay_stream stream = {receive(relay, 8)};
        stream.trace = receive(relay, 8);
        stream.is_metadata = receive(relay, 4);
        io_socket_receive(relay, stream.path, sizeof stream.path - 1);
        if (io_socket_receive(relay, stream.name, sizeof stream.name - 1))
            g_array_append_val(streams, stream);
    }
}

const char *relay_attach(io_socket *relay, uint64_t session, GArray *streams)
{
    static const char *const refusals[] = {[2] = "another viewer is attached to it",
                                           [3] = "it has ended",
                                           [4] = "it wasn't created with --live"};
    send_command(relay, ATTACH, "884", (uint64_t[]){session, 0, FROM_BEGINNING});
    uint64_t status = receive(relay, 4);
    uint32_t count = receive_count(relay);
    if (status != OK)
        return (status < G_N_ELEMENTS(refusals) ? refusals[status] : NULL)
                   ?: "the relay refuses it";
    receive_streams(relay, count, streams);
    return NULL;
}

/* A session that has been freed is an error to the relay, and simply over to us. */
bool relay_get_new_streams(io_socket *relay, uint64_t session, GArray *streams)
{
    enum { NONE_NEW = 2 };
    send_command(relay, GET_NEW_STREAMS, "8", &session);
    uint64_t status = receive(relay, 4);
    uint32_t count = receive_count(relay);
    receive_streams(relay, status == OK ? count : 0, streams);
    return status == OK || status == NONE_NEW;
}

bool relay_get_metadata(io_socket *relay, uint64_t stream, GByteArray *metadata)
{
    enum { NONE_NEW = 2 };
    for (;;) {
        send_command(relay, GET_METADATA, "8", &stream);
        uint64_t size = receive(relay, 8), status = receive(relay, 4);
        if (status != OK || size == 0)
            return status == OK || status == NONE_NEW;
        if (size > CTF_MAX_METADATA - metadata->len)
            return io_socket_fail(relay, "the metadata is larger than the limit of %d MiB",
                                  CTF_MAX_METADATA >> 20);
        receive_bytes(relay, size, metadata);
    }
}

relay_index relay_get_next_index(io_socket *relay, uint64_t stream)
{
    static const relay_news by_status[] = {RELAY_FAULT, RELAY_PACKET, RELAY_NOT_YET, RELAY_OVER,
                                           RELAY_FAULT, RELAY_QUIET,  RELAY_OVER};
    uint8_t reply[7 * 8 + 2 * 4] = {0};
    send_command(relay, GET_NEXT_INDEX, "8", &stream);
    io_socket_receive(relay, reply, sizeof reply);
    uint32_t status = load_32(reply + 56, true);
    relay_index index = {status < G_N_ELEMENTS(by_status) ? by_status[status] : RELAY_FAULT,
                         load_64(reply, true), load_64(reply + 8, true) / 8,
                         load_64(reply + 32, true), load_32(reply + 60, true) & NEW_METADATA};
    if (index.news == RELAY_PACKET && (index.size > LARGEST_PACKET || index.size == 0))
        io_socket_fail(relay, "a packet has %" PRIu64 " bytes, and the limit is %d MiB", index.size,
                       LARGEST_PACKET >> 20);
    index.size = index.news == RELAY_PACKET && !relay->error ? index.size : 0;
    return index;
}

relay_news relay_get_packet(io_socket *relay, uint64_t stream, relay_index *index,
                            GByteArray *bytes)
{
    enum { RETRY = 2 };
    while (index->size > 0) {
        send_command(relay, GET_PACKET, "884",
                     (uint64_t[]){stream, index->offset, MIN(index->size, PIECE)});
        uint64_t status = receive(relay, 4), size = receive(relay, 4), flags = receive(relay, 4);
        if (status != OK)
            return status == RETRY || flags ? RELAY_NOT_YET : RELAY_FAULT;
        if (size == 0 || size > index->size)
            io_socket_fail(relay, "it sent another part of a packet than was asked for");
        receive_bytes(relay, size, bytes);
        if (relay->error)
            return RELAY_FAULT;
        index->offset += size;
        index->size -= size;
    }
    return RELAY_PACKET;
}
