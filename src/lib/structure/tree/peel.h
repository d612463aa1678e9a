/* Links trees into the nodes of nodes.h, and peels them.
 *
 * Small trees are peeled together, as one forest: one long loop instead of many short ones whose
 * ends mispredict, and many independent steps for the CPU to overlap.
 *
 * All of this is inlined into its users, which fix the width of a word and supply the steps that
 * vector instructions can do: forest.c in plain C, and forest_avx2.c. */
#pragma once

#include <string.h>

#include "structure/tree/chains.h"
#include "structure/tree/hubs.h"

enum {
    PEEL_STAGE = 512,       /* edge ends that are relabelled, then linked, at a time */
    PEEL_ROUND = 256,       /* leaves that are subtracted, then searched for new ones, at a time */
    PEEL_AT_ONCE = 4,       /* edges that are loaded together */
    PEEL_AHEAD = 24,        /* leaves between a prefetch and its use */
    PEEL_SPARES = 32,       /* nodes that share the updates of a hub */
    PEEL_BUSY_DEGREE = 200, /* from which that is worth while */
    PEEL_SLACK = 48,        /* entries past the end of any array that a step may touch */
};

_Static_assert(PEEL_ROUND <= 1 << (HUB_FEWEST_DEGREE_BITS - 2), "a round is within a hub's step");

struct peeling {
    const spg_case *trees;
    size_t count;
    size_t vertices;
    uint32_t *degree; /* to fill in, with ROOT_WEIGHT; or NULL */
    spg_edge *queue;  /* ends as the order, if that is wanted */
    bool ordered;
    bool links_only; /* stop once the degrees are known */
};

enum peel_result { PEEL_PASSED, PEEL_REFUSED, PEEL_OVERFLOWED };

struct leaf_count {
    size_t leaves;
    uint32_t total_degree; /* too small if a degree overflowed its field */
};

struct peel_steps {
    /* Copies `count` labels, raised by `base`. Returns whether all were from 1 to n. */
    bool (*relabel)(const uint32_t *labels, size_t count, uint32_t n, uint32_t base, uint32_t *to);

    /* Puts each leaf's edge in the queue, and fills in the degrees. */
    struct leaf_count (*find_leaves)(struct nodes nodes, const struct peeling *peeling);

    /* `seen` holds each edge's parent as it was just after that edge came off. Writes the edges of
     * those that were then leaves, and returns how many. */
    size_t (*find_new_leaves)(struct nodes seen, const spg_edge *edges, size_t count, spg_edge *to);
};

enum peel_result peel_with_avx2(const struct peeling *peeling, void *words, unsigned degree_bits);
bool relabel_with_avx2(const uint32_t *labels, size_t count, uint32_t n, uint32_t base,
                       uint32_t *to);

/* The labels of a few edges are loaded before any node is changed. Many virtual machines let no
 * load pass a store whose address is not yet known, so otherwise each edge would wait for the last.
 */
static ALWAYS_INLINE void link_few(struct nodes nodes, const uint32_t *ends, size_t count) {
    uint32_t own[2 * PEEL_AT_ONCE];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        own[i] = ends[i];
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        node_add(nodes, own[i], neighbour_word(nodes, own[i ^ 1]));
}

static ALWAYS_INLINE void link_edges(struct nodes nodes, const uint32_t *ends, size_t count) {
    size_t done = 0;
    for (; done + 2 * PEEL_AT_ONCE <= count; done += 2 * PEEL_AT_ONCE)
        link_few(nodes, ends + done, 2 * PEEL_AT_ONCE);
    for (; done + 1 < count; done += 2)
        link_few(nodes, ends + done, 2);
}

/* Updates of one node must wait for each other. So those of `hub` are dealt out among the spare
 * nodes past the last vertex, which are then added to it and cleared again. */
