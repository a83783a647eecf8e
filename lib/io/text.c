/* Text is UTF-8, or at least has no NUL. */
#include "lib/io/text.h"

#include <string.h>

void io_text_replace(char *text, const char *old, const char *new)
{
    char *out = text;
    for (const char *found; (found = strstr(text, old)); text += strlen(old)) {
        size_t kept = (size_t)(found - text);
        out = mempcpy((char *)memmove(out, text, kept) + kept, new, strlen(new));
        text += kept;
    }
    memmove(out, text, strlen(text) + 1);
}

char *io_load_text(ctfconv_file *file, size_t limit, GError **error)
{
    GBytes *contents = ctfconv_file_load(file, limit, error);
    if (!contents)
        return NULL;
    gsize size;
    g_autofree char *text = g_bytes_unref_to_data(contents, &size);
    text = g_realloc(text, size + CTFCONV_PADDING + 1);
    memset(text + size, 0, CTFCONV_PADDING + 1);
    if (strlen(text) + 1 < size) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: offset %zu: a NUL byte; this file must be UTF-8 text", file->path,
                    strlen(text));
        return NULL;
    }
    io_text_replace(text, "\uFEFF", "");
    io_text_replace(text, "\r\n", "\n");
    io_text_replace(text, "\r", "\n");
    return g_steal_pointer(&text);
}

bool io_file_is_text(ctfconv_file *file)
{
    uint8_t block[IO_PEEK_SIZE];
    for (uint64_t offset = 0; offset < file->size; offset += sizeof block) {
        size_t size = sizeof block;
        if (!ctfconv_file_read_up_to(file, offset, block, &size, NULL))
            return false;
        if (offset == 0 && size > 3 && io_starts_with(block, size, "\xFF\xFE") && block[2] &&
            !block[3])
            return true;
        for (size_t i = 0; i < size; i++) {
            if (block[i] == 0xFF ||
                (block[i] < ' ' && !g_ascii_isspace(block[i]) && block[i] != '\033'))
                return false;
        }
    }
    return file->size > 0;
}
