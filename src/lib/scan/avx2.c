/* The AVX2 kernel. blocks.h has the loop and the idea; scan.c has the plain C twin. */
#include "scan/blocks.h"

#if defined(__x86_64__)
#include <string.h>

#include "base/avx2.h"
#include "base/table.h"

static KERNEL_TARGET inline uint64_t bits_of(__m256i low, __m256i high) {
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

static KERNEL_TARGET inline uint64_t count_of(__m256i found) {
    return (uint64_t)__builtin_popcount((uint32_t)_mm256_movemask_epi8(found));
}

static KERNEL_TARGET inline __m256i find_byte(__m256i bytes, char byte) {
    return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

/* Moves the range to the very top of the signed bytes, where one comparison finds it. */
static KERNEL_TARGET inline __m256i find_range(__m256i bytes, uint8_t first, uint8_t last) {
    __m256i lifted = _mm256_add_epi8(bytes, _mm256_set1_epi8((char)(INT8_MAX - last)));
    return _mm256_cmpgt_epi8(lifted, _mm256_set1_epi8((char)(INT8_MAX - 1 - (last - first))));
}

/* No two blanks share a low nibble, so a blank is a byte that looks itself up. */
static KERNEL_TARGET inline __m256i find_blanks(__m256i bytes) {
    const __m128i blanks =
        _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', '\v', '\f', '\r', 0, 0);
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(blanks), bytes),
                             bytes);
}

/* The second bytes of the tokens that start like 01 or -0. */
static KERNEL_TARGET inline __m256i find_leading_zeros(const char *at) {
    __m256i first = load(at - 1);
    __m256i second = load(at);
    __m256i padded = _mm256_and_si256(find_byte(first, '0'), find_range(second, '0', '9'));
    __m256i negated = _mm256_and_si256(find_byte(first, '-'), find_byte(second, '0'));
    return _mm256_and_si256(find_range(load(at - 2), 0, ' '), _mm256_or_si256(padded, negated));
}

static KERNEL_TARGET inline struct block_classes classify(const char *block, enum scan_mode mode,
                                                          char newline) {
    __m256i low = load(block);
    __m256i high = load(block + 32);
    if (mode == SCAN_BLANKS) {
        __m256i zeros = _mm256_or_si256(find_leading_zeros(block), find_leading_zeros(block + 32));
        return (struct block_classes){
            .tokens = ~bits_of(find_range(low, 0, ' '), find_range(high, 0, ' ')),
            .unusual = (uint32_t)_mm256_movemask_epi8(zeros)};
    }
    const uint8_t first = mode == SCAN_WORDS ? '!' : '0';
    const uint8_t last = mode == SCAN_WORDS ? '~' : '9';
    __m256i low_tokens = find_range(low, first, last);
    __m256i high_tokens = find_range(high, first, last);
    __m256i low_known = _mm256_or_si256(low_tokens, find_blanks(low));
    __m256i high_known = _mm256_or_si256(high_tokens, find_blanks(high));
    struct block_classes classes = {.tokens = bits_of(low_tokens, high_tokens),
                                    .newlines = count_of(find_byte(low, newline)) +
                                                count_of(find_byte(high, newline))};
    if (mode == SCAN_WIDE) {
        classes.minuses = bits_of(find_byte(low, '-'), find_byte(high, '-'));
        low_known = _mm256_or_si256(low_known, find_byte(low, '-'));
        high_known = _mm256_or_si256(high_known, find_byte(high, '-'));
    }
    classes.unusual = ~(uint32_t)_mm256_movemask_epi8(_mm256_and_si256(low_known, high_known));
    return classes;
}

static KERNEL_TARGET inline __m256i non_digits(__m256i lanes) {
    return _mm256_andnot_si256(lanes, _mm256_set1_epi8(DIGIT_BIT));
}

/* The value of each 4 bytes, of which `keep` masks the digits that count. */
static KERNEL_TARGET inline __m256i join_fours(__m256i lanes, __m256i keep) {
    __m256i digits = _mm256_and_si256(_mm256_subs_epu8(lanes, _mm256_set1_epi8('0')), keep);
    __m256i pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
    return _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1));
}

/* ---- Up to 4 digits: at most 4 numbers end in any 8 bytes, and one shuffle gathers them all. ----
 */

