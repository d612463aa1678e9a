/* The ways in which the inputs of a test set would let a wrong solution through. */
#include <inttypes.h>

#include "per_game/per_game.h"
#include "stats/stats.h"

enum {
    RARE = 20,        /* a winner of fewer than one case in so many is rare */
    SIZEABLE_N = 100, /* below this n, no shape or size can trouble a solution */
    SLIGHT = 4,       /* a depth or degree below n divided by this troubles none either */

    SMALL_SIZES = 8, /* how many of the smallest n the small sample has */
    SMALL_CASES = 300,
    SAMPLE_BUDGET = 400000, /* the sum of n of a sample, unless a single case is larger */
    SHAPE_N = 400
};

struct weakness_search {
    struct worker *worker;
    const struct goals *goals;
    const struct problem *problem;
    const struct tally *tally;
    struct stats *stats;
    spg_error *error;
    bool failed;        /* after which nothing more is generated or said */
    struct tally small; /* cases that the limits allow; `tests` is 0 until they are first needed */
};

/* Like printf, for one weakness. */
#define SAY(search, ...)                                                                           \
    ((search)->failed =                                                                            \
         (search)->failed || !stats_add_weakness((search)->stats, (search)->goals->subtask,        \
                                                 (search)->error, __VA_ARGS__))

/* ---- What is possible ---- */

/* The cases are played only if the request cares who wins. */
static void add_sample(struct weakness_search *search, struct gen_request request, uint64_t count,
                       struct tally *sample) {
    bool played = request.winner != GEN_WINNER_ANY;
    count = MAX(MIN(count, SAMPLE_BUDGET / MAX(request.max_n, 1)), 1);
    if (search->goals->has_ranges && !search->failed)
        search->failed = !sample_add(search->worker, search->goals->measures, request, count,
                                     played, sample, search->error);
}

static const struct tally *small_sample(struct weakness_search *search) {
    if (search->small.tests == 0) {
        struct gen_request request =
            goals_request(search->goals, 0, search->goals->ranges.min_n + SMALL_SIZES);
        request.winner = GEN_WINNER_MIXED;
        request.max_value = SMALL_SIZES;
        add_sample(search, request, SMALL_CASES, &search->small);
    }
    return &search->small;
}

static uint64_t wins_of(struct wins wins, enum gen_winner player) {
    return player == GEN_WINNER_FIRST ? wins.first : wins.second;
}

/* If no case can be generated, some field lacks a limit. Either player is then assumed to be able
 * to win. */
static bool can_win(struct weakness_search *search, enum gen_winner player) {
    if (!search->goals->has_ranges || wins_of(tally_wins(small_sample(search)), player) > 0)
        return true;
    int64_t max_n = tally_n(search->tally, search->goals->measures).high;
    struct gen_request request = goals_request(search->goals, 0, (uint64_t)MAX(max_n, 0));
    struct tally sample = {0};
    request.winner = player;
    add_sample(search, request, 1, &sample);
    return wins_of(tally_wins(&sample), player) > 0;
}

/* The wins of the cases whose n is in the given class or above. */
static struct wins wins_from_class(const struct tally *tally, unsigned first_class) {
    struct wins wins = {0};
    for (unsigned i = first_class; i < SIZE_CLASSES; i++)
        wins = wins_sum(wins, tally->by_size[i]);
    return wins;
}

static bool can_win_large(struct weakness_search *search, enum gen_winner player,
                          unsigned first_class) {
    uint64_t n = (uint64_t)1 << first_class;
    struct gen_request request = goals_request(search->goals, n, n + SMALL_SIZES);
    struct tally sample = {0};
    request.winner = player;
    add_sample(search, request, 1, &sample);
    return wins_of(wins_from_class(&sample, first_class), player) > 0;
}

/* A case of each shape, no larger than the tests' own. */
static struct tally shape_sample(struct weakness_search *search) {
    uint64_t n = MIN(search->tally->max_vertices, SHAPE_N);
    struct gen_request request = goals_request(search->goals, n, n);
    struct gen_shapes shapes = gen_problem_shapes(search->problem);
    struct tally sample = {0};
    for (uint32_t i = 0; i < shapes.count; i++) {
        request.shape = shapes.list[i];
        add_sample(search, request, 1, &sample);
    }
    return sample;
}

/* ---- Winners ---- */

static enum gen_winner rarer_winner(struct wins wins) {
    return wins.first < wins.second ? GEN_WINNER_FIRST : GEN_WINNER_SECOND;
}

