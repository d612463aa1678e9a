/* What the file of each judge fills in, and what it has to work with. Private to uploads/.
 *
 * The first failure stays in the upload, and all later calls do nothing. So a judge's file reads
 * like the files that it writes. */
#pragma once

#include "jury/score.h"
#include "uploads/upload.h"

#define MB UINT64_C(1000000)

/* Which white space must be as in the answer, where the problem has no checker. */
enum spacing {
    SPACING_FREE,
    SPACING_LINES,        /* words must be on the same lines, but empty lines do not count */
    SPACING_WITHIN_LINES, /* all but that at the end of a line or of the text */
    SPACING_EXACT         /* all but that at the end of the text */
};

struct judge {
    const char *name;
    enum spacing spacing;
    bool keeps_samples_apart; /* a problem needs other tests too */
    bool sorts_solutions;     /* into folders, by their verdicts */

    /* 0 for no limit. */
    uint64_t max_file_size;
    uint64_t max_unpacked_size;
    uint64_t max_zip_size;
    unsigned long long
        least_output;    /* what output_limit() is at least, if solutions are held to it */
    uint64_t suite_size; /* unpacked, that a generated suite keeps to */

    /* Packs what needs no test, and refuses what the judge cannot take. */
    void (*start)(struct upload *upload);

    /* Packs the tests and the configuration. */
    void (*finish)(struct upload *upload);
};

extern const struct judge KATTIS, KATTIS_2025, DOMJUDGE, QDUOJ, DMOJ, HYDRO, UOJ, UOJ_ORIGINAL,
    LUOGU;

struct upload {
    const struct judge *judge;
    const struct jury *jury;
    const struct problem *problem;
    const char *output;
    struct worker *worker;
    bool failed;
    spg_error error;

    /* For `start` to set: */
    struct phrase folder; /* what every name starts with */
    struct phrase title;
    uint64_t most_tests;
    bool has_checker;         /* one was packed, or an interactor */
    struct word_list headers; /* those that were packed beside it, by their names in the upload */

    /* For `finish` to read: */
    struct upload_test *tests; /* by their first subtask; in each, the samples come first */
    size_t test_count;
    size_t sample_count;
    struct score *scores; /* of the jury's solutions; zeroed for one that was not run */

    struct buffer text; /* of the file that is being written */

    /* The rest is private. */
    struct upload_request request;
    struct problem as_packed; /* in the layout that a solution reads */
    struct set_writer *writer;
    struct spool texts;
    struct buffer storage; /* of `tests` */
    struct arena test_names;
    struct word_list notes;
};

static inline struct stream *upload_read(const struct upload *upload, const struct test_text *text,
                                         spg_error *error) {
    return spool_read(&upload->texts, text->place.offset, text->place.size, error);
}

/* ---- pack.c: files ---- */

/* Notes a failure that is in `error`, unless `ok`. Returns whether all is still well. */
bool pack_check(struct upload *upload, bool ok);
void pack_refuse(struct upload *upload, const char *format, ...) PRINTF_LIKE(2, 3);

/* For the user to read afterwards. */
void pack_note(struct upload *upload, const char *format, ...) PRINTF_LIKE(2, 3);

/* These append to `text`. */
void pack_bytes(struct upload *upload, const char *bytes, size_t size);
void pack_line(struct upload *upload, const char *format, ...) PRINTF_LIKE(2, 3);
void pack_file(struct upload *upload, const char *path);
void pack_adapter(struct upload *upload, const char *name); /* a file of adapters/ */

/* A line that ends in a string as YAML and Python read it. This is for all of the user's words. */
void pack_quoted(struct upload *upload, const char *start, const char *words, size_t size);

/* Adds `text` to the upload under that name, and starts afresh. A script becomes executable. */
void pack_save(struct upload *upload, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds a file of the user's, byte for byte. */
void pack_copy(struct upload *upload, const char *path, const char *name);

/* Whether a file or a folder of that name was added. */
bool pack_has(const struct upload *upload, const char *name);

/* Names a test STEM.in, and its answer with the given ending. A test may get several names. */
void pack_test(struct upload *upload, struct upload_test *test, const char *stem,
               const char *ending);

/* Adds the tests under all the names that they have got so far. upload_finish does so too. */
void pack_named_tests(struct upload *upload);

/* Adds all tests once, as 1.in, 1.out and so on. */
void pack_numbered_tests(struct upload *upload);

/* The last part of a path, with "_" for each character that some judge does not take. */
struct phrase pack_name(const char *path);

/* ---- pack.c: subtasks and limits ---- */

/* The tests of a subtask are those of the earlier subtasks that it `needs`, and its own. */
struct subtask_plan {
    unsigned number; /* 0 for the whole of a problem without subtasks */
    int64_t points;
    subtask_set needs;
};

static inline unsigned first_subtask(const struct upload *upload) {
    return upload->problem->subtask_count > 0;
}

/* `may_depend` says that the judge can let a subtask depend on others. */
struct subtask_plan plan_subtask(const struct upload *upload, unsigned number, bool may_depend);

static inline bool plan_has(struct subtask_plan plan, const struct upload_test *test) {
    return (test->subtasks & subtask_bit(plan.number)) != 0 && (test->subtasks & plan.needs) == 0;
}

int64_t total_points(const struct problem *problem);

/* A limit on a solution's output, in mebibytes, that leaves room beside the longest answer. */
unsigned long long output_limit(const struct upload *upload);

static inline unsigned long long milliseconds(const struct problem *problem) {
    return (unsigned long long)MAX(problem->seconds * 1000 + 0.5, 1.0);
}

/* Rounded up. */
static inline unsigned long long mebibytes(uint64_t bytes) {
    return (bytes + MIB - 1) / MIB;
}

/* ---- sources.c ---- */

enum source_language { SOURCE_CPP = 1, SOURCE_C = 2, SOURCE_PYTHON = 4, SOURCE_ANY = 7 };

/* 0 for any other, or for what is not one source file. */
enum source_language source_language(const struct program *program);

/* ".cpp", ".c" or ".py". */
const char *source_ending(enum source_language language);

/* Appends the program's source to `text`. Its own headers go into the folder `beside`, which ends
 * in a slash or is empty; or, for NULL, into the text itself. */
void pack_source(struct upload *upload, const struct program *program, const char *beside);

/* Refuses a program that is in none of `languages` or needs modules of its own, and otherwise
 * returns its language. `text` must be empty. */
enum source_language require_language(struct upload *upload, const struct program *program,
                                      unsigned languages);

/* Whether the problem's `compare` asks for more than a judge with this spacing does by itself. */
bool needs_own_comparison(const struct upload *upload);

/* Appends a checker in C++ that compares as the problem says. */
void pack_comparison(struct upload *upload);

/* For the judges that call a program as testlib does. Saves the interactor or the checker, if one
 * is needed, as NAME.cpp, NAME.c or NAME.py. Returns that ending, or NULL. */
const char *pack_testlib_program(struct upload *upload, const char *name, unsigned languages,
                                 const char *beside);

/* ---- kattis_statement.c, for kattis.c ---- */

static inline bool is_legacy(const struct upload *upload) {
    return upload->judge != &KATTIS_2025;
}

/* That of the file's name, as in statement.sv.tex, or else English. */
struct phrase statement_language(const struct upload *upload);

/* A statement in TeX may give the upload its `title`. */
void pack_statement(struct upload *upload);

/* ---- solutions.c ---- */

/* Fills in `scores`. */
void judge_solutions(struct upload *upload);
