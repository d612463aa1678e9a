#include "search/case_outline.h"

#include "format/facts.h"

field_set outline_size_fields(const struct format *format, const struct limit_set *limits) {
    field_set fields = format->counts;
    for (unsigned i = 0; i < format->step_count; i++) {
        const struct expression *length = facts_exact_value(limits, i);
        fields |= length != NULL && step_reads_word(format, &format->steps[i]) ? length->fields : 0;
    }
    return fields;
}

unsigned outline_counted_field(const struct format *format, const struct expression *count) {
    bool counted = count->is_linear && count->factor == 1 && count->field != format->count_field &&
                   !format->fields[count->field].is_word;
    return counted ? count->field : NO_FIELD;
}

/* The first letter that a word may hold; 'a' if that is among them. */
static char first_letter(const struct limit_set *limits, unsigned field) {
    const uint64_t *letters = limits->letters[field];
    if (!field_set_has(limits->lettered, field) || letters_have(letters, 'a'))
        return 'a';
    return (char)(letters[0] != 0 ? __builtin_ctzll(letters[0]) : 64 + __builtin_ctzll(letters[1]));
}

struct outliner {
    struct outline *outline;
    const struct limit_set *limits;
    const struct tokens *tokens;
    field_set vertex_fields;
    struct walker walker;
    field_set sizes;
    size_t of_field[MAX_FIELDS]; /* the dimension of each size's latest value */
    size_t of_group[MAX_GROUP_DEPTH];
};

static bool add_dimension(struct outliner *outliner, const struct step *step, size_t token,
                          int64_t size, spg_error *error) {
    const struct dimension dimension = {step, token, (size_t)MAX(size, 0), .root = 1};
    return buffer_append(&outliner->outline->dimensions, &dimension, sizeof dimension, error);
}

static bool add_word(struct outliner *outliner, const struct step *step, size_t token,
                     spg_error *error) {
    unsigned number = (unsigned)(step - outliner->walker.format->steps);
    int64_t span = outliner->tokens->numbers[token];
    struct slot slot = {span_offset(span), true, step->field,
                        first_letter(outliner->limits, step->field)};
    for (size_t i = 0; i < span_length(span); i++, slot.at++)
        if (!buffer_append(&outliner->outline->slots, &slot, sizeof slot, error))
            return false;
    return facts_exact_value(outliner->limits, number) != NULL ||
           add_dimension(outliner, step, token, (int64_t)span_length(span), error);
}

static bool add_token(struct outliner *outliner, const struct item *item, size_t index,
                      spg_error *error) {
    const struct format *format = outliner->walker.format;
    const struct step *step = item_column(item, index % item->width);
    size_t token = item->start + index;
    if (step->kind == STEP_CONSTANT)
        return true;
    if (step_reads_word(format, step))
        return add_word(outliner, step, token, error);
    if (item->kind == ITEM_VALUE && (outliner->sizes & field_bit(step->field)) != 0) {
        outliner->of_field[step->field] = outline_dimension_count(outliner->outline);
        return add_dimension(outliner, step, token, outliner->tokens->numbers[token], error);
    }
    struct bounds bounds = outliner->limits->bounds[step->field];
    int64_t zero = (outliner->vertex_fields & field_bit(step->field)) != 0 ? format->base : 0;
    const struct slot slot = {token, false, step->field, MIN(MAX(zero, bounds.low), bounds.high)};
    return buffer_append(&outliner->outline->slots, &slot, sizeof slot, error);
}

static void note_structure(struct outliner *outliner, const struct item *item) {
    const struct format *format = outliner->walker.format;
    unsigned field = outline_counted_field(format, &item->step->size);
    if (field == NO_FIELD)
        return;
    struct dimension *vertices = outline_dimension(outliner->outline, outliner->of_field[field]);
    if (vertices->structure.step != NULL)
        return;
    vertices->structure = *item;
    vertices->size = item->n;
    int64_t root =
        format->root_field != NO_FIELD ? outliner->walker.values[format->root_field] : -1;
    if (root >= format->base && root - format->base < item->n)
        vertices->root = (uint32_t)(root - format->base + 1);
}

static bool add_item(struct outliner *outliner, const struct item *item, spg_error *error) {
    const struct walker *walker = &outliner->walker;
    bool has_closing = item->step->closing.length > 0;
    if (item->kind == ITEM_GROUP && has_closing) {
        outliner->of_group[walker->depth - 1] = outline_dimension_count(outliner->outline);
        return add_dimension(outliner, item->step, item->start, 0, error);
    }
    if (item->kind == ITEM_GROUP_END && has_closing) /* `rows_left` has counted down from 0 */
        outline_dimension(outliner->outline, outliner->of_group[walker->depth])->size =
            0 - walker->groups[walker->depth].rows_left;
    if (item->kind == ITEM_GROUP || item->kind == ITEM_GROUP_END)
        return true;
    if (item->step->kind == STEP_STRUCTURE)
        note_structure(outliner, item);
    for (size_t i = 0; i < item_length(item); i++)
        if (i % item->width >= item_labels(item) && !add_token(outliner, item, i, error))
            return false;
    return true;
}

bool outline_make(struct outline *outline, const struct format *format,
                  const struct limit_set *limits, const struct tokens *tokens,
                  field_set vertex_fields, spg_error *error) {
    struct outliner outliner = {outline, limits, tokens, vertex_fields,
                                .sizes = outline_size_fields(format, limits)};
    const struct window window = window_of(tokens);
    outline->dimensions.size = outline->slots.size = 0;
    walker_init(&outliner.walker, format, tokens->case_count);
    for (struct item item; walker_next(&outliner.walker, &window, &item) == WALK_ITEM;)
        if (!add_item(&outliner, &item, error))
            return false;
    return true;
}

void outline_free(struct outline *outline) {
    buffer_free(&outline->dimensions);
    buffer_free(&outline->slots);
}
