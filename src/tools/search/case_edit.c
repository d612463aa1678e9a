/* The walker's values are the old ones, which say how the tokens are read. The editor has the new
 * ones, which say how many of them stay. */
#include "search/case_edit.h"

#include "format/facts.h"
#include "search/merge_vertices.h"

/* Which of so many rows, elements or letters stay. */
struct selection {
    size_t count;
    size_t next;
    size_t to_drop;
    bool follows_removal; /* otherwise the last ones go */
};

struct edited_group {
    struct selection rows;
    uint64_t rows_left; /* the walker's, when the latest row started */
    bool copying;       /* at its start */
};

struct editor {
    struct case_edit edit;
    struct edited_case *copy;
    spg_error *error;
    bool ok;   /* there has been memory enough */
    bool fits; /* every count could be met */

    size_t at;    /* the next token to read */
    bool copying; /* false inside a row that is dropped */
    struct walker walker;
    int64_t new[MAX_FIELDS];
    size_t token_of[MAX_FIELDS]; /* in the copy */
    struct edited_group groups[MAX_GROUP_DEPTH];

    field_set shrunk; /* the removal's field, while it holds the value that loses parts */
    struct label_fields labels;
    const size_t *kept_before; /* for each part */
};

static size_t copied_tokens(const struct editor *editor) {
    return editor->copy->numbers.size / sizeof(int64_t);
}

static void append(struct editor *editor, struct buffer *to, const void *data, size_t size) {
    editor->ok = editor->ok && (!editor->copying || buffer_append(to, data, size, editor->error));
}

static void put(struct editor *editor, int64_t number) {
    append(editor, &editor->copy->numbers, &number, sizeof number);
}

static int64_t take(struct editor *editor) {
    assert(editor->at < editor->edit.tokens.count);
    return editor->edit.tokens.numbers[editor->at++];
}

static unsigned number_of(const struct editor *editor, const struct step *step) {
    return (unsigned)(step - editor->edit.format->steps);
}

/* Whether the next token starts what the removal is about. */
static bool at_removal(const struct editor *editor, const struct step *step) {
    const struct removal *removal = editor->edit.removal;
    return removal != NULL && removal->from.step == step && removal->from.token == editor->at;
}

/* ---- Choosing rows ---- */

/* SIZE_MAX if it is no count. */
static size_t count_of(const struct expression *expression, const int64_t *values) {
    int128 count = 0;
    bool sound = expression_value(expression, values, &count) && count >= 0 && count < INT64_MAX;
    return sound ? (size_t)count : SIZE_MAX;
}

static struct selection select_some(struct editor *editor, size_t count, size_t wanted,
                                    bool follows_removal) {
    editor->fits &= !editor->copying || wanted <= count;
    return (struct selection){count, 0, count - MIN(wanted, count), follows_removal};
}

static struct selection select_rows(struct editor *editor, const struct step *step) {
    return select_some(editor, count_of(&step->count, editor->walker.values),
                       count_of(&step->count, editor->new),
                       (step->count.fields & editor->shrunk) != 0);
}

/* Several rows to a part go together. Other counts, such as n - 1, line up at their ends. */
static bool is_dropped(const struct removal *removal, size_t row, size_t count) {
    size_t size = removal->from.size;
    if (count % size == 0)
        return removal->dropped[row / (count / size)];
    return row + size >= count && removal->dropped[row + size - count];
}

static bool keeps_next(const struct editor *editor, struct selection *selection) {
    size_t row = selection->next++;
    bool drops =
        selection->to_drop > 0 &&
        (selection->to_drop == selection->count - row ||
         (selection->follows_removal && is_dropped(editor->edit.removal, row, selection->count)));
    selection->to_drop -= drops;
    return !drops;
}

/* ---- Values ---- */

/* The part that a value of the field names, or SIZE_MAX. */
static size_t named_part(const struct editor *editor, unsigned field, int64_t value) {
    if (editor->shrunk == 0 || (editor->labels.fields & field_bit(field)) == 0)
        return SIZE_MAX;
    const struct dimension *from = &editor->edit.removal->from;
    int128 last =
        (int128)editor->walker.values[from->step->field] + editor->labels.past_count[field];
    int128 part = (int128)value - last + (int128)from->size - 1;
    return part >= 0 && part < (int128)from->size ? (size_t)part : SIZE_MAX;
}

