/* The inner loops of the tables, for each instruction set. Every version returns
 * exactly what the plain one does, so that the work counted does not depend on the machine. */
#pragma once

#include "games/tables/view.h"

enum {
    BLOCK_WORDS = 8,
    /* The heaps that are worked on together, one bit each. From whichever bit of a byte they start,
     * they lie within BLOCK_WORDS words. */
    BLOCK = 64 * BLOCK_WORDS - 8,
    GROUP_SIZE = 16,
    SUM_STEP = 8,
    PAIR_STEP = 128, /* pairs that find_xor() takes together */
};

/* Places in the bitmaps that start at the same bit of their bytes, so one shift serves them all. */
struct place_group {
    uint32_t bytes[GROUP_SIZE];
    uint32_t bit;
};

struct lanes {
    /* Clears in `left` the bits that are set among the BLOCK bits that start `base` bits after each
     * place. The bits of `left` from BLOCK on must be 0. It stops once none is left, and returns
     * how many groups it has used. */
    size_t (*clear_bits)(uint64_t left[BLOCK_WORDS], const uint8_t *bitmaps, size_t base,
                         const struct place_group *groups, size_t count);

    /* Looks for an i with a[i] ^ b[i] == value. Returns the start of the first step that has one,
     * or `count`, which is a multiple of PAIR_STEP. */
    size_t (*find_xor)(const uint16_t *a, const uint16_t *b, size_t count, uint16_t value);
};

/* The fastest that the kernel allows. NULL stands for the scalar kernel. */
const struct lanes *lanes_for(const struct kernel *kernel);

extern const struct lanes AVX2_LANES;
extern const struct lanes AVX512_LANES;

/* Starts on table_sum(), SUM_STEP heaps at a time, while they are below 2^32. Returns how many it
 * has put into *sum. */
size_t avx2_sum_small_heaps(const struct table_view *view, const int64_t *heaps, size_t count,
                            uint32_t *sum);

/* Likewise for table_look_up(), with a view that covers something. */
size_t avx2_look_up_small_heaps(const struct table_view *view, const int64_t *heaps, size_t count,
                                int64_t *values);
