/* Turns parsed terms into clauses: it finds their axes, and the list that each name is read from.
 */
#include "format/parser.h"

/* ---- The dimensions of a field ---- */

struct path {
    unsigned step;            /* that reads the field, or its structure */
    unsigned count;           /* of dimensions */
    unsigned groups;          /* of those, the ones that are no array */
    unsigned lists[MAX_AXES]; /* for each, from the outermost */
};

static struct path path_of(const struct format *format, unsigned step) {
    struct path path = {.step = step};
    const struct step *steps = format->steps;
    unsigned inner = steps[step].kind == STEP_STRUCTURE ? step : format_group_of(steps, step);
    for (unsigned group = inner; group != NO_STEP; group = format_group_of(steps, group))
        path.groups++;
    for (unsigned depth = path.groups; depth-- > 0; inner = format_group_of(steps, inner))
        path.lists[depth] = inner;
    path.count = path.groups;
    if (steps[step].kind == STEP_ARRAY)
        path.lists[path.count++] = steps[step].list;
    return path;
}

/* What a dimension runs along: its group, or NO_STEP for all arrays alike. */
static unsigned key_of(const struct path *path, unsigned dimension) {
    return dimension < path->groups ? path->lists[dimension] : NO_STEP;
}

/* ---- Whether subscripts matter. NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH ---- */

/* They do not if each letter always stands for the same dimension, and no other letter does. */
struct matching {
    const struct format *format;
    uint64_t seen;
    unsigned keys[64];
    bool has_partial; /* some name lacks its last subscripts */
    unsigned partial_key;
};

static bool match(struct matching *matching, unsigned letter, unsigned key) {
    for (unsigned other = 0; other < COUNT_OF(matching->keys); other++)
        if ((matching->seen >> other & 1) && (other == letter) != (matching->keys[other] == key))
            return false;
    matching->seen |= (uint64_t)1 << letter;
    matching->keys[letter] = key;
    return true;
}

static bool name_matches(struct matching *matching, const struct term *name) {
    const struct format *format = matching->format;
    const unsigned step = format->fields[name->field].step;
    const struct path path = step != NO_STEP ? path_of(format, step) : (struct path){0};
    unsigned dimension = 0;
    for (const struct term *pair = name->left; pair != NULL; pair = pair->right, dimension++)
        if (pair->left->operation != OPERATION_AXIS ||
            (dimension < path.count &&
             !match(matching, pair->left->index, key_of(&path, dimension))))
            return false;
    if (dimension == 0 || dimension >= path.count)
        return name->type != TYPE_LETTER;
    const unsigned key = key_of(&path, path.count - 1);
    const bool agrees = !matching->has_partial || matching->partial_key == key;
    matching->has_partial = true;
    matching->partial_key = key;
    return agrees;
}

static bool all_match(struct matching *matching, const struct term *term) {
    if (term == NULL || term->operation == OPERATION_AGGREGATE)
        return true;
    if (term->operation == OPERATION_FIELD)
        return name_matches(matching, term);
    return term->operation != OPERATION_AXIS && all_match(matching, term->left) &&
           all_match(matching, term->right);
}

bool term_subscripts_matter(const struct parser *parser, const struct term *term) {
    return !all_match(&(struct matching){.format = parser->format}, term);
}

/* ---- Clauses ---- */

struct limit_maker {
    struct parser *parser;
    const struct limit *limit;
    const char *at;
    struct clause clauses[MAX_CLAUSES];
    const struct term *sources[MAX_CLAUSES]; /* the parsed term of each */
    unsigned count;
};

struct clause_maker {
    struct limit_maker *whole;
    struct parser *parser;
    struct clause clause;
    bool drops_subscripts;
    bool counts_letters;    /* a word stands for each of its letters, along the last axis */
    unsigned element_axis;  /* without letters: that of all arrays. A group's is its depth. */
    uint64_t letters;       /* those that have an axis so far */
    uint64_t outer_letters; /* of the clauses around an aggregate */
    unsigned axis_of[64];
    const struct term *names[MAX_TERMS]; /* each OPERATION_FIELD outside any aggregate */
    unsigned name_count;
};