/* The value nearest to `value` that the bounds of a step allow, given the fields before it. For a
 * word, that is its length. */
static int64_t mend(const struct editor *editor, const struct step *step, int64_t value) {
    const struct limit *end = limits_at(editor->edit.limits, number_of(editor, step) + 1);
    for (const struct limit *limit = limits_at(editor->edit.limits, number_of(editor, step));
         limit < end; limit++) {
        int128 bound = 0;
        if (!limit->is_bound || (limit->right.fields & editor->edit.format->arrays) != 0 ||
            !expression_value(&limit->right, editor->new, &bound) ||
            relation_holds(limit->relation, value, bound))
            continue;
        bool downwards =
            limit->relation == RELATION_LESS || (limit->relation == RELATION_UNEQUAL && value > 1);
        bound += relation_holds(limit->relation, bound, bound) ? 0 : downwards ? -1 : 1;
        value = (int64_t)MAX(MIN(bound, INT64_MAX), INT64_MIN);
    }
    return value;
}

static void copy_integer(struct editor *editor, const struct step *step) {
    const struct removal *removal = editor->edit.removal;
    field_set bit = field_bit(step->field);
    bool shrinks = at_removal(editor, step);
    int64_t value = take(editor);
    editor->shrunk = shrinks ? bit : editor->shrunk & ~bit;
    size_t part = named_part(editor, step->field, value);
    if (shrinks)
        value -= (int64_t)removal->count;
    else if (part != SIZE_MAX) /* a dropped part gives way to the one before it */
        value += (int64_t)MAX(editor->kept_before[part + 1], 1) - 1 - (int64_t)part;
    if (!editor->copying)
        return;
    value = editor->new[step->field] = mend(editor, step, value);
    editor->token_of[step->field] = copied_tokens(editor);
    put(editor, value);
}

static void copy_word(struct editor *editor, const struct step *step) {
    const struct expression *exact =
        facts_exact_value(editor->edit.limits, number_of(editor, step));
    bool shrinks = at_removal(editor, step);
    int64_t span = take(editor);
    size_t length = span_length(span);
    if (!editor->copying)
        return;
    int64_t wanted = (int64_t)(length - (shrinks ? editor->edit.removal->count : 0));
    wanted = editor->new[step->field] = MAX(mend(editor, step, wanted), 1);
    struct selection letters =
        select_some(editor, length, (size_t)wanted,
                    shrinks || (exact != NULL && exact->fields & editor->shrunk));
    put(editor, span_make(editor->copy->words.size, length - letters.to_drop));
    for (const char *at = editor->edit.tokens.words + span_offset(span); letters.next < length;
         at++)
        if (keeps_next(editor, &letters))
            append(editor, &editor->copy->words, at, 1);
}

static void copy_value(struct editor *editor, const struct step *step) {
    if (step->kind == STEP_CONSTANT)
        put(editor, take(editor));
    else if (editor->edit.format->fields[step->field].is_word)
        copy_word(editor, step);
    else
        copy_integer(editor, step);
}

/* A permutation stays one only if it loses the values, and not the places, that are dropped. */
static void copy_array(struct editor *editor, const struct step *step) {
    bool copying = editor->copying;
    struct selection elements = select_rows(editor, step);
    bool by_value = elements.follows_removal && elements.count == editor->edit.removal->from.size &&
                    (editor->labels.fields & field_bit(step->field)) != 0 &&
                    field_set_has(editor->edit.limits->distinct, step->field);
    for (size_t i = 0; i < elements.count; i++) {
        size_t part = named_part(editor, step->field, editor->edit.tokens.numbers[editor->at]);
        editor->copying =
            copying && (by_value ? part == SIZE_MAX || !editor->edit.removal->dropped[part]
                                 : keeps_next(editor, &elements));
        copy_value(editor, step);
    }
    editor->copying = copying;
}

/* ---- Tables: structures, and groups of plain rows ---- */

/* The new labels of a structure whose vertices are the removal's parts, and otherwise NULL. */
static const uint32_t *relabel(struct editor *editor, const struct item *table) {
    const struct case_edit *edit = &editor->edit;
    if (!editor->copying || table->step->kind != STEP_STRUCTURE ||
        (table->step->size.fields & editor->shrunk) == 0 || table->n != edit->removal->from.size)
        return NULL;
    struct merge_plan plan;
    const uint32_t *labels = NULL;
    if (merge_plan_make(&plan, table, edit->tokens.numbers, edit->format->base,
                        edit->removal->from.root, edit->scratch, editor->error))
        labels = merge_labels(&plan, edit->removal->dropped, edit->scratch, editor->error);
    editor->ok &= labels != NULL;
    return labels;
}

