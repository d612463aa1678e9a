#include "support/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "format/write.h"
#include "scan/kernel.h"
#include "support/formats.h"
#include "support/plain.h"
#include "support/reader.h"
#include "support/streams.h"

enum { PIPE_STEP = 1000, MOST_FRAMES = 8 };

static struct buffer draw_plain_problem(struct random *random, spg_layout layout) {
    static const char *const GAMES[] = {"parity", "airports", "hackenbush", "polygon"};
    const char *game = GAMES[random_below(random, COUNT_OF(GAMES))];
    bool is_polygon = strcmp(game, "polygon") == 0;
    const char *input = random_below(random, 4) == 0 || strcmp(game, "airports") == 0
                            ? "n k; tree(n)\nroot: k"
                            : "n; tree(n)";
    const char *blank = random_coin(random) ? "allowed" : "none";
    uint32_t min_n = random_below(random, 4);
    struct buffer text = {0};
    spg_error error;
    bool fine = buffer_printf(
        &text, &error, "cases: %s\nblank: %s\ninput: %s\ngame: %s\nlimits: n >= %" PRIu32 "\n",
        layout == SPG_LAYOUT_BARE ? "until end" : "T", blank,
        is_polygon ? "n; triangulation(n)\nbase: 0" : input, game, min_n);
    const char *const limits[] = {"n <= 30", "sum(n) <= 150", is_polygon ? "" : "degree <= 4",
                                  layout == SPG_LAYOUT_COUNTED ? "2 <= T <= 10" : ""};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        fine = fine && buffer_printf(&text, &error, " %s\n", random_coin(random) ? limits[i] : "");
    if (!fine)
        abort();
    return text;
}

static struct problem draw_problem(struct random *random, uint32_t most_n) {
    spg_layout layout = (spg_layout)random_below(random, 3);
    struct buffer text =
        most_n > 0 ? formats_draw_problem(random, most_n) : draw_plain_problem(random, layout);
    struct problem problem;
    spg_error error;
    if (!problem_parse(text.data, text.size, "drawn.spg", NULL, &problem, &error)) {
        (void)fprintf(stderr, "%s\n%s", error.message, text.data);
        abort();
    }
    if (most_n == 0)
        problem.format.layout = layout;
    buffer_free(&text);
    return problem;
}

struct setting setting_draw(struct random *random, unsigned most_threads, uint32_t most_n) {
    static const size_t CHUNK_SIZES[] = {1, 2, 3, 5, 8, 17, 64, 300, 5000, 0};
    struct setting setting = {.check_level = (enum check_level)random_below(random, 3)};
    if (most_n > 0 && random_coin(random))
        setting.check_level = CHECK_LEVEL_FORM;
    setting.limited =
        setting.check_level != CHECK_LEVEL_RANGES && random_below(random, 4) < (most_n > 0 ? 3 : 1);
    setting.problem = draw_problem(random, most_n);
    setting.wants_tokens = random_below(random, 4) == 0;
    setting.moves = random_coin(random) && most_n == 0;
    setting.source = (enum audit_source)random_below(random, 3);

    uint32_t kernels = 1;
    while (kernel_at(kernels) != NULL)
        kernels++;
    setting.engine.kernel = kernel_at(random_below(random, kernels))->name;
    setting.engine.threads = random_between(random, 1, most_threads);
    setting.engine.chunk_size = CHUNK_SIZES[random_below(random, COUNT_OF(CHUNK_SIZES))];
    setting.engine.all_heavy = most_threads > 1 && random_below(random, 3) == 0;
    setting.engine.giant_n = random_below(random, 3) == 0 ? random_between(random, 1, 10) : 0;
    return setting;
}

/* ---- Running ---- */

static uint64_t digest_of(const char *text, size_t size) {
    uint64_t digest = 0;
    for (size_t i = 0; i < size; i++)
        digest = 1000003 * digest + (unsigned char)text[i];
    return digest;
}

static uint64_t digest_of_case(const struct format *format, const struct tokens *tokens) {
    struct buffer text = {0};
    spg_error error;
    if (!format_write_case(format, tokens, true, &text, &error))
        abort();
    uint64_t digest = digest_of(text.data, text.size);
    buffer_free(&text);
    return digest;
}

