/* Directed graphs without a cycle. Take away a vertex that no edge leads to, with its edges, again
 * and again: all the edges go exactly when there is no cycle. */
#include <assert.h>
#include <string.h>

#include "structure/flaw.h"

/* Edges are copied so many at once, whether they are needed or not, which saves a branch. */
enum { BLOCK = 4 };

enum { ROUND = 32 };           /* edges that leave the queue together */
enum { FEW_VERTICES = 16384 }; /* of cases that are worth sorting together */

/* In a long thin DAG each vertex waits for the one before, so the time is that of its cache misses.
 * A vertex therefore lies beside its edges, and they give the place of the vertex that they lead
 * to, rather than its label. One miss then brings all that is needed. */
struct vertex {
    uint32_t label;
    uint32_t incoming; /* edges that have not been taken away */
    uint32_t outgoing;
    uint32_t next[];
};

enum { VERTEX_WORDS = sizeof(struct vertex) / sizeof(uint32_t) };

struct vertices {
    struct label {
        uint32_t place; /* at first, how many edges it has had so far */
        uint32_t incoming;
    } * labels;
    uint32_t *words; /* the vertices, one after another */
};

static struct vertex *vertex_at(struct vertices vertices, uint32_t place) {
    return (struct vertex *)(vertices.words + place);
}

static size_t vertices_size(uint32_t n, size_t edge_count) {
    return (((size_t)n + 1) * (2 + VERTEX_WORDS) + edge_count + BLOCK) * sizeof(uint32_t);
}

/* The loops below take up to BLOCK edges at once, and do their loads first: see deal_edges. */
static ALWAYS_INLINE void count_edges(struct label *labels, const uint32_t *rows, size_t count,
                                      uint32_t *ranks) {
    uint32_t ends[2 * BLOCK];
#pragma GCC unroll 8
    for (size_t i = 0; i < 2 * count; i++)
        ends[i] = rows[i];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        ranks[i] = labels[ends[2 * i]].place++;
        labels[ends[2 * i + 1]].incoming++;
    }
}

static ALWAYS_INLINE void list_edges(struct vertices vertices, const uint32_t *rows, size_t count,
                                     const uint32_t *ranks) {
    size_t places[BLOCK];
    uint32_t targets[BLOCK];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        places[i] = (size_t)vertices.labels[rows[2 * i]].place + VERTEX_WORDS + ranks[i];
        targets[i] = vertices.labels[rows[2 * i + 1]].place;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        vertices.words[places[i]] = targets[i];
}

/* `room` has vertices_size bytes, and `ranks` is room for a number for each edge. `degree` is
 * filled in, unless it is NULL. */
static struct vertices list_vertices(struct compact_rows dag, size_t edge_count, uint32_t *room,
                                     uint32_t *ranks, uint32_t *degree) {
    const size_t slots = (size_t)dag.n + 1;
    const size_t in_blocks = edge_count - edge_count % BLOCK;
    const struct vertices vertices = {memset(room, 0, slots * sizeof(struct label)),
                                      room + 2 * slots};
    for (size_t row = 0; row < in_blocks; row += BLOCK)
        count_edges(vertices.labels, dag.rows + 2 * row, BLOCK, ranks + row);
    for (size_t row = in_blocks; row < edge_count; row++)
        count_edges(vertices.labels, dag.rows + 2 * row, 1, ranks + row);
    for (uint32_t v = 1, end = 0; v <= dag.n; v++) {
        const struct label counts = vertices.labels[v];
        if (degree != NULL)
            degree[v] = counts.place + counts.incoming;
        *vertex_at(vertices, end) = (struct vertex){v, counts.incoming, counts.place};
        vertices.labels[v].place = end;
        end += VERTEX_WORDS + counts.place;
    }
    for (size_t row = 0; row < in_blocks; row += BLOCK)
        list_edges(vertices, dag.rows + 2 * row, BLOCK, ranks + row);
    for (size_t row = in_blocks; row < edge_count; row++)
        list_edges(vertices, dag.rows + 2 * row, 1, ranks + row);
    return vertices;
}

/* ---- Sorting ---- */

static size_t queue_size(size_t edge_count) {
    return (BLOCK + edge_count) * sizeof(spg_edge);
}

/* Adds the vertex's edges to a queue that grows downwards, if none leads to it any more. Until an
 * edge leaves the queue, its `child` is a place. */
