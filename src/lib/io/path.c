#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/infile.h"
#include "scan/scan.h"

char *path_printf(spg_error *error, const char *format, ...) {
    char *path = NULL;
    va_list values;
    va_start(values, format);
    int length = vasprintf(&path, format, values);
    va_end(values);
    if (length >= 0)
        return path;
    error_no_memory(error);
    return NULL;
}

char *path_join(const char *folder, const char *name, spg_error *error) {
    bool joined = folder[0] == '\0' || path_ends_with(folder, "/");
    return path_printf(error, "%s%s%s", folder, joined ? "" : "/", name);
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

bool path_ends_with(const char *path, const char *suffix) {
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

bool path_ends_with_any(const char *path, const char *const *suffixes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (path_ends_with(path, suffixes[i]))
            return true;
    return false;
}

bool path_names_archive(const char *path) {
    static const char *const SUFFIXES[] = {".zip", ".7z",   ".rar", ".tar",
                                           ".tgz", ".tzst", ".txz", ".tbz2"};
    return path_ends_with_any(path, SUFFIXES, COUNT_OF(SUFFIXES)) ||
           strcasestr(path_last_part(path), ".tar.") != NULL;
}

/* Compares the numbers that both start with, of any length, and passes over them. */
static int compare_numbers(const char **left, const char **right) {
    *left += strspn(*left, "0");
    *right += strspn(*right, "0");
    int order = 0;
    for (; scan_is_digit(**left) && scan_is_digit(**right); ++*left, ++*right)
        order = order != 0 ? order : **left - **right;
    return scan_is_digit(**left) ? 1 : scan_is_digit(**right) ? -1 : order;
}

/* strverscmp would take leading zeros for fractions, and put 010 before 9. */
int path_compare(const char *left, const char *right) {
    const char *a = left;
    const char *b = right;
    int order = 0;
    while (order == 0 && (*a != '\0' || *b != '\0')) {
        if (scan_is_digit(*a) && scan_is_digit(*b))
            order = compare_numbers(&a, &b);
        else
            order = (unsigned char)*a++ - (unsigned char)*b++;
    }
    return order != 0 ? order : strcmp(left, right);
}

bool path_beside(char to[PATH_MAX], const char *path, const char *name) {
    size_t folder = name[0] == '/' ? 0 : (size_t)(path_last_part(path) - path);
    size_t size = strlen(name) + 1;
    if (folder + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memmove(to, path, folder);
    memcpy(to + folder, name, size);
    return true;
}

static bool names_descriptor(const char *link) {
    char folder[PATH_MAX];
    struct stat a;
    struct stat b;
    return path_beside(folder, link, ".") && stat(folder, &a) == 0 &&
           stat("/proc/self/fd", &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool path_follow_links(const char *path, char target[PATH_MAX], int *descriptor) {
    enum { MOST_LINKS = 40 };
    if (!path_beside(target, "", path))
        return false;
    for (int links = 0; links < MOST_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return true;
        if (descriptor != NULL && names_descriptor(target)) {
            *descriptor = (int)strtol(path_last_part(target), NULL, 10);
            return true;
        }
        link[length] = '\0';
        if (!path_beside(target, target, link))
            return false;
    }
    errno = ELOOP;
    return false;
}

size_t path_existing_part(const char *path, struct stat *status) {
    char part[PATH_MAX];
    size_t length = strnlen(path, PATH_MAX - 1);
    memcpy(part, path, length);
    while (length > 0) {
        part[length - 1] = '\0';
        length = (size_t)(path_last_part(part) - part);
        part[length] = '\0';
        if (stat(length > 0 ? part : ".", status) == 0)
            return length;
    }
    *status = (struct stat){0};
    return 0;
}

/* NFS has no RENAME_NOREPLACE, but it has hard links, which never replace a file either. */
bool path_move(const char *from, const char *to, bool replace) {
    if (replace)
        return rename(from, to) == 0;
    if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL)
        return false;
    return link(from, to) == 0 ? unlink(from) == 0 : errno != EEXIST && rename(from, to) == 0;
}

bool path_make_parents(const char *path, spg_error *error) {
    char *folder = strndup(path, (size_t)(path_last_part(path) - path));
    if (folder == NULL)
        return error_no_memory(error);
    struct stat status;
    bool missing = folder[0] != '\0' && stat(folder, &status) != 0;
    bool ok = true;
    for (char *slash = folder; missing && ok && (slash = strchr(slash + 1, '/')) != NULL;) {
        *slash = '\0';
        ok =
            mkdir(folder, 0777) == 0 || errno == EEXIST || error_system(error, errno, "%s", folder);
        *slash = '/';
    }
    free(folder);
    return ok;
}

bool path_is_same_file(const char *path, const char *other) {
    struct stat a;
    struct stat b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool path_resolve(const char *path, char resolved[PATH_MAX]) {
    char target[PATH_MAX];
    char folder[PATH_MAX];
    char real_folder[PATH_MAX];
    return path_follow_links(path, target, NULL) && path_beside(folder, target, ".") &&
           realpath(folder, real_folder) != NULL &&
           snprintf(resolved, PATH_MAX, "%s/%s", real_folder, path_last_part(target)) < PATH_MAX;
}

bool path_check_replaceable(const char *path, spg_error *error) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT || error_system(error, errno, "%s", path);
    if (S_ISLNK(status.st_mode))
        return error_set(error, SPG_BAD_INPUT,
                         "%s: refused: it is a link, so writing would change another file", path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, SPG_SYSTEM, "%s: not a regular file", path);
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ||
           error_system(error, errno, "%s", path);
}

bool path_open_existing(const char *path, struct stream **stream, spg_error *error) {
    struct stat status;
    *stream = NULL;
    if (stat(path, &status) != 0)
        return errno == ENOENT || error_system(error, errno, "%s", path);
    if (!S_ISREG(status.st_mode))
        return error_set(error, SPG_SYSTEM, "%s: not a regular file", path);
    *stream = infile_open(path, false, error);
    return *stream != NULL;
}
