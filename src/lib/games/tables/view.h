/* Reading a table of Grundy values, without a lock. */
#pragma once

#include "games/tables/period.h"
#include "scan/kernel.h"

/* The values of the heaps below `covered`. It stays valid until the table is freed. */
struct table_view {
    const uint32_t *values;
    uint64_t covered;
    struct period period; /* all 0 if there is none yet */
    uint64_t reciprocal;  /* UINT64_MAX / period.length, or 0 */
};

/* The value of a heap that the view covers. A multiplication stands in for the division by the
 * period: its quotient is right, or too small by one. */
static inline uint32_t table_value(const struct table_view *view, uint64_t heap) {
    __extension__ typedef unsigned __int128 product;
    uint64_t past = heap - view->period.start;
    uint64_t quotient = (uint64_t)((product)past * view->reciprocal >> 64);
    uint64_t rest = past - quotient * view->period.length;
    rest = MIN(rest, rest - view->period.length);
    return view->values[MIN(heap, view->period.start + rest)];
}

/* Writes the value of each heap. Returns false if the view does not cover one of them. */
bool table_look_up(const struct table_view *view, const int64_t *heaps, size_t count,
                   int64_t *values, const struct kernel *kernel);

/* The XOR of the values of heaps that the view covers. `kernel` may be NULL. */
uint32_t table_sum(const struct table_view *view, const int64_t *heaps, size_t count,
                   const struct kernel *kernel);
