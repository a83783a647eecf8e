/* The ctfconv program: messages, signals and the exit status. */
#include "converter/heap.h"
#include "converter/options.h"
#include "converter/progress.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

enum { STATUS_COMPLETE, STATUS_FAILED, STATUS_MISUSED, STATUS_DAMAGED };
enum { ECHO_MILLISECONDS = 500 };

static ctfconv_conversion conversion;
static atomic_int caught_signal;
static bool is_endless; /* a signal is the usual way for it to end */

static void print_message(const char *line, void *bar)
{
    progress_erase(bar);
    fprintf(stderr, "ctfconv: %s\n", line);
}

/* Ends as a program that had never caught the signal would, which is what a shell expects. */
static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* A second signal doesn't wait, unless it is only the first's echo: timeout(1) sends each twice. */
static void on_signal(int number)
{
    static atomic_uint first_time;
    unsigned now = (unsigned)(g_get_monotonic_time() / 1000);
    if (!atomic_exchange(&caught_signal, number)) {
        first_time = now | 1;
        conversion.request = is_endless || number == SIGINT ? CTFCONV_FINISH : CTFCONV_CANCEL;
    } else if (first_time && now + 1 - first_time > ECHO_MILLISECONDS) {
        die_of(number);
    }
}

static bool has_work_at_a_signal(void)
{
    bool has_pipe = false;
    is_endless = ctfconv_settings_has(conversion.settings, "follow");
    for (const char *const *input = conversion.inputs; *input; input++) {
        is_endless |= strstr(*input, "://") && !g_file_test(*input, G_FILE_TEST_EXISTS);
        has_pipe |= !g_file_test(*input, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);
    }
    return is_endless || has_pipe || ctfconv_settings_has(conversion.settings, "output");
}

/* A signal lets the conversion finish, or remove what it has half written. */
static void catch_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction catching = {.sa_handler = on_signal}, inherited;
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &catching, NULL);
    }
}

static int convert(void)
{
    heap_prepare();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (has_work_at_a_signal())
        catch_signals();

    g_autoptr(GError) error = NULL;
    static progress_bar bar;
    bool shows_progress;
    ctfconv_outcome outcome = CTFCONV_FAILED;
    if (progress_begin(&bar, conversion.settings, &shows_progress, &error)) {
        conversion.on_progress = shows_progress ? progress_draw : NULL;
        conversion.data = &bar;
        outcome = ctfconv_convert(&conversion, &error);
    }
    progress_erase(&bar);
    if (caught_signal &&
        (!is_endless || g_error_matches(error, CTFCONV_ERROR, CTFCONV_ERROR_CANCELLED)))
        die_of(caught_signal);
    else if (g_error_matches(error, CTFCONV_ERROR, CTFCONV_ERROR_CLOSED_PIPE))
        die_of(SIGPIPE);
    else if (error)
        print_message(error->message, &bar);
    return outcome == CTFCONV_COMPLETE  ? STATUS_COMPLETE
           : outcome == CTFCONV_DAMAGED ? STATUS_DAMAGED
                                        : STATUS_FAILED;
}

int main(int argc, const char **argv)
{
    g_autoptr(ctfconv_arena) arena = ctfconv_arena_new();
    options_result result = options_read(argc, argv, arena, &conversion);
    if (result >= OPTIONS_MISUSED)
        return result == OPTIONS_MISUSED ? STATUS_MISUSED : STATUS_FAILED;
    if (result == OPTIONS_ANSWERED) {
        if (fflush(stdout) == 0)
            return STATUS_COMPLETE;
        fprintf(stderr, "ctfconv: standard output: cannot write: %s\n", g_strerror(errno));
        return STATUS_FAILED;
    }

    conversion.on_message = print_message;
    return convert();
}
