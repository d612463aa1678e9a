#include "uploads/validator/checks.h"

#include <string.h>

#include "uploads/validator/arithmetic.h"
#include "uploads/validator/source.h"

/* ---- The limits of a step: the problem's own, then those that each subtask adds ---- */

struct limit_cursor {
    const struct problem *problem;
    unsigned step;
    unsigned subtask;          /* that of `limit`, or 0 */
    unsigned taken;            /* of that subtask's limits for the step */
    const struct limit *limit; /* set by next_limit */
};

static struct limit_cursor limits_of(const struct source *source, unsigned step) {
    return (struct limit_cursor){.problem = source->problem, .step = step};
}

static bool problem_has(const struct problem *problem, const struct limit *limit) {
    const struct limit_set *own = problem_limits(problem, 0);
    for (unsigned i = own->first[limit->step]; i < own->first[limit->step + 1]; i++)
        if (strcmp(own->items[i].text, limit->text) == 0)
            return true;
    return false;
}

static bool next_limit(struct limit_cursor *cursor) {
    for (; cursor->subtask <= cursor->problem->subtask_count; cursor->subtask++) {
        const struct limit_set *set = problem_limits(cursor->problem, cursor->subtask);
        while (set->first[cursor->step] + cursor->taken < set->first[cursor->step + 1]) {
            cursor->limit = &set->items[set->first[cursor->step] + cursor->taken++];
            if (cursor->subtask == 0 || !problem_has(cursor->problem, cursor->limit))
                return true;
        }
        cursor->taken = 0;
    }
    return false;
}

/* Such a limit is checked once its case has been read. Any other is checked as the values come. */
static bool waits_for_case(const struct format *format, const struct limit *limit) {
    if (limit->kind == LIMIT_COMPARISON)
        return (limit_fields(limit) & format->arrays & ~field_bit(limit->field)) != 0;
    return limit->kind != LIMIT_SUM && limit->kind != LIMIT_LETTERS && limit->clause_count > 0;
}

field_set checks_fields(const struct source *source, unsigned step) {
    field_set fields = 0;
    for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);)
        fields |= limit_fields(cursor.limit) |
                  (cursor.limit->kind == LIMIT_LETTERS ? field_bit(cursor.limit->field) : 0);
    return fields;
}

field_set checks_listed_fields(const struct source *source) {
    field_set fields = 0;
    for (unsigned step = 0; step <= source->format->step_count + 1; step++)
        for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);)
            for (unsigned i = 0;
                 waits_for_case(source->format, cursor.limit) && i < cursor.limit->clause_count;
                 i++)
                fields |= cursor.limit->clauses[i].term->fields;
    return fields;
}

/* ---- Statements ---- */

static const char *guard_of(struct source *source, const struct limit_cursor *cursor) {
    return cursor->subtask != 0 ? source_string(source, "if (subtask == %u) ", cursor->subtask)
                                : "";
}

static const char *quoted_limit(struct source *source, const struct limit_cursor *cursor) {
    const char *text = cursor->limit->text;
    return source_quote(source, cursor->subtask != 0 ? source_string(source, "%s (subtask %u)",
                                                                     text, cursor->subtask)
                                                     : text);
}

/* Writes the check of a limit within the optional `loop`, and only for its subtask. */
static void write_check(struct source *source, const struct limit_cursor *cursor, const char *loop,
                        const char *condition) {
    if (loop != NULL)
        source_line(source, "%s%s", guard_of(source, cursor), loop);
    source_line(source, "%srequire(%s, %s);", loop != NULL ? "    " : guard_of(source, cursor),
                condition, quoted_limit(source, cursor));
}

/* A loop over the limit's field if that is an array, or else NULL. */
static const char *loop_over_array(struct source *source, const struct limit *limit) {
    return field_set_has(source->format->arrays, limit->field)
               ? source_string(source, "for (size_t i = 0; i < %s.size(); i++)",
                               source_name(source, limit->field))
               : NULL;
}

/* ---- Comparisons ---- */

static const char *comparison(struct source *source, const struct limit *limit) {
    if (limit->left.root->type == TYPE_CONDITION)
        return source_string(source, "(%s)", arithmetic_text(source, limit->left.root));
    return arithmetic_comparison(source, arithmetic_text(source, limit->left.root), limit->relation,
                                 arithmetic_text(source, limit->right.root));
}

static bool is_comparison(const struct source *source, const struct limit *limit, bool is_bound) {
    return limit->kind == LIMIT_COMPARISON && limit->is_bound == is_bound &&
           !waits_for_case(source->format, limit);
}

