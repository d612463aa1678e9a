/* The report of solvers that were judged on a set of tests. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "bench/bench_set.h"
#include "bench/report.h"
#include "report/chart.h"
#include "report/table.h"

enum { LONGEST_HEADING = 20, MOST_COLUMNS = 3 };

static double time_limit(const struct bench_set *bench) {
    return bench->jury.limits.cpu > 0 ? bench->jury.limits.cpu : bench->jury.limits.wall;
}

static struct phrase set_text(const struct bench_set *bench) {
    const struct process_limits *limits = &bench->jury.limits;
    struct phrase memory = phrase(", %" PRIu64 " MiB", (uint64_t)(limits->memory / MIB));
    return phrase("%s: %zu test%s, limit %g s%s%s%s", bench->jury.problem->name,
                  bench->set->test_count, plural(bench->set->test_count), time_limit(bench),
                  limits->per_mb > 0 ? " and 1 s a megabyte" : "",
                  bench->infers_time ? " (from the accepted submissions)" : "",
                  limits->memory != 0 ? memory.text : "");
}

static const struct attempt *attempt_of(const struct bench_set *bench, size_t test, size_t entry) {
    return bench->results[entry].attempts[test];
}

/* ---- As a table. The rows are the tests, the summary, each subtask, and the points. ---- */

enum { ROW_ACCEPTED, ROW_SLOWEST, ROW_MEMORY, ROW_VERDICT };

static size_t summary_rows(const struct bench_set *bench) {
    return bench->is_listed ? ROW_VERDICT + 1 : ROW_VERDICT;
}

static size_t row_count(const struct bench_set *bench) {
    return bench->set->test_count + summary_rows(bench) + bench->part_count;
}

static struct phrase row_heading(const struct bench_set *bench, size_t row) {
    static const char *const HEADINGS[] = {"accepted", "slowest", "peak memory", "verdict"};
    if (row < bench->set->test_count)
        return phrase("%s", bench->tests[row].member->path);
    row -= bench->set->test_count;
    if (row < summary_rows(bench))
        return phrase("%s", HEADINGS[row]);
    const struct bench_part *part = &bench->parts[row - summary_rows(bench)];
    if (part->number == 0)
        return phrase("points");
    return phrase("%s (%zu test%s)", part->name.text, part->tests, plural(part->tests));
}

static struct phrase result_cell(const struct bench_set *bench, size_t row, size_t entry) {
    const struct set_result *result = &bench->results[entry];
    const struct score *score = &result->score;
    size_t tests = bench->set->test_count;
    if (row < tests) {
        const struct attempt *attempt = attempt_of(bench, row, entry);
        if (attempt == NULL)
            return phrase("not run");
        return phrase("%-9s %7s", attempt->unchecked ? "unchecked" : verdict_name(attempt->verdict),
                      time_text(attempt_seconds(attempt)).text);
    }
    if (score->tests == 0)
        return phrase("not run");
    row -= tests;
    if (row == ROW_ACCEPTED)
        return phrase("%zu of %zu", score->counts[VERDICT_ACCEPTED], score->tests);
    if (row == ROW_SLOWEST)
        return time_text(score->slowest);
    if (row == ROW_MEMORY)
        return report_size((double)score->peak_memory);
    if (row < summary_rows(bench))
        return phrase("%s", verdict_name(result->verdict));
    row -= summary_rows(bench);
    return phrase("%.10g of %.10g", result->points[row], bench->parts[row].points);
}

static bool fits_heading(const char *name) {
    return report_width(name) <= LONGEST_HEADING;
}

static struct phrase cell(const void *results, size_t row, size_t column) {
    const struct bench_set *bench = results;
    if (row == 0)
        return phrase("%s", column == 0 ? "test" : bench->entries[column - 1].name);
    return column == 0 ? row_heading(bench, row - 1) : result_cell(bench, row - 1, column - 1);
}

/* On the terminal, a long name stands above the table. */
static struct phrase narrow_cell(const void *results, size_t row, size_t column) {
    const struct phrase text = cell(results, row, column);
    return row > 0 || fits_heading(text.text) ? text : phrase("solver %zu", column);
}

static struct report_table table_of(const struct bench_set *bench) {
    return (struct report_table){.rows = row_count(bench) + 1,
                                 .columns = bench->count + 1,
                                 .alignment = "l",
                                 .cell = cell,
                                 .context = bench,
                                 .summary_row = bench->set->test_count + 1};
}

