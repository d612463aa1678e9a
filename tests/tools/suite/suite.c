/* A suite is as good as the wrong solutions that it fails. Each is written out here, and run on the
 * suite's text against the suite's answers. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "structure/shape.h"
#include "support/problems.h"
#include "tools/suite/make_suite.h"

TestSuite(gen_suite, .init = fixture_open, .fini = fixture_close);

/* 0 if the first player loses; else the airport, or 1 in a game whose answer names no move. */
typedef uint32_t solution(const spg_case *game_case);

static uint32_t always_first(const spg_case *game_case) {
    (void)game_case;
    return 1;
}

static uint32_t always_second(const spg_case *game_case) {
    (void)game_case;
    return 0;
}

/* For `polygon`, this is also the solution without the ear rule. */
static uint32_t first_if_n_is_even(const spg_case *game_case) {
    return game_case->n % 2 == 0;
}

static uint32_t first_if_n_is_odd(const spg_case *game_case) {
    return game_case->n % 2;
}

static uint32_t right_polygon(const spg_case *game_case) {
    return game_case->n % 2 == 0 || fixture_sides(game_case->rows, game_case->n) >= 2;
}

static uint32_t polygon_without_the_wrap(const spg_case *game_case) {
    return game_case->n % 2 == 0 || fixture_sides(game_case->rows, UINT32_MAX) >= 2;
}

enum airport_choice { SMALLEST, LARGEST, FIRST_LISTED };

static uint32_t fly(const spg_case *game_case, bool by_xor, enum airport_choice choice) {
    const struct outline outline = fixture_outline(game_case);
    uint32_t value[OUTLINE_MAX_N + 1] = {0};
    for (uint32_t i = game_case->n - 1; i > 0; i--) {
        uint32_t v = outline.order[i];
        uint32_t *above = &value[outline.parent[v]];
        *above = by_xor ? *above ^ (value[v] + 1) : *above | (value[v] == 0);
    }
    uint32_t airport = 0;
    for (uint32_t i = 1; i < game_case->n && value[game_case->root] != 0; i++) {
        uint32_t v = outline.order[i];
        bool better = choice == SMALLEST ? v < airport : choice == LARGEST && v > airport;
        if (outline.depth[v] == 1 && value[v] == 0 && (airport == 0 || better))
            airport = v;
    }
    return airport;
}

static uint32_t right_airports(const spg_case *game_case) {
    return fly(game_case, false, SMALLEST);
}

static uint32_t xor_recurrence(const spg_case *game_case) {
    return fly(game_case, true, SMALLEST);
}

static uint32_t largest_winning_airport(const spg_case *game_case) {
    return fly(game_case, false, LARGEST);
}

static uint32_t first_listed_winning_airport(const spg_case *game_case) {
    return fly(game_case, false, FIRST_LISTED);
}

enum { MOST_SOLUTIONS = 8 };

struct contest {
    struct problem problem;
    solution *right; /* may be NULL */
    solution *wrong[MOST_SOLUTIONS];

    bool failed[MOST_SOLUTIONS];
    uint32_t min_n;
    uint32_t max_n;
    uint32_t max_degree;
    uint64_t min_cases;
    uint64_t max_cases;
};

static uint32_t *numbers_of(const struct buffer *text) {
    uint32_t *numbers = calloc(text->size / 2 + 1, sizeof *numbers);
    cr_assert_not_null(numbers);
    uint32_t *next = numbers;
    for (size_t i = 0; i < text->size; i++)
        if (text->data[i] >= '0')
            *next = *next * 10 + (uint32_t)(text->data[i] - '0');
        else
            next += i > 0 && text->data[i - 1] >= '0';
    return numbers;
}

/* Reads a line of answers as a solution would return it. */
static uint32_t read_answer(const struct problem *problem, const char **line) {
    const char *start = *line;
    *line = (const char *)rawmemchr(start, '\n') + 1;
    if (strncmp(start, problem->lose, strlen(problem->lose)) == 0)
        return 0;
    const char *move = strchr(problem->win, '{');
    return move != NULL ? (uint32_t)strtoul(start + (move - problem->win), NULL, 10) : 1;
}

/* 0 if there is none. */
static int64_t degree_limit(const struct problem *problem) {
    for (unsigned i = 0; i < problem->limits->count; i++)
        if (problem->limits->items[i].kind == LIMIT_DEGREE)
            return problem->limits->items[i].right.constant;
    return 0;
}