/* The parts of one chain, such as 1 <= n <= 9, share a statement. The cursor moves to the last. */
static void write_comparison(struct source *source, struct limit_cursor *cursor) {
    const struct limit *first = cursor->limit;
    const char *condition = comparison(source, first);
    for (struct limit_cursor ahead = *cursor; next_limit(&ahead); *cursor = ahead) {
        if (ahead.limit->text != first->text || ahead.subtask != cursor->subtask ||
            !is_comparison(source, ahead.limit, first->is_bound))
            break;
        condition = source_string(source, "%s && %s", condition, comparison(source, ahead.limit));
    }
    write_check(source, cursor, loop_over_array(source, first), condition);
}

/* ---- Sums ---- */

static const char *sum_name(struct source *source, const struct limit_cursor *cursor) {
    const char *name = source_string(source, "sum%u", cursor->limit->total + 1);
    return cursor->subtask == 0 ? name
                                : source_string(source, "%s_subtask%u", name, cursor->subtask);
}

/* Calls `write` once for each sum, though it may stand in several choices. */
static void for_each_sum(struct source *source,
                         void (*write)(struct source *source, const struct limit_cursor *cursor)) {
    for (unsigned step = 0; step < source->format->step_count; step++)
        for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);)
            if (cursor.limit->kind == LIMIT_SUM && cursor.limit->clause_count > 0)
                write(source, &cursor);
}

/* Unless it may fall, a total is checked after every term, and so never passes its limit by more.
 */
static void declare_sum(struct source *source, const struct limit_cursor *cursor) {
    const struct limit *limit = cursor->limit;
    const bool fits = !limit->may_fall &&
                      arithmetic_is_within(source, limit->left.root, 0, INT64_MAX / 2) &&
                      arithmetic_is_within(source, limit->right.root, INT64_MIN, INT64_MAX / 2);
    source_line(source, "%s %s = 0;", fits ? "Int" : "Number", sum_name(source, cursor));
}

static void write_sum(struct source *source, const struct limit_cursor *cursor) {
    const struct limit *limit = cursor->limit;
    const char *name = sum_name(source, cursor);
    const char *total = source_string(source, "(%s = %s + (%s))", name, name,
                                      arithmetic_text(source, limit->left.root));
    write_check(source, cursor, loop_over_array(source, limit),
                limit->may_fall
                    ? source_string(source, "%s.state == Number::EXACT", total)
                    : arithmetic_comparison(source, total, RELATION_AT_MOST,
                                            arithmetic_text(source, limit->right.root)));
}

static void finish_sum(struct source *source, const struct limit_cursor *cursor) {
    if (cursor->limit->may_fall)
        write_check(source, cursor, NULL,
                    arithmetic_comparison(source, sum_name(source, cursor), RELATION_AT_MOST,
                                          arithmetic_text(source, cursor->limit->right.root)));
}

void checks_declare_sums(struct source *source) {
    for_each_sum(source, declare_sum);
}

void checks_finish_sums(struct source *source) {
    for_each_sum(source, finish_sum);
}

/* ---- Words and structures ---- */

static void write_letters(struct source *source, const struct limit_cursor *cursor) {
    write_check(source, cursor, NULL,
                source_string(source, "has_only(%s, %s)", source_name(source, cursor->limit->field),
                              arithmetic_letters(source, cursor->limit->letters)));
}

static void write_degree(struct source *source, const struct limit_cursor *cursor) {
    bool may_be_sparse = STRUCTURE_FORMS[source->format->steps[cursor->step].structure].counts_rows;
    write_check(source, cursor,
                may_be_sparse ? "for (Int degree : degrees(compact(graph)))"
                              : "for (Int degree : degrees(graph))",
                arithmetic_comparison(source, "degree", cursor->limit->relation,
                                      arithmetic_text(source, cursor->limit->right.root)));
}

static void write_trait(struct source *source, const struct limit_cursor *cursor) {
    const struct structure_form *form = step_form(&source->format->steps[cursor->step]);
    const char *const conditions[] = {
        [LIMIT_SIMPLE] = form->is_directed ? "is_simple(graph, true)" : "is_simple(graph, false)",
        [LIMIT_CONNECTED] = "is_connected(graph)",
        [LIMIT_ORDERED] = form->is_tree ? "is_ordered(graph, true)" : "is_ordered(graph, false)",
        [LIMIT_PATH] = "max_degree(graph) <= 2",
        [LIMIT_STAR] = "max_degree(graph) == graph.n - 1",
        [LIMIT_BINARY] = "max_degree(graph) <= 3",
    };
    write_check(source, cursor, NULL, conditions[cursor->limit->kind]);
}

/* ---- Clauses, as loops over the lists of a case that has been read ---- */

static void open_axes(struct source *source, const struct clause *clause, unsigned first,
                      unsigned end) {
    for (unsigned axis = first; axis < end; axis++)
        source_line(source, "for (Int position%u = 1; position%u <= %s; position%u++) {", axis + 1,
                    axis + 1, arithmetic_int(source, clause->extents[axis]), axis + 1);
}

static void close_axes(struct source *source, unsigned count) {
    while (count-- > 0)
        source_line(source, "}");
}

