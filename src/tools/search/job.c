#include "search/job.h"

enum {
    BYTES_PER_RUN = 32 * KIB, /* of input take about as long as the start of a program */
    PARENT_DRAWS = 6
};

void job_memory_free(struct job_memory *memory) {
    change_memory_free(&memory->change);
    outline_free(&memory->subject.outline);
    outline_free(&memory->smaller.outline);
    case_list_free(&memory->middle.input);
    case_list_free(&memory->spare);
    buffer_free(&memory->text.text);
    record_free(&memory->record);
    test_free(&memory->test);
    spool_free(&memory->output);
    buffer_free(&memory->answer);
}

/* ---- Trying one input ---- */

static bool is_within(const struct space *space, const struct field_ranges *extent) {
    for (unsigned f = 0; f < space_format(space)->field_count; f++)
        if (extent->fields[f].low < space->ranges[f].low ||
            extent->fields[f].high > space->ranges[f].high)
            return false;
    return true;
}

static bool answer(struct work *work, struct candidate *candidate, spg_error *error) {
    const struct input_search *search = work->search;
    struct job *job = work->job;
    struct test *test = &work->memory->test;
    struct buffer *text = &work->memory->answer;
    bool is_beyond = search->model_failures > 0 && !is_within(&search->space, &candidate->extent);
    if (!is_beyond && !jury_answer(&work->jury, work->worker, test, error)) {
        if (!is_left_unanswered(test, error))
            return false;
        job->model_has_failed = true;
        job->model_failure = *error;
        job->unanswered = candidate->extent;
        job->model_seconds = test->model_run.seconds;
        job->failure.attempt.process = test->model_run;
    }
    job->coverage.cpu_seconds += test->model_run.cpu_seconds;
    bool is_unanswered =
        is_beyond || (job->model_has_failed && test->answered_by != ANSWERED_BY_GAME);
    if (is_unanswered) {
        test->answered_by = ANSWERED_BY_NOBODY;
        spool_clear(&test->answer);
        job->coverage.unanswered++;
    } else {
        field_ranges_add(&job->coverage.answered, &candidate->extent);
    }
    if (!copy_spool(&test->answer, text, error))
        return false;
    candidate->answer = answer_summarize(text->data, text->size);
    return true;
}

/* A game may refuse what the limits allow. A change then just went too far; but if the generator
 * makes such an input, the problem file lacks a limit. */
static bool passes_over(const struct work *work, spg_error *error) {
    if (error->status != SPG_BAD_INPUT || work->memory->test.model_state != MODEL_NOT_RUN)
        return false;
    error->status = SPG_BAD_REQUEST;
    return work->job->source != SOURCE_GIVEN && work->job->source != SOURCE_LISTED;
}

/* Only a real start shows a failure. */
static bool attempt(struct work *work, struct candidate *candidate, spg_error *error) {
    const struct goal *goal = work->search->goal;
    struct job *job = work->job;
    struct test *test = &work->memory->test;
    struct spool *output = &work->memory->output;
    struct jury jury = work->jury;
    struct attempt made;
    if (goal->climbs)
        jury.limits.cpu_stop = 2 * jury.limits.cpu;
    if (job->coverage.unanswered > 0)
        jury.checker = NULL;
    for (bool is_sure = false; !is_sure; jury.forked = false) {
        if (!jury_attempt(&jury, test, goal->solution, output, &made, error))
            return false;
        job->coverage.cpu_seconds += attempt_seconds(&made);
        is_sure = !made.process.forked || (goal->verdicts >> made.verdict & 1) == 0;
    }
    candidate->seconds = attempt_seconds(&made);
    if ((goal->verdicts >> made.verdict & 1) == 0)
        return true;
    job->has_failure = true;
    work->has_failed_middle = candidate == &work->memory->middle;
    job->failure.input_number = job->coverage.inputs;
    return failure_record(&job->failure, test, output, &made, error);
}

bool work_try_input(struct work *work, struct candidate *candidate, bool must_be_new,
                    bool *is_tried, spg_error *error) {
    const struct input_search *search = work->search;
    const struct format *format = space_format(work->space);
    struct job_memory *memory = work->memory;
    struct coverage *coverage = &work->job->coverage;
    const struct buffer *text = &memory->text.text;
    *is_tried = false;
    memory->text.format = *format;
    coverage->runs++;
    if (candidate->input.count == 0)
        return true;
    if (!case_list_write(&candidate->input, &memory->text, error))
        return false;
    coverage->runs += text->size / BYTES_PER_RUN;
    uint64_t hash = hash_bytes(text->data, text->size);
    if (must_be_new && key_set_has(&search->tried, hash))
        return true;
    work->job->hash = work->job->hash != 0 ? work->job->hash : hash;

    if (!test_start(&memory->test, work->space, text, error))
        return false;
    if (!jury_check_limits(&work->jury, work->worker, &memory->test, work->space->subtask, error))
        return error->status == SPG_BAD_INPUT;
    if (memory->test.cases != candidate->input.count)
        return true;
    if (!jury_ask_validators(&work->jury, &memory->test, work->space->subtask, error)) {
        coverage->refused++;
        return error->status == SPG_BAD_INPUT;
    }
    if (!case_list_measure(&candidate->input, format, &memory->record, &candidate->extent, error))
        return false;
    candidate_measure_variety(candidate, format, &memory->record);
    if (work->job->source != SOURCE_GIVEN && work->job->source != SOURCE_LISTED &&
        !is_within(search->whole, &candidate->extent))
        return true;
    if (!answer(work, candidate, error))
        return passes_over(work, error);
    *is_tried = true;
    candidate->hash = hash;
    candidate->family = work->family != 0 ? work->family : hash;
    candidate->scale = scale_of(search->whole, &candidate->extent);
    candidate->edge = (struct edge){0};
    candidate->response = candidate->deciding = 0;
    candidate->was_changed = false;
    coverage->inputs++;
    coverage->cases += candidate->input.count;
    coverage->most_cases = MAX(coverage->most_cases, candidate->input.count);
    field_ranges_add(&coverage->tried, &candidate->extent);
    if (search->progress.function != NULL && work->worker == search->worker)
        progress_report(search->progress, search->coverage.inputs + coverage->inputs, 0);
    return search->goal->solution == NULL || attempt(work, candidate, error);
}

