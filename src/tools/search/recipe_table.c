/* The kinds of input that every suite has, and that stress tries. They reach the limits, and have
 * the shapes and the rare cases that a search is unlikely to come upon. */
#include <stdio.h>

#include "format/facts.h"
#include "search/recipe.h"
#include "search/special_numbers.h"

enum {
    USUAL_CASES = 200,
    FEW_SHAPES = 4,
    USUAL_LENGTH = 200000,
    FULL_LENGTH = 2000000,
    FEW_ABOVE_LEAST = 4, /* what "tiny" means for n */
    NEXT_TO_ZERO = 2     /* the other numbers, beside one that is large */
};

enum row_n { N_LARGEST, N_LEAST, N_TINY, N_SMALL, N_ANY, N_8_BITS, N_16_BITS };
enum row_cases { CASES_USUAL, CASES_ONE, CASES_FULL, CASES_MOST, CASES_HALVING };

/* What a problem must have for a row to suit it. */
enum {
    HAS_VALUES = 1,
    HAS_MANY_CASES = 2,
    HAS_N = 4,
    HAS_GRUNDY_DEPTH = 8, /* the Grundy value comes from the structure alone */
    HAS_SUMMED_ROWS = 16,
    HAS_WINNERS = 32,
    HAS_WIDE_VALUES = 64 /* beyond 100 */
};

struct row {
    const char *about;
    enum rank rank;
    enum row_n n;
    enum row_cases cases;
    unsigned needs;
    enum gen_shape shape; /* the problem must have it */
    enum gen_pattern pattern;
    enum gen_split split;
    unsigned twists;
    uint64_t max_value; /* of the numbers that are no sizes; or 0 */
    bool unshuffled;
    bool is_twice; /* and then once for each winner, if there is room for only one case */
};

/* A path from its end has the greatest depth and Grundy value, n - 1. If that is a multiple of 2^8
 * or 2^16, a solution whose values have so few bits finds 0. Left in order, the first triangle of a
 * fan or a zigzag is an ear only by the side from n-1 to 0. */
static const struct row ROWS[] = {
    {"smallest input", RANK_LIMIT, N_LEAST, CASES_ONE, .pattern = GEN_PATTERN_LOWEST},
    {"highest values", RANK_LIMIT, .cases = CASES_ONE, HAS_VALUES, .pattern = GEN_PATTERN_HIGHEST},
    {"path in order", RANK_KEY, .cases = CASES_ONE, .shape = GEN_PATH, .unshuffled = true},
    {"path in order that overflows 8 bits", RANK_KEY, N_8_BITS, CASES_ONE, HAS_GRUNDY_DEPTH,
     GEN_PATH, .unshuffled = true},
    {"path in order that overflows 16 bits", RANK_KEY, N_16_BITS, CASES_ONE, HAS_GRUNDY_DEPTH,
     GEN_PATH, .unshuffled = true},
    {"star", RANK_KEY, .shape = GEN_STAR, .is_twice = true},
    {"random", RANK_LIMIT, .cases = CASES_FULL},
    {"lowest values", RANK_LIMIT, .cases = CASES_ONE, HAS_VALUES, .pattern = GEN_PATTERN_LOWEST},
    {"as many cases as can be", RANK_LIMIT, N_SMALL, CASES_MOST, .needs = HAS_MANY_CASES},
    {"as many cases as can be, all large", RANK_KEY, N_LARGEST, CASES_MOST,
     .needs = HAS_MANY_CASES | HAS_N},
    {"each case smaller than the one before", RANK_KEY, N_ANY, CASES_HALVING,
     HAS_MANY_CASES | HAS_N, .is_twice = true},
    {"random", RANK_KEY, N_TINY, .needs = HAS_N, .is_twice = true},
    {"values up to 100", RANK_KEY, .needs = HAS_WIDE_VALUES, .max_value = 100, .is_twice = true},
    {"long path in order", RANK_USUAL, .cases = CASES_ONE, .shape = GEN_LONG, .unshuffled = true},
    {"fan in order", RANK_USUAL, .shape = GEN_FAN, .unshuffled = true},
    {"zigzag in order", RANK_USUAL, .shape = GEN_ZIGZAG, .unshuffled = true},
    {"path from one end", RANK_KEY, .cases = CASES_ONE, .shape = GEN_PATH,
     .twists = TWIST_ROOT_AT_TOP},
    {"path that overflows 8 bits", RANK_KEY, N_8_BITS, CASES_ONE, HAS_GRUNDY_DEPTH, GEN_PATH,
     .twists = TWIST_ROOT_AT_TOP},
    {"path that overflows 16 bits", RANK_KEY, N_16_BITS, CASES_ONE, HAS_GRUNDY_DEPTH, GEN_PATH,
     .twists = TWIST_ROOT_AT_TOP},
    {"a sum split at random", RANK_USUAL, .needs = HAS_SUMMED_ROWS, .split = GEN_SPLIT_RANDOM},
    {"one row takes most of a sum", RANK_KEY, .needs = HAS_SUMMED_ROWS,
     .split = GEN_SPLIT_ONE_TAKES_ALL},
};

