#include "bench/input_maker.h"

#include "games/rules/play.h"
#include "jury/piece_list.h"
#include "jury/valid_input.h"

bool input_maker_start(struct input_maker *maker, const struct problem *problem, uint64_t usual_n,
                       spg_error *error) {
    *maker = (struct input_maker){.problem = *problem};
    if (problem->format.step_count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "no input can be made up without its format: give --input and --limits, "
                         "or a problem file");
    maker->problem.format.layout = solver_layout(problem, problem_usual_layout(problem));
    struct gen_ranges *ranges = &maker->ranges;
    if (!gen_request_ranges(&(struct gen_request){.problem = &maker->problem}, ranges, error))
        return false;
    ranges->min_cases = MAX(ranges->min_cases, 1);
    maker->max_n = ranges->n_is_limited ? ranges->max_n : MAX(usual_n, ranges->min_n);
    uint64_t searched_n = play_reach(problem).n;
    if (searched_n != 0)
        maker->max_n = MIN(maker->max_n, MAX(searched_n, ranges->min_n));
    return true;
}

struct gen_request input_maker_request(const struct input_maker *maker, uint64_t n,
                                       uint64_t cases) {
    const struct gen_ranges *ranges = &maker->ranges;
    bool both_win = gen_has_winners(&maker->problem, NULL);
    n = MAX(MIN(n, maker->max_n), ranges->min_n);
    return (struct gen_request){.problem = &maker->problem,
                                .min_n = n - (both_win && n > ranges->min_n),
                                .max_n = n,
                                .winner = both_win ? GEN_WINNER_MIXED : GEN_WINNER_ANY,
                                .cases = MAX(MIN(cases, ranges->max_cases), ranges->min_cases),
                                .seed = 1};
}

bool input_maker_write(const struct jury *jury, struct worker *worker,
                       const struct gen_request *request, struct spool *text, bool *made,
                       spg_error *error) {
    const struct gen_input input = {.request = *request, .cases = request->cases};
    uint64_t refused = 0;
    *made = valid_input_draw(jury, worker, input, text, &refused, error);
    return *made || (error->status == SPG_BAD_REQUEST && !jury_program_hung(error));
}

/* Under a game's name, a solver may stop after the first case of a bare input. */
uint64_t input_maker_cases_per_run(const struct input_maker *maker) {
    if (!maker->problem.from_file && maker->problem.format.layout == SPG_LAYOUT_BARE)
        return 1;
    uint64_t cases = maker->ranges.max_cases;
    for (unsigned i = 0; i < maker->problem.limits->count; i++) {
        const struct limit *limit = &maker->problem.limits->items[i];
        if (limit->kind == LIMIT_SUM)
            cases = (uint64_t)MIN(MAX(limit_number(limit) / MAX(maker->max_n, 1), 1), cases);
    }
    return MAX(cases, maker->ranges.min_cases);
}
