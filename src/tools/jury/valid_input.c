#include "jury/valid_input.h"

#include <inttypes.h>

enum { MOST_DRAWS = 2000, DRAWS_BEFORE_FEWER_CASES = 10 };
static const uint64_t MOST_BYTES = 256 * MIB;

/* Far from any seed that a user would type, so that two seeds seldom end at the same input. */
static const uint64_t SEED_STEP = 0x9e3779b97f4a7c15;

static bool draw(struct worker *worker, const struct gen_input *input, struct spool *text,
                 spg_error *error) {
    if (input->remarks != NULL)
        *input->remarks = (struct gen_remarks){0};
    spool_clear(text);
    struct output *output = output_create(spool_sink(text), OUTPUT_PLAIN, error);
    bool ok =
        output != NULL && gen_write(worker, input, output, error) && output_finish(output, error);
    output_free(output);
    return ok;
}

bool valid_input_draw(const struct jury *jury, struct worker *worker, struct gen_input input,
                      struct spool *text, uint64_t *refused, spg_error *error) {
    struct jury quick = *jury;
    quick.forked = true;
    *refused = 0;
    for (uint64_t bytes = 0; draw(worker, &input, text, error);) {
        const struct test test = {.name = "the last", .input = *text};
        if (jury_ask_validators(&quick, &test, input.request.subtask, error))
            return true;
        if (error->status != SPG_BAD_INPUT)
            return false;
        bytes += text->size;
        if (++*refused == MOST_DRAWS || bytes > MOST_BYTES || input.lists_all)
            return error_set(error, SPG_BAD_REQUEST,
                             "the validator refused the %" PRIu64
                             " input%s drawn, so put more of its "
                             "rules into 'limits'; %s",
                             *refused, plural(*refused), error->message);
        input.request.seed += SEED_STEP;
        if (input.fits_cases && *refused % DRAWS_BEFORE_FEWER_CASES == 0)
            input.cases = MAX(input.cases / 2, 1);
    }
    return false;
}

bool valid_input_write(const struct jury *jury, struct worker *worker, struct gen_input input,
                       struct output *output, uint64_t *refused, spg_error *error) {
    *refused = 0;
    if (jury->validator_count == 0)
        return gen_write(worker, &input, output, error);
    struct spool text = {0};
    bool ok = valid_input_draw(jury, worker, input, &text, refused, error) &&
              stream_copy(spool_read_all(&text, error), NULL, output_sink(output), error);
    spool_free(&text);
    return ok;
}
