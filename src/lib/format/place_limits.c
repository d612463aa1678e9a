/* Adds each limit in the plainest form that says the same, and ties it to the steps at which all
 * its fields are known. */
#include "format/parser.h"

/* A limit as it is written. One may become several. */
struct written {
    struct parser *parser;
    const char *text;
    const char *at;
};

static bool refuse(const struct written *written, const char *rest) {
    return LEXER_FAIL(&written->parser->lexer, written->at, "found '%s', %s", written->text, rest);
}

/* ---- Steps ---- */

static void swap_sides(struct limit *limit) {
    const struct expression left = limit->left;
    limit->left = limit->right;
    limit->right = left;
    limit->relation = relation_mirrored(limit->relation);
}

/* The parsed terms, if any, make its clauses. */
static bool add_at_step(const struct written *written, struct limit limit, unsigned step,
                        const struct term *const *terms, unsigned count) {
    struct parser *parser = written->parser;
    const bool is_by_rows =
        limit.kind == LIMIT_SORTED || (limit.kind == LIMIT_DISTINCT && limit.field != NO_FIELD);
    const enum fold fold = limit.kind == LIMIT_SORTED     ? FOLD_SORTED
                           : limit.kind == LIMIT_DISTINCT ? FOLD_DISTINCT
                           : limit.kind == LIMIT_SUM      ? FOLD_TOTAL
                                                          : FOLD_ALL;
    limit.text = written->text;
    limit.step = step;
    if (step > parser->format->step_count) {
        limit.kind = LIMIT_CONDITION;
        limit.field = NO_FIELD;
    }
    if (limit.kind == LIMIT_COMPARISON && expression_lone_field(&limit.right) == limit.field)
        swap_sides(&limit);
    if (parser->limits.size == MAX_LIMITS * sizeof limit)
        return LEXER_FAIL(&parser->lexer, written->at,
                          "found more comparisons, expected at most %d in all", MAX_LIMITS);
    return (count == 0 ||
            make_clauses(parser, &limit, fold, is_by_rows, terms, count, written->at)) &&
           buffer_append(&parser->limits, &limit, sizeof limit, parser->error);
}

/* Adds it after all steps, to be checked on the whole case. */
static bool add_condition(const struct written *written, struct limit limit,
                          const struct term *const *terms, unsigned count) {
    return add_at_step(written, limit, written->parser->format->step_count + 1, terms, count);
}

static bool is_last_of(const struct parser *parser, unsigned step, field_set fields) {
    return field_set_has(fields, parser->steps[step].field) && (fields & ~parser->known[step]) == 0;
}

/* Adds it at each step that reads the last of the fields. `term` may be NULL. */
static bool add_with_fields(const struct written *written, struct limit limit, field_set fields,
                            const struct term *term) {
    const struct format *format = written->parser->format;
    if (fields == field_bit(format->count_field)) {
        limit.field = format->count_field;
        return limit.kind != LIMIT_SUM ? add_at_step(written, limit, format->step_count, NULL, 0)
                                       : refuse(written, "expected a sum of a case's values");
    }
    bool placed = false;
    for (unsigned step = 0; step < format->step_count; step++) {
        if (!is_last_of(written->parser, step, fields))
            continue;
        limit.field = format->steps[step].field;
        if (!add_at_step(written, limit, step, &term,
                         term != NULL && !(placed && limit.kind == LIMIT_SUM)))
            return false;
        placed = true;
    }
    return placed || refuse(written, NEVER_TOGETHER);
}

static bool add_to_structures(const struct written *written, struct limit limit) {
    const struct format *format = written->parser->format;
    const bool is_about_shape = limit.kind >= LIMIT_PATH;
    bool placed = false;
    for (unsigned index = 0; index < format->step_count; index++) {
        const struct step *step = &format->steps[index];
        if (step->kind != STEP_STRUCTURE ||
            !(is_about_shape ? step_form(step)->is_tree : step_form(step)->has_edges))
            continue;
        if ((limit.right.fields & (~written->parser->known[index] | format->arrays)) != 0)
            return refuse(written,
                          "expected a bound of single integers that come before the structure");
        if (!add_at_step(written, limit, index, NULL, 0))
            return false;
        placed = true;
    }
    return placed ||
           refuse(written, is_about_shape
                               ? "expected a tree or parents in the input for it"
                               : "expected a tree, a forest or a graph in the input for it");
}

