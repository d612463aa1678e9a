/* The inner loops of the tables with AVX2. lanes.c has their plain C twins. */
#include "games/tables/lanes.h"

#if defined(__x86_64__)
#include "base/avx2.h"

/* Four words shifted down as one number, with the first word of `next` above them. */
static KERNEL_TARGET inline __m256i shift_down(__m256i words, __m256i next, size_t bits) {
    __m256i above = _mm256_alignr_epi8(_mm256_permute2x128_si256(words, next, 0x21), words, 8);
    return _mm256_or_si256(_mm256_srl_epi64(words, _mm_cvtsi32_si128((int)bits)),
                           _mm256_sll_epi64(above, _mm_cvtsi32_si128(64 - (int)bits)));
}

static KERNEL_TARGET size_t clear_bits(uint64_t left[BLOCK_WORDS], const uint8_t *bitmaps,
                                       size_t base, const struct place_group *groups,
                                       size_t count) {
    __m256i left_low = load(left);
    __m256i left_high = load(left + 4);
    size_t used = 0;
    for (bool any = true; any && used < count; used++) {
        size_t bit = base + groups[used].bit;
        __m256i low = _mm256_setzero_si256();
        __m256i high = low;
        for (size_t i = 0; i < GROUP_SIZE; i++) {
            const uint8_t *from = bitmaps + bit / 8 + groups[used].bytes[i];
            low = _mm256_or_si256(low, load(from));
            high = _mm256_or_si256(high, load(from + 32));
        }
        left_low = _mm256_andnot_si256(shift_down(low, high, bit % 8), left_low);
        left_high = _mm256_andnot_si256(shift_down(high, high, bit % 8), left_high);
        __m256i both = _mm256_or_si256(left_low, left_high);
        any = !_mm256_testz_si256(both, both);
    }
    store(left, left_low);
    store(left + 4, left_high);
    return used;
}

static KERNEL_TARGET size_t find_xor(const uint16_t *a, const uint16_t *b, size_t count,
                                     uint16_t value) {
    const __m256i wanted = _mm256_set1_epi16((short)value);
    for (size_t step = 0; step < count; step += PAIR_STEP) {
        __m256i matches = _mm256_setzero_si256();
        for (size_t i = 0; i < PAIR_STEP; i += 16) {
            __m256i xors = _mm256_xor_si256(load(a + step + i), load(b + step + i));
            matches = _mm256_or_si256(matches, _mm256_cmpeq_epi16(xors, wanted));
        }
        if (!_mm256_testz_si256(matches, matches))
            return step;
    }
    return count;
}

/* The steps of table_value(), in 32 bits, for eight heaps. The first four get the even lanes of
 * *values, and the others the odd ones. Returns false if one is larger than `most`. */
static KERNEL_TARGET ALWAYS_INLINE bool look_up_eight(struct table_view view, uint32_t most,
                                                      const int64_t *heaps, __m256i *values) {
    const __m256i start = splat(view.period.start);
    const __m256i length = splat(view.period.length);
    const __m256i reciprocal = splat(view.reciprocal >> 32);
    const __m256i highest = _mm256_set1_epi64x(most); /* and 0 for the upper half */
    const __m256i even = load(heaps);
    const __m256i odd = load(heaps + 4);
    const __m256i worst = _mm256_max_epu32(_mm256_max_epu32(even, odd), highest);
    if (_mm256_movemask_epi8(_mm256_cmpeq_epi32(worst, highest)) != -1)
        return false;
    __m256i heap = _mm256_or_si256(even, _mm256_slli_epi64(odd, 32));
    __m256i low = _mm256_mul_epu32(_mm256_sub_epi32(even, start), reciprocal);
    __m256i high = _mm256_mul_epu32(_mm256_sub_epi32(odd, start), reciprocal);
    __m256i quotient = _mm256_blend_epi32(_mm256_srli_epi64(low, 32), high, 0xaa);
    __m256i rest =
        _mm256_sub_epi32(_mm256_sub_epi32(heap, start), _mm256_mullo_epi32(quotient, length));
    rest = _mm256_min_epu32(rest, _mm256_sub_epi32(rest, length));
    __m256i index = _mm256_min_epu32(heap, _mm256_add_epi32(start, rest));
    *values = _mm256_i32gather_epi32((const int *)view.values, index, 4);
    return true;
}

KERNEL_TARGET size_t avx2_look_up_small_heaps(const struct table_view *view, const int64_t *heaps,
                                              size_t count, int64_t *values) {
    const struct table_view own = *view;
    const uint32_t most = (uint32_t)MIN(own.covered - 1, UINT32_MAX);
    size_t done = 0;
    for (__m256i eight; done + SUM_STEP <= count && look_up_eight(own, most, heaps + done, &eight);
         done += SUM_STEP) {
        store(values + done, _mm256_blend_epi32(eight, _mm256_setzero_si256(), 0xaa));
        store(values + done + 4, _mm256_srli_epi64(eight, 32));
    }
    return done;
}

KERNEL_TARGET size_t avx2_sum_small_heaps(const struct table_view *view, const int64_t *heaps,
                                          size_t count, uint32_t *sum) {
    const struct table_view own = *view;
    __m256i sums = _mm256_setzero_si256();
    size_t done = 0;
    for (__m256i eight;
         done + SUM_STEP <= count && look_up_eight(own, UINT32_MAX, heaps + done, &eight);
         done += SUM_STEP)
        sums = _mm256_xor_si256(sums, eight);
    uint32_t lanes[SUM_STEP];
    store(lanes, sums);
    for (size_t i = 0; i < SUM_STEP; i++)
        *sum ^= lanes[i];
    return done;
}

const struct lanes AVX2_LANES = {clear_bits, find_xor};
#endif
