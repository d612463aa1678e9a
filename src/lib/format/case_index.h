/* Where the values of each field stand among the tokens of one or more cases, for games and limits
 * that look them up.
 *
 * Each group, table, array and single value has a list, which is known by its step. The list has a
 * run for each row of the group around it, or for each case if there is no such group. The rows of
 * a group are numbered through all the cases, from 0, so its own runs are of those numbers. All
 * other runs are of tokens. The index holds no values, so tokens may be changed in place. */
#pragma once

#include "base/buffer.h"
#include "format/walker.h"

struct index_run {
    size_t start;
    size_t count; /* of rows or elements */
};

/* Zeroed, it is ready. It may be used for one case after another. */
struct case_index {
    const struct format *format;
    struct window window;

    /* The rest is private. Empty runs at the end of a list are left out. */
    field_set wanted;
    struct buffer lists[MAX_STEPS];
    uint64_t rows_at_start[MAX_GROUP_DEPTH]; /* the walker's `rows_left` in each open group */
};

/* Starts an index of the `wanted` fields. The window must not be of spans. */
void case_index_start(struct case_index *index, const struct format *format,
                      const struct window *window, field_set wanted);

/* Adds the item that the walker has just handed out. It fails only for lack of memory. */
bool case_index_add(struct case_index *index, const struct walker *walker, const struct item *item,
                    spg_error *error);

/* The runs of a list for `count` rows from `first` on, to be filled in. Those that are new are
 * zeroed. It fails only for lack of memory. */
struct index_run *case_index_extend(struct case_index *index, unsigned list, size_t first,
                                    size_t count, spg_error *error);

/* Indexes every field of a whole case that fits the format. */
bool case_index_read(struct case_index *index, const struct format *format,
                     const struct tokens *tokens, spg_error *error);

void case_index_free(struct case_index *index);

static inline size_t case_index_run_count(const struct case_index *index, unsigned list) {
    return index->lists[list].size / sizeof(struct index_run);
}

static inline const struct index_run *case_index_runs(const struct case_index *index,
                                                      unsigned list) {
    return (const struct index_run *)(const void *)index->lists[list].data;
}

static inline struct index_run case_index_run(const struct case_index *index, unsigned list,
                                              size_t row) {
    return row < case_index_run_count(index, list) ? case_index_runs(index, list)[row]
                                                   : (struct index_run){0};
}

/* From one position of a list's run to the next. */
static inline size_t case_index_stride(const struct case_index *index, unsigned list) {
    return MAX(index->format->steps[list].width, 1);
}
