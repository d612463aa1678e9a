/* sprague answer: an answer file for every test in files, folders and archives. */
#include <ctype.h>
#include <stdlib.h>

#include "cli/answer_report.h"
#include "cli/explore_check.h"
#include "cli/report.h"
#include "cli/set_options.h"
#include "cli/solver_options.h"

static const struct cli_option OPTION_PLACE = {.name = "output",
                                               .letter = 'o',
                                               .value = "PATH",
                                               .help = "write to a folder, .zip, .tar.zst or .tgz"};
static const struct cli_option OPTION_WITH_INPUTS = {
    .name = "with-inputs", .help = "copy the rest of the set to the output too"};
static const struct cli_option OPTION_CHECK = {
    .name = "check", .help = "only report wrong, missing and stray answers"};
static const struct cli_option OPTION_FORCE = {.name = "force",
                                               .help = "replace answers and files that differ"};
static const struct cli_option OPTION_SHARD = {
    .name = "shard", .value = "I/N", .help = "take only share I of N of the tests, I from 1"};

struct answer_job {
    struct problem problem;
    struct worker *worker;
    struct jury jury;
    struct upload *upload;
    struct answer_report report;
    struct report_files files;
};

/* ---- Options ---- */

static bool read_shard(const struct args *args, struct answer_request *request, spg_error *error) {
    const char *text = args_text(args, &OPTION_SHARD);
    if (text == NULL)
        text = "1/1";
    char *end = NULL;
    uint64_t index = strtoull(text, &end, 10);
    uint64_t count =
        *end == '/' && isdigit((unsigned char)end[1]) ? strtoull(end + 1, &end, 10) : 0;
    if (*end != '\0' || index < 1 || index > count || count > UINT32_MAX)
        return error_set(error, SPG_BAD_REQUEST,
                         "--shard takes I/N with I from 1 to N, such as 2/8, not '%s'", text);
    request->shard = index - 1;
    request->shard_count = count;
    return true;
}

static bool check_request(const struct answer_request *request, spg_error *error) {
    if (request->check && (request->output != NULL || request->writing.force))
        return error_set(error, SPG_BAD_REQUEST, "--check writes nothing, so it takes no %s",
                         request->writing.force ? "--force" : "-o");
    if (request->output == NULL && request->with_inputs)
        return error_set(error, SPG_BAD_REQUEST, "--with-inputs needs -o");
    for (size_t i = 0; i < request->path_count; i++) {
        if (path_is_dash(request->paths[i]))
            return error_set(error, SPG_BAD_REQUEST,
                             "standard input has no answer file; use 'sprague solve'");
        bool archive = false;
        if (request->output == NULL && !request->check)
            (void)set_detect_archive(request->paths[i], &archive, error); /* set_open will say */
        if (archive)
            return error_set(error, SPG_BAD_REQUEST,
                             "%s is an archive: give -o FOLDER or -o FILE.zip, or --check",
                             request->paths[i]);
    }
    return true;
}

static bool read_request(const struct args *args, struct answer_job *job,
                         struct answer_request *request, spg_error *error) {
    const struct operands paths = common_set_paths(args);
    *request = (struct answer_request){.jury = &job->jury,
                                       .paths = paths.items,
                                       .path_count = paths.count,
                                       .set = set_options_given(),
                                       .check = args_has(args, &OPTION_CHECK),
                                       .with_inputs = args_has(args, &OPTION_WITH_INPUTS),
                                       .output = args_text(args, &OPTION_PLACE),
                                       .writing = target_writing(args_has(args, &OPTION_FORCE)),
                                       .report = answer_report_add,
                                       .context = &job->report,
                                       .progress = progress_bar_callback(&job->report.progress)};
    if (paths.count == 0)
        return error_set(error, SPG_BAD_REQUEST, "answer takes GAME PATH...");
    if (!read_shard(args, request, error))
        return false;
    if (args_has(args, &OPTION_FOR) && (request->check || request->shard_count > 1))
        return error_set(error, SPG_BAD_REQUEST, "--for writes a whole upload, so it takes no %s",
                         request->check ? "--check" : "--shard");
    return check_request(request, error);
}

