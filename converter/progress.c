/*     [=========>          ]  47%  9.1M events  12.3M/s  0:04 left */
#include "converter/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PATIENCE = 500000, PERIOD = 100000, BAR_WIDTH = 24 };

bool progress_begin(progress_bar *self, const ctfconv_settings *settings, bool *is_wanted,
                    GError **error)
{
    enum { AUTO, NEVER, ALWAYS };
    static const char *const words[] = {"auto", "never", "always", NULL};
    unsigned when = AUTO;
    if (!ctfconv_settings_get_choice(settings, "progress", words, &when, error))
        return false;
    /* These two outputs print nothing until the end. */
    const char *format = ctfconv_settings_get(settings, "output-format") ?: "";
    bool shares_screen = isatty(STDOUT_FILENO) &&
                         g_str_equal(ctfconv_settings_get(settings, "output") ?: "-", "-") &&
                         !g_str_equal(format, "stats") && !g_str_equal(format, "dummy");
    *is_wanted = when == ALWAYS || (when == AUTO && isatty(STDERR_FILENO) && !shares_screen &&
                                    !ctfconv_settings_has(settings, "quiet"));
    *self = (progress_bar){g_get_monotonic_time()};
    self->due = self->start + (when == AUTO ? PATIENCE : 0);
    return true;
}

static void append_amount(GString *line, double amount, const char *unit)
{
    const char *prefix = " kMGT";
    for (; amount >= 999.95 && prefix[1]; prefix++)
        amount /= 1000;
    g_string_append_printf(line, *prefix == ' ' ? "%.0f%.0s%s" : "%.1f%.1s%s", amount, prefix,
                           unit);
}

void progress_draw(const ctfconv_progress *progress, void *self)
{
    progress_bar *bar = self;
    int64_t now = g_get_monotonic_time();
    if (now < bar->due)
        return;
    bar->due = now + PERIOD;
    double elapsed = (double)(now - bar->start + 1) / 1e6;
    double done =
        progress->total_bytes ? MIN((double)progress->bytes / (double)progress->total_bytes, 1) : 0;

    g_autoptr(GString) line = g_string_new(NULL);
    if (progress->total_bytes) {
        g_autofree char *filled = g_strnfill((gsize)(done * BAR_WIDTH), '=');
        g_string_printf(line, "[%-*s] %3d%%  ", BAR_WIDTH, filled, (int)(done * 100));
    }
    append_amount(line, (double)progress->events, " events  ");
    append_amount(line, (double)progress->bytes / elapsed, "B/s");
    if (done > 0) {
        int left = (int)MIN(elapsed / done - elapsed + 0.5, 1e7);
        g_string_append_printf(line, "  %d:%02d left", left / 60, left % 60);
    }
    /* A line that wrapped couldn't be drawn over. */
    struct winsize screen = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &screen) == 0 && screen.ws_col > 0)
        g_string_truncate(line, screen.ws_col - 1u);
    fprintf(stderr, "\r%-*s", bar->drawn, line->str);
    bar->drawn = (int)line->len;
}

void progress_erase(progress_bar *self)
{
    if (self->drawn)
        fprintf(stderr, "\r%*s\r", self->drawn, "");
    self->drawn = 0;
}
