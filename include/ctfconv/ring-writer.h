/*
 * Writes the ring format (doc/ring.md), in firmware or in a program. This header is all there is:
 * it calls no library and allocates nothing. It needs GCC or Clang, for C11 or C++11.
 *
 *     static uint64_t memory[8 * 4096 / sizeof(uint64_t)];
 *     ctfconv_ring ring;
 *     ctfconv_ring_init(&ring, memory, sizeof memory, 4096, CTFCONV_RING_OVERWRITE, clock);
 *     ascii_marker(&ring, "Reading sector %lu-%lu", first, last);
 *     ctfconv_ring_dump(&ring, write_to_file, file);
 *
 * Nothing locks a ring: give one to each CPU, thread or level of interrupt that traces.
 */
#ifndef CTFCONV_RING_WRITER_H
#define CTFCONV_RING_WRITER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    CTFCONV_RING_END_OF_PAGE,
    CTFCONV_RING_TSC_EXTEND,
    CTFCONV_RING_TIME_STAMP,
    CTFCONV_RING_LARGE_BLOB,
    CTFCONV_RING_SMALL_BLOB,
    CTFCONV_RING_ASCII_FORMAT,
} ctfconv_ring_type;

enum {
    CTFCONV_RING_DELTA_BITS = 27,
    CTFCONV_RING_LARGEST_BLOB = 4095,
    CTFCONV_RING_LEAST_PAGE = 128
};

/* What a full ring does. */
typedef enum { CTFCONV_RING_STOP, CTFCONV_RING_OVERWRITE } ctfconv_ring_policy;

typedef struct {
    /* Counts up at a steady rate, and doesn't wrap. It is read for each entry. */
    uint64_t (*ticks)(void);
    /* The nanoseconds since 1970 at that count; read once a page. NULL if the ticks are those. */
    uint64_t (*wall_time)(uint64_t ticks);
} ctfconv_ring_clock;

typedef struct {
    uint64_t refused;           /* entries that a full ring, or a page, had no room for */
    uint64_t overwritten_pages; /* the rest is private */

    uint64_t *next, *limit; /* the free part of the current page */
    uint64_t ticks;         /* of the last entry */
    ctfconv_ring_clock clock;
    uintptr_t image, image_size, bias; /* of a program that was loaded at another address */
    uint64_t *first, *page, *end;
    size_t page_words;
    ctfconv_ring_policy policy;
} ctfconv_ring;

/* A page keeps room for a dump's last TSCExtend and TimeStamp, and for an EndOfPage. */
enum { CTFCONV_RING_CLOSING_WORDS = 4 };

static inline uint64_t ctfconv_ring_header_(ctfconv_ring_type type, uint64_t delta, uint64_t data)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return (delta << 5 | type) << 32 | data;
#else
    return delta | (uint64_t)type << CTFCONV_RING_DELTA_BITS | data << 32;
#endif
}

/* These two write at `at`, and return what follows. */
static inline uint64_t *ctfconv_ring_put_extend_(uint64_t *at, uint64_t delta)
{
    *at =
        ctfconv_ring_header_(CTFCONV_RING_TSC_EXTEND, delta & ((1u << CTFCONV_RING_DELTA_BITS) - 1),
                             (uint32_t)(delta >> CTFCONV_RING_DELTA_BITS));
    return at + 1;
}

static inline uint64_t *ctfconv_ring_put_stamp_(const ctfconv_ring *ring, uint64_t *at,
                                                uint64_t now)
{
    uint64_t delta = now - ring->ticks,
             time = ring->clock.wall_time ? ring->clock.wall_time(now) : now;
    if (delta >> CTFCONV_RING_DELTA_BITS) {
        at = ctfconv_ring_put_extend_(at, delta);
        delta = 0;
    }
    at[0] = ctfconv_ring_header_(CTFCONV_RING_TIME_STAMP, delta, time % 1000000000);
    at[1] = time / 1000000000;
    at[2] = CTFCONV_RING_END_OF_PAGE;
    return at + 2;
}

/* A clock that seems to step back, as after a move to another CPU, counts as standing still. */
static inline uint64_t ctfconv_ring_now_(const ctfconv_ring *ring)
{
    uint64_t now = ring->clock.ticks();
    return now < ring->ticks ? ring->ticks : now;
}

