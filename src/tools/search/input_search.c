#include "search/input_search.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "search/first.h"
#include "search/job.h"

enum {
    MOST_JOBS = 256, /* in a round */
    FEWEST_JOBS = 4,
    GIVEN_JOBS = 16,
    MOST_LISTED_CASES = 1000, /* in one input */
    LISTED_CASE_SUM = 100,    /* what a small case may add to a sum */
    IDLE_JOBS = 1000,         /* a source that gives nothing new for so long has run dry */
    FORGIVEN_WAITS = 10,      /* for a model that fails, whose time does not count */
    FAMILIES_KEPT = 4, /* of short inputs with one feature, so that not all are near relatives */

    /* Numbers and letters. A long input is kept only for a feature that weighs much. */
    LONG_INPUT = 20000,
    LONGEST_KEPT = 4000000,
    USUAL_KEPT_LENGTH = 16000000,
    MOST_KEPT_LENGTH = 48000000
};

struct coverage coverage_empty(void) {
    return (struct coverage){.tried = field_ranges_empty(), .answered = field_ranges_empty()};
}

void coverage_add(struct coverage *total, const struct coverage *part) {
    total->inputs += part->inputs;
    total->cases += part->cases;
    total->most_cases = MAX(total->most_cases, part->most_cases);
    total->unanswered += part->unanswered;
    total->refused += part->refused;
    total->runs += part->runs;
    total->cpu_seconds += part->cpu_seconds;
    field_ranges_add(&total->tried, &part->tried);
    field_ranges_add(&total->answered, &part->answered);
}

struct phrase coverage_describe_refusals(const struct coverage *coverage) {
    uint64_t all = coverage->inputs + coverage->refused;
    return phrase("The validator refused %" PRIu64 " of %" PRIu64 " inputs (%.0f%%).",
                  coverage->refused, all, 100 * (double)coverage->refused / (double)MAX(all, 1));
}

bool input_search_open(struct input_search *search, spg_error *error) {
    search->space = *search->whole;
    search->jobs = calloc(MOST_JOBS, sizeof *search->jobs);
    search->memories = calloc(engine_threads(search->worker), sizeof *search->memories);
    return (search->jobs != NULL && search->memories != NULL) || error_no_memory(error);
}

static void free_job(struct job *job) {
    case_list_free(&job->found[0].input);
    case_list_free(&job->found[1].input);
    failure_free(&job->failure);
}

void input_search_set_goal(struct input_search *search, const struct goal *goal) {
    search->goal = goal;
    search->deadline = goal != NULL ? goal->deadline : 0;
    search->coverage = coverage_empty();
    for (; search->failure_count > 0; search->failure_count--)
        failure_free(&search->failures[search->failure_count - 1]);
    for (size_t i = 0; i < SLOWEST_KEPT; i++) {
        case_list_free(&search->favourites[i].input);
        search->favourites[i].seconds = 0;
    }
    search->was_cut_short = search->has_missed_small_case = false;
    search->small_n = 0;
    small_inputs_free(&search->small);
    search->small = (struct small_inputs){.space = search->whole};
    key_set_free(&search->tried);
    search->tried = (struct key_set){0};
}

void input_search_close(struct input_search *search) {
    input_search_set_goal(search, NULL);
    for (size_t i = 0; search->jobs != NULL && i < MOST_JOBS; i++)
        free_job(&search->jobs[i]);
    for (size_t i = 0; search->memories != NULL && i < engine_threads(search->worker); i++)
        job_memory_free(&search->memories[i]);
    struct candidate *const *kept = NULL;
    for (size_t i = input_search_kept(search, &kept); i-- > 0;) {
        case_list_free(&kept[i]->input);
        free(kept[i]);
    }
    for (size_t i = 0; i < (size_t)SCALES * ANSWER_CLASSES; i++)
        buffer_free(&search->members[i / ANSWER_CLASSES][i % ANSWER_CLASSES]);
    buffer_free(&search->kept);
    key_set_free(&search->features);
    free(search->jobs);
    free(search->memories);
}

/* ---- Keeping what shows something new ---- */

static unsigned class_of(struct input_search *search, uint64_t kinds) {
    unsigned found = 0;
    while (found < search->class_count && search->class_kinds[found] != kinds)
        found++;
    if (found == search->class_count && found + 1 < ANSWER_CLASSES)
        search->class_kinds[search->class_count++] = kinds;
    return found;
}

