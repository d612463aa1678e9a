#include "sets/answer_set.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sets/answer_file.h"
#include "sets/kattis/package.h"
#include "sets/lookalike.h"

struct answering {
    struct answer_place place;
    struct package package;
    struct spool early_texts; /* of the tests that were answered as the set was listed */
    struct buffer waiting;    /* each struct answer_file whose action is ACTION_WAIT */
    size_t empty_answers;
    bool any_answer; /* that is not empty */
    bool any_fault;
};

/* ---- One test ---- */

static bool answer_test(void *context, const struct visit *visit, spg_error *error) {
    const struct answering *answering = context;
    const struct answer_request *request = answering->place.request;
    const struct jury *jury = &answering->place.jury;
    struct test *test = &((struct answer_result *)visit->result)->test;
    unsigned flags = request->take != NULL  ? READ_KEEP | READ_VALIDATE | READ_SUBTASKS
                     : request->with_inputs ? READ_KEEP | READ_VALIDATE
                                            : 0;
    *test = (struct test){.name = visit->test->path,
                          .rules = package_rules(&answering->package, visit->test),
                          .progress = visit->progress};
    bool ok = jury_read(jury, visit->worker, test, visit->input, flags, error) &&
              (jury_try_checker(jury, test, error) || error_add_place(error, test->name)) &&
              (!request->with_inputs || request->take != NULL ||
               answer_output_pack_input(&answering->place, visit, error));
    if (!ok)
        test_free(test);
    else if (request->take == NULL && jury->checker == NULL)
        spool_free(&test->input);
    return ok;
}

/* All the tests of an archive wait until it is listed, so their texts share one spool. */
static bool store_early(void *context, const struct visit *visit, spg_error *error) {
    struct spool *shared = &((struct answering *)context)->early_texts;
    struct answer_result *result = visit->result;
    struct spool *const texts[] = {&result->test.input, &result->packed.bytes,
                                   &result->test.answer};
    bool ok = result->is_early = true;
    for (size_t i = 0; ok && i < COUNT_OF(texts); i++) {
        result->early[i] = (struct extent){shared->size, texts[i]->size};
        ok = stream_copy(spool_read_all(texts[i], error), NULL, spool_sink(shared), error);
        spool_free(texts[i]);
    }
    return ok;
}

static bool take_back(struct answer_result *result, const struct spool *shared, spg_error *error) {
    struct spool *const texts[] = {&result->test.input, &result->packed.bytes,
                                   &result->test.answer};
    for (size_t i = 0; result->is_early && i < COUNT_OF(texts); i++) {
        const struct extent place = result->early[i];
        if (!spool_fill(texts[i], spool_read(shared, place.offset, place.size, error), NULL, error))
            return false;
    }
    return true;
}

static bool compare_files(const struct answering *answering, const struct visit *visit,
                          spg_error *error) {
    const struct jury *jury = &answering->place.jury;
    struct answer_result *result = visit->result;
    struct test *test = &result->test;
    struct pairs pairs = pairs_of(&answering->place.pairs, visit->test);
    if ((result->files = calloc(pairs.count, sizeof *result->files)) == NULL)
        return error_no_memory(error);
    while (result->count < pairs.count) {
        struct answer_file *file = &result->files[result->count];
        file->pair = &pairs.items[result->count++];
        if (!answer_file_decide(file, &answering->place, test, visit->damage, error))
            return false;
    }
    if (test->answered_by == ANSWERED_BY_NOBODY && jury->interactor == NULL &&
        !answering->place.request->takes_unanswered)
        return error_set(error, SPG_BAD_INPUT,
                         "%s has no answer file; give your solution as --reference", test->name);
    return test->answered_by != ANSWERED_BY_FILE || jury_try_checker(jury, test, error) ||
           error_add_place(error, test->name);
}

static void drop_texts(struct answer_result *result) {
    spool_free(&result->test.input);
    spool_free(&result->test.answer);
    spool_free(&result->packed.bytes);
}

static bool decide_answers(void *context, const struct visit *visit, spg_error *error) {
    const struct answering *answering = context;
    struct answer_result *result = visit->result;
    struct test *test = &result->test;
    test->name = visit->test->path;
    test->rules = package_rules(&answering->package, visit->test);
    bool ok =
        take_back(result, &answering->early_texts, error) && compare_files(answering, visit, error);
    result->is_empty = test->answer.size == 0;
    if (!ok || (answering->place.writer == NULL && answering->place.request->take == NULL))
        drop_texts(result);
    return ok;
}