/* ---- Drawing an input ---- */

/* Each class of answer gets the same attention, however rare it is. Within it, inputs in which
 * many numbers decide get more. NULL if there is none. */
static const struct candidate *choose_parent(const struct work *work, enum scale scale) {
    const struct input_search *search = work->search;
    const struct candidate *favourite =
        &search->favourites[random_magnitude(work->random, SLOWEST_KEPT - 1)];
    if (favourite->input.count > 0 && (search->goal->climbs || favourite->scale == scale) &&
        !random_one_in(work->random, 3))
        return favourite;
    if (search->highest[scale] != NULL && random_one_in(work->random, 8))
        return search->highest[scale];
    const struct buffer *classes[ANSWER_CLASSES];
    unsigned count = 0;
    for (unsigned i = 0; i < ANSWER_CLASSES; i++)
        if (search->members[scale][i].size > 0)
            classes[count++] = &search->members[scale][i];
    if (count == 0)
        return NULL;
    const struct buffer *members = classes[random_below(work->random, count)];
    const struct candidate *const *list = (const void *)members->data;
    size_t last = members->size / sizeof(void *) - 1;
    const struct candidate *best = NULL;
    for (int draws = random_coin(work->random) ? PARENT_DRAWS : 1; draws > 0; draws--) {
        const struct candidate *drawn = list[random_up_to(work->random, last)];
        best = best == NULL || drawn->deciding > best->deciding ? drawn : best;
    }
    return best;
}

/* Changes the subject into the candidate's input. A change that cannot be mended is passed over. */
static bool apply(struct work *work, struct change change, struct candidate *candidate,
                  spg_error *error) {
    struct job_memory *memory = work->memory;
    if (!change_apply(work->worker, &memory->change, &memory->subject, &change, &memory->spare,
                      error))
        return false;
    if (memory->spare.count > 0) {
        const struct case_list former = candidate->input;
        candidate->input = memory->spare;
        memory->spare = former;
        work->has_changed = true;
        work->change = change.kind;
    }
    return true;
}

/* `from` may be the candidate's own input. */
static bool change_at_random(struct work *work, const struct case_list *from, bool makes_pattern,
                             struct candidate *candidate, spg_error *error) {
    struct subject *subject = &work->memory->subject;
    return subject_choose(subject, from, random_up_to(work->random, from->count - 1), error) &&
           apply(work, change_draw(subject, work->space->ranges, makes_pattern, work->random),
                 candidate, error);
}

static bool make(struct work *work, const struct space *space, struct candidate *candidate,
                 unsigned attempt, spg_error *error) {
    candidate->has_recipe = true;
    return recipe_make(work->worker, &work->memory->change.gen, space, &candidate->recipe, attempt,
                       &candidate->input, error);
}

/* A rare answer that chance gives only to a small case often stays if its values are repeated. */
static bool enlarge(struct work *work, enum scale scale, const struct candidate *parent,
                    struct candidate *child, spg_error *error) {
    struct job_memory *memory = work->memory;
    if (!parent->has_recipe)
        child->recipe = recipe_draw(work->space, scale, false, work->random);
    recipe_enlarge(work->space, scale, &parent->extent, &child->recipe, work->random);
    const struct change change = {CHANGE_ENLARGE, .smaller = &memory->smaller,
                                  .seed = random_next(work->random)};
    return make(work, work->space, child, 0, error) &&
           (child->input.count == 0 ||
            (subject_choose(&memory->smaller, &parent->input, 0, error) &&
             subject_choose(&memory->subject, &child->input, 0, error) &&
             apply(work, change, child, error)));
}

