/* Evaluates a clause for a block of positions along its last axis at a time, term by term and in 64
 * bits. A block in which anything overflows or is unknown is left to clause_value(). */
#include <string.h>

#include "format/case_index.h"
#include "format/clause.h"

enum { BLOCK = 128 };

struct block {
    const struct clause *clause;
    struct clause_state *state;
    const struct case_index *index;
    unsigned axis; /* the last; a clause without axes has one position along axis 0 */
    int64_t first;
    int64_t last; /* of the whole axis */
    size_t count;
    uint64_t varying; /* a bit for each axis along which the positions differ */

    /* NULL, unless the block is made of many short stretches. It then has the case of each lane,
     * and after that its position along each of the `varying` axes. */
    int64_t (*listed)[BLOCK];

    bool has_missing; /* if not, `missing` means nothing */
    bool missing[BLOCK];
};

/* Stands before the first block, at the state's position along the other axes. */
static void start_blocks(struct block *block, const struct clause *clause,
                         struct clause_state *state) {
    block->clause = clause;
    block->state = state;
    block->index = state->index;
    block->axis = clause_outer_axes(clause);
    block->first = 1;
    block->last = clause->axis_count > 0 ? clause_extent(clause, block->axis, state) : 1;
    block->count = 0;
    block->varying = (uint64_t)1 << block->axis;
    block->listed = NULL;
}

static bool next_block(struct block *block) {
    block->first += (int64_t)block->count;
    block->count = (size_t)MIN(MAX(block->last - block->first + 1, 0), BLOCK);
    block->has_missing = false;
    return block->count > 0;
}

static struct number value_at(struct block *block, const struct term *term, size_t lane) {
    block->state->at[block->axis] = block->first + (int64_t)lane;
    if (block->listed != NULL) {
        block->state->case_row = (size_t)block->listed[0][lane];
        for (unsigned axis = 0; block->varying >> axis != 0; axis++)
            block->state->at[axis] = block->listed[axis + 1][lane];
    }
    return clause_value(term, block->state);
}

/* Returns a harmless value for the lane. */
static int64_t mark_missing(struct block *block, size_t lane) {
    if (!block->has_missing)
        memset(block->missing, 0, sizeof block->missing);
    block->has_missing = block->missing[lane] = true;
    return 1;
}

static bool is_missing(const struct block *block, size_t lane) {
    return block->has_missing && block->missing[lane];
}

static bool store(struct block *block, struct number number, size_t lane, int64_t *out) {
    if (number.state == NUMBER_MISSING || is_missing(block, lane)) {
        out[lane] = mark_missing(block, lane);
        return true;
    }
    out[lane] = (int64_t)number.value;
    return number.state == NUMBER_EXACT && number.value == out[lane];
}

/* ---- Operations on lanes ---- */

/* For a comparison of words for equality with a text. */
static void match_words(const struct block *block, const struct term *term, const int64_t *spans,
                        int64_t *out) {
    const char *text = term->right->text;
    const size_t length = (size_t)term->right->number;
    for (size_t i = 0; i < block->count; i++) {
        const char *word = block->index->window.words + span_offset(spans[i]);
        size_t same = 0;
        while (same < length && span_length(spans[i]) == length && word[same] == text[same])
            same++;
        out[i] = (same == length) == (term->relation == RELATION_EQUAL);
    }
}

/* For a size, a row or a value. */
static void look_up(struct block *block, const struct term *term, const int64_t *rows,
                    const int64_t *positions, int64_t *restrict out) {
    const struct case_index *index = block->index;
    const size_t stride = case_index_stride(index, term->step);
    const bool is_row = term->operation == OPERATION_ROW;
    const struct window window = index->window;
    const struct index_run *runs = case_index_runs(index, term->step);
    const size_t run_count = case_index_run_count(index, term->step);
    const size_t column = term->index;
    const size_t count = block->count;
    for (size_t i = 0; term->operation == OPERATION_SIZE && i < count; i++)
        out[i] = (size_t)rows[i] < run_count ? (int64_t)runs[rows[i]].count : 0;
    for (size_t i = 0; term->operation != OPERATION_SIZE && i < count; i++) {
        const struct index_run run =
            (size_t)rows[i] < run_count ? runs[rows[i]] : (struct index_run){0};
        const size_t offset = (size_t)positions[i] - 1;
        const size_t found = run.start + offset * stride + column;
        if (UNLIKELY(offset >= run.count || (!is_row && found >= window.count)))
            out[i] = mark_missing(block, i);
        else
            out[i] = is_row ? (int64_t)found : window_token(&window, found);
    }
}