static void judge_case(struct contest *contest, const spg_case *game_case, uint32_t answer) {
    cr_assert(contest->right == NULL || contest->right(game_case) == answer);
    for (size_t i = 0; contest->wrong[i] != NULL; i++) {
        uint32_t given = contest->wrong[i](game_case);
        /* The first four know no moves, and are let off if they name the winner. */
        contest->failed[i] |= i < 4 ? (given != 0) != (answer != 0) : given != answer;
    }
    contest->min_n = MIN(contest->min_n, game_case->n);
    contest->max_n = MAX(contest->max_n, game_case->n);
    if (degree_limit(&contest->problem) != 0) {
        const struct outline outline = fixture_outline(game_case);
        for (uint32_t v = 1; v <= game_case->n; v++)
            contest->max_degree = MAX(contest->max_degree, outline.degree[v]);
    }
}

static bool judge_test(void *context, const struct suite_test *test, spg_error *error) {
    (void)error;
    struct contest *contest = context;
    spg_shape shape = contest->problem.shape;
    uint32_t *numbers = numbers_of(test->input);
    const uint32_t *next = numbers + (contest->problem.format.layout == SPG_LAYOUT_COUNTED);
    const char *line = test->answers->data;
    for (uint64_t i = 0; i < test->cases; i++) {
        spg_case game_case;
        shape_view(shape, next, &game_case);
        judge_case(contest, &game_case, read_answer(&contest->problem, &line));
        next += shape_case_length(shape, game_case.n);
    }
    cr_assert_eq(line, test->answers->data + test->answers->size);
    cr_assert_leq(test->number, 80);
    contest->min_cases = MIN(contest->min_cases, test->cases);
    contest->max_cases = MAX(contest->max_cases, test->cases);
    free(numbers);
    return true;
}

static void hold_contest(struct problem problem, uint64_t seed, double effort) {
    struct contest contest = {
        .problem = problem,
        .wrong = {always_first, always_second, first_if_n_is_even, first_if_n_is_odd},
        .min_n = UINT32_MAX,
        .min_cases = UINT64_MAX};
    if (strcmp(problem.game->name, "airports") == 0) {
        contest.right = right_airports;
        contest.wrong[4] = xor_recurrence;
        contest.wrong[5] = largest_winning_airport;
        contest.wrong[6] = first_listed_winning_airport;
    } else if (problem.shape == SPG_POLYGON) {
        contest.right = right_polygon;
        contest.wrong[4] = polygon_without_the_wrap;
    }
    make_suite(&problem, (struct suite){.seed = seed, .effort = effort, judge_test, &contest});
    for (size_t i = 0; contest.wrong[i] != NULL; i++)
        cr_assert(contest.failed[i], "%s passes wrong solution %zu", problem.name, i);
    cr_assert_eq(contest.min_n, fixture_ranges(&problem).min_n);
    cr_assert_eq(contest.max_n, problem.limits->bounds[problem.format.size_field].high);
    cr_assert_eq(contest.max_degree, degree_limit(&problem));
    cr_assert_eq(contest.min_cases, 1);
    const int64_t max_cases =
        problem.format.one_case ? 1 : problem.limits->bounds[problem.format.count_field].high;
    cr_assert(max_cases == INT64_MAX || contest.max_cases == (uint64_t)max_cases);
}

/* At full size a search is costly, so these must pass with little of one. */
Test(gen_suite, of_each_judge_problem_reaches_its_limits_and_fails_the_wrong_solutions) {
    struct problem problem;
    for (size_t i = 0; problem_at(i, &problem); i++)
        if (problem.from_file && problem.game->shape < SPG_HEAPS && problem.shape < SPG_HEAPS)
            hold_contest(problem, 1, 0.05);
}

Test(gen_suite, is_as_strong_with_any_seed) {
    const char *const names[] = {"luogu-p8347", "timus-1045", "poi-gra", "atcoder-agc017d"};
    for (uint64_t seed = 2; seed < 22; seed++) {
        const struct problem_changes smaller = {.max_n = 100};
        hold_contest(problem_changed(names[seed % COUNT_OF(names)], smaller), seed, 1);
    }
}

/* Under another name, a built-in game is as unknown to the generator as any plug-in. */
Test(gen_suite, of_a_plug_in_is_found_by_search) {
    struct problem problem = problem_changed("timus-1045", (struct problem_changes){.max_n = 40});
    problem.binding.name = "./airports.so";
    hold_contest(problem, 1, 1);
}