static ALWAYS_INLINE spg_edge *add_if_ready(spg_edge *tail, const struct vertex *vertex) {
    const size_t count = vertex->outgoing & -(uint32_t)(vertex->incoming == 0);
    const uint32_t label = vertex->label;
    size_t done = 0;
    do {
        uint32_t next[BLOCK];
        memcpy(next, vertex->next + done, sizeof next);
        for (size_t i = 0; i < BLOCK; i++)
            *(tail - done - i - 1) = (spg_edge){.child = next[i], .parent = label};
        done += BLOCK;
    } while (UNLIKELY(done < count));
    return tail - count;
}

/* Takes the ROUND edges below `head` out of the queue, and returns its new tail. With that many
 * waiting, separate loops for the steps are faster, since no edge waits for the one before. */
static spg_edge *take_round(struct vertices vertices, spg_edge *head, spg_edge *tail) {
    uint32_t places[ROUND];
    uint32_t left[ROUND];
    for (size_t i = 0; i < ROUND; i++) {
        spg_edge *edge = head - i - 1;
        struct vertex *vertex = vertex_at(vertices, places[i] = edge->child);
        edge->child = vertex->label;
        left[i] = --vertex->incoming;
    }
    uint32_t ready = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < ROUND; i++)
        ready |= (uint32_t)(left[i] == 0) << i;
    for (; ready != 0; ready &= ready - 1)
        tail = add_if_ready(tail, vertex_at(vertices, places[__builtin_ctz(ready)]));
    return tail;
}

/* Returns the edges in the order that spg_case describes, or NULL if they have a cycle. `room` has
 * queue_size bytes. */
static const spg_edge *sort_edges(struct vertices vertices, uint32_t n, size_t edge_count,
                                  spg_edge *room) {
    spg_edge *const order = room + BLOCK;
    spg_edge *head = order + edge_count;
    spg_edge *tail = head;
    for (uint32_t v = 1; v <= n; v++)
        tail = add_if_ready(tail, vertex_at(vertices, vertices.labels[v].place));
    while (head > tail) {
        if (head - tail >= ROUND) {
            tail = take_round(vertices, head, tail);
            head -= ROUND;
            continue;
        }
        struct vertex *vertex = vertex_at(vertices, (--head)->child);
        head->child = vertex->label;
        vertex->incoming--;
        tail = add_if_ready(tail, vertex);
    }
    return tail == order ? order : NULL;
}

/* ---- The check ---- */

/* Whether all edges lead to larger labels, or all to smaller ones, as many statements promise. */
static bool runs_one_way(const spg_case *dag) {
    uint32_t up = 1;
    uint32_t down = 1;
    for (size_t row = 0; row < dag->row_count; row++) {
        up &= dag->rows[2 * row] < dag->rows[2 * row + 1];
        down &= dag->rows[2 * row] > dag->rows[2 * row + 1];
    }
    return up | down;
}

static enum check_result sort(struct check_memory *memory, struct compact_rows dag,
                              size_t edge_count, uint32_t *degree, const spg_edge **order) {
    uint32_t *work = check_reserve(&memory->work, vertices_size(dag.n, edge_count));
    spg_edge *queue = check_reserve(&memory->order, queue_size(edge_count));
    if (work == NULL || queue == NULL)
        return CHECK_NO_MEMORY;
    *order = sort_edges(list_vertices(dag, edge_count, work, (uint32_t *)queue, degree), dag.n,
                        edge_count, queue);
    return *order != NULL ? CHECK_PASSED : CHECK_REFUSED;
}

/* Makes the cases one DAG, as check_split_order describes, and checks their labels' ranges. */
static enum check_result join(const struct check_request *request, struct compact_rows *whole,
                              size_t *edge_count) {
    *whole = (struct compact_rows){request->cases->n, request->cases->rows};
    *edge_count = 0;
    for (size_t i = 0; i < request->count; i++)
        *edge_count += request->cases[i].row_count;
    if (request->count == 1)
        return check_graphs(&(struct check_request){.cases = request->cases, .count = 1});
    uint32_t *to =
        check_reserve(&request->memory->labels, (2 * *edge_count + RELABEL_SLACK) * sizeof *to);
    if (to == NULL)
        return CHECK_NO_MEMORY;
    *whole = (struct compact_rows){0, to};
    for (const spg_case *dag = request->cases; dag < request->cases + request->count; dag++) {
        if (dag->root > dag->n ||
            !check_relabel(dag->rows, 2 * dag->row_count, dag->n, whole->n, to, request->avx2))
            return CHECK_REFUSED;
        to += 2 * dag->row_count;
        whole->n += dag->n;
    }
    return CHECK_PASSED;
}

