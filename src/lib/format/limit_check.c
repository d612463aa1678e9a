#include "format/limit_check.h"

#include "format/repeats.h"

void limit_memory_free(struct limit_memory *memory) {
    case_index_free(&memory->index);
    buffer_free(&memory->values);
    region_free(&memory->seen);
}

/* ---- Distinct and sorted values ---- */

/* Sets *repeat to the first tuple that is out of place, or to SIZE_MAX. */
static bool find_misplaced(enum fold fold, const struct tuples *tuples, struct limit_memory *memory,
                           size_t *repeat, spg_error *error) {
    if (fold == FOLD_SORTED)
        *repeat = tuples_find_descent(tuples);
    else if (!tuples_find_repeat(tuples, &memory->seen, repeat, error))
        return false;
    *repeat = *repeat < tuples->count ? *repeat : SIZE_MAX;
    return true;
}

/* The same for the values that have been gathered. */
static bool find_repeat(const struct clause *clause, const struct clause_state *state,
                        struct limit_memory *memory, size_t *repeat, spg_error *error) {
    struct tuples tuples = {(const void *)memory->values.data, .words = state->index->window.words};
    const struct term *pair = clause->term;
    do
        tuples.word_columns |= (unsigned)(pair->left->type == TYPE_WORD) << tuples.width++;
    while ((pair = pair->right) != NULL);
    tuples.stride = tuples.width;
    tuples.count = memory->values.size / sizeof(int64_t) / tuples.width;
    return find_misplaced(clause->fold, &tuples, memory, repeat, error);
}

/* The quick way for an array or a table's column, whose runs are compared where they lie. Returns
 * false if it cannot tell that they are fine. */
static bool runs_are_fine(const struct clause *clause, const struct case_index *index,
                          struct limit_memory *memory) {
    const struct term *value = clause->term->left;
    if (!clause->is_by_rows || value->operation != OPERATION_VALUE ||
        value->right->operation != OPERATION_AXIS || index->window.type != TOKENS_WIDE)
        return false;
    struct tuples tuples = {.width = 1,
                            case_index_stride(index, value->step),
                            value->type == TYPE_WORD,
                            index->window.words};
    spg_error unused;
    size_t repeat = SIZE_MAX;
    for (size_t row = 0; row < case_index_run_count(index, value->step); row++) {
        const struct index_run run = case_index_run(index, value->step, row);
        if (run.count < 2)
            continue;
        tuples.values = (const int64_t *)index->window.tokens + run.start + value->index;
        tuples.count = run.count;
        if (run.start + run.count * tuples.stride > index->window.count ||
            !find_misplaced(clause->fold, &tuples, memory, &repeat, &unused) || repeat != SIZE_MAX)
            return false;
    }
    return true;
}

/* Passes up to *left values from the present position on. True if it then stands on another. */
static bool pass_values(const struct clause *clause, struct clause_state *state, size_t *left) {
    do
        if (clause_value(clause->term, state).state != NUMBER_MISSING && (*left)-- == 0)
            return true;
    while (clause_next(clause, clause->axis_count, state));
    return false;
}

static bool check_by_rows(const struct clause *clause, struct limit_memory *memory,
                          struct limit_failure *failure, spg_error *error) {
    struct clause_state *state = &failure->state;
    const unsigned axis = clause->axis_count - 1;
    for (bool more = clause_first(clause, axis, state); more;
         more = clause_next(clause, axis, state)) {
        bool is_complete = true; /* since the term is just a field */
        size_t repeat = SIZE_MAX;
        memory->values.size = 0;
        if (!clause_gather(clause, state, &memory->values, &is_complete, error) ||
            !find_repeat(clause, state, memory, &repeat, error))
            return false;
        if (repeat != SIZE_MAX) {
            state->at[axis] = 1;
            state->last[axis] = clause_extent(clause, axis, state);
            pass_values(clause, state, &repeat);
            failure->clause = clause;
            break;
        }
    }
    return true;
}

static bool check_distinct(const struct clause *first, const struct clause *end,
                           struct limit_memory *memory, struct limit_failure *failure,
                           spg_error *error) {
    struct clause_state *state = &failure->state;
    memory->values.size = 0;
    for (const struct clause *clause = first; clause < end; clause++) {
        const unsigned axes = clause_outer_axes(clause);
        for (bool more = clause_first(clause, axes, state); more;
             more = clause_next(clause, axes, state)) {
            bool is_complete = true;
            if (!clause_gather(clause, state, &memory->values, &is_complete, error))
                return false;
            if (!is_complete) {
                failure->clause = clause;
                return true;
            }
        }
    }
    size_t repeat = SIZE_MAX;
    if (!find_repeat(first, state, memory, &repeat, error))
        return false;
    for (const struct clause *clause = first; repeat != SIZE_MAX && clause < end; clause++)
        if (clause_first(clause, clause->axis_count, state) && pass_values(clause, state, &repeat))
            failure->clause = clause; /* and `repeat` has wrapped to SIZE_MAX */
    return true;
}

/* ---- One limit ---- */

