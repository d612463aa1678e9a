/* Finds tests and answers that are the same. Each is known by a hash of 64 bits. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "gen/random.h"
#include "io/decode.h"
#include "sets/pairs.h"
#include "stats/stats.h"

/* ---- Tests ---- */

/* Equal tests stay in the set's order. */
static int compare_fingerprints(const void *left, const void *right) {
    const struct counted_test *a = left;
    const struct counted_test *b = right;
    if (a->fingerprint != b->fingerprint)
        return a->fingerprint < b->fingerprint ? -1 : 1;
    return (a->member > b->member) - (a->member < b->member);
}

bool stats_find_identical_tests(struct stats *stats, spg_error *error) {
    struct counted_test *tests = (void *)stats->tests.data;
    const size_t count = stats->tests.size / sizeof *tests;
    if (count < 2)
        return true;
    stats->checked |= CHECKED_IDENTICAL;
    qsort(tests, count, sizeof *tests, compare_fingerprints);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const bool as_before = i > 0 && tests[i - 1].fingerprint == tests[i].fingerprint;
        const bool as_next = i + 1 < count && tests[i + 1].fingerprint == tests[i].fingerprint;
        if (as_before || as_next)
            ok = word_list_add(&stats->identical, error, "%s", tests[i].member->path) &&
                 (as_next || word_list_add(&stats->identical, error, "%s", ""));
    }
    return ok;
}

/* ---- Answer files. White space within a line, and empty lines, do not count. ---- */

struct answer_file {
    const char *path;
    subtask_set subtasks;
    uint64_t hash;       /* of all its lines */
    uint64_t first_line; /* its hash */
    uint64_t lines;
    bool has_other_lines;

    uint64_t line; /* the hash of the line being read; 0 until it has a word */
    bool after_blank;
};

static void end_line(struct answer_file *file) {
    if (file->line == 0)
        return;
    file->first_line = file->lines++ == 0 ? file->line : file->first_line;
    file->has_other_lines |= file->line != file->first_line;
    file->hash = random_mix(file->hash + file->line);
    file->line = 0;
}

static bool hash_text(void *context, const char *text, size_t size, spg_error *error) {
    (void)error;
    struct answer_file *file = context;
    for (const char *at = text; at < text + size; at++) {
        const bool is_blank = isspace((unsigned char)*at);
        const unsigned starts_word = file->after_blank && file->line != 0;
        if (*at == '\n')
            end_line(file);
        else if (!is_blank)
            file->line = random_mix(file->line ^ ((unsigned char)*at + 256U * (starts_word + 1)));
        file->after_blank = is_blank;
    }
    return true;
}

/* An answer that cannot be read is not counted. `answer --check` is the one to report it. */
static bool read_answer(const struct set *set, const struct pair *pair, struct answer_file *file) {
    spg_error ignored;
    struct stream *answer = NULL;
    if (!pair_open_answer(pair, set, &answer, NULL, &ignored) || answer == NULL)
        return false;
    file->path = pair->listed->path;
    const bool is_read = stream_copy(decode_text(answer, 1, &ignored), NULL,
                                     (struct sink){hash_text, file}, &ignored);
    end_line(file);
    return is_read;
}

static bool is_in(const struct answer_file *file, unsigned subtask) {
    return subtask == 0 || (file->subtasks & subtask_bit(subtask)) != 0;
}

/* Boyer and Moore's vote: a text that more than half have outlasts all the others together. */
static uint64_t likeliest_hash(const struct answer_file *files, size_t count, unsigned subtask) {
    uint64_t leader = 0;
    for (size_t i = 0, lead = 0; i < count; i++) {
        if (!is_in(&files[i], subtask))
            continue;
        leader = lead == 0 ? files[i].hash : leader;
        lead = files[i].hash == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

static bool judge_answers(struct stats *stats, const struct answer_file *files, size_t count,
                          unsigned subtask, spg_error *error) {
    enum { FEWEST_FOR_A_SHARE = 8, OTHER_SHARE = 4 };
    const uint64_t likeliest = likeliest_hash(files, count, subtask);
    const struct answer_file *example = NULL;
    size_t total = 0;
    size_t alike = 0;
    for (const struct answer_file *file = files; file < files + count; file++) {
        total += is_in(file, subtask);
        if (is_in(file, subtask) && file->hash == likeliest && alike++ == 0)
            example = file;
    }
    if (example == NULL)
        return true;
    if (total >= 2 && alike == total)
        return stats_add_weakness(stats, subtask, error, "all %zu answer files are the same as %s",
                                  total, example->path);
    uint64_t lines = 0;
    bool has_other_lines = false;
    for (const struct answer_file *file = files; file < files + count; file++) {
        lines += is_in(file, subtask) ? file->lines : 0;
        has_other_lines |= is_in(file, subtask) &&
                           (file->has_other_lines || file->first_line != example->first_line);
    }
    if (lines >= 2 && !has_other_lines)
        return stats_add_weakness(stats, subtask, error,
                                  "every line of the answers is the same as the first of %s",
                                  example->path);
    return total < FEWEST_FOR_A_SHARE || (total - alike) * OTHER_SHARE >= total ||
           stats_add_weakness(stats, subtask, error, "%zu of %zu answer files are the same as %s",
                              alike, total, example->path);
}

/* Appends a struct answer_file for each counted test that has one. */
static bool read_answers(const struct stats *stats, const struct set *set, struct buffer *files,
                         spg_error *error) {
    const struct counted_test *tests = (const void *)stats->tests.data;
    struct pairs pairs;
    bool ok = pairs_find_listed(&pairs, set, error);
    const struct pair *pair = pairs.items; /* both lists are in the order of the set */
    for (size_t i = 0; ok && i < stats->tests.size / sizeof *tests; i++) {
        while (pair < pairs.items + pairs.count && pair->test < tests[i].member)
            pair++;
        struct answer_file file = {.subtasks = tests[i].subtasks};
        if (pair < pairs.items + pairs.count && pair->test == tests[i].member &&
            pair->listed != NULL && read_answer(set, pair, &file))
            ok = buffer_append(files, &file, sizeof file, error);
    }
    pairs_free(&pairs);
    return ok;
}

bool stats_find_alike_answers(struct stats *stats, const struct set *set, spg_error *error) {
    struct buffer files = {0};
    bool ok = read_answers(stats, set, &files, error);
    const size_t count = files.size / sizeof(struct answer_file);
    stats->checked |= count > 0 ? CHECKED_ANSWER_FILES : 0;
    for (unsigned i = 0; ok && count > 0 && i <= stats->measures.problem->subtask_count; i++)
        ok = judge_answers(stats, (const void *)files.data, count, i, error);
    buffer_free(&files);
    return ok;
}
