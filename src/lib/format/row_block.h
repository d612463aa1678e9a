/* What the files behind columns.h share. columns.c takes a block through its steps, row_list.c
 * makes blocks of the rows inside it, and row_values.c works out its counts and limits. */
#pragma once

#include "format/columns.h"

/* Up to COLUMN_CASES rows of one array, table or group, in the order of the input. The outermost
 * block has a case for each row, and that of a choice has the rows that selected it. */
struct row_block {
    size_t count;
    struct places at; /* the next token of each */
    size_t first_row; /* among all the rows of its group, as a case's index numbers them */
    bool is_choice;

    const struct row_block *outer; /* or NULL */
    const uint8_t *parents;        /* the row of `outer` that holds each; NULL if one holds all */
    size_t only_parent;

    field_set fields; /* those that have been read into `values` */
    const int64_t *values[MAX_FIELDS];
};

static inline void row_block_start(struct row_block *block, const struct row_block *outer) {
    block->count = block->first_row = block->only_parent = 0;
    block->is_choice = false;
    block->outer = outer;
    block->parents = NULL;
    block->fields = 0;
}

static inline struct step_column *column_of(const struct columns *columns,
                                            const struct step *step) {
    return &columns->steps[step - columns->request.format->steps];
}

/* ---- columns.c ---- */

/* Takes a block of the rows of `step` through all that such a row holds. */
bool read_row_block(struct columns *columns, struct row_block *rows, const struct step *step);

/* ---- row_list.c. Each calls read_row_block for all the rows that `step` has in the block. ---- */

/* For an array or a table, whose column has the counts. */
bool list_table_rows(struct columns *columns, const struct row_block *block,
                     const struct step *step);

/* For any other group. It moves the block past the rows, and leaves in the group's column how many
 * of them it has listed. */
bool list_group_rows(struct columns *columns, struct row_block *block, const struct step *group);

/* ---- row_values.c ---- */

/* Gives `values` what those fields are for one row. */
void row_load(const struct columns *columns, const struct row_block *block, field_set fields,
              size_t row, int64_t *values);

/* A count for each row. The result may lie in `room`. */
const int64_t *row_counts(const struct columns *columns, const struct row_block *block,
                          const struct expression *count, int64_t *room);

/* Checks the constant or the simple limits of the step whose `values` have just been read. */
bool rows_keep_limits(const struct columns *columns, const struct row_block *block,
                      const struct step *step, const int64_t *values);

/* Whether the step's only simple limits are comparisons with plain numbers, and all these tokens
 * keep them. */
bool tokens_keep_limits(const struct columns *columns, const struct step *step, size_t first,
                        size_t end);
