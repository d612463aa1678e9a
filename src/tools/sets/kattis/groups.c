/* The groups of a package's tests: their settings, and how results add up through them. */
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

#include "io/path.h"
#include "jury/compare.h"
#include "sets/kattis/settings.h"

static size_t count_words(const char *const *words) {
    size_t count = 0;
    while (words != NULL && words[count] != NULL)
        count++;
    return count;
}

/* ---- The arguments of validators ---- */

bool rules_finish(const struct settings *settings, struct test_rules *rules) {
    const char *unknown = NULL;
    rules->compare = (struct compare_rule){0};
    if (settings->package->has_validator)
        return true;
    if (!compare_rule_read_flags(&rules->compare, rules->checker_arguments,
                                 count_words(rules->checker_arguments), &unknown, settings->error))
        return error_add_place(settings->error, settings->file);
    return unknown == NULL || settings_refuse(settings, unknown, NULL);
}

/* A group's arguments follow those of problem.yaml. */
static bool read_checker_arguments(const struct settings *settings, const char *key,
                                   struct test_rules *rules) {
    struct package *package = settings->package;
    const char **own = NULL;
    if (!settings_words(settings, key, &own))
        return false;
    if (own == NULL)
        return true;
    size_t common = count_words(package->rules.checker_arguments);
    size_t count = common + count_words(own);
    rules->checker_arguments =
        (const char **)arena_zeroed(&package->arena, count + 1, sizeof(char *), settings->error);
    for (size_t i = 0; rules->checker_arguments != NULL && i < count; i++)
        rules->checker_arguments[i] =
            i < common ? package->rules.checker_arguments[i] : own[i - common];
    return rules->checker_arguments != NULL && rules_finish(settings, rules);
}

/* They are for all validators, or a map gives them by name. The legacy format has one map of a
 * `name` and its `flags`. */
static bool read_validator_arguments(const struct settings *settings, const char *key,
                                     struct test_rules *rules) {
    struct package *package = settings->package;
    struct settings by_name = *settings;
    if ((by_name.map = json_object_get(settings->map, key)) == NULL)
        return true;
    rules->validator_count = 0;
    rules->validators = arena_zeroed(&package->arena, json_object_size(by_name.map) + 1,
                                     sizeof *rules->validators, settings->error);
    if (rules->validators == NULL)
        return false;
    if (!json_is_object(by_name.map))
        return settings_words(settings, key,
                              &rules->validators[rules->validator_count++].arguments);
    const char *only = json_string_value(json_object_get(by_name.map, "name"));
    bool ok = true;
    for (void *entry; ok && (entry = json_object_iter(by_name.map)) != NULL;) {
        struct validator_arguments *next = &rules->validators[rules->validator_count++];
        next->name = package_printf(package, settings->error, "%s",
                                    only != NULL ? only : json_object_iter_key(entry));
        ok = next->name != NULL &&
             settings_words(&by_name, only != NULL ? "flags" : next->name, &next->arguments);
        if (only != NULL)
            json_object_clear(by_name.map);
    }
    return ok;
}

static bool read_rules(const struct settings *settings, struct test_rules *rules) {
    return read_checker_arguments(settings, "output_validator_flags", rules) &&
           read_checker_arguments(settings, "output_validator_args", rules) &&
           read_validator_arguments(settings, "input_validator_flags", rules) &&
           read_validator_arguments(settings, "input_validator_args", rules);
}

#define HARMLESS_KEYS "hint description full_feedback input_visualizer_args output_visualizer_args"

/* ---- How a group is graded ---- */

static bool read_aggregation(const char *word, struct package_group *group) {
    static const char *const WORDS[] = {[AGGREGATE_SUM] = "sum",
                                        [AGGREGATE_AVERAGE] = "avg",
                                        [AGGREGATE_MIN] = "min",
                                        [AGGREGATE_MAX] = "max",
                                        [AGGREGATE_ALL] = "pass-fail"};
    for (enum aggregation aggregation = 0; aggregation < COUNT_OF(WORDS); aggregation++) {
        if (strcmp(word, WORDS[aggregation]) == 0) {
            group->aggregation = aggregation;
            return true;
        }
    }
    return false;
}

static bool read_grader_flags(const struct settings *settings, struct package_group *group) {
    const char **flag = NULL;
    if (!settings_words(settings, "grader_flags", &flag))
        return false;
    if (flag == NULL)
        return true;
    group->aggregation = AGGREGATE_SUM;
    group->first_error = group->always_accepted = group->accepted_if_any = false;
    for (; *flag != NULL; flag++) {
        if (!read_aggregation(*flag, group) &&
            !is_among(*flag, "worst_error no_errors first_error always_accept ignore_sample "
                             "accept_if_any_accepted"))
            return settings_refuse(settings, "grader_flags", *flag);
        group->first_error |= strcmp(*flag, "first_error") == 0;
        group->always_accepted |= strcmp(*flag, "always_accept") == 0;
        group->accepted_if_any |= strcmp(*flag, "accept_if_any_accepted") == 0;
        group->ignores_sample |= strcmp(*flag, "ignore_sample") == 0 && group->parent == NULL;
    }
    return true;
}