struct lister {
    const struct space *space;
    uint64_t seed;
    struct buffer *recipes;
    unsigned has;
};

static unsigned what_it_has(const struct space *space) {
    const struct problem *problem = space->problem;
    const struct format *format = &problem->format;
    unsigned has =
        (space->values & ~field_bit(format->root_field)) != 0 || format->has_words ? HAS_VALUES : 0;
    for (unsigned s = 0; s < format->step_count; s++) {
        const struct step *step = &format->steps[s];
        has |= step->kind == STEP_CHOICE ? HAS_VALUES : 0;
        if (step_has_field(step) && (step->kind == STEP_ARRAY || step->outer != NO_STEP) &&
            field_set_has(space->analysis->conditions.summed, step->field))
            has |= HAS_SUMMED_ROWS;
    }
    for (unsigned f = 0; f < format->field_count; f++)
        if (field_set_has(space->values & space->analysis->values, f) &&
            bounds_magnitude(space->ranges[f]) > 100)
            has |= HAS_WIDE_VALUES;
    bool has_depth = problem->game->has_grundy && !binding_gives_heaps(&problem->binding);
    return has | (space->most_cases > 1 ? HAS_MANY_CASES : 0) | (has_depth ? HAS_GRUNDY_DEPTH : 0) |
           (format->size_field != NO_FIELD ? HAS_N : 0) | (space->has_winners ? HAS_WINNERS : 0);
}

static bool has_shape(const struct space *space, enum gen_shape shape) {
    const struct format *format = space_format(space);
    return shape == GEN_MIXED ||
           (format->first_structure != NO_STEP &&
            structure_has_shape(format->steps[format->first_structure].structure, shape));
}

static void set_sizes(const struct space *space, enum row_n n, struct recipe *recipe) {
    unsigned bits = n == N_8_BITS ? 8 : 16;
    uint64_t past_width = ((space->max_n - 1) >> bits << bits) + 1;
    recipe->request.sizes = n == N_LEAST                      ? GEN_SIZES_LEAST
                            : n == N_LARGEST || n >= N_8_BITS ? GEN_SIZES_LARGEST
                                                              : GEN_SIZES_ANY;
    if (n == N_TINY || n == N_SMALL)
        recipe_set_n(space, recipe, space->min_n + 1,
                     space->min_n + (n == N_TINY ? FEW_ABOVE_LEAST : SMALL_SIZES));
    if (n == N_ANY)
        recipe_set_n(space, recipe, space->max_n / 2, space->max_n / 2 + 1);
    if (n >= N_8_BITS && past_width > 1)
        recipe->request.min_n = recipe->request.max_n = MAX(past_width, space->min_n);
    else if (n >= N_8_BITS)
        recipe->cases = 0;
}

