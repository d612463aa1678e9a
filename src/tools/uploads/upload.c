#include "uploads/upload.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "io/path.h"
#include "sets/copy.h"
#include "sets/source.h"
#include "uploads/judge.h"

enum {
    MAX_POINTS = 1000000, /* so that the total fits a judge's int */
    LARGEST_CHOSEN_SAMPLE = 1024
};

static const struct judge *const JUDGES[] = {&KATTIS, &KATTIS_2025, &DOMJUDGE,     &QDUOJ, &DMOJ,
                                             &HYDRO,  &UOJ,         &UOJ_ORIGINAL, &LUOGU};

static bool hand_over_failure(const struct upload *upload, spg_error *error) {
    if (upload->failed)
        *error = upload->error;
    return !upload->failed;
}

/* ---- Starting ---- */

static void start(struct upload *upload) {
    const struct problem *problem = upload->problem;
    if (set_writer_makes_archive(upload->output) && !path_ends_with(upload->output, ".zip"))
        pack_refuse(upload, "%s: an upload for %s is a .zip or a folder", upload->output,
                    upload->judge->name);
    for (unsigned i = 0; i < problem->subtask_count; i++)
        if (problem->subtasks[i].points > MAX_POINTS)
            pack_refuse(upload, "subtask %u has too many points; an upload takes at most %d", i + 1,
                        MAX_POINTS);
    if (upload->jury->file_io != NULL)
        pack_note(upload, "--file-io is not part of the upload, whose solutions must use standard "
                          "input and output");
    if (upload->failed || !pack_check(upload, jury_check_decidable(upload->jury, &upload->error)))
        return;
    /* A judge would take any old file for part of the upload. */
    upload->request.writing.check_folder = set_writer_check_no_other_files;
    upload->writer = set_writer_create(upload->output, &upload->request.writing, &upload->error);
    if (pack_check(upload, upload->writer != NULL))
        upload->judge->start(upload);
}

struct upload *upload_open(const struct upload_request *request, struct worker *worker,
                           spg_error *error) {
    assert(request->judge < COUNT_OF(JUDGES) && request->jury->package_rules == NULL);
    struct upload *upload = allocate_zeroed(1, sizeof *upload, error);
    if (upload == NULL)
        return NULL;
    *upload = (struct upload){.judge = JUDGES[request->judge],
                              .jury = request->jury,
                              .problem = &upload->as_packed,
                              .output = request->output,
                              .worker = worker,
                              .request = *request,
                              .as_packed = *request->jury->problem,
                              .texts.memory_limit = 64 * MIB};
    upload->as_packed.format.layout = problem_usual_layout(upload->problem);
    start(upload);
    if (hand_over_failure(upload, error))
        return upload;
    upload_close(upload);
    return NULL;
}

void upload_close(struct upload *upload) {
    if (upload == NULL)
        return;
    set_writer_close(upload->writer);
    for (size_t i = 0; i < upload->test_count; i++) {
        word_list_free(&upload->tests[i].input.names);
        word_list_free(&upload->tests[i].answer.names);
    }
    arena_free(&upload->test_names);
    buffer_free(&upload->storage);
    buffer_free(&upload->text);
    spool_free(&upload->texts);
    word_list_free(&upload->headers);
    word_list_free(&upload->notes);
    free(upload->scores);
    free(upload);
}

uint64_t upload_most_tests(const struct upload *upload) {
    return upload->most_tests;
}

/* Random numbers deflate to about half, and random words hardly at all. */
uint64_t upload_most_bytes(const struct upload *upload) {
    const struct judge *judge = upload->judge;
    uint64_t zipped = judge->max_zip_size / 20 * (upload->problem->format.has_words ? 20 : 34);
    return zipped != 0 ? MIN(zipped, judge->suite_size) : judge->suite_size;
}

/* ---- The tests ---- */

/* Writes a text with LF after each line, however its lines ended. */
struct line_writer {
    struct spool *to;
    char last; /* of the text as it came */
};

