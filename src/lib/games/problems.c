#include "games/problems.h"

#include <string.h>

#include "base/buffer.h"
#include "base/suggest.h"
#include "games/definition.h"
#include "games/games.h"
#include "games/rules/play.h"
#include "games/subtraction.h"

static const struct problem_options NO_OPTIONS = {0};

/* ---- Choosing the game that a problem file asks for, and checking that the input suits it ---- */

static bool structures_fit(const struct game_row *row, const struct format *format) {
    unsigned count = 0;
    unsigned kinds = 0;
    bool in_group = false;
    unsigned group_end = 0;
    for (unsigned index = 0; index < format->step_count; index++) {
        const struct step *step = &format->steps[index];
        if (step->kind == STEP_GROUP)
            group_end = MAX(group_end, step->link);
        if (step->kind == STEP_STRUCTURE) {
            count++;
            kinds |= 1U << step->structure;
            in_group |= index < group_end;
        }
    }
    switch (row->structures) {
    case STRUCTURES_NONE:
        return count == 0;
    case STRUCTURES_ONE:
        return count == 1 && !in_group && (kinds & ~row->kinds) == 0;
    case STRUCTURES_SOME:
        return count > 0 && (kinds & ~row->kinds) == 0;
    default:
        return true;
    }
}

static void append_need(const struct game_row *row, spg_error *error) {
    if (row->structures == STRUCTURES_NONE) {
        error_append(error, "no structure");
        return;
    }
    error_append(error, row->structures == STRUCTURES_ONE ? "exactly one " : "one or more of ");
    for (unsigned rest = row->kinds; rest != 0;) {
        error_append(error, "%s()", STRUCTURE_FORMS[__builtin_ctz(rest)].name);
        rest &= rest - 1;
        if (rest != 0)
            error_append(error, (rest & (rest - 1)) == 0 ? " or " : ", ");
    }
    if (row->structures == STRUCTURES_ONE)
        error_append(error, " outside any group");
}

/* The first of the rows that fits. Only a built-in game has more than one. */
static const struct game_row *fitting_row(const struct game_row *first, bool is_built_in,
                                          const struct format *format, spg_error *error) {
    spg_error needs;
    error_set(&needs, SPG_BAD_REQUEST, "found an input that %s cannot play on, expected ",
              first->game->name);
    for (const struct game_row *row = first; row != NULL;
         row = is_built_in ? game_row_next(row) : NULL) {
        if (structures_fit(row, format))
            return row;
        error_append(&needs, "%s", row == first ? "" : "; or else ");
        append_need(row, &needs);
    }
    *error = needs;
    return NULL;
}

static bool heaps_fit(const struct game_row *row, const struct binding *binding, spg_error *error) {
    const char *name = row->game->name;
    if (row->heaps == HEAPS_NEEDED && !binding_gives_heaps(binding))
        return error_set(error, SPG_BAD_REQUEST,
                         "found %s with nothing to play on, expected fields, as in '%s%s on a'",
                         name, name, binding->parameters[0] != '\0' ? "(...)" : "");
    if (row->heaps == HEAPS_NONE && binding_gives_heaps(binding))
        return error_set(error, SPG_BAD_REQUEST,
                         "found 'on', expected just '%s', which has no heaps", name);
    return row->game->prepare != NULL || binding->parameters[0] == '\0' ||
           error_set(error, SPG_BAD_REQUEST, "found parameters, expected none for %s", name);
}

/* The fields that stand in a group or a structure with a heap, however deep. */
static field_set fields_beside_heaps(const struct format *format, const struct binding *binding) {
    field_set heaps = 0;
    for (unsigned i = 0; i < binding->field_count; i++)
        heaps |= field_bit(binding->fields[i]);
    field_set beside = 0;
    for (unsigned index = 0; index < format->step_count; index++) {
        const struct step *step = &format->steps[index];
        if (step->kind != STEP_GROUP && step->kind != STEP_STRUCTURE)
            continue;
        field_set inside = 0;
        for (unsigned at = index + 1; at < step->link; at++)
            inside |= field_bit(format->steps[at].field);
        beside |= (inside & heaps) != 0 ? inside : 0;
    }
    return beside;
}

