/* The results of `explore` as text and as JSON. */
#include <inttypes.h>

#include "explore/explore.h"
#include "games/rules/position.h"
#include "report/text.h"

enum {
    SHOWN_VALUES = 200, /* of one heap */
    SHOWN_SIDE = 24,    /* of a table */
    LOST_COLUMNS = 160, /* for the list of lost positions */
};

#define GOES_ON "\n         "

static int digits(uint64_t number) {
    return snprintf(NULL, 0, "%" PRIu64, number);
}

static uint32_t largest_of(const uint32_t *values, size_t count) {
    uint32_t largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = MAX(largest, values[i]);
    return largest;
}

/* The position that has this place in `values`. */
static struct position_text position_at(const struct exploration *exploration, uint64_t index) {
    const struct small_case small = explore_numbers_at(exploration, index);
    return position_describe(
        &(struct game_position){.numbers = small.numbers, .count = exploration->numbers}, 1);
}

/* A row holds whole periods where it can, so that the pattern shows in the columns. */
static void write_heap_values(FILE *to, const struct exploration *exploration) {
    const size_t shown = MIN(exploration->count, SHOWN_VALUES);
    const int width = digits(largest_of(exploration->values, shown));
    const size_t fitting = 72 / (size_t)(width + 1);
    const size_t period = MAX(exploration->period.length, exploration->likely_period.length);
    const size_t row =
        period == 0 || period > fitting ? MIN(fitting / 5 * 5, 20) : MAX(20 / period, 1) * period;
    (void)fputs("Values", to);
    for (size_t i = 0; i < shown; i++) {
        if (i % row == 0)
            (void)fprintf(to, "\n%7" PRIu64 ":", exploration->min_n + i);
        (void)fprintf(to, " %*" PRIu32, width, exploration->values[i]);
    }
    (void)fputs(shown < exploration->count ? GOES_ON "... --json has them all\n" : "\n", to);
}

static void write_table(FILE *to, const struct exploration *exploration) {
    const size_t side = exploration->max_n - exploration->min_n + 1;
    const size_t shown = MIN(side, SHOWN_SIDE);
    uint64_t largest = exploration->min_n + shown - 1;
    for (size_t a = 0; a < shown; a++)
        largest = MAX(largest, largest_of(exploration->values + a * side, shown));
    const int width = digits(largest);
    (void)fputs("Values   The first number is the row, and a dot is a lost position.\n        ",
                to);
    for (size_t b = 0; b < shown; b++)
        (void)fprintf(to, " %*" PRIu64, width, exploration->min_n + b);
    for (size_t a = 0; a < shown; a++) {
        (void)fprintf(to, "\n%7" PRIu64 ":", exploration->min_n + a);
        for (const uint32_t *at = exploration->values + a * side, *end = at + shown; at < end; at++)
            (void)fprintf(to, " %*s", width, *at == 0 ? "." : phrase("%" PRIu32, *at).text);
    }
    (void)fputs(shown < side ? GOES_ON "... --json has them all\n" : "\n", to);
}

static void write_lost_and_largest(FILE *to, const struct exploration *exploration) {
    uint64_t lost = 0;
    uint64_t last_lost = 0;
    uint64_t best = 0;
    for (uint64_t i = 0; i < exploration->count; i++) {
        lost += exploration->values[i] == 0;
        last_lost = exploration->values[i] == 0 ? i : last_lost;
        best = exploration->values[i] > exploration->values[best] ? i : best;
    }
    int used = fprintf(to, "Lost     %" PRIu64 " of %" PRIu64 "%s", lost, exploration->count,
                       lost > 0 ? ":" : "");
    for (uint64_t i = 0, listed = 0, lines = 1; listed < lost; i++) {
        const bool is_full = used > LOST_COLUMNS && listed + 1 < lost;
        if (exploration->values[i] != 0)
            continue;
        const bool wraps = used > (int)lines * LOST_COLUMNS / 2 && !is_full;
        lines += wraps;
        used += fprintf(to, is_full ? " ... " : wraps ? GOES_ON : " ");
        used += fprintf(to, "%s", position_at(exploration, is_full ? last_lost : i).text);
        listed = is_full ? lost : listed + 1;
    }
    (void)fprintf(to, "\nLargest  %" PRIu32 ", first at %s\n", exploration->values[best],
                  position_at(exploration, best).text);
}

static void write_period(FILE *to, const struct exploration *exploration) {
    const struct period proven = exploration->period;
    const struct period likely = exploration->likely_period;
    if (proven.length != 0)
        (void)fprintf(to, "Period   %" PRIu64 " from heap %" PRIu64 " on, proven for all heaps\n",
                      proven.length, proven.start);
    else if (likely.length != 0)
        (void)fprintf(to,
                      "Period   none is proven, but these values repeat every %" PRIu64
                      " from heap %" PRIu64 " on\n",
                      likely.length, likely.start);
    else
        (void)fputs("Period   none is proven\n", to);
}

