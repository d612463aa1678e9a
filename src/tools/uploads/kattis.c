/* Kattis's problem package: in the format that it calls legacy, in that of 2025-09, and as much of
 * the first as DOMjudge reads. */
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gen/random.h"
#include "io/path.h"
#include "sets/set.h"
#include "uploads/judge.h"
#include "uploads/validator/validator.h"

enum { DEFAULT_OUTPUT_MEBIBYTES = 8 };

static bool is_scored(const struct upload *upload) {
    return upload->problem->subtask_count > 0;
}

/* The user's checker or interactor may give a part of a subtask's points. */
static bool has_custom_score(const struct upload *upload) {
    return is_scored(upload) && (upload->jury->checker != NULL || upload->jury->interactor != NULL);
}

/* The name of the zip or the folder. */
static struct phrase short_name(const struct upload *upload) {
    char path[PATH_MAX];
    const char *name = path_last_part(path_resolve(upload->output, path) ? path : upload->output);
    if (!path_ends_with(upload->output, ".zip"))
        return phrase("%s", name);
    name = path_last_part(upload->output);
    return phrase("%.*s", (int)(strlen(name) - strlen(".zip")), name);
}

/* ---- Validators ---- */

/* A program of testlib's kind, in a folder whose scripts build it and call it as Kattis does. */
struct wrapped {
    const char *role;
    const struct program *program; /* NULL for the checker that compares as the problem says */
    enum source_language language; /* 0 if there is no such program */
};

static struct wrapped wrap(struct upload *upload, const char *role, const struct program *program) {
    return (struct wrapped){role, program,
                            program != NULL ? require_language(upload, program, SOURCE_ANY) : 0};
}

static void pack_wrapped(struct upload *upload, const char *folder, const struct wrapped *list,
                         size_t count, const char *adapter) {
    for (const struct wrapped *one = list; one < list + count; one++) {
        if (one->program != NULL)
            pack_source(upload, one->program, folder);
        else
            pack_comparison(upload);
        pack_save(upload, "%s%s%s", folder, one->role, source_ending(one->language));
    }
    pack_line(upload, "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit");
    for (const struct wrapped *one = list; one < list + count; one++)
        if (one->language != SOURCE_PYTHON)
            pack_line(upload, "%s -O2 -DONLINE_JUDGE -o %s %s%s -lm || exit",
                      one->language == SOURCE_C ? "gcc -std=gnu17" : "g++ -std=gnu++20", one->role,
                      one->role, source_ending(one->language));
    pack_save(upload, "%sbuild", folder);
    pack_line(upload, "#!/bin/sh");
    for (const struct wrapped *one = list; one < list + count; one++) {
        const bool is_python = one->language == SOURCE_PYTHON;
        pack_line(upload, "has_%s=yes\n%s() { %s\"$(dirname \"$0\")/%s%s\" \"$@\"; }\n", one->role,
                  one->role, is_python ? "python3 " : "", one->role, is_python ? ".py" : "");
    }
    pack_adapter(upload, adapter);
    pack_save(upload, "%srun", folder);
}

static void pack_input_validators(struct upload *upload) {
    const struct jury *jury = upload->jury;
    spg_error unused;
    const bool has_format = validator_check_problem(upload->problem, &unused);
    if (has_format || (jury->validator_count == 0 && upload->judge != &DOMJUDGE)) {
        if (!upload->failed)
            pack_check(upload, validator_write(upload->problem, VALIDATOR_KATTIS, &upload->text,
                                               &upload->error));
        pack_save(upload, "input_validators/validator.cpp");
    }
    for (size_t i = 0; i < jury->validator_count; i++) {
        const struct wrapped own = wrap(upload, "validator", jury->validators[i]);
        pack_wrapped(upload, phrase("input_validators/own%zu/", i + 1).text, &own, 1,
                     "kattis_input");
    }
}

/* Kattis's own comparison has flags for all of `compare` but `lines`. */
static void pack_output_validator(struct upload *upload) {
    const struct jury *jury = upload->jury;
    struct wrapped list[2];
    size_t count = 0;
    if (jury->interactor != NULL)
        list[count++] = wrap(upload, "interactor", jury->interactor);
    if (jury->checker != NULL)
        list[count++] = wrap(upload, "checker", jury->checker);
    if (count == 0 && jury->compare.lines)
        list[count++] = (struct wrapped){"checker", NULL, SOURCE_CPP};
    upload->has_checker = count > 0;
    if (count > 0)
        pack_wrapped(upload, is_legacy(upload) ? "output_validators/checker/" : "output_validator/",
                     list, count, "kattis_output");
}

