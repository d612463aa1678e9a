/* One number at a time: which values are allowed, which of those are preferred, and the draw. */
#include "gen/maker/listing.h"
#include "gen/maker/maker.h"

/* ---- Which values to prefer ---- */

/* The graph whose edges the field counts, or NULL. */
static const struct step *graph_counted_by(const struct format *format, unsigned field) {
    for (const struct step *step = format->steps; step < format->steps + format->step_count; step++)
        if (step->kind == STEP_STRUCTURE &&
            STRUCTURE_MAKERS[step->structure].suitable_rows != NULL &&
            expression_lone_field(&step->count) == field &&
            expression_lone_field(&step->size) != field)
            return step;
    return NULL;
}

static struct interval preferred_sizes(struct maker *maker, unsigned field, struct interval range) {
    const struct plan *plan = maker->plan;
    const struct step *graph = graph_counted_by(maker->conditions->format, field);
    enum gen_shape shape = maker->design.shape;
    struct interval usual = {range.low, 2 * MAX(range.low, (int128)MAX(plan->request.max_n, 1))};
    if (graph != NULL)
        usual = STRUCTURE_MAKERS[graph->structure].suitable_rows(
            shape, MIN(interval_of(&graph->size, maker->ranges).high, SPG_MAX_N));
    if (maker->listing != NULL) {
        const struct limit_set *limits = maker->conditions->limits;
        unsigned step = graph != NULL ? (unsigned)(graph - maker->conditions->format->steps) : 0;
        bool is_simple = graph != NULL && traits_wanted(limits, step, maker->ranges).simple;
        return is_simple ? range
                         : interval_prefer(range, (struct interval){0, plan->request.max_n});
    }
    bool is_thin =
        graph != NULL && (plan->request.shape == GEN_SPARSE || plan->request.shape == GEN_LONG);
    if (plan->request.sizes == GEN_SIZES_ANY || is_thin ||
        field_set_has(plan->analysis->unlimited, field) || maker_is_retrying(maker))
        range = interval_prefer(range, usual);
    return maker_is_retrying(maker) ? range : plan_near_end(plan, range, maker->failed_attempts);
}

/* A suite's test of the lowest values is the one in which a grid has a single column. */
static bool wants_room_for_sizes(struct maker *maker) {
    const struct plan *plan = maker->plan;
    return plan->request.sizes == GEN_SIZES_LARGEST && !maker_is_retrying(maker) &&
           (plan->extras.wishes == NULL || plan->request.pattern != GEN_PATTERN_LOWEST);
}

struct interval pick_preferred(struct maker *maker, unsigned field, struct interval range) {
    if (field_set_has(maker->conditions->fills_total, field) && maker->listing == NULL)
        return interval_point(range.high);
    const bool is_wished = !maker_is_retrying(maker) && plan_grant_wish(maker->plan, field, &range);
    if (field_set_has(maker->conditions->sizes, field))
        return is_wished ? range : preferred_sizes(maker, field, range);
    if (field_set_has(maker->conditions->lengths, field) && wants_room_for_sizes(maker))
        return plan_near_end(maker->plan, range, maker->failed_attempts);
    if (is_wished)
        return range;
    bool keeps_to_window = field_set_has(maker->plan->analysis->values, field);
    range = keeps_to_window ? interval_prefer(range, maker->plan->window) : range;
    bool is_largest_n = field == maker->conditions->format->size_field &&
                        maker->plan->request.sizes == GEN_SIZES_LARGEST;
    return is_largest_n ? plan_near_end(maker->plan, range, maker->failed_attempts) : range;
}

/* ---- One value ---- */

bool pick_find_range(struct maker *maker, struct lookahead *lookahead, unsigned field,
                     struct interval *range) {
    *range = maker->ranges[field];
    return !field_set_has(maker->conditions->mentioned, field) ||
           lookahead_trim(lookahead, field, range);
}

bool pick_nearest_allowed(struct lookahead *lookahead, unsigned field, struct interval range,
                          int128 *value) {
    *value = interval_nearest(range, *value);
    if (interval_is_empty(range) || lookahead_allows_value(lookahead, field, *value))
        return !interval_is_empty(range);
    struct interval above = {*value, range.high};
    struct interval below = {range.low, *value};
    bool is_above = lookahead_trim(lookahead, field, &above);
    bool is_found = is_above || lookahead_trim(lookahead, field, &below);
    *value = is_above ? above.low : below.high;
    return is_found;
}

/* Whether it is only gen's own limit on rows that keeps a size from being larger. */
static bool is_cut_by_rows(struct maker *maker, struct lookahead lookahead, unsigned field,
                           int128 size) {
    int128 lifted[MAX_SUMS];
    plan_lift_row_limits(maker->plan, lookahead.room, lifted);
    lookahead.room = lifted;
    lookahead.obstacle = &(const char *){NULL};
    return lookahead_allows_value(&lookahead, field, size + 1);
}

/* Whether a later size could be larger with `other` than with `value`, as k in k <= n*m for m. */
static bool cuts_size(struct maker *maker, unsigned field, int128 value, int128 other) {
    const struct limit_set *limits = maker->conditions->limits;
    const struct interval before = maker->ranges[field];
    bool cuts = false;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        if (!limit->is_bound || limit->relation > RELATION_AT_MOST ||
            !field_set_has(maker->conditions->sizes, limit->field) ||
            !field_set_has(limit->right.fields, field))
            continue;
        maker->ranges[field] = interval_point(value);
        const int128 most = interval_of(&limit->right, maker->ranges).high;
        maker->ranges[field] = interval_point(other);
        cuts |= most - (limit->relation == RELATION_LESS) < maker->ranges[limit->field].high &&
                most < interval_of(&limit->right, maker->ranges).high;
    }
    maker->ranges[field] = before;
    return cuts;
}

bool pick_value(struct maker *maker, struct lookahead *lookahead, unsigned field, int128 *value,
                struct bounds *bounds) {
    struct interval range;
    if (!pick_find_range(maker, lookahead, field, &range))
        return false;
    const struct interval part = pick_preferred(maker, field, range);
    struct pattern *pattern = &maker->columns[field].pattern;
    if (plan_must_be_largest(maker->plan) && part.high == range.high &&
        field_set_has(maker->conditions->sizes, field) &&
        is_cut_by_rows(maker, *lookahead, field, range.high))
        maker->is_too_large = true;
    if (maker->is_too_large)
        return false;
    *bounds = interval_bounds(part);
    if (maker->listing != NULL) {
        *value = listing_choose(maker->listing, part);
        return lookahead_allows_value(lookahead, field, *value);
    }
    if (field_set_has(maker->conditions->sizes, field) || maker_is_retrying(maker))
        *value = part.low + random_up_to(&pattern->random, (uint64_t)(part.high - part.low));
    else
        *value = pattern_number(pattern, *bounds);
    if (wants_room_for_sizes(maker) && maker->depth == 0 && maker->failed_attempts == 0 &&
        !field_set_has(maker->conditions->sizes | maker->conditions->format->arrays, field) &&
        cuts_size(maker, field, *value, part.high))
        *value = part.high;
    return !field_set_has(maker->conditions->checked_per_value, field) || *value == range.low ||
           *value == range.high || pick_nearest_allowed(lookahead, field, range, value);
}
