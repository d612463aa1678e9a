#include "faults/sweep.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#include "faults/snapshot.h"
#include "support/shell.h"

enum { OUT, ERR, WITNESS, CAPTURED }; /* descriptors 1, 2 and 3 */
enum { SIGNAL_BASE = 128 };

struct ending {
    int status;
    struct buffer printed[CAPTURED];
    struct snapshot files;
};

struct sweep {
    const struct scenario *scenario;
    pid_t server; /* see programs/shim.c */
    int orders;
    int captured[CAPTURED];
    struct snapshot before;
    struct ending right;
};

/* ---- One run ---- */

static void start_server(struct sweep *sweep) {
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
    sweep->orders = ends[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO); /* out of the way */
    for (int i = 0; i < CAPTURED; i++) {
        sweep->captured[i] = memfd_create("captured", MFD_CLOEXEC);
        cr_assert_eq(fcntl(sweep->captured[i], F_SETFL, O_APPEND), 0);
        posix_spawn_file_actions_adddup2(&actions, sweep->captured[i], i + 1);
    }
    posix_spawn_file_actions_adddup2(&actions, STDIN_FILENO, CAPTURED + 1);
    posix_spawn_file_actions_addclosefrom_np(&actions, CAPTURED + 2);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    wordexp_t words;
    char path[PATH_MAX];
    cr_assert_eq(wordexp(sweep->scenario->command, &words, WRDE_NOCMD), 0);
    (void)snprintf(path, sizeof path, "%s/%s", SPRAGUE_BUILD, words.we_wordv[0]);
    cr_assert_eq(posix_spawn(&sweep->server, path, &actions, NULL, words.we_wordv, environ), 0);
    wordfree(&words);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
}

static void run(struct sweep *sweep, const char *fault, unsigned number, struct ending *ending) {
    char order[64] = "";
    (void)snprintf(order, sizeof order, "%s %u", fault, number);
    int status = 0;
    cr_assert(write(sweep->orders, order, sizeof order) > 0 &&
              read(sweep->orders, &status, sizeof status) > 0);
    ending->status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_BASE + WTERMSIG(status);
    for (int i = 0; i < CAPTURED; i++) {
        ending->printed[i] = snapshot_read(dup(sweep->captured[i]));
        cr_assert_eq(ftruncate(sweep->captured[i], 0), 0);
    }
    snapshot_take(&ending->files);
    snapshot_restore(&sweep->before, &ending->files);
}

static void ending_free(struct ending *ending) {
    for (int i = 0; i < CAPTURED; i++)
        buffer_free(&ending->printed[i]);
    snapshot_free(&ending->files);
}

/* ---- Its verdict ---- */

static bool is_start_of(const struct buffer *start, const struct buffer *whole) {
    return start->size <= whole->size && memcmp(start->data, whole->data, start->size) == 0;
}

static bool is_as_before(const struct sweep *sweep, const struct snapshot_entry *entry) {
    return snapshot_has(&sweep->before, entry) || strcmp(entry->path, "./victim") == 0;
}

static bool is_finished(const struct sweep *sweep, const struct snapshot_entry *entry) {
    const struct snapshot *right = &sweep->right.files;
    return sweep->scenario->timed
               ? snapshot_find(right, entry->path) != NULL
               : snapshot_has(right, entry) || strcmp(entry->path, "./victim") == 0;
}

static bool all_files(const struct sweep *sweep, const struct snapshot *files, size_t count,
                      bool (*holds)(const struct sweep *, const struct snapshot_entry *)) {
    for (size_t i = 0; i < files->count; i++)
        if (!holds(sweep, &files->entries[i]))
            return false;
    return files->count == count;
}

/* Only a signal without a handler may leave a hidden name or a temporary folder behind. */
static bool each_is_old_or_new(const struct sweep *sweep, const struct snapshot *files,
                               bool killed) {
    for (size_t i = 0; i < sweep->before.count; i++)
        if (snapshot_find(files, sweep->before.entries[i].path) == NULL)
            return false;
    for (const struct snapshot_entry *entry = files->entries; entry < files->entries + files->count;
         entry++)
        if (!is_as_before(sweep, entry) && !is_finished(sweep, entry) &&
            !(killed && strstr(entry->path, "/.sprague-") != NULL) &&
            !(killed && strstr(entry->path, "./sprague-") != NULL))
            return false;
    return true;
}

static bool names_cause(const char *message) {
    static const char *const CAUSES[] = {"memory",
                                         "No space left",
                                         "Input/output error",
                                         "Too many open files",
                                         "cannot start a thread",
                                         "truncated while",
                                         "cannot convert"};
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++)
        if (strstr(message, CAUSES[i]) != NULL)
            return true;
    return false;
}

