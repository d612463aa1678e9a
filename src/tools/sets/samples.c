#include "sets/samples.h"

#include "io/encoder.h"
#include "sets/walk.h"

struct comparison {
    struct buffer known; /* the struct checksum of each sample of the set */
    bool lacks_one;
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

static bool look_up(void *context, const struct visit *visit, spg_error *error) {
    struct comparison *comparison = context;
    struct encoded_copy copy = {0};
    if (!encoder_copy(&copy, visit->input, visit->test->path, error))
        return false;
    const struct checksum *known = (const void *)comparison->known.data;
    bool is_known = false;
    for (size_t i = 0; i < comparison->known.size / sizeof *known; i++)
        is_known |= known[i].size == copy.checksum.size && known[i].crc == copy.checksum.crc;
    comparison->lacks_one |= !is_known;
    return true;
}

bool samples_find_missing(struct worker *worker, const struct set *set, struct file_list samples,
                          struct word_list *missing, spg_error *error) {
    struct comparison comparison = {0};
    const struct walk of_set = {is_sample, remember, .one_at_a_time = true, .context = &comparison};
    const struct walk of_problem = {NULL, look_up, .one_at_a_time = true, .context = &comparison};
    bool ok = samples.count == 0 || set_walk(worker, set, &of_set, error);
    for (unsigned i = 0; ok && i < samples.count; i++) {
        const char *path = samples.files[i].path;
        struct set own;
        comparison.lacks_one = false;
        ok = set_open_one(&own, path, &(struct set_options){.worker = worker}, error) &&
             set_walk(worker, &own, &of_problem, error) &&
             (!comparison.lacks_one || word_list_add(missing, error, "%s", path));
        set_close(&own);
    }
    buffer_free(&comparison.known);
    return ok;
}
