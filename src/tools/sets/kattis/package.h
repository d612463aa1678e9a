/* A Kattis package, in the legacy or the 2025-09 format, and the rules by which it is judged. A
 * rule that we do not have is refused by name, as SPG_BAD_REQUEST. */
#pragma once

#include <jansson.h>

#include "jury/score.h"
#include "sets/set.h"

enum aggregation { AGGREGATE_SUM, AGGREGATE_AVERAGE, AGGREGATE_MIN, AGGREGATE_MAX, AGGREGATE_ALL };

/* A folder of data/, or data/ itself. */
struct package_group {
    const char *name; /* within data/, with a slash at its end; "" for data/ */
    struct package_group *parent;
    size_t index; /* 0 for data/ */
    struct test_rules rules;

    /* How its result follows from those of its tests and groups. */
    bool goes_on; /* after a rejection */
    enum aggregation aggregation;
    bool first_error; /* decides the verdict, and not the worst */
    bool always_accepted;
    bool accepted_if_any;
    bool ignores_sample;
    double accept_score;
    double reject_score;
    double max_score;      /* INFINITY if it is not given */
    const char **required; /* the groups that must be accepted first; it ends with NULL */
    size_t test_count;     /* of its own */
};

struct package_test {
    const struct member *member;
    const char *name; /* within data/ */
    size_t index;     /* among the tests of the set */
    struct package_group *group;
    const struct test_rules *rules;
};

/* Zeroed, it is no package. */
struct package {
    const char *root;   /* how the paths of its files start in the set */
    const char *folder; /* where they are on disk; it ends as `root` does */
    bool is_legacy;
    bool has_legacy_groups; /* they have testdata.yaml, as some packages in the later format do */
    bool has_points;
    bool has_validator; /* of outputs */
    bool is_interactive;
    bool least_is_best;
    double seconds; /* 0 if it follows from the accepted submissions */
    double time_factor;
    double time_step;
    double time_margin;
    uint64_t memory;
    uint64_t output;
    struct test_rules rules; /* before those of any group */
    json_t *requirements;    /* submissions.yaml */

    struct buffer groups;       /* pointers to them, each after its parent */
    struct package_test *tests; /* in the order in which Kattis judges them */
    size_t test_count;
    const struct set *set;
    const struct test_rules **rules_by_member;

    char *unpacked; /* a temporary folder, for an archive */
    struct arena arena;
};

/* Whether `path` is an archive, or a folder with a package's problem.yaml. */
bool package_may_be_at(const char *path);

/* The package at `path` in place of a problem file: *problem has no format, and lists the package's
 * programs. Of `choice`, only what is excluded counts. Call package_close whatever the outcome, and
 * not before the problem is freed. */
bool package_open_problem(struct package *package, const char *path,
                          const struct set_options *choice, const struct problem_options *options,
                          struct problem *problem, spg_error *error);

/* The package that the tests of a set belong to, if any, as mere data. Its limits become the jury's
 * where that has none of the problem's. Fails if judging needs one of its programs and the jury has
 * none in its place. Call package_close whatever the outcome. */
bool package_open_set(struct package *package, struct worker *worker, const struct set *set,
                      struct jury *jury, spg_error *error);

void package_close(struct package *package);

/* NULL for a test that is not the package's. */
const struct test_rules *package_rules(const struct package *package, const struct member *test);

/* Whether it is an input that some validator must refuse. Those are no tests of the set. */
bool package_must_refuse(const struct package *package, const struct member *member);

/* After package_open_set: lets package_rules know those inputs too. */
bool package_read_invalid_inputs(struct package *package, spg_error *error);

/* The time limit, if the slowest accepted submission takes so long. */
double package_time_limit(const struct package *package, double slowest);

/* ---- Grading ---- */

static inline size_t package_group_count(const struct package *package) {
    return package->groups.size / sizeof(struct package_group *);
}

static inline struct package_group *package_group_at(const struct package *package, size_t index) {
    return ((struct package_group **)(void *)package->groups.data)[index];
}

struct grade {
    enum verdict verdict;
    double points;
    bool failed; /* on some test, whatever the verdict */
};

/* One submission's results. Each array is by the index of a test or of a group. */
struct grading {
    const struct attempt *const *attempts; /* NULL for one that was not made, and is accepted */
    bool *reached;                         /* set for the tests that a judge would run */
    struct grade *grades;                  /* set; all zero for a group that is not reached */
};

void package_grade(const struct package *package, const struct grading *grading);

/* Whether its folder or submissions.yaml says anything about every test. It must then run on all.
 */
bool package_has_requirements(const struct package *package, const struct solution *submission);

/* The first verdict on a test that its folder does not permit; or else "accepted". */
enum verdict package_forbidden_verdict(const struct package *package,
                                       const struct solution *submission,
                                       const struct attempt *const *attempts);

/* Whether a graded submission got what its folder and submissions.yaml say. `best` is the most
 * points that can be had. */
bool package_is_deserved(const struct package *package, const struct solution *submission,
                         const struct grading *grading, double best);
