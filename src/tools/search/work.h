/* A job while it runs, as job.c and neighbours.c share it. */
#pragma once

#include "base/clock.h"
#include "search/job.h"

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
