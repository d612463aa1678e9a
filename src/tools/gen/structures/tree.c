#include "gen/structures/tree.h"

#include <string.h>

#include "base/compiler.h"

enum { DEEP_MAX_K = 10, K_ARY_MAX_K = 16 };

/* From `min` to `max`, with each order of magnitude about as likely as the next. */
static uint32_t any_magnitude(struct random *random, uint32_t min, uint32_t max) {
    return min + (uint32_t)random_magnitude(random, max - min);
}

/* Aldous's construction: with shuffled labels, all n^(n-2) trees are equally likely. */
static void grow_uniform(uint32_t *parent, uint32_t n, struct random *random) {
    for (uint32_t v = 1; v < n; v++) {
        uint32_t drawn = random_below(random, n);
        parent[v] = MIN(drawn, v - 1);
    }
}

static void grow_deep(uint32_t *parent, uint32_t n, struct random *random) {
    uint32_t k = random_between(random, 2, DEEP_MAX_K);
    for (uint32_t v = 1; v < n; v++)
        parent[v] = v - 1 - random_below(random, MIN(k, v));
}

/* A path up to `hub`, and the other vertices around that: also the path and the star. */
static void grow_broom(uint32_t *parent, uint32_t n, uint32_t hub) {
    for (uint32_t v = 1; v < n; v++)
        parent[v] = MIN(v - 1, hub);
}

static void grow_caterpillar(uint32_t *parent, uint32_t n, uint32_t max_degree,
                             struct random *random) {
    uint32_t most_children = any_magnitude(random, 2, MIN(n / 4 + 2, MAX(max_degree, 4) - 2));
    for (uint32_t joint = 0; joint < n - 1;) {
        uint32_t next = joint + random_between(random, 1, most_children);
        for (uint32_t v = joint + 1; v <= next && v < n; v++)
            parent[v] = joint;
        joint = next;
    }
}

static void grow_spider(uint32_t *parent, uint32_t n, uint32_t max_degree, struct random *random) {
    uint32_t legs = any_magnitude(random, 3, n - 2);
    uint32_t legs_to_come = MIN(legs, max_degree) - 1;
    parent[1] = 0;
    for (uint32_t v = 2; v < n; v++) {
        bool starts_leg = random_below(random, n - v) < legs_to_come;
        legs_to_come -= starts_leg;
        parent[v] = starts_leg ? 0 : v - 1;
    }
}

static void grow_complete(uint32_t *parent, uint32_t n, uint32_t k) {
    for (uint32_t v = 1; v < n; v++)
        parent[v] = (v - 1) / k;
}

/* Returns whether the tree keeps its shape when its vertices are paired. */
static bool grow(uint32_t *parent, uint32_t n, enum gen_shape shape, bool paired,
                 uint32_t max_degree, struct random *random) {
    switch (shape) {
    case GEN_PATH:
    case GEN_STAR:
        grow_broom(parent, n, shape == GEN_PATH ? n : 0);
        return false;
    case GEN_BROOM: {
        uint32_t bristles = random_between(random, 2, n - 3);
        grow_broom(parent, n, n - 1 - MIN(bristles, max_degree - 1));
        return false;
    }
    case GEN_SPIDER:
        grow_spider(parent, n, max_degree, random);
        return false;
    case GEN_DEEP:
        grow_deep(parent, n, random);
        return true;
    case GEN_CATERPILLAR:
        grow_caterpillar(parent, n, max_degree, random);
        return true;
    case GEN_BINARY:
        grow_complete(parent, n, 2);
        return true;
    case GEN_K_ARY: {
        uint32_t k = random_between(random, 3, MIN(n - 1, K_ARY_MAX_K));
        grow_complete(parent, n, paired ? k + k % 2 : k);
        return true;
    }
    default:
        grow_uniform(parent, n, random);
        return true;
    }
}

void tree_grow(struct tree *tree, enum gen_shape shape, enum pairing pairing, uint32_t max_degree,
               struct random *random) {
    uint32_t n = tree->n;
    uint32_t *parent = tree->parent;
    bool paired = pairing != PAIRING_NONE;
    parent[0] = 0;
    if (grow(parent, n, shape, paired, max_degree != 0 ? max_degree : n, random) && paired)
        for (uint32_t twin = pairing == PAIRING_ALL_ODD ? 3 : 2; twin < n; twin += 2)
            parent[twin] = parent[twin - 1];
}

/* Only the last vertex so far is sure to have room, so children that do not fit go there. */
void tree_limit_degrees(struct tree *tree, enum pairing pairing, uint32_t max_degree) {
    uint32_t *parent = tree->parent;
    uint32_t *room = tree->spare;
    uint32_t first_pair = pairing == PAIRING_ALL_ODD ? 2 : 1;
    room[0] = max_degree;
    for (uint32_t v = 1, count; v < tree->n; v += count) {
        bool is_pair = pairing != PAIRING_NONE && max_degree > 2 && v >= first_pair &&
                       v + 1 < tree->n && parent[v] == parent[v + 1];
        count = is_pair ? 2 : 1;
        uint32_t above = room[parent[v]] >= count ? parent[v] : v - 1;
        room[above] -= count;
        for (uint32_t child = v; child < v + count; child++) {
            parent[child] = above;
            room[child] = max_degree - 1;
        }
    }
}

