#include "sets/samples.h"

#include "io/encoder.h"
#include "io/path.h"
#include "sets/source.h"
#include "sets/walk.h"

struct comparison {
    const struct set *set;
    struct buffer known; /* the struct checksum of each sample of the set */
    struct word_list *missing;
};

static bool is_sample(void *context, const struct member *member) {
    (void)context;
    return member->role == MEMBER_TEST && naming_is_sample(member->path);
}

static bool remember(void *context, const struct visit *visit, spg_error *error) {
    struct comparison *comparison = context;
    struct encoded_copy copy = {0};
    return encoder_copy(&copy, visit->input, visit->test->path, error) &&
           buffer_append(&comparison->known, &copy.checksum, sizeof copy.checksum, error);
}

/* A problem may name some of its tests as its samples. */
static bool has_that_file(const struct set *set, const struct member *sample) {
    for (const struct member *test = set->members; test < set->members + set->member_count; test++)
        if (test->role == MEMBER_TEST && test->size == sample->size &&
            path_is_same_file(test->path, sample->path))
            return true;
    return false;
}

static bool look_up(void *context, const struct visit *visit, spg_error *error) {
    const struct comparison *comparison = context;
    const struct member *sample = visit->test;
    const char *path = source_is_archive(sample->source) ? sample->source->path : sample->path;
    struct encoded_copy copy = {0};
    if (!encoder_copy(&copy, visit->input, sample->path, error))
        return false;
    const struct checksum *known = (const void *)comparison->known.data;
    for (size_t i = 0; i < comparison->known.size / sizeof *known; i++)
        if (known[i].size == copy.checksum.size && known[i].crc == copy.checksum.crc)
            return true;
    return has_that_file(comparison->set, sample) || word_list_has(comparison->missing, path) ||
           word_list_add(comparison->missing, error, "%s", path);
}

bool samples_find_missing(struct worker *worker, const struct set *set, struct file_list samples,
                          struct word_list *missing, spg_error *error) {
    struct comparison comparison = {set, .missing = missing};
    const struct walk of_set = {is_sample, remember, .one_at_a_time = true, .context = &comparison};
    const struct walk of_problem = {NULL, look_up, .one_at_a_time = true, .context = &comparison};
    bool ok = samples.count == 0 || set_walk(worker, set, &of_set, error);
    for (unsigned i = 0; ok && i < samples.count; i++) {
        struct set own;
        ok = set_open_one(&own, samples.files[i].path, &(struct set_options){.worker = worker},
                          error) &&
             set_walk(worker, &own, &of_problem, error);
        set_close(&own);
    }
    buffer_free(&comparison.known);
    return ok;
}
