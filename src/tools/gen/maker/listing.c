#include "gen/maker/listing.h"

#include <string.h>

#include "gen/maker/patterns.h"
#include "gen/structures/tree.h"

struct decision {
    int64_t value;
    int64_t last;
};

static struct decision *decisions_of(const struct listing *listing) {
    return (struct decision *)(void *)listing->decisions.data;
}

int128 listing_choose(struct listing *listing, struct interval range) {
    const struct decision first = {(int64_t)range.low, (int64_t)range.high};
    spg_error error;
    if (listing->next * sizeof first == listing->decisions.size &&
        !buffer_append(&listing->decisions, &first, sizeof first, &error)) {
        listing->has_failed = true;
        return range.low;
    }
    return decisions_of(listing)[listing->next++].value;
}

bool listing_advance(struct listing *listing) {
    struct decision *decisions = decisions_of(listing);
    size_t count = listing->next;
    while (count > 0 && decisions[count - 1].value >= decisions[count - 1].last)
        count--;
    if (count > 0)
        decisions[count - 1].value++;
    listing->decisions.size = count * sizeof *decisions;
    listing->next = 0;
    return count > 0;
}

void listing_free(struct listing *listing) {
    buffer_free(&listing->decisions);
}

/* ---- Trees and triangulations, which are numbered as the census lists them ---- */

static bool take_from_census(struct listing *listing, spg_shape shape, enum census_kind kind,
                             uint32_t n) {
    struct census *census = &listing->census;
    uint64_t wanted = (uint64_t)listing_choose(listing, (struct interval){0, INT64_MAX});
    if (listing->has_failed)
        return false;
    if (census->shape != shape || census->kind != kind || census->max_n != n ||
        listing->census_taken > wanted + 1) {
        *census = census_start(shape, kind, n, n);
        listing->census_taken = 0;
    }
    for (; listing->census_taken <= wanted; listing->census_taken++)
        if (!census_next(census, &listing->last)) {
            census->max_n = 0;
            decisions_of(listing)[listing->next - 1].last = (int64_t)wanted;
            return false;
        }
    return true;
}

/* A forest is a tree with one more vertex on top. */
static bool list_from_census(struct listing *listing, struct structure_job *job,
                             uint32_t *scratch) {
    bool is_polygon = !STRUCTURE_FORMS[job->kind].has_edges;
    bool is_forest = job->kind == STRUCTURE_FOREST;
    uint32_t n = (uint32_t)job->design.n + is_forest;
    bool is_rooted =
        job->kind == STRUCTURE_TREE ? listing->rooted || job->traits.binary : !is_polygon;
    enum census_kind kind = listing->labelled ? CENSUS_LABELLED
                            : is_rooted       ? CENSUS_UNLABELLED
                                              : CENSUS_UNROOTED;
    if (!take_from_census(listing, is_polygon ? SPG_POLYGON : SPG_TREE, kind, n))
        return false;
    const struct structure_form *form = &STRUCTURE_FORMS[job->kind];
    if (!form->on_one_line) {
        memcpy(job->rows, listing->last.rows, job->row_count * form->labels * sizeof *job->rows);
        for (size_t i = 0; job->traits.ordered && i < 2 * job->row_count; i += 2) {
            job->rows[i] = MIN(listing->last.rows[i], listing->last.rows[i + 1]);
            job->rows[i + 1] = MAX(listing->last.rows[i], listing->last.rows[i + 1]);
        }
        return true;
    }
    tree_find_parents(listing->last.rows, n, 1, scratch, scratch + n + 1);
    for (size_t i = 0; i < job->row_count; i++)
        job->rows[i] = scratch[i + 2] - is_forest;
    return true;
}

/* ---- Graphs, as their edges in ascending order. An edge is `from * n + to`, from 0. ---- */

struct listed_graph {
    uint32_t n;
    bool is_directed;
    bool ascends; /* no edge leads to a smaller label */
    bool has_loops;
    size_t count; /* of the edges so far */
    int64_t *edges;
};

