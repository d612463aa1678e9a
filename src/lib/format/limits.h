/* The `limits` of a problem file, each tied to the step at which it can be checked. */
#pragma once

#include "format/clause.h"
#include "format/interval.h"

enum limit_kind {
    LIMIT_COMPARISON, /* `left` against `right`; a chain such as `1 <= l < r` makes one a pair */
    LIMIT_SUM,        /* `left`, summed over the file, is at most `right`, which has no fields */
    LIMIT_DISTINCT,   /* `field` */
    LIMIT_SORTED,     /* `field` */
    LIMIT_LETTERS,    /* the word `field` holds only `letters` */
    LIMIT_CONDITION,  /* any other limit on values, which only its clauses describe */

    /* These are tied to each structure that they can describe. */
    LIMIT_SIMPLE,
    LIMIT_CONNECTED,
    LIMIT_ORDERED,
    LIMIT_DEGREE, /* every vertex's degree against `right` */
    LIMIT_PATH,
    LIMIT_STAR,
    LIMIT_BINARY
};

struct limit {
    enum limit_kind kind;
    const char *text; /* the whole limit as written, such as "0 <= a <= 1e9" */

    /* The step that reads the last of its fields, where all the others are known. A limit that
     * fits several choices stands once for each. */
    unsigned step;
    unsigned field; /* that step's, or NO_FIELD */

    /* If one side is just `field`, it is the left one. Arrays are taken element by element, as far
     * as the shortest goes. Logic, such as `n = 1 or m = 1`, is a left side that must equal 1. A
     * sum reads no array but `field`. */
    struct expression left;
    enum relation relation;
    struct expression right;

    /* What it asks of a whole case. A limit on structures has none, nor has one that is there only
     * because another implies it. A sum has just its FOLD_TOTAL, and only in its first choice. */
    const struct clause *clauses;
    unsigned clause_count;

    bool is_simple;      /* letters or a comparison, which columns.h checks as it reads */
    bool may_fall;       /* a sum whose terms may be negative, so that only its end counts */
    bool is_bound;       /* it compares just `field` with something that does not read `field` */
    bool is_range;       /* a bound by a plain number, other than !=; the set's `bounds` have it */
    unsigned total;      /* which of a file's totals a sum adds to; its choices share one */
    uint64_t letters[2]; /* a bit for each ASCII character */
};

/* The fields that the two sides read. */
static inline field_set limit_fields(const struct limit *limit) {
    return limit->left.fields | limit->right.fields;
}

/* The right side of a sum, or of any other limit where that has no fields. */
static inline int128 limit_number(const struct limit *limit) {
    return limit->right.root->number;
}

/* Whether only its clauses can tell that it holds, and not columns.h or the framer. */
static inline bool limit_needs_clauses(const struct limit *limit) {
    return limit->clause_count > 0 && !limit->is_simple && limit->kind != LIMIT_SUM;
}

/* For a comparison. */
static ALWAYS_INLINE bool limit_holds(const struct limit *limit, const int64_t *values) {
    int128 left = 0;
    int128 right = 0;
    if (UNLIKELY(!limit->left.is_linear || !limit->right.is_linear))
        return number_is_true(number_compare(limit->relation, term_value(limit->left.root, values),
                                             term_value(limit->right.root, values)));
    expression_value(&limit->left, values, &left);
    expression_value(&limit->right, values, &right);
    return relation_holds(limit->relation, left, right);
}

struct limit_set {
    const struct limit *items; /* by step */
    unsigned count;

    /* The limits of step s are items[first[s]] up to items[first[s + 1]]. Those on the count of
     * cases alone have `step_count` for their step. Conditions have one more, and so come last. */
    uint16_t first[MAX_STEPS + 3];

    /* For each field, or a word's length, what its comparisons with plain numbers allow. */
    struct bounds bounds[MAX_FIELDS];

    /* The same, narrowed by its bounds in earlier fields, such as k <= n, and by being a count. */
    struct interval ranges[MAX_FIELDS];

    field_set checked_by_clauses; /* what the limits that are not simple read */
    field_set distinct;
    field_set sorted;
    field_set lettered;              /* the words whose letters are limited */
    uint64_t letters[MAX_FIELDS][2]; /* what all the limits on such a word allow */
    unsigned sum_count;              /* of the totals that a file needs */
};

/* The limits of a step run from here up to those of the next. */
static inline const struct limit *limits_at(const struct limit_set *limits, unsigned step) {
    return &limits->items[limits->first[step]];
}

/* The most cases that one test may have. Accepts NULL for the limits. */
static inline uint64_t limits_most_cases(const struct limit_set *limits,
                                         const struct format *format) {
    if (format->one_case)
        return 1;
    bool is_bounded = limits != NULL && format->count_field != NO_FIELD &&
                      limits->bounds[format->count_field].high < INT64_MAX;
    return is_bounded ? (uint64_t)MAX(limits->bounds[format->count_field].high, 0) : UINT64_MAX;
}

struct subtask {
    int64_t points;
    const char *text;        /* its further limits as written; may be empty */
    struct limit_set limits; /* those and the problem's */
};
