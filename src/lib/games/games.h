/* The built-in games. docs/games.md says why each theorem holds. */
#pragma once

#include "format/format.h"
#include "games/heap_lists.h"

extern const spg_game PARITY_GAME;
extern const spg_game AIRPORTS_GAME;
extern const spg_game HACKENBUSH_GAME;
extern const spg_game HACKENBUSH_GRAPH_GAME;
extern const spg_game POLYGON_GAME;
extern const spg_game NIM_GAME;
extern const spg_game MISERE_GAME;
extern const spg_game STAIRCASE_GAME;
extern const spg_game STAIRCASE_TREE_GAME;
extern const spg_game SUBTRACTION_GAME;
extern const spg_game OCTAL_GAME;
extern const spg_game GRUNDY_GAME;
extern const spg_game WYTHOFF_GAME;
extern const spg_game TOKENS_GAME;
extern const spg_game TOKENS_DIGRAPH_GAME;

/* These two have no words and no `decide`, so they have no answers. */
extern const spg_game TREE_GAME;
extern const spg_game ANY_GAME;

enum heaps_need { HEAPS_NONE, HEAPS_NEEDED, HEAPS_OPTIONAL };

enum structures_need {
    STRUCTURES_IGNORED, /* the game does not look at any */
    STRUCTURES_NONE,
    STRUCTURES_ONE, /* exactly one, outside any group, of one of `kinds` */
    STRUCTURES_SOME /* any number, even in groups; the input names at least one, all of `kinds` */
};

#define KIND(name) (1U << STRUCTURE_##name)
#define TREE_KINDS (KIND(TREE) | KIND(PARENTS))

/* One way to play a game, and what it needs of a problem file. Several rows may have games of one
 * name. Of those, the first that fits is played. */
struct game_row {
    const spg_game *game;
    enum heaps_need heaps;
    enum structures_need structures;
    unsigned kinds; /* a bit for each enum structure_kind */

    /* For the first row of a name: the `input` under that name, if not the one for its shape. The
     * heaps are then the field `a`. */
    const char *input;
};

/* NULL past the last. Rows of one name stand together. */
const struct game_row *game_row_at(size_t index);

/* The first row of that name, or NULL. */
const struct game_row *game_row_find(const char *name);

/* The next row of the same name, or NULL. */
const struct game_row *game_row_next(const struct game_row *row);

/* What someone else's game needs, which follows from its shape. */
struct game_row game_row_for(const spg_game *game);

/* False for a plug-in, whatever it calls itself. */
bool game_is_built_in(const spg_game *game);

/* What many verdicts are about. */
struct positions {
    size_t count;
    struct heap_lists heaps;
    const spg_case *cases;
    size_t case_count;
    const uint16_t *ends; /* of each case's positions; NULL if each case has one */
};

/* The case of position `i`, given that of the one before it. */
static inline size_t positions_case(const struct positions *positions, size_t i, size_t before) {
    while (positions->ends != NULL && positions->ends[before] <= i)
        before++;
    return positions->ends != NULL ? before : i;
}

/* Does what a game's `start_case` and `decide` do, for many positions in one call. Of each verdict
 * it sets `first_wins` and `grundy`. It never fails: where a case needs anything unusual, it
 * returns false, and they are then played one by one. */
typedef bool decide_many_function(void *prepared, const struct positions *positions,
                                  spg_verdict *verdicts);

/* That function for a built-in game that has one, or for a copy of it; otherwise NULL. */
decide_many_function *game_decide_many(const spg_game *game);

decide_many_function nim_decide_many;
decide_many_function subtraction_decide_many;
decide_many_function octal_decide_many;
decide_many_function tokens_decide_many;

/* k divided by the golden ratio and rounded down, for k up to 2^63. */
uint64_t wythoff_over_phi(uint64_t k);

/* For airports.c, where the kernel in use allows AVX2 and n is at most this. */
enum { AIRPORTS_TINY_N = 21 };
uint32_t avx2_best_flight(const spg_case *tree);