static bool refuse(const struct limit_maker *maker, const char *rest) {
    return LEXER_FAIL(&maker->parser->lexer, maker->at, "found '%s', %s", maker->limit->text, rest);
}

static void find_names(struct clause_maker *maker, const struct term *term) {
    if (term == NULL || term->operation == OPERATION_AGGREGATE)
        return;
    if (term->operation == OPERATION_FIELD && term->field != maker->parser->format->count_field)
        maker->names[maker->name_count++] = term;
    find_names(maker, term->left);
    find_names(maker, term->right);
}

/* A name in several choices is read where the limit stands, or last before that. */
static struct path path_in_limit(const struct clause_maker *maker, unsigned field) {
    const struct format *format = maker->parser->format;
    unsigned found = format->fields[field].step;
    for (unsigned step = found; step < format->step_count && step <= maker->whole->limit->step;
         step++)
        found = format->steps[step].field == field ? step : found;
    return path_of(format, found);
}

static unsigned subscript_count(const struct clause_maker *maker, const struct term *name) {
    return maker->drops_subscripts ? 0 : term_list_length(name->left);
}

static bool name_fits(const struct clause_maker *maker, const struct term *name) {
    const struct format *format = maker->parser->format;
    const struct field *field = &format->fields[name->field];
    const struct path path = path_in_limit(maker, name->field);
    if (maker->whole->limit->kind == LIMIT_CONDITION &&
        format->steps[path.step].list != format->steps[field->step].list)
        return refuse(maker->whole, "expected names that stand in only one group; rename one");
    const unsigned written = subscript_count(maker, name);
    const bool is_aggregate = maker->clause.text != NULL;
    const bool is_partial = name->left != NULL && term_list_length(name->left) < path.count;
    if (written > path.count + field->is_word || (is_partial && (written > 0 || is_aggregate)) ||
        (written == 0 && path.count > 0 && maker->clause.has_letters))
        return LEXER_FAIL(&maker->parser->lexer, maker->whole->at,
                          "found '%s', expected %u subscript%s on %s%s", maker->whole->limit->text,
                          path.count, plural(path.count), field->name,
                          path.count > 1 ? ", with the rows first" : "");
    return true;
}

static const struct term *resolve(struct clause_maker *maker, const struct term *term);

static const struct term *axis_term(struct clause_maker *maker, unsigned axis) {
    return term_make(maker->parser, (struct term){OPERATION_AXIS, .index = axis});
}

static const struct term *subscript_of(struct clause_maker *maker, const struct term *name,
                                       const struct path *path, unsigned dimension) {
    if (subscript_count(maker, name) == 0)
        return axis_term(maker, dimension < path->groups ? dimension : maker->element_axis);
    const struct term *pair = name->left;
    while (dimension-- > 0)
        pair = pair->right;
    return resolve(maker, pair->left);
}

/* Sets *row to the row that a name's first `depth` subscripts lead to, or to NULL for none. */
static bool resolve_row(struct clause_maker *maker, const struct term *name,
                        const struct path *path, unsigned depth, const struct term **row) {
    *row = NULL;
    for (unsigned dimension = 0; dimension < depth; dimension++) {
        const struct term *position = subscript_of(maker, name, path, dimension);
        if (position == NULL ||
            (*row = term_make(maker->parser, (struct term){OPERATION_ROW, .left = *row, position,
                                                           .step = path->lists[dimension]})) ==
                NULL)
            return false;
    }
    return true;
}

