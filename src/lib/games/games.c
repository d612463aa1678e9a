#include "games/games.h"

#include <string.h>

const spg_game TREE_GAME = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "tree",
    .summary = "plain trees, with no answers of its own",
    .shape = SPG_TREE,
    .layout = SPG_LAYOUT_COUNTED,
    .degrees_only = true,
};

const spg_game ANY_GAME = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "any",
    .summary = "any problem at all, with no answers of its own",
    .shape = SPG_FIELDS,
    .layout = SPG_LAYOUT_BARE,
};

static const struct game_row ROWS[] = {
    {&PARITY_GAME, HEAPS_NONE, STRUCTURES_ONE, .kinds = TREE_KINDS},
    {&AIRPORTS_GAME, HEAPS_NONE, STRUCTURES_ONE, .kinds = TREE_KINDS},
    {&HACKENBUSH_GAME, HEAPS_NONE, STRUCTURES_ONE, .kinds = TREE_KINDS},
    {&HACKENBUSH_GRAPH_GAME, HEAPS_NONE, STRUCTURES_SOME,
     .kinds = TREE_KINDS | KIND(FOREST) | KIND(GRAPH)},
    {&POLYGON_GAME, HEAPS_NONE, STRUCTURES_ONE, .kinds = KIND(TRIANGULATION)},
    {&NIM_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&MISERE_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&STAIRCASE_GAME, HEAPS_NEEDED, .structures = STRUCTURES_NONE},
    {&STAIRCASE_TREE_GAME, HEAPS_NEEDED, STRUCTURES_ONE, .kinds = TREE_KINDS | KIND(FOREST)},
    {&SUBTRACTION_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&OCTAL_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&GRUNDY_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&WYTHOFF_GAME, HEAPS_NEEDED, .structures = STRUCTURES_IGNORED},
    {&TOKENS_GAME, HEAPS_NEEDED, STRUCTURES_ONE, .kinds = KIND(DAG),
     .input = "n m; dag(n, m); k; a[k]"},
    {&TOKENS_DIGRAPH_GAME, HEAPS_NEEDED, STRUCTURES_ONE, .kinds = KIND(DIGRAPH)},
    {&TREE_GAME, HEAPS_NONE, STRUCTURES_ONE, .kinds = TREE_KINDS},
    {&ANY_GAME, HEAPS_NONE, .structures = STRUCTURES_IGNORED},
};

const struct game_row *game_row_at(size_t index) {
    return index < COUNT_OF(ROWS) ? &ROWS[index] : NULL;
}

const struct game_row *game_row_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ROWS); i++)
        if (strcmp(ROWS[i].game->name, name) == 0)
            return &ROWS[i];
    return NULL;
}

const struct game_row *game_row_next(const struct game_row *row) {
    const struct game_row *next = game_row_at((size_t)(row - ROWS) + 1);
    return next != NULL && strcmp(next->game->name, row->game->name) == 0 ? next : NULL;
}

bool game_is_built_in(const spg_game *game) {
    const struct game_row *row = game_row_find(game->name);
    while (row != NULL && row->game != game)
        row = game_row_next(row);
    return row != NULL;
}

struct game_row game_row_for(const spg_game *game) {
    const bool needs_heaps = game->shape == SPG_HEAPS || game->vertex_numbers;
    struct game_row row = {game, needs_heaps ? HEAPS_NEEDED : HEAPS_OPTIONAL,
                           .structures = STRUCTURES_IGNORED};
    if (game->shape != SPG_HEAPS && game->shape != SPG_FIELDS) {
        row.structures = STRUCTURES_ONE;
        row.kinds = game->shape == SPG_POLYGON ? KIND(TRIANGULATION) : TREE_KINDS;
    }
    if (game->vertex_numbers)
        row.input = game->shape == SPG_ROOTED_TREE ? "n k; tree(n); a[n]" : "n; tree(n); a[n]";
    return row;
}

decide_many_function *game_decide_many(const spg_game *game) {
    static const struct {
        const spg_game *game;
        decide_many_function *decide_many;
    } GAMES[] = {{&NIM_GAME, nim_decide_many},
                 {&SUBTRACTION_GAME, subtraction_decide_many},
                 {&OCTAL_GAME, octal_decide_many},
                 {&TOKENS_GAME, tokens_decide_many}};
    for (size_t i = 0; i < COUNT_OF(GAMES); i++)
        if (game->decide == GAMES[i].game->decide && game->start_case == GAMES[i].game->start_case)
            return GAMES[i].decide_many;
    return NULL;
}
