/* The ends of a problem's limits, as far as a valid test can reach them. Under `n <= 2e5` and
 * `sum(n) <= 1e5`, the goal for the largest n is 100000. */
#pragma once

#include "base/pool.h"
#include "gen/ranges.h"
#include "gen/request.h"
#include "stats/tally.h"

enum goal_kind { GOAL_FIELD, GOAL_DEGREE, GOAL_CASES, GOAL_SUM };

struct goal {
    enum goal_kind kind;
    unsigned index;    /* the field, or the slot of the sum */
    char quantity[96]; /* such as "n" or "sum of n" */
    char key[96];      /* for JSON, such as "max_n" or "max_sum_n" */
    bool is_upper;
    int64_t limit;  /* as the problem states it */
    int64_t target; /* the furthest that a valid test can go; never beyond `limit` */
    bool is_asked;  /* the target is known to be possible, so a set that lacks it is weak */
};

/* Those of one subtask, or of the problem itself. */
struct goals {
    const struct measures *measures;
    unsigned subtask; /* from 1, or 0 */
    bool has_ranges;  /* false if no case can be generated, as when a field has no lower limit */
    struct gen_ranges ranges;
    uint64_t max_value;  /* if not 0, it stands in for the upper limits that the problem lacks */
    uint64_t tight;      /* the measured inequalities that the largest case only just keeps */
    struct buffer items; /* of struct goal */
};

/* Call goals_free whatever the outcome. It is not for use from inside a run or a walk. */
bool goals_find(struct goals *goals, struct worker *worker, const struct measures *measures,
                unsigned subtask, spg_error *error);
void goals_free(struct goals *goals);

static inline size_t goals_count(const struct goals *goals) {
    return goals->items.size / sizeof(struct goal);
}

static inline const struct goal *goals_at(const struct goals *goals, size_t index) {
    return (const struct goal *)goals->items.data + index;
}

enum reach {
    REACH_UNKNOWN, /* the tests have no such value, or it goes without saying */
    REACH_SHORT,
    REACH_MET,
    REACH_BROKEN
};

/* *found is the furthest that the tests go in the goal's direction. */
enum reach goal_reach(const struct goal *goal, const struct tally *tally, int64_t *found);

/* A request for cases of the subtask with n from `low` to `high`, as far as its limits allow. */
struct gen_request goals_request(const struct goals *goals, uint64_t low, uint64_t high);

/* Shows what the limits allow by generating cases within them. A test set is asked only for what
 * such a sample has.
 *
 * Adds a test of up to `count` cases to *tally, each with a seed of its own. Cases that cannot be
 * generated or played are left out, so it fails only with SPG_SYSTEM. Unless the cases are
 * `played`, the tally has no verdicts. */
bool sample_add(struct worker *worker, const struct measures *measures, struct gen_request request,
                uint64_t count, bool played, struct tally *tally, spg_error *error);
