/* Recipes at random. A uniform draw gives every field its largest magnitude nearly always, so these
 * draw the magnitude first. */
#include "search/recipe.h"

enum {
    MIDDLE_ROWS = 4000, /* about the most that the sizes of a case multiply to */
    SMALL_VALUE = 20,   /* in a format without sizes, where the numbers make the scale */
    MIDDLE_FACTOR = 64, /* the most by which a case is enlarged to one of middle size */
    MANY_LENGTH = 100000
};

static uint64_t width_of(struct bounds range) {
    return (uint64_t)range.high - (uint64_t)range.low;
}

/* From 1 to `most`, or 1: each number of bits is as likely as the next. */
static uint64_t draw_reach(struct random *random, uint64_t most) {
    uint64_t top =
        MIN(UINT64_MAX >> random_between(random, (uint32_t)__builtin_clzll(most | 1), 63),
            MAX(most, 1));
    return top - random_up_to(random, top / 2);
}

/* ---- Sizes ---- */

/* `room` is what the sizes that were drawn before leave for one that repeats. */
static struct bounds draw_size(struct bounds range, enum scale scale, uint64_t room,
                               struct random *random) {
    uint64_t width = width_of(range);
    uint64_t above = width;
    if (scale == SCALE_SMALL)
        above = random_up_to(random, MIN(width, SMALL_SIZES));
    else if (scale == SCALE_MIDDLE)
        above = MIN(SMALL_SIZES / 2 + draw_reach(random, MIN(width, room)), width);
    else if (random_one_in(random, 3))
        above = random_coin(random) ? random_up_to(random, width) : draw_reach(random, width);
    int64_t size = (int64_t)((uint64_t)range.low + MIN(above, width));
    return (struct bounds){size, size};
}

static void resize_field(const struct space *space, enum scale scale, unsigned f, uint64_t *room,
                         struct recipe *recipe, struct random *random) {
    const struct format *format = space_format(space);
    bool repeats = format->fields[f].repeats;
    struct bounds *wish = &recipe->wishes[f];
    *wish = draw_size(space->ranges[f], scale, repeats ? *room : MIDDLE_ROWS, random);
    *room = MAX(MIN(*room, 4 * MIDDLE_ROWS / (uint64_t)MAX(wish->high, 1)), 1);
    if (repeats && random_coin(random))
        wish->low = space->ranges[f].low;
    if (f == format->size_field)
        recipe_set_n(space, recipe, (uint64_t)MAX(wish->low, 0), (uint64_t)MAX(wish->high, 0));
    else if (!repeats &&
             (scale == SCALE_LARGE ? wish->high == space->ranges[f].high
                                   : format->size_field != NO_FIELD && random_one_in(random, 3)))
        *wish = (struct bounds){1, 0}; /* it follows n, and the shape of a graph */
}

void recipe_resize(const struct space *space, enum scale scale, struct recipe *recipe,
                   struct random *random) {
    const struct format *format = space_format(space);
    if (space_counts_nothing(space))
        return;
    recipe->request.sizes = scale == SCALE_LARGE ? GEN_SIZES_LARGEST : GEN_SIZES_ANY;
    recipe->max_rows = scale == SCALE_LARGE ? 0 : 8 * MIDDLE_ROWS;
    recipe->split = (enum gen_split)random_below(random, GEN_SPLIT_ONE_TAKES_ALL + 1);
    const struct bounds n = {(int64_t)space->min_n, (int64_t)space->max_n};
    if (format->size_field == NO_FIELD)
        recipe_set_n(space, recipe, 0, (uint64_t)draw_size(n, scale, MIDDLE_ROWS, random).high);
    uint64_t room = MIDDLE_ROWS;
    for (unsigned f = 0; f < format->field_count; f++)
        if (field_set_has(space->sizes, f))
            resize_field(space, scale, f, &room, recipe, random);
}

/* ---- Values ---- */

static enum gen_pattern draw_pattern(struct random *random) {
    return random_coin(random)
               ? GEN_PATTERN_UNIFORM
               : (enum gen_pattern)random_between(random, GEN_PATTERN_TINY, GEN_PATTERN_HIGHEST);
}

static struct bounds own_magnitude(struct bounds range, struct random *random) {
    uint64_t reach = draw_reach(random, width_of(range));
    if (random_one_in(random, 4))
        return range;
    if (random_one_in(random, 6))
        return (struct bounds){(int64_t)((uint64_t)range.high - MIN(reach, width_of(range))),
                               range.high};
    return bounds_near_zero(range, reach);
}

/* Some fields are large, and the others are at 0 or next to it. */
static struct bounds sparse_magnitude(struct bounds range, struct random *random) {
    if (!random_one_in(random, 3))
        return bounds_near_zero(range, random_below(random, 3));
    return random_coin(random) ? range : (struct bounds){range.high, range.high};
}

