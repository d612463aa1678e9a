#include "format/expression.h"

#define LARGEST ((((int128)1 << 126) - 1) * 2 + 1)

static const struct number UNKNOWN = {0, NUMBER_UNKNOWN};

/* ---- Arithmetic. No number is below -LARGEST, so each can be negated. ---- */

static int128 magnitude(int128 value) {
    return value < 0 ? -value : value;
}

static struct number negate(struct number number) {
    return (struct number){-number.value, number.state};
}

static struct number too_large(bool is_negative) {
    return (struct number){is_negative ? -LARGEST : LARGEST, NUMBER_BEYOND};
}

/* Whether all that the operand may be beyond its value takes the sum further from 0. */
static bool leads_away(struct number operand, int128 sum) {
    return operand.state == NUMBER_EXACT || (operand.value > 0 ? sum > 0 : sum < 0);
}

static struct number add(struct number left, struct number right) {
    struct number sum = {0, MAX(left.state, right.state)};
    if (__builtin_add_overflow(left.value, right.value, &sum.value) || sum.value < -LARGEST)
        return too_large(left.value < 0);
    return leads_away(left, sum.value) && leads_away(right, sum.value) ? sum : UNKNOWN;
}

static struct number multiply(struct number left, struct number right) {
    struct number product = {0, MAX(left.state, right.state)};
    if (__builtin_mul_overflow(left.value, right.value, &product.value) || product.value < -LARGEST)
        return too_large((left.value < 0) != (right.value < 0));
    return product.value == 0 ? number_exact(0) : product;
}

static struct number divide(struct number left, struct number right) {
    if (right.value == 0)
        return UNKNOWN;
    const int128 quotient = left.value / right.value - (left.value % right.value != 0 &&
                                                        (left.value < 0) != (right.value < 0));
    if (right.state == NUMBER_BEYOND)
        return left.state == NUMBER_EXACT && magnitude(left.value) < magnitude(right.value)
                   ? number_exact(quotient)
                   : UNKNOWN;
    return left.state == NUMBER_BEYOND && quotient == 0 ? UNKNOWN
                                                        : (struct number){quotient, left.state};
}

static struct number remainder_of(struct number left, struct number right) {
    if (left.state != NUMBER_EXACT || right.value == 0 || divide(left, right).state != NUMBER_EXACT)
        return UNKNOWN;
    const struct number rest = number_exact(left.value % right.value);
    return rest.value != 0 && (rest.value < 0) != (right.value < 0) ? add(rest, right) : rest;
}

static struct number raise_to_power(struct number base, struct number exponent) {
    if (exponent.state != NUMBER_EXACT || exponent.value < 0)
        return UNKNOWN;
    struct number power = number_exact(1);
    for (int128 rest = exponent.value; rest > 0; rest /= 2) {
        if (rest % 2 == 1)
            power = multiply(power, base);
        if (rest > 1)
            base = multiply(base, base);
    }
    return power;
}

