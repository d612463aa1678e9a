/* Running a program: the one place that does.
 *
 * The program ends together with every process that it started: when it exits, when it passes a
 * limit, and when this process dies, by Ctrl-C or by any other cause. Many threads may run programs
 * at once, and may share a program and an input. Runs that write files take turns, since those may
 * be the same scratch files. */
#pragma once

#include "io/spool.h"
#include "programs/program.h"
#include "programs/usage.h"

/* How to run a program. Only `program` is needed. */
struct process {
    struct program *program;      /* built */
    const char *const *arguments; /* follow its own; they end with NULL, and no shell reads them */
    struct process_limits limits;
    const char *file_io; /* it reads NAME.in and writes NAME.out, in a folder of its own */
    const char *folder;  /* or else: where it runs, if not in the current folder */

    /* Forks it from a copy that is already loaded, where that is possible. That is several times
     * as fast, and suits a search. Times that are shown, and verdicts that are kept, should come
     * from real starts. */
    bool forked;

    bool joins_streams;  /* its standard output and error both go to the output and `stderr_tail` */
    bool owns_its_files; /* no other run uses the files that it writes, so it need not take turns */
    struct buffer *errors; /* is replaced by the start of its standard error */

    /* Asked several times a second. False ends the program, and the call with SPG_CANCELLED. */
    bool (*still_wanted)(void *context);
    void *context;
};

/* How a shell exits if its command does not. It adds the number of a signal to the last. */
enum { SHELL_CANNOT_EXECUTE = 126, SHELL_NOT_FOUND = 127, SHELL_SIGNAL_BASE = 128 };

/* How checkers, interactors and validators exit. TESTLIB_FAIL, and any status that is not here,
 * means that the program itself or the jury's answer is at fault. */
enum {
    TESTLIB_OK = 0,
    TESTLIB_WRONG = 1,
    TESTLIB_MALFORMED = 2,
    TESTLIB_FAIL = 3,
    TESTLIB_EXTRA_OUTPUT = 4,
    TESTLIB_POINTS = 7,
    TESTLIB_EARLY_END = 8,
    KATTIS_ACCEPT = 42,
    KATTIS_REJECT = 43
};

struct process_result {
    enum process_end end;
    int code;             /* the exit status, or the signal */
    double seconds;       /* on the wall clock */
    double cpu_seconds;   /* user and system, of all its processes */
    uint64_t peak_memory; /* resident bytes, of all its processes */
    uint64_t printed;     /* bytes of output */
    bool wrote_files;
    bool forked;           /* it was no real start */
    char stderr_tail[512]; /* the end of its standard error, as a string with no final newline */
};

/* Runs the program to its end, and replaces *output with what it prints. Its standard input is a
 * regular file of its own that holds *input. Either spool may be NULL. A run that only just passes
 * its limit on CPU time is made up to three times.
 *
 * How the program fared is in *result, and is no error. One that cannot be started is SPG_SYSTEM,
 * with `system_error` ENOENT if it is not installed. */
bool process_run(const struct process *process, const struct spool *input, struct spool *output,
                 struct process_result *result, spg_error *error);

/* A copy of a spool that a program can open by its path. Start with it zeroed, and free `copy`. */
struct shared_file {
    struct spool copy;
    int descriptor;
    char path[48];
};

/* Replaces its text. `text` may be NULL, for an empty file. */
bool process_share(struct shared_file *file, const struct spool *text, spg_error *error);

struct interaction {
    struct process_result solution;
    struct process_result interactor;
    bool interactor_ended_first; /* so it may be why the solution failed */
};

/* Runs the two with the output of each as the input of the other. Neither is idle while it waits to
 * read, or gets SIGPIPE. If both wait to read, the solution ends as PROCESS_DEADLOCKED and the
 * interactor as PROCESS_STOPPED. Once the interactor has ended other than with status 0 or 42, a
 * solution that still runs is PROCESS_STOPPED. As in process_run, there may be three runs. */
bool process_interact(const struct process *solution, const struct process *interactor,
                      struct interaction *result, spg_error *error);

/* The limits of a judge that allows so much CPU time and memory. Either may be 0, for no limit. */
struct process_limits process_judge_limits(double seconds, uint64_t memory);

static inline bool process_succeeded(const struct process_result *result) {
    return result->end == PROCESS_EXITED && result->code == 0;
}

/* Whether it passed a limit on time, by working or by waiting. */
static inline bool process_out_of_time(const struct process_result *result) {
    return result->end == PROCESS_TIMED_OUT || result->end == PROCESS_OVER_CPU_LIMIT ||
           result->end == PROCESS_IDLE || result->end == PROCESS_DEADLOCKED;
}

/* How it ended, such as "exited with status 3". */
struct phrase process_describe(const struct process_result *result);

/* The last line that it wrote to standard error. "" if there is none, or if that is only the
 * shell's name for the signal. */
const char *process_last_line(const struct process_result *result);

/* For a program whose failure is no verdict. Fails with SPG_BAD_REQUEST and a message such as "the
 * checker check.cpp crashed (Aborted): its last line". */
bool process_blame(const struct process *process, const struct process_result *result,
                   spg_error *error);
