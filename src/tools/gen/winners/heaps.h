/* The heaps or tokens of one verdict, where they stand among the tokens of a finished case. */
#pragma once

#include "format/limits.h"
#include "gen/random.h"

/* An array, or a single value. */
struct heap_run {
    size_t start; /* among the tokens */
    size_t count;
    size_t earlier;       /* how many heaps the runs before it have */
    struct bounds bounds; /* empty if they may not change */
    bool may_grow;        /* it is in no sum */
    bool is_sorted_array;
};

struct heaps {
    int64_t *tokens;
    const struct heap_run *runs;
    size_t run_count;
    size_t count;
    struct random *random;

    /* What some games ask for. */
    const uint8_t *odd_depth; /* for each vertex of the case's tree, from 0; or NULL */
    size_t vertex_count;
    struct bounds takes; /* the game's parameters, if they are one range; otherwise zeroes */
};

/* One heap, and the values that it may get. Other limits may still rule some of them out. */
struct heap {
    int64_t *at;
    struct bounds bounds;
};

struct heap heaps_at(const struct heaps *heaps, size_t index);

/* Gives one heap another value: any, a small one, a near one, or that of another heap. */
void heaps_change_one(struct heaps *heaps);

/* After changes, sorts the arrays that must be sorted. */
void heaps_restore_order(struct heaps *heaps);
