#include "games/tables/cache.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    SLOT_BITS = 8,
    MOST_KEPT = 1 << 22, /* values and ranges in one thread's tables, beside the last one found */
};

/* One thread's tables, by the hash of their moves. Only `owner` and `next` are read by others. */
struct recent {
    pthread_t owner;
    struct recent *next;
    size_t kept; /* what the tables weigh, without the one in the slot `last` */
    size_t last;
    struct {
        struct table *table;
        size_t range_count;
    } slots[1 << SLOT_BITS];
};

struct table_cache {
    _Atomic(struct recent *) threads;
};

struct table_cache *table_cache_create(spg_error *error) {
    return allocate_zeroed(1, sizeof(struct table_cache), error);
}

/* Frees every table but that in the slot `last`. */
static void free_others(struct recent *recent) {
    for (size_t slot = 0; slot < COUNT_OF(recent->slots); slot++)
        if (slot != recent->last) {
            table_free(recent->slots[slot].table);
            recent->slots[slot].table = NULL;
        }
    recent->kept = 0;
}

void table_cache_free(struct table_cache *cache) {
    if (cache == NULL)
        return;
    for (struct recent *recent = cache->threads, *next; recent != NULL; recent = next) {
        next = recent->next;
        free_others(recent);
        table_free(recent->slots[recent->last].table);
        free(recent);
    }
    free(cache);
}

static struct recent *own_tables(struct table_cache *cache, spg_error *error) {
    pthread_t self = pthread_self();
    for (struct recent *recent = cache->threads; recent != NULL; recent = recent->next)
        if (pthread_equal(recent->owner, self))
            return recent;
    struct recent *recent = allocate_zeroed(1, sizeof *recent, error);
    if (recent == NULL)
        return NULL;
    recent->owner = self;
    while (!atomic_compare_exchange_weak(&cache->threads, &recent->next, recent))
        continue;
    return recent;
}

static size_t slot_of(const struct take_range *ranges, size_t count) {
    const uint64_t odd = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = ((hash + ranges[i].least) * odd + ranges[i].most) * odd;
    return (size_t)(hash >> (64 - SLOT_BITS));
}

static size_t weight(const struct recent *recent, size_t slot) {
    struct table *table = recent->slots[slot].table;
    return table == NULL ? 0 : table_size(table) + recent->slots[slot].range_count;
}

struct table *table_cache_find(struct table_cache *cache, const struct take_range *ranges,
                               size_t count, spg_error *error) {
    struct recent *recent = own_tables(cache, error);
    if (recent == NULL)
        return NULL;
    size_t slot = slot_of(ranges, count);
    recent->kept += weight(recent, recent->last);
    recent->kept -= weight(recent, slot);
    recent->last = slot;
    if (recent->kept > MOST_KEPT)
        free_others(recent);
    struct table *table = recent->slots[slot].table;
    if (table != NULL && table_has_moves(table, ranges, count))
        return table;
    table_free(table);
    recent->slots[slot].range_count = count;
    return recent->slots[slot].table = table_create_subtraction(ranges, count, error);
}
