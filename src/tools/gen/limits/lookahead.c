#include "gen/limits/lookahead.h"

#include <string.h>

enum {
    /* Conditions that contradict each other, as l < r and r < l, cut one value a round. */
    MAX_ROUNDS = 24,
    MAX_GAPS = 64 /* that are stepped over in search of an allowed value */
};

struct state {
    struct lookahead *lookahead;
    bool changed;
    struct interval ranges[MAX_FIELDS];
    int128 needed[MAX_SUMS];
};

/* ---- One condition ---- */

/* Where the expression is one field, scaled and shifted, cuts that field to fit `allowed`. */
static ALWAYS_INLINE bool confine(struct state *state, const struct expression *expression,
                                  struct interval allowed) {
    if (!expression->is_linear || expression->factor <= 0)
        return true;
    const bool is_cut_off = allowed.high == INTERVAL_HUGE;
    allowed.low -= expression->constant;
    allowed.high -= expression->constant;
    if (expression->factor != 1)
        allowed = (struct interval){-interval_divide(-allowed.low, expression->factor),
                                    interval_divide(allowed.high, expression->factor)};
    allowed.high = is_cut_off ? INTERVAL_HUGE : allowed.high;
    struct interval *range = &state->ranges[expression->field];
    state->changed |= allowed.low > range->low || allowed.high < range->high;
    *range = interval_meet(*range, allowed);
    return !interval_is_empty(*range);
}

/* The same, where the expression's range is known. Usually nothing is cut. */
static ALWAYS_INLINE bool confine_if_cut(struct state *state, const struct expression *expression,
                                         struct interval range, struct interval allowed) {
    return (allowed.low == range.low && allowed.high == range.high) ||
           confine(state, expression, allowed);
}

static struct interval without(struct interval range, struct interval other) {
    if (other.low != other.high)
        return range;
    return (struct interval){range.low + (range.low == other.low),
                             range.high - (range.high == other.low)};
}

static bool is_entered(const struct lookahead *lookahead, unsigned scope) {
    return scope == NO_STEP ||
           conditions_scope_has(lookahead->conditions, scope, lookahead->inside);
}

/* `a != b` takes a value from one element of b, and not from all that are still to come, which may
 * need every value to be distinct. */
static bool leaves_later_values(const struct state *state, const struct condition *condition) {
    const struct conditions *conditions = state->lookahead->conditions;
    const field_set fields = condition->left.fields | condition->right.fields;
    return __builtin_popcountll(fields & conditions->format->arrays & conditions->limits->distinct &
                                ~state->lookahead->finished) > 1;
}

static bool apply_in_full(struct state *state, const struct condition *condition) {
    bool is_reversed = condition->relation >= RELATION_AT_LEAST;
    const struct expression *lesser = is_reversed ? &condition->right : &condition->left;
    const struct expression *greater = is_reversed ? &condition->left : &condition->right;
    const struct interval left = interval_of(lesser, state->ranges);
    const struct interval right = interval_of(greater, state->ranges);
    if (interval_is_empty(left) || interval_is_empty(right))
        return false;
    int gap = condition->relation == RELATION_LESS || condition->relation == RELATION_GREATER;
    struct interval new_left = {left.low, MIN(left.high, right.high - gap)};
    struct interval new_right = {MAX(right.low, left.low + gap), right.high};
    if (condition->relation == RELATION_EQUAL) {
        new_left = new_right = interval_meet(left, right);
    } else if (condition->relation == RELATION_UNEQUAL) {
        if (leaves_later_values(state, condition))
            return left.low != right.high || left.high != right.low;
        new_left = without(left, right);
        new_right = without(right, left);
    }
    return !interval_is_empty(new_left) && confine_if_cut(state, lesser, left, new_left) &&
           confine_if_cut(state, greater, right, new_right);
}

/* Most conditions put two fields in order, as l <= r does, and take far fewer steps. */
static ALWAYS_INLINE bool apply(struct state *state, const struct condition *condition) {
    if (condition->lesser == condition->greater)
        return apply_in_full(state, condition);
    struct interval *lesser = &state->ranges[condition->lesser];
    struct interval *greater = &state->ranges[condition->greater];
    const int gap = condition->relation == RELATION_LESS || condition->relation == RELATION_GREATER;
    if (lesser->high > greater->high - gap || greater->low < lesser->low + gap) {
        lesser->high = MIN(lesser->high, greater->high - gap);
        greater->low = MAX(greater->low, lesser->low + gap);
        state->changed = true;
    }
    return !interval_is_empty(*lesser) && !interval_is_empty(*greater);
}