/* A page starts with a TimeStamp, so a long pause before one goes at the end of the page before. */
static inline void ctfconv_ring_start_page_(ctfconv_ring *ring, uint64_t *page, uint64_t now)
{
    if ((now - ring->ticks) >> CTFCONV_RING_DELTA_BITS) {
        *ctfconv_ring_put_extend_(ring->next, now - ring->ticks) = CTFCONV_RING_END_OF_PAGE;
        ring->ticks = now;
    }
    ring->page = page;
    ring->limit = page + ring->page_words - CTFCONV_RING_CLOSING_WORDS;
    ring->next = ctfconv_ring_put_stamp_(ring, page, now);
    ring->ticks = now;
}

/* The rare part of beginning an entry: a new page, or a long pause. */
static __attribute__((noinline, unused)) bool ctfconv_ring_make_room_(ctfconv_ring *ring,
                                                                      size_t words, uint64_t now)
{
    uint64_t *following = ring->page + ring->page_words;
    if (words < (size_t)(ring->limit - ring->next)) {
        ring->next = ctfconv_ring_put_extend_(ring->next, now - ring->ticks);
        ring->ticks = now;
        return true;
    }
    bool fits = words <= ring->page_words - 2 - CTFCONV_RING_CLOSING_WORDS;
    if (!fits || (following == ring->end && ring->policy == CTFCONV_RING_STOP)) {
        /* A ring that has stopped takes no smaller entry either, so what it holds has no holes. */
        ring->limit = fits ? ring->next : ring->limit;
        ring->refused++;
        return false;
    }
    ring->overwritten_pages += ring->overwritten_pages || following == ring->end;
    ctfconv_ring_start_page_(ring, following == ring->end ? ring->first : following, now);
    return true;
}

/* Returns where the `count` words after the header go, or NULL if there is no room. */
static inline uint64_t *ctfconv_ring_begin_(ctfconv_ring *ring, ctfconv_ring_type type,
                                            uint32_t data, size_t count)
{
    uint64_t now = ctfconv_ring_now_(ring);
    if (__builtin_expect(count >= (size_t)(ring->limit - ring->next) ||
                             (now - ring->ticks) >> CTFCONV_RING_DELTA_BITS,
                         0) &&
        !ctfconv_ring_make_room_(ring, count + 1, now))
        return NULL;
    uint64_t *at = ring->next, header = ctfconv_ring_header_(type, now - ring->ticks, data);
    ring->next = at + 1 + count;
    ring->ticks = now;
    /* The memory is always fit to read, as after a crash. */
    at[1 + count] = CTFCONV_RING_END_OF_PAGE;
    at[0] = header;
    return at + 1;
}

/* Finds how far the program was moved, from its own ELF header. Firmware has none in memory. */
static inline void ctfconv_ring_find_image_(ctfconv_ring *ring)
{
#ifdef __ELF__
    extern const unsigned char ctfconv_ring_elf_[] __asm__("__ehdr_start")
        __attribute__((weak, visibility("hidden")));
    typedef uintptr_t __attribute__((may_alias)) word;
    typedef uint16_t __attribute__((may_alias)) half;
    typedef uint32_t __attribute__((may_alias)) tag;
    enum { WORD = sizeof(word), LOADED = 1 };
    const unsigned char *elf = ctfconv_ring_elf_;
    if (!elf)
        return;
    const unsigned char *segment = elf + *(const word *)(elf + 24 + WORD);
    const half *sizes =
        (const half *)(elf + 30 + 3 * WORD); /* of a segment's header; their number */
    for (unsigned i = 0; i < sizes[1]; i++, segment += sizes[0]) {
        const word *fields = (const word *)segment; /* 1 is the offset, 2 the address, 5 the size */
        if (*(const tag *)segment != LOADED)
            continue;
        ring->image = (uintptr_t)elf;
        ring->bias = fields[1] == 0 ? ring->image - fields[2] : ring->bias;
        ring->image_size = fields[2] + fields[5] + ring->bias - ring->image;
    }
#else
    (void)ring;
#endif
}

