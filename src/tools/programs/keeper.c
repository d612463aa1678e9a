#include "programs/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/embedded.h"
#include "io/outfile.h"
#include "io/path.h"
#include "programs/keeper/protocol.h"
#include "programs/program.h"
#include "programs/word_list.h"

#ifndef MFD_EXEC
#define MFD_EXEC 0x10 /* since Linux 6.3, where a system may insist on it */
#endif

enum { LOADING_MILLISECONDS = 30000 };
enum { MOST_IDLE = 256 }; /* each holds one of our descriptors, of which there are often 1,024 */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Under the lock. The three files are 0 until they are made, and then stay open. */
static struct keeper *idle;
static int program_file, library_file, write_lock_file;

/* ---- Which programs a keeper can load and fork copies of, and how it is told to ---- */

extern const struct embedded_file EMBEDDED_KEEPER[];
enum { KEEPER_PROGRAM, KEEPER_SHARED_OBJECT, KEEPER_PYTHON }; /* as the Makefile lists them */

/* The first bytes of a file, followed by zeros. */
struct file_start {
    _Alignas(ElfW(Ehdr)) char bytes[4 * KIB];
};

/* Empty for a file that gains privileges, since the loader then ignores LD_PRELOAD. */
static struct file_start read_start(const char *path) {
    struct file_start start = {0};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return start;
    if (fstat(file, &status) == 0 && (status.st_mode & (S_ISUID | S_ISGID)) == 0)
        (void)!TEMP_FAILURE_RETRY(read(file, start.bytes, sizeof start.bytes - 1));
    close(file);
    return start;
}

/* The path of its dynamic loader, or "". */
static const char *loader_of(const struct file_start *start) {
    ElfW(Ehdr) header;
    ElfW(Phdr) part;
    memcpy(&header, start->bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof part ||
        header.e_phoff != sizeof header ||
        header.e_phnum > (sizeof *start - sizeof header) / sizeof part)
        return "";
    for (size_t i = 0; i < header.e_phnum; i++) {
        memcpy(&part, start->bytes + sizeof header + i * sizeof part, sizeof part);
        if (part.p_type == PT_INTERP && part.p_offset < sizeof *start)
            return start->bytes + part.p_offset;
    }
    return "";
}

/* Any other program, such as a static one, would ignore our library and run. */
static bool has_our_loader(const struct file_start *program) {
    const struct embedded_file *keeper = &EMBEDDED_KEEPER[KEEPER_PROGRAM];
    struct file_start ours = {0};
    memcpy(ours.bytes, keeper->text, MIN(keeper->size, sizeof ours - 1));
    return loader_of(&ours)[0] != '\0' && strcmp(loader_of(&ours), loader_of(program)) == 0;
}

/* In a command such as `python3 -u mine.py`, the place of the script. Otherwise 0. */
static size_t find_python_script(const char *const *words) {
    const char *name = path_last_part(words[0]);
    const char *version = name + strcspn(name, "0123456789");
    if (!path_part_is(name, (size_t)(version - name), "python") &&
        !path_part_is(name, (size_t)(version - name), "pypy"))
        return 0;
    size_t at = 1;
    for (; words[at] != NULL && words[at][0] == '-'; at++)
        if (words[at][1] == '\0' || words[at][1 + strspn(words[at] + 1, "BEOSsu")] != '\0')
            return 0;
    return words[at] != NULL && version[strspn(version, "0123456789.")] == '\0' ? at : 0;
}

/* The words that the system really starts for the program: those of its #! line come first. A
 * wrapper that is called python stays as it is, since it passes its arguments on. */
static bool expand_command(const char *const *command, const char *path, struct file_start *start,
                           struct word_list *words, spg_error *error) {
    static const char ENV[] = "#!/usr/bin/env ";
    if (!path_starts_with(start->bytes, "#!") || find_python_script(command) != 0)
        return word_list_add_all(words, command, error);
    start->bytes[strcspn(start->bytes, "\n")] = '\0';
    size_t skipped = strlen(path_starts_with(start->bytes, ENV) ? ENV : "#!");
    return word_list_split(words, start->bytes + skipped, error) &&
           word_list_add(words, error, "%s", path) && word_list_add_all(words, command + 1, error);
}