static ALWAYS_INLINE void link_edges_of_hub(struct nodes nodes, const uint32_t *ends, size_t count,
                                            uint32_t hub, uint32_t first_spare) {
    uint32_t targets[2 * PEEL_STAGE];
    for (uint32_t i = 0; i < count; i++)
        targets[i] = ends[i] == hub ? first_spare + i % PEEL_SPARES : ends[i];
#pragma GCC unroll 4
    for (size_t i = 0; i + 1 < count; i += 2) {
        node_add(nodes, targets[i], neighbour_word(nodes, ends[i + 1]));
        node_add(nodes, targets[i + 1], neighbour_word(nodes, ends[i]));
    }
    uint64_t sum = 0;
    for (size_t i = 0; i < PEEL_SPARES; i++)
        sum += node_get(nodes, first_spare + i) + 1;
    memset(node_address(nodes, first_spare), CLEARED_BYTE, PEEL_SPARES * word_size(nodes));
    node_add(nodes, hub, sum);
}

/* Links a full stage. A vertex that has a large share of the ends will soon be in some stage's
 * first edge, so only that is looked at. */
static ALWAYS_INLINE void link_stage(struct nodes nodes, const uint32_t *ends, size_t count,
                                     size_t vertices, struct hubs *hubs) {
    for (size_t i = 0; i < 2; i++)
        if (degree_of(nodes, ends[i]) > MAX(degree_of(nodes, hubs->busiest), PEEL_BUSY_DEGREE))
            hubs->busiest = ends[i];
    if (hubs->busiest != 0)
        link_edges_of_hub(nodes, ends, count, hubs->busiest, (uint32_t)vertices + 1);
    else
        link_edges(nodes, ends, count);
    if (!nodes.wide && vertices + ROOT_WEIGHT > degree_field(nodes))
        hubs_set_aside(hubs, nodes, ends, count);
}

/* Returns false if a label is out of range. */
static ALWAYS_INLINE bool link_trees(struct nodes nodes, const struct peeling *peeling,
                                     struct hubs *hubs, struct peel_steps steps) {
    uint32_t staged[2 * PEEL_STAGE + PEEL_SLACK];
    size_t held = 0;
    uint32_t base = 0;
    for (const spg_case *tree = peeling->trees; tree < peeling->trees + peeling->count; tree++) {
        const uint32_t n = tree->n;
        if (UNLIKELY(tree->root - 1 >= n))
            return false;
        node_add(nodes, base + tree->root, ROOT_WEIGHT);
        for (size_t done = 0, ends = 2 * ((size_t)n - 1); done < ends; done += PEEL_STAGE) {
            size_t count = MIN(ends - done, PEEL_STAGE);
            if (UNLIKELY(!steps.relabel(tree->rows + done, count, n, base, staged + held)))
                return false;
            held += count;
            if (held >= PEEL_STAGE) {
                link_stage(nodes, staged, held, peeling->vertices, hubs);
                held = 0;
            }
        }
        base += n;
    }
    link_edges(nodes, staged, held);
    return true;
}

/* The part of the queue that is still to be peeled. */
struct frontier {
    spg_edge *head;
    spg_edge *tail;
};

/* If all the edges have one parent, as in a star, takes them off in one subtraction and returns
 * true. One by one, each subtraction would wait for the one before. */
static ALWAYS_INLINE bool take_off_siblings(struct nodes nodes, const spg_edge *edges,
                                            size_t count) {
    const uint32_t parent = edges[0].parent;
    if (edges[count / 2].parent != parent || edges[count - 1].parent != parent)
        return false;
    uint32_t children = 0;
    uint32_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        children += edges[i].child;
        differences |= edges[i].parent ^ parent;
    }
    if (differences == 0)
        node_add(nodes, parent, -(((uint64_t)children << nodes.degree_bits) + count));
    return differences == 0;
}

/* Takes off `count` edges from `first` on, with the loads first as in link_few. */
static ALWAYS_INLINE void take_off_few(struct nodes nodes, struct nodes seen, const spg_edge *edges,
                                       size_t first, size_t count) {
    spg_edge own[PEEL_AT_ONCE];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        own[i].child = edges[first + i].child;
        own[i].parent = edges[first + i].parent;
        /* Past the tail this is any number, which is harmless in a prefetch. */
        __builtin_prefetch(node_address(nodes, edges[first + i + PEEL_AHEAD].parent));
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        node_set(seen, first + i, take_off(nodes, own[i]));
}

