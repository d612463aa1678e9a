#include "gen/limits/analysis.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A field starts with this range, and lacks a limit if the conditions leave it near that. */
static const struct interval UNKNOWN = {-((int128)1 << 100), (int128)1 << 100};
static const int128 FAR = (int128)1 << 70;
static const struct interval INTEGERS = {INT64_MIN, INT64_MAX};

static struct lookahead whole_case(const struct conditions *conditions,
                                   const struct interval *ranges, const int128 *room,
                                   unsigned inside, const char **obstacle) {
    return (struct lookahead){.conditions = conditions,
                              .ranges = ranges,
                              .room = room,
                              .to = conditions->format->step_count,
                              .inside = inside,
                              .checks_all = true,
                              .obstacle = obstacle};
}

/* ---- Naming the limits that cannot be met ---- */

static void name_once(spg_error *reason, size_t start, const char *text) {
    char quoted[sizeof reason->message];
    (void)snprintf(quoted, sizeof quoted, "'%s'", text);
    if (strstr(reason->message + start, quoted) == NULL)
        error_append(reason, "%s%s", reason->message[start] != '\0' ? ", " : "", quoted);
}

/* Leaves out each condition in turn if the rest still contradict each other. */
static void name_conflict(struct lookahead *lookahead, spg_error *reason) {
    const struct conditions *conditions = lookahead->conditions;
    unsigned count = conditions->count + conditions->sum_count;
    const char *last_obstacle = *lookahead->obstacle;
    error_append(reason, "no case meets ");
    size_t start = strlen(reason->message);
    bool *ignored = calloc(count + 1, sizeof *ignored);
    lookahead->ignored = ignored;
    if (ignored != NULL && !lookahead_allows(lookahead, NO_FIELD, NULL)) {
        for (unsigned i = count; i-- > 0;) {
            ignored[i] = true;
            ignored[i] = !lookahead_allows(lookahead, NO_FIELD, NULL);
        }
        for (unsigned i = 0; i < count; i++)
            if (!ignored[i])
                name_once(reason, start,
                          i < conditions->count ? conditions->items[i].text
                                                : conditions->sums[i - conditions->count].text);
    }
    if (last_obstacle != NULL)
        name_once(reason, start, last_obstacle);
    if (reason->message[start] == '\0')
        error_append(reason, "the limits");
    free(ignored);
}

/* ---- Trimming ---- */

/* A field that repeats keeps its range if it can have no value, since it may have no rows. */
static void trim_repeated(struct lookahead *lookahead, unsigned field, struct interval *range) {
    const struct format *format = lookahead->conditions->format;
    struct interval hull = {INTERVAL_HUGE, -INTERVAL_HUGE};
    for (unsigned s = 0; s < format->step_count; s++) {
        struct interval here = *range;
        lookahead->inside = s;
        if (step_has_field(&format->steps[s]) && format->steps[s].field == field &&
            lookahead_trim(lookahead, field, &here))
            hull = (struct interval){MIN(hull.low, here.low), MAX(hull.high, here.high)};
    }
    if (!interval_is_empty(hull))
        *range = hull;
}

bool analysis_trim(const struct analysis *analysis, struct interval *ranges, const int128 *room,
                   unsigned inside, spg_error *reason) {
    const struct format *format = analysis->conditions.format;
    const char *obstacle = NULL;
    struct lookahead lookahead = whole_case(&analysis->conditions, ranges, room, inside, &obstacle);
    bool ok = lookahead_allows(&lookahead, NO_FIELD, NULL);
    for (unsigned f = 0; ok && f < format->field_count; f++) {
        struct interval range = ranges[f];
        if (format->fields[f].repeats || format->fields[f].is_array)
            continue;
        ok = lookahead_trim(&lookahead, f, &range);
        ranges[f] = ok ? range : ranges[f];
    }
    if (!ok && reason != NULL)
        name_conflict(&lookahead, reason);
    for (unsigned f = 0; ok && f < format->field_count; f++)
        if (format->fields[f].repeats || format->fields[f].is_array)
            trim_repeated(&lookahead, f, &ranges[f]);
    return ok;
}

static bool trim_all(struct analysis *analysis, const int128 *room, spg_error *error) {
    spg_error reason = {0};
    return analysis_trim(analysis, analysis->ranges, room, NO_STEP, &reason) ||
           error_set(error, SPG_BAD_REQUEST, "the limits of %s cannot be met: %s",
                     analysis->conditions.problem->name, reason.message);
}

/* ---- Missing limits ---- */

