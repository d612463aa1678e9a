/* Trees, graphs and triangulations in Graphviz's DOT language. They know nothing of games.
 *
 * Each function writes statements for the inside of a graph that draw_begin has opened. Several
 * structures can share one graph if their drawings have different prefixes. */
#pragma once

#include "report/printer.h"
#include "structure/polygon/triangle.h"

/* Past these, the labels cannot be read or the edges told apart. */
enum { DRAW_MAX_N = 200, DRAW_MAX_EDGES = 600 };

struct vertex_look {
    char note[32]; /* a second, smaller line; it must hold no markup */
    bool blue;
    bool ringed; /* a double outline, as for a root */
    bool red;
    bool grey; /* and so are its edges */
};

enum edge_look { EDGE_PLAIN, EDGE_RED_ARROW, EDGE_RED_DASHED };

/* A zeroed triangle is none. */
struct face_looks {
    struct triangle black;
    struct triangle red;
};

/* In points, with y upwards. */
struct point {
    double x, y;
};

/* Only `structure` is required; a zeroed look is plain. */
struct drawing {
    const spg_case *structure; /* within the limits above. A tree needs its `order`. */
    unsigned base;             /* the label to show for the first vertex or corner */
    char prefix[24];           /* for the names of its nodes: a letter, then letters, digits or _ */

    struct vertex_look vertices[DRAW_MAX_N + 1];
    spg_edge marked_edge; /* an arrow leads from `parent` to `child` */
    enum edge_look marked_look;

    struct face_looks faces;
    struct point centre; /* of a polygon */
};

/* Opens and closes the graph. The caption's lines are parted by newlines, and may hold any text. */
void draw_begin(struct printer *printer, const char *caption);
void draw_end(struct printer *printer);

/* A tree or a forest, from its roots down. The first function says how Graphviz is to lay the
 * graph out, in rows or in rings, and is called once for a graph. */
void draw_tree_layout(struct printer *printer, const spg_case *tree);
void draw_tree(struct printer *printer, const struct drawing *drawing);

/* Any graph, from its `rows`. Graphviz's default layout suits it. */
void draw_graph(struct printer *printer, const struct drawing *drawing, bool directed);

/* The first function is called once for a graph, with all its polygons. It fixes the layout and
 * paints their faces. */
void draw_polygon_layout(struct printer *printer, const struct drawing *drawings, size_t count);
void draw_polygon(struct printer *printer, const struct drawing *drawing);