static bool next_permutation(uint32_t *items, size_t count) {
    size_t pivot = count;
    while (pivot > 1 && items[pivot - 2] > items[pivot - 1])
        pivot--;
    if (pivot <= 1)
        return false;
    for (size_t low = pivot - 1, high = count - 1; low < high; low++, high--) {
        uint32_t moved = items[low];
        items[low] = items[high];
        items[high] = moved;
    }
    size_t larger = pivot - 1;
    while (items[larger] < items[pivot - 2])
        larger++;
    uint32_t moved = items[larger];
    items[larger] = items[pivot - 2];
    items[pivot - 2] = moved;
    return true;
}

/* How many edges lead from each vertex to each. An undirected one counts both ways. */
struct adjacency {
    uint32_t edges[MAX_LISTED_GRAPH][MAX_LISTED_GRAPH];
};

static bool has_descent(const struct adjacency *matrix, uint32_t n, const uint32_t *order) {
    for (uint32_t from = 1; from < n; from++)
        for (uint32_t to = 0; to < from; to++)
            if (matrix->edges[order[from]][order[to]] != 0)
                return true;
    return false;
}

/* With its vertices in that order, the sorted edges come earlier exactly if the matrix is greater
 * where it first differs. That is nearly always in its first row. */
static bool comes_earlier_in(const struct listed_graph *graph, const struct adjacency *matrix,
                             const uint32_t *order) {
    for (uint32_t from = 0; from < graph->n; from++)
        for (uint32_t to = 0; to < graph->n; to++) {
            const uint32_t moved = matrix->edges[order[from]][order[to]];
            if (moved != matrix->edges[from][to])
                return moved > matrix->edges[from][to] && !(graph->is_directed && graph->ascends &&
                                                            has_descent(matrix, graph->n, order));
        }
    return false;
}

static bool is_first_labelling(const struct listed_graph *graph, bool keeps_first) {
    struct adjacency matrix = {0};
    for (size_t i = 0; i < graph->count; i++) {
        const int64_t from = graph->edges[i] / graph->n;
        const int64_t to = graph->edges[i] % graph->n;
        matrix.edges[from][to]++;
        matrix.edges[to][from] += !graph->is_directed && from != to;
    }
    uint32_t order[MAX_LISTED_GRAPH];
    for (uint32_t v = 0; v < MAX_LISTED_GRAPH; v++)
        order[v] = v;
    while (next_permutation(order + keeps_first, graph->n - keeps_first))
        if (comes_earlier_in(graph, &matrix, order))
            return false;
    return true;
}

/* Whether the edges so far can begin a graph of the list. The first edges of a first labelling are
 * a first labelling too, so most graphs are ruled out early. That does not hold where directed
 * edges must ascend, since a later edge may forbid the relabelling. */
static bool may_begin(const struct listing *listing, const struct listed_graph *graph,
                      bool is_whole) {
    const int64_t from = graph->edges[graph->count - 1] / graph->n;
    const int64_t to = graph->edges[graph->count - 1] % graph->n;
    if ((from == to && !graph->has_loops) || (from > to && graph->ascends))
        return false;
    return listing->labelled || (!is_whole && graph->is_directed && graph->ascends) ||
           is_first_labelling(graph, listing->rooted);
}

/* Takes the next edge. Only the last decision is new: the others have passed on an earlier walk. */
static bool add_edge(struct listing *listing, struct listed_graph *graph, struct interval range,
                     bool is_whole) {
    if (interval_is_empty(range))
        return false;
    int64_t *edge = &graph->edges[graph->count++];
    *edge = (int64_t)listing_choose(listing, range);
    if (listing->has_failed || listing->next * sizeof(struct decision) < listing->decisions.size)
        return !listing->has_failed;
    while (!may_begin(listing, graph, is_whole)) {
        if (*edge == range.high)
            return false;
        decisions_of(listing)[listing->next - 1].value = ++*edge;
    }
    return true;
}

