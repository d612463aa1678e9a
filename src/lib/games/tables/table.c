#include "games/tables/table.h"

#include <assert.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "games/tables/octal_values.h"
#include "games/tables/subtraction_values.h"

/* Work is counted in steps of about one processor cycle, the same on every machine. */
static const uint64_t SEARCH_WORK = 8000000000;
static const uint64_t PROGRESS_WORK = 20000000;
static const uint64_t ALL_HEAPS = (uint64_t)INT64_MAX + 1;

enum { FIRST_STEP = 32, LONGEST_STEP = 512, LIMIT_PER_SEARCHED = 4, LONGEST_SCAN = 64 };

/* ---- An index by value ----
 *
 * It finds the last heap of a stretch that has a given value, for the winning move of a long range.
 * Heaps that it does not list yet are tried one by one. It is made afresh once that has cost as
 * much as making it does, so a few searches never pay for it and many share it. */

/* Zeroed, it is ready. It serves one table, whose values may grow in number between calls. */
struct value_index {
    size_t size;     /* how many heaps it lists */
    size_t bound;    /* their values are below it */
    uint32_t *first; /* the heaps of value v are heaps[first[v]] up to heaps[first[v + 1]] */
    uint32_t *heaps; /* ascending for each value; in the allocation of `first` */
    size_t scanned;  /* heaps tried one by one since it was made */
};

static void value_index_free(struct value_index *index) {
    free(index->first);
}

/* A counting sort. Without the memory for it, searches are only slower. */
static void make_index(struct value_index *index, const uint32_t *values, size_t size) {
    index->scanned = 0;
    size_t bound = 0;
    for (size_t heap = 0; heap < size; heap++)
        bound = MAX(bound, (size_t)values[heap] + 1);
    uint32_t *first = calloc(bound + 1 + size, sizeof *first);
    if (first == NULL)
        return;
    free(index->first);
    index->first = first;
    index->heaps = first + bound + 1;
    index->size = size;
    index->bound = bound;
    for (size_t heap = 0; heap < size; heap++)
        first[values[heap]]++;
    for (size_t value = 1; value <= bound; value++)
        first[value] += first[value - 1];
    for (size_t heap = size; heap-- > 0;)
        index->heaps[--first[values[heap]]] = (uint32_t)heap;
}

