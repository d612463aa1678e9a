#include "programs/process.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "programs/program_run.h"

enum { MOST_TRIES = 3 };

static const double DEADLOCK_SECONDS = 0.2; /* for which both sides must have waited to read */
static const double VERDICT_SECONDS = 2;    /* for an interactor that is never seen to wait */

/* ---- One program ---- */

bool process_share(struct shared_file *file, const struct spool *text, spg_error *error) {
    spool_clear(&file->copy);
    if (text != NULL &&
        !stream_copy(spool_read_all(text, error), NULL, spool_sink(&file->copy), error))
        return false;
    file->descriptor = spool_rewound_file(&file->copy, error);
    (void)snprintf(file->path, sizeof file->path, "/proc/%d/fd/%d", getpid(), file->descriptor);
    return file->descriptor >= 0;
}

/* Only a copy of the input is safe from a program, which may open it anew for writing. */
static bool run_alone(struct program_run *run, const struct spool *input, spg_error *error) {
    const struct process *process = run->process;
    struct shared_file copy = {0};
    struct spool *output = run->output;
    struct process_result *result = run->result;
    if (process->file_io != NULL) {
        bool with_parents = !process->program->is_source && strstr(process->program->name, "..");
        if (!file_io_open(&run->files, process->file_io, with_parents, input, error))
            return false;
        input = run->output = NULL;
    }
    bool ok = process_share(&copy, input, error) &&
              program_run_start(run, copy.descriptor, !process->owns_its_files, error);
    while (ok && run->keeper != NULL)
        ok = program_run_follow(run, 1, error);
    spool_free(&copy.copy);
    if (!ok || process->file_io == NULL)
        return ok;
    ok = file_io_read_output(&run->files, run->limits.output,
                             output != NULL ? spool_sink(output) : (struct sink){0},
                             &result->printed, error);
    if (result->printed > run->limits.output)
        result->end = PROCESS_PRINTED_TOO_MUCH;
    return ok;
}

bool process_run(const struct process *process, const struct spool *input, struct spool *output,
                 struct process_result *result, spg_error *error) {
    const struct spool nothing = {0};
    input = input != NULL ? input : &nothing;
    bool ok = true;
    for (int tries = 0, again = true; ok && again && tries < MOST_TRIES; tries++) {
        struct program_run run;
        ok = program_run_open(&run, process, input->size, output, result, error) &&
             run_alone(&run, input, error);
        again = program_run_is_near_limit(&run);
        program_run_close(&run);
    }
    return ok;
}

/* ---- Two that talk to each other ---- */

enum { SOLUTION, INTERACTOR, SIDE_COUNT };

/* One of them may have closed its output, which the other sees only once we close it too. So they
 * are first given time to notice. */
static void check_for_deadlock(struct program_run sides[SIDE_COUNT], double *patience) {
    double waited = MIN(sides[SOLUTION].waiting_seconds, sides[INTERACTOR].waiting_seconds);
    if (waited < *patience)
        return;
    if (sides[SOLUTION].pipes[OUTPUT][WRITE_END] == 0) {
        program_run_stop(&sides[SOLUTION], PROCESS_DEADLOCKED);
        program_run_stop(&sides[INTERACTOR], PROCESS_STOPPED);
    }
    for (int side = 0; side < SIDE_COUNT; side++)
        program_run_release_output(&sides[side]);
    *patience = waited + DEADLOCK_SECONDS;
}

/* A solution may crash on the interactor's last words, before that has had the time to exit. So the
 * interactor counts as the first to end unless it wants to read more. */
static bool await_own_verdict(struct program_run sides[SIDE_COUNT], spg_error *error) {
    const struct process_result *solution = sides[SOLUTION].result;
    if (sides[SOLUTION].keeper != NULL || process_succeeded(solution) ||
        solution->end > PROCESS_SIGNALLED)
        return true;
    sides[INTERACTOR].output_is_taken = false;
    sides[INTERACTOR].waiting_seconds = 0;
    for (double until = clock_seconds() + VERDICT_SECONDS; sides[INTERACTOR].keeper != NULL &&
                                                           sides[INTERACTOR].waiting_seconds == 0 &&
                                                           clock_seconds() < until;)
        if (!program_run_follow(sides, SIDE_COUNT, error))
            return false;
    return true;
}

/* A side comes to the end of its input only after we know that the other has ended, so the order in
 * which we learn of their ends is that of cause and effect. */
