#include "programs/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/infile.h"
#include "io/outfile.h"
#include "io/path.h"
#include "programs/temporary_folder.h"

static const time_t UNUSED_SECONDS = 30 * 24 * 3600; /* after which an entry is removed */

/* Each path in a list of inputs follows one of these, and ends with a NUL. The first kind lets a
 * copy of the source folder use the same product. */
enum { FROM_SOURCE_FOLDER = '+', AS_IT_IS = '=' };

/* ---- Hashes ---- */

struct hash hash_start(void) {
    struct hash hash = {0x6C62272E07BB0142};
    hash.value = hash.value << 64 | 0x62B821756295C58D;
    return hash;
}

static bool hash_bytes(void *context, const char *data, size_t size, spg_error *error) {
    (void)error;
    struct hash *hash = context;
    for (size_t i = 0; i < size; i++) {
        hash->value ^= (unsigned char)data[i];
        hash->value = (hash->value << 88) + hash->value * 0x13B;
    }
    return true;
}

void hash_text(struct hash *hash, const char *text) {
    hash_bytes(hash, text, strlen(text) + 1, NULL);
}

bool hash_content(struct hash *hash, const char *path, spg_error *error) {
    bool ok =
        stream_copy(infile_open(path, false, error), path, (struct sink){hash_bytes, hash}, error);
    hash_text(hash, "");
    return ok;
}

void hash_status(struct hash *hash, const char *path) {
    struct stat status = {0};
    (void)stat(path, &status);
    char facts[96];
    (void)snprintf(facts, sizeof facts, "%ju %jd %jd.%09ld", (uintmax_t)status.st_ino,
                   (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
                   status.st_ctim.tv_nsec);
    hash_text(hash, facts);
}

/* ---- Names in the cache ---- */

static bool find_root(char root[PATH_MAX], spg_error *error) {
    enum { LONGEST_NAME = 64 };
    const char *cache = getenv("XDG_CACHE_HOME");
    bool in_home = cache == NULL || cache[0] != '/';
    const char *start = in_home ? getenv("HOME") : cache;
    if (start == NULL || start[0] != '/')
        return error_set(error, SPG_SYSTEM,
                         "there is no folder for compiled programs; set XDG_CACHE_HOME to one");
    return snprintf(root, PATH_MAX, "%s/%ssprague/", start, in_home ? ".cache/" : "") <
               PATH_MAX - LONGEST_NAME ||
           error_system(error, ENAMETOOLONG, "%s", start);
}

static void name_entry(char path[PATH_MAX], const char *root, struct hash hash, const char *end) {
    (void)sprintf(stpcpy(path, root), "%016" PRIx64 "%016" PRIx64 "%s",
                  (uint64_t)(hash.value >> 64), (uint64_t)hash.value, end);
}

const char *cache_own_part(const struct cache_entry *entry, const char *path) {
    size_t length = strlen(entry->source_folder);
    return path_starts_with(path, entry->source_folder) && path[length] == '/' ? path + length + 1
                                                                               : NULL;
}

/* A header from elsewhere is replaced by one of the same name that appears beside the source. */
static bool name_product(const struct cache_entry *entry, char product[PATH_MAX],
                         spg_error *error) {
    struct hash hash = entry->recipe;
    for (size_t i = 0; i < entry->inputs.count; i++) {
        const char *path = entry->inputs.items[i];
        const char *own = cache_own_part(entry, path);
        struct stat status;
        hash_text(&hash, own != NULL ? own : path);
        if (own != NULL && stat(path, &status) == 0) {
            if (!hash_content(&hash, path, error))
                return false;
            continue;
        }
        hash_status(&hash, path);
        (void)snprintf(product, PATH_MAX, "%s/%s", entry->source_folder, path_last_part(path));
        hash_status(&hash, product);
    }
    name_entry(product, entry->root, hash, "");
    return true;
}

/* ---- Finding and adding ---- */

/* Returns whether it exists. */
static bool mark_as_used(const char *path) {
    struct stat status;
    (void)utimensat(AT_FDCWD, path, NULL, 0);
    return stat(path, &status) == 0;
}

/* An infile would not do: it fails if another run marks the list as used meanwhile. */
static bool read_inputs(struct cache_entry *entry, const char *path, spg_error *error) {
    FILE *list = fopen(path, "re");
    if (list == NULL)
        return error_system(error, errno, "%s", path);
    char *item = NULL;
    size_t room = 0;
    bool ok = true;
    while (ok && getdelim(&item, &room, '\0', list) > 1)
        ok = item[0] == FROM_SOURCE_FOLDER
                 ? word_list_add(&entry->inputs, error, "%s/%s", entry->source_folder, item + 1)
                 : word_list_add(&entry->inputs, error, "%s", item + 1);
    ok = ok && (feof(list) || error_system(error, errno, "%s", path));
    free(item);
    (void)fclose(list);
    return ok;
}

static bool find_product(struct cache_entry *entry, bool *found, spg_error *error) {
    char path[PATH_MAX];
    name_entry(path, entry->root, entry->recipe, ".inputs");
    *found = false;
    if (!mark_as_used(path))
        return true;
    if (!read_inputs(entry, path, error) || !name_product(entry, entry->folder, error))
        return false;
    *found = mark_as_used(entry->folder);
    return true;
}

static void remove_unused(const char *root) {
    DIR *folder = opendir(root);
    if (folder == NULL)
        return;
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        char path[PATH_MAX];
        struct stat status;
        if (entry->d_name[0] != '.' && path_beside(path, root, entry->d_name) &&
            lstat(path, &status) == 0 && time(NULL) - status.st_mtime > UNUSED_SECONDS)
            folder_remove(path);
    }
    closedir(folder);
}