/* An address within the program becomes the one that it has in the program's file. */
static inline uint64_t ctfconv_ring_address_(const ctfconv_ring *ring, uint64_t address)
{
    return address - (address - ring->image < ring->image_size ? ring->bias : 0);
}

/*
 * `memory` is aligned to 8 bytes, and holds a page at least. `page_size` is a multiple of 8, from
 * CTFCONV_RING_LEAST_PAGE up. False if that isn't so, and then the ring must not be used.
 */
static inline bool ctfconv_ring_init(ctfconv_ring *ring, void *memory, size_t size,
                                     size_t page_size, ctfconv_ring_policy policy,
                                     ctfconv_ring_clock clock)
{
    if ((uintptr_t)memory % 8 || page_size % 8 || page_size < CTFCONV_RING_LEAST_PAGE ||
        size < page_size)
        return false;
    ring->refused = ring->overwritten_pages = 0;
    ring->image = ring->image_size = ring->bias = 0;
    ring->clock.ticks = clock.ticks;
    ring->clock.wall_time = clock.wall_time;
    ring->policy = policy;
    ring->page_words = page_size / 8;
    ring->next = ring->first = (uint64_t *)memory;
    for (ring->end = ring->first; size >= page_size; size -= page_size)
        ring->end += ring->page_words;
    ring->ticks = clock.ticks();
    ctfconv_ring_find_image_(ring);
    ctfconv_ring_start_page_(ring, ring->first, ring->ticks);
    return true;
}

/* Each of the functions that add an entry says whether there was room for it. */

/* The format is a constant in the program. Use ascii_marker(). */
static inline bool ctfconv_ring_format(ctfconv_ring *ring, const char *format,
                                       const uint64_t *arguments, uint32_t count)
{
    uint64_t *at = ctfconv_ring_begin_(ring, CTFCONV_RING_ASCII_FORMAT, count, (size_t)count + 1);
    if (!at)
        return false;
    at[0] = ctfconv_ring_address_(ring, (uintptr_t)format);
    for (uint32_t i = 0; i < count; i++)
        at[1 + i] = arguments[i];
    return true;
}

/* Copies up to CTFCONV_RING_LARGEST_BLOB bytes, and no more than a page holds. */
static inline bool ctfconv_ring_small_blob(ctfconv_ring *ring, const void *data, size_t size)
{
    if (size > CTFCONV_RING_LARGEST_BLOB) {
        ring->refused++;
        return false;
    }
    size_t count = (size + 7) / 8;
    /* Being volatile keeps the loop from becoming a call of memcpy(). */
    volatile unsigned char *at =
        (unsigned char *)ctfconv_ring_begin_(ring, CTFCONV_RING_SMALL_BLOB, (uint32_t)size, count);
    for (size_t i = 0; at && i < 8 * count; i++)
        at[i] = i < size ? ((const unsigned char *)data)[i] : 0;
    return at;
}

/* Records where data is, and what would free it. Neither is ever followed. */
static inline bool ctfconv_ring_large_blob(ctfconv_ring *ring, const void *data, uint32_t size,
                                           void (*release)(void *))
{
    uint64_t *at = ctfconv_ring_begin_(ring, CTFCONV_RING_LARGE_BLOB, size, 2);
    if (!at)
        return false;
    at[0] = ctfconv_ring_address_(ring, (uintptr_t)data);
    at[1] = ctfconv_ring_address_(ring, (uintptr_t)release);
    return true;
}

/* Each page has one already. More help only where the clock's rate changes. */
static inline bool ctfconv_ring_time_stamp(ctfconv_ring *ring)
{
    uint64_t *at = ctfconv_ring_begin_(ring, CTFCONV_RING_TIME_STAMP, 0, 1), stamp[4];
    if (!at)
        return false;
    ctfconv_ring_put_stamp_(ring, stamp, ring->ticks);
    at[-1] |= stamp[0];
    at[0] = stamp[1];
    return true;
}

/* Takes the next bytes of a dump, and says whether it could. */
typedef bool (*ctfconv_ring_sink)(const void *bytes, size_t size, void *context);

