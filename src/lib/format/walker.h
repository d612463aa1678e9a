/* Follows the steps of a format over the tokens of one case, and hands them out as items.
 *
 * An array or a table is one item, whatever its length, so the walker reads only single values. It
 * can stop where the tokens run out and go on in the next window, which is how the framer uses it.
 * All else that reads or writes a case is a loop over its items. */
#pragma once

#include <assert.h>

#include "format/window.h"

#define MAX_COUNT 2000000000        /* elements of an array, or rows of a group or a graph */
enum { MAX_EMPTY_ROWS = 10000000 }; /* in a case, since they take time but no input */

enum item_kind {
    ITEM_VALUE,     /* one token: a field or a constant */
    ITEM_ARRAY,     /* `rows` integers */
    ITEM_TABLE,     /* `rows` times `width` tokens of a structure or a group */
    ITEM_GROUP,     /* no tokens: a group that is no table starts here */
    ITEM_GROUP_END, /* it ends here; the tokens are its closing line, if it has one */
};

struct item {
    enum item_kind kind;
    const struct step *step;
    size_t start; /* in the window; the item may reach past its end */
    size_t rows;
    size_t width;
    uint32_t n; /* of a structure */
};

enum walk_result {
    WALK_ITEM,
    WALK_DONE,
    WALK_STARVED, /* it needs tokens past the end of the window */
    WALK_FAULT    /* walker_explain says what is wrong */
};

struct open_group {
    const struct step *step;
    uint64_t rows_left;
    size_t row_start;
    size_t empty_rows; /* the walker's, when the row started */
};

struct walker {
    const struct format *format;
    const struct step *step; /* the next one */
    size_t at;               /* the next token */
    bool before_row;         /* the innermost group must yet decide whether a row follows */
    unsigned depth;
    size_t empty_rows;

    /* After a row without a token, all further rows of its group are the same. If this is set for
     * the present case, they are only counted. */
    bool skips_empty_rows;

    struct open_group groups[MAX_GROUP_DEPTH];
    int64_t values[MAX_FIELDS]; /* the latest of each single value, and a word's length */
    size_t token_of[MAX_FIELDS];
};

static inline bool step_reads_word(const struct format *format, const struct step *step) {
    return step->kind == STEP_VALUE && format->fields[step->field].is_word;
}

static inline bool step_has_count(const struct step *step) {
    return step->kind == STEP_ARRAY || step->kind == STEP_STRUCTURE || step->kind == STEP_GROUP;
}

/* The step after a value, an array, or a whole table or group. */
static inline const struct step *step_after(const struct format *format, const struct step *step) {
    return step->kind == STEP_STRUCTURE || step->kind == STEP_GROUP ? &format->steps[step->link + 1]
                                                                    : step + 1;
}

/* Prepares a walker for the cases of one input. */
void walker_init(struct walker *walker, const struct format *format, int64_t case_count);

/* Starts a case at token `at`. */
static inline void walker_start(struct walker *walker, size_t at) {
    walker->step = walker->format->steps;
    walker->at = at;
    walker->before_row = false;
    walker->depth = 0;
    walker->empty_rows = 0;
    walker->skips_empty_rows = false;
}

/* Stands before one row of a group, or before its closing line, as if nothing were around it. */
void walker_start_row(struct walker *walker, const struct step *group, size_t at);

static inline bool walker_is_between_rows(const struct walker *walker) {
    return walker->depth > 0 &&
           (walker->step->kind == STEP_END || walker->step->kind == STEP_CHOICE);
}

/* Goes on in a window that starts after the first `count` tokens of the present one. */
void walker_shift(struct walker *walker, size_t count);

/* Whether the tokens from `at` on, with the lookahead, are that closing line. If they are not, the
 * step `otherwise` reads them. */
bool walker_sees_closing(const struct walker *walker, const struct window *window, size_t at,
                         const struct closing_line *line, const struct step *otherwise);

/* After WALK_FAULT: the cause, and the token to blame. Returns false. */
bool walker_explain(const struct walker *walker, const struct window *window,
                    struct position *position, spg_error *error);

/* After WALK_FAULT: whether a count is at fault, and not the next token. */
static inline bool walker_stopped_at_count(const struct walker *walker) {
    return step_has_count(walker->step) || walker->empty_rows > MAX_EMPTY_ROWS;
}

/* After WALK_STARVED: fails as above if the next count is already known to be wrong. */
bool walker_check_ahead(const struct walker *walker, struct position *position, spg_error *error);

/* The error for an input that ends in a case. `last` is the latest item, of which `missing` tokens
 * never came. Returns false. */
bool walker_explain_end(const struct walker *walker, const struct item *last, size_t missing,
                        spg_error *error);

static inline size_t item_length(const struct item *item) {
    return item->rows * item->width;
}

