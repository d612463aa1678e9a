/* A limit as it applies to a whole case, and the plain way to evaluate it.
 *
 * A clause is a term and the positions at which it is taken. Those are nested loops, called axes:
 * one for each letter such as i, or else one for each group, array and word that the term runs
 * through. A position at which some subscript does not exist is left out.
 *
 * A limit's clauses are its aggregates, inner ones first, and then what must hold. So
 * `count(p_i = i) <= k` is a FOLD_COUNT with one axis, and a FOLD_ALL with none. */
#pragma once

#include "base/buffer.h"
#include "format/format.h"

struct case_index;

enum { MAX_AXES = MAX_GROUP_DEPTH + 2, MAX_CLAUSES = 32 };

enum fold {
    FOLD_ALL,      /* the term holds at every position */
    FOLD_DISTINCT, /* it is a list of pairs, and differs at all positions of all such clauses */
    FOLD_SORTED,   /* it is a list of one value, which never falls along the last axis */

    /* Aggregates. The least and the greatest of no values are missing. */
    FOLD_TOTAL,
    FOLD_COUNT,
    FOLD_MIN,
    FOLD_MAX,
    FOLD_GCD,
    FOLD_SUM /* only while a limit is parsed */
};

struct clause {
    enum fold fold;
    const struct term *term;
    const char *text; /* of an aggregate, such as "total(a)" */
    unsigned axis_count;
    const struct term *extents[MAX_AXES]; /* the last position of each, given the axes before it */
    bool has_letters;                     /* its axes are those that the limit names */
    bool is_by_rows; /* it compares only along the last axis, as distinct(a) and sorted(a) do */
};

/* How many axes there are before the last. */
static inline unsigned clause_outer_axes(const struct clause *clause) {
    return clause->axis_count - (clause->axis_count > 0);
}

/* Where the evaluation of one limit stands. */
struct clause_state {
    const struct case_index *index;
    size_t case_row;                       /* which of the index's cases */
    int64_t at[MAX_AXES];                  /* the position, from 1 along each axis */
    int64_t last[MAX_AXES];                /* kept by clause_first and clause_next */
    struct number aggregates[MAX_CLAUSES]; /* the caller stores what clause_fold gives */
};

/* Each moves to a position of the first `axes` axes, and returns false if there is none left. */
bool clause_first(const struct clause *clause, unsigned axes, struct clause_state *state);
bool clause_next(const struct clause *clause, unsigned axes, struct clause_state *state);

/* The last position along an axis, at the present position of the axes before it. */
int64_t clause_extent(const struct clause *clause, unsigned axis, const struct clause_state *state);

/* Any term of a clause, at the state's position. A word gives its span, and a letter its code. */
struct number clause_value(const struct term *term, const struct clause_state *state);

/* The token that an OPERATION_VALUE or an OPERATION_PARENT reads, or whose word an
 * OPERATION_LETTER reads. Returns false if it is missing. */
bool clause_token(const struct term *term, const struct clause_state *state, size_t *token);

/* Takes one more value into an aggregate, which starts as fold_start(). */
struct number fold_start(enum fold fold);
struct number fold_step(enum fold fold, struct number so_far, struct number value);

/* ---- clause_blocks.c: the same results as the above would give, many positions at a time ---- */

/* The value of an aggregate. It changes the state's position. */
struct number clause_fold(const struct clause *clause, struct clause_state *state);

/* For FOLD_ALL: moves to the first position at which the term fails. False if there is none. */
bool clause_find_failure(const struct clause *clause, struct clause_state *state);

/* For a FOLD_ALL that reads no aggregate: the quick way through many cases, whose stretches along
 * the last axis are mostly short. It returns false where it cannot tell that the term always holds.
 */
bool clause_holds_in_small_cases(const struct clause *clause, const struct case_index *index,
                                 size_t count);

/* For a list of pairs: appends the values at each position along the last axis, as int64_t. If some
 * value does not fit, it stops at that position, with *is_complete false. */
bool clause_gather(const struct clause *clause, struct clause_state *state, struct buffer *values,
                   bool *is_complete, spg_error *error);
