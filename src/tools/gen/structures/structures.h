/* How each kind of structure is made. */
#pragma once

#include "base/region.h"
#include "format/limits.h"
#include "gen/key_set.h"
#include "gen/random.h"
#include "gen/request.h"

struct game_aim;

static const uint32_t ANY_DEGREE = UINT32_MAX;

/* What the limits ask of one structure. */
struct wanted_traits {
    bool simple;
    bool connected;
    bool ordered;
    bool star;
    bool binary;
    uint32_t min_degree;
    uint32_t max_degree; /* 2 for a path and 3 for a binary tree; or ANY_DEGREE */
};

/* The traits of the structure at `step`. Where a bound on degrees reads a field that has more than
 * one value left, it is the loosest that the field allows. */
struct wanted_traits traits_wanted(const struct limit_set *limits, unsigned step,
                                   const struct interval *ranges);

/* Whether the structure could lose its kind or a trait if the end of an edge were moved. It cannot
 * while labels ascend along each edge, and every vertex but the first keeps an edge to a smaller.
 */
static inline bool traits_need_ascending_edges(const struct step *step,
                                               const struct wanted_traits *traits) {
    return traits->connected || !step_form(step)->counts_rows || step->structure == STRUCTURE_DAG;
}

/* What a thread reuses from one structure to the next. Zeroed, it is ready. */
struct structure_memory {
    struct region rows;
    struct region scratch;
    struct key_set edges;
};

void structure_memory_free(struct structure_memory *memory);

struct structure_job {
    enum structure_kind kind;
    struct design design; /* it has no obstacle */
    size_t row_count;
    struct wanted_traits traits;
    unsigned twists;
    bool unshuffled;
    bool root_is_first;  /* the input does not name the root, so it is vertex 1 */
    uint32_t fixed_root; /* the label that the input has given the root; or 0 */

    /* With a winner in the design, the game's way to aim at it. Without one, the structure is
     * varied in the ways most likely to change the winner. */
    const struct game_aim *aim;

    struct random *random;
    struct structure_memory *memory;

    /* What was made. Vertices are 1..n and corners 0..n-1. A parent array is one label a row, with
     * 0 for a root. The rows are NULL if no structure was found. */
    uint32_t *rows;
    uint32_t root;
    bool is_aimed; /* played alone and from `root`, it has the design's winner */
};

struct structure_maker {
    const char *plural; /* for messages */
    struct gen_shapes shapes;

    /* Why there is no such structure, whoever wins; or NULL. The shape may be mixed. */
    const char *(*obstacle)(const struct design *design, const struct wanted_traits *traits);

    /* It fails only for lack of memory. */
    bool (*make)(struct structure_job *job, spg_error *error);

    /* Optional: how many rows suit a shape, where the input gives their number. */
    struct interval (*suitable_rows)(enum gen_shape shape, int128 n);
};

extern const struct structure_maker STRUCTURE_MAKERS[STRUCTURE_KINDS];

bool structure_has_shape(enum structure_kind kind, enum gen_shape shape);

/* Why no structure fits the design, or NULL if one does. The winner is looked at only if the game
 * has a theorem about it; `aim` may be NULL. */
const char *structure_obstacle(enum structure_kind kind, const struct design *design,
                               const struct wanted_traits *traits, const struct game_aim *aim);

/* Settles a mixed shape, and the black triangle if the winner depends on it. The design must have
 * no obstacle, and then has none afterwards. */
void structure_choose_shape(enum structure_kind kind, struct design *design,
                            const struct wanted_traits *traits, const struct game_aim *aim,
                            struct random *random);

/* Points the job's `rows` at room for `labels` words, and returns room for `scratch` more. */
uint32_t *structure_reserve(struct structure_job *job, size_t labels, size_t scratch,
                            spg_error *error);

/* Trades two labels in the job's edges and its root. */
void structure_swap_labels(struct structure_job *job, size_t edges, uint32_t one, uint32_t other);

/* ---- The rows of the table ---- */

const char *tree_obstacle(const struct design *design, const struct wanted_traits *traits);
bool make_tree(struct structure_job *job, spg_error *error);
bool make_parents(struct structure_job *job, spg_error *error);
bool make_forest(struct structure_job *job, spg_error *error);

struct interval graph_suitable_rows(enum gen_shape shape, int128 n);
bool make_graph(struct structure_job *job, spg_error *error);

const char *triangulation_obstacle(const struct design *design, const struct wanted_traits *traits);
bool make_triangulation(struct structure_job *job, spg_error *error);