static bool refuse_missing(const struct analysis *analysis, field_set no_low, field_set no_high,
                           spg_error *error) {
    const struct format *format = analysis->conditions.format;
    field_set missing = no_low | no_high;
    error_set(error, SPG_BAD_REQUEST, "%s lacks", analysis->conditions.problem->name);
    for (field_set rest = missing; rest != 0; rest &= rest - 1) {
        field_set bit = rest & -rest;
        const struct field *field = &format->fields[__builtin_ctzll(rest)];
        const char *which = (no_high & bit) == 0  ? "a lower limit"
                            : (no_low & bit) == 0 ? "an upper limit"
                                                  : "limits";
        error_append(error, "%s %s on %s%s%s",
                     rest == missing ? ""
                     : rest == bit   ? " and"
                                     : ",",
                     which, field->is_word ? "len(" : "", field->name, field->is_word ? ")" : "");
    }
    const struct field *first = &format->fields[__builtin_ctzll(missing)];
    error_append(error, "; add to its limits, or give --limits, as in '1 <= %s%s%s <= 1000'",
                 first->is_word ? "len(" : "", first->name, first->is_word ? ")" : "");
    return false;
}

static bool has_rows(const struct analysis *analysis, const int128 *room, unsigned field) {
    const struct conditions *conditions = &analysis->conditions;
    struct lookahead lookahead =
        whole_case(conditions, analysis->ranges, room, conditions->format->fields[field].step,
                   &(const char *){NULL});
    return lookahead_allows(&lookahead, NO_FIELD, NULL);
}

/* Gives `fields` the upper limit `high` where they have none, and returns which those were. */
static field_set supply_limit(struct analysis *analysis, field_set fields, int128 high) {
    field_set supplied = 0;
    for (unsigned f = 0; f < analysis->conditions.format->field_count; f++) {
        struct interval *range = &analysis->ranges[f];
        if (field_set_has(fields, f) && range->high > FAR) {
            range->high = MAX(high, range->low);
            supplied |= field_bit(f);
        }
    }
    return supplied;
}

static bool find_missing(struct analysis *analysis, const int128 *room, uint64_t max_value,
                         spg_error *error) {
    const struct conditions *conditions = &analysis->conditions;
    const struct problem *problem = conditions->problem;
    bool is_bare_game = !problem->from_file && binding_gives_heaps(&problem->binding);
    for (unsigned f = 0; problem->largest_size != 0 && f < problem->format.field_count; f++)
        if (analysis->ranges[f].low < -FAR && analysis->ranges[f].high >= 0)
            analysis->ranges[f].low = 0;
    analysis->unlimited = supply_limit(analysis, field_bit(conditions->n_field), SPG_MAX_N);
    if (!trim_all(analysis, room, error))
        return false;
    for (unsigned f = 0; problem->largest_size != 0 && f < problem->format.field_count; f++) {
        struct interval *range = &analysis->ranges[f];
        if (field_set_has(conditions->sizes, f) && f != problem->format.count_field)
            range->high = MIN(range->high, MAX(range->low, problem->largest_size));
    }
    if (is_bare_game)
        analysis->unlimited |= supply_limit(analysis, conditions->sizes, SPG_MAX_N);
    if (max_value != 0 || is_bare_game)
        supply_limit(analysis, ~conditions->sizes, max_value != 0 ? max_value : USUAL_MAX_HEAP);
    if (!trim_all(analysis, room, error))
        return false;
    field_set no_low = 0;
    field_set no_high = 0;
    for (unsigned f = 0; f < problem->format.field_count; f++) {
        struct interval *range = &analysis->ranges[f];
        if ((range->low < -FAR || range->high > FAR) && has_rows(analysis, room, f)) {
            no_low |= (field_set)(range->low < -FAR) << f;
            no_high |= (field_set)(range->high > FAR) << f;
        }
        if (interval_is_empty(interval_meet(*range, INTEGERS)))
            return error_set(error, SPG_BAD_REQUEST, "the limits of %s put %s beyond 64 bits",
                             problem->name, problem->format.fields[f].name);
        *range = interval_meet(*range, INTEGERS);
    }
    return (no_low | no_high) == 0 || refuse_missing(analysis, no_low, no_high, error);
}

/* ---- The whole ---- */

static void describe_format(struct analysis *analysis) {
    const struct conditions *conditions = &analysis->conditions;
    const struct format *format = conditions->format;
    unsigned structures = 0;
    analysis->summary.counts_nothing = conditions->sizes == 0;
    for (unsigned s = 0; s < format->step_count; s++) {
        structures += format->steps[s].kind == STEP_STRUCTURE;
        analysis->summary.counts_nothing &= format->steps[s].closing.length == 0;
    }
    unsigned structure = conditions->format->first_structure;
    analysis->has_one_structure =
        structures == 1 && conditions->format->steps[structure].outer == NO_STEP;
    if (analysis->has_one_structure) {
        const struct step *step = &format->steps[structure];
        analysis->is_plain = step_form(step)->is_connected && !step_form(step)->on_one_line &&
                             structure == 1U + (format->root_field != NO_FIELD) &&
                             structure + 2 == format->step_count &&
                             conditions->n_field != NO_FIELD &&
                             expression_lone_field(&step->size) == conditions->n_field;
    }
    analysis->values = ~conditions->sizes & ~field_bit(format->count_field) & ~format->ends;
    for (unsigned i = 0; i < conditions->open_count; i++) {
        field_set fields = conditions->items[i].left.fields | conditions->items[i].right.fields;
        analysis->values &= (fields & conditions->sizes) != 0 ? ~fields : ~(field_set)0;
    }
}

