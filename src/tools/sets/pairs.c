/* Each way in which a file fits a pattern gives it a key: the pattern, and the parts of its path
 * that the pattern leaves open. Sorting the keys brings each test together with its answers. */
#include "sets/pairs.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "io/path.h"
#include "sets/source.h"

struct key {
    const struct member *member;
    bool is_test;
    unsigned pattern;
    struct name_match match;
};

/* How the answers of one source are named. */
struct usage {
    size_t uses[NAMING_MOST_PATTERNS];
    bool capitals;
};

/* What is known of one test. */
struct test {
    char *assumed_name; /* X.in, for a test whose own name fits no pattern */
    bool has_answer;
};

struct pairing {
    const struct set *set;
    const struct naming *naming;
    struct buffer keys;   /* of struct key. Of those that are equal, the tests come first. */
    struct usage *usages; /* by source */
    struct test *tests;   /* by member */
    struct buffer pairs;
};

static struct test *test_of(const struct pairing *pairing, const struct member *member) {
    return &pairing->tests[member - pairing->set->members];
}

static struct usage *usage_of(const struct pairing *pairing, const struct member *member) {
    return &pairing->usages[member->source - pairing->set->sources];
}

/* ---- Keys ---- */

static int compare_parts(const char *a, size_t a_length, const char *b, size_t b_length) {
    return a_length != b_length ? (a_length < b_length ? -1 : 1) : memcmp(a, b, a_length);
}

static int compare_keys(const struct key *left, const struct key *right) {
    const struct name_match *a = &left->match;
    const struct name_match *b = &right->match;
    int order = (int)left->pattern - (int)right->pattern;
    if (order == 0)
        order = compare_parts(a->stem, a->stem_length, b->stem, b->stem_length);
    if (order == 0)
        order = compare_parts(a->number, a->number_length, b->number, b->number_length);
    return order != 0 ? order : compare_parts(a->path, a->folder_length, b->path, b->folder_length);
}

static int order_keys(const void *left, const void *right) {
    const struct key *a = left;
    const struct key *b = right;
    int order = compare_keys(a, b);
    return order != 0 ? order : (int)b->is_test - (int)a->is_test;
}

static bool add_keys(struct pairing *pairing, const struct member *member, bool is_test,
                     const char *path, spg_error *error) {
    for (unsigned i = 0; i < pairing->naming->count; i++) {
        const struct name_pattern *pattern = &pairing->naming->patterns[i];
        struct key key = {.member = member, .is_test = is_test, .pattern = i};
        if (naming_match(is_test ? pattern->test : pattern->answer, path, &key.match) &&
            !buffer_append(&pairing->keys, &key, sizeof key, error))
            return false;
    }
    return true;
}

/* A file that is named directly is a test whatever its name. X.txt is then taken like X.in. */
static bool add_test_keys(struct pairing *pairing, const struct member *test, spg_error *error) {
    const char *path = test->path;
    size_t size_before = pairing->keys.size;
    if (!add_keys(pairing, test, true, path, error))
        return false;
    if (pairing->keys.size > size_before)
        return true;
    const char *name = path_last_part(path);
    const char *packing = path + naming_unpacked_length(path);
    const char *dot = memrchr(name, '.', (size_t)(packing - name));
    char *assumed_name = test_of(pairing, test)->assumed_name =
        path_printf(error, "%.*s.in%s", (int)((dot != NULL && dot != name ? dot : packing) - path),
                    path, packing);
    return assumed_name != NULL && add_keys(pairing, test, true, assumed_name, error);
}

static bool make_keys(struct pairing *pairing, spg_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < pairing->set->member_count; i++) {
        const struct member *member = &pairing->set->members[i];
        /* A file can be listed twice, once as nearby. */
        bool repeated =
            i > 0 && member[-1].role != MEMBER_TEST && strcmp(member->path, member[-1].path) == 0;
        if (member->role == MEMBER_TEST)
            ok = add_test_keys(pairing, member, error);
        else if (member->role == MEMBER_NEARBY && member->named_like_test)
            ok = add_keys(pairing, member, true, member->path, error);
        else if (member->role != MEMBER_OTHER && !repeated)
            ok = add_keys(pairing, member, false, member->path, error);
    }
    if (ok && pairing->keys.size > 0)
        qsort(pairing->keys.data, pairing->keys.size / sizeof(struct key), sizeof(struct key),
              order_keys);
    return ok;
}

/* ---- Pairing ---- */

/* Takes over `path`. */
static bool add_pair(struct pairing *pairing, const struct member *test, char *path,
                     spg_error *error) {
    if (path == NULL)
        return false;
    size_t prefix = (size_t)(test->name - test->path);
    struct pair pair = {.test = test,
                        .listed = set_find(pairing->set, path),
                        .path = path,
                        .name = strncmp(path, test->path, prefix) == 0 ? path + prefix
                                                                       : path_last_part(path)};
    if (buffer_append(&pairing->pairs, &pair, sizeof pair, error))
        return true;
    free(path);
    return false;
}

