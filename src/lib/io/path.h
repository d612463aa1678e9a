/* Paths: joining and ordering them, and looking at what they name. */
#pragma once

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "io/stream.h"

/* The caller frees the result. */
char *path_printf(spg_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* With one slash between them, or none after an empty `folder`. The caller frees the result. */
char *path_join(const char *folder, const char *name, spg_error *error);

/* What follows the last slash. */
const char *path_last_part(const char *path);

/* Whether it is "-", which stands for standard input or output. Accepts NULL. */
static inline bool path_is_dash(const char *path) {
    return path != NULL && strcmp(path, "-") == 0;
}

/* Whether the `length` characters at `part` are `word`. */
static inline bool path_part_is(const char *part, size_t length, const char *word) {
    return length == strlen(word) && memcmp(part, word, length) == 0;
}

static inline bool path_starts_with(const char *path, const char *start) {
    return strncmp(path, start, strlen(start)) == 0;
}

/* In any letter case. */
bool path_ends_with(const char *path, const char *suffix);
bool path_ends_with_any(const char *path, const char *const *suffixes, size_t count);

/* Whether it ends like the name of an archive of any kind. */
bool path_names_archive(const char *path);

/* Like strcmp, but runs of digits compare by value: 2 comes before 10. */
int path_compare(const char *left, const char *right);

/* Sets `to` to the folder of `path`, then `name`, unless that is absolute. `to` may be `path`. On
 * failure, errno says why. */
bool path_beside(char to[PATH_MAX], const char *path, const char *name);

/* Follows `path` for as long as it is a symbolic link, even to a file that does not exist. With
 * `descriptor`, it stops at a link such as /dev/fd/1, and sets that number. On failure, errno says
 * why. */
bool path_follow_links(const char *path, char target[PATH_MAX], int *descriptor);

/* The length of the longest start of `path` that exists and is followed by a name; 0 stands for the
 * working folder. *status describes it. */
size_t path_existing_part(const char *path, struct stat *status);

/* Renames a file. Unless it may `replace` one, an existing `to` fails with EEXIST in errno. */
bool path_move(const char *from, const char *to, bool replace);

/* Makes the folders that `path` lies in. */
bool path_make_parents(const char *path, spg_error *error);

/* Whether both exist, and are one file. */
bool path_is_same_file(const char *path, const char *other);

/* Like realpath, but the file itself need not exist. */
bool path_resolve(const char *path, char resolved[PATH_MAX]);

/* For a name that we chose, and the user did not: fails unless it is free, or is a regular file
 * that may be written. A link is refused, since it would be lost or another file would change. */
bool path_check_replaceable(const char *path, spg_error *error);

/* Opens a regular file, or sets *stream to NULL if there is nothing at `path`. */
bool path_open_existing(const char *path, struct stream **stream, spg_error *error);
