/* Remembers what was worked out for an address. Any thread may ask, mostly without a lock. */
#ifndef SYMBOLS_CACHE_H
#define SYMBOLS_CACHE_H

#include <ctfconv/arena.h>
#include <pthread.h>
#include <stdint.h>

enum { SYMBOLS_RECENT_BITS = 12 };

/* Calls never overlap. The result, which may be NULL, can live in `arena`. */
typedef const void *(*symbols_resolver)(void *owner, ctfconv_arena *arena, uint64_t address);

typedef struct {
    uint64_t address;
    const void *value;
} symbols_answer;

typedef struct {
    const symbols_answer *recent[1 << SYMBOLS_RECENT_BITS];
    symbols_resolver resolve;
    void *owner;
    pthread_mutex_t lock;
    ctfconv_arena *arena;
    GHashTable *answers;
} symbols_cache;

/* It lives as long as `parent`. */
symbols_cache *symbols_cache_new(ctfconv_arena *parent, symbols_resolver resolve, void *owner);

static inline size_t symbols_hash(uint64_t address, unsigned bits)
{
    return (size_t)(address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - bits));
}

const void *symbols_cache_find_locked(symbols_cache *cache, uint64_t address);

static inline const void *symbols_cache_find(symbols_cache *cache, uint64_t address)
{
    const symbols_answer *answer = __atomic_load_n(
        &cache->recent[symbols_hash(address, SYMBOLS_RECENT_BITS)], __ATOMIC_ACQUIRE);
    return G_LIKELY(answer && answer->address == address)
               ? answer->value
               : symbols_cache_find_locked(cache, address);
}

#endif
