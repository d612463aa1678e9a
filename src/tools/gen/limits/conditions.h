/* All that a valid case must meet: the problem's limits, and what its counts, its structures and
 * its game imply without saying so, such as m <= n*(n-1)/2 in a simple graph.
 *
 * A scope is an array, a group, a choice or a structure, and is known by its step. What is inside
 * a scope binds a case only if the scope has a row. */
#pragma once

#include "format/limits.h"
#include "gen/request.h"

enum { MAX_SUMS = 64 };

struct condition {
    struct expression left;
    enum relation relation;
    struct expression right;
    const char *text; /* for messages */
    unsigned step;    /* by which all its fields are known */
    unsigned scope;   /* or NO_STEP */

    /* If it is a stated limit that just puts two fields in order, those; otherwise both 0. */
    unsigned lesser;
    unsigned greater;
};

/* What one step adds to a sum. A field that stands in several choices adds from each. */
struct addend {
    struct expression value;
    unsigned sum;
    unsigned step;
    unsigned scope;
};

struct sum {
    const char *text;
    int128 limit;
    const struct limit *source; /* if it binds a whole file; otherwise it binds each case */
    bool counts_rows; /* not the problem's, but gen's own limit on the rows of one scope */
    bool is_uneven;   /* it adds up distinct values, which cannot all keep to an equal share */
};

/* The rows of a scope differ in these fields, taken together. */
struct distinct {
    field_set fields;
    unsigned step; /* of one of them */
    const char *text;
};

struct conditions {
    const struct problem *problem;
    const struct format *format;
    const struct limit_set *limits;

    /* The first `open_count` are those that ranges of single fields cannot stand for. */
    struct condition *items;
    unsigned count;
    unsigned open_count;

    struct addend *addends;
    unsigned addend_count;
    unsigned sum_count;
    struct sum sums[MAX_SUMS];

    struct distinct *distincts;
    unsigned distinct_count;

    /* The limits that a repair looks at, and what those read that drawing cannot be trusted with.
     */
    struct limit *repaired;
    unsigned repaired_count;
    field_set repaired_fields;

    /* For each condition and then each sum: whether drawing leaves it to the repair, at first and
     * once it has failed. */
    bool *waits[2];

    field_set fills_total; /* the sizes whose total is to be met exactly */
    field_set sizes;       /* what counts read, and the words */
    field_set summed;
    field_set mentioned; /* by an open condition or a sum */

    /* Each value of these must be checked. All values of any other field in one scope may come
     * from a single range. */
    field_set checked_per_value;

    field_set lengths;   /* the numbers that give a word its length, as w does in len(s) = w */
    unsigned n_field;    /* the size that a case starts from, or NO_FIELD */
    bool n_is_value;     /* a case is no longer for a larger n */
    unsigned repeated_n; /* the field n if it stands in a group, and otherwise NO_FIELD */
    struct arena arena;
};

/* A case starts from the format's n; or from its main size, which is that of its first structure or
 * array, even if another field is called n. Call conditions_free whatever the outcome. */
bool conditions_gather(struct conditions *conditions, const struct problem *problem,
                       unsigned subtask, bool starts_from_main_size, spg_error *error);
void conditions_free(struct conditions *conditions);

/* The scope in which the value of a step stands: for an array, the array itself. */
static inline unsigned conditions_scope_of(const struct conditions *conditions, unsigned step) {
    return conditions->format->steps[step].kind == STEP_ARRAY
               ? step
               : conditions->format->steps[step].outer;
}

/* Whether a scope is `step` or holds it. */
static inline bool conditions_scope_has(const struct conditions *conditions, unsigned scope,
                                        unsigned step) {
    const struct step *start = &conditions->format->steps[scope];
    return scope == step || (start->kind != STEP_ARRAY && scope < step && step < start->link);
}

static inline bool step_has_field(const struct step *step) {
    return step->kind == STEP_VALUE || step->kind == STEP_ARRAY;
}

static inline bool scope_is_counted(const struct step *step) {
    return step->kind == STEP_ARRAY || step->kind == STEP_STRUCTURE ||
           (step->kind == STEP_GROUP && step->closing.length == 0);
}

/* Those of a word, as a bit for each ASCII character: a to z unless a limit gives them. */
const uint64_t *conditions_letters(const struct conditions *conditions, unsigned field);

/* How many different values a field has in `range`; for a word, with a length in it. */
int128 conditions_count_values(const struct conditions *conditions, unsigned field,
                               struct interval range);

/* Adds a sum of each case, which must not be above 0: its first addend is minus the bound. */
void conditions_add_total(struct conditions *conditions, const char *text,
                          const struct addend *addends, bool is_exact);

/* Appends to `list`, as struct condition, what a problem file need not state. */
bool implied_conditions(struct conditions *conditions, struct buffer *list, spg_error *error);
