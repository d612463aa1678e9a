#include "cli/answer_report.h"

#include <inttypes.h>

#include "cli/report.h"
#include "cli/set_options.h"
#include "io/path.h"

static const struct {
    const char *name; /* in JSON */
    const char *words;
} FINDINGS[FINDING_KINDS] = {
    [FINDING_WRITTEN] = {"written", "written"}, [FINDING_REPLACED] = {"replaced", "replaced"},
    [FINDING_RIGHT] = {"right", "right"},       [FINDING_WRONG] = {"wrong", "wrong"},
    [FINDING_MISSING] = {"missing", "missing"}, [FINDING_STRAY] = {"stray", "without a test"},
    [FINDING_FAILED] = {"failed", "failed"},    [FINDING_UNREAD] = {"unread", "not read"},
    [FINDING_OTHER] = {"other", "other file"},
};

bool answer_report_start(struct answer_report *report, const struct args *args, const char *game,
                         bool check, spg_error *error) {
    const char *json = args_text(args, &OPTION_JSON);
    *report = (struct answer_report){.game = game,
                                     .check = check,
                                     .lists_others = args_has(args, &OPTION_LIST_OTHERS),
                                     .results = path_is_dash(json) ? stderr : stdout,
                                     .progress = progress_start(args)};
    if (json == NULL)
        return true;
    report->tests = json_array();
    report->other_files = json_array();
    return (report->tests != NULL && report->other_files != NULL) || error_no_memory(error);
}

void answer_report_free(struct answer_report *report) {
    json_decref(report->tests);
    json_decref(report->other_files);
}

static void print_problem(struct answer_report *report, const struct finding *finding) {
    progress_clear(&report->progress);
    if (finding->kind >= FINDING_FAILED) {
        report_line(stderr, "sprague: %s", finding->message);
    } else if (report->check) {
        report_line(report->results, "%s", finding->message);
        report_flush(NULL);
    } else {
        report_line(stderr, "sprague: %s (kept; --force replaces it)", finding->message);
    }
}

static json_t *finding_as_json(const struct finding *finding) {
    const char *status = FINDINGS[finding->kind].name;
    if (finding->test == NULL)
        return json_pack("{so ss so}", "file", json_from_text(finding->answer), "status", status,
                         "message", json_from_text(finding->message));
    bool solved = finding->kind != FINDING_FAILED;
    return json_pack("{so so ss so so so}", "test", json_from_text(finding->test), "answer",
                     json_from_text(finding->answer), "status", status, "cases",
                     json_count(solved, finding->cases), "case",
                     json_count(finding->case_number != 0, finding->case_number), "message",
                     json_from_text(finding->message));
}

bool answer_report_add(void *context, const struct finding *finding, spg_error *error) {
    struct answer_report *report = context;
    report->counts[finding->kind]++;
    report->status = MAX(report->status, finding->status);
    if (finding->test != NULL && finding->test != report->latest_test) {
        report->latest_test = finding->test;
        report->test_count++;
        report->case_count += finding->cases;
    }
    bool other = finding->kind == FINDING_OTHER;
    if (other ? report->lists_others : !finding_is_good(finding->kind))
        print_problem(report, finding);
    json_t *list = finding->test != NULL ? report->tests : report->other_files;
    return list == NULL || other || json_array_append_new(list, finding_as_json(finding)) == 0 ||
           error_no_memory(error);
}

void answer_report_summarize(const struct answer_report *report) {
    (void)fprintf(stderr, "%" PRIu64 " test%s, %" PRIu64 " case%s", report->test_count,
                  plural(report->test_count), report->case_count, plural(report->case_count));
    const char *separator = ":";
    for (size_t i = 0; i < FINDING_KINDS; i++) {
        if (report->counts[i] > 0) {
            (void)fprintf(stderr, "%s %" PRIu64 " %s%s", separator, report->counts[i],
                          FINDINGS[i].words, i == FINDING_OTHER ? plural(report->counts[i]) : "");
            separator = ",";
        }
    }
    bool unlisted = report->counts[FINDING_OTHER] > 0 && !report->lists_others;
    (void)fputs(unlisted ? " (see -v)\n" : "\n", stderr);
}

static json_t *to_json(const void *results) {
    const struct answer_report *report = results;
    json_t *summary = json_pack("{sI sI}", "tests", (json_int_t)report->test_count, "cases",
                                (json_int_t)report->case_count);
    for (size_t i = 0; i < FINDING_KINDS; i++)
        summary = json_with_field(summary, FINDINGS[i].name, json_count(true, report->counts[i]));
    return json_pack("{so sb sb so sO sO}", "game", json_from_text(report->game), "ok",
                     report->status == SPG_OK, "output_withheld", report->withheld, "summary",
                     summary, "tests", report->tests, "other_files", report->other_files);
}

const struct report_forms ANSWER_REPORT = {.to_json = to_json};