/* For each byte of `ends`, that shuffle of the 16 bytes that start 8 before its own. */
#define DROP_LOWEST(mask) ((mask) & ((mask)-1))
#define GATHER_LOWEST(mask) (0x04050607U + 0x01010101U * (unsigned)__builtin_ctz((mask) | 0x100))
#define GATHER(mask)                                                                               \
    {                                                                                              \
        GATHER_LOWEST(mask), GATHER_LOWEST(DROP_LOWEST(mask)),                                     \
            GATHER_LOWEST(DROP_LOWEST(DROP_LOWEST(mask))),                                         \
            GATHER_LOWEST(DROP_LOWEST(DROP_LOWEST(DROP_LOWEST(mask))))                             \
    }
static const _Alignas(16) uint32_t GATHERS[256][4] = {TABLE_256(GATHER)};

/* The numbers of the 8 bytes at `group` and of those 16 further on, one group in each half. */
static KERNEL_TARGET inline __m256i convert_groups(const char *group, uint8_t low, uint8_t high) {
    __m256i gather =
        _mm256_loadu2_m128i((const __m128i_u *)GATHERS[high], (const __m128i_u *)GATHERS[low]);
    __m256i lanes = _mm256_shuffle_epi8(load(group - 8), gather);
    return join_fours(lanes, _mm256_add_epi32(non_digits(lanes), _mm256_set1_epi32(-1)));
}

static KERNEL_TARGET inline uint32_t *store_group(uint32_t *out, __m128i numbers, uint8_t ends) {
    _mm_storeu_si128((__m128i_u *)out, numbers);
    return out + __builtin_popcount(ends);
}

/* Each byte of the stride's `ends` is that of one group. */
static KERNEL_TARGET inline uint32_t *convert_short(const struct stride *stride, uint32_t *out) {
    const uint8_t *ends = (const uint8_t *)stride->ends;
    const char *const end = stride->text + stride->blocks * KERNEL_BLOCK;
    for (const char *half = stride->text; half < end; half += 32, ends += 4) {
        const uint8_t group[4] = {ends[0], ends[1], ends[2], ends[3]};
        __m256i even = convert_groups(half, group[0], group[2]);
        __m256i odd = convert_groups(half + 8, group[1], group[3]);
        out = store_group(out, _mm256_castsi256_si128(even), group[0]);
        out = store_group(out, _mm256_castsi256_si128(odd), group[1]);
        out = store_group(out, _mm256_extracti128_si256(even, 1), group[2]);
        out = store_group(out, _mm256_extracti128_si256(odd, 1), group[3]);
    }
    return out;
}

/* ---- Up to 8 digits: nearly always, at most 2 end in any 8 bytes. Each such group gets two slots,
 * all slots are converted with no step per number, and the empty ones are then squeezed out. ----
 */

struct slots {
    uint8_t ends[STRIDE_BLOCKS][16]; /* where in its group each slot's number ends */
    uint8_t full[STRIDE_BLOCKS * 2]; /* a bit for each slot */
};

/* The position of each byte's lowest set bit; negative if it has none. */
static KERNEL_TARGET inline __m256i lowest_bits(__m256i bytes) {
    const __m256i in_low = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(INT8_MIN, 0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0));
    const __m256i in_high = _mm256_add_epi8(in_low, _mm256_set1_epi8(4));
    const __m256i nibble = _mm256_set1_epi8(0x0f);
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), nibble);
    return _mm256_min_epu8(_mm256_shuffle_epi8(in_low, _mm256_and_si256(bytes, nibble)),
                           _mm256_shuffle_epi8(in_high, high));
}

static KERNEL_TARGET inline __m256i drop_lowest_bits(__m256i bytes) {
    return _mm256_and_si256(bytes, _mm256_add_epi8(bytes, _mm256_set1_epi8(-1)));
}

