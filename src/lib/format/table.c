#include "format/table.h"

#include <inttypes.h>

/* A short parent array is copied as if it had this many rows, since a loop of fixed length has no
 * branch to mispredict. The surplus is never read. */
enum { FEW_ROWS = 16 };

/* Nearly all labels fit 32 bits, and then their low halves will do. The two loops below try that
 * first, and return false if it was not enough. */
static ALWAYS_INLINE uint32_t narrow(bool exactly, int64_t label, int64_t shift) {
    return exactly ? narrow_label(label, shift) : (uint32_t)label + (uint32_t)shift;
}

static ALWAYS_INLINE bool copy_labels(bool exactly, const int64_t *restrict from, size_t rows,
                                      size_t width, size_t labels, int64_t shift,
                                      uint32_t *restrict to) {
    uint64_t any = 0;
#pragma GCC unroll 2
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < labels; i++) {
            any |= (uint64_t)from[row * width + i];
            to[row * labels + i] = narrow(exactly, from[row * width + i], shift);
        }
    }
    return any <= INT32_MAX;
}

static ALWAYS_INLINE bool copy_parents(bool exactly, const int64_t *restrict from, size_t rows,
                                       int64_t shift, uint32_t *restrict to) {
    uint64_t any = 0;
    for (uint32_t row = 0; row < (uint32_t)rows; row++) {
        any |= (uint64_t)from[row];
        to[2 * (size_t)row] = narrow(exactly, from[row], shift);
        to[2 * (size_t)row + 1] = row + 2;
    }
    return any <= INT32_MAX;
}

static ALWAYS_INLINE void gather_labels(const int64_t *from, size_t rows, size_t width,
                                        size_t labels, int64_t shift, uint32_t *to) {
    if (!copy_labels(false, from, rows, width, labels, shift, to))
        copy_labels(true, from, rows, width, labels, shift, to);
}

/* It may read and write `most` rows. */
static ALWAYS_INLINE void gather_parents(const int64_t *from, size_t rows, size_t most,
                                         int64_t shift, uint32_t *to) {
    if (!copy_parents(false, from, most, shift, to))
        copy_parents(true, from, rows, shift, to);
}

/* Returns how many of the vertices are no roots. */
static size_t gather_forest(const int64_t *from, size_t rows, int64_t shift, uint32_t *to) {
    size_t edges = 0;
    for (size_t row = 0; row < rows; row++) {
        to[2 * edges] = narrow_label(from[row], shift);
        to[2 * edges + 1] = (uint32_t)row + 1;
        edges += to[2 * edges] != 0;
    }
    return edges;
}

const uint32_t *table_narrow(const struct window *window, size_t count, int64_t shift,
                             struct arena *arena, spg_error *error) {
    if (window->type == TOKENS_NARROW) {
        assert(shift == 0);
        return window->tokens;
    }
    uint32_t *labels = arena_reserve(arena, count, sizeof *labels, error);
    if (labels != NULL)
        gather_labels(window->tokens, count, 1, 1, shift, labels);
    return labels;
}

bool table_gather(const struct format *format, const struct table *table,
                  const struct window *window, size_t rows, struct arena *arena,
                  spg_case *structure, spg_error *error) {
    const enum structure_kind kind = table->step->structure;
    const struct structure_form *form = step_form(table->step);
    const int64_t shift = (int64_t)form->first_label - (int64_t)format->base;
    structure->n = table->n;
    structure->root = step_form(table->step)->has_root ? narrow_label(table->root, shift) : 0;
    structure->row_count = rows;
    if (table->step->width == form->row_width && !form->on_one_line) {
        const struct window rest = window_after(*window, table->start);
        structure->rows = table_narrow(&rest, rows * form->row_width, shift, arena, error);
        return structure->rows != NULL;
    }
    const int64_t *from = (const int64_t *)window->tokens + table->start;
    uint32_t *to = arena_reserve(arena, MAX(rows, FEW_ROWS), form->row_width * sizeof *to, error);
    if (to == NULL)
        return false;
    structure->rows = to;
    if (kind == STRUCTURE_PARENTS && rows <= FEW_ROWS && table->start + FEW_ROWS <= window->count)
        gather_parents(from, rows, FEW_ROWS, shift, to);
    else if (kind == STRUCTURE_PARENTS)
        gather_parents(from, rows, rows, shift, to);
    else if (kind == STRUCTURE_FOREST)
        structure->row_count = gather_forest(from, rows, shift, to);
    else if (form->labels == 3)
        gather_labels(from, rows, table->step->width, 3, shift, to);
    else
        gather_labels(from, rows, table->step->width, 2, shift, to);
    return true;
}

/* Such as " in edge 3 7". A row that is cut short shows the labels that it has. */
static void describe_row(const struct format *format, const struct table *table,
                         const struct window *window, size_t row, spg_error *error) {
    const struct structure_form *form = step_form(table->step);
    if (form->on_one_line) {
        error_append(error, " of vertex %zu", row + form->rows_less + format->base);
        return;
    }
    error_append(error, " in %s", form->row_name);
    size_t start = table->start + row * table->step->width;
    for (size_t at = start; at < MIN(start + form->labels, window->count); at++)
        error_append(error, " %" PRId64, window_token(window, at));
}

bool table_labels_fit(const struct format *format, const struct table *table,
                      const struct window *window, struct position *position, spg_error *error) {
    const struct structure_form *form = step_form(table->step);
    const int64_t low = (int64_t)format->base - (table->step->structure == STRUCTURE_FOREST);
    const int64_t high = (int64_t)format->base + table->n - 1;
    const size_t width = table->step->width;
    const size_t end = MIN(table->start + table->row_count * width, window->count);
    for (size_t start = table->start; start < end; start += width) {
        for (size_t at = start; at < MIN(start + form->labels, end); at++) {
            int64_t label = window_token(window, at);
            if (label >= low && label <= high)
                continue;
            error_set(error, SPG_BAD_INPUT, "found %s %" PRId64, form->label_name, label);
            describe_row(format, table, window, (start - table->start) / width, error);
            error_append(error, ", expected %" PRId64 " to %" PRId64, low, high);
            return fault_at(at, position);
        }
    }
    return true;
}

bool table_root_fits(const struct format *format, const struct table *table,
                     struct position *position, spg_error *error) {
    const int64_t high = (int64_t)format->base + table->n - 1;
    if (!step_form(table->step)->has_root || (table->root >= format->base && table->root <= high))
        return true;
    error_set(error, SPG_BAD_INPUT, "found vertex %" PRId64 " as the root, expected %u to %" PRId64,
              table->root, format->base, high);
    return fault_at(table->root_token, position);
}

size_t table_token_of_row(const struct table *table, const spg_case *structure, size_t row) {
    if (table->step->structure == STRUCTURE_FOREST)
        row = structure->rows[2 * row + 1] - 1;
    return table->start + row * table->step->width;
}
