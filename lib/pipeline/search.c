/* A folder that a format claims isn't searched further. Packed files are a last resort. */
#include "lib/pipeline/search.h"
#include "lib/io/growth.h"

#include "lib/io/spool.h"
#include "lib/io/tree.h"
#include "lib/io/unpack.h"

enum { MOST_NESTED_ARCHIVES = 4 };

/* Enough to tell the formats that can be read as they arrive. */
enum { LEAST_PEEK = 32 };

/* One pass over a folder and all below it. */
typedef struct {
    const search *search;
    GHashTable *visited; /* symbolic links can lead to a folder again */
    GPtrArray *packed;   /* the paths of such files */
    GPtrArray *notices;
    unsigned found;
} walk;

/* A format that can't be detected must be named, and can still be merged with those that can. */
static bool is_allowed(const search *self, const ctfconv_format *format)
{
    return !self->forced || format == self->forced || !self->forced->input->score;
}

static const ctfconv_format *detect(const search *self, const ctfconv_source *source, int least)
{
    const ctfconv_format *best = NULL;
    for (const ctfconv_format *const *format = self->conversion->formats; *format; format++) {
        const ctfconv_input *input = (*format)->input;
        int score = input && input->score && is_allowed(self, *format)
                        ? input->score(source, self->conversion->settings)
                        : 0;
        if (score >= least) {
            best = *format;
            least = score + 1;
        }
    }
    return best;
}

static const ctfconv_format *choose(const search *self, const ctfconv_source *source)
{
    return detect(self, source, self->forced ? CTFCONV_SURE : 1) ?: self->forced;
}

static void add_source(const search *self, const ctfconv_format *format, ctfconv_source source)
{
    source.path = ctfconv_arena_string(self->arena, source.path);
    source.below = ctfconv_arena_string(self->arena, source.below);
    source.peek = ctfconv_arena_copy(self->arena, source.peek, source.peek_size);
    if (!g_hash_table_contains(self->sources_of, format))
        g_hash_table_insert(self->sources_of, (void *)format, ctfconv_arena_list(self->arena));
    g_ptr_array_add(g_hash_table_lookup(self->sources_of, format),
                    ctfconv_arena_copy(self->arena, &source, sizeof source));
}

static bool add_file(const search *self, ctfconv_source *source, GError **error)
{
    source->file = ctfconv_files_add(self->files, source->path, error);
    source->path = source->file ? source->file->path : source->path;
    return source->file;
}

/* Of a file that is still arriving, it waits for `least` bytes. */
static bool peek_at(ctfconv_source *source, uint8_t *peek, size_t least, GError **error)
{
    source->peek = peek;
    source->peek_size = IO_PEEK_SIZE;
    return io_file_read_start(source->file, peek, least, &source->peek_size, error);
}

static void visit_file(walk *self, ctfconv_source source)
{
    uint8_t peek[IO_PEEK_SIZE];
    bool is_readable = add_file(self->search, &source, NULL) && peek_at(&source, peek, 0, NULL);
    const ctfconv_format *format = is_readable ? detect(self->search, &source, CTFCONV_SURE) : NULL;
    if (format) {
        add_source(self->search, format, source);
        self->found++;
        return;
    }
    if (is_readable && io_is_packed(peek, source.peek_size))
        g_ptr_array_add(self->packed, g_strdup(source.path));
    if (source.file)
        io_files_disown(self->search->files, source.file);
}

static void visit_folder(walk *self, ctfconv_source source)
{
    if (!g_hash_table_add(self->visited, io_identity_of(source.files, source.path)))
        return;
    const ctfconv_format *format = detect(self->search, &source, CTFCONV_SURE);
    if (format) {
        add_source(self->search, format, source);
        self->found++;
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = ctfconv_files_list(source.files, source.path, &error);
    if (!names)
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", error->message);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(source.path, names->pdata[i], NULL),
                        *below = g_build_filename(source.below, names->pdata[i], NULL);
        io_kind kind = io_kind_of(source.files, path);
        if (kind == IO_FOLDER || kind == IO_FILE)
            (kind == IO_FILE ? visit_file
                             : visit_folder)(self, (ctfconv_source){path, below, source.files});
    }
}

/* One that is damaged beyond use costs no other. */
static bool unpack_all(const search *self, const GPtrArray *paths, GError **error)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) fault = NULL;
        ctfconv_file *file = ctfconv_files_add(self->files, paths->pdata[i], &fault);
        if (file && io_unpack(self->files, file, self->notices, &fault))
            continue;
        if (fault->code != CTFCONV_ERROR_INPUT) {
            g_propagate_error(error, g_steal_pointer(&fault));
            return false;
        }
        ctfconv_notify(self->notices, CTFCONV_NOTICE_DAMAGE, "%s", fault->message);
        io_ignore(self->files, paths->pdata[i]);
    }
    return true;
}