/* For the case that the failure's state names. */
static bool find_failure(const struct limit *limit, struct limit_memory *memory,
                         struct limit_failure *failure, spg_error *error) {
    failure->clause = NULL;
    for (unsigned i = 0; i < limit->clause_count; i++) {
        const struct clause *clause = &limit->clauses[i];
        if (clause->fold == FOLD_DISTINCT || clause->fold == FOLD_SORTED)
            return clause->is_by_rows ? check_by_rows(clause, memory, failure, error)
                                      : check_distinct(clause, limit->clauses + limit->clause_count,
                                                       memory, failure, error);
        if (clause->fold != FOLD_ALL)
            failure->state.aggregates[i] = clause_fold(clause, &failure->state);
        else if (clause_find_failure(clause, &failure->state))
            failure->clause = clause;
    }
    return true;
}

bool limit_find_failure(const struct limit *limit, struct limit_memory *memory,
                        struct limit_failure *failure, spg_error *error) {
    failure->state.index = &memory->index;
    failure->state.case_row = 0;
    failure->clause = NULL;
    return (limit->clause_count > 0 && runs_are_fine(limit->clauses, &memory->index, memory)) ||
           find_failure(limit, memory, failure, error);
}

/* ---- A case ---- */

void limits_bound_degrees(const struct limit_set *limits, const struct format *format,
                          const int64_t *values, struct table *table) {
    const unsigned step = (unsigned)(table->step - format->steps);
    if (limits == NULL)
        return;
    for (const struct limit *limit = limits_at(limits, step); limit < limits_at(limits, step + 1);
         limit++) {
        if (limit->kind != LIMIT_DEGREE)
            continue;
        const struct number bound = term_value(limit->right.root, values);
        const struct interval degrees = interval_narrow(
            (struct interval){0, INT64_MAX}, limit->relation,
            interval_point(interval_nearest((struct interval){-1, INT64_MAX - 1}, bound.value)));
        const int64_t high = bound.state == NUMBER_UNKNOWN ? -1 : (int64_t)degrees.high;
        if (high < (table->max_degree_limit != NULL ? table->max_degree : INT64_MAX)) {
            table->max_degree_limit = limit;
            table->max_degree = high;
        }
        if (degrees.low > table->min_degree) {
            table->min_degree_limit = limit;
            table->min_degree = (int64_t)degrees.low;
        }
    }
}

/* An aggregate needs the whole case. A condition on pairs of positions is quick only while the
 * other limits hold. */
static bool can_check(const struct limit *limit, bool is_whole, bool has_fault) {
    return limit->kind != LIMIT_CONDITION ||
           (!has_fault && (is_whole || limit->clauses[0].fold < FOLD_TOTAL));
}

static bool check_clauses(const struct limit_set *limits, bool is_whole,
                          struct limit_memory *memory, struct position *position,
                          spg_error *error) {
    size_t first_fault = NO_TOKEN;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        struct limit_failure failure;
        if (limit->kind == LIMIT_SUM || !can_check(limit, is_whole, first_fault != NO_TOKEN))
            continue;
        if (!limit_find_failure(limit, memory, &failure, error))
            return false;
        if (failure.clause == NULL)
            continue;
        struct position blamed;
        spg_error message;
        limit_explain(limit, &failure, &blamed, &message);
        if (blamed.token < first_fault) {
            first_fault = blamed.token;
            *position = blamed;
            *error = message;
        }
    }
    return first_fault == NO_TOKEN;
}

bool limits_check(const struct limit_set *limits, struct walker *walker,
                  const struct window *window, struct limit_memory *memory,
                  struct position *position, spg_error *error) {
    case_index_start(&memory->index, walker->format, window, ~(field_set)0);
    walker->skips_empty_rows = true;
    struct item item;
    enum walk_result result = WALK_ITEM;
    while ((result = walker_next(walker, window, &item)) == WALK_ITEM)
        if (!case_index_add(&memory->index, walker, &item, error))
            return false;
    return check_clauses(limits, result == WALK_DONE, memory, position, error);
}

/* ---- Many cases ---- */

bool limits_hold_in_cases(const struct limit_set *limits, const struct case_index *index,
                          size_t count, struct limit_memory *memory, spg_error *error) {
    struct limit_failure failure;
    failure.state.index = index;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        if (!limit_needs_clauses(limit) || runs_are_fine(limit->clauses, index, memory) ||
            (limit->clause_count == 1 && limit->clauses->fold == FOLD_ALL &&
             clause_holds_in_small_cases(limit->clauses, index, count)))
            continue;
        for (failure.state.case_row = 0; failure.state.case_row < count; failure.state.case_row++)
            if (!find_failure(limit, memory, &failure, error) || failure.clause != NULL)
                return false;
    }
    return true;
}

bool limits_check_count(const struct limit_set *limits, const struct walker *walker,
                        spg_error *error) {
    const struct format *format = walker->format;
    for (const struct limit *limit = limits_at(limits, format->step_count);
         limit < limits_at(limits, format->step_count + 1); limit++)
        if (!limit_holds(limit, walker->values))
            return error_set(error, SPG_BAD_INPUT, "found a count of %lld cases, expected %s",
                             (long long)walker->values[format->count_field], limit->text);
    return true;
}
