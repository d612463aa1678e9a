/* A suite in the making, as the files of this folder share it. */
#pragma once

#include "search/input_search.h"
#include "suite/suite.h"

struct draft_test {
    unsigned subtask;     /* as in struct suite_test */
    subtask_set subtasks; /* with bit 0 set if the problem has none */
    bool is_sample;
    bool is_own; /* the user's, or printed by the user's generator */
    enum rank rank;
    struct phrase about;
    uint64_t cases;
    bool has_recipe;
    struct recipe recipe;

    /* Set by draft_add. */
    uint64_t hash;
    uint64_t start; /* of its input among the draft's texts, which its answer follows */
    uint64_t input_size;
    uint64_t answer_size;
    bool is_left_out;
};

/* How a bad solution has done so far. */
struct standing {
    unsigned failed_tests; /* beyond doubt: not by a time just over the limit */
    bool is_over_limit;    /* on some test, if only just */
    bool is_twice_over;
    double slowest;
    uint64_t tests;
    uint64_t inputs; /* that the search has tried on it */
};

struct draft {
    const struct suite *suite;
    struct suite_report *report;
    struct worker *worker;
    struct problem problem; /* with its layout settled */
    struct generators generators;
    struct buffer tests; /* struct draft_test */
    struct spool texts;
    struct standing *standings; /* for each solution */
    struct coverage coverage;   /* of all searches */
    size_t survivors;

    /* For the present subtask. */
    struct space space;
    struct input_search search;
    struct jury search_jury; /* asks the game or the model, and not both */
    struct phrase activity;
};

static inline struct draft_test *draft_tests(const struct draft *draft, size_t *count) {
    *count = draft->tests.size / sizeof(struct draft_test);
    return (struct draft_test *)(void *)draft->tests.data;
}

/* The test of the present subtask that has this hash; or NULL. */
struct draft_test *draft_find(const struct draft *draft, uint64_t hash);

/* Adds a test, unless its input is there already. That one then gets the better of the two ranks.
 */
bool draft_add(struct draft *draft, struct draft_test test, const struct buffer *input,
               const struct buffer *answer, spg_error *error);

/* Replaces both buffers. Any thread may call it while no test is being added. */
bool draft_read(const struct draft *draft, const struct draft_test *test, struct buffer *input,
                struct buffer *answer, spg_error *error);

/* Starts the search on a goal with this share of the usual effort, and says what it is for. */
void draft_set_goal(struct draft *draft, struct goal *goal, double share, struct phrase activity);

/* Has the search try a test for its present goal, and so go on from it if it is of interest. */
bool draft_start_from(struct draft *draft, const struct draft_test *test, spg_error *error);

/* Such as " in subtask 2", or "". */
struct phrase draft_where(const struct draft *draft);

/* Adds a line to the notes or the warnings of the report. */
bool add_line(struct buffer *lines, struct phrase line, spg_error *error);

/* ---- own_tests.c ---- */

/* The samples, the user's tests, and what the generators print. */
bool draft_add_own_tests(struct draft *draft, spg_error *error);

/* ---- made_tests.c ---- */

/* The tests of the present subtask that need no solution but the model. */
bool draft_add_made_tests(struct draft *draft, spg_error *error);

/* ---- choice.c ---- */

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

/* ---- branches.c ---- */

/* Zeroed, nothing is known of the input. */
struct branch_summary {
    uint64_t work;    /* the branches that were taken, each as often as it was */
    uint64_t rarest;  /* a key for the one that the fewest inputs take */
    unsigned sharers; /* how many those are */
};

/* Sets the summaries of as many candidates as the effort allows. It sets none if the model cannot
 * be built in this way, or takes other branches from run to run. */
bool branches_summarize(struct worker *worker, const struct jury *jury, const struct space *space,
                        struct candidate *const *candidates, size_t count, double effort,
                        struct branch_summary *summaries, spg_error *error);

/* ---- solutions.c ---- */

/* Adds tests of the present subtask until the bad solutions fail, and tries the good ones. */
bool draft_try_solutions(struct draft *draft, spg_error *error);

/* After the search has failed because the model did: shrinks that input, if the model is a listed
 * solution. Returns false, as that is an error in any event. */
bool draft_blame_model(struct draft *draft, spg_error *error);

/* Once all subtasks are done: fails if a bad solution has survived. */
bool draft_check_survivors(struct draft *draft, spg_error *error);

/* The names of the bad solutions that no test rejects yet, with a comma before each. */
struct phrase draft_list_alive(const struct draft *draft);
