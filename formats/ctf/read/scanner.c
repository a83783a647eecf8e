/* Heads are read through a window, which holds many of them if packets are small. */
#include "formats/ctf/read/scanner.h"

#include "lib/model/batch.h"

enum {
    SMALL_PACKET = 4 << 10,
    NARROW_WINDOW = 512,
    WIDE_WINDOW = 64 << 10,
    LEAP = 128 << 10,
};

struct ctf_scanner {
    const ctf_layout *layout;
    ctfconv_batch *memory; /* for its bytes and its tape */
    uint64_t *registers;
    const ctfconv_file *file; /* the window is `size` bytes of this, from `offset` */
    uint64_t offset;
    size_t size;
    GError *error; /* of reading */
};

ctf_scanner *ctf_scanner_new(const ctf_layout *layout)
{
    ctf_scanner *self = g_new(ctf_scanner, 1);
    *self = (ctf_scanner){.layout = layout,
                          .memory = batch_new(4096),
                          .registers = g_new0(uint64_t, layout->register_count)};
    return self;
}

void ctf_scanner_free(ctf_scanner *scanner)
{
    batch_free(scanner->memory);
    g_free(scanner->registers);
    g_free(scanner);
}

/* Returns how many bytes from `offset` the window has: at least `least`, if the file does. */
static size_t look_at(ctf_scanner *self, ctfconv_file *file, uint64_t offset, size_t least,
                      size_t wanted)
{
    uint64_t left = file->size - offset, end = self->offset + self->size;
    if (self->file == file && offset >= self->offset && offset + MIN(least, left) <= end)
        return (size_t)(end - offset);
    self->file = file;
    self->offset = offset;
    self->size = (size_t)MIN(MAX(least, wanted), left);
    ctfconv_batch_reserve_bytes(self->memory, self->size);
    if (self->error ||
        !ctfconv_file_read(file, offset, self->memory->bytes, self->size, &self->error))
        self->size = 0;
    return self->size;
}

static const uint8_t *window_at(const ctf_scanner *self, uint64_t offset)
{
    return self->memory->bytes + (offset - self->offset);
}

/* Returns NULL, having set the cursor's head, or what is wrong. The caller frees that. */
static char *read_head(ctf_scanner *self, ctf_cursor *cursor, size_t window)
{
    uint64_t left = cursor->file->size - cursor->offset;
    for (size_t least = 1;;) {
        size_t size = look_at(self, cursor->file, cursor->offset, least, window);
        ctf_machine machine = {(uintptr_t)window_at(self, cursor->offset),
                               0,
                               (uint64_t)size * 8,
                               self->memory->tape,
                               self->memory->tape_end,
                               self->registers};
        self->registers[CTF_ROLE_CLOCK] = MAX(cursor->head.begin, cursor->head.end);
        ctf_head head;
        ctf_result result = ctf_head_read(&head, &machine, self->layout, left);

        if (result == CTF_DONE && cursor->head.stream &&
            head.stream->class != cursor->head.stream->class)
            return g_strdup("this packet is of another stream class than those before it");
        if (result == CTF_DONE) {
            cursor->head = head;
            return NULL;
        }
        if (result > CTF_NO_EVENT_ROOM)
            return ctf_machine_describe(&machine, result);
        if (result == CTF_SHORT && (machine.detail > left * 8 || self->error))
            return g_strdup("the file ends inside the head of this packet");
        if (result == CTF_SHORT ? machine.detail / 8 > CTF_MAX_HEAD || size >= CTF_MAX_HEAD
                                : !ctfconv_batch_grow_tape(self->memory))
            return g_strdup("the head of this packet is larger than the limit of 1 MiB");
        least = result == CTF_SHORT ? 2 * size + NARROW_WINDOW : least;
    }
}

/* Where the next magic number starts, from `offset` up to `end`; or else `end`. */
static uint64_t find_magic(ctf_scanner *self, ctfconv_file *file, uint64_t offset, uint64_t end)
{
    if (!self->layout->role_sizes[CTF_ROLE_MAGIC])
        return end;
    const ctf_field *field = ctf_child(self->layout->packet_header, 0);
    uint32_t magic = field->byte_order == CTF_BIG_ENDIAN ? GUINT32_TO_BE(self->layout->magic)
                                                         : GUINT32_TO_LE(self->layout->magic);
    for (size_t size;
         offset < end &&
         (size = look_at(self, file, offset, sizeof magic,
                         (size_t)MIN(WIDE_WINDOW, end - offset + NARROW_WINDOW))) >= sizeof magic;
         offset += size - (sizeof magic - 1)) {
        size = (size_t)MIN(size, end - offset + sizeof magic - 1);
        const uint8_t *found = memmem(window_at(self, offset), size, &magic, sizeof magic);
        if (found)
            return offset + (uint64_t)(found - window_at(self, offset));
    }
    return end;
}

/* Moves to the first packet from `offset` up to `end`, or else to `end`. */
static bool find_packet(ctf_scanner *self, ctf_cursor *cursor, uint64_t offset, uint64_t end)
{
    for (; (cursor->offset = find_magic(self, cursor->file, offset, end)) < end;
         offset = cursor->offset + 1) {
        g_autofree char *fault = read_head(self, cursor, NARROW_WINDOW);
        if (!fault)
            return true;
    }
    return false;
}

bool ctf_scanner_seek(ctf_scanner *scanner, ctf_cursor *cursor, uint64_t offset)
{
    bool is_found = find_packet(scanner, cursor, offset + 1, cursor->file->size);
    g_clear_error(&scanner->error);
    return is_found;
}

