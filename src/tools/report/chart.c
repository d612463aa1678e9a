#include "report/chart.h"

#include <math.h>
#include <string.h>

#include "base/visible.h"

enum { LONGEST_TEXT = 88 }; /* characters */

/* They are Okabe and Ito's. */
const char *const SVG_COLOURS[SVG_COLOUR_COUNT] = {"#0072b2", "#d55e00", "#009e73",
                                                   "#cc79a7", "#e69f00", "#56b4e9"};

void svg_text(FILE *to, double x, double y, const char *style, const char *text) {
    const size_t size = strlen(text);
    size_t shown = 0;
    for (size_t count = 0; shown < size && count < LONGEST_TEXT; count++)
        shown += visible_character(text + shown, size - shown).length;
    (void)fprintf(to, "<text x='%.1f' y='%.1f'%s>", x, y, style);
    report_escaped(to, phrase("%.*s%s", (int)shown, text, shown < size ? "…" : "").text,
                   MARKUP_XML);
    (void)fputs("</text>\n", to);
}

void svg_start(FILE *to, double height, const char *title, const char *subtitle) {
    (void)fprintf(
        to,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%.0f' viewBox='0 0 %d "
        "%.0f' font-family='sans-serif' font-size='13' fill='#222'>\n"
        "<rect width='100%%' height='100%%' fill='#fff'/>\n",
        SVG_WIDTH, height, SVG_WIDTH, height);
    svg_text(to, SVG_MARGIN, 32, " font-size='18'" SVG_BOLD, title);
    svg_text(to, SVG_MARGIN, 54, SVG_FAINT, subtitle);
}

void svg_end(FILE *to) {
    (void)fputs("</svg>\n", to);
}

void svg_line(FILE *to, double x, double y, double end_x, double end_y, const char *colour,
              int width) {
    (void)fprintf(to, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='%d'/>\n", x, y,
                  end_x, end_y, colour, width);
}

void svg_dot(FILE *to, double x, double y, double radius, const char *colour) {
    (void)fprintf(to, "<circle cx='%.1f' cy='%.1f' r='%g' fill='%s'/>\n", x, y, radius, colour);
}

void svg_box(FILE *to, double x, double y, double width, double height, const char *colour) {
    (void)fprintf(to, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", x, y,
                  width, height, colour);
}

/* ---- Plots ---- */

/* The measure in which an axis is even: a value, or its exponent of ten. */
static double measure_of(const struct axis *axis, double value) {
    return axis->kind == AXIS_LOGARITHMIC ? log10(value) : value;
}

static double value_of(const struct axis *axis, double measure) {
    return axis->kind == AXIS_LOGARITHMIC ? pow(10, measure) : measure;
}

/* The measure from one mark to the next: 1, 2 or 5 times a power of ten. */
static double step_of(const struct axis *axis) {
    const double span = measure_of(axis, axis->high) - measure_of(axis, axis->low);
    const double most_steps = axis->kind == AXIS_LINEAR ? 6 : axis->high < 100 ? 24 : 12;
    const double least = fmax(span / most_steps, axis->kind == AXIS_LINEAR ? 1e-9 : 1);
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* Quotients that should be whole may be off by so much. */
static const double ROUNDING = 1e-6;

struct axis axis_rounded(struct axis axis) {
    const double step = step_of(&axis);
    const double first = floor(measure_of(&axis, axis.low) / step + ROUNDING);
    const double last = ceil(measure_of(&axis, axis.high) / step - ROUNDING);
    axis.low = value_of(&axis, first * step);
    axis.high = value_of(&axis, fmax(last, first + 1) * step);
    return axis;
}

static double distance_along(const struct axis *axis, double value) {
    const double half_cell = axis->kind == AXIS_CELLS ? 0.5 : 0;
    const double start = measure_of(axis, axis->low) - half_cell;
    const double end = measure_of(axis, axis->high) + half_cell;
    const double share = (measure_of(axis, value) - start) / (end - start);
    return fmin(fmax(share, 0), 1) * axis->length;
}

double plot_x(const struct plot *plot, double value) {
    return plot->left + distance_along(&plot->x, value);
}

double plot_y(const struct plot *plot, double value) {
    return plot->top + plot->y.length - distance_along(&plot->y, value);
}

static struct phrase mark_text(const struct axis *axis, double value) {
    if (!axis->is_time)
        return phrase("%.15g", value);
    const bool brief = (axis->kind == AXIS_LINEAR ? axis->high : value) < 1;
    return phrase("%g %s", brief ? value * 1e3 : value, brief ? "ms" : "s");
}

static void draw_marks(FILE *to, const struct plot *plot, const struct axis *axis) {
    const double foot = plot->top + plot->y.length;
    const double step = step_of(axis);
    const double first = ceil(measure_of(axis, axis->low) / step - ROUNDING) + 0.0; /* not -0 */
    const int steps = (int)(floor(measure_of(axis, axis->high) / step + ROUNDING) - first);
    for (int i = 0; i <= steps; i++) {
        const double value = value_of(axis, (first + i) * step);
        if (axis == &plot->x) {
            const double x = plot_x(plot, value);
            if (axis->kind != AXIS_CELLS)
                svg_line(to, x, plot->top, x, foot, "#ddd", 1);
            svg_text(to, x, foot + 18, SVG_TICK_BELOW, mark_text(axis, value).text);
        } else {
            const double y = plot_y(plot, value);
            if (axis->kind != AXIS_CELLS)
                svg_line(to, plot->left, y, plot->left + plot->x.length, y, "#ddd", 1);
            svg_text(to, plot->left - 8, y + 4, SVG_TICK_BESIDE, mark_text(axis, value).text);
        }
    }
}

void plot_draw_axes(FILE *to, const struct plot *plot) {
    const double foot = plot->top + plot->y.length;
    draw_marks(to, plot, &plot->x);
    svg_line(to, plot->left, foot, plot->left + plot->x.length, foot, "#666", 1);
    if (plot->x.name != NULL)
        svg_text(to, plot->left + plot->x.length / 2, foot + 38, SVG_TICK_BELOW, plot->x.name);
    if (plot->y.kind == AXIS_NONE)
        return;
    draw_marks(to, plot, &plot->y);
    svg_line(to, plot->left, plot->top, plot->left, foot, "#666", 1);
    if (plot->y.name != NULL) {
        (void)fprintf(to, "<g transform='translate(%d %.1f) rotate(-90)'>", SVG_MARGIN + 4,
                      plot->top + plot->y.length / 2);
        svg_text(to, 0, 0, SVG_TICK_BELOW, plot->y.name);
        (void)fputs("</g>\n", to);
    }
}
