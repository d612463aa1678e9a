/* One input through the engine: scan, frame, check, evaluate, and emit in input order. */
#pragma once

#include "base/progress.h"
#include "engine/emitted.h"
#include "engine/engine.h"
#include "games/problems.h"
#include "io/output.h"
#include "io/stream.h"

enum check_level {
    CHECK_LEVEL_STRUCTURE, /* every case is a tree or a triangulation; white space is free */
    CHECK_LEVEL_RANGES,    /* --assume-valid */
    CHECK_LEVEL_FORM       /* the structure, and exactly one way to write it */
};

/* How much `emit` needs to know. Each costs more than the one before. */
enum detail {
    DETAIL_CASES,    /* n, root and rows */
    DETAIL_VERDICTS, /* and who wins, with the Grundy value */
    DETAIL_MOVES,    /* and a winning move */
    DETAIL_ORDERS,   /* verdicts but no moves; the order, degree and value of every structure that
                        has them. A case with several structures comes alone. */
    DETAIL_TREES     /* the same, with each case alone and ready for more calls of its game */
};

struct run {
    const struct problem *problem;
    const struct limit_set *limits; /* the problem's or a subtask's, to enforce them; or NULL */

    /* The input may be many tests' worth of cases. The limits on their count and on sums then do
     * not bind, and the tests of a built-in problem of one case may stand end to end. */
    bool many_tests;

    enum check_level check_level;
    enum detail detail;
    bool wants_tokens;    /* for format/record.h and format/write.h; slower on plain trees */
    bool wants_line_ends; /* in the columns, for format_write_columns */
    bool raw;             /* take the bytes as they are: no decompression, no byte-order mark */

    /* Optional. Called in parallel, in no order. What it appends to `text` reaches `output` in
     * input order, up to the first bad case. It may be called for cases after that one. */
    bool (*emit)(void *context, const struct batch *batch, struct buffer *text, spg_error *error);
    /* Optional, instead of an output: gets that text in input order, a chunk at a time. */
    bool (*deliver)(void *context, struct buffer *text, spg_error *error);
    void *emit_context;
    struct output *output; /* may be NULL; the caller finishes it */

    /* Optional. Called by one thread at a time, with bytes of the input as it is stored; `total` is
     * 0 if unknown. Returning false cancels the run. */
    struct progress_callback progress;
    /* Optional. Counts heaps while a table of values grows. Several threads may call it at once,
     * and beside `progress`. */
    struct progress_callback table_progress;
};

struct run_totals {
    spg_layout layout; /* as found; set before the first call of `emit` */
    uint64_t cases;
    uint64_t bytes;        /* of text, after decoding */
    double serial_seconds; /* of taking and framing chunks, which one thread does at a time */
};

/* Runs the input as it is stored (plain, zstd, gzip, UTF-16), and closes it. `name` is for
 * messages. It may be called from a unit of a queue, on that unit's worker. */
bool run_input(struct worker *worker, const struct run *run, struct stream *input, const char *name,
               struct run_totals *totals, spg_error *error);

/* The same, with plain output to `sink`. Accepts NULL for `input`, as the failure in *error. */
bool run_to_sink(struct worker *worker, struct run run, struct stream *input, const char *name,
                 struct sink sink, struct run_totals *totals, spg_error *error);
