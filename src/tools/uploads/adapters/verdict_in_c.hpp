/* Sprague put this before the program. Some judges read a verdict from the exit status, and others
 * from the first words on standard error. So what the program says there, and what a checker
 * prints, is held back, and as it exits its verdict is given both ways. This needs glibc, and
 * starts no process. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stdio.h>
#include <stdlib.h>

static FILE *sprague_stderr;
static char sprague_said[1 << 16]; /* the start of it */

static ssize_t sprague_hold(void *unused, const char *text, size_t size) {
    static size_t held;
    (void)unused;
    for (size_t i = 0; i < size && held + 1 < sizeof sprague_said; i++)
        sprague_said[held++] = text[i];
    return (ssize_t)size;
}

static FILE *sprague_open(void) {
    const cookie_io_functions_t functions = {NULL, sprague_hold, NULL, NULL};
    FILE *stream = fopencookie(NULL, "w", functions);
    setbuf(stream, NULL);
    return stream;
}

#ifdef __cplusplus
#include <iostream>
struct sprague_buffer : std::streambuf {
    int overflow(int character) {
        return character == EOF ? 0 : fputc(character, stderr);
    }
};

/* The first call of sync_with_stdio(false) gives each stream a new buffer, in place of ours. */
static bool sprague_sync(bool is_in_sync = true) {
    std::ios_base::sync_with_stdio(is_in_sync);
    std::cerr.rdbuf(new sprague_buffer);
    std::clog.rdbuf(std::cerr.rdbuf());
    if (!SPRAGUE_IS_INTERACTOR)
        std::cout.rdbuf(std::cerr.rdbuf());
    return is_in_sync;
}
#define sync_with_stdio(is_in_sync) sync_with_stdio(sprague_sync(is_in_sync))
#endif

/* What follows `words` on the line that starts with them, or NULL. */
static const char *sprague_after(const char *words) {
    const char *at = sprague_said;
    while ((at = __builtin_strstr(at, words)) != NULL && at > sprague_said && at[-1] != '\n')
        at++;
    return at != NULL ? at + __builtin_strlen(words) : NULL;
}

/* The share of the points that a testlib program means, or -1 if it has failed. */
static double sprague_share(int status) {
    const char *percent = sprague_after("partially correct (");
    const char *points = sprague_after("points ");
    const int is_first = percent == sprague_said + sizeof "partially correct (" - 1;
    /* A later line may be a quotation of the output, which must not turn a refusal into points. */
    if (percent != NULL && (is_first || status == 0 || atof(percent) == status))
        return atof(percent) / 100;
    if (status == 7)
        return points == NULL ? 0 : atof(points) > 1 ? atof(points) / 100 : atof(points);
    return status == 0 ? 1 : status == 1 || status == 2 || status == 4 || status == 8 ? 0 : -1;
}

static void sprague_give_verdict(int status, void *unused) {
    (void)unused;
    const double share = sprague_share(status & 255);
    const int length = (int)__builtin_strcspn(sprague_said, "\n");
    if (share == 1)
        fputs(sprague_after("ok ") == sprague_said + 3 ? "" : "ok ", sprague_stderr);
    else if (share == 0)
        fputs(sprague_after("wrong ") == sprague_said + 6 ? "" : "wrong answer ", sprague_stderr);
    else if (share > 0 && share < 1)
        fprintf(sprague_stderr, "points %f \npartial %.0f/1000000\n", share, share * 1e6);
    else
        fputs("FAIL ", sprague_stderr);
    fprintf(sprague_stderr, "%.*s\n", length, sprague_said);
    exit(share == 1 ? 0 : share == 0 ? 1 : share > 0 && share < 1 ? 7 : 3); /* glibc allows this */
}

__attribute__((constructor(101))) static void sprague_start(int argc, char **argv) {
    static char nowhere[] = "/dev/null";
    if (SPRAGUE_IS_INTERACTOR && argc > 2)
        argv[2] = nowhere; /* no judge reads its output file, and some cannot write it */
    sprague_stderr = stderr;
    stderr = sprague_open();
    if (!SPRAGUE_IS_INTERACTOR)
        stdout = sprague_open();
#ifdef __cplusplus
    static std::ios_base::Init streams;
    sprague_sync();
#endif
    on_exit(sprague_give_verdict, NULL);
}