static bool record(void *context, const struct batch *batch, struct buffer *text,
                   spg_error *error) {
    const struct setting *setting = *(const struct setting **)context;
    for (size_t i = 0; i < batch->count; i++) {
        const spg_verdict *verdict = &batch->verdicts[i];
        struct answered answered;
        memset(&answered, 0, sizeof answered); /* its padding is compared too */
        answered.case_number = batch->first_case + i;
        if (setting->wants_tokens) {
            const struct tokens tokens = batch_tokens(batch, i);
            answered.digest = digest_of_case(&setting->problem.format, &tokens);
        }
        answered.n = batch->cases[i].n;
        answered.verdict.first_wins = verdict->first_wins;
        answered.verdict.grundy = verdict->grundy;
        answered.verdict.move_length = verdict->move_length;
        memcpy(answered.verdict.move, verdict->move, verdict->move_length * sizeof(uint64_t));
        if (!buffer_append(text, &answered, sizeof answered, error))
            return false;
    }
    return true;
}

static struct run run_of(const struct setting *setting) {
    return (struct run){.problem = &setting->problem,
                        .limits = setting->limited ? setting->problem.limits : NULL,
                        .check_level = setting->check_level,
                        .detail = setting->moves ? DETAIL_MOVES : DETAIL_VERDICTS,
                        .wants_tokens = setting->wants_tokens,
                        .emit = record};
}

struct outcome audit_run(struct worker *worker, const struct setting *setting,
                         struct stream *input) {
    struct outcome outcome = {0};
    spg_error unused;
    struct run run = run_of(setting);
    run.emit_context = (void *)&setting;
    run.output = output_create(collector(&outcome.answers), OUTPUT_PLAIN, &unused);
    if (input == NULL || run.output == NULL)
        abort();
    if (run_input(worker, &run, input, "input", &outcome.totals, &outcome.error))
        outcome.error = (spg_error){0};
    if (!output_finish(run.output, &unused))
        abort();
    output_free(run.output);
    return outcome;
}

static struct outcome run_text(struct worker *worker, const struct setting *setting,
                               const char *text, size_t size) {
    spg_error unused;
    if (setting->source == AUDIT_PIPE)
        return audit_run(worker, setting, trickle(text, size, 1 + size % PIPE_STEP, false));
    if (setting->source == AUDIT_MEMORY)
        return audit_run(worker, setting, stream_from_memory(text, size, &unused));
    struct buffer frames = {0};
    size_t step = size / MOST_FRAMES + 1;
    for (size_t at = 0; at <= size; at += step)
        append_zstd_frame(&frames, text + at, MIN(step, size - at), at / step % 3 != 2);
    struct outcome outcome =
        audit_run(worker, setting, stream_from_memory(frames.data, frames.size, &unused));
    buffer_free(&frames);
    return outcome;
}

/* ---- Comparing ---- */

static bool same_fault(const struct setting *setting, const struct read_fault *fault,
                       const spg_error *error) {
    if (!fault->found)
        return error->status == SPG_OK;
    bool place_may_be_lost = fault->in_rows && setting->source != AUDIT_MEMORY &&
                             setting->check_level != CHECK_LEVEL_FORM;
    return error->status == SPG_BAD_INPUT &&
           (error->case_number == fault->case_number ||
            ((error->case_number == 0 || error->case_number + 1 == fault->case_number) &&
             fault->between_cases)) &&
           ((error->line == fault->line &&
             (error->column == fault->column || error->column == fault->other_column)) ||
            (error->line == 0 && place_may_be_lost));
}

static bool same_answer(const struct setting *setting, const struct reading *reading, size_t index,
                        const struct answered *answer) {
    const struct read_case *read = &reading->cases[index];
    if (answer->case_number != index + 1 ||
        (setting->wants_tokens &&
         answer->digest != digest_of(reading->exact + read->exact_start, read->exact_size)))
        return false;
    if (!problem_has_answers(&setting->problem))
        return true;
    const struct plain_structure *structure = &reading->structures[read->first_structure];
    const spg_case game_case = {
        .n = structure->n, .root = structure->root, .rows = structure->rows};
    return answer->n == structure->n &&
           (structure->flawed || plain_confirms(setting->problem.game->name, &game_case,
                                                &answer->verdict, setting->moves));
}

static bool same_answers(const struct setting *setting, const struct reading *reading,
                         const struct outcome *outcome, spg_error *difference) {
    const struct answered *answers = (const void *)outcome->answers.data;
    size_t count = outcome->answers.size / sizeof *answers;
    /* A strict run may count the white space around a case as part of it, or not. */
    bool may_be_one_off = setting->check_level == CHECK_LEVEL_FORM && reading->fault.found;
    if (count != reading->case_count && !(may_be_one_off && count + 1 == reading->case_count))
        return error_set(difference, SPG_SYSTEM, "%zu answers, not %zu", count,
                         reading->case_count);
    for (size_t i = 0; i < count; i++)
        if (!same_answer(setting, reading, i, &answers[i]))
            return error_set(difference, SPG_SYSTEM, "a wrong answer to case %zu", i + 1);
    return true;
}

