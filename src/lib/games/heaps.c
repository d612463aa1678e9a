#include "games/heaps.h"

#include <inttypes.h>

void heaps_refuse_negative(const spg_case *position) {
    size_t i = 0;
    while (position->heaps[i] >= 0)
        i++;
    spg_refuse(position, "found a heap of %" PRId64 ", expected 0 or more stones",
               position->heaps[i]);
}

uint64_t heaps_combine_many(const struct positions *positions, spg_verdict *verdicts) {
    const struct kernel *kernel = context_kernel(positions->cases);
    uint64_t any = 0;
    if (positions->heaps.runs == NULL && positions->heaps.width == 1) {
        const int64_t *heaps = positions->heaps.numbers;
#pragma GCC unroll 4
        for (size_t i = 0, count = positions->count; i < count; i++) {
            any |= (uint64_t)heaps[i];
            spg_set_grundy(&verdicts[i], (uint64_t)heaps[i]);
        }
        return any;
    }
#if defined(__x86_64__)
    if (kernel->avx2)
        return avx2_combine_many(positions, verdicts);
#endif
    for (size_t i = 0; i < positions->count; i++) {
        const struct heap_bits bits = heaps_bits(heap_list(positions->heaps, i), kernel);
        spg_set_grundy(&verdicts[i], bits.sum);
        any |= bits.any;
    }
    return any;
}

/* Short lists are looked up in one loop, together with whatever numbers lie between them. */
bool heaps_look_up_many(const struct table *table, const struct positions *positions,
                        spg_verdict *verdicts) {
    enum { MOST_TOGETHER = 4096 };
    const struct kernel *kernel = context_kernel(positions->cases);
    const struct table_view view = table_view(table);
    const spg_values last = heap_list(positions->heaps, positions->count - 1);
    const int64_t *first = heap_list(positions->heaps, 0).at;
    const size_t count = (size_t)(last.at + last.count - first);
    int64_t values[MOST_TOGETHER];
    if (count <= MOST_TOGETHER && table_look_up(&view, first, count, values, kernel)) {
        struct positions of_values = *positions;
        of_values.heaps.numbers = values;
        of_values.heaps.first = positions->heaps.runs != NULL ? positions->heaps.runs->start : 0;
        heaps_combine_many(&of_values, verdicts);
        return true;
    }
    for (size_t i = 0; i < positions->count; i++) {
        const spg_values heaps = heap_list(positions->heaps, i);
        if (heaps_bits(heaps, kernel).any >= view.covered)
            return false;
        spg_set_grundy(&verdicts[i], table_sum(&view, heaps.at, heaps.count, kernel));
    }
    return true;
}

bool heaps_find_largest(const spg_case *position, uint64_t *largest) {
    uint64_t most = 0;
    for (size_t i = 0; i < position->heap_count; i++)
        most = MAX(most, (uint64_t)position->heaps[i]);
    if (most > INT64_MAX)
        heaps_refuse_negative(position);
    *largest = most;
    return most <= INT64_MAX;
}

struct table_growth heaps_growth(const spg_case *position) {
    return (struct table_growth){.kernel = context_kernel(position),
                                 .worker = context_worker(position),
                                 .progress = context_table_progress(position)};
}
