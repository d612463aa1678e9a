#include "games/rules/memo.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "games/rules/failure.h"

enum {
    FIRST_SLOTS = 256,
    UNIT = sizeof(struct memo_entry),
    PAGE_UNITS = 1 << MEMO_PAGE_BITS,
    PAGE_BYTES = PAGE_UNITS * UNIT,
    TABLE_SHARE = MEMO_LEAST_SIZE - UNIT, /* the table has at most four slots for each entry */
};

static const uint64_t USUAL_LIMIT = 1024 * MIB;
static const uint64_t HIGHEST_LIMIT = (uint64_t)UNIT << 32; /* that a slot can point into */

static bool count_memory(struct memo *memo, size_t size, spg_error *error) {
    if (UNLIKELY(size > memo->limit - memo->used))
        return refuse_memory(memo->limit, error);
    memo->used += size;
    return true;
}

bool memo_count_memory(struct memo *memo, size_t size, spg_error *error) {
    pthread_mutex_lock(&memo->lock);
    const bool fits = count_memory(memo, size, error);
    pthread_mutex_unlock(&memo->lock);
    return fits;
}

/* ---- The table ---- */

static void empty_table(struct memo_table *table, size_t slots) {
    table->mask = slots - 1;
    memset((char *)table + offsetof(struct memo_table, slots), 0, slots * sizeof *table->slots);
}

/* `region` is that of the table before, or empty. It is reused if it is large enough. */
static struct memo_table *make_table(struct region region, size_t slots, spg_error *error) {
    struct memo_table *table =
        region_reserve(&region, sizeof *table + slots * sizeof *table->slots, error);
    if (table == NULL)
        return NULL;
    table->region = region;
    table->outgrown = NULL;
    empty_table(table, slots);
    return table;
}

static size_t units_for(uint64_t head) {
    const size_t length = head & ENTRY_IS_LONG ? head >> ENTRY_FLAG_BITS : 0;
    return 1 + (length * sizeof(uint64_t) + UNIT - 1) / UNIT;
}

static uint32_t slot_bits(const struct memo *memo, uint64_t hash, size_t page, size_t unit) {
    return memo_tag(memo, hash) | (uint32_t)(page << MEMO_PAGE_BITS | unit);
}

/* The first unit of a page stays empty, so that no slot of an entry is 0. */
static void enter_page(const struct memo *memo, size_t page, struct memo_table *table) {
    enum { AT_ONCE = 64 }; /* entries whose slots are fetched together */
    for (size_t unit = 1; unit < memo->pages[page].used;) {
        size_t slots[AT_ONCE];
        uint32_t bits[AT_ONCE];
        size_t count = 0;
        for (; count < AT_ONCE && unit < memo->pages[page].used; count++) {
            const struct memo_entry *entry = memo_entry_at(memo, page, unit);
            uint64_t room = 0;
            const uint64_t hash = key_hash(memo_entry_key(entry, &room));
            slots[count] = hash & table->mask;
            bits[count] = slot_bits(memo, hash, page, unit);
            __builtin_prefetch(&table->slots[slots[count]], 1);
            unit += units_for(entry->head);
        }
        for (size_t i = 0; i < count; i++) {
            size_t slot = slots[i];
            while (atomic_load_explicit(&table->slots[slot], memory_order_relaxed) != 0)
                slot = (slot + 1) & table->mask;
            atomic_store_explicit(&table->slots[slot], bits[i], memory_order_relaxed);
        }
    }
}

/* The new table is filled from the pages, so an unshared memo never holds two. If that fails for
 * lack of memory it has none, and can only be freed. */
static bool grow_table(struct memo *memo, spg_error *error) {
    struct memo_table *old = memo->table;
    assert(old != NULL);
    struct memo_table *kept = memo->use == MEMO_SHARED ? old : NULL;
    struct memo_table *table =
        make_table(kept != NULL ? (struct region){0} : old->region, 2 * (old->mask + 1), error);
    if (table == NULL) {
        memo->table = kept;
        return false;
    }
    table->outgrown = kept;
    for (size_t page = 0; page <= memo->last_page; page++)
        enter_page(memo, page, table);
    memo->table = table;
    return true;
}

/* ---- The entries ---- */

/* A page that is left counts in full, so the limit bounds the number of pages. An entry that is
 * longer than a page gets a longer one to itself. */
