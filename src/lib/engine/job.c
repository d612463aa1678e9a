/* The functions of sprague.h. They check what the caller gave, and leave the rest to the engine. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/answer_callback.h"
#include "engine/answers.h"
#include "engine/evaluate.h"
#include "games/definition.h"
#include "games/games.h"
#include "io/infile.h"
#include "io/outfile.h"
#include "io/overwrite.h"
#include "io/path.h"

const char *spg_version(void) {
    return SPG_VERSION;
}

const spg_game *spg_find_game(const char *name) {
    const struct game_row *row = name != NULL ? game_row_find(name) : NULL;
    return row != NULL && row->game->decide != NULL ? row->game : NULL;
}

/* Inside the library an error is always wanted, and means nothing after a success. */
static spg_status conclude(bool fine, const spg_error *own, spg_error *callers) {
    if (callers != NULL)
        *callers = fine ? (spg_error){.status = SPG_OK} : *own;
    return fine ? SPG_OK : own->status;
}

/* For a sound game, or NULL. Only one that lacks a field is copied, since a built-in game is known
 * by its address. */
static const spg_game *with_defaults(const spg_game *game, spg_game *room) {
    if (game == NULL || (game->name != NULL && game->layout != SPG_LAYOUT_DETECT))
        return game;
    *room = *game;
    definition_add_defaults(room, "the game");
    return room;
}

/* ---- One case ---- */

static bool case_fits(const spg_game *game, const spg_case *game_case, spg_error *error) {
    if (game->shape == SPG_FIELDS || game->vertex_numbers || game->write != NULL)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s reads fields or writes its own answers, so it needs a whole input",
                         game->name);
    if (game_case == NULL ||
        (game->shape == SPG_HEAPS ? game_case->heaps == NULL && game_case->heap_count > 0
                                  : game_case->rows == NULL && game_case->n > 1))
        return error_set(error, SPG_BAD_REQUEST, "no case was given, or no rows or heaps");
    if (game->shape == SPG_TREE && game_case->root > 1)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s is played from vertex 1; for the root %" PRIu32
                         ", copy the game and set its shape to SPG_ROOTED_TREE",
                         game->name, game_case->root);
    return true;
}

static bool keep_verdict(void *verdict, const struct batch *batch, struct buffer *text,
                         spg_error *error) {
    (void)text, (void)error;
    *(spg_verdict *)verdict = batch->verdicts[0];
    return true;
}

static bool play_case(const spg_game *game, const spg_case *game_case, spg_verdict *verdict,
                      spg_error *error) {
    spg_game room;
    game = with_defaults(game, &room);
    struct problem problem;
    if (!case_fits(game, game_case, error) ||
        !problem_open_game(NULL, &(struct problem_options){.game = game}, &problem, error))
        return false;
    struct run run = {
        .problem = &problem, .detail = DETAIL_MOVES, .emit = keep_verdict, .emit_context = verdict};
    struct worker *worker = engine_open(&(struct engine_options){.threads = 1}, error);
    bool fine = worker != NULL && evaluate_case(worker, &run, game_case, NULL, error);
    engine_close(worker);
    problem_free(&problem);
    return fine;
}

spg_status spg_solve_case(const spg_game *game, const spg_case *game_case, spg_verdict *verdict,
                          spg_error *error) {
    spg_error own = {0};
    if (verdict == NULL)
        return conclude(error_set(&own, SPG_BAD_REQUEST, "no verdict was given"), &own, error);
    *verdict = (spg_verdict){0};
    bool fine = definition_is_sound(game, &own) && play_case(game, game_case, verdict, &own);
    return conclude(fine, &own, error);
}

/* ---- A whole input ---- */

enum source_kind { SOURCE_PATH, SOURCE_DESCRIPTOR, SOURCE_MEMORY };

struct source {
    enum source_kind kind;
    const char *name; /* the path, or what messages call it */
    int descriptor;
    const void *data;
    size_t size;
};

static bool job_is_sound(const spg_job *job, spg_error *error) {
    if (job == NULL)
        return error_set(error, SPG_BAD_REQUEST, "no job was given");
    if ((job->output_path == NULL) == (job->on_answer == NULL))
        return error_set(error, SPG_BAD_REQUEST,
                         "the job must set exactly one of `output_path` and `on_answer`");
    if ((unsigned)job->layout > SPG_LAYOUT_BARE)
        return error_set(error, SPG_BAD_REQUEST, "the job's `layout` is not an spg_layout");
    return (job->problem != NULL && job->game == NULL) || definition_is_sound(job->game, error);
}

