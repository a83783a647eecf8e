/* Input files, and the cache of their descriptors. */
#include "lib/io/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    io_file public;
    ctfconv_files *files;
    dev_t device;
    ino_t inode;
    int descriptor; /* or -1 */
    unsigned readers;
    GList idle_link;
} cached_file;

struct ctfconv_files {
    pthread_mutex_t lock;
    ctfconv_arena *arena;
    GPtrArray *all;
    GQueue idle; /* open but not being read; the least recently used first */
    size_t most_idle;
};

static bool fail_with_errno(GError **error, const char *path)
{
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
}

ctfconv_files *io_files_new(void)
{
    ctfconv_files *files = g_new0(ctfconv_files, 1);
    pthread_mutex_init(&files->lock, NULL);
    files->arena = ctfconv_arena_new();
    files->all = ctfconv_arena_list(files->arena);
    /* The rest is for the files being read, the output and the calling program. */
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    files->most_idle = MIN(limit.rlim_cur / 4, 4096);
    return files;
}

static void close_idle(ctfconv_files *files, size_t keep)
{
    while (files->idle.length > keep) {
        cached_file *file = g_queue_pop_head_link(&files->idle)->data;
        close(file->descriptor);
        file->descriptor = -1;
    }
}

void io_files_free(ctfconv_files *files)
{
    close_idle(files, 0);
    ctfconv_arena_free(files->arena);
    pthread_mutex_destroy(&files->lock);
    g_free(files);
}

io_file *io_files_add(ctfconv_files *files, const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        fail_with_errno(error, path);
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: not a regular file", path);
        return NULL;
    }
    cached_file *file = ctfconv_arena_new0(files->arena, cached_file, 1);
    *file = (cached_file){
        .public = {ctfconv_arena_string(files->arena, path), (uint64_t)status.st_size},
        .files = files,
        .device = status.st_dev,
        .inode = status.st_ino,
        .descriptor = -1,
        .idle_link = {.data = file},
    };
    g_ptr_array_add(files->all, file);
    return &file->public;
}

bool io_files_include(const ctfconv_files *files, const struct stat *status)
{
    for (guint i = 0; i < files->all->len; i++) {
        const cached_file *file = files->all->pdata[i];
        if (file->device == status->st_dev && file->inode == status->st_ino)
            return true;
    }
    return false;
}

static bool begin_reading(cached_file *file, GError **error)
{
    pthread_mutex_lock(&file->files->lock);
    if (file->descriptor < 0)
        file->descriptor = open(file->public.path, O_RDONLY | O_CLOEXEC);
    else if (file->readers == 0)
        g_queue_unlink(&file->files->idle, &file->idle_link);
    bool is_open = file->descriptor >= 0 || fail_with_errno(error, file->public.path);
    file->readers += is_open;
    pthread_mutex_unlock(&file->files->lock);
    return is_open;
}

static void end_reading(cached_file *file)
{
    pthread_mutex_lock(&file->files->lock);
    if (--file->readers == 0) {
        g_queue_push_tail_link(&file->files->idle, &file->idle_link);
        close_idle(file->files, file->files->most_idle);
    }
    pthread_mutex_unlock(&file->files->lock);
}

static bool read_all(const cached_file *file, uint64_t offset, char *buffer, size_t size,
                     GError **error)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file->descriptor, buffer + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: offset %" PRIu64 ": %s",
                                file->public.path, offset + done,
                                count ? g_strerror(errno)
                                      : "the file shrank while it was being read");
        done += (size_t)count;
    }
    return true;
}

bool io_file_read(io_file *file, uint64_t offset, void *buffer, size_t size, GError **error)
{
    cached_file *cached = (cached_file *)file;
    if (!begin_reading(cached, error))
        return false;
    bool complete = read_all(cached, offset, buffer, size, error);
    end_reading(cached);
    return complete;
}

GBytes *io_file_load(io_file *file, size_t limit, GError **error)
{
    if (file->size > limit) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: larger than the limit of %zu MiB", file->path, limit >> 20);
        return NULL;
    }
    size_t size = (size_t)file->size;
    g_autofree char *contents = g_malloc(size + 1);
    contents[size] = '\0';
    if (!io_file_read(file, 0, contents, size, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&contents), size);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

GPtrArray *io_list_folder(const char *path, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        fail_with_errno(error, path);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.')
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    closedir(folder);
    g_ptr_array_sort(names, compare_names);
    return names;
}