static bool matches(const struct setting *setting, struct reader_options options, const char *text,
                    size_t size, const struct outcome *outcome, spg_error *difference) {
    struct reading reading = reader_read(setting->problem.text, options, text, size);
    const struct read_fault *fault = &reading.fault;
    if (reading.other_fault.found && same_fault(setting, &reading.other_fault, &outcome->error))
        fault = &reading.other_fault;
    bool same = same_fault(setting, fault, &outcome->error)
                    ? same_answers(setting, &reading, outcome, difference)
                    : error_set(difference, SPG_SYSTEM,
                                "'%s', not %s at %" PRIu64 ":%" PRIu64 " in case %" PRIu64,
                                outcome->error.message, fault->found ? fault->why : "no fault",
                                fault->line, fault->column, fault->case_number);
    reading_free(&reading);
    return same;
}

static bool is_right(const struct setting *setting, const char *text, size_t size,
                     const struct outcome *outcome, spg_error *difference) {
    /* Which layouts are refused is for tests/lib/engine/layout.c. One that is found is held to. */
    if (setting->problem.format.layout == SPG_LAYOUT_DETECT &&
        outcome->totals.layout == SPG_LAYOUT_DETECT)
        return (outcome->error.status == SPG_BAD_INPUT && outcome->answers.size == 0) ||
               error_set(difference, SPG_SYSTEM, "no layout, and '%s'", outcome->error.message);
    const spg_layout stated = setting->problem.format.layout;
    struct reader_options options = {
        .strict = setting->check_level == CHECK_LEVEL_FORM,
        .limited = setting->limited,
        .layout = stated != SPG_LAYOUT_DETECT ? stated : outcome->totals.layout};
    /* A trusting run may still come upon a flaw, where its game needs the order. A plain tree or
     * polygon may be scanned in 32 bits, where a sign is no part of a number. */
    for (unsigned way = 0; way < 4; way++) {
        options.trusting = way / 2 == 0;
        options.narrow = way % 2 == 0;
        if ((!options.trusting || setting->check_level == CHECK_LEVEL_RANGES) &&
            (!options.narrow || setting->problem.shape != SPG_FIELDS) &&
            matches(setting, options, text, size, outcome, difference))
            return true;
    }
    return false;
}

static bool add_setting(const struct setting *setting, spg_error *difference) {
    const struct engine_options *engine = &setting->engine;
    return error_set(difference, SPG_SYSTEM,
                     "%s (%s, shape %d, layout %d, check_level %d, limited %d, tokens %d, moves "
                     "%d, source %d, %s, "
                     "%u threads, chunks of %zu, giants from %" PRIu32 ")",
                     difference->message, setting->problem.name, setting->problem.shape,
                     setting->problem.format.layout, setting->check_level, setting->limited,
                     setting->wants_tokens, setting->moves, setting->source,
                     engine->kernel != NULL ? engine->kernel : "default", engine->threads,
                     engine->chunk_size, engine->giant_n);
}

bool audit_on(struct worker *worker, const struct setting *setting, const char *text, size_t size,
              spg_error *difference) {
    struct outcome outcome = run_text(worker, setting, text, size);
    bool right = is_right(setting, text, size, &outcome, difference);
    buffer_free(&outcome.answers);
    return right || add_setting(setting, difference);
}

static struct outcome run_apart(const struct setting *setting, struct engine_options options,
                                const char *text, size_t size) {
    spg_error unused;
    struct worker *worker = engine_open(&options, &unused);
    if (worker == NULL)
        abort();
    struct outcome outcome = run_text(worker, setting, text, size);
    engine_close(worker);
    return outcome;
}

static bool same_outcome(const struct outcome *first, const struct outcome *second) {
    size_t size = first->answers.size;
    return size == second->answers.size &&
           (size == 0 || memcmp(first->answers.data, second->answers.data, size) == 0) &&
           strcmp(first->error.message, second->error.message) == 0;
}

bool audit(const struct setting *setting, const char *text, size_t size, spg_error *difference) {
    struct engine_options simplest = {
        .threads = 1, .kernel = "scalar", .chunk_size = setting->engine.chunk_size};
    struct outcome outcome = run_apart(setting, setting->engine, text, size);
    struct outcome simple = run_apart(setting, simplest, text, size);
    bool right = is_right(setting, text, size, &outcome, difference) &&
                 (same_outcome(&outcome, &simple) ||
                  error_set(difference, SPG_SYSTEM, "'%s', but '%s' or other moves on one thread",
                            outcome.error.message, simple.error.message));
    buffer_free(&outcome.answers);
    buffer_free(&simple.answers);
    return right || add_setting(setting, difference);
}
