/* The heaps of many cases, or of many verdicts. */
#pragma once

#include "format/case_index.h"

/* The lists stand in order among the `numbers`, of which the first has the index `first`. Zeroed,
 * all the lists are empty. */
struct heap_lists {
    const int64_t *numbers;
    size_t first;
    const struct index_run *runs; /* or NULL, if they lie end to end with `width` heaps each */
    size_t width;
};

static inline spg_values heap_list(struct heap_lists lists, size_t i) {
    if (lists.runs != NULL)
        return (spg_values){lists.numbers + (lists.runs[i].start - lists.first),
                            lists.runs[i].count};
    return (spg_values){lists.width > 0 ? lists.numbers + i * lists.width : NULL, lists.width};
}

/* Without the first `count`. */
static inline struct heap_lists heap_lists_after(struct heap_lists lists, size_t count) {
    if (lists.runs != NULL)
        lists.runs += count;
    else
        lists.numbers = heap_list(lists, count).at;
    return lists;
}
