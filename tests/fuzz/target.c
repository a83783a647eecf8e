/*
 * The one libFuzzer program. It converts a folder in which one file is the fuzzer's input, so which
 * parser it tests depends on the folder. run.py lays those out.
 *
 * FUZZ_FILE names that file, and FUZZ_INPUT what is converted. FUZZ_OPTIONS has a NAME=VALUE on
 * each line, where a value of @ stands for the input's text. The output's format depends on the
 * input. If FUZZ_INPUT is "relay", the input is instead all that a relay daemon answers.
 */
#include <ctfconv/conversion.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const outputs[][2] = {
    {"output-format", "text"}, {"output-format", "json"},     {"style", "trace-cmd"},
    {"style", "qemu-log"},     {"output-format", "ctf"},      {"style", "simpletrace"},
    {"output-format", "csv"},  {"output-format", "perfetto"}, {"output-format", "stats"},
};

static void add_options(ctfconv_settings *settings, const uint8_t *data, size_t size)
{
    g_auto(GStrv) lines = g_strsplit(g_getenv("FUZZ_OPTIONS"), "\n", 0);
    g_autofree char *text = g_strndup((const char *)data, size);
    for (char **line = lines; *line; line++) {
        char *value = *line;
        const char *name = strsep(&value, "=");
        ctfconv_settings_add(settings, name, g_strcmp0(value, "@") == 0 ? text : value);
    }
}

static void check_message(const char *line, void *unused G_GNUC_UNUSED)
{
    if (!g_utf8_validate(line, -1, NULL) || strpbrk(line, "\n\033"))
        abort();
}

typedef struct {
    int listener;
    const uint8_t *answers;
    size_t size;
    pthread_t thread;
} relay;

static void *answer(void *data)
{
    const relay *self = data;
    int viewer = accept(self->listener, NULL, NULL);
    send(viewer, self->answers, self->size, MSG_NOSIGNAL);
    shutdown(viewer, SHUT_WR);
    for (char request[4096]; read(viewer, request, sizeof request) > 0;)
        continue;
    close(viewer);
    close(self->listener);
    return NULL;
}

/* Returns its URL. */
static char *start_relay(relay *self)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    self->listener = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(self->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(self->listener, (void *)&address, sizeof address) != 0 ||
        listen(self->listener, 1) != 0 ||
        getsockname(self->listener, (void *)&address, &(socklen_t){sizeof address}) != 0 ||
        pthread_create(&self->thread, NULL, answer, self) != 0)
        abort();
    return g_strdup_printf("net://127.0.0.1:%d/host/h/s", ntohs(address.sin_port));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!g_file_set_contents_full(g_getenv("FUZZ_FILE"), (const char *)data, (gssize)size,
                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
    g_autoptr(ctfconv_settings) settings = ctfconv_settings_new();
    const char *const *output = outputs[size % G_N_ELEMENTS(outputs)];
    ctfconv_settings_add(settings, output[0], output[1]);
    ctfconv_settings_add(
        settings, "output",
        g_str_equal(output[1], "ctf") || g_str_equal(output[1], "csv") ? output[1] : "/dev/null");
    ctfconv_settings_add(settings, "force", NULL);
    ctfconv_settings_add(settings, "jobs", "1");
    add_options(settings, data, size);

    relay server = {.answers = data, .size = size};
    g_autofree char *url =
        g_str_equal(g_getenv("FUZZ_INPUT"), "relay") ? start_relay(&server) : NULL;
    ctfconv_conversion conversion = {ctfconv_builtin_formats(),
                                     (const char *[]){url ?: g_getenv("FUZZ_INPUT"), NULL},
                                     settings, check_message};
    g_autoptr(GError) error = NULL;
    if (ctfconv_convert(&conversion, &error) == CTFCONV_FAILED)
        check_message(error->message, NULL);
    if (url)
        pthread_join(server.thread, NULL);
    return 0;
}
