#include "gen/structures/structures.h"

#include "gen/winners/aim.h"

static const enum gen_shape TREES[] = {GEN_RANDOM,      GEN_DEEP,  GEN_PATH,   GEN_STAR,
                                       GEN_CATERPILLAR, GEN_BROOM, GEN_SPIDER, GEN_BINARY,
                                       GEN_K_ARY,       GEN_ODD};
static const enum gen_shape GRAPHS[] = {GEN_RANDOM, GEN_SPARSE, GEN_DENSE, GEN_LAYERED,
                                        GEN_LONG,   GEN_CYCLES, GEN_STAR};
static const enum gen_shape POLYGONS[] = {GEN_RANDOM, GEN_FAN, GEN_ZIGZAG, GEN_BALANCED};

#define SHAPES(list)                                                                               \
    { list, COUNT_OF(list) }

const struct structure_maker STRUCTURE_MAKERS[STRUCTURE_KINDS] = {
    [STRUCTURE_TREE] = {"trees", SHAPES(TREES), tree_obstacle, make_tree, NULL},
    [STRUCTURE_PARENTS] = {"trees", SHAPES(TREES), tree_obstacle, make_parents, NULL},
    [STRUCTURE_FOREST] = {"trees", SHAPES(TREES), NULL, make_forest, NULL},
    [STRUCTURE_GRAPH] = {"graphs", SHAPES(GRAPHS), NULL, make_graph, graph_suitable_rows},
    [STRUCTURE_DIGRAPH] = {"graphs", SHAPES(GRAPHS), NULL, make_graph, graph_suitable_rows},
    [STRUCTURE_DAG] = {"graphs", SHAPES(GRAPHS), NULL, make_graph, graph_suitable_rows},
    [STRUCTURE_TRIANGULATION] = {"polygons", SHAPES(POLYGONS), triangulation_obstacle,
                                 make_triangulation, NULL},
};

static void bound_degree(struct wanted_traits *traits, enum relation relation,
                         struct interval bound) {
    const struct interval degrees = {0, ANY_DEGREE};
    const struct interval allowed = interval_narrow(degrees, relation, bound);
    traits->max_degree = MIN(traits->max_degree, (uint32_t)interval_nearest(degrees, allowed.high));
    traits->min_degree = MAX(traits->min_degree, (uint32_t)interval_nearest(degrees, allowed.low));
}

struct wanted_traits traits_wanted(const struct limit_set *limits, unsigned step,
                                   const struct interval *ranges) {
    struct wanted_traits traits = {.max_degree = ANY_DEGREE};
    for (unsigned i = limits->first[step]; i < limits->first[step + 1]; i++) {
        const struct limit *limit = &limits->items[i];
        traits.simple |= limit->kind == LIMIT_SIMPLE;
        traits.connected |= limit->kind == LIMIT_CONNECTED;
        traits.ordered |= limit->kind == LIMIT_ORDERED;
        traits.star |= limit->kind == LIMIT_STAR;
        traits.binary |= limit->kind == LIMIT_BINARY;
        if (limit->kind == LIMIT_PATH || limit->kind == LIMIT_BINARY)
            bound_degree(&traits, RELATION_AT_MOST,
                         interval_point(limit->kind == LIMIT_PATH ? 2 : 3));
        if (limit->kind == LIMIT_DEGREE)
            bound_degree(&traits, limit->relation, interval_of(&limit->right, ranges));
    }
    return traits;
}

void structure_memory_free(struct structure_memory *memory) {
    region_free(&memory->rows);
    region_free(&memory->scratch);
    key_set_free(&memory->edges);
}

bool structure_has_shape(enum structure_kind kind, enum gen_shape shape) {
    const struct gen_shapes shapes = STRUCTURE_MAKERS[kind].shapes;
    for (uint32_t i = 0; i < shapes.count; i++)
        if (shapes.list[i] == shape)
            return true;
    return shape == GEN_MIXED;
}

/* The one shape that the limits leave a tree, or GEN_MIXED. */
static enum gen_shape only_shape(enum structure_kind kind, const struct wanted_traits *traits) {
    if (!STRUCTURE_FORMS[kind].is_tree)
        return GEN_MIXED;
    return traits->star ? GEN_STAR : traits->max_degree <= 2 ? GEN_PATH : GEN_MIXED;
}

const char *structure_obstacle(enum structure_kind kind, const struct design *design,
                               const struct wanted_traits *traits, const struct game_aim *aim) {
    const struct structure_maker *maker = &STRUCTURE_MAKERS[kind];
    struct design settled = *design;
    if (settled.shape == GEN_MIXED)
        settled.shape = only_shape(kind, traits);
    const char *obstacle = maker->obstacle != NULL ? maker->obstacle(&settled, traits) : NULL;
    if (obstacle != NULL || design->winner == GEN_WINNER_ANY || !aim_has_theorem(aim, kind))
        return obstacle;
    return aim->obstacle(&settled);
}

void structure_choose_shape(enum structure_kind kind, struct design *design,
                            const struct wanted_traits *traits, const struct game_aim *aim,
                            struct random *random) {
    const struct gen_shapes shapes = STRUCTURE_MAKERS[kind].shapes;
    bool chooses_shape = design->shape == GEN_MIXED;
    bool chooses_black = STRUCTURE_FORMS[kind].has_black && design->black == GEN_BLACK_ANY &&
                         design->winner != GEN_WINNER_ANY;
    do {
        if (chooses_shape)
            design->shape = shapes.list[random_below(random, shapes.count)];
        if (chooses_black)
            design->black = (enum gen_black)random_between(random, GEN_BLACK_EAR, GEN_BLACK_INSIDE);
    } while (structure_obstacle(kind, design, traits, aim) != NULL);
}

uint32_t *structure_reserve(struct structure_job *job, size_t labels, size_t scratch,
                            spg_error *error) {
    job->rows = region_reserve(&job->memory->rows, labels * sizeof *job->rows, error);
    return job->rows == NULL
               ? NULL
               : region_reserve(&job->memory->scratch, scratch * sizeof(uint32_t), error);
}

void structure_swap_labels(struct structure_job *job, size_t edges, uint32_t one, uint32_t other) {
    for (uint32_t *label = job->rows; label < job->rows + 2 * edges; label++)
        *label ^= *label == one || *label == other ? one ^ other : 0;
    job->root ^= job->root == one || job->root == other ? one ^ other : 0;
}
