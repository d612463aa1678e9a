/* What the parts of answer_set share. Private to src/tools/sets. */
#pragma once

#include "io/infile.h"
#include "sets/answer_set.h"
#include "sets/copy.h"
#include "sets/pairs.h"

/* What the answer files of one run share. */
struct answer_place {
    const struct answer_request *request;
    struct jury jury; /* the request's, with the rules of the set's package */
    struct set set;
    struct pairs pairs;
    bool *in_shard; /* by member */
    struct arena arena;

    /* For an output: */
    struct set_writer *writer; /* NULL if the answers go beside their tests */
    struct copy_plan *plans;   /* by member */
    bool archive;
    struct set old_archive; /* what the output holds already, unless it is replaced by force */
};

/* ---- answer_file.c: comparing one answer file with the right answers, and writing those ---- */

enum answer_action {
    ACTION_NONE,
    ACTION_WRITE, /* the right answers */
    ACTION_COPY,  /* the set's own file, to the output */
    ACTION_WAIT   /* an empty file beside its test, once some other answer is not empty */
};

struct answer_file {
    const struct pair *pair;
    enum finding_kind kind;
    enum answer_action action;
    bool is_new;          /* there was no file at `path` */
    char *path;           /* in the output, if there is one */
    char *message;        /* about the first difference, or NULL */
    uint64_t case_number; /* where that is */
};

/* Compares, and sets all but `pair`. Beside the tests, it also writes the file. For any thread.
 * `damage` is as for set_open_answer. Call answer_file_free whatever the outcome. */
bool answer_file_decide(struct answer_file *file, const struct answer_place *place,
                        struct test *test, spg_error *damage, spg_error *error);

/* Writes the file beside its test. */
bool answer_file_write(const struct answer_file *file, const struct answer_place *place,
                       const struct spool *answer, spg_error *error);

void answer_file_free(struct answer_file *file);

/* ---- answer_output.c ---- */

/* The result of a test's visit. */
struct answer_result {
    struct test test;
    bool packs_input; /* it goes to the output from `packed`, and is not read again */
    struct packed_text packed;
    bool is_early;          /* it was answered as the set was listed, */
    struct extent early[3]; /* and its input, `packed` and its answer have waited there */
    bool is_empty;
    struct answer_file *files; /* one for each pair of the test */
    size_t count;
};

/* The first comes before the set is opened, and the second once it has its pairs and its shard. */
bool answer_output_open(struct answer_place *place, spg_error *error);
bool answer_output_plan(struct answer_place *place, spg_error *error);

/* Sets `packs_input` and `packed`. For any thread. */
bool answer_output_pack_input(const struct answer_place *place, const struct visit *visit,
                              spg_error *error);

/* Adds a test's texts, or leaves them in `plans` to be copied. */
bool answer_output_add(const struct answer_place *place, const struct visit *visit,
                       spg_error *error);
