/* Which positions an exploration covers. */
#include <inttypes.h>
#include <stdlib.h>

#include "explore/explore.h"
#include "games/games.h"
#include "games/rules/position.h"

enum {
    USUAL_NUMBERS = 3,
    USUAL_MAX_VALUE = 2,
    USUAL_NUMBERINGS = 130000,
};

uint32_t explore_position_size(const spg_game *game, uint32_t wanted) {
    const uint32_t size = position_size(game);
    return size != SPG_ALL_NUMBERS ? size : wanted != 0 ? wanted : USUAL_NUMBERS;
}

/* What the problem's limits allow for every one of the fields after `on`. */
static struct bounds value_limits(const struct problem *problem) {
    const struct binding *binding = &problem->binding;
    struct bounds all = {binding->verdicts_for == VERDICT_FOR_NUMBER ? 1 : INT64_MIN, INT64_MAX};
    for (unsigned i = 0; problem->limits != NULL && i < binding->field_count; i++) {
        const struct bounds field = problem->limits->bounds[binding->fields[i]];
        all = (struct bounds){MAX(all.low, field.low), MIN(all.high, field.high)};
    }
    return all;
}

uint64_t explore_least_number(const struct problem *problem) {
    const bool has_numbers = position_size(problem->game) != 0 && !game_is_built_in(problem->game);
    return has_numbers ? (uint64_t)MAX(value_limits(problem).low, 0) : 0;
}

struct bounds explore_vertex_values(const struct problem *problem, int64_t max_value) {
    const struct bounds limits = value_limits(problem);
    const int64_t low = limits.low == INT64_MIN ? 0 : limits.low;
    if (max_value == 0)
        max_value = low < 0 ? 1 : MAX(USUAL_MAX_VALUE, MIN(low, INT64_MAX - 1) + 1);
    return (struct bounds){MAX(low, -max_value), MIN(limits.high, max_value)};
}

struct census explore_census(const spg_game *game, uint64_t min_n, uint64_t max_n) {
    const bool is_polygon = game->shape == SPG_POLYGON;
    return census_start(is_polygon ? SPG_POLYGON : SPG_TREE,
                        game->unrooted || is_polygon ? CENSUS_UNROOTED : CENSUS_UNLABELLED,
                        (uint32_t)min_n, (uint32_t)max_n);
}

/* The largest n up to which the trees have at most that many numberings, isomorphic or not. */
static uint64_t largest_n(const spg_game *game, struct bounds values, uint64_t min_n,
                          uint64_t max_n, uint64_t most) {
    const double choices = (double)values.high - (double)values.low + 1;
    struct census census = explore_census(game, min_n, max_n);
    double total = 0;
    for (spg_case next; census_next(&census, &next);) {
        double numberings = 1;
        for (uint32_t v = 1; v <= next.n; v++)
            numberings *= choices;
        total += numberings;
        if (total > (double)most)
            return next.n - 1;
    }
    return max_n;
}

uint64_t explore_usual_n(const struct explore_request *request) {
    static const uint64_t USUAL[] = {10, 99, 20, 7, 5, 4};
    const spg_game *game = request->problem->game;
    if (!game->vertex_numbers)
        return request->numbers < COUNT_OF(USUAL) ? USUAL[request->numbers] : 2;
    const uint64_t n = largest_n(game, request->vertex_values, 1, USUAL[0], USUAL_NUMBERINGS);
    return MAX(n, 1);
}

static bool check_numberings(const struct exploration *exploration, spg_error *error) {
    const struct bounds values = exploration->vertex_values;
    if (values.low > values.high)
        return error_set(
            error, SPG_BAD_REQUEST,
            "the limits allow no number that small on a vertex; give a larger --max-value");
    return largest_n(exploration->problem->game, values, exploration->min_n, exploration->max_n,
                     EXPLORE_MAX_POSITIONS) == exploration->max_n ||
           error_set(error, SPG_BAD_REQUEST,
                     "found -n %" PRIu64 " and numbers up to %" PRId64 ", which make more than %d "
                     "positions, expected a smaller -n or --max-value",
                     exploration->max_n, values.high, EXPLORE_MAX_POSITIONS);
}

static bool start_numbers(struct exploration *exploration, spg_error *error) {
    if (exploration->numbers > EXPLORE_MAX_NUMBERS)
        return error_set(error, SPG_BAD_REQUEST,
                         "found positions of %" PRIu32 " numbers, expected at most %d",
                         exploration->numbers, EXPLORE_MAX_NUMBERS);
    const uint64_t side = exploration->max_n - exploration->min_n + 1;
    exploration->count = 1;
    for (uint32_t i = 0; i < exploration->numbers; i++) {
        if (side > EXPLORE_MAX_POSITIONS / exploration->count)
            return error_set(error, SPG_BAD_REQUEST,
                             "found -n %" PRIu64 ", which makes more than %d positions, expected a "
                             "smaller one",
                             exploration->max_n, EXPLORE_MAX_POSITIONS);
        exploration->count *= side;
    }
    exploration->values = allocate_zeroed(exploration->count, sizeof *exploration->values, error);
    return exploration->values != NULL;
}

static bool start_sizes(struct exploration *exploration, spg_error *error) {
    const uint64_t least = exploration->problem->game->shape == SPG_POLYGON ? 3 : 1;
    if (exploration->max_n < least || exploration->max_n > CENSUS_MAX_N)
        return error_set(error, SPG_BAD_REQUEST, "found -n %" PRIu64 ", expected %" PRIu64 " to %d",
                         exploration->max_n, least, CENSUS_MAX_N);
    exploration->min_n = MAX(exploration->min_n, least);
    if (exploration->problem->game->vertex_numbers && !check_numberings(exploration, error))
        return false;
    exploration->sizes = allocate_zeroed(exploration->max_n + 1, sizeof *exploration->sizes, error);
    return exploration->sizes != NULL;
}

bool explore_start(struct exploration *exploration, const struct explore_request *request,
                   spg_error *error) {
    const spg_game *game = request->problem->game;
    *exploration = (struct exploration){.problem = request->problem,
                                        .min_n = request->min_n,
                                        .max_n = request->max_n,
                                        .numbers = explore_position_size(game, request->numbers),
                                        .vertex_values = request->vertex_values};
    return exploration->numbers > 0 ? start_numbers(exploration, error)
                                    : start_sizes(exploration, error);
}

void explore_free(struct exploration *exploration) {
    free(exploration->values);
    free(exploration->sizes);
    *exploration = (struct exploration){0};
}

struct small_case explore_numbers_at(const struct exploration *exploration, uint64_t index) {
    const uint64_t side = exploration->max_n - exploration->min_n + 1;
    struct small_case position = {0};
    for (uint32_t i = exploration->numbers; i-- > 0; index /= side)
        position.numbers[i] = (int64_t)(exploration->min_n + index % side);
    return position;
}
