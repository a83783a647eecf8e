/* Places in the text are offsets until a message needs one. */
#include "formats/ctf/text.h"

#include <glib.h>

char *ctf_text_place(const ctf_text *text, size_t offset)
{
    size_t line = 1, column = 1;
    for (const char *at = text->start; at < text->start + offset; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    return g_strdup_printf("%s:%zu:%zu", text->path, line, column);
}
