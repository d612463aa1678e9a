/* The inputs that a search may make: those of a problem or a subtask, within any further bounds. */
#pragma once

#include "gen/plan.h"

enum { SPACE_MAX_ROWS = 20000000 }; /* in one input, as each is held in memory */

/* Zeroed, it asks for the problem's own limits. */
struct space_options {
    unsigned subtask;
    uint64_t min_n; /* the range of n counts only if max_n is not 0 */
    uint64_t max_n;
    uint64_t max_cases;
    uint64_t max_value; /* stands in for missing upper limits on numbers */
};

/* A copy borrows the analysis and the plan, and may be narrowed. */
struct space {
    const struct problem *problem; /* its layout is settled */
    const struct limit_set *limits;
    unsigned subtask;
    struct analysis *analysis;
    struct plan *plan; /* for any case that is alone in its input */

    field_set sizes;  /* the counts, the words and n */
    field_set values; /* the other fields, except the count of cases */
    struct bounds ranges[MAX_FIELDS];
    uint64_t min_n;
    uint64_t max_n;
    uint64_t min_cases;  /* 1 or more */
    uint64_t max_cases;  /* in an input whose number of cases is not known beforehand */
    uint64_t most_cases; /* more than that only where the limits tie other fields to the count */
    bool has_winners;    /* the generator can be asked for one; the caller may clear it */
};

/* Fails with SPG_BAD_REQUEST if the limits are missing, or cannot be met. Call space_close
 * whatever the outcome. */
bool space_open(struct space *space, const struct problem *problem,
                const struct space_options *options, spg_error *error);
void space_close(struct space *space);

/* Keeps n up to `max_n` and every other size up to twice that, where the limits allow. In a format
 * without sizes it bounds every number. */
void space_narrow_sizes(struct space *space, uint64_t max_n);

/* Keeps the other numbers as near to 0. */
void space_narrow_values(struct space *space, uint64_t max_value);

/* The most cases of an input in which each adds `each` to every sum. */
uint64_t space_cases_within_sums(const struct space *space, uint64_t each);

static inline const struct format *space_format(const struct space *space) {
    return &space->problem->format;
}

static inline bool space_counts_nothing(const struct space *space) {
    return space->analysis->summary.counts_nothing;
}

/* The fields whose magnitude does not make a case longer. */
static inline field_set space_numbers(const struct space *space) {
    return space->values | (space_counts_nothing(space) ? space->sizes : 0);
}

/* The part of a range that is at most `reach` from its value nearest to 0. */
struct bounds bounds_near_zero(struct bounds range, uint64_t reach);

/* The greatest distance from 0 of a value in the range; 0 if it is empty. */
uint64_t bounds_magnitude(struct bounds range);
