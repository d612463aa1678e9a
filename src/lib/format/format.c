#include "format/format.h"

#include <string.h>

#define VERTICES .min_n = 1, .first_label = 1, .row_width = 2, .has_edges = true
#define EDGES VERTICES, .row_name = "edge", .label_name = "vertex", .labels = 2
#define PARENTS                                                                                    \
    VERTICES, .row_name = "parent", .label_name = "parent", .labels = 1, .on_one_line = true
#define FOREST .has_depth = true, .is_simple = true
#define TREE FOREST, .rows_less = 1, .has_root = true, .is_tree = true, .is_connected = true
#define GRAPH EDGES, .counts_rows = true, .has_root = true

const struct structure_form STRUCTURE_FORMS[STRUCTURE_KINDS] = {
    [STRUCTURE_TREE] = {"tree", EDGES, TREE},
    [STRUCTURE_PARENTS] = {"parents", PARENTS, TREE},
    [STRUCTURE_FOREST] = {"forest", PARENTS, FOREST},
    [STRUCTURE_GRAPH] = {"graph", GRAPH},
    [STRUCTURE_DIGRAPH] = {"digraph", GRAPH, .is_directed = true},
    [STRUCTURE_DAG] = {"dag", GRAPH, .is_directed = true, .has_depth = true},
    [STRUCTURE_TRIANGULATION] = {"triangulation", "triangle", "corner", .labels = 3, .min_n = 3,
                                 .rows_less = 2, .row_width = 3, .has_black = true,
                                 .is_simple = true, .is_connected = true},
};

unsigned format_find_field(const struct format *format, const char *name) {
    for (unsigned field = 0; field < format->field_count; field++)
        if (*format->fields[field].name == *name && strcmp(format->fields[field].name, name) == 0)
            return field;
    return NO_FIELD;
}

spg_shape format_shape(const struct format *format) {
    unsigned header = format->root_field == NO_FIELD ? 1 : 2;
    if (format->step_count != header + 2 || format->has_words)
        return SPG_FIELDS;
    const struct step *first = &format->steps[0];
    const struct step *last = &format->steps[header - 1];
    const struct step *rows = &format->steps[header];
    if (first->kind != STEP_VALUE || first->ends_line != (header == 1) ||
        rows->kind != STEP_STRUCTURE || expression_lone_field(&rows->size) != first->field ||
        (header == 2 && last->field != format->root_field))
        return SPG_FIELDS;
    if (rows->structure == STRUCTURE_TREE && format->base == 1)
        return header == 1 ? SPG_TREE : SPG_ROOTED_TREE;
    bool is_polygon = rows->structure == STRUCTURE_TRIANGULATION && format->base == 0;
    return is_polygon ? SPG_POLYGON : SPG_FIELDS;
}

bool format_has_vertices(const struct format *format) {
    for (unsigned step = 0; step < format->step_count; step++)
        if (format->steps[step].kind == STEP_STRUCTURE &&
            step_form(&format->steps[step])->has_edges)
            return true;
    return false;
}
