/* Calling a checker or an interactor, as testlib or Kattis does, and reading its verdict. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/infile.h"
#include "io/path.h"
#include "jury/verdict.h"
#include "programs/temporary_folder.h"

void attempt_reject(struct attempt *attempt, enum verdict verdict, const char *format, ...) {
    attempt->verdict = verdict;
    attempt->share = 0;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(attempt->reason, sizeof attempt->reason, format, values);
    va_end(values);
}

/* ---- One call ---- */

enum { INPUT, OUTPUT, ANSWER, FILE_COUNT };

struct call {
    struct process process;
    struct word_list arguments;
    struct shared_file files[FILE_COUNT];
    struct buffer said; /* the start of its message */
    char *feedback;     /* the folder of a Kattis validator, or NULL for testlib's way */
};

static bool add_file(struct call *call, unsigned file, const struct spool *text, spg_error *error) {
    return process_share(&call->files[file], text, error) &&
           word_list_add(&call->arguments, error, "%s", call->files[file].path);
}

/* testlib takes INPUT OUTPUT ANSWER, and Kattis INPUT ANSWER FEEDBACK_DIR [FLAG...]. Call call_end
 * whatever the outcome. */
static bool call_start(struct call *call, const struct jury *jury, struct program *program,
                       const struct test *test, const struct spool *output, spg_error *error) {
    bool is_kattis = program == jury->kattis_program;
    *call = (struct call){.process = {.program = program,
                                      .limits = hang_limits(CHECKER_SECONDS),
                                      .errors = &call->said,
                                      .forked = jury->forked,
                                      .owns_its_files = is_kattis || program == jury->interactor,
                                      .still_wanted = jury->still_wanted,
                                      .context = jury->context}};
    bool ok = add_file(call, INPUT, &test->input, error) &&
              (is_kattis || add_file(call, OUTPUT, output, error)) &&
              add_file(call, ANSWER, &test->answer, error);
    if (ok && is_kattis)
        ok = (call->feedback = temporary_folder_create(error)) != NULL &&
             word_list_add(&call->arguments, error, "%s/", call->feedback) &&
             word_list_add_all(&call->arguments, rules_of(jury, test)->checker_arguments, error);
    call->process.arguments = word_list_words(&call->arguments);
    return ok;
}

static void call_end(struct call *call) {
    for (unsigned file = 0; file < FILE_COUNT; file++)
        spool_free(&call->files[file].copy);
    word_list_free(&call->arguments);
    buffer_free(&call->said);
    temporary_folder_remove(call->feedback);
}

static void refuse(const struct call *call, const char *said, struct attempt *attempt) {
    attempt_reject(attempt, VERDICT_WRONG, "the %s refuses it%s%s", call->process.program->role,
                   said[0] != '\0' ? ": " : "", said);
}

/* ---- testlib's verdict ---- */

/* The line of `text` that starts with `words`, or NULL. */
static const char *find_line(const char *text, const char *words) {
    const char *at = text;
    while ((at = strstr(at, words)) != NULL && at > text && at[-1] != '\n')
        at++;
    return at;
}

/* A partial score may end with any status, even 0, so judges go by the message. They take a number
 * above 1 for a percentage. Returns whether there is one. */
static bool read_share(const char *said, int status, double *share) {
    static const char PARTIALLY[] = "partially correct (";
    static const char POINTS[] = "points ";
    const char *line = find_line(said, PARTIALLY);
    double percent = line != NULL ? strtod(line + strlen(PARTIALLY), NULL) : 0;
    /* A later line may be a quotation of the output, which must not turn a refusal into points. */
    if (line != NULL && (line == said || status == TESTLIB_OK || percent == status)) {
        *share = percent / 100;
        return true;
    }
    line = find_line(said, POINTS);
    *share = line != NULL ? strtod(line + strlen(POINTS), NULL) : 0;
    *share /= *share > 1 ? 100 : 1;
    return status == TESTLIB_POINTS;
}

static bool read_testlib_verdict(const struct call *call, const struct process_result *result,
                                 struct attempt *attempt, spg_error *error) {
    int status = result->end == PROCESS_EXITED ? result->code : -1;
    double share = 0;
    if (status >= 0 && read_share(call->said.data, status, &share)) {
        if (!(share >= 0 && share <= 1))
            return error_set(error, SPG_BAD_REQUEST,
                             "%s gave a score that is neither from 0 to 1 nor a percentage: %s",
                             program_title(call->process.program).text, process_last_line(result));
        if (share < 1)
            refuse(call, process_last_line(result), attempt);
        attempt->share = share;
        return true;
    }
    attempt->malformed = status == TESTLIB_MALFORMED || status == TESTLIB_EXTRA_OUTPUT ||
                         status == TESTLIB_EARLY_END;
    if (status == TESTLIB_WRONG || attempt->malformed)
        refuse(call, process_last_line(result), attempt);
    else if (status != TESTLIB_OK)
        return process_blame(&call->process, result, error) || note_hang(result, error);
    return true;
}

