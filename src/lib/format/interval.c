#include "format/interval.h"

static const struct interval EMPTY = {1, 0};
static const struct interval EVERYTHING = {-INTERVAL_HUGE, INTERVAL_HUGE};

int128 interval_multiply(int128 one, int128 other) {
    if (one == (int64_t)one && other == (int64_t)other)
        return interval_nearest(EVERYTHING, one * other);
    int128 size = other < 0 ? -other : other;
    if (size != 0 && (one < 0 ? -one : one) > INTERVAL_HUGE / size)
        return (one < 0) == (other < 0) ? INTERVAL_HUGE : -INTERVAL_HUGE;
    return one * other;
}

int128 interval_divide(int128 dividend, int128 divisor) {
    int128 quotient = dividend / divisor;
    return quotient - (quotient * divisor != dividend && (dividend < 0) != (divisor < 0));
}

int128 interval_root(int128 power, int128 exponent) {
    const uint64_t upper = (uint64_t)(power >> 64);
    const int bits =
        upper != 0 ? 128 - __builtin_clzll(upper) : 64 - __builtin_clzll((uint64_t)power | 1);
    int128 root = 0;
    for (int128 bit = (int128)1 << bits / exponent; bit > 0; bit >>= 1) {
        int128 product = 1;
        for (int128 i = 0; i < exponent && product <= power; i++)
            product = interval_multiply(product, root + bit);
        root += product <= power ? bit : 0;
    }
    return root;
}

static int128 raise(int128 base, int128 exponent) {
    enum { ALWAYS_HUGE = 126 }; /* an even exponent, for any base but -1, 0 and 1 */
    int128 power = 1;
    for (int128 left = MIN(exponent, ALWAYS_HUGE + exponent % 2); left > 0; left--)
        power = interval_multiply(power, base);
    return power;
}

/* For an operation that is greatest and least where both operands are at an end. */
static struct interval over_corners(int128 (*operate)(int128, int128), struct interval left,
                                    struct interval right) {
    const int128 corners[] = {operate(left.low, right.high), operate(left.high, right.low),
                              operate(left.high, right.high)};
    struct interval result = interval_point(operate(left.low, right.low));
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        result = (struct interval){MIN(result.low, corners[i]), MAX(result.high, corners[i])};
    return result;
}

static struct interval quotients(struct interval left, struct interval right) {
    right.low += right.low == 0;
    right.high -= right.high == 0;
    if (interval_is_empty(right))
        return EMPTY;
    if (!interval_has(right, 0))
        return over_corners(interval_divide, left, right);
    int128 size = MAX(-left.low, left.high);
    return (struct interval){-size, size};
}

static struct interval powers(struct interval base, struct interval exponent) {
    exponent.low = MAX(exponent.low, 0);
    if (interval_is_empty(exponent))
        return EMPTY;
    if (base.low >= 0 || (base.low == base.high && exponent.low == exponent.high))
        return over_corners(raise, base, exponent);
    int128 size = raise(MAX(-base.low, base.high), exponent.high);
    bool is_square = exponent.low == exponent.high && exponent.low % 2 == 0;
    return (struct interval){is_square ? 0 : -size, size};
}

static struct interval remainders(struct interval left, struct interval right) {
    if (right.low == right.high && right.low != 0) {
        const int128 quotient = interval_divide(left.low, right.low);
        if (quotient == interval_divide(left.high, right.low))
            return (struct interval){left.low - quotient * right.low,
                                     left.high - quotient * right.low};
    }
    if (right.low == 0 && right.high == 0)
        return EMPTY;
    return (struct interval){MIN(right.low + 1, 0), MAX(right.high - 1, 0)};
}

static struct interval magnitudes(struct interval range) {
    return (struct interval){MAX(MAX(range.low, -range.high), 0), MAX(range.high, -range.low)};
}

static struct interval common_divisors(struct interval left, struct interval right) {
    if (left.low == left.high && right.low == right.high)
        return interval_point(
            number_apply(OPERATION_GCD, number_exact(left.low), number_exact(right.low)).value);
    return (struct interval){!interval_has(left, 0) || !interval_has(right, 0),
                             MAX(magnitudes(left).high, magnitudes(right).high)};
}

static bool may_hold(enum relation relation, struct interval left, struct interval right) {
    if (relation == RELATION_UNEQUAL)
        return left.low != right.high || left.high != right.low;
    return !interval_is_empty(interval_narrow(left, relation, right));
}

static struct interval operate(const struct term *term, struct interval left,
                               struct interval right) {
    switch (term->operation) {
    case OPERATION_ADD:
        return (struct interval){left.low + right.low, left.high + right.high};
    case OPERATION_SUBTRACT:
        return (struct interval){left.low - right.high, left.high - right.low};
    case OPERATION_MULTIPLY:
        return over_corners(interval_multiply, left, right);
    case OPERATION_DIVIDE:
        return quotients(left, right);
    case OPERATION_REMAINDER:
        return remainders(left, right);
    case OPERATION_POWER:
        return powers(left, right);
    case OPERATION_MIN:
    case OPERATION_AND:
        return (struct interval){MIN(left.low, right.low), MIN(left.high, right.high)};
    case OPERATION_MAX:
    case OPERATION_OR:
        return (struct interval){MAX(left.low, right.low), MAX(left.high, right.high)};
    case OPERATION_GCD:
        return common_divisors(left, right);
    case OPERATION_ABS:
        return magnitudes(left);
    default:
        return (struct interval){!may_hold(relation_negated(term->relation), left, right),
                                 may_hold(term->relation, left, right)};
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): within MAX_TERM_DEPTH */
struct interval interval_of_term(const struct term *term, const struct interval *fields) {
    struct interval result = interval_point(term->number);
    if (term->operation == OPERATION_FIELD) {
        result = fields[term->field];
    } else if (term->operation != OPERATION_NUMBER) {
        const struct interval left = interval_of_term(term->left, fields);
        const struct interval right =
            term->right != NULL ? interval_of_term(term->right, fields) : left;
        result = interval_is_empty(left) || interval_is_empty(right) ? EMPTY
                                                                     : operate(term, left, right);
    }
    if (interval_is_empty(result)) /* a condition on what has no value does not hold */
        return term->type == TYPE_CONDITION ? interval_point(0) : EMPTY;
    return interval_prefer(EVERYTHING, result);
}

bool bounds_narrow(struct bounds *bounds, enum relation relation, int128 number) {
    const struct interval left =
        interval_narrow(interval_of_bounds(*bounds), relation,
                        interval_point(interval_nearest(EVERYTHING, number)));
    *bounds = interval_bounds(left);
    return !interval_is_empty(left);
}