static struct number common_divisor(struct number left, struct number right) {
    if (left.state != NUMBER_EXACT || right.state != NUMBER_EXACT)
        return UNKNOWN;
    int128 divisor = magnitude(left.value);
    for (int128 rest = magnitude(right.value); rest != 0;) {
        const int128 next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return number_exact(divisor);
}

static struct number least(struct number left, struct number right) {
    const struct number is_less = number_compare(RELATION_LESS, left, right);
    if (is_less.state != NUMBER_EXACT)
        return UNKNOWN;
    return is_less.value != 0 ? left : right;
}

struct number number_compare(enum relation relation, struct number left, struct number right) {
    const enum number_state worst = MAX(left.state, right.state);
    if (worst == NUMBER_EXACT)
        return number_exact(relation_holds(relation, left.value, right.value));
    if (worst > NUMBER_BEYOND)
        return (struct number){0, worst};
    const struct number difference = add(left, negate(right));
    return difference.state == NUMBER_UNKNOWN
               ? UNKNOWN
               : number_exact(relation_holds(relation, difference.value, 0));
}

struct number number_apply(enum operation operation, struct number left, struct number right) {
    if (MAX(left.state, right.state) > NUMBER_BEYOND)
        return (struct number){0, MAX(left.state, right.state)};
    switch (operation) {
    case OPERATION_ADD:
        return add(left, right);
    case OPERATION_SUBTRACT:
        return add(left, negate(right));
    case OPERATION_MULTIPLY:
        return multiply(left, right);
    case OPERATION_DIVIDE:
        return divide(left, right);
    case OPERATION_REMAINDER:
        return remainder_of(left, right);
    case OPERATION_POWER:
        return raise_to_power(left, right);
    case OPERATION_MIN:
        return least(left, right);
    case OPERATION_MAX:
        return negate(least(negate(left), negate(right)));
    case OPERATION_GCD:
        return common_divisor(left, right);
    default:
        return (struct number){magnitude(left.value), left.state};
    }
}

/* ---- Terms ---- */

void term_measure(struct term *term) {
    const bool reads = term->operation == OPERATION_FIELD || term->operation == OPERATION_VALUE ||
                       term->operation == OPERATION_PARENT;
    term->fields = reads ? field_bit(term->field) : 0;
    term->axes = term->operation == OPERATION_AXIS ? (uint64_t)1 << term->index : 0;
    term->operations = OPERATION_BIT(term->operation);
    term->depth = term->size = 1;
    const struct term *operands[] = {term->left, term->right};
    for (const struct term **operand = operands; operand < operands + 2; operand++) {
        if (*operand == NULL)
            continue;
        term->fields |= (*operand)->fields;
        term->axes |= term->operation != OPERATION_AGGREGATE ? (*operand)->axes : 0;
        term->operations |= (*operand)->operations;
        term->depth = MAX(term->depth, (*operand)->depth + 1);
        term->size += (*operand)->size;
    }
}

struct number term_apply(const struct term *term, struct number left, struct number right) {
    if (term->operation < OPERATION_COMPARE)
        return number_apply(term->operation, left, right);
    if (term->operation == OPERATION_COMPARE)
        return number_compare(term->relation, left, right);

