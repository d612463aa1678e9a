/* Which programs the jury has, and what they may use. */
#include "jury/jury.h"

#include <stdlib.h>
#include <string.h>

#include "games/games.h"
#include "jury/verdict.h"

/* A listed model is meant to keep the problem's time, so one that takes far longer hangs. A
 * reference may be a brute force, and so may compute for longer still. */
enum { MODEL_TIME_FACTOR = 10, MODEL_LEAST_SECONDS = 5, MODEL_USUAL_SECONDS = 20 };
enum { REFERENCE_LEAST_SECONDS = 60 };

/* Accepts NULL for the program, as the failure that *error already holds. */
static bool keep_program(struct jury *jury, struct program *program, struct program **place) {
    if (program == NULL)
        return false;
    program->prefers_pypy = jury->package_rules != NULL;
    *place = jury->programs[jury->program_count++] = program;
    return true;
}

/* Leaves *place as it is if there is neither an option nor a file. */
static bool add_program(struct jury *jury, const char *option, const struct listed_file *file,
                        const char *role, struct program **place, spg_error *error) {
    if (option != NULL)
        return keep_program(jury, program_from_option(option, role, error), place);
    return file == NULL ||
           keep_program(jury, program_from_path(file->path, NULL, role, error), place);
}

static bool add_validators(struct jury *jury, spg_error *error) {
    const struct file_list list = jury->problem->manifest.validators;
    jury->validators = jury->programs + jury->program_count;
    for (; jury->validator_count < list.count; jury->validator_count++)
        if (!add_program(jury, NULL, &list.files[jury->validator_count], "validator",
                         &jury->validators[jury->validator_count], error))
            return false;
    return true;
}

/* Only a plug-in can have cases that are beyond its search. */
static bool game_answers_all(const struct problem *problem) {
    return problem_has_answers(problem) && game_is_built_in(problem->game);
}

static struct process_limits model_limits(const struct problem *problem,
                                          const struct jury_options *options) {
    if (options->timeout > 0)
        return (struct process_limits){.wall = options->timeout};
    double seconds = MODEL_TIME_FACTOR * problem->seconds;
    struct process_limits limits =
        hang_limits(seconds > 0 ? MAX(seconds, MODEL_LEAST_SECONDS) : MODEL_USUAL_SECONDS);
    if (options->reference != NULL)
        limits.cpu = limits.cpu_stop = MAX(limits.cpu, REFERENCE_LEAST_SECONDS);
    return limits;
}

static bool add_model(struct jury *jury, const struct jury_options *options, spg_error *error) {
    const struct listed_file *first = file_list_first(jury->problem->manifest.solutions);
    if ((options->duties & JURY_SOLVER_ANSWERS) && options->solver_count > 0) {
        jury->model_kind = MODEL_SOLVER;
        jury->model_limits = jury->limits;
        return add_program(jury, options->solvers[0], NULL, "solver", &jury->model, error);
    }
    jury->model_limits = model_limits(jury->problem, options);
    if (options->reference != NULL) {
        jury->model_kind = MODEL_REFERENCE;
        jury->checks_model = true;
        return add_program(jury, options->reference, NULL, "reference", &jury->model, error);
    }
    bool is_needed = jury->checks_model ||
                     ((options->duties & JURY_ANSWERS) && !game_answers_all(jury->problem));
    return !is_needed || first == NULL || first->deserves != DESERVES_ACCEPTED ||
           add_program(jury, NULL, first, "model", &jury->model, error);
}

static bool add_listed_solution(struct jury *jury, const struct listed_file *file,
                                spg_error *error) {
    struct solution *solution = &jury->solutions[jury->solution_count++];
    *solution = (struct solution){
        .name = file->name, .deserves = file->deserves, .subtasks = file->subtasks};
    if (jury->model == NULL || jury->model_kind != MODEL_LISTED ||
        file != jury->problem->manifest.solutions.files)
        return add_program(jury, NULL, file, "solution", &solution->program, error);
    solution->program = jury->model;
    return true;
}

