/* A folder or a tar takes one file at a time. For a zip, files are deflated in parallel and added
 * in order, and one that another zip holds deflated is copied as it is. */
#include "sets/copy.h"

#include "io/decode.h"
#include "io/infile.h"
#include "sets/source.h"
#include "sets/walk.h"

struct copying {
    const struct set *set;
    const struct copy_plan *plans;
    struct set_writer *writer;
};

/* A member on its way into a zip. */
struct packed {
    bool as_it_is;
    struct packed_text text; /* otherwise */
};

static const struct copy_plan *plan_of(const struct copying *copying, const struct member *member) {
    return &copying->plans[member - copying->set->members];
}

static bool is_wanted(void *context, const struct member *member) {
    return plan_of(context, member)->name != NULL;
}

static struct set_entry entry_for(const struct copying *copying, const struct visit *visit) {
    const struct member *member = visit->test;
    const struct copy_plan *plan = plan_of(copying, member);
    return (struct set_entry){plan->name, member->size, member->executable, plan->replaces,
                              visit->worker};
}

/* The bytes to write, and whether they are those that are stored. */
static struct stream *open_content(const struct copying *copying, const struct visit *visit,
                                   bool *unchanged, spg_error *error) {
    bool as_text = plan_of(copying, visit->test)->as_text;
    struct stream *content = as_text ? decode_text(visit->input, 1, error) : visit->input;
    *unchanged =
        !as_text || (content != NULL && decode_skip_mark(content) == 0 && content == visit->input);
    return content;
}

static bool add_member(void *context, const struct visit *visit, spg_error *error) {
    const struct copying *copying = context;
    bool unchanged = false;
    struct stream *content = open_content(copying, visit, &unchanged, error);
    struct set_entry entry = entry_for(copying, visit);
    entry.size = unchanged ? entry.size : SET_SIZE_UNKNOWN;
    return set_writer_add(copying->writer, entry, content, error);
}

static bool pack_member(void *context, const struct visit *visit, spg_error *error) {
    const struct copying *copying = context;
    const struct member *member = visit->test;
    struct packed *packed = visit->result;
    bool unchanged = false;
    struct stream *content = open_content(copying, visit, &unchanged, error);
    packed->as_it_is = unchanged && member_is_well_deflated(member);
    if (packed->as_it_is && plan_of(copying, member)->as_text && stream_error(content) == NULL) {
        stream_close(content);
        return true;
    }
    if (packed->as_it_is) /* it is read only for its checksum */
        return stream_copy(content, member->path, (struct sink){0}, error);
    const struct set_entry entry = {.name = member->path, .worker = visit->worker};
    return set_writer_pack(copying->writer, entry, content, &packed->text, error);
}

bool set_copy_deflated(struct set_writer *writer, struct set_entry entry, const char *path,
                       struct location location, spg_error *error) {
    const struct extent range = {location.offset, location.packed_size};
    const struct deflated content = {
        infile_open_range(path, range, error), range.size, {entry.size, location.crc}};
    return set_writer_add_deflated(writer, entry, content, error);
}

static bool add_packed(void *context, const struct visit *visit, spg_error *error) {
    const struct copying *copying = context;
    const struct member *member = visit->test;
    const struct set_entry entry = entry_for(copying, visit);
    struct packed *packed = visit->result;
    if (packed->as_it_is)
        return set_copy_deflated(copying->writer, entry, member->source->path, member->location,
                                 error);
    bool ok = set_writer_add_packed(copying->writer, entry, &packed->text, error);
    spool_free(&packed->text.bytes);
    return ok;
}

static void release_packed(void *packed) {
    spool_free(&((struct packed *)packed)->text.bytes);
}

bool set_copy(struct worker *worker, const struct set *set, const struct copy_plan *plans,
              struct set_writer *writer, struct progress_callback progress, spg_error *error) {
    struct copying copying = {set, plans, writer};
    bool zip = set_writer_takes_deflated(writer);
    struct walk walk = {.wanted = is_wanted,
                        .visit = zip ? pack_member : add_member,
                        .result_size = sizeof(struct packed),
                        .store = zip ? add_packed : NULL,
                        .one_at_a_time = !zip,
                        .skips_unread = true,
                        .release = release_packed,
                        .context = &copying,
                        .progress = progress};
    return set_walk(worker, set, &walk, error);
}