/* A row goes with its child, or when the merges make two of its labels one. */
static bool row_survives(const struct editor *editor, const struct item *table, size_t row,
                         const uint32_t *labels) {
    const struct structure_form *form = &STRUCTURE_FORMS[table->step->structure];
    const struct removal *removal = editor->edit.removal;
    if (form->on_one_line)
        return !removal->dropped[row + table->n - table->rows];
    const int64_t *old = editor->edit.tokens.numbers + editor->at;
    for (unsigned i = 0; i < form->labels; i++) {
        int64_t vertex = old[i] + 1 - editor->edit.format->base;
        int64_t next = old[(i + 1) % form->labels] + 1 - editor->edit.format->base;
        if ((vertex != next && labels[vertex] == labels[next]) ||
            (form->counts_rows && removal->cuts_edges && removal->dropped[vertex - 1]))
            return false;
    }
    return true;
}

static void copy_row(struct editor *editor, const struct item *table, const uint32_t *labels) {
    int64_t shift = 1 - (int64_t)editor->edit.format->base;
    for (size_t column = 0; column < item_labels(table); column++) {
        int64_t label = take(editor);
        put(editor, labels != NULL ? labels[label + shift] - shift : label);
    }
    for (size_t column = item_labels(table); column < table->width; column++)
        copy_value(editor, item_column(table, column));
}

/* A graph that lost edges with its vertices needs a smaller m. */
static void lower_count(struct editor *editor, const struct step *step, size_t missing_rows) {
    unsigned field = outline_counted_field(editor->edit.format, &step->count);
    editor->fits &= field != NO_FIELD;
    if (editor->fits && editor->ok)
        ((int64_t *)(void *)editor->copy->numbers.data)[editor->token_of[field]] =
            editor->new[field] -= (int64_t)missing_rows;
}

static void copy_table(struct editor *editor, const struct item *table) {
    bool copying = editor->copying;
    struct selection rows = select_rows(editor, table->step);
    size_t missing = copying ? rows.count - rows.to_drop : 0;
    const uint32_t *labels = relabel(editor, table);
    for (size_t row = 0; row < table->rows; row++) {
        editor->copying = missing > 0 && (labels != NULL ? row_survives(editor, table, row, labels)
                                                         : keeps_next(editor, &rows));
        missing -= editor->copying;
        copy_row(editor, table, labels);
    }
    editor->copying = copying;
    if (missing > 0)
        lower_count(editor, table->step, missing);
}

/* ---- Other groups ---- */

static void open_group(struct editor *editor, const struct step *step) {
    const struct removal *removal = editor->edit.removal;
    unsigned level = editor->walker.depth - 1;
    struct edited_group *group = &editor->groups[level];
    *group = (struct edited_group){.rows_left = editor->walker.groups[level].rows_left,
                                   .copying = editor->copying};
    if (step->closing.length == 0)
        group->rows = select_rows(editor, step);
    else if (at_removal(editor, step))
        group->rows = (struct selection){removal->from.size, 0, removal->count, true};
}

static void close_group(struct editor *editor, const struct item *item) {
    editor->copying = editor->groups[editor->walker.depth].copying;
    for (size_t i = 0; i < item_length(item); i++)
        put(editor, take(editor));
}

/* If the item is the first of a row, decides whether that row stays. */
static void notice_new_row(struct editor *editor, const struct item *item) {
    unsigned depth = editor->walker.depth - (item->kind == ITEM_GROUP);
    if (depth == 0 || item->kind == ITEM_GROUP_END)
        return;
    struct edited_group *group = &editor->groups[depth - 1];
    if (group->rows_left != editor->walker.groups[depth - 1].rows_left)
        editor->copying = keeps_next(editor, &group->rows) && group->copying;
    group->rows_left = editor->walker.groups[depth - 1].rows_left;
}

/* ---- The whole case ---- */