static bool list_graph(struct listing *listing, struct structure_job *job, int64_t *edges) {
    uint32_t n = (uint32_t)job->design.n;
    bool is_dag = job->kind == STRUCTURE_DAG;
    struct listed_graph graph = {.n = n,
                                 .is_directed = job->kind != STRUCTURE_GRAPH,
                                 .ascends = job->kind == STRUCTURE_GRAPH || job->traits.ordered ||
                                            (is_dag && !listing->labelled && !listing->rooted),
                                 .has_loops = !job->traits.simple && !is_dag,
                                 .edges = edges};
    for (size_t i = 0; i < job->row_count; i++) {
        const struct interval range = {i == 0 ? 0 : edges[i - 1] + job->traits.simple, n * n - 1};
        if (!add_edge(listing, &graph, range, i + 1 == job->row_count))
            return false;
        job->rows[2 * i] = (uint32_t)(edges[i] / n) + 1;
        job->rows[2 * i + 1] = (uint32_t)(edges[i] % n) + 1;
    }
    return true;
}

/* ---- Traits, which are checked before the rest of the case is listed for nothing ---- */

/* Turns a set of neighbours for each vertex into the set of all that it reaches. */
static void close_paths(uint32_t *reached, uint32_t n) {
    for (uint32_t via = 1; via <= n; via++)
        for (uint32_t v = 1; v <= n; v++)
            reached[v] |= (reached[v] >> via & 1) != 0 ? reached[via] : 0;
}

static bool has_traits(const struct structure_job *job) {
    const struct wanted_traits *traits = &job->traits;
    uint32_t n = (uint32_t)job->design.n;
    bool is_array = STRUCTURE_FORMS[job->kind].on_one_line;
    uint32_t degree[CENSUS_MAX_N + 1] = {0};
    uint32_t after[CENSUS_MAX_N + 1] = {0};
    uint32_t beside[CENSUS_MAX_N + 1] = {0};
    for (size_t i = 0; i < job->row_count; i++) {
        uint32_t from = job->rows[is_array ? i : 2 * i];
        uint32_t to = is_array ? (uint32_t)(n - job->row_count + i + 1) : job->rows[2 * i + 1];
        if (traits->ordered && from >= to)
            return false;
        degree[from]++;
        degree[to] += from != 0;
        after[from] |= 1U << to;
        beside[from] |= 1U << to;
        beside[to] |= 1U << from;
    }
    if (job->kind == STRUCTURE_DAG)
        close_paths(after, n);
    if (traits->connected)
        close_paths(beside, n);
    bool has_centre = false;
    for (uint32_t v = 1; v <= n; v++) {
        has_centre |= degree[v] == n - 1;
        if (degree[v] < traits->min_degree || degree[v] > traits->max_degree ||
            (job->kind == STRUCTURE_DAG && (after[v] >> v & 1) != 0) ||
            (traits->connected && v > 1 && (beside[1] >> v & 1) == 0))
            return false;
    }
    uint32_t root = job->root_is_first ? 1 : job->fixed_root;
    return (has_centre || !traits->star) && (!traits->binary || degree[root] <= 2 || root == 0);
}

bool listing_structure(struct listing *listing, struct structure_job *job, spg_error *error) {
    bool is_graph = STRUCTURE_FORMS[job->kind].counts_rows;
    unsigned most = is_graph ? MAX_LISTED_GRAPH : CENSUS_MAX_N - (job->kind == STRUCTURE_FOREST);
    if (job->design.n > most)
        return error_set(error, SPG_BAD_REQUEST, "all %s can be listed only up to %u vertices",
                         STRUCTURE_MAKERS[job->kind].plural, most);
    void *scratch = structure_reserve(job, 3 * job->row_count,
                                      4 * job->row_count + 3 * (CENSUS_MAX_N + 1), error);
    if (scratch == NULL)
        return false;
    job->root = !listing->labelled;
    if (!(is_graph ? list_graph(listing, job, scratch) : list_from_census(listing, job, scratch)) ||
        (STRUCTURE_FORMS[job->kind].has_edges && !has_traits(job)))
        job->rows = NULL;
    return true;
}
