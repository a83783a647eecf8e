/* libarchive, zlib and libzstd do the work. */
#include "lib/io/decompress.h"

#include <stdint.h>

#define FAIL(...) ctfconv_fail(error, CTFCONV_ERROR_INPUT, __VA_ARGS__)

G_GNUC_UNUSED static bool append(GByteArray *plain, const void *data, size_t size, size_t limit,
                                 GError **error)
{
    if (plain->len + size > limit)
        return FAIL("decompressed, this is larger than the limit of %zu MiB", limit >> 20);
    g_byte_array_append(plain, data, (guint)size);
    return true;
}

#ifdef HAVE_LIBARCHIVE

#include <archive.h>

typedef struct archive reader;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reader, archive_read_free)

bool io_decompress(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error)
{
    g_autoptr(reader) archive = archive_read_new();

    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);

    struct archive_entry *entry;
    int status = archive_read_open_memory(archive, data, size);
    if (status == ARCHIVE_OK && archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE)
        return FAIL("this is not bzip2 or xz data");
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);

    const void *block;
    la_int64_t offset;
    while (status == ARCHIVE_OK &&
           (status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
        if (!append(plain, block, size, limit, error))
            return false;
    }
    return status == ARCHIVE_EOF ||
           FAIL("it can't be decompressed: %s", archive_error_string(archive) ?: "the data is bad");
}

#else

bool io_decompress(const void *data G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
                   GByteArray *plain G_GNUC_UNUSED, size_t limit G_GNUC_UNUSED, GError **error)
{
    return FAIL("this is compressed, and ctfconv was built without libarchive");
}

#endif

#ifdef HAVE_ZLIB

#define ZLIB_CONST
#include <zlib.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(z_stream, inflateEnd)

bool io_inflate(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error)
{
    enum { GZIP_OR_ZLIB_HEADER = 32 };
    g_auto(z_stream) stream = {.next_in = data, .avail_in = (uInt)size};
    int status = inflateInit2(&stream, MAX_WBITS + GZIP_OR_ZLIB_HEADER);
    while (status == Z_OK) {
        uint8_t block[1 << 15];
        stream.next_out = block;
        stream.avail_out = sizeof block;
        status = inflate(&stream, Z_NO_FLUSH);
        if (!append(plain, block, sizeof block - stream.avail_out, limit, error))
            return false;
        /* Several members may follow each other, and zeros may pad the last. */
        if (status == Z_STREAM_END && stream.avail_in && *stream.next_in)
            status = inflateReset(&stream);
    }
    return status == Z_STREAM_END ||
           FAIL("it can't be decompressed: %s", stream.msg ?: "it ends too soon");
}

#else

bool io_inflate(const void *data G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
                GByteArray *plain G_GNUC_UNUSED, size_t limit G_GNUC_UNUSED, GError **error)
{
    return FAIL("this is compressed, and ctfconv was built without zlib");
}

#endif

#ifdef HAVE_LIBZSTD

#include <zstd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DCtx, ZSTD_freeDCtx)

bool io_unzstd(const void *data, size_t size, GByteArray *plain, size_t limit, GError **error)
{
    g_autoptr(ZSTD_DCtx) context = ZSTD_createDCtx();
    ZSTD_inBuffer in = {data, size, 0};
    for (size_t awaited = 1; awaited;) {
        uint8_t block[1 << 16];
        ZSTD_outBuffer out = {block, sizeof block, 0};
        awaited = ZSTD_decompressStream(context, &out, &in);
        if (ZSTD_isError(awaited) || (awaited && in.pos == in.size && out.pos < out.size))
            return FAIL("it can't be decompressed: %s",
                        ZSTD_isError(awaited) ? ZSTD_getErrorName(awaited) : "it ends too soon");
        if (!append(plain, block, out.pos, limit, error))
            return false;
    }
    return true;
}

#else

bool io_unzstd(const void *data G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
               GByteArray *plain G_GNUC_UNUSED, size_t limit G_GNUC_UNUSED, GError **error)
{
    return FAIL("this is compressed, and ctfconv was built without libzstd");
}

#endif
