#include "explore/answers.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "engine/answers.h"
#include "engine/evaluate.h"
#include "report/chart.h"
#include "report/table.h"

enum { MOST_CASES = 40000, SHOWN_CASES = 500 };

unsigned case_answers_axes(const struct problem *problem) {
    const struct format *format = &problem->format;
    for (unsigned i = 0; i < format->step_count; i++)
        if (format->steps[i].kind != STEP_VALUE || format->fields[format->steps[i].field].is_word)
            return 0;
    return format->step_count <= 2 ? format->step_count : 0;
}

struct case_sizes case_answers_sizes(const struct problem *problem, struct case_sizes wish) {
    enum { USUAL_N = 3, USUAL_VALUE = 2 };
    static const uint64_t USUAL_NUMBER[] = {5, 40, 20}; /* by the number of axes */
    const bool counts_nothing =
        small_cases_sizes(problem, (struct case_sizes){.max_n = 1}).max_n == 0;
    if (wish.max_value == 0)
        wish.max_value = !counts_nothing   ? USUAL_VALUE
                         : wish.max_n != 0 ? wish.max_n
                                           : USUAL_NUMBER[case_answers_axes(problem)];
    if (wish.max_n == 0)
        wish.max_n = USUAL_N;
    return small_cases_sizes(problem, wish);
}

/* ---- Finding them ---- */

static enum visit_result visit(void *context, const struct tokens *tokens, const char *line,
                               spg_error *error) {
    struct case_answers *answers = context;
    const struct run run = answers_run(answers->answers);
    struct answered_case item = {
        .numbers = {tokens->numbers[0], tokens->count > 1 ? tokens->numbers[1] : 0}};
    answers->answer.size = 0;
    if (evaluate_tokens(answers->worker, &run, tokens, &answers->answer, error)) {
        struct buffer *joined = &answers->line;
        if (!small_case_line(&answers->answer, joined, error) ||
            (item.answer = arena_copy(&answers->arena, joined->data, joined->size, error)) == NULL)
            return VISIT_FAILED;
    } else if (error->beyond_search || error->status != SPG_BAD_INPUT) {
        const enum visit_result result = small_case_failed(line, error);
        answers->obstacle = *error;
        return result;
    }
    item.line = arena_copy(&answers->arena, line, strlen(line), error);
    return item.line != NULL && buffer_append(&answers->list, &item, sizeof item, error)
               ? VISIT_GO_ON
               : VISIT_FAILED;
}

bool case_answers_find(struct case_answers *answers, struct worker *worker, spg_error *error) {
    struct small_cases cases = {.problem = answers->problem,
                                .sizes = &answers->sizes,
                                .most_listed = MOST_CASES,
                                .only_lists = true,
                                .visit = visit,
                                .context = answers};
    answers->worker = worker;
    answers->answers = answers_create(answers->problem, ANSWER_WORDS, error);
    if (answers->answers == NULL || !small_cases_visit(&cases, worker, error))
        return false;
    answers->cases = (const void *)answers->list.data;
    answers->count = answers->list.size / sizeof *answers->cases;
    answers->is_complete = cases.is_complete;
    if (answers->obstacle.status == SPG_OK)
        answers->obstacle = cases.obstacle;
    if (answers->count > 0)
        return true;
    *error = answers->obstacle;
    return error->status == SPG_OK &&
           error_set(error, SPG_BAD_REQUEST, "no valid case of %s has these sizes",
                     answers->problem->name);
}

void case_answers_free(struct case_answers *answers) {
    answers_free(answers->answers);
    buffer_free(&answers->list);
    buffer_free(&answers->answer);
    buffer_free(&answers->line);
    arena_free(&answers->arena);
}

/* ---- As text and JSON ---- */

static struct phrase cell(const void *context, size_t row, size_t column) {
    const struct case_answers *answers = context;
    if (row == 0)
        return phrase("%s", column == 0 ? "case" : "answer");
    const struct answered_case *item = &answers->cases[row - 1];
    return phrase("%s", column == 0            ? item->line
                        : item->answer != NULL ? item->answer
                                               : "(refused)");
}

static void write_text(FILE *to, const void *results) {
    const struct case_answers *answers = results;
    const struct case_sizes sizes = answers->sizes;
    report_table_write_text(
        to, &(struct report_table){MIN(answers->count, SHOWN_CASES) + 1, 2, "l", cell, answers, 0});
    if (answers->count > SHOWN_CASES)
        report_line(to, "... --json has all %zu", answers->count);
    const struct format *format = &answers->problem->format;
    report_line(to, "Cases    %s %zu with %snumbers up to %" PRIu64 "%s%s",
                answers->is_complete ? "all" : "the first", answers->count,
                sizes.max_n != 0 ? phrase("n up to %" PRIu64 ", other sizes up to %" PRIu64 " and ",
                                          sizes.max_n, 2 * sizes.max_n)
                                       .text
                                 : "",
                sizes.max_value,
                format->has_words
                    ? phrase(", in the first %" PRIu64 " letters", sizes.max_value + 1).text
                    : "",
                format->first_structure != NO_STEP ? ", up to isomorphism" : "");
    if (answers->obstacle.status != SPG_OK)
        report_line(to, "Stopped  %s", answers->obstacle.message);
}

