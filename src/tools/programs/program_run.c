#include "programs/program_run.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "io/path.h"
#include "programs/keeper/protocol.h"

enum { LONGEST_WAIT = 50 }; /* milliseconds between two calls of `still_wanted` */
enum { REPORT = PIPE_COUNT, EVENT_COUNT };

/* CPU time varies too, with the caches and with what shares the core. */
static const double NEAR_LIMIT = 1.3;

static const uint64_t OUTPUT_LIMIT = 128 * MIB;
enum { OUTPUT_PER_INPUT_BYTE = 32 };
static const uint64_t KEPT_ERRORS = 64 * KIB;

/* ---- Starting and ending a run ---- */

static struct process_limits limits_for(const struct process *process, uint64_t input_size) {
    struct process_limits limits = process->limits;
    double *const times[] = {&limits.cpu, &limits.cpu_stop, &limits.idle, &limits.wall};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        *times[i] += *times[i] > 0 ? limits.per_mb * (double)input_size / 1e6 : 0;
    if (limits.cpu_stop == 0)
        limits.cpu_stop = NEAR_LIMIT * limits.cpu;
    if (limits.output == 0)
        limits.output = OUTPUT_LIMIT + OUTPUT_PER_INPUT_BYTE * input_size;
    return limits;
}

static bool cannot_run(const struct process *process, int number, spg_error *error) {
    return error_system(error, number, "cannot run the %s %s", process->program->role,
                        process->program->name);
}

bool program_run_open(struct program_run *run, const struct process *process, uint64_t input_size,
                      struct spool *output, struct process_result *result, spg_error *error) {
    *run = (struct program_run){.process = process,
                                .limits = limits_for(process, input_size),
                                .output = output,
                                .result = result};
    *result = (struct process_result){0};
    if (output != NULL)
        spool_clear(output);
    if (process->errors != NULL)
        process->errors->size = 0;
    for (int i = 0; i < PIPE_COUNT; i++)
        if (pipe2(run->pipes[i], O_CLOEXEC) != 0)
            return cannot_run(process, errno, error);
    return true;
}

static void close_end(int *end) {
    if (*end > 0)
        close(*end);
    *end = 0;
}

void program_run_release_output(struct program_run *run) {
    close_end(&run->pipes[OUTPUT][WRITE_END]);
}

/* The keeper is worth keeping, since it may have taken long to load its program. */
static void abandon(struct program_run *run) {
    struct keeper_report report = {.is_interim = true};
    bool alive = run->has_started && send(run->keeper->socket, "", 1, MSG_NOSIGNAL) > 0;
    while (alive && report.is_interim)
        alive = recv(run->keeper->socket, &report, sizeof report, 0) == sizeof report;
    (alive ? keeper_give_back : keeper_end)(run->keeper);
}

void program_run_close(struct program_run *run) {
    if (run->keeper != NULL)
        abandon(run);
    for (int i = 0; i < PIPE_COUNT; i++) {
        close_end(&run->pipes[i][READ_END]);
        close_end(&run->pipes[i][WRITE_END]);
    }
    file_io_close(&run->files);
}

static bool add_strings(struct buffer *text, size_t *count, const char *const *strings,
                        spg_error *error) {
    for (; strings != NULL && *strings != NULL; strings++, ++*count)
        if (!buffer_append(text, *strings, strlen(*strings) + 1, error))
            return false;
    return true;
}

static bool send_order(const struct program_run *run, struct keeper_order order,
                       struct buffer *text, int input) {
    int errors = run->pipes[run->process->joins_streams ? OUTPUT : ERRORS][WRITE_END];
    const int streams[STREAM_COUNT] = {input, run->pipes[OUTPUT][WRITE_END], errors};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof streams)] = {0};
    struct cmsghdr *header = (struct cmsghdr *)control;
    header->cmsg_len = CMSG_LEN(sizeof streams);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(header), streams, sizeof streams);
    struct iovec parts[] = {{&order, sizeof order}, {text->data, text->size}};
    const struct msghdr message = {.msg_iov = parts,
                                   .msg_iovlen = COUNT_OF(parts),
                                   .msg_control = control,
                                   .msg_controllen = sizeof control};
    return TEMP_FAILURE_RETRY(sendmsg(run->keeper->socket, &message, MSG_NOSIGNAL)) > 0;
}

