/* Runs an input, and calls a job's `on_answer` for each verdict, in input order. */
#pragma once

#include "engine/run.h"

/* Like run_input, for a run that has no output, and whose `emit` writes a line for each verdict. */
bool run_to_callback(struct worker *worker, const struct run *run, const spg_job *job,
                     struct stream *input, const char *name, spg_error *error);
