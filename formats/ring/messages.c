/* Each format is taken apart once, and each string is fetched once. */
#include "formats/ring/messages.h"

#include "lib/print/template.h"
#include "lib/symbols/cache.h"

struct ring_messages {
    const symbols_program *program;
    symbols_table *list;
    symbols_cache *formats; /* address -> printf_piece[] */
    symbols_cache *strings; /* address -> text */
};

static char *find(const ring_messages *self, uint64_t address, bool must_be_constant)
{
    const symbol *listed = self->list ? symbols_at(self->list, address) : NULL;
    if (listed)
        return symbols_unescape(listed->text, listed->length);
    return self->program ? symbols_program_string(self->program, address, must_be_constant) : NULL;
}

static const void *find_format(void *self, ctfconv_arena *arena, uint64_t address)
{
    g_autofree char *format = find(self, address, false);
    return format ? printf_split(arena, format) : NULL;
}

static const void *find_string(void *self, ctfconv_arena *arena, uint64_t address)
{
    g_autofree char *text = find(self, address, true);
    return text ? printf_padded_copy(arena, text) : NULL;
}

ring_messages *ring_messages_new(ctfconv_arena *arena, const symbols_program *program,
                                 symbols_table *list)
{
    ring_messages *self = ctfconv_arena_new0(arena, ring_messages, 1);
    *self = (ring_messages){program, list, symbols_cache_new(arena, find_format, self),
                            symbols_cache_new(arena, find_string, self)};
    return self;
}

HOT void put_conversion(ring_messages *self, const printf_piece *piece, const uint64_t *stars,
                        uint64_t value, ctfconv_buffer *to)
{
    const char *text =
        piece->conversion.letter == 's' ? symbols_cache_find(self->strings, value) : NULL;
    if (text)
        printf_append_text(to, &piece->conversion, stars, text, strlen(text));
    else
        printf_append_by(to, piece, stars, value);
}

bool ring_render(ring_messages *self, uint64_t format, const ctfconv_slot *arguments, size_t count,
                 ctfconv_buffer *to)
{
    const printf_piece *piece = symbols_cache_find(self->formats, format);
    if (!piece)
        return false;
    size_t start = to->length;
    for (; printf_append_padded(to, piece->text, piece->length), piece->conversion.letter;
         piece++) {
        size_t stars = (size_t)printf_stars(&piece->conversion);
        if (count <= stars) {
            ctfconv_buffer_append(to, piece->spelling, strlen(piece->spelling));
            continue;
        }
        put_conversion(self, piece, &arguments->bits, arguments[stars].bits, to);
        arguments += stars + 1;
        count -= stars + 1;
    }
    to->length -= to->length > start && to->data[to->length - 1] == '\n';
    return true;
}
