#include "format/case_index.h"

#include <string.h>

void case_index_start(struct case_index *index, const struct format *format,
                      const struct window *window, field_set wanted) {
    assert(window->type != TOKENS_SPANS);
    index->format = format;
    index->window = *window;
    index->wanted = wanted;
    for (unsigned step = 0; step < format->step_count; step++)
        index->lists[step].size = 0;
}

/* The run for a row, which is the list's last or comes after it. A new run starts where the one
 * before it ends. */
static ALWAYS_INLINE struct index_run *last_run(struct buffer *list, size_t row, spg_error *error) {
    const size_t known = list->size / sizeof(struct index_run);
    if (row >= known) {
        if (buffer_reserve(list, (row + 1 - known) * sizeof(struct index_run), error) == NULL)
            return NULL;
        struct index_run *runs = (void *)list->data;
        const size_t start = known > 0 ? runs[known - 1].start + runs[known - 1].count : 0;
        for (size_t added = known; added <= row; added++)
            runs[added] = (struct index_run){start, 0};
        list->size = (row + 1) * sizeof *runs;
    }
    return (struct index_run *)(void *)list->data + row;
}

bool case_index_add(struct case_index *index, const struct walker *walker, const struct item *item,
                    spg_error *error) {
    if (item->kind == ITEM_GROUP)
        index->rows_at_start[walker->depth - 1] = walker->groups[walker->depth - 1].rows_left;
    if (item->kind >= ITEM_GROUP || (item->step->holds & index->wanted) == 0)
        return true;
    const size_t present = item_present(item, &index->window);
    if (present == 0)
        return true;
    size_t row = 0;
    for (unsigned depth = 0; depth < walker->depth; depth++) {
        const struct open_group *group = &walker->groups[depth];
        struct index_run *rows = last_run(&index->lists[group->step->list], row, error);
        if (rows == NULL)
            return false;
        rows->count = index->rows_at_start[depth] - group->rows_left;
        row = rows->start + rows->count - 1;
    }
    struct index_run *run = last_run(&index->lists[item->step->list], row, error);
    if (run != NULL)
        *run = (struct index_run){item->start, present == item_length(item)
                                                   ? item->rows
                                                   : (present + item->width - 1) / item->width};
    return run != NULL;
}

struct index_run *case_index_extend(struct case_index *index, unsigned list, size_t first,
                                    size_t count, spg_error *error) {
    struct buffer *runs = &index->lists[list];
    const size_t size = (first + count) * sizeof(struct index_run);
    if (size > runs->size) {
        char *added = buffer_reserve(runs, size - runs->size, error);
        if (added == NULL)
            return NULL;
        memset(added, 0, size - runs->size);
        runs->size = size;
    }
    return (struct index_run *)(void *)runs->data + first;
}

bool case_index_read(struct case_index *index, const struct format *format,
                     const struct tokens *tokens, spg_error *error) {
    const struct window window = window_of(tokens);
    struct walker walker;
    struct item item;
    case_index_start(index, format, &window, ~(field_set)0);
    walker_init(&walker, format, tokens->case_count);
    walker.skips_empty_rows = true;
    while (walker_next(&walker, &window, &item) == WALK_ITEM)
        if (!case_index_add(index, &walker, &item, error))
            return false;
    return true;
}

void case_index_free(struct case_index *index) {
    for (unsigned step = 0; step < MAX_STEPS; step++)
        buffer_free(&index->lists[step]);
}
