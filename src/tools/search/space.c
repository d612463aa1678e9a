#include "search/space.h"

#include <stdlib.h>

enum { MANY_CASES = 100 }; /* where the problem sets no limit */

struct bounds bounds_near_zero(struct bounds range, uint64_t reach) {
    const struct interval whole = interval_of_bounds(range);
    int128 zero = interval_nearest(whole, 0);
    return interval_bounds(interval_prefer(whole, (struct interval){zero - reach, zero + reach}));
}

uint64_t bounds_magnitude(struct bounds range) {
    return range.low > range.high ? 0 : (uint64_t)MAX(-(int128)range.low, (int128)range.high);
}

static void narrow(struct space *space, field_set fields, uint64_t most) {
    for (; fields != 0; fields &= fields - 1) {
        struct bounds *range = &space->ranges[__builtin_ctzll(fields)];
        *range = interval_bounds(
            interval_prefer(interval_of_bounds(*range), (struct interval){-(int128)most, most}));
    }
}

void space_narrow_sizes(struct space *space, uint64_t max_n) {
    space->max_n = MAX(MIN(max_n, space->max_n), space->min_n);
    narrow(space, field_bit(space_format(space)->size_field), space->max_n);
    narrow(space, space->sizes, 2 * space->max_n);
    narrow(space, space_counts_nothing(space) ? space->values : 0, space->max_n);
}

void space_narrow_values(struct space *space, uint64_t max_value) {
    narrow(space, space->values & space->analysis->values, max_value);
}

uint64_t space_cases_within_sums(const struct space *space, uint64_t each) {
    const struct conditions *conditions = &space->analysis->conditions;
    int128 cases = space->max_cases;
    for (unsigned s = 0; s < conditions->sum_count; s++)
        if (conditions->sums[s].source != NULL)
            cases = MIN(cases, conditions->sums[s].limit / MAX(each, 1));
    return (uint64_t)MAX(cases, space->min_cases);
}

static void choose_counts(struct space *space, uint64_t asked) {
    const struct gen_ranges *ranges = &space->analysis->summary;
    unsigned count_field = space_format(space)->count_field;
    bool is_tied = field_set_has(space->analysis->conditions.mentioned, count_field);
    bool is_stated = count_field != NO_FIELD && ranges->max_cases < UINT32_MAX &&
                     (is_tied || space->limits->bounds[count_field].high != INT64_MAX);
    uint64_t most = asked != 0 ? asked : is_stated ? ranges->max_cases : MANY_CASES;
    space->min_cases = MAX(ranges->min_cases, 1);
    space->most_cases = MAX(MIN(most, ranges->max_cases), space->min_cases);
    space->max_cases = is_tied ? space->min_cases : space->most_cases;
}

static void choose_ranges(struct space *space, const struct space_options *options) {
    const struct format *format = space_format(space);
    const struct analysis *analysis = space->analysis;
    for (unsigned f = 0; f < format->field_count; f++) {
        space->ranges[f] = analysis->summary.fields[f];
        bool is_size = field_set_has(analysis->conditions.sizes, f) || f == format->size_field;
        if (f != format->count_field)
            *(is_size ? &space->sizes : &space->values) |= field_bit(f);
    }
    space->min_n = options->max_n != 0 ? options->min_n : analysis->summary.min_n;
    space->max_n = options->max_n != 0 ? options->max_n : analysis->summary.max_n;
    if (format->size_field != NO_FIELD && options->max_n != 0)
        space->ranges[format->size_field] =
            (struct bounds){(int64_t)space->min_n, (int64_t)space->max_n};
    narrow(space, space->sizes & analysis->unlimited, 2 * space->max_n);
    if (options->max_n != 0 && space_counts_nothing(space))
        space_narrow_sizes(space, options->max_n);
    if (options->max_value != 0)
        space_narrow_values(space, options->max_value);
}

bool space_open(struct space *space, const struct problem *problem,
                const struct space_options *options, spg_error *error) {
    *space = (struct space){.problem = problem,
                            .subtask = options->subtask,
                            .analysis = calloc(1, sizeof *space->analysis),
                            .plan = malloc(sizeof *space->plan),
                            .has_winners = gen_has_winners(problem, NULL)};
    if (space->analysis == NULL || space->plan == NULL)
        return error_no_memory(error);
    const struct gen_request request = {problem, .subtask = options->subtask,
                                        .max_value = options->max_value};
    if (!analysis_for_request(space->analysis, &request, error))
        return false;
    space->limits = space->analysis->conditions.limits;
    choose_ranges(space, options);
    choose_counts(space, options->max_cases);
    const struct gen_request any = {problem, space->min_n, space->max_n,
                                    .subtask = options->subtask};
    int128 room[MAX_SUMS];
    for (unsigned s = 0; s < space->analysis->conditions.sum_count; s++)
        room[s] = space->analysis->conditions.sums[s].limit;
    bool ok =
        plan_make(space->plan, space->analysis, &any, &(struct plan_extras){.room = room}, error);
    space->plan->extras.room = NULL;
    return ok;
}

void space_close(struct space *space) {
    if (space->analysis != NULL)
        analysis_free(space->analysis);
    free(space->analysis);
    free(space->plan);
}
