/* Writing the files of an upload, and what all judges need to know of its subtasks and limits. */
#include <assert.h>
#include <ctype.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/visible.h"
#include "io/decode.h"
#include "io/infile.h"
#include "io/path.h"
#include "sets/copy.h"
#include "uploads/judge.h"

extern const struct embedded_file EMBEDDED_ADAPTERS[];

bool pack_check(struct upload *upload, bool ok) {
    upload->failed |= !ok;
    return !upload->failed;
}

/* The words of a format, for the functions that take one. */
static PRINTF_LIKE(1, 0) struct phrase format_words(const char *format, va_list values) {
    struct phrase words;
    (void)vsnprintf(words.text, sizeof words.text, format, values);
    return words;
}

void pack_refuse(struct upload *upload, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!upload->failed)
        error_set(&upload->error, SPG_BAD_REQUEST, "%s", format_words(format, values).text);
    va_end(values);
    upload->failed = true;
}

void pack_note(struct upload *upload, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!upload->failed)
        pack_check(upload, word_list_add(&upload->notes, &upload->error, "%s",
                                         format_words(format, values).text));
    va_end(values);
}

/* ---- The text of a file ---- */

void pack_bytes(struct upload *upload, const char *bytes, size_t size) {
    if (!upload->failed)
        pack_check(upload, buffer_append(&upload->text, bytes, size, &upload->error));
}

void pack_line(struct upload *upload, const char *format, ...) {
    va_list values;
    va_start(values, format);
    if (!upload->failed)
        pack_check(upload, buffer_vprintf(&upload->text, &upload->error, format, values));
    va_end(values);
    pack_bytes(upload, "\n", 1);
}

void pack_file(struct upload *upload, const char *path) {
    if (upload->failed)
        return;
    struct stream *file = infile_open(path, false, &upload->error);
    if (file != NULL && (file = decode_utf16(file, &upload->error)) != NULL)
        decode_skip_mark(file);
    pack_check(upload, stream_copy(file, path, sink_to_buffer(&upload->text), &upload->error));
}

void pack_adapter(struct upload *upload, const char *name) {
    const struct embedded_file *file = EMBEDDED_ADAPTERS;
    while (strcmp(file->name, name) != 0) {
        file++;
        assert(file->name != NULL);
    }
    pack_bytes(upload, file->text, strlen(file->text));
}

/* Both read \xNN as a character, so a byte that is not UTF-8 is taken for Latin-1. YAML would take
 * U+0085, U+2028 and U+2029 for line ends. */
void pack_quoted(struct upload *upload, const char *start, const char *words, size_t size) {
    pack_bytes(upload, start, strlen(start));
    pack_bytes(upload, "\"", 1);
    for (size_t length = 0; size > 0; words += length, size -= length) {
        length = visible_character(words, size).length;
        const unsigned char last = (unsigned char)words[length - 1];
        struct phrase text = phrase("%.*s", (int)length, words);
        if (*words == '"' || *words == '\\' || *words == '\n')
            text = phrase("\\%c", *words == '\n' ? 'n' : *words);
        else if (length == 1 ? !isprint(last) : *words == '\xc2')
            text = phrase("\\x%02x", last);
        else if (length == 3 && memcmp(words, "\xe2\x80", 2) == 0)
            text = phrase("\\u20%02x", last & 0x3f);
        pack_bytes(upload, text.text, strlen(text.text));
    }
    pack_line(upload, "\"");
}

/* ---- Files ---- */

/* Closes `content`. */
static void add_file(struct upload *upload, const char *name, bool executable,
                     struct stream *content) {
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%s", upload->folder.text, name);
    const struct set_entry entry = {
        .name = path, .size = SET_SIZE_UNKNOWN, .executable = executable, .worker = upload->worker};
    pack_check(upload, set_writer_add(upload->writer, entry, content, &upload->error));
}

void pack_save(struct upload *upload, const char *format, ...) {
    const struct buffer *text = &upload->text;
    const bool is_script = text->size > 2 && memcmp(text->data, "#!", 2) == 0;
    va_list values;
    va_start(values, format);
    if (!upload->failed)
        add_file(upload, format_words(format, values).text, is_script,
                 stream_from_memory(text->data, text->size, &upload->error));
    va_end(values);
    upload->text.size = 0;
}

