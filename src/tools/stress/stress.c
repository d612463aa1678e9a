#include "stress/stress.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "games/rules/play.h"

enum {
    USUAL_N = 100000,        /* what most judges allow, where the problem sets no limit */
    SMALLEST_FIRST = 6,      /* so many inputs of one small case come before all else */
    RECIPES_FIRST = 6,       /* and so many that reach the limits, however short the time */
    SEARCH_BUDGET = 1000000, /* moves for one case, in a game that has only its rules */
    LEAST_SHRINK_SECONDS = 20
};

static bool open_space(const struct stress *stress, struct stress_report *report,
                       spg_error *error) {
    struct problem *problem = &report->problem;
    *problem = *stress->jury->problem;
    if (problem->format.step_count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "no input can be made up without its format: give --input and --limits, "
                         "or a problem file");
    problem->format.layout = problem_usual_layout(problem);
    problem->search_budget = SEARCH_BUDGET;
    struct gen_ranges ranges;
    if (!gen_request_ranges(&(struct gen_request){.problem = problem, .subtask = stress->subtask},
                            &ranges, error))
        return false;
    if (stress->max_n != 0 && (stress->max_n < ranges.min_n || stress->max_n > ranges.max_n))
        return error_set(error, SPG_BAD_REQUEST,
                         "--max-n takes a number from %" PRIu64 " to %" PRIu64 " for %s",
                         MAX(ranges.min_n, 1), ranges.max_n, problem->name);
    uint64_t max_n = ranges.n_is_limited ? 0 : MAX(USUAL_N, ranges.min_n);
    const struct space_options options = {stress->subtask, ranges.min_n,
                                          .max_n = stress->max_n != 0 ? stress->max_n : max_n};
    if (!space_open(&report->space, problem, &options, error))
        return false;
    const struct play_reach reach =
        stress->jury->model == NULL ? play_reach(problem) : (struct play_reach){0};
    if (stress->max_n != 0 || reach.n != 0)
        space_narrow_sizes(&report->space, stress->max_n != 0 ? stress->max_n : reach.n);
    if (reach.value != 0)
        space_narrow_values(&report->space, reach.value);
    report->space.has_winners &= aim_of(problem) != NULL;
    return true;
}

/* Under a game's own name, a bare input may hold one case or many, and a solver for a judge reads
 * only the first. An input of two small cases tells which kind this one is. */
static bool ask_whether_several(struct input_search *search, const struct goal *goal,
                                struct stress_report *report, spg_error *error) {
    struct space *space = &report->space;
    if (space_format(space)->layout != SPG_LAYOUT_BARE)
        return true;
    struct recipe two = recipe_start(space, 1);
    two.cases = 2;
    recipe_set_n(space, &two, 2, 2);
    input_search_set_goal(search, goal);
    if (!input_search_try(search, NULL, &two, 1, error))
        return false;
    report->reads_one_case = search->failure_count > 0 && search->failures[0].attempt.stopped_short;
    if (report->reads_one_case)
        space->max_cases = space->most_cases = 1;
    search->space = *space;
    return true;
}

static bool search_for_failure(struct input_search *search, const struct stress *stress,
                               struct stress_report *report, spg_error *error) {
    struct goal goal = {stress->jury->solutions[0].program, ANY_REJECTION, .failures = 1,
                        .deadline = clock_seconds() + stress->seconds, .forgives_model = true};
    struct buffer table = {0};
    bool is_open = stress->jury->problem->format.layout == SPG_LAYOUT_DETECT;
    bool ok = (!is_open || ask_whether_several(search, &goal, report, error)) &&
              recipes_list(&report->space, stress->seed, &table, error);
    const struct recipe *recipes = (const void *)table.data;
    size_t first = MIN(table.size / sizeof *recipes, RECIPES_FIRST);
    goal.recipes = ok ? recipes + first : NULL;
    goal.recipe_count = table.size / sizeof *recipes - first;
    input_search_set_goal(search, &goal);
    ok = ok && input_search_try_smallest(search, SMALLEST_FIRST, error) &&
         input_search_try(search, NULL, recipes, first, error) && input_search_run(search, error);
    buffer_free(&table);
    report->coverage = search->coverage;
    report->small_n = search->small_n;
    report->model_failure = search->model_failure;
    report->has_failure = ok && search->failure_count > 0;
    if (report->has_failure) {
        report->failure = search->failures[0];
        search->failures[0] = (struct failure){0};
    }
    return ok &&
           (search->coverage.inputs > 0 ||
            error_set(error, SPG_BAD_REQUEST, "no valid input of %s was found%s",
                      report->problem.name,
                      search->coverage.refused > 0 ? ": its validator refused them all" : ""));
}

