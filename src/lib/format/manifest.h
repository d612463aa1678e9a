/* What a problem file lists beside its input: its programs, its own tests and its statement. The
 * library only reads these keys, and opens none of the files. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Bit K stands for subtask K, counted from 1. */
__extension__ typedef unsigned __int128 subtask_set;

static inline subtask_set subtask_bit(unsigned subtask) {
    return (subtask_set)1 << subtask;
}

enum deserves {
    DESERVES_ACCEPTED,
    DESERVES_WRONG,    /* a wrong answer */
    DESERVES_SLOW,     /* to run out of time */
    DESERVES_FAILS,    /* any rejection */
    DESERVES_SUBTASKS, /* to pass exactly those listed */

    /* Only a Kattis package has these. */
    DESERVES_CRASH,
    DESERVES_BRUTE_FORCE, /* to run out of time or crash */
    DESERVES_SOME_POINTS,
    DESERVES_AS_REQUIRED /* by submissions.yaml */
};

struct listed_file {
    const char *name; /* as the problem file has it, for messages */
    const char *path; /* from the working folder; it always has a slash */

    /* For a generator. SEED_MARK may stand anywhere within an argument. */
    const char *line; /* the whole command, as it is written */
    const char **arguments;
    unsigned argument_count;
    bool takes_seed;

    /* For a solution. */
    enum deserves deserves;
    subtask_set subtasks;
};

#define SEED_MARK "{seed}"

struct file_list {
    struct listed_file *files;
    unsigned count;
};

/* How an output is compared with the right answer. Zeroed, it is word by word. */
struct compare_rule {
    bool any_case;
    bool lines;        /* the words must be on the same lines */
    bool exact_blanks; /* Kattis's space_change_sensitive */

    /* A number is right if it is within either of these. */
    bool has_tolerance;
    double absolute;
    double relative;
};

/* Zeroed, it lists nothing. */
struct manifest {
    const char *name;   /* the problem's title, or NULL */
    const char *folder; /* that of the problem file, with a slash at its end */

    struct file_list statement; /* the text first, then any pictures */
    struct file_list samples;   /* files or folders, as are the tests */
    struct file_list tests;
    struct file_list generators;
    struct file_list validators;
    struct file_list checker; /* at most one, as is the interactor */
    struct file_list interactor;
    struct file_list solutions; /* the first is the model, unless it is meant to fail */

    bool has_compare;
    struct compare_rule compare;
};

/* NULL if the list is empty. */
static inline const struct listed_file *file_list_first(struct file_list list) {
    return list.count > 0 ? list.files : NULL;
}
