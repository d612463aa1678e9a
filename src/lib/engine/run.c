#include "engine/run.h"

#include <string.h>

#include "base/clock.h"
#include "engine/chunk_worker.h"
#include "engine/layout.h"
#include "engine/state.h"
#include "io/decode.h"

/* ---- The queue's callbacks ---- */

/* After a stall the next read may wait for long, so no other thread starts it meanwhile. That way a
 * fault in this chunk ends the run at once. */
static bool take_chunk(void *context, struct unit *unit) {
    struct shared_input *input = context;
    struct scratch *scratch = scratch_of(unit->worker);
    const double started = clock_seconds();
    scratch->chunk = chunker_next(&input->chunker, &scratch->text);
    input->taking_seconds += clock_seconds() - started;
    input->bytes += scratch->chunk.size + scratch->chunk.ends_in_ctrl_z;
    unit->progress = stream_progress(input->chunker.stream).done;
    if (scratch->chunk.stalled) {
        input->has_stalled = true;
        queue_pause(unit);
    }
    return !scratch->chunk.last;
}

static void hand_over_chunk(void *context, struct worker *from, struct worker *to) {
    (void)context;
    struct scratch *giver = scratch_of(from);
    struct scratch *receiver = scratch_of(to);
    const struct region spare = receiver->text;
    receiver->chunk = giver->chunk;
    receiver->text = giver->text;
    giver->text = spare;
}

/* Only one thread at a time cuts a chunk from a mapped file, so a page fault there holds up all the
 * others. Each thread therefore reads a byte near the end of a later chunk beforehand. */
static void prefault_later_cut(const struct shared_input *input, struct worker *worker) {
    const struct chunk *chunk = &scratch_of(worker)->chunk;
    const size_t ahead = chunk->size + engine_threads(worker) * input->chunker.size;
    if (input->end != NULL && !chunk->last && ahead < (size_t)(input->end - chunk->text))
        (void)((const volatile char *)chunk->text)[ahead];
}

static bool work_on_chunk(void *context, struct unit *unit, spg_error *error) {
    prefault_later_cut(context, unit->worker);
    bool fine = chunk_work(context, unit, error);
    if (fine && scratch_of(unit->worker)->chunk.stalled)
        queue_resume(unit);
    return fine;
}

static void decode_ahead(void *context) {
    const struct shared_input *input = context;
    stream_work_ahead(input->chunker.stream);
}

static bool deliver_text(void *context, const struct unit *unit, spg_error *error) {
    const struct run *run = ((const struct shared_input *)context)->run;
    return run->deliver(run->emit_context, unit->text, error);
}

static bool after_chunk(void *context, uint64_t done, spg_error *error) {
    const struct shared_input *input = context;
    const struct run *run = input->run;
    if (input->has_stalled && run->output != NULL && !output_finish(run->output, error))
        return false;
    return progress_report(run->progress, done, input->stored_size) ||
           error_set(error, SPG_CANCELLED, "cancelled");
}

/* ---- Cutting the text ---- */

/* Index 0 gives the line that closes the cases, and index i + 1 the one that closes step i. */
static const struct closing_line *closing_line_at(const struct format *format, unsigned index) {
    return index == 0 ? &format->closing : &format->steps[index - 1].closing;
}

/* Whether the token cannot be in the middle of a closing line. */
static bool may_end_early(void *context, const char *token, const char *end) {
    const struct format *format = context;
    int64_t number = 0;
    const char *bad = NULL;
    bool is_number = scan_wide_token(token, end, &number, &bad) != NULL;
    for (unsigned i = 0; is_number && i <= format->step_count; i++)
        for (unsigned k = 0; k + 1 < closing_line_at(format, i)->length; k++)
            if (closing_line_at(format, i)->numbers[k] == number)
                return false;
    return true;
}

/* Someone may be waiting for each answer, unless it goes into a compressed file. */
static bool answers_promptly(const struct run *run) {
    return run->check_level != CHECK_LEVEL_FORM &&
           (run->output != NULL ? output_is_plain(run->output) : run->deliver != NULL);
}

/* The framer must see a whole closing line at once: from its first token, or in a strict run from
 * the case before, after which an empty line may be due. */
