/* Makes up inputs for solvers, in the layout that a solver reads. */
#pragma once

#include "gen/input.h"
#include "gen/ranges.h"
#include "jury/jury.h"

struct input_maker {
    struct problem problem; /* borrowed, and changed to that layout */
    struct gen_ranges ranges;
    uint64_t max_n; /* the largest to make; the caller may set it within the ranges */
};

/* Where the limits leave n open, `max_n` is `usual_n`. Fails with SPG_BAD_REQUEST if the problem
 * does not say enough to make an input. */
bool input_maker_start(struct input_maker *maker, const struct problem *problem, uint64_t usual_n,
                       spg_error *error);

/* A request for so many cases with that n, each moved into its range. Where a game can tell, both
 * players win, and since the parity of n may decide, n may then be one less. */
struct gen_request input_maker_request(const struct input_maker *maker, uint64_t n, uint64_t cases);

/* Replaces *text with that input. *made is false if the limits or the validators allow none such.
 */
bool input_maker_write(const struct jury *jury, struct worker *worker,
                       const struct gen_request *request, struct spool *text, bool *made,
                       spg_error *error);

/* The most cases of the largest n that a solver is sure to read in one run. */
uint64_t input_maker_cases_per_run(const struct input_maker *maker);
