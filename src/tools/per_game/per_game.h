/* What the tools know about each built-in game beyond its verdicts: how `explain` words them, what
 * `stats` looks for, and how `gen` reaches each winner. A game has one file in this folder, and one
 * line in the list of per_game.c. */
#pragma once

#include "explain/draw.h"
#include "gen/winners/aim.h"

/* Goes on in the next line of an explanation, clear of the headings. */
#define NEXT_LINE "\n         "

/* One verdict of one case. The game's functions may be called on `position`, or on a copy. */
struct explained {
    const struct problem *problem;
    const spg_case *position; /* with `order`, `degree` and `value`, where its structure has them */
    spg_verdict verdict;      /* with a winning move, which names vertices as the input does */
};

/* A kind of case that a plausible wrong solution misses, so that a strong set has one. */
struct needed_case {
    const char *lack; /* what to say of a set without one */
    bool (*holds)(const spg_case *position);
};

enum { MAX_SPECIAL_CASES = 4 };

/* Only `print_evidence` and `print_move` are required. */
struct game_notes {
    const struct game_aim *aim;
    const char *theorem;
    void (*print_evidence)(struct printer *printer, const struct explained *explained);

    /* Called only if the first player wins, perhaps with an empty move. */
    void (*print_move)(struct printer *printer, const struct explained *explained);

    /* For a game on a tree or a polygon: what stands before each label of a move, in a sentence. */
    const char *move_words[3];

    /* Marks values and the move in the drawing of the case's first structure. */
    void (*decorate)(struct drawing *drawing, const struct explained *explained);
    const char *legend;
    const char *move_legend;

    struct needed_case special_cases[MAX_SPECIAL_CASES];
};

/* Those of the problem's game. A plug-in gets general ones, whatever it calls itself. */
const struct game_notes *game_notes_of(const struct problem *problem);

/* A game that gets the same cases as this one, and does not play them. */
spg_game game_unplayed(const spg_game *game);

extern const struct game_notes PARITY_NOTES, AIRPORTS_NOTES, HACKENBUSH_NOTES,
    HACKENBUSH_GRAPH_NOTES, POLYGON_NOTES, NIM_NOTES, MISERE_NOTES, STAIRCASE_NOTES,
    SUBTRACTION_NOTES, OCTAL_NOTES, WYTHOFF_NOTES, TOKENS_NOTES, TOKENS_DIGRAPH_NOTES;