/* A winner would spoil a pattern in which all numbers are the same, and a path of an exact n. */
static struct recipe from_row(const struct lister *lister, const struct row *row) {
    const struct space *space = lister->space;
    size_t number = lister->recipes->size / sizeof(struct recipe);
    struct recipe recipe = recipe_start(space, lister->seed);
    (void)snprintf(recipe.about, sizeof recipe.about, "%s", row->about);
    recipe.rank = row->rank;
    recipe.index = number;
    recipe.request.shape = row->shape;
    recipe.request.unshuffled = row->unshuffled;
    recipe.twists = row->twists;
    recipe.split = row->split;
    for (unsigned f = 0; row->max_value != 0 && f < space_format(space)->field_count; f++)
        if (field_set_has(space->values & space->analysis->values, f))
            recipe.wishes[f] = bounds_near_zero(space->ranges[f], row->max_value);
    recipe_set_pattern(&recipe, row->pattern != GEN_PATTERN_MIXED ? row->pattern
                                : row->cases == CASES_MOST        ? GEN_PATTERN_MIXED
                                                                  : GEN_PATTERN_UNIFORM);
    if (row->cases != CASES_ONE && row->pattern != GEN_PATTERN_EQUAL)
        recipe.request.winner = GEN_WINNER_MIXED;

    bool has_sums = space->analysis->conditions.summed != 0;
    recipe.cases = row->cases == CASES_ONE       ? 1
                   : row->cases == CASES_USUAL   ? USUAL_CASES
                   : row->cases == CASES_HALVING ? 5
                                                 : space->most_cases;
    recipe.length = row->cases == CASES_USUAL ? USUAL_LENGTH
                    : has_sums                ? SPACE_MAX_ROWS
                                              : MAX(FULL_LENGTH, 16 * space->most_cases);
    recipe.share_sums = row->cases == CASES_MOST;
    recipe.halves_n = row->cases == CASES_HALVING;
    set_sizes(space, row->n, &recipe);
    if (row->cases == CASES_MOST && row->n == N_LARGEST && !has_sums)
        recipe.cases = 0;
    return recipe;
}

static bool add(const struct lister *lister, const struct recipe *recipe, spg_error *error) {
    return recipe->cases == 0 || buffer_append(lister->recipes, recipe, sizeof *recipe, error);
}

/* Whether n is even decides much in a game on a plain structure, so there the largest n is followed
 * by the one below it. */
static bool add_row(const struct lister *lister, const struct row *row, spg_error *error) {
    const struct space *space = lister->space;
    if ((row->needs & ~lister->has) != 0 || !has_shape(space, row->shape))
        return true;
    bool has_parity =
        space->analysis->is_plain && row->n == N_LARGEST && space->max_n > space->min_n;
    unsigned count = !row->is_twice || (lister->has & HAS_WINNERS) == 0 ? 1 : has_parity ? 4 : 2;
    struct recipe recipe = from_row(lister, row);
    recipe.index *= count;
    for (unsigned i = 0; i < count; i++, recipe.index++) {
        recipe.request.max_n -= i == 2;
        if (!add(lister, &recipe, error))
            return false;
        recipe.rank = RANK_USUAL;
    }
    return true;
}

/* ---- Each shape and each pattern. They share tests, except for the most telling shapes. ---- */

static bool add_shapes_and_patterns(const struct lister *lister, spg_error *error) {
    const struct gen_shapes shapes = gen_problem_shapes(lister->space->problem);
    bool has_lists = !space_counts_nothing(lister->space) || lister->space->most_cases > 1;
    int pattern =
        (lister->has & HAS_VALUES) != 0 && has_lists ? GEN_PATTERN_TINY : GEN_PATTERN_LOWEST;
    for (uint32_t i = 0; i < shapes.count || pattern < GEN_PATTERN_LOWEST; i++) {
        struct row row = {.rank = RANK_USUAL,
                          .shape = i < shapes.count ? shapes.list[i] : GEN_MIXED};
        if (row.shape == GEN_STAR)
            continue;
        row.is_twice = (i < shapes.count && shapes.count <= FEW_SHAPES) ||
                       row.shape == GEN_RANDOM || row.shape == GEN_PATH || row.shape == GEN_LONG;
        row.rank = row.is_twice ? RANK_KEY : RANK_USUAL;
        if (!row.is_twice && pattern < GEN_PATTERN_LOWEST)
            row.pattern = (enum gen_pattern)pattern++;
        const struct phrase values = phrase("%s values", gen_pattern_name(row.pattern));
        const struct phrase both = phrase("%s, %s", gen_shape_name(row.shape), values.text);
        row.about = row.pattern == GEN_PATTERN_MIXED ? gen_shape_name(row.shape)
                    : row.shape == GEN_MIXED         ? values.text
                                                     : both.text;
        if (!add_row(lister, &row, error))
            return false;
    }
    return true;
}

