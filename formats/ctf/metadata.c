/* Metadata is plain text, or packets whose contents join up to make it. */
#include "formats/ctf/metadata.h"

#include "formats/ctf/ctf2/ctf2.h"
#include "formats/ctf/tsdl/tsdl.h"
#include "lib/io/bytes.h"
#include "lib/io/tree.h"

#include <stdio.h>

#define METADATA_MAGIC UINT32_C(0x75D11D57)

/* Where things are in a packet's header. Both sizes are in bits, and include the header. */
enum {
    AT_UUID = 4,
    AT_CONTENT_SIZE = 24,
    AT_PACKET_SIZE = 28,
    AT_COMPRESSION = 32,
    AT_ENCRYPTION = 33,
    AT_MAJOR = 35,
    AT_MINOR = 36,
    AT_HEADER_SIZE = 40, /* only in CTF 2 */
};

enum {
    EARLY_HEADER = 35, /* before 1.8, without the version */
    CTF_1_HEADER = 37,
    CTF_2_HEADER = 44,
    DRAFT_HEADER = 24, /* of 1.6: that of any packet */
};

typedef struct {
    const uint8_t *data;
    size_t size, offset;
    bool big_endian;
    GString *text;
} unpacking;

/* 0 if the version is unknown. An early header is followed by text where the version would be. */
static size_t header_size(const uint8_t *header, size_t left, bool big_endian)
{
    if (header[AT_MAJOR] == 1 && header[AT_MINOR] == 8)
        return CTF_1_HEADER;
    if (header[AT_MAJOR] == 2 && header[AT_MINOR] == 0)
        return left < CTF_2_HEADER ||
                       load_32(header + AT_HEADER_SIZE, big_endian) == CTF_2_HEADER * 8
                   ? CTF_2_HEADER
                   : 0;
    return header[AT_MAJOR] >= '\t' && header[AT_MINOR] >= '\t' ? EARLY_HEADER : 0;
}

/* Returns what is wrong with the next packet, or NULL having moved past it. */
static const char *unpack_packet(unpacking *self)
{
    const uint8_t *header = self->data + self->offset;
    size_t left = self->size - self->offset;
    if (left < CTF_1_HEADER)
        return "the file ends inside the header of a metadata packet";
    uint32_t content_bits = load_32(header + AT_CONTENT_SIZE, self->big_endian);
    uint32_t packet_bits = load_32(header + AT_PACKET_SIZE, self->big_endian);

    if (load_32(header, self->big_endian) != METADATA_MAGIC)
        return "no metadata packet starts here";
    if (memcmp(header + AT_UUID, self->data + AT_UUID, sizeof(uuid_t)) != 0)
        return "this metadata packet has another UUID than the first";
    size_t header_bytes = header_size(self->data, self->size, self->big_endian);
    if (header_bytes == 0 || (header_bytes != EARLY_HEADER &&
                              header_bytes != header_size(header, left, self->big_endian)))
        return "this metadata packet is of an unknown version of CTF";
    if (header[AT_COMPRESSION] || header[AT_ENCRYPTION])
        return "this metadata packet is compressed or encrypted";
    if (content_bits % 8 || packet_bits % 8 || content_bits > packet_bits ||
        content_bits / 8 < header_bytes)
        return "the sizes of this metadata packet are impossible";
    if (packet_bits / 8 > left)
        return "the file ends inside this metadata packet";

    g_string_append_len(self->text, (const char *)header + header_bytes,
                        (gssize)(content_bits / 8 - header_bytes));
    self->offset += packet_bits / 8;
    return NULL;
}

static GBytes *unpack(const char *path, const uint8_t *data, size_t size, GError **error)
{
    g_autoptr(GString) text = g_string_sized_new(size);
    unpacking self = {data, size, 0, load_32(data, true) == METADATA_MAGIC, text};
    while (self.offset < size) {
        const char *fault = unpack_packet(&self);
        if (fault) {
            g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: offset %zu: %s", path,
                        self.offset, fault);
            return NULL;
        }
    }
    /*
     * With this, the text can stand as a plain metadata file, and has the lines that messages name.
     */
    if (data[AT_MAJOR] != 2 && !g_str_has_prefix(text->str, "/* CTF"))
        g_string_prepend(text, "/* CTF 1.8 */\n\n");
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