/* Once the game is prepared: whether the fields that its parameters read suit its heaps. A built-in
 * game reads a parameter's values in the whole case. Whoever writes one in the rows that hold the
 * heaps means each row's own value, and would get wrong answers. */
static bool bind_check_parameters(const struct problem *problem, spg_error *error) {
    const struct move_set *moves = subtraction_moves(problem->game, problem->prepared);
    const struct binding *binding = &problem->binding;
    const field_set beside =
        moves != NULL ? moves->fields & fields_beside_heaps(&problem->format, binding) : 0;
    return beside == 0 ||
           error_set(error, SPG_BAD_REQUEST,
                     "found '%s', which differs from row to row of the heaps, expected "
                     "parameters of the whole case; %s",
                     problem->format.fields[__builtin_ctzll(beside)].name,
                     binding->verdicts_for == VERDICT_FOR_LINE
                         ? "make each row a case, with 'cases:'"
                         : "heaps with moves of their own need a plug-in");
}

static void take_field_a(const struct format *format, struct binding *binding) {
    unsigned field = format_find_field(format, "a");
    if (field != NO_FIELD && format_find_field(format, "a (again)") == NO_FIELD &&
        !format->fields[field].is_word && !binding_gives_heaps(binding))
        binding->fields[binding->field_count++] = field;
}

static const spg_game *load_game(const char *name, const struct problem_options *options,
                                 spg_error *error) {
    bool is_path = strpbrk(name, "/.") != NULL;
    if (is_path && options->load_plugin != NULL)
        return options->load_plugin(options->context, name, error);
    if (is_path) {
        error_set(error, SPG_BAD_REQUEST,
                  "found the plug-in '%s', expected a built-in game; the library loads none, so "
                  "set the job's `game`",
                  name);
        return NULL;
    }
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; game_row_at(i) != NULL; i++)
        suggest_offer(&suggestion, game_row_at(i)->game->name);
    error_set(error, SPG_BAD_REQUEST,
              "found '%s', expected a game that 'sprague games' lists, or a path such as ./mine.so",
              name);
    suggest_append(&suggestion, error);
    return NULL;
}

/* Returns NULL, with a message that has no place yet, if there is no such game or it does not fit.
 * With `heaps_in_a`, a game that needs heaps and is given none takes the field `a`. */
static const spg_game *bind_game(const struct format *format, struct binding *binding,
                                 bool heaps_in_a, const struct problem_options *options,
                                 spg_error *error) {
    const spg_game *given = options->game;
    if (given == NULL && binding->name == NULL) {
        spg_shape shape = format_shape(format);
        return shape == SPG_TREE || shape == SPG_ROOTED_TREE ? &TREE_GAME : &ANY_GAME;
    }
    if (given != NULL && !definition_is_sound(given, error))
        return NULL;
    const struct game_row *row = game_row_find(given != NULL ? given->name : binding->name);
    bool is_built_in = row != NULL && (given == NULL || given == row->game);
    struct game_row own_row;
    if (!is_built_in) {
        if (given == NULL && (given = load_game(binding->name, options, error)) == NULL)
            return NULL;
        own_row = game_row_for(given);
        row = &own_row;
    }
    if ((row = fitting_row(row, is_built_in, format, error)) == NULL)
        return NULL;
    if (heaps_in_a && row->heaps == HEAPS_NEEDED)
        take_field_a(format, binding);
    return heaps_fit(row, binding, error) ? row->game : NULL;
}

/* ---- From a text to a problem ---- */

static bool prepare_game(struct problem *problem, const spg_game *game, spg_error *error) {
    const char *names[MAX_FIELDS];
    for (unsigned field = 0; field < problem->format.field_count; field++)
        names[field] = problem->format.fields[field].name;
    const spg_setup setup = {problem->binding.parameters, names, problem->format.field_count};
    spg_error refusal = {.status = SPG_BAD_REQUEST};
    if (game->prepare != NULL && !game->prepare(&setup, &problem->prepared, &refusal)) {
        refusal.message[sizeof refusal.message - 1] = '\0';
        return error_set(error, refusal.status == SPG_SYSTEM ? SPG_SYSTEM : SPG_BAD_REQUEST, "%s",
                         refusal.message[0] != '\0' ? refusal.message : "the game refuses it");
    }
    problem->game = game;
    return bind_check_parameters(problem, error) && play_bind(problem, error);
}

