#include "stats/collector.h"

#include <stdlib.h>
#include <string.h>

#include "base/region.h"
#include "format/columns.h"
#include "format/walker.h"
#include "gen/random.h"
#include "per_game/per_game.h"

enum { SECOND_WINS, FIRST_WINS, DRAW };

/* What one thread has counted. */
struct thread_tally {
    struct tally tally;
    int64_t sums[MAX_MEASURED_SUMS];
    int64_t n;                             /* of the case in hand; the largest, if it has several */
    uint64_t verdicts[SIZE_CLASSES][2][3]; /* by the class and parity of n, and by the outcome */
    struct walker walker;
    struct region by_vertex;
};

struct stats_collector {
    const struct measures *measures;
    const struct game_notes *notes;
    unsigned thread_count;
    struct thread_tally threads[];
};

/* ---- Numbers ---- */

/* Whether an inequality holds with nothing to spare. */
static bool is_tight(const struct limit *limit, const int64_t *values) {
    int128 left = 0;
    int128 right = 0;
    if (!expression_value(&limit->left, values, &left) ||
        !expression_value(&limit->right, values, &right) ||
        !relation_holds(limit->relation, left, right))
        return false;
    if (limit->relation == RELATION_LESS)
        return left + 1 == right;
    return left - (limit->relation == RELATION_GREATER) == right;
}

static void count_limit(struct thread_tally *own, const struct measured_limit *measured) {
    const int64_t *values = own->walker.values;
    uint64_t bit = (uint64_t)1 << measured->slot;
    int128 term = 0;
    if (measured->limit->kind != LIMIT_SUM) {
        if (!(own->tally.tight & bit) && is_tight(measured->limit, values))
            own->tally.tight |= bit;
    } else if (expression_value(&measured->limit->left, values, &term)) {
        own->sums[measured->slot] = saturated((int128)own->sums[measured->slot] + saturated(term));
    }
}

static void count_value(const struct measures *measures, struct thread_tally *own,
                        const struct step *step, int64_t token) {
    const struct format *format = &measures->problem->format;
    int64_t value = step_reads_word(format, step) ? (int64_t)span_length(token) : token;
    own->walker.values[step->field] = value;
    value_range_add(&own->tally.fields[step->field], value, value);
    if (step->field == measures->size_field) {
        own->n = MAX(own->n, value);
        own->tally.sum_n = saturated((int128)own->tally.sum_n + value);
    }
    size_t index = (size_t)(step - format->steps);
    for (unsigned i = measures->first[index]; i < measures->first[index + 1]; i++)
        count_limit(own, &measures->items[i]);
}

static bool has_measured_limits(const struct measures *measures, const struct step *step) {
    const size_t index = (size_t)(step - measures->problem->format.steps);
    return measures->first[index] < measures->first[index + 1];
}

static inline void count_range(struct value_range *range, const int64_t *numbers, size_t count,
                               size_t stride) {
    int64_t low = INT64_MAX;
    int64_t high = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, numbers[i * stride]);
        high = MAX(high, numbers[i * stride]);
    }
    if (count > 0)
        value_range_add(range, low, high);
}

/* Whether the item has only numbers, of which nothing but the range is wanted. */
static bool needs_only_ranges(const struct measures *measures, const struct item *item) {
    for (size_t column = item_labels(item); column < item->width; column++) {
        const struct step *step = item_column(item, column);
        if (step->field == NO_FIELD || step->field == measures->size_field ||
            step_reads_word(&measures->problem->format, step) ||
            has_measured_limits(measures, step))
            return false;
    }
    return true;
}

static void count_item(const struct measures *measures, struct thread_tally *own,
                       const struct item *item, const int64_t *tokens) {
    const size_t labels = item_labels(item);
    if (item->rows > 1 && needs_only_ranges(measures, item)) {
        for (size_t column = labels; column < item->width; column++)
            count_range(&own->tally.fields[item_column(item, column)->field],
                        tokens + item->start + column, item->rows, item->width);
        return;
    }
    for (size_t row = 0; labels < item->width && row < item->rows; row++) {
        for (size_t column = labels; column < item->width; column++) {
            const struct step *step = item_column(item, column);
            if (step->field != NO_FIELD)
                count_value(measures, own, step, tokens[item->start + row * item->width + column]);
        }
    }
}

/* ---- The fingerprint is a sum, so that the threads can take the cases in any order. ---- */

static uint64_t hash_word(const char *words, int64_t span) {
    uint64_t hash = span_length(span);
    for (size_t at = 0; at < span_length(span); at += sizeof hash) {
        uint64_t letters = 0;
        memcpy(&letters, words + span_offset(span) + at, MIN(span_length(span) - at, sizeof hash));
        hash = random_mix(hash) + letters;
    }
    return hash;
}

