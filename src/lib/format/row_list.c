/* NOLINTBEGIN(misc-no-recursion): with columns.c, within MAX_GROUP_DEPTH */
#include <string.h>

#include "format/row_block.h"

/* Rows are listed this many at a time, needed or not, so that the usual few take no branch. */
enum { ROWS_AT_ONCE = 16, LONG_RUN = 4 * ROWS_AT_ONCE };

/* A block that is being filled with the rows of one step. */
struct row_list {
    struct columns *columns;
    const struct step *step;
    struct row_block rows;
    uint32_t starts[COLUMN_CASES + ROWS_AT_ONCE];
    uint8_t parents[COLUMN_CASES + ROWS_AT_ONCE];
};

static void start_list(struct row_list *list, struct columns *columns,
                       const struct row_block *outer, const struct step *step) {
    list->columns = columns;
    list->step = step;
    list->rows.outer = outer;
}

static bool read_rows(struct row_list *list, struct places at, size_t count, size_t parent) {
    struct step_column *column = column_of(list->columns, list->step);
    struct row_block *rows = &list->rows;
    row_block_start(rows, rows->outer);
    rows->count = count;
    rows->at = at;
    rows->parents = at.listed != NULL && rows->outer->count > 1 ? list->parents : NULL;
    rows->only_parent = parent;
    rows->first_row = column->rows_so_far;
    column->rows_so_far += count;
    return count == 0 || read_row_block(list->columns, rows, list->step);
}

static bool read_listed(struct row_list *list, size_t offset, size_t count) {
    return read_rows(list, (struct places){list->starts, .offset = offset}, count, 0);
}

/* ---- Rows that have one width within each row of the outer block ---- */

/* The rows of one parent need no list. */
static bool read_long_run(struct row_list *list, size_t parent, size_t count, size_t width) {
    const size_t start = place_at(list->rows.outer->at, parent);
    const size_t most = MAX(MIN(COLUMN_TOKENS / MAX(width, 1), COLUMN_CASES), 1);
    for (size_t done = 0; done < count; done += most)
        if (!read_rows(list, (struct places){NULL, width, start + done * width},
                       MIN(count - done, most), parent))
            return false;
    return true;
}

/* `widths` is NULL if all rows have `width`. */
static ALWAYS_INLINE bool list_runs(struct row_list *list, const int64_t *counts,
                                    const int64_t *widths, size_t width) {
    const struct places at = list->rows.outer->at;
    const size_t parents = list->rows.outer->count;
    size_t listed = 0;
    for (size_t parent = 0; parent < parents; parent++) {
        const size_t count = (size_t)counts[parent];
        width = widths != NULL ? (size_t)widths[parent] : width;
        const bool is_long = count > LONG_RUN || parents == 1;
        if (UNLIKELY(is_long || listed + count > COLUMN_CASES)) {
            if (!read_listed(list, at.offset, listed) ||
                (is_long && !read_long_run(list, parent, count, width)))
                return false;
            listed = 0;
            if (is_long)
                continue;
        }
        uint32_t start = (uint32_t)(place_at(at, parent) - at.offset);
        size_t done = 0;
        do {
            for (uint32_t i = 0; i < ROWS_AT_ONCE; i++)
                list->starts[listed + done + i] = start + i * (uint32_t)width;
            memset(list->parents + listed + done, (int)parent, ROWS_AT_ONCE);
            start += ROWS_AT_ONCE * (uint32_t)width;
        } while (UNLIKELY((done += ROWS_AT_ONCE) < count));
        listed += count;
    }
    return read_listed(list, at.offset, listed);
}

bool list_table_rows(struct columns *columns, const struct row_block *block,
                     const struct step *step) {
    struct row_list list;
    start_list(&list, columns, block, step);
    return list_runs(&list, column_of(columns, step)->values, NULL, item_of_step(step).width);
}

/* Returns whether such rows are to be listed. */
static bool note_empty_rows(struct columns *columns) {
    columns->line_ends = NULL;
    return columns->request.indexes_empty_rows;
}

