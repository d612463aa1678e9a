/* Codeforces 1498F, Christmas Game. A move takes presents from a vertex to its k-th ancestor, and
 * the answer is who wins for each choice of the root. christmas.spg is its problem file.
 *
 *     sprague solve christmas.spg 1.in
 *
 * It is a staircase, so the Grundy value is the XOR of the presents at the depths d for which d / k
 * is odd. `start_case` works out those XORs for every root at once, and `decide` looks one up. */
#include <sprague.h>

struct xors {
    size_t depths; /* 2k, since only a depth's remainder matters */
    uint64_t at[]; /* at[v * depths + d]: the presents at distance d from v, modulo `depths` */
};

/* Adds what a vertex has to a neighbour, from which it is all one step further. */
static void add_shifted(uint64_t *to, const uint64_t *from, size_t depths) {
    for (size_t d = 0; d < depths; d++)
        to[(d + 1) % depths] ^= from[d];
}

static void *start_case(const spg_case *tree) {
    int64_t k = spg_number(tree, "k");
    spg_values presents = spg_field(tree, "a");
    if (k < 1 || presents.count != tree->n) {
        spg_refuse(tree, "found no game, expected k >= 1 and one number a for each vertex");
        return NULL;
    }
    size_t depths = 2 * (k < tree->n ? (size_t)k : tree->n);
    struct xors *xors = spg_scratch(tree, 1 + (tree->n + (size_t)1) * depths, sizeof(uint64_t));
    if (xors == NULL)
        return NULL;
    xors->depths = depths;
    for (size_t v = 1; v <= tree->n; v++)
        xors->at[v * depths] = (uint64_t)presents.at[v - 1];

    /* From the leaves up, each vertex gets its subtree. */
    for (size_t i = 0; i < tree->row_count; i++)
        add_shifted(xors->at + tree->order[i].parent * depths,
                    xors->at + tree->order[i].child * depths, depths);

    /* From the root down, it gets the rest: all that its parent has, without its own subtree. There
     * is no vertex 0, so that row is free to work in. */
    for (size_t i = tree->row_count; i-- > 0;) {
        uint64_t *child = xors->at + tree->order[i].child * depths;
        for (size_t d = 0; d < depths; d++)
            xors->at[d] = xors->at[tree->order[i].parent * depths + d];
        add_shifted(xors->at, child, depths);
        add_shifted(child, xors->at, depths);
    }
    return xors;
}

/* With `on each 1..n`, the one "heap" of a verdict is the root. */
static void decide(const spg_case *tree, spg_verdict *verdict) {
    const struct xors *xors = tree->state;
    const uint64_t *from_root = xors->at + (size_t)tree->heaps[0] * xors->depths;
    uint64_t grundy = 0;
    for (size_t d = xors->depths / 2; d < xors->depths; d++)
        grundy ^= from_root[d];
    spg_set_grundy(verdict, grundy);
}

const spg_game spg_plugin = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "christmas",
    .summary = "move presents to the k-th ancestor; no move loses",
    .shape = SPG_FIELDS,
    .layout = SPG_LAYOUT_BARE,
    .win = "1",
    .lose = "0",
    .has_grundy = true,
    .start_case = start_case,
    .decide = decide,
};