/* The arrays are taken element by element, as far as the shortest goes. */
static bool apply_to_elements(struct state *state, const struct condition *condition,
                              field_set arrays) {
    const struct lookahead *lookahead = state->lookahead;
    for (size_t i = 0;; i++) {
        for (field_set rest = arrays; rest != 0; rest &= rest - 1) {
            int field = __builtin_ctzll(rest);
            const struct drawn_array *array = &lookahead->arrays[field];
            if (i == array->count)
                return true;
            state->ranges[field] = interval_point(lookahead->tokens[array->start + i]);
        }
        bool holds = apply(state, condition);
        for (field_set rest = arrays; rest != 0; rest &= rest - 1)
            state->ranges[__builtin_ctzll(rest)] = lookahead->ranges[__builtin_ctzll(rest)];
        if (!holds)
            return false;
    }
}

/* ---- All of them ---- */

/* How often, at the least, the steps of a scope are still to come. */
static ALWAYS_INLINE int128 least_rows(const struct state *state, unsigned scope) {
    const struct conditions *conditions = state->lookahead->conditions;
    int128 rows = 1;
    for (; rows > 0 && !is_entered(state->lookahead, scope);
         scope = conditions->format->steps[scope].outer) {
        const struct step *step = &conditions->format->steps[scope];
        int128 count = scope_is_counted(step) ? interval_of(&step->count, state->ranges).low : 0;
        rows = interval_multiply(rows, MAX(count, 0));
    }
    return rows;
}

static bool counts(const struct lookahead *lookahead, unsigned step, unsigned number) {
    return step >= lookahead->from && step <= lookahead->to &&
           (lookahead->ignored == NULL || !lookahead->ignored[number]);
}

static bool apply_conditions(struct state *state) {
    struct lookahead *lookahead = state->lookahead;
    const struct conditions *conditions = lookahead->conditions;
    unsigned count = lookahead->checks_all ? conditions->count : conditions->open_count;
    for (unsigned i = 0; i < count; i++) {
        const struct condition *condition = &conditions->items[i];
        if (!counts(lookahead, condition->step, i) || least_rows(state, condition->scope) == 0)
            continue;
        field_set arrays = (condition->left.fields | condition->right.fields) & lookahead->finished;
        bool to_elements = arrays != 0 && condition->scope != condition->step;
        if (!(to_elements ? apply_to_elements(state, condition, arrays)
                          : apply(state, condition))) {
            *lookahead->obstacle = condition->text;
            lookahead->broken =
                !to_elements && is_entered(lookahead, condition->scope) ? condition : NULL;
            return false;
        }
    }
    return true;
}

/* Distinct values add up to more than so many times the least. */
static int128 extra_if_distinct(const struct state *state, const struct addend *addend) {
    const struct conditions *conditions = state->lookahead->conditions;
    const struct expression *value = &addend->value;
    if (!value->is_linear || value->factor <= 0 || is_entered(state->lookahead, addend->scope) ||
        (value->fields & conditions->limits->distinct & ~conditions->sizes) == 0)
        return 0;
    const struct step *step = &conditions->format->steps[addend->scope];
    int128 count = interval_of(&step->count, state->ranges).low;
    return interval_multiply(interval_multiply(count, count - 1) / 2, value->factor);
}

static bool apply_sums(struct state *state) {
    struct lookahead *lookahead = state->lookahead;
    const struct conditions *conditions = lookahead->conditions;
    memset(state->needed, 0, conditions->sum_count * sizeof *state->needed);
    for (unsigned i = 0; i < conditions->addend_count; i++) {
        const struct addend *addend = &conditions->addends[i];
        if (!counts(lookahead, addend->step, conditions->count + addend->sum))
            continue;
        int128 rows = least_rows(state, addend->scope);
        if (rows == 0)
            continue;
        const struct interval value = interval_of(&addend->value, state->ranges);
        int128 *needed = &state->needed[addend->sum];
        *needed += interval_multiply(rows, value.low) + extra_if_distinct(state, addend);
        int128 spare = lookahead->room[addend->sum] - *needed;
        const struct interval allowed = {value.low,
                                         MIN(value.high, value.low + MIN(spare, INTERVAL_HUGE))};
        if (interval_is_empty(allowed) || !confine_if_cut(state, &addend->value, value, allowed)) {
            *lookahead->obstacle = conditions->sums[addend->sum].text;
            return false;
        }
    }
    return true;
}

/* A scope has no more rows than its distinct fields have values. */
static bool apply_distinct(struct state *state, const struct distinct *distinct) {
    struct lookahead *lookahead = state->lookahead;
    const struct conditions *conditions = lookahead->conditions;
    unsigned step = distinct->step;
    unsigned scope = conditions_scope_of(conditions, step);
    if (step < lookahead->from || step > lookahead->to || is_entered(lookahead, scope) ||
        least_rows(state, scope) == 0)
        return true;
    const struct expression *count = &conditions->format->steps[scope].count;
    struct interval rows = interval_of(count, state->ranges);
    int128 values = 1;
    for (field_set rest = distinct->fields; rest != 0; rest &= rest - 1) {
        const unsigned field = (unsigned)__builtin_ctzll(rest);
        values = interval_multiply(
            values, conditions_count_values(conditions, field, state->ranges[field]));
    }
    rows.high = MIN(rows.high, values);
    if (!interval_is_empty(rows) && confine(state, count, rows))
        return true;
    *lookahead->obstacle = distinct->text;
    return false;
}

