/* The lost trees or triangulations, each on a card, in a section for each n. */
#include <inttypes.h>
#include <math.h>

#include "explore/explore.h"
#include "report/chart.h"

enum {
    CARDS_IN_ROW = 6,
    CARD_STEP = (SVG_WIDTH - 2 * SVG_MARGIN) / CARDS_IN_ROW,
    CARD_SIZE = CARD_STEP - 8,
    DRAWING_SIZE = CARD_SIZE - 24,
    LONGEST_EDGE = 30,
    SECTION_HEADING = 30,
};

struct place {
    double x, y;
};

/* A tree of the census has root 1, and parents that are smaller than their children. */
struct layout {
    uint32_t n;
    uint32_t parent[CENSUS_MAX_N + 1];
    double leaves[CENSUS_MAX_N + 1]; /* in each subtree */
    double before[CENSUS_MAX_N + 1]; /* leaves to the left of it */
    struct place at[CENSUS_MAX_N + 1];
};

static struct layout count_leaves(const struct small_case *tree) {
    struct layout layout = {.n = tree->n};
    for (const uint32_t *edge = tree->rows; edge < tree->rows + 2 * (tree->n - 1); edge += 2)
        layout.parent[MAX(edge[0], edge[1])] = MIN(edge[0], edge[1]);
    for (uint32_t v = tree->n; v >= 1; v--) {
        layout.leaves[v] = fmax(layout.leaves[v], 1);
        layout.leaves[layout.parent[v]] += layout.leaves[v];
    }
    double placed[CENSUS_MAX_N + 1] = {0};
    for (uint32_t v = 2; v <= tree->n; v++) {
        layout.before[v] = layout.before[layout.parent[v]] + placed[layout.parent[v]];
        placed[layout.parent[v]] += layout.leaves[v];
    }
    return layout;
}

/* Each leaf gets a column, and each vertex stands over the middle of its leaves. */
static void place_in_rows(struct layout *layout) {
    for (uint32_t v = 1; v <= layout->n; v++)
        layout->at[v] = (struct place){layout->before[v] + layout->leaves[v] / 2,
                                       layout->at[layout->parent[v]].y + 1};
}

/* Each leaf gets an equal angle, and each edge points along the middle of its leaves' angles. All
 * edges are then equally long, and none cross. */
static void place_around(struct layout *layout) {
    const double all = fmax(layout->leaves[1], 2);
    for (uint32_t v = 2; v <= layout->n; v++) {
        const double turns =
            (layout->before[v] + (layout->leaves[v] - layout->leaves[2]) / 2) / all;
        const struct place from = layout->at[layout->parent[v]];
        layout->at[v] =
            (struct place){from.x - cos(2 * M_PI * turns), from.y - sin(2 * M_PI * turns)};
    }
}

/* Moves the drawing's middle to 0, and scales it to fit a card. */
static void fit_to_card(struct layout *layout, bool keeps_angles) {
    struct place low = layout->at[1];
    struct place high = low;
    for (uint32_t v = 2; v <= layout->n; v++) {
        low = (struct place){fmin(low.x, layout->at[v].x), fmin(low.y, layout->at[v].y)};
        high = (struct place){fmax(high.x, layout->at[v].x), fmax(high.y, layout->at[v].y)};
    }
    struct place scale = {fmin(DRAWING_SIZE / fmax(high.x - low.x, 1), LONGEST_EDGE),
                          fmin(DRAWING_SIZE / fmax(high.y - low.y, 1), LONGEST_EDGE)};
    if (keeps_angles)
        scale.x = scale.y = fmin(scale.x, scale.y);
    for (uint32_t v = 1; v <= layout->n; v++)
        layout->at[v] = (struct place){(layout->at[v].x - (low.x + high.x) / 2) * scale.x,
                                       (layout->at[v].y - (low.y + high.y) / 2) * scale.y};
}

/* A 0 is left pale, so that the pattern of the others stands out. The size leaves room for a path.
 */
static void draw_number(FILE *to, const struct layout *layout, uint32_t v, int64_t number,
                        bool is_root) {
    const char *colour = is_root ? "#d55e00" : "#0072b2";
    const int length = snprintf(NULL, 0, "%" PRId64, number);
    (void)fprintf(to,
                  "<g transform='translate(%.1f %.1f) scale(%.2f)'>"
                  "<rect x='-7' y='-7' width='14' height='14' rx='%d' fill='%s' stroke='%s'/>"
                  "<text y='3.5' font-size='%d' text-anchor='middle' fill='%s'>%" PRId64
                  "</text></g>",
                  layout->at[v].x, layout->at[v].y, fmin(1.2, 6.0 / layout->n), is_root ? 0 : 7,
                  number == 0 ? "#fff" : colour, colour, MIN(10, MAX(20 / length, 4)),
                  number == 0 ? "#666" : "#fff", number);
}

