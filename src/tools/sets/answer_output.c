/* The folder or archive that gets the answers of a set and, if it is asked for, the rest too. */
#include "io/decode.h"
#include "sets/answer_file.h"

static struct copy_plan *plan_of(const struct answer_place *place, const struct member *member) {
    return &place->plans[member - place->set.members];
}

/* A zip is for a judge, and a judge takes nothing but plain text. */
static bool wants_plain_text(const struct answer_request *request) {
    return path_ends_with(request->output, ".zip");
}

/* ---- Before the tests are read ---- */

bool answer_output_open(struct answer_place *place, spg_error *error) {
    const struct answer_request *request = place->request;
    place->archive = set_writer_makes_archive(request->output);
    place->writer = set_writer_create(request->output, &request->writing, error);
    if (place->writer == NULL)
        return false;
    struct set_options reading = {
        .with_answers = true, .tests_optional = true, .naming = request->set.naming};
    return !place->archive || request->writing.force || !set_writer_has_old(place->writer) ||
           set_open_one(&place->old_archive, request->output, &reading, error) ||
           error_set(error, error->status, "%s; --force replaces it", error->message);
}

static const char *name_in_output(struct answer_place *place, const char *name, spg_error *error) {
    size_t length = wants_plain_text(place->request) ? naming_unpacked_length(name) : strlen(name);
    return arena_copy(&place->arena, name, length, error);
}

/* The set's own answers join the plans later, as each is compared. */
bool answer_output_plan(struct answer_place *place, spg_error *error) {
    const struct set *set = &place->set;
    place->plans = arena_zeroed(&place->arena, set->member_count, sizeof *place->plans, error);
    if (place->plans == NULL)
        return false;
    for (size_t i = 0; i < set->member_count; i++) {
        const struct member *member = &set->members[i];
        struct copy_plan *plan = &place->plans[i];
        if (!place->in_shard[i] || place->pairs.is_answer[i] || member->excluded)
            continue;
        plan->as_text = member->role == MEMBER_TEST && wants_plain_text(place->request);
        plan->name = plan->as_text ? name_in_output(place, member->name, error) : member->name;
        if (plan->name == NULL)
            return false;
    }
    for (size_t i = 0; i < place->pairs.count; i++) {
        struct pair *pair = &place->pairs.items[i];
        if ((pair->output_name = name_in_output(place, pair->name, error)) == NULL)
            return false;
    }
    return pairs_check_distinct(&place->pairs, true, error);
}

/* ---- One test ---- */

/* An unchanged test is better copied later where it needs no compressing: to a folder or a tar, or
 * from one zip to another. But in a solid archive that would take a second decoding. */
bool answer_output_pack_input(const struct answer_place *place, const struct visit *visit,
                              spg_error *error) {
    const struct set_writer *writer = place->writer;
    const enum storage storage = visit->test->location.storage;
    struct answer_result *result = visit->result;
    const bool to_zip = set_writer_takes_deflated(writer);
    result->packs_input = result->test.was_rewritten || storage == STORAGE_SOLID ||
                          (to_zip && storage != STORAGE_DEFLATED);
    if (!result->packs_input)
        return true;
    struct stream *text = spool_read_all(&result->test.input, error);
    if (to_zip && text != NULL && (text = decode_utf16(text, error)) != NULL)
        decode_skip_mark(text);
    const struct set_entry entry = {.name = visit->test->name, .worker = visit->worker};
    return set_writer_pack(writer, entry, text, &result->packed, error);
}

static bool add_text(struct set_writer *writer, struct set_entry entry, const struct spool *text,
                     spg_error *error) {
    struct packed_text packed = {0};
    bool ok = set_writer_pack(writer, entry, spool_read_all(text, error), &packed, error) &&
              set_writer_add_packed(writer, entry, &packed, error);
    spool_free(&packed.bytes);
    return ok;
}

bool answer_output_add(const struct answer_place *place, const struct visit *visit,
                       spg_error *error) {
    const struct answer_result *result = visit->result;
    struct copy_plan *plan = plan_of(place, visit->test);
    bool ok = true;
    for (size_t i = 0; ok && i < result->count; i++) {
        const struct answer_file *file = &result->files[i];
        const struct set_entry entry = {
            .name = file->pair->output_name, .replaces = !file->is_new, .worker = visit->worker};
        if (file->action == ACTION_WRITE)
            ok = add_text(place->writer, entry, &result->test.answer, error);
        else if (file->action == ACTION_COPY)
            *plan_of(place, file->pair->listed) =
                (struct copy_plan){entry.name, wants_plain_text(place->request), entry.replaces};
    }
    if (ok && result->packs_input) {
        const struct set_entry entry = {
            .name = plan->name, .executable = visit->test->executable, .worker = visit->worker};
        ok = set_writer_add_packed(place->writer, entry, &result->packed, error);
        *plan = (struct copy_plan){0};
    }
    return ok;
}