static bool hand_over(const struct answer_request *request, const struct visit *visit,
                      spg_error *error) {
    const struct answer_result *result = visit->result;
    for (size_t i = 0; i < result->count; i++)
        if (!finding_is_good(result->files[i].kind))
            return true;
    return request->take(request->take_context, visit->worker, visit->test, &result->test, error);
}

static bool store_test(void *context, const struct visit *visit, spg_error *error) {
    struct answering *answering = context;
    const struct answer_request *request = answering->place.request;
    bool ok = request->take != NULL ? hand_over(request, visit, error)
                                    : answer_output_add(&answering->place, visit, error);
    drop_texts(visit->result);
    return ok;
}

static bool report(struct answering *answering, struct finding finding, spg_error *error) {
    const struct answer_request *request = answering->place.request;
    answering->any_fault |= finding.status != SPG_OK;
    if (request->report != NULL)
        return request->report(request->context, &finding, error);
    return finding.status == SPG_OK || error_set(error, finding.status, "%s", finding.message);
}

static bool report_test(void *context, const struct member *test, void *reported,
                        const spg_error *failure, spg_error *error) {
    struct answering *answering = context;
    struct answer_result *result = reported;
    if (failure != NULL && jury_program_hung(failure)) {
        *error = *failure;
        return false;
    }
    if (failure != NULL)
        return report(answering,
                      (struct finding){.kind = FINDING_FAILED,
                                       .test = test->path,
                                       .case_number = failure->case_number,
                                       .status = failure->status,
                                       .message = failure->message},
                      error);
    answering->empty_answers += result->is_empty;
    answering->any_answer |= !result->is_empty;
    for (size_t i = 0; i < result->count; i++) {
        struct answer_file *file = &result->files[i];
        bool differs = file->kind != FINDING_RIGHT;
        struct finding finding = {.kind = file->kind,
                                  .test = test->path,
                                  .answer = file->path,
                                  .cases = result->test.cases,
                                  .case_number = differs ? file->case_number : 0,
                                  .status = finding_is_good(file->kind) ? SPG_OK : SPG_BAD_INPUT,
                                  .message = differs ? file->message : NULL};
        if (!report(answering, finding, error))
            return false;
        if (file->action != ACTION_WAIT)
            continue;
        if (!buffer_append(&answering->waiting, file, sizeof *file, error))
            return false;
        *file = (struct answer_file){0};
    }
    return true;
}

static void release_result(void *released) {
    struct answer_result *result = released;
    for (size_t i = 0; i < result->count; i++)
        answer_file_free(&result->files[i]);
    free(result->files);
    test_free(&result->test);
    spool_free(&result->packed.bytes);
}

/* ---- Before the tests are read ---- */

static bool open_set(struct worker *worker, struct answering *answering, struct walk early,
                     spg_error *error) {
    struct answer_place *place = &answering->place;
    const struct answer_request *request = place->request;
    struct set_options options = request->set;
    options.with_answers = true;
    options.progress = request->progress;
    /* An old output may lie inside the set. A folder that gets only answers may hold tests, though.
     */
    bool holds_tests = request->with_inputs || request->take != NULL;
    options.leave_out = holds_tests || place->archive ? request->output : NULL;
    /* Tests are solved as an archive is listed, unless a shard needs the whole list to choose its
     * own, or a package has rules for them, or every input would have to wait for a checker. */
    early.store = store_early;
    bool needs_list = request->shard_count > 1 || place->jury.package_rules != NULL ||
                      (place->jury.checker != NULL && !holds_tests);
    options.early = needs_list ? NULL : &early;
    options.keeps_others = request->with_inputs;
    options.worker = worker;
    if (!set_open(&place->set, request->paths, request->path_count, &options, error) ||
        (request->writing.files != NULL &&
         !set_protect(&place->set, request->writing.files, error)) ||
        !package_open_set(&answering->package, worker, &place->set, &place->jury, error))
        return false;
    return pairs_make(&place->pairs, &place->set, error) &&
           (request->writing.files == NULL ||
            pairs_protect(&place->pairs, request->writing.files, error));
}

/* The tests are dealt out in turn. All files that belong to no test go to the first shard. */
static bool choose_shard(struct answer_place *place, spg_error *error) {
    const struct answer_request *request = place->request;
    const struct set *set = &place->set;
    place->in_shard = arena_zeroed(&place->arena, set->member_count, sizeof(bool), error);
    for (size_t i = 0, tests = 0; place->in_shard != NULL && i < set->member_count; i++) {
        enum member_role role = set->members[i].role;
        place->in_shard[i] = role == MEMBER_TEST
                                 ? tests++ % MAX(request->shard_count, 1) == request->shard
                                 : role != MEMBER_NEARBY && request->shard == 0;
    }
    return place->in_shard != NULL;
}

