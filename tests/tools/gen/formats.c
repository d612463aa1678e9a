/* Whatever the problem file, all that the generator writes passes the independent reader. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "format/write.h"
#include "gen/all.h"
#include "support/formats.h"
#include "support/problems.h"
#include "support/reader.h"
#include "tools/suite/make_suite.h"

TestSuite(gen_formats, .init = fixture_open, .fini = fixture_close);

static void expect_valid(const struct problem *problem, unsigned subtask, const char *text,
                         size_t size) {
    const struct read_fault fault = reader_validate(problem->text, subtask, text, size);
    if (fault.found)
        cr_assert_fail("%s\n%s\n%.*s", fault.why, problem->text, (int)MIN(size, 2000), text);
}

static void try_random_request(const struct problem *problem, struct random *random) {
    const struct gen_ranges ranges = fixture_ranges(problem);
    struct gen_input input = {
        .request = {problem, ranges.min_n, ranges.max_n}, .cases = 4, .fits_cases = true};
    input.request.seed = random_next(random);
    input.request.pattern = (enum gen_pattern)random_below(random, GEN_PATTERNS);
    input.request.sizes = (enum gen_sizes)random_below(random, GEN_SIZES_LARGEST + 1);
    input.request.unshuffled = random_below(random, 4) == 0;
    spg_error error;
    const char *text = fixture_text(input, &error);
    if (text == NULL)
        cr_assert_fail("%s\n%s", error.message, problem->text);
    expect_valid(problem, 0, text, strlen(text));
}

static void try_small_cases(const struct problem *problem) {
    const struct gen_ranges ranges = fixture_ranges(problem);
    const struct gen_request request = {problem, ranges.min_n, ranges.min_n, .max_value = 1};
    const struct format format = gen_format(problem);
    spg_error error;
    struct gen_all *all = gen_all_start(fixture_worker(), &request, false, &error);
    struct buffer text = {0};
    struct tokens next;
    for (int i = 0; ranges.min_cases <= 1 && all != NULL && i < 5; i++) {
        if (!gen_all_next(all, &next, &error) || next.count == 0)
            break;
        text.size = 0;
        cr_assert(format_write_start(&format, 1, &text, &error) &&
                  format_write_case(&format, &next, true, &text, &error) &&
                  format_write_end(&format, &text, &error));
        expect_valid(problem, 0, text.data, text.size);
    }
    buffer_free(&text);
    gen_all_free(all);
}

/* What a suite has reached of one field. */
struct reach {
    const struct problem *problem;
    const char *field; /* or NULL */
    struct bounds values;
    int64_t largest_sum;
    uint64_t most_cases;
    unsigned tests;
    unsigned subtasks;
};

static bool take_test(void *context, const struct suite_test *test, spg_error *error) {
    (void)error;
    struct reach *reach = context;
    expect_valid(reach->problem, test->subtask, test->input->data, test->input->size);
    reach->tests++;
    reach->subtasks |= 1U << test->subtask;
    reach->most_cases = MAX(reach->most_cases, test->cases);
    if (reach->field == NULL)
        return true;
    struct reading reading = reader_read(reach->problem->text, (struct reader_options){0},
                                         test->input->data, test->input->size);
    int64_t sum = 0;
    for (size_t c = 0; c < reading.case_count; c++) {
        int64_t values[256];
        size_t count = reading_values(&reading, c, reach->field, values, COUNT_OF(values));
        for (size_t i = 0; i < MIN(count, COUNT_OF(values)); i++) {
            reach->values.low = MIN(reach->values.low, values[i]);
            reach->values.high = MAX(reach->values.high, values[i]);
            sum += values[i] % 1000000;
        }
    }
    reach->largest_sum = MAX(reach->largest_sum, sum);
    reading_free(&reading);
    return true;
}

static struct reach try_suite(const struct problem *problem, const char *field) {
    struct reach reach = {problem, field, .values = {INT64_MAX, INT64_MIN}};
    make_suite(problem, (struct suite){.seed = 1, .effort = 0.5, take_test, &reach});
    return reach;
}

