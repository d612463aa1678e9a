/* An upload: all that one judge needs of a problem, under the names and in the form that it wants.
 *
 * Open it, add the tests, and finish it. What the judge cannot take is SPG_BAD_REQUEST, as early as
 * that is known. Nothing appears at the output before upload_finish succeeds. */
#pragma once

#include <stdio.h>

#include "io/infile.h"
#include "jury/jury.h"
#include "sets/answer_set.h"

/* In the order of the table in upload.c. */
#define UPLOAD_JUDGES "kattis|kattis-2025|domjudge|qduoj|dmoj|hydro|uoj|uoj-original|luogu"

struct upload_request {
    unsigned judge;          /* its place among UPLOAD_JUDGES */
    const struct jury *jury; /* not that of a Kattis package */
    const char *output;      /* a .zip or a folder */
    struct set_writer_options writing;

    /* Every solution is known to get from the jury what it deserves, on the tests that will be
     * added. One is then run again only where the judge may see it otherwise. */
    bool solutions_were_judged;
};

struct upload;

/* All that the request points to must outlive the upload. `worker` is the calling thread's. */
struct upload *upload_open(const struct upload_request *request, struct worker *worker,
                           spg_error *error);

/* Accepts NULL. */
void upload_close(struct upload *upload);

/* How many tests anybody may upload, and how many bytes of generated tests and answers are sure to
 * fit. Each is 0 where the judge has no limit. */
uint64_t upload_most_tests(const struct upload *upload);
uint64_t upload_most_bytes(const struct upload *upload);

/* The input or the answer of a test. Private to uploads/. */
struct test_text {
    struct extent place;    /* in the upload's `texts` */
    struct word_list names; /* under which it is still to be written */
};

/* A test that the jury has validated, answered and put in its subtasks. */
struct upload_test {
    const char *name; /* for messages */
    size_t order;     /* tests are packed by this, and then by name */
    bool is_sample;
    bool may_be_shown; /* as the sample, if there is none */
    subtask_set
        subtasks; /* once it is added, bit 0 stands for the whole of a problem that has none */
    enum answered_by answered_by;

    /* The rest is private to uploads/. */
    struct test_text input;
    struct test_text answer;
    uint32_t input_crc;
    const char *zip;        /* the path of a zip that holds this very input deflated; or NULL */
    struct location in_zip; /* where it is in that zip */
};

/* Closes both streams, and accepts NULL for either as the failure that *error already holds. For
 * one thread at a time. */
bool upload_add(struct upload *upload, struct upload_test test, struct stream *input,
                struct stream *answer, spg_error *error);

/* Adds the samples of the problem file and the tests of a set, as answer_set finds them. If that
 * reports a fault, *withheld is set, and the upload must not be finished. The paths must outlive
 * the upload. */
bool upload_add_set(struct upload *upload, struct answer_request request, bool *withheld,
                    spg_error *error);

/* Judges the solutions as the judge will, and writes the upload. Fails with SPG_BAD_INPUT if one
 * does not get what it deserves. */
bool upload_finish(struct upload *upload, spg_error *error);

/* Says how many tests went where, and what is left to do on the site. */
void upload_report(const struct upload *upload, FILE *to);