static void start(struct upload *upload) {
    const struct problem *problem = upload->problem;
    const struct phrase name = short_name(upload);
    if (upload->judge == &DOMJUDGE) {
        if (is_scored(upload))
            pack_refuse(upload, "DOMjudge has no subtasks up to 9.0, and would give all points or "
                                "none; leave them out");
    } else {
        if (path_ends_with(upload->output, ".zip"))
            upload->folder = phrase("%s/", pack_name(name.text).text);
        if (fnmatch("+([a-z0-9])", name.text, FNM_EXTMATCH) != 0)
            pack_note(upload,
                      "Kattis wants a package's name to have only a to z and digits, "
                      "unlike '%s'",
                      name.text);
    }
    if (upload->judge == &KATTIS && problem->seconds > 0)
        pack_note(upload, "in this format Kattis works out the time limit from the accepted "
                          "solutions; --for kattis-2025 keeps yours");
    if (upload->judge == &KATTIS_2025 && is_scored(upload))
        pack_note(upload, "BAPCtools does not read a package that has subtasks");
    upload->title = problem->manifest.name != NULL ? phrase("%s", problem->manifest.name) : name;
    pack_statement(upload);
    pack_input_validators(upload);
    pack_output_validator(upload);
}

/* ---- problem.yaml ---- */

/* The flags of Kattis's own comparison, with `between` after each but the last. */
static struct phrase comparison_flags(const struct upload *upload, const char *between) {
    const struct compare_rule *rule = &upload->jury->compare;
    struct phrase flags =
        phrase("%s", rule->any_case || upload->has_checker ? "" : "case_sensitive");
    if (rule->has_tolerance && !upload->has_checker)
        flags = phrase("%s%sfloat_absolute_tolerance%s%.15g%sfloat_relative_tolerance%s%.15g",
                       flags.text, rule->any_case ? "" : between, between, rule->absolute, between,
                       between, rule->relative);
    return flags;
}

/* The same names give the same one, so that a judge knows a problem when it is uploaded again. */
static void write_uuid(struct upload *upload) {
    uint64_t high = 0;
    const struct phrase names = phrase("%s/%s", short_name(upload).text, upload->title.text);
    for (const char *at = names.text; *at != '\0'; at++)
        high = random_mix(high + (unsigned char)*at);
    const uint64_t low = random_mix(high + 1);
    pack_line(upload, "uuid: %08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-8%03" PRIx64 "-%012" PRIx64,
              high >> 32, high >> 16 & 0xffff, high & 0xfff, low >> 52, low & 0xffffffffffff);
}

static bool has_slow_solution(const struct upload *upload) {
    for (size_t i = 0; i < upload->jury->solution_count; i++)
        if (upload->scores[i].counts[VERDICT_TOO_SLOW] > 0)
            return true;
    return false;
}

static void write_legacy_problem(struct upload *upload) {
    const bool is_interactive = upload->jury->interactor != NULL;
    pack_quoted(upload, "name: ", upload->title.text, strlen(upload->title.text));
    pack_line(upload, "type: %s", is_scored(upload) ? "scoring" : "pass-fail");
    if (upload->has_checker)
        pack_line(upload, "validation: custom%s%s", is_interactive ? " interactive" : "",
                  has_custom_score(upload) ? " score" : "");
    if (comparison_flags(upload, " ").text[0] != '\0')
        pack_line(upload, "validator_flags: %s", comparison_flags(upload, " ").text);
    if (is_scored(upload))
        pack_line(upload, "grading:\n  show_test_data_groups: true");
    pack_line(upload, "limits:");
    if (upload->judge == &KATTIS && has_slow_solution(upload)) /* the usual 5 may let it pass */
        pack_line(upload, "  time_multiplier: 2");
}

static void write_2025_problem(struct upload *upload) {
    const double seconds = (double)milliseconds(upload->problem) / 1000;
    pack_line(upload, "problem_format_version: 2025-09\nname:");
    pack_quoted(upload, phrase("  \"%s\": ", statement_language(upload).text).text,
                upload->title.text, strlen(upload->title.text));
    pack_line(upload, "type: [%s%s]\nlimits:", is_scored(upload) ? "scoring" : "pass-fail",
              upload->jury->interactor != NULL ? ", interactive" : "");
    if (upload->problem->seconds > 0)
        pack_line(upload, "  time_limit: %.3f", seconds);
    if (milliseconds(upload->problem) % 1000 != 0 && upload->problem->seconds > 0)
        pack_line(upload, "  time_resolution: %.3f", seconds);
}

