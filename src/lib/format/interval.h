/* Arithmetic on ranges of integers, to tell what an expression can be from its fields' limits. */
#pragma once

#include "format/expression.h"

/* Both ends are allowed. It is empty if low > high. */
struct interval {
    int128 low;
    int128 high;
};

/* Results are cut off here, so that the sum of two ends always fits. */
#define INTERVAL_HUGE ((int128)1 << 125)

static inline struct interval interval_point(int128 value) {
    return (struct interval){value, value};
}

static inline bool interval_is_empty(struct interval range) {
    return range.low > range.high;
}

static inline bool interval_has(struct interval range, int128 value) {
    return range.low <= value && value <= range.high;
}

static inline struct interval interval_meet(struct interval one, struct interval other) {
    return (struct interval){MAX(one.low, other.low), MIN(one.high, other.high)};
}

/* The value of the range that is nearest to `value`. */
static inline int128 interval_nearest(struct interval range, int128 value) {
    return MIN(MAX(value, range.low), range.high);
}

/* The part of `range` within `preferred`, or else its one value that is nearest to that. */
static inline struct interval interval_prefer(struct interval range, struct interval preferred) {
    return (struct interval){interval_nearest(range, preferred.low),
                             interval_nearest(range, preferred.high)};
}

/* The part of `range` that stands in that relation to some value of `other`. With != it is all. */
static inline struct interval interval_narrow(struct interval range, enum relation relation,
                                              struct interval other) {
    if (relation <= RELATION_EQUAL)
        range.high = MIN(range.high, other.high - (relation == RELATION_LESS));
    if (relation == RELATION_EQUAL || relation >= RELATION_AT_LEAST)
        range.low = MAX(range.low, other.low + (relation == RELATION_GREATER));
    return range;
}

/* The product, cut off at INTERVAL_HUGE. */
int128 interval_multiply(int128 one, int128 other);

/* The quotient, rounded down. */
int128 interval_divide(int128 dividend, int128 divisor);

/* The greatest base whose power is at most `power`, which is not negative. */
int128 interval_root(int128 power, int128 exponent);

struct interval interval_of_term(const struct term *term, const struct interval *fields);

/* A range that holds every value of the expression while each field stays in its own. It is exact
 * if those are single values, and empty if the expression then has no value. */
static inline struct interval interval_of(const struct expression *expression,
                                          const struct interval *fields) {
    if (!expression->is_linear || expression->factor < 0 || expression->factor > 1)
        return interval_of_term(expression->root, fields);
    if (expression->factor == 0)
        return interval_point(expression->constant);
    const struct interval field = fields[expression->field];
    return (struct interval){field.low + expression->constant, field.high + expression->constant};
}

/* An interval within 64 bits. */
struct bounds {
    int64_t low;
    int64_t high;
};

/* Leaves what stands in that relation to the number. Returns false if no value is left. */
bool bounds_narrow(struct bounds *bounds, enum relation relation, int128 number);

static inline struct interval interval_of_bounds(struct bounds bounds) {
    return (struct interval){bounds.low, bounds.high};
}

/* The range must lie within 64 bits. */
static inline struct bounds interval_bounds(struct interval range) {
    return (struct bounds){(int64_t)range.low, (int64_t)range.high};
}