/* What is wrong with a packet is only damage once another has been written after it. */
uint64_t ctf_scanner_find_whole(ctf_scanner *scanner, ctfconv_file *file, uint64_t offset)
{
    for (ctf_cursor cursor = {file, offset}; cursor.offset < file->size;) {
        g_autofree char *fault = read_head(scanner, &cursor, NARROW_WINDOW);
        if (!fault && cursor.head.size <= file->size - cursor.offset)
            offset = cursor.offset += cursor.head.size;
        else
            find_packet(scanner, &cursor, cursor.offset + 1, file->size);
    }
    g_clear_error(&scanner->error);
    return offset;
}

bool ctf_scanner_leap(ctf_scanner *scanner, ctf_cursor *cursor, int64_t limit)
{
    const ctf_head *head = &cursor->head;
    uint64_t end = cursor->offset < cursor->oldest ? cursor->oldest : cursor->file->size;
    if (head->size > LEAP / 8 || end - cursor->offset < 2 * LEAP ||
        head->stream->role_sizes[CTF_ROLE_CLOCK] < 64 || cursor->offset < cursor->leaps_from)
        return false;
    /* Where packets have one size, the search ends where it starts. */
    ctf_cursor ahead = *cursor;
    uint64_t start = cursor->offset + LEAP / head->size * head->size;
    bool is_found = find_packet(scanner, &ahead, start, start + 1) ||
                    find_packet(scanner, &ahead, start, start + LEAP / 4);
    g_clear_error(&scanner->error);
    if (is_found && ahead.head.begin >= head->begin &&
        MAX(ctf_head_instant(&ahead.head, CTF_ROLE_CLOCK).time,
            ctf_head_instant(&ahead.head, CTF_ROLE_END_TIME).time) < limit) {
        *cursor = ahead;
        return true;
    }
    cursor->leaps_from = start;
    return false;
}

/* Padding can hold what a buffer held before. Either sign may be damaged, so both must agree. */
static bool is_stale(const ctf_head *found, const ctf_head *around)
{
    if (around->stream->role_sizes[CTF_ROLE_CLOCK] < 64)
        return found->sequence < around->sequence;
    return found->begin < around->begin && (!around->end || around->begin <= around->end) &&
           found->sequence <= around->sequence;
}

/*
 * Where bytes are missing or a size is wrong, the next packet starts within this one.
 * If nothing `is_odd` where it is said to end, only its padding is searched.
 */
static bool find_overlap(ctf_scanner *self, ctf_cursor *cursor, bool is_odd, GPtrArray *notices)
{
    const ctf_head *head = &cursor->head;
    uint64_t end = MIN(cursor->offset + head->size, cursor->file->size);
    uint64_t bits = is_odd ? head->bits : head->content_bits;
    ctf_cursor next = *cursor;
    if (!head->stream || !find_packet(self, &next, cursor->offset + (bits + 7) / 8, end) ||
        is_stale(&next.head, head))
        return false;
    ctf_doubt doubt = !is_odd                          ? CTF_TRUSTED
                      : ctf_can_vouch_for_events(head) ? CTF_DOUBTED
                                                       : CTF_DISTRUSTED;
    ctfconv_notify_damage(
        notices, cursor->file->path, cursor->offset,
        doubt == CTF_DISTRUSTED ? next.offset - cursor->offset : 0,
        "this packet is shorter than its head says: the next one starts within it");
    next.left = (ctf_departure){next.offset, doubt};
    *cursor = next;
    return true;
}

static bool advance(ctf_scanner *self, ctf_cursor *cursor, GPtrArray *notices)
{
    ctfconv_file *file = cursor->file;
    const ctf_head *head = &cursor->head;
    bool is_dense = head->stream && head->size <= SMALL_PACKET;
    uint64_t start = cursor->offset + head->size;
    bool is_unusual =
        head->size != cursor->usual_size && head->size * 8 - head->content_bits >= head->bits;
    cursor->usual_size = head->size;
    cursor->left =
        (ctf_departure){MIN(start, file->size), start > file->size ? CTF_DOUBTED : CTF_TRUSTED};

    ctf_cursor next = *cursor;
    next.offset = start;
    g_autofree char *fault =
        start < file->size ? read_head(self, &next, is_dense ? WIDE_WINDOW : NARROW_WINDOW) : NULL;
    bool is_odd = fault || start > file->size;
    if ((is_odd || is_unusual) && find_overlap(self, cursor, is_odd, notices))
        return true;
    *cursor = next;
    if (!fault || (!self->error && io_file_is_unused_from(file, start)))
        return !fault && start < file->size;

    cursor->left.doubt = CTF_DOUBTED;
    bool is_found = find_packet(self, cursor, start + 1, file->size);
    if (!self->error)
        ctfconv_notify_damage(notices, file->path, start, cursor->offset - start, fault);
    return is_found;
}

bool ctf_scanner_advance(ctf_scanner *scanner, ctf_cursor *cursor, GPtrArray *notices)
{
    bool has_wrapped = cursor->offset < cursor->oldest;
    bool is_found = advance(scanner, cursor, notices);
    if (!is_found && cursor->oldest && !has_wrapped) {
        has_wrapped = true;
        cursor->offset = cursor->newer;
        g_autofree char *fault = read_head(scanner, cursor, NARROW_WINDOW);
        is_found = !fault;
    }
    if (scanner->error)
        ctfconv_notify(notices, CTFCONV_NOTICE_DAMAGE, "%s", scanner->error->message);
    g_clear_error(&scanner->error);
    return is_found && !(has_wrapped && cursor->offset >= cursor->oldest);
}