/* Each place in the test has a key of its own. */
static inline uint64_t hash_token(uint64_t case_number, size_t place, uint64_t value) {
    return random_mix(value + case_number * 0x9e3779b97f4a7c15 + place * 0xd1b54a32d192ed03);
}

static uint64_t hash_cases(const struct batch *batch, size_t count) {
    const struct places starts = batch->columns->starts;
    const int64_t *numbers = batch->columns->window.tokens;
    const size_t first = batch->first_column;
    uint64_t hash = 0;
    if (starts.listed == NULL && starts.stride <= count) { /* the longer loop is the inner one */
        for (size_t place = 0; place < starts.stride; place++)
            for (size_t i = 0; i < count; i++)
                hash += hash_token(batch->first_case + i, place,
                                   (uint64_t)numbers[place_at(starts, first + i) + place]);
        return hash;
    }
    for (size_t i = 0, at = place_at(starts, first); i < count; i++)
        for (size_t place = 0, end = place_at(starts, first + i + 1); at < end; at++, place++)
            hash += hash_token(batch->first_case + i, place, (uint64_t)numbers[at]);
    return hash;
}

/* A word is first hashed as its span, like any token, and this puts that right. */
static uint64_t hash_words(const struct format *format, const struct item *item,
                           const struct tokens *tokens, uint64_t case_number) {
    uint64_t hash = 0;
    for (size_t column = item_labels(item); column < item->width; column++) {
        const bool is_word = step_reads_word(format, item_column(item, column));
        for (size_t row = 0; is_word && row < item->rows; row++) {
            const size_t place = item->start + row * item->width + column;
            const int64_t span = tokens->numbers[place];
            hash += hash_token(case_number, place, hash_word(tokens->words, span)) -
                    hash_token(case_number, place, (uint64_t)span);
        }
    }
    return hash;
}

/* ---- Structures. `by_vertex` is room for a number at each vertex or corner. ---- */

static uint32_t find_depth(const spg_case *structure, uint32_t *by_vertex) {
    uint32_t *height = memset(by_vertex, 0, ((size_t)structure->n + 1) * sizeof *by_vertex);
    uint32_t depth = 0;
    for (size_t i = 0; i < structure->row_count; i++) {
        spg_edge edge = structure->order[i];
        height[edge.parent] = MAX(height[edge.parent], height[edge.child] + 1);
        depth = MAX(depth, height[edge.parent]);
    }
    return depth;
}

/* How many rows hold the label that most of them do. */
static uint32_t find_most_rows(const spg_case *structure, size_t labels_in_row,
                               uint32_t *by_vertex) {
    uint32_t *rows_at = memset(by_vertex, 0, ((size_t)structure->n + 1) * sizeof *by_vertex);
    uint32_t most = 0;
    for (size_t i = 0; i < labels_in_row * structure->row_count; i++) {
        uint32_t count = ++rows_at[structure->rows[i]];
        most = MAX(most, count);
    }
    return most;
}

static bool count_structure(struct thread_tally *own, const spg_case *structure,
                            enum structure_kind kind, spg_error *error) {
    struct tally *tally = &own->tally;
    uint32_t *by_vertex =
        region_reserve(&own->by_vertex, ((size_t)structure->n + 1) * sizeof *by_vertex, error);
    if (by_vertex == NULL)
        return false;
    const struct structure_form *form = &STRUCTURE_FORMS[kind];
    bool is_polygon = !form->has_edges;
    uint32_t degree = find_most_rows(structure, form->row_width, by_vertex) + is_polygon;
    uint32_t depth = structure->order != NULL ? find_depth(structure, by_vertex) : 0;
    tally->max_vertices = MAX(tally->max_vertices, structure->n);
    uint32_t *max_degree = is_polygon ? &tally->max_corner_degree : &tally->max_degree;
    *max_degree = MAX(*max_degree, degree);
    tally->max_depth = MAX(tally->max_depth, depth);
    tally->other_roots += structure->root > 1;
    tally->ears +=
        is_polygon && triangle_outer_sides(triangle_at(structure->rows, 0), structure->n) >= 2;
    return true;
}

/* ---- Cases ---- */