static bool consider(struct input_search *search, struct candidate *candidate, spg_error *error) {
    struct feature features[MOST_FEATURES];
    size_t length = case_list_length(&candidate->input);
    candidate->answer_class = class_of(search, candidate->answer.kinds);
    size_t count = candidate_features(search->whole, candidate, features);
    struct candidate **highest = &search->highest[candidate->scale];
    bool is_highest =
        candidate->answer.highest > (*highest != NULL ? (*highest)->answer.highest : 0);
    unsigned novelty = is_highest ? 8 : 0;
    for (size_t i = 0; i < count; i++) {
        features[i].key += length < LONG_INPUT ? 2 * (candidate->family % FAMILIES_KEPT) : 0;
        if (!key_set_has(&search->features, features[i].key))
            novelty = MAX(novelty, features[i].weight);
    }
    unsigned needed = length < LONG_INPUT ? 1 : search->kept_length < USUAL_KEPT_LENGTH ? 8 : 32;
    if (novelty < needed || candidate->input.count > search->whole->min_cases ||
        length > LONGEST_KEPT || search->kept_length > MOST_KEPT_LENGTH)
        return true;

    struct candidate *kept = calloc(1, sizeof *kept);
    if (kept == NULL || !buffer_append(&search->kept, &kept, sizeof(void *), error)) {
        free(kept);
        return error_no_memory(error);
    }
    if (!candidate_copy(kept, candidate, error) ||
        !buffer_append(&search->members[kept->scale][kept->answer_class], &kept, sizeof(void *),
                       error) ||
        !key_set_reserve(&search->features, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        key_set_add(&search->features, features[i].key);
    search->kept_length += length;
    *highest = is_highest ? kept : *highest;
    return true;
}

/* The favourites stay in order, the slowest first. */
static bool favour(struct input_search *search, const struct candidate *candidate,
                   spg_error *error) {
    struct candidate *last = &search->favourites[SLOWEST_KEPT - 1];
    if (search->goal->climbs && candidate->seconds <= last->seconds)
        return true;
    if (!candidate_copy(last, candidate, error))
        return false;
    for (; last > search->favourites && (!search->goal->climbs || last->seconds > last[-1].seconds);
         last--) {
        const struct candidate moved = last[-1];
        last[-1] = *last;
        *last = moved;
    }
    return true;
}

/* ---- Taking the results of a round ---- */

/* A climb keeps only its slowest failure. */
static void add_failure(struct input_search *search, struct job *job, uint64_t earlier_inputs) {
    struct failure *failures = search->failures;
    if (search->goal->climbs && search->failure_count > 0 && job->has_failure) {
        if (attempt_seconds(&job->failure.attempt) <= attempt_seconds(&failures[0].attempt))
            return;
        failure_free(&failures[--search->failure_count]);
    }
    for (unsigned i = 0; i < search->failure_count; i++)
        if (job->has_failure && hash_bytes(failures[i].input.data, failures[i].input.size) ==
                                    hash_bytes(job->failure.input.data, job->failure.input.size))
            return;
    job->failure.input_number += earlier_inputs;
    job->failure.extent = job->found[0].extent;
    failures[search->failure_count++] = job->failure;
    job->failure = (struct failure){0};
}

static bool is_met(const struct input_search *search) {
    const struct goal *goal = search->goal;
    if (goal->climbs)
        return search->failure_count > 0 &&
               (search->failures[0].attempt.verdict != VERDICT_TOO_SLOW ||
                attempt_is_twice_too_slow(&search->failures[0].attempt, search->jury));
    return goal->solution != NULL && search->failure_count >= goal->failures;
}

static uint64_t largest_of(const struct field_ranges *extent, field_set fields) {
    uint64_t largest = 0;
    for (; fields != 0; fields &= fields - 1)
        largest = MAX(largest, bounds_magnitude(extent->fields[__builtin_ctzll(fields)]));
    return largest;
}

/* A brute force is slow on large sizes, or on large values. Later inputs keep away from whichever
 * this one had, by half of the way in bits to the largest that was answered. */
static void spare_model(struct input_search *search, const struct job *job) {
    enum { TINY = 8 };
    struct space *space = &search->space;
    bool has_sizes = largest_of(&job->unanswered, space->sizes) > TINY;
    field_set fields = has_sizes ? space->sizes : space->values;
    uint64_t failed = largest_of(&job->unanswered, fields);
    uint64_t passed = MAX(largest_of(&search->coverage.answered, fields), SMALL_CASE_VALUE);
    uint64_t most = failed / 4 + failed / 2;
    for (; passed < failed / 4; passed *= 2)
        most = failed /= 2;
    if (has_sizes)
        space_narrow_sizes(space, MIN(most, space->max_n / 4 * 3));
    else
        space_narrow_values(space, MAX(most, SMALL_CASE_VALUE));
    if (search->model_failures++ == 0)
        search->model_failure = job->model_failure;
    if (search->model_failures <= FORGIVEN_WAITS && search->deadline > 0)
        search->deadline += job->model_seconds;
}

/* A model must answer the first input, and must not crash on the smallest. */
static bool is_forgiven(const struct input_search *search, const struct job *job) {
    return search->goal->forgives_model && search->coverage.inputs > search->coverage.unanswered &&
           (job->source != SOURCE_LISTED || job->model_failure.beyond_search ||
            process_out_of_time(&job->failure.attempt.process));
}

static bool take_results(struct input_search *search, struct job *job, size_t index,
                         spg_error *error) {
    const struct goal *goal = search->goal;
    uint64_t earlier_inputs = search->coverage.inputs;
    coverage_add(&search->coverage, &job->coverage);
    if (job->model_has_failed && !is_forgiven(search, job)) {
        search->failure_count = MIN(search->failure_count, MOST_FAILURES - 1);
        failure_free(&search->failures[search->failure_count]);
        job->has_failure = false;
        job->failure.is_of_model = true;
        add_failure(search, job, earlier_inputs);
        *error = job->model_failure;
        return false;
    }
    if (job->model_has_failed)
        spare_model(search, job);
    if (job->source == SOURCE_LISTED) {
        search->has_missed_small_case |= job->coverage.inputs + job->coverage.refused == 0 ||
                                         job->coverage.unanswered > 0 || job->has_failure;
        search->small_n = search->has_missed_small_case ? search->small_n : job->small_n;
    }
    if (!key_set_reserve(&search->tried, 1, error))
        return false;
    if (job->hash != 0)
        key_set_add(&search->tried, job->hash);
    for (unsigned i = 0; i < job->found_count && job->coverage.unanswered == 0; i++)
        if (!consider(search, &job->found[i], error))
            return false;
    if ((job->has_failure || (goal->climbs && job->found_count > 0)) &&
        !favour(search, &job->found[0], error))
        return false;
    if (job->has_failure)
        add_failure(search, job, earlier_inputs);
    const struct made_test made = {index, job->found_count > 0 ? job->found : NULL,
                                   job->coverage.refused > 0, &job->failure.input,
                                   &job->failure.expected};
    return goal->take == NULL || goal->take(goal->context, &made, error);
}

/* ---- Rounds ---- */

/* A failure ends its round, since it changes what the search should do next. */
static bool run_job(void *context, struct worker *worker, size_t index, bool *ends_round,
                    spg_error *error) {
    const struct input_search *search = context;
    struct job *job = &search->jobs[index];
    bool ok = job_run(search, worker, job, error);
    *ends_round =
        job->has_failure || job->model_has_failed ||
        (job->source != SOURCE_GIVEN && search->deadline > 0 && clock_seconds() > search->deadline);
    return ok;
}

/* Runs *count jobs, and sets that to how many of them were taken. `first_index` is for `take`. */
static bool run_round(struct input_search *search, enum source source, size_t first_index,
                      size_t *count, spg_error *error) {
    size_t planned = *count;
    for (size_t i = 0; i < planned; i++) {
        search->jobs[i].source = source;
        search->jobs[i].random = random_stream(search->seed, search->jobs_done++);
    }
    size_t last = 0;
    bool ok = find_first(search->worker, planned, run_job, search, &last, error);
    *count = MIN(last + 1, planned);
    for (size_t i = 0; ok && i < *count; i++)
        ok = take_results(search, &search->jobs[i], first_index + i, error);
    for (size_t i = 0; i < planned; i++)
        if (search->jobs[i].found[0].input.numbers.capacity > (size_t)8 * LONG_INPUT)
            free_job(&search->jobs[i]);
    return ok;
}

bool input_search_try(struct input_search *search, const struct candidate *candidates,
                      const struct recipe *recipes, size_t count, spg_error *error) {
    for (size_t done = 0, round = 0; done < count && !is_met(search); done += round) {
        round = MIN(count - done, GIVEN_JOBS);
        for (size_t i = 0; i < round; i++) {
            struct candidate *given = &search->jobs[i].found[0];
            case_list_cut(&given->input, 0);
            if (recipes != NULL)
                given->recipe = recipes[done + i];
            else if (!candidate_copy(given, &candidates[done + i], error))
                return false;
        }
        if (!run_round(search, SOURCE_GIVEN, done, &round, error))
            return false;
    }
    return true;
}

static bool run_listed(struct input_search *search, uint64_t cases, size_t *count,
                       spg_error *error) {
    size_t listed = 0;
    for (; listed < *count; listed++) {
        struct job *job = &search->jobs[listed];
        job->found[0].has_recipe = false;
        if (!small_inputs_next(&search->small, search->worker, cases, &job->found[0].input, error))
            return false;
        job->small_n = search->small.done_n;
        if (job->found[0].input.count == 0)
            break;
    }
    *count = listed;
    bool ok = run_round(search, SOURCE_LISTED, 0, count, error);
    search->small.is_over |= *count < listed || search->has_missed_small_case;
    if (*count == listed && !search->has_missed_small_case)
        search->small_n = search->small.done_n;
    return ok;
}

bool input_search_try_smallest(struct input_search *search, size_t count, spg_error *error) {
    return run_listed(search, 1, &count, error);
}

/* ---- Sharing the effort among the sources ---- */

struct account {
    unsigned share; /* 0 once the source has run dry */
    uint64_t runs;
    uint64_t jobs;
    uint64_t idle_jobs;
};

static void open_accounts(const struct input_search *search, struct account *accounts) {
    const struct goal *goal = search->goal;
    const struct file_list lines = search->generators->lines;
    accounts[SOURCE_SMALL].share = goal->climbs ? 0 : 10;
    accounts[SOURCE_MIDDLE].share = goal->climbs ? 0 : 8;
    accounts[SOURCE_LARGE].share = goal->solution == NULL ? 9 : goal->deadline == 0 ? 3 : 7;
    accounts[SOURCE_GIVEN].share = goal->recipe_count > 0 ? 12 : 0;
    accounts[SOURCE_LISTED].share = goal->solution != NULL && !goal->climbs ? 8 : 0;
    for (unsigned i = 0; i < lines.count; i++)
        accounts[SOURCE_GENERATOR].share |= lines.files[i].takes_seed ? 2 : 0;
}

/* The one that is furthest behind its share; SOURCES if all have run dry. */
static enum source choose_source(const struct account *accounts) {
    enum source chosen = SOURCES;
    for (enum source source = 0; source < SOURCES; source++)
        if (accounts[source].share > 0 &&
            (chosen == SOURCES || accounts[source].runs * accounts[chosen].share <
                                      accounts[chosen].runs * accounts[source].share))
            chosen = source;
    return chosen;
}

static bool run_source(struct input_search *search, enum source source, struct account *account,
                       spg_error *error) {
    const struct coverage before = search->coverage;
    uint64_t runs = MIN(before.runs / 8, search->goal->runs > 0 ? search->goal->runs / 24 : 1024);
    uint64_t jobs = runs * account->jobs / MAX(account->runs, 1);
    size_t count = search->goal->climbs ? FEWEST_JOBS : MAX(MIN(jobs, MOST_JOBS), FEWEST_JOBS);
    uint64_t cases =
        search->jury->validator_count > 0
            ? 1
            : MIN(space_cases_within_sums(&search->space, LISTED_CASE_SUM), MOST_LISTED_CASES);
    if (source == SOURCE_GIVEN)
        count = MIN(FEWEST_JOBS, search->goal->recipe_count - account->jobs);
    bool ok =
        source == SOURCE_GIVEN
            ? input_search_try(search, NULL, search->goal->recipes + account->jobs, count, error)
        : source == SOURCE_LISTED ? run_listed(search, cases, &count, error)
                                  : run_round(search, source, 0, &count, error);
    account->runs += search->coverage.runs - before.runs;
    account->runs += source == SOURCE_LISTED ? (search->coverage.cases - before.cases) / 64 : 0;
    account->jobs += count;
    account->idle_jobs =
        search->coverage.inputs + search->coverage.refused > before.inputs + before.refused
            ? 0
            : account->idle_jobs + count;
    if (count == 0 || account->idle_jobs >= (source == SOURCE_GENERATOR ? 20 : IDLE_JOBS))
        account->share = 0;
    return ok;
}

/* Time is looked at only when the runs have grown fourfold, so that it seldom decides. */
static bool has_effort_left(struct input_search *search, uint64_t *next_look) {
    const struct goal *goal = search->goal;
    const struct coverage *coverage = &search->coverage;
    if (search->deadline > 0)
        return clock_seconds() < search->deadline;
    if (goal->climbs)
        return coverage->runs < goal->runs && coverage->cpu_seconds < goal->cpu_seconds;
    for (; coverage->runs >= *next_look && *next_look < goal->runs; *next_look *= 4)
        search->was_cut_short |= 4 * coverage->cpu_seconds > goal->cpu_seconds;
    return coverage->runs < goal->runs && !search->was_cut_short;
}

bool input_search_run(struct input_search *search, spg_error *error) {
    struct account accounts[SOURCES] = {0};
    uint64_t next_look = search->goal->runs;
    while (next_look > 64)
        next_look = (next_look + 3) / 4;
    open_accounts(search, accounts);
    while (!is_met(search) && has_effort_left(search, &next_look)) {
        enum source source = choose_source(accounts);
        if (source == SOURCES)
            break;
        if (!run_source(search, source, &accounts[source], error))
            return false;
    }
    return true;
}
