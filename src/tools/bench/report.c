#include "bench/report.h"

#include "jury/piece_list.h"
#include "report/layout_hint.h"

/* A timing's report has its own words for these two verdicts. */
static const char *status_name(enum verdict verdict) {
    return verdict == VERDICT_ACCEPTED   ? "ok"
           : verdict == VERDICT_TOO_SLOW ? "timed out"
                                         : verdict_name(verdict);
}

struct phrase failure_text(const struct failure *failure) {
    return phrase("%s%s: %s", failure->cases > 1 ? "one of " : "",
                  cases_name(failure->first_case, failure->cases).text, failure->attempt.reason);
}

struct phrase fault_text(const struct failure *failure) {
    return phrase("%s on %s", status_name(failure->attempt.verdict),
                  cases_name(failure->first_case, failure->cases).text);
}

void bench_write_notes(FILE *to, const struct bench_input *input, size_t failures) {
    if (failures > 0 && input->generated)
        report_layout_hint(to, input->problem);
    if (!input->for_solvers || jury_can_judge(&input->jury))
        return;
    (void)putc('\n', to);
    report_line(to, "The answers were not checked: '%s' has none of its own. Give --reference.",
                input->problem->name);
}

json_t *entry_to_json(const struct bench_entry *entry) {
    if (entry->program != NULL)
        return json_pack("{so ss}", "command", json_from_text(entry->program->name), "name",
                         entry->name);
    return json_pack("{ss si}", "kernel", entry->engine.kernel, "threads",
                     (int)entry->engine.threads);
}

json_t *failure_to_json(const struct failure *failure) {
    const struct attempt *attempt = &failure->attempt;
    if (!failure_happened(failure))
        return json_pack("{ss}", "status", status_name(VERDICT_ACCEPTED));
    return json_pack("{ss s{sI sI so so}}", "status", status_name(attempt->verdict), "failure",
                     "first_case", (json_int_t)failure->first_case, "last_case",
                     (json_int_t)(failure->first_case + failure->cases - 1), "reason",
                     json_from_text(attempt->reason), "stderr",
                     json_from_text(attempt->process.stderr_tail));
}
