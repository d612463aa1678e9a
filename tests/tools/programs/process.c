#include "programs/process.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "programs/keeper.h"

static struct buffer output;

static void clean_up(void) {
    buffer_free(&output);
    keepers_end_idle(NULL);
}

TestSuite(programs_process, .fini = clean_up);

static struct program *command(const char *text) {
    spg_error error;
    struct program *program = program_from_option(text, "solver", &error);
    cr_assert(program != NULL && program_build(program, &error), "%s", error.message);
    return program;
}

/* Leaves `output` a string. */
static struct process_result run_on(const struct process *process, const struct spool *input) {
    struct process_result result;
    struct spool printed = {0};
    spg_error error;
    output.size = 0;
    cr_assert(
        process_run(process, input, &printed, &result, &error) &&
            stream_copy(spool_read_all(&printed, &error), NULL, sink_to_buffer(&output), &error) &&
            buffer_printf(&output, &error, "%s", ""),
        "%s", error.message);
    spool_free(&printed);
    return result;
}

static struct process_result run_script(const char *script, struct process process) {
    process.program = command(script);
    struct process_result result = run_on(&process, NULL);
    program_free(process.program);
    return result;
}

static enum process_end end_under(const char *script, struct process_limits limits) {
    return run_script(script, (struct process){.limits = limits}).end;
}

Test(programs_process, arguments_reach_the_program_unread_by_any_shell) {
    static const char *const COMMANDS[] = {"printf '%s|'", "/usr/bin/printf '%s|'"};
    for (size_t i = 0; i < 2 * COUNT_OF(COMMANDS); i++) {
        struct process process = {.program = command(COMMANDS[i / 2]), .forked = i % 2};
        cr_assert_eq(process.program->uses_shell, i / 2 == 0);
        process.arguments = (const char *const[]){"$HOME; *", "", NULL};
        cr_assert_eq(run_on(&process, NULL).forked, process.forked);
        cr_assert_str_eq(output.data, "$HOME; *||");
        process.arguments = (const char *const[]){"a", "b", NULL};
        run_on(&process, NULL);
        cr_assert_str_eq(output.data, "a|b|");
        program_free(process.program);
    }
}

Test(programs_process, a_missing_program_is_an_error) {
    const char *const words[] = {"./no-such-program", NULL};
    struct process_result result;
    spg_error error;
    const struct process process = {.program = program_from_words(words, "tool", &error),
                                    .forked = true};
    cr_assert_not(process_run(&process, NULL, NULL, &result, &error));
    cr_assert_eq(error.system_error, ENOENT);
    program_free(process.program);
}

Test(programs_process, input_and_output_pass_whole_and_no_run_changes_the_input) {
    static char text[3 * MIB];
    memset(text, 'x', sizeof text);
    const struct process process = {
        .program = command("test -f /dev/stdin && tee /dev/stderr; echo spoilt >/dev/stdin")};
    for (size_t size = 3; size <= sizeof text; size *= MIB) {
        struct spool input = {0};
        cr_assert(spool_write(&input, text, size, &(spg_error){0}));
        for (int i = 0; i < 2; i++) {
            run_on(&process, &input);
            cr_assert(output.size == size && memcmp(output.data, text, size) == 0);
        }
        spool_free(&input);
    }
    program_free(process.program);
}

Test(programs_process, the_ending_and_the_end_of_standard_error_are_told) {
    struct process_result result = run_script("seq 1000 >&2; exit 3", (struct process){0});
    cr_assert_str_eq(process_describe(&result).text, "exited with status 3");
    cr_assert_str_eq(process_last_line(&result), "1000");
    result = run_script("kill -SEGV $$", (struct process){0});
    cr_assert_eq(result.end, PROCESS_SIGNALLED);
    cr_assert_str_eq(process_describe(&result).text, "crashed (Segmentation fault)");
}

Test(programs_process, closing_the_output_early_is_not_the_end) {
    struct process_result result =
        run_script("echo hi; exec >&- 2>&-; sleep 0.05; exit 4", (struct process){0});
    cr_assert_eq(result.code, 4);
    cr_assert_str_eq(output.data, "hi\n");
}

Test(programs_process, working_and_waiting_too_long_are_told_apart) {
    const struct process_limits limits = {.cpu = 0.05, .idle = 0.1};
    cr_assert_eq(end_under("trap '' TERM; sleep 1000", (struct process_limits){.wall = 0.05}),
                 PROCESS_TIMED_OUT);
    cr_assert_eq(end_under("sleep 1000", limits), PROCESS_IDLE);
    cr_assert_eq(end_under("setsid -f sh -c 'while :; do :; done'; sleep 1000",
                           (struct process_limits){.cpu = 0.05}),
                 PROCESS_OVER_CPU_LIMIT);
}