/* ---- The whole set ---- */

static bool is_our_test(void *context, const struct member *member) {
    const struct answer_place *place = &((const struct answering *)context)->place;
    return member->role == MEMBER_TEST && place->in_shard[member - place->set.members];
}

static bool report_other_file(struct answering *answering, const struct member *member,
                              spg_error *error) {
    struct finding finding = {.kind = FINDING_UNREAD, .answer = member->path};
    spg_error cause;
    if (answering->place.request->check && member->role == MEMBER_ANSWER && !member->ambiguous) {
        finding.kind = FINDING_STRAY;
        error_set(&cause, SPG_BAD_INPUT, "%s: an answer without a test", member->path);
    } else if (!lookalike_remark(&answering->place.set, member, &cause)) {
        finding.kind = FINDING_OTHER;
    }
    finding.status = cause.status;
    finding.message = cause.message;
    return report(answering, finding, error);
}

static bool report_other_files(struct answering *answering, spg_error *error) {
    const struct set *set = &answering->place.set;
    for (size_t i = 0; i < set->member_count; i++)
        if (answering->place.in_shard[i] && !answering->place.pairs.is_answer[i] &&
            set->members[i].role != MEMBER_TEST &&
            !report_other_file(answering, &set->members[i], error))
            return false;
    return true;
}

static struct answer_file *waiting_files(const struct answering *answering, size_t *count) {
    *count = answering->waiting.size / sizeof(struct answer_file);
    return (struct answer_file *)(void *)answering->waiting.data;
}

static bool write_empty_answers(const struct answering *answering, spg_error *error) {
    const struct answer_place *place = &answering->place;
    if (answering->empty_answers > 0 && !answering->any_answer &&
        !jury_allow_no_answers(&place->jury, error))
        return false;
    const struct spool nothing = {0};
    size_t count = 0;
    const struct answer_file *files = waiting_files(answering, &count);
    for (size_t i = 0; i < count; i++)
        if (!answer_file_write(&files[i], place, &nothing, error))
            return false;
    return true;
}

static bool finish_output(struct worker *worker, const struct answering *answering, bool *withheld,
                          spg_error *error) {
    const struct answer_place *place = &answering->place;
    const struct answer_request *request = place->request;
    bool all_or_nothing =
        request->take != NULL ||
        (place->archive && (request->with_inputs || set_writer_has_old(place->writer)));
    *withheld = answering->any_fault && all_or_nothing;
    if (*withheld || place->writer == NULL)
        return true;
    return (!request->with_inputs ||
            set_copy(worker, &place->set, place->plans, place->writer, request->progress, error)) &&
           set_writer_commit(place->writer, error);
}

static bool answer_all(struct worker *worker, struct answering *answering, bool *withheld,
                       spg_error *error) {
    struct answer_place *place = &answering->place;
    const struct answer_request *request = place->request;
    bool has_output = request->output != NULL && request->take == NULL;
    struct walk walk = {.wanted = is_our_test,
                        .visit = answer_test,
                        .after_visit = decide_answers,
                        .result_size = sizeof(struct answer_result),
                        .store = has_output || request->take != NULL ? store_test : NULL,
                        .report = report_test,
                        .release = release_result,
                        .context = answering,
                        .progress = request->progress};
    return (!has_output || answer_output_open(place, error)) &&
           open_set(worker, answering, walk, error) && choose_shard(place, error) &&
           (!has_output || answer_output_plan(place, error)) &&
           set_walk(worker, &place->set, &walk, error) && report_other_files(answering, error) &&
           write_empty_answers(answering, error) &&
           finish_output(worker, answering, withheld, error);
}

bool answer_set(struct worker *worker, const struct answer_request *request, bool *withheld,
                spg_error *error) {
    assert(request->shard < MAX(request->shard_count, 1));
    assert(request->output != NULL ? !request->check : !request->with_inputs);
    struct answering answering = {.place = {.request = request, .jury = *request->jury},
                                  .early_texts.memory_limit = 16 * MIB};
    *withheld = false;
    bool ok = answer_all(worker, &answering, withheld, error);
    size_t count = 0;
    for (struct answer_file *files = waiting_files(&answering, &count); count > 0; count--)
        answer_file_free(&files[count - 1]);
    buffer_free(&answering.waiting);
    arena_free(&answering.place.arena);
    spool_free(&answering.early_texts);
    pairs_free(&answering.place.pairs);
    package_close(&answering.package);
    set_writer_close(answering.place.writer);
    set_close(&answering.place.old_archive);
    set_close(&answering.place.set);
    return ok;
}
