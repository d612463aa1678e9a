#include "stats/report.h"

#include <inttypes.h>
#include <string.h>

/* A number that is a column of the table and a key of the JSON. */
struct figure {
    const char *heading; /* the name of the problem's n follows, if it ends in a space */
    const char *key;
    int width;    /* of its column, or 0 if this problem's table has none */
    bool applies; /* otherwise it is shown as "-" or null */
    int64_t value;
};

enum { FIGURE_COUNT = 10, WIDTH = 7, SUM_WIDTH = 9 };

struct figures {
    struct figure items[FIGURE_COUNT];
};

static struct figures figures_of(const struct measures *measures, const struct tally *tally) {
    const struct step *structure = measures_structure(measures);
    enum structure_kind kind = structure != NULL ? structure->structure : STRUCTURE_KINDS;
    bool has_n = measures->size_field != NO_FIELD;
    bool has_winners = problem_has_winners(measures->problem);
    bool has_draws = has_winners && kind == STRUCTURE_DIGRAPH;
    bool has_ears = structure != NULL && step_form(structure)->has_black;
    bool has_depth = structure != NULL && step_form(structure)->has_depth;
    bool any_structure = tally->max_vertices > 0;
    struct value_range n = tally_n(tally, measures);
    struct wins wins = tally_wins(tally);
    return (struct figures){{
        {"cases", "cases", WIDTH, true, (int64_t)tally->cases},
        {"min ", "min_n", has_n * WIDTH, n.any, n.low},
        {"max ", "max_n", has_n * WIDTH, n.any, n.high},
        {"sum of ", "sum_n", has_n * SUM_WIDTH, has_n, tally->sum_n},
        {"first", "first_wins", has_winners * WIDTH, has_winners, (int64_t)wins.first},
        {"second", "second_wins", has_winners * WIDTH, has_winners, (int64_t)wins.second},
        {"draws", "draws", has_draws * WIDTH, has_winners, (int64_t)tally->draws},
        {"depth", "max_depth", has_depth * WIDTH, has_depth && any_structure, tally->max_depth},
        {"ears", "black_ears", has_ears * WIDTH, has_ears, (int64_t)tally->ears},
        {"degree", "max_degree", (structure != NULL) * WIDTH, any_structure,
         has_ears ? tally->max_corner_degree : tally->max_degree},
    }};
}

/* ---- As a table ---- */

void stats_write_heading(FILE *to, const struct measures *measures) {
    struct figures figures = figures_of(measures, &(struct tally){0});
    for (const struct figure *figure = figures.items; figure < figures.items + FIGURE_COUNT;
         figure++) {
        if (figure->width == 0)
            continue;
        bool names_n = figure->heading[strlen(figure->heading) - 1] == ' ';
        const char *n = names_n ? measures->problem->format.fields[measures->size_field].name : "";
        (void)fprintf(to, "%*s ", figure->width, phrase("%s%s", figure->heading, n).text);
    }
    (void)fputs(" test\n", to);
}

/* Prints " (largest n, T)" for the upper limits that are reached, or " (breaks n <= 1000)", or
 * nothing. The values and the lower limits would make a row too wide, and are left to the JSON. */
static void write_goals(FILE *to, const struct goals *goals, const struct tally *tally,
                        enum reach wanted) {
    size_t count = 0;
    for (size_t i = 0; i < goals_count(goals); i++) {
        const struct goal *goal = goals_at(goals, i);
        int64_t found = 0;
        if (goal_reach(goal, tally, &found) != wanted || (wanted == REACH_MET && !goal->is_upper))
            continue;
        (void)fputs(count++ > 0 ? ", " : wanted == REACH_MET ? " (largest " : " (breaks ", to);
        report_text(to, goal->quantity);
        if (wanted != REACH_MET)
            (void)fprintf(to, " %s %" PRId64, goal->is_upper ? "<=" : ">=", goal->limit);
    }
    (void)fputs(count > 0 ? ")" : "", to);
}

void stats_write_row(FILE *to, const struct goals *goals, const struct tally *tally,
                     const char *name) {
    struct figures figures = figures_of(goals->measures, tally);
    for (const struct figure *figure = figures.items; figure < figures.items + FIGURE_COUNT;
         figure++) {
        if (figure->width > 0 && figure->applies)
            (void)fprintf(to, "%*" PRId64 " ", figure->width, figure->value);
        else if (figure->width > 0)
            (void)fprintf(to, "%*s ", figure->width, "-");
    }
    (void)putc(' ', to);
    report_text(to, name);
    write_goals(to, goals, tally, REACH_MET);
    write_goals(to, goals, tally, REACH_BROKEN);
    (void)putc('\n', to);
}

/* ---- The conclusion ---- */

/* By the bits of enum stats_check. */
static const char *const CHECK_NAMES[] = {"winners",
                                          "special cases of the game",
                                          "answer files",
                                          "depth and degree",
                                          "ends of the limits",
                                          "tight inequalities",
                                          "validity",
                                          "identical tests"};