static bool write_lines(void *context, const char *text, size_t size, spg_error *error) {
    struct line_writer *writer = context;
    for (const char *end = text + size; text < end; writer->last = text[-1]) {
        text += writer->last == '\r' && *text == '\n';
        const char *stop = memchr(text, '\r', (size_t)(end - text));
        if (!spool_write(writer->to, text, (size_t)((stop != NULL ? stop : end) - text), error) ||
            (stop != NULL && !spool_write(writer->to, "\n", 1, error)))
            return false;
        text = stop != NULL ? stop + 1 : end;
    }
    return true;
}

/* Closes both streams. */
static bool store(struct upload *upload, struct upload_test *test, struct stream *input,
                  struct stream *answer, spg_error *error) {
    struct encoded_copy copy = {.to = spool_sink(&upload->texts)};
    const uint64_t start = upload->texts.size;
    if (!encoder_copy(&copy, input, NULL, error)) {
        stream_close(answer);
        return false;
    }
    struct line_writer lines = {&upload->texts, '\n'};
    bool ok = stream_copy(answer, NULL, (struct sink){write_lines, &lines}, error) &&
              (lines.last == '\n' || write_lines(&lines, "\n", 1, error));
    const uint64_t middle = start + copy.checksum.size;
    test->input.place = (struct extent){start, copy.checksum.size};
    test->input_crc = copy.checksum.crc;
    test->answer.place = (struct extent){middle, upload->texts.size - middle};
    return ok;
}

/* A set that came from a suite has the problem's samples too. */
static bool repeats_sample(const struct upload *upload, const struct upload_test *sample) {
    for (const struct upload_test *test = upload->tests;
         sample->is_sample && test != NULL && test < upload->tests + upload->test_count; test++)
        if (test->is_sample && test->input.place.size == sample->input.place.size &&
            test->input_crc == sample->input_crc)
            return true;
    return false;
}

bool upload_add(struct upload *upload, struct upload_test test, struct stream *input,
                struct stream *answer, spg_error *error) {
    if (!store(upload, &test, input, answer, error))
        return false;
    if (repeats_sample(upload, &test))
        return true;
    if (test.in_zip.crc != test.input_crc) /* a judge gets only the text that was answered */
        test.zip = NULL;
    test.subtasks = first_subtask(upload) ? test.subtasks : subtask_bit(0);
    test.name = arena_copy(&upload->test_names, test.name, strlen(test.name), error);
    if (test.name == NULL || !buffer_append(&upload->storage, &test, sizeof test, error))
        return false;
    upload->tests = (struct upload_test *)(void *)upload->storage.data;
    upload->test_count++;
    upload->sample_count += test.is_sample;
    return true;
}

/* ---- The tests of a set ---- */

struct taking {
    struct upload *upload;
    size_t order;
    bool are_samples;
};

static bool take_test(void *context, struct worker *worker, const struct member *member,
                      const struct test *test, spg_error *error) {
    (void)worker;
    const struct taking *taking = context;
    if (test->rules != NULL && test->rules->compare.has_tolerance &&
        !taking->upload->problem->manifest.has_compare && !taking->upload->has_checker)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s: the upload would lose its package's tolerance; give the problem a "
                         "`compare` line",
                         member->path);
    const bool is_deflated = set_writer_takes_deflated(taking->upload->writer) &&
                             member_is_well_deflated(member) && !test->was_rewritten &&
                             member->size == test->input.size;
    const struct upload_test about = {.name = member->path,
                                      .order = taking->order,
                                      .is_sample =
                                          taking->are_samples || naming_is_sample(member->path),
                                      .subtasks = test->subtasks,
                                      .answered_by = test->answered_by,
                                      .zip = is_deflated ? member->source->path : NULL,
                                      .in_zip = member->location};
    struct stream *input = spool_read_all(&test->input, error);
    return upload_add(taking->upload, about, input,
                      input != NULL ? spool_read_all(&test->answer, error) : NULL, error);
}

bool upload_add_set(struct upload *upload, struct answer_request request, bool *withheld,
                    spg_error *error) {
    const struct file_list samples = upload->problem->manifest.samples;
    struct taking taking = {upload, .are_samples = true};
    struct answer_request of_samples = {.jury = upload->jury,
                                        .path_count = 1,
                                        .writing = request.writing,
                                        .take = take_test,
                                        .take_context = &taking};
    for (unsigned i = 0; i < samples.count; i++) {
        of_samples.paths = (char *[]){without_const(samples.files[i].path)};
        if (!answer_set(upload->worker, &of_samples, withheld, error))
            return false;
        taking.order++;
    }
    taking.are_samples = false;
    request.take = take_test;
    request.take_context = &taking;
    return answer_set(upload->worker, &request, withheld, error);
}

