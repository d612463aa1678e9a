/* Graphs, digraphs and DAGs of each shape. A shape is a spanning tree and a way to propose further
 * edges. Where the limits refuse too many of those, any edges will do. */
#include <assert.h>
#include <string.h>

#include "gen/structures/structures.h"
#include "gen/structures/tree.h"

enum {
    PROPOSALS_PER_EDGE = 3,
    SPARE_PROPOSALS = 64,
    SHORT_EDGE = 4,       /* the most vertices that an edge of a long or many-cycled graph spans */
    DENSE_EDGES = 1 << 20 /* are enough, unless the largest case is asked for */
};

/* ---- A graph in the making, which keeps to the limits on its edges ---- */

/* Vertices are numbered from 0. An acyclic graph's edges lead from the smaller to the larger. */
struct graph {
    uint32_t n;
    size_t wanted; /* edges */
    size_t count;
    uint32_t *ends;
    uint32_t *degree;
    struct wanted_traits traits;
    bool is_directed;
    bool is_acyclic;
    struct key_set *edges; /* those of a simple graph */
    struct random *random;
};

static uint64_t key_of(const struct graph *graph, uint32_t from, uint32_t to) {
    if (!graph->is_directed || graph->is_acyclic)
        return (uint64_t)MIN(from, to) << 32 | MAX(from, to);
    return (uint64_t)from << 32 | to;
}

static bool is_allowed(const struct graph *graph, uint32_t from, uint32_t to) {
    if (from == to)
        return !graph->traits.simple && !graph->is_acyclic;
    return !graph->traits.simple || !key_set_has(graph->edges, key_of(graph, from, to));
}

static void put(struct graph *graph, size_t edge, uint32_t from, uint32_t to) {
    graph->ends[2 * edge] = graph->is_acyclic ? MIN(from, to) : from;
    graph->ends[2 * edge + 1] = graph->is_acyclic ? MAX(from, to) : to;
    if (graph->traits.simple)
        key_set_add(graph->edges, key_of(graph, from, to));
}

/* Adds the edge if one is still wanted and the limits allow it. Returns whether it did. */
static bool graph_add(struct graph *graph, uint32_t from, uint32_t to) {
    uint64_t busier = (uint64_t)MAX(graph->degree[from], graph->degree[to]) + (from == to);
    if (graph->count == graph->wanted || busier >= graph->traits.max_degree ||
        !is_allowed(graph, from, to))
        return false;
    put(graph, graph->count++, from, to);
    graph->degree[from]++;
    graph->degree[to]++;
    return true;
}

/* Walecki's cycles pass through every vertex and share no edge. Each starts at the last vertex and
 * zigzags across a ring of the others, one place further round than the cycle before. */
static uint32_t on_cycle(uint32_t n, uint64_t cycle, uint64_t place) {
    uint64_t ring = n - 1;
    if (place % n == 0)
        return n - 1;
    return (uint32_t)((place % 2 == 0 ? cycle + place / 2 : cycle + ring - place / 2) % ring);
}

/* Two edges trade one end each, which leaves all degrees as they are. */
static void trade_ends(struct graph *graph, size_t one, size_t other) {
    const uint32_t ends[] = {graph->ends[2 * one], graph->ends[2 * other + 1],
                             graph->ends[2 * other], graph->ends[2 * one + 1]};
    if (is_allowed(graph, ends[0], ends[1]) && is_allowed(graph, ends[2], ends[3]) &&
        (!graph->traits.simple ||
         key_of(graph, ends[0], ends[1]) != key_of(graph, ends[2], ends[3]))) {
        put(graph, one, ends[0], ends[1]);
        put(graph, other, ends[2], ends[3]);
    }
}

/* Replaces all the edges with ones that leave no two degrees more than 1 apart, and connect the
 * graph if there are n-1 or more. Such a graph meets any limits that can be met at all. The set of
 * edges needs room for three times the wanted number. The edges are taken cycle by cycle, and in
 * each cycle every other one first. Once all pairs are used up, they come again in the other
 * direction. */
static void graph_make_regular(struct graph *graph) {
    uint32_t n = graph->n;
    uint64_t pairs = MAX((uint64_t)n * (n - 1) / 2, 1);
    uint64_t first_half = (n + 1) / 2;
    for (size_t edge = 0; edge < graph->wanted; edge++) {
        uint64_t cycle = edge % pairs / n;
        uint64_t turn = edge % pairs % n;
        uint64_t place = turn < first_half ? 2 * turn : 2 * (turn - first_half) + 1;
        bool is_reversed = edge / pairs % 2 == 1;
        put(graph, edge, on_cycle(n, cycle, place + is_reversed),
            on_cycle(n, cycle, place + !is_reversed));
    }
    graph->count = graph->wanted;
    size_t kept = graph->traits.connected ? n : 0;
    for (size_t edge = kept + 1; edge < graph->wanted; edge++)
        trade_ends(graph, edge, kept + random_up_to(graph->random, edge - kept - 1));
}