bool place_limit(struct parser *parser, struct limit limit, const struct term *const *terms,
                 unsigned count, const char *at) {
    const struct written written = {parser, limit.text, at};
    if (limit.kind >= LIMIT_SIMPLE)
        return add_to_structures(&written, limit);
    return limit.field == NO_FIELD || parser->fields[limit.field].is_end
               ? add_condition(&written, limit, terms, count)
               : add_with_fields(&written, limit, field_bit(limit.field), terms[0]);
}

/* ---- Plain forms ---- */

/* Whether a parsed term needs no more than the latest value of each field. */
static bool is_plain(const struct parser *parser, const struct term *term) {
    const uint32_t droppable = OPERATION_BIT(OPERATION_LENGTH) | OPERATION_BIT(OPERATION_AXIS) |
                               OPERATION_BIT(OPERATION_PAIR);
    return (term->operations & ~PLAIN_OPERATIONS & ~droppable) == 0 &&
           (term->fields & parser->format->ends) == 0 && !term_subscripts_matter(parser, term);
}

static bool make_side(const struct written *written, const struct term *term,
                      struct expression *side) {
    const struct term *plain = term != NULL ? term_plain(written->parser, term) : NULL;
    if (plain != NULL)
        *side = expression_of(plain, term->text != NULL ? term->text : written->text);
    return plain != NULL;
}

static bool add_plain(const struct written *written, const struct term *condition) {
    if (condition->fields == 0)
        return number_is_true(term_value(condition, NULL)) ||
               refuse(written, "which never holds, expected a limit");
    const bool compares = condition->operation == OPERATION_COMPARE;
    struct limit limit = {LIMIT_COMPARISON,
                          .relation = compares ? condition->relation : RELATION_EQUAL};
    return make_side(written, compares ? condition->left : condition, &limit.left) &&
           make_side(written, compares ? condition->right : term_number(written->parser, 1),
                     &limit.right) &&
           add_with_fields(written, limit, condition->fields, condition);
}

/* Whether the framer, which holds one element of one array at a time, can keep that sum. */
static bool can_sum(const struct parser *parser, const struct term *addend) {
    for (unsigned step = 0; step < parser->format->step_count; step++)
        if (is_last_of(parser, step, addend->fields) &&
            (addend->fields & parser->format->arrays & ~field_bit(parser->steps[step].field)) != 0)
            return false;
    return is_plain(parser, addend);
}

static bool add_sum(const struct written *written, const struct term *addend,
                    enum relation relation, const struct term *most) {
    struct limit limit = {LIMIT_SUM, .relation = RELATION_AT_MOST};
    if (!can_sum(written->parser, addend))
        return refuse(written, "expected a sum over at most one array, which is read after the "
                               "sum's other names; total() has no such rule");
    if (addend->fields == 0)
        return refuse(written, "expected a name in the sum");
    return make_side(written, addend, &limit.left) && make_side(written, most, &limit.right) &&
           (relation == RELATION_AT_MOST ||
            expression_less(written->parser, &limit.right, 1, &limit.right)) &&
           add_with_fields(written, limit, addend->fields, addend);
}

static bool add_degree(const struct written *written, enum relation relation,
                       const struct term *bound) {
    struct limit limit = {LIMIT_DEGREE, .field = NO_FIELD, .relation = relation};
    if (relation == RELATION_UNEQUAL || !is_plain(written->parser, bound))
        return refuse(written, "expected a bound, as in degree <= 20");
    return make_side(written, bound, &limit.right) && add_to_structures(written, limit);
}

/* For a condition that a word, or each of its letters, has only some letters. */
static bool add_letters(const struct written *written, const struct term *condition,
                        const struct term *word) {
    struct term whole = *condition;
    whole.left = word;
    const struct term *term = term_make(written->parser, whole);
    const struct limit limit = {LIMIT_LETTERS,
                                .letters = {condition->letters[0], condition->letters[1]}};
    return term != NULL && add_with_fields(written, limit, field_bit(word->field), term);
}