    /* One side may settle `and` or `or` while the other is unknown, as in b = 0 or a % b = 0. */
    const int128 settling = term->operation == OPERATION_OR;
    const enum number_state worst = MAX(left.state, right.state);
    const bool is_settled = (left.state == NUMBER_EXACT && left.value == settling) ||
                            (right.state == NUMBER_EXACT && right.value == settling);
    if (is_settled && worst != NUMBER_MISSING)
        return number_exact(settling);
    return worst == NUMBER_EXACT ? number_exact(!settling) : (struct number){0, worst};
}

/* NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH */

static struct number wide_value(const struct term *term, const int64_t *values) {
    if (term->operation == OPERATION_NUMBER)
        return number_exact(term->number);
    if (term->operation == OPERATION_FIELD)
        return number_exact(values[term->field]);
    const struct number left = wide_value(term->left, values);
    return term_apply(term, left, term->right != NULL ? wide_value(term->right, values) : left);
}

static int64_t quick_operation(const struct term *term, const int64_t *values, bool *fits);

/* Clears *fits unless 64 bits do. */
static ALWAYS_INLINE int64_t quick_value(const struct term *term, const int64_t *values,
                                         bool *fits) {
    if (term->operation == OPERATION_FIELD)
        return values[term->field];
    if (term->operation != OPERATION_NUMBER)
        return quick_operation(term, values, fits);
    *fits &= term->number == (int64_t)term->number;
    return (int64_t)term->number;
}

static int64_t quick_operation(const struct term *term, const int64_t *values, bool *fits) {
    const int64_t left = quick_value(term->left, values, fits);
    const int64_t right = term->right != NULL ? quick_value(term->right, values, fits) : 0;
    int64_t result = 0;
    *fits &= operate_quickly(term->operation, term->relation, left, right, &result);
    return result;
}

struct number term_value(const struct term *term, const int64_t *values) {
    bool fits = true;
    const int64_t value = quick_value(term, values, &fits);
    return fits ? number_exact(value) : wide_value(term, values);
}

bool term_is_linear(const struct term *term, enum operation variable, struct linear *form) {
    const enum operation operation = term->operation;
    struct linear left = {0};
    struct linear right = {0};
    if (operation == variable || operation == OPERATION_NUMBER) {
        *form = (struct linear){operation == variable, term->number};
    } else if (operation < OPERATION_ADD || operation > OPERATION_MULTIPLY ||
               !term_is_linear(term->left, variable, &left) ||
               !term_is_linear(term->right, variable, &right)) {
        return false;
    } else if (operation == OPERATION_MULTIPLY) {
        if (left.factor != 0 && right.factor != 0)
            return false;
        *form = (struct linear){left.factor * right.constant + left.constant * right.factor,
                                left.constant * right.constant};
    } else {
        const int sign = operation == OPERATION_ADD ? 1 : -1;
        *form = (struct linear){left.factor + sign * right.factor,
                                left.constant + sign * right.constant};
    }
    return form->factor == (int64_t)form->factor && form->constant == (int64_t)form->constant;
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Many values at a time. Each kind gets a loop of its own, with no choice left in it. ---- */

static ALWAYS_INLINE bool operate_on_each(enum operation operation, enum relation relation,
                                          const int64_t *left, const int64_t *right,
                                          int64_t *results, size_t count) {
    bool fits = true;
    for (size_t i = 0; i < count; i++)
        fits &= operate_quickly(operation, relation, left[i], right[i], &results[i]);
    return fits;
}

bool operate_on_many(enum operation operation, enum relation relation, const int64_t *left,
                     const int64_t *right, int64_t *results, size_t count) {
#define FOR(operation, relation)                                                                   \
    case (operation)*8 + (relation):                                                               \
        return operate_on_each(operation, relation, left, right, results, count)
    switch (operation * 8 + relation) {
        FOR(OPERATION_ADD, 0);
        FOR(OPERATION_SUBTRACT, 0);
        FOR(OPERATION_MULTIPLY, 0);
        FOR(OPERATION_AND, 0);
        FOR(OPERATION_OR, 0);
        FOR(OPERATION_COMPARE, RELATION_LESS);
        FOR(OPERATION_COMPARE, RELATION_AT_MOST);
        FOR(OPERATION_COMPARE, RELATION_EQUAL);
        FOR(OPERATION_COMPARE, RELATION_UNEQUAL);
        FOR(OPERATION_COMPARE, RELATION_AT_LEAST);
        FOR(OPERATION_COMPARE, RELATION_GREATER);
    default:
        return operate_on_each(operation, relation, left, right, results, count);
    }
#undef FOR
}

/* It leaves at the first failure, since a branch that is never taken costs less than a flag. */
static ALWAYS_INLINE bool holds_for_each(enum relation relation, const int64_t *left,
                                         const int64_t *right, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        if (!relation_holds(relation, left[i], right[i]))
            return false;
    return true;
}

bool relation_holds_for_all(enum relation relation, const int64_t *left, const int64_t *right,
                            size_t count) {
    switch (relation) {
    case RELATION_LESS:
        return holds_for_each(RELATION_LESS, left, right, count);
    case RELATION_AT_MOST:
        return holds_for_each(RELATION_AT_MOST, left, right, count);
    case RELATION_EQUAL:
        return holds_for_each(RELATION_EQUAL, left, right, count);
    case RELATION_UNEQUAL:
        return holds_for_each(RELATION_UNEQUAL, left, right, count);
    case RELATION_AT_LEAST:
        return holds_for_each(RELATION_AT_MOST, right, left, count);
    default:
        return holds_for_each(RELATION_LESS, right, left, count);
    }
}

/* ---- Expressions ---- */

bool expression_value_in_full(const struct expression *expression, const int64_t *values,
                              int128 *result) {
    const struct number number = term_value(expression->root, values);
    *result = number.value;
    return number.state == NUMBER_EXACT;
}

struct expression expression_of(const struct term *root, const char *text) {
    struct expression expression = {.root = root, .fields = root->fields, .text = text};
    struct linear form;
    if ((root->fields & (root->fields - 1)) == 0 && term_is_linear(root, OPERATION_FIELD, &form)) {
        expression.is_linear = true;
        expression.field = root->fields != 0 ? (unsigned)__builtin_ctzll(root->fields) : 0;
        expression.factor = (int64_t)form.factor;
        expression.constant = (int64_t)form.constant;
    }
    return expression;
}
