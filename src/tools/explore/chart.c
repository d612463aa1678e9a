/* Games on one number or two, on a grid of cells. Where there are more positions than cells, a cell
 * stands for several, so a chart's size does not grow with them. */
#include <inttypes.h>
#include <string.h>

#include "explore/explore.h"
#include "report/chart.h"

enum {
    LEFT = 72, /* of the plot */
    TOP = SVG_HEADING_HEIGHT + 4,
    PLOT_WIDTH = SVG_WIDTH - LEFT - 2 * SVG_MARGIN,
    HEAP_PLOT_HEIGHT = 320,
    FOOT = 56,
    SMALLEST_CELL_WITH_TEXT = 20,
};

#define LOST_COLOUR "#d55e00"
#define WON_COLOUR "#0072b2"

static struct axis cells_axis(uint64_t first, uint64_t count, double length, const char *name) {
    return (struct axis){AXIS_CELLS, (double)first, (double)(first + count - 1), length,
                         .name = name};
}

/* ---- One heap ---- */

static void draw_dots(FILE *to, const struct exploration *exploration, const struct plot *plot,
                      bool lost) {
    enum { GRID = 2 }; /* pixels within which dots are drawn once */
    const double room = plot->x.length / (double)exploration->count;
    (void)fprintf(to, "<path stroke='%s' stroke-width='%.1f' stroke-linecap='round' d='",
                  lost ? LOST_COLOUR : WON_COLOUR, MIN(MAX(room, lost || room > 1 ? 5 : 2.4), 8));
    int last_column[HEAP_PLOT_HEIGHT / GRID + 1] = {0};
    for (uint64_t i = 0; i < exploration->count; i++) {
        const double across = plot_x(plot, plot->x.low + (double)i);
        const double down = plot_y(plot, exploration->values[i]);
        int *column = &last_column[(int)(down - TOP) / GRID];
        if ((exploration->values[i] == 0) == lost && *column != (int)across / GRID + 1) {
            *column = (int)across / GRID + 1;
            (void)fprintf(to, "M%.1f %.1fh.1", across, down);
        }
    }
    (void)fputs("'/>\n", to);
}

static void draw_heap(FILE *to, const struct exploration *exploration) {
    uint32_t largest = 0;
    for (uint64_t i = 0; i < exploration->count; i++)
        largest = MAX(largest, exploration->values[i]);
    const struct plot plot = {
        LEFT, TOP, cells_axis(exploration->min_n, exploration->count, PLOT_WIDTH, "heap"),
        cells_axis(0, (uint64_t)largest + 1, HEAP_PLOT_HEIGHT, "Grundy value")};
    const struct period period = exploration->period;
    svg_start(to, TOP + HEAP_PLOT_HEIGHT + FOOT, exploration->problem->name,
              period.length == 0 ? "The value of each heap. Those of value 0 are lost."
                                 : phrase("The value of each heap. From %" PRIu64
                                          " on, in the shaded part, the period is %" PRIu64 ".",
                                          period.start, period.length)
                                       .text);
    if (period.length != 0) {
        const double start = plot_x(&plot, (double)period.start - 0.5);
        svg_box(to, start, TOP, LEFT + PLOT_WIDTH - start, HEAP_PLOT_HEIGHT, "#eef4f9");
    }
    plot_draw_axes(to, &plot);
    draw_dots(to, exploration, &plot, false);
    draw_dots(to, exploration, &plot, true);
}

/* ---- Two numbers: the first goes up, and the second across ---- */

/* Marks each of the cells in row `row` that holds a lost position. */
static void find_lost_cells(const struct exploration *exploration, size_t side, size_t cells,
                            size_t row, bool *is_lost) {
    memset(is_lost, 0, cells + 1);
    for (size_t a = (row * side + cells - 1) / cells; a * cells < (row + 1) * side; a++)
        for (size_t b = 0; b < side; b++)
            is_lost[b * cells / side] |= exploration->values[a * side + b] == 0;
}

static void draw_lost_cells(FILE *to, const struct exploration *exploration, size_t side,
                            double length) {
    const size_t cells = MIN(side, PLOT_WIDTH / 2);
    const double cell = length / (double)cells;
    (void)fprintf(to,
                  "<path transform='translate(%d %d) scale(%.4f)' fill='" LOST_COLOUR
                  "' shape-rendering='crispEdges' d='",
                  LEFT, TOP, cell);
    for (size_t row = 0; row < cells; row++) {
        bool is_lost[PLOT_WIDTH];
        find_lost_cells(exploration, side, cells, row, is_lost);
        for (size_t start = 0, end = 0; start < cells; start = end + 1) {
            for (end = start; is_lost[end];)
                end++;
            if (end > start)
                (void)fprintf(to, "M%zu %zuH%zuv1H%zuz", start, cells - 1 - row, end, start);
        }
    }
    (void)fputs("'/>\n", to);
}

static void draw_cell_values(FILE *to, const struct exploration *exploration, size_t side,
                             double cell) {
    const double length = cell * (double)side;
    for (size_t line = 1; line < side; line++)
        (void)fprintf(to, "<path d='M%.1f %dv%.1fM%d %.1fh%.1f' stroke='#fff'/>\n",
                      LEFT + cell * (double)line, TOP, length, LEFT, TOP + cell * (double)line,
                      length);
    for (size_t a = 0; a < side; a++) {
        for (size_t b = 0; b < side; b++) {
            const uint32_t value = exploration->values[a * side + b];
            svg_text(to, LEFT + cell * ((double)b + 0.5),
                     TOP + length - cell * ((double)a + 0.5) + 4,
                     value == 0 ? " font-size='11' text-anchor='middle' fill='#fff'" SVG_BOLD
                                : " font-size='11'" SVG_TICK_BELOW,
                     phrase("%" PRIu32, value).text);
        }
    }
}

static void draw_map(FILE *to, const struct exploration *exploration) {
    enum { LARGEST_CELL = 44 };
    const size_t side = exploration->max_n - exploration->min_n + 1;
    const double length = (double)MIN(side * LARGEST_CELL, PLOT_WIDTH);
    const double cell = length / (double)side;
    const bool has_text = cell >= SMALLEST_CELL_WITH_TEXT;
    svg_start(to, TOP + length + FOOT, exploration->problem->name,
              has_text ? "The Grundy value of each position. The filled ones are lost."
              : side <= PLOT_WIDTH / 2 ? "The filled positions are lost."
                                       : "A cell is filled if one of its positions is lost.");
    svg_box(to, LEFT, TOP, length, length, "#eef4f9");
    draw_lost_cells(to, exploration, side, length);
    if (has_text)
        draw_cell_values(to, exploration, side, cell);
    plot_draw_axes(
        to, &(struct plot){LEFT, TOP, cells_axis(exploration->min_n, side, length, "second number"),
                           cells_axis(exploration->min_n, side, length, "first number")});
}

void explore_write_chart(FILE *to, const struct exploration *exploration) {
    if (exploration->numbers == 1)
        draw_heap(to, exploration);
    else
        draw_map(to, exploration);
    svg_end(to);
}
