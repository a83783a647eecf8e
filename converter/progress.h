/* The progress bar, on standard error. Calls never overlap. */
#ifndef CONVERTER_PROGRESS_H
#define CONVERTER_PROGRESS_H

#include <ctfconv/conversion.h>

typedef struct {
    int64_t start, due; /* in microseconds: when the run began, and when to draw next */
    int drawn;          /* the width of what is on the screen */
} progress_bar;

/* Sets `*is_wanted` as --progress and the places of the output say. */
bool progress_begin(progress_bar *self, const ctfconv_settings *settings, bool *is_wanted,
                    GError **error);

/* Fits a conversion's `on_progress`. */
void progress_draw(const ctfconv_progress *progress, void *self);
void progress_erase(progress_bar *self);

#endif
