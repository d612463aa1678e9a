#include "format/clause.h"

#include "format/case_index.h"
#include "format/repeats.h"

static const struct number MISSING = {0, NUMBER_MISSING};

/* ---- Words ---- */

struct letters {
    const char *start;
    size_t length;
};

static struct letters letters_of(const struct clause_state *state, struct number word) {
    const int64_t span = (int64_t)word.value;
    return (struct letters){state->index->window.words + span_offset(span), span_length(span)};
}

static bool has_only(const uint64_t *allowed, struct letters word) {
    for (size_t i = 0; i < word.length; i++)
        if (!letters_have(allowed, word.start[i]))
            return false;
    return true;
}

/* An operation on the word or the letter `left`. */
static struct number word_value(const struct term *term, const struct clause_state *state,
                                struct number left, struct number right) {
    if (left.state != NUMBER_EXACT || right.state != NUMBER_EXACT)
        return MISSING;
    const char letter = (char)left.value;
    const struct letters word =
        term->left->type == TYPE_WORD ? letters_of(state, left) : (struct letters){&letter, 1};
    switch (term->operation) {
    case OPERATION_LENGTH:
        return number_exact(word.length);
    case OPERATION_LETTER:
        return right.value >= 1 && right.value <= word.length
                   ? number_exact(word.start[right.value - 1])
                   : MISSING;
    case OPERATION_HAS_ONLY:
        return number_exact(has_only(term->letters, word) == (term->relation == RELATION_EQUAL));
    default: {
        const struct letters other =
            term->right->operation == OPERATION_TEXT
                ? (struct letters){term->right->text, (size_t)term->right->number}
                : letters_of(state, right);
        const int order = words_order(word.start, word.length, other.start, other.length);
        return number_exact(relation_holds(term->relation, order, 0));
    }
    }
}

/* ---- Lists ---- */

/* The row or the token at `position` in the run of `row`. Returns false if there is none. */
static ALWAYS_INLINE bool locate(const struct term *term, const struct case_index *index,
                                 struct number row, struct number position, size_t *found) {
    if (row.state != NUMBER_EXACT || position.state != NUMBER_EXACT)
        return false;
    const struct index_run run = case_index_run(index, term->step, (size_t)row.value);
    if (position.value < 1 || position.value > run.count)
        return false;
    const size_t column = term->operation == OPERATION_VALUE ? term->index : 0;
    *found =
        run.start + (size_t)(position.value - 1) * case_index_stride(index, term->step) + column;
    return term->operation == OPERATION_ROW || *found < index->window.count;
}

static ALWAYS_INLINE struct number list_value(const struct term *term,
                                              const struct case_index *index, struct number row,
                                              struct number position) {
    size_t found = 0;
    if (term->operation == OPERATION_SIZE)
        return row.state == NUMBER_EXACT
                   ? number_exact(case_index_run(index, term->step, (size_t)row.value).count)
                   : MISSING;
    if (!locate(term, index, row, position, &found))
        return MISSING;
    if (term->operation == OPERATION_ROW)
        return number_exact(found);
    const int64_t value = window_token(&index->window, found);
    if (term->operation == OPERATION_VALUE)
        return number_exact(value);
    const struct format *format = index->format;
    if (value < format->base) /* a root, which is the end of no edge */
        return MISSING;
    const unsigned first_child = format->base + step_form(&format->steps[term->step])->rows_less;
    return number_exact(term->index == 0 ? value : first_child + position.value - 1);
}

/* ---- Terms. NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH ---- */

/* A list outside any group has no row as its operand, and then the case stands for that. */
static ALWAYS_INLINE struct number operand_value(const struct term *operand,
                                                 const struct clause_state *state) {
    if (operand != NULL && operand->operation == OPERATION_AXIS)
        return number_exact(state->at[operand->index]);
    return operand != NULL ? clause_value(operand, state) : number_exact(state->case_row);
}

struct number clause_value(const struct term *term, const struct clause_state *state) {
    switch (term->operation) {
    case OPERATION_NUMBER:
    case OPERATION_TEXT:
        return number_exact(term->number);
    case OPERATION_FIELD: /* only the count of cases is in no list */
        return number_exact(state->index->window.case_count);
    case OPERATION_AXIS:
        return number_exact(state->at[term->index]);
    case OPERATION_AGGREGATE:
        return state->aggregates[term->index];
    default:
        break;
    }
    const struct number left = operand_value(term->left, state);
    const struct number right = operand_value(term->right, state);
    if (term->operation <= OPERATION_OR)
        return term_apply(term, left, right);
    if (term->operation == OPERATION_PAIR)
        return (struct number){0, MAX(left.state, right.state)};
    return term->operation >= OPERATION_SIZE ? list_value(term, state->index, left, right)
                                             : word_value(term, state, left, right);
}

/* NOLINTEND(misc-no-recursion) */

bool clause_token(const struct term *term, const struct clause_state *state, size_t *token) {
    if (clause_value(term, state).state != NUMBER_EXACT)
        return false;
    if (term->operation == OPERATION_LETTER)
        term = term->left;
    return locate(term, state->index, operand_value(term->left, state),
                  clause_value(term->right, state), token);
}

/* ---- Positions ---- */

int64_t clause_extent(const struct clause *clause, unsigned axis,
                      const struct clause_state *state) {
    const struct term *term = clause->extents[axis];
    if (term->operation == OPERATION_SIZE && term->left == NULL)
        return (int64_t)case_index_run(state->index, term->step, state->case_row).count;
    const struct number extent = clause_value(term, state);
    return extent.state == NUMBER_EXACT ? (int64_t)extent.value : 0;
}

/* Goes on from a position at which the first `depth` axes stand, until all `axes` do. With `steps`,
 * the last of those first takes a step. */
static bool settle(const struct clause *clause, unsigned axes, struct clause_state *state,
                   unsigned depth, bool steps) {
    for (;;) {
        if (steps) {
            while (depth > 0 && state->at[depth - 1] >= state->last[depth - 1])
                depth--;
            if (depth == 0)
                return false;
            state->at[depth - 1]++;
        }
        if (depth == axes)
            return true;
        state->at[depth] = 0;
        state->last[depth] = clause_extent(clause, depth, state);
        depth++;
        steps = true;
    }
}

bool clause_first(const struct clause *clause, unsigned axes, struct clause_state *state) {
    return settle(clause, axes, state, 0, false);
}

bool clause_next(const struct clause *clause, unsigned axes, struct clause_state *state) {
    return settle(clause, axes, state, axes, true);
}

/* ---- Aggregates ---- */

struct number fold_start(enum fold fold) {
    return fold == FOLD_MIN || fold == FOLD_MAX ? MISSING : number_exact(0);
}

struct number fold_step(enum fold fold, struct number so_far, struct number value) {
    static const enum operation OPERATIONS[] = {[FOLD_TOTAL] = OPERATION_ADD,
                                                [FOLD_COUNT] = OPERATION_ADD,
                                                [FOLD_MIN] = OPERATION_MIN,
                                                [FOLD_MAX] = OPERATION_MAX,
                                                [FOLD_GCD] = OPERATION_GCD};
    if (so_far.state == NUMBER_MISSING || value.state == NUMBER_MISSING)
        return value.state == NUMBER_MISSING ? so_far : value;
    return number_apply(OPERATIONS[fold], so_far, value);
}
