/* A stride is the text that a kernel takes or leaves as a whole. This file finds where its numbers
 * end, how long they are and which are negative, from bit masks alone. The compiler turns the loops
 * into vector code. */
#pragma once

#include "scan/kernel.h"

enum { STRIDE_BLOCKS = KERNEL_STRIDE / KERNEL_BLOCK };

/* In each mask, bit k stands for byte k of a block. A token may cross the seam between two blocks,
 * so `tokens` and `minuses` start with the mask of the block before the stride. All masks are 0
 * past the last block. */
struct stride {
    const char *text;
    size_t blocks;
    uint64_t tokens[1 + STRIDE_BLOCKS];  /* digits; or, outside numbers, all bytes above ' ' */
    uint64_t minuses[1 + STRIDE_BLOCKS]; /* only in SCAN_WIDE */
    uint64_t any_minus;                  /* the OR of those of its own blocks */
    uint64_t ends[STRIDE_BLOCKS];        /* the bytes that follow a number */
    uint64_t negatives[STRIDE_BLOCKS];   /* those of `ends` that follow a negative number */
};

/* The bytes of block `i` that come right after one of `masks`. */
static ALWAYS_INLINE uint64_t stride_following(const uint64_t *masks, size_t i) {
    return masks[i + 1] << 1 | masks[i] >> 63;
}

/* The mask of the 64 bytes around the start of block `i`. */
static ALWAYS_INLINE uint64_t stride_seam(const uint64_t *masks, size_t i) {
    return masks[i + 1] << 32 | masks[i] >> 32;
}

/* The bits at which five set bits in a row begin. */
static ALWAYS_INLINE uint64_t runs_of_five(uint64_t bits) {
    uint64_t twos = bits & bits >> 1;
    return twos & twos >> 2 & bits >> 4;
}

/* For a stride that has a number of 9 digits or more: 16, 19, or 20 for anything longer. */
static ALWAYS_INLINE size_t stride_measure_long(const struct stride *stride) {
    uint64_t any_17 = 0;
    uint64_t any_20 = 0;
    for (size_t i = 0; i < STRIDE_BLOCKS; i++) {
        const uint64_t views[2] = {stride->tokens[i + 1], stride_seam(stride->tokens, i)};
        for (size_t k = 0; k < 2; k++) {
            uint64_t fives = runs_of_five(views[k]);
            uint64_t nines = fives & fives >> 4;
            uint64_t seventeens = nines & nines >> 8;
            any_17 |= seventeens;
            any_20 |= seventeens & seventeens >> 3;
        }
    }
    return any_17 == 0 ? 16 : any_20 == 0 ? 19 : 20;
}

/* Fills in `ends`. Returns the first of 4, 8, 16 and 19 that no number has more digits than, or
 * else 20. */
static ALWAYS_INLINE size_t stride_find_ends(struct stride *stride) {
    uint64_t any_5 = 0;
    uint64_t any_9 = 0;
    for (size_t i = 0; i < STRIDE_BLOCKS; i++) {
        const uint64_t views[2] = {stride->tokens[i + 1], stride_seam(stride->tokens, i)};
        for (size_t k = 0; k < 2; k++) {
            uint64_t fives = runs_of_five(views[k]);
            any_5 |= fives;
            any_9 |= fives & fives >> 4;
        }
        stride->ends[i] = stride_following(stride->tokens, i) & ~stride->tokens[i + 1];
    }
    if (stride->blocks < STRIDE_BLOCKS)
        stride->ends[stride->blocks] = 0;
    return any_5 == 0 ? 4 : any_9 == 0 ? 8 : stride_measure_long(stride);
}

/* Fills in `negatives`, or returns false if a minus is not the start of a number. Adding a minus to
 * the mask of its token sends a carry along the token, which comes to rest on the byte after it. No
 * token fills a block, so one carry into a block never causes another out of it. */
static ALWAYS_INLINE bool stride_find_negatives(struct stride *stride) {
    const uint64_t *digits = stride->tokens;
    const uint64_t *minuses = stride->minuses;
    uint64_t misplaced = 0;
    for (size_t i = 0; i < STRIDE_BLOCKS; i++) {
        misplaced |= stride_following(digits, i) & minuses[i + 1];
        misplaced |= stride_following(minuses, i) & ~digits[i + 1];
        uint64_t before = digits[i] | minuses[i];
        uint64_t carry = (before & ~(before + minuses[i])) >> 63;
        uint64_t tokens = digits[i + 1] | minuses[i + 1];
        stride->negatives[i] = (tokens + minuses[i + 1] + carry) & ~tokens;
    }
    return misplaced == 0;
}

/* The most ends in any one block. Taking that many steps in every block costs less than the
 * branches that would be mispredicted if each block took only its own. */
static ALWAYS_INLINE size_t stride_most_ends(const struct stride *stride) {
    size_t most = 0;
    for (size_t i = 0; i < stride->blocks; i++)
        most = MAX(most, (size_t)__builtin_popcountll(stride->ends[i]));
    return most;
}