static bool count_case(const struct measures *measures, struct thread_tally *own,
                       const spg_case *game_case, const struct tokens *tokens, uint64_t case_number,
                       spg_error *error) {
    const struct window window = window_of(tokens);
    struct item item;
    size_t structures = 0;
    own->n = 0;
    walker_init(&own->walker, &measures->problem->format, tokens->case_count);
    walker_start(&own->walker, 0);
    while (walker_next(&own->walker, &window, &item) == WALK_ITEM) {
        if (item.kind == ITEM_GROUP || item.kind == ITEM_GROUP_END)
            continue;
        count_item(measures, own, &item, tokens->numbers);
        if (measures->problem->format.has_words)
            own->tally.fingerprint +=
                hash_words(&measures->problem->format, &item, tokens, case_number);
        if (item.step->kind != STEP_STRUCTURE)
            continue;
        const spg_case *structure =
            structures == 0 ? game_case : spg_structure(game_case, NULL, structures);
        structures++;
        if (structure != NULL && !count_structure(own, structure, item.step->structure, error))
            return false;
    }
    return true;
}

static ALWAYS_INLINE void count_verdict(struct thread_tally *own, int64_t n,
                                        const spg_verdict *verdict) {
    own->verdicts[size_class(n)][n > 0 && n % 2 == 1][verdict->draw ? DRAW : verdict->first_wins]++;
}

/* Counts the verdicts of one case of the batch. */
static void count_verdicts(struct thread_tally *own, int64_t n, const struct batch *batch,
                           size_t index) {
    const size_t end = batch_verdict_end(batch, index);
    for (size_t k = index > 0 ? batch_verdict_end(batch, index - 1) : 0; k < end; k++)
        count_verdict(own, n, &batch->verdicts[k]);
}

static void find_special_cases(const struct game_notes *notes, struct tally *tally,
                               const struct batch *batch) {
    for (unsigned i = 0; i < MAX_SPECIAL_CASES && notes->special_cases[i].holds != NULL; i++) {
        for (size_t k = 0; k < batch->verdict_count && !(tally->specials & 1U << i); k++) {
            const spg_case position = batch_position(batch, k);
            tally->specials |= (unsigned)notes->special_cases[i].holds(&position) << i;
        }
    }
}

/* Whether each step has a run of its own in every case, and the case is its only structure. */
static bool is_flat(const struct format *format) {
    for (unsigned i = 0; i < format->step_count; i++)
        if (format->steps[i].kind == STEP_STRUCTURE
                ? i != format->first_structure
                : format->steps[i].kind == STEP_GROUP && format->steps[i].width == 0)
            return false;
    return true;
}

/* A sum always does, and an inequality until it has been tight. */
static bool needs_counting(const struct tally *tally, const struct measured_limit *measured) {
    return measured->limit->kind == LIMIT_SUM || (tally->tight >> measured->slot & 1) == 0;
}

/* Whether nothing is left to learn about arrays and tables but their ranges. */
static bool suits_columns(const struct measures *measures, const struct tally *tally) {
    const struct format *format = &measures->problem->format;
    bool suits = !format->has_words && is_flat(format) &&
                 field_set_has(format->singles, measures->size_field);
    for (unsigned i = 0; suits && i < measures->first[format->step_count]; i++)
        suits = !needs_counting(tally, &measures->items[i]) ||
                (limit_fields(measures->items[i].limit) & ~format->singles) == 0;
    return suits;
}

static void count_limits_of_singles(const struct measures *measures, struct thread_tally *own,
                                    const struct batch *batch) {
    const struct measured_limit *end =
        measures->items + measures->first[measures->problem->format.step_count];
    for (const struct measured_limit *measured = measures->items; measured != end; measured++) {
        for (size_t i = 0; i < batch->count && needs_counting(&own->tally, measured); i++) {
            columns_load_singles(batch->columns, limit_fields(measured->limit), i,
                                 own->walker.values);
            count_limit(own, measured);
        }
    }
}

static void count_step_ranges(struct tally *tally, const struct format *format,
                              const struct step *step, const struct batch *batch) {
    const struct step_column *column = &batch->columns->steps[step - format->steps];
    const int64_t *tokens = batch->columns->window.tokens;
    const struct item item = item_of_step(step);
    for (size_t k = item_labels(&item); k < item.width; k++) {
        const unsigned field = item_column(&item, k)->field;
        if (field != NO_FIELD && item.kind == ITEM_VALUE)
            count_range(&tally->fields[field], column->values, batch->count, 1);
        for (size_t i = 0; field != NO_FIELD && item.kind != ITEM_VALUE && i < batch->count; i++)
            count_range(&tally->fields[field], tokens + place_at(column->start, i) + k,
                        (size_t)column->values[i], item.width);
    }
}

/* It adds the halves of the numbers apart, which needs no carry and so becomes vector code. */
static int128 total_of(const int64_t *numbers, size_t count) {
    uint64_t low = 0;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low += (uint32_t)numbers[i];
        high += ((uint64_t)numbers[i] ^ (uint64_t)INT64_MIN) >> 32;
    }
    return ((int128)high << 32) + low + (int128)INT64_MIN * count;
}

