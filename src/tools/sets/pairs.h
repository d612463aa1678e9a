/* Which answer belongs to which test. */
#pragma once

#include "io/path.h"
#include "sets/set.h"

/* A test has one pair, or several if the set has answers to it under several names. */
struct pair {
    const struct member *test;
    const struct member *listed; /* the answer as the set has it, or NULL */
    char *path;                  /* of the answer, which need not exist */
    const char *name;            /* the end of `path`, as for a member */
    const char *output_name;     /* for the caller to set, if the answer goes to an output */
};

struct pairs {
    struct pair *items; /* in the order of their tests */
    size_t count;
    bool *is_answer; /* for each member of the set: whether some pair lists it */
};

/* `set` was opened `with_answers`. Fails if two tests would share an answer. Call pairs_free
 * whatever the outcome. */
bool pairs_make(struct pairs *pairs, const struct set *set, spg_error *error);
void pairs_free(struct pairs *pairs);

/* Like pairs_make, for any set, but only with the answers that it holds. Tests may share those. */
bool pairs_find_listed(struct pairs *pairs, const struct set *set, spg_error *error);

/* Fails if two pairs have the same `path`, or with `in_output` the same `output_name`. */
bool pairs_check_distinct(const struct pairs *pairs, bool in_output, spg_error *error);

/* Adds the answers that are files to the list. Fails if one is also a test, program or output. */
bool pairs_protect(const struct pairs *pairs, struct overwrite_check *files, spg_error *error);

/* The pairs of one test, from pairs_make. They belong to `pairs`, and have no `is_answer`. */
struct pairs pairs_of(const struct pairs *pairs, const struct member *test);

/* Opens the answer as it is stored, or sets *answer to NULL if there is none. `damage` is as for
 * set_open_answer. */
bool pair_open_answer(const struct pair *pair, const struct set *set, struct stream **answer,
                      spg_error *damage, spg_error *error);

/* Whether the test and its answer are linked alike within the set's folder, as when b/1.in names
 * a/1.in and b/1.ans names a/1.ans. Writing to that `target` then gives no test a wrong answer. */
bool pair_links_to_answer(const struct pair *pair, const struct set *set, char target[PATH_MAX]);
