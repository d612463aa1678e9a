/* The smallest vertex of a piece stands for it. From any other, v - joined[v] is a step towards
 * that one. A step from the smallest goes nowhere, so a few can be taken without a branch. */
#include "structure/graph/union_find.h"

#include "base/compiler.h"

enum { EARLY_STEPS = 3 };

/* It halves the way as it goes. */
static uint32_t smallest_of_piece(uint32_t *joined, uint32_t v) {
    while (UNLIKELY(joined[v] != 0)) {
        joined[v] += joined[v - joined[v]];
        v -= joined[v];
    }
    return v;
}

uint64_t union_find_add(uint32_t *joined, const uint32_t *rows, size_t count) {
    /* All the ends take their first steps together, so that their cache misses overlap. */
    const size_t length = 2 * MIN(count, UNION_FIND_BLOCK);
    uint32_t ends[2 * UNION_FIND_BLOCK];
    for (size_t i = 0; i < length; i++)
        ends[i] = rows[i] - joined[rows[i]];
    for (unsigned step = 1; step < EARLY_STEPS; step++)
        for (size_t i = 0; i < length; i++)
            ends[i] -= joined[ends[i]];
    uint64_t apart = 0;
    for (size_t i = 0; i + 1 < length; i += 2) {
        joined[rows[i]] = rows[i] - ends[i];
        joined[rows[i + 1]] = rows[i + 1] - ends[i + 1];
        apart |= (uint64_t)(ends[i] != ends[i + 1]) << i / 2;
    }

    uint64_t joins = 0;
    for (; apart != 0; apart &= apart - 1) {
        const size_t edge = (size_t)__builtin_ctzll(apart);
        const uint32_t first = smallest_of_piece(joined, ends[2 * edge]);
        const uint32_t second = smallest_of_piece(joined, ends[2 * edge + 1]);
        joined[MAX(first, second)] = MAX(first, second) - MIN(first, second);
        joins |= (uint64_t)(first != second) << edge;
    }
    return joins;
}