static const char *first_given(const char *words, const char *otherwise) {
    return words != NULL ? words : otherwise;
}

static bool read_problem(const struct problem_text *text, const struct problem_options *options,
                         struct problem *problem, spg_error *error) {
    struct problem_file file;
    problem->name = arena_copy(&problem->arena, text->name, strlen(text->name), error);
    if (problem->name == NULL ||
        !problem_file_parse(text, &options->changes, &problem->arena, &file, error))
        return false;
    problem->from_file = !text->is_default;
    problem->text = file.text;
    problem->format = file.format;
    problem->shape = format_shape(&file.format);
    problem->own_layout = file.own_layout;
    problem->limits = file.limits;
    problem->subtasks = file.subtasks;
    problem->subtask_count = file.subtask_count;
    problem->binding = file.binding;
    problem->between = file.between;
    problem->seconds = file.seconds;
    problem->memory_bytes = file.memory_bytes;
    problem->manifest = file.manifest;
    if (options->changes.rooted && file.format.root_field == NO_FIELD)
        return error_set(error, SPG_BAD_REQUEST, "--rooted is for %s, and %s has %s",
                         problem->shape == SPG_POLYGON ? "trees" : "plain trees", problem->name,
                         problem->shape == SPG_POLYGON ? "polygons"
                                                       : "another input; use the key 'root'");

    const spg_game *game =
        bind_game(&problem->format, &problem->binding, text->is_default, options, error);
    if (game == NULL || !prepare_game(problem, game, error)) {
        error->line = file.game_line;
        error->column = file.game_column;
        return error_add_place(error, problem->name);
    }
    problem->win = first_given(file.win, first_given(game->win, "First"));
    problem->lose = first_given(file.lose, first_given(game->lose, "Second"));
    problem->draw = first_given(file.draw, "Draw");
    return true;
}

static bool open_text(const struct problem_text *text, const struct problem_options *options,
                      struct problem *problem, spg_error *error) {
    *problem = (struct problem){0};
    bool fine = read_problem(text, options != NULL ? options : &NO_OPTIONS, problem, error);
    if (!fine)
        problem_free(problem);
    return fine;
}

bool problem_parse(const char *text, size_t size, const char *name,
                   const struct problem_options *options, struct problem *problem,
                   spg_error *error) {
    const struct problem_text file = {.data = text, .size = size, .name = name};
    return open_text(&file, options, problem, error);
}

void problem_free(struct problem *problem) {
    const spg_game *game = problem->game;
    if (game != NULL && game->release != NULL)
        game->release(problem->prepared);
    arena_free(&problem->arena);
    *problem = (struct problem){0};
}

/* ---- A game under its own name ---- */

/* The first row for the name that starts a `game` line, or NULL. */
static const struct game_row *row_of_line(const char *line) {
    char name[MAX_NAME_LENGTH + 1] = {0};
    memcpy(name, line, MIN(strcspn(line, "( "), MAX_NAME_LENGTH));
    return strpbrk(line, "\r\n") == NULL ? game_row_find(name) : NULL;
}

static bool names_heaps(const char *line) {
    const char *bracket = strrchr(line, ')');
    return strstr(bracket != NULL ? bracket : line, " on ") != NULL;
}

/* Other labels make a plain tree or polygon another format, whose layout cannot be detected. */
static bool changes_input(const spg_game *game, const struct problem_changes *changes) {
    bool is_plain = game->shape != SPG_HEAPS && game->shape != SPG_FIELDS && !game->vertex_numbers;
    return changes->input != NULL || (is_plain && changes->base != NULL &&
                                      (changes->base[0] == '0') != (game->shape == SPG_POLYGON));
}

