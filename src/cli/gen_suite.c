#include "cli/gen_suite.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/common.h"
#include "cli/explore_check.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/target.h"
#include "io/path.h"
#include "sets/set.h"

struct suite_output {
    const struct jury *jury;
    struct set_writer *writer; /* one of these two */
    struct upload *upload;
    bool quiet;
    unsigned tests;
    struct progress progress;
};

static struct stream *open_text(const struct buffer *text, spg_error *error) {
    return text != NULL ? stream_from_memory(text->data, text->size, error)
                        : stream_from_memory("", 0, error);
}

static bool add_to_upload(struct suite_output *output, const struct suite_test *test,
                          const char *name, spg_error *error) {
    const struct upload_test about = {.name = name,
                                      .order = output->tests,
                                      .is_sample = test->is_sample,
                                      .may_be_shown = !test->is_needed,
                                      .subtasks = test->subtasks,
                                      .answered_by = output->jury->answers != NULL
                                                         ? ANSWERED_BY_GAME
                                                     : test->answers != NULL ? ANSWERED_BY_MODEL
                                                                             : ANSWERED_BY_NOBODY};
    struct stream *input = open_text(test->input, error);
    return upload_add(output->upload, about, input,
                      input != NULL ? open_text(test->answers, error) : NULL, error);
}

static bool add_file(struct suite_output *output, const char *name, const struct buffer *content,
                     spg_error *error) {
    return content == NULL ||
           set_writer_add_bytes(output->writer, name, content->data, content->size, error);
}

static bool add_test(void *context, const struct suite_test *test, spg_error *error) {
    struct suite_output *output = context;
    const struct phrase folder = test->is_sample     ? phrase("samples/")
                                 : test->subtask > 0 ? phrase("subtask%u/", test->subtask)
                                                     : phrase("%s", "");
    const struct phrase stem = phrase("%s%02u", folder.text, test->number);
    const struct phrase name = output->upload != NULL ? stem : phrase("%s.in", stem.text);
    output->tests++;
    progress_clear(&output->progress);
    if (!output->quiet)
        report_line(stderr, "%s  %10s  %3" PRIu64 " case%-1s  %s", name.text,
                    report_size((double)test->input->size).text, test->cases, plural(test->cases),
                    test->about);
    if (output->upload != NULL)
        return add_to_upload(output, test, name.text, error);
    return add_file(output, name.text, test->input, error) &&
           add_file(output, phrase("%s.ans", stem.text).text, test->answers, error);
}

/* The next run would take this one's tests for the user's own. */
static bool check_outside(const char *path, struct file_list own, spg_error *error) {
    char output[PATH_MAX];
    char folder[PATH_MAX];
    if (set_writer_makes_archive(path) || !path_resolve(path, output))
        return true;
    for (unsigned i = 0; i < own.count; i++)
        if (path_resolve(own.files[i].path, folder) && path_starts_with(output, folder) &&
            strcspn(output + strlen(folder), "/") == 0)
            return error_set(error, SPG_BAD_REQUEST,
                             "%s would lie among your own tests in %s; choose another folder", path,
                             own.files[i].name);
    return true;
}

/* Whether an old file would be lost shows only once the suite is made. With programs to run, that
 * is too long to wait for a refusal. */
static bool check_has_no_tests(const char *path, spg_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || (!S_ISDIR(status.st_mode) && status.st_size == 0))
        return true;
    const char *found = S_ISDIR(status.st_mode) ? NULL : path;
    struct set old = {0};
    bool ok = found != NULL ||
              set_open_one(&old, path, &(struct set_options){.tests_optional = true}, error);
    for (size_t i = 0; ok && found == NULL && i < old.member_count; i++)
        found = old.members[i].role != MEMBER_OTHER ? old.members[i].path : NULL;
    if (found != NULL)
        ok = error_set(error, SPG_BAD_REQUEST,
                       "%s is there already; give --force to replace it, or choose another output",
                       found);
    set_close(&old);
    return ok;
}

static bool open_output(struct suite_output *output, struct worker *worker, const char *path,
                        bool force, const struct args *args, spg_error *error) {
    const struct jury *jury = output->jury;
    if (!check_outside(path, jury->problem->manifest.samples, error) ||
        !check_outside(path, jury->problem->manifest.tests, error) ||
        (!force && jury->program_count > 0 && !check_has_no_tests(path, error)))
        return false;
    if (!args_has(args, &OPTION_FOR)) {
        struct set_writer_options options = target_writing(force);
        options.check_folder = force ? set_writer_check_no_other_tests : NULL;
        output->writer = set_writer_create(path, &options, error);
        return output->writer != NULL;
    }
    if (!jury_has_answers(jury) && jury->interactor == NULL)
        return error_set(error, SPG_BAD_REQUEST,
                         "an upload needs answers, and %s has no game; give your solution as "
                         "--reference",
                         jury->problem->name);
    const struct upload_request request = {.jury = jury,
                                           .output = path,
                                           .writing = target_writing(force),
                                           .solutions_were_judged = true};
    output->upload = target_open_upload(args, worker, request, error);
    return output->upload != NULL;
}

static void show_progress(void *progress, const char *text) {
    progress_show(progress, "%s", text);
}

static void show_report(const struct suite_report *report, const struct format *format,
                        bool quiet) {
    if (!quiet)
        report_lines(stderr, &report->notes, SIZE_MAX);
    report_lines(stderr, &report->warnings, SIZE_MAX);
    if (report->failed_name != NULL) {
        failure_show(stderr, &report->failure, format);
        report_line(stderr, "%s", "");
    }
    if (report->left_out > 0)
        report_line(stderr,
                    "sprague: left out %zu of the suite's tests, to fit what that judge takes",
                    report->left_out);
}

bool gen_suite_write(struct worker *worker, struct suite suite, const char *path, bool force,
                     const struct args *args, spg_error *error) {
    struct suite_output output = {.jury = suite.jury,
                                  .quiet = args_has(args, &OPTION_QUIET),
                                  .progress = progress_start(args)};
    struct suite_report report = {0};
    suite.show_progress = output.progress.enabled ? show_progress : NULL;
    suite.progress_context = &output.progress;
    suite.take = add_test;
    suite.context = &output;
    bool ok = open_output(&output, worker, path, force, args, error) &&
              explore_check_jury(suite.jury, worker, output.quiet, error);
    if (output.upload != NULL)
        suite.budget = (struct suite_budget){upload_most_tests(output.upload),
                                             upload_most_bytes(output.upload)};
    ok = ok && suite_make(worker, &suite, &report, error) &&
         (output.upload != NULL ? upload_finish(output.upload, error)
                                : set_writer_commit(output.writer, error));
    progress_clear(&output.progress);
    show_report(&report, &suite.jury->problem->format, output.quiet);
    if (ok && !output.quiet)
        report_line(stderr,
                    jury_has_answers(suite.jury) || suite.jury->interactor != NULL
                        ? "wrote %u tests and their answers to %s"
                        : "wrote %u tests to %s, with no answers; for those, give your solution as "
                          "--reference",
                    output.tests, path);
    if (ok && !output.quiet && output.upload != NULL)
        upload_report(output.upload, stderr);
    suite_report_free(&report);
    set_writer_close(output.writer);
    upload_close(output.upload);
    return ok;
}