static void pack_problem(struct upload *upload) {
    const struct problem *problem = upload->problem;
    (is_legacy(upload) ? write_legacy_problem : write_2025_problem)(upload);
    pack_line(upload, "  output: %llu", output_limit(upload));
    if (problem->memory_bytes > 0)
        pack_line(upload, "  memory: %llu", mebibytes(problem->memory_bytes));
    write_uuid(upload);
    pack_save(upload, "problem.yaml");
    if (is_legacy(upload) && problem->seconds > 0) {
        pack_line(upload, "timelimit = %g", (double)milliseconds(problem) / 1000);
        pack_save(upload, "domjudge-problem.ini");
    }
}

/* ---- The tests ---- */

/* For the samples, `plan` is NULL. A folder inherits the settings that it does not give. */
static void pack_legacy_settings(struct upload *upload, const char *folder,
                                 const struct subtask_plan *plan) {
    const int64_t points = plan != NULL ? plan->points : 0;
    if (!is_scored(upload))
        return;
    pack_line(upload, "on_reject: break\naccept_score: %" PRId64, points);
    pack_line(upload, "range: 0 %" PRId64 "\ngrader_flags: min", points);
    if (plan != NULL)
        pack_line(upload, "input_validator_flags: --subtask %u", plan->number);
    if (has_custom_score(upload))
        pack_line(upload, "output_validator_flags: points %" PRId64, points);
    pack_save(upload, "%s/testdata.yaml", folder);
}

static void pack_2025_settings(struct upload *upload, const char *folder,
                               const struct subtask_plan *plan) {
    const struct phrase flags = comparison_flags(upload, "\", \"");
    if (flags.text[0] != '\0')
        pack_line(upload, "output_validator_args: [\"%s\"]", flags.text);
    if (plan != NULL && plan->number > 0) {
        pack_line(upload, "max_score: %" PRId64 "\nscore_aggregation: %s", plan->points,
                  has_custom_score(upload) ? "min" : "pass-fail");
        pack_line(upload, "input_validator_args: [\"--subtask\", \"%u\"]", plan->number);
        if (has_custom_score(upload))
            pack_line(upload, "output_validator_args: [\"points\", \"%" PRId64 "\"]", plan->points);
    }
    if (upload->text.size > 0)
        pack_save(upload, "%s/test_group.yaml", folder);
}

/* Tests and groups are taken in the order of their names. Where there are subtasks the samples give
 * no points, so each is also in the subtasks that it counts in. */
static void pack_group(struct upload *upload, const char *folder, const struct subtask_plan *plan) {
    const int digits = snprintf(NULL, 0, "%03zu", upload->test_count);
    size_t count = 0;
    for (struct upload_test *test = upload->tests; test < upload->tests + upload->test_count;
         test++)
        if (plan == NULL ? test->is_sample
                         : plan_has(*plan, test) && (is_scored(upload) || !test->is_sample))
            pack_test(upload, test, phrase("%s/%0*zu", folder, digits, ++count).text, ".ans");
    (is_legacy(upload) ? pack_legacy_settings : pack_2025_settings)(upload, folder, plan);
}

static void pack_tests(struct upload *upload) {
    const unsigned subtasks = upload->problem->subtask_count;
    const int64_t total = total_points(upload->problem);
    if (upload->sample_count > 0)
        pack_group(upload, "data/sample", NULL);
    else
        pack_note(upload, "the upload has no sample; name some after `samples:`");
    for (unsigned number = first_subtask(upload); number <= subtasks; number++) {
        const struct subtask_plan plan = plan_subtask(upload, number, false);
        const int digits = snprintf(NULL, 0, "%u", subtasks);
        const struct phrase folder = phrase("data/secret/subtask%0*u", digits, number);
        pack_group(upload, number > 0 ? folder.text : "data/secret", &plan);
    }
    if (subtasks > 0 && is_legacy(upload)) {
        pack_line(upload, "on_reject: continue\nrange: 0 %" PRId64 "\ngrader_flags: ignore_sample",
                  total);
        pack_save(upload, "data/testdata.yaml");
        pack_line(upload, "grader_flags: sum first_error accept_if_any_accepted");
        pack_save(upload, "data/secret/testdata.yaml");
    } else if (subtasks > 0) {
        pack_line(upload, "max_score: %" PRId64, total);
        pack_save(upload, "data/secret/test_group.yaml");
    }
}

/* ---- The solutions ---- */

/* Kattis calls a test accepted if it gives any part of its points. */
static bool only_loses_parts(const struct upload *upload, const struct score *score) {
    for (unsigned subtask = 1; subtask <= upload->problem->subtask_count; subtask++)
        if (score->lost[subtask] == 1)
            return false;
    return has_custom_score(upload);
}