bool stress_run(struct worker *worker, const struct stress *stress, struct stress_report *report,
                spg_error *error) {
    *report = (struct stress_report){0};
    struct generators generators = {0};
    struct jury jury = *stress->jury;
    jury.problem = &report->problem;
    if (jury.model_kind == MODEL_REFERENCE) {
        jury.model_limits = jury.limits;
        jury.model_limits.memory = 0;
    }
    struct input_search search = {worker,      &report->space, &jury,
                                  &generators, stress->seed,   .progress = stress->progress};
    bool ok = open_space(stress, report, error) &&
              generators_open(&generators, worker, &report->problem, error) &&
              input_search_open(&search, error) &&
              search_for_failure(&search, stress, report, error);
    input_search_close(&search);
    generators_close(&generators);
    return ok && (!report->has_failure || failure_shrink(&report->failure, worker, &report->space,
                                                         &jury, jury.solutions[0].program,
                                                         MAX(stress->seconds, LEAST_SHRINK_SECONDS),
                                                         stress->shrink_progress, error));
}

void stress_report_free(struct stress_report *report) {
    space_close(&report->space);
    failure_free(&report->failure);
}

/* ---- What was covered ---- */

static void show_ranges(FILE *to, const struct space *space, const struct field_ranges *extent) {
    const struct format *format = space_format(space);
    for (unsigned f = 0; f < format->field_count; f++) {
        const struct field *field = &format->fields[f];
        const struct bounds seen = extent->fields[f];
        if (seen.low <= seen.high)
            report_line(to, "    %s%s%s from %" PRId64 " to %" PRId64, field->is_word ? "len(" : "",
                        field->name, field->is_word ? ")" : "", seen.low, seen.high);
    }
}

static const char *without_place(const char *message) {
    const char *colon = strstr(message, ": ");
    return colon != NULL && strncmp(message, GENERATED_INPUT, strlen(GENERATED_INPUT)) == 0
               ? colon + 2
               : message;
}

void stress_show_coverage(FILE *to, const struct stress_report *report) {
    const struct coverage *coverage = &report->coverage;
    const struct space *space = &report->space;
    report_line(to, "No failure in %" PRIu64 " input%s with %" PRIu64 " case%s:", coverage->inputs,
                plural(coverage->inputs), coverage->cases, plural(coverage->cases));
    uint64_t labelled_n = MIN(small_inputs_labelled_n(space_format(space)), report->small_n);
    if (labelled_n > 0)
        report_line(to, "  %s", small_inputs_describe(space, labelled_n).text);
    if (report->small_n > labelled_n)
        report_line(to, "  %s", small_inputs_describe(space, report->small_n).text);
    if (coverage->most_cases > 1)
        report_line(to, "  up to %" PRIu64 " cases in one input", coverage->most_cases);
    report_line(to, "  chosen and random cases, with");
    show_ranges(to, space, &coverage->answered);
    if (coverage->unanswered > 0) {
        report_line(to,
                    "  %" PRIu64 " input%s on which only a crash or a time-out would show, with",
                    coverage->unanswered, plural(coverage->unanswered));
        show_ranges(to, space, &coverage->tried);
        report_line(to, "Those have no right answer, because %s.",
                    without_place(report->model_failure.message));
    }
    if (coverage->refused > 0)
        report_line(to, "%s", coverage_describe_refusals(coverage).text);
    if (report->reads_one_case)
        report_line(to,
                    "The solver answers only the first case of an input, so it got one at a time.");
}
