#include "explain/draw.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/visible.h"

/* Red against blue, and always with a second cue, for those who do not see colours apart. */
#define RED "#d62728"
#define PALE_RED "#fbd5d5"
#define BLUE "#a9d3f5"
#define GREY "#8c8c8c"
#define BLACK "#222222"

/* Attributes of a node or an edge. */
#define IN_RED "color=\"" RED "\", penwidth=3"
#define IN_GREY "color=\"" GREY "\", fontcolor=\"" GREY "\""

/* In a DOT string a backslash starts an escape, and an ampersand an entity. */
static void print_as_text(struct printer *printer, const char *text) {
    for (size_t size = strlen(text); size > 0;) {
        struct visible_character shown = visible_character(text, size);
        for (const char *at = *text == '\n' ? "\n" : shown.text; *at != '\0'; at++) {
            if (*at == '&' || *at == '\n')
                PRINT(printer, "%s", *at == '&' ? "&amp;" : "\\n");
            else
                PRINT(printer, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
        }
        text += shown.length;
        size -= shown.length;
    }
}

void draw_begin(struct printer *printer, const char *caption) {
    PRINT(printer, "graph sprague {\n    fontname=Helvetica; fontsize=12; pad=0.15\n");
    PRINT(printer, "    label=\"\\n");
    print_as_text(printer, caption);
    PRINT(printer, "\"\n    node [style=filled, fillcolor=white, fontname=Helvetica]\n");
}

void draw_end(struct printer *printer) {
    PRINT(printer, "}\n");
}

/* ---- Trees and other graphs. Graphviz places their vertices. ---- */

/* In rows, a tree with more vertices at one depth is too wide for a screen. */
enum { WIDEST_ROW = 24 };

static void draw_vertex(struct printer *printer, const struct drawing *drawing, uint32_t vertex) {
    const struct vertex_look *look = &drawing->vertices[vertex];
    PRINT(printer, "    %s%u [label=<<b>%u</b>", drawing->prefix, vertex,
          vertex - 1 + drawing->base);
    if (look->note[0] != '\0')
        PRINT(printer, "<br/><font point-size=\"10\">%s</font>", look->note);
    PRINT(printer, ">");
    if (look->blue)
        PRINT(printer, ", fillcolor=\"" BLUE "%s\"", look->grey ? "66" : "");
    if (look->ringed)
        PRINT(printer, ", peripheries=2");
    PRINT(printer, "%s]\n", look->red ? ", " IN_RED : look->grey ? ", " IN_GREY : "");
}

static void draw_vertices(struct printer *printer, const struct drawing *drawing) {
    assert(drawing->structure->n <= DRAW_MAX_N);
    PRINT(printer, "    node [shape=circle, fixedsize=shape, width=0.55]\n");
    for (uint32_t vertex = 1; vertex <= drawing->structure->n; vertex++)
        draw_vertex(printer, drawing, vertex);
}

static void draw_edge(struct printer *printer, const struct drawing *drawing, spg_edge edge,
                      bool marked) {
    const char *look = "";
    if (marked && drawing->marked_look == EDGE_RED_ARROW)
        look = " [" IN_RED ", dir=forward]";
    else if (marked && drawing->marked_look == EDGE_RED_DASHED)
        look = " [" IN_RED ", style=dashed]";
    else if (drawing->vertices[edge.child].grey || drawing->vertices[edge.parent].grey)
        look = " [" IN_GREY "]";
    PRINT(printer, "    %s%u -- %s%u%s\n", drawing->prefix, edge.parent, drawing->prefix,
          edge.child, look);
}

static bool is_marked(const struct drawing *drawing, uint32_t from, uint32_t to) {
    return from == drawing->marked_edge.parent && to == drawing->marked_edge.child;
}

static bool is_wide(const spg_case *tree) {
    uint32_t depth[DRAW_MAX_N + 1] = {0};
    uint32_t at_depth[DRAW_MAX_N] = {0};
    for (size_t i = tree->row_count; i-- > 0;) {
        spg_edge edge = tree->order[i];
        depth[edge.child] = depth[edge.parent] + 1;
        if (++at_depth[depth[edge.child]] > WIDEST_ROW)
            return true;
    }
    return false;
}

void draw_tree_layout(struct printer *printer, const spg_case *tree) {
    assert(tree->n <= DRAW_MAX_N);
    PRINT(printer, "    %s\n",
          is_wide(tree) ? "layout=twopi; overlap=scale" : "ordering=out; ranksep=0.35");
}

/* The edges are written by their children's labels, since `order` varies from run to run. */
void draw_tree(struct printer *printer, const struct drawing *drawing) {
    const spg_case *tree = drawing->structure;
    draw_vertices(printer, drawing);
    uint32_t parent[DRAW_MAX_N + 1] = {0};
    for (size_t i = 0; i < tree->row_count; i++)
        parent[tree->order[i].child] = tree->order[i].parent;
    for (uint32_t child = 1; child <= tree->n; child++)
        if (parent[child] != 0)
            draw_edge(printer, drawing, (spg_edge){.child = child, .parent = parent[child]},
                      is_marked(drawing, parent[child], child));
}

void draw_graph(struct printer *printer, const struct drawing *drawing, bool directed) {
    const spg_case *graph = drawing->structure;
    assert(graph->row_count <= DRAW_MAX_EDGES);
    draw_vertices(printer, drawing);
    PRINT(printer, "    edge [dir=%s]\n", directed ? "forward" : "none");
    bool was_marked = false; /* of repeated edges, only the first is */
    for (size_t i = 0; i < graph->row_count; i++) {
        spg_edge edge = {.parent = graph->rows[2 * i], .child = graph->rows[2 * i + 1]};
        bool marked = is_marked(drawing, edge.parent, edge.child) ||
                      (!directed && is_marked(drawing, edge.child, edge.parent));
        draw_edge(printer, drawing, edge, marked && !was_marked);
        was_marked |= marked;
    }
}

/* ---- Polygons. Every corner and curve is placed here, and Graphviz only renders them. ---- */

enum { SMALLEST_RADIUS = 130, RADIUS_PER_CORNER = 5, LABEL_GAP = 15 }; /* in points */

/* With more corners, a straight diagonal leaves an ear too thin to see. */
enum { MOST_FOR_STRAIGHT_DIAGONALS = 16 };

static double radius_of(const struct drawing *drawing) {
    return MAX(SMALLEST_RADIUS, RADIUS_PER_CORNER * drawing->structure->n);
}

/* The point at `radius` from the centre, towards a corner. Corners go clockwise from the top. */
static void print_point(struct printer *printer, const struct drawing *drawing, uint32_t corner,
                        double radius, char separator) {
    double angle = 2 * M_PI * corner / drawing->structure->n;
    PRINT(printer, " %ld%c%ld", lround(drawing->centre.x + radius * sin(angle)), separator,
          lround(drawing->centre.y + radius * cos(angle)));
}

/* The last three points of the Bezier curve between two corners. A curved diagonal is an arc that
 * meets the circle of corners at right angles: such arcs cross only where straight lines would. */
static void print_curve(struct printer *printer, const struct drawing *drawing, uint32_t from,
                        uint32_t to, char separator) {
    uint32_t n = drawing->structure->n;
    uint32_t apart = MAX(from, to) - MIN(from, to);
    apart = MIN(apart, n - apart);
    double radius = radius_of(drawing);
    double inner = radius;
    if (apart > 1 && n > MOST_FOR_STRAIGHT_DIAGONALS) {
        double half_angle = M_PI * apart / n;
        inner *= 1 - 4 * sin(half_angle) / (3 * (1 + sin(half_angle)));
    }
    print_point(printer, drawing, from, inner, separator);
    print_point(printer, drawing, to, inner, separator);
    print_point(printer, drawing, to, radius, separator);
}

static bool is_a_face(struct triangle face) {
    return face.c != 0;
}

static void paint_face(struct printer *printer, const struct drawing *drawing, struct triangle face,
                       const char *colour) {
    if (!is_a_face(face))
        return;
    PRINT(printer, " c 7 -%s C 7 -%s b 10", colour, colour);
    print_point(printer, drawing, face.a, radius_of(drawing), ' ');
    print_curve(printer, drawing, face.a, face.b, ' ');
    print_curve(printer, drawing, face.b, face.c, ' ');
    print_curve(printer, drawing, face.c, face.a, ' ');
}

/* A graph has no faces, so they are painted behind it, in the commands of the xdot format. */
void draw_polygon_layout(struct printer *printer, const struct drawing *drawings, size_t count) {
    PRINT(printer, "    layout=nop2; notranslate=true\n    _background=\"");
    for (const struct drawing *drawing = drawings; drawing < drawings + count; drawing++) {
        paint_face(printer, drawing, drawing->faces.red, PALE_RED);
        paint_face(printer, drawing, drawing->faces.black, BLACK);
    }
    PRINT(printer, "\"\n");
}

static bool is_red(const struct drawing *drawing, uint32_t corner) {
    return is_a_face(drawing->faces.red) && triangle_has(drawing->faces.red, corner);
}

static void draw_corner(struct printer *printer, const struct drawing *drawing, uint32_t corner) {
    PRINT(printer, "    %s%u [shape=point, fillcolor=black, pos=\"", drawing->prefix, corner);
    print_point(printer, drawing, corner, radius_of(drawing), ',');
    PRINT(printer, "\"]\n    %sname%u [shape=plain, style=solid, label=%u, pos=\"", drawing->prefix,
          corner, corner + drawing->base);
    print_point(printer, drawing, corner, radius_of(drawing) + LABEL_GAP, ',');
    PRINT(printer, "\"%s]\n", is_red(drawing, corner) ? ", fontcolor=\"" RED "\"" : "");
}

static void draw_side(struct printer *printer, const struct drawing *drawing, uint32_t from,
                      uint32_t to) {
    PRINT(printer, "    %s%u -- %s%u [pos=\"", drawing->prefix, from, drawing->prefix, to);
    print_point(printer, drawing, from, radius_of(drawing), ',');
    print_curve(printer, drawing, from, to, ',');
    PRINT(printer, "\"%s]\n", is_red(drawing, from) && is_red(drawing, to) ? ", " IN_RED : "");
}

void draw_polygon(struct printer *printer, const struct drawing *drawing) {
    const spg_case *polygon = drawing->structure;
    assert(polygon->n >= 3 && polygon->n <= DRAW_MAX_N);
    for (uint32_t corner = 0; corner < polygon->n; corner++)
        draw_corner(printer, drawing, corner);
    for (uint32_t corner = 1; corner < polygon->n; corner++)
        draw_side(printer, drawing, corner - 1, corner);
    /* The side from 0 to n-1, and each diagonal, is the long side of exactly one triangle. */
    for (uint32_t i = 0; i < polygon->n - 2; i++) {
        struct triangle triangle = triangle_at(polygon->rows, i);
        draw_side(printer, drawing, triangle.a, triangle.c);
    }
}
