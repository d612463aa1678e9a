#include "structure/structure.h"

#include <assert.h>

#include "structure/flaw.h"

struct structure_type {
    enum check_result (*check)(const struct check_request *request);
    void (*find_flaw)(struct flaw_search *search); /* NULL if any rows will do */
};

static const struct structure_type TYPES[STRUCTURE_KINDS] = {
    [STRUCTURE_TREE] = {check_trees, flaw_find_in_tree},
    [STRUCTURE_PARENTS] = {check_parents, flaw_find_in_tree},
    [STRUCTURE_FOREST] = {check_forests, flaw_find_in_tree},
    [STRUCTURE_GRAPH] = {check_graphs, NULL},
    [STRUCTURE_DIGRAPH] = {check_graphs, NULL},
    [STRUCTURE_DAG] = {check_dags, flaw_find_in_dag},
    [STRUCTURE_TRIANGULATION] = {check_polygons, flaw_find_in_triangulation},
};

static void find_missing_trait(const struct traits *traits, bool with_degrees,
                               struct flaw_search *search) {
    const struct structure_form *form = &STRUCTURE_FORMS[search->kind];
    if (!form->is_simple)
        traits_find_not_simple(traits, form->is_directed, search);
    traits_find_unordered(traits, search);
    if (with_degrees)
        traits_find_bad_degree(traits, search);
    if (!form->is_connected)
        traits_find_pieces(traits, search);
}

/* Whether there is anything to look for, beside the degrees that the check of a tree counts, and
 * `simple` and `connected`. */
static bool asks_about_labels(const struct structure_form *form, const struct traits *traits) {
    return traits->ordered != NULL || (traits_bind_degrees(traits) && !form->is_tree);
}

static bool asks_about_edges(const struct structure_form *form, const struct traits *traits) {
    return (traits->simple != NULL && !form->is_simple) ||
           (traits->connected != NULL && !form->is_connected);
}

enum check_result structure_check(enum structure_kind kind, const struct check_request *request,
                                  const struct traits *traits) {
    assert(request->count == 1 || request->team == NULL);
    const struct structure_type *type = &TYPES[kind];
    if (traits == NULL)
        return type->check(request);

    const struct structure_form *form = &STRUCTURE_FORMS[kind];
    const bool reads_degrees = form->is_tree && traits_bind_degrees(traits);
    const bool reads_labels = asks_about_labels(form, traits);
    const bool reads_rows = reads_labels || asks_about_edges(form, traits);
    struct check_request widened = *request;
    widened.degrees |= reads_degrees;
    enum check_result result = type->check(&widened);
    for (size_t i = 0; reads_degrees && i < request->count && result == CHECK_PASSED; i++)
        result = traits_allow_degrees(traits, &request->cases[i]) ? CHECK_PASSED : CHECK_REFUSED;
    for (size_t i = 0; reads_rows && i < request->count && result == CHECK_PASSED; i++) {
        if (!reads_labels && request->cases[i].n <= TINY_GRAPH_N &&
            traits_allow_tiny_graph(traits, form->is_directed, &request->cases[i]))
            continue;
        spg_error unused;
        struct flaw_search search = {.kind = kind,
                                     .structure = &request->cases[i],
                                     .is_complete = true,
                                     .memory = request->memory,
                                     .error = &unused,
                                     .count = request->cases[i].row_count};
        find_missing_trait(traits, !reads_degrees, &search);
        result = search.result;
    }
    return result;
}

bool structure_is_sound(const struct structure_view *view, size_t *row, spg_error *error) {
    struct check_memory memory = {0};
    struct flaw_search search = {.kind = view->kind,
                                 .structure = view->structure,
                                 .base = view->base,
                                 .is_complete = view->is_complete,
                                 .memory = &memory,
                                 .error = error,
                                 .count = view->structure->row_count};
    if (TYPES[view->kind].find_flaw != NULL)
        TYPES[view->kind].find_flaw(&search);
    if (view->traits != NULL)
        find_missing_trait(view->traits, true, &search);
    check_memory_free(&memory);
    *row = search.count;
    return search.result == CHECK_PASSED;
}