const uint32_t *tree_degrees(struct tree *tree) {
    uint32_t n = tree->n;
    uint32_t *degree = tree->spare;
    degree[0] = 0;
    for (uint32_t v = 1; v < n; v++) {
        degree[v] = 1;
        degree[tree->parent[v]]++;
    }
    return degree;
}

/* Both shuffles are Fisher and Yates's, inside out: each new item takes a random place, and what
 * was there moves to the end. The places of a block are drawn first, so that their cache misses
 * overlap. */
enum { SHUFFLE_BLOCK = 64 };

/* Returns the vertex that gets label 1. */
static uint32_t shuffle_labels(uint32_t *label, uint32_t n, struct random *random) {
    uint32_t labelled_first = 0;
    for (uint32_t first = 0; first < n; first += SHUFFLE_BLOCK) {
        const uint32_t count = MIN(n - first, SHUFFLE_BLOCK);
        uint32_t places[SHUFFLE_BLOCK];
        for (uint32_t i = 0; i < count; i++)
            __builtin_prefetch(&label[places[i] = random_below(random, first + i + 1)], 1);
        for (uint32_t i = 0, v = first; i < count; i++, v++) {
            label[v] = label[places[i]];
            label[places[i]] = v + 1;
            labelled_first = places[i] == labelled_first ? v : labelled_first;
        }
    }
    return labelled_first;
}

static void shuffle_edges(const struct tree *tree, const uint32_t *label, struct random *random,
                          uint32_t *rows) {
    for (size_t first = 1; first < tree->n; first += SHUFFLE_BLOCK) {
        const size_t count = MIN(tree->n - first, SHUFFLE_BLOCK);
        uint32_t *places[SHUFFLE_BLOCK];
        uint32_t edges[SHUFFLE_BLOCK][2];
        for (size_t i = 0, v = first; i < count; i++, v++) {
            const uint64_t bits = random_next(random);
            __builtin_prefetch(places[i] = rows + 2 * random_scale(bits, v), 1);
            const uint32_t own = label[v];
            const uint32_t difference = own ^ label[tree->parent[v]];
            edges[i][0] = own ^ (difference & -(uint32_t)(bits & 1));
            edges[i][1] = edges[i][0] ^ difference;
        }
        for (size_t i = 0; i < count; i++) {
            memmove(rows + 2 * (first + i - 1), places[i], sizeof *edges);
            memcpy(places[i], edges[i], sizeof *edges);
        }
    }
}

uint32_t tree_write_shuffled(struct tree *tree, bool root_first, struct random *random,
                             uint32_t *rows) {
    uint32_t *label = tree->spare;
    const uint32_t labelled_first = shuffle_labels(label, tree->n, random);
    if (root_first) {
        label[labelled_first] = label[tree->root];
        label[tree->root] = 1;
    }
    shuffle_edges(tree, label, random, rows);
    return label[tree->root];
}

uint32_t tree_write_in_order(struct tree *tree, bool root_first, uint32_t *rows) {
    uint32_t n = tree->n;
    uint32_t *label = tree->spare;
    memset(label, 0, n * sizeof *label);

    /* Numbering the way from the root to the top first keeps every parent before its children. */
    uint32_t labels = 0;
    for (uint32_t v = root_first ? tree->root : 0; label[v] == 0; v = tree->parent[v])
        label[v] = ++labels;
    for (uint32_t v = 1; v < n; v++) {
        if (label[v] == 0)
            label[v] = ++labels;
        uint32_t other = label[tree->parent[v]];
        uint32_t *row = rows + 2 * (size_t)(MAX(label[v], other) - 2);
        row[0] = MIN(label[v], other);
        row[1] = MAX(label[v], other);
    }
    return label[tree->root];
}

/* Leaves are taken off one by one. Each vertex keeps the XOR of its neighbours, which is its parent
 * by the time that it is a leaf itself. */
void tree_find_parents(const uint32_t *rows, uint32_t n, uint32_t root, uint32_t *parent,
                       uint32_t *order) {
    uint32_t *degree = order + n + 1;
    memset(parent, 0, (n + (size_t)1) * sizeof *parent);
    memset(degree, 0, (n + (size_t)1) * sizeof *degree);
    for (size_t end = 0; end < 2 * (size_t)(n - 1); end++) {
        parent[rows[end]] ^= rows[end ^ 1];
        degree[rows[end]]++;
    }
    for (uint32_t start = 1; start <= n; start++)
        for (uint32_t v = start; v != root && degree[v] == 1; v = parent[v]) {
            *order++ = v;
            degree[v] = 0;
            degree[parent[v]]--;
            parent[parent[v]] ^= v;
        }
}
