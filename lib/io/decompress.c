/*
 * zlib takes gzip, whose checksum libarchive would ignore. libzstd takes zstd, and libarchive the
 * rest.
 */
#include "lib/io/decompress.h"

#ifdef HAVE_LIBARCHIVE
#include "lib/io/reader.h"
#endif
#ifdef HAVE_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif
#ifdef HAVE_LIBZSTD
#include <zstd.h>
#endif

#define FAIL(...) ctfconv_fail(error, CTFCONV_ERROR_INPUT, __VA_ARGS__)
#define UNDECODABLE "it can't be decompressed: %s"
#define CUT_SHORT "it ends too soon"

enum { BLOCK_SIZE = 1 << 16 };

typedef struct {
    io_range packed; /* what is left of it */
    io_consumer consume;
    void *context;
} job;

/* Once the last block is used up, reads the next, which is empty at the end. */
G_GNUC_UNUSED static bool refill(job *self, uint8_t *block, const uint8_t **next, size_t *left,
                                 GError **error)
{
    if (*left)
        return true;
    *next = block;
    *left = (size_t)MIN(BLOCK_SIZE, self->packed.size);
    self->packed.offset += *left;
    self->packed.size -= *left;
    return ctfconv_file_read(self->packed.file, self->packed.offset - *left, block, *left, error);
}

#ifdef HAVE_LIBARCHIVE
static bool run_libarchive(job *self, GError **error)
{
    g_autoptr(io_reader) reader = io_reader_new(self->packed);
    archive_read_support_filter_bzip2(reader->archive);
    archive_read_support_filter_xz(reader->archive);
    archive_read_support_format_raw(reader->archive);
    archive_read_support_format_empty(reader->archive);
    if (!io_reader_open(reader))
        return FAIL(UNDECODABLE, io_reader_fault(reader));
    if (archive_filter_code(reader->archive, 0) == ARCHIVE_FILTER_NONE)
        return FAIL(UNDECODABLE, "this is not bzip2 or xz data");

    struct archive_entry *entry;
    const void *block;
    size_t size;
    la_int64_t offset;
    int status = archive_read_next_header(reader->archive, &entry);
    while (status == ARCHIVE_OK && (status = archive_read_data_block(reader->archive, &block, &size,
                                                                     &offset)) == ARCHIVE_OK) {
        if (!self->consume(self->context, block, size, error))
            return false;
    }
    return status == ARCHIVE_EOF || FAIL(UNDECODABLE, io_reader_fault(reader));
}
#endif

#ifdef HAVE_ZLIB
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(z_stream, inflateEnd)

static bool run_zlib(job *self, GError **error)
{
    enum { GZIP_OR_ZLIB_HEADER = 32 };
    uint8_t in[BLOCK_SIZE], out[BLOCK_SIZE];
    g_auto(z_stream) stream = {0};
    size_t left = 0;
    for (int status = inflateInit2(&stream, MAX_WBITS + GZIP_OR_ZLIB_HEADER);
         refill(self, in, &stream.next_in, &left, error);) {
        /* Several members may follow each other, and zeros may pad the last. */
        if (status == Z_STREAM_END && (!left || !*stream.next_in))
            return true;
        if (status == Z_STREAM_END)
            status = inflateReset(&stream);
        if (status != Z_OK)
            return FAIL(UNDECODABLE, stream.msg ?: CUT_SHORT);
        stream.avail_in = (uInt)left;
        stream.next_out = out;
        stream.avail_out = sizeof out;
        status = inflate(&stream, Z_NO_FLUSH);
        left = stream.avail_in;
        if (!self->consume(self->context, out, sizeof out - stream.avail_out, error))
            break;
    }
    return false;
}
#endif

#ifdef HAVE_LIBZSTD
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ZSTD_DCtx, ZSTD_freeDCtx)

static bool run_zstd(job *self, GError **error)
{
    uint8_t in[BLOCK_SIZE], out[2 * BLOCK_SIZE];
    g_autoptr(ZSTD_DCtx) context = ZSTD_createDCtx();
    const uint8_t *next = NULL;
    for (size_t left = 0, awaited = 1; refill(self, in, &next, &left, error);) {
        if (!left && !awaited)
            return true;
        ZSTD_inBuffer from = {next, left, 0};
        ZSTD_outBuffer to = {out, sizeof out, 0};
        awaited = ZSTD_decompressStream(context, &to, &from);
        if (ZSTD_isError(awaited) || (!left && !to.pos))
            return FAIL(UNDECODABLE,
                        ZSTD_isError(awaited) ? ZSTD_getErrorName(awaited) : CUT_SHORT);
        next += from.pos;
        left -= from.pos;
        if (!self->consume(self->context, out, to.pos, error))
            break;
    }
    return false;
}
#endif

static const struct {
    const char *magic, *library;
} codecs[] = {
    [IO_GZIP] = {"\x1F\x8B\x08", "zlib"},
    [IO_BZIP2] = {"BZh", "libarchive"},
    [IO_XZ] = {"\xFD"
               "7zXZ",
               "libarchive"},
    [IO_ZSTD] = {"\x28\xB5\x2F\xFD", "libzstd"},
};

io_codec io_codec_of(const uint8_t *start, size_t size)
{
    for (io_codec codec = IO_GZIP; codec <= IO_ZSTD; codec++) {
        if (io_starts_with(start, size, codecs[codec].magic))
            return codec;
    }
    /* pzstd starts with a frame that is to be skipped. */
    return io_starts_with(start, size, "\x50\x2A\x4D\x18") ? IO_ZSTD : IO_PLAIN;
}

bool io_decompress(io_codec codec, io_range packed, io_consumer consume, void *context,
                   GError **error)
{
    static bool (*const runners[IO_ZSTD + 1])(job *, GError **) = {
        NULL,
#ifdef HAVE_ZLIB
        [IO_GZIP] = run_zlib,
#endif
#ifdef HAVE_LIBARCHIVE
        [IO_BZIP2] = run_libarchive,
        [IO_XZ] = run_libarchive,
#endif
#ifdef HAVE_LIBZSTD
        [IO_ZSTD] = run_zstd,
#endif
    };
    return runners[codec] ? runners[codec](&(job){packed, consume, context}, error)
                          : FAIL("this is compressed, and ctfconv was built without %s",
                                 codecs[codec].library);
}

typedef struct {
    GByteArray *bytes;
    size_t limit;
} bounded;

static bool append(void *context, const void *data, size_t size, GError **error)
{
    const bounded *to = context;
    if (to->bytes->len + size > to->limit)
        return FAIL("decompressed, this is larger than the limit of %zu MiB", to->limit >> 20);
    g_byte_array_append(to->bytes, data, (guint)size);
    return true;
}

bool io_decompress_into(io_codec codec, io_range packed, GByteArray *plain, size_t limit,
                        GError **error)
{
    return io_decompress(codec, packed, append, &(bounded){plain, limit}, error);
}
