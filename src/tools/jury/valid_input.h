/* Makes an input that the problem's own validators accept too. */
#pragma once

#include "gen/input.h"
#include "jury/jury.h"

/* Like gen_write, but an input that a validator refuses is drawn again, with fewer cases if their
 * number is free. *refused counts those. Fails with SPG_BAD_REQUEST if none is accepted. */
bool valid_input_write(const struct jury *jury, struct worker *worker, struct gen_input input,
                       struct output *output, uint64_t *refused, spg_error *error);

/* The same, in place of *text. */
bool valid_input_draw(const struct jury *jury, struct worker *worker, struct gen_input input,
                      struct spool *text, uint64_t *refused, spg_error *error);
