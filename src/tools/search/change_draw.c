/* Chooses a change at random. The ends of a list and of a range get more than their share, since
 * mistakes gather there. */
#include "gen/plan.h"
#include "search/change.h"
#include "search/special_numbers.h"

/* Sets the change's run among so many slots or parts, of which there is at least one. */
static void draw_run(struct change *change, size_t count, size_t longest, struct random *random) {
    size_t length = random_one_in(random, 3)   ? longest
                    : random_one_in(random, 2) ? 1
                                               : 1 + random_magnitude(random, longest - 1);
    size_t last_start = count - length;
    change->begin = random_one_in(random, 2) ? random_up_to(random, last_start)
                    : random_coin(random)    ? last_start
                                             : 0;
    change->end = change->begin + length;
}

/* What the limits leave of a field's range, given the sizes that the case has. */
static struct bounds bounds_in_case(const struct subject *subject, unsigned field,
                                    struct bounds range) {
    const struct format *format = &subject->problem->format;
    const struct plan *plan = subject->plan;
    if (field_set_has(plan->analysis->values, field))
        return range;
    struct interval ranges[MAX_FIELDS];
    for (unsigned f = 0; f < format->field_count; f++)
        ranges[f] = plan->analysis->ranges[f];
    for (size_t i = 0; i < outline_dimension_count(&subject->outline); i++) {
        const struct dimension *size = outline_dimension(&subject->outline, i);
        if (size->step->kind == STEP_VALUE && size->step->outer == NO_STEP &&
            !step_reads_word(format, size->step))
            ranges[size->step->field] = interval_point(subject->tokens.numbers[size->token]);
    }
    spg_error reason = {0};
    if (!analysis_trim(plan->analysis, ranges, plan->room, NO_STEP, &reason) ||
        interval_is_empty(ranges[field]))
        return range;
    return interval_bounds(interval_prefer(ranges[field], interval_of_bounds(range)));
}

/* An end of the bounds, a number that the case has, a special number, or any; or one next to that.
 */
static int64_t draw_value(const struct subject *subject, const struct change *change,
                          struct random *random) {
    const struct interval range = interval_of_bounds(change->bounds);
    const struct tokens *tokens = &subject->tokens;
    int128 value = range.low + random_up_to(random, (uint64_t)(range.high - range.low));
    if (random_one_in(random, 3))
        value = random_coin(random) ? range.low : range.high;
    else if (change->alphabet.count == 0 && !random_one_in(random, 3))
        value = tokens->numbers[random_magnitude(random, tokens->count - 1)];
    else if (change->alphabet.count == 0 && random_one_in(random, 3))
        value = special_number(random_below(random, SPECIAL_NUMBERS), (int64_t)value);
    if (random_one_in(random, 3))
        value += random_coin(random) ? 1 : -1;
    return (int64_t)interval_nearest(range, value);
}

static enum change_kind draw_kind(const struct subject *subject, unsigned field, size_t length,
                                  struct random *random) {
    static const enum change_kind FOR_ONE[] = {CHANGE_FILL, CHANGE_SET, CHANGE_ADD};
    if (length == 1)
        return FOR_ONE[random_below(random, COUNT_OF(FOR_ONE))];
    bool keeps_values =
        field_set_has(subject->limits->distinct, field) && !random_one_in(random, 4);
    return (enum change_kind)random_between(random, keeps_values ? CHANGE_SORT : CHANGE_FILL,
                                            CHANGE_SWAP);
}

static void draw_for_field(const struct subject *subject, size_t slots, struct bounds range,
                           struct change *change, struct random *random) {
    const struct conditions *conditions = &subject->plan->analysis->conditions;
    const struct field *fields = subject->problem->format.fields;
    if (fields[change->field].is_word) {
        change->alphabet = alphabet_of(conditions_letters(conditions, change->field));
        change->bounds = (struct bounds){0, MAX(change->alphabet.count, 1) - 1};
    } else {
        change->bounds = bounds_in_case(subject, change->field, range);
    }
    draw_run(change, slots, slots, random);
    change->kind = draw_kind(subject, change->field, change->end - change->begin, random);
    change->value = draw_value(subject, change, random);
    if (change->kind == CHANGE_COPY &&
        (change->from == change->field ||
         fields[change->from].is_word != fields[change->field].is_word))
        change->kind = CHANGE_RUNS;

    const struct interval whole = interval_of_bounds(change->bounds);
    int128 reach = 1 + (int128)random_magnitude(random, (uint64_t)(whole.high - whole.low) / 2);
    int128 centre = random_coin(random) ? interval_nearest(whole, 0) : change->value;
    if (change->kind == CHANGE_ADD)
        change->value = (int64_t)MIN(random_coin(random) ? reach : -reach, INT64_MAX);
    else if (change->kind == CHANGE_FILL && random_coin(random))
        change->bounds = interval_bounds(
            interval_prefer(whole, (struct interval){centre - reach, centre + reach}));
}

struct change change_draw(const struct subject *subject, const struct bounds *ranges,
                          bool makes_pattern, struct random *random) {
    const struct outline *outline = &subject->outline;
    const struct format *format = &subject->problem->format;
    struct change change = {.kind = CHANGE_MOVE_EDGE, .seed = random_next(random)};
    size_t slots[MAX_FIELDS] = {0};
    unsigned fields[MAX_FIELDS];
    unsigned field_count = 0;
    for (size_t i = 0; i < outline_slot_count(outline); i++)
        if (slots[outline_slot(outline, i)->field]++ == 0)
            fields[field_count++] = outline_slot(outline, i)->field;

    change.dimension = random_magnitude(random, MAX(outline_dimension_count(outline), 1) - 1);
    size_t parts = subject_parts(subject, change.dimension);
    unsigned choice = random_below(random, MAX(field_count + format_has_vertices(format), 1));
    if (parts > 0 && random_one_in(random, field_count > 0 ? 6 : 2)) {
        change.kind = CHANGE_DROP_PARTS;
        draw_run(&change, parts, 1 + random_magnitude(random, parts / 2), random);
    } else if (choice < field_count) {
        change.field = fields[choice];
        change.from = fields[random_below(random, field_count)];
        draw_for_field(subject, slots[change.field], ranges[change.field], &change, random);
        if (makes_pattern) {
            change.kind = random_coin(random) ? CHANGE_RUNS : CHANGE_SKEW;
            change.value = draw_value(subject, &change, random);
            change.begin = 0;
            change.end = slots[change.field];
        }
    } else if (random_one_in(random, 4)) {
        change.kind = (enum change_kind)random_between(random, CHANGE_RELABEL, CHANGE_ORDER_EDGES);
    }
    return change;
}