bool cache_open(struct cache_entry *entry, bool *found, spg_error *error) {
    if (!find_root(entry->root, error) || !find_product(entry, found, error))
        return false;
    if (*found)
        return true;
    word_list_free(&entry->inputs);
    remove_unused(entry->root);
    (void)clock_gettime(CLOCK_REALTIME, &entry->started);
    name_entry(entry->folder, entry->root, entry->recipe, "-XXXXXX");
    entry->is_draft =
        path_make_parents(entry->folder, error) &&
        (mkdtemp(entry->folder) != NULL || error_system(error, errno, "%s", entry->root));
    if (!entry->is_draft)
        error_append(error, "; XDG_CACHE_HOME can name another place for compiled programs");
    return entry->is_draft;
}

static bool is_later(struct timespec left, struct timespec right) {
    return left.tv_sec != right.tv_sec ? left.tv_sec > right.tv_sec : left.tv_nsec > right.tv_nsec;
}

/* Otherwise the product of the old text would be kept under the hash of the new. A time in the
 * future is that of another machine's clock. */
static bool check_unchanged(const struct cache_entry *entry, spg_error *error) {
    for (size_t i = 0; i < entry->inputs.count; i++) {
        struct stat status;
        struct timespec now;
        if (stat(entry->inputs.items[i], &status) == 0 &&
            clock_gettime(CLOCK_REALTIME, &now) == 0 && is_later(status.st_ctim, entry->started) &&
            !is_later(status.st_ctim, now))
            return error_set(error, SPG_BAD_REQUEST, "%s changed while it was being compiled",
                             entry->inputs.items[i]);
    }
    return true;
}

static bool write_inputs(const struct cache_entry *entry, spg_error *error) {
    char path[PATH_MAX];
    name_entry(path, entry->root, entry->recipe, ".inputs");
    struct buffer list = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < entry->inputs.count; i++) {
        const char *own = cache_own_part(entry, entry->inputs.items[i]);
        ok = buffer_printf(&list, error, "%c%s%c", own != NULL ? FROM_SOURCE_FOLDER : AS_IT_IS,
                           own != NULL ? own : entry->inputs.items[i], '\0');
    }
    struct outfile *file = ok ? outfile_create(path, NULL, error) : NULL;
    ok = file != NULL && sink_write(outfile_sink(file), list.data, list.size, error) &&
         outfile_commit(file, error);
    outfile_close(file);
    buffer_free(&list);
    return ok;
}

bool cache_commit(struct cache_entry *entry, spg_error *error) {
    char product[PATH_MAX];
    if (!name_product(entry, product, error) || !check_unchanged(entry, error))
        return false;
    if (rename(entry->folder, product) != 0) {
        if (errno != ENOTEMPTY && errno != EEXIST)
            return error_system(error, errno, "%s", product);
        folder_remove(entry->folder); /* somebody else has built the same */
    }
    entry->is_draft = false;
    memcpy(entry->folder, product, sizeof product);
    return write_inputs(entry, error);
}

void cache_close(struct cache_entry *entry) {
    if (entry->is_draft)
        folder_remove(entry->folder);
    word_list_free(&entry->inputs);
}
