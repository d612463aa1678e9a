/* The tests that the user supplies. Unless its own folder names a subtask, each stands outside the
 * subtasks' folders, and counts in each subtask for which it is valid. */
#include <stdlib.h>
#include <string.h>

#include "io/path.h"
#include "sets/answer_set.h"
#include "suite/draft.h"

enum { GENERATOR_SEEDS = 3 };

static bool add_own(struct draft *draft, const struct test *test, bool is_sample,
                    struct phrase about, spg_error *error) {
    unsigned only = draft->suite->limits.subtask;
    if (only != 0 && (test->subtasks & subtask_bit(only)) == 0)
        return true;
    unsigned folder = 0;
    if (!is_sample && !subtask_of_folder(&draft->problem, test->name, &folder, error))
        return false;
    const struct draft_test own = {.subtask = folder,
                                   .subtasks = test->subtasks,
                                   .is_sample = is_sample,
                                   .is_own = true,
                                   .rank = RANK_NEEDED,
                                   .about = about,
                                   .cases = test->cases};
    struct buffer input = {0};
    struct buffer answer = {0};
    bool ok = copy_spool(&test->input, &input, error) &&
              copy_spool(&test->answer, &answer, error) &&
              draft_add(draft, own, &input, &answer, error);
    buffer_free(&input);
    buffer_free(&answer);
    return ok;
}

/* ---- Files ---- */

struct files {
    struct draft *draft;
    bool are_samples;
};

static bool take_file(void *context, struct worker *worker, const struct member *member,
                      const struct test *test, spg_error *error) {
    (void)worker, (void)member;
    const struct files *files = context;
    const char *folder = files->draft->problem.manifest.folder;
    size_t hidden = strncmp(test->name, folder, strlen(folder)) == 0 ? strlen(folder) : 0;
    return add_own(
        files->draft, test, files->are_samples,
        phrase("your %s %s", files->are_samples ? "sample" : "test", test->name + hidden), error);
}

/* The user means every file there for the suite, so one that is passed over is named. */
static bool note_finding(void *context, const struct finding *finding, spg_error *error) {
    const struct files *files = context;
    if (finding->status != SPG_OK)
        return error_set(error, finding->status, "%s", finding->message);
    return finding->test != NULL || path_last_part(finding->answer)[0] == '.' ||
           add_line(&files->draft->report->warnings,
                    phrase("sprague: left out %s", finding->message), error);
}

static bool add_files(struct draft *draft, struct file_list list, bool are_samples,
                      spg_error *error) {
    struct files files = {draft, are_samples};
    struct word_list paths = {0};
    bool ok = true;
    for (unsigned i = 0; ok && i < list.count; i++)
        ok = word_list_add(&paths, error, "%s", list.files[i].path);
    const struct answer_request request = {.jury = draft->suite->jury,
                                           .paths = paths.items,
                                           .path_count = paths.count,
                                           .writing.files = draft->suite->files,
                                           .take = take_file,
                                           .take_context = &files,
                                           .takes_unanswered = true,
                                           .report = note_finding,
                                           .context = &files};
    ok = ok && (list.count == 0 || answer_set(draft->worker, &request, &(bool){false}, error));
    word_list_free(&paths);
    return ok;
}

/* ---- Generators ---- */

static bool add_generated(struct draft *draft, size_t line, uint64_t seed, spg_error *error) {
    struct buffer command = {0};
    struct spool text = {0};
    bool ok = generators_command(&draft->generators, line, seed, &command, error) &&
              generators_run(&draft->generators, line, seed, &text, error);
    const struct phrase name = phrase("the output of '%s'", ok ? command.data : "");
    struct test test = {.name = name.text};
    ok = ok &&
         jury_read(draft->suite->jury, draft->worker, &test, spool_read_all(&text, error),
                   READ_KEEP | READ_VALIDATE | READ_SUBTASKS, error) &&
         add_own(draft, &test, false, name, error);
    test_free(&test);
    spool_free(&text);
    buffer_free(&command);
    return ok;
}

bool draft_add_own_tests(struct draft *draft, spg_error *error) {
    const struct manifest *manifest = &draft->problem.manifest;
    if (!add_files(draft, manifest->samples, true, error) ||
        !add_files(draft, manifest->tests, false, error))
        return false;
    for (size_t line = 0; line < manifest->generators.count; line++) {
        unsigned seeds = manifest->generators.files[line].takes_seed ? GENERATOR_SEEDS : 1;
        for (unsigned seed = 1; seed <= seeds; seed++)
            if (!add_generated(draft, line, seed, error))
                return false;
    }
    return true;
}