/* Subtracts first, and looks for new leaves after. In one loop, every load would have to wait until
 * the tail, and so the place of a store, was known. */
static ALWAYS_INLINE struct frontier peel_round(struct nodes nodes, struct frontier frontier,
                                                struct peel_steps steps) {
    union {
        uint64_t wide[PEEL_ROUND];
        uint32_t narrow[PEEL_ROUND];
    } room;
    const struct nodes seen = {&room, nodes.wide, nodes.degree_bits};
    const spg_edge *edges = frontier.head;
    const size_t count = MIN((size_t)(frontier.tail - edges), PEEL_ROUND);
    if (take_off_siblings(nodes, edges, count)) {
        const uint64_t word = node_get(nodes, edges->parent);
        *frontier.tail = leaf_edge(nodes, edges->parent, word);
        return (struct frontier){frontier.head + count, frontier.tail + is_leaf(nodes, word)};
    }
    size_t done = 0;
    for (; done + PEEL_AT_ONCE <= count; done += PEEL_AT_ONCE)
        take_off_few(nodes, seen, edges, done, PEEL_AT_ONCE);
    for (; done < count; done++)
        take_off_few(nodes, seen, edges, done, 1);
    return (struct frontier){frontier.head + count,
                             frontier.tail +
                                 steps.find_new_leaves(seen, edges, count, frontier.tail)};
}

/* Returns whether as many edges came off as there are. */
static ALWAYS_INLINE bool peel_leaves(struct nodes nodes, const struct peeling *peeling,
                                      size_t leaves, struct hubs *hubs, struct peel_steps steps) {
    struct frontier frontier = {peeling->queue, peeling->queue + leaves};
    do {
        hubs_give_back(hubs, nodes);
        for (size_t rounds = hub_step(nodes) / PEEL_ROUND;
             rounds > 0 && frontier.tail - frontier.head > FEW_LEAVES; rounds--)
            frontier = peel_round(nodes, frontier, steps);
    } while (frontier.tail - frontier.head > FEW_LEAVES);
    hubs_give_back(hubs, nodes);
    size_t edges = peeling->vertices - peeling->count;
    size_t peeled = (size_t)(frontier.head - peeling->queue);
    struct chains chains = {.tree = peeling->count == 1 ? peeling->trees : NULL,
                            .edges_left = edges - MIN(peeled, edges),
                            .leaves = frontier.head,
                            .leaf_count = (size_t)(frontier.tail - frontier.head),
                            .order = peeling->ordered ? frontier.head : NULL};
    return peeled + chains_peel(nodes, &chains) == edges;
}

static ALWAYS_INLINE bool roots_are_bare(struct nodes nodes, const struct peeling *peeling) {
    bool bare = true;
    for (size_t i = 0, base = 0; i < peeling->count; base += peeling->trees[i++].n)
        bare &= node_get(nodes, base + peeling->trees[i].root) == BARE_ROOT;
    return bare;
}

static ALWAYS_INLINE enum peel_result peel_with(const struct peeling *peeling, struct nodes nodes,
                                                struct peel_steps steps) {
    const size_t edges = peeling->vertices - peeling->count;
    memset(nodes.words, CLEARED_BYTE, (peeling->vertices + PEEL_SLACK) * word_size(nodes));
    struct hubs hubs;
    hubs.count = hubs.busiest = 0;
    if (!link_trees(nodes, peeling, &hubs, steps))
        return PEEL_REFUSED;
    struct leaf_count found = steps.find_leaves(nodes, peeling);
    found.total_degree += hubs_count_degrees(&hubs, peeling->degree);
    if (found.total_degree != 2 * edges + ROOT_WEIGHT * peeling->count)
        return PEEL_OVERFLOWED;
    if (peeling->links_only)
        return PEEL_PASSED;
    bool peeled = peel_leaves(nodes, peeling, found.leaves, &hubs, steps);
    return peeled && roots_are_bare(nodes, peeling) ? PEEL_PASSED : PEEL_REFUSED;
}