/* The legacy format goes by the first failure. In 2025-09 a folder says what must happen on some
 * test, as `wrong` and `slow` do. */
static const char *folder_of(const struct upload *upload, size_t index) {
    const enum deserves deserves = upload->jury->solutions[index].deserves;
    const struct score *score = &upload->scores[index];
    if (score->first_failure == VERDICT_ACCEPTED)
        return "accepted";
    if (only_loses_parts(upload, score))
        return "partially_accepted";
    if (!is_legacy(upload))
        return deserves == DESERVES_WRONG  ? "wrong_answer"
               : deserves == DESERVES_SLOW ? "time_limit_exceeded"
                                           : "rejected";
    if (score_passed(score) != 0 || score_points(score, upload->problem, 0) > 0)
        return "partially_accepted";
    return score->first_failure == VERDICT_WRONG      ? "wrong_answer"
           : score->first_failure == VERDICT_TOO_SLOW ? "time_limit_exceeded"
                                                      : "run_time_error";
}

static void pack_folder(struct upload *upload, const char *path, const char *name) {
    struct set files = {0};
    const struct set_options options = {.tests_optional = true};
    if (!upload->failed)
        pack_check(upload, set_open_one(&files, path, &options, &upload->error));
    for (size_t i = 0; i < files.member_count; i++)
        pack_copy(upload, files.members[i].path, phrase("%s/%s", name, files.members[i].name).text);
    set_close(&files);
}

/* Returns false for what is no source code. */
static bool pack_solution(struct upload *upload, const struct program *program,
                          const char *folder) {
    if (program == NULL || !program->is_source || program->language == NULL)
        return false;
    const struct phrase own = pack_name(program->name);
    struct phrase name = phrase("submissions/%s/%s", folder, own.text);
    for (unsigned number = 2; pack_has(upload, name.text); number++)
        name = phrase("submissions/%s/%u_%s", folder, number, own.text);
    struct stat status;
    if (stat(program->name, &status) == 0 && S_ISDIR(status.st_mode)) {
        pack_folder(upload, program->name, name.text);
    } else {
        if (source_language(program) == SOURCE_PYTHON)
            require_language(upload, program, SOURCE_PYTHON);
        pack_source(upload, program, NULL);
        pack_save(upload, "%s", name.text);
    }
    return true;
}

static void pack_solutions(struct upload *upload) {
    const struct jury *jury = upload->jury;
    bool has_accepted = jury->solution_count == 0 && jury->file_io == NULL &&
                        pack_solution(upload, jury->model, "accepted");
    for (size_t i = 0; jury->file_io == NULL && i < jury->solution_count; i++) {
        const char *folder = folder_of(upload, i);
        if (pack_solution(upload, jury->solutions[i].program, folder))
            has_accepted |= strcmp(folder, "accepted") == 0;
        else
            pack_note(upload, "%s is no source code, and was left out", jury->solutions[i].name);
    }
    if (!has_accepted && upload->judge != &DOMJUDGE)
        pack_note(upload, "Kattis needs an accepted solution; name one%s after `solutions:`",
                  jury->file_io != NULL ? " without --file-io" : "");
    for (enum deserves deserves = DESERVES_WRONG; !is_legacy(upload) && deserves <= DESERVES_SLOW;
         deserves++) {
        const char *folder = deserves == DESERVES_WRONG ? "wrong_answer" : "time_limit_exceeded";
        if (pack_has(upload, phrase("submissions/%s", folder).text))
            pack_line(upload, "%s:\n  permitted: [AC, WA, TLE, RTE]\n  required: [%s]", folder,
                      deserves == DESERVES_WRONG ? "WA" : "TLE");
    }
    if (!is_legacy(upload) && pack_has(upload, "submissions/partially_accepted"))
        pack_line(upload, "partially_accepted:\n  permitted: [AC]");
    if (upload->text.size > 0)
        pack_save(upload, "submissions/submissions.yaml");
}

static void finish(struct upload *upload) {
    pack_problem(upload);
    pack_tests(upload);
    pack_solutions(upload);
}

#define PACKAGE_FORMAT                                                                             \
    .keeps_samples_apart = true, .sorts_solutions = true,                                          \
    .least_output = DEFAULT_OUTPUT_MEBIBYTES, .start = start, .finish = finish

const struct judge KATTIS = {"Kattis", PACKAGE_FORMAT, .max_file_size = 1000 * MIB};
const struct judge KATTIS_2025 = {"Kattis", PACKAGE_FORMAT, .max_file_size = 1000 * MIB};
const struct judge DOMJUDGE = {"DOMjudge", PACKAGE_FORMAT};
