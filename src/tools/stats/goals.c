#include "stats/goals.h"

#include <stdio.h>

#include "engine/engine.h"
#include "engine/evaluate.h"
#include "games/games.h"
#include "gen/case.h"
#include "stats/collector.h"

enum { USUAL_MAX_VALUE = 1000000000 };

static const struct limit_set *limits_of(const struct goals *goals) {
    return problem_limits(goals->measures->problem, goals->subtask);
}

struct gen_request goals_request(const struct goals *goals, uint64_t low, uint64_t high) {
    const struct gen_ranges *ranges = &goals->ranges;
    return (struct gen_request){.problem = goals->measures->problem,
                                .subtask = goals->subtask,
                                .min_n = MAX(MIN(low, ranges->max_n), ranges->min_n),
                                .max_n = MAX(MIN(high, ranges->max_n), ranges->min_n),
                                .shape = GEN_MIXED,
                                .max_value = goals->max_value};
}

/* `name` is for the key, in which "sum" is not followed by "of". */
static bool add_goal(struct goals *goals, struct goal goal, const char *name, spg_error *error) {
    const struct field *fields = goals->measures->problem->format.fields;
    bool is_length = goal.kind == GOAL_FIELD && fields[goal.index].is_word;
    bool is_sum = goal.kind == GOAL_SUM;
    (void)snprintf(goal.quantity, sizeof goal.quantity, "%s%s",
                   is_sum      ? "sum of "
                   : is_length ? "length of "
                               : "",
                   name);
    (void)snprintf(goal.key, sizeof goal.key, "%s_%s%s", goal.is_upper ? "max" : "min",
                   is_sum ? "sum_" : "", goal.kind == GOAL_CASES ? "cases" : name);
    goal.target = goal.is_upper ? MIN(goal.target, goal.limit) : MAX(goal.target, goal.limit);
    return buffer_append(&goals->items, &goal, sizeof goal, error);
}

/* Adds a goal for each end of `stated` that is a limit. `possible` is what all limits leave. */
static bool add_range(struct goals *goals, struct goal goal, const char *name, struct bounds stated,
                      struct bounds possible, spg_error *error) {
    struct goal lower = goal;
    lower.limit = stated.low;
    lower.target = possible.low;
    goal.is_upper = true;
    goal.limit = stated.high;
    goal.target = possible.high;
    return (stated.low == INT64_MIN || add_goal(goals, lower, name, error)) &&
           (stated.high == INT64_MAX || add_goal(goals, goal, name, error));
}

/* Whether no other limit could keep the ends of a field's range out of reach. Without the
 * generator's ranges, only such ends are asked for. */
static bool stands_alone(const struct goals *goals, unsigned field) {
    const struct limit_set *limits = limits_of(goals);
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        bool is_loose_sum = limit->kind == LIMIT_SUM &&
                            expression_lone_field(&limit->left) == field &&
                            limit_number(limit) >= limits->bounds[field].high;
        if (!limit->is_range && !is_loose_sum && limit->kind != LIMIT_LETTERS)
            return false;
    }
    return true;
}

static bool add_fields(struct goals *goals, spg_error *error) {
    const struct problem *problem = goals->measures->problem;
    const struct step *structure = measures_structure(goals->measures);
    for (unsigned field = 0; field < problem->format.field_count; field++) {
        struct bounds stated = limits_of(goals)->bounds[field];
        bool is_vertex_count =
            structure != NULL && expression_lone_field(&structure->size) == field;
        if (is_vertex_count && (problem->from_file || stated.low != INT64_MIN))
            stated.low = MAX(stated.low, (int64_t)STRUCTURE_FORMS[structure->structure].min_n);
        struct goal goal = {GOAL_FIELD, field,
                            .is_asked = goals->has_ranges || stands_alone(goals, field)};
        if (field != problem->format.count_field &&
            !add_range(goals, goal, problem->format.fields[field].name, stated,
                       goals->has_ranges ? goals->ranges.fields[field] : stated, error))
            return false;
    }
    return true;
}

/* In a tree a degree can be anything below n, unless the shape is fixed. */
static bool add_degree(struct goals *goals, spg_error *error) {
    const struct limit_set *limits = limits_of(goals);
    struct goal goal = {GOAL_DEGREE, .is_upper = true, .limit = INT64_MAX,
                        .target = (int64_t)goals->ranges.max_n - 1, .is_asked = goals->has_ranges};
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        if (limit->kind == LIMIT_PATH || limit->kind == LIMIT_BINARY)
            goal.is_asked = false;
        if (limit->kind != LIMIT_DEGREE || limit->relation > RELATION_EQUAL)
            continue;
        const struct step *step = &goals->measures->problem->format.steps[limit->step];
        goal.is_asked &= limit->right.fields == 0 && !STRUCTURE_FORMS[step->structure].counts_rows;
        if (limit->right.fields == 0)
            goal.limit = MIN(goal.limit,
                             saturated(limit_number(limit) - (limit->relation == RELATION_LESS)));
    }
    goal.target = goal.is_asked ? goal.target : goal.limit;
    return goal.limit == INT64_MAX || add_goal(goals, goal, "degree", error);
}

