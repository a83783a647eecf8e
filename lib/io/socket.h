/* A TCP connection for questions and answers. After its first failure, it does nothing. */
#ifndef IO_SOCKET_H
#define IO_SOCKET_H

#include <ctfconv/format.h>

typedef struct {
    const char *name; /* for messages */
    GError *error;
    const ctfconv_files *files; /* which know whether the user has asked to end */
    int descriptor;
} io_socket;

/* It lives as long as `arena`, which `name` must too. */
io_socket *io_socket_new(ctfconv_arena *arena, const ctfconv_files *files, const char *name);

/* `family` is '4', '6', or 0 for either. */
bool io_socket_connect(io_socket *self, const char *host, const char *port, char family);
bool io_socket_send(io_socket *self, const void *data, size_t size);
bool io_socket_receive(io_socket *self, void *data, size_t size);

/* Only the first failure counts. It is false. */
bool io_socket_fail(io_socket *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
