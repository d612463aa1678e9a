/* Which of a problem's samples a set of tests lacks. */
#pragma once

#include "format/manifest.h"
#include "programs/word_list.h"
#include "sets/set.h"

/* Adds to *missing the path of each test among `samples`, or of the archive that holds it, unless
 * it is a test of the set or has the text of one of the set's own samples. */
bool samples_find_missing(struct worker *worker, const struct set *set, struct file_list samples,
                          struct word_list *missing, spg_error *error);
