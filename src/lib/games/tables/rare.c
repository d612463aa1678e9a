#include "games/tables/rare.h"

#include <stdlib.h>

/* With more rare heaps than one in so many, trying every split in vector lanes is faster. */
enum { HEAPS_PER_RARE = 16 };

/* The Walsh-Hadamard transform. It turns counts by index into, for each mask, the count of the
 * indices with an even number of its bits less the count of those with an odd number. */
static void transform(int32_t *sums, size_t size) {
    for (size_t bit = 1; bit < size; bit *= 2)
        for (size_t i = 0; i < size; i++)
            if ((i & bit) == 0) {
                int32_t even = sums[i];
                sums[i] = even + sums[i | bit];
                sums[i | bit] = even - sums[i | bit];
            }
}

bool rarity_find(const struct octal_code *code, const uint32_t *counts, size_t bound,
                 struct rarity *rarity, spg_error *error) {
    bool splits[2] = {false, false}; /* whether a split may take an even, or an odd, number */
    for (size_t taken = 0; taken <= OCTAL_MAX_DIGITS; taken++)
        splits[taken % 2] |= (code->digits[taken] & LEAVES_TWO_HEAPS) != 0;
    /* How many more heaps are rare than common. */
    int32_t *excess = allocate_zeroed(2 * bound, sizeof *excess, error);
    if (excess == NULL)
        return false;
    for (size_t i = 0; i < 2 * bound; i++)
        excess[i ^ splits[1]] = (int32_t)counts[i];
    transform(excess, 2 * bound);

    size_t best = 0;
    for (size_t i = 0; i < 2 * bound; i += splits[0] && splits[1] ? 2 : 1)
        best = excess[i] < excess[best] ? i : best;
    int32_t heaps = excess[0];
    if ((heaps + excess[best]) / 2 > heaps / HEAPS_PER_RARE)
        best = 0;
    free(excess);
    *rarity = (struct rarity){
        .mask = (uint16_t)(best / 2), .alternates = best % 2 != 0, .odd_takes = splits[1]};
    return true;
}