/* ---- Shapes ---- */

struct builder {
    struct graph graph;
    enum gen_shape shape;
    uint32_t layer; /* how many vertices one has */
    uint32_t reach; /* of a short edge */
};

struct interval graph_suitable_rows(enum gen_shape shape, int128 n) {
    int128 pairs = MIN(n * (n - 1) / 2, MAX(DENSE_EDGES, 4 * n));
    switch (shape) {
    case GEN_SPARSE:
        return (struct interval){n / 2, n + n / 2};
    case GEN_DENSE:
        return (struct interval){pairs / 2, pairs + 1};
    case GEN_LONG:
        return (struct interval){n - 1, n + n / 8};
    case GEN_LAYERED:
    case GEN_CYCLES:
    case GEN_STAR:
        return (struct interval){n, 3 * n};
    default:
        return (struct interval){0, 3 * n};
    }
}

/* A vertex of the layer before that of `v`; in the first layer, an earlier one. `v` is not 0. */
static uint32_t in_layer_before(struct builder *builder, uint32_t v) {
    uint32_t start = v - v % builder->layer;
    return start == 0 ? random_below(builder->graph.random, v)
                      : start - 1 - random_below(builder->graph.random, builder->layer);
}

static void add_spanning_tree(struct builder *builder, uint32_t *scratch) {
    struct graph *graph = &builder->graph;
    struct tree tree = {.n = graph->n, .parent = scratch, .spare = scratch + graph->n};
    bool is_chain = builder->shape == GEN_LONG || builder->shape == GEN_CYCLES;
    enum gen_shape shape = builder->shape == GEN_STAR ? GEN_STAR : GEN_RANDOM;
    tree_grow(&tree, is_chain ? GEN_PATH : shape, PAIRING_NONE, 0, graph->random);
    for (uint32_t v = 1; builder->shape == GEN_LAYERED && v < graph->n; v++)
        tree.parent[v] = in_layer_before(builder, v);
    tree_limit_degrees(&tree, PAIRING_NONE, MAX(graph->traits.max_degree, 2));
    for (uint32_t v = 1; v < graph->n; v++) {
        bool is_reversed = (builder->shape == GEN_RANDOM || builder->shape == GEN_SPARSE) &&
                           random_coin(graph->random);
        graph_add(graph, is_reversed ? v : tree.parent[v], is_reversed ? tree.parent[v] : v);
    }
}

static void propose(struct builder *builder, enum gen_shape shape) {
    struct graph *graph = &builder->graph;
    uint32_t v = random_below(graph->random, graph->n);
    if (shape == GEN_LAYERED) {
        if (v >= builder->layer)
            graph_add(graph, in_layer_before(builder, v), v);
    } else if (shape == GEN_LONG || shape == GEN_CYCLES) {
        uint32_t length = random_between(graph->random, shape == GEN_LONG, builder->reach);
        uint32_t earlier = v - MIN(v, length);
        graph_add(graph, shape == GEN_LONG ? earlier : v, shape == GEN_LONG ? v : earlier);
    } else if (shape == GEN_STAR) { /* the second hub is the last vertex, so edges lead into it */
        uint32_t hub = random_below(graph->random, (builder->reach + 1) / 2);
        graph_add(graph, hub == 0 ? v : hub, hub == 0 ? graph->n - 1 : v);
    } else {
        graph_add(graph, v, random_below(graph->random, graph->n));
    }
}

static void add_proposals(struct builder *builder, enum gen_shape shape) {
    struct graph *graph = &builder->graph;
    size_t proposals = PROPOSALS_PER_EDGE * (graph->wanted - graph->count) + SPARE_PROPOSALS;
    for (; proposals > 0 && graph->count < graph->wanted; proposals--)
        propose(builder, shape);
}

/* Goes through all pairs of the first `core` vertices, and takes as many as are still wanted, each
 * with the same chance. */