static bool turn_page(struct memo *memo, size_t units, spg_error *error) {
    const size_t used = memo->pages[memo->last_page].used;
    if (!count_memory(memo, (PAGE_UNITS + 1 - MIN(used, PAGE_UNITS)) * UNIT, error))
        return false;
    struct memo_page *page = &memo->pages[memo->last_page + 1];
    if (region_reserve(&page->region, MAX(PAGE_BYTES - 1, (1 + units) * UNIT), error) == NULL)
        return false;
    page->used = 1;
    memo->last_page++;
    return true;
}

struct memo_entry *memo_insert(struct memo *memo, struct key key, uint64_t hash, size_t slot,
                               int64_t value, spg_error *error) {
    const uint64_t head = memo_head_of(key);
    const size_t units = units_for(head);
    if (!count_memory(memo, units * UNIT + TABLE_SHARE, error) ||
        (UNLIKELY(memo->pages[memo->last_page].used + units >= PAGE_UNITS) &&
         !turn_page(memo, units, error)))
        return NULL;
    struct memo_page *page = &memo->pages[memo->last_page];
    struct memo_entry *entry = memo_entry_at(memo, memo->last_page, page->used);
    *entry = (struct memo_entry){value, head};
    for (size_t i = 0; units > 1 && i < key.length; i++)
        entry->words[i] = key.words[i];
    struct memo_table *table = atomic_load_explicit(&memo->table, memory_order_relaxed);
    atomic_store_explicit(&table->slots[slot], slot_bits(memo, hash, memo->last_page, page->used),
                          memory_order_release);
    page->used += units;
    memo->count++;
    return 2 * memo->count <= table->mask || grow_table(memo, error) ? entry : NULL;
}

bool memo_add(struct memo *memo, struct key key, int64_t value, spg_error *error) {
    const uint64_t hash = key_hash(key);
    size_t slot = 0;
    pthread_mutex_lock(&memo->lock);
    const bool added = memo_probe(memo, key, hash, &slot) != NULL ||
                       memo_insert(memo, key, hash, slot, value, error) != NULL;
    pthread_mutex_unlock(&memo->lock);
    return added;
}

/* ---- The whole ---- */

static size_t most_pages(const struct memo *memo) {
    return (memo->limit + PAGE_BYTES - 1) / PAGE_BYTES;
}

uint64_t memo_limit_of(uint64_t max_memory) {
    return max_memory != 0 ? MIN(max_memory, HIGHEST_LIMIT) : USUAL_LIMIT;
}

bool memo_init(struct memo *memo, uint64_t max_memory, enum memo_use use, spg_error *error) {
    *memo = (struct memo){.limit = memo_limit_of(max_memory),
                          .use = use,
                          .place_mask = PAGE_UNITS - 1,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    while (memo->place_mask >> MEMO_PAGE_BITS < most_pages(memo) - 1)
        memo->place_mask = 2 * memo->place_mask + 1;
    memo->pages = allocate_zeroed(most_pages(memo), sizeof *memo->pages, error);
    if (memo->pages == NULL)
        return false;
    /* Most searches are small, so the first page is no huge page: it costs only what is touched. */
    memo->pages[0] = (struct memo_page){{malloc(PAGE_BYTES), PAGE_BYTES}, .used = 1};
    if (memo->pages[0].region.data == NULL)
        return error_no_memory(error);
    memo->table = make_table((struct region){0}, FIRST_SLOTS, error);
    return memo->table != NULL;
}

/* The next search may well be like the last, so the table keeps the size that that one needed. */
void memo_clear(struct memo *memo) {
    if (memo->used == 0)
        return;
    size_t slots = FIRST_SLOTS;
    while (slots <= 2 * memo->count)
        slots *= 2;
    empty_table(memo->table, slots);
    memo->pages[0].used = 1;
    memo->last_page = memo->count = memo->used = 0;
}

void memo_free(struct memo *memo) {
    if (memo->pages == NULL)
        return;
    for (size_t page = 0; page < most_pages(memo); page++)
        region_free(&memo->pages[page].region);
    free(memo->pages);
    for (struct memo_table *table = memo->table; table != NULL;) {
        struct region region = table->region;
        table = table->outgrown;
        region_free(&region);
    }
    pthread_mutex_destroy(&memo->lock);
}
