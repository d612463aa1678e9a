/* An input as a solver gets it: checked, in strict form, and in one piece for each run. */
#pragma once

#include "io/spool.h"
#include "report/text.h"
#include "sets/cut.h"

struct piece_place {
    uint64_t offset; /* in the text */
    uint64_t size;
    uint64_t first_case;
    uint64_t cases;
};

/* Start with it zeroed. */
struct piece_list {
    struct spool text;
    struct buffer places; /* struct piece_place */
    size_t count;
    struct run_totals totals; /* of the input as the user gave it */
};

/* The layout that a solver reads, if the input has the layout `found`. Under a judge problem's name
 * that is the judge's, whatever --layout says of the user's file. */
spg_layout solver_layout(const struct problem *problem, spg_layout found);

/* Pieces of `cases_per_run` cases or, for 0, as large as the problem's judge allows. */
struct cut solver_cut(const struct problem *problem, uint64_t cases_per_run);

/* Replaces the pieces, as cut_input makes them. After a bad case, they hold all before it. */
bool piece_list_cut(struct piece_list *pieces, struct worker *worker, const struct run *run,
                    struct cut cut, struct stream *input, const char *name, spg_error *error);

/* Adds the rest of `text` as one more piece, of so many cases, and closes it. */
bool piece_list_add(struct piece_list *pieces, struct stream *text, uint64_t cases,
                    spg_error *error);

/* Counted from 0. */
struct piece_place piece_list_at(const struct piece_list *pieces, size_t index);

/* Replaces *to with the text of a piece. Any number of threads may call it at once. */
bool piece_list_copy(const struct piece_list *pieces, size_t index, struct spool *to,
                     spg_error *error);

void piece_list_free(struct piece_list *pieces);

/* "case 7" or "cases 7..12", as `sprague split --only` takes them. */
struct phrase cases_name(uint64_t first_case, uint64_t cases);