/* A key that has one of two values. */
static bool read_choice(const struct settings *settings, const char *key, const char *usual,
                        const char *other, bool *is_other) {
    const char **word = NULL;
    if (!settings_words(settings, key, &word))
        return false;
    if (count_words(word) == 0)
        return true;
    *is_other = other != NULL && strcmp(*word, other) == 0;
    return *is_other || strcmp(*word, usual) == 0 || settings_refuse(settings, key, *word);
}

static bool read_legacy_grading(const struct settings *settings, struct package_group *group) {
    bool is_custom = false;
    const char **range = NULL;
    bool ok = read_choice(settings, "grading", "default", NULL, &is_custom) &&
              read_choice(settings, "on_reject", "break", "continue", &group->goes_on) &&
              read_grader_flags(settings, group) &&
              settings_number(settings, "accept_score", &group->accept_score) &&
              settings_number(settings, "reject_score", &group->reject_score) &&
              settings_words(settings, "range", &range);
    if (ok && count_words(range) == 2)
        group->max_score = strtod(range[!settings->package->least_is_best], NULL);
    return ok;
}

/* The score of a test is known only once its group's tests are counted. */
static bool read_grading(const struct settings *settings, struct package_group *group) {
    bool has_points = settings->package->has_points;
    bool is_secret = strcmp(group->name, "secret/") == 0;
    bool in_secret = path_starts_with(group->name, "secret/");
    group->first_error = true;
    group->ignores_sample = has_points && group->parent == NULL;
    group->aggregation = is_secret || !in_secret ? AGGREGATE_SUM : AGGREGATE_ALL;
    group->max_score = is_secret ? 100 : INFINITY;
    const char **word = NULL;
    bool ok = settings_number(settings, "max_score", &group->max_score) &&
              settings_words(settings, "require_pass", &group->required) &&
              settings_words(settings, "score_aggregation", &word) &&
              (count_words(word) == 0 || read_aggregation(*word, group) ||
               settings_refuse(settings, "score_aggregation", *word));
    group->goes_on = has_points && group->aggregation != AGGREGATE_ALL;
    return ok;
}

/* ---- The tree ---- */

static const char *settings_name(const struct package *package, const char *group) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "data/%stestdata.yaml", group);
    return package_has_file(package, name) ? "testdata.yaml" : "test_group.yaml";
}

/* A group inherits all that it does not set. */
static struct package_group *add_group(struct package *package, struct package_group *parent,
                                       const char *name, spg_error *error) {
    const struct package_group usual = {.rules = package->rules, .accept_score = 1};
    struct package_group *group =
        arena_copy(&package->arena, parent != NULL ? parent : &usual, sizeof *group, error);
    const char *file =
        package_printf(package, error, "data/%s%s", name, settings_name(package, name));
    if (group == NULL || file == NULL)
        return NULL;
    group->name = name;
    group->parent = parent;
    group->index = package_group_count(package);
    group->ignores_sample = false;
    group->max_score = INFINITY;
    group->required = NULL;
    group->test_count = 0;
    struct settings settings;
    bool ok = settings_open(&settings, package, file, error) &&
              read_rules(&settings, &group->rules) &&
              (package->has_legacy_groups ? read_legacy_grading : read_grading)(&settings, group) &&
              settings_finish(&settings, HARMLESS_KEYS) &&
              buffer_append(&package->groups, (void *)&group, sizeof(void *), error);
    json_decref(settings.map);
    return ok ? group : NULL;
}

/* In the 2025-09 format, a folder within sample/ or secret/ is a group only if it has settings. */
static bool is_group(const struct package *package, const char *name) {
    char file[PATH_MAX];
    (void)snprintf(file, sizeof file, "data/%stest_group.yaml", name);
    return package->has_legacy_groups || strchr(name, '/')[1] == '\0' ||
           package_has_file(package, file);
}

/* The tests come in order, so a group that exists already is that of the test before, or holds it.
 */
static bool place_test(struct package *package, struct package_test *test,
                       struct package_group *group, spg_error *error) {
    while (!path_starts_with(test->name, group->name))
        group = group->parent;
    for (const char *slash = test->name + strlen(group->name);
         group != NULL && (slash = strchr(slash, '/')) != NULL;) {
        const char *name =
            package_printf(package, error, "%.*s", (int)(++slash - test->name), test->name);
        if (name == NULL || is_group(package, name))
            group = name != NULL ? add_group(package, group, name, error) : NULL;
    }
    test->group = group;
    return group != NULL;
}

