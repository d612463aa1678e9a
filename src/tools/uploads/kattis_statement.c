/* The statement in a package for Kattis or DOMjudge. */
#include <fnmatch.h>
#include <string.h>

#include "io/path.h"
#include "uploads/judge.h"

struct phrase statement_language(const struct upload *upload) {
    const struct listed_file *file = file_list_first(upload->problem->manifest.statement);
    const char *name = file != NULL ? path_last_part(file->path) : "";
    return fnmatch("*.[a-z][a-z].+([a-z])", name, FNM_EXTMATCH) == 0
               ? phrase("%.2s", strrchr(name, '.') - 2)
               : phrase("en");
}

static const char *find_in_text(const struct upload *upload, const char *words) {
    return upload->text.size > 0
               ? memmem(upload->text.data, upload->text.size, words, strlen(words))
               : NULL;
}

static void write_tex_title(struct upload *upload) {
    if (is_legacy(upload))
        pack_line(upload, "%%%% plainproblemname: %s", upload->title.text);
    pack_bytes(upload, "\\problemname{", strlen("\\problemname{"));
    for (const char *at = upload->title.text; is_legacy(upload) && *at != '\0'; at++) {
        struct phrase text = phrase(strchr("#$%&_{}", *at) != NULL ? "\\%c" : "%c", *at);
        if (strchr("\\^~", *at) != NULL)
            text = phrase("\\text%s{}", *at == '\\'  ? "backslash"
                                        : *at == '^' ? "asciicircum"
                                                     : "asciitilde");
        pack_bytes(upload, text.text, strlen(text.text));
    }
    pack_line(upload, "}");
}

/* The legacy format takes the problem's name from here, and 2025-09 from problem.yaml. */
static void write_tex(struct upload *upload, const struct listed_file *file) {
    static const char COMMAND[] = "\\problemname{";
    pack_file(upload, file->path);
    pack_bytes(upload, "", 1);
    if (find_in_text(upload, "\\documentclass") != NULL && upload->judge != &DOMJUDGE)
        pack_refuse(upload, "%s is a whole document, but Kattis wants only its body", file->name);
    const char *title = find_in_text(upload, COMMAND);
    if (title != NULL && upload->problem->manifest.name == NULL) {
        const char *words = title + strlen(COMMAND);
        const char *end = memrchr(words, '}', strcspn(words, "\n"));
        if (end != NULL && end > words)
            upload->title = phrase("%.*s", (int)(end - words), words);
    }
    upload->text.size = 0;
    if (title == NULL)
        write_tex_title(upload);
    pack_file(upload, file->path);
}

void pack_statement(struct upload *upload) {
    static const char *const SHOWN_BY_DOMJUDGE[] = {".pdf", ".html", ".txt"};
    static const char *const OF_2025[] = {".tex", ".md", ".pdf"};
    const struct file_list list = upload->problem->manifest.statement;
    const char *folder = is_legacy(upload) ? "problem_statement" : "statement";
    if (list.count == 0) {
        pack_note(upload, "the upload has no statement; name one after `statement:`");
        return;
    }
    const char *path = list.files[0].path;
    const bool is_for_domjudge = upload->judge == &DOMJUDGE;
    const bool is_shown = is_for_domjudge
                              ? path_ends_with_any(path, SHOWN_BY_DOMJUDGE, 3)
                              : path_ends_with_any(path, OF_2025, is_legacy(upload) ? 1 : 3);
    if (!is_shown && is_for_domjudge)
        pack_note(upload, "DOMjudge shows only a statement in PDF, HTML or plain text");
    else if (!is_shown)
        pack_refuse(upload,
                    "Kattis cannot take the statement %s: it needs .tex, or .md or .pdf "
                    "with --for kattis-2025",
                    list.files[0].name);
    const char *ending = strrchr(path_last_part(path), '.');
    const struct phrase name =
        phrase("%s/problem%s%s%s", folder, is_for_domjudge && is_shown ? "" : ".",
               is_for_domjudge && is_shown ? "" : statement_language(upload).text,
               ending != NULL ? ending : "");
    if (path_ends_with(path, ".tex")) {
        write_tex(upload, &list.files[0]);
        pack_save(upload, "%s", name.text);
    } else {
        pack_copy(upload, path, name.text);
    }
    const size_t top = (size_t)(path_last_part(path) - path);
    for (const struct listed_file *picture = list.files + 1; picture < list.files + list.count;
         picture++) {
        const char *within = picture->path + top;
        if (strncmp(picture->path, path, top) != 0 || strstr(within, "..") != NULL)
            within = path_last_part(picture->path);
        pack_copy(upload, picture->path, phrase("%s/%s", folder, within).text);
    }
}
