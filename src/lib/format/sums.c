#include "format/sums.h"

#include "format/describe.h"

unsigned sums_count(const struct limit_set *limits) {
    return limits != NULL ? limits->sum_count : 0;
}

static bool add_term(int128 *total, const struct limit *limit, const int64_t *values,
                     spg_error *error) {
    int128 term = 0;
    bool known = expression_value(&limit->left, values, &term) &&
                 !__builtin_add_overflow(*total, term, total);
    if (known && (limit->may_fall || *total <= limit_number(limit)))
        return true;
    error_set(error, SPG_BAD_INPUT, "found ");
    describe_expression(&limit->left, values, error);
    if (known) {
        error_append(error, ", which brings the sum to ");
        describe_number(*total, error);
    }
    error_append(error, ", expected %s", limit->text);
    return false;
}

bool sums_add_item(int128 *totals, const struct limit_set *limits, struct walker *walker,
                   const struct item *item, const struct window *window, size_t start,
                   size_t *token, spg_error *error) {
    const size_t first_column =
        item->width > 1 ? (item_length(item) - (walker->at - start)) % item->width : 0;
    size_t end = MIN(walker->at, window->count);
    bool has_sums = false;
    for (size_t column = item_labels(item); column < item->width; column++) {
        size_t step = (size_t)(item_column(item, column) - walker->format->steps);
        for (unsigned i = limits->first[step]; i < limits->first[step + 1]; i++)
            has_sums |= limits->items[i].kind == LIMIT_SUM;
    }
    for (size_t at = start, column = first_column; has_sums && at < end;
         at++, column = column + 1 < item->width ? column + 1 : 0) {
        const struct step *step = column < item_labels(item) ? NULL : item_column(item, column);
        if (step == NULL || step->field == NO_FIELD ||
            !walker_load(walker, step, window, at, &walker->values[step->field]))
            continue;
        size_t index = (size_t)(step - walker->format->steps);
        for (unsigned i = limits->first[index]; i < limits->first[index + 1]; i++) {
            const struct limit *limit = &limits->items[i];
            *token = at;
            if (limit->kind == LIMIT_SUM &&
                !add_term(&totals[limit->total], limit, walker->values, error))
                return false;
        }
    }
    return true;
}

bool sums_add_case(int128 *totals, const struct limit_set *limits, const struct format *format,
                   const struct tokens *tokens) {
    const struct window window = window_of(tokens);
    struct walker walker;
    struct item item;
    size_t token = 0;
    spg_error unused;
    const struct step *last = format->steps; /* outside any group: the last that adds to a sum */
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count; limit++)
        if (limit->kind == LIMIT_SUM)
            last = format->steps[limit->step].outer == NO_STEP ? format->steps + limit->step : NULL;
    walker_init(&walker, format, tokens->case_count);
    while (walker_next(&walker, &window, &item) == WALK_ITEM) {
        if (!sums_add_item(totals, limits, &walker, &item, &window, item.start, &token, &unused))
            return false;
        if (item.step == last)
            break;
    }
    return true;
}

bool sums_finish(const int128 *totals, const struct limit_set *limits, spg_error *error) {
    for (unsigned i = 0; totals != NULL && i < limits->count; i++) {
        const struct limit *limit = &limits->items[i];
        if (!limit->may_fall || totals[limit->total] <= limit_number(limit))
            continue;
        error_set(error, SPG_BAD_INPUT, "found that %s sums to ", limit->left.text);
        describe_number(totals[limit->total], error);
        error_append(error, ", expected %s", limit->text);
        return false;
    }
    return true;
}

bool sums_fit_together(const int128 *left, const int128 *right, const struct limit_set *limits) {
    for (unsigned i = 0; i < limits->count; i++) {
        const struct limit *limit = &limits->items[i];
        int128 total = 0;
        if (limit->kind == LIMIT_SUM &&
            (__builtin_add_overflow(left[limit->total], right[limit->total], &total) ||
             total > limit_number(limit)))
            return false;
    }
    return true;
}

bool sums_read_steps(const struct limit_set *limits, unsigned first, unsigned end) {
    for (unsigned i = 0; limits != NULL && i < limits->count; i++) {
        const struct limit *limit = &limits->items[i];
        if (limit->kind == LIMIT_SUM && limit->step >= first && limit->step < end)
            return true;
    }
    return false;
}

/* ---- Sums over a header ---- */

bool header_sums_init(struct header_sums *sums, const struct limit_set *limits,
                      const struct format *format) {
    unsigned values = 0;
    while (values < format->step_count && !step_has_count(&format->steps[values]))
        values++;
    *sums = (struct header_sums){0};
    for (unsigned i = 0; limits != NULL && i < limits->count; i++) {
        const struct limit *limit = &limits->items[i];
        if (limit->kind != LIMIT_SUM)
            continue;
        if (limit->step >= values || sums->count == MOST_HEADER_SUMS)
            return false;
        sums->limits[sums->count++] = limit;
    }
    return true;
}

void header_terms_find(struct header_terms *terms, const struct header_sums *sums,
                       struct walker *walker, const struct window *window, const uint32_t *starts,
                       size_t count) {
    const struct window own = *window;
    bool is_known = true;
    for (unsigned k = 0; k < sums->count; k++) {
        const struct expression term = sums->limits[k]->left;
        const struct step *first = walker->format->steps;
        const struct step *last = first + sums->limits[k]->step;
        if (term.is_linear && term.field == last->field)
            first = last;
        int128 total = 0;
        int128 peak = 0;
        for (size_t i = 0; i < count; i++) {
            for (const struct step *step = first; step <= last; step++)
                if (step->kind == STEP_VALUE)
                    is_known &= walker_load(walker, step, &own,
                                            starts[i] + (size_t)(step - walker->format->steps),
                                            &walker->values[step->field]);
            int128 value = 0;
            is_known &= expression_value(&term, walker->values, &value) &&
                        !__builtin_add_overflow(total, value, &total);
            peak = i == 0 ? total : MAX(peak, total);
        }
        terms->total[k] = total;
        terms->peak[k] = peak;
    }
    terms->is_known = is_known;
}

bool header_terms_add(const struct header_terms *terms, const struct header_sums *sums,
                      int128 *totals) {
    bool fits = terms->is_known;
    for (unsigned k = 0; fits && k < sums->count; k++) {
        const struct limit *limit = sums->limits[k];
        int128 sum = 0;
        fits = !__builtin_add_overflow(totals[limit->total], terms->total[k], &sum) &&
               !__builtin_add_overflow(totals[limit->total], terms->peak[k], &sum) &&
               (limit->may_fall || sum <= limit_number(limit));
    }
    for (unsigned k = 0; fits && k < sums->count; k++)
        totals[sums->limits[k]->total] += terms->total[k];
    return fits;
}
