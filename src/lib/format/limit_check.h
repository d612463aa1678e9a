/* Holds one case to its limits. Sums bind a whole file, so the framer keeps those. What a limit
 * asks of a structure is for src/lib/structure, which gets the bounds on degrees from here. */
#pragma once

#include "base/region.h"
#include "format/case_index.h"
#include "format/limits.h"
#include "format/record.h"

/* What the check reuses from case to case. Zeroed, it is ready. */
struct limit_memory {
    struct case_index index;
    struct buffer values; /* that must be distinct */
    struct region seen;
};

void limit_memory_free(struct limit_memory *memory);

/* Where a limit fails. The terms of the clause give the values in it, with this state. */
struct limit_failure {
    const struct clause *clause; /* NULL if the limit holds */
    struct clause_state state;   /* at the first such position, and with the limit's aggregates */
};

/* Evaluates a limit's clauses on the case in memory->index. It fails only for lack of memory. */
bool limit_find_failure(const struct limit *limit, struct limit_memory *memory,
                        struct limit_failure *failure, spg_error *error);

/* Sets *error to a message with the limit and its values, and *position to the token to blame. */
void limit_explain(const struct limit *limit, const struct limit_failure *failure,
                   struct position *position, spg_error *error);

/* Checks the case at which the walker has been started, as far as it goes and follows the format.
 * The window must not be of spans. On SPG_BAD_INPUT, *position is the first token that breaks a
 * limit. */
bool limits_check(const struct limit_set *limits, struct walker *walker,
                  const struct window *window, struct limit_memory *memory,
                  struct position *position, spg_error *error);

/* Whether the limits that need their clauses hold in the first `count` cases of an index, which has
 * the fields that those read. It sets *error only for lack of memory. */
bool limits_hold_in_cases(const struct limit_set *limits, const struct case_index *index,
                          size_t count, struct limit_memory *memory, spg_error *error);

/* Gives a structure its bounds on degrees, from the `values` that were read before it. Accepts NULL
 * for the limits. */
void limits_bound_degrees(const struct limit_set *limits, const struct format *format,
                          const int64_t *values, struct table *table);

/* Checks the limits on the count of cases alone, whose value the walker has. */
bool limits_check_count(const struct limit_set *limits, const struct walker *walker,
                        spg_error *error);
