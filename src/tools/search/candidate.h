/* An input that the search has tried, and what is special about it. */
#pragma once

#include "search/change.h"
#include "search/recipe.h"

/* What the search keeps of an answer. */
struct answer_summary {
    uint64_t hash;

    /* A bit for each kind of word that it has. Each word is a kind of its own, as are 0 and -1; the
     * other numbers are positive or negative. */
    uint64_t kinds;
    double highest; /* of its numbers, or 0 */
    double total;   /* likewise */
    size_t words;
    char first[24]; /* its start, for messages */
};

struct answer_summary answer_summarize(const char *text, size_t size);

/* Of its whole part; 0 below 1. */
uint64_t bit_length(double number);

/* Whether it has a number other than 0 and -1. */
bool answer_is_number(const struct answer_summary *answer);

/* Where a change of the input changes its answer. */
struct edge {
    bool exists;
    bool is_exact;  /* a step of one in a single number, or one letter, is enough */
    bool goes_up;   /* that step */
    unsigned field; /* of that number or letter; or NO_FIELD */
    enum place { PLACE_INSIDE, PLACE_FIRST, PLACE_LAST } place; /* among the field's values */
    struct answer_summary other;
};

enum { FEATURED_FIELDS = 8 }; /* the first so many */

struct candidate {
    struct case_list input;
    bool has_recipe; /* that of the input, or of one from which it was changed */
    struct recipe recipe;
    uint64_t hash; /* of its text */
    struct field_ranges extent;
    enum scale scale;
    uint8_t variety[FEATURED_FIELDS]; /* as candidate_measure_variety sets it */

    uint64_t family; /* the same for all that were changed, step by step, from one input */

    /* The last change that made it from another input. */
    bool was_changed;
    bool was_of_other_class;
    enum change_kind change;

    struct answer_summary answer;
    unsigned answer_class; /* the same for the same `kinds`, as far as there are classes for them */
    struct edge edge;
    uint64_t response; /* how the answer moves with each single number; 0 if that is not known */
    /* How many of those numbers decide: a step changes a word, or the answer's slope. */
    unsigned deciding;
    double seconds; /* that the solution took, if one was run */
};

/* Replaces *copy, and reuses its memory. */
bool candidate_copy(struct candidate *copy, const struct candidate *from, spg_error *error);

static inline void candidate_swap(struct candidate *one, struct candidate *other) {
    const struct candidate kept = *one;
    *one = *other;
    *other = kept;
}

enum scale scale_of(const struct space *space, const struct field_ranges *extent);

/* Sorts each list and word by how often a value differs from the one before, and by whether the
 * values only rise or only fall. `record` holds the candidate's last case. */
void candidate_measure_variety(struct candidate *candidate, const struct format *format,
                               const struct record *record);

/* Whether it has lists or words, and in each of them the values change often. */
bool candidate_has_varied_lists(const struct candidate *candidate);

/* Whether its single numbers all differ, and none is negligible beside another. Otherwise several
 * ways to the answer tend to tie, and a solution that overlooks one of them is still right. */
bool candidate_is_general(const struct space *space, const struct candidate *candidate);

/* Whether its answer is known to move at an even pace with each number. One formula then gives it,
 * and `response` tells that from the others. */
bool candidate_is_linear(const struct candidate *candidate);

/* One thing that a set of tests should have, such as a large input with some class of answer. */
struct feature {
    uint64_t key; /* not 0 */
    unsigned weight;
};

enum { MOST_FEATURES = 96 };

/* Fills in its features, and returns their number. */
size_t candidate_features(const struct space *space, const struct candidate *candidate,
                          struct feature *features);

/* Why it is of interest, such as "n = 9, answer YES; NO if k is one less". */
struct phrase candidate_describe(const struct space *space, const struct candidate *candidate);