static void draw_values(const struct space *space, enum scale scale, struct recipe *recipe,
                        struct random *random) {
    uint64_t widest = 0;
    for (unsigned f = 0; f < space_format(space)->field_count; f++)
        if (field_set_has(space_numbers(space), f))
            widest = MAX(widest, bounds_magnitude(space->ranges[f]));
    bool makes_scale = space_counts_nothing(space);
    bool is_shared = random_coin(random) || (makes_scale && scale == SCALE_SMALL);
    uint64_t reach = draw_reach(random, widest);
    if (makes_scale && scale != SCALE_MIDDLE)
        reach = scale == SCALE_SMALL ? draw_reach(random, SMALL_VALUE) : widest;
    else if (!makes_scale && !random_one_in(random, 3))
        reach = random_one_in(random, 3) ? widest : random_between(random, 1, 4);

    recipe_set_pattern(recipe, makes_scale ? GEN_PATTERN_UNIFORM : draw_pattern(random));
    bool has_own_patterns = random_one_in(random, 3);
    bool is_sparse = random_one_in(random, makes_scale ? 2 : 6);
    for (unsigned f = 0; f < space_format(space)->field_count; f++) {
        if (has_own_patterns)
            recipe->patterns[f] = draw_pattern(random);
        if (field_set_has(space_numbers(space), f))
            recipe->wishes[f] = is_shared   ? bounds_near_zero(space->ranges[f], reach)
                                : is_sparse ? sparse_magnitude(space->ranges[f], random)
                                            : own_magnitude(space->ranges[f], random);
    }
}

/* ---- The whole ---- */

static void draw_shape(const struct space *space, struct recipe *recipe, struct random *random) {
    const struct gen_shapes shapes = gen_problem_shapes(space->problem);
    bool is_mixed = shapes.count == 0 || random_coin(random);
    recipe->request.shape = is_mixed ? GEN_MIXED : shapes.list[random_below(random, shapes.count)];
    recipe->request.unshuffled = random_one_in(random, 4);
}

struct recipe recipe_draw(const struct space *space, enum scale scale, bool has_many_cases,
                          struct random *random) {
    static const uint64_t COUNTS[] = {2, 3, 5, 100, 100};
    struct recipe recipe = recipe_start(space, random_next(random));
    recipe_resize(space, scale, &recipe, random);
    draw_values(space, scale, &recipe, random);
    draw_shape(space, &recipe, random);
    if (aim_of(space->problem) != NULL && !random_one_in(random, 4))
        recipe.request.winner = GEN_WINNER_MIXED;
    if (has_many_cases) {
        recipe.cases = COUNTS[random_below(random, COUNT_OF(COUNTS))];
        recipe.length = MANY_LENGTH;
        unsigned n = space_format(space)->size_field;
        if (n != NO_FIELD && scale != SCALE_LARGE)
            recipe.wishes[n].low = space->ranges[n].low;
    }
    return recipe;
}

void recipe_enlarge(const struct space *space, enum scale scale, const struct field_ranges *extent,
                    struct recipe *recipe, struct random *random) {
    const struct format *format = space_format(space);
    int64_t factor =
        scale == SCALE_LARGE ? INT64_MAX : 1 + (int64_t)draw_reach(random, MIDDLE_FACTOR);
    recipe_resize(space, scale, recipe, random);
    for (unsigned f = 0; f < format->field_count; f++) {
        int64_t size = extent->fields[f].high;
        if (!field_set_has(space->sizes, f) || format->fields[f].repeats || size <= 0)
            continue;
        size *= MIN(factor, space->ranges[f].high / size);
        recipe->wishes[f] = (struct bounds){size, size};
        if (f == format->size_field)
            recipe_set_n(space, recipe, (uint64_t)size, (uint64_t)size);
    }
}

void recipe_vary(const struct space *space, enum scale scale, struct recipe *recipe,
                 struct random *random) {
    const struct format *format = space_format(space);
    unsigned f = random_below(random, format->field_count + 1);
    uint64_t room = MIDDLE_ROWS;
    recipe->pins_field = false;
    if (f == format->field_count || f == format->count_field) {
        recipe->request.seed = random_next(random);
        if (random_coin(random))
            draw_shape(space, recipe, random);
    } else if (format->fields[f].is_word ? random_coin(random)
                                         : !field_set_has(space_numbers(space), f)) {
        resize_field(space, scale, f, &room, recipe, random);
    } else if (format->fields[f].is_word || random_coin(random)) {
        recipe->patterns[f] = draw_pattern(random);
    } else {
        recipe->wishes[f] = own_magnitude(space->ranges[f], random);
    }
}