/* How many of the item's tokens the window has. */
static inline size_t item_present(const struct item *item, const struct window *window) {
    return MIN(item_length(item), window->count - item->start);
}

/* How many of each row's tokens are a structure's labels. */
static inline size_t item_labels(const struct item *item) {
    return item->step->kind == STEP_STRUCTURE ? STRUCTURE_FORMS[item->step->structure].labels : 0;
}

/* The step that reads a column, which must not hold labels. */
static inline const struct step *item_column(const struct item *item, size_t column) {
    return item->kind == ITEM_TABLE ? item->step + 1 + column - item_labels(item) : item->step;
}

/* Whether the item's tokens have only spaces between them, like an array's. */
static inline bool item_is_on_one_line(const struct item *item) {
    return item->kind != ITEM_TABLE || (item->step->kind == STEP_STRUCTURE &&
                                        STRUCTURE_FORMS[item->step->structure].on_one_line);
}

/* For an item on one line: whether that line ends after it. */
static inline bool item_ends_line(const struct item *item) {
    return item->kind == ITEM_GROUP_END
               ? item->rows > 0
               : item->kind == ITEM_TABLE || (item->kind != ITEM_GROUP && item->step->ends_line);
}

/* For any other item: the blank that follows a column. */
static inline char item_separator(const struct item *item, size_t column) {
    bool ends_line = column + 1 == item->width ||
                     (column >= item_labels(item) && item_column(item, column)->ends_line);
    return ends_line ? '\n' : ' ';
}

/* ---- The walk itself, which is inlined because tiny cases are little else ---- */

static ALWAYS_INLINE bool walker_count(const struct walker *walker, const struct expression *count,
                                       int64_t low, int64_t high, size_t *result) {
    int128 value = 0;
    bool fits = expression_value(count, walker->values, &value) && value >= low && value <= high;
    *result = (size_t)value;
    return fits;
}

/* What a token is worth in an expression: a number, or a word's length. Fails on a bad number. */
static ALWAYS_INLINE bool walker_load(const struct walker *walker, const struct step *step,
                                      const struct window *window, size_t at, int64_t *value) {
    if (!UNLIKELY(step_reads_word(walker->format, step)))
        return window_number(window, at, value);
    *value = (int64_t)span_length(window_token(window, at));
    return true;
}

static ALWAYS_INLINE enum walk_result walk_value(struct walker *walker, const struct window *window,
                                                 struct item *item) {
    const struct step *step = walker->step;
    if (walker->at == window->count)
        return WALK_STARVED;
    int64_t value = 0;
    if (UNLIKELY(!walker_load(walker, step, window, walker->at, &value)))
        return WALK_FAULT;
    if (step->kind == STEP_VALUE) {
        walker->values[step->field] = value;
        walker->token_of[step->field] = walker->at;
    } else if (UNLIKELY(value != step->constant)) {
        return WALK_FAULT;
    }
    *item = (struct item){ITEM_VALUE, walker->step++, walker->at++, 1, 1, 0};
    return WALK_ITEM;
}

static ALWAYS_INLINE enum walk_result walk_rows(struct walker *walker, struct item *item) {
    const struct step *step = walker->step;
    size_t n = 0;
    size_t rows = 0;
    if (step->kind == STEP_STRUCTURE &&
        UNLIKELY(!walker_count(walker, &step->size, STRUCTURE_FORMS[step->structure].min_n,
                               SPG_MAX_N, &n)))
        return WALK_FAULT;
    if (UNLIKELY(!walker_count(walker, &step->count, 0, MAX_COUNT, &rows)))
        return WALK_FAULT;
    bool is_array = step->kind == STEP_ARRAY;
    *item = (struct item){is_array ? ITEM_ARRAY : ITEM_TABLE, step,       walker->at, rows,
                          is_array ? 1 : step->width,         (uint32_t)n};
    walker->at += item_length(item);
    walker->step = is_array ? step + 1 : &walker->format->steps[step->link + 1];
    return WALK_ITEM;
}

/* The steps of groups that are no tables. */
enum walk_result walk_group(struct walker *walker, const struct window *window, struct item *item);

static ALWAYS_INLINE enum walk_result walker_next(struct walker *walker,
                                                  const struct window *window, struct item *item) {
    const struct step *step = walker->step;
    if (UNLIKELY(walker->at > window->count))
        return WALK_STARVED;
    if (step == walker->format->steps + walker->format->step_count)
        return WALK_DONE;
    if (step->kind == STEP_VALUE || step->kind == STEP_CONSTANT)
        return walk_value(walker, window, item);
    if (step->kind == STEP_ARRAY || (step->kind != STEP_END && step->width > 0))
        return walk_rows(walker, item);
    return walk_group(walker, window, item);
}