/* What is wrong with the way a run ended, or NULL. */
static const char *complaint(const struct sweep *sweep, const char *fault,
                             const struct ending *ending) {
    const struct scenario *scenario = sweep->scenario;
    const struct buffer *out = &ending->printed[OUT];
    const struct buffer *right_out = &sweep->right.printed[OUT];
    bool finished = all_files(sweep, &ending->files, sweep->right.files.count, is_finished);
    if (ending->status == scenario->status) {
        if (!scenario->timed && !(out->size == right_out->size && is_start_of(out, right_out)))
            return "it printed something else";
        return finished ? NULL : "it wrote something else";
    }
    const char *signal = strchr(fault, '=');
    if (ending->status !=
        (signal != NULL ? SIGNAL_BASE + strtol(signal + 1, NULL, 10) : SPG_SYSTEM))
        return "that is the wrong status";
    if (signal == NULL && !names_cause(ending->printed[ERR].data))
        return "the message does not name the cause";
    if (scenario->streams && !is_start_of(out, right_out))
        return "it printed wrong answers";
    bool killed = ending->status == SIGNAL_BASE + SIGKILL || (signal != NULL && scenario->library);
    if (scenario->piecemeal || killed)
        return each_is_old_or_new(sweep, &ending->files, killed)
                   ? NULL
                   : "a file is spoiled or left behind";
    return all_files(sweep, &ending->files, sweep->before.count, is_as_before) ||
                   (signal != NULL && finished)
               ? NULL
               : "the files are not as they were";
}

/* ---- All of them ---- */

struct sweep *sweep_start(const struct scenario *scenario) {
    struct sweep *sweep = calloc(1, sizeof *sweep);
    if (sweep == NULL)
        abort();
    sweep->scenario = scenario;
    struct shell_result setup = shell("set -e; mkdir work; cd work\n%s", scenario->setup);
    cr_assert_eq(setup.status, 0, "%s: %s", scenario->name, setup.err);
    cr_assert(chdir("work") == 0);
    cr_assert(setenv("LD_PRELOAD", SPRAGUE_BUILD "/fault-shim.so", 1) == 0 &&
              setenv("TMPDIR", ".", 1) == 0);
    cr_assert(!scenario->no_tmpfile || setenv("FAULT_NO_TMPFILE", "1", 1) == 0);
    cr_assert(!scenario->near_callers || setenv("FAULT_NEAR_CALLERS", "1", 1) == 0);
    (void)signal(SIGINT, SIG_DFL); /* a job in the background inherits it ignored */
    snapshot_take(&sweep->before);
    start_server(sweep);
    run(sweep, "no fault", 0, &sweep->right);
    cr_assert_eq(sweep->right.status, scenario->status, "%s: %s", scenario->name,
                 sweep->right.printed[ERR].data);
    return sweep;
}

void sweep_end(struct sweep *sweep) {
    ending_free(&sweep->right);
    snapshot_free(&sweep->before);
    close(sweep->orders);
    cr_assert_eq(waitpid(sweep->server, NULL, 0), sweep->server);
    free(sweep);
}

struct outcome {
    bool struck;
    bool followed; /* by another call of its kind */
    bool failed;
};

static struct outcome try_fault(struct sweep *sweep, const char *fault, unsigned number) {
    struct ending ending;
    run(sweep, fault, number, &ending);
    const char *wrong = complaint(sweep, fault, &ending);
    cr_expect(wrong == NULL, "%s with FAULT='%s %u' ended with %d, and %s: %s",
              sweep->scenario->name, fault, number, ending.status, wrong, ending.printed[ERR].data);
    const struct outcome outcome = {.struck = ending.printed[WITNESS].size > 0,
                                    .followed = ending.printed[WITNESS].size > 1,
                                    .failed = ending.status != sweep->scenario->status};
    ending_free(&ending);
    return outcome;
}

unsigned sweep_all(struct sweep *sweep, const char *fault, const char *lasting) {
    const char *step = getenv("FAULT_SWEEP_STEP"); /* see test-asan in the Makefile */
    const unsigned stride = step != NULL ? (unsigned)strtoul(step, NULL, 10) : 0;
    for (unsigned number = 1;; number += MAX(stride, 1)) {
        const struct outcome outcome = try_fault(sweep, fault, number);
        if (!outcome.struck)
            return number - 1;
        if (outcome.followed && lasting != NULL)
            (void)try_fault(sweep, lasting, number);
    }
}

unsigned sweep_range(struct sweep *sweep, const char *fault, unsigned first, unsigned last) {
    unsigned failed = 0;
    for (unsigned number = first; number <= last; number++)
        failed += try_fault(sweep, fault, number).failed;
    return failed;
}