/* With many solutions, the terminal gets only the rows below the tests, turned on their side. */
static struct phrase turned_cell(const void *results, size_t row, size_t column) {
    const struct bench_set *bench = results;
    size_t summary = column == 1 ? ROW_VERDICT : column - 1 - (column <= ROW_VERDICT + 1);
    if (column == 0)
        return phrase("%s", row == 0 ? "solution" : bench->entries[row - 1].name);
    if (row == 0 && summary > ROW_VERDICT && summary < ROW_VERDICT + bench->part_count)
        return bench->parts[summary - ROW_VERDICT - 1].name;
    return cell(results, bench->set->test_count + 1 + summary, row);
}

static void write_table(FILE *to, const struct bench_set *bench) {
    struct report_table table = table_of(bench);
    table.cell = narrow_cell;
    if (bench->is_listed && !bench->runs_all && bench->count > MOST_COLUMNS) {
        table.cell = turned_cell;
        table.columns = table.rows - bench->set->test_count;
        table.rows = bench->count + 1;
        table.summary_row = 0;
    }
    for (size_t i = 0; table.cell == narrow_cell && i < bench->count; i++)
        if (!fits_heading(bench->entries[i].name))
            report_line(to, "Solver %zu: %s", i + 1, bench->entries[i].name);
    (void)putc('\n', to);
    report_table_write_text(to, &table);
}

static void write_markdown(FILE *to, const void *results) {
    const struct report_table table = table_of(results);
    report_table_write_markdown(to, &table);
}

static void write_first_failure(FILE *to, const struct bench_set *bench, size_t entry) {
    size_t test = bench->results[entry].first_failed;
    if (test == bench->set->test_count)
        return;
    const struct attempt *attempt = attempt_of(bench, test, entry);
    const char *said = process_last_line(&attempt->process);
    struct phrase in_case = phrase(", case %" PRIu64, attempt->case_number);
    report_line(to, "%s first failed on %s%s: %s", bench->entries[entry].name,
                bench->tests[test].member->path, attempt->case_number != 0 ? in_case.text : "",
                attempt->reason);
    if (said[0] != '\0')
        report_line(to, "  It said: %s", said);
}

/* The time limit should lie well between these two. */
static void write_margins(FILE *to, const struct bench_set *bench) {
    const double limit = time_limit(bench);
    size_t slowest = bench->count;
    size_t fastest = bench->count;
    const struct set_result *results = bench->results;
    for (size_t i = 0; i < bench->count; i++) {
        enum deserves deserves = bench->jury.solutions[i].deserves;
        double seconds = results[i].score.slowest;
        /* One that only waited for its interactor says nothing about the limit. */
        bool is_slow = results[i].score.counts[VERDICT_TOO_SLOW] > 0;
        if (results[i].score.tests == 0 || (is_slow && seconds < limit))
            continue;
        if (deserves == DESERVES_ACCEPTED &&
            (slowest == bench->count || seconds > results[slowest].score.slowest))
            slowest = i;
        if (deserves == DESERVES_SLOW &&
            (fastest == bench->count || seconds < results[fastest].score.slowest))
            fastest = i;
    }
    if (slowest < bench->count)
        report_line(to, "Slowest accepted solution: %s, with %s of the %g s allowed",
                    bench->entries[slowest].name, time_text(results[slowest].score.slowest).text,
                    limit);
    if (fastest < bench->count)
        report_line(to, "Fastest slow solution: %s, with %s%s", bench->entries[fastest].name,
                    results[fastest].score.counts[VERDICT_TOO_SLOW] > 0 ? "at least " : "",
                    time_text(results[fastest].score.slowest).text);
}

static void write_surprise(FILE *to, const struct bench_set *bench, size_t entry) {
    const struct solution *solution = &bench->jury.solutions[entry];
    const struct set_result *result = &bench->results[entry];
    struct phrase got = phrase("its verdict is: %s", verdict_name(result->verdict));
    const enum verdict forbidden = package_forbidden_verdict(
        &bench->package, solution, (const struct attempt *const *)result->attempts);
    if (forbidden != VERDICT_ACCEPTED)
        got = phrase("its verdict on a test is: %s", verdict_name(forbidden));
    else if (solution->deserves == DESERVES_SUBTASKS)
        got = phrase("it passes %s", subtasks_text(score_passed(&result->score)).text);
    else if (result->verdict == VERDICT_ACCEPTED && bench->part_count > 0)
        got = phrase("it gets %.10g points", result->points[bench->part_count - 1]);
    if (!program_is_ready(solution->program))
        report_line(to, "%s was not run: %s", solution->name, solution->program->failure.message);
    else if (!result->is_deserved)
        report_line(to, "%s %s, but %s", solution->name, deserves_text(solution).text, got.text);
}