/*
 * Gives `sink` each page in use, oldest first, and a last TimeStamp. The ring can go on afterwards,
 * but not meanwhile. False if `sink` was.
 */
static inline bool ctfconv_ring_dump(ctfconv_ring *ring, ctfconv_ring_sink sink, void *context)
{
    uint64_t *page = ring->overwritten_pages ? ring->page + ring->page_words : ring->first;
    volatile uint64_t *rest = ctfconv_ring_put_stamp_(ring, ring->next, ctfconv_ring_now_(ring));
    while (rest != ring->page + ring->page_words)
        *rest++ = CTFCONV_RING_END_OF_PAGE;
    bool is_written = true;
    for (bool is_last = false; is_written && !is_last; page += ring->page_words) {
        page = page == ring->end ? ring->first : page;
        is_last = page == ring->page;
        is_written = sink(page, 8 * ring->page_words, context);
    }
    *ring->next = CTFCONV_RING_END_OF_PAGE;
    return is_written;
}

/*
 * ascii_marker(ring, "format", ...) records a format's address and up to eight integers or
 * pointers, which are printed when the trace is read. `%s` takes constant strings of the program.
 */
#define ascii_marker(ring, ...) \
    __extension__({ \
        ctfconv_ring *ring_ = (ring); \
        _Pragma("GCC diagnostic push") CTFCONV_RING_ALLOW_CASTS_ const uint64_t words_[] = { \
            0 CTFCONV_RING_WORDS_(__VA_ARGS__)}; \
        _Pragma("GCC diagnostic pop")(void) sizeof ctfconv_ring_check_(__VA_ARGS__); \
        ctfconv_ring_format(ring_, "" CTFCONV_RING_FIRST_(__VA_ARGS__, ), words_ + 1, \
                            sizeof words_ / sizeof *words_ - 1); \
    })

/* On a 32-bit machine, the cast that is meant for integers is compiled for pointers too. */
#ifdef __cplusplus
#define CTFCONV_RING_ALLOW_CASTS_
#else
#define CTFCONV_RING_ALLOW_CASTS_ _Pragma("GCC diagnostic ignored \"-Wpointer-to-int-cast\"")
#endif

/* This has the compiler check the arguments against the format. It is never called. */
int ctfconv_ring_check_(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * A signed integer keeps its sign, and a pointer is moved as the format is. A float would be cut to
 * an integer, so it is made an error: an array of negative size.
 */
enum { CTFCONV_RING_INTEGER_CLASSES_ = 4, CTFCONV_RING_FLOAT_CLASS_ = 8 };
#define CTFCONV_RING_WORD_(x) \
    , ((void)sizeof(char[__builtin_classify_type(x) == CTFCONV_RING_FLOAT_CLASS_ ? -1 : 1]), \
       __builtin_classify_type(x) > CTFCONV_RING_INTEGER_CLASSES_ \
           ? ctfconv_ring_address_(ring_, (uintptr_t)(x)) \
           : (uint64_t)(x))

#define CTFCONV_RING_FIRST_(first, ...) first
#define CTFCONV_RING_TENTH_(a, b, c, d, e, f, g, h, i, tenth, ...) CTFCONV_RING_##tenth##_
#define CTFCONV_RING_WORDS_(...) \
    CTFCONV_RING_TENTH_(__VA_ARGS__, 8, 7, 6, 5, 4, 3, 2, 1, 0, )(__VA_ARGS__)
#define CTFCONV_RING_0_(format)
#define CTFCONV_RING_1_(format, x) CTFCONV_RING_WORD_(x)
#define CTFCONV_RING_2_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_1_(format, __VA_ARGS__)
#define CTFCONV_RING_3_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_2_(format, __VA_ARGS__)
#define CTFCONV_RING_4_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_3_(format, __VA_ARGS__)
#define CTFCONV_RING_5_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_4_(format, __VA_ARGS__)
#define CTFCONV_RING_6_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_5_(format, __VA_ARGS__)
#define CTFCONV_RING_7_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_6_(format, __VA_ARGS__)
#define CTFCONV_RING_8_(format, x, ...) CTFCONV_RING_WORD_(x) CTFCONV_RING_7_(format, __VA_ARGS__)

#endif
