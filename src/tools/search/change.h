/* The ways to change an input. Shrinking tries them in a fixed order, and the search draws them at
 * random. Either way the rest of the case is mended to suit the change. */
#pragma once

#include "gen/case.h"
#include "gen/maker/patterns.h"
#include "search/case_edit.h"
#include "search/case_list.h"

/* A change works on the run from `begin` up to `end`, unless it says otherwise. */
enum change_kind {
    CHANGE_DROP_CASES,
    CHANGE_DROP_PARTS, /* of `dimension`; the parts of a structure are its vertices but the root */

    /* On the slots of all fields. */
    CHANGE_SIMPLEST,
    CHANGE_RANKS,   /* closes the gaps between all numbers, from both sides towards 0 */
    CHANGE_HALVE,   /* all numbers */
    CHANGE_MOVE,    /* slot `begin` to `value`, and its `company` by as much */
    CHANGE_ENLARGE, /* each field gets the values of `smaller`, in turn or each several times */

    /* On the slots of `field`, within `bounds`. A letter counts as its place in `alphabet`. */
    CHANGE_FILL,   /* in a pattern */
    CHANGE_SKEW,   /* most values become `value` */
    CHANGE_SET,    /* to `value` */
    CHANGE_ADD,    /* `value` */
    CHANGE_COUNT,  /* up or down by one, from `value` and round the bounds */
    CHANGE_COPY,   /* the values of the field `from` */
    CHANGE_RUNS,   /* most values become the one before */
    CHANGE_REPEAT, /* the first few values */
    CHANGE_MIRROR, /* the first half onto the second */
    CHANGE_SORT,
    CHANGE_REVERSE,
    CHANGE_ROTATE,
    CHANGE_SWAP, /* the two ends */

    /* On every list of edges. */
    CHANGE_RELABEL, /* the vertices, from the root down */
    CHANGE_ORDER_ENDS,
    CHANGE_ORDER_EDGES,
    CHANGE_MOVE_EDGE /* one end of one edge, to another vertex */
};

/* Taking all slots that lie beyond one keeps their differences, as a limit such as `r - l <= 1000`
 * needs. */
enum company { WITH_ALL_BEYOND, WITH_EQUALS, ALONE };

struct change {
    enum change_kind kind;
    size_t begin;
    size_t end;
    size_t dimension;
    bool cuts_edges; /* as in struct removal */
    enum company company;
    int64_t value;
    unsigned field;
    unsigned from;
    const struct subject *smaller;
    struct bounds bounds;
    struct alphabet alphabet;
    uint64_t seed; /* for what is left to chance */
};

/* The case that changes are made to. Set the first three, and zero the rest. Threads may share it.
 */
struct subject {
    const struct problem *problem;
    const struct limit_set *limits;
    const struct plan *plan; /* optional: lets the generator repair what mending cannot */

    const struct case_list *input;
    size_t target;
    struct tokens tokens; /* of that case */
    struct outline outline;
};

/* The input must be valid, and must stay as it is while changes are made to it. */
bool subject_choose(struct subject *subject, const struct case_list *input, size_t target,
                    spg_error *error);

/* An edit of the subject's case that removes nothing. */
struct case_edit subject_edit(const struct subject *subject, struct arena *scratch);

/* How many parts a dimension can lose; 0 past the last dimension. */
size_t subject_parts(const struct subject *subject, size_t dimension);

/* What one thread reuses from change to change. Zeroed, it is ready. */
struct change_memory {
    struct edited_case changed;
    struct edited_case mended;
    struct arena scratch;
    struct gen_memory gen;
};

void change_memory_free(struct change_memory *memory);

/* Replaces *changed with the subject's input after the change, or with no cases if that cannot be
 * mended. The result fits the format. That it keeps the limits is for the caller to check. */
bool change_apply(struct worker *worker, struct change_memory *memory,
                  const struct subject *subject, const struct change *change,
                  struct case_list *changed, spg_error *error);

/* A random change to a subject that has a plan. Values stay within `ranges`. With
 * `makes_pattern`, a change to a field gives all of it runs, or one value more than the others. */
struct change change_draw(const struct subject *subject, const struct bounds *ranges,
                          bool makes_pattern, struct random *random);

/* In how many numbers and letters two inputs differ; SIZE_MAX if their shapes do. */
size_t change_distance(const struct case_list *one, const struct case_list *other);

/* Replaces *between with an input half way between two of the same shape: it has the first or the
 * second half of what differs from `to`, or the mean of the one number that differs. It has no
 * cases if the two are neighbours. */
bool change_halfway(const struct format *format, const struct case_list *from,
                    const struct case_list *to, bool takes_first_half, struct case_list *between,
                    spg_error *error);

/* ---- For change.c. Each changes `memory->changed`, a copy of the subject's case. ---- */

bool change_values(struct change_memory *memory, const struct subject *subject,
                   const struct change *change, spg_error *error);
bool change_edges(struct change_memory *memory, const struct subject *subject,
                  const struct change *change, spg_error *error);