static void write_totals(FILE *to, const struct stats *stats) {
    const struct stats_group *groups = stats->groups;
    for (unsigned subtask = 1; subtask <= stats->measures.problem->subtask_count; subtask++)
        if (groups[subtask].tally.tests > 0)
            stats_write_row(to, &groups[subtask].goals, &groups[subtask].tally,
                            phrase("subtask %u", subtask).text);
    if (groups->tally.tests > 1 && stats->only_subtask == 0)
        stats_write_row(to, &groups->goals, &groups->tally, "total");
}

static void write_checks(FILE *to, const struct stats *stats) {
    const char *before = "looked at: ";
    for (unsigned i = 0; i < COUNT_OF(CHECK_NAMES); i++) {
        if (stats->checked >> i & 1) {
            (void)fprintf(to, "%s%s", before, CHECK_NAMES[i]);
            before = ", ";
        }
    }
    (void)fputs(stats->checked != 0 ? "\n" : "", to);
    if (!problem_has_winners(stats->measures.problem) && !(stats->checked & CHECKED_ANSWER_FILES))
        report_line(to, "left out: the answers, since the set has no answer files");
}

void stats_write_conclusion(FILE *to, const struct stats *stats, size_t bad_tests) {
    if (stats->groups[0].tally.tests == 0)
        return;
    write_totals(to, stats);
    (void)putc('\n', to);
    write_checks(to, stats);
    if (bad_tests > 0)
        report_line(to, "left out: %zu bad test%s", bad_tests, plural(bad_tests));
    bool starts_group = true;
    for (size_t i = 0; i < stats->identical.count; i++) {
        const char *path = stats->identical.items[i];
        (void)fputs(*path == '\0' ? "\n" : starts_group ? "identical: " : ", ", to);
        report_text(to, path);
        starts_group = *path == '\0';
    }
    for (size_t i = 0; i < stats->weaknesses.count; i++)
        report_line(to, "weak: %s", stats->weaknesses.items[i]);
}

/* ---- As JSON ---- */

static json_t *limits_as_json(const struct goals *goals, const struct tally *tally) {
    static const char *const STATUSES[] = {
        [REACH_SHORT] = "not reached", [REACH_MET] = "reached", [REACH_BROKEN] = "broken"};
    json_t *limits = json_object();
    for (size_t i = 0; i < goals_count(goals); i++) {
        const struct goal *goal = goals_at(goals, i);
        int64_t found = 0;
        enum reach reach = goal_reach(goal, tally, &found);
        if (reach == REACH_UNKNOWN)
            continue;
        json_t *reachable = goal->target != goal->limit ? json_integer(goal->target) : NULL;
        limits = json_with_field(limits, goal->key,
                                 json_pack("{sI so* sI ss}", "limit", (json_int_t)goal->limit,
                                           "reachable", reachable, "found", (json_int_t)found,
                                           "status", STATUSES[reach]));
    }
    return limits;
}

json_t *stats_json_with_tally(json_t *object, const struct goals *goals,
                              const struct tally *tally) {
    struct figures figures = figures_of(goals->measures, tally);
    for (const struct figure *figure = figures.items; figure < figures.items + FIGURE_COUNT;
         figure++)
        object = json_with_field(object, figure->key,
                                 figure->applies ? json_integer(figure->value) : json_null());
    return json_with_field(object, "limits", limits_as_json(goals, tally));
}

static json_t *identical_to_json(const struct stats *stats) {
    json_t *groups = json_array();
    char *const *paths = stats->identical.items;
    for (size_t i = 0; i < stats->identical.count; i++) {
        json_t *group = json_array();
        for (; paths[i][0] != '\0'; i++)
            group = json_with_item(group, json_from_text(paths[i]));
        groups = json_with_item(groups, group);
    }
    return groups;
}

json_t *stats_to_json(const struct stats *stats, json_t *tests) {
    const struct problem *problem = stats->measures.problem;
    const struct stats_group *groups = stats->groups;
    json_t *subtasks = json_array();
    for (unsigned subtask = 1; subtask <= problem->subtask_count; subtask++)
        subtasks =
            json_with_item(subtasks, stats_json_with_tally(json_object(), &groups[subtask].goals,
                                                           &groups[subtask].tally));
    json_t *checks = json_array();
    for (unsigned i = 0; i < COUNT_OF(CHECK_NAMES); i++)
        if (stats->checked >> i & 1)
            checks = json_with_item(checks, json_string(CHECK_NAMES[i]));
    json_t *weaknesses = json_array();
    for (size_t i = 0; i < stats->weaknesses.count; i++)
        weaknesses = json_with_item(weaknesses, json_from_text(stats->weaknesses.items[i]));
    return json_pack("{so so so so so so so}", "problem", json_from_text(problem->name), "tests",
                     tests, "subtasks", subtasks, "total",
                     stats_json_with_tally(json_object(), &groups->goals, &groups->tally),
                     "looked_at", checks, "identical", identical_to_json(stats), "weaknesses",
                     weaknesses);
}