/* The number or the whole word that a name stands for. */
static const struct term *resolve_value(struct clause_maker *maker, const struct term *name) {
    const struct format *format = maker->parser->format;
    const struct path path = path_in_limit(maker, name->field);
    const struct step *step = &format->steps[path.step];
    const struct step *list = &format->steps[step->list];
    struct term value = {OPERATION_VALUE,
                         format->fields[name->field].is_word ? TYPE_WORD : TYPE_NUMBER,
                         .field = name->field, .step = step->list};
    if (step->kind == STEP_STRUCTURE) {
        value.operation = step_form(step)->on_one_line ? OPERATION_PARENT : OPERATION_VALUE;
        value.index = (unsigned)__builtin_popcountll(step->ends & (field_bit(name->field) - 1));
    } else if (list->width > 0) {
        value.index = (unsigned)(step - list - 1) +
                      (list->kind == STEP_STRUCTURE ? step_form(list)->labels : 0);
    }
    const bool is_alone = list->kind == STEP_VALUE; /* its run has just one position */
    if (!resolve_row(maker, name, &path, path.count - !is_alone, &value.left))
        return NULL;
    value.right =
        is_alone ? term_number(maker->parser, 1) : subscript_of(maker, name, &path, path.count - 1);
    return value.right != NULL ? term_make(maker->parser, value) : NULL;
}

static const struct term *letter_of(struct clause_maker *maker, const struct term *word,
                                    const struct term *position) {
    return word != NULL && position != NULL
               ? term_make(maker->parser,
                           (struct term){OPERATION_LETTER, TYPE_LETTER, .left = word, position})
               : NULL;
}

static bool add_clause(struct limit_maker *whole, struct clause clause, const struct term *term,
                       uint64_t outer_letters);

/* In `{k; a[k]}*n`, a limit such as total(a) = k is likely to be meant for each row. */
static bool stands_beside_no_row(const struct clause_maker *maker, const struct clause *aggregate) {
    const field_set singles = maker->parser->format->singles;
    for (unsigned i = 0; i < maker->name_count; i++) {
        const struct term *name = maker->names[i];
        const struct path row = path_in_limit(maker, name->field);
        if (row.groups == 0 || aggregate->axis_count <= row.count ||
            (name->left != NULL && name->axes == 0))
            continue;
        for (field_set rest = aggregate->term->fields & ~singles; rest != 0; rest &= rest - 1) {
            const struct path inner = path_in_limit(maker, (unsigned)__builtin_ctzll(rest));
            if (inner.groups >= row.groups &&
                inner.lists[row.groups - 1] == row.lists[row.groups - 1])
                return LEXER_FAIL(
                    &maker->parser->lexer, maker->whole->at,
                    "found '%s', where %s is one number for the whole case, and not "
                    "one for each %s; a limit on the totals of rows needs a validator",
                    maker->whole->limit->text, aggregate->text,
                    maker->parser->fields[name->field].name);
        }
    }
    return true;
}

static const struct term *resolve_aggregate(struct clause_maker *maker, const struct term *term) {
    struct limit_maker *whole = maker->whole;
    if (term->index == FOLD_SUM && !maker->parser->format->one_case) {
        refuse(whole,
               "expected a sum, which runs over the whole file, to stand alone below a plain "
               "number, as in sum(n) <= 2e5; total() is for one case");
        return NULL;
    }
    unsigned index = 0;
    while (index < whole->count && whole->sources[index] != term->left)
        index++;
    if (index == whole->count) {
        const struct clause clause = {term->index == FOLD_SUM ? FOLD_TOTAL : term->index,
                                      .text = term->text};
        if (!add_clause(whole, clause, term->left, maker->outer_letters))
            return NULL;
        index = whole->count - 1;
    }
    return stands_beside_no_row(maker, &whole->clauses[index])
               ? term_make(maker->parser, (struct term){OPERATION_AGGREGATE, .index = index})
               : NULL;
}

static const struct term *resolve_name(struct clause_maker *maker, const struct term *name) {
    if (name->field == maker->parser->format->count_field)
        return term_plain(maker->parser, name);
    const struct term *value = resolve_value(maker, name);
    if (value == NULL || name->type != TYPE_LETTER)
        return value;
    const struct path path = path_in_limit(maker, name->field);
    return letter_of(maker, value, subscript_of(maker, name, &path, path.count));
}