static void draw_tree(FILE *to, const struct small_case *tree, const spg_game *game) {
    const bool unrooted = game->unrooted;
    struct layout layout = count_leaves(tree);
    if (unrooted)
        place_around(&layout);
    else
        place_in_rows(&layout);
    fit_to_card(&layout, unrooted);
    const struct place *at = layout.at;
    for (uint32_t v = 2; v <= tree->n; v++)
        (void)fprintf(to, "<path d='M%.1f %.1fL%.1f %.1f' stroke='#555' stroke-width='1.4'/>",
                      at[layout.parent[v]].x, at[layout.parent[v]].y, at[v].x, at[v].y);
    for (uint32_t v = 1; v <= tree->n; v++) {
        if (game->vertex_numbers)
            draw_number(to, &layout, v, tree->numbers[v - 1], v == 1 && !unrooted);
        else if (v == 1 && !unrooted)
            (void)fprintf(to, "<rect x='%.1f' y='%.1f' width='9' height='9' fill='#d55e00'/>",
                          at[v].x - 4.5, at[v].y - 4.5);
        else
            (void)fprintf(to, "<circle cx='%.1f' cy='%.1f' r='3.5' fill='#0072b2'/>", at[v].x,
                          at[v].y);
    }
}

static void draw_polygon(FILE *to, const struct small_case *polygon) {
    const double radius = DRAWING_SIZE / 2.0 + 4;
    for (size_t row = 0; row < polygon->n - 2; row++) {
        (void)fprintf(to, "<path stroke='#555' stroke-linejoin='round' fill='%s' d='",
                      row == 0 ? "#222" : "#fff");
        for (size_t i = 0; i < 3; i++) {
            const double angle = 2 * M_PI * polygon->rows[3 * row + i] / polygon->n;
            (void)fprintf(to, "%c%.1f %.1f", i == 0 ? 'M' : 'L', radius * sin(angle),
                          -radius * cos(angle));
        }
        (void)fputs("z'/>", to);
    }
}

static size_t shown_count(const struct size_result *size) {
    return MIN(size->second_wins, EXPLORE_KEPT_LOST);
}

/* Where a section starts. Small ones stand side by side. */
struct section {
    size_t top;
    size_t column;
};

/* Fills in sections[n] for each n, and returns the height of them all with the heading. */
static size_t place_sections(const struct exploration *exploration, struct section *sections) {
    struct section next = {.column = CARDS_IN_ROW};
    size_t bottom = SVG_HEADING_HEIGHT;
    for (uint64_t n = exploration->min_n; n <= exploration->max_n; n++) {
        const size_t shown = shown_count(&exploration->sizes[n]);
        if (shown > 0 && next.column + shown > CARDS_IN_ROW) {
            next = (struct section){.top = bottom};
            bottom += SECTION_HEADING + (shown + CARDS_IN_ROW - 1) / CARDS_IN_ROW * CARD_STEP;
        }
        sections[n] = next;
        next.column += shown;
    }
    return bottom;
}

static void draw_section(FILE *to, const struct exploration *exploration, uint64_t n,
                         struct section section) {
    const size_t top = section.top;
    const size_t left = SVG_MARGIN + section.column * CARD_STEP;
    const struct size_result *size = &exploration->sizes[n];
    const size_t shown = shown_count(size);
    const char *which = exploration->problem->game->vertex_numbers ? "a random" : "the first";
    svg_text(to, (double)left, (double)top + 20, SVG_BOLD, phrase("n = %" PRIu64, n).text);
    svg_text(
        to, (double)left + (n < 10 ? 46 : 55), (double)top + 20, SVG_FAINT,
        phrase("%" PRIu64 " of %" PRIu64 "%s", size->second_wins, size->cases,
               shown < size->second_wins ? phrase("; %s %zu are shown", which, shown).text : "")
            .text);
    for (size_t i = 0; i < shown; i++) {
        (void)fprintf(to,
                      "<g transform='translate(%zu %zu)'><rect x='%d' y='%d' width='%d' "
                      "height='%d' rx='6' fill='#eef4f9'/>",
                      left + i % CARDS_IN_ROW * CARD_STEP + CARD_SIZE / 2,
                      top + SECTION_HEADING + i / CARDS_IN_ROW * CARD_STEP + CARD_SIZE / 2,
                      -CARD_SIZE / 2, -CARD_SIZE / 2, CARD_SIZE, CARD_SIZE);
        if (explore_has_polygons(exploration))
            draw_polygon(to, &size->lost[i]);
        else
            draw_tree(to, &size->lost[i], exploration->problem->game);
        (void)fputs("</g>\n", to);
    }
}

void explore_write_gallery(FILE *to, const struct exploration *exploration) {
    struct section sections[CENSUS_MAX_N + 1] = {0};
    const size_t height = place_sections(exploration, sections);
    const char *note = height == SVG_HEADING_HEIGHT           ? " There are none."
                       : explore_has_polygons(exploration)    ? ""
                       : exploration->problem->game->unrooted ? ""
                                                              : " The square is the root.";
    const struct bounds values = exploration->vertex_values;
    const char *name = explore_structure_name(exploration);
    const struct phrase subject =
        exploration->problem->game->vertex_numbers
            ? phrase("Lost %s with numbers from %" PRId64 " to %" PRId64, name, values.low,
                     values.high)
            : phrase("The %s with n from %" PRIu64 " to %" PRIu64 " that the first player loses",
                     name, exploration->min_n, exploration->max_n);
    svg_start(to, (double)height + SVG_MARGIN, exploration->problem->name,
              phrase("%s.%s", subject.text, note).text);
    for (uint64_t n = exploration->min_n; n <= exploration->max_n; n++)
        if (exploration->sizes[n].second_wins > 0)
            draw_section(to, exploration, n, sections[n]);
    svg_end(to);
}