/* Returns false if some group has a third end. */
static KERNEL_TARGET inline bool fill_slots(const struct stride *stride, struct slots *slots) {
    __m256i thirds = _mm256_setzero_si256();
    for (size_t i = 0; i < STRIDE_BLOCKS; i += 4) {
        __m256i ends = _mm256_permute4x64_epi64(load(&stride->ends[i]), _MM_SHUFFLE(3, 1, 2, 0));
        __m256i rest = drop_lowest_bits(ends);
        thirds = _mm256_or_si256(thirds, drop_lowest_bits(rest));
        __m256i low = _mm256_unpacklo_epi8(lowest_bits(ends), lowest_bits(rest));
        __m256i high = _mm256_unpackhi_epi8(lowest_bits(ends), lowest_bits(rest));
        store(slots->ends + i, low);
        store(slots->ends + i + 2, high);
        uint64_t full = ~bits_of(low, high);
        memcpy(&slots->full[2 * i], &full, sizeof full);
    }
    return _mm256_testz_si256(thirds, thirds);
}

/* The value of each 8 bytes, as two lanes of four digits. */
static KERNEL_TARGET inline __m256i join_halves(__m256i lanes) {
    return join_fours(lanes, _mm256_add_epi64(non_digits(lanes), _mm256_set1_epi64x(-1)));
}

/* The slots of `group` and of the group after next, one in each half. */
static KERNEL_TARGET inline __m256i convert_slots(const char *block, __m256i ends, int64_t group) {
    const int64_t each = 0x0101010101010101;
    const int64_t slot = 2 * group;
    __m256i spread =
        _mm256_shuffle_epi8(ends, _mm256_setr_epi64x(each * slot, each * (slot + 1),
                                                     each * (slot + 4), each * (slot + 5)));
    __m256i gather = _mm256_add_epi8(spread, _mm256_set1_epi64x(0x0001020304050607));
    return join_halves(_mm256_shuffle_epi8(load(block + 8 * group - 8), gather));
}

static KERNEL_TARGET inline uint32_t *convert_sparse(const struct stride *stride,
                                                     const struct slots *slots, uint32_t *out) {
    const char *block = stride->text;
    for (size_t i = 0, blocks = stride->blocks; i < blocks; i++, block += KERNEL_BLOCK) {
        __m256i ends =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i_u *)slots->ends[i]));
#pragma GCC unroll 2
        for (int64_t half = 0; half < 2; half++) {
            __m256i packed = _mm256_packus_epi32(convert_slots(block, ends, 4 * half),
                                                 convert_slots(block, ends, 4 * half + 1));
            __m256i numbers = _mm256_madd_epi16(packed, splat(10000 << 16 | 1));
            unsigned full = slots->full[2 * i + (size_t)half];
            store(out, _mm256_permutevar8x32_epi32(numbers, lanes_in(full)));
            out += __builtin_popcount(full);
        }
    }
    return out;
}

/* ---- Any mixture of those, such as a star's: the numbers are loaded one by one. ---- */

static KERNEL_TARGET inline __m256i reverse_eights(__m256i lanes) {
    const __m128i reverse = _mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8);
    return _mm256_shuffle_epi8(lanes, _mm256_broadcastsi128_si256(reverse));
}

/* The 8 bytes before the next end, in every lane. With no end left, the block's last 8. */
static KERNEL_TARGET inline __m256i load_next(const char *block, uint64_t *ends) {
    int64_t bytes = 0;
    memcpy(&bytes, block + _tzcnt_u64(*ends) - sizeof bytes, sizeof bytes);
    *ends = _blsr_u64(*ends);
    return _mm256_set1_epi64x(bytes);
}

static KERNEL_TARGET inline void convert_mixed(const char *block, uint64_t ends, uint32_t *out) {
    for (; ends != 0; out += 4) {
        __m256i lanes = load_next(block, &ends);
        lanes = _mm256_blend_epi32(lanes, load_next(block, &ends), 0x0c);
        lanes = _mm256_blend_epi32(lanes, load_next(block, &ends), 0x30);
        lanes = _mm256_blend_epi32(lanes, load_next(block, &ends), 0xc0);
        __m256i fours = join_halves(reverse_eights(lanes));
        __m128i packed =
            _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
        _mm_storeu_si128((__m128i_u *)out, _mm_madd_epi16(packed, _mm_set1_epi32(10000 << 16 | 1)));
    }
}

static KERNEL_TARGET inline uint32_t *convert(const struct stride *stride, size_t digits,
                                              uint32_t *out) {
    if (digits <= 4)
        return convert_short(stride, out);
    struct slots slots;
    return fill_slots(stride, &slots) ? convert_sparse(stride, &slots, out)
                                      : convert_each(stride, out, convert_mixed);
}

