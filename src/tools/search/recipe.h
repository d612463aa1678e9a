/* A recipe says what kind of input to make. Suites and stress start from one table of them, and the
 * search draws more at random. */
#pragma once

#include "gen/case.h"
#include "report/text.h"
#include "search/case_list.h"
#include "search/space.h"

/* Which tests to keep first, where not all can be kept. */
enum rank {
    RANK_NEEDED, /* the user's own, or one that a bad solution fails */
    RANK_LIMIT,  /* it reaches the end of a limit */
    RANK_KEY,    /* of a kind that fails many solutions */
    RANK_USUAL,
    RANKS
};

enum scale { SCALE_SMALL, SCALE_MIDDLE, SCALE_LARGE, SCALES };

enum { SMALL_SIZES = 12 }; /* above the least */

struct recipe {
    char about[72]; /* what it is for, apart from its sizes; may be empty */
    enum rank rank;
    unsigned field; /* whose size or value it is about; or NO_FIELD */

    struct gen_request request; /* without the problem, the subtask and the count of cases */
    uint64_t index;             /* of its first case; mixed winners take turns by this */
    unsigned twists;
    enum gen_split split;
    uint64_t max_rows;                /* as in struct plan_extras; 0 for as many as can be held */
    struct bounds wishes[MAX_FIELDS]; /* as in struct plan_extras */
    enum gen_pattern patterns[MAX_FIELDS];

    /* It has up to so many cases, and takes no more once it has `length` numbers and letters. Each
     * is as large as the sums still allow, unless they `share_sums` equally. */
    uint64_t cases;
    size_t length;
    bool share_sums;
    bool halves_n;   /* from each case to the next */
    bool pins_field; /* the wish for `field` comes before all other sizes and values */
};

/* One case of any size, with no wishes. */
struct recipe recipe_start(const struct space *space, uint64_t seed);

/* Keeps n within these, as far as the space allows. */
void recipe_set_n(const struct space *space, struct recipe *recipe, uint64_t low, uint64_t high);

void recipe_set_pattern(struct recipe *recipe, enum gen_pattern pattern);

/* Replaces *input. It has no cases if the limits allow none such. A later `attempt` has another
 * seed, and strays further from the least or the largest n. */
bool recipe_make(struct worker *worker, struct gen_memory *memory, const struct space *space,
                 const struct recipe *recipe, unsigned attempt, struct case_list *input,
                 spg_error *error);

/* Such as "largest n, path" or "n = 7". Sizes are named as the input really has them. */
struct phrase recipe_describe(const struct space *space, const struct field_ranges *extent,
                              unsigned field, const char *about);

/* ---- recipe_table.c ---- */

/* Appends the recipes that suit the space. The first few reach the limits. */
bool recipes_list(const struct space *space, uint64_t seed, struct buffer *recipes,
                  spg_error *error);

/* A case in which every value of the field is at one end of its range. */
struct recipe recipe_for_end(const struct space *space, uint64_t seed, unsigned field,
                             bool is_high);

/* ---- recipe_draw.c ---- */

/* Each field takes a magnitude and a pattern, by itself or together with the others. */
struct recipe recipe_draw(const struct space *space, enum scale scale, bool has_many_cases,
                          struct random *random);

/* Draws one thing about it again. The values of the other fields then stay as they were. */
void recipe_vary(const struct space *space, enum scale scale, struct recipe *recipe,
                 struct random *random);

/* Makes its sizes multiples of those in `extent`. */
void recipe_enlarge(const struct space *space, enum scale scale, const struct field_ranges *extent,
                    struct recipe *recipe, struct random *random);

/* Draws all its sizes again. */
void recipe_resize(const struct space *space, enum scale scale, struct recipe *recipe,
                   struct random *random);