static bool packed_alike(const struct key *a, const struct key *b) {
    return strcasecmp(a->match.packing, b->match.packing) == 0;
}

/* Gives an answer to its tests, which are the keys from `first` on. 1.ans is also the answer to
 * 1.in.zst, unless there is a 1.in. */
static bool pair_answer(struct pairing *pairing, const struct key *first, const struct key *answer,
                        spg_error *error) {
    bool exact = false;
    for (const struct key *test = first; test->is_test; test++)
        exact |= packed_alike(test, answer);
    for (const struct key *test = first; test->is_test; test++) {
        struct usage *usage = usage_of(pairing, test->member);
        usage->uses[test->pattern]++;
        usage->capitals |= answer->match.capitals;
        struct test *known = test_of(pairing, test->member);
        if (test->member->role != MEMBER_TEST || (exact && !packed_alike(test, answer)) ||
            (known->has_answer && pairing->naming->patterns[test->pattern].ambiguous))
            continue;
        known->has_answer = true;
        if (!add_pair(pairing, test->member, path_printf(error, "%s", answer->member->path), error))
            return false;
    }
    return true;
}

static bool pair_listed_answers(struct pairing *pairing, bool ambiguous, spg_error *error) {
    const struct key *keys = (const struct key *)pairing->keys.data;
    for (size_t i = 0, first = 0; i < pairing->keys.size / sizeof *keys; i++) {
        if (compare_keys(&keys[first], &keys[i]) != 0)
            first = i;
        if (!keys[i].is_test && pairing->naming->patterns[keys[i].pattern].ambiguous == ambiguous &&
            !pair_answer(pairing, &keys[first], &keys[i], error))
            return false;
    }
    return true;
}

/* The first pattern that fits the test decides the answer's folder. If the answer lies beside the
 * test and may have several endings, it gets the one that most answers of its source have. */
static char *name_new_answer(const struct pairing *pairing, const struct member *test,
                             spg_error *error) {
    const struct naming *naming = pairing->naming;
    const struct name_pattern *patterns = naming->patterns;
    const struct usage *usage = usage_of(pairing, test);
    const char *assumed_name = test_of(pairing, test)->assumed_name;
    struct name_match match;
    size_t best = 0;
    while (best < naming->count &&
           !naming_match(patterns[best].test, assumed_name != NULL ? assumed_name : test->path,
                         &match))
        best++;
    if (best == naming->count) {
        error_set(error, SPG_BAD_REQUEST, "%s does not fit --inputs, so its answer has no name",
                  test->path);
        return NULL;
    }
    const char *fitting = patterns[best].test;
    for (size_t i = best; strchr(fitting, '/') == NULL && i < naming->count; i++)
        if (strcmp(patterns[i].test, fitting) == 0 && usage->uses[i] > usage->uses[best])
            best = i;
    bool as_typed = patterns != NAMING_OF_JUDGES.patterns;
    /* X.IN gets X.ANS only in a set that has such answers, and 01 has no letters to go by. */
    match.capitals &= !as_typed && strcmp(fitting, "{d}") != 0 &&
                      (usage->capitals || !path_ends_with(fitting, ".in"));
    match.folder_capitals &= naming->inputs == NULL;
    return naming_fill(patterns[best].answer, &match, error);
}

static int compare_pairs(const void *left, const void *right) {
    const struct pair *a = left;
    const struct pair *b = right;
    return a->test != b->test ? (a->test < b->test ? -1 : 1) : strcmp(a->path, b->path);
}

struct name_use {
    const char *name;
    const struct member *test;
};

static int compare_name_uses(const void *left, const void *right) {
    const struct name_use *a = left;
    const struct name_use *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (a->test > b->test) - (a->test < b->test);
}

bool pairs_check_distinct(const struct pairs *pairs, bool in_output, spg_error *error) {
    struct name_use *uses = allocate_zeroed(pairs->count + 1, sizeof *uses, error);
    if (uses == NULL)
        return false;
    size_t count = 0;
    for (const struct pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        uses[count] = (struct name_use){in_output ? pair->output_name : pair->path, pair->test};
        count += uses[count].name != NULL;
    }
    qsort(uses, count, sizeof *uses, compare_name_uses);
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (strcmp(uses[i - 1].name, uses[i].name) == 0)
            ok = error_set(error, SPG_BAD_INPUT, "%s and %s would share the name %s",
                           uses[i - 1].test->path, uses[i].test->path, uses[i].name);
    free(uses);
    return ok;
}

bool pairs_protect(const struct pairs *pairs, struct overwrite_check *files, spg_error *error) {
    for (const struct pair *pair = pairs->items; pair < pairs->items + pairs->count; pair++)
        if (!source_is_archive(pair->test->source) &&
            !(overwrite_allowed(files, FILE_ANSWER, pair->path, error) &&
              overwrite_add(files, FILE_ANSWER, pair->path, error)))
            return false;
    return true;
}

