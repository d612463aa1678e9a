/* How the time of each entry grows with n, shape by shape. It is CPU time: on a busy machine,
 * the wall clock makes a linear solver look quadratic. */
#pragma once

#include <math.h>

#include "bench/bench_entry.h"

enum { SCALE_MOST_SHAPES = 6, SCALE_MOST_SIZES = 12 };

struct point {
    double x;
    double y;
};

/* One entry on one shape. It ends early where the entry fails or gets slow. */
struct curve {
    const char *shape; /* or, for a problem without a structure, the pattern of its values */
    struct point points[SCALE_MOST_SIZES]; /* n, and the best run's seconds for the slower winner */
    size_t count;
    double exponent; /* NAN if the times are too short to tell, or it failed */
    struct failure failure;
    uint64_t failed_n;
};

struct curves {
    struct curve by_shape[SCALE_MOST_SHAPES];
};

struct scale {
    struct bench_input *input; /* open; its input is replaced */
    const struct bench_entry *entries;
    size_t count;
    size_t runs; /* 0 for the usual number */
    const struct input_maker *maker;

    /* Results: */
    struct curves *curves; /* by entry */
    size_t shape_count;
    size_t failures;
    uint64_t cases; /* in each input */
};

/* An entry's failure is no error. Call scale_free whatever the outcome. */
bool scale_run(struct scale *scale, spg_error *error);

void scale_free(struct scale *scale);

/* Sets `exponent` from the points. */
void curve_fit(struct curve *curve);

/* To one decimal, as reports show it. */
static inline double curve_growth(const struct curve *curve) {
    return round(curve->exponent * 10) / 10;
}

/* Whether it is nearer to quadratic than to linear. Caches and logarithms stay well below that. */
static inline bool curve_is_steep(const struct curve *curve) {
    return curve_growth(curve) >= 1.5;
}
