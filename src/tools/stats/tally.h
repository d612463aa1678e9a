/* Figures about the cases of a test, or of many tests. A zeroed tally has none. */
#pragma once

#include "stats/measures.h"

/* The least and the greatest of some numbers. A zeroed range has none. */
struct value_range {
    bool any;
    int64_t low;
    int64_t high;
};

static inline void value_range_add(struct value_range *range, int64_t low, int64_t high) {
    *range = (struct value_range){true, range->any ? MIN(range->low, low) : low,
                                  range->any ? MAX(range->high, high) : high};
}

/* How many verdicts go to each player. */
struct wins {
    uint64_t first;
    uint64_t second;
};

static inline struct wins wins_sum(struct wins a, struct wins b) {
    return (struct wins){a.first + b.first, a.second + b.second};
}

enum { SIZE_CLASSES = 63 };

/* The n of class k are those from 2^k up to 2^(k+1) - 1. Class 0 also has all that are smaller. */
static inline unsigned size_class(int64_t n) {
    return n < 1 ? 0 : 63 - (unsigned)__builtin_clzll((uint64_t)n);
}

struct tally {
    uint64_t cases;
    uint64_t fingerprint; /* a hash of the cases and their order, whatever the white space */
    int64_t sum_n;        /* like every sum here, it stops at the ends of its type */
    struct value_range fields[MAX_FIELDS]; /* of a word, its length */
    uint64_t tight;    /* a bit for each measured inequality that some values only just keep */
    unsigned specials; /* a bit for each of the game's special cases that occurs */

    /* Over the structures. */
    uint32_t max_vertices;
    uint32_t max_depth;         /* edges from a root to a leaf, or along a path of a DAG */
    uint32_t max_degree;        /* edges at a vertex */
    uint32_t max_corner_degree; /* sides and diagonals at a corner, which no limit is about */
    uint64_t other_roots;       /* structures whose root is not the first vertex */
    uint64_t ears;              /* polygons whose first triangle, the black one, is an ear */

    /* All zero unless the game says who wins. */
    struct wins by_parity[2]; /* of n */
    struct wins by_size[SIZE_CLASSES];
    uint64_t draws;

    /* Over the tests. */
    uint64_t tests;
    double first_shares; /* the sum of the parts of their cases that the first player wins */
    double second_shares;
    struct value_range case_counts;
    int64_t largest_sums[MAX_MEASURED_SUMS];
};

static inline struct wins tally_wins(const struct tally *tally) {
    return wins_sum(tally->by_parity[0], tally->by_parity[1]);
}

/* The values of the problem's n. */
static inline struct value_range tally_n(const struct tally *tally,
                                         const struct measures *measures) {
    return measures->size_field == NO_FIELD ? (struct value_range){0}
                                            : tally->fields[measures->size_field];
}

static inline int64_t saturated(int128 value) {
    return value > INT64_MAX ? INT64_MAX : (int64_t)MAX(value, INT64_MIN);
}

void tally_add(struct tally *total, const struct tally *part);