/* One more than the last listed heap below `end` that has the value, or 0. */
static size_t find_listed(const struct value_index *index, size_t end, uint32_t value) {
    if (value >= index->bound)
        return 0;
    size_t low = index->first[value];
    for (size_t high = index->first[value + 1]; low < high;) {
        size_t middle = (low + high) / 2;
        if (index->heaps[middle] < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low > index->first[value] ? (size_t)index->heaps[low - 1] + 1 : 0;
}

/* Looks among the heaps from `low` to *heap, which is below `size`. If one has the value, it sets
 * *heap to the last such and returns true. */
static bool value_index_find(struct value_index *index, const uint32_t *values, size_t size,
                             size_t low, size_t *heap, uint32_t value) {
    if (index->scanned >= size)
        make_index(index, values, size);
    const size_t unlisted = MAX(low, index->size);
    size_t end = *heap + 1;
    while (end > unlisted && values[end - 1] != value)
        end--;
    index->scanned += *heap + 1 - end;
    if (end <= unlisted)
        end = find_listed(index, end, value);
    if (end > low)
        *heap = end - 1;
    return end > low;
}

/* ---- The table ---- */

/* The values move to a larger array as they grow. Views may still point to the older ones. */
struct array {
    struct array *older;
    size_t capacity;
    uint32_t values[];
};

struct table {
    /* One of these two works out the values: */
    struct octal_values *octal;
    struct subtraction_values *subtraction;

    /* Written under the lock in this order, and read without it in the opposite order: */
    _Atomic(struct array *) array;
    struct period period; /* read only once `reciprocal` is set */
    _Atomic uint64_t reciprocal;
    _Atomic uint64_t covered;

    pthread_mutex_t lock;
    /* Under the lock: */
    size_t size;       /* how many values are worked out */
    size_t next_check; /* the size at which to look for a period again */
    uint64_t work;
    uint64_t search_work; /* after which the search for a period ends */
    uint64_t limit; /* the least heap that is out of reach; ALL_HEAPS while the search lasts */
    struct value_index index;
};

static struct table *create(spg_error *error) {
    struct table *table = malloc(sizeof *table);
    if (table == NULL)
        error_no_memory(error);
    else
        *table = (struct table){
            .lock = PTHREAD_MUTEX_INITIALIZER, .search_work = SEARCH_WORK, .limit = ALL_HEAPS};
    return table;
}

struct table *table_create_octal(const struct octal_code *code, spg_error *error) {
    struct table *table = create(error);
    if (table == NULL ||
        (table->octal = octal_values_create(code, OCTAL_VALUE_LIMIT, error)) == NULL) {
        table_free(table);
        return NULL;
    }
    if (code->unequal) { /* Guy and Smith's theorem does not cover it, so there is no search. */
        table->limit = TABLE_MAX_SIZE;
        table->next_check = SIZE_MAX;
    }
    return table;
}

struct table *table_create_subtraction(const struct take_range *ranges, size_t count,
                                       spg_error *error) {
    struct table *table = create(error);
    if (table == NULL ||
        (table->subtraction = subtraction_values_create(ranges, count, error)) == NULL) {
        table_free(table);
        return NULL;
    }
    return table;
}

void table_set_search_work(struct table *table, uint64_t work) {
    assert(table->size == 0);
    table->search_work = work;
}

void table_free(struct table *table) {
    if (table == NULL)
        return;
    for (struct array *array = table->array, *older; array != NULL; array = older) {
        older = array->older;
        free(array);
    }
    octal_values_free(table->octal);
    subtraction_values_free(table->subtraction);
    value_index_free(&table->index);
    free(table);
}

bool table_has_moves(const struct table *table, const struct take_range *ranges, size_t count) {
    return table->subtraction != NULL && subtraction_has_moves(table->subtraction, ranges, count);
}

size_t table_size(const struct table *table) {
    return table->size;
}

struct table_view table_view(const struct table *table) {
    struct table_view view = {.covered = table->covered};
    view.reciprocal = table->reciprocal;
    if (view.reciprocal != 0)
        view.period = table->period;
    const struct array *array = table->array;
    view.values = array != NULL ? array->values : NULL;
    return view;
}

static bool reserve(struct table *table, size_t size, spg_error *error) {
    struct array *older = table->array;
    if (older != NULL && size <= older->capacity)
        return true;
    size_t capacity = MIN(4 * size, TABLE_MAX_SIZE + BLOCK);
    struct array *array = malloc(sizeof *array + capacity * sizeof array->values[0]);
    if (array == NULL)
        return error_no_memory(error);
    *array = (struct array){.older = older, .capacity = capacity};
    if (older != NULL)
        memcpy(array->values, older->values, table->size * sizeof array->values[0]);
    table->array = array;
    return true;
}

static bool add_values(struct table *table, const struct table_growth *growth, spg_error *error) {
    size_t step = table->octal != NULL ? BLOCK : MIN(MAX(table->size, FIRST_STEP), LONGEST_STEP);
    if (!reserve(table, table->size + step, error))
        return false;
    uint32_t *values = table->array->values;
    bool added = table->octal != NULL
                     ? octal_values_add(table->octal, values + table->size, growth->kernel,
                                        growth->worker, &table->work, error)
                     : subtraction_values_add(table->subtraction, values, table->size + step,
                                              &table->work, error);
    table->size += added ? step : 0;
    return added;
}

/* The period that the first `size` values prove, if the moves that take `ignored` stones or more
 * are left out. */
static struct period find_period(const struct table *table, size_t size, uint64_t ignored) {
    const uint32_t *values = table->array->values;
    if (table->subtraction != NULL)
        return period_of_subtraction(values, size,
                                     subtraction_most_taken(table->subtraction, ignored));
    const struct octal_code *code = octal_values_code(table->octal);
    return code->unequal ? (struct period){0}
                         : period_of_octal(values, size, octal_most_taken(code));
}

/* A move too large for any table does not touch the heaps below it, so a period of the other moves
 * holds that far. */
static void check_period(struct table *table) {
    uint64_t holds_below = table->subtraction != NULL
                               ? subtraction_next_take(table->subtraction, TABLE_MAX_SIZE)
                               : ALL_HEAPS;
    struct period period = find_period(table, table->size, holds_below);
    table->next_check = table->size + table->size / 4;
    if (period.length == 0)
        return;
    table->period = period;
    table->reciprocal = UINT64_MAX / period.length;
    table->limit = MIN(table->limit, holds_below);
    table->covered = table->limit;
}

static bool grow(struct table *table, uint64_t heap, const struct table_growth *growth,
                 spg_error *error) {
    uint64_t reported = table->work;
    while (table->covered <= heap && heap < table->limit) {
        if (!add_values(table, growth, error))
            return false;
        table->covered = MIN(table->size, MIN(table->limit, TABLE_MAX_SIZE));
        bool search_ends = table->limit == ALL_HEAPS &&
                           (table->work >= table->search_work || table->size >= TABLE_MAX_SIZE);
        if (search_ends || table->size >= table->next_check)
            check_period(table);
        if (search_ends && table->reciprocal == 0)
            table->limit = MIN(LIMIT_PER_SEARCHED * table->size, TABLE_MAX_SIZE);
        if (table->work - reported < PROGRESS_WORK)
            continue;
        reported = table->work;
        uint64_t total = MIN(heap + 1, TABLE_MAX_SIZE);
        if (!progress_report(growth->progress, MIN(table->size, total), total))
            return error_set(error, SPG_CANCELLED, "cancelled");
    }
    return heap < table->limit ||
           error_set(error, SPG_BAD_INPUT,
                     "found a heap of %" PRIu64 ", expected at most %" PRIu64
                     ": this game's table of values can go no further, and no proven period does",
                     heap, table->limit - 1);
}

bool table_cover(struct table *table, uint64_t heap, const struct table_growth *growth,
                 struct table_view *view, spg_error *error) {
    assert(heap < ALL_HEAPS);
    bool covers = heap < table->covered;
    if (!covers) {
        pthread_mutex_lock(&table->lock);
        covers = grow(table, heap, growth, error);
        pthread_mutex_unlock(&table->lock);
    }
    *view = table_view(table);
    return covers;
}

/* The values that prove a period reach a whole move past its first round. So the heaps that a range
 * reaches can be moved down by whole periods until the table holds them all. */
uint64_t table_find_take(struct table *table, const struct table_view *view, uint64_t heap,
                         struct take_range range, uint32_t value) {
    const uint64_t most = MIN(range.most, heap);
    if (most < range.least + LONGEST_SCAN) {
        for (uint64_t take = range.least; take <= most; take++)
            if (table_value(view, heap - take) == value)
                return take;
        return 0;
    }
    pthread_mutex_lock(&table->lock);
    uint64_t high = heap - range.least;
    if (high >= table->size)
        high -= ((high - table->size) / table->period.length + 1) * table->period.length;
    assert(high >= most - range.least);
    size_t left = high;
    bool found = value_index_find(&table->index, table->array->values, table->size,
                                  high - (most - range.least), &left, value);
    pthread_mutex_unlock(&table->lock);
    return found ? range.least + (high - left) : 0;
}

/* A table stops growing soon after its period shows, so its own values prove all that more could.
 */
struct period table_period(struct table *table, uint64_t last) {
    assert(last < table->covered);
    pthread_mutex_lock(&table->lock);
    struct period period = find_period(table, MIN(last + 1, table->size), ALL_HEAPS);
    pthread_mutex_unlock(&table->lock);
    return period;
}