static void set_up_chunker(struct shared_input *input) {
    struct chunker *chunker = &input->chunker;
    struct format *format = &input->framer.format;
    const bool strict = input->run->check_level == CHECK_LEVEL_FORM;
    for (unsigned i = 0; i <= format->step_count; i++)
        if (closing_line_at(format, i)->length > 0)
            chunker->lookahead =
                MAX(chunker->lookahead, closing_line_at(format, i)->length - !strict);
    chunker->in_place = chunker->stream->ended;
    chunker->has_words = format->has_words;
    chunker->keeps_gaps = strict || chunker->lookahead > 0;
    chunker->may_end_early = answers_promptly(input->run) ? may_end_early : NULL;
    chunker->context = format;
    input->end = chunker->stream->ended ? chunker->stream->end : NULL;
}

/* ---- The start of the text ---- */

/* What the first lines suggest, in case the input is refused. */
struct hints {
    spg_layout layout; /* where one was given: the one that the text shows, if any */
    char input[160];
};

static bool pass_byte_order_mark(struct shared_input *input, spg_error *error) {
    input->bytes = decode_skip_mark(input->chunker.stream);
    if (input->bytes == 0 || (input->run->check_level != CHECK_LEVEL_FORM && !input->run->raw))
        return true;
    error_set(error, SPG_BAD_INPUT, "found a byte-order mark, expected plain ASCII text");
    return place_error(input->place, error);
}

/* From a terminal or a slow pipe it takes only as much as the layout needs. */
static struct chunk peek_sample(const struct shared_input *input, bool needs_two_lines) {
    struct stream *stream = input->chunker.stream;
    size_t size = stream_peek(stream, 1);
    for (; size <= LAYOUT_SAMPLE && !stream->ended; size = stream_peek(stream, size + 1)) {
        struct passage passage = {.text = stream->next, .end = stream->next + size};
        if (answers_promptly(input->run) && (!needs_two_lines || layout_has_two_lines(&passage)) &&
            stream_is_stalled(stream))
            return (struct chunk){.text = stream->next, .size = size};
    }
    return size <= LAYOUT_SAMPLE ? chunk_at_end(stream->next, size, stream_error(stream))
                                 : (struct chunk){.text = stream->next, .size = LAYOUT_SAMPLE};
}

/* Learns from the start of the text how its lines end and how its cases are laid out. */
static bool read_sample(struct shared_input *input, struct hints *hints, spg_error *error) {
    const struct problem *problem = input->run->problem;
    struct format *format = &input->framer.format;
    const bool may_join =
        input->run->many_tests && format->one_case && problem_is_built_in(problem->name);
    struct chunk sample = peek_sample(input, format->layout == SPG_LAYOUT_DETECT || may_join);
    input->newline = place_find_newline(sample.text, sample.size);
    if (problem->shape == SPG_FIELDS)
        return true;

    struct passage passage = {sample.text, sample.text + sample.size, input->place, input->newline};
    bool whole = sample.last && sample.error == NULL;
    if (!problem_has_answers(problem))
        layout_suggest_input(problem, &passage, hints->input, sizeof hints->input);
    if (format->layout != SPG_LAYOUT_DETECT) {
        if (format->closing.length == 0)
            hints->layout = layout_apparent(problem, &passage, whole);
        /* One-case tests may be joined, but a count or a stray root must not pass for that. */
        if (may_join && hints->layout == SPG_LAYOUT_BARE)
            format->one_case = false;
        return true;
    }
    if (layout_detect(problem, &passage, whole, &format->layout, error))
        return true;
    if (sample.error != NULL)
        *error = *sample.error;
    return false;
}

/* ---- A run ---- */

static void add_hints(const struct hints *hints, spg_layout layout, spg_error *error) {
    bool counted = hints->layout == SPG_LAYOUT_COUNTED;
    if (hints->layout != SPG_LAYOUT_DETECT && hints->layout != layout)
        error_append(error, "; the input seems to %s a case count, but was read as %s",
                     counted ? "start with" : "lack", counted ? "bare" : "counted");
    error_append(error, "%s", hints->input);
}

static bool run_chunks(struct worker *worker, struct shared_input *input, spg_error *error) {
    struct queue_job job = {.take = take_chunk,
                            .hand_over = input->chunker.stream->ended ? NULL : hand_over_chunk,
                            .work = work_on_chunk,
                            .prepare = decode_ahead,
                            .deliver = input->run->deliver != NULL ? deliver_text : NULL,
                            .written = after_chunk,
                            .context = input,
                            .output = input->run->output};
    bool fine = framer_init(&input->framer, error);
    set_up_chunker(input);
    fine = fine && queue_run(worker, &job, error);
    chunker_free(&input->chunker);
    framer_free(&input->framer);
    return fine;
}

