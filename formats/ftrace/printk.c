/* Numbers are aligned to their size, or to four bytes if that is less. Strings lie in line. */
#include "formats/ftrace/printk.h"

typedef struct {
    ftrace_kernel *kernel;
    ftrace_printk_style style;
    ftrace_record arguments;
    size_t offset;
    ctfconv_buffer *to;
} rendering;

static bool take_number(rendering *self, size_t size, uint64_t *value)
{
    size_t alignment = MIN(size, 4), offset = (self->offset + alignment - 1) & ~(alignment - 1);
    if (offset + size > self->arguments.size)
        return false;
    *value = load_sized(self->arguments.bytes + offset, size, self->kernel->layout.big_endian);
    self->offset = offset + size;
    return true;
}

static bool put_string(rendering *self, const printf_conversion *conversion, const uint64_t *stars)
{
    if (self->offset >= self->arguments.size)
        return false;
    const char *text = (const char *)self->arguments.bytes + self->offset;
    size_t length = scan_length(text, self->arguments.size - self->offset);
    printf_append_text(self->to, conversion, stars, text, length);
    self->offset += length + 1;
    return true;
}

/* Since Linux 4.17, what a pointer leads to is printed when it is traced, and kept as a string. */
static bool put_pointer(rendering *self, const char *extension)
{
    bool is_function = *extension && strchr("sSfF", *extension) && extension[1] != 'w';
    printf_conversion plain = {
        .letter = 'p', .precision = PRINTF_ABSENT, .escape = self->style.escape};
    if (!is_function && g_ascii_isalnum(*extension) && !strchr("xKe", *extension) &&
        self->offset < self->arguments.size && g_ascii_isprint(self->arguments.bytes[self->offset]))
        return put_string(self, &plain, NULL);

    uint64_t address;
    if (!take_number(self, self->kernel->layout.long_size, &address))
        return false;
    if (is_function)
        ftrace_append_function(self->kernel, self->to, address, g_ascii_isupper(*extension),
                               self->style.escape);
    else
        printf_append_number(self->to, &plain, NULL, address);
    return true;
}

static bool put_number(rendering *self, printf_conversion conversion, const uint64_t *stars)
{
    unsigned size = conversion.letter == 'c' ? 8
                    : conversion.is_long     ? 8 * self->kernel->layout.long_size
                                             : conversion.size;
    uint64_t value;
    if (!take_number(self, size / 8, &value))
        return false;
    conversion.size = self->style.is_trace_cmd ? conversion.size : size;
    printf_append_number(self->to, &conversion, stars, value);
    return true;
}

/* False if the arguments have run out. */
static bool put_conversion(rendering *self, const printf_piece *piece)
{
    printf_conversion conversion = piece->conversion;
    conversion.escape = self->style.escape;
    uint64_t stars[2] = {0};
    for (int i = 0; i < printf_stars(&conversion); i++) {
        if (!take_number(self, 4, &stars[i]))
            return false;
    }
    return conversion.letter == 's'   ? put_string(self, &conversion, stars)
           : conversion.letter == 'p' ? put_pointer(self, piece[1].text)
                                      : put_number(self, conversion, stars);
}

static void put_template(rendering *self, const printf_piece *piece)
{
    for (size_t skipped = 0;; piece++) {
        printf_append_escaped(self->to, piece->text + skipped, piece->length - skipped,
                              self->style.escape);
        if (!piece->conversion.letter)
            return;
        bool is_put = put_conversion(self, piece);
        if (!is_put)
            ctfconv_buffer_append(self->to, piece->spelling, strlen(piece->spelling));
        for (skipped = 0;
             is_put && piece->conversion.letter == 'p' && g_ascii_isalnum(piece[1].text[skipped]);)
            skipped++;
    }
}

void ftrace_append_printk(const ftrace_kind *kind, ftrace_record record, ftrace_printk_style style,
                          ctfconv_buffer *to)
{
    rendering self = {kind->kernel, style, .to = to};
    ftrace_layout layout = kind->kernel->layout;
    uint64_t address =
        load_sized(record.bytes + kind->payload[1].offset, layout.long_size, layout.big_endian);
    const printf_piece *pieces;
    symbol text;
    if (kind->role == FTRACE_BPUTS) {
        if (ftrace_find_string(kind->kernel, address, &text)) {
            char *start = ctfconv_buffer_reserve(to, text.length);
            to->length += (size_t)(symbols_unescape_into(start, text.text, text.length) - start);
        }
    } else if ((pieces = symbols_cache_find(kind->kernel->templates, address))) {
        ftrace_locate(&kind->payload[2], record, layout.big_endian, &self.arguments);
        put_template(&self, pieces);
    } else if (style.is_trace_cmd) {
        printf_append_hex(to, "(NO FORMAT FOUND at ", address);
        ctfconv_buffer_append(to, ")\n", 2);
    }
}