/* ---- Up to 19 digits, and signs: four numbers a step, in groups of 8 digits. ---- */

#define SIGN_LANES(signs)                                                                          \
    { -((signs)&1), -((signs) >> 1 & 1), -((signs) >> 2 & 1), -((signs) >> 3 & 1) }
static const _Alignas(32) int64_t SIGNS[16][4] = {TABLE_16(SIGN_LANES, 0)};

static KERNEL_TARGET inline __m256i negate(__m256i numbers, uint64_t signs) {
    __m256i negative = load(SIGNS[signs % 16]);
    return _mm256_sub_epi64(_mm256_xor_si256(numbers, negative), negative);
}

/* Two lanes of 16 bytes, with each 8 reversed. */
static KERNEL_TARGET inline __m256i load_two(const char *low, const char *high) {
    return reverse_eights(_mm256_loadu2_m128i((const __m128i_u *)high, (const __m128i_u *)low));
}

/* Joins the next group of each number. The lanes of `goes_on` are -1 where all the groups so far
 * were only digits, and 0 elsewhere, which leaves a mask with no low nibble and so a value of 0. */
static KERNEL_TARGET inline __m256i join_group(__m256i lanes, __m256i *goes_on) {
    __m256i keep = _mm256_add_epi64(non_digits(lanes), *goes_on);
    *goes_on = _mm256_cmpeq_epi64(keep, _mm256_set1_epi64x(-1));
    return join_fours(lanes, keep);
}

/* The next four numbers, without their signs. With no end left, the digits that end the block. */
static KERNEL_TARGET inline __m256i next_magnitudes(const char *block, uint64_t *ends,
                                                    bool over_16_digits) {
    const char *after[4];
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        after[k] = block + _tzcnt_u64(*ends);
        *ends = _blsr_u64(*ends);
    }
    __m256i even = load_two(after[0] - 16, after[2] - 16);
    __m256i odd = load_two(after[1] - 16, after[3] - 16);
    __m256i goes_on = _mm256_set1_epi64x(-1);
    __m256i low = join_group(_mm256_unpackhi_epi64(even, odd), &goes_on);
    __m256i high = join_group(_mm256_unpacklo_epi64(even, odd), &goes_on);
    __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(low, high), splat(10000 << 16 | 1));
    const __m256i zero = _mm256_setzero_si256();
    __m256i sum =
        _mm256_add_epi64(_mm256_unpacklo_epi32(eights, zero),
                         _mm256_mul_epu32(_mm256_unpackhi_epi32(eights, zero), splat(100000000)));
    if (!over_16_digits)
        return sum;
    even = load_two(after[0] - 24, after[2] - 24);
    odd = load_two(after[1] - 24, after[3] - 24);
    __m256i top = join_group(_mm256_unpacklo_epi64(even, odd), &goes_on);
    top = _mm256_mul_epu32(_mm256_mul_epu32(top, splat(TOP_FACTOR_1)), splat(TOP_FACTOR_2));
    return _mm256_add_epi64(sum, top);
}