/* For a letter or a length. */
static void look_up_letters(struct block *block, const struct term *term, const int64_t *spans,
                            const int64_t *positions, int64_t *restrict out) {
    const char *words = block->index->window.words;
    const size_t count = block->count;
    for (size_t i = 0; term->operation == OPERATION_LENGTH && i < count; i++)
        out[i] = (int64_t)span_length(spans[i]);
    for (size_t i = 0; term->operation == OPERATION_LETTER && i < count; i++) {
        const size_t offset = (size_t)positions[i] - 1;
        out[i] = UNLIKELY(offset >= span_length(spans[i])) ? mark_missing(block, i)
                                                           : words[span_offset(spans[i]) + offset];
    }
}

/* ---- Terms ---- */

static bool varies(const struct block *block, const struct term *term) {
    if (block->listed != NULL)
        return term == NULL || term->axes != 0 || term->operations >= OPERATION_BIT(OPERATION_SIZE);
    return term != NULL && (term->axes & block->varying) != 0;
}

/* Most values and letters are a stretch of one run or one word, as those of a[i] or a[i+1] are.
 * Returns false if these are not. */
static bool copy_stretch(struct block *block, const struct term *term, int64_t *restrict out) {
    const struct case_index *index = block->index;
    struct linear form = {1, 0};
    if (varies(block, term->left) || block->listed != NULL || index->window.type != TOKENS_WIDE ||
        (term->right->operation != OPERATION_AXIS &&
         (term->right->axes != (uint64_t)1 << block->axis ||
          !term_is_linear(term->right, OPERATION_AXIS, &form) || form.factor != 1)))
        return false;
    const struct number outer =
        term->left != NULL ? value_at(block, term->left, 0) : number_exact(block->state->case_row);
    const int128 offset = block->first - 1 + form.constant;
    const size_t count = block->count;
    if (outer.state != NUMBER_EXACT || offset < 0)
        return false;
    if (term->operation == OPERATION_LETTER) {
        if (offset + count > span_length((int64_t)outer.value))
            return false;
        const char *letters = index->window.words + span_offset((int64_t)outer.value) + offset;
        for (size_t i = 0; i < count; i++)
            out[i] = (unsigned char)letters[i];
        return true;
    }
    const struct index_run run = case_index_run(index, term->step, (size_t)outer.value);
    const size_t stride = case_index_stride(index, term->step);
    const size_t start = run.start + (size_t)offset * stride + term->index;
    if (offset + count > run.count || start + (count - 1) * stride >= index->window.count)
        return false;
    const int64_t *from = (const int64_t *)index->window.tokens + start;
    if (stride == 1)
        memcpy(out, from, count * sizeof *out);
    for (size_t i = 0; stride > 1 && i < count; i++)
        out[i] = from[i * stride];
    return true;
}

static bool fill_with_one(struct block *block, const struct term *term, int64_t *out) {
    const struct number number = term == NULL ? number_exact(block->state->case_row)
                                 : term->operation == OPERATION_NUMBER ? number_exact(term->number)
                                                                       : value_at(block, term, 0);
    const size_t count = block->count;
    for (size_t i = 0; i < count; i++)
        out[i] = (int64_t)number.value;
    for (size_t i = 0; number.state == NUMBER_MISSING && i < count; i++)
        out[i] = mark_missing(block, i);
    return number.state == NUMBER_MISSING ||
           (number.state == NUMBER_EXACT && number.value == (int64_t)number.value);
}

static bool fill_one_by_one(struct block *block, const struct term *term, int64_t *out) {
    for (size_t i = 0; i < block->count; i++)
        if (!store(block, value_at(block, term, i), i, out))
            return false;
    return true;
}

static bool operate_one_by_one(struct block *block, const struct term *term, const int64_t *left,
                               const int64_t *right, int64_t *out) {
    for (size_t i = 0; i < block->count; i++) // NOLINTNEXTLINE(*.CallAndMessage): as above
        if (!store(block, term_apply(term, number_exact(left[i]), number_exact(right[i])), i, out))
            return false;
    return true;
}

/* Puts the term's value at each position of the block in `out`, or returns false.
 * NOLINTNEXTLINE(misc-no-recursion): within MAX_TERM_DEPTH */