/* For a group such as `{a[m]}*n`, in whose rows no count reads the row itself. */
static bool list_like_rows(struct row_list *list, size_t *ends) {
    struct columns *columns = list->columns;
    const struct format *format = columns->request.format;
    const struct row_block *block = list->rows.outer;
    struct step_column *column = column_of(columns, list->step);
    const size_t count = block->count;
    uint64_t widths[COLUMN_CASES] = {0}; /* where there is no row, a count may be anything */
    for (const struct step *step = list->step + 1; step->kind != STEP_END;
         step = step_after(format, step)) {
        const uint64_t width = item_of_step(step).width;
        const int64_t *counts = step_has_count(step)
                                    ? row_counts(columns, block, &step->count, column->size_room)
                                    : NULL;
        for (size_t i = 0; i < count; i++)
            widths[i] += counts != NULL ? width * (uint64_t)counts[i] : 1;
    }
    for (size_t i = 0; i < count; i++) {
        const int64_t rows = column->values[i];
        const bool skips = UNLIKELY(widths[i] == 0) && rows > 0 && !note_empty_rows(columns);
        column->value_room[i] = skips ? 0 : rows;
        ends[i] = place_at(block->at, i) + widths[i] * (uint64_t)rows;
    }
    return list_runs(list, column->value_room, (const int64_t *)widths, 0);
}

/* ---- Rows that each have a length of their own ---- */

/* In place of a row's length. */
static const size_t END_OF_GROUP = SIZE_MAX;
static const size_t BAD_ROW = SIZE_MAX - 1;

/* For a row whose length no hop gives. */
static size_t walk_row(const struct row_list *list, size_t parent, size_t at) {
    struct columns *columns = list->columns;
    const struct row_block *outer = list->rows.outer;
    struct walker *walker = &columns->walker;
    field_set known = field_bit(walker->format->count_field);
    for (const struct row_block *block = outer; block != NULL; block = block->outer)
        known |= block->fields;
    row_load(columns, outer, known & walker->format->counts, parent, walker->values);
    walker_start_row(walker, list->step, at);
    struct item item;
    do {
        if (walker_next(walker, &columns->source, &item) != WALK_ITEM)
            return BAD_ROW;
    } while (walker->depth > 1 || (walker->depth == 1 && !walker_is_between_rows(walker)));
    const bool is_row = walker->depth == 1 && (walker->at > at || note_empty_rows(columns));
    return is_row ? walker->at - at : END_OF_GROUP;
}

static ALWAYS_INLINE bool list_ragged_rows(enum hop_kind kind, struct row_list *list,
                                           size_t *ends) {
    const struct row_block *block = list->rows.outer;
    struct step_column *column = column_of(list->columns, list->step);
    const struct case_length rule = column->row;
    const struct window source = list->columns->source;
    size_t offset = place_at(block->at, 0);
    size_t listed = 0;
    for (size_t parent = 0; parent < block->count; parent++) {
        const size_t most = rule.may_close ? SIZE_MAX : (size_t)column->values[parent];
        size_t at = place_at(block->at, parent);
        size_t rows = 0;
        for (; rows < most; rows++) {
            size_t length =
                kind != HOP_ANY || rule.is_known ? hop_length(kind, &rule, source, at) : 0;
            if (UNLIKELY(length == 0) && (length = walk_row(list, parent, at)) >= BAD_ROW) {
                if (length == BAD_ROW)
                    return false;
                break;
            }
            if (UNLIKELY(listed == COLUMN_CASES || at + length - offset > COLUMN_TOKENS)) {
                if (!read_listed(list, offset, listed))
                    return false;
                offset = at;
                listed = 0;
            }
            list->starts[listed] = (uint32_t)(at - offset);
            list->parents[listed++] = (uint8_t)parent;
            at += length;
        }
        column->value_room[parent] = (int64_t)rows;
        ends[parent] = at;
    }
    return read_listed(list, offset, listed);
}

bool list_group_rows(struct columns *columns, struct row_block *block, const struct step *group) {
    struct step_column *column = column_of(columns, group);
    const enum hop_kind kind =
        column->row.is_known ? hop_kind_of(&column->row, columns->source.type) : HOP_ANY;
    struct row_list list;
    size_t ends[COLUMN_CASES];
    start_list(&list, columns, block, group);
    if (!(column->row.is_like_latest ? list_like_rows(&list, ends)
                                     : WITH_CONSTANT_HOP(list_ragged_rows, kind, &list, ends)))
        return false;
    column->values = column->value_room;
    for (size_t i = 0; i < block->count; i++)
        column->end_room[i] = (uint32_t)(ends[i] - ends[0]);
    block->at = (struct places){column->end_room, .offset = ends[0]};
    return true;
}

/* NOLINTEND(misc-no-recursion) */
