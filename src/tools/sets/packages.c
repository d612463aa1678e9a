/* Problem packages. Beside their tests they hold files with the same kind of name: examples that
 * are wrong on purpose, the tests of a validator, the sources of tests. */
#include "sets/source.h"

#include <string.h>
#include <unistd.h>

#include "io/path.h"

/* Paths are relative to the package, and each list ends with NULL. */
struct package_kind {
    const char *markers[2];   /* such a package has one of these files at its top, */
    const char *folder;       /* and this folder, since others have a file of that name too */
    const char *tests[3];     /* its tests and answers start with one of these, if any is given, */
    const char *not_tests[7]; /* and with none of these, */
    const char *not_within;   /* and do not hold this, if it is given */
    const char *reason;
};

static const struct package_kind KATTIS = {
    .markers = {"problem.yaml", "domjudge-problem.ini"},
    .folder = "data/",
    .tests = {"data/"},
    .not_tests = {"data/invalid_", "data/valid_output/", "data/bad/"},
    .not_within = ".files/",
    .reason = "no test of its Kattis package"};
static const struct package_kind POLYGON = {.markers = {"problem.xml"},
                                            .folder = "",
                                            .not_tests = {"files/", "statements/",
                                                          "statement-sections/", "solutions/",
                                                          "stresses/", "scripts/"},
                                            .reason = "no test of its Polygon package"};
static const struct package_kind LIBRARY_CHECKER = {.markers = {"info.toml"},
                                                    .folder = "gen/",
                                                    .tests = {"in/", "out/"},
                                                    .reason =
                                                        "no test of its Library Checker package"};

static const struct package_kind *const KINDS[] = {&KATTIS, &POLYGON, &LIBRARY_CHECKER};

/* Each of `starts` is taken without its first `skipped` characters. */
static bool starts_with_any(const char *text, const char *const *starts, size_t skipped) {
    for (; *starts != NULL; starts++)
        if (path_starts_with(text, *starts + skipped))
            return true;
    return false;
}

static bool holds(const char *name, const char *text) {
    return text != NULL && strstr(name, text) != NULL;
}

static bool is_marker(const char *name, const struct package_kind *kind) {
    return strcmp(name, kind->markers[0]) == 0 ||
           (kind->markers[1] != NULL && strcmp(name, kind->markers[1]) == 0);
}

static void mark_as_other(struct member *member, const struct package_kind *kind) {
    member->role = MEMBER_OTHER;
    if (member->skip_reason == NULL)
        member->skip_reason = kind->reason;
}

/* The members are sorted by name, so those of the package lie around its marker. */
static void mark_package(struct member *members, size_t count, size_t marker,
                         const struct package_kind *kind) {
    const char *root = members[marker].name;
    size_t length = (size_t)(path_last_part(root) - root);
    size_t begin = marker;
    size_t end = marker;
    while (begin > 0 && strncmp(members[begin - 1].name, root, length) == 0)
        begin--;
    while (end < count && strncmp(members[end].name, root, length) == 0)
        end++;
    bool has_folder = false;
    for (size_t i = begin; i < end; i++)
        has_folder |= path_starts_with(members[i].name + length, kind->folder);
    for (size_t i = begin; has_folder && i < end; i++) {
        const char *name = members[i].name + length;
        if ((kind->tests[0] != NULL && !starts_with_any(name, kind->tests, 0)) ||
            starts_with_any(name, kind->not_tests, 0) || holds(name, kind->not_within))
            mark_as_other(&members[i], kind);
    }
}

static bool is_in_kattis_package(const struct source *source) {
    char marker[PATH_MAX];
    return source->kind == SOURCE_FOLDER &&
           path_beside(marker, source->prefix, "../problem.yaml") && access(marker, F_OK) == 0;
}

void packages_mark(struct set *set, const struct source *source, size_t first) {
    source_sort_by_name(set, first);
    size_t count = set->member_count - first;
    bool is_data_folder = is_in_kattis_package(source); /* it is often named by itself */
    for (size_t i = 0; i < count; i++) {
        struct member *member = &set->members[first + i];
        if (is_data_folder && (starts_with_any(member->name, KATTIS.not_tests, strlen("data/")) ||
                               holds(member->name, KATTIS.not_within)))
            mark_as_other(member, &KATTIS);
        for (size_t k = 0; k < COUNT_OF(KINDS); k++)
            if (is_marker(path_last_part(member->name), KINDS[k]))
                mark_package(&set->members[first], count, i, KINDS[k]);
    }
}
