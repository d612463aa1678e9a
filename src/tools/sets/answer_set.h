/* Makes or checks the answer files of a whole set. */
#pragma once

#include "jury/jury.h"
#include "sets/walk.h"
#include "sets/writer.h"

enum finding_kind {
    FINDING_WRITTEN,
    FINDING_REPLACED,
    FINDING_RIGHT,
    FINDING_WRONG, /* and kept */
    FINDING_MISSING,
    FINDING_STRAY,  /* an answer without a test */
    FINDING_FAILED, /* a bad test, or a file that could not be read or written */
    FINDING_UNREAD, /* a file that looks like a test; its status tells whether that is a fault */
    FINDING_OTHER,  /* any other file that is passed over */
    FINDING_KINDS
};

static inline bool finding_is_good(enum finding_kind kind) {
    return kind <= FINDING_RIGHT;
}

/* What became of one answer. */
struct finding {
    enum finding_kind kind;
    const char *test;     /* NULL for a file that belongs to no test */
    const char *answer;   /* where it is or would be, in the output if there is one */
    uint64_t cases;       /* in the test */
    uint64_t case_number; /* the first that is wrong or bad; 0 for none */
    spg_status status;
    const char *message; /* names its file. NULL for FINDING_WRITTEN and FINDING_RIGHT. */
};

struct answer_request {
    const struct jury *jury;
    char *const *paths;
    size_t path_count;
    struct set_options set; /* its `naming` and `excluded` */
    uint64_t shard;       /* from 0: of every `shard_count` tests in natural order, take this one */
    uint64_t shard_count; /* 0 stands for 1 */

    bool check;         /* write nothing */
    const char *output; /* a folder or an archive; NULL for beside the tests */
    bool with_inputs;   /* which are then held to the limits, and written in strict form */
    /* Also for answers beside their tests. The set is added to `files`, which is optional only with
     * `take`. */
    struct set_writer_options writing;

    /* Optional, in place of writing anything; `output` is then only left out of the set. It gets
     * each test that is valid and whose answer files are right, with its input, its answer and its
     * subtasks. Where the jury has no answers, the test's first answer file is the answer. Called
     * by one thread at a time, in an order that is the same on every run. */
    bool (*take)(void *context, struct worker *worker, const struct member *member,
                 const struct test *test, spg_error *error);
    void *take_context;
    bool takes_unanswered; /* such a test may also have no answer file */

    /* Called by one thread at a time: for the tests in natural order, then for the other files.
     * Without it, the first finding that is a fault ends the work. */
    bool (*report)(void *context, const struct finding *finding, spg_error *error);
    void *context;
    struct progress_callback progress;
};

/* Fails only if the work could not go on, and then `output` is as it was. After a finding whose
 * status is not SPG_OK, an archive is not written if it exists already or would hold the inputs
 * too, and what `take` got is not whole. *withheld then says so. */
bool answer_set(struct worker *worker, const struct answer_request *request, bool *withheld,
                spg_error *error);
