/* AtCoder AGC033 C. Each vertex of a tree has a coin. A move takes the coins on one vertex, and all
 * other coins step towards it. Whoever cannot move loses.
 *
 *     sprague explore coins.spg -n 14 */
#include <sprague.h>

/* The vertices with coins always form a tree. A move empties all its leaves but the chosen one. */
static void moves(const spg_position *tree) {
    for (uint32_t chosen = 1; chosen <= tree->n; chosen++) {
        for (uint32_t v = 1; v <= tree->n; v++)
            if (v != chosen && tree->degree[v] == 1)
                spg_remove_vertex(tree, v);
        if (tree->n > 1)
            spg_keep(tree, chosen);
        spg_end_move(tree, chosen, 0);
    }
}

/* The theorem: a move shortens the longest path by 1 or 2 edges, as the player likes, so the second
 * player wins when its length is 1 more than a multiple of 3. Without `decide`, the rules alone
 * would answer small trees. */
static void decide(const spg_case *tree, spg_verdict *verdict) {
    uint32_t *height = tree->value;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < tree->n - 1; i++) {
        spg_edge edge = tree->order[i];
        uint32_t branch = height[edge.child] + 1;
        if (longest < height[edge.parent] + branch)
            longest = height[edge.parent] + branch;
        if (height[edge.parent] < branch)
            height[edge.parent] = branch;
    }
    verdict->first_wins = longest % 3 != 1;
}

const spg_game spg_plugin = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "coins",
    .shape = SPG_TREE,
    .layout = SPG_LAYOUT_BARE,
    .win = "First",
    .lose = "Second",
    .decide = decide,
    .moves = moves,
    .unrooted = true,
};