/* Small cases are counted a step at a time. */
static bool count_columns(const struct measures *measures, struct thread_tally *own,
                          const struct batch *batch, spg_error *error) {
    const struct format *format = &measures->problem->format;
    for (const struct step *step = format->steps; step < format->steps + format->step_count;
         step = step_after(format, step)) {
        count_step_ranges(&own->tally, format, step, batch);
        for (size_t i = 0; step->kind == STEP_STRUCTURE && i < batch->count; i++)
            if (!count_structure(own, &batch->cases[i], step->structure, error))
                return false;
    }
    const int64_t *n = batch->columns->steps[format->fields[measures->size_field].step].values;
    own->tally.sum_n = saturated(own->tally.sum_n + total_of(n, batch->count));
    count_limits_of_singles(measures, own, batch);
    const size_t played = problem_has_winners(measures->problem) ? batch->count : 0;
    const spg_verdict *verdicts = batch->verdicts;
    if (batch->verdict_ends == NULL)
        for (size_t i = 0; i < played; i++)
            count_verdict(own, n[i], &verdicts[i]);
    else
        for (size_t i = 0; i < played; i++)
            count_verdicts(own, n[i], batch, i);
    return true;
}

static bool count_batch(void *context, const struct batch *batch, struct buffer *text,
                        spg_error *error) {
    (void)text;
    struct stats_collector *collector = context;
    struct thread_tally *own = &collector->threads[batch->worker_index];
    const size_t new_cases = batch->earlier_verdicts == 0 ? batch->count : 0;
    own->tally.fingerprint += hash_cases(batch, new_cases);
    own->tally.cases += new_cases;
    const bool has_winners = problem_has_winners(collector->measures->problem);
    if (has_winners)
        find_special_cases(collector->notes, &own->tally, batch);
    if (batch->first_column == 0 && new_cases > 0 && !batch->case_goes_on &&
        suits_columns(collector->measures, &own->tally))
        return count_columns(collector->measures, own, batch, error);
    for (size_t i = 0; i < batch->count; i++) {
        const struct tokens tokens = batch_tokens(batch, i);
        if (i < new_cases && !count_case(collector->measures, own, &batch->cases[i], &tokens,
                                         batch->first_case + i, error))
            return false;
        if (has_winners)
            count_verdicts(own, own->n, batch, i);
    }
    return true;
}

struct stats_collector *stats_collector_create(const struct measures *measures, unsigned threads,
                                               spg_error *error) {
    struct stats_collector *collector =
        allocate_zeroed(1, sizeof *collector + threads * sizeof(struct thread_tally), error);
    if (collector == NULL)
        return NULL;
    collector->measures = measures;
    collector->notes = game_notes_of(measures->problem);
    collector->thread_count = threads;
    return collector;
}

void stats_collector_free(struct stats_collector *collector) {
    for (unsigned i = 0; collector != NULL && i < collector->thread_count; i++)
        region_free(&collector->threads[i].by_vertex);
    free(collector);
}

struct run stats_collector_run(struct stats_collector *collector) {
    return (struct run){.problem = collector->measures->problem,
                        .detail = DETAIL_ORDERS,
                        .wants_tokens = true,
                        .emit = count_batch,
                        .emit_context = collector};
}

static void add_verdicts(struct tally *tally, const struct thread_tally *own) {
    for (size_t size = 0; size < SIZE_CLASSES; size++) {
        for (size_t parity = 0; parity < 2; parity++) {
            const uint64_t *counts = own->verdicts[size][parity];
            const struct wins wins = {counts[FIRST_WINS], counts[SECOND_WINS]};
            tally->by_size[size] = wins_sum(tally->by_size[size], wins);
            tally->by_parity[parity] = wins_sum(tally->by_parity[parity], wins);
            tally->draws += counts[DRAW];
        }
    }
}

void stats_collector_tally(const struct stats_collector *collector, struct tally *tally) {
    *tally = (struct tally){0};
    for (unsigned i = 0; i < collector->thread_count; i++) {
        tally_add(tally, &collector->threads[i].tally);
        add_verdicts(tally, &collector->threads[i]);
    }
    for (unsigned i = 0; i < collector->thread_count; i++)
        for (size_t slot = 0; slot < MAX_MEASURED_SUMS; slot++)
            tally->largest_sums[slot] =
                saturated((int128)tally->largest_sums[slot] + collector->threads[i].sums[slot]);
    double cases = (double)MAX(tally->cases, 1);
    tally->tests = 1;
    tally->first_shares = (double)tally_wins(tally).first / cases;
    tally->second_shares = (double)tally_wins(tally).second / cases;
    value_range_add(&tally->case_counts, (int64_t)tally->cases, (int64_t)tally->cases);
}