/* Puts in place of *rules a copy that a file of settings has changed, if there is that file. */
static bool apply_settings(struct package *package, const char *file,
                           const struct test_rules **rules, spg_error *error) {
    if (file == NULL || !package_has_file(package, file))
        return file != NULL;
    struct test_rules *own = arena_copy(&package->arena, *rules, sizeof *own, error);
    struct settings settings = {0};
    bool ok = own != NULL && settings_open(&settings, package, file, error) &&
              read_rules(&settings, own) && settings_finish(&settings, HARMLESS_KEYS);
    json_decref(settings.map);
    *rules = own;
    return ok;
}

/* In the 2025-09 format, a test may have settings of its own. */
static bool read_test(struct package *package, struct package_test *test, spg_error *error) {
    test->group->test_count++;
    test->rules = &test->group->rules;
    int stem = (int)strlen(test->name) - (int)strlen(".in");
    const char *file = package_printf(package, error, "data/%.*s.yaml", stem, test->name);
    const char *files = package_printf(package, error, "data/%.*s.files/", stem, test->name);
    if (file == NULL || files == NULL)
        return false;
    if (!package->is_legacy && package_has_file(package, files))
        return error_set(error, SPG_BAD_REQUEST, "%s%s: that is a rule that Sprague does not have",
                         package->root, files);
    return package->is_legacy || apply_settings(package, file, &test->rules, error);
}

bool package_must_refuse(const struct package *package, const struct member *member) {
    return package->root != NULL && !member->excluded &&
           path_starts_with(member->path, package->root) &&
           fnmatch("data/invalid_input?(s)/*.in", member->path + strlen(package->root),
                   FNM_EXTMATCH) == 0;
}

/* An invalid input is in no group, but each folder around it may have settings, and so may it. */
bool package_read_invalid_inputs(struct package *package, spg_error *error) {
    for (size_t i = 0; i < package->set->member_count; i++) {
        if (!package_must_refuse(package, &package->set->members[i]))
            continue;
        const char *name = package->set->members[i].path + strlen(package->root) + strlen("data/");
        const struct test_rules **rules = &package->rules_by_member[i];
        *rules = &package_group_at(package, 0)->rules;
        for (const char *end = name; (end = strchr(end, '/')) != NULL;) {
            const struct phrase folder = phrase("%.*s", (int)(++end - name), name);
            const char *file = package_printf(package, error, "data/%s%s", folder.text,
                                              settings_name(package, folder.text));
            if (!apply_settings(package, file, rules, error))
                return false;
        }
        const int stem = (int)(strlen(name) - strlen(".in"));
        if (!apply_settings(package, package_printf(package, error, "data/%.*s.yaml", stem, name),
                            rules, error))
            return false;
    }
    return true;
}

/* Kattis sorts the names within each folder, byte by byte. */
static int compare_tests(const void *left, const void *right) {
    const unsigned char *one = (const unsigned char *)((const struct package_test *)left)->name;
    const unsigned char *other = (const unsigned char *)((const struct package_test *)right)->name;
    for (; *one == *other && *one != '\0'; one++)
        other++;
    return (*one == '/' ? 1 : *one) - (*other == '/' ? 1 : *other);
}

static void list_tests(struct package *package) {
    const struct set *set = package->set;
    size_t skipped = strlen(package->root);
    for (size_t i = 0, index = 0; i < set->member_count; i++) {
        const struct member *member = &set->members[i];
        if (member->role == MEMBER_TEST && path_starts_with(member->path, package->root) &&
            path_starts_with(member->path + skipped, "data/"))
            package->tests[package->test_count++] = (struct package_test){
                .member = member, .name = member->path + skipped + strlen("data/"), .index = index};
        index += member->role == MEMBER_TEST;
    }
    qsort(package->tests, package->test_count, sizeof *package->tests, compare_tests);
}

static void share_out_points(const struct package *package) {
    for (size_t i = 0; !package->has_legacy_groups && i < package_group_count(package); i++) {
        struct package_group *group = package_group_at(package, i);
        size_t shares = group->aggregation == AGGREGATE_SUM ? MAX(group->test_count, 1) : 1;
        group->accept_score = isfinite(group->max_score) ? group->max_score / (double)shares : 0;
    }
}