static void write_sizes(FILE *to, const struct exploration *exploration) {
    if (exploration->problem->game->vertex_numbers)
        (void)fprintf(to, "Numbers  from %" PRId64 " to %" PRId64 " on each vertex\n",
                      exploration->vertex_values.low, exploration->vertex_values.high);
    (void)fprintf(to, "%7s %15s %12s\n", "n", explore_structure_name(exploration), "lost");
    for (uint64_t n = exploration->min_n; n <= exploration->max_n; n++) {
        const struct size_result *size = &exploration->sizes[n];
        (void)fprintf(to, "%7" PRIu64 " %15" PRIu64 " %12" PRIu64 "\n", n, size->cases,
                      size->second_wins);
    }
    (void)fprintf(to, "%7s %15" PRIu64 "\n", "all", exploration->count);
}

static void write_text(FILE *to, const void *results) {
    const struct exploration *exploration = results;
    if (exploration->numbers == 0)
        write_sizes(to, exploration);
    else if (exploration->numbers == 1)
        write_heap_values(to, exploration);
    else if (exploration->numbers == 2)
        write_table(to, exploration);
    if (exploration->numbers > 0)
        write_lost_and_largest(to, exploration);
    if (exploration->numbers == 1)
        write_period(to, exploration);
    theorem_check_write(to, &exploration->check);
}

/* ---- As JSON ---- */

static json_t *values_to_json(const uint32_t *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count && array != NULL; i++)
        array = json_with_item(array, json_integer(values[i]));
    return array;
}

static json_t *square_to_json(const uint32_t *values, size_t side) {
    json_t *array = json_array();
    for (size_t row = 0; row < side; row++)
        array = json_with_item(array, values_to_json(values + row * side, side));
    return array;
}

static json_t *numbers_to_json(const int64_t *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = json_with_item(array, json_integer(numbers[i]));
    return array;
}

static json_t *with_numbers(json_t *report, const struct exploration *exploration) {
    const size_t side = exploration->max_n - exploration->min_n + 1;
    const struct period period = exploration->period;
    json_t *lost = json_array();
    for (uint64_t i = 0; i < exploration->count && lost != NULL; i++) {
        if (exploration->values[i] != 0)
            continue;
        const struct small_case position = explore_numbers_at(exploration, i);
        lost = json_with_item(lost, exploration->numbers == 1
                                        ? json_integer(position.numbers[0])
                                        : numbers_to_json(position.numbers, exploration->numbers));
    }
    report = json_with_field(report, "values",
                             exploration->numbers == 2
                                 ? square_to_json(exploration->values, side)
                                 : values_to_json(exploration->values, exploration->count));
    report = json_with_field(report, "lost", lost);
    if (exploration->numbers > 1)
        return report;
    report = json_with_field(report, "period", json_count(period.length != 0, period.length));
    return json_with_field(report, "period_start", json_count(period.length != 0, period.start));
}

static json_t *sizes_to_json(const struct exploration *exploration) {
    json_t *sizes = json_array();
    for (uint64_t n = exploration->min_n; n <= exploration->max_n; n++) {
        const struct size_result *size = &exploration->sizes[n];
        sizes = json_with_item(sizes, json_pack("{sI sI sI}", "n", (json_int_t)n, "cases",
                                                (json_int_t)size->cases, "second_wins",
                                                (json_int_t)size->second_wins));
    }
    return sizes;
}

static json_t *verdict_to_json(const spg_verdict *verdict, bool has_grundy) {
    const char *winner = verdict->draw ? "draw" : verdict->first_wins ? "first" : "second";
    return json_with_field(json_pack("{ss}", "winner", winner), "grundy",
                           json_count(has_grundy, spg_grundy(verdict)));
}

static json_t *check_to_json(const struct theorem_check *check) {
    if (!check->is_made)
        return json_null();
    json_t *object = json_pack("{sI sI}", "compared", (json_int_t)check->compared, "disagreements",
                               (json_int_t)check->disagreements);
    if (check->disagreements == 0)
        return object;
    object = json_with_field(object, "smallest", json_from_text(check->smallest.text));
    object = json_with_field(object, "by_rules", verdict_to_json(&check->by_rules, true));
    return json_with_field(object, "by_theorem",
                           verdict_to_json(&check->by_theorem, check->has_grundy));
}

static json_t *to_json(const void *results) {
    const struct exploration *exploration = results;
    json_t *report =
        json_with_field(json_object(), "problem", json_from_text(exploration->problem->name));
    report = json_with_field(report, "min_n", json_count(true, exploration->min_n));
    report = json_with_field(report, "max_n", json_count(true, exploration->max_n));
    if (exploration->problem->game->vertex_numbers) {
        report = json_with_field(report, "min_value", json_integer(exploration->vertex_values.low));
        report =
            json_with_field(report, "max_value", json_integer(exploration->vertex_values.high));
    }
    report = exploration->numbers > 0
                 ? with_numbers(report, exploration)
                 : json_with_field(report, "sizes", sizes_to_json(exploration));
    return json_with_field(report, "theorem", check_to_json(&exploration->check));
}

/* ---- All forms ---- */

static void write_picture(FILE *to, const void *results) {
    const struct exploration *exploration = results;
    (exploration->numbers > 0 ? explore_write_chart : explore_write_gallery)(to, exploration);
}

const struct report_forms EXPLORATION_REPORT = {
    .write_text = write_text, .write_chart = write_picture, .to_json = to_json};