static void add_pairs(struct graph *graph, uint32_t core) {
    bool both_ways = graph->is_directed && !graph->is_acyclic;
    uint64_t left = (uint64_t)core * (core - 1) / (both_ways ? 1 : 2);
    uint64_t taken = graph->traits.simple ? MIN(graph->count, left) : 0;
    for (uint32_t from = 0; from < core && graph->count < graph->wanted; from++)
        for (uint32_t to = both_ways ? 0 : from + 1; to < core; to++) {
            if (to == from)
                continue;
            uint64_t unused = left - MIN(taken, left - 1);
            left--;
            if (random_up_to(graph->random, unused - 1) < graph->wanted - graph->count)
                graph_add(graph, from, to);
        }
}

static void add_edges(struct builder *builder, uint32_t *scratch) {
    struct graph *graph = &builder->graph;
    enum gen_shape shape = builder->shape;
    uint64_t spread = graph->wanted / graph->n;
    uint32_t most_layer =
        MIN((uint32_t)interval_root(graph->n, 2) + 2 * (uint32_t)MIN(spread, graph->n), graph->n);
    builder->layer = 2 + random_between(graph->random, most_layer / 4, most_layer / 2);
    builder->reach = (uint32_t)MIN(SHORT_EDGE + 2 * spread, graph->n);

    bool has_tree = shape == GEN_LONG || shape == GEN_CYCLES || shape == GEN_STAR ||
                    (shape == GEN_SPARSE && graph->wanted + 1 >= graph->n);
    if (has_tree || graph->traits.connected || graph->traits.min_degree > 0)
        add_spanning_tree(builder, scratch);

    /* A clique of this many vertices would hold all the edges. */
    uint32_t clique = (uint32_t)interval_root(2 * (int128)graph->wanted, 2) + 2;
    if (shape == GEN_DENSE)
        add_pairs(graph, MIN(clique, graph->n));
    add_proposals(builder, shape);
    add_proposals(builder, GEN_RANDOM);
    if (graph->n / 2 <= clique)
        add_pairs(graph, graph->n);
    if (!graph->traits.simple)
        add_proposals(builder, GEN_RANDOM);
}

static bool is_complete(const struct graph *graph) {
    for (uint32_t v = 0; v < graph->n; v++)
        if (graph->degree[v] < graph->traits.min_degree)
            return false;
    return graph->count == graph->wanted;
}

/* Labels from 1, shuffled as far as the limits allow. */
static void write_rows(const struct structure_job *job, struct graph *graph, uint32_t *label) {
    bool relabels = !job->unshuffled && !job->traits.ordered;
    for (uint32_t v = 0; v < graph->n; v++) {
        uint32_t place = relabels ? random_below(graph->random, v + 1) : v;
        label[v] = v + 1;
        label[v] = label[place];
        label[place] = v + 1;
    }
    for (size_t edge = 0; edge < graph->count; edge++) {
        uint64_t bits = random_next(graph->random);
        uint32_t *row = graph->ends + 2 * edge;
        uint32_t *place = job->unshuffled ? row : graph->ends + 2 * random_scale(bits, edge + 1);
        bool flips = relabels && !graph->is_directed && bits % 2 == 1;
        const uint32_t ends[] = {label[row[flips]], label[row[!flips]]};
        memmove(row, place, sizeof ends);
        memcpy(place, ends, sizeof ends);
    }
}

bool make_graph(struct structure_job *job, spg_error *error) {
    size_t n = job->design.n;
    assert(n >= 1 && n <= SPG_MAX_N);
    uint32_t *scratch = structure_reserve(job, 2 * job->row_count, 3 * n, error);
    struct key_set *edges = &job->memory->edges;
    size_t keys = job->traits.simple ? job->row_count : 0;
    key_set_clear(edges);
    if (scratch == NULL || !key_set_reserve(edges, keys, error))
        return false;
    struct builder builder = {
        .graph = {.n = (uint32_t)n,
                  .wanted = job->row_count,
                  .ends = job->rows,
                  .degree = memset(scratch, 0, n * sizeof *scratch),
                  .traits = job->traits,
                  .is_directed = job->kind != STRUCTURE_GRAPH,
                  .is_acyclic = job->kind == STRUCTURE_DAG || job->traits.ordered,
                  .edges = edges,
                  .random = job->random},
        .shape = job->design.shape};
    add_edges(&builder, scratch + n);
    if (!is_complete(&builder.graph)) {
        key_set_clear(edges);
        if (!key_set_reserve(edges, 3 * keys, error))
            return false;
        graph_make_regular(&builder.graph);
    }
    write_rows(job, &builder.graph, scratch);
    job->root = job->fixed_root != 0 ? job->fixed_root : job->root_is_first ? 1 : scratch[0];
    return true;
}
