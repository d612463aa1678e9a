/* Works backwards through one operation: what an operand must be for the result to be in a range.
 */
#include "gen/repair/editor.h"

static struct interval negated(struct interval range) {
    return (struct interval){-range.high, -range.low};
}

static struct interval shifted(struct interval range, int128 by) {
    return interval_prefer(ANY_VALUE, (struct interval){range.low + by, range.high + by});
}

static struct interval for_factor(int128 other, struct interval goal) {
    if (other == 0)
        return ANY_VALUE;
    goal = other < 0 ? negated(goal) : goal;
    other = other < 0 ? -other : other;
    const int128 high = interval_divide(goal.high, other);
    return (struct interval){MIN(-interval_divide(-goal.low, other), high), high};
}

static struct interval for_dividend(int128 divisor, struct interval goal) {
    if (divisor <= 0)
        return ANY_VALUE;
    return (struct interval){interval_multiply(goal.low, divisor),
                             interval_multiply(goal.high + 1, divisor) - 1};
}

/* Between the same two multiples of the divisor as now, or the next two. */
static struct interval for_remainder(struct operands operands, struct interval goal,
                                     struct random *random) {
    const int128 divisor = operands.other;
    if (!operands.own_is_left && random_below(random, 4) > 0) /* the divisors found so are small */
        return interval_point(operands.own);
    if (!operands.own_is_left)
        return interval_point(number_apply(OPERATION_GCD,
                                           number_exact(operands.other - MAX(goal.low, 0)),
                                           number_exact(operands.own + random_below(random, 4)))
                                  .value);
    if (divisor <= 0)
        return ANY_VALUE;
    const int128 multiple = interval_divide(operands.own, divisor) + random_below(random, 3) - 1;
    return shifted(interval_prefer((struct interval){0, divisor - 1}, goal),
                   interval_multiply(multiple, divisor));
}

static struct interval for_magnitude(int128 own, struct interval goal, struct random *random) {
    goal.high = MAX(goal.high, 0);
    if (goal.low <= 0)
        return (struct interval){-goal.high, goal.high};
    return (own < 0) != (random_below(random, 4) == 0) ? negated(goal) : goal;
}

static struct interval for_base(struct operands operands, struct interval goal,
                                struct random *random) {
    enum { LARGEST_EXPONENT = 64 };
    const int128 exponent = operands.other;
    if (!operands.own_is_left || exponent < 2 || exponent > LARGEST_EXPONENT)
        return ANY_VALUE;
    const bool is_negative = exponent % 2 == 1 && goal.high < 0;
    goal = is_negative ? negated(goal) : goal;
    struct interval size = {0, interval_root(MIN(MAX(goal.high, 0), INTERVAL_HUGE - 1), exponent)};
    if (goal.low > 0)
        size.low = MIN(interval_root(goal.low - 1, exponent) + 1, size.high);
    if (exponent % 2 == 0)
        return for_magnitude(operands.own, size, random);
    return is_negative ? negated(size) : size;
}

static struct interval for_least(int128 other, struct interval goal) {
    return interval_has(goal, other) ? (struct interval){goal.low, INTERVAL_HUGE} : goal;
}

/* A number nearby is likely to be coprime. For any other goal, a multiple of the divisor. */
static struct interval for_common_divisor(int128 own, struct interval goal, struct random *random) {
    const int128 divisor = MAX(goal.low, 1);
    const int128 multiple = interval_divide(own, divisor) + random_below(random, 7) - 3;
    return interval_point(interval_multiply(multiple, divisor));
}

struct interval goal_for_operand(enum operation operation, struct operands operands,
                                 struct interval goal, struct random *random) {
    const int128 other = operands.other = interval_nearest(ANY_VALUE, operands.other);
    operands.own = interval_nearest(ANY_VALUE, operands.own);
    if (interval_has(goal, ANY_VALUE.low) && interval_has(goal, ANY_VALUE.high))
        return ANY_VALUE;
    switch (operation) {
    case OPERATION_ADD:
        return shifted(goal, -other);
    case OPERATION_SUBTRACT:
        return shifted(operands.own_is_left ? goal : negated(goal), other);
    case OPERATION_MULTIPLY:
        return for_factor(other, goal);
    case OPERATION_DIVIDE:
        return operands.own_is_left ? for_dividend(other, goal) : ANY_VALUE;
    case OPERATION_REMAINDER:
        return for_remainder(operands, goal, random);
    case OPERATION_POWER:
        return for_base(operands, goal, random);
    case OPERATION_MIN:
        return for_least(other, goal);
    case OPERATION_MAX:
        return negated(for_least(-other, negated(goal)));
    case OPERATION_GCD:
        return for_common_divisor(operands.own, goal, random);
    default:
        return for_magnitude(operands.own, goal, random);
    }
}