static const struct term *resolve(struct clause_maker *maker, const struct term *term) {
    struct parser *parser = maker->parser;
    if (term->operation == OPERATION_FIELD)
        return resolve_name(maker, term);
    if (term->operation == OPERATION_AGGREGATE)
        return resolve_aggregate(maker, term);
    if (term->operation == OPERATION_AXIS)
        return axis_term(maker, maker->axis_of[term->index]);
    struct term result = *term;
    if ((term->left != NULL && (result.left = resolve(maker, term->left)) == NULL) ||
        (term->right != NULL && (result.right = resolve(maker, term->right)) == NULL))
        return NULL;
    if (maker->counts_letters && term->type == TYPE_CONDITION && term->left != NULL &&
        term->left->type == TYPE_WORD) {
        result.left = letter_of(maker, result.left, axis_term(maker, maker->clause.axis_count - 1));
        if (term->right != NULL)
            return term_compare(parser, result.left, term->relation,
                                term_number(parser, term->right->text[0]));
        if (result.left == NULL)
            return NULL;
    }
    return term_make(parser, result);
}

/* ---- Axes ---- */

/* Adds an axis for `form`, a subscript, to run along one dimension of a name, or its letters. */
static bool add_axis(struct clause_maker *maker, const struct term *name, unsigned dimension,
                     struct linear form) {
    struct parser *parser = maker->parser;
    if (maker->clause.axis_count == MAX_AXES)
        return refuse(maker->whole, "expected fewer letters as subscripts");
    const struct path path = path_in_limit(maker, name->field);
    struct term size = {OPERATION_SIZE, .field = name->field};
    if (dimension == path.count) {
        size.operation = OPERATION_LENGTH;
        if ((size.left = resolve_value(maker, name)) == NULL)
            return false;
    } else {
        size.step = path.lists[dimension];
        if (!resolve_row(maker, name, &path, dimension, &size.left))
            return false;
    }
    const struct term *extent = term_make(parser, size);
    if (form.constant != 0)
        extent = term_join(parser, OPERATION_SUBTRACT, extent, term_number(parser, form.constant));
    if (form.factor != 1)
        extent = term_join(parser, OPERATION_DIVIDE, extent, term_number(parser, form.factor));
    maker->clause.extents[maker->clause.axis_count++] = extent;
    return extent != NULL;
}

static const struct linear ALONE = {1, 0};

/* Names without subscripts run together through their groups, and then through their arrays. */
static bool add_axes_for_names(struct clause_maker *maker) {
    const struct term *deepest = NULL;
    const struct term *array = NULL;
    struct path groups = {0};
    unsigned array_depth = 0;
    for (unsigned i = 0; i < maker->name_count; i++) {
        const struct term *name = maker->names[i];
        const struct path path = path_in_limit(maker, name->field);
        if (subscript_count(maker, name) > 0)
            continue;
        const unsigned shared = MIN(path.groups, groups.groups);
        if (shared > 0 && path.lists[shared - 1] != groups.lists[shared - 1])
            return refuse(maker->whole, NEVER_TOGETHER);
        if (path.groups > groups.groups) {
            deepest = name;
            groups = path;
        }
        if (path.count > MAX(path.groups, array_depth)) {
            array = name;
            array_depth = path.count;
        }
    }
    maker->element_axis = groups.groups;
    for (unsigned dimension = 0; deepest != NULL && dimension < groups.groups; dimension++)
        if (!add_axis(maker, deepest, dimension, ALONE))
            return false;
    return array == NULL || add_axis(maker, array, array_depth - 1, ALONE);
}

/* The first subscript of a name with a letter that has no axis yet, if it has just one such letter
 * and is as simple as i, i+1 or 2*i. Otherwise NULL. */
static const struct term *find_new_letter(const struct clause_maker *maker, const struct term *name,
                                          unsigned *dimension, struct linear *form) {
    const struct term *pair = name->left;
    for (*dimension = 0; pair != NULL && (pair->left->axes & ~maker->letters) == 0; ++*dimension)
        pair = pair->right;
    return pair != NULL && __builtin_popcountll(pair->left->axes) == 1 &&
                   term_is_linear(pair->left, OPERATION_AXIS, form) && form->factor > 0 &&
                   form->constant >= -INT32_MAX
               ? pair->left
               : NULL;
}

/* Each letter runs along a dimension in which it stands. The name with the most letters is best,
 * since its positions are no more than its values. */
