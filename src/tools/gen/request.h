/* What to generate. The same request gives the same cases for ever, so every constant, order and
 * draw in this folder is part of a promise. A new shape or pattern must stay out of `mixed`. Each
 * field draws from a stream of its own, so a new column leaves the trees as they were. The tests of
 * the command pin the checksums. */
#pragma once

#include "base/buffer.h"
#include "games/problems.h"

enum gen_shape {
    GEN_MIXED, /* for each case, one of those that can meet the request */
    GEN_RANDOM,
    GEN_DEEP,
    GEN_PATH,
    GEN_STAR,
    GEN_CATERPILLAR,
    GEN_BROOM,
    GEN_SPIDER,
    GEN_BINARY,
    GEN_K_ARY,
    GEN_ODD,
    GEN_FAN,
    GEN_ZIGZAG,
    GEN_BALANCED,
    GEN_SPARSE,
    GEN_DENSE,
    GEN_LAYERED,
    GEN_LONG,
    GEN_CYCLES,
    GEN_LAST_SHAPE = GEN_CYCLES
};

/* How numbers, letters and the kinds of query are drawn. */
enum gen_pattern {
    GEN_PATTERN_MIXED, /* for each field of each case, one of the others */
    GEN_PATTERN_UNIFORM,
    GEN_PATTERN_TINY,    /* the few values nearest to 0 */
    GEN_PATTERN_EXTREME, /* at or next to both ends */
    GEN_PATTERN_EQUAL,
    GEN_PATTERN_SORTED,
    GEN_PATTERN_REVERSED,
    GEN_PATTERN_POWERS, /* of two, and their neighbours; a word repeats a short one */
    GEN_PATTERN_LOWEST,
    GEN_PATTERN_HIGHEST,
    GEN_PATTERNS
};

/* How the sizes of a case are drawn: its n, and every other field that counts something. */
enum gen_sizes {
    GEN_SIZES_ANY,   /* n is uniform over its range, and the others are at most about twice max_n */
    GEN_SIZES_LEAST, /* each is as small as the limits and the range of n allow */
    GEN_SIZES_LARGEST /* each is as large, in the order of the input but n first */
};

enum gen_winner {
    GEN_WINNER_ANY, /* left to chance */
    GEN_WINNER_FIRST,
    GEN_WINNER_SECOND,
    GEN_WINNER_MIXED /* half each, as far as both are possible */
};

/* The black triangle of a polygon: two of its sides are the polygon's, or one, or none. */
enum gen_black { GEN_BLACK_ANY, GEN_BLACK_EAR, GEN_BLACK_SIDE, GEN_BLACK_INSIDE };

/* The user's own program, which says who wins in place of the game. */
struct gen_reference {
    /* Appends its output for a whole input. One thread calls it at a time. */
    bool (*answer)(void *context, const struct buffer *input, struct buffer *output,
                   spg_error *error);
    void *context;
};

/* Only `problem` and the range of n must be set. The problem's limits bind all the rest.
 *
 * A case's n is the format's `size_field`. In a format that counts nothing, such as `a b`, the
 * range of n bounds the magnitude of every number instead. */
struct gen_request {
    const struct problem *problem;
    uint64_t min_n;
    uint64_t max_n;
    enum gen_shape shape;
    enum gen_winner winner;
    bool needs_both_winners; /* refuse mixed winners if one of them cannot be had */
    enum gen_black black;
    bool unshuffled;
    uint64_t seed;

    unsigned subtask; /* from 1; 0 for the problem's own limits */
    enum gen_pattern pattern;
    enum gen_sizes sizes;
    bool is_about_main_size; /* the range of n is for the first structure or count, by any name */
    uint64_t max_value; /* if not 0, other numbers stay this near to 0, where their limits allow */

    /* How many cases the input has; 0 for the fewest that it may have. Each case keeps to an equal
     * share of every limit on a sum, so any so many cases make a valid input. */
    uint64_t cases;
    const struct gen_reference *reference; /* may be NULL */
};

/* Whether a case that misses its winner is good enough. */
static inline bool gen_winner_is_optional(const struct gen_request *request) {
    return request->winner == GEN_WINNER_MIXED && !request->needs_both_winners;
}

struct gen_shapes {
    const enum gen_shape *list;
    uint32_t count;
};

/* The shapes of the problem's first structure; none if it has none. GEN_MIXED is not among them.
 * The limits may rule some of them out. */
struct gen_shapes gen_problem_shapes(const struct problem *problem);

/* As --shape and --pattern take them. */
const char *gen_shape_name(enum gen_shape shape);
const char *gen_pattern_name(enum gen_pattern pattern);

/* Whether the game or the reference says who wins a case. */
bool gen_has_winners(const struct problem *problem, const struct gen_reference *reference);

/* How new inputs are written: counted, unless the problem says otherwise. */
struct format gen_format(const struct problem *problem);

/* ---- The choices that are made for a case before it is built ---- */

/* What a test set may ask of a case to catch a particular mistake. Each is a bit. */
enum twist {
    TWIST_NEAR_MISS = 1,     /* the first player wins narrowly */
    TWIST_KEY_FIRST = 2,     /* the vertex that decides the game has the first label */
    TWIST_KEY_LAST = 4,      /* or the last one */
    TWIST_NO_DEGREE_TWO = 8, /* no vertex of the tree has exactly two neighbours */
    TWIST_ROOT_AT_TOP = 16,  /* a shuffled tree is as deep from its root as it was grown */
    TWIST_KEY_ROW_LAST = 32, /* the edge from the root to the vertex that decides is the last row */
    TWIST_EAR_FIRST = 64,    /* the black ear has the first three corners */
    TWIST_EAR_LAST = 128,    /* or the last three */
};

struct design {
    uint64_t n;
    enum gen_shape shape;
    enum gen_winner winner; /* not mixed */
    enum gen_black black;
};

/* The shape that is built. With too few vertices to tell them apart, some are just stars. */
static inline enum gen_shape design_true_shape(const struct design *design) {
    enum gen_shape shape = design->shape;
    bool needs_five = shape == GEN_BROOM || shape == GEN_SPIDER || shape == GEN_K_ARY;
    return needs_five && design->n < 5 ? GEN_STAR : shape;
}