bool program_run_start(struct program_run *run, int input, bool takes_turns, spg_error *error) {
    const struct process *process = run->process;
    run->keeper = keeper_take(process->program, process->arguments, process->forked, error);
    if (run->keeper == NULL)
        return false;
    run->result->forked = run->keeper->program != NULL;
    const char *folder = process->folder != NULL ? process->folder : "";
    bool has_files = run->files.root != NULL;
    const char *const first[] = {[ORDER_FOLDER] = has_files ? run->files.folder : folder,
                                 [ORDER_TEMPORARY] = has_files ? run->files.root : "",
                                 [ORDER_FILE_IO] = has_files ? process->file_io : "",
                                 NULL};
    const struct keeper_order order = {run->limits, takes_turns, run->output_is_taken,
                                       run->keeper->cpu};
    struct buffer text = {0};
    size_t count = 0;
    bool ok =
        add_strings(&text, &count, first, error) &&
        (run->result->forked ||
         add_strings(&text, &count, program_words(process->program, process->arguments), error)) &&
        add_strings(&text, &count, process->arguments, error) &&
        ((text.size <= ORDER_TEXT_SIZE && count <= ORDER_MOST_WORDS) ||
         cannot_run(process, E2BIG, error)) &&
        (send_order(run, order, &text, input) || cannot_run(process, errno, error));
    buffer_free(&text);
    run->has_started = ok;
    return ok;
}

void program_run_stop(struct program_run *run, enum process_end reason) {
    if (run->result->end != PROCESS_EXITED)
        return;
    run->result->end = reason;
    if (run->keeper != NULL)
        (void)send(run->keeper->socket, "", 1, MSG_NOSIGNAL);
}

/* ---- Following a run ---- */

static void keep_tail(char *tail, size_t room, const char *text, size_t size) {
    size_t added = MIN(size, room - 1);
    size_t kept = MIN(strlen(tail), room - 1 - added);
    memmove(tail, tail + strlen(tail) - kept, kept);
    memcpy(tail + kept, text + size - added, added);
    tail[kept + added] = '\0';
}

static bool read_pipe(struct program_run *run, int which, spg_error *error) {
    const struct process *process = run->process;
    struct process_result *result = run->result;
    char text[64 * KIB];
    ssize_t got = TEMP_FAILURE_RETRY(read(run->pipes[which][READ_END], text, sizeof text));
    if (got < 0)
        return error_system(error, errno, "cannot read from %s", process->program->name);
    if (got == 0)
        close_end(&run->pipes[which][READ_END]);
    size_t size = (size_t)got;
    if (which == ERRORS || process->joins_streams) {
        keep_tail(result->stderr_tail, sizeof result->stderr_tail, text, size);
        if (process->errors != NULL && process->errors->size < KEPT_ERRORS &&
            !buffer_append(process->errors, text, size, error))
            return false;
    }
    if (which == ERRORS)
        return true;
    result->printed += size;
    if (result->printed > run->limits.output)
        program_run_stop(run, PROCESS_PRINTED_TOO_MUCH);
    return run->output == NULL || result->end == PROCESS_PRINTED_TOO_MUCH ||
           spool_write(run->output, text, size, error);
}

static bool is_ours_to_read(const struct program_run *run, int which) {
    return run->pipes[which][READ_END] > 0 && !(which == OUTPUT && run->output_is_taken);
}