/* ---- Each field by itself ---- */

static struct recipe about_field(const struct lister *lister, unsigned field, const char *about) {
    struct recipe recipe = from_row(lister, &(struct row){about, .rank = RANK_USUAL});
    recipe.field = field;
    return recipe;
}

/* It is at the top of its range, and the others are near 0, or as large as they can then be. */
static struct recipe large_alone(const struct lister *lister, unsigned field) {
    const struct space *space = lister->space;
    bool is_size = field_set_has(space->sizes, field) && !space_counts_nothing(space);
    struct recipe recipe =
        about_field(lister, field, is_size ? "other sizes small" : "other numbers small");
    field_set others = is_size ? space->sizes : space_numbers(space);
    for (unsigned f = 0; f < space_format(space)->field_count; f++) {
        const struct bounds range = space->ranges[f];
        if (f == field)
            recipe.wishes[f] = (struct bounds){range.high, range.high};
        else if (field_set_has(others, f))
            recipe.wishes[f] = bounds_near_zero(range, is_size ? SMALL_SIZES : NEXT_TO_ZERO);
    }
    return recipe;
}

/* Where sizes multiply or add up, the most work lies between the ends of their ranges. */
static struct recipe at_square_root(const struct lister *lister, unsigned field) {
    struct recipe recipe = about_field(lister, field, "other sizes as large as they can be");
    const int128 high = MIN(lister->space->ranges[field].high, UINT32_MAX);
    const int64_t root = (int64_t)interval_root(MAX(high, 1), 2);
    recipe.wishes[field] = (struct bounds){root, root};
    return recipe;
}

static bool add_fields(const struct lister *lister, spg_error *error) {
    enum { MOST_FIELDS = 8 };
    const struct space *space = lister->space;
    const struct format *format = space_format(space);
    field_set sizes = 0;
    field_set numbers = 0;
    for (unsigned f = 0; f < MIN(format->field_count, MOST_FIELDS); f++) {
        bool is_size = field_set_has(space->sizes, f) && !space_counts_nothing(space);
        bool is_wide = (int128)space->ranges[f].high - space->ranges[f].low > SMALL_SIZES;
        bool is_free = space_counts_nothing(space) || field_set_has(space->analysis->values, f);
        if (is_wide && f != format->count_field && (is_size || is_free) &&
            facts_exact_value(space->limits, format->fields[f].step) == NULL)
            *(is_size ? &sizes : &numbers) |= field_bit(f);
    }
    for (unsigned f = 0; f < format->field_count; f++) {
        field_set alike = field_set_has(sizes, f) ? sizes : numbers;
        if (!field_set_has(alike, f) || alike == field_bit(f))
            continue;
        const struct recipe large = large_alone(lister, f);
        if (!add(lister, &large, error))
            return false;
        const struct recipe middle = at_square_root(lister, f);
        if (alike == sizes && !format->fields[f].repeats && !add(lister, &middle, error))
            return false;
    }
    return true;
}

struct recipe recipe_for_end(const struct space *space, uint64_t seed, unsigned field,
                             bool is_high) {
    struct recipe recipe = recipe_start(space, seed);
    recipe.rank = RANK_LIMIT;
    recipe.field = field;
    recipe.request.sizes = GEN_SIZES_LARGEST;
    recipe.pins_field = true;
    int64_t end = is_high ? space->ranges[field].high : space->ranges[field].low;
    recipe.wishes[field] = (struct bounds){end, end};
    return recipe;
}

