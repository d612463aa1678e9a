/* Copies members of a set to a folder or an archive. */
#pragma once

#include "sets/set.h"
#include "sets/writer.h"

/* What becomes of one member. A zeroed plan leaves it out. */
struct copy_plan {
    const char *name; /* in the output */
    /* It is a test or an answer, which was read to its end before. It is written decompressed,
     * and without UTF-16 or a byte-order mark. */
    bool as_text;
    bool replaces; /* as in struct set_entry */
};

/* Whether a zip holds the member deflated, so that another zip can take those bytes as they are.
 * Deflate can also store text uncompressed, so one that is hardly smaller does not count. */
static inline bool member_is_well_deflated(const struct member *member) {
    return member->location.storage == STORAGE_DEFLATED &&
           member->location.packed_size < member->size - member->size / 10;
}

/* Copies the bytes of such a member, whose size `entry` has, from the zip at `path`. */
bool set_copy_deflated(struct set_writer *writer, struct set_entry entry, const char *path,
                       struct location location, spg_error *error);

/* `plans` has an element for each member of the set. */
bool set_copy(struct worker *worker, const struct set *set, const struct copy_plan *plans,
              struct set_writer *writer, struct progress_callback progress, spg_error *error);
