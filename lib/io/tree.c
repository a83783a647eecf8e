/*
 * What is unpacked has no name on any disk. Its paths are only keys of a table, which is consulted
 * before the disk. So no name in an archive can lead anywhere, and nothing is left to clear away.
 */
#include "lib/io/tree.h"

#include "lib/io/files.h"

#include <dirent.h>
#include <errno.h>

typedef struct {
    io_kind kind;
    ctfconv_file *file;
    GPtrArray *names;  /* of what was put in a folder */
    bool is_listed;    /* among its parent's names */
    bool is_also_real; /* a folder on the disk, to which those are added */
} entry;

static entry *find(const ctfconv_files *files, const char *path)
{
    if (g_hash_table_size(files->unpacked) == 0)
        return NULL;
    g_autofree char *key = g_canonicalize_filename(path, NULL);
    return g_hash_table_lookup(files->unpacked, key);
}

/* A new one is a folder on the disk, until the caller says otherwise. */
static entry *find_or_add(ctfconv_files *files, const char *path)
{
    entry *found = find(files, path);
    if (!found) {
        found = ctfconv_arena_new0(files->arena, entry, 1);
        *found = (entry){IO_FOLDER, .is_also_real = true};
        g_autofree char *key = g_canonicalize_filename(path, NULL);
        g_hash_table_insert(files->unpacked, ctfconv_arena_string(files->arena, key), found);
    }
    return found;
}

static void mount(ctfconv_files *files, const char *path, io_kind kind, ctfconv_file *file)
{
    entry *self = find_or_add(files, path);
    if (!self->is_listed) {
        g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
        entry *parent = find_or_add(files, folder);
        parent->names = parent->names ?: ctfconv_arena_list(files->arena);
        g_ptr_array_add(parent->names, ctfconv_arena_string(files->arena, name));
    }
    *self = (entry){kind, file, self->names, .is_listed = true};
}

void io_mount_file(ctfconv_files *files, const char *path, ctfconv_file *file)
{
    mount(files, path, IO_FILE, file);
}

void io_mount_folder(ctfconv_files *files, const char *path)
{
    mount(files, path, IO_FOLDER, NULL);
}

void io_ignore(ctfconv_files *files, const char *path)
{
    mount(files, path, IO_NOTHING, NULL);
}

ctfconv_file *io_find_unpacked(const ctfconv_files *files, const char *path)
{
    const entry *found = find(files, path);
    return found ? found->file : NULL;
}

io_kind io_kind_of(const ctfconv_files *files, const char *path)
{
    const entry *found = find(files, path);
    struct stat status;
    if (found)
        return found->kind;
    if (stat(path, &status) != 0)
        return IO_NOTHING;
    return S_ISREG(status.st_mode) ? IO_FILE : S_ISDIR(status.st_mode) ? IO_FOLDER : IO_SPECIAL;
}

bool io_folder_has(const ctfconv_files *files, const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return io_kind_of(files, path) == IO_FILE;
}

char *io_identity_of(const ctfconv_files *files, const char *path)
{
    const entry *found = find(files, path);
    struct stat status = {0};
    if (found && !found->is_also_real)
        return g_strdup_printf("%p", (const void *)found);
    stat(path, &status);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool list_real(const ctfconv_files *files, const char *path, GPtrArray *names,
                      GError **error)
{
    DIR *folder = opendir(path);
    if (!folder)
        return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
    for (const struct dirent *child; (child = readdir(folder));) {
        g_autofree char *whole = g_build_filename(path, child->d_name, NULL);
        const entry *replacement = find(files, whole);
        if (child->d_name[0] != '.' && !(replacement && replacement->is_listed))
            g_ptr_array_add(names, g_strdup(child->d_name));
    }
    closedir(folder);
    return true;
}

GPtrArray *ctfconv_files_list(const ctfconv_files *files, const char *path, GError **error)
{
    const entry *found = find(files, path);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if ((!found || found->is_also_real) && !list_real(files, path, names, error))
        return NULL;
    for (guint i = 0; found && found->names && i < found->names->len; i++) {
        const char *name = found->names->pdata[i];
        g_autofree char *whole = g_build_filename(path, name, NULL);
        if (name[0] != '.' && io_kind_of(files, whole) != IO_NOTHING)
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, compare_names);
    return g_steal_pointer(&names);
}
