#include "programs/file_io.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/outfile.h"
#include "io/path.h"
#include "programs/temporary_folder.h"

/* Only a folder with this many links is kept for another run. One with fewer costs little to make
 * again, and SIGKILL would leave a kept one behind. */
enum { MANY_LINKS = 64 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct buffer idle; /* of struct file_io; under the lock */

static bool file_io_owns(const struct file_io *files, const char *path) {
    return strcmp(path, files->input) == 0 || strcmp(path, files->output) == 0;
}

/* Gives files->folder a link to each entry of `real` whose name is free there. */
static bool link_entries(const struct file_io *files, const char *real, spg_error *error) {
    DIR *folder = opendir(real);
    if (folder == NULL) /* one that may not be listed gets no links */
        return errno == EACCES || error_system(error, errno, "%s", real);
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder)) != NULL;) {
        char *target = path_join(real, entry->d_name, error);
        char *link = path_join(files->folder, entry->d_name, error);
        ok = target != NULL && link != NULL &&
             (file_io_owns(files, entry->d_name) || symlink(target, link) == 0 || errno == EEXIST ||
              error_system(error, errno, "%s", link));
        free(target);
        free(link);
    }
    closedir(folder);
    return ok;
}

/* Repeats the folders of the path `current` below the root, each with links to the rest of what the
 * real one holds, and leaves files->folder at the last. */
static bool repeat_parents(struct file_io *files, char *current, spg_error *error) {
    bool ok = true;
    for (char *part = current + 1; ok && *part != '\0';) {
        char *end = strchrnul(part, '/');
        char *below = path_printf(error, "%s%.*s", files->root, (int)(end - current), current);
        char first = *part;
        *part = '\0';
        ok = below != NULL &&
             (mkdir(below, S_IRWXU) == 0 || error_system(error, errno, "%s", below)) &&
             link_entries(files, current, error);
        *part = first;
        free(files->folder);
        files->folder = below;
        part = end + (*end == '/');
    }
    return ok;
}

/* Removes the plain files of the folder, and adds the name and inode of each link to *links.
 * Returns how many links there are, or 0 if anything else is left. */
static size_t keep_only_links(const struct file_io *files, struct checksum *links) {
    DIR *folder = opendir(files->folder);
    if (folder == NULL)
        return 0;
    size_t count = 0;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder)) != NULL;) {
        if (entry->d_type == DT_LNK) {
            checksum_add(links, entry->d_name, strlen(entry->d_name));
            checksum_add(links, (const char *)&entry->d_ino, sizeof entry->d_ino);
            count++;
        } else if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            ok = entry->d_type == DT_REG && unlinkat(dirfd(folder), entry->d_name, 0) == 0;
        }
    }
    closedir(folder);
    return ok ? count : 0;
}

static bool make_folder(struct file_io *files, bool with_parents, spg_error *error) {
    char *current = getcwd(NULL, 0);
    if (current == NULL)
        return error_system(error, errno, "the current folder");
    if ((files->root = temporary_folder_create(error)) != NULL)
        files->folder = path_printf(error, "%s", files->root);
    bool ok = files->folder != NULL && (!with_parents || repeat_parents(files, current, error)) &&
              link_entries(files, current, error);
    free(current);
    files->is_reusable = ok && !with_parents && keep_only_links(files, &files->links) >= MANY_LINKS;
    return ok;
}

static bool take_idle(struct file_io *files) {
    pthread_mutex_lock(&lock);
    const bool has_one = idle.size > 0;
    if (has_one) {
        idle.size -= sizeof *files;
        memcpy(files, idle.data + idle.size, sizeof *files);
    }
    pthread_mutex_unlock(&lock);
    return has_one;
}

static void remove_folder(struct file_io *files) {
    temporary_folder_remove(files->root);
    free(files->folder);
}

bool file_io_open(struct file_io *files, const char *name, bool with_parents,
                  const struct spool *input, spg_error *error) {
    *files = (struct file_io){0};
    const bool has_folder = !with_parents && take_idle(files);
    (void)snprintf(files->input, sizeof files->input, "%s.in", name);
    (void)snprintf(files->output, sizeof files->output, "%s.out", name);
    char *path = has_folder || make_folder(files, with_parents, error)
                     ? path_join(files->folder, files->input, error)
                     : NULL;
    struct outfile *file = path != NULL ? outfile_create(path, NULL, error) : NULL;
    bool ok = file != NULL &&
              stream_copy(spool_read_all(input, error), NULL, outfile_sink(file), error) &&
              outfile_commit(file, error);
    outfile_close(file);
    free(path);
    return ok;
}

bool file_io_read_output(const struct file_io *files, uint64_t limit, struct sink output,
                         uint64_t *size, spg_error *error) {
    struct stream *text = NULL;
    char *path = path_join(files->folder, files->output, error);
    bool ok = path != NULL && path_open_existing(path, &text, error);
    free(path);
    *size = text != NULL ? stream_progress(text).total : 0;
    if (*size > 0 && *size <= limit)
        return stream_copy(text, files->output, output, error);
    stream_close(text);
    return ok;
}

void file_io_close(struct file_io *files) {
    struct checksum links = {0};
    bool is_kept = files->is_reusable && keep_only_links(files, &links) > 0 &&
                   links.size == files->links.size && links.crc == files->links.crc;
    if (is_kept) {
        spg_error ignored;
        pthread_mutex_lock(&lock);
        is_kept = buffer_append(&idle, files, sizeof *files, &ignored);
        pthread_mutex_unlock(&lock);
    }
    if (!is_kept)
        remove_folder(files);
}

void file_io_remove_idle(void) {
    for (struct file_io files; take_idle(&files);)
        remove_folder(&files);
    buffer_free(&idle);
}
