#include "gen/key_set.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "gen/random.h"

enum { LEAST_CAPACITY = 64, KEPT_CAPACITY = 1024 };

/* The slot that has the key, or else the empty one where it belongs. */
static uint64_t *slot_of(const struct key_set *set, uint64_t key) {
    size_t at = random_mix(key) & (set->capacity - 1);
    while (set->slots[at] != 0 && set->slots[at] != key)
        at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

bool key_set_reserve(struct key_set *set, size_t extra, spg_error *error) {
    struct key_set grown = {.capacity = MAX(set->capacity, LEAST_CAPACITY), .count = set->count};
    while (grown.capacity / 2 < set->count + extra)
        grown.capacity *= 2;
    if (grown.capacity == set->capacity)
        return true;
    grown.slots = allocate_zeroed(grown.capacity, sizeof *grown.slots, error);
    if (grown.slots == NULL)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i] != 0)
            *slot_of(&grown, set->slots[i]) = set->slots[i];
    free(set->slots);
    *set = grown;
    return true;
}

bool key_set_add(struct key_set *set, uint64_t key) {
    assert(key != 0 && set->count < set->capacity / 2 + 1);
    uint64_t *slot = slot_of(set, key);
    bool is_new = *slot == 0;
    *slot = key;
    set->count += is_new;
    return is_new;
}

bool key_set_has(const struct key_set *set, uint64_t key) {
    return set->count > 0 && *slot_of(set, key) != 0;
}

/* A large table is given back, so that one large case does not slow the small ones after it. */
void key_set_clear(struct key_set *set) {
    if (set->capacity > KEPT_CAPACITY)
        key_set_free(set);
    else if (set->count > 0)
        memset(set->slots, 0, set->capacity * sizeof *set->slots);
    set->count = 0;
}

void key_set_free(struct key_set *set) {
    free(set->slots);
    *set = (struct key_set){0};
}

uint64_t key_of_bytes(uint64_t start, const char *bytes, size_t size) {
    uint64_t key = random_mix(start + 1);
    for (size_t i = 0; i < size; i++)
        key = random_mix(key + (uint8_t)bytes[i]);
    return key | 1;
}