/* The word, if the condition limits all the letters of all its values; or NULL. */
static const struct term *lettered_word(struct parser *parser, const struct term *condition) {
    if (condition->operation != OPERATION_HAS_ONLY || condition->relation != RELATION_EQUAL)
        return NULL;
    const struct term *name = condition->left;
    for (const struct term *pair = name->left; pair != NULL; pair = pair->right)
        if (pair->left->operation != OPERATION_AXIS ||
            (pair->right != NULL && (pair->right->axes & pair->left->axes) != 0))
            return NULL;
    return name->type == TYPE_LETTER ? term_word_of(parser, name) : name;
}

/* ---- What a condition implies. Checks do not need it, but gen and stats work from it.
 * NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH ---- */

/* The upper or the lower bound that logic puts on a field or on a word's length, or NULL. */
static const struct term *bound_of(struct parser *parser, const struct term *term, unsigned field,
                                   bool is_upper) {
    if (term->operation == OPERATION_AND || term->operation == OPERATION_OR) {
        const struct term *left = bound_of(parser, term->left, field, is_upper);
        const struct term *right = bound_of(parser, term->right, field, is_upper);
        if (term->operation == OPERATION_AND)
            return left != NULL ? left : right;
        return term_join(parser, is_upper ? OPERATION_MAX : OPERATION_MIN, left, right);
    }
    const bool is_mirrored = term->right != NULL && term->right->fields == field_bit(field);
    const struct term *name = is_mirrored ? term->right : term->left;
    const struct term *other = is_mirrored ? term->left : term->right;
    const enum relation relation = is_mirrored ? relation_mirrored(term->relation) : term->relation;
    struct linear form;
    if (other == NULL || name->operation != OPERATION_FIELD || name->field != field)
        return NULL;
    if (other->operation == OPERATION_TEXT)
        return relation == RELATION_EQUAL ? term_number(parser, other->number) : NULL;
    if (name->type != TYPE_NUMBER || field_set_has(other->fields, field) ||
        !term_is_linear(other, OPERATION_FIELD, &form))
        return NULL;
    const enum relation upwards = is_upper ? relation : relation_mirrored(relation);
    if (upwards == RELATION_LESS)
        return term_join(parser, OPERATION_ADD, other, term_number(parser, is_upper ? -1 : 1));
    return upwards <= RELATION_EQUAL ? other : NULL;
}

/* A set such as `a in {-1, 1..n}` gives its field two bounds. */
static bool add_bounds(const struct written *written, const struct term *condition) {
    struct parser *parser = written->parser;
    const struct format *format = parser->format;
    const field_set many = condition->fields & ~format->singles;
    if (condition->fields == 0 || (many & (many - 1)) != 0 || (many & format->ends) != 0 ||
        (condition->operations & OPERATION_BIT(OPERATION_AGGREGATE)) != 0 ||
        term_subscripts_matter(parser, condition))
        return true;
    for (field_set rest = many != 0 ? many : condition->fields; rest != 0; rest &= rest - 1) {
        const unsigned field = (unsigned)__builtin_ctzll(rest);
        const struct term *name = term_make(parser, (struct term){OPERATION_FIELD, .field = field});
        if (name != NULL && field_set_has(format->words, field))
            name = term_make(parser, (struct term){OPERATION_LENGTH, .left = name});
        for (int is_upper = 0; is_upper < 2; is_upper++) {
            const struct term *bound = bound_of(parser, condition, field, is_upper);
            const struct term *limit =
                term_compare(parser, name, is_upper ? RELATION_AT_MOST : RELATION_AT_LEAST, bound);
            if (limit != NULL && !add_plain(written, limit))
                return false;
        }
    }
    return true;
}

/* The constant of a name's only subscript, if that is as simple as i or i+1. */
static bool find_offset(const struct term *name, int128 *offset) {
    struct linear form = {0};
    const bool is_simple = name->operation == OPERATION_FIELD && name->type != TYPE_LETTER &&
                           term_list_length(name->left) == 1 &&
                           term_is_linear(name->left->left, OPERATION_AXIS, &form);
    *offset = form.constant;
    return is_simple && form.factor == 1;
}

