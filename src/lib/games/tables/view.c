#include "games/tables/view.h"

#include "games/tables/lanes.h"

bool table_look_up(const struct table_view *view, const int64_t *heaps, size_t count,
                   int64_t *values, const struct kernel *kernel) {
    const struct table_view own = *view;
    size_t i = 0;
#if defined(__x86_64__)
    if (kernel->avx2 && own.covered > 0)
        i = avx2_look_up_small_heaps(view, heaps, count, values);
#else
    (void)kernel;
#endif
    for (; i < count && (uint64_t)heaps[i] < own.covered; i++)
        values[i] = table_value(&own, (uint64_t)heaps[i]);
    return i == count;
}

uint32_t table_sum(const struct table_view *view, const int64_t *heaps, size_t count,
                   const struct kernel *kernel) {
    uint32_t sum = 0;
    size_t i = 0;
#if defined(__x86_64__)
    if (count >= SUM_STEP && kernel != NULL && kernel->avx2)
        i = avx2_sum_small_heaps(view, heaps, count, &sum);
#else
    (void)kernel;
#endif
    for (; i < count; i++)
        sum ^= table_value(view, (uint64_t)heaps[i]);
    return sum;
}
