/* Checks a packet's checksum, and decompresses it. */
#include "formats/ctf/read/unpack.h"

#include "lib/io/decompress.h"

#include <inttypes.h>
#ifdef HAVE_ZLIB
#include <zlib.h>
#endif

enum { BZIP2 = 1, GZIP, XZ };
enum { MD5 = 1, SHA1, CRC32 };

#define FAIL(...) ctfconv_fail(error, CTFCONV_ERROR_INPUT, __VA_ARGS__)

/* A CRC is taken as four big-endian bytes. */
static bool compute(unsigned scheme, const uint8_t *data, size_t size, uint8_t *digest,
                    gsize *length, GError **error)
{
    if (scheme > CRC32)
        return FAIL("this packet's checksum scheme, %u, is unknown", scheme);
    if (scheme != CRC32) {
        g_autoptr(GChecksum) checksum =
            g_checksum_new(scheme == MD5 ? G_CHECKSUM_MD5 : G_CHECKSUM_SHA1);
        g_checksum_update(checksum, data, (gssize)size);
        g_checksum_get_digest(checksum, digest, length);
        return true;
    }
#ifdef HAVE_ZLIB
    store_64(digest, (uint64_t)crc32(0, data, (uInt)size) << 32, true);
    *length = 4;
    return true;
#else
    return FAIL("this packet has a CRC-32, and ctfconv was built without zlib");
#endif
}

static const ctf_field *find_checksum(const ctf_field *context)
{
    for (size_t i = 0; i < context->type.member_count; i++) {
        if (ctf_child(context, i)->role == CTF_ROLE_CHECKSUM)
            return ctf_child(context, i);
    }
    return NULL;
}

/* The field holds as much of the digest's start as it has room for. */
static bool verify(const ctf_head *head, const uint8_t *bytes, size_t start, size_t end,
                   GError **error)
{
    const ctf_field *field = find_checksum(head->stream->packet_context);
    uint8_t digest[CTF_MAX_CHECKSUM] = {0};
    gsize length = sizeof digest;
    if (!head->checksum_scheme || !field)
        return true;
    if (!compute(head->checksum_scheme, bytes + start, end - start, digest, &length, error))
        return false;
    bool is_right =
        field->type.kind == CTFCONV_BLOB
            ? memcmp(bytes + head->checksum / 8, digest, MIN(length, field->type.length)) == 0
            : load_64(digest, true) >> (64 - MIN(field->size, length * 8)) == head->checksum;
    return is_right || FAIL("this packet's checksum is wrong");
}

bool ctf_unpack(const ctf_cursor *packet, ctfconv_file **unpacked, GError **error)
{
    const ctf_head *head = &packet->head;
    uint64_t start = (head->bits + 7) / 8, end = (head->content_bits + 7) / 8;
    if (head->encryption)
        return FAIL("this packet is encrypted (%s), and CTF gives no way to decrypt it",
                    head->encryption == 1 ? "AES" : "an unknown scheme");
    if (head->compression > XZ)
        return FAIL("this packet's compression scheme, %u, is unknown", head->compression);
    if (end > packet->file->size - packet->offset)
        return FAIL("the file ends inside this packet, which can only be read whole");
    if (end > CTF_MAX_UNPACKED)
        return FAIL("this packet can only be read whole, and is larger than the limit of 256 MiB");

    size_t needed = (size_t)(head->checksum_scheme ? end : start);
    g_autofree uint8_t *stored = g_malloc(needed);
    if (!ctfconv_file_read(packet->file, packet->offset, stored, needed, error) ||
        !verify(head, stored, (size_t)start, (size_t)end, error))
        return false;
    if (!head->compression)
        return true;

    g_autoptr(GByteArray) plain = g_byte_array_append(g_byte_array_new(), stored, (guint)start);
    io_codec codec = head->compression == GZIP ? IO_GZIP
                     : head->compression == XZ ? IO_XZ
                                               : IO_BZIP2;
    io_range packed = {packet->file, packet->offset + start, end - start};
    if (end > start && !io_decompress_into(codec, packed, plain, CTF_MAX_UNPACKED, error))
        return false;
    g_autofree char *name = g_strdup_printf("%s (the packet at offset %" PRIu64 ", unpacked)",
                                            packet->file->path, packet->offset);
    *unpacked = io_file_new_memory(name, g_steal_pointer(&plain));
    return true;
}
