/* The answers to all small valid cases of a problem, for a game that has no `moves` to explore. */
#pragma once

#include "explore/small_cases.h"
#include "report/forms.h"

struct answered_case {
    const char *line;   /* as small_cases_visit gives it */
    const char *answer; /* likewise on one line; NULL if the game refuses the case */
    int64_t numbers[2]; /* the first of the case */
};

/* Zeroed, it may be freed. */
struct case_answers {
    const struct problem *problem;
    struct case_sizes sizes;

    /* The results. */
    const struct answered_case *cases;
    size_t count;
    bool is_complete;
    spg_error obstacle; /* what has ended the list early, if that was not its length */

    struct buffer list; /* private, with the rest */
    struct buffer answer;
    struct buffer line;
    struct arena arena;
    struct worker *worker;
    struct answers *answers;
};

/* 1 or 2 if a case of the problem is that many numbers, and otherwise 0. */
unsigned case_answers_axes(const struct problem *problem);

/* The sizes for a wish in which 0 stands for a quick look. Where nothing is counted, its `max_n`
 * bounds the numbers. */
struct case_sizes case_answers_sizes(const struct problem *problem, struct case_sizes wish);

/* For one whose `problem` and `sizes` are set. `worker` is an engine's. */
bool case_answers_find(struct case_answers *answers, struct worker *worker, spg_error *error);

void case_answers_free(struct case_answers *answers);

/* Its chart needs axes. */
extern const struct report_forms CASE_ANSWERS_REPORT;
