/* The choices that are made for a case before it is built. */
#pragma once

#include "gen/request.h"

/* What a test set may ask of a case to catch a particular mistake. Each is a bit. */
enum twist {
    TWIST_NEAR_MISS = 1,     /* the first player wins narrowly */
    TWIST_KEY_FIRST = 2,     /* the vertex that decides the game has the first label */
    TWIST_KEY_LAST = 4,      /* or the last one */
    TWIST_NO_DEGREE_TWO = 8, /* no vertex of the tree has exactly two neighbours */
    TWIST_ROOT_AT_TOP = 16,  /* a shuffled tree is as deep from its root as it was grown */
    TWIST_KEY_ROW_LAST = 32, /* the edge from the root to the vertex that decides is the last row */
    TWIST_EAR_FIRST = 64,    /* the black ear has the first three corners */
    TWIST_EAR_LAST = 128,    /* or the last three */
};

struct design {
    uint64_t n;
    enum gen_shape shape;
    enum gen_winner winner; /* not mixed */
    enum gen_black black;
};

/* The shape that is built. With too few vertices to tell them apart, some are just stars. */
static inline enum gen_shape design_true_shape(const struct design *design) {
    enum gen_shape shape = design->shape;
    bool needs_five = shape == GEN_BROOM || shape == GEN_SPIDER || shape == GEN_K_ARY;
    return needs_five && design->n < 5 ? GEN_STAR : shape;
}
