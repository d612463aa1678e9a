#include "games/heaps.h"

#include <inttypes.h>

void heaps_refuse_negative(const spg_case *position) {
    size_t i = 0;
    while (position->heaps[i] >= 0)
        i++;
    spg_refuse(position, "found a heap of %" PRId64 ", expected 0 or more stones",
               position->heaps[i]);
}

uint64_t heaps_combine_many(const spg_case *positions, size_t count, spg_verdict *verdicts) {
#if defined(__x86_64__)
    if (context_kernel(positions)->avx2)
        return avx2_combine_many(positions, count, verdicts);
#endif
    uint64_t any = 0;
    for (size_t i = 0; i < count; i++) {
        const struct heap_bits bits = heaps_bits(&positions[i]);
        spg_set_grundy(&verdicts[i], bits.sum);
        any |= bits.any;
    }
    return any;
}

bool heaps_look_up_many(const struct table *table, const spg_case *positions, size_t count,
                        spg_verdict *verdicts) {
    const struct table_view view = table_view(table);
    size_t i = 0;
    for (const struct table_view own = view; i < count && positions[i].heap_count == 1; i++) {
        const uint64_t heap = (uint64_t)*positions[i].heaps;
        if (heap >= own.covered)
            return false;
        spg_set_grundy(&verdicts[i], table_value(&own, heap));
    }
    for (; i < count; i++) {
        if (heaps_bits(&positions[i]).any >= view.covered)
            return false;
        spg_set_grundy(&verdicts[i], heaps_value(&positions[i], &view));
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
