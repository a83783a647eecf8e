/* What all pieces share. */
#include "formats/ftrace/piece.h"

#include "lib/print/digits.h"

static void append_piece(const print_hook *hook, const ctfconv_event *event, ctfconv_buffer *to)
{
    const ftrace_piece *self = (const ftrace_piece *)hook;
    self->put(self, ftrace_record_of(event), to);
}

const ftrace_piece *ftrace_piece_new(const ftrace_compiler *compiler, ftrace_piece piece)
{
    piece.hook.append = append_piece;
    piece.kind = compiler->kind;
    piece.conversion.escape = compiler->escape;
    return ctfconv_arena_copy(compiler->arena, &piece, sizeof piece);
}

void ftrace_append_bytes(ctfconv_buffer *to, ftrace_record bytes, const char *separator, char ten)
{
    char *out = ctfconv_buffer_reserve(to, bytes.size * (2 + strlen(separator)) + DIGITS_ROOM);
    for (size_t i = 0; i < bytes.size; i++)
        out = digits_byte(i ? stpcpy(out, separator) : out, bytes.bytes[i], ten);
    to->length = (size_t)(out - to->data);
}
