/* Nothing blocks for long, so a peer that has gone silent can't hold the program. */
#include "lib/io/socket.h"

#include "lib/io/growth.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

/* In tenths of a second. The second applies once the user has asked to end. */
enum { PATIENCE = 300, LAST_PATIENCE = 10 };

static void clear_socket(void *data)
{
    io_socket *self = data;
    g_clear_error(&self->error);
    if (self->descriptor >= 0)
        close(self->descriptor);
}

io_socket *io_socket_new(ctfconv_arena *arena, const ctfconv_files *files, const char *name)
{
    return ctfconv_arena_adopt(
        arena, ctfconv_arena_copy(arena, &(io_socket){name, NULL, files, -1}, sizeof(io_socket)),
        clear_socket);
}

bool io_socket_fail(io_socket *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return !self->error &&
           ctfconv_fail(&self->error, CTFCONV_ERROR_INPUT, "%s: %s", self->name, cause);
}

/* False, with errno set, if it waited in vain. */
static bool wait_for(const io_socket *self, GIOCondition condition)
{
    for (int waited = 0; waited < (io_files_are_ending(self->files) ? LAST_PATIENCE : PATIENCE);
         waited++) {
        if (g_poll(&(GPollFD){self->descriptor, (gushort)condition}, 1, 100) > 0)
            return true;
    }
    errno = ETIMEDOUT;
    return false;
}

/* Returns 0 or an errno. */
static int try_address(io_socket *self, const struct addrinfo *address)
{
    clear_socket(self);
    self->descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (self->descriptor < 0 ||
        (connect(self->descriptor, address->ai_addr, address->ai_addrlen) != 0 &&
         (errno != EINPROGRESS || !wait_for(self, G_IO_OUT))))
        return errno;
    int failure = 0;
    getsockopt(self->descriptor, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    setsockopt(self->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return failure;
}

bool io_socket_connect(io_socket *self, const char *host, const char *port, char family)
{
    struct addrinfo wanted = {.ai_family = family == '4'   ? AF_INET
                                           : family == '6' ? AF_INET6
                                                           : AF_UNSPEC,
                              .ai_socktype = SOCK_STREAM},
                    *found;
    if (!g_ascii_string_to_unsigned(port, 10, 1, UINT16_MAX, NULL, NULL))
        return io_socket_fail(self, "%s is no port", port);
    int failure = getaddrinfo(host, port, &wanted, &found);
    if (failure)
        return io_socket_fail(self, "cannot find the host: %s", gai_strerror(failure));
    const struct addrinfo *address = found;
    while ((failure = try_address(self, address)) && address->ai_next)
        address = address->ai_next;
    freeaddrinfo(found);
    return !failure || io_socket_fail(self, "cannot connect: %s", g_strerror(failure));
}

static bool transfer(io_socket *self, char *data, size_t size, bool is_sending)
{
    while (size > 0 && !self->error) {
        ssize_t count = is_sending ? send(self->descriptor, data, size, MSG_NOSIGNAL)
                                   : recv(self->descriptor, data, size, 0);
        if (count > 0) {
            data += count;
            size -= (size_t)count;
            continue;
        }
        bool must_wait = count < 0 && (errno == EAGAIN || errno == EINTR);
        /*
         * A peer that sends an answer in two parts holds the second until the first is
         * acknowledged.
         */
        if (must_wait)
            setsockopt(self->descriptor, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
        if (!must_wait || !wait_for(self, is_sending ? G_IO_OUT : G_IO_IN))
            io_socket_fail(self, "the connection was lost: %s",
                           count ? g_strerror(errno) : "the other end closed it");
    }
    return !self->error;
}

bool io_socket_send(io_socket *self, const void *data, size_t size)
{
    return transfer(self, (char *)data, size, true);
}

bool io_socket_receive(io_socket *self, void *data, size_t size)
{
    bool is_received = transfer(self, data, size, false);
    if (!is_received)
        memset(data, 0, size);
    return is_received;
}
