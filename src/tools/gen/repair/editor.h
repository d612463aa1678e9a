/* Changes one number, letter or word of a finished case, so that a term of a limit comes to another
 * value at one position. A change can be taken back. */
#pragma once

#include "format/case_index.h"
#include "format/clause.h"
#include "gen/plan.h"

struct editor {
    const struct plan *plan;
    int64_t *tokens;
    struct buffer *words;
    struct case_index *index;
    struct random random;
    spg_error *error;
    bool has_failed; /* for lack of memory */
    bool has_changed_single;

    /* What may change. */
    struct interval ranges[MAX_FIELDS]; /* of values, and of the lengths of words */
    field_set fixed;
    field_set
        singles; /* those that a case has once. Other limits rest on them, so they come last */
    size_t kept_token;
    bool edges_ascend; /* each leads from a smaller label to a larger, so that ends can be moved */

    bool is_on_repeat; /* the values at hand stand twice, so nothing rests on such an edge */

    /* What to prefer. */
    bool frees_singles;
    bool goes_backwards; /* and so changes the earlier of two values */

    /* When each value was last changed. Older ones go first, so that a limit does not just undo
     * what another has done. Words that have moved may share an entry. */
    uint32_t *changed_at;
    size_t entry_count;
    uint32_t clock;
};

/* A way to bring a term nearer to its goal. */
struct candidate {
    const struct term
        *term;            /* a value, a letter, a length, a condition on words, or an aggregate */
    struct interval goal; /* for that term */
    size_t token;
    size_t letter;    /* from 1; or 0 */
    bool is_exchange; /* the values of `token` and `partner` trade places */
    size_t partner;
    uint64_t cost;
};

enum { MAX_CANDIDATES = 32 };

struct candidates {
    struct candidate list[MAX_CANDIDATES];
    unsigned count;
    unsigned offered; /* also those for which the list had no room */
};

static inline bool term_is_inequality(const struct term *term) {
    return term->operation == OPERATION_COMPARE && term->relation != RELATION_EQUAL &&
           term->relation != RELATION_UNEQUAL;
}

/* The fields whose values must all differ under a limit such as distinct(l, r), or else none. */
field_set limit_distinct_fields(const struct limit *limit);

/* Whether one limit asks that of all these fields. */
bool editor_keeps_distinct(const struct editor *editor, field_set fields);

/* Whether the term is an inequality between two such values, as l < r is beside distinct(l, r). It
 * is mended by exchanging them, since there may be no free value to change one to. */
bool editor_exchanges_in(const struct editor *editor, const struct term *term);

/* Appends the candidates that a term has at the state's position. A condition's goal is 0 or 1. */
void editor_find_candidates(struct editor *editor, const struct term *term, struct interval goal,
                            const struct clause_state *state, struct candidates *candidates);

/* The cheapest candidate, or with `at_random` any that is not far dearer. There must be one. */
const struct candidate *editor_choose(struct editor *editor, const struct candidates *candidates,
                                      bool at_random);

/* What was there before a change. */
struct change {
    struct candidate candidate;
    int64_t token;
    char letter;
    size_t words_size;
};

/* Which of the values that meet a goal is taken. Half of the way suits x = -x. */
enum reach { REACH_ANY, REACH_NEAREST, REACH_HALF };

/* Takes a candidate that is no aggregate. */
struct change editor_change(struct editor *editor, const struct candidate *candidate,
                            const struct clause_state *state, enum reach reach);

/* Changes must be taken back in reverse order. */
void editor_undo(struct editor *editor, const struct change *change);

/* ---- goals.c ---- */

/* As a goal, it asks only for another value. */
static const struct interval ANY_VALUE = {-INTERVAL_HUGE, INTERVAL_HUGE};

struct operands {
    int128 own;   /* the one that is to change */
    int128 other; /* which stays */
    bool own_is_left;
};

/* A range for the own operand that brings the result into `goal`, or else nearer to it. Where there
 * are several, chance picks one. The operation is one from OPERATION_ADD to OPERATION_ABS. */
struct interval goal_for_operand(enum operation operation, struct operands operands,
                                 struct interval goal, struct random *random);
