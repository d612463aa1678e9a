#include "bench/benchmark.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNTIMED_ROUNDS = 2, FEWEST_RUNS = 3, USUAL_RUNS = 10, SHELL_RUNS = 25 };
static const double PATIENCE = 30;       /* seconds for the timed runs, when we choose how many */
static const double SHORTEST_RUN = 1e-5; /* what a run still counts for without its shell */

struct rounds {
    struct benchmark *benchmark;
    struct sample *round; /* by entry */
    struct sample shell;
    uint64_t rounds_done;
};

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

struct spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    struct spread spread = {.median = (values[(count - 1) / 2] + values[count / 2]) / 2,
                            .min = values[0],
                            .max = values[count - 1]};
    for (size_t i = 0; i < count; i++)
        spread.mean += values[i] / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += pow(values[i] - spread.mean, 2);
    spread.deviation = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
    return spread;
}

static bool is_running(const struct benchmark *benchmark, size_t index) {
    return !failure_happened(&benchmark->results[index].failure);
}

/* Every entry runs on a piece before any gets the next, so that a slow spell of the machine falls
 * on all alike. Who goes first changes with each round. */
static bool run_round(struct rounds *rounds, spg_error *error) {
    struct benchmark *benchmark = rounds->benchmark;
    struct bench_input *input = benchmark->input;
    memset(rounds->round, 0, benchmark->count * sizeof *rounds->round);
    for (size_t piece = 0; piece < input->piece_count; piece++) {
        for (size_t turn = 0; turn < benchmark->count; turn++) {
            size_t i = (turn + rounds->rounds_done) % benchmark->count;
            if (is_running(benchmark, i) &&
                !bench_entry_run(&benchmark->entries[i], input, piece, &rounds->round[i],
                                 &benchmark->results[i].failure, error))
                return false;
            input->progress.done++;
        }
    }
    rounds->rounds_done++;
    return true;
}

static size_t choose_runs(const struct rounds *rounds) {
    double seconds = 0;
    for (size_t i = 0; i < rounds->benchmark->count; i++)
        seconds += is_running(rounds->benchmark, i) ? rounds->round[i].seconds : 0;
    if (seconds * USUAL_RUNS <= PATIENCE)
        return USUAL_RUNS;
    return MAX((size_t)(PATIENCE / seconds), FEWEST_RUNS);
}

/* The time of an empty command is taken off each run of a solver that needs a shell. */
static bool time_the_shell(struct rounds *rounds, spg_error *error) {
    const struct process nothing = {.program = program_from_option(":", "shell", error)};
    double seconds[SHELL_RUNS];
    double cpu_seconds[SHELL_RUNS];
    bool ok = nothing.program != NULL;
    for (size_t i = 0; ok && i < SHELL_RUNS; i++) {
        struct process_result result = {0};
        ok = process_run(&nothing, NULL, NULL, &result, error);
        seconds[i] = result.seconds;
        cpu_seconds[i] = result.cpu_seconds;
    }
    program_free(nothing.program);
    if (ok) {
        rounds->shell.seconds = spread_of(seconds, SHELL_RUNS).median;
        rounds->shell.cpu_seconds = spread_of(cpu_seconds, SHELL_RUNS).median;
    }
    return ok;
}

static void record_round(const struct rounds *rounds, size_t run) {
    const struct benchmark *benchmark = rounds->benchmark;
    double pieces = (double)benchmark->input->piece_count;
    for (size_t i = 0; i < benchmark->count; i++) {
        const struct program *program = benchmark->entries[i].program;
        double shells = program != NULL && program->uses_shell ? pieces : 0;
        const struct sample *round = &rounds->round[i];
        struct bench_result *result = &benchmark->results[i];
        double cpu_seconds = fmax(round->cpu_seconds - shells * rounds->shell.cpu_seconds, 0);
        result->times[run] =
            fmax(round->seconds - shells * rounds->shell.seconds, pieces * SHORTEST_RUN);
        result->cpu_seconds += cpu_seconds / (double)benchmark->runs;
        result->peak_memory = MAX(result->peak_memory, round->peak_memory);
    }
}

static bool run_timed_rounds(struct rounds *rounds, spg_error *error) {
    struct benchmark *benchmark = rounds->benchmark;
    for (size_t i = 0; i < benchmark->count; i++)
        if ((benchmark->results[i].times = calloc(benchmark->runs, sizeof(double))) == NULL)
            return error_no_memory(error);
    for (size_t run = 0; run < benchmark->runs; run++) {
        if (!run_round(rounds, error))
            return false;
        record_round(rounds, run);
    }
    return true;
}

static bool summarise(struct benchmark *benchmark, spg_error *error) {
    double *sorted = allocate_zeroed(benchmark->runs, sizeof *sorted, error);
    if (sorted == NULL)
        return false;
    for (size_t i = 0; i < benchmark->count; i++) {
        memcpy(sorted, benchmark->results[i].times, benchmark->runs * sizeof *sorted);
        benchmark->results[i].seconds = spread_of(sorted, benchmark->runs);
    }
    free(sorted);
    return true;
}

static void rank(struct benchmark *benchmark, size_t index) {
    struct bench_result *own = &benchmark->results[index];
    const struct spread *fastest = &own->seconds;
    own->rank = 1;
    for (size_t i = 0; i < benchmark->count; i++) {
        const struct spread *other = &benchmark->results[i].seconds;
        if (!is_running(benchmark, i))
            continue;
        own->rank += other->median < own->seconds.median ||
                     (other->median == own->seconds.median && i < index);
        fastest = other->median < fastest->median ? other : fastest;
    }
    own->ratio = own->seconds.median / fastest->median;
    if (own->rank > 1)
        own->ratio_deviation = own->ratio * hypot(own->seconds.deviation / own->seconds.median,
                                                  fastest->deviation / fastest->median);
}

static bool run_all_rounds(struct rounds *rounds, spg_error *error) {
    struct benchmark *benchmark = rounds->benchmark;
    if (!run_round(rounds, error)) /* the check */
        return false;
    if (benchmark->runs == 0)
        benchmark->runs = choose_runs(rounds);
    benchmark->input->progress.total =
        (benchmark->runs + UNTIMED_ROUNDS) * benchmark->count * benchmark->input->piece_count;
    return run_round(rounds, error) && /* the warm-up */
           (!benchmark->input->for_solvers || time_the_shell(rounds, error)) &&
           run_timed_rounds(rounds, error);
}

bool benchmark_run(struct benchmark *benchmark, spg_error *error) {
    if (benchmark->input->cases == 0)
        return error_set(error, SPG_BAD_INPUT, "%s: found no cases, expected something to time",
                         benchmark->input->name);
    struct rounds rounds = {.benchmark = benchmark,
                            .round = calloc(benchmark->count, sizeof *rounds.round)};
    benchmark->results = calloc(benchmark->count, sizeof *benchmark->results);
    bool ok = rounds.round != NULL && benchmark->results != NULL;
    if (!ok)
        error_no_memory(error);
    ok = ok && run_all_rounds(&rounds, error) && summarise(benchmark, error);
    for (size_t i = 0; ok && i < benchmark->count; i++)
        if (is_running(benchmark, i))
            rank(benchmark, i);
        else
            benchmark->failures++;
    benchmark->shell_seconds = rounds.shell.seconds;
    free(rounds.round);
    return ok;
}

void benchmark_free(struct benchmark *benchmark) {
    for (size_t i = 0; benchmark->results != NULL && i < benchmark->count; i++)
        free(benchmark->results[i].times);
    free(benchmark->results);
    benchmark->results = NULL;
}