static KERNEL_TARGET inline bool convert_long(struct block_numbers numbers, struct long_form form,
                                              void *out) {
    __m256i all = _mm256_setzero_si256();
    for (size_t k = 0; k < numbers.most; k += 4, numbers.signs >>= 4) {
        __m256i four = next_magnitudes(numbers.text, &numbers.ends, form.over_16_digits);
        if (form.wide) {
            /* The top bit of this is set for more than 2^63 - 1, or 2^63 if negative. */
            __m256i less = _mm256_add_epi64(four, load(SIGNS[numbers.signs % 16]));
            all = _mm256_or_si256(all, _mm256_and_si256(four, less));
            store((int64_t *)out + k, form.has_signs ? negate(four, numbers.signs) : four);
        } else {
            all = _mm256_or_si256(all, four);
            four = _mm256_permutevar8x32_epi32(four, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
            _mm_storeu_si128((__m128i_u *)((uint32_t *)out + k), _mm256_castsi256_si128(four));
        }
    }
    return long_form_always_fits(form) ||
           _mm256_testz_si256(all, _mm256_set1_epi64x(long_form_excess(form)));
}

static KERNEL_TARGET inline void widen(const uint32_t *numbers, uint64_t signs, int64_t *out) {
#pragma GCC unroll 2
    for (size_t k = 0; k < 8; k += 4) {
        __m128i four = _mm_loadu_si128((const __m128i_u *)(numbers + k));
        store(out + k, negate(_mm256_cvtepu32_epi64(four), signs >> k));
    }
}

static KERNEL_TARGET inline uint64_t extract_bits(uint64_t bits, uint64_t mask) {
    return _pext_u64(bits, mask);
}

/* ---- Words and blanks: a table gives the positions of the set bits in each 8. ---- */

static KERNEL_TARGET inline __m128i positions_in(uint8_t bits) {
    return _mm_loadl_epi64((const __m128i_u *)&SET_BITS[bits]);
}

static KERNEL_TARGET inline void list_bits(uint64_t bits, uint16_t first, uint16_t *out) {
    __m128i firsts = _mm_set1_epi16((short)first);
#pragma GCC unroll 8
    for (size_t k = 0; k < KERNEL_BLOCK; k += 8, bits >>= 8) {
        _mm_storeu_si128((__m128i_u *)out,
                         _mm_add_epi16(_mm_cvtepu8_epi16(positions_in((uint8_t)bits)), firsts));
        firsts = _mm_add_epi16(firsts, _mm_set1_epi16(8));
        out += __builtin_popcount((uint8_t)bits);
    }
}

static KERNEL_TARGET inline uint8_t *store_marks(uint8_t *out, __m128i marks, uint8_t blanks) {
    _mm_storel_epi64((__m128i_u *)out, _mm_shuffle_epi8(marks, positions_in(blanks)));
    return out + __builtin_popcount(blanks);
}

/* The usual event: each blank is a lone space or line feed, so there are at most 32. A bit for each
 * tells which, and becomes a byte. */
static KERNEL_TARGET inline bool mark_lone_blanks(const char *block, uint64_t blanks,
                                                  uint8_t *out) {
    const __m256i low = load(block);
    const __m256i high = load(block + 32);
    const uint64_t spaces = bits_of(find_byte(low, ' '), find_byte(high, ' '));
    const uint64_t feeds = bits_of(find_byte(low, '\n'), find_byte(high, '\n'));
    const uint64_t after_blanks = blanks << 1 | ((uint8_t)block[-1] <= ' ');
    if (UNLIKELY(((spaces | feeds) & ~after_blanks) != blanks))
        return false;
    const int64_t each = 0x0101010101010101;
    const __m256i bytes = _mm256_shuffle_epi8(splat(_pext_u64(feeds, blanks)),
                                              _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
    const __m256i bits = _mm256_and_si256(bytes, _mm256_set1_epi64x((int64_t)0x8040201008040201));
    const __m256i is_space = _mm256_cmpeq_epi8(bits, _mm256_setzero_si256());
    store(out, _mm256_xor_si256(_mm256_and_si256(is_space, _mm256_set1_epi8(' ' ^ '\n')),
                                _mm256_set1_epi8('\n')));
    return true;
}

static KERNEL_TARGET inline void mark_blanks(const char *block, uint64_t blanks, uint8_t *out) {
    if (mark_lone_blanks(block, blanks, out))
        return;
#pragma GCC unroll 2
    for (size_t k = 0; k < KERNEL_BLOCK; k += 32, blanks >>= 32) {
        __m256i flags = _mm256_and_si256(find_range(load(block + k - 1), 0, ' '),
                                         _mm256_set1_epi8((char)BLANK_AFTER_BLANK));
        __m256i marks = _mm256_or_si256(load(block + k), flags);
        __m128i low = _mm256_castsi256_si128(marks);
        __m128i high = _mm256_extracti128_si256(marks, 1);
        out = store_marks(out, low, (uint8_t)blanks);
        out = store_marks(out, _mm_srli_si128(low, 8), (uint8_t)(blanks >> 8));
        out = store_marks(out, high, (uint8_t)(blanks >> 16));
        out = store_marks(out, _mm_srli_si128(high, 8), (uint8_t)(blanks >> 24));
    }
}

KERNEL_TARGET __attribute__((flatten)) void avx2_scan_blocks(struct scan_state *state,
                                                             enum scan_mode mode) {
    scan_blocks(state, mode,
                (struct kernel_steps){classify, convert, convert_long, widen, extract_bits,
                                      list_bits, mark_blanks});
}
#endif