static bool fill(struct block *block, const struct term *term, int64_t *out) {
    if (!varies(block, term))
        return fill_with_one(block, term, out);
    if (term == NULL || (term->operation == OPERATION_AXIS && block->listed != NULL)) {
        assert(block->listed != NULL);
        memcpy(out, block->listed[term != NULL ? term->index + 1 : 0], block->count * sizeof *out);
        return true;
    }
    const enum operation operation = term->operation;
    if (operation == OPERATION_AXIS) {
        const int64_t first = block->first;
        for (size_t i = 0, count = block->count; i < count; i++)
            out[i] = first + (int64_t)i;
        return true;
    }
    if ((operation == OPERATION_VALUE || operation == OPERATION_LETTER) &&
        copy_stretch(block, term, out))
        return true;
    const bool looks_up = operation >= OPERATION_SIZE && operation <= OPERATION_VALUE;
    const bool matches = operation == OPERATION_COMPARE_WORDS &&
                         term->right->operation == OPERATION_TEXT &&
                         relation_mirrored(term->relation) == term->relation;
    const bool reads_word = operation == OPERATION_LETTER || operation == OPERATION_LENGTH;
    if ((operation < OPERATION_ADD || operation > OPERATION_OR) && !reads_word && !looks_up &&
        !matches)
        return fill_one_by_one(block, term, out);
    int64_t left[BLOCK];
    int64_t right[BLOCK];
    if (!fill(block, term->left, left) || !fill(block, term->right, right))
        return false;
    if (looks_up)
        look_up(block, term, left, right, out);
    else if (matches)
        match_words(block, term, left, out);
    else if (reads_word)
        look_up_letters(block, term, left, right, out);
    else if (!operate_on_many(operation, term->relation, left, right, out, block->count))
        return operate_one_by_one(block, term, left, right, out);
    return true;
}

/* ---- Clauses ---- */

static bool block_holds(struct block *block) {
    int64_t holds[BLOCK];
    if (!fill(block, block->clause->term, holds))
        return false;
    for (size_t i = 0; block->has_missing && i < block->count; i++)
        holds[i] |= block->missing[i];
    int64_t all = 1;
    for (size_t i = 0; i < block->count; i++)
        all &= holds[i];
    return all != 0;
}

bool clause_find_failure(const struct clause *clause, struct clause_state *state) {
    const unsigned axes = clause_outer_axes(clause);
    struct block block;
    for (bool more = clause_first(clause, axes, state); more;
         more = clause_next(clause, axes, state)) {
        for (start_blocks(&block, clause, state); next_block(&block);) {
            for (size_t i = block_holds(&block) ? block.count : 0; i < block.count; i++) {
                const struct number holds = value_at(&block, clause->term, i);
                if (holds.state != NUMBER_MISSING && !number_is_true(holds))
                    return true;
            }
        }
    }
    return false;
}

/* Lanes are listed this many at a time, needed or not, so that a short stretch takes no branch. */
enum { LANES_AT_ONCE = 8, LONGEST_USUAL_STRETCH = 16 };

/* Adds `count` positions along the block's axis, from `first` on, for one lane of `outer`. */
static void add_lanes(struct block *block, const struct block *outer, size_t lane, int64_t first,
                      int64_t count) {
    const size_t end = block->count;
    const unsigned axis = block->axis;
    for (unsigned row = 0; row <= axis; row++) {
        const int64_t same = outer->listed[row][lane];
        for (size_t i = 0; i < LANES_AT_ONCE; i++)
            block->listed[row][end + i] = same;
    }
    for (size_t i = 0; i < LANES_AT_ONCE; i++)
        block->listed[axis + 1][end + i] = first + (int64_t)i;
    block->count = end + (size_t)count;
}

/* Lists the positions along `axis` for each lane of the block, and goes on to the next axis.
 * NOLINTNEXTLINE(misc-no-recursion): within MAX_AXES */
static bool holds_from_axis(struct block *outer, unsigned axis) {
    int64_t extents[BLOCK];
    outer->has_missing = false;
    if (axis == outer->clause->axis_count)
        return block_holds(outer);
    if (!fill(outer, outer->clause->extents[axis], extents))
        return false;
    int64_t total = 0;
    for (size_t lane = 0; lane < outer->count; lane++)
        total += extents[lane] = is_missing(outer, lane) ? 0 : MAX(extents[lane], 0);
    if (axis + 1 == outer->clause->axis_count &&
        total > LONGEST_USUAL_STRETCH * (int64_t)outer->count)
        return false;

    int64_t listed[MAX_AXES + 1][BLOCK];
    struct block block = {
        outer->clause, outer->state, outer->index, axis, .varying = ((uint64_t)2 << axis) - 1,
        listed};
    for (size_t lane = 0; lane < outer->count; lane++) {
        for (int64_t done = 0; done < extents[lane]; done += LANES_AT_ONCE) {
            if (block.count > BLOCK - LANES_AT_ONCE) {
                if (!holds_from_axis(&block, axis + 1))
                    return false;
                block.count = 0;
            }
            add_lanes(&block, outer, lane, done + 1, MIN(extents[lane] - done, LANES_AT_ONCE));
        }
    }
    return block.count == 0 || holds_from_axis(&block, axis + 1);
}

