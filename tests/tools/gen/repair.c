/* Limits that only a repair can meet, held against the independent reader. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "gen/plan.h"
#include "support/reader.h"
#include "tools/gen/fixture.h"

TestSuite(gen_repair, .init = fixture_open, .fini = fixture_close);

static const char *const GUARANTEES[][2] = {
    {"n; p[n]", "2 <= n <= 300; 1 <= p <= n; distinct(p); p_i != i"},
    {"n; p[n]", "1 <= n <= 300; 0 <= p; p_i < i"},
    {"n; {a[n]}*n", "1 <= n <= 20; 0 <= a <= 9; a[i][j] = a[j][i]; a[i][i] = 0"},
    {"n; {a[n]}*n", "1 <= n <= 20; -9 <= a <= 9; a[i][j] = -a[j][i]"},
    {"h w; {$s}*h",
     "2 <= h, w <= 20; len(s) = w; s in \".#SG\"; count(s = \"S\") = 1; count(s = \"G\") = 1"},
    {"n; $s",
     "2 <= n <= 300; n % 2 = 0; len(s) = n; s in \"()\"; count(s = \"(\") = count(s = \")\")"},
    {"n; {x y}*n", "1 <= n <= 200; abs(x) <= 10; abs(y) <= 10; x^2 + y^2 <= 100; distinct((x, y))"},
    {"n m; a[n]", "2 <= n <= 200; n <= m <= 1e9; 1 <= a; total(a) = m; gcd(a) = 1"},
    {"n; {l r}*n", "1 <= n <= 200; 1 <= l <= r <= 1e9; r_i < l_{i+1}"},
    {"n; a[n]", "2 <= n <= 200; 0 <= a <= 999; abs(a_i - a_{i+1}) <= 1; a_1 = 0; a[n] = 0"},
    {"n; {$op}*n", "1 <= n <= 200; op in {\"add\", \"remove\"}; count(op = \"add\") >= 1"},
    {"n k; a[k]; b[n-k]", "2 <= n <= 200; 1 <= k < n; 1 <= a, b <= n; distinct(a, b)"},
    {"n; tree(n) as u v", "2 <= n <= 200; u < v; v - u <= 3"},
    {"n m; graph(n, m) as u v", "9 <= n <= 99; m <= n + 9; simple; connected; abs(u - v) <= 4"},
    {"n; {a b c d r}*n",
     "1 <= n <= 30; -999 <= a, b, c, d <= 999; 1 <= r <= 999; (a-c)^2 + (b-d)^2 = r^2"},
};

static struct problem problem_of(const char *input, const char *limits) {
    char text[512];
    (void)snprintf(text, sizeof text, "input: %s\nlimits: %s\n", input, limits);
    struct problem problem;
    spg_error error;
    cr_assert(problem_parse(text, strlen(text), "p", NULL, &problem, &error), "%s", error.message);
    return problem;
}

Test(gen_repair, everyday_guarantees_are_met_in_every_pattern_and_at_the_largest_n) {
    for (size_t i = 0; i < COUNT_OF(GUARANTEES); i++) {
        struct problem problem = problem_of(GUARANTEES[i][0], GUARANTEES[i][1]);
        for (unsigned seed = 0; seed < 2 * GEN_PATTERNS; seed++) {
            struct gen_remarks remarks = {0};
            const struct gen_input input = {
                .request = {&problem, .seed = seed, .pattern = (enum gen_pattern)(seed / 2),
                            .sizes = seed % 2 == 0 ? GEN_SIZES_ANY : GEN_SIZES_LARGEST},
                .lacks_n = true,
                .cases = 1,
                .remarks = &remarks};
            spg_error error;
            const char *text = fixture_text(input, &error);
            cr_assert(text != NULL, "%s%s", problem.text, error.message);
            const struct read_fault fault = reader_validate(problem.text, 0, text, strlen(text));
            cr_assert(!fault.found, "%s%s\n%s", problem.text, fault.why, text);
            cr_assert(!remarks.is_below_largest, "%sseed %u", problem.text, seed);
        }
        problem_free(&problem);
    }
}

Test(gen_repair, an_edited_case_keeps_its_edit_and_all_that_need_not_change) {
    struct problem problem = problem_of("n; p[n]", "1 <= n <= 9; 1 <= p <= n; distinct(p)");
    struct analysis analysis;
    struct plan plan;
    struct gen_memory memory = {0};
    struct tokens repaired;
    spg_error error;
    cr_assert(
        analysis_for_request(&analysis, &(struct gen_request){.problem = &problem}, &error) &&
        plan_make(&plan, &analysis, &(struct gen_request){&problem, 1, .max_n = 9}, NULL, &error));
    const int64_t edited[] = {5, 1, 2, 3, 2, 5};
    const struct tokens tokens = {edited, COUNT_OF(edited), .case_count = 1};
    cr_assert(gen_repair(fixture_worker(), &memory, &plan, &tokens, 4, 1, &repaired, &error));
    cr_assert_arr_eq(repaired.numbers, ((const int64_t[]){5, 1, 4, 3, 2, 5}), sizeof edited);

    const struct tokens too_high = {(const int64_t[]){2, 7, 1}, 3, .case_count = 1};
    cr_assert(!gen_repair(fixture_worker(), &memory, &plan, &too_high, 1, 1, &repaired, &error));
    cr_assert_str_eq(error.message, "cannot change the case to meet '1 <= p <= n'");
    gen_memory_free(&memory);
    analysis_free(&analysis);
    problem_free(&problem);
}
