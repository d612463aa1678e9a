/* The fast way through cases that the framer has passed, and whose counts are therefore right.
 *
 * It takes many cases through the format together, so that each step is one loop over all of them,
 * and nothing is looked up, called or set up for each. The rows of an array, a table or a group go
 * through their own steps in the same way, a block at a time, whichever cases they come from. One
 * large case is so read as fast as many small ones.
 *
 * On the way it checks the constants and the simple limits, and notes where fields stand and where
 * lines end. It says only yes or no; after a no, record.h and limit_check.h find the reason. */
#pragma once

#include "base/arena.h"
#include "base/region.h"
#include "format/case_index.h"
#include "format/case_length.h"
#include "format/limits.h"

/* The most cases or rows that are read together, and the most tokens that they may have. A longer
 * one is read alone. */
enum { COLUMN_CASES = 256, COLUMN_TOKENS = 16384 };

/* A token of each of some cases or rows. */
struct places {
    const uint32_t *listed; /* or NULL, if they are `stride` apart */
    size_t stride;
    size_t offset; /* which is added to all; it may wrap */
};

static inline size_t place_at(struct places places, size_t i) {
    return places.offset + (places.listed != NULL ? places.listed[i] : i * places.stride);
}

/* What one step has found in the latest block. For a step outside any group, that is all the cases.
 */
struct step_column {
    struct places start;
    const int64_t *values; /* a single value, a word's length, or how many rows there are */
    const int64_t *sizes;  /* the n of a structure outside any group */

    /* The rest is private. */
    field_set inside;       /* the fields that a group, a table or a choice holds, at any depth */
    bool has_checks;        /* of constants or of limits, on the step or inside it */
    size_t rows_so_far;     /* of a group, in all the cases */
    struct case_length row; /* of a group that is no table */
    int64_t value_room[COLUMN_CASES];
    int64_t size_room[COLUMN_CASES];
    uint32_t end_room[COLUMN_CASES];
};

struct column_request {
    const struct format *format;
    const struct limit_set *limits; /* or NULL */
    field_set indexed;
    bool indexes_empty_rows; /* which are otherwise passed over, since they may be very many */
    bool strict;             /* a number among words must have no leading zero */
    bool wants_line_ends;
};

/* Zeroed, it is ready for columns_start. */
struct columns {
    struct column_request request;

    size_t count;
    struct places starts; /* of each case, and then the end of the last */
    struct window window; /* just these cases, and never of spans. Each word ends in a NUL. */
    struct step_column *steps;
    struct case_index index;

    /* For each token, how many line ends follow it within its case; 0 means a space. It is NULL if
     * they were not wanted, or if some row has no token, since a byte may then be too small. */
    uint8_t *line_ends;

    /* The rest is private. */
    struct window source;
    char *words;
    field_set needed; /* by a count or a limit */
    struct walker walker;
    struct region room;
    spg_error *error;
};

bool columns_start(struct columns *columns, const struct column_request *request, spg_error *error);
void columns_free(struct columns *columns);

/* Reads `count` cases, which fill the window. It fails if one of them is bad, and for lack of
 * memory, which alone sets *error. The results last until the arena is reset. */
bool columns_read(struct columns *columns, const struct window *window, struct places starts,
                  size_t count, struct arena *arena, spg_error *error);

/* Where a value, an array or a table outside any group stands in case `i`. */
static inline struct index_run columns_run(const struct columns *columns, unsigned step, size_t i) {
    const struct step_column *column = &columns->steps[step];
    const bool is_single = !step_has_count(&columns->request.format->steps[step]);
    return (struct index_run){place_at(column->start, i),
                              is_single ? 1 : (size_t)column->values[i]};
}

/* Gives `values` what case `i` has in those fields, which are among the format's `singles`. */
void columns_load_singles(const struct columns *columns, field_set fields, size_t i,
                          int64_t *values);

/* A value, an array or a table as an item, for its width and its columns. */
static inline struct item item_of_step(const struct step *step) {
    return step->kind == STEP_ARRAY ? (struct item){ITEM_ARRAY, step, .width = 1}
           : step_has_count(step)   ? (struct item){ITEM_TABLE, step, .width = step->width}
                                    : (struct item){ITEM_VALUE, step, .width = 1};
}
