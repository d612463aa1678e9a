/* The changes to the numbers and letters of a case. */
#include <stdlib.h>
#include <string.h>

#include "search/change.h"

static int64_t get(const struct edited_case *edited, const struct slot *slot) {
    const struct tokens tokens = edited_case_tokens(edited, 0);
    return slot_value(slot, &tokens);
}

static void set(struct edited_case *edited, const struct slot *slot, int64_t value) {
    if (slot->is_letter)
        edited->words.data[slot->at] = (char)value;
    else
        ((int64_t *)(void *)edited->numbers.data)[slot->at] = value;
}

/* ---- All fields at once ---- */

static int compare_numbers(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

static bool rank(struct change_memory *memory, const struct outline *outline, spg_error *error) {
    struct edited_case *changed = &memory->changed;
    size_t slots = outline_slot_count(outline);
    int64_t *sorted = arena_zeroed(&memory->scratch, slots + 1, sizeof *sorted, error);
    if (sorted == NULL)
        return false;
    for (size_t i = 0; i < slots; i++)
        if (!outline_slot(outline, i)->is_letter)
            sorted[i] = get(changed, outline_slot(outline, i));
    sort_numbers(sorted, slots + 1);
    size_t count = 1;
    for (size_t i = 1; i <= slots; i++)
        if (sorted[i] != sorted[count - 1])
            sorted[count++] = sorted[i];
    const int64_t *zero = bsearch(&(int64_t){0}, sorted, count, sizeof *sorted, compare_numbers);
    for (size_t i = 0; i < slots; i++) {
        const struct slot *slot = outline_slot(outline, i);
        const int64_t *found =
            bsearch(&(int64_t){get(changed, slot)}, sorted, count, sizeof *sorted, compare_numbers);
        if (!slot->is_letter)
            set(changed, slot, found - zero);
    }
    return true;
}

static void move(struct edited_case *changed, const struct outline *outline,
                 const struct change *change) {
    const struct slot *chosen = outline_slot(outline, change->begin);
    int64_t old = get(changed, chosen);
    for (size_t i = 0; i < outline_slot_count(outline); i++) {
        const struct slot *slot = outline_slot(outline, i);
        int64_t own = get(changed, slot);
        bool is_beyond = !slot->is_letter && (change->value < old ? own > old : own < old);
        bool joins =
            own == old ? change->company != ALONE : is_beyond && change->company == WITH_ALL_BEYOND;
        if (slot == chosen || (joins && slot->is_letter == chosen->is_letter))
            set(changed, slot, (int64_t)((int128)own - old + change->value));
    }
}

/* ---- A run of one field's values ---- */

static void reorder(enum change_kind kind, int64_t *values, size_t count, struct random *random) {
    size_t period = 1 + random_magnitude(random, count - 1);
    size_t shift = random_coin(random) ? period : count - period;
    switch (kind) {
    case CHANGE_RUNS:
        period = 1 + random_magnitude(random, period);
        for (size_t i = 1; i < count; i++)
            values[i] = random_up_to(random, period) > 0 ? values[i - 1] : values[i];
        break;
    case CHANGE_REPEAT:
        for (size_t i = period; i < count; i++)
            values[i] = values[i - period];
        break;
    case CHANGE_MIRROR:
        for (size_t i = 0; i < count / 2; i++)
            values[count - 1 - i] = values[i];
        break;
    case CHANGE_SORT:
        sort_numbers(values, count);
        break;
    case CHANGE_ROTATE:
        reverse_numbers(values, shift);
        reverse_numbers(values + shift, count - shift);
        reverse_numbers(values, count);
        break;
    case CHANGE_REVERSE:
        reverse_numbers(values, count);
        break;
    default: {
        const int64_t first = values[0];
        values[0] = values[count - 1];
        values[count - 1] = first;
    }
    }
}

static void overwrite(const struct change *change, int64_t *values, size_t count,
                      struct random *random) {
    const struct interval range = interval_of_bounds(change->bounds);
    int128 width = range.high - range.low + 1;
    /* Of the values, which a skew spares. */
    uint64_t one_in = 2 + random_magnitude(random, random_magnitude(random, count));
    int128 step = random_coin(random) ? 1 : width - 1;
    int128 counted = interval_nearest(range, change->value);
    for (size_t i = 0; i < count; i++) {
        if (change->kind == CHANGE_ADD) {
            values[i] = (int64_t)interval_nearest(range, (int128)values[i] + change->value);
        } else if (change->kind != CHANGE_SKEW || random_up_to(random, one_in - 1) > 0) {
            values[i] = (int64_t)counted;
            counted += change->kind == CHANGE_COUNT ? step : 0;
            counted -= counted > range.high ? width : 0;
        }
    }
}

/* Returns NULL for lack of memory. */
static const struct slot **slots_of(const struct outline *outline, unsigned field, size_t *count,
                                    struct arena *scratch, spg_error *error) {
    const struct slot **slots =
        arena_reserve(scratch, outline_slot_count(outline) + 1, sizeof(void *), error);
    *count = 0;
    for (size_t i = 0; slots != NULL && i < outline_slot_count(outline); i++)
        if (outline_slot(outline, i)->field == field)
            slots[(*count)++] = outline_slot(outline, i);
    return slots;
}

/* If the source has fewer values, they come round again, or else each is repeated. */
static bool copy_field(struct change_memory *memory, const struct subject *subject,
                       const struct subject *source, const struct change *change,
                       spg_error *error) {
    size_t count = 0;
    size_t from_count = 0;
    const struct slot **slots =
        slots_of(&subject->outline, change->field, &count, &memory->scratch, error);
    const struct slot **from =
        slots_of(&source->outline, change->from, &from_count, &memory->scratch, error);
    if (slots == NULL || from == NULL)
        return false;
    bool comes_round = change->seed % 2 == 0;
    for (size_t i = change->begin; from_count > 0 && i < MIN(change->end, count); i++) {
        const struct slot *copied = from[comes_round ? i % from_count : i * from_count / count];
        set(&memory->changed, slots[i], slot_value(copied, &source->tokens));
    }
    return true;
}

static bool enlarge(struct change_memory *memory, const struct subject *subject,
                    const struct change *change, spg_error *error) {
    for (unsigned f = 0; f < subject->problem->format.field_count; f++) {
        const struct change whole = {.end = SIZE_MAX, .field = f, .from = f, .seed = change->seed};
        if (!copy_field(memory, subject, change->smaller, &whole, error))
            return false;
    }
    return true;
}

static bool change_field(struct change_memory *memory, const struct subject *subject,
                         const struct change *change, spg_error *error) {
    const struct alphabet *alphabet = &change->alphabet;
    size_t count = change->end - change->begin;
    int64_t *values = arena_reserve(&memory->scratch, count, sizeof *values, error);
    const struct slot **slots =
        slots_of(&subject->outline, change->field, &(size_t){0}, &memory->scratch, error);
    if (values == NULL || slots == NULL)
        return false;
    slots += change->begin;
    uint8_t places[UINT8_MAX + 1] = {0};
    for (unsigned i = 0; i < alphabet->count; i++)
        places[(uint8_t)alphabet->letters[i]] = (uint8_t)i;
    for (size_t i = 0; i < count; i++) {
        values[i] = get(&memory->changed, slots[i]);
        values[i] = slots[i]->is_letter ? places[(uint8_t)values[i]] : values[i];
    }

    struct random random = {change->seed};
    if (change->kind == CHANGE_FILL) {
        struct pattern pattern = pattern_start(GEN_PATTERN_MIXED, random);
        pattern_numbers(&pattern, change->bounds, false, false, values, count);
    } else if (change->kind <= CHANGE_COUNT) {
        overwrite(change, values, count, &random);
    } else {
        reorder(change->kind, values, count, &random);
    }
    for (size_t i = 0; i < count; i++)
        set(&memory->changed, slots[i],
            slots[i]->is_letter ? alphabet->letters[values[i]] : values[i]);
    return true;
}

bool change_values(struct change_memory *memory, const struct subject *subject,
                   const struct change *change, spg_error *error) {
    const struct outline *outline = &subject->outline;
    struct edited_case *changed = &memory->changed;
    switch (change->kind) {
    case CHANGE_SIMPLEST:
        for (size_t i = change->begin; i < change->end; i++)
            set(changed, outline_slot(outline, i), outline_slot(outline, i)->simplest);
        return true;
    case CHANGE_RANKS:
        return rank(memory, outline, error);
    case CHANGE_HALVE:
        for (size_t i = 0; i < outline_slot_count(outline); i++)
            if (!outline_slot(outline, i)->is_letter)
                set(changed, outline_slot(outline, i), get(changed, outline_slot(outline, i)) / 2);
        return true;
    case CHANGE_MOVE:
        move(changed, outline, change);
        return true;
    case CHANGE_ENLARGE:
        return enlarge(memory, subject, change, error);
    case CHANGE_COPY:
        return copy_field(memory, subject, subject, change, error);
    default:
        return change_field(memory, subject, change, error);
    }
}
