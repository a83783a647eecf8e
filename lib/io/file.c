/* Input files, and the cache of their descriptors. */
#include "lib/io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static bool fail_with_errno(GError **error, const char *path)
{
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: %s", path, g_strerror(errno));
}

ctfconv_files *io_files_new(const atomic_int *request)
{
    ctfconv_files *files = g_new0(ctfconv_files, 1);
    pthread_mutex_init(&files->lock, NULL);
    files->request = request;
    files->arena = ctfconv_arena_new();
    files->all = ctfconv_arena_list(files->arena);
    files->watched = ctfconv_arena_list(files->arena);
    files->unpacked = ctfconv_arena_names(files->arena);
    /* The rest is for the files being read, the output and the calling program. */
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    files->most_idle = MIN(limit.rlim_cur / 4, 4096);
    return files;
}

static void close_idle(ctfconv_files *files, size_t keep)
{
    while (files->idle.length > keep) {
        io_open_file *file = g_queue_pop_head_link(&files->idle)->data;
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

static void close_for_good(void *file)
{
    close(((io_open_file *)file)->descriptor);
}

static bool open_pipe(io_open_file *file, bool is_standard, GError **error)
{
    file->descriptor = is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(file->public.path, O_RDONLY | O_CLOEXEC);
    if (file->descriptor < 0)
        return fail_with_errno(error, file->public.path);
    file->public.size = CTFCONV_UNKNOWN_SIZE;
    file->may_grow = true;
    file->start = ctfconv_arena_allocate(file->files->arena, IO_PEEK_SIZE);
    ctfconv_arena_adopt(file->files->arena, file, close_for_good);
    return true;
}

ctfconv_file *ctfconv_files_add(ctfconv_files *files, const char *path, GError **error)
{
    bool is_standard = g_str_equal(path, "-");
    ctfconv_file *unpacked = is_standard ? NULL : io_find_unpacked(files, path);
    if (unpacked)
        return unpacked;
    struct stat status;
    path = is_standard ? "standard input" : path;
    if ((is_standard ? fstat(STDIN_FILENO, &status) : stat(path, &status)) != 0) {
        fail_with_errno(error, path);
        return NULL;
    }
    io_open_file *file = ctfconv_arena_new0(files->arena, io_open_file, 1);
    *file = (io_open_file){
        .public = {ctfconv_arena_string(files->arena, path), (uint64_t)status.st_size},
        .files = files,
        .device = status.st_dev,
        .inode = status.st_ino,
        .descriptor = -1,
        .idle_link = {.data = file},
    };
    if ((is_standard || !S_ISREG(status.st_mode)) && !open_pipe(file, is_standard, error))
        return NULL;
    g_ptr_array_add(files->all, file);
    return &file->public;
}

void io_files_disown(ctfconv_files *files, const ctfconv_file *file)
{
    if (files->all->len && files->all->pdata[files->all->len - 1] == file)
        g_ptr_array_remove_index(files->all, files->all->len - 1);
}

ctfconv_file *io_files_add_part(ctfconv_files *files, const char *path, io_range range)
{
    const io_open_file *outer = (const io_open_file *)range.file;
    io_open_file *file = ctfconv_arena_new0(files->arena, io_open_file, 1);
    file->public = (ctfconv_file){ctfconv_arena_string(files->arena, path), range.size};
    file->whole =
        (io_range){outer->whole.file ?: range.file, outer->whole.offset + range.offset, range.size};
    return &file->public;
}

bool io_file_is_part(const ctfconv_file *file)
{
    return ((const io_open_file *)file)->whole.file;
}

ctfconv_file *io_files_add_open(ctfconv_files *files, const char *path, int descriptor)
{
    io_open_file *file = ctfconv_arena_new0(files->arena, io_open_file, 1);
    *file =
        (io_open_file){.public.path = path, .files = files, .descriptor = descriptor, .readers = 1};
    return ctfconv_arena_adopt(files->arena, file, close_for_good);
}

int io_file_descriptor(const ctfconv_file *file)
{
    return ((const io_open_file *)file)->descriptor;
}

ctfconv_file *io_file_new_memory(const char *name, GByteArray *bytes)
{
    io_open_file *file = g_new(io_open_file, 1);
    *file = (io_open_file){.public = {g_strdup(name), bytes->len}, .memory = bytes};
    return &file->public;
}

void io_file_free_memory(ctfconv_file *file)
{
    g_byte_array_unref(((io_open_file *)file)->memory);
    g_free((char *)file->path);
    g_free(file);
}

bool io_files_include(const ctfconv_files *files, const struct stat *status)
{
    for (guint i = 0; i < files->all->len; i++) {
        const io_open_file *file = files->all->pdata[i];
        if (file->device == status->st_dev && file->inode == status->st_ino)
            return true;
    }
    return false;
}

static bool begin_reading(io_open_file *file, GError **error)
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

static void end_reading(io_open_file *file)
{
    pthread_mutex_lock(&file->files->lock);
    if (--file->readers == 0) {
        g_queue_push_tail_link(&file->files->idle, &file->idle_link);
        close_idle(file->files, file->files->most_idle);
    }
    pthread_mutex_unlock(&file->files->lock);
}

bool io_file_measure(io_open_file *file, uint64_t *size, GError **error)
{
    struct stat status;
    if (!begin_reading(file, error))
        return false;
    bool is_measured =
        fstat(file->descriptor, &status) == 0 || fail_with_errno(error, file->public.path);
    end_reading(file);
    *size = is_measured ? (uint64_t)status.st_size : 0;
    return is_measured;
}

ssize_t io_read_pipe(io_open_file *file, uint64_t offset, char *buffer, size_t size, int patience)
{
    uint64_t kept = MIN(file->consumed, IO_PEEK_SIZE);
    if (offset < kept) {
        size = (size_t)MIN(size, kept - offset);
        memcpy(buffer, file->start + offset, size);
        return (ssize_t)size;
    }
    errno = offset == file->consumed ? EAGAIN : ESPIPE;
    if (offset != file->consumed || g_poll(&(GPollFD){file->descriptor, G_IO_IN}, 1, patience) <= 0)
        return -1;
    ssize_t count = read(file->descriptor, buffer, size);
    if (count > 0 && offset < IO_PEEK_SIZE)
        memcpy(file->start + offset, buffer, MIN((size_t)count, IO_PEEK_SIZE - (size_t)offset));
    file->consumed += (uint64_t)MAX(count, 0);
    file->may_grow &= count != 0;
    return count;
}

bool io_fail_at(const ctfconv_file *file, uint64_t offset, const char *cause, GError **error)
{
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: offset %" PRIu64 ": %s", file->path,
                        offset, cause);
}

static bool read_until_end(io_open_file *file, uint64_t offset, char *buffer, size_t *size,
                           GError **error)
{
    for (size_t done = 0; done < *size;) {
        ssize_t count =
            file->start
                ? io_read_pipe(file, offset + done, buffer + done, *size - done, 100)
                : pread(file->descriptor, buffer + done, *size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR && errno != EAGAIN)
            return io_fail_at(&file->public, offset + done, g_strerror(errno), error);
        if (count < 0 && *file->files->request != CTFCONV_GO_ON)
            return ctfconv_fail(error, CTFCONV_ERROR_CANCELLED, "interrupted");
        if (count == 0)
            *size = done;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool ctfconv_file_read_up_to(ctfconv_file *file, uint64_t offset, void *buffer, size_t *size,
                             GError **error)
{
    io_open_file *cached = (io_open_file *)file;
    if (cached->start)
        return read_until_end(cached, offset, buffer, size, error);

    size_t expected = *size = (size_t)MIN(*size, file->size - MIN(offset, file->size));
    if (cached->whole.file)
        return ctfconv_file_read(cached->whole.file, cached->whole.offset + MIN(offset, file->size),
                                 buffer, expected, error);
    if (cached->memory) {
        memcpy(buffer, cached->memory->data + MIN(offset, file->size), expected);
        return true;
    }
    if (!begin_reading(cached, error))
        return false;
    bool is_read = read_until_end(cached, offset, buffer, size, error);
    end_reading(cached);
    return is_read &&
           (*size == expected ||
            io_fail_at(file, offset + *size, "the file shrank while it was being read", error));
}

bool ctfconv_file_read(ctfconv_file *file, uint64_t offset, void *buffer, size_t size,
                       GError **error)
{
    size_t count = size;
    return ctfconv_file_read_up_to(file, offset, buffer, &count, error) &&
           (count == size || io_fail_at(file, offset + count, "the file ends too soon", error));
}

GBytes *ctfconv_file_load(ctfconv_file *file, size_t limit, GError **error)
{
    g_autofree char *contents = NULL;
    bool is_known = file->size != CTFCONV_UNKNOWN_SIZE;
    for (size_t size = 0; size <= limit && (!is_known || file->size <= limit);) {
        size_t wanted = is_known ? (size_t)file->size + 1 : size + IO_PEEK_SIZE, count = wanted;
        contents = g_realloc(contents, size + wanted);
        if (!ctfconv_file_read_up_to(file, size, contents + size, &count, error))
            return NULL;
        size += count;
        if (count < wanted) {
            contents[size] = '\0';
            return g_bytes_new_take(g_steal_pointer(&contents), size);
        }
    }
    g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT, "%s: larger than the limit of %zu MiB",
                file->path, limit >> 20);
    return NULL;
}

uint64_t io_range_used(io_range range)
{
    uint8_t bytes[4096], filler;
    uint64_t used = range.size;
    if (used < IO_LEAST_UNUSED ||
        !ctfconv_file_read(range.file, range.offset + used - 1, &filler, 1, NULL) ||
        (filler != 0x00 && filler != 0xFF))
        return used;
    for (size_t left = 0; left == 0 && used > 0;) {
        left = (size_t)MIN(used, sizeof bytes);
        if (!ctfconv_file_read(range.file, range.offset + used - left, bytes, left, NULL))
            break;
        for (; left > 0 && bytes[left - 1] == filler; left--)
            used--;
    }
    return range.size - used < IO_LEAST_UNUSED ? range.size : used;
}

bool io_file_is_unused_from(ctfconv_file *file, uint64_t offset)
{
    return offset < file->size && io_range_used((io_range){file, offset, file->size - offset}) == 0;
}
