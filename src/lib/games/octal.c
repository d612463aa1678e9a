/* A move takes stones from one heap and leaves no heap, one or two in its place, as the digits of a
 * code allow. Whoever cannot move loses.
 *
 * Grundy's game splits a heap into two of different sizes. It is played as the octal game 4.0
 * without the equal splits. No formula or period is known for it.
 *
 * Theorem (Sprague and Grundy): the value is the XOR of the heaps' values, which a table has. */
#include "games/octal.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "games/context.h"
#include "games/games.h"
#include "games/heaps.h"

static bool read_code(const char *text, struct octal_code *code, spg_error *error) {
    const char *at = text + strspn(text, " \t");
    if (*at == '0' || *at == '4')
        code->digits[0] = (uint8_t)(*at++ - '0');
    size_t count = *at == '.' ? strspn(++at, "01234567") : 0;
    bool has_digits = count > 0 || code->digits[0] != 0;
    if (!has_digits || at[count + strspn(at + count, " \t")] != '\0')
        return error_set(error, SPG_BAD_REQUEST,
                         "found octal(%s), expected a code as in octal(0.77): 0 or 4, a point, and "
                         "digits from 0 to 7",
                         text);
    if (count > OCTAL_MAX_DIGITS)
        return error_set(error, SPG_BAD_REQUEST,
                         "found an octal code with %zu digits after the point, expected at most %d",
                         count, OCTAL_MAX_DIGITS);
    for (size_t i = 0; i < count; i++)
        code->digits[i + 1] = (uint8_t)(at[i] - '0');
    return true;
}

static bool prepare_code(const struct octal_code *code, void **prepared, spg_error *error) {
    struct octal_game *game = allocate_zeroed(1, sizeof *game, error);
    if (game == NULL)
        return false;
    *game = (struct octal_game){.code = *code, .table = table_create_octal(code, error)};
    if (game->table == NULL) {
        free(game);
        return false;
    }
    *prepared = game;
    return true;
}

static bool prepare_octal(const spg_setup *setup, void **prepared, spg_error *error) {
    struct octal_code code = {0};
    return read_code(setup->parameters, &code, error) && prepare_code(&code, prepared, error);
}

static bool prepare_grundy(const spg_setup *setup, void **prepared, spg_error *error) {
    if (setup->parameters[0] != '\0')
        return error_set(error, SPG_BAD_REQUEST, "found grundy(%s), expected no parameters",
                         setup->parameters);
    return prepare_code(&GRUNDY_CODE, prepared, error);
}

static void release(void *prepared) {
    struct octal_game *game = prepared;
    table_free(game->table);
    free(game);
}

static void list_moves(const spg_position *heap) {
    const struct octal_code *code = &((const struct octal_game *)heap->state)->code;
    for (int64_t taken = 0; taken <= MIN(heap->at[0], OCTAL_MAX_DIGITS); taken++) {
        const int64_t left = heap->at[0] - taken;
        if (code->digits[taken] & (left == 0 ? LEAVES_NOTHING : LEAVES_ONE_HEAP))
            spg_move_to(heap, &left, left != 0);
        const bool splits = code->digits[taken] & LEAVES_TWO_HEAPS;
        for (int64_t part = 1; splits && part <= left - part - code->unequal; part++)
            spg_move_to(heap, (const int64_t[]){part, left - part}, 2);
    }
}

static void *start_case(const spg_case *position) {
    struct octal_game *game = position->state;
    struct table_view view = table_view(game->table);
    uint64_t largest;
    if (heaps_combine(position).any < view.covered || !heaps_find_largest(position, &largest))
        return game;
    struct table_growth growth = heaps_growth(position);
    spg_error error;
    if (!table_cover(game->table, largest, &growth, &view, &error))
        context_fail(position, &error);
    return game;
}

static void decide(const spg_case *position, spg_verdict *verdict) {
    const struct octal_game *game = position->state;
    struct table_view view = table_view(game->table);
    spg_set_grundy(verdict, heaps_value(position, &view));
}

bool octal_decide_many(void *prepared, const struct positions *positions, spg_verdict *verdicts) {
    const struct octal_game *game = prepared;
    return heaps_look_up_many(game->table, positions, verdicts);
}

/* Adds what is left by a move that takes so many stones and reaches the wanted value, if one does.
 * Once both parts of a split are past the start of the period, the splits repeat. */
static bool try_take(const struct octal_code *code, const struct table_view *view, uint64_t heap,
                     size_t taken, uint32_t wanted, spg_verdict *verdict) {
    uint64_t left = heap - taken;
    unsigned digit = code->digits[taken];
    if (digit & (left == 0 ? LEAVES_NOTHING : LEAVES_ONE_HEAP) &&
        table_value(view, left) == wanted) {
        spg_add_to_move(verdict, left);
        return true;
    }
    uint64_t last = digit & LEAVES_TWO_HEAPS ? octal_largest_part(code, left) : 0;
    if (view->period.length > 0)
        last = MIN(last, view->period.start + view->period.length);
    for (uint64_t part = 1; part <= last; part++)
        if ((table_value(view, part) ^ table_value(view, left - part)) == wanted) {
            spg_add_to_move(verdict, part);
            spg_add_to_move(verdict, left - part);
            return true;
        }
    return false;
}

static void find_move(const spg_case *position, spg_verdict *verdict) {
    const struct octal_game *game = position->state;
    struct table_view view = table_view(game->table);
    size_t i = 0;
    while (!can_cancel(table_value(&view, (uint64_t)position->heaps[i]), verdict->grundy))
        i++;
    uint64_t heap = (uint64_t)position->heaps[i];
    uint32_t wanted = table_value(&view, heap) ^ (uint32_t)verdict->grundy;
    spg_add_to_move(verdict, i + 1);
    for (size_t taken = 0; !try_take(&game->code, &view, heap, taken, wanted, verdict); taken++)
        assert(taken < MIN(heap, OCTAL_MAX_DIGITS));
}

#define TABLED_GAME                                                                                \
    HEAP_GAME, .has_grundy = true, .release = release, .start_case = start_case, .decide = decide, \
               .find_move = find_move, .moves = list_moves

const spg_game OCTAL_GAME = {
    TABLED_GAME,
    .name = "octal",
    .summary = "take from a heap and split it as a code allows, as in octal(0.77); no move loses",
    .prepare = prepare_octal,
};

const spg_game GRUNDY_GAME = {
    TABLED_GAME,
    .name = "grundy",
    .summary = "split a heap into two unequal ones; no move loses",
    .prepare = prepare_grundy,
};
