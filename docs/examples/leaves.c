/* Codeforces 1363C. Players remove a leaf in turn, and whoever removes vertex x wins.
 *
 *     sprague solve leaves.c tests.in */
#include <sprague.h>

/* Unless x is a leaf already, both players put off making it one until three vertices are left. */
static void decide(const spg_case *tree, spg_verdict *verdict) {
    verdict->first_wins = tree->degree[tree->root] <= 1 || tree->n % 2 == 0;
}

/* Take x if it is a leaf, and else the smallest leaf whose loss does not make it one. */
static void find_move(const spg_case *tree, spg_verdict *verdict) {
    uint32_t x = tree->root;
    uint32_t best = tree->degree[x] <= 1 ? x : UINT32_MAX;
    for (uint32_t i = 0; best != x && i < tree->n - 1; i++) {
        spg_edge edge = tree->order[i];
        bool exposes_x = edge.parent == x && tree->degree[x] == 2;
        if (tree->degree[edge.child] == 1 && !exposes_x && edge.child < best)
            best = edge.child;
    }
    verdict->move_length = 1;
    verdict->move[0] = best;
}

const spg_game spg_plugin = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "leaves",
    .shape = SPG_ROOTED_TREE,
    .layout = SPG_LAYOUT_COUNTED,
    .win = "Ayush",
    .lose = "Ashish",
    .decide = decide,
    .find_move = find_move,
    .degrees_only = true,
};