/* Adds the keeper's arguments for the words of that program, or none if it cannot be loaded. */
static bool loading_add_words(const char *const *program, struct word_list *words,
                              spg_error *error) {
    char path[PATH_MAX];
    if (!program_find_executable(program[0], path))
        return true;
    struct file_start start = read_start(path);
    struct word_list command = {0};
    bool ok = expand_command(program, path, &start, &command, error);
    const char *const *given = word_list_words(&command);
    size_t script = ok ? find_python_script(given) : 0;
    if (script != 0) {
        const char *const inserted[] = {"-c", EMBEDDED_KEEPER[KEEPER_PYTHON].text,
                                        KEEPER_LIBRARY_PATH, NULL};
        ok = word_list_add(words, error, KEEPER_LOAD_PYTHON);
        for (size_t i = 0; ok && i < script; i++)
            ok = word_list_add(words, error, "%s", given[i]);
        ok = ok && word_list_add_all(words, inserted, error) &&
             word_list_add_all(words, given + script, error);
    } else if (ok && has_our_loader(&start)) {
        ok = word_list_add(words, error, KEEPER_LOAD_BINARY) &&
             word_list_add_all(words, given, error);
    }
    word_list_free(&command);
    return ok;
}

/* ---- Starting a keeper ---- */

/* Sets *file to a file in memory, unless that is done. `content` may be NULL. */
static bool make_file(int *file, const struct embedded_file *content, spg_error *error) {
    static const char NAME[] = "sprague-keeper";
    if (*file > 0)
        return true;
    int made = memfd_create(NAME, MFD_CLOEXEC | MFD_EXEC);
    if (made < 0 && errno == EINVAL)
        made = memfd_create(NAME, MFD_CLOEXEC);
    if (made < 0)
        return error_system(error, errno, "cannot make a file in memory");
    struct outfile *writer = outfile_borrow(made, NAME, error);
    bool ok = writer != NULL && (content == NULL || sink_write(outfile_sink(writer), content->text,
                                                               content->size, error));
    outfile_close(writer);
    if (ok)
        *file = made;
    else
        close(made);
    return ok;
}

static bool make_files(spg_error *error) {
    pthread_mutex_lock(&lock);
    bool ok = make_file(&program_file, &EMBEDDED_KEEPER[KEEPER_PROGRAM], error) &&
              make_file(&library_file, &EMBEDDED_KEEPER[KEEPER_SHARED_OBJECT], error) &&
              make_file(&write_lock_file, NULL, error);
    pthread_mutex_unlock(&lock);
    return ok;
}

