/* A move takes any number of stones from one step to the step below, or from a vertex of a tree to
 * its parent. Those on the first step, or on a root, stay. Whoever cannot move loses.
 *
 * Theorem: the Grundy value is the XOR of the heaps that are an odd number of moves from the end.
 */
#include "games/context.h"
#include "games/games.h"
#include "games/heaps.h"
#include "games/rules/position.h"

static void moves_on_line(const spg_position *stairs) {
    int64_t *left = stairs->copy;
    for (size_t step = 1; step < stairs->count; step++) {
        while (left[step] > 0 && left[step - 1] < INT64_MAX) {
            left[step]--;
            left[step - 1]++;
            spg_move_to(stairs, left, stairs->count);
        }
        left[step - 1] = stairs->at[step - 1];
        left[step] = stairs->at[step];
    }
}

static void moves_on_tree(const spg_position *tree) {
    for (uint32_t v = 2; v <= tree->n; v++) {
        const uint32_t parent = tree->parent[v];
        for (int64_t left = tree->at[v], below = tree->at[parent]; left > 0 && below < INT64_MAX;) {
            spg_set_number(tree, v, --left);
            spg_set_number(tree, parent, ++below);
            spg_keep(tree, 1);
            spg_end_move(tree, v, parent);
        }
    }
}

/* Whether heap `i`, counted from 0, is an odd number of moves from the end. */
static inline bool is_odd(const spg_case *stairs, size_t i) {
    return stairs->n == 0 ? i % 2 != 0 : stairs->value[i + 1] != 0;
}

static void decide_on_line(const spg_case *stairs, spg_verdict *verdict) {
    uint64_t sum = 0;
    for (size_t i = 1; i < stairs->heap_count; i += 2)
        sum ^= (uint64_t)stairs->heaps[i];
    heaps_combine(stairs); /* to refuse a negative heap */
    spg_set_grundy(verdict, sum);
}

/* It leaves the parity of each vertex's depth in its `value`. */
static void decide_on_tree(const spg_case *tree, spg_verdict *verdict) {
    spg_error error;
    if (!position_check_numbers(tree, &error)) {
        context_fail(tree, &error);
        return;
    }
    uint64_t sum = 0;
    int64_t any = tree->root != 0 ? tree->heaps[tree->root - 1] : -1; /* a forest has other roots */
    uint32_t *is_odd_depth = tree->value;
    for (size_t i = tree->row_count; i-- > 0;) {
        const spg_edge edge = tree->order[i];
        const uint32_t odd = is_odd_depth[edge.child] = is_odd_depth[edge.parent] ^ 1;
        sum ^= (uint64_t)tree->heaps[edge.child - 1] & -(uint64_t)odd;
        any |= tree->heaps[edge.child - 1];
    }
    if (any < 0)
        heaps_combine(tree); /* to refuse a negative heap */
    spg_set_grundy(verdict, sum);
}

static void find_move(const spg_case *stairs, spg_verdict *verdict) {
    uint64_t sum = spg_grundy(verdict);
    size_t i = 0;
    while (!is_odd(stairs, i) || !can_cancel((uint64_t)stairs->heaps[i], sum))
        i++;
    spg_add_to_move(verdict, i + (stairs->n == 0 ? 1 : stairs->base));
    spg_add_to_move(verdict, (uint64_t)stairs->heaps[i] ^ sum);
}

#define STAIRCASE                                                                                  \
    HEAP_GAME, .name = "staircase",                                                                \
               .summary = "move stones one step down, or to the parent in a tree; no move loses",  \
               .has_grundy = true, .find_move = find_move

const spg_game STAIRCASE_GAME = {STAIRCASE, .decide = decide_on_line, .moves = moves_on_line,
                                 .position_size = SPG_ALL_NUMBERS};
const spg_game STAIRCASE_TREE_GAME = {STAIRCASE, .decide = decide_on_tree, .moves = moves_on_tree,
                                      .vertex_numbers = true};