static bool count_cases(struct analysis *analysis, int128 *room, spg_error *error) {
    const struct conditions *conditions = &analysis->conditions;
    const struct format *format = conditions->format;
    struct lookahead lookahead =
        whole_case(conditions, analysis->ranges, room, NO_STEP, &(const char *){NULL});
    lookahead_least_sums(&lookahead, analysis->least);
    struct interval cases = {1, format->one_case ? 1 : UINT32_MAX};
    if (format->count_field != NO_FIELD)
        cases = interval_meet(cases, analysis->ranges[format->count_field]);
    for (unsigned s = 0; s < conditions->sum_count; s++) {
        if (conditions->sums[s].source == NULL || analysis->least[s] <= 0)
            continue;
        cases.high = MIN(cases.high, room[s] / analysis->least[s]);
        room[s] -= interval_multiply(cases.low - 1, analysis->least[s]);
        if (interval_is_empty(cases))
            return error_set(error, SPG_BAD_REQUEST,
                             "the limits of %s cannot be met: the fewest cases pass '%s'",
                             conditions->problem->name, conditions->sums[s].text);
    }
    bool may_be_none = format->count_field != NO_FIELD && format->layout != SPG_LAYOUT_BARE
                           ? conditions->limits->bounds[format->count_field].low <= 0
                           : format->closing.length > 0;
    analysis->summary.min_cases = may_be_none && cases.low == 1 ? 0 : (uint64_t)cases.low;
    analysis->summary.max_cases = (uint64_t)cases.high;
    if (format->count_field != NO_FIELD)
        analysis->ranges[format->count_field] = cases;
    return true;
}

static void summarise(struct analysis *analysis) {
    const struct conditions *conditions = &analysis->conditions;
    struct gen_ranges *summary = &analysis->summary;
    field_set named = field_bit(conditions->n_field) | field_bit(conditions->repeated_n);
    field_set measured = named != 0                         ? named
                         : analysis->summary.counts_nothing ? analysis->values
                                                            : conditions->sizes;
    struct interval n = {INT64_MAX, 1};
    for (unsigned f = 0; f < conditions->format->field_count; f++) {
        const struct interval range = analysis->ranges[f];
        summary->fields[f] = interval_bounds(range);
        if (field_set_has(measured, f))
            n = (struct interval){MIN(n.low, MAX(range.low, 0)),
                                  MAX(n.high, MAX(range.high, -range.low))};
    }
    if (conditions->n_field != NO_FIELD)
        n.high = MAX(analysis->ranges[conditions->n_field].high, 0);
    if (measured == 0)
        n = (struct interval){0, MAX_UNTIL_ROWS};
    summary->min_n = (uint64_t)n.low;
    summary->max_n = (uint64_t)n.high;
    summary->n_field = conditions->n_field;
    summary->n_is_limited = !field_set_has(analysis->unlimited, conditions->n_field);
    summary->sizes = conditions->sizes;
}

bool analysis_for_request(struct analysis *analysis, const struct gen_request *request,
                          spg_error *error) {
    const struct problem *problem = request->problem;
    *analysis = (struct analysis){0};
    const struct conditions *conditions = &analysis->conditions;
    if (!conditions_gather(&analysis->conditions, problem, request->subtask,
                           request->is_about_main_size, error))
        return false;
    describe_format(analysis);
    int128 room[MAX_SUMS];
    for (unsigned s = 0; s < conditions->sum_count; s++)
        room[s] = conditions->sums[s].limit;
    for (unsigned f = 0; f < problem->format.field_count; f++)
        analysis->ranges[f] = f == problem->format.count_field ? (struct interval){1, UINT32_MAX}
                              : problem->format.fields[f].is_end
                                  ? (struct interval){problem->format.base, SPG_MAX_N}
                                  : UNKNOWN;
    if (!trim_all(analysis, room, error) ||
        !find_missing(analysis, room, request->max_value, error) ||
        !count_cases(analysis, room, error) || !trim_all(analysis, room, error))
        return false;
    summarise(analysis);
    return true;
}

static bool is_in_name(char mark) {
    return isalnum((unsigned char)mark) || mark == '_';
}

void analysis_name_n(const struct analysis *analysis, const char *text, char *named, size_t size) {
    size_t used = 0;
    named[0] = '\0';
    for (const char *at = text; *at != '\0' && used < size; at++) {
        bool is_n = *at == 'n' && (at == text || !is_in_name(at[-1])) && !is_in_name(at[1]);
        const char letter[] = {*at, '\0'};
        used += (size_t)snprintf(named + used, size - used, "%s",
                                 is_n ? analysis_name_of_n(analysis) : letter);
    }
}

void analysis_free(struct analysis *analysis) {
    conditions_free(&analysis->conditions);
}

bool gen_request_ranges(const struct gen_request *request, struct gen_ranges *ranges,
                        spg_error *error) {
    struct analysis analysis;
    bool ok = analysis_for_request(&analysis, request, error);
    *ranges = analysis.summary;
    analysis_free(&analysis);
    return ok;
}