static void write_text(FILE *to, const void *results) {
    const struct bench_set *bench = results;
    report_line(to, "%s", set_text(bench).text);
    write_table(to, bench);
    bool any_failed = false;
    for (size_t i = 0; i < bench->count; i++)
        any_failed |= bench->results[i].first_failed < bench->set->test_count;
    if (any_failed)
        (void)putc('\n', to);
    for (size_t i = 0; i < bench->count; i++)
        write_first_failure(to, bench, i);
    if (!bench->is_listed)
        return;
    (void)putc('\n', to);
    write_margins(to, bench);
    for (size_t i = 0; i < bench->count; i++)
        write_surprise(to, bench, i);
    if (bench->not_run > 0)
        report_line(to, "To leave those out, give --exclude, as in --exclude '*.cs'.");
    else if (bench->failures == 0)
        report_line(to, "Every solution gets what it deserves.");
}

/* ---- As a chart: for each solver, its slowest tests by name ---- */

enum { SHOWN_TESTS = 8, LONGEST_NAME = 30 };
enum { PLOT_LEFT = 250, PLOT_WIDTH = 400, LINE_HEIGHT = 20, ABOVE_PLOT = 28, BELOW_PLOT = 36 };

struct shown_tests {
    size_t tests[SHOWN_TESTS + 1];
    size_t count;
};

/* The slowest first, and after them the first that failed, unless it is among them. */
static struct shown_tests choose_tests(const struct bench_set *bench, size_t entry) {
    const size_t none = bench->set->test_count;
    struct shown_tests shown = {0};
    for (size_t test = 0; test < bench->set->test_count; test++) {
        if (attempt_of(bench, test, entry) == NULL)
            continue;
        const double seconds = attempt_seconds(attempt_of(bench, test, entry));
        size_t place = shown.count;
        for (; place > 0 &&
               attempt_seconds(attempt_of(bench, shown.tests[place - 1], entry)) < seconds;
             place--)
            shown.tests[place] = shown.tests[place - 1];
        shown.tests[place] = test;
        shown.count = MIN(shown.count + 1, SHOWN_TESTS);
    }
    size_t failed = bench->results[entry].first_failed;
    for (size_t i = 0; i < shown.count; i++)
        failed = shown.tests[i] == failed ? none : failed;
    if (failed != none)
        shown.tests[shown.count++] = failed;
    return shown;
}

/* Paths in a set differ at their ends. */
static struct phrase short_name(const char *path) {
    const char *start = path + strlen(path) - MIN(strlen(path), LONGEST_NAME);
    while (start > path && (*start & 0xc0) == 0x80) /* inside a character of UTF-8 */
        start++;
    return phrase("%s%s", start > path ? "…" : "", start);
}

/* 0 unless the problem has a time of its own. */
static double drawn_limit(const struct bench_set *bench) {
    return bench->jury.limits.per_mb == 0 ? bench->jury.limits.cpu : 0;
}

static void draw_panel(FILE *to, struct plot *plot, const struct bench_set *bench, size_t entry) {
    const struct shown_tests shown = choose_tests(bench, entry);
    const struct set_result *result = &bench->results[entry];
    const struct phrase points =
        bench->part_count > 0 ? phrase(", %.10g points", result->points[bench->part_count - 1])
                              : (struct phrase){0};
    const double limit = drawn_limit(bench);
    svg_text(to, SVG_MARGIN, plot->top - 12, SVG_BOLD, short_name(bench->entries[entry].name).text);
    svg_text(to, SVG_WIDTH - SVG_MARGIN, plot->top - 12, SVG_TICK_BESIDE,
             phrase("%zu of %zu accepted%s", result->score.counts[VERDICT_ACCEPTED],
                    result->score.tests, points.text)
                 .text);
    plot->y.length = (double)shown.count * LINE_HEIGHT;
    plot_draw_axes(to, plot);
    for (size_t i = 0; i < shown.count; i++) {
        const struct attempt *attempt = attempt_of(bench, shown.tests[i], entry);
        const bool failed = attempt->verdict != VERDICT_ACCEPTED;
        const double seconds = attempt_seconds(attempt);
        const double middle = plot->top + ((double)i + 0.5) * LINE_HEIGHT;
        svg_text(to, plot->left - 8, middle + 4, " text-anchor='end'",
                 short_name(bench->tests[shown.tests[i]].member->path).text);
        svg_box(to, plot->left, middle - 6, fmax(plot_x(plot, seconds) - plot->left, 1), 12,
                SVG_COLOURS[failed]);
        svg_text(
            to, plot->left + PLOT_WIDTH + 8, middle + 4, failed ? SVG_ALARM : SVG_FAINT,
            phrase("%s %s", time_text(seconds).text, failed ? verdict_name(attempt->verdict) : "")
                .text);
    }
    if (limit > 0) {
        const double x = plot_x(plot, limit);
        svg_line(to, x, plot->top - 6, x, plot->top + plot->y.length, "#222", 2);
        svg_text(to, x - 4, plot->top - 4, " font-size='11'" SVG_TICK_BESIDE, "limit");
    }
    plot->top += plot->y.length + BELOW_PLOT + ABOVE_PLOT;
}

