#include "sets/answer_file.h"

#include <errno.h>
#include <stdlib.h>

#include "io/encoder.h"
#include "io/outfile.h"
#include "io/path.h"

enum state { STATE_ABSENT, STATE_RIGHT, STATE_WRONG };

/* ---- Comparing ---- */

/* `found` is NULL if there is no file at `path`. */
static bool find_state(struct answer_file *file, const struct jury *jury, struct test *test,
                       struct stream *found, const char *path, enum state *state,
                       spg_error *error) {
    *state = found == NULL                                           ? STATE_ABSENT
             : jury_take_answer_file(jury, test, found, path, error) ? STATE_RIGHT
                                                                     : STATE_WRONG;
    if (*state != STATE_WRONG)
        return true;
    if (error->status != SPG_BAD_INPUT)
        return false;
    if (file->message == NULL) {
        file->case_number = error->case_number;
        file->message = path_printf(error, "%s", error->message);
    }
    return file->message != NULL;
}

static bool open_in_output(const struct answer_place *place, const char *path,
                           struct stream **found, spg_error *error) {
    if (place->archive)
        return set_open_answer(&place->old_archive, set_find(&place->old_archive, path), found,
                               NULL, error);
    return path_open_existing(path, found, error);
}

/* `own` is the state of the set's answer, and `old` that of the file where the answer is to go.
 * Without an output they are one file. A new archive needs every answer, even a right one. */
static void choose(struct answer_file *file, const struct answer_place *place, enum state own,
                   enum state old) {
    const struct answer_request *request = place->request;
    bool force = request->writing.force;
    bool needed = place->archive || old == STATE_ABSENT || (old == STATE_WRONG && force);
    bool own_stays = own == STATE_RIGHT || (own == STATE_WRONG && !force);
    file->is_new = old == STATE_ABSENT;
    if (request->check || request->take != NULL || !needed)
        file->action = ACTION_NONE;
    else
        file->action = request->with_inputs && own_stays && file->pair->listed != NULL
                           ? ACTION_COPY
                           : ACTION_WRITE;

    if (old == STATE_RIGHT && (own != STATE_WRONG || force))
        file->kind = FINDING_RIGHT;
    else if (own == STATE_WRONG || old == STATE_WRONG)
        file->kind = force ? FINDING_REPLACED : FINDING_WRONG;
    else
        file->kind = request->check ? FINDING_MISSING : FINDING_WRITTEN;
}

static bool compare_all(struct answer_file *file, const struct answer_place *place,
                        struct test *test, spg_error *damage, spg_error *error) {
    const struct pair *pair = file->pair;
    struct stream *found = NULL;
    enum state own = STATE_ABSENT;
    if (!pair_open_answer(pair, &place->set, &found, damage, error) ||
        !find_state(file, &place->jury, test, found, pair->path, &own, error))
        return false;
    enum state old = place->request->take != NULL ? STATE_ABSENT : own;
    if (pair->output_name != NULL &&
        !(open_in_output(place, file->path, &found, error) &&
          find_state(file, &place->jury, test, found, file->path, &old, error)))
        return false;
    choose(file, place, own, old);
    if (file->kind != FINDING_MISSING)
        return true;
    file->message = path_printf(error, "%s: missing", file->path);
    return file->message != NULL;
}

/* ---- Writing ---- */

bool answer_file_write(const struct answer_file *file, const struct answer_place *place,
                       const struct spool *answer, spg_error *error) {
    const struct answer_request *request = place->request;
    char target[PATH_MAX];
    const char *path = pair_links_to_answer(file->pair, &place->set, target) ? target : file->path;
    if (!path_check_replaceable(path, error) || !path_make_parents(path, error))
        return false;
    struct outfile_options options = {.watcher = request->writing.watcher,
                                      .only_new = file->is_new && !request->writing.force};
    struct outfile *outfile = outfile_create_with(path, options, error);
    if (outfile == NULL)
        return false;
    struct encoded_copy copy = {.encoding = encoding_for(path), .to = outfile_sink(outfile)};
    bool ok = encoder_copy(&copy, spool_read_all(answer, error), path, error) &&
              overwrite_allowed(request->writing.files, FILE_ANSWER, path, error) &&
              outfile_commit(outfile, error);
    outfile_close(outfile);
    return ok;
}

bool answer_file_decide(struct answer_file *file, const struct answer_place *place,
                        struct test *test, spg_error *damage, spg_error *error) {
    const struct pair *pair = file->pair;
    file->path = pair->output_name != NULL
                     ? path_join(place->request->output, pair->output_name, error)
                     : path_printf(error, "%s", pair->path);
    if (file->path == NULL || !compare_all(file, place, test, damage, error))
        return false;
    if (place->writer == NULL && file->action == ACTION_WRITE && test->answer.size == 0)
        file->action = ACTION_WAIT;
    if (place->writer != NULL || file->action != ACTION_WRITE ||
        answer_file_write(file, place, &test->answer, error))
        return true;
    /* A file that has appeared meanwhile is judged like one that was there from the start. */
    spg_error late;
    return error->system_error == EEXIST && compare_all(file, place, test, damage, &late) &&
           file->action == ACTION_NONE;
}

void answer_file_free(struct answer_file *file) {
    free(file->path);
    free(file->message);
}
