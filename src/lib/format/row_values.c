#include <string.h>

#include "format/row_block.h"

/* ---- Fields and terms. NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH ---- */

static int64_t value_in_row(const struct columns *columns, const struct row_block *block,
                            unsigned field, size_t row) {
    for (; block != NULL; block = block->outer) {
        if (field_set_has(block->fields, field))
            return block->values[field][row];
        row = block->parents != NULL ? block->parents[row] : block->only_parent;
    }
    assert(field == columns->request.format->count_field);
    return columns->window.case_count;
}

void row_load(const struct columns *columns, const struct row_block *block, field_set fields,
              size_t row, int64_t *values) {
    values[0] = 0; /* a plain number still multiplies this by 0 */
    for (; fields != 0; fields &= fields - 1) {
        const unsigned field = (unsigned)__builtin_ctzll(fields);
        values[field] = value_in_row(columns, block, field, row);
    }
}

static const int64_t *repeat(int64_t value, size_t count, int64_t *room) {
    for (size_t i = 0; i < count; i++)
        room[i] = value;
    return room;
}

static const int64_t *field_values(const struct columns *columns, const struct row_block *block,
                                   unsigned field, int64_t *restrict room) {
    if (field_set_has(block->fields, field))
        return block->values[field];
    if (block->parents == NULL)
        return repeat(value_in_row(columns, block, field, 0), block->count, room);
    int64_t outer_room[COLUMN_CASES];
    const int64_t *outer = field_values(columns, block->outer, field, outer_room);
    const uint8_t *parents = block->parents;
#pragma GCC unroll 4
    for (size_t i = 0, count = block->count; i < count; i++)
        room[i] = outer[parents[i]];
    return room;
}

/* The term for each row, or NULL if 64 bits will not do for one of them. */
static const int64_t *term_values(const struct columns *columns, const struct row_block *block,
                                  const struct term *term, int64_t *room) {
    if (term == NULL || term->operation == OPERATION_NUMBER) {
        const int128 number = term != NULL ? term->number : 0;
        return number == (int64_t)number ? repeat((int64_t)number, block->count, room) : NULL;
    }
    if (term->operation == OPERATION_FIELD)
        return field_values(columns, block, term->field, room);
    int64_t right_room[COLUMN_CASES];
    const int64_t *left = term_values(columns, block, term->left, room);
    const int64_t *right = term_values(columns, block, term->right, right_room);
    return left != NULL && right != NULL &&
                   operate_on_many(term->operation, term->relation, left, right, room, block->count)
               ? room
               : NULL;
}

/* NOLINTEND(misc-no-recursion) */

const int64_t *row_counts(const struct columns *columns, const struct row_block *block,
                          const struct expression *count, int64_t *room) {
    if (count->is_linear && count->factor == 1 && count->constant != 0) { /* as a tree's n - 1 */
        const int64_t *values = field_values(columns, block, count->field, room);
        for (size_t i = 0, rows = block->count; i < rows; i++)
            room[i] = (int64_t)((uint64_t)values[i] + (uint64_t)count->constant);
        return room;
    }
    const int64_t *counts = term_values(columns, block, count->root, room);
    for (size_t i = 0; counts == NULL && i < block->count; i++) {
        int64_t values[MAX_FIELDS];
        row_load(columns, block, count->fields, i, values);
        room[i] = (int64_t)term_value(count->root, values).value;
    }
    return counts != NULL ? counts : room;
}

/* ---- Limits ---- */

/* A number is outside when its distance from either end is negative. That takes no comparison, so
 * the loop becomes vector code; but with 2^63 or more between the ends it could overflow. */
static bool are_within(const int64_t *numbers, size_t count, struct bounds bounds) {
    const uint64_t low = (uint64_t)bounds.low;
    const uint64_t width = (uint64_t)bounds.high - low;
    uint64_t outside = 0;
    if (width <= INT64_MAX) {
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++) {
            const uint64_t distance = (uint64_t)numbers[i] - low;
            outside |= distance | (width - distance);
        }
        return outside >> 63 == 0;
    }
    for (size_t i = 0; width < UINT64_MAX && i < count; i++)
        outside |= (uint64_t)numbers[i] - low > width;
    return outside == 0;
}

/* Whether a byte of the text is from `first` to `last`, which may wrap round. */
static bool has_byte_within(const char *text, size_t size, uint8_t first, uint8_t last) {
    uint8_t nearest = UINT8_MAX;
    for (size_t i = 0; i < size; i++)
        nearest = MIN(nearest, (uint8_t)(text[i] - first));
    return size > 0 && nearest <= (uint8_t)(last - first);
}

