#include "base/arena.h"

#include <string.h>

#include "base/region.h"

enum { ALIGNMENT = 16, SMALLEST_BLOCK = 1 << 14 };

/* It stands at the start of its own region. */
struct arena_block {
    struct region region;
    struct arena_block *older;
    _Alignas(ALIGNMENT) char bytes[];
};

/* Each block is at least twice the one before, so the newest is the largest. */
static bool add_block(struct arena *arena, size_t size, spg_error *error) {
    struct region region = {0};
    size = MAX(size, MAX(2 * arena->capacity, SMALLEST_BLOCK));
    struct arena_block *block = region_reserve(&region, sizeof *block + size, error);
    if (block == NULL)
        return false;
    block->region = region;
    block->older = arena->block;
    *arena = (struct arena){.block = block, .capacity = region.capacity - sizeof *block};
    return true;
}

void *arena_reserve(struct arena *arena, size_t count, size_t size, spg_error *error) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
        error_no_memory(error);
        return NULL;
    }
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    bool fits = arena->block != NULL && bytes <= arena->capacity - arena->used;
    if (!fits && !add_block(arena, bytes, error))
        return NULL;
    arena->used += bytes;
    return arena->block->bytes + arena->used - bytes;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size, spg_error *error) {
    void *room = arena_reserve(arena, count, size, error);
    return room != NULL ? memset(room, 0, count * size) : NULL;
}

void *arena_copy(struct arena *arena, const void *data, size_t size, spg_error *error) {
    char *copy = arena_reserve(arena, size + 1, 1, error);
    if (copy == NULL)
        return NULL;
    if (size > 0)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

static void free_blocks(struct arena_block *block) {
    while (block != NULL) {
        struct region region = block->region;
        block = block->older;
        region_free(&region);
    }
}

void arena_reset(struct arena *arena) {
    arena->used = 0;
    if (arena->block != NULL && arena->block->older != NULL) {
        free_blocks(arena->block->older);
        arena->block->older = NULL;
    }
}

void arena_free(struct arena *arena) {
    free_blocks(arena->block);
    *arena = (struct arena){0};
}