/* ---- Their order ---- */

static int compare_tests(const void *left, const void *right) {
    const struct upload_test *a = left;
    const struct upload_test *b = right;
    const subtask_set first_of_a = a->subtasks & -a->subtasks;
    const subtask_set first_of_b = b->subtasks & -b->subtasks;
    if (first_of_a != first_of_b)
        return first_of_a < first_of_b ? -1 : 1;
    if (a->is_sample != b->is_sample)
        return a->is_sample ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return path_compare(a->name, b->name);
}

/* The test is then no secret one any more. So a subtask cannot spare it, and the input of an
 * interactive problem is not for showing. */
static void choose_sample(struct upload *upload) {
    if (upload->sample_count > 0 || upload->test_count < 2 || upload->problem->subtask_count > 0 ||
        upload->jury->interactor != NULL)
        return;
    for (size_t i = 0; upload->sample_count == 0 && i < upload->test_count; i++) {
        struct upload_test *test = &upload->tests[i];
        test->is_sample = test->may_be_shown &&
                          test->input.place.size + test->answer.place.size <= LARGEST_CHOSEN_SAMPLE;
        upload->sample_count += test->is_sample;
    }
}

static size_t count_tests(const struct upload *upload, unsigned subtask) {
    size_t count = 0;
    for (size_t i = 0; i < upload->test_count; i++)
        count += (upload->tests[i].subtasks & subtask_bit(subtask)) != 0;
    return count;
}

static void arrange_tests(struct upload *upload) {
    if (upload->judge->keeps_samples_apart)
        choose_sample(upload);
    if (upload->test_count > 0)
        qsort(upload->tests, upload->test_count, sizeof *upload->tests, compare_tests);
    for (unsigned subtask = 1; subtask <= upload->problem->subtask_count; subtask++)
        if (count_tests(upload, subtask) == 0)
            pack_refuse(upload, "subtask %u has no test; put some in a folder subtask%u", subtask,
                        subtask);
    bool has_answer = upload->jury->checker != NULL || upload->jury->interactor != NULL;
    for (size_t i = 0; i < upload->test_count; i++)
        has_answer |= upload->tests[i].answer.place.size > 0;
    if (!has_answer)
        pack_refuse(upload, "every answer is empty, so a solution that prints nothing would pass");
    if (upload->judge->keeps_samples_apart && upload->sample_count == upload->test_count)
        pack_refuse(upload, "every test is a sample, but %s needs secret tests too",
                    upload->judge->name);
}

/* ---- Finishing ---- */

static void check_size(struct upload *upload, uint64_t size, uint64_t most, const char *what) {
    if (most != 0 && size > most)
        pack_refuse(upload, "%s has %.1f MB, but %s takes at most %.0f MB", what,
                    (double)size / 1e6, upload->judge->name, (double)most / 1e6);
}

bool upload_finish(struct upload *upload, spg_error *error) {
    const struct judge *judge = upload->judge;
    arrange_tests(upload);
    judge_solutions(upload);
    if (!upload->failed)
        judge->finish(upload);
    pack_named_tests(upload);
    const struct set_sizes sizes = set_writer_sizes(upload->writer);
    check_size(upload, sizes.largest, judge->max_file_size, "the largest file");
    check_size(upload, sizes.total, judge->max_unpacked_size, "the unpacked upload");
    check_size(upload, sizes.zip, judge->max_zip_size, "the zip");
    return hand_over_failure(upload, error) && set_writer_commit(upload->writer, error);
}

void upload_report(const struct upload *upload, FILE *to) {
    if (upload->sample_count > 0)
        report_line(to, "samples: %zu", upload->sample_count);
    for (unsigned subtask = 1; subtask <= upload->problem->subtask_count; subtask++) {
        const size_t count = count_tests(upload, subtask);
        report_line(to, "subtask %u: %zu test%s", subtask, count, plural(count));
    }
    for (size_t i = 0; i < upload->notes.count; i++)
        report_line(to, "sprague: %s", upload->notes.items[i]);
}
