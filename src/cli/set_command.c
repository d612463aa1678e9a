#include "cli/set_command.h"

#include "cli/game_operand.h"
#include "cli/report.h"
#include "jury/jury.h"

const struct cli_option OPTION_TESTS_SUBTASK = {
    .name = "subtask", .value = "K", .help = "hold every test to the limits of subtask K"};

bool set_command_start(struct set_command *command, const struct args *args, spg_error *error) {
    *command = (struct set_command){.args = args, .progress = progress_start(args)};
    return common_problem(args, &command->problem, error) &&
           common_subtask(args, &OPTION_TESTS_SUBTASK, &command->problem, &command->subtask,
                          error) &&
           (command->worker = common_engine(args, error)) != NULL;
}

bool set_command_open(struct set_command *command, char *const *paths, size_t path_count,
                      struct walk walk, spg_error *error) {
    command->paths = common_inputs(paths, path_count);
    command->walk = walk;
    command->walk.progress = progress_bar_callback(&command->progress);
    struct set_options options = set_options_given();
    options.with_answers = command->with_answers;
    options.early = game_operand_package_rules() == NULL ? &command->walk : NULL;
    options.worker = command->worker;
    options.progress = command->walk.progress;
    bool ok = set_open(&command->set, command->paths.items, command->paths.count, &options, error);
    progress_clear(&command->progress);
    return ok;
}

void set_command_close(struct set_command *command) {
    set_close(&command->set);
    engine_close(command->worker);
}

bool set_command_subtask(const struct set_command *command, const struct member *test,
                         unsigned *subtask, spg_error *error) {
    *subtask = command->subtask;
    return command->subtask > 0 || subtask_of_folder(&command->problem, test->path, subtask, error);
}

bool set_command_walk(struct set_command *command, spg_error *error) {
    bool ok = set_walk(command->worker, &command->set, &command->walk, error);
    progress_clear(&command->progress);
    ok = ok && set_report_other_files(&command->set, command->args, &command->unread, error);
    command->failures += command->unread;
    command->status = MAX(command->status, command->unread > 0 ? SPG_BAD_INPUT : SPG_OK);
    return ok;
}

void set_command_fail(struct set_command *command, const spg_error *failure) {
    progress_clear(&command->progress);
    int status = report_error(failure);
    command->status = MAX(command->status, status);
    command->failures++;
}