/* The sorting counts the degrees anyway. */
static enum check_result check_together(const struct check_request *request) {
    struct compact_rows whole;
    size_t edge_count = 0;
    enum check_result result = join(request, &whole, &edge_count);
    if (result != CHECK_PASSED)
        return result;
    uint32_t *degree = NULL;
    if (request->degrees) {
        degree = check_reserve(&request->memory->by_vertex, (whole.n + 1UL) * sizeof *degree);
        if (degree == NULL)
            return CHECK_NO_MEMORY;
        *degree = 0;
        for (size_t i = 0, base = 0; i < request->count; base += request->cases[i++].n)
            request->cases[i].degree = degree + base;
    }
    const spg_edge *order = NULL;
    result = sort(request->memory, whole, edge_count, degree, &order);
    if (result == CHECK_PASSED && check_gives_values(request))
        result = check_give_values(request);
    if (result == CHECK_PASSED && request->fold != NULL)
        request->fold(request->cases->value, order, edge_count);
    return result == CHECK_PASSED && request->order ? check_split_order(request, order) : result;
}

static enum check_result check_without_order(struct check_memory *memory, const spg_case *dag) {
    struct compact_rows compact;
    if (!compact_labels(dag, 2 * dag->row_count, &memory->labels, &compact))
        return CHECK_NO_MEMORY;
    const spg_edge *unused = NULL;
    return sort(memory, compact, dag->row_count, NULL, &unused);
}

enum check_result check_dags(const struct check_request *request) {
    if (check_gives_values(request))
        return check_together(request);
    enum check_result result = check_graphs(request);
    const bool are_small = request->count > 1 && check_total_n(request) <= FEW_VERTICES;
    for (size_t i = 0; i < request->count && result == CHECK_PASSED && !request->trusting; i++) {
        if (runs_one_way(&request->cases[i]))
            continue;
        if (are_small)
            return check_together(request);
        result = check_without_order(request->memory, &request->cases[i]);
    }
    return result;
}

/* ---- The first bad row ---- */

static struct vertex *source_of_row(struct compact_rows dag, struct vertices vertices, size_t row) {
    return vertex_at(vertices, vertices.labels[dag.rows[2 * row]].place);
}

/* After sort_edges has failed: the last row of some cycle. Every vertex that is left has an edge
 * from another such vertex, so following the first of those backwards must come round. Each keeps
 * that edge's row in `outgoing`, which has served. */
static size_t last_row_of_a_cycle(struct compact_rows dag, size_t edge_count,
                                  struct vertices vertices) {
    struct vertex *v = NULL;
    for (size_t row = edge_count; row-- > 0;) {
        if (source_of_row(dag, vertices, row)->incoming != 0) {
            v = vertex_at(vertices, vertices.labels[dag.rows[2 * row + 1]].place);
            v->outgoing = (uint32_t)row;
        }
    }
    assert(v != NULL);
    for (; v->incoming != 0; v = source_of_row(dag, vertices, v->outgoing))
        v->incoming = 0;
    size_t last = 0;
    const struct vertex *u = v;
    do {
        last = MAX(last, u->outgoing);
        u = source_of_row(dag, vertices, u->outgoing);
    } while (u != v);
    return last;
}

/* The first edge that closes a cycle, by binary search on the number of edges. There is often just
 * one cycle, so the first few steps try whether the last edge of a cycle is that one. */
void flaw_find_in_dag(struct flaw_search *search) {
    enum { GUESSES = 3 };
    flaw_find_loop(search, "two different vertices");
    const struct compact_rows *dag = flaw_compact_rows(search);
    if (dag == NULL)
        return;
    const size_t size = vertices_size(dag->n, search->count);
    uint32_t *work = flaw_memory(search, size + queue_size(search->count), 1);
    if (work == NULL)
        return;
    spg_edge *queue = (spg_edge *)(work + size / sizeof *work);
    size_t low = 0;              /* so many edges have no cycle */
    size_t high = search->count; /* and no more than so many */
    for (unsigned step = 0; low < high; step++) {
        const size_t count = step <= GUESSES ? high : high - (high - low) / 2;
        const struct vertices vertices = list_vertices(*dag, count, work, (uint32_t *)queue, NULL);
        if (sort_edges(vertices, dag->n, count, queue) != NULL)
            low = count;
        else
            high = last_row_of_a_cycle(*dag, count, vertices);
    }
    if (low < search->count)
        flaw_in_row(search, low, "which closes a cycle, expected a DAG");
}
