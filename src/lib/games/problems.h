/* Problems: a game together with the way that its inputs and answers are written. */
#pragma once

#include "base/embedded.h"
#include "format/problem_file.h"

struct problem {
    const char *name;
    const char *text; /* of its problem file */
    bool from_file;   /* from a problem file, and not a game under its own name */

    struct format format;
    spg_shape shape;       /* format_shape() of it */
    spg_layout own_layout; /* as the problem file has it, before any --layout */
    const struct limit_set *limits;
    const struct subtask *subtasks;
    unsigned subtask_count;

    const spg_game *game;
    struct binding binding;
    const char *win;
    const char *lose;
    const char *draw;
    const char *between; /* the verdicts of one case: "\n", " " or "" */
    double seconds;      /* the judge's limits; 0 where the file gives none */
    uint64_t memory_bytes;
    struct manifest manifest;

    /* About how many moves a search of the game's rules may list for one case, before it fails with
     * `beyond_search`. A million take some 20 ms. With 0, only the game's own limits hold. A copy
     * of a problem may have another budget. */
    uint64_t search_budget;

    /* If not 0, this copy is for making small cases. No size is then larger, where its limits allow
     * that, and a number without a lower limit starts at 0. */
    uint64_t largest_size;

    void *prepared;     /* by the game */
    struct arena arena; /* holds all the above; a copy of a problem only borrows it */
};

/* Zeroed, it changes nothing and loads no plug-in. */
struct problem_options {
    struct problem_changes changes;
    const spg_game *game; /* played in place of the one that the text names */

    /* Gets the path as the `game` line has it. The game must be sound, and outlive the problem. */
    const spg_game *(*load_plugin)(void *context, const char *path, spg_error *error);
    void *context;
};

/* Reads a problem file, and binds and prepares its game. `name` is for messages, and is copied.
 * `options` may be NULL. After a failure there is nothing to free. */
bool problem_parse(const char *text, size_t size, const char *name,
                   const struct problem_options *options, struct problem *problem,
                   spg_error *error);

/* A game under its own name: the usual input for its shape, its own words, and no limits. `line`
 * is as a problem file's `game` line, as in "octal(0.77)", and may be NULL with options->game. */
bool problem_open_game(const char *line, const struct problem_options *options,
                       struct problem *problem, spg_error *error);

/* Accepts a zeroed problem, and leaves one. It is not for a copy. */
void problem_free(struct problem *problem);

/* ---- Built-in names ---- */

/* The files of the folder problems/. */
extern const struct embedded_file EMBEDDED_PROBLEMS[];

/* The games, then the judge problems. NULL past the last. */
const char *problem_name_at(size_t index);

/* Whether it is one of those names; a game's may go on as a `game` line does. */
bool problem_is_built_in(const char *name);

/* Opens such a name. For any other, the message suggests the nearest. */
bool problem_open(const char *name, const struct problem_options *options, struct problem *problem,
                  spg_error *error);

/* The layout in which to write a new input. */
static inline spg_layout problem_usual_layout(const struct problem *problem) {
    spg_layout layout = problem->format.layout;
    return layout != SPG_LAYOUT_DETECT ? layout : problem->game->layout;
}

/* `subtask` counts from 1, and is 0 for the problem's own limits. */
static inline const struct limit_set *problem_limits(const struct problem *problem,
                                                     unsigned subtask) {
    return subtask == 0 ? problem->limits : &problem->subtasks[subtask - 1].limits;
}

static inline bool problem_has_answers(const struct problem *problem) {
    return problem->game->decide != NULL || problem->game->write != NULL;
}

/* A plug-in that writes its own answers does not say who wins. */
static inline bool problem_has_winners(const struct problem *problem) {
    return problem_has_answers(problem) && problem->game->write == NULL;
}