Test(gen_formats, inputs_and_suites_of_random_problem_files_are_valid) {
    for (uint64_t seed = 0; seed < 240; seed++) {
        struct random random = {seed};
        struct buffer text = formats_draw_problem(&random, 4 + (uint32_t)seed % 9);
        struct problem problem;
        spg_error error;
        cr_assert(problem_parse(text.data, strlen(text.data), "drawn", NULL, &problem, &error));
        for (int i = 0; i < 3; i++)
            try_random_request(&problem, &random);
        try_small_cases(&problem);
        if (seed % 15 == 0)
            cr_assert_geq(try_suite(&problem, NULL).tests, 10, "%s", text.data);
        problem_free(&problem);
        buffer_free(&text);
    }
}

Test(gen_formats, a_suite_reaches_the_ends_that_limits_leave_each_other) {
    static const struct {
        const char *text;
        const char *field;
        struct bounds ends;
    } PROBLEMS[] = {
        {"input: k n; a[n]\nlimits: 1 <= k < n; 1 <= n <= 30; 1 <= a <= k", "a", {1, 29}},
        {"input: m n; graph(n, m)\nlimits: 3 <= n <= 12; simple; connected", "m", {2, 66}},
        {"input: n m; graph(n, m)\nlimits: 1 <= n <= 21; simple; degree = 3", "n", {4, 20}},
        {"input: n m; digraph(n, m)\nlimits: 1 <= n <= 7; simple", "m", {0, 42}},
        {"input: n m; dag(n, m, w)\nlimits: 2 <= n <= 20; simple; connected; degree <= 3\n"
         "  1 <= w <= m; distinct(w)",
         "w",
         {1, 30}},
        {"input: n; forest(n)\nlimits: 1 <= n <= 15; degree = 1", "n", {2, 14}},
        {"input: n r; tree(n)\nroot: r\nlimits: 1 <= n <= 20; shape = binary\ngame: airports",
         "r",
         {1, 20}},
        {"input: n k; a[2*k]\nlimits: 1 <= n <= 31; n = 2*k; 1 <= a <= n; distinct(a)",
         "a",
         {1, 30}},
        {"input: n; {u v}*n\nlimits: 1 <= n <= 20; 1 <= u, v <= n; u != v; distinct(u); "
         "distinct(v)",
         "n",
         {2, 20}},
        {"input: n; a[n]; b[n]\nlimits: 1 <= n <= 20; 1 <= a < b <= 40; sorted(a); distinct(b)",
         "a",
         {1, 39}},
        {"input: n; a[n]; x\nlimits: 1 <= n <= 20; 1 <= a < x; x <= 60", "x", {2, 60}},
        {"input: a b c\nlimits: 1 <= a, b, c <= 1e9; a*b <= 1e12; a + b = c", "b", {1, 999999999}},
        {"input: n m; {a[m]}*n\nlimits: 1 <= n, m; n*m <= 60; -5 <= a <= 5; a != 0", "m", {1, 60}},
        {"cases: T\ninput: n; a[n]\nlimits: 1 <= T <= 9; 1 <= n <= 20; 1 <= a; sum(a) <= 500",
         "a",
         {1, 500}},
        {"cases: T\ninput: n\nlimits: 3 <= T <= 9; 1 <= n; sum(n) <= 50", "n", {1, 48}},
        {"cases: T\ninput: n; a[n]\nlimits: 0 <= T <= 9; n*T <= 40; -2^63 <= a <= 2^63-1",
         "a",
         {INT64_MIN, INT64_MAX}},
        {"input: n q; {1 l r | 2}*q\nlimits: 1 <= n <= 20; 0 <= q <= 20; 1 <= l < r <= n",
         "n",
         {1, 20}},
        {"cases: until 0\ninput: n; {x} until 0\nlimits: 0 <= n <= 3; 0 <= x <= 9; distinct(x)\n"
         "game: nim on x",
         "x",
         {1, 9}},
        {"input: n; {$s}*n\nlimits: 1 <= n; len(s) <= 2; s in \"ab\"; distinct(s)", "n", {1, 6}},
        {"input: n; {$s}*n\nlimits: 1 <= n <= 9; sum(len(s)) <= 30; s in \"a-c\"; sorted(s)",
         "s",
         {1, 30}},
    };
    for (size_t i = 0; i < COUNT_OF(PROBLEMS); i++) {
        const struct problem problem = problem_from_text(PROBLEMS[i].text);
        const struct bounds reached = try_suite(&problem, PROBLEMS[i].field).values;
        cr_expect(reached.low == PROBLEMS[i].ends.low && reached.high == PROBLEMS[i].ends.high,
                  "%s: %lld..%lld", problem.text, (long long)reached.low, (long long)reached.high);
    }
}

