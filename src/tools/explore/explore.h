/* Solves every small position of a game by its rules, and holds its theorem, if it has one, against
 * them on the problem's cases of the same sizes. */
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "explore/theorem.h"
#include "games/tables/period.h"
#include "gen/census.h"
#include "report/forms.h"

enum {
    EXPLORE_MAX_NUMBERS = 12,        /* in a position */
    EXPLORE_MAX_POSITIONS = 1 << 25, /* of numbers, or of trees with numbers */
    EXPLORE_KEPT_LOST = 36,          /* trees or triangulations of each size */

    /* A game that has a table of heap values gets them from there, and only the first few are also
     * searched for. */
    EXPLORE_SEARCHED_HEAPS = 1000,
};

struct explore_request {
    const struct problem *problem;
    uint64_t min_n; /* the range of each number, or of the n of a tree or a polygon */
    uint64_t max_n;
    uint32_t numbers;            /* in a position, for a game that takes any count of them */
    struct bounds vertex_values; /* for a game with `vertex_numbers` */
};

/* A position that holds its own numbers and rows. */
struct small_case {
    uint32_t n;                      /* 0 for numbers */
    int64_t numbers[CENSUS_MAX_N];   /* on a tree, those of its vertices */
    uint32_t rows[3 * CENSUS_MAX_N]; /* a tree's root is 1 */
};

/* The trees or triangulations with one n. */
struct size_result {
    uint64_t cases;
    uint64_t second_wins;
    struct small_case lost[EXPLORE_KEPT_LOST]; /* the first of those; with numbers, a sample */
};

/* Zeroed, it may be freed. */
struct exploration {
    const struct problem *problem;
    uint64_t min_n;
    uint64_t max_n;
    uint32_t numbers; /* in a position; 0 for trees and triangulations */
    uint64_t count;   /* of positions */
    struct bounds vertex_values;

    uint32_t *values;            /* for numbers, in lexicographic order */
    struct period period;        /* of one heap, if the values prove it */
    struct period likely_period; /* if not: one that the later half of them has, or zero */

    struct size_result *sizes; /* otherwise, by n */
    struct theorem_check check;
};

/* How many numbers are explored at once for this game: 0 for trees and triangulations. */
uint32_t explore_position_size(const spg_game *game, uint32_t wanted);

/* Where the numbers of positions start unless the user says: at 0, or where the problem's limits
 * let a plug-in's rules count on more. */
uint64_t explore_least_number(const struct problem *problem);

/* The numbers to put on vertices: those within the limits, and between -max_value and max_value.
 * They start at 0 if there is no lower limit. A `max_value` of 0 gives two or three small ones. */
struct bounds explore_vertex_values(const struct problem *problem, int64_t max_value);

/* The largest n that makes a quick first look. The request's own range of n is not read. */
uint64_t explore_usual_n(const struct explore_request *request);

/* Checks the request, and does not start the work. */
bool explore_start(struct exploration *exploration, const struct explore_request *request,
                   spg_error *error);

/* `worker` is an engine's. A theorem that is wrong is a result, and no failure. */
bool explore_run(struct exploration *exploration, struct worker *worker,
                 struct progress_callback progress, spg_error *error);

void explore_free(struct exploration *exploration);

/* The bare trees or triangulations of the game, with n in this range. */
struct census explore_census(const spg_game *game, uint64_t min_n, uint64_t max_n);

/* The position of numbers that has this place in `values`. */
struct small_case explore_numbers_at(const struct exploration *exploration, uint64_t index);

static inline spg_case explore_view(const struct exploration *exploration,
                                    const struct small_case *position) {
    if (exploration->numbers > 0)
        return (spg_case){.heaps = position->numbers, .heap_count = exploration->numbers};
    const bool is_polygon = exploration->problem->game->shape == SPG_POLYGON;
    const bool has_numbers = exploration->problem->game->vertex_numbers;
    return (spg_case){.heaps = position->numbers,
                      .heap_count = has_numbers ? position->n : 0,
                      .n = position->n,
                      .root = !is_polygon,
                      .rows = position->rows,
                      .row_count = position->n - 1 - is_polygon};
}

/* ---- The results in each of their forms: report.c, chart.c and gallery.c ---- */

/* Of a struct exploration. The rest of this file is what it is made of. */
extern const struct report_forms EXPLORATION_REPORT;

/* The values of one heap, or a map of the lost pairs. */
void explore_write_chart(FILE *to, const struct exploration *exploration);

/* The lost trees or triangulations. */
void explore_write_gallery(FILE *to, const struct exploration *exploration);

static inline bool explore_has_polygons(const struct exploration *exploration) {
    return exploration->problem->game->shape == SPG_POLYGON;
}

/* Such as "rooted trees". */
static inline const char *explore_structure_name(const struct exploration *exploration) {
    return explore_has_polygons(exploration)      ? "triangulations"
           : exploration->problem->game->unrooted ? "trees"
                                                  : "rooted trees";
}