/* ---- Special numbers ---- */

/* A case of a few numbers gets every kind, and each of its numbers is the next of that kind. Lists
 * get the two kinds that make factoring slow. */
static bool add_special_numbers(const struct lister *lister, spg_error *error) {
    enum { FEW_NUMBERS = 3, LEAST_WIDE = 1000 };
    const struct space *space = lister->space;
    field_set wide = 0;
    for (unsigned f = 0; f < space_format(space)->field_count; f++)
        if (field_set_has(space_counts_nothing(space) ? space_numbers(space)
                                                      : space->values & space->analysis->values,
                          f) &&
            space->ranges[f].high >= LEAST_WIDE)
            wide |= field_bit(f);
    if (wide == 0 || __builtin_popcountll(wide) > FEW_NUMBERS || aim_of(space->problem) != NULL)
        return true;
    unsigned kinds = space_counts_nothing(space) ? SPECIAL_NUMBERS : NUMBER_WITH_MOST_DIVISORS + 1;
    for (enum special_number kind = 0; kind < kinds; kind++) {
        const struct row row = {special_number_name(kind), RANK_USUAL, .cases = CASES_FULL};
        struct recipe recipe = from_row(lister, &row);
        int64_t number = INT64_MAX;
        for (field_set rest = wide; rest != 0;) {
            unsigned f = 63 - (unsigned)__builtin_clzll(rest);
            rest &= ~field_bit(f);
            number = special_number(kind, MIN(space->ranges[f].high, number - 1));
            recipe.wishes[f] = (struct bounds){number, number};
        }
        if (!add(lister, &recipe, error))
            return false;
    }
    return true;
}

/* ---- What the game knows ---- */

static struct recipe special_recipe(const struct lister *lister, const struct special_case *special,
                                    bool is_large) {
    enum { SMALL_N = 9 };
    const struct space *space = lister->space;
    const struct row row = {
        special->about, is_large ? RANK_USUAL : RANK_KEY, is_large ? N_LARGEST : N_SMALL,
        CASES_USUAL,    .shape = special->shape,          .twists = special->twists};
    struct recipe recipe = from_row(lister, &row);
    recipe.request.winner = special->winner;
    recipe.request.black = special->black;
    recipe.length = is_large ? 1 : USUAL_LENGTH;
    uint64_t n = is_large ? space->max_n : MIN(space->min_n + SMALL_N, space->max_n);
    if (special->n == FULL_STAR_N && space->plan->traits.max_degree < space->max_n)
        n = (uint64_t)space->plan->traits.max_degree + 1;
    else if (special->n == ODD_N || special->n == EVEN_N)
        n -= (n % 2 == 1) != (special->n == ODD_N);
    if (space_format(space)->size_field != NO_FIELD) {
        recipe_set_n(space, &recipe, n, n);
        recipe.request.min_n = recipe.request.max_n = n;
    }
    return recipe;
}

static bool add_special_cases(const struct lister *lister, spg_error *error) {
    const struct game_aim *aim = aim_of(lister->space->problem);
    if (aim == NULL || aim->special_cases == NULL || !lister->space->has_winners)
        return true;
    for (const struct special_case *special = aim->special_cases; special->about != NULL; special++)
        for (int is_large = 0; is_large < 2; is_large++) {
            const struct recipe recipe = special_recipe(lister, special, is_large);
            if (recipe.request.min_n >= lister->space->min_n && !add(lister, &recipe, error))
                return false;
        }
    return true;
}

bool recipes_list(const struct space *space, uint64_t seed, struct buffer *recipes,
                  spg_error *error) {
    const struct lister lister = {space, seed, recipes, what_it_has(space)};
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (!add_row(&lister, &ROWS[i], error))
            return false;
    return add_shapes_and_patterns(&lister, error) && add_fields(&lister, error) &&
           add_special_numbers(&lister, error) && add_special_cases(&lister, error);
}
