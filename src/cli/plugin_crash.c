/* Names a plug-in that crashes, with its function and its case. Each of its functions is called
 * through one here, which notes the call for the signal handler. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "cli/plugin.h"
#include "cli/signals.h"
#include "games/context.h"
#include "games/definition.h"
#include "games/rules/minimax.h"

enum { SHOWN_TOKENS = 24, HANDLER_STACK = 64 * KIB };

static spg_game original; /* a command plays one game */
static char original_path[256];

/* What this thread is inside of. */
static _Thread_local struct call {
    const char *function; /* NULL outside the plug-in */
    const spg_case *game_case;
    const spg_position *position;
} current;

/* ---- The calls ---- */

/* Deep recursion is a usual cause, and leaves the handler no room on the thread's own stack. */
static void enter(struct call call) {
    static _Thread_local bool has_stack;
    if (UNLIKELY(!has_stack)) {
        stack_t stack;
        if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE) {
            stack = (stack_t){.ss_size = HANDLER_STACK};
            stack.ss_sp = mmap(NULL, stack.ss_size, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            if (stack.ss_sp != MAP_FAILED)
                (void)sigaltstack(&stack, NULL);
        }
        has_stack = true;
    }
    current = call;
}

static void leave(void) {
    current.function = NULL;
}

static void decide(const spg_case *game_case, spg_verdict *verdict) {
    enter((struct call){"decide", .game_case = game_case});
    original.decide(game_case, verdict);
    leave();
}

static void find_move(const spg_case *game_case, spg_verdict *verdict) {
    enter((struct call){"find_move", .game_case = game_case});
    original.find_move(game_case, verdict);
    leave();
}

static void write_answer(const spg_case *game_case) {
    enter((struct call){"write", .game_case = game_case});
    original.write(game_case);
    leave();
}

static void *start_case(const spg_case *game_case) {
    enter((struct call){"start_case", .game_case = game_case});
    void *state = original.start_case(game_case);
    leave();
    return state;
}

static void moves(const spg_position *position) {
    enter((struct call){"moves", .position = position});
    original.moves(position);
    leave();
}

static void fold(uint32_t *value, const spg_edge *order, size_t edge_count) {
    enter((struct call){.function = "fold"});
    original.fold(value, order, edge_count);
    leave();
}

static bool prepare(const spg_setup *setup, void **prepared, spg_error *error) {
    enter((struct call){.function = "prepare"});
    const bool is_ready = original.prepare(setup, prepared, error);
    leave();
    return is_ready;
}

/* ---- The message, which is made without allocating ---- */

static void add_case(const spg_case *game_case, spg_error *message) {
    const struct window tokens = context_case_tokens(game_case->context);
    error_append(message, " in case %" PRIu64, game_case->context->case_number);
    if (game_case->context->format->has_words)
        return; /* only a walk could tell the words from the numbers */
    error_append(message, ", which is");
    for (size_t i = 0; i < MIN(tokens.count, SHOWN_TOKENS); i++)
        error_append(message, " %" PRId64, window_token(&tokens, i));
    error_append(message, "%s", tokens.count > SHOWN_TOKENS ? " ..." : "");
}

static const spg_position *position_being_searched(const spg_case *game_case) {
    const struct spg_minimax *search = game_case->context->searches;
    while (search != NULL && !search->is_running)
        search = search->next;
    return search != NULL ? &search->position : NULL;
}

static const char *cause_of(int signal_number) {
    return signal_number == SIGFPE    ? "a division by zero"
           : signal_number == SIGABRT ? "an abort"
           : signal_number == SIGILL  ? "an illegal instruction"
                                      : "a bad address, or too deep a recursion";
}

static bool explain_crash(int signal_number, spg_error *message) {
    const spg_case *game_case = current.game_case;
    if (current.function == NULL)
        return false;
    const spg_position *seen =
        game_case != NULL ? position_being_searched(game_case) : current.position;
    error_set(message, SPG_BAD_REQUEST, "the plug-in %s crashed in `%s` (%s)", original_path,
              seen != NULL ? "moves" : current.function, cause_of(signal_number));
    if (seen != NULL) {
        const struct game_position position = {seen->at, seen->count, seen->n, seen->parent, NULL};
        error_append(message, " at %s", position_describe(&position, 1).text);
    }
    if (game_case != NULL)
        add_case(game_case, message);
    return true;
}

const spg_game *plugin_watch(const spg_game *game, const char *path) {
    static spg_game watched;
    watched = original = *game;
    (void)snprintf(original_path, sizeof original_path, "%s", path);
    watched.decide = game->decide != NULL ? decide : NULL;
    watched.find_move = game->find_move != NULL ? find_move : NULL;
    watched.write = game->write != NULL ? write_answer : NULL;
    watched.start_case = game->start_case != NULL ? start_case : NULL;
    watched.moves = game->moves != NULL ? moves : NULL;
    watched.fold = game->fold != NULL ? fold : NULL;
    watched.prepare = game->prepare != NULL ? prepare : NULL;
    const char *slash = strrchr(original_path, '/');
    definition_add_defaults(&watched, slash != NULL ? slash + 1 : original_path);
    signals_explain_crashes(explain_crash);
    return &watched;
}
