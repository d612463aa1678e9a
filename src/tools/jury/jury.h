/* The jury decides whether an input is valid, which subtasks it is in, what its right answer is,
 * and what verdict an output gets. score.h adds the verdicts up.
 *
 * Nothing changes an open jury, so any number of threads may use it at once. A copy of it borrows
 * its programs, and may have other settings. One thread fills in a test; any number may then judge
 * attempts at it.
 *
 * A fault of the input is SPG_BAD_INPUT. A failure of one of the jury's own programs blames nobody
 * else: it is SPG_BAD_REQUEST, and names that program. */
#pragma once

#include <errno.h>

#include "engine/answers.h"
#include "programs/process.h"
#include "sets/cut.h"

/* ---- The jury ---- */

/* What a Kattis package, or a group of it, says about its tests. The lists end with NULL. */
struct test_rules {
    struct compare_rule compare;
    const char **checker_arguments; /* also for an interactor */
    struct validator_arguments {
        const char *name; /* of the validator that gets them, or NULL for all */
        const char **arguments;
    } * validators;
    size_t validator_count;
};

/* What a command asks of the jury. Only the programs that this takes are built. */
enum jury_duty {
    JURY_VALIDATES = 1,    /* the problem's own validators */
    JURY_ANSWERS = 2,      /* the model, where the game gives no answer */
    JURY_CHECKS_MODEL = 4, /* the model too where the game does, and the two must agree */
    JURY_JUDGES = 8,       /* the checker and the interactor */
    JURY_HAS_SOLUTIONS = 16,
    JURY_ALL_DUTIES = 31,
    JURY_SOLVER_ANSWERS = 32 /* the solver is the model, held to the limits of a solution */
};

/* All but `duties` are optional. A command or a source file replaces the problem's key. */
struct jury_options {
    unsigned duties;
    const char *reference; /* the model, which then must always agree with the game */
    const char *checker;
    const char *const *solvers; /* the solutions, each of which deserves to be accepted */
    size_t solver_count;
    const char *file_io;
    double timeout;       /* seconds on the wall clock, in place of the problem's time */
    double usual_seconds; /* for a solution, where there is neither; 0 for no limit */

    /* If the problem is a Kattis package: the rules for a test that has none of its own. */
    const struct test_rules *package_rules;
};

struct solution {
    const char *name;
    struct program *program; /* a package's submission is not ready if it cannot be built */
    enum deserves deserves;
    subtask_set subtasks; /* for DESERVES_SUBTASKS */
    bool is_solver;       /* it comes from an option, and not from the problem */
};

enum model_kind {
    MODEL_LISTED,    /* the first of the problem's solutions */
    MODEL_REFERENCE, /* where it agrees with the game, its own text is the answer */
    MODEL_SOLVER     /* likewise, but its failure is SPG_BAD_INPUT */
};

struct jury {
    const struct problem *problem;
    unsigned duties;
    const struct test_rules *package_rules;
    struct answers *answers; /* the game's, or NULL */
    struct program *model;   /* each of these three may be NULL */
    struct program *checker;
    struct program *interactor;
    const struct program *kattis_program; /* the checker or interactor, if it is a package's */
    struct program **validators;
    size_t validator_count;
    struct solution *solutions;
    size_t solution_count;

    /* The settings. */
    struct compare_rule compare;
    struct process_limits limits; /* of a solution */
    struct process_limits model_limits;
    const char *file_io;
    enum model_kind model_kind;
    bool checks_model; /* the model is run even where the game has answered */
    bool forked;       /* as in struct process */
    bool raw;          /* every byte of every file counts, as on a judging system */
    bool assume_valid; /* trees and triangulations are not checked */
    bool joins_lines;  /* the game's answer to a case is one line, so a difference names its case */
    struct cut pieces; /* the model answers in runs of this size; zeroed, in one run */
    const char *renumber;                /* the label whose number counts on from run to run */
    bool (*still_wanted)(void *context); /* as in struct process */
    void *context;

