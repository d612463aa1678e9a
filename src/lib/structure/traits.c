/* Finds where a structure lacks what the limits ask of it: simple, connected, a path, and so on. */
#include <inttypes.h>
#include <string.h>

#include "structure/flaw.h"
#include "structure/graph/union_find.h"

enum { PATH_DEGREE = 2, BINARY_CHILDREN = 2 };

bool traits_bind_degrees(const struct traits *traits) {
    return traits->min_degree_text != NULL || traits->max_degree_text != NULL ||
           traits->path != NULL || traits->star != NULL || traits->binary != NULL;
}

static int64_t most_degree(const struct traits *traits, bool is_root) {
    int64_t most = traits->max_degree_text != NULL ? traits->max_degree : INT64_MAX;
    if (traits->path != NULL)
        most = MIN(most, PATH_DEGREE);
    if (traits->binary != NULL)
        most = MIN(most, BINARY_CHILDREN + !is_root);
    return most;
}

static int64_t least_degree(const struct traits *traits) {
    return traits->min_degree_text != NULL ? traits->min_degree : 0;
}

bool traits_allow_degrees(const struct traits *traits, const spg_case *structure) {
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t v = 1; v <= structure->n; v++) {
        least = MIN(least, structure->degree[v]);
        most = MAX(most, structure->degree[v]);
    }
    return least >= least_degree(traits) && most <= most_degree(traits, false) &&
           structure->degree[structure->root] <= most_degree(traits, true) &&
           (traits->star == NULL || most == structure->n - 1);
}

/* The neighbours of a vertex are the bits of one word. */
bool traits_allow_tiny_graph(const struct traits *traits, bool is_directed, const spg_case *graph) {
    uint64_t targets[TINY_GRAPH_N + 1];
    uint64_t sources[TINY_GRAPH_N + 1];
    for (size_t done = 0; done <= graph->n; done += 16) {
        memset(targets + done, 0, 16 * sizeof *targets);
        memset(sources + done, 0, 16 * sizeof *sources);
    }
    uint64_t repeats = 0; /* in the lowest bit */
    for (const uint32_t *edge = graph->rows; edge < graph->rows + 2 * graph->row_count; edge += 2) {
        const uint32_t u = is_directed ? edge[0] : MIN(edge[0], edge[1]);
        const uint32_t v = edge[0] ^ edge[1] ^ u;
        repeats |= targets[u] >> v | (u == v);
        targets[u] |= (uint64_t)1 << v;
        sources[v] |= (uint64_t)1 << u;
    }
    uint64_t reached = 1U << 1;
    for (uint64_t passed = 0; traits->connected != NULL && reached != passed;) {
        const int v = __builtin_ctzll(reached ^ passed);
        passed |= (uint64_t)1 << v;
        reached |= targets[v] | sources[v];
    }
    return (traits->simple == NULL || (repeats & 1) == 0) &&
           (traits->connected == NULL || reached == UINT64_MAX >> (64 - graph->n) << 1);
}

static const char *label_name(const struct flaw_search *search) {
    return STRUCTURE_FORMS[search->kind].has_edges ? "vertex" : "corner";
}

/* The label at index `end` of the rows has just got a degree that is too high. */
static void refuse_degree(const struct traits *traits, struct flaw_search *search, size_t end,
                          uint32_t degree) {
    flaw_in_row(search, end / flaw_row_width(search),
                "which gives %s %" PRIu32 " degree %" PRIu32 ", expected ", label_name(search),
                flaw_shown_label(search, search->structure->rows[end]), degree);
    if (traits->max_degree_text != NULL && degree > traits->max_degree)
        error_append(search->error, "at most %" PRId64, traits->max_degree);
    else
        error_append(search->error, "%s", traits->path != NULL ? traits->path : traits->binary);
}

static void find_high_degree(const struct traits *traits, struct flaw_search *search) {
    const spg_case *structure = search->structure;
    const struct compact_rows *compact = flaw_compact_rows(search);
    uint32_t *degree = compact == NULL ? NULL : flaw_memory(search, compact->n + 1, sizeof *degree);
    const int64_t allowed[2] = {most_degree(traits, false), most_degree(traits, true)};
    const size_t width = flaw_row_width(search);
    uint32_t most = 0;
    for (size_t end = 0; degree != NULL && end < width * search->count; end++) {
        const uint32_t reached = ++degree[compact->rows[end]];
        most = MAX(most, reached);
        if (reached > allowed[structure->rows[end] == structure->root])
            refuse_degree(traits, search, end, reached);
    }
    if (traits->star != NULL && flaw_may_be_in_whole(search) && most != structure->n - 1)
        flaw_in_whole(search,
                      "found %" PRIu32 " vertices and a largest degree of %" PRIu32 ", expected %s",
                      structure->n, most, traits->star);
}

