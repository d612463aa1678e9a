/* The AVX2 form of peel.h, for 32-bit words. forest.c has the plain C twin of each step. */
#include "structure/tree/peel.h"

#if defined(__x86_64__)
#include "base/avx2.h"
#include "structure/check.h"

/* The last labels go through this many masked vectors, needed or not. That is all of a tree with up
 * to 21 vertices, so tiny trees take no branch that depends on their size. */
enum { TAIL_VECTORS = RELABEL_SLACK / 8 };

static KERNEL_TARGET inline bool relabel(const uint32_t *labels, size_t count, uint32_t n,
                                         uint32_t base, uint32_t *to) {
    const __m256i highest = splat(n - 1);
    __m256i worst = highest; /* of label - 1 */
    for (; count > 8 * TAIL_VECTORS; count -= 8, labels += 8, to += 8) {
        __m256i lanes = load(labels);
        worst = _mm256_max_epu32(worst, _mm256_sub_epi32(lanes, splat(1)));
        store(to, _mm256_add_epi32(lanes, splat(base)));
    }
    __m256i left = _mm256_sub_epi32(splat(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
#pragma GCC unroll 5
    for (size_t i = 0; i < 8 * TAIL_VECTORS; i += 8) {
        __m256i live = _mm256_cmpgt_epi32(left, splat(i)); /* -1, which also serves as the - 1 */
        __m256i lanes = _mm256_maskload_epi32((const int *)labels + i, live);
        worst = _mm256_max_epu32(worst, _mm256_add_epi32(lanes, live));
        store(to + i, _mm256_add_epi32(lanes, splat(base)));
    }
    return _mm256_movemask_epi8(_mm256_cmpeq_epi32(worst, highest)) == -1;
}

KERNEL_TARGET bool relabel_with_avx2(const uint32_t *labels, size_t count, uint32_t n,
                                     uint32_t base, uint32_t *to) {
    return relabel(labels, count, n, base, to);
}

/* Writes the edges of the leaves among the `live` of eight vertices, and returns their end. */
static KERNEL_TARGET inline spg_edge *keep_leaves(struct nodes nodes, __m256i labels, __m256i words,
                                                  unsigned live, spg_edge *tail) {
    __m256i fields = _mm256_and_si256(words, splat(degree_field(nodes)));
    __m256i found = _mm256_cmpeq_epi32(fields, _mm256_setzero_si256());
    unsigned leaves = (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(found)) & live;
    /* In the order 0 1 4 5 2 3 6 7, which interleaving the halves puts right. */
    __m256i lanes = _mm256_permute4x64_epi64(lanes_in(leaves), _MM_SHUFFLE(3, 1, 2, 0));
    __m256i children = _mm256_permutevar8x32_epi32(labels, lanes);
    __m256i parents =
        _mm256_srlv_epi32(_mm256_permutevar8x32_epi32(words, lanes), splat(nodes.degree_bits));
    store(tail, _mm256_unpacklo_epi32(children, parents));
    store(tail + 4, _mm256_unpackhi_epi32(children, parents));
    return tail + __builtin_popcount(leaves);
}

static KERNEL_TARGET inline size_t find_new_leaves(struct nodes seen, const spg_edge *edges,
                                                   size_t count, spg_edge *to) {
    spg_edge *tail = to;
    for (size_t i = 0; i < count; i += 8) {
        __m256 mixed = _mm256_shuffle_ps(_mm256_loadu_ps((const float *)(edges + i)),
                                         _mm256_loadu_ps((const float *)(edges + i + 4)),
                                         _MM_SHUFFLE(3, 1, 3, 1));
        __m256i parents =
            _mm256_permute4x64_epi64(_mm256_castps_si256(mixed), _MM_SHUFFLE(3, 1, 2, 0));
        __m256i words = load((uint32_t *)seen.words + i);
        tail =
            keep_leaves(seen, parents, words, _bzhi_u32(0xff, (unsigned)MIN(count - i, 8)), tail);
    }
    return (size_t)(tail - to);
}

/* The words past the last vertex are still as they were cleared: degree 0, and no leaf. */
static KERNEL_TARGET inline struct leaf_count find_leaves(struct nodes nodes,
                                                          const struct peeling *peeling) {
    const struct peeling own = *peeling;
    const __m256i field = splat(degree_field(nodes));
    __m256i totals = _mm256_setzero_si256();
    __m256i labels = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    spg_edge *tail = own.queue;
    for (size_t v = 0; v <= own.vertices; v += 8, labels = _mm256_add_epi32(labels, splat(8))) {
        __m256i words = load((uint32_t *)nodes.words + v);
        __m256i degrees = _mm256_and_si256(_mm256_add_epi32(words, splat(1)), field);
        totals = _mm256_add_epi32(totals, degrees);
        if (own.degree != NULL)
            store(own.degree + v, degrees);
        if (own.links_only)
            continue;
        tail = keep_leaves(nodes, labels, words, 0xff, tail);
    }
    uint32_t total[8];
    store(total, totals);
    struct leaf_count found = {.leaves = (size_t)(tail - own.queue)};
    for (size_t i = 0; i < COUNT_OF(total); i++)
        found.total_degree += total[i];
    return found;
}

KERNEL_TARGET __attribute__((flatten)) enum peel_result
peel_with_avx2(const struct peeling *peeling, void *words, unsigned degree_bits) {
    return peel_with(peeling, narrow_nodes(words, degree_bits),
                     (struct peel_steps){relabel, find_leaves, find_new_leaves});
}
#endif