bool package_read_groups(struct package *package, spg_error *error) {
    const struct set *set = package->set;
    package->has_legacy_groups = package->is_legacy ||
                                 package_has_file(package, "data/testdata.yaml") ||
                                 package_has_file(package, "data/secret/testdata.yaml");
    package->tests = arena_reserve(&package->arena, set->test_count, sizeof *package->tests, error);
    package->rules_by_member = (const struct test_rules **)arena_zeroed(
        &package->arena, set->member_count, sizeof(void *), error);
    struct package_group *group = add_group(package, NULL, "", error);
    if (package->tests == NULL || package->rules_by_member == NULL || group == NULL)
        return false;
    list_tests(package);
    for (struct package_test *test = package->tests; test < package->tests + package->test_count;
         group = test++->group) {
        if (!place_test(package, test, group, error) || !read_test(package, test, error))
            return false;
        package->rules_by_member[test->member - set->members] = test->rules;
    }
    share_out_points(package);
    return true;
}

/* ---- Grading ---- */

static struct grade grade_test(const struct package_test *test, const struct grading *grading) {
    const struct attempt *attempt = grading->attempts[test->index];
    const struct package_group *group = test->group;
    grading->reached[test->index] = true;
    if (attempt == NULL)
        return (struct grade){.points = group->accept_score};
    if (attempt->verdict != VERDICT_ACCEPTED)
        return (struct grade){attempt->verdict, group->reject_score, .failed = true};
    return (struct grade){.points = attempt->has_score ? attempt->score
                                                       : attempt->share * group->accept_score};
}

/* Adds one more result to the `count` before it. */
static void add_grade(const struct package_group *group, struct grade *total, size_t count,
                      struct grade next) {
    static const int GRAVITY[VERDICT_COUNT] = {[VERDICT_WRONG] = 1,
                                               [VERDICT_TOO_SLOW] = 2,
                                               [VERDICT_OUT_OF_MEMORY] = 3,
                                               [VERDICT_CRASHED] = 3};
    bool is_settled = total->verdict == VERDICT_ACCEPTED ? group->accepted_if_any && count > 0
                                                         : group->first_error;
    if (next.verdict == VERDICT_ACCEPTED
            ? group->accepted_if_any
            : !is_settled && GRAVITY[next.verdict] > GRAVITY[total->verdict])
        total->verdict = next.verdict;
    total->failed |= next.failed;
    if (count == 0 || group->aggregation == AGGREGATE_SUM ||
        group->aggregation == AGGREGATE_AVERAGE)
        total->points += next.points;
    else
        total->points = group->aggregation == AGGREGATE_MAX ? MAX(total->points, next.points)
                                                            : MIN(total->points, next.points);
}

/* The verdict of the first group that it requires and that was not passed; or else "accepted". */
static enum verdict unmet_requirement(const struct package *package,
                                      const struct package_group *group,
                                      const struct grading *grading) {
    for (const char **name = group->required; name != NULL && *name != NULL; name++)
        for (size_t i = 1; i < group->index; i++) {
            const char *other = package_group_at(package, i)->name;
            if (path_part_is(other, strlen(other) - 1, *name) && grading->grades[i].failed)
                return grading->grades[i].verdict;
        }
    return VERDICT_ACCEPTED;
}

/* Its tests start at *next, which is moved past them. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the folders of data/ */
static struct grade grade_group(const struct package *package, const struct package_group *group,
                                const struct package_test **next, const struct grading *grading) {
    struct grade total = {.verdict = unmet_requirement(package, group, grading)};
    bool stopped = total.failed = total.verdict != VERDICT_ACCEPTED;
    size_t count = 0;
    while (*next < package->tests + package->test_count &&
           path_starts_with((*next)->name, group->name)) {
        const struct package_group *child = (*next)->group;
        while (child != group && child->parent != group)
            child = child->parent;
        if (stopped) {
            ++*next;
            continue;
        }
        struct grade grade = child == group ? grade_test((*next)++, grading)
                                            : grade_group(package, child, next, grading);
        stopped = grade.verdict != VERDICT_ACCEPTED && !group->goes_on;
        if (stopped || !group->ignores_sample || strcmp(child->name, "sample/") != 0)
            add_grade(group, &total, count++, grade);
    }
    if (group->aggregation == AGGREGATE_AVERAGE)
        total.points /= (double)MAX(count, 1);
    if (group->aggregation == AGGREGATE_ALL)
        total.points = total.failed ? 0 : group->accept_score;
    if (group->always_accepted)
        total.verdict = VERDICT_ACCEPTED;
    return grading->grades[group->index] = total;
}

void package_grade(const struct package *package, const struct grading *grading) {
    for (size_t i = 0; i < package->test_count; i++)
        grading->reached[package->tests[i].index] = false;
    for (size_t i = 0; i < package_group_count(package); i++)
        grading->grades[i] = (struct grade){0};
    const struct package_test *next = package->tests;
    grade_group(package, package_group_at(package, 0), &next, grading);
}
