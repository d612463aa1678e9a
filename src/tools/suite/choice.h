/* Chooses the most varied tests among the inputs that the search has kept. */
#pragma once

#include "suite/draft.h"

/* Set `draft`, and zero the rest. */
struct choice {
    struct draft *draft;
    uint8_t covered[1 << 16]; /* how many tests have a feature, by the top bits of its key */
    const struct candidate *costliest; /* for the model, as far as that is known */
};

/* Counts the features of a test that the suite has. */
void choice_cover(struct choice *choice, const struct candidate *candidate);

struct chosen_tests {
    struct candidate *tests; /* the most telling first; each may hold the cases of several inputs */
    struct phrase *abouts;
    size_t count;
};

/* Chooses up to `wanted`. Zero *chosen first, and free it whatever the outcome. */
bool choice_make(struct choice *choice, size_t wanted, struct chosen_tests *chosen,
                 spg_error *error);
void chosen_tests_free(struct chosen_tests *chosen);
