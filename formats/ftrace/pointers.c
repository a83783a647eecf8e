/* The kernel's extensions of `%p` that trace-cmd knows: symbols, addresses, UUIDs and bytes. */
#include "formats/ftrace/format.h"
#include "formats/ftrace/piece.h"

typedef ftrace_piece piece;

/* Linux's numbers, whatever this machine's are. */
enum { FAMILY_IPV4 = 2, FAMILY_IPV6 = 10, IPV4_SOCKET_SIZE = 16, IPV6_SOCKET_SIZE = 28 };

static const char *after_one_of(const char *text, const char *letters)
{
    return text + (*text && strchr(letters, *text));
}

size_t ftrace_extension_length(const char *text)
{
    const char *end = after_one_of(text, "FfSsMmIiUh");
    char letter = g_ascii_tolower(*text);
    if (letter == 'm')
        end = after_one_of(end, "RF");
    else if (*text == 'U')
        end = after_one_of(end, "LlBb");
    else if (*text == 'h')
        end = after_one_of(end, "CDN");
    else if (letter == 'i' && *end == '4')
        end = after_one_of(end + 1, "hnlb");
    else if (letter == 'i' && *end == '6')
        end = after_one_of(end + 1, "c");
    else if (letter == 'i' && *end == 'S')
        end = after_one_of(after_one_of(end + 1 + strspn(end + 1, "pfs"), "hnlb"), "c");
    return (size_t)(end - text);
}

static void put_function(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_append_function(self->kind->kernel, to, ftrace_evaluate(self->value, record),
                           g_ascii_isupper(*self->text), self->conversion.escape);
}

/* Otherwise prints what trace-cmd does. */
static bool is_valid(bool condition, const char *what, ctfconv_buffer *to)
{
    if (!condition)
        ctfconv_buffer_printf(to, "INVALID%s", what);
    return condition;
}

static void put_mac(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    uint8_t bytes[6];
    if (!is_valid(found.size == sizeof bytes, "MAC", to))
        return;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = found.bytes[self->text[1] == 'R' ? sizeof bytes - 1 - i : i];
    ftrace_append_bytes(to, (ftrace_record){bytes, sizeof bytes},
                        *self->text == 'm'     ? ""
                        : self->text[1] == 'F' ? "-"
                                               : ":",
                        'a');
}

static void append_ipv4(const piece *self, const uint8_t *bytes, ctfconv_buffer *to)
{
    bool is_reversed = strchr(self->text, 'l') ||
                       (strchr(self->text, 'h') && !self->kind->kernel->layout.big_endian);
    for (int i = 0; i < 4; i++)
        ctfconv_buffer_printf(to, "%s%0*u", i ? "." : "", *self->text == 'i' ? 3 : 1,
                              bytes[is_reversed ? 3 - i : i]);
}

/* inet_ntop() differs in which addresses end with one of IPv4. */
static void append_short_ipv6(const uint8_t *bytes, ctfconv_buffer *to)
{
    uint32_t third = load_32(bytes + 8, true);
    bool has_ipv4 =
        (load_64(bytes, true) == 0 && third == 0xFFFF) || (third | 0x02000000) == 0x02005EFE;
    size_t count = has_ipv4 ? 6 : 8, gap = count, gap_length = 1;
    for (size_t i = 0, zeros = 0; i < count; i++) {
        zeros = bytes[2 * i] || bytes[2 * i + 1] ? 0 : zeros + 1;
        if (zeros > gap_length) {
            gap_length = zeros;
            gap = i + 1 - zeros;
        }
    }
    const char *separator = "";
    for (size_t i = 0; i < count; i += i == gap ? gap_length : 1) {
        if (i == gap)
            ctfconv_buffer_printf(to, "::");
        else
            ctfconv_buffer_printf(to, "%s%x", separator, bytes[2 * i] << 8 | bytes[2 * i + 1]);
        separator = i == gap ? "" : ":";
    }
    if (has_ipv4)
        ctfconv_buffer_printf(to, "%s%u.%u.%u.%u", separator, bytes[12], bytes[13], bytes[14],
                              bytes[15]);
}

static void append_ipv6(const piece *self, const uint8_t *bytes, ctfconv_buffer *to)
{
    if (*self->text == 'I' && strchr(self->text, 'c')) {
        append_short_ipv6(bytes, to);
        return;
    }
    for (size_t i = 0; i < 16; i += 2) {
        ctfconv_buffer_append(to, ":", i > 0 && *self->text == 'I');
        ftrace_append_bytes(to, (ftrace_record){bytes + i, 2}, "", 'a');
    }
}

