/* Which branches of the model an input takes. A case that the model treats apart is one that other
 * solutions forget. It needs a model in C or C++, of which a second copy is built. */
#pragma once

#include "jury/jury.h"
#include "search/candidate.h"

/* Zeroed, nothing is known of the input. */
struct branch_summary {
    uint64_t work;    /* the branches that were taken, each as often as it was */
    uint64_t rarest;  /* a key for the one that the fewest inputs take */
    unsigned sharers; /* how many those are */
};

/* Sets the summaries of as many candidates as the effort allows. It sets none if the model cannot
 * be built in this way, or takes other branches from run to run. */
bool branches_summarize(struct worker *worker, const struct jury *jury, const struct space *space,
                        struct candidate *const *candidates, size_t count, double effort,
                        struct branch_summary *summaries, spg_error *error);