static bool add_axes_for_letters(struct clause_maker *maker, uint64_t letters) {
    while (maker->letters != letters) {
        const struct term *best = NULL;
        unsigned dimension = 0;
        struct linear form = ALONE;
        for (unsigned i = 0; i < maker->name_count; i++) {
            const struct term *name = maker->names[i];
            if (find_new_letter(maker, name, &dimension, &form) != NULL &&
                (best == NULL ||
                 __builtin_popcountll(name->axes) > __builtin_popcountll(best->axes)))
                best = name;
        }
        if (best == NULL)
            return refuse(maker->whole, "expected each letter that is no field to be a simple "
                                        "subscript somewhere in it, such as i, i+1 or 2*i");
        const uint64_t letter = find_new_letter(maker, best, &dimension, &form)->axes;
        maker->axis_of[__builtin_ctzll(letter)] = maker->clause.axis_count;
        if (!add_axis(maker, best, dimension, form))
            return false;
        maker->letters |= letter;
    }
    return true;
}

/* Whether every word in a condition is compared with single letters. *word is one of them. */
static bool compares_letters(const struct term *term, const struct term **word) {
    if (term->operation == OPERATION_AND || term->operation == OPERATION_OR)
        return compares_letters(term->left, word) && compares_letters(term->right, word);
    if (term->left->type != TYPE_WORD)
        return true;
    *word = term->left;
    return term->right == NULL ||
           (term->right->operation == OPERATION_TEXT && term->right->number == 1);
}

static bool add_axes(struct clause_maker *maker, const struct term *term) {
    for (unsigned i = 0; i < maker->name_count; i++)
        if (!name_fits(maker, maker->names[i]))
            return false;
    if (!(maker->clause.has_letters ? add_axes_for_letters(maker, term->axes)
                                    : add_axes_for_names(maker)))
        return false;
    const struct term *word = NULL;
    maker->counts_letters =
        maker->clause.fold == FOLD_COUNT && compares_letters(term, &word) && word != NULL;
    return !maker->counts_letters ||
           add_axis(maker, word, path_in_limit(maker, word->field).count, ALONE);
}

static bool add_clause(struct limit_maker *whole, struct clause clause, const struct term *term,
                       uint64_t outer_letters) {
    if ((term->axes & outer_letters) != 0)
        return refuse(whole,
                      "expected total, count, min, max and gcd to have letters of their own, "
                      "since each runs over the whole case");
    if ((term->operations & OPERATION_BIT(OPERATION_DEGREE)) != 0)
        return refuse(whole, "expected a bound, as in degree <= 20");
    struct clause_maker maker = {whole, whole->parser, clause,
                                 .drops_subscripts = !term_subscripts_matter(whole->parser, term),
                                 .outer_letters = outer_letters | term->axes};
    maker.clause.has_letters = !maker.drops_subscripts && term->axes != 0;
    find_names(&maker, term);
    if (!add_axes(&maker, term) || (maker.clause.term = resolve(&maker, term)) == NULL)
        return false;
    if (whole->count == MAX_CLAUSES)
        return refuse(whole, "expected at most 31 totals and counts in one limit");
    whole->sources[whole->count] = term;
    whole->clauses[whole->count++] = maker.clause;
    return true;
}

/* NOLINTEND(misc-no-recursion) */

bool make_clauses(struct parser *parser, struct limit *limit, enum fold fold, bool is_by_rows,
                  const struct term *const *terms, unsigned count, const char *at) {
    struct limit_maker maker = {parser, limit, at, .count = 0};
    for (unsigned i = 0; i < count; i++) {
        if (fold != FOLD_ALL && (terms[i]->operations & OPERATION_BIT(OPERATION_AGGREGATE)) != 0)
            return refuse(&maker, "expected no total or count within it");
        if (!add_clause(&maker, (struct clause){fold, .is_by_rows = is_by_rows}, terms[i], 0))
            return false;
    }
    limit->clause_count = maker.count;
    limit->clauses = arena_copy(parser->arena, maker.clauses, maker.count * sizeof *maker.clauses,
                                parser->error);
    return limit->clauses != NULL;
}
