/* What the generator knows about each built-in game: how to steer a case to its winner, when that
 * cannot be done, and which cases catch the usual mistakes. The games fill it in, in per_game/. */
#pragma once

#include "gen/request.h"
#include "gen/structures/tree.h"

struct heaps;

struct aim {
    bool first_wins;
    bool near_miss; /* the first player is to win narrowly */
    unsigned twists;
};

/* A kind of case that a test set has twice: small, and as large as can be. */
struct special_case {
    const char *about; /* NULL after the last */
    enum gen_winner winner;
    unsigned twists;
    enum { ANY_N, ODD_N, EVEN_N, FULL_STAR_N /* one above the limit on degrees */ } n;
    enum gen_shape shape;
    enum gen_black black;
};

/* All of it is optional. */
struct game_aim {
    const struct special_case *special_cases;

    /* ---- For a game on a tree or a triangulation ---- */

    /* Why the design's winner cannot win, or NULL if some case of that design is won so. */
    const char *(*obstacle)(const struct design *design);

    /* How to grow a tree of n vertices. */
    enum pairing (*pairing)(const struct aim *aim, uint32_t n);

    /* Moves the root if need be. Returns false if no root gives this tree to the wanted winner. */
    bool (*aim_tree)(const struct aim *aim, struct tree *tree);

    /* The vertex of an aimed tree that a solution can least afford to overlook. */
    uint32_t (*key_vertex)(struct tree *tree);

    /* ---- For a game on heaps or tokens ---- */

    /* Changes a few heaps to give them to the wanted winner, if their bounds allow it. Where this
     * is missing or fails, single heaps are changed at random. */
    void (*aim_heaps)(const struct aim *aim, struct heaps *heaps);
    bool needs_range; /* aim_heaps serves only where the game's parameters are one range */

    unsigned heap_count; /* how many the game must have; 0 for any number */
    bool heaps_are_labels;
    bool needs_depths; /* for struct heaps to say which vertices are at an odd depth */

    bool ignores_root;
};

/* NULL for a plug-in, or without a game. */
const struct game_aim *aim_of(const struct problem *problem);

/* Whether the game can be aimed on that structure, and `obstacle` holds there. Accepts NULL. */
static inline bool aim_has_theorem(const struct game_aim *aim, enum structure_kind kind) {
    if (aim == NULL || aim->obstacle == NULL)
        return false;
    return aim->aim_tree != NULL ? STRUCTURE_FORMS[kind].is_tree : STRUCTURE_FORMS[kind].has_black;
}
