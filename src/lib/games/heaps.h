/* What the games on heaps share. A move is reported as the number of a heap, counted from 1, and
 * then what the move leaves of that heap. */
#pragma once

#include "games/context.h"
#include "games/games.h"
#include "games/tables/table.h"

/* What the definition of every such game starts with. */
#define HEAP_GAME                                                                                  \
    .interface_version = SPG_INTERFACE_VERSION, .shape = SPG_HEAPS, .layout = SPG_LAYOUT_COUNTED,  \
    .win = "First", .lose = "Second"

struct heap_bits {
    uint64_t sum; /* the XOR of the heaps */
    uint64_t any; /* their OR, which none of them exceeds */
};

/* Refuses the case for its first negative heap. */
void heaps_refuse_negative(const spg_case *position);

/* For heaps_bits and heaps_combine_many, where the kernel in use allows AVX2. */
struct heap_bits avx2_combine_heaps(const int64_t *heaps, size_t count);
uint64_t avx2_combine_many(const struct positions *positions, spg_verdict *verdicts);

static inline struct heap_bits heaps_bits(spg_values heaps, const struct kernel *kernel) {
#if defined(__x86_64__)
    if (kernel->avx2)
        return avx2_combine_heaps(heaps.at, heaps.count);
#endif
    (void)kernel;
    struct heap_bits bits = {0};
    for (size_t i = 0; i < heaps.count; i++) {
        bits.sum ^= (uint64_t)heaps.at[i];
        bits.any |= (uint64_t)heaps.at[i];
    }
    return bits;
}

/* The same for a case, which it refuses if a heap is negative. */
static inline struct heap_bits heaps_combine(const spg_case *position) {
    const struct heap_bits bits =
        heaps_bits((spg_values){position->heaps, position->heap_count}, context_kernel(position));
    if (UNLIKELY(bits.any > INT64_MAX))
        heaps_refuse_negative(position);
    return bits;
}

/* Makes the XOR of each position's heaps its Grundy value. Returns the OR of all the heaps. */
uint64_t heaps_combine_many(const struct positions *positions, spg_verdict *verdicts);

/* The same with the values of the heaps. Returns false unless the table already covers them. */
bool heaps_look_up_many(const struct table *table, const struct positions *positions,
                        spg_verdict *verdicts);

/* Finds the largest heap, which is 0 if there are none. If one is negative, it refuses the case and
 * returns false. */
bool heaps_find_largest(const spg_case *position, uint64_t *largest);

/* What the thread that plays the case may use to grow a table. */
struct table_growth heaps_growth(const spg_case *position);

/* The XOR of the values of the heaps, which the view covers. */
static inline uint32_t heaps_value(const spg_case *position, const struct table_view *view) {
    if (position->heap_count == 1) /* as for each of millions of queries */
        return table_value(view, (uint64_t)position->heaps[0]);
    return table_sum(view, position->heaps, position->heap_count, context_kernel(position));
}

/* Whether a part of this value can bring a sum of games to 0. Every smaller value is within one
 * move of it, so it can if the value that is wanted, `value ^ sum`, is smaller. */
static inline bool can_cancel(uint64_t value, uint64_t sum) {
    return (value ^ sum) < value;
}
