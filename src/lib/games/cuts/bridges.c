/* The value of a large connected graph, in a few passes over its edges. A depth-first search waits
 * for one cache miss after another, and these passes have many on their way at once.
 *
 * Take any spanning tree, and number its vertices so that each subtree is a range. A tree edge is a
 * bridge exactly when no other edge leads out of the range below it. Every edge that is no bridge
 * lies on a cycle, and so fuses into a loop. */
#include <string.h>

#include "games/context.h"
#include "games/cuts/fusion.h"
#include "structure/check.h"
#include "structure/graph/union_find.h"

struct subtree {
    uint32_t first; /* the number of its top vertex */
    uint32_t size;
    uint32_t low; /* the least and the greatest number that its other edges lead to */
    uint32_t high;
};

/* Writes the edges of a spanning tree from the start of `sorted`, and the others from its end.
 * Returns how many the tree has. */
static size_t find_spanning_tree(const spg_case *graph, uint32_t *joined, uint32_t *sorted) {
    const size_t count = graph->row_count;
    size_t tree_edges = 0;
    uint64_t joins = 0;
    for (size_t row = 0; row < count; row++, joins >>= 1) {
        if (row % UNION_FIND_BLOCK == 0)
            joins = union_find_add(joined, graph->rows + 2 * row, count - row);
        const size_t other_place = count - 1 - (row - tree_edges);
        const size_t place = other_place ^ ((other_place ^ tree_edges) & -(joins & 1));
        memcpy(sorted + 2 * place, graph->rows + 2 * row, 2 * sizeof *sorted);
        tree_edges += joins & 1;
    }
    return tree_edges;
}

/* On the way up, `first` and `size` leave out what lies above and the vertex itself. */
static void number_vertices(const spg_edge *order, size_t count, uint32_t root,
                            struct subtree *at) {
    for (size_t i = 0; i < count; i++) {
        struct subtree *child = &at[order[i].child];
        struct subtree *parent = &at[order[i].parent];
        child->first = parent->size + 1;
        parent->size += ++child->size;
    }
    at[root].first = 0;
    for (size_t i = count; i-- > 0;) {
        struct subtree *child = &at[order[i].child];
        child->low = child->high = child->first += at[order[i].parent].first;
    }
}

static void reach(struct subtree *subtree, uint32_t low, uint32_t high) {
    subtree->low = MIN(subtree->low, low);
    subtree->high = MAX(subtree->high, high);
}

bool bridges_find_value(const spg_case *game_case, const spg_case *graph, uint32_t *result) {
    const size_t n = graph->n;
    uint32_t *sorted = spg_scratch(game_case, 2 * graph->row_count, sizeof *sorted);
    uint32_t *value = spg_scratch(game_case, n + 1, sizeof *value);
    if (sorted == NULL || value == NULL || find_spanning_tree(graph, value, sorted) < n - 1)
        return false;
    struct subtree *at = spg_scratch(game_case, n + 1, sizeof *at);
    void *room = spg_scratch(game_case, tree_order_room(graph->n), 1);
    if (at == NULL || room == NULL)
        return false;
    spg_case tree = {.n = graph->n, .root = graph->root, .rows = sorted, .row_count = n - 1};
    tree_find_order(&tree, room, context_kernel(game_case)->avx2);
    number_vertices(tree.order, n - 1, tree.root, at);

    value = tree.value;
    for (const uint32_t *ends = sorted + 2 * (n - 1); ends < sorted + 2 * graph->row_count;
         ends += 2) {
        struct subtree *u = &at[ends[0]];
        struct subtree *v = &at[ends[1]];
        value[ends[0]] ^= 1;
        reach(u, v->first, v->first);
        reach(v, u->first, u->first);
    }
    for (const spg_edge *edge = tree.order; edge < tree.order + n - 1; edge++) {
        const struct subtree below = at[edge->child];
        const uint32_t own = value[edge->child];
        const bool is_bridge = (below.low >= below.first) & (below.high < below.first + below.size);
        value[edge->parent] ^= is_bridge ? own + 1 : own ^ 1;
        reach(&at[edge->parent], below.low, below.high);
    }
    *result = value[tree.root];
    return true;
}
