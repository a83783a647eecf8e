/* A trace is a folder with a `metadata` file. The search doesn't go on below one. */
#include "formats/ctf/read/discover.h"

#include "lib/io/file.h"

typedef struct {
    ctfconv_arena *arena;
    GPtrArray *folders, *notices;
    GHashTable *visited; /* symbolic links can lead to a folder again */
} search;

bool ctf_is_metadata_file(const ctfconv_source *source)
{
    g_autofree char *name = g_path_get_basename(source->path);
    return source->file && g_str_equal(name, "metadata");
}

static void visit(search *self, const char *path, const char *below)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return;
    if (!g_hash_table_add(self->visited, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                         (uintmax_t)status.st_ino)))
        return;

    g_autofree char *metadata = g_build_filename(path, "metadata", NULL);
    if (g_file_test(metadata, G_FILE_TEST_IS_REGULAR)) {
        ctf_folder *found = ctfconv_arena_new0(self->arena, ctf_folder, 1);
        *found =
            (ctf_folder){ctfconv_arena_string(self->arena, path),
                         ctfconv_arena_string(self->arena, below), status.st_dev, status.st_ino};
        g_ptr_array_add(self->folders, found);
        return;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = io_list_folder(path, &error);
    if (!names)
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *child = g_build_filename(path, names->pdata[i], NULL);
        g_autofree char *child_below = g_build_filename(below, names->pdata[i], NULL);
        visit(self, child, child_below);
    }
}

void ctf_discover(const ctfconv_source *source, ctfconv_arena *arena, GPtrArray *folders,
                  GPtrArray *notices)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *top =
        ctf_is_metadata_file(source) ? g_path_get_dirname(source->path) : g_strdup(source->path);
    visit(&(search){arena, folders, notices, visited}, top, "");
}