static bool source_is_sound(const spg_job *job, const struct source *source, spg_error *error) {
    if (source->name == NULL || (source->data == NULL && source->size != 0))
        return error_set(error, SPG_BAD_REQUEST, "no input was given");
    if (source->kind == SOURCE_MEMORY || job->output_path == NULL)
        return true;
    struct overwrite_check check = {0};
    bool fine = (source->kind == SOURCE_PATH
                     ? overwrite_add(&check, FILE_INPUT, source->name, error)
                     : overwrite_add_descriptor(&check, FILE_INPUT, source->descriptor,
                                                source->name, error)) &&
                overwrite_allowed(&check, FILE_OUTPUT, job->output_path, error);
    overwrite_free(&check);
    return fine;
}

static struct stream *open_source(const struct source *source, bool map, spg_error *error) {
    switch (source->kind) {
    case SOURCE_PATH:
        return infile_open(source->name, map, error);
    case SOURCE_DESCRIPTOR:
        return infile_borrow(source->descriptor, map, error);
    default:
        return stream_from_memory(source->data, source->size, error);
    }
}

/* The answers go to the run's output, or without one to the job's callback. */
static bool run_source(spg_job job, const struct source *source, const struct run *run,
                       spg_error *error) {
    struct worker *worker = engine_open(&(struct engine_options){.threads = job.threads}, error);
    struct stream *input = worker != NULL ? open_source(source, job.map_input, error) : NULL;
    struct run_totals totals;
    bool fine =
        input != NULL &&
        (run->output != NULL ? run_input(worker, run, input, source->name, &totals, error)
                             : run_to_callback(worker, run, &job, input, source->name, error));
    engine_close(worker);
    return fine;
}

static bool run_to_file(const spg_job *job, const struct source *source, struct run lines,
                        spg_error *error) {
    struct outfile *file =
        outfile_create_with(job->output_path, (struct outfile_options){.no_signals = true}, error);
    if (file == NULL)
        return false;
    int level = path_ends_with(job->output_path, ".zst") ? OUTPUT_DEFAULT_LEVEL : OUTPUT_PLAIN;
    lines.output = output_create(outfile_sink(file), level, error);
    bool fine = lines.output != NULL && run_source(*job, source, &lines, error);
    /* The answers before a bad case count, and a failure to deliver them is the earlier fault. */
    fine = (fine || error->status == SPG_BAD_INPUT) && output_finish(lines.output, error) && fine &&
           outfile_commit(file, error);
    output_free(lines.output);
    outfile_close(file);
    return fine;
}

static bool run_problem(const spg_job *job, const struct problem *problem,
                        const struct source *source, spg_error *error) {
    struct answers *answers =
        answers_create(problem, job->jsonl ? ANSWER_JSONL : ANSWER_WORDS, error);
    if (answers == NULL)
        return false;
    struct run lines = answers_run(answers);
    lines.check_level = job->assume_valid ? CHECK_LEVEL_RANGES : CHECK_LEVEL_STRUCTURE;
    lines.progress = (struct progress_callback){job->on_progress, job->context};
    if (job->output_path == NULL && job->find_moves)
        lines.detail = DETAIL_MOVES;
    bool fine = job->output_path != NULL ? run_to_file(job, source, lines, error)
                                         : run_source(*job, source, &lines, error);
    answers_free(answers);
    return fine;
}

static bool run_job(const spg_job *job, const struct source *source, spg_error *error) {
    spg_game room;
    const struct problem_options options = {.game = with_defaults(job->game, &room),
                                            .changes.layout = job->layout};
    struct problem problem;
    bool fine = job->problem != NULL ? problem_parse(job->problem, strlen(job->problem),
                                                     "<problem>", &options, &problem, error)
                                     : problem_open_game(NULL, &options, &problem, error);
    if (fine && job->on_answer != NULL)
        problem.between = "\n"; /* each verdict is an answer of its own */
    fine = fine && run_problem(job, &problem, source, error);
    problem_free(&problem);
    return fine;
}

static spg_status solve(const spg_job *job, struct source source, spg_error *error) {
    spg_error own = {0};
    bool fine = job_is_sound(job, &own) && source_is_sound(job, &source, &own) &&
                run_job(job, &source, &own);
    return conclude(fine, &own, error);
}

spg_status spg_solve_path(const spg_job *job, const char *path, spg_error *error) {
    return solve(job, (struct source){.kind = SOURCE_PATH, .name = path}, error);
}

spg_status spg_solve_descriptor(const spg_job *job, int descriptor, spg_error *error) {
    char name[32];
    (void)snprintf(name, sizeof name, "<descriptor %d>", descriptor);
    struct source source = {.kind = SOURCE_DESCRIPTOR, .name = name, .descriptor = descriptor};
    return solve(job, source, error);
}

spg_status spg_solve_memory(const spg_job *job, const void *data, size_t size, spg_error *error) {
    struct source source = {.kind = SOURCE_MEMORY, .name = "<memory>", .data = data, .size = size};
    return solve(job, source, error);
}