static const char *name_of(enum gen_winner player) {
    return player == GEN_WINNER_FIRST ? "first" : "second";
}

static bool parity_tells_winner(const struct tally *tally) {
    return MIN(tally->by_parity[0].first, tally->by_parity[0].second) == 0 &&
           MIN(tally->by_parity[1].first, tally->by_parity[1].second) == 0;
}

/* A solution that is slow or overflows needs to guess only on the large cases. */
static void find_one_sided_large_cases(struct weakness_search *search, int64_t max_n,
                                       const char *n) {
    if (max_n < SIZEABLE_N)
        return;
    unsigned first_class = size_class(max_n) - 1;
    struct wins large = wins_from_class(search->tally, first_class);
    enum gen_winner rarer = rarer_winner(large);
    if (wins_of(large, rarer) == 0 && can_win_large(search, rarer, first_class))
        SAY(search, "the %s player never wins a large case (%s >= %" PRIu64 ")", name_of(rarer), n,
            (uint64_t)1 << first_class);
}

static void find_guessable_winners(struct weakness_search *search) {
    const struct tally *tally = search->tally;
    const struct measures *measures = search->goals->measures;
    struct wins wins = tally_wins(tally);
    enum gen_winner rarer = rarer_winner(wins);
    uint64_t rarer_wins = wins_of(wins, rarer);
    search->stats->checked |= CHECKED_WINNERS;
    if (rarer_wins == 0) {
        if (can_win(search, rarer))
            SAY(search, "the %s player never wins", name_of(rarer));
        return;
    }
    /* With `on each`, the game and not the setter may fix how the verdicts are spread. */
    if (search->problem->binding.verdicts_for != VERDICT_FOR_CASE)
        return;
    /* One test of very many tiny cases must not outweigh all the others. */
    double shares = rarer == GEN_WINNER_FIRST ? tally->first_shares : tally->second_shares;
    if (rarer_wins * RARE < tally->cases && shares * RARE < (double)tally->tests)
        SAY(search, "the %s player wins only %" PRIu64 " of %" PRIu64 " cases", name_of(rarer),
            rarer_wins, tally->cases);
    if (measures->size_field == NO_FIELD)
        return;
    const char *n = search->problem->format.fields[measures->size_field].name;
    if (parity_tells_winner(tally) && !parity_tells_winner(small_sample(search)))
        SAY(search, "%s alone gives the winner away: the first player wins exactly when %s is %s",
            n, n, tally->by_parity[0].first > 0 ? "even" : "odd");
    find_one_sided_large_cases(search, tally_n(tally, measures).high, n);
}

static void find_missing_special_cases(struct weakness_search *search) {
    const struct needed_case *specials = game_notes_of(search->problem)->special_cases;
    search->stats->checked |= specials[0].holds != NULL ? CHECKED_NEEDED_CASES : 0;
    for (unsigned i = 0; i < MAX_SPECIAL_CASES && specials[i].holds != NULL; i++)
        if (!(search->tally->specials & 1U << i) && small_sample(search)->specials & 1U << i)
            SAY(search, "%s", specials[i].lack);
}

/* ---- Structures ---- */

static bool is_deep(const struct tally *tally) {
    return tally->max_depth >= tally->max_vertices / SLIGHT;
}

static bool has_hub(const struct tally *tally) {
    return tally->max_degree >= tally->max_vertices / SLIGHT;
}

static bool limits_degree(const struct goals *goals) {
    for (size_t i = 0; i < goals_count(goals); i++)
        if (goals_at(goals, i)->kind == GOAL_DEGREE)
            return true;
    return false;
}

/* Whether the structure is a tree or a forest whose shape no limit narrows. */
static bool is_any_tree(const struct weakness_search *search, enum structure_kind kind) {
    const struct limit_set *limits = problem_limits(search->problem, search->goals->subtask);
    for (unsigned i = 0; i < limits->count; i++)
        if (limits->items[i].kind >= LIMIT_DEGREE)
            return false;
    return !STRUCTURE_FORMS[kind].counts_rows;
}

