/* The search for inputs that show something: a new kind of answer, or a solution's failure.
 *
 * It works in rounds of jobs. A job draws an input or changes one that was kept, and has it
 * answered. If the answer has changed, it bisects between the two. What a job does follows from its
 * number and from the rounds before, and results are taken in the order of the jobs. So the search
 * is the same on any number of threads. */
#pragma once

#include "jury/jury.h"
#include "search/candidate.h"
#include "search/failure.h"
#include "search/generators.h"
#include "search/small_inputs.h"

/* A test that was asked for by name. All of it lasts until the call returns. */
struct made_test {
    size_t index;
    const struct candidate *candidate; /* NULL if no valid input came of it */
    bool is_refused;                   /* by the problem's own validator */
    const struct buffer *input;
    const struct buffer *answer;
};

/* Zeroed, it only keeps inputs that show something new, and stops at once. */
struct goal {
    struct program *solution; /* is tried on every input */
    unsigned verdicts;        /* a bit for each that is a failure */
    unsigned failures;        /* it stops after so many */
    bool
        climbs; /* towards slower runs, and stops at one of twice the limit; it depends on timing */

    /* The effort, in runs. A large input counts as several. If the programs are so slow that this
     * would take more than `cpu_seconds`, it stops at a quarter, a sixteenth and so on. */
    uint64_t runs;
    double cpu_seconds;
    double deadline; /* by clock_seconds(), in place of those two */

    /* The model may be a brute force. Once it fails on a large input, later ones are smaller. */
    bool forgives_model;

    /* Further recipes to try between the others. */
    const struct recipe *recipes;
    size_t recipe_count;

    /* Optional, for input_search_try. Called in order. The programs then have real starts. */
    bool (*take)(void *context, const struct made_test *test, spg_error *error);
    void *context;
};

/* What has been tried. */
struct coverage {
    uint64_t inputs;
    uint64_t cases;
    uint64_t most_cases; /* in one input */
    uint64_t unanswered; /* inputs on which only a solution's ending counts */
    uint64_t refused;    /* further ones, by the problem's own validator */
    uint64_t runs;       /* as a goal counts them */
    double cpu_seconds;
    struct field_ranges tried;
    struct field_ranges answered;
};

struct coverage coverage_empty(void);
void coverage_add(struct coverage *total, const struct coverage *part);

/* A sentence with the share of inputs that the validator refused. */
struct phrase coverage_describe_refusals(const struct coverage *coverage);

enum { ANY_REJECTION = (1 << VERDICT_COUNT) - 1 - (1 << VERDICT_ACCEPTED) };
enum { ANSWER_CLASSES = 12, SLOWEST_KEPT = 3, MOST_FAILURES = 2 };

struct input_search {
    /* The caller sets these, and zeroes the rest. */
    struct worker *worker; /* an engine's */
    const struct space *whole;
    const struct jury *jury;
    const struct generators *generators;
    uint64_t seed;
    struct progress_callback progress; /* optional; it counts the inputs for the present goal */

    /* Since the start of the latest goal: */
    struct coverage coverage;
    struct failure failures[MOST_FAILURES];
    unsigned failure_count;
    bool was_cut_short; /* by `cpu_seconds` */
    uint64_t small_n;   /* every small case up to this n has been tried and answered; or 0 */

    spg_error model_failure; /* the first that was forgiven */
    struct buffer kept;      /* struct candidate *, in the order found */

    /* The rest is for input_search.c and job.c. */
    struct space space; /* the part of `whole` that the model can answer, as far as is known */
    const struct goal *goal;
    double deadline;
    unsigned model_failures;
    uint64_t jobs_done;
    struct job *jobs;
    struct job_memory *memories; /* for each thread */
    struct small_inputs small;
    bool has_missed_small_case;
    struct key_set tried;    /* hashes of inputs */
    struct key_set features; /* of those that are kept */
    size_t kept_length;
    uint64_t class_kinds[ANSWER_CLASSES];
    unsigned class_count;
    struct buffer members[SCALES][ANSWER_CLASSES]; /* struct candidate * */
    struct candidate *highest[SCALES];             /* those with the greatest answer */
    struct candidate favourites[SLOWEST_KEPT];     /* the slowest, or the latest that failed */
};

/* Call input_search_close whatever the outcome. */
bool input_search_open(struct input_search *search, spg_error *error);
void input_search_close(struct input_search *search);

/* Forgets the failures and the coverage. The goal must last until the next one is set. */
void input_search_set_goal(struct input_search *search, const struct goal *goal);

/* Tries each candidate's input; or, if `candidates` is NULL, an input of each recipe. */
bool input_search_try(struct input_search *search, const struct candidate *candidates,
                      const struct recipe *recipes, size_t count, spg_error *error);

/* Tries so many of the smallest cases, one to an input. */
bool input_search_try_smallest(struct input_search *search, size_t count, spg_error *error);

/* Searches until the goal is met, its effort is spent, or no new input comes. If the model fails
 * and is not forgiven, that is the error, and also the last of the failures. */
bool input_search_run(struct input_search *search, spg_error *error);

static inline size_t input_search_kept(const struct input_search *search,
                                       struct candidate *const **kept) {
    *kept = (struct candidate *const *)(const void *)search->kept.data;
    return search->kept.size / sizeof(void *);
}