static void write_chart(FILE *to, const void *results) {
    const struct bench_set *bench = results;
    struct axis time = {AXIS_LOGARITHMIC, 1e-4, 1e-2, PLOT_WIDTH, .is_time = true};
    double height = SVG_HEADING_HEIGHT;
    for (size_t i = 0; i < bench->count; i++) {
        time.high = fmax(time.high, drawn_limit(bench));
        time.high = fmax(time.high, bench->results[i].score.slowest);
        height += ABOVE_PLOT + (double)choose_tests(bench, i).count * LINE_HEIGHT + BELOW_PLOT;
    }
    svg_start(to, height, set_text(bench).text,
              "Each solver's slowest tests and its first failure. The axis is logarithmic.");
    struct plot plot = {PLOT_LEFT, SVG_HEADING_HEIGHT + ABOVE_PLOT, .x = axis_rounded(time)};
    for (size_t i = 0; i < bench->count; i++)
        draw_panel(to, &plot, bench, i);
    svg_end(to);
}

/* ---- As JSON ---- */

static json_t *attempt_to_json(const struct bench_test *test, const struct attempt *attempt) {
    if (attempt == NULL)
        return json_pack("{so ss}", "test", json_from_text(test->member->path), "status",
                         "not run");
    const struct process_result *run = &attempt->process;
    return json_pack("{so ss sb sf sf sI so*}", "test", json_from_text(test->member->path),
                     "status", verdict_name(attempt->verdict), "checked", !attempt->unchecked,
                     "cpu_seconds", run->cpu_seconds, "seconds", run->seconds, "peak_memory",
                     (json_int_t)run->peak_memory, "reason",
                     attempt->verdict != VERDICT_ACCEPTED ? json_from_text(attempt->reason) : NULL);
}

static json_t *points_to_json(double points) {
    return points == floor(points) && fabs(points) < 0x1p63 ? json_integer((json_int_t)points)
                                                            : json_real(points);
}

static json_t *entry_results(const struct bench_set *bench, size_t entry) {
    const struct set_result *result = &bench->results[entry];
    json_t *tests = json_array();
    for (size_t i = 0; i < bench->set->test_count; i++)
        tests =
            json_with_item(tests, attempt_to_json(&bench->tests[i], attempt_of(bench, i, entry)));
    json_t *subtasks = json_array();
    for (size_t i = 0; i + 1 < bench->part_count; i++)
        subtasks = json_with_item(subtasks, points_to_json(result->points[i]));
    json_t *points =
        bench->part_count > 0 ? points_to_json(result->points[bench->part_count - 1]) : json_null();
    return json_pack("{ss sb sI so so so}", "verdict",
                     result->score.tests > 0 ? verdict_name(result->verdict) : "not run",
                     "deserved", result->is_deserved, "accepted",
                     (json_int_t)result->score.counts[VERDICT_ACCEPTED], "points", points,
                     "subtasks", subtasks, "tests", tests);
}

static json_t *to_json(const void *results) {
    const struct bench_set *bench = results;
    json_t *solvers = json_array();
    for (size_t i = 0; i < bench->count; i++)
        solvers = json_with_item(
            solvers, json_with_fields(entry_to_json(&bench->entries[i]), entry_results(bench, i)));
    return json_pack("{so sI so}", "game", json_from_text(bench->jury.problem->name), "tests",
                     (json_int_t)bench->set->test_count, "results", solvers);
}

const struct report_forms SET_REPORT = {write_text, write_markdown, write_chart, to_json};