static void copy_item(struct editor *editor, const struct item *item) {
    assert(editor->at == item->start);
    notice_new_row(editor, item);
    if (item->kind == ITEM_VALUE)
        copy_value(editor, item->step);
    else if (item->kind == ITEM_ARRAY)
        copy_array(editor, item->step);
    else if (item->kind == ITEM_TABLE)
        copy_table(editor, item);
    else if (item->kind == ITEM_GROUP)
        open_group(editor, item->step);
    else
        close_group(editor, item);
}

bool tokens_fit(const struct format *format, const struct tokens *tokens, size_t letters) {
    const struct window window = window_of(tokens);
    struct walker walker;
    struct item item;
    enum walk_result result = WALK_ITEM;
    walker_init(&walker, format, tokens->case_count);
    while ((result = walker_next(&walker, &window, &item)) == WALK_ITEM &&
           walker.at <= tokens->count) {
        for (size_t i = 0; format->has_words && i < item_length(&item); i++) {
            int64_t span = tokens->numbers[item.start + i];
            if (i % item.width >= item_labels(&item) &&
                step_reads_word(format, item_column(&item, i % item.width)) &&
                span_offset(span) + span_length(span) > letters)
                return false;
        }
    }
    return result == WALK_DONE && walker.at == tokens->count;
}

static void add_label_field(struct label_fields *labels, unsigned field, int64_t past_count) {
    if (field != NO_FIELD && (labels->fields & field_bit(field)) == 0) {
        labels->fields |= field_bit(field);
        labels->past_count[field] = past_count;
    }
}

struct label_fields case_edit_label_fields(const struct case_edit *edit,
                                           const struct dimension *of) {
    const struct limit_set *limits = edit->limits;
    const unsigned count = of->step->field;
    struct label_fields labels = {.fields = field_bit(count)};
    for (field_set before = 0; before != labels.fields;) {
        before = labels.fields;
        for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
             limit++) {
            const struct expression *right = &limit->right;
            if (!limit->is_bound || !right->is_linear || right->factor != 1)
                continue;
            int64_t excess = right->constant - (limit->relation == RELATION_LESS);
            if (limit->relation <= RELATION_AT_MOST && (before & right->fields) != 0)
                add_label_field(&labels, limit->field,
                                right->field == count ? excess : labels.past_count[right->field]);
            if (limit->relation >= RELATION_AT_LEAST && (before & field_bit(limit->field)) != 0)
                add_label_field(&labels, right->field, labels.past_count[limit->field]);
        }
    }
    labels.fields &= ~outline_size_fields(edit->format, limits);
    field_set vertices = of->structure.step != NULL ? edit->vertex_fields : 0;
    labels.fields |= vertices;
    for (; vertices != 0; vertices &= vertices - 1)
        labels.past_count[__builtin_ctzll(vertices)] =
            of->structure.step->size.constant + edit->format->base - 1;
    return labels;
}

static bool prepare_labels(struct editor *editor) {
    const struct case_edit *edit = &editor->edit;
    const struct dimension *from = &edit->removal->from;
    size_t *kept = arena_zeroed(edit->scratch, from->size + 1, sizeof *kept, editor->error);
    for (size_t part = 0; kept != NULL && part < from->size; part++)
        kept[part + 1] = kept[part] + !edit->removal->dropped[part];
    editor->kept_before = kept;
    editor->labels = case_edit_label_fields(edit, from);
    return kept != NULL;
}

bool case_edit_apply(const struct case_edit *edit, struct edited_case *copy, bool *fits,
                     spg_error *error) {
    const struct format *format = edit->format;
    struct editor editor = {
        .edit = *edit, .copy = copy, .error = error, .fits = true, .copying = true};
    copy->numbers.size = copy->words.size = 0;
    walker_init(&editor.walker, format, edit->tokens.case_count);
    if (format->count_field != NO_FIELD)
        editor.new[format->count_field] = edit->tokens.case_count;
    editor.ok = edit->removal == NULL || prepare_labels(&editor);
    const struct window window = window_of(&edit->tokens);
    struct item item;
    while (editor.ok && editor.fits && walker_next(&editor.walker, &window, &item) == WALK_ITEM &&
           editor.walker.at <= edit->tokens.count)
        copy_item(&editor, &item);
    const struct tokens copied = edited_case_tokens(copy, (size_t)edit->tokens.case_count);
    *fits = editor.ok && editor.fits && tokens_fit(format, &copied, copy->words.size);
    return editor.ok;
}

void edited_case_free(struct edited_case *edited) {
    buffer_free(&edited->numbers);
    buffer_free(&edited->words);
}
