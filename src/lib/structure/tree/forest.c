/* Trees, many at a time: their memory, and the plain C form of peel.h. */
#include "structure/check.h"
#include "structure/tree/peel.h"

static inline bool relabel(const uint32_t *restrict labels, size_t count, uint32_t n, uint32_t base,
                           uint32_t *restrict to) {
    uint32_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        outside |= labels[i] - 1 >= n;
        to[i] = labels[i] + base;
    }
    return !outside;
}

bool check_relabel(const uint32_t *labels, size_t count, uint32_t n, uint32_t base, uint32_t *to,
                   bool avx2) {
#if defined(__x86_64__)
    if (avx2)
        return relabel_with_avx2(labels, count, n, base, to);
#endif
    (void)avx2;
    return relabel(labels, count, n, base, to);
}

/* Here and in `find_new_leaves`, every vertex's edge is written, and kept by counting it only if
 * the vertex is a leaf. So there is no branch to mispredict. */
static inline struct leaf_count find_leaves(struct nodes nodes, const struct peeling *peeling) {
    const struct peeling own = *peeling;
    struct leaf_count found = {0};
    for (uint32_t v = 1; v <= own.vertices; v++) {
        uint64_t word = node_get(nodes, v);
        uint32_t degree = degree_in(nodes, word);
        found.total_degree += degree;
        if (own.degree != NULL)
            own.degree[v] = degree;
        own.queue[found.leaves] = leaf_edge(nodes, v, word);
        found.leaves += is_leaf(nodes, word);
    }
    return found;
}

static inline size_t find_new_leaves(struct nodes seen, const spg_edge *edges, size_t count,
                                     spg_edge *to) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = node_get(seen, i);
        to[kept] = leaf_edge(seen, edges[i].parent, word);
        kept += is_leaf(seen, word);
    }
    return kept;
}

static __attribute__((flatten)) enum peel_result
peel_narrow(const struct peeling *peeling, void *words, unsigned degree_bits, bool avx2) {
#if defined(__x86_64__)
    if (avx2)
        return peel_with_avx2(peeling, words, degree_bits);
#endif
    (void)avx2;
    return peel_with(peeling, narrow_nodes(words, degree_bits),
                     (struct peel_steps){relabel, find_leaves, find_new_leaves});
}

static __attribute__((flatten)) enum peel_result peel_wide(const struct peeling *peeling,
                                                           void *words) {
    return peel_with(peeling, wide_nodes(words),
                     (struct peel_steps){relabel, find_leaves, find_new_leaves});
}

static void *reserve(struct region *region, const struct peeling *peeling, size_t entry_size) {
    return check_reserve(region, (peeling->vertices + PEEL_SLACK) * entry_size);
}

/* Words are 32 bits when that leaves enough for the degree, since half the memory means far fewer
 * cache misses. If some degree overflows after all, the forest is linked again in 64. */
static enum check_result peel(const struct check_request *request, const struct peeling *peeling) {
    unsigned degree_bits = (unsigned)__builtin_clz((uint32_t)peeling->vertices);
    enum peel_result result = PEEL_OVERFLOWED;
    if (degree_bits >= HUB_FEWEST_DEGREE_BITS) {
        void *words = reserve(&request->memory->nodes, peeling, sizeof(uint32_t));
        if (words == NULL)
            return CHECK_NO_MEMORY;
        result = peel_narrow(peeling, words, degree_bits, request->avx2);
    }
    if (result == PEEL_OVERFLOWED) {
        void *words = reserve(&request->memory->nodes, peeling, sizeof(uint64_t));
        if (words == NULL)
            return CHECK_NO_MEMORY;
        result = peel_wide(peeling, words);
    }
    return result == PEEL_PASSED ? CHECK_PASSED : CHECK_REFUSED;
}

/* The nodes have served, and their memory is still in the cache, so it becomes the values. */
static void hand_over(const struct check_request *request, const struct peeling *peeling) {
    uint32_t *value = request->memory->nodes.data;
    if (peeling->ordered)
        memset(value, 0, (peeling->vertices + 1) * sizeof *value);
    if (request->fold != NULL)
        request->fold(value, peeling->queue, peeling->vertices - peeling->count);
    size_t base = 0;
    for (spg_case *tree = request->cases; tree < request->cases + request->count; tree++) {
        if (peeling->degree != NULL) {
            peeling->degree[base + tree->root] -= ROOT_WEIGHT;
            tree->degree = peeling->degree + base;
        }
        if (peeling->ordered)
            tree->value = value + base;
        base += tree->n;
    }
}

enum check_result check_trees(const struct check_request *request) {
    if (request->team != NULL)
        return check_giant_tree(request);
    struct peeling peeling = {.trees = request->cases,
                              .count = request->count,
                              .ordered = check_gives_values(request),
                              .links_only = request->trusting && !check_gives_values(request)};
    for (size_t i = 0; i < request->count; i++)
        peeling.vertices += request->cases[i].n;
    peeling.queue = reserve(&request->memory->order, &peeling, sizeof(spg_edge));
    if (request->degrees)
        peeling.degree = reserve(&request->memory->by_vertex, &peeling, sizeof(uint32_t));
    if (peeling.queue == NULL || (request->degrees && peeling.degree == NULL))
        return CHECK_NO_MEMORY;

    enum check_result result = peel(request, &peeling);
    if (result != CHECK_PASSED)
        return result;
    hand_over(request, &peeling);
    return request->order ? check_split_order(request, peeling.queue) : CHECK_PASSED;
}

/* Half is for the nodes at their widest, and half for the queue. */
size_t tree_order_room(uint32_t n) {
    return 2 * ((size_t)n + PEEL_SLACK) * sizeof(uint64_t);
}

void tree_find_order(spg_case *tree, void *room, bool avx2) {
    const size_t half = tree_order_room(tree->n) / 2;
    struct check_memory memory = {.nodes = {room, half}, .order = {(char *)room + half, half}};
    (void)check_trees(&(struct check_request){
        .cases = tree, .count = 1, .order = true, .memory = &memory, .avx2 = avx2});
}