    struct program **programs; /* all of the above, each once */
    size_t program_count;
};

/* Builds the programs in parallel. `problem` and the texts of the options must outlive the jury.
 * Call jury_close whatever the outcome; it accepts a zeroed jury. */
bool jury_open(struct jury *jury, struct worker *worker, const struct problem *problem,
               const struct jury_options *options, spg_error *error);
void jury_close(struct jury *jury);

static inline bool jury_has_answers(const struct jury *jury) {
    return jury->answers != NULL || jury->model != NULL;
}

/* Fails with SPG_BAD_REQUEST unless it has. */
bool jury_check_has_answers(const struct jury *jury, spg_error *error);

/* Whether anything but an answer file can tell a wrong output from a right one. */
static inline bool jury_can_judge(const struct jury *jury) {
    return jury_has_answers(jury) || jury->checker != NULL || jury->interactor != NULL;
}

/* Fails with SPG_BAD_REQUEST if the game's words allow several right answers to a case, and there
 * is no checker. Comparing outputs would then prove nothing. */
bool jury_check_decidable(const struct jury *jury, spg_error *error);

/* Whether a failure is that one of the jury's own programs hung or printed without end. The work
 * should then end, since each further test could take as long. */
static inline bool jury_program_hung(const spg_error *failure) {
    return failure->status == SPG_BAD_REQUEST && failure->system_error == ETIMEDOUT;
}

/* ---- A test ---- */

enum answered_by { ANSWERED_BY_NOBODY, ANSWERED_BY_GAME, ANSWERED_BY_MODEL, ANSWERED_BY_FILE };
enum model_state { MODEL_NOT_RUN, MODEL_ANSWERED, MODEL_FAILED, MODEL_CONTRADICTS };

/* Zero it and set `name`. Then call jury_read, or write a text in strict form to `input`. */
struct test {
    const char *name;                  /* for messages; its folders may name a subtask */
    const struct test_rules *rules;    /* optional */
    struct progress_callback progress; /* optional, for jury_read */
    bool many_tests;                   /* as in struct run */

    struct spool input;
    spg_layout layout;       /* of `input`; SPG_LAYOUT_DETECT stands for the problem's */
    spg_layout found_layout; /* private */
    bool was_rewritten;      /* `input` is another text than the one that was read */
    uint64_t cases;          /* set by reading, validating or answering */
    subtask_set subtasks;    /* those that it counts in */

    struct spool answer;
    enum answered_by answered_by;
    enum model_state model_state;
    struct process_result model_run;
    uint64_t compared_cases; /* on which the model agreed with the game */
};

/* Leaves it empty and ready for use. */
void test_free(struct test *test);

enum read_flags {
    READ_KEEP = 1,     /* fill in `input` even if none of the jury's own programs needs it */
    READ_VALIDATE = 2, /* as jury_validate, for the subtask of its folder */
    READ_SUBTASKS = 4  /* as jury_find_subtasks */
};

/* Reads a test as it is stored, in any white space, and answers it as jury_answer does. `input` is
 * then in strict form, and in the layout that a solution reads. Closes `stored`, and accepts NULL
 * for it as the failure that *error already holds. */
bool jury_read(const struct jury *jury, struct worker *worker, struct test *test,
               struct stream *stored, unsigned flags, spg_error *error);

/* The format, and the limits of a subtask or, for 0, of the problem. */
bool jury_check_limits(const struct jury *jury, struct worker *worker, struct test *test,
                       unsigned subtask, spg_error *error);

/* The problem's own validators. */
bool jury_ask_validators(const struct jury *jury, const struct test *test, unsigned subtask,
                         spg_error *error);

/* Both of those. */
bool jury_validate(const struct jury *jury, struct worker *worker, struct test *test,
                   unsigned subtask, spg_error *error);

/* The same for a test as it is stored, which must also be in strict form. Closes `stored`. */
bool jury_validate_stored(const struct jury *jury, struct worker *worker, struct test *test,
                          struct stream *stored, unsigned subtask, spg_error *error);