/* If there are more vertices than labels in the rows, one of the first few has degree 0. So no
 * others need to be counted. */
static void find_low_degree(const struct traits *traits, struct flaw_search *search) {
    const uint32_t first = flaw_first_label(search);
    const size_t length = flaw_row_width(search) * search->count;
    const size_t counted = MIN(search->structure->n, length + 1);
    uint32_t *degree = flaw_memory(search, counted, sizeof *degree);
    if (degree == NULL)
        return;
    for (size_t end = 0; end < length; end++)
        if (search->structure->rows[end] - first < counted)
            degree[search->structure->rows[end] - first]++;
    for (uint32_t i = 0; i < counted && flaw_may_be_in_whole(search); i++) {
        const bool is_low = degree[i] < least_degree(traits);
        if (is_low || degree[i] > most_degree(traits, false))
            flaw_in_whole(search, "found %s %" PRIu32 " with degree %" PRIu32 ", expected %s",
                          label_name(search), i + search->base, degree[i],
                          is_low ? traits->min_degree_text : traits->max_degree_text);
    }
}

void traits_find_bad_degree(const struct traits *traits, struct flaw_search *search) {
    if (!traits_bind_degrees(traits))
        return;
    find_high_degree(traits, search);
    const bool allows_zero = least_degree(traits) <= 0 && most_degree(traits, false) >= 0;
    if (!allows_zero && flaw_may_be_in_whole(search))
        find_low_degree(traits, search);
}

void traits_find_unordered(const struct traits *traits, struct flaw_search *search) {
    const uint32_t *rows = search->structure->rows;
    const size_t width = flaw_row_width(search);
    if (traits->ordered == NULL)
        return;
    for (size_t row = 0; row < search->count; row++)
        if (rows[width * row] >= rows[width * row + 1])
            flaw_in_row(search, row, "where the first label is not the smaller, expected %s",
                        traits->ordered);

    /* Each parent in a tree is smaller than its child if no vertex has two smaller neighbours. */
    const struct compact_rows *tree =
        search->kind == STRUCTURE_TREE ? flaw_compact_rows(search) : NULL;
    bool *has_parent = tree != NULL ? flaw_memory(search, tree->n + 1, sizeof *has_parent) : NULL;
    for (size_t row = 0; has_parent != NULL && row < search->count; row++) {
        if (has_parent[tree->rows[2 * row + 1]])
            flaw_in_row(search, row,
                        "which gives vertex %" PRIu32 " a second smaller neighbour, expected %s",
                        flaw_shown_label(search, rows[2 * row + 1]), traits->ordered);
        has_parent[tree->rows[2 * row + 1]] = true;
    }
}

/* Never 0, since the labels are not. */
static uint64_t edge_key(const uint32_t *edge, bool is_directed) {
    const bool swapped = !is_directed && edge[0] > edge[1];
    return (uint64_t)edge[swapped] << 32 | edge[!swapped];
}

void traits_find_not_simple(const struct traits *traits, bool is_directed,
                            struct flaw_search *search) {
    enum { LOOK_AHEAD = 16 }; /* edges between a prefetch and its use */
    if (traits->simple == NULL)
        return;
    flaw_find_loop(search, traits->simple);
    const uint32_t *rows = search->structure->rows;
    const size_t slots = 2 * search->count;
    uint64_t *seen = flaw_memory(search, slots, sizeof *seen);
    for (size_t row = 0; seen != NULL && row < search->count; row++) {
        const size_t ahead = MIN(row + LOOK_AHEAD, search->count - 1);
        __builtin_prefetch(&seen[first_slot(edge_key(rows + 2 * ahead, is_directed), slots)]);
        const uint64_t key = edge_key(rows + 2 * row, is_directed);
        size_t slot = first_slot(key, slots);
        while (seen[slot] != 0 && seen[slot] != key)
            slot = next_slot(slot, slots);
        if (seen[slot] == key)
            flaw_in_row(search, row, "which repeats an earlier edge, expected %s", traits->simple);
        seen[slot] = key;
    }
}

void traits_find_pieces(const struct traits *traits, struct flaw_search *search) {
    if (traits->connected == NULL || !flaw_may_be_in_whole(search))
        return;
    const struct compact_rows *graph = flaw_compact_rows(search);
    uint32_t *joined = graph == NULL ? NULL : flaw_memory(search, graph->n + 1, sizeof *joined);
    if (joined == NULL)
        return;
    uint32_t pieces = search->structure->n;
    for (size_t row = 0; row < search->count && pieces > 1; row += UNION_FIND_BLOCK)
        pieces -= (uint32_t)__builtin_popcountll(
            union_find_add(joined, graph->rows + 2 * row, search->count - row));
    if (pieces > 1)
        flaw_in_whole(search, "found a %s in %" PRIu32 " pieces, expected %s",
                      STRUCTURE_FORMS[search->kind].name, pieces, traits->connected);
}