/* It makes a pass, in vector code, for each range of letters that the limit does not allow. */
static bool has_letters(const struct limit *limit, const char *text, size_t size) {
    uint8_t edges[129]; /* where the allowed ranges start and stop, in turn */
    size_t count = 0;
    for (size_t half = 0; half < 2; half++) {
        const uint64_t before =
            limit->letters[half] << 1 | (half > 0 ? limit->letters[0] >> 63 : 0);
        for (uint64_t bits = limit->letters[half] ^ before; bits != 0; bits &= bits - 1)
            edges[count++] = (uint8_t)(64 * half + (size_t)__builtin_ctzll(bits));
    }
    edges[count] = 128; /* where the last range stops, if it is still open */
    count += count % 2;
    for (size_t i = 1; i < count; i += 2)
        if (has_byte_within(text, size, edges[i], (uint8_t)(edges[(i + 1) % count] - 1)))
            return false;
    return count > 0 || size == 0;
}

/* Short words are first copied end to end, each as a piece of one size, so that no loop ends at a
 * place that cannot be foreseen. A piece may take in the text after its word, up to the last word.
 */
static bool words_have_letters(const struct columns *columns, const struct row_block *block,
                               const struct limit *limit) {
    enum { PIECE = 32 };
    const int64_t *spans = columns->window.tokens;
    const char *words = columns->window.words;
    const struct places at = block->at;
    const size_t last_word = span_offset(spans[place_at(at, block->count - 1)]);
    char letters[COLUMN_CASES * PIECE];
    size_t size = 0;
    bool passes = true;
    for (size_t i = 0, count = block->count; i < count; i++) {
        const int64_t span = spans[place_at(at, i)];
        const char *word = words + span_offset(span);
        if (span_length(span) > PIECE || span_offset(span) + PIECE > last_word) {
            passes &= has_letters(limit, word, span_length(span));
        } else {
            memcpy(letters + size, word, PIECE);
            size += span_length(span);
        }
    }
    return passes && has_letters(limit, letters, size);
}

static bool comparison_holds(const struct columns *columns, const struct row_block *block,
                             const struct limit *limit) {
    int64_t left_room[COLUMN_CASES];
    int64_t right_room[COLUMN_CASES];
    const int64_t *left = term_values(columns, block, limit->left.root, left_room);
    const int64_t *right = term_values(columns, block, limit->right.root, right_room);
    if (left != NULL && right != NULL)
        return relation_holds_for_all(limit->relation, left, right, block->count);
    for (size_t i = 0; i < block->count; i++) {
        int64_t values[MAX_FIELDS];
        row_load(columns, block, limit_fields(limit), i, values);
        if (!limit_holds(limit, values))
            return false;
    }
    return true;
}

/* A limit such as `a <= n` is just a bound where all the rows have one n. */
static bool is_one_bound(const struct row_block *block, const struct limit *limit) {
    return limit->is_bound && limit->relation != RELATION_UNEQUAL && block->parents == NULL &&
           (limit->right.fields & block->fields) == 0;
}

static bool narrow_by(const struct columns *columns, const struct row_block *block,
                      const struct limit *limit, struct bounds *bounds) {
    int64_t values[MAX_FIELDS];
    int128 bound = 0;
    row_load(columns, block, limit->right.fields, 0, values);
    return expression_value(&limit->right, values, &bound)
               ? bounds_narrow(bounds, limit->relation, bound)
               : comparison_holds(columns, block, limit);
}

bool rows_keep_limits(const struct columns *columns, const struct row_block *block,
                      const struct step *step, const int64_t *values) {
    if (step->kind == STEP_CONSTANT)
        return are_within(values, block->count, (struct bounds){step->constant, step->constant});
    const struct limit_set *limits = columns->request.limits;
    const unsigned index = (unsigned)(step - columns->request.format->steps);
    struct bounds bounds = limits->bounds[step->field];
    for (const struct limit *limit = limits_at(limits, index); limit < limits_at(limits, index + 1);
         limit++) {
        if (!limit->is_simple || limit->is_range)
            continue;
        if (!(limit->kind == LIMIT_LETTERS ? words_have_letters(columns, block, limit)
              : is_one_bound(block, limit) ? narrow_by(columns, block, limit, &bounds)
                                           : comparison_holds(columns, block, limit)))
            return false;
    }
    return are_within(values, block->count, bounds);
}

bool tokens_keep_limits(const struct columns *columns, const struct step *step, size_t first,
                        size_t end) {
    enum { FIRST_LOOK = 32 };
    const struct limit_set *limits = columns->request.limits;
    const unsigned index = (unsigned)(step - columns->request.format->steps);
    for (const struct limit *limit = limits_at(limits, index); limit < limits_at(limits, index + 1);
         limit++)
        if (limit->is_simple && !limit->is_range)
            return false;
    assert(columns->window.type == TOKENS_WIDE);
    const int64_t *tokens = (const int64_t *)columns->window.tokens + first;
    return are_within(tokens, MIN(end - first, FIRST_LOOK), limits->bounds[step->field]) &&
           are_within(tokens, end - first, limits->bounds[step->field]);
}
