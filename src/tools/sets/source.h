/* Where the members of a set come from. Private to src/tools/sets. */
#pragma once

#include <sys/stat.h>

#include "sets/set.h"

enum source_kind {
    SOURCE_FILES, /* the files of one folder that were named directly */
    SOURCE_FOLDER,
    SOURCE_ARCHIVE
};

struct source {
    enum source_kind kind;
    const char *path; /* as given */
    char *prefix;     /* what its members' paths start with: "", or a text that ends in a slash */
    unsigned threads; /* that may decode an archive; 0 stands for 1 */
};

static inline bool source_is_archive(const struct source *source) {
    return source->kind == SOURCE_ARCHIVE;
}

/* Adds a member, with the role that its name gives it. The result lasts until the next call. */
struct member *source_add(struct set *set, const struct source *source, const char *prefix,
                          const char *name, spg_error *error);

/* Frees the members from `first` on. */
void source_drop_members(struct set *set, size_t first);

/* Makes it another file, which is neither read nor copied. The first reason that is given stays. */
void source_exclude(struct member *member, const char *reason);

/* Whether a part of a path is what a system or an editor leaves behind, and so is never listed. */
bool source_is_ignored(const char *part, size_t length, bool folder);

/* Sorts the members from `first` on by strcmp of their names, so that each folder is one run. */
void source_sort_by_name(struct set *set, size_t first);

/* Opens a member that is not STORAGE_SOLID. `damage` is as for set_open_answer, and optional. */
struct stream *source_open_member(const struct set *set, const struct member *member,
                                  spg_error *damage, spg_error *error);

/* Records what `status` says about a member that is a file. */
void source_describe_file(struct member *member, const struct stat *status);

/* Adds all that is in a folder, at any depth. */
bool source_list_folder(struct set *set, const struct source *source, spg_error *error);

/* Adds the tests and answers right in the folder `prefix`, if there is one, as MEMBER_NEARBY. */
bool source_list_nearby(struct set *set, const struct source *source, const char *prefix,
                        spg_error *error);

/* Adds all that is in an archive. */
bool source_list_archive(struct set *set, const struct source *source, spg_error *error);

/* Finds the packages among the members from `first` on, which are those of `source`, and makes
 * each file that is no test of its package a MEMBER_OTHER. */
void packages_mark(struct set *set, const struct source *source, size_t first);
