/* Metadata is plain text, or packets whose contents join up to make it. */
#include "formats/ctf/metadata.h"

#include "formats/ctf/tsdl/tsdl.h"
#include "lib/io/bytes.h"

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
    HEADER_SIZE = 37,
};

typedef struct {
    const uint8_t *data;
    size_t size, offset;
    bool big_endian;
    GString *text;
} unpacking;

/* Returns what is wrong with the next packet, or NULL having moved past it. */
static const char *unpack_packet(unpacking *self)
{
    const uint8_t *header = self->data + self->offset;
    size_t left = self->size - self->offset;
    if (left < HEADER_SIZE)
        return "the file ends inside the header of a metadata packet";
    uint32_t content_bits = load_32(header + AT_CONTENT_SIZE, self->big_endian);
    uint32_t packet_bits = load_32(header + AT_PACKET_SIZE, self->big_endian);

    if (load_32(header, self->big_endian) != METADATA_MAGIC)
        return "no metadata packet starts here";
    if (memcmp(header + AT_UUID, self->data + AT_UUID, sizeof(uuid_t)) != 0)
        return "this metadata packet has another UUID than the first";
    if (header[AT_MAJOR] != 1 || header[AT_MINOR] != 8)
        return "this metadata packet is of an unknown version of CTF";
    if (header[AT_COMPRESSION] || header[AT_ENCRYPTION])
        return "this metadata packet is compressed or encrypted";
    if (content_bits % 8 || packet_bits % 8 || content_bits > packet_bits ||
        content_bits / 8 < HEADER_SIZE)
        return "the sizes of this metadata packet are impossible";
    if (packet_bits / 8 > left)
        return "the file ends inside this metadata packet";

    g_string_append_len(self->text, (const char *)header + HEADER_SIZE,
                        content_bits / 8 - HEADER_SIZE);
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
    /* With this, the text can stand as a plain metadata file, and has the lines that messages name.
     */
    if (!g_str_has_prefix(text->str, "/* CTF"))
        g_string_prepend(text, "/* CTF 1.8 */\n\n");
    return g_string_free_to_bytes(g_steal_pointer(&text));
}

static bool has_packets(const uint8_t *data, size_t size)
{
    return size >= 4 &&
           (load_32(data, false) == METADATA_MAGIC || load_32(data, true) == METADATA_MAGIC);
}

bool ctf_metadata_is_at(const char *path)
{
    g_autofree char *text = NULL;
    gsize size;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &text, &size, NULL))
        return false;
    return has_packets((const uint8_t *)text, size) || strstr(text, "/* CTF") ||
           strstr(text, "\"preamble\"");
}

GBytes *ctf_metadata_load(io_file *file, GError **error)
{
    g_autoptr(GBytes) contents = io_file_load(file, CTF_MAX_METADATA, error);
    if (!contents)
        return NULL;
    gsize size;
    const uint8_t *data = g_bytes_get_data(contents, &size);
    if (has_packets(data, size))
        return unpack(file->path, data, size, error);
    return g_steal_pointer(&contents);
}

ctf_layout *ctf_metadata_parse(const char *path, GBytes *text, GPtrArray *notices, GError **error)
{
    g_autoptr(ctf_layout) layout = ctf_layout_new();
    gsize size;
    const char *characters = g_bytes_get_data(text, &size);
    if (!tsdl_parse(layout, path, characters, size, notices, error))
        return NULL;
    ctf_layout_finish(layout);
    return g_steal_pointer(&layout);
}
