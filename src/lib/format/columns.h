/* Reads many small cases together, a step of the format at a time. Each step is then one loop over
 * all the cases, so that nothing is looked up, called or set up for each of them.
 *
 * It is for a format whose groups are all tables, and for cases that the framer has passed. Like
 * the fast reader, whose steps it uses, it says only yes or no. */
#pragma once

#include "base/arena.h"
#include "format/fast_reader.h"

enum { COLUMN_CASES = 256, COLUMN_TOKENS = 16384, COLUMN_STEPS = 32 };

/* Where one value, array or table stands in each case. */
struct step_column {
    uint32_t start[COLUMN_CASES]; /* its first token */
    uint32_t rows[COLUMN_CASES];  /* not set for a single value */
};

struct columns {
    /* The caller sets these. */
    size_t count;
    struct window window;              /* just these cases; columns_read leaves no spans in it */
    uint32_t starts[COLUMN_CASES + 1]; /* of each case, and then the end of the last */

    uint32_t n[COLUMN_CASES];               /* of the structure, if there is one */
    struct step_column steps[COLUMN_STEPS]; /* except for the steps inside a table */
    /* For each field that is a single value outside any table: that number, or a word's length. */
    int64_t values[COLUMN_STEPS + 1][COLUMN_CASES];
};

/* Whether cases of this format can be read as columns. They then have at most one structure. */
bool columns_suit(const struct format *format);

/* The step after a value, an array or a whole table. */
static inline const struct step *step_after(const struct format *format, const struct step *step) {
    return step->kind == STEP_STRUCTURE || step->kind == STEP_GROUP ? &format->steps[step->link + 1]
                                                                    : step + 1;
}

/* A value, an array or a table as an item, for its width and its columns. */
static inline struct item item_of_step(const struct step *step) {
    return step->kind == STEP_ARRAY ? (struct item){ITEM_ARRAY, step, .width = 1}
           : step_has_count(step)   ? (struct item){ITEM_TABLE, step, .width = step->width}
                                    : (struct item){ITEM_VALUE, step, .width = 1};
}

/* Fills in the rest of the columns. It fails if some token should be a number and is not, and also
 * for lack of memory, which alone sets *error. With `strict`, a number has no leading zero. */
bool columns_read(struct columns *columns, const struct format *format, bool strict,
                  struct arena *arena, spg_error *error);

/* What case `index` has in a field that stands outside any table. A word is a span. */
static inline spg_values columns_field(const struct columns *columns, const struct format *format,
                                       unsigned field, size_t index) {
    const struct field *about = &format->fields[field];
    if (!about->is_array && !about->is_word)
        return (spg_values){&columns->values[field][index], 1};
    const struct step_column *column = &columns->steps[about->step];
    return (spg_values){(const int64_t *)columns->window.tokens + column->start[index],
                        about->is_array ? column->rows[index] : 1};
}

/* Checks the constants and the simple limits. */
bool columns_keep_limits(const struct columns *columns, struct fast_reader *reader);

/* For each token, how many line ends follow it within its case; 0 means a space. */
void columns_count_line_ends(const struct columns *columns, const struct format *format,
                             uint8_t *ends);

/* Checks the white space from form->at on, and moves that past the cases. Of the two kinds of gap,
 * `after` is for the last case. */
bool columns_keep_form(const struct columns *columns, const struct format *format,
                       struct form *form, enum blank_lines between, enum blank_lines after);

/* Sets `heaps` and `heap_count` of each case to the values of those fields, field after field. */
bool columns_find_heaps(const struct columns *columns, const struct format *format,
                        const unsigned *fields, size_t field_count, spg_case *cases,
                        struct arena *arena, spg_error *error);

/* Sets `n`, `root`, `rows` and `row_count` of each case, as table_gather does. */
bool columns_gather(const struct columns *columns, const struct format *format,
                    const struct step *structure, spg_case *cases, struct arena *arena,
                    spg_error *error);
