/*
 * A new folder is drafted beside its place, and renamed. One that exists may be a mount point or
 * the current folder, so it stays: the draft is made inside it, and the entries change places.
 */
#include "lib/io/folder.h"

#include "lib/io/file.h"
#include "lib/io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct io_folder {
    char *path;
    bool exists;
    char *draft; /* NULL once it has become the folder */
};

static bool is_draft(const char *name)
{
    return g_str_has_prefix(name, IO_DRAFT_PREFIX);
}

static char *make_draft(const char *parent)
{
    g_autofree char *draft = g_build_filename(parent, IO_DRAFT_PREFIX "XXXXXX", NULL);
    return g_mkdir_with_parents(parent, 0777) == 0 && g_mkdtemp_full(draft, 0777)
               ? g_steal_pointer(&draft)
               : NULL;
}

/* Its entries, hidden ones too, but for drafts. */
static GPtrArray *list_entries(const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!is_draft(name))
            g_ptr_array_add(names, g_strdup(name));
    }
    return names;
}

static bool holds_input(const char *path, const ctfconv_files *inputs)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return stat(path, &status) == 0 && io_files_include(inputs, &status);
    g_autoptr(GPtrArray) names = list_entries(path);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *entry = g_build_filename(path, names->pdata[i], NULL);
        if (holds_input(entry, inputs))
            return true;
    }
    return false;
}

/* Why an existing path can't take the output, or NULL. */
static const char *find_objection(const char *path, bool is_forced,
                                  bool (*may_replace)(const char *), const ctfconv_files *inputs)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return "this is not a folder";
    g_autoptr(GPtrArray) names = list_entries(path);
    g_autofree char *inside = g_build_filename(path, ".", NULL);
    if (names->len == 0)
        return NULL;
    if (holds_input(inside, inputs))
        return "this folder holds part of the input; write somewhere else";
    if (!may_replace(path))
        return "this folder isn't empty, and holds more than an earlier output; write somewhere "
               "else";
    return is_forced ? NULL : "this folder isn't empty; --force replaces what it holds";
}

io_folder *io_folder_open(const char *path, bool is_forced, bool (*may_replace)(const char *),
                          const ctfconv_files *inputs, GError **error)
{
    g_autoptr(io_folder) self = g_new0(io_folder, 1);
    self->path = g_strdup(path);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/';)
        self->path[--length] = '\0';
    self->exists = g_file_test(self->path, G_FILE_TEST_EXISTS);

    const char *objection =
        self->exists ? find_objection(path, is_forced, may_replace, inputs) : NULL;
    if (objection) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_OUTPUT, "%s: %s", path, objection);
        return NULL;
    }
    g_autofree char *parent = g_path_get_dirname(self->path);
    self->draft = make_draft(self->exists ? self->path : parent);
    return self->draft || io_fail_to_write(path, error) ? g_steal_pointer(&self) : NULL;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void io_folder_free(io_folder *folder)
{
    if (folder->draft)
        remove_tree(folder->draft);
    g_free(folder->draft);
    g_free(folder->path);
    g_free(folder);
}

const char *io_folder_draft(const io_folder *folder)
{
    return folder->draft;
}

void io_folder_rename_in_error(const io_folder *folder, GError *error)
{
    GString *message = g_string_new(error->message);
    g_string_replace(message, folder->draft, folder->path, 0);
    g_free(error->message);
    error->message = g_string_free(message, false);
}

/* Moves all entries or, if one fails, none. */
static bool move_entries(const char *from, const char *to)
{
    g_autoptr(GPtrArray) names = list_entries(from);
    int failure = 0;
    for (int i = 0, step = 1; i >= 0 && (guint)i < names->len; i += step) {
        g_autofree char *old = g_build_filename(from, names->pdata[i], NULL);
        g_autofree char *new = g_build_filename(to, names->pdata[i], NULL);
        if (failure) {
            rename(new, old);
        } else if (rename(old, new) != 0) {
            failure = errno;
            step = -1;
        }
    }
    errno = failure;
    return !failure;
}

bool io_folder_finish(io_folder *folder, GError **error)
{
    if (!folder->exists) {
        if (rename(folder->draft, folder->path) != 0)
            return io_fail_to_write(folder->path, error);
        g_clear_pointer(&folder->draft, g_free);
        return true;
    }
    g_autofree char *old = make_draft(folder->path);
    bool is_cleared = old && move_entries(folder->path, old);
    bool is_moved = (is_cleared && move_entries(folder->draft, folder->path)) ||
                    io_fail_to_write(folder->path, error);
    if (old && (is_moved || !is_cleared || move_entries(old, folder->path)))
        remove_tree(old);
    return is_moved;
}

bool io_lift_folder(const char *path, GError **error)
{
    /* One of its entries may have its own name. */
    g_autofree char *parent = g_path_get_dirname(path), *aside = make_draft(parent);
    return (aside && rename(path, aside) == 0 && move_entries(aside, parent) &&
            rmdir(aside) == 0) ||
           io_fail_to_write(path, error);
}

bool io_append(const char *path, const void *data, size_t size, GError **error)
{
    enum { FLAGS = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC };
    int descriptor = open(path, FLAGS, 0666);
    if (descriptor < 0 && errno == ENOENT) {
        g_autofree char *parent = g_path_get_dirname(path);
        descriptor = g_mkdir_with_parents(parent, 0777) == 0 ? open(path, FLAGS, 0666) : -1;
    }
    if (descriptor < 0)
        return io_fail_to_write(path, error);
    bool is_written = io_write_all(descriptor, data, size) || io_fail_to_write(path, error);
    return close(descriptor) == 0 || !is_written ? is_written : io_fail_to_write(path, error);
}

bool io_path_starts_with(const char *path, const char *start)
{
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    while (file && *start && getc(file) == (unsigned char)*start)
        start++;
    return file && fclose(file) == 0 && !*start;
}