/* The subtask that a folder in `path` names, as in subtask2/, Subtask_02/ or group2/; or 0. Fails
 * if the problem has subtasks, but not that one. */
bool subtask_of_folder(const struct problem *problem, const char *path, unsigned *subtask,
                       spg_error *error);

/* Sets `subtasks` to that of the test's folder, or else to all for which it is valid. Fails if the
 * problem has subtasks and the test is in none. */
bool jury_find_subtasks(const struct jury *jury, struct worker *worker, struct test *test,
                        spg_error *error);

/* Sets the right answer: the game's, or the model's where there is no game or a case is beyond the
 * search of its rules. With neither, it stays ANSWERED_BY_NOBODY. After a failure, `model_state`
 * tells whether the model was at fault, and a whole answer of the game still stands. */
bool jury_answer(const struct jury *jury, struct worker *worker, struct test *test,
                 spg_error *error);

/* Only runs the model on a text, and fails unless it ends well. */
bool jury_run_model(const struct jury *jury, const struct spool *input, struct spool *output,
                    struct process_result *result, spg_error *error);

/* An empty answer may be right, but not all of them. Call this if all were. It fails if the model
 * gave them, unless the problem is interactive. */
bool jury_allow_no_answers(const struct jury *jury, spg_error *error);

/* Takes the text of an answer file, as it is stored, and closes it. If the test has no answer yet,
 * that is it. Otherwise it must be right, or this fails with SPG_BAD_INPUT and the difference. */
bool jury_take_answer_file(const struct jury *jury, struct test *test, struct stream *stored,
                           const char *path, spg_error *error);

/* Fails if the checker refuses the test's own answer. Judging finds that out by itself. */
bool jury_try_checker(const struct jury *jury, const struct test *test, spg_error *error);

/* ---- Verdicts ---- */

enum verdict {
    VERDICT_ACCEPTED,
    VERDICT_WRONG,
    VERDICT_CRASHED,
    VERDICT_TOO_SLOW,
    VERDICT_OUT_OF_MEMORY,
    VERDICT_COUNT
};

/* "accepted", "wrong", "crashed", "too slow" or "out of memory". */
const char *verdict_name(enum verdict verdict);

/* How the `reason` for a difference starts. */
#define WRONG_ANSWER "wrong answer"

struct attempt {
    enum verdict verdict;
    double share;         /* of the test's points, from 0 to 1; only a checker gives a part */
    bool has_score;       /* a Kattis validator has set the points itself, */
    double score;         /* to these */
    bool unchecked;       /* accepted, since nothing could tell whether the output is wrong */
    bool malformed;       /* wrong: too short, too long, or with a word that no answer has */
    bool stopped_short;   /* its answers are right as far as they go */
    uint64_t case_number; /* the first wrong one; 0 if the output does not tell */
    uint64_t line;        /* of the right answer, where the output first differs; or 0 */
    char reason[400];     /* such as "wrong answer: found 'Bob', expected 'Alice'" */
    struct process_result process;
};

/* Sets the verdict and the reason, and takes all the points away. */
void attempt_reject(struct attempt *attempt, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The verdict on a text, which is closed. Accepts NULL for it, as jury_read does. */
bool jury_judge(const struct jury *jury, const struct test *test, struct stream *output,
                struct attempt *attempt, spg_error *error);

/* Runs a solution within the jury's `limits`, with the interactor if there is one, and judges it.
 * *output is replaced by what it printed, or what the interactor wrote. */
bool jury_attempt(const struct jury *jury, const struct test *test, struct program *solution,
                  struct spool *output, struct attempt *attempt, spg_error *error);

/* The CPU time, which judges count; for a run that was ended while it waited, how long it took. */
static inline double attempt_seconds(const struct attempt *attempt) {
    const struct process_result *run = &attempt->process;
    bool waited = process_out_of_time(run) && run->end != PROCESS_OVER_CPU_LIMIT;
    return waited ? run->seconds : run->cpu_seconds;
}