/* A package without a time takes it from its accepted submissions, so those run beside a solver. */
static bool add_solutions(struct jury *jury, const struct jury_options *options, spg_error *error) {
    const struct file_list list = jury->problem->manifest.solutions;
    size_t solvers = jury->model_kind == MODEL_SOLVER ? 0 : options->solver_count;
    jury->solutions = allocate_zeroed(solvers + list.count + 1, sizeof *jury->solutions, error);
    if (jury->solutions == NULL)
        return false;
    for (; jury->solution_count < solvers; jury->solution_count++) {
        struct solution *solution = &jury->solutions[jury->solution_count];
        solution->name = options->solvers[jury->solution_count];
        solution->is_solver = true;
        if (!add_program(jury, solution->name, NULL, "solver", &solution->program, error))
            return false;
    }
    bool lacks_time =
        jury->package_rules != NULL && jury->problem->seconds == 0 && options->timeout == 0;
    for (const struct listed_file *file = list.files; file < list.files + list.count; file++)
        if ((solvers == 0 || (lacks_time && file->deserves == DESERVES_ACCEPTED)) &&
            !add_listed_solution(jury, file, error))
            return false;
    return true;
}

static bool add_programs(struct jury *jury, const struct jury_options *options, spg_error *error) {
    const struct manifest *manifest = &jury->problem->manifest;
    unsigned duties = options->duties;
    enum { SINGLE_PROGRAMS = 3 };
    size_t most = SINGLE_PROGRAMS + options->solver_count + manifest->validators.count +
                  manifest->solutions.count;
    if ((jury->programs = (struct program **)calloc(most, sizeof(void *))) == NULL)
        return error_no_memory(error);
    if ((duties & JURY_JUDGES) &&
        !(add_program(jury, options->checker, file_list_first(manifest->checker), "checker",
                      &jury->checker, error) &&
          add_program(jury, NULL, file_list_first(manifest->interactor), "interactor",
                      &jury->interactor, error)))
        return false;
    if (jury->package_rules != NULL && (jury->interactor != NULL || options->checker == NULL))
        jury->kattis_program = jury->interactor != NULL ? jury->interactor : jury->checker;
    return (!(duties & JURY_VALIDATES) || add_validators(jury, error)) &&
           add_model(jury, options, error) &&
           (!(duties & JURY_HAS_SOLUTIONS) || add_solutions(jury, options, error));
}

/* A package often has submissions in languages that are not installed. The others are still judged.
 */
static bool build_programs(const struct jury *jury, struct worker *worker, spg_error *error) {
    if (program_build_all(worker, jury->programs, jury->program_count, error))
        return true;
    for (size_t i = 0; i < jury->program_count; i++) {
        const struct program *program = jury->programs[i];
        bool is_submission = jury->package_rules != NULL && strcmp(program->role, "solution") == 0;
        if (!program_is_ready(program) && !is_submission) {
            *error = program->failure;
            return false;
        }
    }
    return true;
}

static struct process_limits solution_limits(const struct problem *problem,
                                             const struct jury_options *options) {
    if (options->timeout == 0 && problem->seconds > 0)
        return process_judge_limits(problem->seconds, problem->memory_bytes);
    double usual = options->timeout == 0 ? options->usual_seconds : 0;
    return (struct process_limits){.wall = options->timeout,
                                   .cpu = usual,
                                   .idle = usual,
                                   .per_mb = usual > 0,
                                   .memory = problem->memory_bytes};
}

bool jury_open(struct jury *jury, struct worker *worker, const struct problem *problem,
               const struct jury_options *options, spg_error *error) {
    *jury = (struct jury){.problem = problem,
                          .duties = options->duties,
                          .compare = problem->manifest.compare,
                          .limits = solution_limits(problem, options),
                          .file_io = options->file_io,
                          .checks_model = options->duties & JURY_CHECKS_MODEL,
                          .package_rules = options->package_rules};
    if (!add_programs(jury, options, error))
        return false;
    /* Under a game's own name, a solver has words of its own. */
    bool asks_game = (options->duties & JURY_ANSWERS) && problem_has_answers(problem) &&
                     (jury->model_kind != MODEL_SOLVER || problem->from_file);
    if (asks_game && (jury->answers = answers_create(problem, ANSWER_WORDS, error)) == NULL)
        return false;
    return build_programs(jury, worker, error);
}

bool jury_check_has_answers(const struct jury *jury, spg_error *error) {
    return jury_has_answers(jury) ||
           error_set(error, SPG_BAD_REQUEST,
                     "'%s' has no answers of its own, since it has no game and lists no solutions",
                     jury->problem->name);
}

void jury_close(struct jury *jury) {
    for (size_t i = 0; i < jury->program_count; i++)
        program_free(jury->programs[i]);
    free(jury->solutions);
    free((void *)jury->programs);
    answers_free(jury->answers);
    *jury = (struct jury){0};
}
