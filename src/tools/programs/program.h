/* A user's program: a shell command, or source code that is built once and kept in the cache.
 * process.h runs it. */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/pool.h"
#include "programs/word_list.h"
#include "report/text.h"

struct program {
    const char *role; /* for messages, such as "solver" or "checker" */
    char *name;       /* the command, or the path of the source, as it was given */
    bool is_source;   /* `name` is a file or a folder */

    /* The caller may set these before building: */
    bool prefers_pypy; /* where that is installed, as Kattis does */
    bool is_plugin;    /* a game's: `command` is then the path of its shared object */

    /* For C or C++: source that comes before its own, and defines __sanitizer_cov_trace_pc. Each
     * branch then calls that. */
    const char *tracer;

    /* Set by building: */
    spg_error failure;    /* why program_build_all could not build it */
    bool unsupported;     /* it failed because its language is unknown, or is not installed here */
    const char *language; /* such as "C++" or "Python 2"; NULL if that is not known */
    struct buffer build_log;  /* after a failure, all that the compiler said; it ends with a NUL */
    struct word_list headers; /* the paths of what it includes, other than the system's headers */
    struct word_list command; /* the words that start it */
    bool uses_shell;

    /* The rest is private. */
    struct word_list arguments;
    struct word_list with_arguments; /* replaces a shell's `command` if more arguments follow */
    atomic_bool cannot_load;
};

/* The value of an option such as --solver: a source file if it is the name of one, and otherwise a
 * shell command. `role` must outlive the program. */
struct program *program_from_option(const char *value, const char *role, spg_error *error);

/* A source file, an executable file, or a folder with the sources of one program or with the
 * scripts `build` and `run`. No shell ever reads the path or the arguments, which end with NULL and
 * may be NULL. */
struct program *program_from_path(const char *path, const char *const *arguments, const char *role,
                                  spg_error *error);

/* A tool of the system, which is ready to run. The first word is looked up in PATH. */
struct program *program_from_words(const char *const *words, const char *role, spg_error *error);

static inline bool program_is_ready(const struct program *program) {
    return program->command.count > 0;
}

/* Makes it ready to run, unless it is. One that is missing or does not compile is SPG_BAD_REQUEST,
 * with its role and the compiler's first error. Threads may build different programs at once. */
bool program_build(struct program *program, spg_error *error);

/* Builds them in parallel. The error is that of the first in the list. */
bool program_build_all(struct worker *worker, struct program *const *programs, size_t count,
                       spg_error *error);

/* The words that start it, if these further arguments follow them. */
const char *const *program_words(const struct program *program, const char *const *arguments);

/* Whether the first word of a command names an executable file, as execvp would find it. */
bool program_find_executable(const char *word, char path[PATH_MAX]);

/* Such as "the checker check.cpp", or "the solver 'sort -n'". */
static inline struct phrase program_title(const struct program *program) {
    const char *quote = program->is_source ? "" : "'";
    return phrase("the %s %s%.200s%s", program->role, quote, program->name, quote);
}

/* Accepts NULL. It must not be running. */
void program_free(struct program *program);
