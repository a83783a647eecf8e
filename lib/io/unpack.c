/* Takes off each layer of compression, and then hands an archive on. */
#include "lib/io/unpack.h"

#include "lib/io/archive.h"
#include "lib/io/decompress.h"
#include "lib/io/files.h"
#include "lib/io/spool.h"
#include "lib/io/tree.h"

#include <inttypes.h>

enum { MOST_LAYERS = 4 };

bool io_is_packed(const uint8_t *start, size_t size)
{
    return io_codec_of(start, size) || io_is_archive(start, size);
}

/* A fault in the data is damage, unless nothing came before it. */
static ctfconv_file *decompress(ctfconv_files *files, ctfconv_file *file, io_codec codec,
                                GPtrArray *notices, GError **error)
{
    io_range begun = io_spool_begin(files, error);
    if (!begun.file)
        return NULL;
    g_autoptr(GError) fault = NULL;
    io_decompress(codec, (io_range){file, 0, file->size}, io_spool_append, files, &fault);
    ctfconv_file *plain = io_spool_finish(files, file->path, begun);
    if (fault && (fault->code != CTFCONV_ERROR_INPUT || plain->size == 0)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    if (fault)
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE,
                       "%s: after %" PRIu64 " bytes, which couldn't be checked, %s", file->path,
                       plain->size, fault->message);
    return plain;
}

static const char *rename_plain(ctfconv_files *files, ctfconv_file *plain)
{
    static const char *const suffixes[] = {".gz", ".bz2", ".xz", ".zst", ".zstd", NULL};
    const char *suffix = strrchr(plain->path, '.');
    if (suffix && suffix != plain->path && suffix[-1] != '/' && g_strv_contains(suffixes, suffix)) {
        const char *stem =
            ctfconv_arena_copy(files->arena, plain->path, (size_t)(suffix - plain->path));
        if (io_kind_of(files, stem) == IO_NOTHING) {
            io_ignore(files, plain->path);
            plain->path = stem;
        }
    }
    io_mount_file(files, plain->path, plain);
    return plain->path;
}

static const char *unpack(ctfconv_files *files, ctfconv_file *file, GPtrArray *notices,
                          GError **error)
{
    for (int layers = 0; file && layers <= MOST_LAYERS; layers++) {
        uint8_t start[IO_PEEK_SIZE];
        size_t size = sizeof start;
        if (!ctfconv_file_read_up_to(file, 0, start, &size, error))
            return NULL;
        if (io_is_archive(start, size))
            return io_mount_archive(files, file, notices, error) ? file->path : NULL;
        if (!io_codec_of(start, size))
            return rename_plain(files, file);
        file = decompress(files, file, io_codec_of(start, size), notices, error);
    }
    if (file)
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "it is compressed more times than the limit of %d", MOST_LAYERS);
    return NULL;
}

const char *io_unpack(ctfconv_files *files, ctfconv_file *file, GPtrArray *notices, GError **error)
{
    if (!io_file_is_part(file))
        files->allowance += file->size * IO_MOST_EXPANSION;
    const char *path = unpack(files, file, notices, error);
    if (!path)
        g_prefix_error(error, "%s: ", file->path);
    return path;
}
