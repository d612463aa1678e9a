/* One piece of the search's work. Jobs run in parallel, and only read the search. */
#pragma once

#include "base/clock.h"
#include "search/change.h"
#include "search/input_search.h"

enum source {
    SOURCE_SMALL = SCALE_SMALL, /* these three draw or change an input of that scale */
    SOURCE_MIDDLE = SCALE_MIDDLE,
    SOURCE_LARGE = SCALE_LARGE,
    SOURCE_GIVEN,  /* the input or the recipe in the job's first candidate */
    SOURCE_LISTED, /* likewise, an input of small cases */
    SOURCE_GENERATOR,
    SOURCES
};

struct job {
    enum source source;
    struct random random;
    uint64_t small_n; /* with SOURCE_LISTED: `done_n` after this input */

    /* The results. */
    struct candidate found[2]; /* one, or the two sides of an edge */
    unsigned found_count;
    struct coverage coverage;
    uint64_t hash; /* of its first input, or 0 */
    bool has_failure;
    struct failure failure; /* its `input` and `expected` also serve a goal that takes tests */
    bool model_has_failed;
    struct field_ranges unanswered; /* the input on which it did */
    spg_error model_failure;
    double model_seconds;
};

/* What one thread reuses from job to job. Zeroed, it is ready. */
struct job_memory {
    struct change_memory change;
    struct subject subject;
    struct subject smaller; /* a case that is being enlarged */
    struct candidate middle;
    struct case_list spare;
    struct input_text text;
    struct record record;
    struct test test;
    struct spool output;
    struct buffer answer;
};

void job_memory_free(struct job_memory *memory);

/* Fills in the results. A failure of the solution or of the model is no error. */
bool job_run(const struct input_search *search, struct worker *worker, struct job *job,
             spg_error *error);

/* ---- A job while it runs, as job.c and neighbours.c share it ---- */

enum { MOST_JOB_RUNS = 900 };

struct work {
    const struct input_search *search;
    const struct space *space;
    struct worker *worker;
    struct job_memory *memory;
    struct job *job;
    struct random *random;
    struct jury jury;
    bool has_failed_middle; /* the solution failed on `memory->middle` */
    uint64_t family;        /* of the parent; or 0 */
    bool has_changed;       /* the input that was drawn; and how, at the last: */
    enum change_kind change;
};

static inline bool work_is_over(const struct work *work) {
    double deadline = work->search->deadline;
    return work->job->has_failure || work->job->model_has_failed ||
           (deadline > 0 && clock_seconds() > deadline);
}

/* *is_tried is false if the input is not valid or, with `must_be_new`, has been tried before. */
bool work_try_input(struct work *work, struct candidate *candidate, bool must_be_new,
                    bool *is_tried, spg_error *error);

/* Now and then looks around the job's first candidate, which has been tried: at each number's
 * neighbours, or for an edge on the way to its parent. `parent` may be NULL. */
bool neighbours_find(struct work *work, const struct candidate *parent, spg_error *error);