/* `a_i < a_{i+1}` makes its field sorted and distinct. */
static bool add_order(const struct written *written, const struct term *low, enum relation relation,
                      const struct term *high) {
    const struct format *format = written->parser->format;
    int128 before = 0;
    int128 after = 0;
    if (!find_offset(low, &before) || !find_offset(high, &after) || low->field != high->field ||
        low->axes != high->axes || after != before + 1 || before > 0 ||
        format->fields[low->field].is_end)
        return true;
    const unsigned outer = format->steps[format->fields[low->field].step].outer;
    return (outer != NO_STEP && format->steps[outer].kind == STEP_CHOICE) ||
           (add_with_fields(written, (struct limit){.kind = LIMIT_SORTED}, low->fields, NULL) &&
            (relation == RELATION_AT_MOST ||
             add_with_fields(written, (struct limit){.kind = LIMIT_DISTINCT}, low->fields, NULL)));
}

/* ---- Conditions ---- */

static bool place(const struct written *written, const struct term *condition);

static bool place_at_most(const struct written *written, const struct term *low,
                          enum relation relation, const struct term *high) {
    return place(written, term_compare(written->parser, low, relation, high));
}

static unsigned most_dimensions(const struct parser *parser, field_set fields) {
    unsigned most = 0;
    for (; fields != 0; fields &= fields - 1)
        most = MAX(most, parser->fields[__builtin_ctzll(fields)].dimensions);
    return most;
}

/* Whether `other` has one value for each run of values of `inner`: for the whole case, or for each
 * row that holds such a run, as k has in `{k; a[k]}*n`. */
static bool is_fixed_for(const struct parser *parser, const struct term *other,
                         const struct term *inner) {
    const struct format *format = parser->format;
    if ((other->fields & ~format->singles) == 0 || (inner->fields & ~format->singles) == 0)
        return true;
    bool are_together = false;
    for (unsigned step = 0; step < format->step_count; step++)
        are_together |= is_last_of(parser, step, other->fields | inner->fields);
    return are_together && (other->fields & format->arrays) == 0 &&
           ((inner->fields & format->arrays) != 0 ||
            most_dimensions(parser, inner->fields) > most_dimensions(parser, other->fields));
}

/* What is inside min() or max(), if it is an aggregate whose every value the other side binds. */
static const struct term *each_value_of(const struct parser *parser, const struct term *term,
                                        enum fold fold, const struct term *other) {
    return term->operation == OPERATION_AGGREGATE && term->index == fold &&
                   (is_plain(parser, term->left) || term->left->operation == OPERATION_DEGREE) &&
                   is_plain(parser, other) && is_fixed_for(parser, other, term->left)
               ? term->left
               : NULL;
}

/* `low` is at most `high`, or less. Sets *is_done if simpler limits have said all of that. */
static bool simplify_order(const struct written *written, const struct term *low,
                           enum relation relation, const struct term *high, bool *is_done) {
    struct parser *parser = written->parser;
    const struct term *each_low = each_value_of(parser, low, FOLD_MAX, high);
    const struct term *each_high = each_value_of(parser, high, FOLD_MIN, low);
    const bool parts_stand_alone =
        (low->axes | high->axes) == 0 ||
        (low->operation == OPERATION_FIELD && (high->axes & ~low->axes) == 0) ||
        !term_subscripts_matter(parser,
                                &(struct term){OPERATION_COMPARE, .left = low, .right = high});
    *is_done = true;
    if (low->operation == OPERATION_MAX && parts_stand_alone)
        return place_at_most(written, low->left, relation, high) &&
               place_at_most(written, low->right, relation, high);
    if (high->operation == OPERATION_MIN && parts_stand_alone)
        return place_at_most(written, low, relation, high->left) &&
               place_at_most(written, low, relation, high->right);
    if (each_low != NULL || each_high != NULL)
        return place_at_most(written, each_low != NULL ? each_low : low, relation,
                             each_high != NULL ? each_high : high);
    if (low->operation == OPERATION_ABS && low->left->operation == OPERATION_FIELD)
        return place_at_most(written,
                             term_join(parser, OPERATION_SUBTRACT, term_number(parser, 0), high),
                             relation, low->left) &&
               place_at_most(written, low->left, relation, high);
    if (low->operation == OPERATION_AGGREGATE && low->index == FOLD_SUM &&
        high->operation == OPERATION_NUMBER &&
        (!parser->format->one_case || can_sum(parser, low->left)))
        return add_sum(written, low->left, relation, high);
    *is_done = false;
    return true;
}

