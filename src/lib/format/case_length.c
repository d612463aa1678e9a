#include "format/case_length.h"

#include "format/interval.h"

/* A length in the making, with the place of each single value that has been passed. */
struct builder {
    const struct format *format;
    struct case_length length;
    field_set passed;
    struct length_term places[MAX_FIELDS];
    unsigned term_fields[MAX_LENGTH_TERMS];
};

static void pass_value(struct builder *builder, const struct step *step) {
    const struct case_length *length = &builder->length;
    if (step->kind == STEP_VALUE && !step_reads_word(builder->format, step) &&
        !length->has_matrix) {
        struct length_term *place = &builder->places[step->field];
        *place = (struct length_term){.token = (size_t)length->constant, .high = MAX_COUNT};
        for (unsigned i = 0; i < MIN(length->term_count, COUNT_OF(place->shifts)); i++)
            place->shifts[i] = length->terms[i].factor;
        builder->passed |= field_bit(step->field);
    }
    builder->length.constant++;
}

/* The term for a field, which is new if need be; or NULL. */
static struct length_term *term_for(struct builder *builder, unsigned field) {
    struct case_length *length = &builder->length;
    for (unsigned i = 0; i < length->term_count; i++)
        if (builder->term_fields[i] == field)
            return &length->terms[i];
    if (!field_set_has(builder->passed, field) || length->term_count == MAX_LENGTH_TERMS)
        return NULL;
    if (length->term_count == 0)
        length->header = builder->places[field].token + 1;
    builder->term_fields[length->term_count] = field;
    length->terms[length->term_count] = builder->places[field];
    return &length->terms[length->term_count++];
}

/* The three sums of a length. */
enum sum { SUM_TOKENS, SUM_MATRIX_ROWS, SUM_MATRIX_WIDTH };

/* Adds `width` for each unit of the count, which must be from `low` to `high`. */
static bool add_count(struct builder *builder, enum sum sum, const struct expression *count,
                      int64_t width, struct bounds bounds) {
    enum { SMALL = 1 << 16 }; /* so that no sum of terms can overflow */
    struct case_length *length = &builder->length;
    if (!count->is_linear || count->factor < 0 || count->factor > SMALL ||
        count->constant < -SMALL || count->constant > SMALL)
        return false;
    int64_t *const constants[] = {&length->constant, &length->matrix_rows, &length->matrix_width};
    *constants[sum] += width * count->constant;
    if (count->factor == 0)
        return count->constant >= bounds.low && count->constant <= bounds.high;
    struct length_term *term = term_for(builder, count->field);
    if (term == NULL)
        return false;
    int64_t *const factors[] = {&term->factor, &term->in_rows, &term->in_width};
    *factors[sum] += width * count->factor;
    term->low = MAX(term->low, (bounds.low - count->constant + count->factor - 1) / count->factor);
    term->high = MIN(term->high, (bounds.high - count->constant) / count->factor);
    return term->low <= term->high;
}

static const struct bounds ANY_COUNT = {0, MAX_COUNT};

/* For an array or a table. */
static bool add_rows(struct builder *builder, enum sum sum, const struct step *step) {
    return (step->kind != STEP_STRUCTURE ||
            add_count(builder, sum, &step->size, 0,
                      (struct bounds){step_form(step)->min_n, SPG_MAX_N})) &&
           add_count(builder, sum, &step->count, step->kind == STEP_ARRAY ? 1 : step->width,
                     ANY_COUNT);
}

/* Whether the group has just values, arrays and tables, whose counts come from outside it. */
static bool has_like_rows(const struct format *format, const struct step *group) {
    field_set own = 0;
    for (const struct step *step = group + 1; step < &format->steps[group->link]; step++) {
        if (step->kind == STEP_CHOICE || (step->kind == STEP_GROUP && step->width == 0) ||
            ((step->count.fields | step->size.fields) & own) != 0)
            return false;
        own |= field_bit(step->field);
    }
    return group->closing.length == 0;
}

/* No number after a matrix has a known place, so only earlier ones may count what follows it. */
static bool add_matrix(struct builder *builder, const struct step *group) {
    bool is_known = !builder->length.has_matrix && has_like_rows(builder->format, group) &&
                    add_count(builder, SUM_MATRIX_ROWS, &group->count, 1, ANY_COUNT);
    builder->length.has_matrix = true;
    for (const struct step *step = group + 1; is_known && step->kind != STEP_END;
         step = step_after(builder->format, step)) {
        if (step_has_count(step))
            is_known = add_rows(builder, SUM_MATRIX_WIDTH, step);
        else
            builder->length.matrix_width++;
    }
    return is_known;
}