static void write_at_each(struct source *source, const struct clause *clause, unsigned first_axis,
                          const char *statement) {
    open_axes(source, clause, first_axis, clause->axis_count);
    source_line(source, "%s", statement);
    close_axes(source, clause->axis_count - first_axis);
}

static void write_aggregate(struct source *source, const struct clause *clause, unsigned number) {
    static const char *const JOINS[] = {[FOLD_TOTAL] = "operator+",
                                        [FOLD_COUNT] = "operator+",
                                        [FOLD_MIN] = "least",
                                        [FOLD_MAX] = "greatest",
                                        [FOLD_GCD] = "divisor"};
    source_line(source, "Number result%u(0%s); // %s", number,
                fold_start(clause->fold).state == NUMBER_MISSING ? ", Number::MISSING" : "",
                source_quote(source, clause->text));
    write_at_each(source, clause, 0,
                  source_string(source, "take(result%u, %s, %s);", number, JOINS[clause->fold],
                                arithmetic_text(source, clause->term)));
}

static void write_distinct(struct source *source, const struct clause *clause, bool is_last) {
    const char *values = "";
    for (const struct term *pair = clause->term; pair != NULL; pair = pair->right)
        values = source_string(source, "%s%s%s(%s)", values, pair == clause->term ? "" : ", ",
                               pair->left->type == TYPE_WORD ? "word_number" : "Number",
                               arithmetic_text(source, pair->left));
    const unsigned rows = clause->is_by_rows ? clause_outer_axes(clause) : 0;
    open_axes(source, clause, 0, rows);
    write_at_each(source, clause, rows, source_string(source, "seen.add({{%s}});", values));
    if (is_last)
        source_line(source, "seen.check();");
    close_axes(source, rows);
}

static void write_sorted(struct source *source, const struct clause *clause, const char *expected) {
    const unsigned rows = clause_outer_axes(clause);
    const struct term *value = clause->term->left;
    open_axes(source, clause, 0, rows);
    source_line(source, "Number before(0, Number::MISSING);");
    open_axes(source, clause, rows, rows + 1);
    source_line(source, "Number next = %s;", arithmetic_text(source, value));
    source_line(source, "require_of_values(%s, %s);",
                value->type == TYPE_WORD ? "order(before, next) <= 0" : "before <= next", expected);
    source_line(source, "before = next.state == Number::MISSING ? before : next;");
    close_axes(source, rows + 1);
}

/* `expected` is the string literal for its message. The statements need a block of their own. */
static void clauses_write(struct source *source, const struct limit *limit, const char *expected) {
    for (unsigned i = 0; i < limit->clause_count; i++) {
        const struct clause *clause = &limit->clauses[i];
        if (clause->fold == FOLD_DISTINCT && i == 0)
            source_line(source, "Distinct<%u> seen{%s, {}};", term_list_length(clause->term),
                        expected);
        if (clause->fold == FOLD_DISTINCT)
            write_distinct(source, clause, i + 1 == limit->clause_count);
        else if (clause->fold == FOLD_SORTED)
            write_sorted(source, clause, expected);
        else if (clause->fold != FOLD_ALL)
            write_aggregate(source, clause, i + 1);
        else
            write_at_each(source, clause, 0,
                          source_string(source, "require_of_values(%s, %s);",
                                        arithmetic_text(source, clause->term), expected));
    }
}

/* ---- A step, and a case ---- */

/* The bounds come first, since the arithmetic of all other limits relies on them. */
void checks_write(struct source *source, unsigned step) {
    for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);)
        if (is_comparison(source, cursor.limit, true))
            write_comparison(source, &cursor);
    for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);) {
        const enum limit_kind kind = cursor.limit->kind;
        if (is_comparison(source, cursor.limit, false))
            write_comparison(source, &cursor);
        else if (kind == LIMIT_SUM)
            write_sum(source, &cursor);
        else if (kind == LIMIT_LETTERS)
            write_letters(source, &cursor);
        else if (kind == LIMIT_DEGREE)
            write_degree(source, &cursor);
        else if (kind >= LIMIT_SIMPLE)
            write_trait(source, &cursor);
    }
}

void checks_write_clauses(struct source *source) {
    for (unsigned step = 0; step <= source->format->step_count + 1; step++) {
        for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);) {
            if (!waits_for_case(source->format, cursor.limit))
                continue;
            source_line(source, "%s{", guard_of(source, &cursor));
            clauses_write(source, cursor.limit, quoted_limit(source, &cursor));
            source_line(source, "}");
        }
    }
}

void checks_write_for_root(struct source *source, unsigned step, const char *root) {
    for (struct limit_cursor cursor = limits_of(source, step); next_limit(&cursor);)
        if (cursor.limit->kind == LIMIT_BINARY)
            write_check(source, &cursor, NULL,
                        source_string(source, "degrees(graph)[%s] <= 2", root));
}
