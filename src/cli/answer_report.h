/* How `answer` tells what it found: a line for each problem, a summary, and JSON. */
#pragma once

#include "cli/json.h"
#include "cli/progress.h"
#include "sets/answer_set.h"

struct answer_report {
    const char *game;
    bool check;
    bool lists_others;
    FILE *results; /* where the lines of --check go */
    struct progress progress;
    json_t *tests; /* arrays, or NULL without --json */
    json_t *other_files;
    uint64_t counts[FINDING_KINDS];
    uint64_t test_count;
    uint64_t case_count;
    const char *latest_test; /* a test can have several findings */
    spg_status status;       /* the gravest */
    bool withheld;           /* as answer_set says */
};

/* Call answer_report_free whatever the outcome. */
bool answer_report_start(struct answer_report *report, const struct args *args, const char *game,
                         bool check, spg_error *error);
void answer_report_free(struct answer_report *report);

bool answer_report_add(void *context, const struct finding *finding, spg_error *error);

/* One line on standard error. */
void answer_report_summarize(const struct answer_report *report);

/* It has only JSON. */
extern const struct report_forms ANSWER_REPORT;