/* A length that starts with a count is left unknown, so that a known one has at least one token. */
static struct case_length length_of(const struct format *format, const struct step *first,
                                    const struct step *end) {
    struct builder builder = {format, .length = {.is_known = !step_has_count(first), .header = 1}};
    for (const struct step *step = first; builder.length.is_known && step < end;
         step = step_after(format, step)) {
        if (step->kind == STEP_GROUP && step->width == 0)
            builder.length.is_known = add_matrix(&builder, step);
        else if (step_has_count(step))
            builder.length.is_known = add_rows(&builder, SUM_TOKENS, step);
        else
            pass_value(&builder, step);
    }
    return builder.length;
}

static struct case_length length_by_choice(const struct format *format, const struct step *group) {
    struct case_length length = {.is_known = true, .header = 1, .is_by_choice = true};
    for (const struct step *choice = group + 1; choice->kind == STEP_CHOICE;
         choice = &format->steps[choice->link]) {
        struct case_length own = length_of(format, choice + 1, &format->steps[choice->link]);
        if (length_is_fixed(&own) && own.constant <= UINT8_MAX &&
            (uint64_t)choice[1].constant < SMALL_CHOICES)
            length.by_choice[choice[1].constant] = (uint8_t)own.constant;
    }
    return length;
}

static struct case_length with_closing(struct case_length length, const struct closing_line *line) {
    length.may_close = line->length > 0;
    length.closing = line->numbers[0];
    return length;
}

struct case_length case_length_of(const struct format *format) {
    return with_closing(length_of(format, format->steps, format->steps + format->step_count),
                        &format->closing);
}

struct case_length row_length_of(const struct format *format, const struct step *group) {
    struct case_length length = group[1].kind == STEP_CHOICE
                                    ? length_by_choice(format, group)
                                    : length_of(format, group + 1, &format->steps[group->link]);
    length.is_like_latest = !length.is_known && has_like_rows(format, group);
    return with_closing(length, &group->closing);
}

size_t length_divisor(const struct case_length *length) {
    if (!length->is_known || length->is_by_choice || length->has_matrix)
        return 1;
    int64_t divisor = length->constant < 0 ? -length->constant : length->constant;
    for (unsigned i = 0; i < length->term_count; i++)
        for (int64_t other = length->terms[i].factor; other != 0;) {
            const int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    return (size_t)divisor;
}

bool length_has_equal_halves(const struct case_length *length, struct case_length *half) {
    const struct length_term *first = &length->terms[0];
    const struct length_term *second = &length->terms[1];
    if (!length->is_known || length->term_count != 2 || length->may_close || length->has_matrix ||
        length->constant % 2 != 0 || second->token != first->token + (size_t)length->constant / 2 ||
        second->shifts[0] != first->factor || second->factor != first->factor ||
        MAX(first->low, second->low) > MIN(first->high, second->high))
        return false;
    *half = *length;
    half->constant /= 2;
    half->term_count = 1;
    half->terms->low = MAX(first->low, second->low);
    half->terms->high = MIN(first->high, second->high);
    return true;
}

static ALWAYS_INLINE size_t hop_one_by_one(enum hop_kind kind, struct case_length length,
                                           struct window window, size_t *from, size_t most,
                                           uint32_t *starts) {
    size_t at = *from;
    size_t count = 0;
    for (; count < most && length.header <= window.count - at; count++) {
        /* Two lines, since a tiny case is often longer than one. */
        const char *ahead = (const char *)window.tokens + at * token_size(window.type) + KIB;
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + 64);
        const size_t tokens = hop_length(kind, &length, window, at);
        if (tokens - 1 >= window.count - at)
            break;
        if (starts != NULL)
            starts[count] = (uint32_t)at;
        at += tokens;
    }
    *from = at;
    return count;
}

size_t hop_over(const struct case_length *length, const struct window *window, size_t *at,
                size_t most, uint32_t *starts) {
    if (!length->is_known)
        return 0;
    if (length_is_fixed(length) && starts == NULL) {
        const size_t count = MIN(most, (window->count - *at) / (size_t)length->constant);
        *at += count * (size_t)length->constant;
        return count;
    }
    return WITH_CONSTANT_HOP(hop_one_by_one, hop_kind_of(length, window->type), *length, *window,
                             at, most, starts);
}

void hop_over_rows(const struct case_length *lengths, struct walker *walker,
                   const struct window *window) {
    const struct case_length *length = length_of_next_rows(lengths, walker, window);
    if (length == NULL)
        return;
    struct open_group *group = &walker->groups[walker->depth - 1];
    if (!length->is_like_latest) {
        group->rows_left -= hop_over(length, window, &walker->at,
                                     length->may_close ? SIZE_MAX : group->rows_left, NULL);
    } else if (walker->at != group->row_start) {
        const size_t tokens = walker->at - group->row_start;
        const size_t count = MIN(group->rows_left, (window->count - walker->at) / tokens);
        group->rows_left -= count;
        group->row_start += count * tokens;
        walker->at += count * tokens;
    }
}