/* An upload of a problem without answers of its own takes those of the set. */
static bool open_jury(const struct args *args, struct answer_job *job, spg_error *error) {
    bool is_upload = args_has(args, &OPTION_FOR);
    unsigned duties = JURY_ANSWERS | JURY_CHECKS_MODEL | JURY_JUDGES | JURY_SOLVER_ANSWERS;
    duties |= is_upload                             ? JURY_ALL_DUTIES
              : args_has(args, &OPTION_WITH_INPUTS) ? JURY_VALIDATES
                                                    : 0;
    struct jury *jury = &job->jury;
    return solver_options_jury(args, job->worker, &job->problem, duties, 0, jury, error) &&
           solver_options_answering(args, true, jury, error) &&
           (is_upload || jury->interactor != NULL || jury_check_has_answers(jury, error));
}

/* ---- The work ---- */

static bool write_upload(const struct args *args, struct answer_job *job,
                         const struct answer_request *request, spg_error *error) {
    const struct upload_request wanted = {
        .jury = &job->jury, .output = request->output, .writing = request->writing};
    bool *withheld = &job->report.withheld;
    job->upload = target_open_upload(args, job->worker, wanted, error);
    return job->upload != NULL && upload_add_set(job->upload, *request, withheld, error) &&
           (*withheld || upload_finish(job->upload, error));
}

static bool answer_and_report(const struct args *args, struct answer_job *job,
                              const struct answer_request *request, spg_error *error) {
    struct answer_report *report = &job->report;
    const bool is_quiet = args_has(args, &OPTION_QUIET);
    bool ok =
        explore_check_jury(&job->jury, job->worker, is_quiet, error) &&
        report_files_open(&job->files, args, NULL, error) &&
        (args_has(args, &OPTION_FOR) ? write_upload(args, job, request, error)
                                     : answer_set(job->worker, request, &report->withheld, error));
    progress_clear(&report->progress);
    if (ok && !is_quiet)
        answer_report_summarize(report);
    if (report->withheld)
        report_line(stderr, "sprague: nothing was written to %s, because of the above",
                    request->output);
    else if (ok && job->upload != NULL && !is_quiet)
        upload_report(job->upload, stderr);
    return ok && report_files_write(&job->files, &ANSWER_REPORT, report, error);
}

static int run_answer(const struct args *args) {
    struct answer_job job = {0};
    struct answer_request request;
    spg_error error;
    bool ok = common_problem(args, &job.problem, &error) &&
              read_request(args, &job, &request, &error) &&
              answer_report_start(&job.report, args, job.problem.name, request.check, &error) &&
              (job.worker = common_engine(args, &error)) != NULL && open_jury(args, &job, &error) &&
              answer_and_report(args, &job, &request, &error);
    report_files_close(&job.files);
    upload_close(job.upload);
    jury_close(&job.jury);
    engine_close(job.worker);
    answer_report_free(&job.report);
    return ok ? (int)job.report.status : report_error(&error);
}

const struct command ANSWER_COMMAND = {
    .name = "answer",
    .operands = "GAME PATH...",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "write or check the answer files of a set of tests, or pack an upload",
    .description =
        "Finds the tests in each PATH (a file, a folder, or a zip, 7z or tar archive) and\n"
        "names their answers as the judges do: X.in has X.ans or X.out, X.in3 has X.ou3,\n"
        "in/X.in has out/X.out, input3.txt has output3.txt, tests/01 has tests/01.a,\n"
        "and so on. --inputs and --answers give any other names.\n"
        "\n"
        "Answers go beside their tests, or under -o. One that is already right is left\n"
        "untouched. One that differs is reported and kept, unless --force is given. A bad\n"
        "test gets no answer and does not stop the others.\n"
        "\n"
        "--for writes an upload: the tests, and all else of the problem that this judge\n"
        "has a place for. Each test must be valid, and each solution do as listed.\n"
        "Without a game or a model, it packs the answer files that the tests have.\n",
    .examples = "# write the answers beside the tests\n"
                "sprague answer parity tests/\n"
                "# make a zip that is ready to upload\n"
                "sprague answer luogu-p8347 tests.tar.zst --for luogu -o upload.zip\n"
                "# check the answers in an archive\n"
                "sprague answer polygon tests.zip --check --json report.json\n",
    .options = OPTIONS(&OPTION_PLACE, &OPTION_FOR, &OPTION_WITH_INPUTS, &OPTION_CHECK,
                       &OPTION_CHECKER, &OPTION_FORCE, &OPTION_SUFFIX, &OPTION_SHARD, &OPTION_JSON,
                       SET_OPTIONS, ANSWERING_OPTIONS, &OPTION_REFERENCE, COMMON_OPTIONS),
    .repeatable = SET_REPEATABLE,
    .run = run_answer,
};
