/* Takes the hopping from case to case out of the framer's turn.
 *
 * Before its turn, a thread cannot know where the first case of its chunk starts. But hops from any
 * token soon land on a real start by chance, and from there on they are the real hops. So the
 * thread hops from a few tokens at once, which also hides the wait for each load, and lists where
 * it lands. In its turn, the framer hops only until it stands on a listed token, and takes the rest
 * of that list as it is. A wrong guess is never met, so it can cost time but cannot change the
 * result. */
#pragma once

#include "format/case_length.h"
#include "format/sums.h"

enum { GUESS_CHAINS = 4, MOST_TRAILS = 256 /* of a chain */, MOST_SUMMED_TRAILS = 96 };

/* Hops that follow one another with no gap. */
struct trail {
    uint32_t first; /* among the guess's `starts` */
    uint32_t count;
    uint32_t end; /* the token after the last hop */
};

struct guess {
    /* The caller sets these. */
    const struct case_length *length;  /* NULL for no guess */
    struct walker *walker;             /* for cases whose length is not known */
    const struct case_length *of_rows; /* with it: the length of each group's rows, by its step */
    const struct header_sums *sums;    /* to be worked out for the guessed cases; or NULL */
    size_t longest;                    /* a longer hop is taken for a wrong one */
    size_t first;                      /* a case can start only at this token, */
    size_t stride;                     /* plus a multiple of this */
    uint32_t *starts;                  /* room for a number for each token */

    /* In a format such as `n; a[n]; m; b[m]`, hops that start at an m would never meet the start of
     * a case. So there each hop passes half a case. */
    struct case_length hop;
    size_t hops_per_case;

    size_t trail_count;
    size_t next_trail; /* those before it have been passed */
    size_t misses;     /* calls of guess_follow since it last passed a trail */
    struct trail trails[GUESS_CHAINS * MOST_TRAILS];
    struct header_terms terms[MOST_SUMMED_TRAILS]; /* of the first trails */
};

void guess_make(struct guess *guess, const struct window *window);

/* Like hop_over, but it takes only hops that were guessed, and so usually returns 0 or very many.
 * *at must not go back from one call to the next. *terms is what these cases add to the
 * sums, or NULL if that has not been worked out. */
size_t guess_follow(struct guess *guess, size_t *at, size_t most, uint32_t *starts,
                    const struct header_terms **terms);