static bool place_comparison(const struct written *written, const struct term *comparison) {
    const enum relation relation = comparison->relation;
    const bool falls = relation >= RELATION_AT_LEAST;
    const struct term *low = falls ? comparison->right : comparison->left;
    const struct term *high = falls ? comparison->left : comparison->right;
    const enum relation rising = falls ? relation_mirrored(relation) : relation;
    bool is_done = false;
    if (rising <= RELATION_AT_MOST && !simplify_order(written, low, rising, high, &is_done))
        return false;
    if (is_done)
        return true;
    if (low->operation == OPERATION_DEGREE)
        return add_degree(written, rising, high);
    if (high->operation == OPERATION_DEGREE)
        return add_degree(written, relation_mirrored(rising), low);
    if (is_plain(written->parser, comparison))
        return add_plain(written, comparison);
    const struct term *each_low = each_value_of(written->parser, low, FOLD_MAX, high);
    const struct term *each_high = each_value_of(written->parser, low, FOLD_MIN, high);
    if (relation == RELATION_EQUAL && (each_low != NULL || each_high != NULL) &&
        !place_at_most(written, each_low != NULL ? each_low : high, RELATION_AT_MOST,
                       each_low != NULL ? high : each_high))
        return false;
    return add_condition(written, (struct limit){.kind = LIMIT_CONDITION}, &comparison, 1) &&
           (rising > RELATION_AT_MOST || add_order(written, low, rising, high));
}

/* The letters that some subscript of the term holds. */
static uint64_t subscript_letters(const struct term *term) {
    if (term == NULL || term->operation == OPERATION_AGGREGATE)
        return 0;
    return term->operation == OPERATION_FIELD
               ? term->axes
               : subscript_letters(term->left) | subscript_letters(term->right);
}

/* Each part of an `and` is a limit of its own, which runs over its own subscripts. Adds to
 * *loose_letters those of a part that cannot stand alone, such as the i <= n of `p_i <= i <= n`. */
static bool place_parts(const struct written *written, const struct term *term,
                        uint64_t *loose_letters) {
    if (term->operation == OPERATION_AND)
        return place_parts(written, term->left, loose_letters) &&
               place_parts(written, term->right, loose_letters);
    const bool stands_alone = (term->axes & ~subscript_letters(term)) == 0;
    *loose_letters |= stands_alone ? 0 : term->axes;
    return !stands_alone || place(written, term);
}

/* An `and` that has some of the letters, without those of its parts that have none. */
static const struct term *parts_with(struct parser *parser, const struct term *term,
                                     uint64_t letters) {
    if (term->operation != OPERATION_AND)
        return term;
    if ((term->left->axes & letters) == 0)
        return parts_with(parser, term->right, letters);
    const struct term *left = parts_with(parser, term->left, letters);
    return (term->right->axes & letters) == 0
               ? left
               : term_join(parser, OPERATION_AND, left, parts_with(parser, term->right, letters));
}

static bool place(const struct written *written, const struct term *condition) {
    struct parser *parser = written->parser;
    if (condition == NULL)
        return false;
    if (condition->operation == OPERATION_COMPARE)
        return place_comparison(written, condition);
    if (condition->operation == OPERATION_AND) {
        uint64_t loose_letters = 0;
        if (!place_parts(written, condition, &loose_letters))
            return false;
        if (loose_letters == 0)
            return true;
        condition = parts_with(parser, condition, loose_letters);
    }
    if (condition == NULL || !term_check_size(parser, condition))
        return false;
    const struct term *word = lettered_word(parser, condition);
    if (word != NULL)
        return add_letters(written, condition, word);
    return add_bounds(written, condition) &&
           (is_plain(parser, condition)
                ? add_plain(written, condition)
                : add_condition(written, (struct limit){.kind = LIMIT_CONDITION}, &condition, 1));
}

/* NOLINTEND(misc-no-recursion) */

bool place_condition(struct parser *parser, const struct term *condition, const char *text,
                     const char *at) {
    return place(&(struct written){parser, text, at}, condition);
}
