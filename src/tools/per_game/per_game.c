#include "per_game/per_game.h"

#include <inttypes.h>

#include "games/games.h"

static const struct {
    const spg_game *game;
    const struct game_notes *notes;
} GAMES[] = {
    {&PARITY_GAME, &PARITY_NOTES},
    {&AIRPORTS_GAME, &AIRPORTS_NOTES},
    {&HACKENBUSH_GAME, &HACKENBUSH_NOTES},
    {&HACKENBUSH_GRAPH_GAME, &HACKENBUSH_GRAPH_NOTES},
    {&POLYGON_GAME, &POLYGON_NOTES},
    {&NIM_GAME, &NIM_NOTES},
    {&MISERE_GAME, &MISERE_NOTES},
    {&STAIRCASE_GAME, &STAIRCASE_NOTES},
    {&STAIRCASE_TREE_GAME, &STAIRCASE_NOTES},
    {&SUBTRACTION_GAME, &SUBTRACTION_NOTES},
    {&OCTAL_GAME, &OCTAL_NOTES},
    {&GRUNDY_GAME, &OCTAL_NOTES},
    {&WYTHOFF_GAME, &WYTHOFF_NOTES},
    {&TOKENS_GAME, &TOKENS_NOTES},
    {&TOKENS_DIGRAPH_GAME, &TOKENS_DIGRAPH_NOTES},
};

static void print_value(struct printer *printer, const struct explained *explained) {
    if (explained->problem->game->has_grundy)
        PRINT(printer, "The Grundy value is %" PRIu64 ".", spg_grundy(&explained->verdict));
}

/* Only the author of a plug-in knows what the numbers of its moves mean. */
static void print_numbers(struct printer *printer, const struct explained *explained) {
    const spg_verdict *verdict = &explained->verdict;
    for (size_t i = 0; i < MIN(verdict->move_length, COUNT_OF(verdict->move)); i++)
        PRINT(printer, "%s%" PRIu64, i == 0 ? "" : " ", spg_move(verdict, i));
}

static void ring_root(struct drawing *drawing, const struct explained *explained) {
    drawing->vertices[explained->position->root].ringed = true;
}

static const struct game_notes GENERAL_NOTES = {
    .print_evidence = print_value, .print_move = print_numbers, .decorate = ring_root};

const struct game_notes *game_notes_of(const struct problem *problem) {
    for (size_t i = 0; i < COUNT_OF(GAMES); i++)
        if (GAMES[i].game == problem->game)
            return GAMES[i].notes;
    return &GENERAL_NOTES;
}

static void decide_nothing(const spg_case *game_case, spg_verdict *verdict) {
    (void)game_case, (void)verdict;
}

spg_game game_unplayed(const spg_game *game) {
    spg_game unplayed = *game;
    unplayed.decide = decide_nothing;
    unplayed.write = NULL;
    return unplayed;
}

const struct game_aim *aim_of(const struct problem *problem) {
    return game_notes_of(problem)->aim;
}