static bool add_cases(struct goals *goals, spg_error *error) {
    const struct format *format = &goals->measures->problem->format;
    unsigned field = format->count_field;
    struct bounds stated = {INT64_MIN, format->one_case ? 1 : INT64_MAX};
    if (field != NO_FIELD && !format->one_case)
        stated = limits_of(goals)->bounds[field];
    if (stated.high == INT64_MAX)
        return true;
    struct bounds possible = {(int64_t)goals->ranges.min_cases, (int64_t)goals->ranges.max_cases};
    struct goal goal = {GOAL_CASES, field,
                        .is_asked = goals->has_ranges || goals->measures->sum_count == 0};
    return add_range(goals, goal, field != NO_FIELD ? format->fields[field].name : "T", stated,
                     goals->has_ranges ? possible : stated, error);
}

/* ---- Samples ---- */

/* A request that fails this often in a row is not likely to succeed with another seed. */
enum { MOST_REFUSALS = 3 };

/* A sample is not worth a long search of a game's rules. */
enum { SEARCH_BUDGET = 50000 };

bool sample_add(struct worker *worker, const struct measures *measures, struct gen_request request,
                uint64_t count, bool played, struct tally *tally, spg_error *error) {
    struct problem without_game = *measures->problem;
    without_game.game = &ANY_GAME;
    without_game.binding = (struct binding){.parameters = ""};
    without_game.prepared = NULL;
    struct problem with_budget = *measures->problem;
    with_budget.search_budget = SEARCH_BUDGET;
    request.problem = &with_budget;
    struct measures own = *measures;
    own.problem = played ? &with_budget : &without_game;
    struct stats_collector *collector = stats_collector_create(&own, engine_threads(worker), error);
    if (collector == NULL)
        return false;
    struct run run = stats_collector_run(collector);
    struct gen_memory memory = {0};
    bool ok = true;
    for (unsigned refusals = 0; ok && count > 0 && refusals < MOST_REFUSALS; count--) {
        struct tokens tokens;
        request.seed = count;
        bool made = gen_tokens(worker, &memory, &request, &tokens, error) &&
                    evaluate_tokens(worker, &run, &tokens, NULL, error);
        refusals = made ? 0 : refusals + 1;
        ok = made || error->status != SPG_SYSTEM;
    }
    struct tally test;
    stats_collector_tally(collector, &test);
    tally_add(tally, &test);
    gen_memory_free(&memory);
    stats_collector_free(collector);
    return ok;
}

/* ---- Sums ---- */

/* The tightest limit on each measured sum, or NULL. */
struct sum_limits {
    const struct limit *of_slot[MAX_MEASURED_SUMS];
    unsigned count;
};

static int64_t bound_of(const struct limit *sum) {
    return saturated(limit_number(sum));
}

static struct sum_limits find_sum_limits(const struct goals *goals) {
    const struct limit_set *limits = limits_of(goals);
    struct sum_limits sums = {0};
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        const struct measured_limit *measured =
            limit->kind == LIMIT_SUM ? measures_find(goals->measures, limit) : NULL;
        if (measured == NULL)
            continue;
        const struct limit **kept = &sums.of_slot[measured->slot];
        sums.count += *kept == NULL;
        if (*kept == NULL || bound_of(limit) < bound_of(*kept))
            *kept = limit;
    }
    return sums;
}

/* The field, if the only sum is that of one value for each case; or NO_FIELD. */
static unsigned plain_sum_field(const struct goals *goals, const struct sum_limits *sums) {
    for (size_t slot = 0; sums->count == 1 && slot < MAX_MEASURED_SUMS; slot++) {
        unsigned field = sums->of_slot[slot] != NULL
                             ? expression_lone_field(&sums->of_slot[slot]->left)
                             : NO_FIELD;
        const struct field *fields = goals->measures->problem->format.fields;
        if (field != NO_FIELD && !fields[field].repeats && !fields[field].is_array)
            return field;
    }
    return NO_FIELD;
}

/* How many copies of the `largest` case make a valid test. */
static int64_t copies_that_fit(const struct goals *goals, const struct sum_limits *sums,
                               const struct tally *largest) {
    int64_t copies = (int64_t)goals->ranges.max_cases;
    for (size_t slot = 0; slot < MAX_MEASURED_SUMS; slot++)
        if (sums->of_slot[slot] != NULL && largest->largest_sums[slot] > 0)
            copies = MIN(copies, bound_of(sums->of_slot[slot]) / largest->largest_sums[slot]);
    return copies;
}

