/* Reading the keys of a package's YAML files. Private to sets/kattis. */
#pragma once

#include "sets/kattis/package.h"

/* One map. A function that reads a key takes it out, and leaves its result alone if the key is not
 * there. */
struct settings {
    struct package *package;
    const char *file; /* for messages */
    json_t *map;
    spg_error *error;
};

/* `name` is within the package. Call json_decref on the map whatever the outcome. */
bool settings_open(struct settings *settings, struct package *package, const char *name,
                   spg_error *error);

/* Fails with "FILE: found KEY: VALUE, a rule that Sprague does not have". `value` may be NULL. */
bool settings_refuse(const struct settings *settings, const char *key, const char *value);

bool settings_number(const struct settings *settings, const char *key, double *number);

/* The words of a text, or the items of a list, ending with NULL. */
bool settings_words(const struct settings *settings, const char *key, const char ***words);

/* Refuses any key that is left, except those in `harmless`, which have blanks between them. */
bool settings_finish(const struct settings *settings, const char *harmless);

/* A text that lasts as long as the package. */
const char *package_printf(struct package *package, spg_error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Whether the package has that file or folder. */
bool package_has_file(const struct package *package, const char *name);

/* ---- groups.c ---- */

/* Sets the rule of comparison from the checker's arguments. */
bool rules_finish(const struct settings *settings, struct test_rules *rules);

/* Finds the package's tests in its `set`, and reads the settings of their groups. */
bool package_read_groups(struct package *package, spg_error *error);

/* ---- submissions.c ---- */

/* Reads submissions.yaml. */
bool package_read_requirements(struct package *package, spg_error *error);

/* Lists the programs among the members of `set`. */
bool package_list_programs(struct package *package, const struct set *set,
                           struct manifest *manifest, spg_error *error);