/* The scopes that are taken to have a row, and have not started yet, need a count of 1 or more. */
static bool apply_entered(struct state *state) {
    const struct lookahead *lookahead = state->lookahead;
    const struct conditions *conditions = lookahead->conditions;
    if (!lookahead->checks_all || lookahead->inside == NO_STEP)
        return true;
    for (unsigned scope = conditions_scope_of(conditions, lookahead->inside); scope != NO_STEP;
         scope = conditions->format->steps[scope].outer) {
        const struct step *step = &conditions->format->steps[scope];
        if (!scope_is_counted(step))
            continue;
        struct interval rows = interval_of(&step->count, state->ranges);
        rows.low = MAX(rows.low, 1);
        if (interval_is_empty(rows) || !confine(state, &step->count, rows))
            return false;
    }
    return true;
}

static bool settle(struct state *state) {
    state->changed = true;
    for (int round = 0; state->changed && round < MAX_ROUNDS; round++) {
        state->changed = false;
        if (!apply_entered(state) || !apply_conditions(state) || !apply_sums(state))
            return false;
        for (unsigned i = 0; i < state->lookahead->conditions->distinct_count; i++)
            if (!apply_distinct(state, &state->lookahead->conditions->distincts[i]))
                return false;
    }
    return true;
}

static void start(struct state *state, struct lookahead *lookahead) {
    state->lookahead = lookahead;
    state->changed = false;
    memcpy(state->ranges, lookahead->ranges,
           lookahead->conditions->format->field_count * sizeof *state->ranges);
}

bool lookahead_allows(struct lookahead *lookahead, unsigned field, struct interval *range) {
    struct state state;
    start(&state, lookahead);
    if (field == NO_FIELD)
        return settle(&state);
    state.ranges[field] = interval_meet(state.ranges[field], *range);
    if (interval_is_empty(state.ranges[field]) || !settle(&state))
        return false;
    *range = state.ranges[field];
    return true;
}

bool lookahead_least_sums(struct lookahead *lookahead, int128 *least) {
    struct state state;
    start(&state, lookahead);
    if (!settle(&state))
        return false;
    memcpy(least, state.needed, lookahead->conditions->sum_count * sizeof *least);
    return true;
}

/* ---- The ends of a range ---- */

/* With a condition, only that one is asked, which is much quicker. */
static bool may_allow(struct lookahead *lookahead, const struct condition *condition,
                      unsigned field, struct interval part) {
    if (condition == NULL)
        return lookahead_allows(lookahead, field, &part);
    struct state state;
    start(&state, lookahead);
    state.ranges[field] = part;
    return apply(&state, condition);
}

/* Moves *end towards `limit` to the first allowed value. A search by halves skips what can be ruled
 * out as a whole. */
static bool move_end(struct lookahead *lookahead, unsigned field, int128 *end, int128 limit) {
    int direction = limit >= *end ? 1 : -1;
    for (int gap = 0; gap < MAX_GAPS; gap++) {
        lookahead->broken = NULL;
        if (lookahead_allows_value(lookahead, field, *end))
            return true;
        if (*end == limit)
            return false;
        const struct condition *broken = lookahead->broken;
        if (broken != NULL && may_allow(lookahead, broken, field, interval_point(*end)))
            broken = NULL;
        if (gap > 0 && lookahead->gaps_left != NULL && --*lookahead->gaps_left < 0)
            return false;
        int128 ruled_out = 0; /* both are distances from the end */
        int128 possible = (limit - *end) * direction;
        for (int128 tried = 1; possible - ruled_out > 1;
             tried = ruled_out == 1 ? 2 : ruled_out + (possible - ruled_out) / 2) {
            int128 far = *end + tried * direction;
            struct interval part = {MIN(*end + direction, far), MAX(*end + direction, far)};
            *(may_allow(lookahead, broken, field, part) ? &possible : &ruled_out) = tried;
        }
        *end += possible * direction;
    }
    return false;
}

bool lookahead_trim(struct lookahead *lookahead, unsigned field, struct interval *range) {
    if (!lookahead_allows(lookahead, field, range))
        return false;
    struct interval trimmed = *range;
    bool has_low = move_end(lookahead, field, &trimmed.low, range->high);
    bool has_high = move_end(lookahead, field, &trimmed.high, has_low ? trimmed.low : range->low);
    *range = (struct interval){has_low ? trimmed.low : trimmed.high,
                               has_high ? trimmed.high : trimmed.low};
    return has_low || has_high;
}