/* A test can reach the limit on a plain sum exactly. For any other sum, the target is what copies
 * of the largest case add up to. */
static bool add_sums(struct goals *goals, const struct sum_limits *sums,
                     const struct tally *largest, spg_error *error) {
    unsigned field = plain_sum_field(goals, sums);
    for (unsigned slot = 0; slot < MAX_MEASURED_SUMS; slot++) {
        const struct limit *sum = sums->of_slot[slot];
        if (sum == NULL)
            continue;
        struct goal goal = {GOAL_SUM,
                            slot,
                            .is_upper = true,
                            .limit = bound_of(sum),
                            .target = bound_of(sum),
                            .is_asked =
                                goals->has_ranges && (field != NO_FIELD || largest->cases > 0)};
        if (goal.is_asked && field != NO_FIELD)
            goal.target =
                saturated((int128)goals->ranges.max_cases * goals->ranges.fields[field].high);
        else if (goal.is_asked)
            goal.target = saturated((int128)copies_that_fit(goals, sums, largest) *
                                    largest->largest_sums[slot]);
        if (!add_goal(goals, goal, sum->left.text, error))
            return false;
    }
    return true;
}

/* How far the n of a sample of the largest case must go, or 0 if none is needed. Only a limit such
 * as `n*m <= 1e6`, or a sum that is not plain, needs the very largest. */
static uint64_t largest_case_n(const struct goals *goals, const struct sum_limits *sums) {
    enum { ENOUGH_ROWS = 1000 }; /* for an inequality within a row, such as x*x + y*y <= 1e8 */
    const struct limit_set *limits = limits_of(goals);
    const field_set singles = goals->measures->problem->format.singles;
    uint64_t n = sums->count > 0 && plain_sum_field(goals, sums) == NO_FIELD ? UINT64_MAX : 0;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count; limit++)
        if (limit->kind == LIMIT_COMPARISON && limit->right.fields == 0 &&
            measures_find(goals->measures, limit) != NULL)
            n = MAX(n, (limit->left.fields & singles) != 0 ? UINT64_MAX : ENOUGH_ROWS);
    return goals->has_ranges && goals->ranges.n_is_limited ? n : 0;
}

bool goals_find(struct goals *goals, struct worker *worker, const struct measures *measures,
                unsigned subtask, spg_error *error) {
    *goals = (struct goals){.measures = measures, .subtask = subtask};
    goals->has_ranges =
        gen_request_ranges(&(struct gen_request){.problem = measures->problem, .subtask = subtask},
                           &goals->ranges, error);
    if (!goals->has_ranges && error->status != SPG_SYSTEM) {
        goals->max_value = USUAL_MAX_VALUE;
        struct gen_request request = goals_request(goals, 0, 0);
        goals->has_ranges = gen_request_ranges(&request, &goals->ranges, error);
    }
    if (!goals->has_ranges && error->status == SPG_SYSTEM)
        return false;
    struct sum_limits sums = find_sum_limits(goals);
    struct tally largest = {0};
    const uint64_t n = largest_case_n(goals, &sums);
    struct gen_request request = goals_request(goals, 0, n);
    request.sizes = GEN_SIZES_LARGEST;
    if (n != 0 && !sample_add(worker, measures, request, 1, false, &largest, error))
        return false;
    goals->tight = largest.tight;
    return add_fields(goals, error) && add_degree(goals, error) && add_cases(goals, error) &&
           add_sums(goals, &sums, &largest, error);
}

void goals_free(struct goals *goals) {
    buffer_free(&goals->items);
}

static struct value_range range_for(const struct goal *goal, const struct tally *tally) {
    if (goal->kind == GOAL_FIELD)
        return tally->fields[goal->index];
    if (goal->kind == GOAL_CASES)
        return tally->case_counts;
    int64_t most =
        goal->kind == GOAL_SUM ? tally->largest_sums[goal->index] : (int64_t)tally->max_degree;
    return (struct value_range){true, most, most};
}

enum reach goal_reach(const struct goal *goal, const struct tally *tally, int64_t *found) {
    struct value_range range = range_for(goal, tally);
    *found = goal->is_upper ? range.high : range.low;
    /* It goes without saying that each test of a one-case problem has one case. */
    bool is_one_case =
        goal->kind == GOAL_CASES && goal->is_upper && goal->limit == 1 && *found == 1;
    if (!range.any || is_one_case)
        return REACH_UNKNOWN;
    if (goal->is_upper ? *found > goal->limit : *found < goal->limit)
        return REACH_BROKEN;
    return (goal->is_upper ? *found >= goal->target : *found <= goal->target) ? REACH_MET
                                                                              : REACH_SHORT;
}
