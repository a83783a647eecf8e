/* Loads text that people may have saved with an editor, or copied from another system. */
#ifndef IO_TEXT_H
#define IO_TEXT_H

#include "lib/io/file.h"

/*
 * The text, with no byte-order mark and with line feeds to end its lines. CTFCONV_PADDING applies.
 * The caller frees it.
 */
char *io_load_text(ctfconv_file *file, size_t limit, GError **error);

/* Whether a file isn't empty, and is UTF-16 or has no control characters but those of text. */
bool io_file_is_text(ctfconv_file *file);

/* Replaces in place, with something that is no longer. Unlike g_string_replace(), it is linear. */
void io_text_replace(char *text, const char *old, const char *new);

#endif