/* Makes the job's first candidate from a new recipe, or from its parent's recipe or input. */
static bool draw(struct work *work, enum scale scale, const struct candidate *parent,
                 spg_error *error) {
    const struct goal *goal = work->search->goal;
    struct random *random = work->random;
    struct candidate *child = &work->job->found[0];
    unsigned more_changes = random_one_in(random, 3) ? random_between(random, 1, 2) : 0;
    case_list_cut(&child->input, 0);
    child->has_recipe = parent == NULL || parent->has_recipe;
    child->recipe = parent != NULL
                        ? parent->recipe
                        : recipe_draw(work->space, scale,
                                      goal->solution != NULL && random_coin(random), random);
    bool is_smaller = parent != NULL && parent->scale < scale && !space_counts_nothing(work->space);
    if (is_smaller && !(parent->has_recipe && random_one_in(random, 3)))
        return enlarge(work, scale, parent, child, error);
    bool varies = child->has_recipe && (is_smaller || random_one_in(random, goal->climbs ? 2 : 5));
    if (parent != NULL && varies) {
        (is_smaller ? recipe_resize : recipe_vary)(work->space, scale, &child->recipe, random);
        more_changes = 0;
    }
    bool ok = parent == NULL || varies
                  ? make(work, work->space, child, 0, error)
                  : change_at_random(work, &parent->input, false, child, error);
    if (ok && parent == NULL && child->input.count > 0 && !space_counts_nothing(work->space) &&
        random_one_in(random, 3))
        ok = change_at_random(work, &child->input, true, child, error);
    for (; ok && more_changes > 0 && child->input.count > 0; more_changes--)
        ok = change_at_random(work, &child->input, false, child, error);
    return ok;
}

static bool explore(struct work *work, enum scale scale, spg_error *error) {
    struct job *job = work->job;
    struct candidate *child = &job->found[0];
    bool grows = scale != SCALE_SMALL && random_one_in(work->random, 3);
    enum scale from = grows ? random_below(work->random, scale) : scale;
    const struct candidate *parent =
        random_one_in(work->random, 3) ? NULL : choose_parent(work, from);
    bool is_tried = false;
    work->family = parent != NULL ? parent->family : 0;
    if (!draw(work, scale, parent, error) || !work_try_input(work, child, true, &is_tried, error))
        return false;
    job->found_count = is_tried;
    if (!is_tried || work_is_over(work) || work->search->goal->climbs ||
        job->coverage.unanswered > 0)
        return true;
    return neighbours_find(work, parent, error);
}

/* ---- The other sources ---- */

/* A recipe is followed again while the problem's own validator refuses what it gives. */
static bool try_given(struct work *work, spg_error *error) {
    enum { MOST_ATTEMPTS = 40 };
    struct job *job = work->job;
    struct candidate *given = &job->found[0];
    bool has_input = given->input.count > 0;
    bool is_tried = false;
    unsigned attempts = 0;
    do {
        if ((!has_input && !make(work, work->search->whole, given, attempts, error)) ||
            !work_try_input(work, given, false, &is_tried, error))
            return false;
    } while (!has_input && !is_tried && job->coverage.refused == ++attempts &&
             attempts < MOST_ATTEMPTS && job->coverage.runs < MOST_JOB_RUNS);
    job->found_count = is_tried;
    return true;
}

static bool try_generator(struct work *work, spg_error *error) {
    enum { LARGEST_SEED = 1000000000 };
    const struct generators *generators = work->search->generators;
    struct candidate *made = &work->job->found[0];
    struct spool *text = &work->memory->output;
    size_t line = 0;
    do
        line = random_below(work->random, generators->lines.count);
    while (!generators->lines.files[line].takes_seed);
    uint64_t seed = random_between(work->random, 1, LARGEST_SEED);
    work->job->coverage.runs += 20; /* it has a real start, and is often a script */
    if (!generators_run(generators, line, seed, text, error))
        return false;
    if (!case_list_read(&made->input, work->worker, work->space->problem,
                        spool_read_all(text, error), error))
        return error->status == SPG_BAD_INPUT;
    made->has_recipe = false;
    bool is_tried = false;
    bool ok = work_try_input(work, made, true, &is_tried, error);
    work->job->found_count = is_tried;
    return ok;
}

bool job_run(const struct input_search *search, struct worker *worker, struct job *job,
             spg_error *error) {
    struct job_memory *memory = &search->memories[worker->index];
    struct work work = {search,       &search->space,       worker, memory, job,
                        &job->random, .jury = *search->jury};
    work.jury.forked = search->goal->take == NULL && !search->goal->climbs;
    memory->subject.problem = memory->smaller.problem = search->space.problem;
    memory->subject.limits = memory->smaller.limits = search->space.limits;
    memory->subject.plan = search->space.plan;
    job->found_count = 0;
    job->coverage = coverage_empty();
    job->hash = 0;
    job->has_failure = job->model_has_failed = false;
    bool ok = job->source == SOURCE_GENERATOR ? try_generator(&work, error)
              : job->source >= SOURCE_GIVEN   ? try_given(&work, error)
                                              : explore(&work, (enum scale)job->source, error);
    if (ok && work.has_failed_middle)
        candidate_swap(&job->found[0], &memory->middle);
    bool keeps_text = job->model_has_failed || (search->goal->take != NULL && job->found_count > 0);
    return ok && (job->has_failure || !keeps_text ||
                  failure_record(&job->failure, &memory->test, NULL, NULL, error));
}
