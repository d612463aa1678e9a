/* Times entries against each other on one input. */
#pragma once

#include "bench/bench_entry.h"

struct spread {
    double median;
    double mean;
    double deviation; /* the standard deviation of the sample; 0 for a single value */
    double min;
    double max;
};

/* Sorts the values, of which there must be at least one. */
struct spread spread_of(double *values, size_t count);

/* The figures are for the whole input, and set unless it failed. */
struct bench_result {
    struct failure failure;
    double *times;         /* seconds, by run */
    struct spread seconds; /* of those */
    double cpu_seconds;    /* the mean */
    uint64_t peak_memory;
    double ratio; /* of its median to the fastest one */
    double ratio_deviation;
    size_t rank; /* from 1 */
};

struct benchmark {
    struct bench_input *input;
    const struct bench_entry *entries;
    size_t count;
    size_t runs; /* 0 lets benchmark_run choose */

    /* Results: */
    struct bench_result *results; /* by entry */
    size_t failures;
    double shell_seconds; /* to start a shell, which is taken off each run of a solver */
};

/* Checks every entry, warms up, and then runs them in turn. An entry's failure is no error.
 * Call benchmark_free whatever the outcome. */
bool benchmark_run(struct benchmark *benchmark, spg_error *error);

void benchmark_free(struct benchmark *benchmark);
