/* sprague stats: how strong are these tests? */
#include "cli/json.h"
#include "cli/set_command.h"
#include "cli/solver_options.h"
#include "stats/report.h"

struct stats_command {
    struct set_command command;
    struct jury jury;
    struct stats stats;
    bool prints;   /* false when the JSON report has standard output to itself */
    json_t *tests; /* NULL without --json */
    struct report_files files;
};

static bool count_test(void *context, const struct visit *visit, spg_error *error) {
    const struct stats_command *own = context;
    struct test_figures *figures = visit->result;
    if (set_command_subtask(&own->command, visit->test, &figures->subtask, error))
        return stats_read(&own->stats, visit, common_input_name(visit->test->path), figures, error);
    stream_close(visit->input);
    return false;
}

static json_t *test_as_json(const struct stats *stats, const char *path,
                            const struct test_figures *result, const spg_error *failure) {
    json_t *test = json_with_field(json_object(), "path", json_from_text(path));
    if (failure != NULL)
        return json_with_field(test, "error", json_from_text(failure->message));
    test = json_with_field(test, "subtask", json_count(result->subtask > 0, result->subtask));
    return stats_json_with_tally(test, &stats->groups[result->subtask].goals, &result->tally);
}

static bool report_test(void *context, const struct member *test, void *found,
                        const spg_error *failure, spg_error *error) {
    struct stats_command *own = context;
    struct stats *stats = &own->stats;
    const struct test_figures *result = found;
    const char *name = common_input_name(test->path);
    if (own->tests != NULL &&
        json_array_append_new(own->tests, test_as_json(stats, name, result, failure)) != 0)
        return error_no_memory(error);
    if (failure != NULL) {
        set_command_fail(&own->command, failure);
        return true;
    }
    if (own->prints) {
        progress_clear(&own->command.progress);
        if (stats->groups[0].tally.tests == 0)
            stats_write_heading(stdout, &stats->measures);
        stats_write_row(stdout, &stats->groups[result->subtask].goals, &result->tally, name);
    }
    return stats_add(stats, test, result, error);
}

static bool start_report(struct stats_command *own, spg_error *error) {
    const struct set_command *command = &own->command;
    const char *path = args_text(command->args, &OPTION_JSON);
    own->prints = !path_is_dash(path);
    if (path == NULL)
        return true;
    own->tests = json_array();
    return (own->tests != NULL || error_no_memory(error)) &&
           set_protect(&command->set, target_files(), error) &&
           report_files_open(&own->files, command->args, NULL, error);
}

static json_t *to_json(const void *results) {
    const struct stats_command *own = results;
    return stats_to_json(&own->stats, json_incref(own->tests));
}

static int run_stats(const struct args *args) {
    struct stats_command own = {0};
    struct set_command *command = &own.command;
    struct walk walk = {.visit = count_test,
                        .result_size = sizeof(struct test_figures),
                        .report = report_test,
                        .context = &own};
    spg_error error;
    bool ok = set_command_start(command, args, &error) &&
              solver_options_jury(args, command->worker, &command->problem, JURY_VALIDATES, 0,
                                  &own.jury, &error) &&
              stats_start(&own.stats, command->worker, &own.jury, command->subtask, &error);
    command->with_answers = ok && !problem_has_winners(&command->problem);
    ok = ok &&
         set_command_open(command, args->operands + 1, args->operand_count - 1, walk, &error) &&
         start_report(&own, &error) && set_command_walk(command, &error) &&
         stats_conclude(&own.stats, command->worker, &command->set, &error);
    if (ok && own.prints)
        stats_write_conclusion(stdout, &own.stats, command->failures);
    if (!ok ||
        !report_files_write(&own.files, &(struct report_forms){.to_json = to_json}, &own, &error))
        set_command_fail(command, &error);
    report_files_close(&own.files);
    json_decref(own.tests);
    stats_free(&own.stats);
    jury_close(&own.jury);
    set_command_close(command);
    return command->status;
}

const struct command STATS_COMMAND = {
    .name = "stats",
    .operands = "GAME [PATH...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "show how strong tests are, and what they miss",
    .description =
        "For each test in the files, folders and archives, for each subtask, and in\n"
        "total: the cases, their sizes, how many each player wins, the largest depth and\n"
        "degree, and the limits that are reached. Then it says what it looked at, which\n"
        "tests are identical, and in what ways the set is weak. A weak set still exits\n"
        "with 0; a bad test does not.\n"
        "\n"
        "The tests in a folder subtaskK are judged by the limits of subtask K.",
    .examples = "sprague stats luogu-p8347 tests/\n"
                "# plain trees\n"
                "sprague stats tree --max-n 200000 tests.zip --json stats.json",
    .options = OPTIONS(&OPTION_JSON, SET_COMMAND_OPTIONS),
    .repeatable = SET_REPEATABLE,
    .run = run_stats,
};