static void append_socket(const piece *self, ftrace_record socket, ctfconv_buffer *to)
{
    uint64_t family =
        socket.size < 2 ? 0 : load_sized(socket.bytes, 2, self->kind->kernel->layout.big_endian);
    bool has_port = g_str_has_prefix(self->text, "ISp");
    if (family == FAMILY_IPV4 && is_valid(socket.size >= IPV4_SOCKET_SIZE, "IPv4", to)) {
        append_ipv4(self, socket.bytes + 4, to);
    } else if (family == FAMILY_IPV6 && is_valid(socket.size >= IPV6_SOCKET_SIZE, "IPv6", to)) {
        ctfconv_buffer_append(to, "[", has_port);
        append_ipv6(self, socket.bytes + 8, to);
        ctfconv_buffer_append(to, "]", has_port);
    } else {
        return;
    }
    if (has_port)
        ctfconv_buffer_printf(to, ":%u", socket.bytes[2] << 8 | socket.bytes[3]);
}

static void put_address(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    if (self->text[1] == 'S')
        append_socket(self, found, to);
    else if (self->text[1] == '4' && is_valid(found.size == 4, "IPv4", to))
        append_ipv4(self, found.bytes, to);
    else if (self->text[1] == '6' && is_valid(found.size == 16, "IPv6", to))
        append_ipv6(self, found.bytes, to);
}

/* With an `l`, the first three groups are little-endian. */
static void put_uuid(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    static const uint8_t swapped[16] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    ftrace_record found = ftrace_bytes_of(self, record);
    if (!is_valid(found.size == sizeof swapped, "UUID", to))
        return;
    for (size_t i = 0; i < sizeof swapped; i++) {
        const uint8_t *byte =
            found.bytes + (g_ascii_tolower(self->text[1]) == 'l' ? swapped[i] : i);
        ctfconv_buffer_append(to, "-", i == 4 || i == 6 || i == 8 || i == 10);
        ftrace_append_bytes(to, (ftrace_record){byte, 1}, "",
                            g_ascii_isupper(self->text[1]) ? 'A' : 'a');
    }
}

static void put_buffer(const piece *self, ftrace_record record, ctfconv_buffer *to)
{
    ftrace_record found = ftrace_bytes_of(self, record);
    char style = self->text[1];
    found.size = MIN(found.size, self->star ? (uint32_t)ftrace_evaluate(self->star, record) : 1);
    ftrace_append_bytes(to, found,
                        style == 'C'   ? ":"
                        : style == 'D' ? "-"
                        : style == 'N' ? ""
                                       : " ",
                        'a');
}

static void put_complaint(const piece *self, ftrace_record record G_GNUC_UNUSED, ctfconv_buffer *to)
{
    ctfconv_buffer_append(to, self->text, strlen(self->text));
}

const piece *ftrace_compile_pointer(const ftrace_compiler *compiler, piece self,
                                    const struct tep_print_arg *argument)
{
    char letter = g_ascii_tolower(*self.text);
    if (letter == 'f' || letter == 's') {
        self.put = put_function;
        self.value = ftrace_compile_expression(compiler, argument);
        return ftrace_piece_new(compiler, self);
    }

    /* trace-cmd takes bytes only from a dynamic array, and the rest mostly from a plain field. */
    argument = letter == 'h' ? argument : ftrace_without_casts(argument);
    enum tep_print_arg_type type = argument ? argument->type : TEP_PRINT_NULL;
    const struct tep_format_field *field = ftrace_field_of(compiler->kind->parsed, argument);
    bool is_socket = letter == 'i' && self.text[1] == 'S';
    if (field && (type == TEP_PRINT_FIELD
                      ? letter != 'h'
                      : type == TEP_PRINT_DYNAMIC_ARRAY && (letter == 'h' || is_socket))) {
        self.field = ftrace_place_of(field);
        self.put = letter == 'm'   ? put_mac
                   : letter == 'i' ? put_address
                   : letter == 'u' ? put_uuid
                                   : put_buffer;
    } else {
        self.put = put_complaint;
        self.text = ctfconv_arena_printf(
            compiler->arena, "ARG %s %d",
            is_socket ? "NOT FIELD NOR DYNAMIC ARRAY BUT TYPE" : "TYPE NOT FIELD BUT", type);
    }
    return ftrace_piece_new(compiler, self);
}
