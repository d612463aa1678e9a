/* Makes one case of a plan, by walking the steps of the format. maker.c has the walk, values.c the
 * numbers, words.c the words, structure.c the structures, and sums.c the shares of each sum. */
#pragma once

#include "gen/case.h"
#include "gen/maker/patterns.h"
#include "gen/plan.h"
#include "gen/winners/heaps.h"

struct listing;

enum { GAPS_PER_VALUE = 8 };

enum attempt {
    ATTEMPT_MADE,
    ATTEMPT_DEAD_END, /* what has been drawn cannot be completed; other draws may be */
    ATTEMPT_FAILED    /* see the error */
};

/* How the values of one field are drawn. */
struct column {
    struct pattern pattern;

    /* The values of an array, or of a group's rows, are drawn all at once, and so can be distinct
     * or in order. Each is then checked in its turn, if need be, and replaced if it does not fit.
     */
    int64_t *drafts;
    struct bounds bounds;  /* of the drafts */
    unsigned scope;        /* for which they were drawn; or NO_STEP */
    int64_t last_word;     /* of this group's rows so far, as a span; or 0 */
    uint64_t full_lengths; /* a bit for each length of which this group has every word */
    uint64_t word_group;   /* tells this group's distinct words from those of earlier ones */
};

/* A group or a structure whose rows are being made. */
struct frame {
    unsigned step;
    size_t rows;
    size_t row;
    unsigned retries;       /* of this row */
    field_set fields;       /* inside it, at any depth */
    field_set columns;      /* those that stand directly in its rows */
    uint64_t sums;          /* a bit for each that its rows add to */
    const uint32_t *labels; /* of a structure; or NULL */
    size_t row_start;       /* among the tokens */
    size_t heap_runs;       /* how many there were at the start of the row */
    int128 least[MAX_SUMS]; /* that a row adds, if the split is uneven */
    int128 share[MAX_SUMS]; /* the room that the row started with */
    int128 held[MAX_SUMS];  /* and the room that is kept for the later rows */
};

struct maker {
    /* The caller sets these. */
    const struct plan *plan;
    struct gen_memory *memory;
    struct design design;
    struct random *random;      /* for the first structure */
    uint64_t seeds[MAX_FIELDS]; /* one for each field */
    uint64_t other_seed;        /* for choices, closing lines and further structures */
    unsigned failed_attempts;   /* as for plan_near_end */
    bool has_failed_check; /* an earlier attempt was finished, and yet invalid or wrongly won */
    bool leaves_more_to_repair; /* drawing has failed, and now ignores the conditions that may wait
                                 */
    int64_t gaps_left; /* as in struct lookahead; each value adds some, and below 0 is a dead end */
    int64_t repair_work; /* that all attempts may take, and have taken */
    int64_t repair_work_done;
    size_t earlier_words;    /* how many bytes of the memory's `words` to keep */
    struct listing *listing; /* optional: decides all that is otherwise drawn */
    spg_error *error;

    /* What was made. */
    struct tokens tokens;
    struct interval ranges[MAX_FIELDS]; /* a value that the case has once stays here */
    int128 room[MAX_SUMS];
    bool is_aimed;        /* the case is sure to have the design's winner */
    const char *obstacle; /* after a dead end: the limit that was not met, or NULL */
    bool is_too_large;    /* and whether it was the largest case, which is more than gen holds */
    size_t vertex_count;  /* of the tree whose depths are in the memory's `odd_depth`; or 0 */

    /* The rest is for the files of this folder alone. */
    const struct conditions *conditions;
    struct column columns[MAX_FIELDS];
    struct pattern others;
    struct drawn_array arrays[MAX_FIELDS];
    field_set finished; /* arrays */
    field_set settled;  /* the fields of this row that got their values at its start */
    field_set heaps;    /* the fields whose places go into the memory's `heap_runs` */
    struct frame frames[MAX_GROUP_DEPTH];
    unsigned depth;
    size_t retries_left;
    size_t structure_count;
    size_t word_groups;
    size_t root_token;  /* where the root stands, if it came before the structure; or SIZE_MAX */
    bool root_is_free;  /* and may be changed to any vertex */
    bool root_is_bound; /* the structure's traits hold only from its own root */
    uint32_t root;      /* of the first structure, once that is made; or 0 */
};