/* ---- Kattis's verdict ---- */

struct feedback {
    bool exists;
    char text[256]; /* its first line */
};

static struct feedback read_feedback(const struct call *call, const char *name) {
    struct feedback feedback = {0};
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", call->feedback, name);
    struct stream *file = NULL;
    spg_error ignored; /* a file that cannot be read says nothing */
    feedback.exists = path_open_existing(path, &file, &ignored) && file != NULL;
    if (feedback.exists)
        stream_read(file, feedback.text, sizeof feedback.text - 1);
    feedback.text[strcspn(feedback.text, "\n")] = '\0';
    stream_close(file);
    return feedback;
}

static bool read_score(const struct call *call, const char *name, double *score, bool *exists,
                       spg_error *error) {
    const struct feedback feedback = read_feedback(call, name);
    char *end = NULL;
    *exists = feedback.exists;
    if (!feedback.exists)
        return true;
    *score = strtod(feedback.text, &end);
    return end != feedback.text || error_set(error, SPG_BAD_REQUEST, "%s wrote no number to %s",
                                             program_title(call->process.program).text, name);
}

static bool read_kattis_verdict(const struct call *call, const struct process_result *result,
                                struct attempt *attempt, spg_error *error) {
    int status = result->end == PROCESS_EXITED ? result->code : -1;
    bool exists = false;
    if (status == KATTIS_ACCEPT)
        return read_score(call, "score.txt", &attempt->score, &attempt->has_score, error) &&
               read_score(call, "score_multiplier.txt", &attempt->share, &exists, error);
    if (status != KATTIS_REJECT) {
        process_blame(&call->process, result, error);
        if (status >= 0)
            error_append(error, "; Kattis expects status 42 or 43");
        return note_hang(result, error);
    }
    const struct feedback message = read_feedback(call, "judgemessage.txt");
    refuse(call, message.text[0] != '\0' ? message.text : process_last_line(result), attempt);
    return true;
}

/* ---- The two programs ---- */

static bool read_verdict(struct call *call, const struct process_result *result,
                         struct attempt *attempt, spg_error *error) {
    if (call->feedback != NULL)
        return read_kattis_verdict(call, result, attempt, error);
    return buffer_append(&call->said, "", 1, error) &&
           read_testlib_verdict(call, result, attempt, error);
}

bool checker_judge(const struct jury *jury, const struct test *test, const struct spool *output,
                   struct attempt *attempt, spg_error *error) {
    struct call call;
    struct process_result result;
    bool ok = call_start(&call, jury, jury->checker, test, output, error);
    call.process.joins_streams = true;
    ok = ok &&
         process_run(&call.process, call.feedback != NULL ? output : NULL, NULL, &result, error) &&
         read_verdict(&call, &result, attempt, error);
    call_end(&call);
    return ok;
}

static bool copy_written(const struct call *call, struct spool *written, spg_error *error) {
    if (call->feedback != NULL)
        return true;
    if (lseek(call->files[OUTPUT].descriptor, 0, SEEK_SET) != 0)
        return error_system(error, errno, "the interactor's output");
    return stream_copy(infile_borrow(call->files[OUTPUT].descriptor, false, error), NULL,
                       spool_sink(written), error);
}

/* An interactor may well crash on the sudden end of a solution, so that comes first. */
bool interactor_judge(const struct jury *jury, const struct test *test,
                      const struct process *solution, struct spool *written,
                      struct attempt *attempt, bool *failed_first, spg_error *error) {
    struct call call;
    struct interaction interaction;
    spool_clear(written);
    bool ok = call_start(&call, jury, jury->interactor, test, written, error) &&
              process_interact(solution, &call.process, &interaction, error);
    if (ok) {
        attempt->process = interaction.solution;
        bool failed = !process_succeeded(&interaction.solution);
        bool has_verdict = interaction.interactor.end != PROCESS_STOPPED &&
                           (!failed || interaction.interactor_ended_first);
        ok = !has_verdict || (read_verdict(&call, &interaction.interactor, attempt, error) &&
                              copy_written(&call, written, error));
        *failed_first = failed && attempt->verdict == VERDICT_ACCEPTED;
    }
    call_end(&call);
    return ok;
}