Test(gen_formats, a_suite_has_the_most_cases_the_fullest_sum_and_every_subtask) {
    const struct problem problem =
        problem_from_text("cases: T\ninput: n; parents(n)\n"
                          "limits: 1 <= T <= 37; 1 <= n <= 30; sum(n) <= 101; ordered\n"
                          "subtasks: 20 n <= 4\n  30 shape = path\n  50\n");
    const struct reach reach = try_suite(&problem, "n");
    cr_assert_eq(reach.most_cases, 37);
    cr_assert_eq(reach.largest_sum, 101);
    cr_assert_eq(reach.subtasks, 2 + 4 + 8);
}

Test(gen_formats, limits_that_are_missing_or_cannot_be_met_are_named) {
    static const char *const REFUSALS[][2] = {
        {"input: n; a[n]", "lacks limits on a;"},
        {"input: n q; a[n]; {$s x}*q\nlimits: 0 <= a <= 1; x <= 5",
         "an upper limit on q, an upper limit on len(s) and a lower limit on x"},
        {"input: n m\nlimits: 5 <= n; n <= m; 0 <= m <= 3", "'5 <= n'"},
        {"input: n; a[n]\nlimits: 9 <= n <= 20; 1 <= a <= 8; distinct(a)", "'distinct(a)'"},
        {"input: n m; graph(n, m)\nlimits: n <= 4; 7 <= m <= 9; simple", "one edge for each pair"},
        {"input: n; tree(n)\nlimits: 5 <= n <= 9; degree <= 1", "'degree <= 1'"},
        {"cases: T\ninput: n\nlimits: 5 <= T; 3 <= n; sum(n) <= 14", "'sum(n) <= 14'"},
        {"input: a b\nlimits: 0 <= a, b <= 1e18; a < b; b < a", "'b < a'"},
        {"input: a b\nlimits: 1 <= a, b <= 1e9; 2*a = 2*b + 1", "'2*a = 2*b + 1'"},
    };
    for (size_t i = 0; i < COUNT_OF(REFUSALS); i++) {
        const struct problem problem = problem_from_text(REFUSALS[i][0]);
        struct gen_ranges ranges;
        spg_error error;
        if (gen_request_ranges(&(struct gen_request){.problem = &problem}, &ranges, &error)) {
            const struct gen_input input = {{&problem, ranges.min_n, .max_n = ranges.max_n},
                                            .cases = 1};
            cr_assert_null(fixture_text(input, &error), "%s", problem.text);
        }
        cr_expect_eq(error.status, SPG_BAD_REQUEST);
        cr_expect_not_null(strstr(error.message, REFUSALS[i][1]), "%s", error.message);
    }
}

Test(gen_formats, a_suite_within_a_budget_keeps_every_subtask_and_the_ends_of_the_limits) {
    const struct problem problem =
        problem_from_text("cases: T\ninput: n; parents(n); a[n]\n"
                          "limits: 1 <= T <= 9; 2 <= n <= 50; -7 <= a <= 1e9; sum(n) <= 50\n"
                          "subtasks: 20 n <= 4\n  30 shape = path\n  50\n");
    struct reach reach = {&problem, "a", .values = {INT64_MAX, INT64_MIN}};
    size_t left_out = make_suite(
        &problem, (struct suite){.seed = 1, .effort = 0.5, take_test, &reach, .budget.tests = 18});
    cr_assert(reach.tests == 18 && left_out + 18 == try_suite(&problem, NULL).tests);
    cr_assert(reach.subtasks == 2 + 4 + 8 && reach.most_cases == 9);
    cr_assert(reach.values.low == -7 && reach.values.high == 1000000000);
}