enum attempt maker_make(struct maker *maker);

/* Whether the case, whose tokens may have been changed since, starts like the closing line. */
bool maker_looks_closing(struct maker *maker);

/* Whether labels ascend along each edge that must, for the repair to move its ends. It first tries
 * without. */
static inline bool maker_edges_ascend(const struct maker *maker) {
    const struct conditions *conditions = maker->conditions;
    return (conditions->repaired_fields & conditions->format->ends) != 0 &&
           maker->failed_attempts > 0;
}

/* ---- For the files of this folder ---- */

static inline int64_t *maker_tokens(const struct maker *maker) {
    return (int64_t *)(void *)maker->memory->tokens.data;
}

static inline size_t maker_token_count(const struct maker *maker) {
    return maker->memory->tokens.size / sizeof(int64_t);
}

static inline struct frame *maker_frame(struct maker *maker) {
    return maker->depth > 0 ? &maker->frames[maker->depth - 1] : NULL;
}

/* Whether the present row has come to a dead end before. It then keeps to no pattern. */
static inline bool maker_is_retrying(struct maker *maker) {
    return maker->depth > 0 && maker_frame(maker)->retries > 0;
}

/* Adds `count` tokens with undefined values, and returns the first; or NULL. */
int64_t *maker_add_tokens(struct maker *maker, size_t count);

/* For the steps from `from` to the end of the present row, or of the case. */
struct lookahead maker_lookahead(struct maker *maker, unsigned from, unsigned inside);

/* How much of a sum's room the next row or element may take, if each takes `least` or more. */
int128 maker_share(struct maker *maker, unsigned sum, int128 least, size_t row, size_t rows);

/* Sets the `sums` and the `least` of a new frame. */
void maker_find_sums(struct maker *maker, struct frame *frame);

/* Leaves the frame's next row only its share of each sum, until the rest is released. */
void maker_hold_back_sums(struct maker *maker, struct frame *frame);
void maker_release_sums(struct maker *maker, const struct frame *frame, bool undoes_row);

/* Takes from each sum's room what the step adds; an array's elements add `as_element`. */
void maker_charge(struct maker *maker, unsigned step, bool as_element);

enum attempt maker_value(struct maker *maker, unsigned step);
enum attempt maker_array(struct maker *maker, unsigned step);

/* Draws the columns of the present frame, before its first row. */
enum attempt maker_draft_columns(struct maker *maker);

/* Gives the row's distinct and sorted fields their values, so that the others can suit them. */
enum attempt maker_settle_row(struct maker *maker);

enum attempt maker_word(struct maker *maker, unsigned step, size_t length, int64_t *span);

/* Makes the structure at `step`, and returns its labels. A parent array is written at once. */
enum attempt maker_structure(struct maker *maker, unsigned step, const uint32_t **labels);

/* ---- pick.c draws one value. Those that return false have come to a dead end. ---- */

/* The values that leave the rest of the case possible. There may be gaps between the ends. */
bool pick_find_range(struct maker *maker, struct lookahead *lookahead, unsigned field,
                     struct interval *range);

/* The part of that range which suits the request. */
struct interval pick_preferred(struct maker *maker, unsigned field, struct interval range);

/* Moves *value to the next allowed one of `range` above it, or else below it. */
bool pick_nearest_allowed(struct lookahead *lookahead, unsigned field, struct interval range,
                          int128 *value);

/* Sets *bounds to the values that it drew from. */
bool pick_value(struct maker *maker, struct lookahead *lookahead, unsigned field, int128 *value,
                struct bounds *bounds);