/* Traces may yet turn up below a followed folder, so the inputs that can wait for them get it. */
static unsigned leave_to_followers(const search *self, ctfconv_source top)
{
    unsigned count = 0;
    for (const ctfconv_format *const *format = self->conversion->formats; self->follows && *format;
         format++) {
        if ((*format)->input && (*format)->input->follower && is_allowed(self, *format)) {
            add_source(self, *format, top);
            count++;
        }
    }
    return count;
}

static bool search_folder(const search *self, ctfconv_source top, GError **error)
{
    for (int depth = 0; depth <= MOST_NESTED_ARCHIVES; depth++) {
        g_autoptr(GHashTable) visited =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GPtrArray) packed = g_ptr_array_new_with_free_func(g_free),
                             notices = ctfconv_notices_new();
        walk pass = {self, visited, packed, notices};
        visit_folder(&pass, top);
        pass.found += leave_to_followers(self, top);
        if (pass.found || packed->len == 0) {
            ctfconv_notices_move(self->notices, notices);
            /* A format that was named can say best what it misses. */
            if (!pass.found && self->forced)
                add_source(self, self->forced, top);
            return pass.found || self->forced ||
                   ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                                "%s: no trace in a known format is here; a CTF trace is a folder "
                                "with a file named `metadata`",
                                top.path);
        }
        if (depth < MOST_NESTED_ARCHIVES && !unpack_all(self, packed, error))
            return false;
    }
    return ctfconv_fail(error, CTFCONV_ERROR_INPUT,
                        "%s: its archives are nested deeper than the limit of %d", top.path,
                        MOST_NESTED_ARCHIVES);
}

static bool make_seekable(const search *self, ctfconv_source *source, GError **error)
{
    return source->file->size != CTFCONV_UNKNOWN_SIZE ||
           (source->file = io_spool_pipe(self->files, source->file, error));
}

/* A format that can start on a header doesn't have to wait for more. */
static bool look_at(const search *self, ctfconv_source *source, uint8_t *peek, GError **error)
{
    if (!add_file(self, source, error))
        return false;
    if (self->follows)
        io_file_follow(source->file);
    if (!peek_at(source, peek, self->forced ? self->forced->input->header_size : LEAST_PEEK, error))
        return false;
    const ctfconv_format *format = choose(self, source);
    return (format && format->input->header_size) || source->file->size != CTFCONV_UNKNOWN_SIZE ||
           peek_at(source, peek, IO_PEEK_SIZE, error);
}

static bool add_url(const search *self, const char *url, GError **error)
{
    ctfconv_source source = {url, "", self->files, .is_url = true};
    const ctfconv_format *format = detect(self, &source, CTFCONV_SURE);
    if (format)
        add_source(self, format, source);
    return format || ctfconv_fail(error, CTFCONV_ERROR_INPUT, "%s: %s such a URL", url,
                                  self->forced ? "the format that was named doesn't read"
                                               : "no format reads");
}

const char *search_input(const search *self, const char *path, GError **error)
{
    ctfconv_source source = {path, "", self->files};
    uint8_t peek[IO_PEEK_SIZE];
    if (strstr(path, "://") && io_kind_of(self->files, path) == IO_NOTHING)
        return add_url(self, path, error) ? path : NULL;
    if (!g_str_equal(path, "-") && io_kind_of(self->files, path) == IO_FOLDER)
        return search_folder(self, source, error) ? path : NULL;
    if (!look_at(self, &source, peek, error))
        return NULL;
    if (io_is_packed(peek, source.peek_size)) {
        path = make_seekable(self, &source, error)
                   ? io_unpack(self->files, source.file, self->notices, error)
                   : NULL;
        return path ? search_input(self, path, error) : NULL;
    }

    const ctfconv_format *format = choose(self, &source);
    if (!format) {
        g_set_error(error, CTFCONV_ERROR, CTFCONV_ERROR_INPUT,
                    "%s: not a trace in a known format; name its format with -i", source.path);
        return NULL;
    }
    /* A shard's place in time takes a first reading to find. */
    bool is_read_once =
        format->input->header_size && !ctfconv_settings_has(self->conversion->settings, "shard");
    if (!is_read_once && !make_seekable(self, &source, error))
        return NULL;
    add_source(self, format, source);
    return source.path;
}
