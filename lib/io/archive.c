/* A tar's members are read where they lie. A zip's, and sparse ones, are copied to the spool. */
#include "lib/io/archive.h"

bool io_is_archive(const uint8_t *start, size_t size)
{
    enum { TAR_MAGIC_AT = 257 };
    return io_starts_with(start, size, "PK\3\4") ||
           (size > TAR_MAGIC_AT &&
            io_starts_with(start + TAR_MAGIC_AT, size - TAR_MAGIC_AT, "ustar"));
}

#ifndef HAVE_LIBARCHIVE

bool io_mount_archive(ctfconv_files *files G_GNUC_UNUSED, ctfconv_file *file G_GNUC_UNUSED,
                      GPtrArray *notices G_GNUC_UNUSED, GError **error)
{
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                        "this is an archive, and ctfconv was built without libarchive");
}

#else

#include "lib/io/files.h"
#include "lib/io/reader.h"
#include "lib/io/spool.h"
#include "lib/io/tree.h"

#include <archive_entry.h>
#include <locale.h>

enum { MOST_PATHS = 1 << 18, LONGEST_PATH = 1024 };

typedef struct {
    ctfconv_files *files;
    ctfconv_file *file;
    GPtrArray *notices;
    io_reader *reader;
    GPtrArray *links; /* the path of each, then that of its target */
} mounting;

/* No number of ".." leads out of the archive. The caller frees the result. */
static char *path_of(const mounting *self, const char *name, const char *relative_to)
{
    g_autofree char *inside = g_canonicalize_filename(name, relative_to);
    return g_strconcat(self->file->path, inside + strspn(inside, "/") - 1, NULL);
}

static void mount_parents(const mounting *self, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (strlen(parent) > strlen(self->file->path) && io_kind_of(self->files, parent) != IO_FOLDER) {
        mount_parents(self, parent);
        io_mount_folder(self->files, parent);
    }
}

static void note_fault(const mounting *self, const char *path)
{
    g_autofree char *cause = g_strchomp(g_strdup(io_reader_fault(self->reader)));
    ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s: %s", path, cause);
}

/* A sparse member's holes are read as zeros. */
static ctfconv_file *copy_member(const mounting *self, const char *path,
                                 struct archive_entry *entry, GError **error)
{
    io_range begun = io_spool_begin(self->files, error);
    if (!begun.file ||
        !io_spool_has_room(self->files, (uint64_t)MAX(archive_entry_size(entry), 0), error))
        return NULL;
    static const uint8_t zeros[1 << 16];
    const void *block;
    size_t size;
    la_int64_t offset = 0, done = 0;
    int status;
    do {
        status = archive_read_data_block(self->reader->archive, &block, &size, &offset);
        for (size_t hole; status >= ARCHIVE_OK && done < offset; done += (la_int64_t)hole) {
            hole = (size_t)MIN(offset - done, (la_int64_t)sizeof zeros);
            if (!io_spool_append(self->files, zeros, hole, error))
                return NULL;
        }
        if (status == ARCHIVE_OK && !io_spool_append(self->files, block, size, error))
            return NULL;
        done += status == ARCHIVE_OK ? (la_int64_t)size : 0;
    } while (status == ARCHIVE_OK);
    if (status != ARCHIVE_EOF)
        note_fault(self, path);
    return io_spool_finish(self->files, path, begun);
}

static ctfconv_file *take_member(const mounting *self, const char *path,
                                 struct archive_entry *entry, GError **error)
{
    struct archive *archive = self->reader->archive;
    if (archive_format(archive) == ARCHIVE_FORMAT_ZIP || archive_entry_sparse_count(entry))
        return copy_member(self, path, entry, error);
    uint64_t offset = MIN((uint64_t)archive_filter_bytes(archive, 0), self->file->size);
    return io_files_add_part(
        self->files, path,
        (io_range){self->file, offset,
                   MIN((uint64_t)archive_entry_size(entry), self->file->size - offset)});
}

static bool mount_entry(const mounting *self, struct archive_entry *entry, GError **error)
{
    const char *name = archive_entry_pathname(entry), *hard = archive_entry_hardlink(entry),
               *soft = archive_entry_symlink(entry);
    if (!name) {
        note_fault(self, self->file->path);
        return true;
    }
    if (strlen(name) > LONGEST_PATH ||
        g_hash_table_size(self->files->unpacked) + self->links->len / 2 > MOST_PATHS)
        return ctfconv_fail(
            error, CTFCONV_ERROR_INPUT,
            "it has more members than the limit of %d, or a longer path than that of %d bytes",
            MOST_PATHS, LONGEST_PATH);
    g_autofree char *path = path_of(self, name, "/");
    if (g_str_has_suffix(path, "/") ||
        (!hard && !soft && archive_entry_filetype(entry) != AE_IFREG))
        return true;
    mount_parents(self, path);
    if (hard || soft) {
        g_autofree char *folder = g_path_get_dirname(path + strlen(self->file->path));
        g_ptr_array_add(self->links, g_steal_pointer(&path));
        g_ptr_array_add(self->links, path_of(self, hard ?: soft, hard ? "/" : folder));
        return true;
    }
    ctfconv_file *member = take_member(self, path, entry, error);
    if (member)
        io_mount_file(self->files, path, member);
    return member;
}

static void mount_links(const mounting *self)
{
    for (guint i = 0; i < self->links->len; i += 2) {
        const char *path = self->links->pdata[i];
        ctfconv_file *target = io_find_unpacked(self->files, self->links->pdata[i + 1]);
        if (target)
            io_mount_file(
                self->files, path,
                io_files_add_part(self->files, path, (io_range){target, 0, target->size}));
        else if (io_kind_of(self->files, self->links->pdata[i + 1]) != IO_FOLDER)
            ctfconv_notify(self->notices, CTFCONV_NOTICE_WARNING,
                           "%s: this links to no file in the archive, and is ignored", path);
    }
}

/* After a bad header, a tar goes on at the next good one. */
static bool mount_entries(const mounting *self, GError **error)
{
    struct archive_entry *entry;
    for (int status = ARCHIVE_OK, last; status != ARCHIVE_EOF && status != ARCHIVE_FATAL;) {
        last = status;
        status = archive_read_next_header(self->reader->archive, &entry);
        if (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
            if (!mount_entry(self, entry, error))
                return false;
        } else if (status != ARCHIVE_EOF && last != ARCHIVE_RETRY) {
            note_fault(self, self->file->path);
        }
    }
    mount_links(self);
    return true;
}

bool io_mount_archive(ctfconv_files *files, ctfconv_file *file, GPtrArray *notices, GError **error)
{
    g_autoptr(io_reader) reader = io_reader_new((io_range){file, 0, file->size});
    archive_read_support_format_tar(reader->archive);
    archive_read_support_format_zip(reader->archive);
    /* Otherwise a tar would seem to end at a header that was overwritten with zeros. */
    archive_read_set_format_option(reader->archive, "tar", "read_concatenated_archives", "1");
    if (!io_reader_open(reader))
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s", io_reader_fault(reader));
    io_mount_folder(files, file->path);

    /* libarchive gives names in the thread's character set, and drops those that it lacks. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0), old = uselocale(unicode);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    bool is_mounted = mount_entries(&(mounting){files, file, notices, reader, links}, error);
    uselocale(old);
    if (unicode)
        freelocale(unicode);
    return is_mounted;
}

#endif