/* In a session of its own, it gets no signals from the terminal. Returns an errno value. */
static int spawn(pid_t *pid, const char *const *words, int socket) {
    const int streams[STREAM_COUNT] = {socket, write_lock_file, library_file};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = 0;
    for (int i = 0; failure == 0 && i < STREAM_COUNT; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", program_file);
    if (failure == 0)
        failure = posix_spawn(pid, path, &actions, &attributes, without_const(words), environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Returns an errno value. */
static int await_greeting(const struct keeper *keeper) {
    struct pollfd socket = {keeper->socket, POLLIN, 0};
    struct keeper_report greeting;
    if (TEMP_FAILURE_RETRY(poll(&socket, 1, LOADING_MILLISECONDS)) > 0 &&
        recv(keeper->socket, &greeting, sizeof greeting, 0) == sizeof greeting)
        return greeting.start_error;
    kill(-keeper->pid, SIGKILL);
    return ECHILD;
}

/* Fails with ECHILD if it started but never became ready. */
static struct keeper *start(struct keeper wanted, const char *const *words, spg_error *error) {
    struct keeper *keeper = malloc(sizeof *keeper);
    int ends[2];
    if (keeper == NULL || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        error_system(error, errno, "cannot start the process that runs programs");
        free(keeper);
        return NULL;
    }
    *keeper = wanted;
    keeper->socket = ends[0];
    int failure = spawn(&keeper->pid, words, ends[1]);
    close(ends[1]);
    if (failure == 0 && (failure = await_greeting(keeper)) == 0)
        return keeper;
    keeper_end(keeper);
    error_system(error, failure, "cannot start the process that runs programs");
    return NULL;
}

/* ---- Taking and giving back ---- */

enum match { SAME_PROGRAM, SAME_ARGUMENT_COUNT, SAME_CPU }; /* each includes those before it */

static bool matches(const struct keeper *keeper, const struct keeper *wanted, enum match match) {
    return keeper->program == wanted->program &&
           (match < SAME_ARGUMENT_COUNT || keeper->argument_count == wanted->argument_count) &&
           (match < SAME_CPU || keeper->cpu == wanted->cpu);
}

/* For NULL `wanted`, any. */
static struct keeper *take_idle(const struct keeper *wanted, enum match match) {
    pthread_mutex_lock(&lock);
    struct keeper **link = &idle;
    while (*link != NULL && wanted != NULL && !matches(*link, wanted, match))
        link = &(*link)->next;
    struct keeper *found = *link;
    if (found != NULL)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    return found;
}

/* Fails with ECHILD if the program cannot be loaded. */
static struct keeper *take_loaded(struct program *program, const char *const *arguments,
                                  spg_error *error) {
    struct keeper wanted = {.program = program, .cpu = sched_getcpu()};
    while (arguments != NULL && arguments[wanted.argument_count] != NULL)
        wanted.argument_count++;
    struct keeper *keeper = take_idle(&wanted, SAME_CPU);
    if (keeper == NULL && (keeper = take_idle(&wanted, SAME_ARGUMENT_COUNT)) != NULL)
        keeper->cpu = wanted.cpu;
    struct word_list words = {0};
    if (keeper == NULL && make_files(error) && word_list_add(&words, error, "sprague-keeper") &&
        loading_add_words(program_words(program, arguments), &words, error) &&
        (words.count > 1 || error_system(error, ECHILD, "cannot load %s", program->name)) &&
        word_list_add_all(&words, arguments, error))
        keeper = start(wanted, word_list_words(&words), error);
    word_list_free(&words);
    return keeper;
}

struct keeper *keeper_take(struct program *program, const char *const *arguments, bool forked,
                           spg_error *error) {
    if (forked && !program->cannot_load) {
        struct keeper *loaded = take_loaded(program, arguments, error);
        if (loaded != NULL || error->system_error != ECHILD)
            return loaded;
        program->cannot_load = true;
    }
    const struct keeper wanted = {0};
    struct keeper *keeper = take_idle(&wanted, SAME_ARGUMENT_COUNT);
    if (keeper == NULL && make_files(error))
        keeper = start(wanted, (const char *const[]){"sprague-keeper", NULL}, error);
    return keeper;
}

void keeper_give_back(struct keeper *keeper) {
    pthread_mutex_lock(&lock);
    keeper->next = idle;
    idle = keeper;
    struct keeper **link = &idle;
    for (size_t kept = 0; *link != NULL && kept < MOST_IDLE; kept++)
        link = &(*link)->next;
    struct keeper *oldest = *link;
    *link = NULL;
    pthread_mutex_unlock(&lock);
    keeper_end(oldest);
}

void keeper_end(struct keeper *keeper) {
    if (keeper == NULL)
        return;
    close(keeper->socket);
    if (keeper->pid > 0)
        (void)TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    free(keeper);
}

void keepers_end_idle(const struct program *program) {
    const struct keeper wanted = {.program = without_const(program)};
    for (struct keeper *keeper;
         (keeper = take_idle(program != NULL ? &wanted : NULL, SAME_PROGRAM));)
        keeper_end(keeper);
}
