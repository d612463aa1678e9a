/* The results of `explore`, in each of their forms. */
#pragma once

#include "explore/explore.h"
#include "report/forms.h"

/* Of a struct exploration. The rest of this file is what it is made of. */
extern const struct report_forms EXPLORATION_REPORT;

/* The values of one heap, or a map of the lost pairs. */
void explore_write_chart(FILE *to, const struct exploration *exploration);

/* The lost trees or triangulations. */
void explore_write_gallery(FILE *to, const struct exploration *exploration);

static inline bool explore_has_polygons(const struct exploration *exploration) {
    return exploration->problem->game->shape == SPG_POLYGON;
}

/* Such as "rooted trees". */
static inline const char *explore_structure_name(const struct exploration *exploration) {
    return explore_has_polygons(exploration)      ? "triangulations"
           : exploration->problem->game->unrooted ? "trees"
                                                  : "rooted trees";
}
