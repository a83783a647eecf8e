/* The parts of a message that aren't plain numbers. Each is a hook that prints from the record. */
#ifndef FTRACE_PIECE_H
#define FTRACE_PIECE_H

#include "formats/ftrace/expression.h"

typedef struct ftrace_label {
    uint64_t value;
    const char *text; /* CTFCONV_PADDING applies */
    size_t length;
    const struct ftrace_label *next_none; /* from this one on, the first that is for no flags */
} ftrace_label;

typedef struct ftrace_piece ftrace_piece;

/* Each function uses a few of these. */
struct ftrace_piece {
    print_hook hook;
    void (*put)(const ftrace_piece *self, ftrace_record record, ctfconv_buffer *to);
    const ftrace_kind *kind;
    printf_conversion conversion;
    const ftrace_expression *star; /* the conversion's width or precision; or NULL */
    const ftrace_expression *value, *size;
    ftrace_field field;
    const ftrace_piece *branches[2]; /* for false and true */
    const ftrace_label *labels;      /* the last has no text */
    const char *text;                /* a constant, a separator, or the letters after `%p` */
    size_t length;
};

/* A copy that has its hook, kind and escapes set. */
const ftrace_piece *ftrace_piece_new(const ftrace_compiler *compiler, ftrace_piece piece);

/* These take a piece that has its conversion and star. The first is for `%s` and `%c`. */
const ftrace_piece *ftrace_compile_string(const ftrace_compiler *compiler, ftrace_piece self,
                                          const struct tep_print_arg *argument);
/* Its text is the extension, as long as ftrace_extension_length() says. */
const ftrace_piece *ftrace_compile_pointer(const ftrace_compiler *compiler, ftrace_piece self,
                                           const struct tep_print_arg *argument);

/* How many of the letters after `%p` trace-cmd takes to belong to it. */
size_t ftrace_extension_length(const char *text);

static inline ftrace_record ftrace_bytes_of(const ftrace_piece *self, ftrace_record record)
{
    ftrace_locate(&self->field, record, self->kind->kernel->layout.big_endian, &record);
    return record;
}

/* Two digits for each byte. */
void ftrace_append_bytes(ctfconv_buffer *to, ftrace_record bytes, const char *separator, char ten);

#endif