static void find_missing_shapes(struct weakness_search *search, enum structure_kind kind) {
    unsigned size_field = search->goals->measures->size_field;
    const char *n =
        size_field != NO_FIELD &&
                tally_n(search->tally, search->goals->measures).high == search->tally->max_vertices
            ? search->problem->format.fields[size_field].name
            : "the number of vertices";
    const struct tally *tally = search->tally;
    bool has_depth = STRUCTURE_FORMS[kind].has_depth;
    bool lacks_depth = has_depth && !is_deep(tally);
    bool lacks_hub = !has_hub(tally) && !limits_degree(search->goals);
    if (tally->max_vertices < SIZEABLE_N || !STRUCTURE_FORMS[kind].has_edges)
        return;
    search->stats->checked |= CHECKED_SHAPES;
    if (!lacks_depth && !lacks_hub)
        return;
    struct tally possible = shape_sample(search);
    bool all_possible = !search->goals->has_ranges && is_any_tree(search, kind);
    if (lacks_depth && (all_possible || (possible.cases > 0 && is_deep(&possible))))
        SAY(search, "no %s is deep: the depth is at most %u, though %s reaches %u",
            kind == STRUCTURE_DAG ? "DAG" : "tree", tally->max_depth, n, tally->max_vertices);
    if (lacks_hub && (all_possible || (possible.cases > 0 && has_hub(&possible))))
        SAY(search, "no vertex has many neighbours: the degree is at most %u, though %s reaches %u",
            tally->max_degree, n, tally->max_vertices);
}

static void find_missing_structures(struct weakness_search *search) {
    const struct format *format = &search->problem->format;
    const struct step *structure = measures_structure(search->goals->measures);
    if (structure == NULL)
        return;
    if (format->root_field != NO_FIELD && search->tally->other_roots == 0 &&
        small_sample(search)->other_roots > 0)
        SAY(search, "the root is always vertex %u", format->base);
    if (structure->structure == STRUCTURE_DIGRAPH && problem_has_winners(search->problem) &&
        search->tally->draws == 0 && small_sample(search)->draws > 0)
        SAY(search, "%s", "no game is a draw");
    find_missing_shapes(search, structure->structure);
}

/* ---- Limits ---- */

static void find_unmet_goals(struct weakness_search *search) {
    for (size_t i = 0; i < goals_count(search->goals); i++) {
        const struct goal *goal = goals_at(search->goals, i);
        int64_t found = 0;
        enum reach reach = goal_reach(goal, search->tally, &found);
        search->stats->checked |= reach != REACH_UNKNOWN ? CHECKED_LIMITS : 0;
        const char *end = goal->is_upper ? "largest" : "smallest";
        if (reach == REACH_BROKEN)
            SAY(search, "the %s %s is %" PRId64 ", which breaks the limit of %" PRId64, end,
                goal->quantity, found, goal->limit);
        else if (reach == REACH_SHORT && goal->is_asked)
            SAY(search, "the %s %s is %" PRId64 ", %s %" PRId64, end, goal->quantity, found,
                goal->target == goal->limit ? "and does not reach the limit of"
                                            : "though the limits allow",
                goal->target);
        else if (reach == REACH_UNKNOWN && goal->kind == GOAL_FIELD && goal->is_upper &&
                 small_sample(search)->fields[goal->index].any)
            SAY(search, "no test has a value of %s",
                search->problem->format.fields[goal->index].name);
    }
}

static void find_slack_inequalities(struct weakness_search *search) {
    const struct measures *measures = search->goals->measures;
    const struct limit_set *limits = problem_limits(search->problem, search->goals->subtask);
    uint64_t done = search->tally->tight;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        const struct measured_limit *measured =
            limit->kind == LIMIT_COMPARISON ? measures_find(measures, limit) : NULL;
        uint64_t bit = measured != NULL ? (uint64_t)1 << measured->slot : 0;
        if ((bit & ~done) != 0 && ((search->goals->tight | small_sample(search)->tight) & bit) != 0)
            SAY(search, "%s is never %s%s, which %s allows", limit->left.text, limit->right.text,
                limit->relation == RELATION_LESS      ? " - 1"
                : limit->relation == RELATION_GREATER ? " + 1"
                                                      : "",
                limit->text);
        done |= bit;
        search->stats->checked |= bit != 0 ? CHECKED_INEQUALITIES : 0;
    }
}

bool stats_find_weaknesses(struct stats *stats, struct worker *worker, unsigned subtask,
                           spg_error *error) {
    const struct tally *tally = &stats->groups[subtask].tally;
    struct weakness_search search = {
        worker,        &stats->groups[subtask].goals, stats->measures.problem, tally, stats,
        .error = error};
    if (tally->cases == 0) {
        SAY(&search, "there are no %s", tally->tests == 0 ? "tests" : "cases");
        return !search.failed;
    }
    if (problem_has_winners(search.problem)) {
        find_guessable_winners(&search);
        find_missing_special_cases(&search);
    }
    find_missing_structures(&search);
    find_unmet_goals(&search);
    find_slack_inequalities(&search);
    return !search.failed;
}