/* An answer can fit its test by several patterns. */
static void sort_pairs(struct pairs *pairs) {
    qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        if (kept > 0 && compare_pairs(&pairs->items[kept - 1], &pairs->items[i]) == 0)
            free(pairs->items[i].path);
        else
            pairs->items[kept++] = pairs->items[i];
    }
    pairs->count = kept;
}

static bool pair_all(struct pairing *pairing, bool with_new_names, spg_error *error) {
    bool ok = make_keys(pairing, error) && pair_listed_answers(pairing, false, error) &&
              pair_listed_answers(pairing, true, error);
    for (size_t i = 0; i < pairing->set->member_count; i++) {
        const struct member *test = &pairing->set->members[i];
        if (ok && with_new_names && test->role == MEMBER_TEST && !pairing->tests[i].has_answer)
            ok = add_pair(pairing, test, name_new_answer(pairing, test, error), error);
        free(pairing->tests[i].assumed_name);
    }
    return ok;
}

static bool find_pairs(struct pairs *pairs, const struct set *set, bool with_new_names,
                       spg_error *error) {
    struct pairing pairing = {.set = set,
                              .naming = set->options.naming,
                              .usages = calloc(set->source_count, sizeof *pairing.usages),
                              .tests = calloc(set->member_count, sizeof *pairing.tests)};
    *pairs = (struct pairs){.is_answer = calloc(set->member_count, sizeof *pairs->is_answer)};
    bool ok = pairing.usages != NULL && pairing.tests != NULL && pairs->is_answer != NULL;
    if (!ok)
        error_no_memory(error);
    ok = ok && pair_all(&pairing, with_new_names, error);
    buffer_free(&pairing.keys);
    free(pairing.usages);
    free(pairing.tests);
    pairs->items = (struct pair *)pairing.pairs.data;
    pairs->count = pairing.pairs.size / sizeof(struct pair);
    for (size_t i = 0; ok && i < pairs->count; i++)
        if (pairs->items[i].listed != NULL)
            pairs->is_answer[pairs->items[i].listed - set->members] = true;
    if (ok && pairs->count > 0)
        sort_pairs(pairs);
    return ok;
}

bool pairs_make(struct pairs *pairs, const struct set *set, spg_error *error) {
    assert(set->options.with_answers);
    return find_pairs(pairs, set, true, error) && pairs_check_distinct(pairs, false, error);
}

bool pairs_find_listed(struct pairs *pairs, const struct set *set, spg_error *error) {
    return find_pairs(pairs, set, false, error);
}

void pairs_free(struct pairs *pairs) {
    for (size_t i = 0; i < pairs->count; i++)
        free(pairs->items[i].path);
    free(pairs->items);
    free(pairs->is_answer);
    *pairs = (struct pairs){0};
}

static int compare_with_test(const void *test, const void *pair) {
    const void *other = ((const struct pair *)pair)->test;
    return test < other ? -1 : test > other;
}

struct pairs pairs_of(const struct pairs *pairs, const struct member *test) {
    struct pair *first =
        bsearch(test, pairs->items, pairs->count, sizeof *pairs->items, compare_with_test);
    assert(first != NULL);
    struct pair *end = first;
    while (first > pairs->items && first[-1].test == test)
        first--;
    while (end < pairs->items + pairs->count && end->test == test)
        end++;
    return (struct pairs){.items = first, .count = (size_t)(end - first)};
}

/* An answer on disk is opened even if it was not listed, so that no file is taken for absent. */
bool pair_open_answer(const struct pair *pair, const struct set *set, struct stream **answer,
                      spg_error *damage, spg_error *error) {
    if (source_is_archive(pair->test->source))
        return set_open_answer(set, pair->listed, answer, damage, error);
    return path_open_existing(pair->path, answer, error);
}

/* Whether the two paths are a test and its answer by some pattern. */
static bool names_pair_up(const struct naming *naming, const char *test, const char *answer) {
    for (size_t i = 0; i < naming->count; i++) {
        struct key a = {0};
        struct key b = {0};
        if (naming_match(naming->patterns[i].test, test, &a.match) &&
            naming_match(naming->patterns[i].answer, answer, &b.match) && compare_keys(&a, &b) == 0)
            return true;
    }
    return false;
}

bool pair_links_to_answer(const struct pair *pair, const struct set *set, char target[PATH_MAX]) {
    struct stat status;
    char test[PATH_MAX];
    char root[PATH_MAX];
    if (lstat(pair->path, &status) != 0 || !S_ISLNK(status.st_mode) ||
        pair->test->source->kind != SOURCE_FOLDER || !path_resolve(pair->path, target) ||
        !path_resolve(pair->test->path, test) || realpath(pair->test->source->path, root) == NULL)
        return false;
    size_t length = strlen(root);
    return strncmp(target, root, length) == 0 && target[length] == '/' &&
           names_pair_up(set->options.naming, test, target);
}