void pack_copy(struct upload *upload, const char *path, const char *name) {
    if (!upload->failed)
        add_file(upload, name, access(path, X_OK) == 0, infile_open(path, false, &upload->error));
}

bool pack_has(const struct upload *upload, const char *name) {
    return set_writer_has(upload->writer, phrase("%s%s", upload->folder.text, name).text);
}

void pack_test(struct upload *upload, struct upload_test *test, const char *stem,
               const char *ending) {
    const char *folder = upload->folder.text;
    spg_error *error = &upload->error;
    if (!upload->failed)
        pack_check(upload,
                   word_list_add(&test->input.names, error, "%s%s.in", folder, stem) &&
                       word_list_add(&test->answer.names, error, "%s%s%s", folder, stem, ending));
}

/* Deflating takes longer than all the rest, so a text is deflated once for all its names, or not at
 * all if it comes from a zip. */
static bool write_text(struct upload *upload, const struct upload_test *test,
                       struct test_text *text, spg_error *error) {
    struct set_writer *writer = upload->writer;
    struct packed_text packed = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < text->names.count; i++) {
        const struct set_entry entry = {text->names.items[i], text->place.size,
                                        .worker = upload->worker};
        if (text == &test->input && test->zip != NULL)
            ok = set_copy_deflated(writer, entry, test->zip, test->in_zip, error);
        else if (!set_writer_takes_deflated(writer))
            ok = set_writer_add(writer, entry, upload_read(upload, text, error), error);
        else
            ok = (i > 0 || set_writer_pack(writer, entry, upload_read(upload, text, error), &packed,
                                           error)) &&
                 set_writer_add_packed(writer, entry, &packed, error);
    }
    spool_free(&packed.bytes);
    word_list_free(&text->names);
    return ok;
}

void pack_named_tests(struct upload *upload) {
    for (size_t i = 0; !upload->failed && i < upload->test_count; i++) {
        struct upload_test *test = &upload->tests[i];
        pack_check(upload, write_text(upload, test, &test->input, &upload->error) &&
                               write_text(upload, test, &test->answer, &upload->error));
    }
}

void pack_numbered_tests(struct upload *upload) {
    for (size_t i = 0; i < upload->test_count; i++)
        pack_test(upload, &upload->tests[i], phrase("%zu", i + 1).text, ".out");
    pack_named_tests(upload);
}

struct phrase pack_name(const char *path) {
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    struct phrase name = phrase("%s", basename(copy));
    for (char *at = name.text; *at != '\0'; at++)
        if (!isalnum((unsigned char)*at) && (at == name.text || strchr(".-", *at) == NULL))
            *at = '_';
    return name;
}

/* ---- Subtasks and limits ---- */

/* A subtask depends on each earlier one whose tests it has all of, so that those need not be listed
 * and run again. Judges differ in what they do after a subtask of no points or a partial score, and
 * a subtask must keep some test of its own. */
struct subtask_plan plan_subtask(const struct upload *upload, unsigned number, bool may_depend) {
    const struct subtask *subtasks = upload->problem->subtasks;
    struct subtask_plan plan = {number, number > 0 ? subtasks[number - 1].points : 100, 0};
    if (!may_depend || upload->jury->checker != NULL || upload->jury->interactor != NULL)
        return plan;
    for (unsigned earlier = 1; earlier < number; earlier++)
        plan.needs |= subtasks[earlier - 1].points > 0 ? subtask_bit(earlier) : 0;
    for (size_t i = 0; i < upload->test_count; i++)
        if ((upload->tests[i].subtasks & subtask_bit(number)) == 0)
            plan.needs &= ~upload->tests[i].subtasks;
    for (size_t i = 0; i < upload->test_count; i++)
        if (plan_has(plan, &upload->tests[i]))
            return plan;
    plan.needs = 0;
    return plan;
}

int64_t total_points(const struct problem *problem) {
    int64_t total = 0;
    for (unsigned i = 0; i < problem->subtask_count; i++)
        total += problem->subtasks[i].points;
    return total;
}

unsigned long long output_limit(const struct upload *upload) {
    uint64_t longest = 0;
    for (size_t i = 0; i < upload->test_count; i++)
        longest = MAX(longest, upload->tests[i].answer.place.size);
    return MAX(mebibytes(2 * longest), upload->judge->least_output);
}