/* No process is left that could write more. */
static bool read_the_rest(struct program_run *run, spg_error *error) {
    for (int i = 0; i < PIPE_COUNT; i++)
        for (int size; is_ours_to_read(run, i) &&
                       ioctl(run->pipes[i][READ_END], FIONREAD, &size) == 0 && size > 0;)
            if (!read_pipe(run, i, error))
                return false;
    char *tail = run->result->stderr_tail;
    for (size_t size = strlen(tail); size > 0 && tail[size - 1] == '\n'; size--)
        tail[size - 1] = '\0';
    return true;
}

/* The shell says why, which sets it apart from a program that happens to exit in the same way. The
 * usual slips are to leave out the ./ before a program, and to name a file that is none. */
static bool check_shell_start(const struct program *program, const struct process_result *result,
                              spg_error *error) {
    if (!program->uses_shell || result->end != PROCESS_EXITED || result->stderr_tail[0] == '\0' ||
        (result->code != SHELL_CANNOT_EXECUTE && result->code != SHELL_NOT_FOUND))
        return true;
    char word[PATH_MAX];
    struct stat status;
    (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(program->name, " "), program->name);
    error_set(error, SPG_SYSTEM, "cannot run '%s': %s", program->name, process_last_line(result));
    if (stat(word, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (access(word, X_OK) != 0)
        error_append(error, "; that file is no program: compile it, or put its interpreter first, "
                            "as in 'python3 mine.py'");
    else if (strchr(word, '/') == NULL)
        error_append(error, "; for the program in this folder, type ./%s", word);
    return false;
}

static bool read_report(struct program_run *run, spg_error *error) {
    const struct program *program = run->process->program;
    struct process_result *result = run->result;
    struct keeper_report report;
    if (recv(run->keeper->socket, &report, sizeof report, 0) != sizeof report)
        return error_set(error, SPG_SYSTEM, "lost track of the %s %s", program->role,
                         program->name);
    run->waiting_seconds = report.is_interim ? report.waiting_seconds : 0;
    if (report.is_interim)
        return true;
    keeper_give_back(run->keeper);
    run->keeper = NULL;
    if (report.start_error != 0)
        return cannot_run(run->process, report.start_error, error);
    if (!read_the_rest(run, error))
        return false;
    if (result->end == PROCESS_EXITED ||
        (result->end == PROCESS_STOPPED && report.end != PROCESS_STOPPED))
        result->end = report.end;
    result->code = report.code;
    result->seconds = report.seconds;
    result->cpu_seconds = report.cpu_seconds;
    result->peak_memory = report.peak_memory;
    result->wrote_files = report.wrote_files;
    return check_shell_start(program, result, error);
}

bool program_run_follow(struct program_run *runs, size_t count, spg_error *error) {
    struct pollfd events[2][EVENT_COUNT];
    for (size_t r = 0; r < count; r++) {
        for (int i = 0; i < PIPE_COUNT; i++)
            events[r][i] = (struct pollfd){
                is_ours_to_read(&runs[r], i) ? runs[r].pipes[i][READ_END] : -1, POLLIN, 0};
        events[r][REPORT] =
            (struct pollfd){runs[r].keeper != NULL ? runs[r].keeper->socket : -1, POLLIN, 0};
    }
    const struct process *process = runs[0].process;
    if (poll(events[0], count * EVENT_COUNT, LONGEST_WAIT) < 0 && errno != EINTR)
        return error_system(error, errno, "cannot wait for %s", process->program->name);
    for (size_t r = 0; r < count; r++) {
        for (int i = 0; i < PIPE_COUNT; i++)
            if (events[r][i].revents != 0 && !read_pipe(&runs[r], i, error))
                return false;
        if (runs[r].keeper != NULL && events[r][REPORT].revents != 0 &&
            !read_report(&runs[r], error))
            return false;
    }
    return process->still_wanted == NULL || process->still_wanted(process->context) ||
           error_set(error, SPG_CANCELLED, "cancelled");
}

bool program_run_is_near_limit(const struct program_run *run) {
    return run->result->end == PROCESS_OVER_CPU_LIMIT &&
           run->result->cpu_seconds < MIN(NEAR_LIMIT * run->limits.cpu, run->limits.cpu_stop);
}