static bool converse(struct program_run sides[SIDE_COUNT], struct interaction *result,
                     spg_error *error) {
    for (int side = 0; side < SIDE_COUNT; side++) {
        struct program_run *run = &sides[side];
        run->output_is_taken = true;
        /* If both took turns, each could wait for the other's. */
        if (!program_run_start(run, sides[!side].pipes[OUTPUT][READ_END],
                               side == SOLUTION && !run->process->owns_its_files, error))
            return false;
    }
    for (double patience = DEADLOCK_SECONDS; sides[SOLUTION].keeper && sides[INTERACTOR].keeper;) {
        if (!program_run_follow(sides, SIDE_COUNT, error))
            return false;
        check_for_deadlock(sides, &patience);
    }
    if (!await_own_verdict(sides, error))
        return false;
    const struct process_result *verdict = &result->interactor;
    int first = sides[INTERACTOR].keeper == NULL ? INTERACTOR : SOLUTION;
    if (first == INTERACTOR && !process_succeeded(verdict) &&
        !(verdict->end == PROCESS_EXITED && verdict->code == KATTIS_ACCEPT) &&
        sides[SOLUTION].keeper != NULL)
        program_run_stop(&sides[SOLUTION], PROCESS_STOPPED);
    else
        program_run_release_output(&sides[first]);
    sides[!first].output_is_taken = false;
    while (sides[!first].keeper != NULL)
        if (!program_run_follow(sides, SIDE_COUNT, error))
            return false;
    bool deadlocked = result->solution.end == PROCESS_DEADLOCKED;
    result->interactor.end = deadlocked ? PROCESS_STOPPED : result->interactor.end;
    result->interactor_ended_first = first == INTERACTOR && !deadlocked;
    return true;
}

bool process_interact(const struct process *solution, const struct process *interactor,
                      struct interaction *result, spg_error *error) {
    bool ok = true;
    for (int tries = 0, again = true; ok && again && tries < MOST_TRIES; tries++) {
        struct program_run sides[SIDE_COUNT] = {0};
        ok =
            program_run_open(&sides[SOLUTION], solution, 0, NULL, &result->solution, error) &&
            program_run_open(&sides[INTERACTOR], interactor, 0, NULL, &result->interactor, error) &&
            converse(sides, result, error);
        again = ok && program_run_is_near_limit(&sides[SOLUTION]);
        program_run_close(&sides[SOLUTION]);
        program_run_close(&sides[INTERACTOR]);
    }
    return ok;
}

/* ---- Limits and endings in words ---- */

struct process_limits process_judge_limits(double seconds, uint64_t memory) {
    return (struct process_limits){
        .cpu = seconds, .idle = seconds > 0 ? 2 * seconds + 1 : 0, .memory = memory};
}

struct phrase process_describe(const struct process_result *result) {
    int signal = result->end == PROCESS_SIGNALLED ? result->code : result->code - SHELL_SIGNAL_BASE;
    if (result->end == PROCESS_TIMED_OUT)
        return phrase("timed out after %.1f s", result->seconds);
    if (result->end == PROCESS_OVER_CPU_LIMIT)
        return phrase("took too long, with %.3f s of CPU time", result->cpu_seconds);
    if (result->end == PROCESS_IDLE)
        return phrase("was idle, with %.3f s of CPU time in %.1f s", result->cpu_seconds,
                      result->seconds);
    if (result->end == PROCESS_OUT_OF_MEMORY)
        return phrase("ran out of memory at %.0f MiB", (double)result->peak_memory / MIB);
    if (result->end == PROCESS_PRINTED_TOO_MUCH)
        return phrase("printed too much");
    if (result->end == PROCESS_DEADLOCKED)
        return phrase("waited to read while the interactor did too; each must flush its output "
                      "before it reads");
    if (result->end == PROCESS_STOPPED)
        return phrase("was stopped");
    if (signal > 0 && signal < SIGRTMIN)
        return phrase("crashed (%s)", strsignal(signal));
    return phrase("exited with status %d", result->code);
}

const char *process_last_line(const struct process_result *result) {
    const char *newline = strrchr(result->stderr_tail, '\n');
    const char *line = newline != NULL ? newline + 1 : result->stderr_tail;
    bool names_signal =
        result->code > SHELL_SIGNAL_BASE && strstr(process_describe(result).text, line) != NULL;
    return names_signal ? "" : line;
}

bool process_blame(const struct process *process, const struct process_result *result,
                   spg_error *error) {
    const char *said = process_last_line(result);
    return error_set(error, SPG_BAD_REQUEST, "%s %s%s%s", program_title(process->program).text,
                     process_describe(result).text, said[0] != '\0' ? ": " : "", said);
}
