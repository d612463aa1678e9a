/* The XOR and the OR of heaps, four at a time. The last dozen are loaded under masks, with no
 * branch on their number, since in tiny cases the end of a loop would mispredict. heaps_bits has
 * the plain C twin. */
#include "games/heaps.h"

#if defined(__x86_64__)

#include "base/avx2.h"

enum { LANES = 4, LAST_HEAPS = 3 * LANES };

/* Returns the XOR, and adds the heaps to the OR in the lanes of *any. */
static KERNEL_TARGET ALWAYS_INLINE uint64_t combine(const int64_t *heaps, size_t count,
                                                    __m256i *any) {
    __m256i sum = _mm256_setzero_si256();
    if (count == 0) /* `heaps` may then be NULL */
        return 0;
    for (; count > LAST_HEAPS; count -= LANES, heaps += LANES) {
        sum = _mm256_xor_si256(sum, load(heaps));
        *any = _mm256_or_si256(*any, load(heaps));
    }
    const __m256i left = _mm256_set1_epi64x((long long)count);
    for (long long at = 0; at < LAST_HEAPS; at += LANES) {
        const __m256i there =
            _mm256_cmpgt_epi64(left, _mm256_setr_epi64x(at, at + 1, at + 2, at + 3));
        const __m256i four = _mm256_maskload_epi64((const long long *)heaps + at, there);
        sum = _mm256_xor_si256(sum, four);
        *any = _mm256_or_si256(*any, four);
    }
    const __m128i two =
        _mm_xor_si128(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_xor_si128(two, _mm_unpackhi_epi64(two, two)));
}

static KERNEL_TARGET uint64_t or_of_lanes(__m256i any) {
    const __m128i two = _mm_or_si128(_mm256_castsi256_si128(any), _mm256_extracti128_si256(any, 1));
    return (uint64_t)(_mm_cvtsi128_si64(two) | _mm_extract_epi64(two, 1));
}

KERNEL_TARGET struct heap_bits avx2_combine_heaps(const int64_t *heaps, size_t count) {
    __m256i any = _mm256_setzero_si256();
    const uint64_t sum = combine(heaps, count, &any);
    return (struct heap_bits){sum, or_of_lanes(any)};
}

KERNEL_TARGET uint64_t avx2_combine_many(const struct positions *positions, spg_verdict *verdicts) {
    const struct heap_lists lists = positions->heaps;
    __m256i any = _mm256_setzero_si256();
    for (size_t i = 0, count = positions->count; i < count; i++) {
        const spg_values heaps = heap_list(lists, i);
        spg_set_grundy(&verdicts[i], combine(heaps.at, heaps.count, &any));
    }
    return or_of_lanes(any);
}

#endif