static bool run_text(struct worker *worker, struct shared_input *input, struct run_totals *totals,
                     spg_error *error) {
    struct hints hints = {0};
    bool fine = (pass_byte_order_mark(input, error) && read_sample(input, &hints, error)) ||
                error_add_place(error, input->name);
    if (fine) {
        totals->layout = input->framer.format.layout;
        fine = run_chunks(worker, input, error);
        totals->cases = input->framer.cases;
        totals->bytes = input->bytes;
        totals->serial_seconds = input->taking_seconds + input->framing_seconds;
    }
    if (!fine && error->status == SPG_BAD_INPUT)
        add_hints(&hints, input->framer.format.layout, error);
    return fine;
}

/* A format without steps takes any bytes as one case. */
static bool pass_bytes(struct stream *text, const char *name, struct run_totals *totals,
                       spg_error *error) {
    *totals = (struct run_totals){.layout = SPG_LAYOUT_BARE, .cases = 1};
    for (size_t size = 0; (size = stream_peek(text, 1)) > 0; totals->bytes += size)
        stream_skip(text, size);
    if (stream_error(text) == NULL)
        return true;
    *error = *stream_error(text);
    return error_add_place(error, name);
}

/* Damaged compressed data often decodes to wrong text, and shows itself only at the checksum. So
 * before the text takes all the blame, read on for a moment, unless that could mean waiting. */
static void mention_damage(struct stream *text, spg_error *error) {
    const size_t farthest = 256 * MIB;
    if (stream_progress(text).total == 0 || text->below == NULL)
        return;
    for (size_t passed = 0, size = 0; passed < farthest && (size = stream_peek(text, 1)) > 0;
         passed += size)
        stream_skip(text, size);
    const spg_error *damage = stream_error(text);
    if (damage != NULL && damage->status == SPG_BAD_INPUT &&
        strstr(error->message, damage->message) == NULL)
        error_append(error, "; also, %s", damage->message);
}

/* Decoding ahead takes memory for each thread that may help. Inside a set, every thread may have an
 * input of its own, so each input allows only a few. */
static unsigned decoding_threads(const struct worker *worker) {
    enum { MOST_IN_A_SET = 3 };
    return worker->depth == 0 ? engine_threads(worker) : MIN(engine_threads(worker), MOST_IN_A_SET);
}

bool run_input(struct worker *worker, const struct run *run, struct stream *input, const char *name,
               struct run_totals *totals, spg_error *error) {
    struct engine *engine = engine_of(worker);
    *totals = (struct run_totals){0};
    struct stream *text = run->raw ? input : decode_text(input, decoding_threads(worker), error);
    if (text == NULL)
        return error_add_place(error, name);
    const struct problem *problem = run->problem;
    struct shared_input shared = {
        .run = run,
        .name = name,
        .stored_size = stream_progress(text).total,
        .token_type = evaluate_token_type(run),
        .chunker = {.stream = text, .size = engine->chunk_size},
        .counted = COUNTER_INITIALIZER,
        .turn = COUNTER_INITIALIZER,
        .framer = {.format = problem->format,
                   .limits = run->limits,
                   .many_tests = run->many_tests,
                   .layout_was_detected = problem->format.layout == SPG_LAYOUT_DETECT,
                   .spills = &engine->spills},
        .place = {1, 1}};
    bool fine = problem->format.step_count > 0 ? run_text(worker, &shared, totals, error)
                                               : pass_bytes(text, name, totals, error);
    if (!fine && error->status == SPG_BAD_INPUT)
        mention_damage(text, error);
    /* If the file changed under us, neither the answers nor a complaint about it can be trusted. */
    if ((fine || error->status == SPG_BAD_INPUT) && !stream_verify(text, error))
        fine = error_add_place(error, name);
    stream_close(text);
    return fine;
}

bool run_to_sink(struct worker *worker, struct run run, struct stream *input, const char *name,
                 struct sink sink, struct run_totals *totals, spg_error *error) {
    run.output = input != NULL ? output_create(sink, OUTPUT_PLAIN, error) : NULL;
    if (run.output == NULL) {
        stream_close(input);
        return false;
    }
    bool fine = run_input(worker, &run, input, name, totals, error);
    /* The answers before a case that is beyond the search are right, and may be compared. */
    fine = (fine || error->beyond_search) && output_finish(run.output, error) && fine;
    output_free(run.output);
    return fine;
}
