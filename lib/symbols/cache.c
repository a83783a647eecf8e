/* The part of the cache that takes the lock. */
#include "lib/symbols/cache.h"

/* Past this, an address that means nothing isn't remembered: damage has no end of those. */
enum { MOST_ANSWERS = 1 << 16 };

static void free_cache(void *data)
{
    symbols_cache *cache = data;
    g_hash_table_unref(cache->answers);
    ctfconv_arena_free(cache->arena);
    pthread_mutex_destroy(&cache->lock);
    g_free(cache);
}

static guint hash_address(const void *address)
{
    return (guint)symbols_hash(*(const uint64_t *)address, 32);
}

symbols_cache *symbols_cache_new(ctfconv_arena *parent, symbols_resolver resolve, void *owner)
{
    symbols_cache *cache = g_new0(symbols_cache, 1);
    cache->resolve = resolve;
    cache->owner = owner;
    pthread_mutex_init(&cache->lock, NULL);
    cache->arena = ctfconv_arena_new();
    cache->answers = g_hash_table_new(hash_address, g_int64_equal);
    return ctfconv_arena_adopt(parent, cache, free_cache);
}

const void *symbols_cache_find_locked(symbols_cache *cache, uint64_t address)
{
    pthread_mutex_lock(&cache->lock);
    symbols_answer *answer = g_hash_table_lookup(cache->answers, &address);
    const void *value =
        answer ? answer->value : cache->resolve(cache->owner, cache->arena, address);
    if (!answer && (value || g_hash_table_size(cache->answers) < MOST_ANSWERS)) {
        answer = ctfconv_arena_new0(cache->arena, symbols_answer, 1);
        *answer = (symbols_answer){address, value};
        g_hash_table_add(cache->answers, answer);
    }
    __atomic_store_n(&cache->recent[symbols_hash(address, SYMBOLS_RECENT_BITS)], answer,
                     __ATOMIC_RELEASE);
    pthread_mutex_unlock(&cache->lock);
    return value;
}