static json_t *to_json(const void *results) {
    const struct case_answers *answers = results;
    json_t *list = json_array();
    for (size_t i = 0; i < answers->count && list != NULL; i++) {
        json_t *item =
            json_with_field(json_object(), "case", json_from_text(answers->cases[i].line));
        list = json_with_item(
            list, json_with_field(item, "answer", json_from_text(answers->cases[i].answer)));
    }
    json_t *report =
        json_with_field(json_object(), "problem", json_from_text(answers->problem->name));
    report = json_with_field(report, "complete", json_boolean(answers->is_complete));
    return json_with_field(report, "cases", list);
}

/* ---- As a map: the first of two numbers goes up, and the last goes across ---- */

enum { LEFT = 72, TOP = SVG_HEADING_HEIGHT + 28, LARGEST_CELL = 44, FOOT = 56, LEGEND_STEP = 112 };

/* Answers that are all numbers get shades of blue. Others get a colour each, while those last. */
struct palette {
    bool has_numbers;
    double low;
    double high;
    const char *words[SVG_COLOUR_COUNT];
    size_t word_count;
};

static size_t find_word(const struct palette *palette, const char *answer) {
    size_t i = 0;
    while (i < palette->word_count && strcmp(palette->words[i], answer) != 0)
        i++;
    return i;
}

static struct palette choose_palette(const struct case_answers *answers) {
    struct palette palette = {.has_numbers = true, .low = INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < answers->count; i++) {
        const char *answer = answers->cases[i].answer;
        if (answer == NULL)
            continue;
        char *end = NULL;
        const double value = strtod(answer, &end);
        palette.has_numbers &= end != answer && *end == '\0' && isfinite(value);
        palette.low = MIN(palette.low, value);
        palette.high = MAX(palette.high, value);
        if (find_word(&palette, answer) == palette.word_count &&
            palette.word_count < SVG_COLOUR_COUNT)
            palette.words[palette.word_count++] = answer;
    }
    return palette;
}

static struct phrase colour_of(const struct palette *palette, const char *answer) {
    if (!palette->has_numbers) {
        const size_t word = find_word(palette, answer);
        return phrase("%s", word < palette->word_count ? SVG_COLOURS[word] : "#bbb");
    }
    const double range = palette->high - palette->low;
    const double share = range > 0 ? (strtod(answer, NULL) - palette->low) / range : 0;
    return phrase("#%02x%02x%02x", (unsigned)(232 - 182 * share), (unsigned)(241 - 96 * share),
                  (unsigned)(248 - 43 * share));
}

static struct axis axis_for(const struct case_answers *answers, unsigned index) {
    const struct format *format = &answers->problem->format;
    struct axis axis = {AXIS_CELLS, INFINITY, -INFINITY,
                        .name = format->fields[format->steps[index].field].name};
    for (size_t i = 0; i < answers->count; i++) {
        axis.low = MIN(axis.low, (double)answers->cases[i].numbers[index]);
        axis.high = MAX(axis.high, (double)answers->cases[i].numbers[index]);
    }
    return axis;
}

static void write_chart(FILE *to, const void *results) {
    enum { LETTER_WIDTH = 7 };
    const struct case_answers *answers = results;
    const unsigned last = case_answers_axes(answers->problem) - 1;
    const struct palette palette = choose_palette(answers);
    struct plot plot = {LEFT, TOP, axis_for(answers, last),
                        last == 1 ? axis_for(answers, 0) : (struct axis){.kind = AXIS_NONE}};
    const double columns = plot.x.high - plot.x.low + 1;
    const double rows = plot.y.high - plot.y.low + 1;
    const double width =
        MIN(LARGEST_CELL, (SVG_WIDTH - LEFT - 2 * SVG_MARGIN) / MAX(columns, rows));
    const double height = last == 1 ? width : LARGEST_CELL;
    plot.x.length = columns * width;
    plot.y.length = rows * height;
    svg_start(to, TOP + plot.y.length + FOOT, answers->problem->name,
              palette.has_numbers
                  ? phrase("The answer to each case, from %.15g (light) to %.15g (dark).",
                           palette.low, palette.high)
                        .text
                  : "The answer to each case.");
    for (size_t i = 0; !palette.has_numbers && i < palette.word_count; i++) {
        svg_box(to, LEFT + LEGEND_STEP * (double)i, TOP - 24, 12, 12, SVG_COLOURS[i]);
        svg_text(to, LEFT + LEGEND_STEP * (double)i + 18, TOP - 14, SVG_PLAIN,
                 phrase("%.12s", palette.words[i]).text);
    }
    for (const struct answered_case *item = answers->cases; item < answers->cases + answers->count;
         item++) {
        if (item->answer == NULL)
            continue;
        const double x = plot_x(&plot, (double)item->numbers[last]);
        const double y = last == 1 ? plot_y(&plot, (double)item->numbers[0]) : TOP + height / 2;
        svg_box(to, x - width / 2, y - height / 2, width, height,
                colour_of(&palette, item->answer).text);
        if (palette.has_numbers && (double)(strlen(item->answer) + 1) * LETTER_WIDTH <= width)
            svg_text(to, x, y + 4, " font-size='11' text-anchor='middle'", item->answer);
    }
    plot_draw_axes(to, &plot);
    svg_end(to);
}

const struct report_forms CASE_ANSWERS_REPORT = {
    .write_text = write_text, .write_chart = write_chart, .to_json = to_json};