Test(programs_process, processes_left_behind_are_ended_wherever_they_went) {
    static const char *const SCRIPTS[] = {
        "sleep 1000 & echo $!", "{ setsid sh -c 'echo $$; exec sleep 1000' & } | head -1",
        "{ timeout 1000 setsid -f sh -c 'sleep 1000 & echo $!; wait' & } | head -1"};
    for (size_t i = 0; i < 2 * COUNT_OF(SCRIPTS); i++) {
        struct process_result result =
            run_script(SCRIPTS[i / 2], (struct process){.forked = i % 2});
        cr_assert(process_succeeded(&result));
        pid_t pid = (pid_t)strtol(output.data, NULL, 10);
        cr_assert(pid > 0 && kill(pid, 0) != 0 && errno == ESRCH);
    }
}

Test(programs_process, memory_counts_all_processes_during_the_run_and_afterwards) {
    const struct process_limits limits = {.memory = 20 * MIB};
    cr_assert_eq(end_under("true", limits), PROCESS_EXITED);
    cr_assert_eq(end_under("dd if=/dev/zero of=/dev/null bs=24M count=1", limits),
                 PROCESS_OUT_OF_MEMORY);
    cr_assert_eq(end_under("for i in 1 2 3; do dd if=/dev/zero bs=8M & done | sleep 1000", limits),
                 PROCESS_OUT_OF_MEMORY);
}

Test(programs_process, endless_output_is_cut_off) {
    cr_assert_eq(end_under("yes", (struct process_limits){.output = MIB}),
                 PROCESS_PRINTED_TOO_MUCH);
    cr_assert_leq(output.size, MIB);
}

static bool not_wanted(void *context) {
    (void)context;
    return false;
}

Test(programs_process, a_run_that_is_no_longer_wanted_is_cancelled) {
    const struct process process = {.program = command("sleep 1000"), .still_wanted = not_wanted};
    struct process_result result;
    spg_error error;
    cr_assert_not(process_run(&process, NULL, NULL, &result, &error));
    cr_assert_eq(error.status, SPG_CANCELLED);
    program_free(process.program);
}

Test(programs_process, peak_memory_is_the_programs_and_not_ours) {
    spg_error error;
    struct buffer ballast = {0};
    cr_assert_not_null(buffer_reserve(&ballast, 64 * MIB, &error));
    memset(ballast.data, 1, 64 * MIB);
    const struct process process = {0};
    cr_assert_lt(run_script("true", process).peak_memory, 16 * MIB);
    uint64_t peak = run_script("dd if=/dev/zero of=/dev/null bs=32M count=1", process).peak_memory;
    cr_assert(peak >= 32 * MIB && peak < 48 * MIB);
    buffer_free(&ballast);
}

/* ---- Interaction ---- */

static struct interaction interact(const char *solution, const char *interactor) {
    const struct process sides[] = {{.program = command(solution)},
                                    {.program = command(interactor)}};
    struct interaction result;
    spg_error error;
    cr_assert(process_interact(&sides[0], &sides[1], &result, &error), "%s", error.message);
    program_free(sides[0].program);
    program_free(sides[1].program);
    return result;
}

Test(programs_process, an_interactor_talks_and_may_close_its_output_first) {
    static const char *const INTERACTORS[][2] = {
        {"read n; echo $((n * 2))", "echo 21; read n; echo unread; exit $n"},
        {"wc -l", "seq 42; exec >&-; read n; exit $n"}};
    for (size_t i = 0; i < COUNT_OF(INTERACTORS); i++) {
        struct interaction result = interact(INTERACTORS[i][0], INTERACTORS[i][1]);
        cr_assert(process_succeeded(&result.solution));
        cr_assert(result.interactor.end == PROCESS_EXITED && result.interactor.code == 42);
    }
}

Test(programs_process, the_side_that_caused_the_other_to_fail_ends_first) {
    struct interaction result = interact("read n; exit 3", "echo no; sleep 0.05; exit 1");
    cr_assert(result.interactor_ended_first && result.interactor.code == 1);
    result = interact("exit 3", "read n || exit 1");
    cr_assert(!result.interactor_ended_first && result.solution.code == 3);
    result = interact("sleep 1000", "exit 1");
    cr_assert(result.interactor_ended_first && result.solution.end == PROCESS_STOPPED);
}

Test(programs_process, two_sides_that_wait_to_read_are_noticed_without_any_limit) {
    struct interaction result = interact("cat | cat", "read n");
    cr_assert_eq(result.solution.end, PROCESS_DEADLOCKED);
    cr_assert_eq(result.interactor.end, PROCESS_STOPPED);
    cr_assert(!result.interactor_ended_first);
}
