/* The structures of a case: what each is asked to be, and what the rest of the case needs of it. */
#include "gen/maker/listing.h"
#include "gen/maker/maker.h"

/* The design has settled the first structure. Any other chooses for itself. */
static bool design_structure(struct maker *maker, const struct step *step,
                             struct structure_job *job) {
    const struct plan *plan = maker->plan;
    struct design *design = &job->design;
    if (step == plan->main_structure &&
        structure_obstacle(job->kind, design, &job->traits, job->aim) == NULL)
        return true;
    bool is_asked_for = structure_has_shape(job->kind, plan->request.shape);
    design->shape = is_asked_for ? plan->request.shape : GEN_MIXED;
    design->black = STRUCTURE_FORMS[job->kind].has_black ? plan->request.black : GEN_BLACK_ANY;
    if (structure_obstacle(job->kind, design, &job->traits, job->aim) != NULL)
        design->winner = GEN_WINNER_ANY;
    maker->obstacle = structure_obstacle(job->kind, design, &job->traits, job->aim);
    if (maker->obstacle != NULL && maker->depth > 0) { /* one of many may do without the shape */
        design->shape = GEN_MIXED;
        maker->obstacle = structure_obstacle(job->kind, design, &job->traits, job->aim);
    }
    if (maker->obstacle == NULL)
        structure_choose_shape(job->kind, design, &job->traits, job->aim, job->random);
    return maker->obstacle == NULL;
}

static struct structure_job job_for(struct maker *maker, unsigned s) {
    const struct plan *plan = maker->plan;
    const struct format *format = maker->conditions->format;
    const struct step *step = &format->steps[s];
    bool is_first = maker->structure_count == 0;
    struct structure_job job = {.kind = step->structure,
                                .design = maker->design,
                                .row_count = (size_t)interval_of(&step->count, maker->ranges).low,
                                .traits =
                                    traits_wanted(maker->conditions->limits, s, maker->ranges),
                                .twists = plan->extras.twists,
                                .unshuffled = plan->request.unshuffled,
                                .root_is_first = format->root_field == NO_FIELD,
                                .aim = plan->aim,
                                .random = is_first ? maker->random : &maker->others.random,
                                .memory = &maker->memory->structure};
    job.traits.ordered |= maker_edges_ascend(maker) &&
                          (step->ends & maker->conditions->repaired_fields) != 0 &&
                          traits_need_ascending_edges(step, &job.traits);
    job.design.n = (uint64_t)interval_of(&step->size, maker->ranges).low;

    /* With `root: n` the root seldom matters, so the tree is built around it only once it has. */
    bool root_is_n = format->root_field == maker->conditions->n_field && maker->has_failed_check;
    if (job.root_is_first ||
        (is_first && (maker->root_token == SIZE_MAX ? !root_is_n : maker->root_is_free)))
        return job;
    int128 root = maker->ranges[format->root_field].low + 1 - format->base;
    job.fixed_root = (uint32_t)interval_nearest((struct interval){1, job.design.n}, root);
    return job;
}

/* The depths count from the root of the game. A forest is a tree with one more vertex on top. */
static bool note_depths(struct maker *maker, const struct structure_job *job) {
    const bool is_forest = job->kind == STRUCTURE_FOREST;
    const uint32_t n = (uint32_t)job->design.n + is_forest;
    const uint32_t root = is_forest ? n : job->root;
    const size_t size = (size_t)n + 1;
    uint32_t *parent =
        region_reserve(&maker->memory->structure.scratch, 5 * size * sizeof *parent, maker->error);
    uint8_t *odd = region_reserve(&maker->memory->odd_depth, n, maker->error);
    if (parent == NULL || odd == NULL)
        return false;
    uint32_t *order = parent + size;
    uint32_t *edges = job->kind == STRUCTURE_TREE ? job->rows : parent + 3 * size;
    for (size_t i = 0; job->kind != STRUCTURE_TREE && i < job->row_count; i++) {
        edges[2 * i] = job->rows[i] != 0 ? job->rows[i] : n;
        edges[2 * i + 1] = (uint32_t)i + 2 - is_forest;
    }
    tree_find_parents(edges, n, root, parent, order);
    odd[root - 1] = is_forest;
    for (size_t i = n - 1; i-- > 0;)
        odd[order[i] - 1] = !odd[parent[order[i]] - 1];
    maker->vertex_count = job->design.n;
    return true;
}

static bool note_first(struct maker *maker, const struct structure_job *job) {
    const struct plan *plan = maker->plan;
    const struct format *format = maker->conditions->format;
    maker->root = job->root;
    maker->root_is_bound = job->traits.binary && maker->listing == NULL;
    maker->is_aimed = job->is_aimed && plan->analysis->has_one_structure &&
                      job->design.winner == maker->design.winner;
    if (maker->root_token != SIZE_MAX && maker->root_is_free && job->root != 0) {
        int64_t root = (int64_t)job->root + format->base - 1;
        maker_tokens(maker)[maker->root_token] = root;
        maker->ranges[format->root_field] = interval_point(root);
    }
    bool needs_depths = maker->heaps != 0 && plan->aim != NULL && plan->aim->needs_depths &&
                        job->kind <= STRUCTURE_FOREST;
    return !needs_depths || note_depths(maker, job);
}

enum attempt maker_structure(struct maker *maker, unsigned s, const uint32_t **labels) {
    enum { LARGE_SCRATCH = 64 << 20 }; /* is given back before the tokens take their memory */
    const struct format *format = maker->conditions->format;
    const struct step *step = &format->steps[s];
    struct structure_job job = job_for(maker, s);
    if (maker->listing != NULL) {
        if (!listing_structure(maker->listing, &job, maker->error))
            return ATTEMPT_FAILED;
    } else if (design_structure(maker, step, &job) &&
               !STRUCTURE_MAKERS[job.kind].make(&job, maker->error)) {
        return ATTEMPT_FAILED;
    }
    if (job.rows == NULL)
        return ATTEMPT_DEAD_END;
    if (maker->structure_count++ == 0 && !note_first(maker, &job))
        return ATTEMPT_FAILED;
    if (job.memory->scratch.capacity >= LARGE_SCRATCH)
        region_free(&job.memory->scratch);
    *labels = job.rows;
    if (!STRUCTURE_FORMS[job.kind].on_one_line)
        return ATTEMPT_MADE;
    int64_t *parents = maker_add_tokens(maker, job.row_count);
    if (parents == NULL)
        return ATTEMPT_FAILED;
    for (size_t i = 0; i < job.row_count; i++)
        parents[i] = (int64_t)job.rows[i] + format->base - 1;
    return ATTEMPT_MADE;
}
