/* The fast checks: is every one of these cases a real tree, a real DAG, and so on? They say only
 * yes or no. After a no, flaw.h finds the reason. */
#pragma once

#include "base/pool.h"
#include "base/region.h"
#include "sprague.h"

typedef void fold_function(uint32_t *value, const spg_edge *order, size_t edge_count);

enum check_result { CHECK_PASSED, CHECK_REFUSED, CHECK_NO_MEMORY };

/* What a thread's checks reuse. Zeroed, it is ready. */
struct check_memory {
    struct region nodes;
    struct region order;
    struct region own_orders; /* of several cases */
    struct region by_vertex;  /* degrees, or a giant's values */

    /* No case keeps a pointer into these. */
    struct region work;
    struct region labels; /* for compact.h */
};

void check_memory_free(struct check_memory *memory);

/* region_reserve, for those whose only word for failure is CHECK_NO_MEMORY. */
void *check_reserve(struct region *region, size_t size);
void *check_zeroed(struct region *region, size_t size);

/* Rows or vertices that a thread of a team takes at once; a multiple of 64. */
enum { GIANT_GRAIN = 1 << 17 };

struct check_request {
    spg_case *cases; /* with n in range; nothing else about them is known yet */
    size_t count;
    bool trusting; /* check the ranges, and no more than is needed for the rest */

    /* What to fill in, where the structure has it: */
    bool degrees;
    bool order;          /* with `value` */
    fold_function *fold; /* `value`, folded with this; or NULL. A DAG is folded in one call. */

    struct worker *team; /* for one giant case: the worker whose pool shares the work; or NULL */
    struct check_memory *memory;
    bool avx2; /* whether the CPU has it, and the kernel in use allows it */
};

static inline bool check_gives_values(const struct check_request *request) {
    return request->order || request->fold != NULL;
}

/* The sum of n over the cases. */
size_t check_total_n(const struct check_request *request);

enum check_result check_trees(const struct check_request *request);
enum check_result check_parents(const struct check_request *request);
enum check_result check_forests(const struct check_request *request);
enum check_result check_graphs(const struct check_request *request);
enum check_result check_dags(const struct check_request *request);
enum check_result check_polygons(const struct check_request *request);

/* Copies `count` labels with `base` added, and returns whether all were from 1 to n. It may write
 * RELABEL_SLACK numbers more. */
enum { RELABEL_SLACK = 40 };
bool check_relabel(const uint32_t *labels, size_t count, uint32_t n, uint32_t base, uint32_t *to,
                   bool avx2);

/* Gives each case a `value` of zeros. */
enum check_result check_give_values(const struct check_request *request);

/* Gives each case its `degree`, if the request asks for it. The labels must be in range. */
enum check_result check_count_degrees(const struct check_request *request);

/* Several small cases are checked as one structure, in which the labels of each come after those of
 * the cases before it. This takes the order of that whole, and gives each case its own `order`. */
enum check_result check_split_order(const struct check_request *request, const spg_edge *order);

/* Gives a tree that is known to be one its `order`, and a `value` of zeros. They lie in `room`,
 * which has tree_order_room bytes. */
size_t tree_order_room(uint32_t n);
void tree_find_order(spg_case *tree, void *room, bool avx2);

/* The part of check_trees for a team. */
enum check_result check_giant_tree(const struct check_request *request);
