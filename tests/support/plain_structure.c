#include "support/plain_structure.h"

#include <stdlib.h>
#include <string.h>

#include "support/plain.h"

static bool is_kind(const struct plain_structure *structure, const char *kind) {
    return strcmp(structure->kind, kind) == 0;
}

size_t plain_row_width(const char *kind) {
    return strcmp(kind, "triangulation") == 0 ? 3 : 2;
}

bool plain_is_parent_array(const char *kind) {
    return strcmp(kind, "parents") == 0 || strcmp(kind, "forest") == 0;
}

static bool wants(struct plain_traits traits, const char *trait) {
    for (size_t i = 0; traits.notation != NULL && i < traits.notation->rule_count; i++)
        if (strcmp(traits.notation->rules[i].text, trait) == 0)
            return true;
    return false;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

/* The edges of the first rows, on vertices numbered afresh, since n may be far larger than the
 * text can bear out. */
struct survey {
    uint64_t *labels; /* a hash table, of each label plus 1 */
    size_t size;      /* of `labels` and `degree` */
    size_t *ends;     /* two for each edge, as positions in `labels` */
    size_t *degree;
    size_t edge_count;
    size_t joins; /* edges that joined two pieces */
};

/* Where the label is, or would be put. */
static size_t position_of(const struct survey *survey, uint64_t label) {
    size_t at = label % survey->size;
    while (survey->labels[at] != 0 && survey->labels[at] != label + 1)
        at = (at + 1) % survey->size;
    return at;
}

static size_t leader_of(size_t *leader, size_t vertex) {
    while (leader[vertex] != vertex)
        vertex = leader[vertex] = leader[leader[vertex]];
    return vertex;
}

static struct survey survey_rows(const uint32_t *rows, size_t count) {
    const size_t size = 3 * count + 1;
    struct survey survey = {.labels = plain_allocate(size, sizeof(uint64_t)),
                            .size = size,
                            .ends = plain_allocate(2 * count + 1, sizeof(size_t)),
                            .degree = plain_allocate(size, sizeof(size_t))};
    size_t *leader = plain_allocate(size, sizeof *leader);
    size_t ends = 0;
    for (size_t i = 0; i < 2 * count; i++)
        if (rows[i - i % 2] != 0) {
            const size_t at = position_of(&survey, rows[i]);
            survey.labels[at] = rows[i] + UINT64_C(1);
            survey.degree[at]++;
            survey.ends[ends++] = leader[at] = at;
        }
    survey.edge_count = ends / 2;
    for (size_t i = 0; i < ends; i += 2) {
        size_t u = leader_of(leader, survey.ends[i]);
        size_t v = leader_of(leader, survey.ends[i + 1]);
        survey.joins += u != v;
        leader[u] = v;
    }
    free(leader);
    return survey;
}

static void survey_free(struct survey *survey) {
    free(survey->labels);
    free(survey->ends);
    free(survey->degree);
}

/* Takes away vertices that no edge leads to, for as long as there are any. */
static bool has_no_cycle(const struct survey *survey) {
    const size_t size = survey->size;
    size_t *arriving = plain_allocate(4 * size + 1, sizeof *arriving);
    size_t *first = arriving + size; /* each holds an edge's number plus 1 */
    size_t *next = first + size;
    size_t *ready = next + size;
    for (size_t edge = 0; edge < survey->edge_count; edge++) {
        arriving[survey->ends[2 * edge + 1]]++;
        next[edge] = first[survey->ends[2 * edge]];
        first[survey->ends[2 * edge]] = edge + 1;
    }
    size_t count = 0;
    for (size_t vertex = 0; vertex < size; vertex++)
        if (arriving[vertex] == 0)
            ready[count++] = vertex;
    for (size_t i = 0; i < count; i++)
        for (size_t edge = first[ready[i]]; edge != 0; edge = next[edge - 1])
            if (--arriving[survey->ends[2 * edge - 1]] == 0)
                ready[count++] = survey->ends[2 * edge - 1];
    free(arriving);
    return count == size;
}

static bool is_simple(const struct survey *survey, bool directed) {
    uint64_t *keys = plain_allocate(survey->edge_count + 1, sizeof *keys);
    bool simple = true;
    for (size_t edge = 0; edge < survey->edge_count; edge++) {
        uint64_t u = survey->ends[2 * edge];
        uint64_t v = survey->ends[2 * edge + 1];
        keys[edge] = directed || u < v ? u << 32 | v : v << 32 | u;
        simple &= u != v;
    }
    qsort(keys, survey->edge_count, sizeof *keys, compare_keys);
    for (size_t edge = 1; edge < survey->edge_count; edge++)
        simple &= keys[edge] != keys[edge - 1];
    free(keys);
    return simple;
}

static size_t largest_degree(const struct survey *survey) {
    size_t largest = 0;
    for (size_t i = 0; i < survey->size; i++)
        largest = MAX(largest, survey->degree[i]);
    return largest;
}

/* With `upper_only`, a degree that further edges could still mend counts as fitting. */
static bool degree_fits(struct plain_traits traits, size_t degree, bool upper_only) {
    for (size_t i = 0; traits.notation != NULL && i < traits.notation->rule_count; i++) {
        const struct rule *rule = &traits.notation->rules[i];
        if (rule->kind != RULE_DEGREE ||
            notation_compares(traits.notation, rule, traits.values, (int64_t)degree))
            continue;
        struct rule excess = *rule;
        excess.relation = strcmp(rule->left, "degree") == 0 ? ">=" : "<=";
        bool too_high =
            notation_compares(traits.notation, &excess, traits.values, (int64_t)degree) &&
            !notation_compares(traits.notation, rule, traits.values, (int64_t)degree + 1);
        if (too_high || !upper_only)
            return false;
    }
    return true;
}

static bool shape_can_fit(const struct plain_structure *structure, const struct survey *survey,
                          struct plain_traits traits) {
    size_t largest = largest_degree(survey);
    return (!wants(traits, "shape = path") || largest <= 2) &&
           (!wants(traits, "shape = binary") ||
            (largest <= 3 && survey->degree[position_of(survey, structure->root)] <= 2));
}

static bool edges_can_stand(const struct plain_structure *structure, size_t count,
                            struct plain_traits traits) {
    struct survey survey = survey_rows(structure->rows, count);
    bool is_tree = is_kind(structure, "tree") || is_kind(structure, "parents");
    bool directed = is_kind(structure, "dag") || is_kind(structure, "digraph");
    bool fine = (!(is_tree || is_kind(structure, "forest")) || survey.joins == survey.edge_count) &&
                (!is_kind(structure, "dag") || has_no_cycle(&survey)) &&
                (!wants(traits, "simple") || is_simple(&survey, directed)) &&
                (survey.edge_count == 0 || degree_fits(traits, largest_degree(&survey), true)) &&
                (!is_tree || shape_can_fit(structure, &survey, traits));
    for (size_t row = 0; row < count && wants(traits, "ordered"); row++) {
        fine &= structure->rows[2 * row] < structure->rows[2 * row + 1];
        for (size_t other = 0; is_kind(structure, "tree") && other < row; other++)
            fine &= structure->rows[2 * other + 1] != structure->rows[2 * row + 1];
    }
    survey_free(&survey);
    return fine;
}

static size_t first_bad_triangle(const struct plain_structure *structure) {
    for (size_t row = 0; row < structure->row_count; row++) {
        const uint32_t *triangle = structure->rows + 3 * row;
        if (triangle[0] == triangle[1] || triangle[0] == triangle[2] || triangle[1] == triangle[2])
            return row;
        for (const uint32_t *earlier = structure->rows; earlier < triangle; earlier += 3)
            if (plain_overlap(earlier, triangle))
                return row;
    }
    return structure->row_count;
}

size_t plain_first_bad_row(const struct plain_structure *structure, struct plain_traits traits) {
    if (is_kind(structure, "triangulation"))
        return first_bad_triangle(structure);
    if (edges_can_stand(structure, structure->row_count, traits))
        return structure->row_count;
    size_t standing = 0;
    for (size_t failing = structure->row_count; failing - standing > 1;) {
        size_t middle = (standing + failing) / 2;
        *(edges_can_stand(structure, middle, traits) ? &standing : &failing) = middle;
    }
    return standing;
}

bool plain_whole_fits(const struct plain_structure *structure, struct plain_traits traits) {
    if (is_kind(structure, "triangulation") || traits.notation == NULL)
        return true;
    struct survey survey = survey_rows(structure->rows, structure->row_count);
    bool fine = !wants(traits, "connected") || survey.joins == structure->n - 1;
    if (is_kind(structure, "tree") || is_kind(structure, "parents"))
        fine &= !wants(traits, "shape = star") || largest_degree(&survey) == survey.edge_count;
    size_t met = 0;
    for (size_t i = 0; i < survey.size; i++) {
        met += survey.degree[i] != 0;
        fine &= survey.degree[i] == 0 || degree_fits(traits, survey.degree[i], false);
    }
    survey_free(&survey);
    return fine && (met == structure->n || degree_fits(traits, 0, false));
}