bool clause_holds_in_small_cases(const struct clause *clause, const struct case_index *index,
                                 size_t count) {
    struct clause_state state;
    state.index = index;
    int64_t cases[1][BLOCK];
    struct block block = {clause, &state, index, .listed = cases};
    for (size_t done = 0; done < count; done += block.count) {
        block.count = MIN(count - done, BLOCK);
        for (size_t i = 0; i < block.count; i++)
            cases[0][i] = (int64_t)(done + i);
        if (!holds_from_axis(&block, 0))
            return false;
    }
    return true;
}

/* The aggregate of a block in which nothing is missing. */
static struct number fold_lanes(enum fold fold, const int64_t *values, size_t count) {
    int128 result = fold == FOLD_MIN || fold == FOLD_MAX ? values[0] : 0;
    uint64_t narrow = 0;
    for (size_t i = 0; fold == FOLD_COUNT && i < count; i++)
        narrow += (uint64_t)values[i];
    for (size_t i = 0; fold == FOLD_TOTAL && i < count; i++)
        result += values[i];
    for (size_t i = 0; fold == FOLD_MIN && i < count; i++)
        result = MIN((int64_t)result, values[i]);
    for (size_t i = 0; fold == FOLD_MAX && i < count; i++)
        result = MAX((int64_t)result, values[i]);
    return number_exact(result + narrow);
}

static bool divides_all(int128 divisor, const int64_t *values, size_t count) {
    bool divides = divisor > 0 && divisor <= INT64_MAX;
    for (size_t i = 0; divides && divisor > 1 && i < count; i++)
        divides = values[i] % (int64_t)divisor == 0;
    return divides;
}

static struct number fold_block(struct block *block, struct number so_far) {
    const struct clause *clause = block->clause;
    int64_t values[BLOCK];
    const bool is_filled = fill(block, clause->term, values);
    if (is_filled && !block->has_missing && clause->fold != FOLD_GCD)
        return fold_step(clause->fold, so_far, fold_lanes(clause->fold, values, block->count));
    if (is_filled && clause->fold == FOLD_GCD && divides_all(so_far.value, values, block->count))
        return so_far;
    for (size_t i = 0; i < block->count; i++)
        if (!is_filled || !is_missing(block, i))
            so_far =
                fold_step(clause->fold, so_far,
                          is_filled ? number_exact(values[i]) : value_at(block, clause->term, i));
    return so_far;
}

struct number clause_fold(const struct clause *clause, struct clause_state *state) {
    const unsigned axes = clause_outer_axes(clause);
    struct number result = fold_start(clause->fold);
    struct block block;
    for (bool more = clause_first(clause, axes, state); more;
         more = clause_next(clause, axes, state))
        for (start_blocks(&block, clause, state); next_block(&block);)
            result = fold_block(&block, result);
    return result;
}

/* Writes the block's values for a FOLD_DISTINCT, position after position. */
static bool gather_whole(struct block *block, size_t width, int64_t *to) {
    const struct term *pair = block->clause->term;
    if (width == 1)
        return fill(block, pair->left, to) && !block->has_missing;
    for (; pair != NULL; pair = pair->right, to++) {
        int64_t values[BLOCK];
        if (!fill(block, pair->left, values))
            return false;
        for (size_t i = 0; i < block->count; i++)
            to[i * width] = values[i];
    }
    return !block->has_missing;
}

/* Writes the values at one position, unless one is missing. False if one does not fit. */
static bool gather_one(struct block *block, size_t lane, int64_t **to) {
    if (value_at(block, block->clause->term, lane).state == NUMBER_MISSING)
        return true;
    int64_t *next = *to;
    for (const struct term *pair = block->clause->term; pair != NULL; pair = pair->right) {
        const struct number number = value_at(block, pair->left, lane);
        if (number.state != NUMBER_EXACT || number.value != (int64_t)number.value)
            return false;
        *next++ = (int64_t)number.value;
    }
    *to = next;
    return true;
}

bool clause_gather(const struct clause *clause, struct clause_state *state, struct buffer *values,
                   bool *is_complete, spg_error *error) {
    const size_t width = term_list_length(clause->term);
    struct block block;
    *is_complete = true;
    for (start_blocks(&block, clause, state); *is_complete && next_block(&block);) {
        int64_t *to = (void *)buffer_reserve(values, block.count * width * sizeof *to, error);
        if (to == NULL)
            return false;
        if (gather_whole(&block, width, to))
            to += block.count * width;
        else
            for (size_t i = 0; *is_complete && i < block.count; i++)
                *is_complete = gather_one(&block, i, &to);
        values->size = (size_t)((char *)to - values->data);
    }
    return true;
}