static bool write_default_text(const struct game_row *row, const char *line,
                               const struct problem_changes *changes, struct buffer *text,
                               spg_error *error) {
    static const char *const INPUTS[] = {[SPG_TREE] = "n; tree(n)",
                                         [SPG_ROOTED_TREE] = "n k; tree(n)",
                                         [SPG_POLYGON] = "n; triangulation(n)",
                                         [SPG_HEAPS] = "n; a[n]",
                                         [SPG_FIELDS] = NULL};
    const spg_game *game = row->game;
    const char *input = first_given(row->input, INPUTS[game->shape]);
    if (input == NULL && changes->input == NULL && game != &ANY_GAME)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s has no input of its own: name it in a problem file, or give --input",
                         game->name);
    const char *cases = game->layout == SPG_LAYOUT_COUNTED ? "T" : "until end";
    if ((changes_input(game, changes) || input == NULL) && changes->layout == SPG_LAYOUT_DETECT)
        cases = "one";
    bool adds_heaps = row->heaps == HEAPS_NEEDED && changes->input == NULL && !names_heaps(line);
    return buffer_printf(text, error, "cases: %s\n", cases) &&
           (game->shape != SPG_POLYGON || buffer_printf(text, error, "base:  0\n")) &&
           (input == NULL || buffer_printf(text, error, "input: %s\n", input)) &&
           (game->shape != SPG_ROOTED_TREE || buffer_printf(text, error, "root:  k\n")) &&
           buffer_printf(text, error, "game:  %s%s\n", line, adds_heaps ? " on a" : "");
}

static bool refuse_name(const char *name, spg_error *error) {
    char typed[MAX_NAME_LENGTH + 1] = {0};
    memcpy(typed, name, MIN(strcspn(name, "("), MAX_NAME_LENGTH));
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; problem_name_at(i) != NULL; i++)
        suggest_offer(&suggestion, problem_name_at(i));
    suggestion.typed = name;
    return suggest_refuse(&suggestion, "game", "", "'sprague games' lists them", error);
}

bool problem_open_game(const char *line, const struct problem_options *options,
                       struct problem *problem, spg_error *error) {
    options = options != NULL ? options : &NO_OPTIONS;
    *problem = (struct problem){0};
    const spg_game *given = options->game;
    if (given != NULL && !definition_is_sound(given, error))
        return false;
    const struct game_row *found = given != NULL ? game_row_find(given->name) : row_of_line(line);
    if (given == NULL && found == NULL)
        return refuse_name(line, error);
    const struct game_row row =
        given == NULL || (found != NULL && found->game == given) ? *found : game_row_for(given);
    struct buffer text = {0};
    bool fine =
        write_default_text(&row, first_given(line, "./plug-in.so"), &options->changes, &text,
                           error) &&
        open_text(&(struct problem_text){text.data, text.size, given != NULL ? given->name : line,
                                         .is_default = true},
                  options, problem, error);
    buffer_free(&text);
    /* Only the three plain shapes can be told apart from a count by their first lines. */
    if (fine && options->changes.input == NULL && problem->shape != SPG_FIELDS &&
        options->changes.layout == SPG_LAYOUT_DETECT)
        problem->format.layout = SPG_LAYOUT_DETECT;
    return fine;
}

/* ---- Built-in names ---- */

const char *problem_name_at(size_t index) {
    for (size_t i = 0; game_row_at(i) != NULL; i++)
        if (game_row_next(game_row_at(i)) == NULL && index-- == 0)
            return game_row_at(i)->game->name;
    const struct embedded_file *embedded = EMBEDDED_PROBLEMS;
    for (; embedded->name != NULL && index > 0; index--)
        embedded++;
    return embedded->name;
}

static const char *embedded_text(const char *name) {
    const struct embedded_file *embedded = EMBEDDED_PROBLEMS;
    while (embedded->name != NULL && strcmp(embedded->name, name) != 0)
        embedded++;
    return embedded->text;
}

bool problem_is_built_in(const char *name) {
    return embedded_text(name) != NULL || row_of_line(name) != NULL;
}

bool problem_open(const char *name, const struct problem_options *options, struct problem *problem,
                  spg_error *error) {
    const char *text = embedded_text(name);
    return text != NULL ? problem_parse(text, strlen(text), name, options, problem, error)
                        : problem_open_game(name, options, problem, error);
}