static bool starts_with(const uint8_t *data, size_t size, uint32_t magic)
{
    return size >= 4 && (load_32(data, false) == magic || load_32(data, true) == magic);
}

/* In CTF 1.6, packets hold strings, and the magic number at a string's start opens the next. */
static GBytes *unpack_strings(const uint8_t *data, size_t size)
{
    GString *text = g_string_sized_new(size);
    for (size_t at = 0; at < size;) {
        if (starts_with(data + at, size - at, CTF_PACKET_MAGIC)) {
            at += DRAFT_HEADER;
            continue;
        }
        size_t length = strlen((const char *)data + at);
        if (length)
            g_string_append_c(g_string_append(text, (const char *)data + at), '\n');
        at += length + 1;
    }
    return g_string_free_to_bytes(text);
}

bool ctf_metadata_is_at(const char *path)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &size, NULL))
        return false;
    return starts_with((const uint8_t *)text, size, METADATA_MAGIC) || strstr(text, "/* CTF") ||
           strstr(text, "\"preamble\"");
}

GBytes *ctf_metadata_load(ctfconv_file *file, GError **error)
{
    g_autoptr(GBytes) contents = ctfconv_file_load(file, CTF_MAX_METADATA, error);
    if (!contents)
        return NULL;
    gsize size;
    const uint8_t *data = g_bytes_get_data(contents, &size);
    if (starts_with(data, size, CTF_PACKET_MAGIC))
        return unpack_strings(data, size);
    if (starts_with(data, size, METADATA_MAGIC))
        return unpack(file->path, data, size, error);
    return g_steal_pointer(&contents);
}

/* CTF 1.6 doesn't say it: it is that of the magic number which the files begin with. */
static ctf_byte_order find_byte_order(ctfconv_files *files, const char *metadata_path)
{
    g_autofree char *folder = g_path_get_dirname(metadata_path);
    g_autoptr(GPtrArray) names = ctfconv_files_list(files, folder, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        ctfconv_file *file =
            io_kind_of(files, path) == IO_FILE ? ctfconv_files_add(files, path, NULL) : NULL;
        uint8_t start[4];
        if (file && ctfconv_file_read(file, 0, start, sizeof start, NULL) &&
            starts_with(start, sizeof start, CTF_PACKET_MAGIC))
            return load_32(start, true) == CTF_PACKET_MAGIC ? CTF_BIG_ENDIAN : CTF_LITTLE_ENDIAN;
    }
    return CTF_LITTLE_ENDIAN;
}

static bool parse_json(ctf_layout *layout, const ctf_text *text, GError **error)
{
#ifdef HAVE_JSON_C
    return ctf2_parse(layout, text, error);
#else
    (void)layout;
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                        "%s: this is CTF 2, and ctfconv was built without json-c", text->path);
#endif
}

ctf_layout *ctf_metadata_parse(ctfconv_files *files, const char *path, GBytes *bytes,
                               GPtrArray *notices, GError **error)
{
    static const char byte_order_mark[] = "\uFEFF";
    ctf_text text = {path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)};
    if (g_str_has_prefix(text.start, byte_order_mark)) {
        text.start += strlen(byte_order_mark);
        text.size -= strlen(byte_order_mark);
    }
    while (text.size > 0 && text.start[text.size - 1] == '\0')
        text.size--;

    g_autoptr(ctf_layout) layout = ctf_layout_new();
    char first = text.start[strspn(text.start, " \t\r\n")];
    layout->trace->ctf_version = first == CTF_RECORD_SEPARATOR || first == '{' ? 2 : 1;
    if (!(layout->trace->ctf_version == 2 ? parse_json(layout, &text, error)
                                          : tsdl_parse(layout, &text, notices, error)))
        return NULL;
    if (layout->trace->ctf_version == 1 && layout->byte_order == CTF_NATIVE)
        layout->byte_order = find_byte_order(files, path);
    ctf_layout_finish(layout);
    return g_steal_pointer(&layout);
}
