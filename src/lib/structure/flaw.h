/* Finds what is wrong with a structure: the first row that cannot stand with those before it. This
 * is the plain counterpart of check.h.
 *
 * Each kind of flaw has a function that looks at the first `count` rows. A flaw that it finds cuts
 * `count` down to the rows before it. So the earliest flaw is the one that remains, and of two in
 * one row, the one that was looked for first. */
#pragma once

#include "structure/graph/compact.h"
#include "structure/structure.h"

struct flaw_search {
    enum structure_kind kind;
    const spg_case *structure;
    unsigned base; /* the input's first label, for messages */
    bool is_complete;
    struct check_memory *memory; /* only `work` and `labels` are used */
    spg_error *error;

    size_t count;
    enum check_result result;
    struct compact_rows compact; /* made when it is first needed */
};

struct row_text {
    char text[64];
};

/* Such as "edge 3 7", or "parent 3 for vertex 7". */
struct row_text flaw_describe_row(const struct flaw_search *search, size_t row);

/* The label of the first vertex or corner in `rows`. */
static inline uint32_t flaw_first_label(const struct flaw_search *search) {
    return STRUCTURE_FORMS[search->kind].first_label;
}

/* A label of `rows`, as the input writes it. */
static inline uint32_t flaw_shown_label(const struct flaw_search *search, uint32_t label) {
    return label - flaw_first_label(search) + search->base;
}

/* How many labels a row has in `rows`. */
static inline size_t flaw_row_width(const struct flaw_search *search) {
    return STRUCTURE_FORMS[search->kind].row_width;
}

/* Notes a flaw. The message is "found ROW, " and then the formatted text. */
void flaw_in_row(struct flaw_search *search, size_t row, const char *format, ...) PRINTF_LIKE(3, 4);

/* Whether to look for a flaw of the whole: all rows are there, and none is at fault. */
static inline bool flaw_may_be_in_whole(const struct flaw_search *search) {
    return search->is_complete && search->result == CHECK_PASSED;
}

/* Notes such a flaw. The formatted text is the whole message. */
void flaw_in_whole(struct flaw_search *search, const char *format, ...) PRINTF_LIKE(2, 3);

/* Zeroed room for `count` items, until the next call. Without memory, it ends the search and gives
 * NULL. */
void *flaw_memory(struct flaw_search *search, size_t count, size_t size);

/* The same for `size` bytes that are not zeroed. */
void *flaw_reserve(struct flaw_search *search, size_t size);

/* The rows under compact labels, or NULL likewise. */
const struct compact_rows *flaw_compact_rows(struct flaw_search *search);

/* Notes the first edge from a vertex to itself. */
void flaw_find_loop(struct flaw_search *search, const char *expected);

/* The flaws of each kind of structure. A parent array and a forest count as trees. */
void flaw_find_in_tree(struct flaw_search *search);
void flaw_find_in_dag(struct flaw_search *search);
void flaw_find_in_triangulation(struct flaw_search *search);

/* ---- What the limits ask beyond the kind. Each search is linear, and does nothing unless the
 * traits ask for it. ---- */

bool traits_bind_degrees(const struct traits *traits);

/* The fast form of traits_find_bad_degree, for a structure that has its `degree`. */
bool traits_allow_degrees(const struct traits *traits, const spg_case *structure);

/* The fast form of the last two searches below, for a graph of at most TINY_GRAPH_N vertices. */
enum { TINY_GRAPH_N = 63 };
bool traits_allow_tiny_graph(const struct traits *traits, bool is_directed, const spg_case *graph);

/* The limits on degrees, and the shapes. A corner's degree is the number of its triangles. */
void traits_find_bad_degree(const struct traits *traits, struct flaw_search *search);

void traits_find_unordered(const struct traits *traits, struct flaw_search *search);

/* These two are for edges only. */
void traits_find_not_simple(const struct traits *traits, bool is_directed,
                            struct flaw_search *search);
void traits_find_pieces(const struct traits *traits, struct flaw_search *search);
